"""The readings that annotated files give."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from corpora.formats.source import Source
from lexica import betacode, preverbs, spelling
from lexica.readings import Reading
from lexica.tagset import AGDT

BLANK = ("", "_")


def decoder(forms: Iterable[str]) -> Callable[[str], str]:
    """What turns the forms and lemmas of a file into Greek letters, to judge by its first forms."""
    return betacode.to_unicode if betacode.looks_like_betacode(" ".join(forms)) else str


def reading(form: str, lemma: str, tag: str, source: Source, place: str | int) -> Reading | None:
    """A file's lemma and tag as a reading. If either is blank or the tag is bad, there is none."""
    if tag == AGDT.punctuation or (tag[:1] == "u" and not AGDT.fault(tag)):
        return Reading(spelling.compose(form), AGDT.punctuation)
    given, fault = _clean(lemma, tag)
    if fault:
        where = source.place(place) if isinstance(place, int) else f"{source.name}, {place}"
        source.report.problems.append(
            f"{where}: {form} has the tag {tag}, which is not used: {fault}."
        )
    elif given and "-" in lemma and "-" not in given.lemma:
        source.report.repaired("hyphenated lemmas joined", f"{lemma} → {given.lemma}")
    return given


@lru_cache(maxsize=1 << 18)
def _clean(lemma: str, tag: str) -> tuple[Reading | None, str | None]:
    tag = tag.strip().replace("_", "-")
    if len(tag) == len(AGDT.features) and tag.endswith("p"):  # the positive degree goes unsaid
        tag = tag[:-1] + "-"
    if not tag.strip("-"):
        return None, None
    if fault := AGDT.fault(tag):
        return None, fault
    if lemma.strip() in BLANK:
        return None, None
    return Reading(_in_one_piece(spelling.clean_lemma(lemma)), tag), None


def _in_one_piece(lemma: str) -> str:
    """ἐκβάλλω for ἐκ-βάλλω, and συμπαραλαμβάνω for σύν,παρά-λαμβάνω."""
    *before, whole = re.split("[-,]", lemma)
    if not before or not all(map(spelling.has_greek, (*before, whole))):
        return lemma
    for part in reversed(before):
        letters = spelling.bare(part)
        preverb = preverbs.named(letters)
        whole = preverbs.attach(preverb, whole) if preverb else part + whole
    return whole
