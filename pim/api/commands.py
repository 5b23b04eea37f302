"""What commands share: the library, output for people and for programs, and progress."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import click

from pim.api.workspace import Workspace
from pim.contracts import Progress
from pim.library import learning, tagging
from pim.library.library import Library
from pim.model import Item
from pim.store.database import Some

P = ParamSpec("P")
Row = Mapping[str, Any]

ITEM_COLUMNS = ("id", "date", "title", "tags")
BAR_AFTER_SECONDS = 0.4
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
ITEM_ID = click.IntRange(1, 2**31)


class QueryCommand(click.Command):
    """A query may begin with a minus, as in `-word`, which is then no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.help_option_names = ["--help"]
        ctx.ignore_unknown_options = True
        options = {"--", "--help", *(name for param in self.params for name in param.opts)}
        for arg in args[: args.index("--")] if "--" in args else args:
            if arg.startswith("--") and arg[2:3].isalpha() and arg.partition("=")[0] not in options:
                raise click.NoSuchOption(arg, ctx=ctx)
        return super().parse_args(ctx, args)


def pass_library(command: Callable[Concatenate[Library, P], None]) -> Callable[P, None]:
    """For the core's commands. Plugins use `pass_workspace`."""

    @wraps(command)
    def call(*args: P.args, **options: P.kwargs) -> None:
        command(click.get_current_context().obj.library, *args, **options)

    return call


def pass_workspace(command: Callable[Concatenate[Workspace, P], None]) -> Callable[P, None]:
    """Give a command the library, with its index caught up."""

    @wraps(command)
    def call(library: Library, /, *args: P.args, **options: P.kwargs) -> None:
        with progress_bar() as progress:
            library.index.sync(progress)
        command(Workspace(library, learning.COMMAND_ENCODES), *args, **options)

    return pass_library(call)


def tag_items(items: Some, name: str) -> None:
    """Tag items because the user's command said so, as one step of undo."""
    tagging.set_tags(click.get_current_context().obj.library, items, add=[name])


def plain(text: str) -> str:
    """Text that can't steer a terminal."""
    return _CONTROL.sub("", text)


def say(message: str) -> None:
    """Tell the user something, on standard error."""
    click.echo(plain(message), err=True)


def item_row(item: Item) -> dict[str, Any]:
    from pim.formats.item_json import item_to_json

    return item_to_json(item)


def emit_items(items: Iterable[Item], as_json: bool) -> None:
    rows = (item_row(it) if as_json else item_row(it) | {"title": it.heading} for it in items)
    emit(rows, as_json, ITEM_COLUMNS)


def emit(rows: Iterable[Row], as_json: bool, columns: Sequence[str]) -> None:
    """Print every field as JSON lines, or the fields named in `columns` as a table."""
    if as_json:
        sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
        return
    from rich.cells import cell_len, set_cell_size

    body = [[_cell(row.get(column), column) for column in columns] for row in rows]
    if not body:
        return
    table = [[column.replace("_", " ").upper() for column in columns], *body]
    widths = [max(map(cell_len, cells)) for cells in zip(*table, strict=True)]
    if sys.stdout.isatty():
        from shutil import get_terminal_size

        for _ in range(sum(widths) + 2 * len(widths) - get_terminal_size().columns):
            widths[widths.index(max(widths))] = max(max(widths) - 1, 4)
    for cells in table:
        fitted = (
            set_cell_size(cell, width) if cell_len(cell) <= width else set_cell_size(cell, width - 1) + "…"
            for cell, width in zip(cells, widths, strict=True)
        )
        print("  ".join(fitted).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal's standard error, which appears only if the work takes a while."""
    started, bar, watched = time.monotonic(), None, sys.stderr.isatty()

    def progress(step: str, done: int = 0, total: int = 0) -> None:
        nonlocal bar
        if not watched or time.monotonic() - started < BAR_AFTER_SECONDS:
            return
        if bar is None:
            from rich import progress as rich
            from rich.console import Console

            parts = (
                rich.TextColumn("{task.description}", markup=False),
                rich.BarColumn(),
                rich.TaskProgressColumn(),
            )
            bar = stack.enter_context(
                rich.Progress(*parts, console=Console(stderr=True), transient=True, redirect_stdout=False)
            )
            bar.add_task("", total=None)
        bar.update(bar.task_ids[0], description=plain(step), completed=done, total=total or None)

    with ExitStack() as stack:
        yield progress


def _cell(value: Any, column: str) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case float():
            return f"{value:.2f}"
        case list() | tuple():
            return ", ".join(_cell(each, column) for each in value)
        case str() if column == "date":
            return plain(value[:10])
    return " ".join(plain(str(value)).split())
