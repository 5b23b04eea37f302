from pim.library import browse, notes, tagging
from pim.model import Item


def edit(library, id, title=None, text=None):
    old = library.store.reader.get(id)
    notes.save(
        library, id, old.title if title is None else title, old.text if text is None else text, old.text
    )
    return library.store.reader.get(id)


def test_hashtags_come_and_go_and_half_typed_ones_leave_no_tag(library):
    id = notes.create(library, "Plan", "#py")
    assert edit(library, id, text="#python `#code` #42").tags == ("python",)
    assert [tag.name for tag in library.store.tags.all()] == ["python"]
    assert edit(library, id, text="nothing").tags == ()


def test_a_tag_given_by_hand_outlives_its_hashtag_and_a_removed_one_stays_removed(library):
    id = notes.create(library, "Plan", "#gone")
    tagging.set_tags(library, [id], add=["kept"], remove=["gone"])
    edit(library, id, text="#gone #kept")
    assert edit(library, id, text="#gone").tags == ("kept",)


def test_links_survive_a_rename_that_passes_through_other_titles(library):
    target, other = notes.create(library, "Bread"), notes.create(library, "2024 plans")
    source = notes.create(library, "Index", "See [[bread|this]].")
    for title in ("", "2", "2024", "2024 plans", "2024 plans for bread"):
        notes.autosave(library, target, title, None, "")
        assert library.store.notes.target(source, "bread") == target
    notes.relink(library, target)
    assert library.store.reader.get(source).text == "See [[2024 plans for bread|this]]."
    assert library.store.notes.backlinks(target) == [(source, "2024 plans for bread")]
    assert library.store.notes.backlinks(other) == []


def test_a_link_finds_a_note_that_is_written_later(library):
    source = notes.create(library, "Index", "[[Later]]")
    later = notes.create(library, "Later")
    assert library.store.notes.backlinks(later) == [(source, "Later")]


def test_a_quotation_links_to_its_own_article_and_brings_no_tags(library, add):
    _, article = add(*(Item("C# [draft] | Blog", url=f"https://example.org/{n}") for n in (1, 2)))
    note = notes.quote(library, article, "Use #pragma and [[this]]\nsecond line")
    assert library.store.reader.get(note).tags == ()
    assert [item for item, _ in library.store.notes.backlinks(article)] == [note]
    assert notes.quote(library, article, "more", notes.quoting(library, article)) == note
    assert "> second line" in library.store.reader.get(note).text
    assert article not in library.store.items.untouched()


def test_typing_keeps_few_versions_but_a_large_deletion_or_an_outside_edit_keeps_one(library):
    long = " ".join(f"word{n}" for n in range(30))
    id = notes.create(library, "Plan", "first")
    for text in ("first a", "first ab", long, "oops"):
        edit(library, id, text=text)
    notes.save(library, id, "Plan", "mine", base="something else")
    assert [version.text for version in library.store.notes.versions(id)] == ["oops", long, "first"]


def test_an_edit_is_found(library):
    id = notes.create(library, "Plan", "walrus")
    library.index.sync()
    edit(library, id, text="narwhal")
    library.index.sync()
    assert (browse.find(library, "walrus").tolist(), browse.find(library, "narwhals").tolist()) == ([], [id])


def test_attachments_of_one_name_stay_apart(library):
    id = notes.create(library, "Plan")
    assert notes.attach(library, id, "a b.png", b"1") == "![a b.png](a%20b.png)"
    assert notes.attach(library, id, "a b.png", b"2") == "![a b 2.png](a%20b%202.png)"
    assert library.store.notes.attachment(id, "a b.png") == b"1"


def test_a_rename_never_joins_two_links_of_one_note(library):
    python, tips = notes.create(library, "Python"), notes.create(library, "Python tips")
    source = notes.create(library, "Index", "[[Python]] and [[Python tips]]")
    for title in ("Python", "Python tricks"):
        edit(library, tips, title=title)
    assert library.store.reader.get(source).text == "[[Python]] and [[Python tricks]]"
    assert library.store.notes.target(source, "Python") == python


def test_a_half_typed_hashtag_leaves_a_rejection_standing(library):
    id = notes.create(library, "Plan")
    tagging.set_tags(library, [id], remove=["go"])
    edit(library, id, text="#go")
    assert edit(library, id, text="#golf").rejected == ("go",)


def test_wiping_unspaced_text_keeps_a_version(library):
    long = "".join(map(chr, range(0x4E00, 0x4E00 + 300)))
    id = notes.create(library, "Plan", "first")
    for text in (long, "x"):
        edit(library, id, text=text)
    assert library.store.notes.versions(id)[0].text == long


def test_any_title_can_be_quoted(library, add):
    for article in add(Item("1984"), Item("#MeToo and after")):
        note = notes.quote(library, article, "words")
        assert edit(library, note, text=library.store.reader.get(note).text + "more").tags == ()
        assert [source for source, _ in library.store.notes.backlinks(article)] == [note]
