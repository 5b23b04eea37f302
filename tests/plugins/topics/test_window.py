from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from pim.library import sample
from pim_plugins.topics.panel import TopicsPanel
from tests.ui.driver import wait_for


def test_from_a_bubble_to_a_tag(library, open_window, tmp_path):
    sample.fill(library)
    driver = open_window(background=False)
    driver.window.explore.pick("Topics")
    driver.go("Explore")
    view = driver.window.explore.view()
    wait_for(view.map.isVisible)
    assert view.curve.isVisible()
    assert view.course.isVisible()

    chess = next(number for number, topic in enumerate(view.found.topics) if "pawn" in topic.words)
    QTest.mouseClick(view.map, Qt.MouseButton.LeftButton, pos=view.map.circles()[chess].center().toPoint())
    words = [bar.label for bar in view.bars.bars]
    assert words[:10] == view.topic.words
    assert "pawn" in words
    view.relevance.setValue(0)
    assert [bar.label for bar in view.bars.bars] != words

    driver.click(view.tag.text())
    driver.dialog()
    driver.type("chess\n")
    driver.back()
    assert set(view.host.workspace.find("tag:chess")) == set(view.topic.items)

    QTest.keyClick(view.map, Qt.Key.Key_Left)
    assert view.map.current == (chess - 1) % len(view.found.topics)
    view.save_picture(str(tmp_path / "topics.png"))
    assert QImage(tmp_path / "topics.png").width() == view.width()

    view.count.setCurrentIndex(view.count.findData(4))
    driver.click("Update")
    wait_for(lambda: len(view.found.topics) == 4)
    assert not view.curve.isVisible()


def test_the_panel_offers_to_find_topics_and_then_shows_the_mixture(library, open_window):
    sample.fill(library)
    driver = open_window(background=False)
    driver.window.show_item(int(driver.window.host.workspace.find("tag:astronomy")[0]))
    tabs = driver.reader.detail.context.tabs
    tabs.setCurrentIndex([tabs.tabText(tab) for tab in range(tabs.count())].index("Topics"))
    panel = wait_for(lambda: driver.window.findChild(TopicsPanel))
    wait_for(panel.find_topics.isVisible)
    driver.click("Find topics")
    assert "telescope" in wait_for(lambda: panel.bars.bars)[0].label
    assert panel.bars.isVisible()
