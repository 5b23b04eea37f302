"""Tags: their names, colours and modes."""

from collections.abc import Iterable

from pim.errors import NotFoundError, PimError
from pim.model import Mode, Tag, tag_key, tag_name
from pim.store.database import Database
from pim.store.undo import Undo

_IN_USE = (
    "(declared OR EXISTS (SELECT 1 FROM pairs WHERE tag_id = id AND state IN ('confirmed', 'automatic')))"
)


class Tags:
    def __init__(self, db: Database, undo: Undo) -> None:
        self._db = db
        self._undo = undo

    def all(self) -> list[Tag]:
        """The tags that the user has, by name."""
        rows = self._db.rows(f"SELECT id, name, colour, mode FROM tags WHERE {_IN_USE} ORDER BY key")
        return [Tag(id, name, colour, Mode(mode)) for id, name, colour, mode in rows]

    def get(self, name: str) -> Tag:
        for tag in self.all():
            if tag_key(tag.name) == tag_key(name):
                return tag
        raise NotFoundError(f"There is no tag “{name}”.")

    def ensure(self, names: Iterable[str]) -> dict[str, int]:
        """The id for each name as given, making the tags that are new. The first spelling stays."""
        spellings = {name: tag_key(name) for name in names}
        ids: dict[str, int] = {}
        with self._db.write():
            for name, key in spellings.items():
                if key not in ids:
                    ids[key] = self._ensure(key, tag_name(name))
        return {name: ids[key] for name, key in spellings.items()}

    def update(self, tag: int, **values: str | bool | None) -> None:
        """Set `name` (a new spelling of the same tag), `colour`, `mode` or `declared`."""
        with self._db.write():
            for column, value in values.items():
                self._undo.keep_values("tags", column, [tag])
                self._db.rows(f"UPDATE tags SET {column} = ? WHERE id = ?", value, tag)

    def is_declared(self, tag: int) -> bool:
        return bool(self._db.value("SELECT declared FROM tags WHERE id = ?", tag))

    def _ensure(self, key: str, name: str) -> int:
        if not key:
            raise PimError("A tag needs a name.")
        forgotten = "NOT declared AND NOT EXISTS (SELECT 1 FROM pairs WHERE tag_id = id)"
        for id, respell in self._db.rows(
            f"SELECT id, name != ? AND {forgotten} FROM tags WHERE key = ?", name, key
        ):
            if respell:
                self.update(id, name=name)
            return int(id)
        return int(self._db.value("INSERT INTO tags (key, name) VALUES (?, ?) RETURNING id", key, name))
