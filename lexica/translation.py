"""The lexicon's readings in the conventions of Perseus and Arethusa."""

from functools import lru_cache

from lexica import arrays
from lexica.conventions import GENDER, POS, TENSE, VOICE, Conventions
from lexica.counts import Counts
from lexica.errors import InputError
from lexica.morpheus import Analysis
from lexica.readings import Entry, Reading
from lexica.table import FormTable
from lexica.tagset import ABSENT

OURS, PERSEUS, UD = CONVENTIONS = ("glaux", "agdt", "ud")
"""In the last, a model has the tags of its own treebank, and no use for our lexicon."""
_PREFIX = "agdt_"


class Translation:
    """What a treebank in the other conventions attests, and a mapping for everything else."""

    def __init__(self, parts: arrays.Arrays) -> None:
        self.parts = {n.removeprefix(_PREFIX): parts[n] for n in parts if n.startswith(_PREFIX)}
        if not self.parts:
            raise InputError("This lexicon has no AGDT conventions. Build it with `--agdt FILE`.")
        self.table = FormTable(self.parts)
        conventions = Conventions.from_json(arrays.to_json(self.parts["votes"]))
        self._readings = lru_cache(1 << 17)(lambda *ours: conventions.readings(_analysis(*ours)))

    def translate(self, entries: list[Entry]) -> list[Entry]:
        """Our counts become silver ones, shared between the readings that an entry may be."""
        translated = []
        for entry in entries:
            readings = self._readings(entry.lemma, entry.tag)
            share = -(-entry.occurrences // max(len(readings), 1))
            translated += [
                entry._replace(lemma=lemma, tag=tag, gold=0, silver=share)
                for lemma, tag in readings
            ]
        return translated


def learn(table: FormTable, counts: Counts) -> dict[str, arrays.Array]:
    """The translation's part of a lexicon file, from a treebank in the other conventions."""
    attested = {key: {r: gold for r, (gold, _) in counts.of(key).items()} for key in sorted(counts)}
    conventions = Conventions(
        ([_analysis(*entry.reading) for entry in _usual(table.entries(key))], readings)
        for key, readings in attested.items()
    )
    parts = {
        **FormTable.compile({key: _entries(of_key) for key, of_key in attested.items()}).parts,
        "votes": arrays.from_json(conventions.to_json()),
        "documents": arrays.from_json(sorted(counts.documents)),
    }
    return {_PREFIX + name: array for name, array in parts.items()}


def _entries(counts: dict[Reading, int]) -> list[Entry]:
    return sorted((Entry(*reading, gold) for reading, gold in counts.items()), key=Entry.rank)


def _usual(entries: list[Entry]) -> list[Entry]:
    least = sum(entry.occurrences for entry in entries) / 50
    return [entry for entry in entries if entry.occurrences >= least]


def _analysis(lemma: str, tag: str) -> Analysis:
    """One of our readings, with the letters that the other conventions may have in each place."""
    letters = [letter.strip(ABSENT) for letter in tag]
    letters[POS] = "v" * (tag[POS] == "v")
    if tag[VOICE] in "mp":
        letters[VOICE] += "e" if tag[TENSE] in "aft" else "mpe".replace(tag[VOICE], "")
    if tag[GENDER] == "c":
        letters[GENDER] = "mf" + ABSENT
    return Analysis(lemma, tuple(letters), tag[POS] + tag[TENSE], 0, "")
