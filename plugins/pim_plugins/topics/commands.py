"""`pim topics`, `pim tagtopic` and `pim mixture`."""

from dataclasses import asdict

import click

from pim.api import Workspace, counted
from pim.api.commands import (
    ITEM_ID,
    QueryCommand,
    emit,
    json_option,
    pass_workspace,
    progress_bar,
    say,
    tag_items,
)
from pim_plugins.topics.limits import MOST_TOPICS


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1)
@click.option("--count", type=click.IntRange(2, MOST_TOPICS), help="How many topics; chosen if not given.")
@click.option("--curve", is_flag=True, help="Print the counts that were tried, in place of the topics.")
@json_option
@pass_workspace
def topics(
    workspace: Workspace, query: tuple[str, ...], count: int | None, curve: bool, as_json: bool
) -> None:
    """Find the topics of the library, or of a search."""
    from pim_plugins.topics.analysis import find_topics

    if curve and count:
        raise click.UsageError("With --count no other counts are tried, so there is no --curve.")
    with progress_bar() as progress:
        found = find_topics(workspace, workspace.find(" ".join(query)) if query else None, count, progress)
    if curve:
        emit(map(asdict, found.trials), as_json, ("count", "coherence", "overlap"))
    else:
        rows = (
            {
                "topic": number,
                "words": topic.words,
                "share": round(topic.share, 4),
                "coherence": round(topic.coherence, 4),
                "size": len(topic.items),
                "items": topic.items.tolist(),
            }
            for number, topic in enumerate(found.topics, 1)
        )
        emit(rows, as_json, ("topic", "share", "coherence", "size", "words"))
    if found.halves:
        say(str(found.halves))


@click.command()
@click.argument("topic", type=click.IntRange(1))
@click.argument("tag")
@pass_workspace
def tagtopic(workspace: Workspace, topic: int, tag: str) -> None:
    """Tag the items that are mostly about a topic, by its number in the last `pim topics`."""
    from pim_plugins.topics.mixing import latest_topic

    name, items = latest_topic(workspace, topic - 1)
    tag_items(items, tag)
    say(f"Tagged {counted(len(items))} about {name} as “{tag}”.")


@click.command()
@click.argument("id", type=ITEM_ID)
@json_option
@pass_workspace
def mixture(workspace: Workspace, id: int, as_json: bool) -> None:
    """Show an item's share of each of the topics that were last found."""
    from pim_plugins.topics import mixing
    from pim_plugins.topics.analysis import find_topics

    workspace.item(id)
    with progress_bar() as progress:
        if (parts := mixing.mixture(workspace, id, progress)) is None:
            find_topics(workspace, None, None, progress)
            parts = mixing.mixture(workspace, id, progress)
    rows = (
        {"topic": topic + 1, "share": round(share, 4), "name": name} for topic, name, share in parts or []
    )
    emit(rows, as_json, ("topic", "share", "name"))
    if not parts:
        say("This item has none of the topics' words.")
