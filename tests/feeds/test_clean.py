import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from pim.feeds.clean import clean_html, html_to_text, text_to_html
from pim.feeds.nesting import DEEPEST

BASE = "https://example.org/blog/post"
GRID = "<table><tbody><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></tbody></table>"


def clean(html):
    return clean_html(html, BASE)


@pytest.mark.parametrize(
    ("html", "cleaned"),
    [
        ('<p style="x" onclick="y">a<script>b</script><style>c</style></p>', "<p>a</p>"),
        ('<a href="../x?a=1&copy=2">a</a>', '<a href="https://example.org/x?a=1&amp;copy=2">a</a>'),
        ('<a href="mailto:a@b.org">a</a>', '<a href="mailto:a@b.org">a</a>'),
        ('<a href="file:///etc/hosts">a</a><a href=" java\x01script:x">b</a>', "<a>a</a><a>b</a>"),
        ('<a href="https://bank.org:pw@example.org/">a</a>', '<a href="https://example.org/">a</a>'),
        (
            '<img src="a.png" width="100%" height="40">',
            '<img src="https://example.org/blog/a.png" height="40">',
        ),
        ('<img src="//cdn.org/a.png">', '<img src="https://cdn.org/a.png">'),
        ('<img srcset="/a.png 1x, /b.png 2x">', '<img src="https://example.org/a.png">'),
        ('<img src="file:///a.png"><img src="data:image/png;base64,AA"><image src="qrc:/a">', ""),
        ('<img src="/p.gif" width="1" height="1"><img src="/q.gif" style="width:0px;height:0px">', ""),
        ('<img src="http://feeds.feedburner.com/~r/x/~4/y"><img src="/r" style="display:none">', ""),
        ('<p dir="rtl">שלום</p>', '<p dir="rtl">שלום</p>'),
        ("<figure>a<figcaption>b</figcaption></figure>", "<div>a<div>b</div></div>"),
        ("<pre><code>if a &lt; b:\n    go()</code></pre>", "<pre><code>if a &lt; b:\n    go()</code></pre>"),
        ('<table background="file:///a"><tr><td>alone</td></tr></table>', "<div><div>alone</div></div>"),
        (GRID, GRID),
    ],
)
def test_cleaning(html, cleaned):
    assert clean(html) == cleaned


def test_without_a_base_relative_addresses_go():
    assert clean_html('<a href="/etc/hosts">a</a><img src="/etc/a.png">', None) == "<a>a</a>"


def test_a_lazy_image_shows_once():
    html = '<img src="data:," data-src="/a.png"><noscript><img src="/a.png"></noscript>'
    assert [image.attributes["src"] for image in LexborHTMLParser(clean(html)).css("img")] == [
        "https://example.org/a.png"
    ]


def test_players_become_links():
    html = (
        '<iframe src="https://www.youtube.com/embed/abcdefghijk?rel=0"></iframe><iframe src="file:///a"></iframe>'
        '<video><source src="/a.mp4">No video.</video><audio src="/a.mp3"></audio>'
    )
    assert [link.attributes["href"] for link in LexborHTMLParser(clean(html)).css("a")] == [
        "https://www.youtube.com/watch?v=abcdefghijk",
        "https://example.org/a.mp4",
        "https://example.org/a.mp3",
    ]


def test_layout_tables_go_and_the_data_inside_stays():
    html = clean("<table><tr><td>left</td><td>" * 20 + GRID + "</td></tr><tr><td>x</td></tr></table>" * 20)
    assert html.count("<table") == 1
    assert GRID in html
    assert html.count("left") == 20


def test_a_huge_span_makes_no_huge_table():
    assert "<table" not in clean(GRID.replace("<td>", '<td colspan="900" rowspan="60000">'))


@pytest.mark.parametrize("tag", ["<div>", "<blockquote>", "<ul><li>", "<b>", "<span>", "<table><tr><td>"])
def test_nesting_is_bounded_and_keeps_the_text(tag):
    node = LexborHTMLParser(clean(tag * 5000 + "<a>deep</a>")).css_first("a")
    assert node.text() == "deep"
    depth = 0
    while node := node.parent:
        depth += 1
    assert depth <= 3 * DEEPEST


def test_a_long_article_keeps_its_markup():
    html = "<p><b>a</b> <i>b</i></p><ul><li>c</li></ul>" * 500
    assert clean(html) == html


def test_text_has_a_line_for_each_block():
    html = f"<h1>A &amp;  B</h1>c<b>d</b>\ne<br>f&nbsp;&lt;g&gt;{GRID}<pre>x\n  y</pre><script>z</script>"
    assert html_to_text(html) == "A & B\ncd e\nf <g>\na b\n1 2\nx\n  y"


def test_plain_text_stays_text():
    assert text_to_html("It's <b>\nsee https://a.org/?x&y.\n\nEnd") == (
        '<p>It\'s &lt;b&gt;<br>see <a href="https://a.org/?x&amp;y">https://a.org/?x&amp;y</a>.</p><p>End</p>'
    )


PIECES = [
    *(
        f"<{name}>"
        for name in [
            "p",
            "b",
            "table",
            "tr",
            "td",
            "svg",
            "math",
            "noscript",
            "script",
            "template",
            "select",
            "video",
            "pre",
        ]
    ),
    *(f"</{name}>" for name in ["p", "b", "table", "td", "svg", "noscript", "script", "template", "a"]),
    *(
        "<img src=",
        "<a href=",
        "<iframe src=",
        "<a dir=rtl href=",
        "<!--",
        "-->",
        ">",
        '"',
        "'",
        " ",
        "\0",
        "&",
    ),
    *("/x", "file:///x", "javascript:x", "mailto:x", "http://a.org/", "\\\\host\\x", " onload=x"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from([BASE, None]))
def test_whatever_comes_is_safe(html, base):
    page = LexborHTMLParser(clean_html(html, base))
    assert not page.css("script, style, iframe, svg, table table, [onload]")
    assert all(link.attributes["href"].startswith(("http", "mailto:")) for link in page.css("[href]"))
    assert all(image.attributes["src"].startswith("http") for image in page.css("img"))
