"""Bounding how deep HTML nests. Parsers take quadratic time in the depth, and text layout takes worse."""

import re

DEEPEST = 64
MOST_STYLES = 16  # A parser reopens every unclosed <b> or <font> in each later paragraph.

_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-zA-Z][^\s/>]*+)[^>]*+>?", re.DOTALL)
_CONTAINER = re.compile(r"<(?:blockquote|div|[uod]l)\b", re.IGNORECASE)
_STYLES = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
_NEVER_NESTED = {
    "a", "area", "base", "br", "col", "dd", "dt", "embed", "hr", "img", "input", "link", "meta", "option",
    "p", "param", "script", "source", "style", "tbody", "td", "th", "thead", "tr", "track", "wbr",
    "circle", "line", "path", "polygon", "rect", "stop", "use",
}  # fmt: skip


def flatten(html: str) -> str:
    """Drop the tags that lie too deep, and keep their text."""
    tags = html.count("<") - html.count("</")
    if tags <= DEEPEST or (tags < 400 and len(_CONTAINER.findall(html)) <= DEEPEST):
        return html
    opened: list[tuple[str, bool]] = []
    styles = 0

    def judge(tag: re.Match[str]) -> str:
        nonlocal styles
        name = (tag[2] or "").lower()
        if not name or name in _NEVER_NESTED:
            return tag[0]
        if opened and opened[-1][0] == "li" and name in (("ul", "ol") if tag[1] else ("li",)):
            opened.pop()
        if not tag[1]:
            kept = len(opened) < DEEPEST and (name not in _STYLES or styles < MOST_STYLES)
            opened.append((name, kept))
            styles += name in _STYLES
        elif opened and opened[-1][0] == name:
            kept = opened.pop()[1]
            styles -= name in _STYLES
        else:
            kept = True
        return tag[0] if kept else "" if name in _STYLES else " "

    return _TAG.sub(judge, html)
