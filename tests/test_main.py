"""main.py, with real venv and pip, in a tiny project that needs no network."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

MAIN = Path(__file__).parents[1] / "main.py"
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
name = "tiny"
version = "1"
dependencies = ["{requirement}"]
optional-dependencies.test = ["pytest>=8"]
"""
FILES = {
    "backend.py": """
        import os, pathlib, zipfile

        def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
            if os.environ.get("INSTALL") == "killed":
                os.kill(os.getppid(), 9)
            assert os.environ.get("INSTALL") != "offline"
            name = "tiny-1-py3-none-any.whl"
            with zipfile.ZipFile(pathlib.Path(wheel_directory, name), "w") as wheel:
                wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: tiny\\nVersion: 1")
                wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
                wheel.writestr("tiny-1.dist-info/RECORD", "")
            return name
    """,
    "pim/__init__.py": "",
    "pim/__main__.py": """
        import multiprocessing, os, sys

        def main():
            worker = multiprocessing.get_context("spawn").Process(target=work)
            worker.start()
            worker.join()
            print(sys.prefix, os.getcwd(), sys.argv[1:], sep="\\n")
            sys.exit(3 if "fail" in sys.argv else worker.exitcode)

        def work():
            import tiny_plugin
    """,
    "pim/errors.py": "class PimError(Exception): ...",
    "pim/ui/__init__.py": "",
    "pim/ui/system_libraries.py": "def ensure(headless): assert headless",
    "plugins/tiny_plugin.py": "",
    "test_tiny.py": """
        def test_good(): import tiny_plugin
        def test_bad(): assert False
    """,
}


def make_checkout(parent, requirement):
    checkout = parent / "a checkout"
    for name, text in FILES.items():
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text(textwrap.dedent(text))
    (checkout / "pyproject.toml").write_text(PROJECT.format(requirement=requirement))
    shutil.copy(MAIN, checkout)
    return checkout


def run(checkout, *arguments, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(
        [sys.executable, checkout / "main.py", *arguments],
        cwd=checkout.parent,
        env=inherited | {"PIP_NO_INDEX": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | variables,
        capture_output=True,
        text=True,
    )


def run_after(setup, checkout):
    script = f"import runpy, sys; {setup}; runpy.run_path('main.py', run_name='__main__')"
    return subprocess.run([sys.executable, "-c", script], cwd=checkout, capture_output=True, text=True)


def test_an_interpreter_that_has_the_dependencies_is_used(tmp_path):
    checkout = make_checkout(tmp_path, "PyYAML[extra]>=6")
    result = run(checkout, "search", "two words")
    assert result.stdout.splitlines() == [sys.prefix, str(tmp_path), "['search', 'two words']"]
    assert (result.returncode, result.stderr) == (0, "")
    assert run(checkout, "fail").returncode == 3
    assert not (checkout / ".venv").exists()


def test_the_tests_get_their_arguments_and_give_their_status(tmp_path):
    checkout = make_checkout(tmp_path, "pytest")
    assert "1 passed, 1 deselected" in run(checkout, "--test", "-k", "good").stdout
    assert run(checkout, "--test").returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Kills pip with a signal.")
def test_it_installs_only_when_it_must(tmp_path):
    checkout = make_checkout(tmp_path, "pytest>=9999")
    venv = checkout / ".venv"

    first = run(checkout, "demo")
    assert "Installing" in first.stderr
    assert first.stdout.splitlines() == [str(venv), str(tmp_path), "['demo']"]
    assert run(checkout).stderr == ""

    without_network = run(checkout, "--test", INSTALL="offline")
    assert (without_network.returncode, "The install failed" in without_network.stderr) == (1, True)
    assert run(checkout).stderr == ""

    (checkout / "pyproject.toml").write_text(PROJECT.format(requirement="pytest>=10000"))
    assert run(checkout, INSTALL="killed").returncode == 1
    (venv / "half-written").touch()
    assert run(checkout).returncode == 0
    assert not (venv / "half-written").exists()


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("sys.version_info = (3, 10, 0)", "Eigentag needs Python 3.11 or newer"),
        ("sys.modules['ensurepip'] = None", "This Python lacks its venv module"),
        ("open('.venv', 'w').close()", "Can't install into"),
    ],
)
def test_a_machine_that_will_not_do_gets_a_plain_message(tmp_path, setup, message):
    result = run_after(setup, make_checkout(tmp_path, "not-installed"))
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(message)
