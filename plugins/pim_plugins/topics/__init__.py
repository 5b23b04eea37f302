"""Topics by LDA: a view, each item's mixture, and commands."""

from pim.api import Registry


def register(registry: Registry) -> None:
    registry.command("topics", "pim_plugins.topics.commands:topics")
    registry.command("tagtopic", "pim_plugins.topics.commands:tagtopic")
    registry.command("mixture", "pim_plugins.topics.commands:mixture")
    registry.view("Topics", "ph.circles-three", "pim_plugins.topics.view:TopicsView")
    registry.panel("Topics", "pim_plugins.topics.panel:TopicsPanel")
