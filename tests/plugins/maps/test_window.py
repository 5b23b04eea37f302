from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from pim.api import Workspace
from pim.library import sample, tagging
from tests.ui.driver import pause, wait_for

LEFT = Qt.MouseButton.LeftButton
MARKUP = "<b>tunes & co"


@pytest.fixture
def explore(library, open_window):
    sample.fill(library)
    tagging.set_tags(library, Workspace(library).find("tag:music"), add=[MARKUP])

    def explore(title):
        driver = open_window(background=False)
        driver.window.explore.pick(title)
        driver.go("Explore")
        view = driver.window.explore.view()
        wait_for(view.plane.isVisible)
        pause(0.05)
        return driver, view

    return explore


def spot(plane, row):
    return QPoint(*plane.pixels(plane.places)[row].round().astype(int).tolist())


def shown(plane):
    """The labels' texts, which must not overlap."""
    placed = list(plane.placed_labels())
    assert not any(a[2].intersects(b[2]) for a, b in combinations(placed, 2))
    return {label.text for label, _, _ in placed}


def legend(view):
    return [view.legend.item(row).text() for row in range(view.legend.count())]


def test_lasso_an_untagged_cluster_and_tag_it(explore, tmp_path):
    driver, view = explore("Map")
    plane, ground = view.plane, view.plane.viewport()
    chess = next(cluster for cluster in view.found.clusters if "pawn" in cluster.name)
    assert {"baking", MARKUP, chess.label} <= shown(plane)

    dots = plane.pixels(plane.places[chess.rows])
    (left, top), (right, bottom) = dots.min(axis=0) - 3, dots.max(axis=0) + 3
    corners = [
        QPoint(int(x), int(y)) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))
    ]
    driver.click("Lasso")
    QTest.mousePress(ground, LEFT, pos=corners[0])
    for corner in corners[1:]:
        QTest.mouseMove(ground, corner)
    QTest.mouseRelease(ground, LEFT, pos=corners[-1])
    assert set(chess.rows) <= set(plane.selected)
    assert len(plane.selected) < 2 * len(chess.rows)

    driver.click("Tag…")
    driver.dialog()
    driver.type("chess\n")
    driver.back()
    assert set(view.host.workspace.find("tag:chess")) == set(view.selection())
    wait_for(lambda: "chess" in legend(view))
    view.save_picture(str(tmp_path / "map.png"))
    assert QImage(tmp_path / "map.png").width() == view.width()


def test_legend_hover_zoom_and_click(explore):
    driver, view = explore("Map")
    plane, workspace = view.plane, view.host.workspace
    view.legend.setCurrentRow(legend(view).index(MARKUP))
    assert set(view.selection()) == set(workspace.find("tag:music"))

    row = int(plane.selected[0])
    item = workspace.item(int(plane.ids[row]))
    QTest.mouseMove(plane.viewport(), spot(plane, row))
    hover = QTextDocumentFragment.fromHtml(wait_for(QToolTip.text)).toPlainText()
    assert item.heading in hover
    assert MARKUP in hover

    plane.box.translateBy((plane.places[row] - np.mean(plane.box.viewRange(), axis=1)).tolist())
    for _ in range(9):
        QTest.keyClick(plane, Qt.Key.Key_Plus)
    plane.grab()
    assert item.heading in shown(plane)
    QTest.mouseClick(plane.viewport(), LEFT, pos=spot(plane, row))
    assert driver.reader.isVisible()
    assert driver.reader.detail.item.id == item.id


def test_choose_a_tag_and_merge_a_pair(explore):
    driver, view = explore("Tag map")
    names = view.plane.found.names
    assert shown(view.plane) == set(names)
    QTest.mouseClick(view.plane.viewport(), LEFT, pos=spot(view.plane, names.index("music")))
    assert view.related.itemAt(0).widget().caption == MARKUP

    driver.click(f"Merge {MARKUP} into music")
    wait_for(lambda: MARKUP not in legend(view))
    assert MARKUP not in [tag.name for tag in view.host.workspace.tags()]
    assert view.merges.count() == 0
