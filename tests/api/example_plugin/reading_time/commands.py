import click

from pim.api import Workspace
from pim.api.commands import QueryCommand, emit, json_option, pass_workspace
from reading_time.jobs import minutes_of


@click.command(cls=QueryCommand)
@click.argument("query", default="")
@json_option
@pass_workspace
def minutes(workspace: Workspace, query: str, as_json: bool) -> None:
    """Show how long items take to read."""
    items = workspace.items(workspace.find(query))
    rows = ({"title": item.heading, "minutes": minutes_of(item)} for item in items)
    emit(rows, as_json, ("title", "minutes"))
