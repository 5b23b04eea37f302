"""Commands for settings, backups and plugins."""

from dataclasses import asdict
from pathlib import Path

import click

from pim.api.commands import emit, json_option, pass_library, say
from pim.api.session import Session
from pim.library import backups
from pim.library.library import Library


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
@json_option
@pass_library
def settings(library: Library, name: str | None, value: str | None, as_json: bool) -> None:
    """List the settings, or change one."""
    values = asdict(library.settings)
    if name is not None and name not in values:
        raise click.UsageError(f"There is no setting “{name}”. There are: {', '.join(values)}.")
    if name is not None and value is not None:
        library.change_settings(**{name: value})
    else:
        rows = (
            {"name": k, "value": v if as_json else str(v)} for k, v in values.items() if name in (None, k)
        )
        emit(rows, as_json, ("name", "value"))


@click.command()
@click.option("--list", "listing", is_flag=True, help="List the backups instead, newest first.")
@json_option
@click.pass_obj
def backup(session: Session, listing: bool, as_json: bool) -> None:
    """Make a backup now, beside the daily ones."""
    paths = backups.available(session.folder) if listing else [backups.make(session.library)]
    emit(({"path": str(path), "bytes": path.stat().st_size} for path in paths), as_json, ("path", "bytes"))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False)
@click.pass_obj
def restore(session: Session, file: Path | None) -> None:
    """Go back to a backup, by default the latest. The present database is kept."""
    used, aside = backups.restore(session.folder, file)
    say(f"Restored {used}. What it replaced is in {aside}.")


@click.command()
@json_option
@click.pass_obj
def plugins(session: Session, as_json: bool) -> None:
    """List the plugins."""
    found = session.plugins
    found.contributions("command")
    errors = {failure.args[0]: failure.args[1] for failure in iter(session.untold_failure, None)}
    rows = (
        {"name": name, "on": name not in found.off, "error": errors.get(name)} for name in found.installed
    )
    emit(rows, as_json, ("name", "on", "error"))
