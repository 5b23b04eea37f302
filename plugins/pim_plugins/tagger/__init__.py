"""The tagger: a PCA projection for each tag, and a readout of the nearest eigenvectors."""

from pim.api import Registry


def register(registry: Registry) -> None:
    registry.tagger("pim_plugins.tagger.learn:learn")
    registry.command("evaluate", "pim_plugins.tagger.commands:evaluate")
