"""What the sidebar lists, as plain values."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pim.api.registry import Contribution
from pim.errors import PimError
from pim.library import browse
from pim.library.browse import Scope
from pim.library.catalog import Catalog
from pim.library.library import Library
from pim.model import tag_key

Key = tuple[str, str]
"""A kind (view, page, source, section, search, tag, folder or feed) and which one."""

UNREAD = Scope("Unread", state="unread")
EVERYTHING = Scope()
NOTES = Scope("Notes", state="note")
VIEWS = {
    "unread": ("ph.circle", UNREAD),
    "today": ("ph.sun", Scope("Today", state="today")),
    "starred": ("ph.star", Scope("Starred", state="starred")),
    "notes": ("ph.note-pencil", NOTES),
    "bookmarks": ("ph.bookmark-simple", Scope("Bookmarks", state="bookmark")),
    "all": ("ph.stack", EVERYTHING),
}
PAGES = {
    "review": ("ph.checks", "Review"),
    "cards": ("ph.tag", "Report cards"),
    "explore": ("ph.compass", "Explore"),
}


@dataclass
class Entry:
    key: Key
    title: str
    icon: str = ""
    count: int = 0
    scope: Scope | None = None
    note: str = ""
    children: list["Entry"] = field(default_factory=list)


def entries(library: Library, sources: Sequence[Contribution], searched: bool) -> list[Entry]:
    """Saved searches are counted only with `searched`, since that loads the index."""
    catalog = library.catalog()
    views = []
    for name, (icon, scope) in VIEWS.items():
        count = catalog.count(browse.members(library, catalog, scope))
        if count or name != "bookmarks":
            views.append(Entry(("view", name), scope.title, icon, count, scope))
    views[3:3] = [Entry(("source", each.title), each.title, each.icon) for each in sources]
    feeds, broken = _feeds(library, catalog)
    pages = [Entry(("page", name), title, icon) for name, (icon, title) in PAGES.items()]
    if broken:
        pages.append(Entry(("page", "broken"), "Broken feeds", "ph.warning", broken))
    if trashed := int(catalog.trash().sum()):
        views.append(Entry(("view", "trash"), "Trash", "ph.trash", trashed, Scope("Trash", trash=True)))
    searches = _searches(library, catalog, searched)
    sections = {"Tools": pages, "Searches": searches, "Tags": _tags(catalog), "Feeds": feeds}
    filled = [Entry(("section", title), title, children=rows) for title, rows in sections.items() if rows]
    return [*views, *filled]


def flattened(rows: Sequence[Entry]) -> list[Entry]:
    return [each for entry in rows for each in (entry, *flattened(entry.children))]


def _searches(library: Library, catalog: Catalog, searched: bool) -> list[Entry]:
    rows = []
    for search in library.store.searches.all():
        scope = Scope(search.name, query=search.query)
        try:
            count = catalog.count(browse.members(library, catalog, scope)) if searched else 0
        except PimError:  # The index is being rebuilt.
            count = 0
        icon = "ph.lightning" if search.is_rule else "ph.magnifying-glass"
        rows.append(Entry(("search", search.name), search.name, icon, count, scope, search.query))
    return rows


def _tags(catalog: Catalog) -> list[Entry]:
    roots: list[Entry] = []
    made: dict[str, Entry] = {}
    counts, own = catalog.count_by_tag(), {tag_key(tag.name): tag.id for tag in catalog.tags}
    for tag in catalog.tags:
        siblings, levels = roots, tag.name.split("/")
        for depth, level in enumerate(levels, 1):
            path = "/".join(levels[:depth])
            if (key := tag_key(path)) not in made:
                count = counts.get(own.get(key, 0), 0)
                made[key] = Entry(
                    ("tag", path), level, "ph.tag-simple-fill", count, Scope(path, tags=(path,))
                )
                siblings.append(made[key])
            siblings = made[key].children
    for entry in made.values():
        if entry.children:
            entry.count = catalog.count(catalog.mask("tag", entry.key[1]))
    return roots


def _feeds(library: Library, catalog: Catalog) -> tuple[list[Entry], int]:
    root, unread = Entry(("folder", ""), ""), catalog.unread_by_feed()
    folders, feeds = {"": root}, library.store.feeds.all()
    for feed in feeds:
        parent, count, levels = root, unread.get(feed.id, 0), feed.folder.split("/") if feed.folder else []
        for depth, level in enumerate(levels, 1):
            if (path := "/".join(levels[:depth])) not in folders:
                folders[path] = Entry(
                    ("folder", path), level, "ph.folder-simple", 0, Scope(level, folder=path)
                )
                parent.children.append(folders[path])
            parent = folders[path]
            parent.count += count
        icon = "ph.warning" if feed.error else "ph.pause" if feed.paused else "ph.rss-simple"
        note = feed.error or ("Paused" if feed.paused else "")
        title = feed.title or feed.url
        parent.children.append(
            Entry(("feed", str(feed.id)), title, icon, count, Scope(title, feed=feed.id), note)
        )
    for folder in folders.values():
        folder.children.sort(key=lambda entry: (entry.key[0] != "folder", entry.title.casefold()))
    return root.children, sum(bool(feed.error) for feed in feeds)
