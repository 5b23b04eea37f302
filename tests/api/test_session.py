import errno

import pytest

from pim.api import session as sessions
from pim.errors import NotFoundError


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (NotFoundError("There is no item 7."), "There is no item 7."),
        (OSError(errno.ENOSPC, "No space left on device", "file"), "The disk is full"),
        (OSError(errno.EACCES, "Permission denied", "notes.md"), "notes.md: Permission denied"),
    ],
)
def test_expected_errors_leave_no_log(session, library, error, words):
    assert words in str(session.explained(error))
    assert not (session.folder / sessions.LOG).exists()


def test_unexpected_errors_go_to_a_log_of_bounded_size(session, library, monkeypatch):
    monkeypatch.setattr(sessions, "LOG_BYTES", 200)
    log = session.folder / sessions.LOG
    for number in range(20):
        assert str(log) in str(session.explained(KeyError(f"error {number}")))
    assert "error 18" in log.read_text()
    assert "error 1'" not in log.read_text()


def test_a_log_that_was_not_written_is_not_mentioned(session):
    assert str(session.explained(KeyError("odd"))) == "Something unexpected went wrong. KeyError: 'odd'."


def test_an_empty_name_is_not_the_working_folder(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "empty" in run("--library", "", "search", status=2).stderr
    assert not list(tmp_path.iterdir())
