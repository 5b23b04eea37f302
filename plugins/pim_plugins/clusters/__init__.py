"""Clusters: the library's subjects by K-means, each one step from being a tag."""

from pim.api import Registry


def register(registry: Registry) -> None:
    registry.view("Clusters", "ph.circles-three", "pim_plugins.clusters.view:ClustersView")
    registry.command("clusters", "pim_plugins.clusters.commands:clusters")
