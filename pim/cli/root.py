"""The `pim` group: finds commands without importing them all, and puts errors into words."""

import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from pim.api.commands import plain, say
from pim.api.session import Session
from pim.errors import DamagedLibraryError, PimError, PluginError
from pim.library import upkeep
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
        for each in reversed(plugins.contributions("command")):
            if each.title == cmd_name:
                try:
                    if isinstance(loaded := plugins.load(each), click.Command):
                        return loaded
                    raise PluginError(each.plugin, f"its “{cmd_name}” is not a click command.")
                except PluginError as error:
                    plugins.fail(error)
        return None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _in_words(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _in_words(ctx):
            result = super().invoke(ctx)
            if sys.stdout:
                sys.stdout.flush()  # A closed pipe or a full disk may show only now.
            return result


def back_up_before(session: Session, command: str) -> None:
    if command in WRITERS:
        library = session.library
        try:
            upkeep.daily(library)
        except DamagedLibraryError:
            raise  # What the command wrote would be lost with the restore.
        except (PimError, OSError) as error:
            say(f"Today's backup failed. {session.explained(error)}")


@contextmanager
def _in_words(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
        raise
    except Exception as error:
        raise click.ClickException(plain(str(_session(ctx).explained(error)))) from error
    finally:
        while ctx.obj and (failure := ctx.obj.untold_failure()):
            say(str(failure))


def _session(ctx: click.Context) -> Session:
    """`--help` lists commands before the options are read."""
    session: Session = ctx.obj or Session(default_library())
    ctx.obj = session
    return session
