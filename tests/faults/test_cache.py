"""Anything under the cache may go wrong at any time."""

import random
import shutil

import pytest

from pim.library import upkeep
from tests.faults.soundness import assert_sound
from tests.ui.driver import wait_for


def garble(path):
    path.write_bytes(random.Random(path.name).randbytes(path.stat().st_size))


def flip_a_byte(path):
    if data := bytearray(path.read_bytes()):
        data[len(data) // 3] ^= 0xFF
        path.write_bytes(data)


def replace_with_a_file(path):
    shutil.rmtree(path)
    path.write_text("in the way")


FILE_HARMS = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "garbled": garble,
    "flipped": flip_a_byte,
}
FOLDER_HARMS = {"folder deleted": shutil.rmtree, "file for folder": replace_with_a_file}


def within(cache, kind):
    return sorted(path for path in (cache, *cache.rglob("*")) if getattr(path, kind)())


@pytest.mark.parametrize("harm", [*FILE_HARMS, *FOLDER_HARMS])
def test_commands_answer_as_before_whichever_part_is_harmed(session, folder, rows, tmp_path, harm):
    def answers():
        best = [row["suggestions"][0]["tag"] for row in rows("suggest")]
        return rows("search", "comet orbit"), best, len(rows("map"))

    before, cache = answers(), folder / "cache"
    sound = shutil.copytree(cache, tmp_path / "sound")
    parts = within(cache, "is_file" if harm in FILE_HARMS else "is_dir")
    assert len(parts) >= 5
    for path in parts:
        (FILE_HARMS | FOLDER_HARMS)[harm](path)
        assert answers() == before, path
        shutil.rmtree(cache)
        shutil.copytree(sound, cache)


def test_the_open_window_rebuilds_it_while_reading_goes_on(folder, library, open_window):
    driver, cache = open_window(), library.cache
    driver.settle()
    harms = [(harm, lambda: within(cache, "is_file")) for harm in FILE_HARMS.values()]
    harms += [(harm, lambda: [cache]) for harm in FOLDER_HARMS.values()]
    for harm, parts in [*harms, (replace_with_a_file, lambda: [cache / "index"])]:
        driver.window.search("")
        for path in parts():
            harm(path)
        driver.window.search("comet")  # Nothing is written, so only this can ask for the index.
        wait_for(lambda: len(driver.titles()) > 3)
        wait_for(driver.window.background.is_idle)

    replace_with_a_file(cache)
    driver.go("All items")
    driver.reader.list.setFocus()
    driver.press("J", "S")
    assert driver.reader.detail.item.starred
    driver.settle()
    assert library.index.cursor
    assert driver.messages == []
    assert_sound(library)


def test_the_window_hears_of_an_index_that_another_process_built(folder, library, open_window):
    driver = open_window(background=False)
    driver.window.search("comet")
    assert driver.titles() == []
    upkeep.index(library)
    driver.window.start()
    wait_for(driver.titles)


def test_files_that_a_borrowed_folder_keeps_in_its_own_cache_stay(session, run):
    (theirs := session.folder / "cache/theirs.txt").parent.mkdir(parents=True)
    theirs.touch()
    run("search", "comet")
    assert theirs.exists()
