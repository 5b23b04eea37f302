"""Report cards: what each tag has learned, and how well it has done."""

from dataclasses import dataclass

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


def cards(library: Library, name: str | None = None, progress: Progress = silently) -> list[ReportCard]:
    """The card of one tag, or of all."""
    catalog, outcomes = library.catalog(), record.outcomes(library)
    examples, applied = catalog.count_by_tag(automatic=False), catalog.count_by_tag(automatic=True)
    names = {tag.id: tag.name for tag in catalog.tags}
    found = learning.trained(library, progress)
    result = []
    for tag in catalog.tags if name is None else [library.store.tags.get(name)]:
        answers = outcomes.get(tag.id, [])
        insight = found[1].insight(tag.id) if found and tag.id in found[1].tags else None
        result.append(
            ReportCard(
                tag,
                examples.get(tag.id, 0),
                applied.get(tag.id, 0),
                record.precision(answers),
                record.recall(answers),
                record.threshold(answers, library.settings.precision_target),
                insight.axes if insight else (),
                tuple(names[other] for other in insight.confused_with if other in names) if insight else (),
                insight.suspects if insight else (),
            )
        )
    return result
