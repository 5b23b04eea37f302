"""Report cards: what each tag has learned, and how well it has done."""

from dataclasses import dataclass, replace

from pim.contracts import Progress, silently
from pim.library import learning, record
from pim.library.library import Library
from pim.library.record import Estimate
from pim.model import Tag


@dataclass(frozen=True)
class ReportCard:
    tag: Tag
    count: int
    automatic: int
    precision: Estimate | None
    recall: Estimate | None
    threshold: float | None
    """The confidence from which automatic mode may apply the tag; None while its record falls short."""
    words: tuple[tuple[str, ...], ...] = ()
    confused_with: tuple[str, ...] = ()
    suspects: tuple[int, ...] = ()


def records(library: Library, name: str | None = None) -> list[ReportCard]:
    """The cards of one tag or of all, as far as they need no model."""
    catalog, outcomes = library.catalog(), record.outcomes(library)
    examples, applied = catalog.count_by_tag(automatic=False), catalog.count_by_tag(automatic=True)
    return [
        ReportCard(
            tag,
            examples.get(tag.id, 0),
            applied.get(tag.id, 0),
            record.precision(answers := outcomes.get(tag.id, [])),
            record.recall(answers),
            record.threshold(answers, library.settings.precision_target),
        )
        for tag in (catalog.tags if name is None else [library.store.tags.get(name)])
    ]


def cards(library: Library, name: str | None = None, progress: Progress = silently) -> list[ReportCard]:
    """The records, with what the model knows of each tag."""
    found, names = learning.at_hand(library, progress), {tag.id: tag.name for tag in library.store.tags.all()}

    def filled(card: ReportCard) -> ReportCard:
        if found is None or card.tag.id not in found[1].tags:
            return card
        insight = found[1].insight(card.tag.id)
        confused = tuple(names[other] for other in insight.confused_with if other in names)
        upheld = library.store.pairs.upheld(card.tag.id)
        suspects = tuple(item for item in insight.suspects if item not in upheld)
        return replace(card, words=insight.axes, confused_with=confused, suspects=suspects)

    return [filled(card) for card in records(library, name)]
