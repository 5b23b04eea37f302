from base64 import b64encode
from hashlib import md5

import pytest

from pim.model import Attachment


def note(content, more="", title="T"):
    enml = f'<?xml version="1.0"?><!DOCTYPE en-note SYSTEM "enml2.dtd"><en-note>{content}</en-note>'
    return f"<note><title>{title}</title><content><![CDATA[{enml}]]></content>{more}</note>"


def enex(*notes):
    return f'<?xml version="1.0"?>\n<en-export>{"".join(notes)}</en-export>'


def resource(data, name, mime="image/png"):
    named = f"<resource-attributes><file-name>{name}</file-name></resource-attributes>"
    return f"<resource><data>{b64encode(data).decode()}</data><mime>{mime}</mime>{named}</resource>"


@pytest.mark.parametrize(
    ("content", "markdown"),
    [
        ("<h1>A</h1><div><b>b</b>&nbsp;2*3 &lt;i&gt; #my_tag</div>", "# A\n\n**b**\xa02\\*3 \\<i> #my_tag"),
        ("<ul><li><div>a</div></li><ul><li>b</li></ul><li>c</li></ul>", "- a\n  - b\n- c"),
        ('<div><en-todo checked="true"/>a</div><div><en-todo/>b</div>', "- [x] a\n\n- [ ] b"),
        ('<ul style="--en-todo:true;"><li style="--en-checked:true;">a</li></ul>', "- [x] a"),
        (
            '<div style="-en-codeblock:true;"><div>#if *</div><div>  x<br/></div></div>',
            "```\n#if *\n  x\n```",
        ),
        ('<a href="evernote:///view/1/s1/a/a/">My *note</a>', "[[My *note]]"),
        ("<table><tr><td>a</td></tr><tr><td><div>b</div></td></tr></table>", "| a |\n| --- |\n| b |"),
        (
            '<en-crypt cipher="AES" hint="h">QQ==</en-crypt>',
            "```\nEncrypted by Evernote (AES). Hint: h\nQQ==\n```",
        ),
    ],
)
def test_content_becomes_markdown(load_file, content, markdown):
    assert load_file("a.enex", enex(note(content))).items[0].text == markdown


def test_details_and_tasks(load_file):
    more = (
        "<created>20240625T080000Z</created><tag>a, b</tag>"
        "<note-attributes><author>Me</author><source-url>https://example.org/</source-url></note-attributes>"
        "<task><title>Do</title><taskStatus>open</taskStatus><taskGroupNoteLevelID>g</taskGroupNoteLevelID></task>"
    )
    (item,) = load_file("a.enex", enex(note('<div style="--en-id:g">Not supported</div>', more))).items
    assert (item.date, item.tags, item.author) == (1719302400, ("a, b",), "Me")
    assert (item.url, item.text) == ("https://example.org/", "- [ ] Do")


def test_attachments_get_safe_distinct_names_and_a_place(load_file):
    shown = f'<en-media hash="{md5(b"2").hexdigest()}"/>'
    files = resource(b"1", "../a.png") + resource(b"2", "A.png") + resource(b"3", "", "application/pdf")
    (item,) = load_file("a.enex", enex(note(shown, files))).items
    names = ["a.png", "A 2.png", "attachment.pdf"]
    assert item.attachments == tuple(map(Attachment, names, [b"1", b"2", b"3"]))
    assert item.text == "![](A%202.png)\n\n![](a.png)\n\n[attachment.pdf](attachment.pdf)"


@pytest.mark.parametrize(
    "bad",
    [note("", "<tag>", "Bad"), note("", "&big;", "Bad"), note("<b>" * 5000 + "x", "", "Bad")],
    ids=["unclosed", "entity", "deep"],
)
def test_a_bad_note_is_named_and_costs_no_other(load_file, bad):
    found = load_file("a.enex", enex(note("1"), bad, note("3")))
    assert [item.text for item in found.items] == ["1", "3"]
    assert "note 2 (“Bad”)" in found.failures[0]


def test_a_cut_file_says_so(load_file):
    found = load_file("a.enex", enex(note("1"), note("2"))[:-30])
    assert len(found.items) == 1 and "ends before" in found.failures[0]
