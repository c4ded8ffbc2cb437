"""Bringing what a model labelled, or another school, into the conventions of our gold."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from lexica import spelling
from lexica.readings import Entry, Reading
from lexica.tagset import ABSENT, AGDT
from training import treebanks
from training.treebanks import Example, Text

_UNINFLECTED = "bcdgir"
_LEAST_EVIDENCE = 5
_CLEAR = 0.8
_RELATION_SUFFIX = re.compile("_.*")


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


def converted(
    texts: Iterable[Text], gold: Sequence[Text], entries: Callable[[str], list[Entry]]
) -> list[Text]:
    """Texts in other conventions, with each word given our reading that says the same.

    A word for which that is not clear gets none. The trees are dropped, as their rules differ too.
    """
    usual, listed = _usual_starts(gold), cache(entries)

    @cache
    def ours(form: str, theirs: Reading | None, relation: str) -> Reading | None:
        if not theirs:
            return None
        lemma = spelling.headword(theirs.lemma)
        fitting = [
            entry for entry in listed(spelling.key(form)) if _says_the_same(entry.tag, theirs.tag)
        ]
        weights: Counter[Reading] = Counter()
        for entry in fitting:
            weight = (1 + 8 * entry.gold + entry.silver) * (30 if entry.lemma == lemma else 1)
            same = (entry.tag[0] == theirs.tag[0]) + (entry.tag[6] == theirs.tag[6] != ABSENT)
            start = usual.get((entry.lemma, _RELATION_SUFFIX.sub("", relation)), entry.tag[:2])
            weights[entry.reading] = weight * 4**same * (200 if start == entry.tag[:2] else 1)
        best = weights.most_common(1)
        return best[0][0] if best and best[0][1] >= _CLEAR * weights.total() else None

    def example(of: Example) -> Example:
        return Example(
            of.forms,
            list(map(ours, of.forms, of.readings, of.relations)),
            [None] * len(of.forms),
            [""] * len(of.forms),
        )

    return [Text(text.name, list(map(example, text.examples))) for text in texts]


def _says_the_same(ours: str, theirs: str) -> bool:
    if any((ours[0] == pos) != (theirs[0] == pos) for pos in "vl") or any(
        ours[at] != theirs[at] for at in (2, 3, 4, 7)
    ):
        return False
    genders = {ours[6], theirs[6]} - {ABSENT}
    voices = {ours[5], theirs[5]}
    return (
        (ours[0] != "v" or ours[1] == theirs[1])
        and (len(genders) < 2 or ("c" in genders and "n" not in genders))
        and (len(voices) < 2 or ("a" not in voices and (ours[3] not in "af" or "e" in voices)))
    )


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
