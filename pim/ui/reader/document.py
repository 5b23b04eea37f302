"""An item as the HTML that the article view shows."""

import re
from html import escape

from pim.api.widgets.item_row import local_time, source
from pim.api.widgets.theme import MONOSPACE, Colours
from pim.model import Enclosure, Item, Kind

_BOX = re.compile(r"<(/?)(blockquote|pre|table)\b[^>]*>")
_SIZE = re.compile(r'(<img\b[^>]*?) height="[^"]*"')
_IMAGE = re.compile(r'<img\b[^>]*?(?: alt="([^"]*)"[^>]*)?>')


def style_sheet(c: Colours, line_height: int) -> str:
    return f"""
        p, li, dd, td.blockquote {{ line-height: {line_height}px; }}
        p {{ margin: 0 0 14px 0; }}
        li {{ margin-bottom: 4px; }}
        ul, ol {{ margin: 0 0 12px 0; }}
        h1, h2 {{ font-size: large; margin: 20px 0 8px 0; }}
        h3, h4, h5, h6 {{ font-size: medium; margin: 16px 0 6px 0; }}
        a {{ color: {c.accent}; text-decoration: none; }}
        img {{ max-width: 100%; }}
        code, pre, kbd, samp, tt {{ font-family: {", ".join(map(repr, MONOSPACE))}; font-size: small; }}
        code {{ background-color: {c.side}; }}
        pre {{ white-space: pre-wrap; margin: 0; }}
        table {{ border-collapse: collapse; margin: 12px 0; }}
        td, th {{ border: 1px solid {c.border}; padding: 6px 10px; }}
        th {{ background-color: {c.side}; text-align: left; }}
        td.pre {{ border: 0; background-color: {c.side}; padding: 12px; }}
        td.blockquote {{ border: 0; border-left: 3px solid {c.border}; padding: 0 0 0 16px; }}
        td.blockquote {{ color: {c.muted}; }}
        .title {{ font-size: x-large; font-weight: 700; margin: 4px 0 16px 0; line-height: 100%; }}
        .title a {{ color: {c.text}; }}
        .about {{ color: {c.muted}; font-size: small; margin: 0; }}
    """


def page(item: Item, images: bool) -> str:
    if item.kind == Kind.NOTE:
        from pim.ui.notes.preview import note_html

        body = note_html(item.text)
    else:
        body = item.html or _paragraphs(item.text)
    return _header(item) + "".join(map(_enclosure, item.enclosures)) + prepared(body, images)


def prepared(body: str, images: bool) -> str:
    """Cleaned HTML, adapted to what Qt's text engine can draw."""
    body = _SIZE.sub(r"\1", body) if images else _IMAGE.sub(lambda m: f"[{m[1] or 'image'}]", body)
    return _boxed(body)


def _boxed(body: str) -> str:
    """Only a table cell can have padding and a border. Nested ones are very slow, so only outermost."""
    depth = 0

    def box(match: re.Match[str]) -> str:
        nonlocal depth
        closing, name = match.groups()
        depth += -1 if closing else 1
        if name == "table" or depth != (0 if closing else 1):
            return match[0]
        inner = match[0] if name == "pre" else ""
        return (
            f"{inner}</td></tr></table>" if closing else f'<table width="100%"><tr><td class="{name}">{inner}'
        )

    return _BOX.sub(box, re.sub(r"\n(</code>)?</pre>", r"\1</pre>", body))


def _header(item: Item) -> str:
    day = local_time(item.date or 0)
    when = f"\u200e{day.day} {day:%B %Y, %H:%M}"  # Unmarked, the day would join a right-to-left name.
    about = " · ".join(
        escape(part) for part in dict.fromkeys((source(item), item.author[:120], when)) if part
    )
    title = escape(item.title)
    if item.url:
        title = f'<a href="{escape(item.url)}">{title}</a>'
    return f'<p class="about">{about}</p><p class="title">{title}</p>'


def _enclosure(enclosure: Enclosure) -> str:
    kind = enclosure.type.partition("/")[0]
    verb = {"audio": "▶ Play audio", "video": "▶ Play video", "image": "Open image"}.get(
        kind, "Open attachment"
    )
    size = f" ({enclosure.size / 1e6:.0f} MB)" if enclosure.size >= 1e6 else ""
    return f'<p><a href="{escape(enclosure.url)}">{verb}</a>{size}</p>'


def _paragraphs(text: str) -> str:
    lines = (escape(line) for line in text.splitlines())
    gap = "\n\n" in text
    return (
        "<p>" + ("<br>".join(lines).replace("<br><br>", "</p><p>") if gap else "</p><p>".join(lines)) + "</p>"
    )
