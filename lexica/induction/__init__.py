"""Inducing a grammar from Morpheus's output and the treebanks."""

from collections.abc import Mapping, Sequence

from lexica.conventions import Conventions
from lexica.grammar import Ending, Grammar, Stem
from lexica.induction import cutting, derivations, evidence, tables, unparsed
from lexica.morpheus import Analysis
from lexica.progress import Progress, silent
from lexica.readings import Entry


def induce(
    analyses: Mapping[str, list[Analysis]],
    conventions: Conventions,
    entries: Mapping[str, Sequence[Entry]],
    progress: Progress = silent,
) -> Grammar:
    """`analyses` are Morpheus's and `entries` the lexicon's, both by key."""
    stems: list[Stem] = []
    endings: list[Ending] = []
    by_class = evidence.gather(analyses, conventions, entries)
    for inflection, words in progress(by_class.items(), "Inducing inflection classes"):
        of_stems, of_endings = tables.tabulate(inflection, cutting.cut(words), conventions)
        stems += of_stems
        endings += of_endings
    stems += derivations.missing_unaugmented(stems)
    rules = derivations.learn(stems)
    stems += unparsed.stems(Grammar.compile(stems, endings, rules), entries)
    return Grammar.compile(stems, endings, rules)
