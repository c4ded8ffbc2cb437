"""Training the guesser's classifiers, by treating known lemmas as if they were new."""

import random
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from lexica import arrays, respelling, spelling
from lexica.arrays import Array
from lexica.grammar import Grammar
from lexica.guesser import Classifier, classifier_parts, strings, with_rivals
from lexica.guesser.corpus import Corpus
from lexica.guesser.proposals import Proposal, Proposer
from lexica.guesser.strings import Rhymes
from lexica.progress import Progress, silent
from lexica.table import FormTable

STRING, CORPUS, FULL = slice(strings.FEATURES), slice(strings.FEATURES, None), slice(None)
"""Which features a classifier sees."""

_FOLDS = 6
_FORMS_A_LEMMA = 2
_SMALL_CORPUS = 0.02


class Question(NamedTuple):
    key: str
    lemma: str
    proposals: list[Proposal]
    features: Array
    right: Array
    """For each proposal, whether it has the lemma and one of its classes."""


class Vocabulary:
    """The attested words of a lexicon that inflect."""

    def __init__(self, table: FormTable, grammar: Grammar) -> None:
        self.classes: defaultdict[str, set[str]] = defaultdict(set)
        for stem in grammar.all_stems():
            self.classes[stem.lemma].add(stem.inflection)
        self.counts: dict[str, int] = {}
        self.forms: dict[str, list[str]] = {}
        for key in table:
            best = table.entries(key)[0]
            if best.occurrences:
                self.counts[key] = sum(entry.occurrences for entry in table.entries(key))
                plain = spelling.bare(key).isalpha() and not respelling.is_crasis(key)
                if plain and best.lemma in self.classes and best.tag[0] in "nav":
                    self.forms.setdefault(best.lemma, []).append(key)


def train(
    vocabulary: Vocabulary,
    grammar: Grammar,
    progress: Progress = silent,
    *,
    views: Mapping[str, slice] = {"string": STRING, "full": FULL},
    barred: Collection[str] = (),
) -> dict[str, Array]:
    """The guesser's part of a lexicon file: nothing, if there are too few words to learn from."""
    chance = random.Random(0)
    lemmas = sorted(lemma for lemma in vocabulary.forms if lemma not in barred)
    chance.shuffle(lemmas)
    # A project's corpus is mostly far smaller than ours, so half the practice is on a small one.
    small = {key: 1 for key, n in vocabulary.counts.items() if chance.random() < n * _SMALL_CORPUS}
    whole, asked = Corpus(vocabulary.counts, grammar), list[Question]()
    for fold in progress(range(_FOLDS), "Posing guesses"):
        practice = set(lemmas[fold::_FOLDS])
        rhymes = Rhymes.of(stem for stem in grammar.all_stems() if stem.lemma not in practice)
        words = [
            (key, lemma) for lemma in sorted(practice) for key in sample(vocabulary, lemma, chance)
        ]
        chance.shuffle(words)
        few = Corpus(small | dict.fromkeys((key for key, _ in words[1::2]), 1), grammar)
        for part, corpus in ((words[::2], whole), (words[1::2], few)):
            asked += (
                q for q in questions(part, vocabulary, grammar, rhymes, corpus) if q.proposals
            )
    if len(asked) < 100:
        return {}
    parts = {"rhymes": arrays.from_json(Rhymes.of(grammar.all_stems()).by_class)}
    for name, view in progress(views.items(), "Training the guesser"):
        parts |= classifier_parts(name, _fit(asked, view))
    return parts


def sample(vocabulary: Vocabulary, lemma: str, chance: random.Random) -> list[str]:
    forms = sorted(vocabulary.forms[lemma])
    return chance.sample(forms, min(len(forms), _FORMS_A_LEMMA))


def questions(
    words: Iterable[tuple[str, str]],
    vocabulary: Vocabulary,
    grammar: Grammar,
    rhymes: Rhymes,
    corpus: Corpus,
) -> Iterable[Question]:
    proposer = Proposer(grammar)
    for key, lemma in words:
        proposals, capital = proposer.propose(key), spelling.is_capitalised(lemma)
        features = [rhymes.features(p, capital=capital) + corpus.features(p) for p in proposals]
        classes = vocabulary.classes[lemma]
        right = [
            p.stem.lemma == lemma.lower() and (p.stem.inflection in classes or p.stem.kinds == "v")
            for p in proposals
        ]
        yield Question(key, lemma, proposals, np.array(features, np.float32), np.array(right))


def _fit(asked: list[Question], view: slice) -> Classifier:
    model = MLPClassifier(
        (192,), batch_size=512, learning_rate_init=0.003, max_iter=20, random_state=0
    )
    features = np.vstack([with_rivals(question.features[:, view]) for question in asked])
    right = np.concatenate([question.right for question in asked])
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        model.fit(features, right)
        model.set_params(warm_start=True, learning_rate_init=0.0003, max_iter=4).fit(
            features, right
        )
    return Classifier(model.coefs_[0], model.intercepts_[0], model.coefs_[1], model.intercepts_[1])
