"""Starting the app as real processes, talking to them, and seeing what they leave behind."""

import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE = 120


class DiedError(Exception):
    pass


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never got there."
        time.sleep(0.01)
    return value


class Process:
    """Python with these arguments, in a session of its own, so that all its offspring can be found."""

    def __init__(self, *arguments, prefix=(), stdout=subprocess.PIPE, **variables):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.popen = subprocess.Popen(
            [*prefix, sys.executable, *map(str, arguments)],
            cwd=ROOT,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONUNBUFFERED": ""} | variables,
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=self._errors,
            bufsize=0,
            start_new_session=True,
        )
        self.pid = self.popen.pid

    def family(self):
        """The ids of this process and of all that came from it, as far as they live."""
        found = []
        for path in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                state, _, _, session = (path / "stat").read_text().rpartition(")")[2].split()[:4]
                if int(session) == self.pid and state != "Z":
                    found.append(int(path.name))
        return found

    def errors(self):
        return os.pread(self._errors.fileno(), 1 << 20, 0).decode()

    def end(self, status=0):
        """Wait for it to end with no traceback and no survivor. Returns its standard error."""
        self.popen.wait(PATIENCE)
        until(lambda: not self.family())
        errors = self.errors()
        assert self.popen.returncode == status, errors
        assert "Traceback" not in errors
        assert "Exception ignored" not in errors
        return errors

    def close(self):
        for pid in self.family():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        with self.popen, self._errors:
            pass


class Remote(Process):
    """See `tests.faults.remote`."""

    def __init__(self, *arguments, setup="", **options):
        super().__init__("-m", "tests.faults.remote", setup, *arguments, **options)

    def ask(self, expression):
        with suppress(BrokenPipeError):
            self.popen.stdin.write(f"{expression}\n".encode())
            assert select.select([self.popen.stdout], [], [], PATIENCE)[0], f"No answer to {expression}"
            if (line := self.popen.stdout.readline()).endswith(b"\n"):
                reply = json.loads(line)
                assert "value" in reply, f"{expression}: {reply['error']}"
                return reply["value"]
        raise DiedError(self.errors())

    def until(self, expression):
        return until(lambda: self.ask(expression))

    def ready(self):
        self.until("window and window.isActiveWindow()")
        return self

    def told(self, words):
        return self.until(f"[each for each in messages if {words!r} in each]")[0]

    def settle(self):
        """Until the worker has caught up with every change so far."""
        self.ask("window.desk.look()")
        self.until("window.background.is_idle()")

    def worker(self):
        return self.until("(process := jobs.client.process) and process.pid")

    def new_note(self, text):
        self.ask(
            f"driver.press('Ctrl+N'), driver.type('Diary'), driver.press('Return'), driver.type({text!r})"
        )

    def quit(self):
        self.popen.terminate()
        return self.end()
