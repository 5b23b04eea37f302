"""Mending the usual faults of feeds' XML, so that the strict parser can read them without guessing."""

import re
from html import escape, unescape
from html.entities import html5

from pim.errors import FeedError

MOST_EXPANDED = 1_000_000
"""Characters that a document's own entities may add up to."""

_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?:[\w.-]{1,40}:)?(?P<name>rss|feed|rdf|channel|opml|head|title|link|meta|script|div|h1)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_DECLARED = re.compile(r"""<!ENTITY\s++([\w.-]++)\s++(?:"([^"]*+)"|'([^']*+)')""")
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FAULT = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(?![\w/!?])|<(?=\d)|\]\]>"
    r"|&#(?P<high>[xX][dD][89abAB]\w\w|5[56]\d{3});&#(?P<low>[xX][dD][c-fC-F]\w\w|5[67]\d{3});"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:(?P<name>#?[\w.-]{1,32});)?",
    re.DOTALL,
)


def split_prolog(text: str) -> tuple[str, str, str]:
    """The first telling element's name, what stands before it (a DTD, PHP's warnings), and the rest."""
    for match in _ROOT.finditer(text):
        if match["name"]:
            return match["name"].lower(), text[: match.start()], text[match.start() :]
    return "", text, ""


def repair(xml: str, prolog: str) -> str:
    """Escape bare `&` and `<`, and resolve references that XML doesn't know. Entities never nest."""
    declared = {name: unescape(double or single) for name, double, single in _DECLARED.findall(prolog)}
    expanded = 0

    def mend(fault: re.Match[str]) -> str:
        nonlocal expanded
        text, name = fault[0], fault["name"]
        if text.startswith("<!"):
            return text
        if fault["high"]:  # An emoji, written as the two halves of its UTF-16 form.
            halves = (int(half.lower().replace("x", "0x"), 0) for half in fault.group("high", "low"))
            text = "".join(map(chr, halves)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        elif name in declared:
            text = declared[name]
            expanded += len(text)
            if expanded > MOST_EXPANDED:
                raise FeedError(f"The feed's entities expand to more than {MOST_EXPANDED:,} characters.")
        elif name and (name.startswith("#") or f"{name};" in html5):
            text = unescape(text)
        return escape(text)

    return _FORBIDDEN.sub(lambda char: " " * (char[0] in "\v\f"), _FAULT.sub(mend, xml))
