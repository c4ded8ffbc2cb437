"""How good predictions are, beside what people gave."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corpora.document import Prediction, Sentence, Word
from lexica import spelling, tagset
from lexica.arrays import Array
from lexica.lexicon import Lexicon
from lexica.readings import Reading
from training.models import CHOICES, Model
from training.treebanks import Text

KNOWN, AMBIGUOUS, UNSEEN = "known", "ambiguous", "unseen"
_BINS = 10
_SENTENCES_AT_ONCE = 2000


class Outcome(NamedTuple):
    work: str
    form: str
    gold: Reading
    prediction: Prediction

    @property
    def best(self) -> Reading:
        return self.prediction[0].reading


def outcomes(model: Model, texts: Iterable[Text], choices: int = CHOICES) -> Iterator[Outcome]:
    """One for each word that has a gold reading. Punctuation does not count."""
    for text in texts:
        for start in range(0, len(text.examples), _SENTENCES_AT_ONCE):
            examples = text.examples[start : start + _SENTENCES_AT_ONCE]
            words = (pair for e in examples for pair in zip(e.forms, e.readings, strict=True))
            predictions = model.predict([example.forms for example in examples], choices)
            for (form, gold), prediction in zip(words, predictions, strict=True):
                if gold and not tagset.is_punctuation(gold.tag):
                    yield Outcome(text.name, form, gold, prediction)


def figures(of: Sequence[Outcome]) -> dict[str, float]:
    """Percentages. `review_to_99` is the share to check, least sure first, until `both` is 99."""
    curve = review_curve(of)
    gaps = [abs(stated - true) * size for stated, true, size in calibration_bins(of)]
    return {
        "words": len(of),
        "tag": _percent(o.gold.tag == o.best.tag for o in of),
        "lemma": _percent(o.gold.lemma == o.best.lemma for o in of),
        "both": _percent(o.gold == o.best for o in of),
        "offered": _percent(any(o.gold == ranked.reading for ranked in o.prediction) for o in of),
        "review_to_99": round(100 * int(np.argmax(curve >= 0.99)) / len(of), 2),
        "ece": round(100 * sum(gaps) / len(of), 2),
    }


def review_curve(of: Sequence[Outcome]) -> Array:
    """The accuracy once 0, 1, 2… words are corrected, the least sure first."""
    _, right = _by_confidence(of)
    return np.asarray((right.sum() + np.append(0, np.cumsum(~right))) / len(of))


def calibration_bins(of: Sequence[Outcome]) -> list[tuple[float, float, int]]:
    """Mean confidence, accuracy and size of each tenth of the words."""
    confidence, right = _by_confidence(of)
    tenths = (slice(n * len(of) // _BINS, (n + 1) * len(of) // _BINS) for n in range(_BINS))
    return [
        (float(confidence[tenth].mean()), float(right[tenth].mean()), len(right[tenth]))
        for tenth in tenths
        if len(right[tenth])
    ]


def by_feature(of: Sequence[Outcome]) -> dict[str, float]:
    """The accuracy of each feature, over the words that have it in the gold."""
    right: dict[str, list[bool]] = {}
    for outcome in of:
        given = tagset.words(outcome.best.tag)
        for feature, value in tagset.words(outcome.gold.tag).items():
            right.setdefault(feature, []).append(given.get(feature) == value)
    return {feature: _percent(values) for feature, values in right.items()}


def attachment(model: Model, texts: Iterable[Text]) -> dict[str, float]:
    """The percentages of words with the right head, and with the right relation too."""
    examples = [e for text in texts for e in text.examples if e.has_tree]
    parsed = model.tag((Sentence(list(map(Word, e.forms))) for e in examples), 1, parse=True)
    pairs = [
        (word.head == head, word.relation == relation)
        for e, sentence in zip(examples, parsed, strict=True)
        for word, gold, head, relation in zip(sentence.words, *e[1:], strict=True)
        if head is not None and not (gold and tagset.is_punctuation(gold.tag))
    ]
    if not pairs:
        return {}
    return {"uas": _percent(head for head, _ in pairs), "las": _percent(map(all, pairs))}


def confusions(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str, str, int]]:
    """Feature, right value, predicted value and count, from pairs of right and predicted tag."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for (right, predicted), times in Counter(pairs).items():
        wanted, given = tagset.words(right), tagset.words(predicted)
        # With the part of speech wrong, the other differences mostly just follow from that.
        for feature in ["pos"] if wanted["pos"] != given["pos"] else wanted | given:
            if wanted.get(feature) != given.get(feature):
                counts[feature, wanted.get(feature, "none"), given.get(feature, "none")] += times
    return [(*confusion, count) for confusion, count in counts.most_common()]


def familiarity(form: str, lexicon: Lexicon) -> str:
    """Whether the lexicon lists no reading of a form, one, or several."""
    return (UNSEEN, KNOWN, AMBIGUOUS)[min(len(lexicon.listed(spelling.key(form))), 2)]


def _by_confidence(of: Sequence[Outcome]) -> tuple[Array, Array]:
    confidence = np.array([outcome.prediction[0].probability for outcome in of])
    order = np.argsort(confidence, kind="stable")
    return confidence[order], np.array([outcome.gold == outcome.best for outcome in of])[order]


def _percent(values: Iterable[bool]) -> float:
    return round(100 * float(np.mean(list(values))), 2)
