"""`pim topics` and `pim mixture`."""

from dataclasses import asdict

import click

from pim.api import PimError, Workspace, counted
from pim.api.commands import ITEM_ID, emit, json_option, pass_workspace, progress_bar, say, tag_items
from pim_plugins.topics.limits import MOST_TOPICS


@click.command()
@click.argument("query", nargs=-1)
@click.option("--count", type=click.IntRange(2, MOST_TOPICS), help="How many topics; chosen if not given.")
@click.option(
    "--tag",
    "tags",
    type=(click.IntRange(1), str),
    multiple=True,
    metavar="TOPIC NAME",
    help="Tag the items that are mostly about the topic of this number.",
)
@click.option("--curve", is_flag=True, help="Print the counts that were tried, in place of the topics.")
@json_option
@pass_workspace
def topics(
    workspace: Workspace,
    query: tuple[str, ...],
    count: int | None,
    tags: tuple[tuple[int, str], ...],
    curve: bool,
    as_json: bool,
) -> None:
    """Find the topics of the library, or of a search."""
    from pim_plugins.topics.analysis import find_topics

    if curve and count:
        raise click.UsageError("With --count no other counts are tried, so there is no --curve.")
    with progress_bar() as progress:
        found = find_topics(workspace, workspace.find(" ".join(query)) if query else None, count, progress)
    if any(number > len(found.topics) for number, _ in tags):
        raise PimError(f"There are only {len(found.topics)} topics, so nothing was tagged.")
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
    for number, name in tags:
        tag_items(items := found.topics[number - 1].items, name)
        say(f"Tagged {counted(len(items))} of topic {number} as “{name}”.")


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
