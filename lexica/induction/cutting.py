"""Cutting the forms of an inflection class into stems and endings.

As a grammar does, this starts from a model word, whose stem is what all its forms share. Its
endings reveal the stems of other words, and their other forms reveal more endings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lexica.induction.evidence import Cell, Form, Word, WordId
from lexica.readings import is_attic
from lexica.spelling import shared_length

_CANDIDATE_MODELS = 30
_ROUNDS = 3
_LONGEST_ENDING = 12

_Endings = Mapping[Cell, Mapping[str, int]]


class Cut(NamedTuple):
    word: WordId
    stem: str
    ending: str
    cell: Cell
    form: Form


def cut(words: Mapping[WordId, Word]) -> list[Cut]:
    endings: _Endings = _model_endings(words)
    for _ in range(_ROUNDS):
        seen: defaultdict[Cell, Counter[str]] = defaultdict(Counter)
        for name, word in words.items():
            for found in _cut_word(name, word, endings, explore=True):
                seen[found.cell][found.ending] += 1
        endings = {cell: _credible(counts, len(words)) for cell, counts in seen.items()}
    return [found for item in words.items() for found in _cut_word(*item, endings, explore=False)]


def _model_endings(words: Mapping[WordId, Word]) -> _Endings:
    """The endings of the well-attested word that agrees best with the others."""
    attic = (
        [at for at, form in word.items() if is_attic(form.dialects)] for word in words.values()
    )
    candidates = []
    for forms in sorted(filter(None, attic), key=len, reverse=True)[:_CANDIDATE_MODELS]:
        if shared := shared_length(*(letters for letters, _ in forms)):
            candidates.append({(cell, letters[shared:]) for letters, cell in forms})
    votes = Counter(pair for candidate in candidates for pair in candidate)
    model = max(candidates, key=lambda pairs: sum(votes[pair] for pair in pairs), default=set())
    endings: defaultdict[Cell, dict[str, int]] = defaultdict(dict)
    for cell, ending in sorted(model):
        endings[cell][ending] = votes[cell, ending]
    return endings


def _credible(counts: Counter[str], words: int) -> dict[str, int]:
    """An ending on a single word is an irregularity, unless the cell or the class is that rare."""
    least = 1 if words < 20 or max(counts.values()) < 4 else 2
    return {ending: count for ending, count in counts.items() if count >= least}


def _cut_word(name: WordId, word: Word, endings: _Endings, *, explore: bool) -> Iterator[Cut]:
    """Give each form the stem that explains most of the word. `explore` allows new endings."""
    options: dict[tuple[str, Cell], list[str]] = {}
    votes: defaultdict[str, float] = defaultdict(float)
    for letters, cell in word:
        options[letters, cell] = stems = []
        for ending, support in endings.get(cell, {}).items():
            if letters.endswith(ending) and len(ending) < len(letters):
                stems.append(stem := letters[: len(letters) - len(ending)])
                votes[stem] += 1 + support * 1e-5
    likeliest = sorted(votes, key=votes.__getitem__, reverse=True)
    for (letters, cell), stems in options.items():
        if explore and not stems:
            stems = [
                stem
                for stem in likeliest[:2]
                if letters.startswith(stem) and len(letters) - len(stem) <= _LONGEST_ENDING
            ]
        if stems:
            stem = max(stems, key=votes.__getitem__)
            yield Cut(name, stem, letters[len(stem) :], cell, word[letters, cell])
