import numpy as np
from pytest import approx
from scipy.sparse import csr_array

from pim.space.lsa import fit_lsa

DEERWESTER = [
    "human interface computer",
    "computer user system response time survey",
    "interface user system eps",
    "human system system eps",
    "user response time",
    "trees",
    "trees graph",
    "trees graph minors",
    "survey graph minors",
]
WORDS = sorted({word for text in DEERWESTER for word in text.split()})
COUNTS = csr_array(np.array([[text.split().count(word) for word in WORDS] for text in DEERWESTER], "f"))


def test_the_example_of_deerwester_and_others():
    lsa = fit_lsa(COUNTS, rank=2)
    human = lsa.similarities(WORDS.index("human"))
    assert lsa.strengths == approx([3.34, 2.54], abs=0.005)
    assert human[WORDS.index("user")] == approx(0.8878, abs=1e-4)
    assert human[WORDS.index("minors")] == approx(-0.2750, abs=1e-4)


def test_projection_keeps_products_at_full_rank():
    coordinates = fit_lsa(COUNTS, rank=256).project(COUNTS)
    assert coordinates.shape == (9, 9)
    assert coordinates @ coordinates.T == approx((COUNTS @ COUNTS.T).toarray(), abs=1e-4)
