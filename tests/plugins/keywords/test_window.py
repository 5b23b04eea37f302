from pim.api.widgets import Chip, ChipKind
from pim_plugins.keywords.panel import KeywordsPanel
from tests.plugins.keywords.test_keywords import REPORT
from tests.plugins.related.subjects import add
from tests.ui.driver import wait_for


def test_a_key_or_a_click_turns_a_keyword_into_a_tag(library, open_window):
    [item] = add(library, [REPORT])
    driver = open_window()
    driver.settle()
    driver.window.show_item(item)
    tabs = driver.reader.detail.context.tabs
    tabs.setCurrentIndex([tabs.tabText(number) for number in range(tabs.count())].index("Keywords"))
    panel = wait_for(lambda: driver.window.findChild(KeywordsPanel))
    wait_for(lambda: panel.findChildren(Chip))
    driver.settle()
    assert library.store.tags.all() == []

    driver.reader.list.setFocus()
    driver.press("1")
    driver.settle()
    driver.click("Mira Okafor, suggested", panel)
    driver.settle()
    assert set(library.store.reader.get(item).tags) == {"tidal power", "Mira Okafor"}
    given = {chip.caption for chip in panel.findChildren(Chip) if chip.kind is ChipKind.CONFIRMED}
    assert given == {"tidal power", "Mira Okafor"}
