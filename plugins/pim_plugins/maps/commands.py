"""`pim map` and `pim tagmap`."""

from dataclasses import asdict

import click

from pim.api import Workspace
from pim.api.commands import QueryCommand, emit, json_option, pass_workspace, progress_bar, say


@click.command("map", cls=QueryCommand)
@click.argument("query", nargs=-1)
@click.option("--afresh", is_flag=True, help="Lay the map out again. Otherwise items keep their places.")
@json_option
@pass_workspace
def item_map(workspace: Workspace, query: tuple[str, ...], afresh: bool, as_json: bool) -> None:
    """Print each item's place on the map, where similar items lie near."""
    from pim_plugins.maps.item_map import map_items, memberships

    with progress_bar() as progress:
        found = map_items(workspace, workspace.find(" ".join(query)) if query else None, afresh, progress)
    names = [*(cluster.name for cluster in found.clusters), None]
    clusters, places = memberships(found.clusters, len(found.ids)), found.places.astype(float).round(4)
    spots = dict(zip(found.ids.tolist(), zip(places.tolist(), clusters, strict=True), strict=True))
    rows = (
        {"id": item.id, "x": x, "y": y, "cluster": names[cluster], "title": item.heading, "tags": item.tags}
        for item in workspace.items(found.ids)
        for (x, y), cluster in [spots[item.id]]
    )
    emit(rows, as_json, ("id", "x", "y", "cluster", "title"))


@click.command("tagmap", cls=QueryCommand)
@click.argument("query", nargs=-1)
@click.option("--merges", is_flag=True, help="Print only the pairs worth merging, with the reason for each.")
@json_option
@pass_workspace
def tag_map(workspace: Workspace, query: tuple[str, ...], merges: bool, as_json: bool) -> None:
    """Print each tag's place on the map of tags, its related tags, and any it might be merged into."""
    from pim_plugins.maps.tag_map import map_tags

    with progress_bar() as progress:
        found = map_tags(workspace, workspace.find(" ".join(query)) if query else None, progress)
    if merges:
        emit(map(asdict, found.merges), as_json, ("tag", "into", "reason"))
        if not found.merges:
            say("No two tags look like one.")
        return
    places = found.places.astype(float).round(4).tolist()
    rows = (
        {
            "tag": name,
            "count": size,
            "x": x,
            "y": y,
            "related": [found.names[other] for other in related],
            "merge_into": [merge.into for merge in found.merges if merge.tag == name],
        }
        for name, size, (x, y), related in zip(found.names, found.sizes, places, found.related, strict=True)
    )
    emit(rows, as_json, ("tag", "count", "x", "y", "related", "merge_into"))
