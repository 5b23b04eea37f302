from tests.plugins.related.subjects import add, articles, fill
from tests.ui.driver import wait_for


def test_a_growing_cluster_becomes_a_tag(library, open_window, rows):
    driver = open_window()
    driver.window.explore.pick("Clusters")
    driver.go("Explore")
    view = driver.window.explore.view()
    wait_for(lambda: view.notice.heading.text() == "Too few items")

    fill(library, each=40)
    recent = add(library, articles("law", 20, days=(95, 100)))
    driver.click("Update")
    wait_for(view.growing.isVisible)
    driver.click(view.growing.text())
    assert sorted(view.items.rows.ids) == recent

    driver.click_row(view.items, view.items.rows.index(0))
    view.name.setText("courts")
    driver.click("Make a tag")
    assert {row["id"] for row in rows("search", "tag:courts")} == set(view.items.rows.ids[1:])
    wait_for(view.growing.isHidden)
    assert "19 are tagged “courts”" in view.facts.text()

    view.count.setCurrentText("6 clusters")
    driver.click("Update")
    wait_for(lambda: view.clusters.count() == 6)
    assert not view.grab().isNull()
