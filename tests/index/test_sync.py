import os
import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pim.errors import CancelledError, LibraryError
from pim.index import updating
from pim.index.array_file import BLOCK
from pim.index.engine import commits
from pim.index.search_index import IndexNotReadyError, SearchIndex
from tests.index.library import MemoryLibrary

COUNT = 600


def make_library():
    return MemoryLibrary((f"Title {number}", f"common word{number} " * 20) for number in range(COUNT))


@pytest.fixture
def library():
    return make_library()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def index(folder, library):
    index = SearchIndex(folder, library)
    assert index.cursor is None
    assert index.sync()
    return index


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(updating, "BATCH_SIZE", 30_000)


def found(index, library, query="common"):
    return index.search(query, library).ids.tolist()


def run_python(code, *options):
    command = [sys.executable, *options, "-c", code]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)


def test_a_sync_reads_only_what_changed(index, library):
    library.texts_read = 0
    assert not index.sync()
    library.edit(3, "Zebra")
    assert index.sync()
    assert library.texts_read == 1
    assert index.cursor == library.changed_since(None).cursor
    assert found(index, library, "zebra") == [3]
    assert found(index, library, "word2") == []


def test_ties_go_to_the_newest(index, library):
    assert index.search("common", library, limit=3).ids.tolist() == [COUNT, COUNT - 1, COUNT - 2]


def test_a_reader_sees_the_commits_of_another(index, folder, library):
    reader = SearchIndex(folder, library)
    assert found(reader, library, "zebra") == []
    item = library.add("Zebra")
    index.sync()
    assert found(reader, library, "zebra") == [item]


def test_an_unknown_cursor_drops_everything(index, library):
    library.name, library.items = "restored", {1: ("Zebra", "")}
    assert index.sync()
    assert index.term_counts().words == ["zebra"]


def test_segments_stay_few_and_deleted_text_leaves_the_disk(index, folder, library):
    for number in range(150):
        library.add("New", f"text{number} " * 300)
        index.sync()
        assert len(list(folder.glob("*.arr"))) <= 6
    for item in range(1, COUNT):
        library.delete(item)
    index.sync()
    assert not any(b"word77" in path.read_bytes() for path in folder.iterdir())


@pytest.mark.usefixtures("small_batches")
def test_a_cancelled_sync_resumes_with_later_changes(folder, library):
    def cancel_halfway(step, done=0, total=0):
        if done > COUNT / 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        SearchIndex(folder, library).sync(cancel_halfway)
    index = SearchIndex(folder, library)
    assert index.cursor is None
    with pytest.raises(IndexNotReadyError):
        found(index, library)
    library.edit(1, "Zebra")
    library.texts_read = 0
    assert index.sync()
    assert library.texts_read < COUNT / 2
    assert found(index, library, "zebra") == [1]
    assert len(found(index, library)) == COUNT - 1


@pytest.mark.usefixtures("small_batches")
def test_a_process_that_dies_before_a_commit_loses_one_batch(folder, library):
    killed = run_python(f"""
import os, pathlib
from tests.index.test_sync import SearchIndex, make_library, updating
updating.BATCH_SIZE = 30_000
rename = os.rename
os.rename = lambda old, new: os._exit(9) if new.endswith("_4.toc") else rename(old, new)
SearchIndex(pathlib.Path({str(folder)!r}), make_library()).sync()
""")
    assert killed.returncode == 9, killed.stderr
    index = SearchIndex(folder, library)
    assert index.sync()
    assert library.texts_read < COUNT * 0.6
    assert len(found(index, library)) == COUNT
    assert len(list(folder.glob("*.toc*"))) == 1


def flip(path, place):
    data = bytearray(path.read_bytes())
    data[place] ^= 0x10
    path.write_bytes(data)


DAMAGE = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-3]),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "flipped": lambda path: flip(path, path.stat().st_size // 2),
    "folder removed": lambda path: shutil.rmtree(path.parent),
}


@pytest.mark.parametrize("pattern", ["*.toc", "*.arr"])
@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("fresh", [False, True])
def test_a_sync_mends_damage(index, folder, library, pattern, damage, fresh):
    expected = found(index, library, '"common word7"')
    DAMAGE[damage](path := next(folder.glob(pattern)))
    if path.exists():
        os.utime(path, (1, 1))  # A coarse clock may not have moved since the file was written.
    index = SearchIndex(folder, library) if fresh else index
    assert index.sync()
    assert found(index, library, '"common word7"') == expected == [8]
    assert not index.sync()


def test_silent_damage_never_changes_an_answer(index, folder, library):
    def answers():
        reader = SearchIndex(folder, library)
        return [found(reader, library, query) for query in ('"common word7"', "word1*", "title:5")]

    expected, noticed = answers(), 0
    for place in range(100, next(folder.glob("*.arr")).stat().st_size, BLOCK):
        path = next(folder.glob("*.arr"))
        before = path.stat()
        flip(path, place)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        try:
            assert answers() == expected
        except IndexNotReadyError:
            noticed += 1
            assert SearchIndex(folder, library).sync()
            assert answers() == expected
    assert noticed


def test_another_version_is_rebuilt(index, folder, library, monkeypatch):
    monkeypatch.setattr(commits, "FORMAT", "another")
    index = SearchIndex(folder, library)
    with pytest.raises(IndexNotReadyError):
        found(index, library)
    assert index.sync()
    assert len(found(index, library)) == COUNT


def test_a_table_of_contents_may_hold_only_segments(folder, library):
    folder.mkdir()

    class Foreign:
        def __reduce__(self):
            return dict, ()

        def segment_id(self):
            return ""

    commits.write_commit(folder, commits.Commit((Foreign(),), "a", "a"))
    with pytest.raises(IndexNotReadyError) as raised:
        found(SearchIndex(folder, library), library)
    assert isinstance(raised.value.__cause__, pickle.UnpicklingError)


def test_a_copied_index_is_kept(index, folder, library, tmp_path):
    shutil.copytree(folder, tmp_path / "copy", copy_function=shutil.copyfile)
    assert not SearchIndex(tmp_path / "copy", library).sync()


def test_files_that_can_not_be_removed_go_later(index, folder, library, monkeypatch):
    def refuse(path):
        raise PermissionError

    with monkeypatch.context() as windows:
        windows.setattr(os, "remove", refuse)
        library.name = "restored"
        index.sync()
    assert len(list(folder.glob("*.arr"))) == 2
    library.delete(1)
    index.sync()
    assert len(list(folder.glob("*.arr"))) == 1


@pytest.mark.usefixtures("small_batches")
def test_the_folder_may_vanish_during_a_sync(folder, library):
    removals = [folder]

    def remove_once(step, done=0, total=0):
        if done and removals:
            shutil.rmtree(removals.pop())

    index = SearchIndex(folder, library)
    assert index.sync(remove_once)
    assert len(found(index, library)) == COUNT


def test_a_folder_that_can_not_be_written_is_named_plainly(tmp_path, library):
    (tmp_path / "file").touch()
    with pytest.raises(LibraryError, match="can't be written"):
        SearchIndex(tmp_path / "file", library).sync()


def test_a_sync_waits_for_the_lock(folder, library):
    waiting = threading.Event()
    with ThreadPoolExecutor() as pool:
        with commits.write_lock(folder, lambda: None):
            synced = pool.submit(SearchIndex(folder, library).sync, lambda *_: waiting.set())
            assert waiting.wait(30)
            assert library.texts_read == 0
        assert synced.result()


def test_searches_go_on_while_segments_merge(index, folder, library):
    stop = threading.Event()

    def read(reader):
        totals = {reader.search('"common"', library).total}
        while not stop.is_set():
            totals.add(reader.search("common -zebra*", library).total)
        return totals

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read, reader) for reader in (index, index, SearchIndex(folder, library))]
        try:
            for item in range(1, 30):
                library.edit(item, "Edited", "common")
                index.sync()
        finally:
            stop.set()
        assert [reader.result() for reader in readers] == [{COUNT}] * 3


def test_importing_is_quiet_and_light(tmp_path):
    code = f"""
import sys, numpy
sys.pycache_prefix = {str(tmp_path)!r}
import pim.index.analysis
assert "whoosh" not in sys.modules
import pim.index.search_index, pim.index.snippets
assert "scipy" not in sys.modules
"""
    result = run_python(code, "-W", "error")
    assert (result.returncode, result.stderr) == (0, "")
