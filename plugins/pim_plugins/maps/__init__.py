"""A map of items and a map of tags."""

from pim.api import Registry


def register(registry: Registry) -> None:
    registry.command("map", "pim_plugins.maps.commands:item_map")
    registry.command("tagmap", "pim_plugins.maps.commands:tag_map")
    registry.view("Map", "ph.map-trifold", "pim_plugins.maps.item_view:MapView")
    registry.view("Tag map", "ph.share-network", "pim_plugins.maps.tag_view:TagMapView")
    registry.related_tags("pim_plugins.maps.tag_space:related_tags")
