"""Key phrases, names and dates of an item, and tag names from them for a library that has none yet."""

from pim.api import Registry


def register(registry: Registry) -> None:
    registry.proposer("pim_plugins.keywords.proposals:propose")
    registry.panel("Keywords", "pim_plugins.keywords.panel:KeywordsPanel")
    registry.command("keywords", "pim_plugins.keywords.commands:keywords")
