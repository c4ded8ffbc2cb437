"""How the stems of a word follow from its lemma: λύω has λυσ-, λυθ- and λελυκ-."""

from collections import Counter
from collections.abc import Iterable, Iterator

from lexica import accents, augment, grammar
from lexica.grammar import LONGEST_STEM_END, Derivation, Stem
from lexica.spelling import shared_length

_LEAST_SUPPORT = 2


def learn(stems: Iterable[Stem]) -> list[Derivation]:
    support: Counter[tuple[str, str, str]] = Counter()
    lemma_ends: Counter[tuple[str, str]] = Counter()
    for stem in stems:
        if stem.augmented:
            continue
        lemma, letters = accents.skeleton(stem.lemma), stem.letters
        if grammar.is_perfect(stem.inflection):
            letters = _nearest(_undone(letters, reduplication=True), lemma) or letters
        lemma_ends.update((stem.inflection, lemma[-length:]) for length in range(1, len(lemma) + 1))
        # A rule keeps the last letter that lemma and stem share, as its context.
        start = shared_length(lemma, letters) - 1
        if start >= 1 and len(letters) - start <= LONGEST_STEM_END:
            support[stem.inflection, letters[start:], lemma[start:]] += 1
    return [
        Derivation(*rule, count, round(count / (lemma_ends[rule[0], rule[2]] + 1), 4))
        for rule, count in sorted(support.items())
        if count >= _LEAST_SUPPORT
    ]


def missing_unaugmented(stems: list[Stem]) -> list[Stem]:
    """The plain stems of tenses that occur with the augment only."""
    known = {(stem.lemma, stem.inflection) for stem in stems if not stem.augmented}
    found = []
    for stem in stems:
        if stem.augmented and (stem.lemma, stem.inflection) not in known:
            options = _undone(stem.letters, reduplication=False)
            if letters := _nearest(options, accents.skeleton(stem.lemma)):
                found.append(stem._replace(letters=letters, augmented=False))
    return found


def _undone(letters: str, *, reduplication: bool) -> Iterator[str]:
    undo = augment.unreduplicated if reduplication else augment.unaugmented
    for split in augment.splits(letters):
        yield from (split.joined(plain) for plain in undo(split.verb) if plain)


def _nearest(options: Iterable[str], lemma: str) -> str:
    return max(options, key=lambda letters: shared_length(letters, lemma), default="")
