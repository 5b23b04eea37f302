"""Saving a search, and making it a rule, with a preview of what it matches."""

from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QWidget

from pim.api.widgets import ItemList, label
from pim.errors import PimError
from pim.library import browse, rules
from pim.library.words import counted
from pim.model import SavedSearch
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog, form


class SavedSearchDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, search: SavedSearch, new: bool = False) -> None:
        super().__init__(parent, "Saved search", "Save", width=560)
        self._desk, self._replacing = desk, None if new else search.name
        self.name, self.query = QLineEdit(search.name), QLineEdit(search.query)
        self.tag = QLineEdit(search.tag or "", placeholderText="None")
        self.tag.setCompleter(QCompleter([tag.name for tag in desk.workspace.tags()], self))
        self.star, self.read = QCheckBox("Star them"), QCheckBox("Mark them read")
        self.now = QCheckBox("Also do this to the items that match now")
        self.star.setChecked(search.star)
        self.read.setChecked(search.read)
        self.count, self.preview = label(role="heading"), ItemList(desk.workspace, "Matches", compact=True)
        self.preview.setMinimumHeight(150)
        self.fill(
            form(("Name", self.name), ("Query", self.query)),
            label("A rule for new articles that match", "heading"),
            form(("Tag them", self.tag), ("", self.star), ("", self.read), ("", self.now)),
            self.count,
            (self.preview, 1),
        )
        self.query.textChanged.connect(self._show_matches)
        self._show_matches()

    def submit(self) -> bool:
        name = self.name.text().strip()
        taken = {
            each.name.casefold()
            for each in self._desk.library.store.searches.all()
            if each.name != self._replacing
        }
        if name.casefold() in taken:
            raise PimError(f"There is already a search called “{name}”.")
        search = SavedSearch(
            name, self.query.text(), self.tag.text(), self.star.isChecked(), self.read.isChecked()
        )
        rules.save(self._desk.library, search, self._replacing, self.now.isChecked())
        self._desk.look()
        return True

    def _show_matches(self) -> None:
        try:
            ids = browse.find(self._desk.library, self.query.text())
        except PimError as error:
            self.count.setText(str(error))
        else:
            self.count.setText(f"Matches {counted(len(ids))} now")
            self.preview.show_items(ids)
