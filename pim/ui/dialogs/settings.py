"""All settings, in one dialog."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QTabWidget, QWidget

from pim.api.widgets import column, frame, label
from pim.api.widgets.basics import menu_text
from pim.errors import PimError
from pim.settings import CHOICES, RANGES
from pim.ui.commands import Commands, clash
from pim.ui.desk import Desk
from pim.ui.dialogs.base import Dialog, form
from pim.ui.dialogs.keys import KeyEditor

WORDS = {"system": "Follow the system", "learned": "Learned readout", "nearest": "Plain nearest eigenvector"}


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, commands: Commands) -> None:
        super().__init__(parent, "Settings", "Save", width=560)
        self._desk, self._commands, self._before = desk, commands, desk.library.settings
        self._readers: dict[str, Callable[[], Any]] = {}
        self.fields: dict[str, QWidget] = {}
        self.tabs, self.keys = QTabWidget(), KeyEditor(commands)
        self.tabs.setAccessibleName("Kinds of setting")
        self._add_tab(
            "Reading",
            "",
            ("Appearance", self._choice("theme")),
            ("Layout", self._choice("layout")),
            ("Text size", self._number("zoom", " %")),
            ("", self._switch("images", "Load images in articles")),
            ("Keep images up to", self._number("image_cache_mb", " MB")),
        )
        self._add_tab(
            "Library",
            "Clean-up never takes what you starred, tagged, reviewed or linked to. "
            f"The library is in {desk.library.folder}.",
            ("Refresh at most every", self._number("refresh_minutes", " minutes", "Only when I ask")),
            ("Proxy", self._text("proxy", "The system's")),
            ("Remove articles after", self._number("keep_days", " days", "Never")),
            ("Daily backups to keep", self._number("backups", "", "None")),
        )
        self._add_tab(
            "Tagging",
            "The encoder is an ONNX model on huggingface.co, a folder, or “none”. It is downloaded once and "
            "runs here. An automatic tag applies itself only while its record meets the precision target.",
            ("Sentence encoder", self._text("encoder", "none")),
            ("Rule", self._choice("rule")),
            ("Precision target", self._number("precision_target", " %", scale=100)),
        )
        self.tabs.addTab(self.keys, "Keys")
        self._readers["keys"] = self.keys.changes
        self._add_plugins()
        self.fill((self.tabs, 1))

    def submit(self) -> bool:
        values = {name: read() for name, read in self._readers.items()}
        if problem := clash(self._commands, values["keys"]):
            raise PimError(problem)
        self._desk.library.change_settings(
            **{k: v for k, v in values.items() if v != getattr(self._before, k)}
        )
        self._desk.look()
        return True

    def _add_tab(self, title: str, note: str, *fields: tuple[str, QWidget]) -> None:
        body = column(form(*fields), label(note, "muted", wrap=True), None, margins=(0, 16, 0, 0), spacing=12)
        self.tabs.addTab(frame(body), title)

    def _add_plugins(self) -> None:
        boxes = {name: QCheckBox(menu_text(name)) for name in self._desk.session.plugins.installed}
        for name, box in boxes.items():
            box.setChecked(name not in self._before.plugins_off)
        self._readers["plugins_off"] = lambda: [name for name, box in boxes.items() if not box.isChecked()]
        note = label(
            "Changes here take effect at the next start. Your tags and verdicts stay.", "muted", wrap=True
        )
        self.tabs.addTab(frame(column(*boxes.values(), note, None, margins=(0, 16, 0, 0))), "Plugins")

    def _keep(self, name: str, field: QWidget, read: Callable[[], Any]) -> QWidget:
        self.fields[name], self._readers[name] = field, read
        return field

    def _choice(self, name: str) -> QWidget:
        box = QComboBox()
        for value in CHOICES[name]:
            box.addItem(WORDS.get(value, value.title()), value)
        box.setCurrentIndex(CHOICES[name].index(getattr(self._before, name)))
        return self._keep(name, box, box.currentData)

    def _number(self, name: str, unit: str, zero: str = "", scale: int = 1) -> QWidget:
        box = QSpinBox(suffix=unit)
        box.setSpecialValueText(zero)
        box.setRange(*(round(scale * end) for end in RANGES[name]))
        box.setValue(round(scale * getattr(self._before, name)))
        return self._keep(name, box, box.value if scale == 1 else lambda: box.value() / scale)

    def _switch(self, name: str, title: str) -> QWidget:
        box = QCheckBox(title)
        box.setChecked(getattr(self._before, name))
        return self._keep(name, box, box.isChecked)

    def _text(self, name: str, placeholder: str) -> QWidget:
        field = QLineEdit(getattr(self._before, name), placeholderText=placeholder)
        return self._keep(name, field, lambda: field.text().strip() or ("none" if name == "encoder" else ""))
