"""Building a whole lexicon: its table and grammar, and the parts that are learned on top."""

from collections.abc import Iterable

from lexica import build, translation
from lexica.lexicon import Lexicon
from lexica.morpheus import Analysis
from lexica.progress import Progress, silent
from training import guessing, harmonising, treebanks
from training.taggers import Material


def lexicon(
    parses: Iterable[tuple[str, list[Analysis]]], material: Material, progress: Progress = silent
) -> Lexicon:
    harmonising.harmonise(material.silver, material.gold)
    harmonising.drop_homonym_digits(material.agdt)
    built = build.build(parses, treebanks.count([*material.gold, *material.silver]), progress)
    parts = {
        **built.parts,
        **guessing.train(guessing.Vocabulary(built.table, built.grammar), built.grammar, progress),
    }
    if material.agdt:
        parts |= translation.learn(built.table, treebanks.count(material.agdt))
    return Lexicon.of(parts)
