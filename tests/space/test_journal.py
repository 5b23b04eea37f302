from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given
from hypothesis import strategies as st

from pim.space.journal import Journal


def test_writers_see_each_others_frames(tmp_path):
    one, other = Journal(tmp_path / "log"), Journal(tmp_path / "log")
    assert one.append(b"a") == []
    assert other.append(b"b") == [b"a"]
    assert list(one.unread()) == [b"b"]
    assert list(one.unread()) == []
    other.replace(b"a longer frame than both of those")
    assert list(one.unread()) == [b"a longer frame than both of those"]


@given(st.lists(st.binary(min_size=1, max_size=9), min_size=1, max_size=5), st.integers(0, 120), st.binary())
def test_damage_loses_only_later_frames(frames, keep, rubbish):
    with TemporaryDirectory() as folder:
        path = Path(folder) / "log"
        writer = Journal(path)
        for frame in frames:
            writer.append(frame)
        path.write_bytes(path.read_bytes()[:keep] + rubbish)
        Journal(path).append(b"new")
        *old, new = Journal(path).unread()
    whole = sum(sum(12 + len(frame) for frame in frames[: n + 1]) <= keep for n in range(len(frames)))
    assert (old, new) == (frames[: max(whole, len(old))], b"new")
