"""Related items and words: beside each item, for any text, in searches, and as a list for the user."""

from pim.api import Registry


def register(registry: Registry) -> None:
    registry.panel("Related", "pim_plugins.related.panel:RelatedPanel")
    registry.view("Meaning", "ph.sparkle", "pim_plugins.related.view:MeaningView")
    registry.source("For you", "ph.heart", "pim_plugins.related.for_you:for_you")
    registry.finder("Widen with related words", "pim_plugins.related.search:find_widened")
    registry.finder("Search by meaning", "pim_plugins.related.search:find_by_meaning")
    for name in ("related", "words", "widen", "compare", "foryou"):
        registry.command(name, f"pim_plugins.related.commands:{name}")
