"""`pim clusters`."""

from typing import Any

import click

from pim import api
from pim.api import NotFoundError, Workspace, counted
from pim.api.commands import (
    QueryCommand,
    emit,
    emit_items,
    json_option,
    pass_workspace,
    progress_bar,
    say,
    tag_items,
)
from pim_plugins.clusters.survey import Group, survey

MOST = 500


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1)
@click.option("--count", type=click.IntRange(1, MOST), help="How many. By default, as many as fit best.")
@click.option("--pick", metavar="WORD", help="List the items of the cluster with this word in its name.")
@click.option("--tag", metavar="NAME", help="With --pick, give those items this tag.")
@json_option
@pass_workspace
def clusters(
    workspace: Workspace,
    query: tuple[str, ...],
    count: int | None,
    pick: str | None,
    tag: str | None,
    as_json: bool,
) -> None:
    """Group the library, or what a query finds, by subject."""
    if tag is not None and pick is None:
        raise click.UsageError("Say which cluster to tag, with --pick and a word of its name.")
    with progress_bar() as progress:
        groups = survey(workspace, workspace.find(" ".join(query)), count, progress)
    if pick is None:
        emit(map(_row, groups), as_json, ("size", "words", "tag", "growing"))
        for group in groups:
            if group.wants_tag and not as_json:
                say(f"Growing, and no tag covers it: {', '.join(group.words)}.")
        return
    group = _picked(groups, pick)
    if tag is not None:
        tag_items(group.items, tag)
        say(f"Tagged {counted(len(group.items))} “{tag}”: {', '.join(group.words)}.")
    if tag is None or as_json:
        emit_items(workspace.items(group.items), as_json)


def _picked(groups: list[Group], typed: str) -> Group:
    """By its words, since a number could mean another cluster once the library has changed."""
    wanted = set(api.words(typed))
    found = [group for group in groups if wanted and wanted <= set(api.words(group.name))]
    if not found:
        raise NotFoundError(f"No cluster has “{typed}” in its name.")
    if len(found) > 1:
        raise NotFoundError(f"{len(found)} clusters have “{typed}” in their names. Give more of the words.")
    return found[0]


def _row(group: Group) -> dict[str, Any]:
    return {
        "words": group.words,
        "items": group.items.tolist(),
        "size": len(group.items),
        "tag": group.tag,
        "growing": group.growing,
    }
