"""Reading, starring and the trash."""

from pim.library.library import Library
from pim.library.words import counted
from pim.store.database import Some


def opened(library: Library, item: int) -> None:
    """Opening an item reads every copy of its story. That is no step of undo."""
    library.store.items.mark(library.catalog().with_copies([item]), "read", True)


def mark_read(library: Library, items: Some, read: bool = True) -> None:
    with library.store.undo.action(f"Mark {counted(len(items))} {'read' if read else 'unread'}"):
        library.store.items.mark(library.catalog().with_copies(items), "read", read)


def star(library: Library, items: Some, starred: bool = True) -> None:
    with library.store.undo.action(f"{'Star' if starred else 'Unstar'} {counted(len(items))}"):
        library.store.items.mark(
            items if starred else library.catalog().with_copies(items), "starred", starred
        )


def trash(library: Library, items: Some, trashed: bool = True) -> None:
    label = f"Move {counted(len(items))} to the trash" if trashed else f"Restore {counted(len(items))}"
    with library.store.undo.action(label):
        library.store.items.mark(items, "trashed", trashed)


def empty_trash(library: Library) -> int:
    """Delete for good. Returns how many items went."""
    with library.store.db.write():
        items = library.store.items.marked("trashed")
        library.store.items.delete(items)
    return len(items)
