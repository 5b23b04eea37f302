"""Reading titles and bodies as their authors meant them, whatever they are labelled."""

import re
from html import escape, unescape
from html.entities import html5

from pim.feeds.clean import LONGEST, clean_html, html_to_text, printable, text_of_cleaned, text_to_html
from pim.feeds.entry import Markup, Passage, Role

LONGEST_TITLE = 1000
FIRST_WORDS = 80

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,31};)")
# In text that is labelled plain, "write &amp; here" is meant; "It&#8217;s" and "Q &amp; A" are not.
_ENTITY_IN_WORD = re.compile(rf"(?!&[lg]t;)(?:(?<=\w)|(?=&#?\w+;\w|&amp; [A-Z])){_ENTITY.pattern}")
_STYLED = re.compile(
    r"<(a|abbr|b|cite|code|del|div|em|font|h\d|i|mark|p|q|s|small|span|strong|sub|sup|tt|u)(?:\s[^<>]*)?>"
    r"(?!\s(?:and|or)\s</)(.*?)</\1>",
    re.IGNORECASE | re.DOTALL,
)
_VOID = re.compile(r"<br\s*/>|(?<=\S)<br>|<br>(?=\w)|<img\s+[\w-]+=[^<>]*>", re.IGNORECASE)
_MENTIONED = re.compile(r"<(?!w?br>)(\w+)>(?!.*</\1>)", re.IGNORECASE | re.DOTALL)
_ANY_TAG = re.compile(r"<[a-zA-Z/][^<>]*>")
_SURELY_HTML = re.compile(r"\A<(?:p|div|img|table|ul|h\d)[ >].*>\Z|<a href=[^<>]+>[^<]*</a>", re.DOTALL)
_ESCAPED_TWICE = re.compile(r"&lt;(?:p|div|img|a)(?:&gt;| )")
# A summary may run a little longer than the article, by "Continue reading" and the like.
_WEIGHTS = {Role.CONTENT: 1.5, Role.SUMMARY: 1.0, Role.TEASER: 0.7}


def title_text(title: Passage) -> str:
    text = title.text[: 4 * LONGEST_TITLE]
    if "<" not in text and "&" not in text:
        return one_line(text)[:LONGEST_TITLE]
    if title.markup is Markup.UNSTATED:
        # Only tags that come in pairs are markup, so that a title may mention <details>.
        for _ in range(3):
            text = _STYLED.sub(r"\2", text)
        text = _ENTITY.sub(_character, _VOID.sub(" ", text))
    else:
        if title.markup is Markup.HTML:
            text = html_to_text(_MENTIONED.sub(r"&lt;\1>", text))
        text = _ENTITY_IN_WORD.sub(_character, text)
    return one_line(text)[:LONGEST_TITLE]


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def first_words(text: str) -> str:
    """A title for an item that has none."""
    line = one_line(text[: 4 * FIRST_WORDS])
    if len(line) <= FIRST_WORDS:
        return line
    return (line[:FIRST_WORDS].rpartition(" ")[0] or line[:FIRST_WORDS]) + "…"


def choose_body(bodies: list[tuple[Role, Passage]], link: str | None, picture: str | None) -> tuple[str, str]:
    """The cleaned HTML and the text of the fullest body. A caption only stands in for missing text."""
    articles = [(role, passage) for role, passage in bodies if role in _WEIGHTS and passage.text]
    if len({passage.text for _, passage in articles}) > 1:
        articles = [max(articles, key=_fullness)]
    html = "".join(_cleaned(passage, link) for _, passage in articles[:1])
    text = text_of_cleaned(html)
    captions = [passage for role, passage in bodies if role is Role.CAPTION]
    if captions and not text:
        html += _cleaned(max(captions, key=lambda caption: len(caption.text)), link)
        text = text_of_cleaned(html)
    if picture and "<img" not in html:
        html = clean_html(f'<p><img src="{escape(picture)}"></p>', None).replace("<p></p>", "") + html
    return html, text


def _fullness(body: tuple[Role, Passage]) -> float:
    role, passage = body
    words, tags = _ANY_TAG.subn("", passage.text)
    pictures = passage.text.count("<img") if tags else 0
    return _WEIGHTS[role] * (len(words) + 100 * min(pictures, 1))


def _cleaned(body: Passage, link: str | None) -> str:
    text = body.text[:LONGEST]
    if body.markup is Markup.PLAIN or (body.markup is Markup.LIKELY_PLAIN and not _SURELY_HTML.search(text)):
        return text_to_html(printable(text))
    if _ESCAPED_TWICE.match(text) and "<" not in text:
        text = unescape(text)
    if body.markup is Markup.UNSTATED and "\n\n" in text and not _ANY_TAG.search(text):
        return text_to_html(printable(_ENTITY.sub(_character, text)))
    return clean_html(text, body.base or link)


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return unescape(f"&{name}") if name.startswith("#") or name in html5 else entity[0]
