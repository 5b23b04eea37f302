"""Four other taggers, rebuilt in scikit-learn. Each learns from the tagged and reviewed items only.

A peer is a function of (features of all items, rows to learn from, their tags) that returns a function from
rows to confidences, with the confidence from which it shows a suggestion.
"""

import numpy as np
from scipy.special import expit
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from pim.index.analysis import STOP_WORDS, stems, words


def stemmed(row):
    return " ".join(stems(word for word in words(f"{row['title']}\n{row['text']}") if word not in STOP_WORDS))


def chandler(texts, rows, tags):
    """The 2006 method: TF-IDF, 100 principal axes, and the cosine to each tag's mean."""
    terms = TfidfVectorizer(analyzer=str.split)
    known = terms.fit_transform(texts[rows])
    axes = TruncatedSVD(min(100, *known.shape), random_state=0).fit(known)
    means = normalize(tags.T @ axes.transform(known))

    def confidences(asked):
        return normalize(axes.transform(terms.transform(texts[asked]))) @ means.T

    return confidences, 0.4


def paperless(texts, rows, tags):
    terms = CountVectorizer(tokenizer=str.split, token_pattern=None, ngram_range=(1, 2), min_df=0.01)
    network = MLPClassifier(tol=0.01, random_state=0).fit(terms.fit_transform(texts[rows]), tags)
    return lambda asked: network.predict_proba(terms.transform(texts[asked])), 0.5


def svm(texts, rows, tags):
    terms = TfidfVectorizer(analyzer=str.split, sublinear_tf=True)
    known = terms.fit_transform(texts[rows])
    model, cut = _with_tuned_cut(LinearSVC(random_state=0), known, tags)
    return lambda asked: expit(model.decision_function(terms.transform(texts[asked]))), cut


def minilm(encodings, rows, tags):
    classifier = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    model, cut = _with_tuned_cut(classifier, encodings[rows], tags)
    return lambda asked: expit(model.decision_function(encodings[asked])), cut


def _with_tuned_cut(classifier, known, tags):
    """One classifier a tag, and the cut with the best F1 under cross-validation."""
    held = np.zeros(tags.shape)
    for taught, rest in KFold(3, shuffle=True, random_state=0).split(tags):
        seen = tags[taught].any(axis=0)
        model = OneVsRestClassifier(classifier).fit(known[taught], tags[taught][:, seen])
        held[np.ix_(rest, seen)] = expit(model.decision_function(known[rest]))
    cuts = np.linspace(0.05, 0.95, 91)
    cut = max(cuts, key=lambda cut: ((held >= cut) & tags).sum() / ((held >= cut).sum() + tags.sum()))
    return OneVsRestClassifier(classifier).fit(known, tags), cut
