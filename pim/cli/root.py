"""The `pim` group: finds commands without importing them all, and puts errors into words."""

import pkgutil
from typing import Any

import click

from pim.api.commands import plain, say
from pim.api.session import Session
from pim.errors import PimError
from pim.library.places import default_library

MODULES = {
    "feeds": ("add", "refresh", "feeds", "feed", "bookmark", "fulltext"),
    "transfer": ("import", "export"),
    "items": ("search", "show", "mark", "trash", "undo", "searches"),
    "notes": ("note", "edit", "versions", "links", "quote"),
    "tags": ("tag", "tags"),
    "review": ("train", "suggest", "review", "why", "candidates"),
    "upkeep": ("settings", "backup", "restore", "plugins"),
}
"""Each command is the attribute of its name, or of its name and `_`, in a module of this package."""
WRITERS = {"add", "refresh", "feed", "import", "mark", "trash", "note", "edit", "tag", "tags", "review"}
"""Commands before which the daily backup is due, for those who never open the window."""


class Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        from_plugins = [each.title for each in _session(ctx).plugins.contributions("command")]
        return sorted(
            {*self.commands, *(name for names in MODULES.values() for name in names), *from_plugins}
        )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        for module_name, names in MODULES.items():
            if cmd_name in names:
                module = pkgutil.resolve_name(f"pim.cli.{module_name}")
                command: click.Command = getattr(module, f"{cmd_name}_", None) or getattr(module, cmd_name)
                return command
        plugins = _session(ctx).plugins
        found = [each for each in plugins.contributions("command") if each.title == cmd_name]
        while plugins.failures:
            say(str(plugins.failures.pop(0)))
        return found[-1].load() if found else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError, EOFError):
            raise
        except Exception as error:
            raise click.ClickException(plain(str(_session(ctx).explained(error)))) from error


def back_up_before(session: Session, command: str) -> None:
    if command in WRITERS:
        from pim.library import upkeep

        library = session.library
        try:
            upkeep.daily(library)
        except (PimError, OSError) as error:
            say(f"Today's backup failed. {session.explained(error)}")


def _session(ctx: click.Context) -> Session:
    """`--help` lists commands before the options are read."""
    session: Session = ctx.obj or Session(default_library())
    return session
