"""`pim keywords`."""

import click

from pim.api import Workspace
from pim.api.commands import ITEM_ID, emit, json_option, pass_workspace, say
from pim_plugins.keywords.proposals import keywords_with_tags


@click.command()
@click.argument("id", type=ITEM_ID)
@json_option
@pass_workspace
def keywords(workspace: Workspace, id: int, as_json: bool) -> None:
    """List an item's key phrases, names and dates."""
    found = keywords_with_tags(workspace, id)
    rows = ({"text": each.text, "kind": each.kind, "others": each.others, "tag": tag} for each, tag in found)
    emit(rows, as_json, ("text", "kind"))
    if not found:
        say("This item has too little text for keywords.")
