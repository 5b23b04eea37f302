"""Commands that bring files in and write the library out."""

from pathlib import Path

import click

from pim.api.commands import emit, json_option, pass_library, progress_bar, say
from pim.library import exporting, importing
from pim.library.library import Library


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--day-first/--month-first", default=None, help="How to read a date such as 01/02/2024.")
@json_option
@pass_library
def import_(library: Library, paths: tuple[Path, ...], day_first: bool | None, as_json: bool) -> None:
    """Read Markdown, Evernote, bookmarks, CSV, JSON Lines, OPML or feed files, or folders of them."""
    with progress_bar() as progress:
        report = importing.import_paths(library, paths, progress, day_first)
    for notice in report.notices:
        say(f"Note: {notice}")
    for failure in report.failures:
        say(f"Failed: {failure}")
    say(report.summary())
    if as_json:
        counts = ("added", "merged", "feeds_added", "feeds_skipped")
        emit([{name: getattr(report, name) for name in counts} | {"failed": len(report.failures)}], True, ())
    with progress_bar() as progress:
        library.index.sync(progress)
    if report.failures:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("path", type=click.Path(path_type=Path, readable=False))
@click.option("--format", type=click.Choice(exporting.FORMATS), help="By default, what the suffix says.")
@click.option("--overwrite", is_flag=True, help="Replace the file, or files of the same names in the folder.")
@pass_library
def export(library: Library, path: Path, format: str | None, overwrite: bool) -> None:
    """Write the library out: items to .jsonl or .jsonl.gz, feeds to .opml, or a folder of Markdown."""
    format = format or exporting.format_of(path)
    with progress_bar() as progress:
        count = exporting.export(library, path, format, overwrite, progress)
    say(f"Exported {count:,} {'feed' if format == 'opml' else 'item'}{'s' * (count != 1)} to {path}.")
