"""Compiling a lexicon from Morpheus's output and treebank counts."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from lexica import arrays, induction, spelling
from lexica.conventions import Conventions
from lexica.counts import Counts
from lexica.lexicon import FORMAT, Lexicon
from lexica.morpheus import Analysis
from lexica.progress import Progress, silent
from lexica.readings import Entry, Reading, either_dialect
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
        (
            analyses[key],
            {reading: 10 * gold + silver for reading, (gold, silver) in counts.of(key).items()},
        )
        for key in progress(shared, "Learning the conventions")
    )
    entries = {}
    for key in progress(sorted({*analyses, *counts}), "Merging readings"):
        parsed: dict[Reading, int] = {}
        for analysis in analyses.get(key, ()):
            for reading in conventions.readings(analysis):
                labels = parsed.get(reading, analysis.dialects)
                parsed[reading] = either_dialect(labels, analysis.dialects)
        if merged := _merge(parsed, counts.of(key)):
            entries[key] = merged
    entries = _without_unaccented_slips(entries)
    grammar = induction.induce(analyses, conventions, entries, progress)
    about = {"format": np.array(FORMAT), "documents": arrays.from_json(sorted(counts.documents))}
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
