from pim.library import learning, refresh, rules, subscribing, tagging
from pim.model import Item, SavedSearch
from tests.server import Server, item, rss


def test_a_rule_acts_on_new_articles_only_and_teaches_nothing(library):
    old = item("Old comet", guid="1")
    with Server({"/feed": rss(old)}) as site:
        subscribing.subscribe(library, site.url("/feed"))
        rules.save(library, SavedSearch("Sky", "comet", tag="space", star=True, read=True))
        site.pages["/feed"] = rss(item("New comets", guid="2"), item("Bread", guid="3"), old)
        refresh.refresh(library, everything=True)
    acted = {it.title: (it.automatic, it.starred, it.read) for it in library.store.reader.load([1, 2, 3])}
    assert acted == {
        "New comets": (("space",), True, True),
        "Bread": ((), False, False),
        "Old comet": ((), False, False),
    }
    assert not len(learning.lessons(library).confirmed)


def test_acting_now_respects_a_rejection_and_is_one_step_of_undo(library, add):
    ids = add(Item("Comet one"), Item("Comet two"))
    tagging.set_tags(library, ids[:1], remove=["space"])
    library.index.sync()
    rules.save(library, SavedSearch("Sky", "comet", tag="space"), now=True)
    assert [it.automatic for it in library.store.reader.load(ids)] == [(), ("space",)]
    library.store.undo.revert()
    assert library.store.reader.get(ids[1]).automatic == ()
    assert library.store.searches.all() == []
