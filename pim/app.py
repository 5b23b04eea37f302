"""The entry point: builds the session, then picks the window or a command."""

import io
import os
import sys
from contextlib import closing
from pathlib import Path

import click

from pim import __version__
from pim.api.commands import say
from pim.api.session import Session
from pim.cli.root import Root, back_up_before
from pim.library import places


def _start_session(ctx: click.Context, _: click.Parameter, folder: str | None) -> None:
    if folder == "":
        raise click.BadParameter("It is empty.")
    ctx.obj = Session((Path(folder) if folder else places.default_library()).expanduser().absolute())
    ctx.call_on_close(ctx.obj.close)


@click.group(cls=Root, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--library",
    type=click.Path(),
    metavar="DIR",
    callback=_start_session,
    expose_value=False,
    help="The library's folder. Also PIM_LIBRARY.",
)
@click.version_option(__version__, prog_name="Eigentag")
@click.pass_context
def pim(ctx: click.Context) -> None:
    """Eigentag, a feed reader and notebook that learns your tags. With no command it opens the window."""
    if ctx.invoked_subcommand is None:
        _open_window(ctx.obj)
    else:
        back_up_before(ctx.obj, ctx.invoked_subcommand)


@pim.command()
def demo() -> None:
    """Open the window on a sample library, apart from your own."""
    from pim.library import sample

    with closing(Session(places.sample_library())) as session:
        sample.fill(session.library)
        _open_window(session)


@pim.command()
@click.option("--remove", is_flag=True, help="Take it out again.")
def launcher(remove: bool) -> None:
    """Add Eigentag to the desktop's launcher."""
    from pim.ui import launcher

    if remove:
        launcher.remove()
    else:
        say(f"Added {launcher.install()}.")


def _open_window(session: Session) -> None:
    from pim.ui import system_libraries

    system_libraries.ensure()
    from pim.ui.start import run

    run(session)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        pim(prog_name="pim")
    finally:
        _drop_unwritten_output()


def _drop_unwritten_output() -> None:
    """The failure has been told. Python would try again as it ends, and complain in its own words."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
