"""Rewriting what a Markdown file points to: files become attachments, and other notes `[[links]]`."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

from pim.errors import FormatError
from pim.formats.names import DistinctNames, is_image
from pim.formats.note_syntax import CODE_SPAN, in_prose, link_key, linkable
from pim.formats.source import Notice
from pim.formats.vault import Vault, is_note
from pim.model import Attachment

_REFERENCE = re.compile(
    "|".join(
        [
            CODE_SPAN,
            r"(?P<embed>!?)\[\[(?P<name>[^\[\]\n|#]++)(?P<rest>[^\[\]\n]*+)\]\]",
            r"(?:(?P<bang>!?)\[(?P<label>[^\[\]\n]*+))?\]\((?P<path><[^<>\n]++>|(?:[^()\n\"]|\([^()\n]*+\))++)"
            r"(?:\"[^\"\n]*+\")?\)",
            r"<img(?=[^<>]*+>)\s[^<>]*?src=[\"'](?P<source>[^\"'<>\n]++)[^<>]*+>",
            r"(?m:^) {0,3}\[[^\[\]\n^]++\]:[ \t]*+(?P<definition>\S++)",
        ]
    )
)
_FILE_NAME = re.compile(r"[^:]+\.(?:pdf|mp[34]|m4a|wav|mov|docx?|xlsx?|zip)", re.IGNORECASE)


class References:
    """Those of one note."""

    def __init__(self, vault: Vault, note: Path, title_of: Callable[[Path], str]) -> None:
        self.attachments: dict[Path, Attachment] = {}
        self.notices: list[Notice] = []
        self._vault = vault
        self._note = note
        self._title_of = title_of
        self._names = DistinctNames()

    def rewrite(self, text: str) -> str:
        if not any(sign in text for sign in ("[[", "](", "]:", "<img")):
            return text
        pieces, done = [], 0
        for match in in_prose(_REFERENCE, text):
            if not match["ticks"] and (new := self._wiki(match) if match["name"] else self._markdown(match)):
                pieces += [text[done : match.start()], new]
                done = match.end()
        return "".join([*pieces, text[done:]])

    def _wiki(self, match: re.Match[str]) -> str | None:
        name = match["name"].removesuffix("\\").strip()
        path = self._vault.find(f"{name}.md", self._note) or self._find(name)
        if path is None:
            return None
        if is_note(path):
            title = self._title_of(path)
            renamed = match[0].replace(name, linkable(title), 1)
            return None if link_key(title) == link_key(name) else renamed
        if address := self._attach(path):
            label = match["rest"].partition("|")[2]
            if match["embed"] and is_image(name):
                return f"![{'' if re.fullmatch(r'[0-9x]*', label) else label}]({address})"  # Or a size.
            return f"[{label or linkable(path.name)}]({address})"
        return None

    def _markdown(self, match: re.Match[str]) -> str | None:
        group = next(name for name in ("path", "source", "definition") if match[name])
        written = match[group].strip()
        path = self._find(unquote(written.strip("<>").partition("#")[0]))
        if path is None:
            return None
        if is_note(path):
            if match["label"] is None:
                return None
            title = linkable(self._title_of(path))
            return f"[[{title}]]" if match["label"] in ("", title) else f"[[{title}|{match['label']}]]"
        if (address := self._attach(path)) is None:
            return None
        if group == "source":
            return f"![]({address})"
        start = match.start(group) - match.start()
        return match[0][:start] + match[0][start:].replace(written, address, 1)

    def _find(self, reference: str) -> Path | None:
        path = self._vault.find(reference, self._note) if reference else None
        if path is None and ":" not in reference and (is_image(reference) or _FILE_NAME.fullmatch(reference)):
            self.notices.append(Notice(str(self._note), f"“{reference}” is not in the imported folder."))
        return path

    def _attach(self, path: Path) -> str | None:
        if path not in self.attachments:
            try:
                data = self._vault.attach(path)
            except (OSError, FormatError) as error:
                reason = f"{error.strerror}." if isinstance(error, OSError) else error
                self.notices.append(Notice(str(self._note), f"“{path.name}” was not attached. {reason}"))
                return None
            self.attachments[path] = Attachment(self._names.take(path.name), data)
        return quote(self.attachments[path].name)
