"""Bringing what a model labelled into the conventions of what people labelled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from lexica import spelling
from lexica.readings import Reading
from lexica.tagset import AGDT
from training import treebanks
from training.treebanks import Example, Text

_UNINFLECTED = "bcdgir"
_LEAST_EVIDENCE = 5


def harmonise(silver: Sequence[Text], gold: Sequence[Text]) -> None:
    """Rewrite the readings of `silver`.

    The two differ in the class of little words, which follows from lemma and relation (καί is an
    adverb where it is AuxZ), in which pronouns have a person, and in the names of some lemmas.
    """
    if not silver:
        return
    usual = _usual_starts(gold)
    renamed = _renamed(silver, gold)

    @cache
    def rewritten(reading: Reading, start: str | None) -> Reading:
        tag = (
            reading.tag
            if start in (None, reading.tag[:2])
            else AGDT.trim(AGDT.split(f"{start}{reading.tag[2:]}"))
        )
        return Reading(renamed.get((reading.lemma, reading.tag[0]), reading.lemma), tag)

    for example, at, reading in _readings(silver):
        context = _context(reading, example.relations[at])
        example.readings[at] = rewritten(reading, usual.get(context) if context else None)


def drop_homonym_digits(texts: Iterable[Text]) -> None:
    """The AGDT's annotators number a lemma at times and at times not, so the digits teach nothing."""
    for example, at, (lemma, tag) in _readings(texts):
        if (headword := spelling.headword(lemma)) != lemma:
            example.readings[at] = Reading(headword, tag)


def _usual_starts(gold: Iterable[Text]) -> dict[tuple[str, str], str]:
    """The part of speech and person that people mostly give in each context."""
    votes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for example, at, reading in _readings(gold):
        if context := _context(reading, example.relations[at]):
            votes[context][reading.tag[:2]] += 1
    return {
        context: tags.most_common(1)[0][0]
        for context, tags in votes.items()
        if tags.total() >= _LEAST_EVIDENCE
    }


def _renamed(silver: Sequence[Text], gold: Sequence[Text]) -> dict[tuple[str, str], str]:
    """For lemmas that people never use, with their part of speech, what people call the same forms."""
    by_people, by_model = treebanks.count(gold), treebanks.count(silver)
    votes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for key, readings in by_model.silver.items():
        for lemma, tag in readings:
            if not by_people.lemmas[lemma]:
                votes[lemma, tag[0]].update(
                    r.lemma for r in by_people.gold.get(key, ()) if r.tag == tag
                )
                if lemma.endswith("έω") and by_people.lemmas[attic := lemma[:-2] + "άω"] >= 20:
                    votes[lemma, tag[0]][attic] += 2  # τιμέω is Ionic for τιμάω
    return {
        (lemma, pos): other
        for (lemma, pos), others in votes.items()
        for other, times in others.most_common(1)
        if times >= max(0.7 * others.total(), 4 if other.lower() == lemma.lower() else 2)
    }


def _context(reading: Reading, relation: str) -> tuple[str, str] | None:
    if reading.tag[0] in _UNINFLECTED:
        return reading.lemma, relation
    return (reading.lemma, "pronoun") if reading.tag[0] == "p" else None


def _readings(of: Iterable[Text]) -> Iterator[tuple[Example, int, Reading]]:
    for text in of:
        for example in text.examples:
            for at, reading in enumerate(example.readings):
                if reading:
                    yield example, at, reading
