"""Compiling a lexicon from Morpheus's output and treebank counts."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from lexica import arrays, induction, spelling
from lexica.conventions import Conventions
from lexica.counts import Counts
from lexica.errors import InputError
from lexica.lexicon import FORMAT, Lexicon
from lexica.morpheus import Analysis
from lexica.progress import Progress, silent
from lexica.readings import Entry, Reading
from lexica.table import FormTable

# A reading that only a model gave, this rarely, and that Morpheus does not allow, is a slip.
_LEAST_SILVER_SHARE = 0.004


def build(
    parses: Iterable[tuple[str, list[Analysis]]], counts: Counts, progress: Progress = silent
) -> Lexicon:
    analyses: defaultdict[str, list[Analysis]] = defaultdict(list)
    for form, of_form in progress(parses, "Reading Morpheus's output"):
        analyses[spelling.key(form)] += of_form
    shared = [key for key in analyses if key in counts]
    conventions = Conventions(
        (analyses[key], {r: 10 * gold + silver for r, (gold, silver) in counts.of(key).items()})
        for key in progress(shared, "Learning the conventions")
    )
    entries = {}
    for key in progress(sorted({*analyses, *counts}), "Merging readings"):
        parsed = _with_diaeresis(key, conventions.parsed(analyses.get(key, ())), counts)
        if merged := _merge(parsed, counts.of(key)):
            entries[key] = merged
    if not entries:
        raise InputError("These files have no reading to put in a lexicon.")
    entries = _without_unaccented_slips(entries)
    grammar = induction.induce(analyses, conventions, entries, progress)
    about = {
        "format": np.array(FORMAT),
        "documents": arrays.from_json(sorted(counts.documents)),
        "votes": arrays.from_json(conventions.to_json()),
    }
    return Lexicon.of({**about, **FormTable.compile(entries).parts, **grammar.parts})


def _without_unaccented_slips(entries: dict[str, list[Entry]]) -> dict[str, list[Entry]]:
    """Drop a model's guesses at stray unaccented forms, which would hide the accented words."""
    accented = {spelling.bare(key) for key in entries if spelling.has_accent(key)}
    return {
        key: of_key
        for key, of_key in entries.items()
        if spelling.has_accent(key)
        or spelling.bare(key) not in accented
        or any(entry.parsed or entry.gold for entry in of_key)
    }


def _with_diaeresis(key: str, parsed: dict[Reading, int], counts: Counts) -> dict[Reading, int]:
    """A headword that no treebank has in this spelling keeps the diaeresis that Morpheus drops."""
    plain = spelling.without_diaeresis(key)
    if plain == key or key in counts:
        return parsed
    return {Reading(key if lemma == plain else lemma, tag): d for (lemma, tag), d in parsed.items()}


def _merge(parsed: dict[Reading, int], counted: dict[Reading, tuple[int, int]]) -> list[Entry]:
    least = _LEAST_SILVER_SHARE * sum(map(sum, counted.values()))
    entries = [
        Entry(*reading, *counted.get(reading, (0, 0)), reading in parsed, parsed.get(reading, 0))
        for reading in {**counted, **parsed}
    ]
    kept = [
        entry
        for entry in entries
        if entry.parsed
        or entry.gold
        or (entry.silver >= least and spelling.is_well_formed(entry.lemma))
    ]
    return sorted(kept, key=Entry.rank)
