"""A publisher's HTML, made safe and simple enough for a text browser, and its plain text."""

import re
from html import escape, unescape

import nh3

from pim.feeds.addresses import web_link
from pim.feeds.embeds import simplify
from pim.feeds.nesting import flatten

LONGEST = 2_000_000
"""Characters of one body. The rest is cut."""

_BLOCKS = {
    "blockquote", "caption", "dd", "div", "dl", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "ol",
    "p", "pre", "table", "tr", "ul",
}  # fmt: skip
_OTHERS = {
    "a", "b", "br", "cite", "code", "em", "i", "img", "kbd", "s", "samp", "small", "span", "strong", "sub",
    "sup", "tbody", "td", "tfoot", "th", "thead", "tt", "u", "var",
}  # fmt: skip
_HIDDEN = {
    "annotation", "button", "iframe", "noembed", "noframes", "script", "select", "style", "svg", "template",
    "textarea", "title",
}  # fmt: skip
_CLEANER = nh3.Cleaner(
    tags=_BLOCKS | _OTHERS,
    clean_content_tags=_HIDDEN,
    attributes={
        "*": {"dir"},
        "a": {"href"},
        "img": {"src", "alt", "title", "width", "height"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    link_rel=None,
    url_schemes={"http", "https", "mailto"},
)

# These read the cleaner's output, in which every tag is lower case and every value is in double quotes.
_ATTRIBUTES = r'(?: [a-z]++="[^"]*+")*+'
_TAG = re.compile(r'<[^>"]*+(?:"[^"]*+"[^>"]*+)*+>')
_BREAK = re.compile(rf"</?(?:br|{'|'.join(sorted(_BLOCKS))}){_ATTRIBUTES}>")
_NESTED_PARAGRAPH = re.compile(r"<p><p>|</p></p>")
_PRE = re.compile(r"(<pre[ >].*?</pre>)", re.DOTALL)
_ODD_LINK = re.compile(r'(<a(?: dir="[^"]*")?) href="(?!https?://[\w.-]+[/"]|mailto:)([^"]*)"')

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ADDRESS = re.compile(r"""(https?://[^\s<>"]*[^\s<>".,;:!?)\]'])""")


def clean_html(html: str, base: str | None) -> str:
    """HTML that runs nothing, links only to http, https and mailto, and has absolute web images."""

    def resolve(link: re.Match[str]) -> str:
        address = web_link(unescape(link[2]), base)
        return f'{link[1]} href="{escape(address)}"' if address else link[1]

    html = html[:LONGEST].encode(errors="replace").decode()  # JSON can hold half a character.
    if "<" in html or "&" in html or ">" in html or "\xa0" in html:
        html = _CLEANER.clean(simplify(flatten(html), base))
    if _NESTED_PARAGRAPH.search(html):  # The tag between them is gone.
        html = _CLEANER.clean(html)
    return _ODD_LINK.sub(resolve, printable(html)).strip()


def html_to_text(html: str) -> str:
    """What a reader sees of any HTML, a line for each block."""
    return text_of_cleaned(clean_html(html, None))


def text_of_cleaned(html: str) -> str:
    """`html_to_text` for the output of `clean_html`, without parsing it again."""
    lines: list[str] = []
    for position, part in enumerate(_PRE.split(html)):
        is_code = position % 2
        marked = _BREAK.sub("\n", part if is_code else part.replace("\n", " "))
        text = _TAG.sub("", marked.replace("</td>", " ").replace("</th>", " "))
        text = text.replace("&nbsp;", " ").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        lines += map(str.rstrip if is_code else _single_spaced, text.split("\n"))
    return "\n".join(filter(None, lines))


def _single_spaced(line: str) -> str:
    return " ".join(line.split()) if "  " in line or "\t" in line else line.strip()


def text_to_html(text: str) -> str:
    """Plain text as paragraphs, with its lines kept and its addresses made links."""
    pieces = [escape(piece, quote=False) for piece in _ADDRESS.split(text.strip().replace("\r\n", "\n"))]
    pieces[1::2] = [f'<a href="{address}">{address}</a>' for address in pieces[1::2]]
    paragraphs = re.split(r"\n(?:[ \t]*\n)+", "".join(pieces))
    return "".join("<p>" + paragraph.replace("\n", "<br>") + "</p>" for paragraph in paragraphs if paragraph)


def printable(text: str) -> str:
    """Without control characters. Those from 128 to 159 are Windows punctuation under a wrong label."""
    return _CONTROL.sub(_mend_control, text)


def _mend_control(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 128 <= code < 160:
        return bytes([code]).decode("cp1252", "ignore")
    return " " if match[0] in "\v\f" else ""
