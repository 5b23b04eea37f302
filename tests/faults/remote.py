"""The real app in a process of its own, which evaluates each line of standard input and prints the value.

python -m tests.faults.remote SETUP [--library DIR]

With a library it opens the window, and lines are evaluated on the window's thread. SETUP runs first.
"""

import json
import sys
import threading


def lines():
    # Unbuffered, since Python can't end while a thread holds a buffer's lock.
    with open(0, "rb", buffering=0, closefd=False) as stream:
        yield from map(bytes.decode, stream)


def answer(line, names):
    try:
        reply = {"value": eval(line, names)}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply, default=repr), flush=True)


def serve_commands(names):
    from click.testing import CliRunner

    from pim.app import pim

    def command(*arguments, input=None):
        result = CliRunner().invoke(pim, arguments, input)
        assert result.exit_code == 0, result.output

    for line in lines():
        answer(line, names | {"command": command})


def serve_window(names):
    from PySide6.QtCore import QObject, Qt, Signal
    from PySide6.QtWidgets import QApplication, QDialog, QLabel

    from pim.app import main
    from pim.ui.toast import Toast
    from pim.ui.window import Window
    from tests.ui.driver import Driver

    def shown(kind):
        return next(
            (w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()), None
        )

    def say(toast, message, *button, say=Toast.say):
        messages.append(message)
        say(toast, message, *button)

    def text_of(widget):
        return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())

    class Ear(QObject):
        heard = Signal(str)

        def hear(self, line):
            driver = Driver.__new__(Driver)
            driver.window = window = shown(Window)
            here = {"driver": driver, "window": window, "dialog": shown(QDialog)}
            if window:
                driver.library, driver.reader = window.desk.library, window.reader
                here |= {"jobs": window.desk.jobs, "editor": window.reader.detail.editor}
            answer(line, names | here | {"messages": messages, "text_of": text_of})

    messages, ear, Toast.say = [], Ear(), say
    ear.heard.connect(ear.hear, Qt.ConnectionType.QueuedConnection)
    threading.Thread(target=lambda: [ear.heard.emit(line) for line in lines()], daemon=True).start()
    main()


if __name__ == "__main__":
    names = {}
    exec(sys.argv.pop(1), names)
    (serve_window if sys.argv[1:] else serve_commands)(names)
