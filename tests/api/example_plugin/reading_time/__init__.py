from pim.api import Registry


def register(registry: Registry) -> None:
    registry.command("minutes", "reading_time.commands:minutes")
    registry.panel("Reading time", "reading_time.panel:Panel")
    registry.source("Long reads", "ph.hourglass", "reading_time.jobs:long_reads")
