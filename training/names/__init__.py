"""Names of persons, places and peoples, found among the words whose lemma has a capital."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from corpora.document import KINDS, MOST_SURE, Sentence, Word
from lexica import arrays, spelling, tagset
from lexica.arrays import Array
from lexica.errors import InputError
from lexica.readings import Reading

SHIPPED = Path(__file__).parents[1] / "shipped" / "names.npz"
NO_NAME = "O"
CLASSES = (*KINDS, NO_NAME)
EDGE = Reading("", tagset.AGDT.gap)
_LINKS = (",", "καί", "τε", "ἤ")
_DOUBT = 0.5
_TITLES = ("θεοσ", "κυριοσ", "πατηρ", "υιοσ", "πνευμα", "λογοσ", "βασιλευσ")

Gazetteer = Mapping[str, Sequence[int]]
"""By `entry`, how often a lemma is each of `CLASSES`."""


class Names:
    def __init__(self, own: Mapping[str, str] | None = None, path: Path = SHIPPED) -> None:
        """`own` gives one of `CLASSES` to lemmas, whatever their context."""
        self._own, self._path = own or {}, path

    @property
    def gazetteer(self) -> Gazetteer:
        return _opened(self._path)[0]

    def mark(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Give the words of tagged sentences their `entity`. A file's own names and decisions stay."""
        for sentence in sentences:
            words, found = sentence.words, {}
            for at, word in enumerate(words):
                lemma = (word.decided or word.prediction[0][0])[0]
                if word.entity_confidence == 1 or (word.entity and word.entity_confidence is None):
                    continue
                if word.entity_confidence:
                    word.entity, word.entity_confidence = "", None
                if lemma in self._own:
                    found[at] = self._own[lemma], MOST_SURE
                elif (may_be_name(lemma) or may_be_name(word.form)) and _is_candidate(words, at):
                    found[at] = self._classify(words, at)
            if found:
                spell_out(words, found)
            yield sentence

    def _classify(self, words: Sequence[Word], at: int) -> tuple[str, float]:
        gazetteer, weights = _opened(self._path)
        near = [
            words[n].reading or EDGE if 0 <= n < len(words) else EDGE for n in range(at - 2, at + 3)
        ]
        # The weak labels of a rare lemma are often all wrong, so the word is also judged without them.
        listed, unlisted = (
            sum(
                weights[name]
                for name in features(near, gazetteer, is_listed=view)
                if name in weights
            )
            for view in (True, False)
        )
        logits = (listed + _DOUBT * unlisted) / (1 + _DOUBT)
        odds = np.exp(logits)
        return CLASSES[odds.argmax()], min(round(float(odds.max() / odds.sum()), 2), MOST_SURE)


@lru_cache(maxsize=2)
def _opened(path: Path) -> tuple[Gazetteer, dict[str, Array]]:
    parts = arrays.Archive(path)
    weights = zip(arrays.to_json(parts["features"]), parts["weights"], strict=True)
    return arrays.to_json(parts["gazetteer"]), dict(weights)


def kind(typed: str) -> str:
    """One of `CLASSES`, from itself or its plain word."""
    for code, word in (*KINDS.items(), (NO_NAME, "none")):
        if typed.lower() in (code.lower(), word):
            return code
    raise InputError(
        f"“{typed}” is no kind of name. Choose from: {', '.join(KINDS.values())}, none."
    )


@lru_cache(maxsize=1 << 17)
def may_be_name(lemma: str) -> bool:
    """Not ΑΒΓ, the points of a figure."""
    return spelling.is_capitalised(lemma) and spelling.has_greek(lemma) and not lemma.isupper()


def entry(reading: Reading) -> str:
    return spelling.bare(spelling.key(spelling.headword(reading.lemma)))


def features(near: Sequence[Reading], gazetteer: Gazetteer, *, is_listed: bool) -> list[str]:
    """Of the middle one of five readings."""
    earlier, before, reading, after, later = near
    letters, grammar = entry(reading), tagset.words(reading.tag)
    pos, gender, number, case = (grammar.get(n, "") for n in ("pos", "gender", "number", "case"))
    governing = earlier if before.lemma == "ὁ" else before
    agrees = tagset.agree(governing.tag, reading.tag)
    found = [
        "always", f"{pos} {gender} {number}", f"{gender} {number}", f"{pos} {case}",
        f"before {_abstracted(before)}", f"after {_abstracted(after)}",
        f"governed by {_abstracted(governing)} {case}",
        f"{letters[-3:]} beside {_abstracted(governing)} {before.lemma == 'ὁ'} {agrees}",
        f"{pos} {gender} {number} after {tagset.words(after.tag)['pos']} {tagset.agree(reading.tag, after.tag)}",
        *(f"-{letters[-n:]} {about}" for n in (2, 3, 4, 5) for about in (pos, f"{gender} {number}")),
    ]  # fmt: skip
    # Places come in lists, and beside words such as πόλις and ποταμός.
    found += [f"near {_abstracted(other)}" for other in (earlier, before, after, later)]
    for between, other in ((before, earlier), (after, later)):
        listed = may_be_name(other.lemma) and gazetteer.get(entry(other))
        if listed and between.lemma in _LINKS:
            found.append(f"listed with {CLASSES[int(np.argmax(listed))]} {gender}")
    counts = gazetteer.get(letters, ()) if is_listed else ()
    if not (total := sum(counts)):
        return [*found, f"unlisted {pos} {gender} {number}"]
    for name, count in zip(CLASSES, counts, strict=True):
        if count:
            share = f"{name} {round(4 * count / total)}"
            found += [f"{share} {min(total.bit_length(), 4)}", f"{share} {pos} {gender} {number}"]
    return found


def spell_out(words: Sequence[Word], found: Mapping[int, tuple[str, float]]) -> None:
    """Mark beginnings and insides. Γάιος Ἰούλιος Καῖσαρ is one name, as its words agree."""
    for at, (name, chance) in found.items():
        word, before = words[at], words[at - 1]
        mine, other = word.reading or EDGE, before.reading or EDGE
        is_beside = at and mine.lemma != other.lemma and tagset.agree(mine.tag, other.tag)
        if is_beside and other.lemma == "Ζεύς":  # an epithet
            name = "PERS"
        if name != NO_NAME:
            goes_on = is_beside and before.entity[2:] == name != "GRP"
            word.entity, word.entity_confidence = f"{'I' if goes_on else 'B'}-{name}", chance


def _is_candidate(words: Sequence[Word], at: int) -> bool:
    """A capital that no stop or new line explains makes even a common noun a name: Ἥλιος."""
    word, before = words[at], words[at - 1]
    reading = word.reading or EDGE
    if word.form.isupper() and not all(
        w.form == w.form.upper() for w in words[max(at - 2, 0) : at + 3]
    ):
        return False
    return may_be_name(reading.lemma) or (
        at > 0
        and before.after == " "
        and spelling.has_greek(before.form)
        and tagset.words(reading.tag)["pos"] == "noun"
        and entry(reading) not in _TITLES
    )


def _abstracted(reading: Reading) -> str:
    return "a name" if may_be_name(reading.lemma) else reading.lemma
