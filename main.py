"""Start Eigentag from a checkout, installing what it needs into .venv first.

python3 main.py [ARGUMENTS]         the app, with the arguments of `pim`
python3 main.py --test [ARGUMENTS]  the tests, with the arguments of pytest
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

if sys.version_info < (3, 11):  # noqa: UP036 (Before the annotations, which an old Python can't evaluate.)
    sys.exit(f"Eigentag needs Python 3.11 or newer; {sys.executable} is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parent
SOURCES = [str(ROOT), str(ROOT / "plugins"), str(ROOT / "resources")]
PROJECT = ROOT / "pyproject.toml"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
RECEIPT = VENV / "eigentag-receipt"
UNFINISHED = b"unfinished"


def main() -> None:
    testing = sys.argv[1:2] == ["--test"]
    if not can_run_here(testing):
        if not is_installed(testing):
            install(testing)
        hand_over([str(PYTHON), str(ROOT / "main.py"), *sys.argv[1:]])
    sys.path[:0] = SOURCES
    if testing:
        run_tests(sys.argv[2:])

    from pim import __main__ as command

    command.main()


def run_tests(arguments: list[str]) -> NoReturn:
    from pim.errors import PimError
    from pim.ui import system_libraries

    try:
        system_libraries.ensure(headless=True)
    except PimError as error:
        sys.exit(str(error))
    os.environ.update(QT_QPA_PLATFORM="offscreen", PYTHONPATH=os.pathsep.join(SOURCES))
    os.chdir(ROOT)
    hand_over([sys.executable, "-m", "pytest", *arguments])


def hand_over(command: list[str]) -> NoReturn:
    if sys.platform == "win32":  # There, exec returns to the prompt while the program still runs.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def can_run_here(testing: bool) -> bool:
    if Path(sys.prefix).resolve() != VENV.resolve():
        return has_dependencies(testing)
    return is_installed(testing) or (receipt() != UNFINISHED and has_dependencies(testing))


def has_dependencies(testing: bool) -> bool:
    """Whether the running interpreter has every requirement, at its oldest allowed version or later."""
    import tomllib
    from importlib import metadata

    def numbers(version: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", version)]

    project = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]["test"] if testing else []
    for requirement in project["dependencies"] + extras:
        name = re.split(r"[^\w.-]", requirement)[0]
        oldest = "".join(re.findall(r"[>=]=([\d.]+)", requirement)[:1])
        if not any(numbers(found.version) >= numbers(oldest) for found in metadata.distributions(name=name)):
            return False
    return True


def receipt() -> bytes:
    return RECEIPT.read_bytes() if RECEIPT.exists() else b""


def wanted_receipt(testing: bool) -> bytes:
    """All that an install depends on. One with the tests starts like one without, and so serves for it."""
    places = os.fsencode(f"\n{ROOT}\n{PYTHON.resolve()}\n")
    return PROJECT.read_bytes() + places + (b"test" if testing else b"")


def has_venv() -> bool:
    return PYTHON.exists() and (VENV / "pyvenv.cfg").exists()


def is_installed(testing: bool) -> bool:
    return has_venv() and receipt().startswith(wanted_receipt(testing))


def install(testing: bool) -> None:
    try:
        with PROJECT.open("rb") as lock:
            if sys.platform != "win32":  # Both commands may be started at once, in two terminals.
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX)
            if not is_installed(testing):
                fill_venv(testing)
    except (OSError, ValueError) as error:  # venv raises ValueError for a path that it can't use.
        sys.exit(f"Can't install into {VENV}: {error}")
    except KeyboardInterrupt:
        sys.exit("The install was stopped. Run the same command to start it again.")


def fill_venv(testing: bool) -> None:
    try:
        import ensurepip  # noqa: F401 (Debian ships it apart from Python.)
        import venv
    except ImportError:
        sys.exit("This Python lacks its venv module. On Debian or Ubuntu: sudo apt-get install python3-venv")
    print(f"Installing what Eigentag needs into {VENV}. This can take a few minutes.", file=sys.stderr)
    if receipt() == UNFINISHED or not has_venv():  # pip takes a half-written package for a whole one.
        venv.create(VENV, clear=True, symlinks=sys.platform != "win32")
        RECEIPT.write_bytes(UNFINISHED)
    before, wanted = receipt(), wanted_receipt(testing)
    RECEIPT.write_bytes(UNFINISHED)
    subprocess.call([PYTHON, "-m", "ensurepip", "--default-pip"], stdout=subprocess.DEVNULL)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
    status = subprocess.call([*pip, "--editable", ".[test]" if testing else "."], cwd=ROOT, stdout=sys.stderr)
    if status > 0:  # pip gave up by itself, as it does offline: what worked before still does.
        RECEIPT.write_bytes(before)
    if status != 0:
        sys.exit("The install failed; pip says why above. Run the same command to try again.")
    RECEIPT.write_bytes(wanted)


if __name__ == "__main__":  # The worker process imports this file again.
    main()
