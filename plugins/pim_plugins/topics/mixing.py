"""Any item's mixture of topics, from the shared term matrix and the latest model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pim.api import Floats, Ids, NotFoundError, Progress, Space, Workspace, load_arrays, save_arrays, silently
from pim_plugins.topics import lda
from pim_plugins.topics.vocabulary import count_matrix, most_holders

PAGE = 1000
LEAST_SHARE = 0.05


@dataclass(frozen=True)
class Mixer:
    """Topics over single words, as the term matrix has no phrases. `drawn` is (topics, words)."""

    words: list[str]
    drawn: Floats

    def weights(self, space: Space, items: Ids, progress: Progress = silently) -> Floats:
        """(items, topics): how many of each item's words come from each topic."""
        columns = space.columns(self.words)
        known, chances = columns >= 0, lda.probabilities(self.drawn)
        weights = np.empty((len(items), len(self.drawn)), np.float32)
        for start in range(0, len(items), PAGE):
            progress("Finding each item's topics", start, len(items))
            counts = space.counts(items[start : start + PAGE])[:, columns[known]].astype(np.float32)
            weights[start : start + PAGE] = lda.fold_in(counts, chances[:, known])
        return weights


def mixer_of(terms: list[str], drawn: Floats, space: Space, sample: Ids) -> Mixer:
    """A phrase counts towards both its words. Words too common in the sample count for nothing."""
    holders = np.bincount(space.counts(sample).indices, minlength=len(space.words))
    spellings = list(dict.fromkeys(word for term in terms for word in term.split()))
    columns = dict(zip(spellings, space.columns(spellings).tolist(), strict=True))
    telling = {word for word, c in columns.items() if c >= 0 and holders[c] <= most_holders(len(sample))}
    parts = [[columns[word] for word in term.split() if word in telling] for term in terms]
    spelled = {columns[word]: word for word in spellings if word in telling}
    by_word = drawn @ count_matrix(parts, len(space.words))[:, list(spelled)]
    return Mixer(list(spelled.values()), np.asarray(by_word, np.float32))


def keep(workspace: Workspace, mixer: Mixer, names: list[str], members: list[Ids]) -> None:
    """As the latest model, with each topic's name and items."""
    topics = np.repeat(np.arange(len(members)), [len(items) for items in members])
    save_arrays(
        _file(workspace), vars(mixer) | {"names": names, "items": np.concatenate(members), "topics": topics}
    )


def latest_topic(workspace: Workspace, topic: int) -> tuple[str, Ids]:
    """A topic's name and items as they were shown. A new fit might number the topics otherwise."""
    kept = load_arrays(_file(workspace))
    if not kept:
        raise NotFoundError("No topics have been found yet. Run `pim topics` first.")
    if topic >= len(kept["names"]):
        raise NotFoundError(f"There is no topic {topic + 1}: the last found were {len(kept['names'])}.")
    items = kept["items"][kept["topics"] == topic]
    return str(kept["names"][topic]), items[np.isin(items, workspace.find())]


def mixture(workspace: Workspace, item: int, progress: Progress) -> list[tuple[int, str, float]] | None:
    """An item's (topic, name, share) in the latest model, largest first. None without a model."""
    kept = load_arrays(_file(workspace))
    if not kept:
        return None
    mixer, ids = Mixer(kept["words"].tolist(), kept["drawn"]), np.array([item])
    space = workspace.latest_space(progress)
    if not space.has(ids)[0]:
        return []
    shares = lda.mixtures(mixer.weights(space, ids))[0]
    order = np.argsort(-shares, kind="stable").tolist()
    return [(t, str(kept["names"][t]), float(shares[t])) for t in order if shares[t] >= LEAST_SHARE]


def _file(workspace: Workspace) -> Path:
    return workspace.cache("topics") / "latest-1.npz"
