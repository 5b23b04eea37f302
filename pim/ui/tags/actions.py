"""What can be done to a tag, from the sidebar and from its report card."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from pim.api.widgets import tag_colour
from pim.library import tagging
from pim.library.library import Library
from pim.model import is_under, tag_key
from pim.ui.desk import Desk
from pim.ui.dialogs.prompts import ask_text
from pim.ui.tags.colour import ColourDialog

HINT = "A slash nests it, as in work/python. The name of another tag merges the two."


def tag_actions(window: QWidget, desk: Desk, name: str) -> dict[str, Callable[[], object]]:
    def rename(new: str) -> bool:
        desk.renamed.emit(name, new)
        return desk.act_aloud(_rename_in_its_colours, name, new)

    actions: dict[str, Callable[[], object]] = {
        "Rename or merge…": lambda: ask_text(window, "Rename or merge", HINT, name, "Rename", rename),
        "Colour…": lambda: ColourDialog(window, desk, name).open(),
        "Delete": lambda: desk.act_aloud(tagging.delete, name),
    }
    if tag_key(name) not in {tag_key(tag.name) for tag in desk.workspace.tags()}:
        del actions["Colour…"]  # A parent that only groups other tags.
    return actions


def new_tag(window: QWidget, desk: Desk) -> None:
    def create(name: str) -> bool:
        made = desk.act(tagging.create, name)
        if made:
            desk.card_wanted.emit(name)
        return made

    ask_text(
        window,
        "New tag",
        "The name is enough to start: you will see its likeliest items.",
        "",
        "Create",
        create,
    )


def _rename_in_its_colours(library: Library, old: str, new: str) -> None:
    """A colour that the user never chose goes by the tag's id, which a rename changes."""
    with library.store.undo.action(f"Rename “{old}” to “{new}”"):
        for tag in library.store.tags.all():
            if is_under(tag.name, old):
                tagging.set_colour(library, tag.name, tag_colour(tag.name, [tag]).name())
        tagging.rename(library, old, new)
