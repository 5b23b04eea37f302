"""The command `pim evaluate`."""

from contextlib import nullcontext
from pathlib import Path

import click

from pim.api import Workspace
from pim.api.commands import emit, json_option, pass_workspace, progress_bar

FIGURES = ("top1", "precision", "recall", "f1")


@click.command()
@click.argument("file", required=False, type=click.Path(exists=True, path_type=Path))
@json_option
@pass_workspace
def evaluate(workspace: Workspace, file: Path | None, as_json: bool) -> None:
    """Score the tagger on held-out items.

    It uses the library's tagged items, or those of FILE, which is not imported. The columns that begin
    with "nearest" are the plain nearest-eigenvector rule.
    """
    from pim_plugins.tagger import evaluation

    with (
        progress_bar() as progress,
        workspace.scratch(file, progress) if file else nullcontext(workspace) as source,
    ):
        space, lessons = source.space(progress, complete=True), source.lessons()
        learned, nearest = (
            evaluation.evaluate(space, lessons, rule, progress) for rule in ("learned", "nearest")
        )
    overall = None if as_json else "(all tags)"
    rows = [
        {"tag": overall if ours.tag is None else lessons.tags[ours.tag], "items": ours.items}
        | {figure: getattr(ours, figure) for figure in FIGURES}
        | {f"nearest_{figure}": getattr(plain, figure) for figure in FIGURES}
        for ours, plain in zip(learned, nearest, strict=True)
    ]
    emit(rows, as_json, ("tag", "items", *FIGURES, "nearest_top1", "nearest_f1"))
