"""Made-up items in clear subjects, for tests that need something to learn."""

import random

from pim.model import Item

WORDS = {
    "space": "comet orbit telescope galaxy planet lunar nebula rocket eclipse asteroid crater satellite",
    "baking": "flour yeast oven dough crust sourdough butter pastry knead loaf sugar starter",
    "cycling": "pedal saddle chain derailleur tyre spoke brake gravel helmet sprint gear handlebar",
    "chess": "pawn bishop rook gambit checkmate castling endgame knight opening stalemate queen blunder",
}
FILLER = "morning notes simple guide weekend first better little common often useful story local week"


def story(subject, number, **fields):
    chance = random.Random(f"{subject}{number}")
    words = WORDS[subject].split()
    title = f"{' '.join(chance.sample(words, 3)).capitalize()} {number}"
    text = " ".join(chance.sample(chance.sample(words, 6) + chance.sample(FILLER.split(), 5), 11))
    fields = {
        "url": f"https://example.org/{subject}/{number}",
        "date": 1_700_000_000 + 3600 * number,
    } | fields
    return Item(title, text, **fields)


def stories(tagged, untagged, subjects=("space", "baking", "cycling")):
    """So many of each subject. The tagged ones are older, and reviewed."""
    return [
        story(subject, n, tags=(subject,), reviewed=True) if n < tagged else story(subject, n)
        for n in range(tagged + untagged)
        for subject in subjects
    ]


def subject_of(item):
    return item.url.split("/")[-2]
