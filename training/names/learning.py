"""Learning names from GLAUx's weak labels of animacy."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from corpora.document import Document, Sentence, Word
from lexica import arrays, tagset
from lexica.errors import InputError
from lexica.readings import Reading
from training import names
from training.names import CLASSES, EDGE, NO_NAME, Gazetteer

_BY_ANIMACY = {"human": "PERS", "place": "LOC", "natobj": "LOC", "ethnonym": "GRP"}
_FOLDS = 5
_MOST_OF_A_LEMMA = 40
_LEAST_PLURALS = 0.08
_LANDMARKS = (
    "πέλαγος", "θάλασσα", "πόντος", "κόλπος", "ὄρος", "πάγος", "πεδίον", "λίμνη", "ποταμός", "ἄκρα",
)  # fmt: skip
_ETHNIC_ENDINGS = ("ευσ", "ιτησ", "ατησ", "ωτησ", "ιοσ", "ινοσ", "ηνοσ", "ανοσ")


class Case(NamedTuple):
    fold: int
    near: list[Reading]
    label: str
    """One of `CLASSES`, or nothing for an adjective, which has no label of its own."""


def learn(documents: Iterable[Document], path: Path) -> dict[str, int]:
    """Each work is shown with the gazetteer of the others, so that new names come as they will in use."""
    cases = _with_peoples(
        [
            case
            for number, document in enumerate(documents)
            for sentence in document.sentences
            for case in _cases(sentence, number % _FOLDS)
        ]
    )
    labels = Counter(case.label for case in cases)
    if len(labels) < len(CLASSES):
        raise InputError("These files do not have Animacy= in MISC for every kind of name.")
    others = [_gazetteer(case for case in cases if case.fold != fold) for fold in range(_FOLDS)]
    counted = Counter(names.entry(case.near[2]) for case in cases)
    vectoriser = CountVectorizer(analyzer=list, min_df=4)
    model = LogisticRegression(C=0.5, max_iter=400).fit(
        vectoriser.fit_transform(
            names.features(case.near, others[case.fold], is_listed=n % 3 > 0)
            for n, case in enumerate(cases)
        ),
        [CLASSES.index(case.label) for case in cases],
        [min(_MOST_OF_A_LEMMA / counted[names.entry(case.near[2])], 1) for case in cases],
    )
    parts = {
        "gazetteer": arrays.from_json(_gazetteer(cases)),
        "features": arrays.from_json(vectoriser.get_feature_names_out().tolist()),
        "weights": model.coef_.T.round(2).astype(np.float32),
    }
    arrays.save(path, parts)
    return dict(labels)


def weak_label(word: Word) -> str:
    for item in (word.extra or {}).get("misc", ()):
        if item.startswith("Animacy="):
            return _BY_ANIMACY.get(item.removeprefix("Animacy="), NO_NAME)
    return ""


def _cases(sentence: Sentence, fold: int) -> Iterator[Case]:
    """A sentence with no label at all may have had them removed, to be a test, and is left out."""
    words = sentence.words
    if not any(weak_label(word) for word in words if word.extra):
        return
    readings = [EDGE, EDGE, *(word.given or EDGE for word in words), EDGE, EDGE]
    for at, word in enumerate(words):
        if word.given and names.may_be_name(word.given.lemma):
            label, pos = weak_label(word), tagset.words(word.given.tag)["pos"]
            if label or pos != "noun":
                yield Case(fold, readings[at : at + 5], label or NO_NAME * (pos != "adjective"))


def _with_peoples(cases: list[Case]) -> list[Case]:
    """The weak labels miss most peoples: adjectives have none, and many nouns are just "human".

    A word names a people if it is often a masculine plural, as Ἀθηναῖοι is and Ὁμηρικοί is not.
    Any plural of persons is a group, and so is the last word of Γοργίας ὁ Λεοντῖνος.
    With a landmark an adjective names a place: τὸ Αἰγαῖον πέλαγος.
    """
    nouns = _gazetteer(case for case in cases if case.label)
    adjectives = Counter(names.entry(case.near[2]) for case in cases if not case.label)
    uses: defaultdict[str, list[bool]] = defaultdict(list)
    for case in cases:
        grammar = tagset.words(case.near[2].tag)
        is_men = grammar.get("gender") == "masculine" and grammar.get("number") == "plural"
        uses[names.entry(case.near[2])].append(is_men)
    plurals = {letters: sum(of) / len(of) for letters, of in uses.items()}

    def label(case: Case) -> str:
        earlier, before, reading, after, _ = case.near
        letters, grammar, given = names.entry(reading), tagset.words(reading.tag), case.label
        if not given and sum(counts := nouns.get(letters, [0])) > adjectives[letters]:
            given = CLASSES[int(np.argmax(counts))]  # a mistagged noun
        if not given and any(
            other.lemma in _LANDMARKS and tagset.agree(other.tag, reading.tag)
            for other in (earlier, before, after)
        ):
            return "LOC"
        if given == "PERS" and grammar.get("gender") == "neuter" and letters.endswith(("ον", "α")):
            return "PERS" if letters.endswith("ιον") else "LOC"  # women have pet names in -ιον
        if not given:
            is_ethnic = plurals[letters] >= _LEAST_PLURALS or len(uses[letters]) < 5
            is_derived = letters.endswith(("ικοσ", "ακοσ")) and plurals[letters] < 0.5
            is_man = grammar.get("gender") == "masculine"
            return "GRP" if is_ethnic and not is_derived and is_man else NO_NAME
        is_origin = (
            before.lemma == "ὁ"
            and names.may_be_name(earlier.lemma)
            and tagset.agree(earlier.tag, reading.tag)
            and letters.endswith(_ETHNIC_ENDINGS)
        )
        is_many = grammar.get("number") == "plural" or plurals[letters] > 0.5
        return "GRP" if given == "PERS" and (is_origin or is_many) else given

    return [case._replace(label=label(case)) for case in cases]


def _gazetteer(cases: Iterable[Case]) -> Gazetteer:
    counts: defaultdict[str, list[int]] = defaultdict(lambda: [0] * len(CLASSES))
    for case in cases:
        counts[names.entry(case.near[2])][CLASSES.index(case.label)] += 1
    return dict(counts)
