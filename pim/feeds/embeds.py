"""Rewriting what a text browser can't show or shouldn't fetch: players, trackers and layout tables."""

import re
from html import escape
from itertools import chain, zip_longest
from secrets import token_hex

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pim.feeds.addresses import web_link

WIDEST_TABLE = 64
LARGEST_TABLE = 20_000

_PLAYERS = {"iframe": "Embedded content", "embed": "Embedded content", "video": "Video", "audio": "Audio"}
_SECTIONS = "address article aside center details figcaption figure footer header main section summary"
_PLAINER = dict.fromkeys(_SECTIONS.split(), "div") | {
    "del": "s",
    "strike": "s",
    "ins": "u",
    "noscript": "span",
}
_NEEDS_WORK = {"img", "image", "table", *_PLAYERS}
_NAME = re.compile(r"<([a-zA-Z]+)")
_UNKNOWN_TO_QT = re.compile(rf"<(/?)({'|'.join(_PLAINER)})(?=[\s>])", re.IGNORECASE)
_CELL = re.compile(r"<(/?)(?:table|caption|td|th)(?=[ >])")
_ROW = re.compile(r"</?(?:thead|tbody|tfoot|tr)(?: [^<>]*)?>")
_SOURCES = ("data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset")
_TRACKER = re.compile(
    r"//(?:feeds\d?\.feedburner\.com/~|feedproxy\.google\.com/~|(?:stats|pixel)\.(?:wordpress|wp)\.com/"
    r"|[\w.]*(?:doubleclick\.net|google-analytics\.com|feedsportal\.com|quantserve\.com|vgwort\.de)/"
    r"|medium\.com/_/stat|feedpress\.me/link/|[\w.]*list-manage\.com/track/)"
)
_INVISIBLE = re.compile(
    r"display: ?none|visibility: ?hidden|(?<![\w-])(?:width|height): ?[012](?:px)? ?(?:[;!]|$)", re.IGNORECASE
)
_YOUTUBE = re.compile(r"https?://(?:www\.)?youtube(?:-nocookie)?\.com/embed/([\w-]{11})(?:\?.*)?")


def simplify(html: str, base: str | None) -> str:
    """The result is not yet safe: it still has to be cleaned."""
    names = {name.lower() for name in set(_NAME.findall(html))}
    if not names.isdisjoint(_PLAINER):
        html = _UNKNOWN_TO_QT.sub(lambda tag: f"<{tag[1]}{_PLAINER.get(tag[2].lower(), 'div')}", html)
    if names.isdisjoint(_NEEDS_WORK):
        return html
    # In a frameset page there is no body; the tag in front rules that out.
    body = LexborHTMLParser(f"<body>{html}").body
    assert body is not None
    previous = None
    for image in body.css("img"):
        previous = _mend_image(image, base, previous) or previous
    if not names.isdisjoint(_PLAYERS):
        for player in reversed(body.css(", ".join(_PLAYERS))):
            _link_to_player(player, base)
    return _without_layout_tables(body) if "table" in names else body.inner_html or ""


def _mend_image(image: LexborNode, base: str | None, previous: str | None) -> str | None:
    """Give an image its absolute address and return that, or remove it."""
    given = {name: value.strip() for name, value in image.attributes.items() if value}
    # Pages that load images lazily put a stand-in in `src`, and repeat the image inside <noscript>.
    sources = (
        given[name].split(" ")[0].rstrip(",") if name.endswith("set") else given[name]
        for name in _SOURCES
        if name in given
    )
    source = next(filter(None, (web_link(source, base) for source in sources)), None)
    sizes = {side: given[side].removesuffix("px") for side in ("width", "height") if side in given}
    is_pixel = any(size in ("0", "1", "2") for size in sizes.values())
    is_repeat = source == previous and image.parent is not None and image.parent.tag == "span"
    if (
        not source
        or is_pixel
        or is_repeat
        or _TRACKER.search(source)
        or _INVISIBLE.search(given.get("style", ""))
    ):
        image.decompose()
    elif "wp-smiley" in given.get("class", "") and "alt" in given:
        image.replace_with(given["alt"])
    else:
        image.attrs["src"] = source
        for side, size in sizes.items():
            if not re.fullmatch(r"[0-9]{1,4}", size):
                del image.attrs[side]
        return source
    return None


def _link_to_player(player: LexborNode, base: str | None) -> None:
    holders = [player, *(child for child in player.iter() if child.tag == "source")]
    sources = (holder.attributes.get(name) or "" for holder in holders for name in ("src", "data-src"))
    source = next(filter(None, (web_link(source, base) for source in sources)), None)
    if source and not _TRACKER.search(source) and player.attributes.get("width") not in ("0", "1"):
        source = _YOUTUBE.sub(r"https://www.youtube.com/watch?v=\1", source)
        label = player.attributes.get("title") or _PLAYERS[player.tag or ""]
        link = LexborHTMLParser(f'<p><a href="{escape(source)}">▶ {escape(label)}</a></p>').css("p")[0]
        player.insert_before(link)
    player.decompose()


def _without_layout_tables(body: LexborNode) -> str:
    """Each table that is not a grid of data becomes a run of blocks. No table is left inside another."""
    grids = [table for table in body.css("table") if _holds_data(table)]
    kept, stand_in = [grid.html or "" for grid in grids], token_hex(8)
    for grid in grids:
        grid.replace_with(stand_in)
    flat = _CELL.sub(r"<\1div", _ROW.sub("", body.inner_html or ""))
    return "".join(chain.from_iterable(zip_longest(flat.split(stand_in), kept, fillvalue="")))


def _holds_data(table: LexborNode) -> bool:
    if table.attributes.get("role") == "presentation" or len(table.css("table")) > 1:
        return False
    rows = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in table.css("tr")]
    widest = max((sum(_span(cell, "colspan") for cell in row) for row in rows), default=0)
    overhangs = any(_span(cell, "rowspan") > len(rows) for row in rows for cell in row)
    if overhangs or widest > WIDEST_TABLE or widest * len(rows) > LARGEST_TABLE:
        return False
    return any(cell.tag == "th" for row in rows for cell in row) or (len(rows) > 1 and widest > 1)


def _span(cell: LexborNode, name: str) -> int:
    digits = re.search(r"[0-9]{1,9}", (cell.attributes.get(name) or "").lstrip("0"))
    return int(digits[0]) if digits else 1
