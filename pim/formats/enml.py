"""The HTML of an Evernote note as Markdown. Evernote's own constructs become plain HTML first."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from markdownify import MarkdownConverter

from pim.errors import FormatError
from pim.formats.names import is_image
from pim.formats.note_syntax import linkable

_PROLOGUE = re.compile(r"<\?xml[^>]*>|<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>")
_NOTE_LINK = re.compile(r"evernote:|https://(?:www\.evernote\.com/shard/\w+/nl|share\.evernote\.com/note)/")


class Task(NamedTuple):
    group: str
    title: str
    done: bool


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Leaves `#snake_case` and `[[links]]` whole, since they count however a note arrived."""
        return re.sub(r"[\\*`]|<(?=[\w/!])|(?<![^\W_])_|_(?![^\W_])|^#(?=#* )", r"\\\g<0>", text)

    def convert_note_link(self, element: Tag, text: str, parent_tags: set[str]) -> str:
        return f"[[{element['title']}]]"


def to_markdown(enml: str, files: Mapping[str, str], tasks: Sequence[Task]) -> str:
    """`files` gives the name of each attachment by its MD5 sum."""
    converter = _Converter(
        heading_style="atx",
        bullets="-",
        autolinks=False,
        table_infer_header=True,
        keep_inline_images_in=["td", "th", "div", "span", "a", "p", "b", "h1", "h2", "h3"],
    )
    try:
        soup = BeautifulSoup(f"<div>{_PROLOGUE.sub('', enml)}</div>", "html.parser")
        _place_tasks(soup, tasks)
        _place_files(soup, files)
        _mark_code(soup)
        _mend_lists(soup)
        _link_notes(soup)
        return str(converter.convert_soup(soup)).strip()
    except ParserRejectedMarkup as error:
        raise FormatError("Its content is damaged.") from error
    except RecursionError:
        raise FormatError("Its content is nested too deeply.") from None


def _place_tasks(soup: BeautifulSoup, tasks: Sequence[Task]) -> None:
    for group in dict.fromkeys(task.group for task in tasks):
        checklist = soup.new_tag("ul")
        for task in tasks:
            if task.group == group:
                checklist.append(soup.new_tag("li", string=_box(task.done) + task.title))
        if placeholder := soup.find("div", style=re.compile(rf"--en-id: ?{re.escape(group)}")):
            placeholder.replace_with(checklist)
        else:
            soup.append(checklist)


def _place_files(soup: BeautifulSoup, files: Mapping[str, str]) -> None:
    placed = set()
    for media in soup.find_all("en-media"):
        name = files.get(str(media.get("hash")).lower())
        media.insert_before(_file(soup, name) if name else "(missing attachment)")
        placed.add(name)
    for name in files.values():
        if name not in placed:
            soup.append(paragraph := soup.new_tag("p"))
            paragraph.append(_file(soup, name))
    for image in soup.select('img[src^="data:image/svg"]'):  # The icons of clipped pages.
        image.decompose()


def _file(soup: BeautifulSoup, name: str) -> Tag:
    if is_image(name):
        return soup.new_tag("img", src=quote(name), alt="")
    return soup.new_tag("a", href=quote(name), string=linkable(name))


def _mark_code(soup: BeautifulSoup) -> None:
    for block in soup.find_all("div", style=re.compile(r"-en-codeblock: ?true")):
        for line_break in block.find_all("br"):
            line_break.replace_with("\n" if line_break.next_sibling else "")
        for line in block.find_all("div"):
            if not line.find("div"):
                line.append("\n")
        block.replace_with(soup.new_tag("pre", string=block.get_text().replace("\xa0", " ")))
    for secret in soup.find_all("en-crypt"):
        label = f"Encrypted by Evernote ({secret.get('cipher', 'RC2')}). Hint: {secret.get('hint', 'none')}"
        secret.replace_with(soup.new_tag("pre", string=f"{label}\n{secret.get_text()}"))


def _mend_lists(soup: BeautifulSoup) -> None:
    """Evernote puts a sublist beside its item, not in it, and has two ways to write a checkbox."""
    for line in soup.select("li > div:only-child"):
        line.unwrap()
    for sublist in soup.select(":is(ul, ol) > :is(ul, ol)"):
        if owner := sublist.find_previous_sibling("li"):
            owner.append(sublist)
    for entry in soup.select('ul[style*="--en-todo:true"] > li'):
        entry.insert(0, _box("--en-checked:true" in str(entry.get("style"))))
    for box in soup.find_all("en-todo"):
        bullet = "" if box.find_parent(["li", "td"]) else "- "
        box.insert_before(bullet + _box(box.get("checked") == "true"))


def _link_notes(soup: BeautifulSoup) -> None:
    for link in soup.find_all("a", href=_NOTE_LINK):
        if title := linkable(link.get_text()):
            link.replace_with(soup.new_tag("note-link", title=title))


def _box(checked: bool) -> str:
    return "[x] " if checked else "[ ] "
