"""Parsing forms that the lexicon does not list, as forms of the words that it knows."""

from collections.abc import Callable, Iterator
from math import exp, log
from typing import NamedTuple

from lexica import accents, augment, grammar, preverbs, respelling, spelling
from lexica.accents import NO_ACCENT, Accent
from lexica.augment import Split
from lexica.grammar import Ending, Grammar, Stem
from lexica.readings import Dialect, Entry, Reading, is_attic

LONGEST_WORD = 48
MOST_READINGS = 24
# What each step of an analysis costs, as a natural logarithm of its odds.
_DERIVED = 1.0
_NEW_COMPOUND = 2.5
_NO_AUGMENT = 2.5
_WRONG_ACCENT = 4.0
_VARIANT = 3.0
_NOT_ATTIC = 0.7
_BEAM = 7.0
_STRAIGHTFORWARD = 2.5


class _Parse(NamedTuple):
    lemma: str
    tags: list[str]
    dialects: int
    cost: float


class Analyser:
    def __init__(
        self,
        rules: Grammar,
        listed: Callable[[str], list[Entry]],
        lemma_count: Callable[[str], int | None],
    ) -> None:
        """`listed` gives the entries of a skeleton, and `lemma_count` None for an unknown lemma."""
        self._grammar, self._listed, self._lemma_count = rules, listed, lemma_count

    def analyse(self, key: str) -> tuple[list[Entry], bool]:
        """The readings of a key, likeliest first, and whether one of them is straightforward."""
        letters = accents.skeleton(key)
        if len(letters) > LONGEST_WORD:
            return [], False
        parses = list(self._parse(letters, accents.accent_of(key)))
        for whole in respelling.restorations(key):
            found = list(self._as_listed(whole, 0, 0))
            parses += found or self._parse(whole, NO_ACCENT, extra=1.0)
        if min((parse.cost for parse in parses), default=_VARIANT) >= _VARIANT:
            parses += self._respelt(letters, deep=not parses)
        return self._ranked(parses), any(parse.cost < _STRAIGHTFORWARD for parse in parses)

    def _respelt(self, letters: str, *, deep: bool) -> Iterator[_Parse]:
        for number, (other, dialects) in enumerate(respelling.variants(letters)):
            found = list(self._as_listed(other, dialects, _VARIANT))
            if not found and deep and number < 3:
                found = [
                    p._replace(dialects=dialects or p.dialects)
                    for p in self._parse(other, NO_ACCENT, _VARIANT)
                ]
            yield from found

    def _as_listed(self, letters: str, dialects: int, cost: float) -> Iterator[_Parse]:
        for entry in self._listed(letters):
            rare = 0.0 if entry.occurrences else 1.0
            yield _Parse(entry.lemma, [entry.tag], dialects or entry.dialects, cost + rare)

    def _parse(self, letters: str, accent: Accent, extra: float = 0.0) -> Iterator[_Parse]:
        if spelling.ELISION in letters:
            return
        splits = augment.splits(letters)
        for whole, endings in self._grammar.cuts(letters):
            cut = len(letters) - len(whole)
            for stem, past, cost in self._stems(whole, cut, splits, endings):
                as_found = stem._replace(letters=whole)
                for ending in endings[stem.inflection]:
                    if past and not ending.is_past:
                        continue
                    total, dialects = cost + extra - log(ending.share) / 2, ending.dialects
                    if not past and ending.is_past:
                        total, dialects = (
                            total + _NO_AUGMENT,
                            Dialect.EPIC.value | Dialect.POETIC.value,
                        )
                    if accent.syllable and not _fits(accent, as_found, ending):
                        total += _WRONG_ACCENT
                    total += _NOT_ATTIC * (not is_attic(dialects)) + 1 / ending.support
                    yield _Parse(stem.lemma, grammar.tags_of(stem, ending), dialects, total)
        for split in splits[1:]:  # irregular verbs are listed form by form
            for entry in self._listed(split.verb):
                if entry.tag[0] == "v" and entry.occurrences:
                    lemma, cost = self._compound(split, entry.lemma)
                    yield _Parse(lemma, [entry.tag], entry.dialects, cost + extra + 1.5)

    def _stems(
        self, whole: str, cut: int, splits: list[Split], endings: dict[str, list[Ending]]
    ) -> Iterator[tuple[Stem, bool, float]]:
        """The stems that `whole` may be, each with whether it shows an augment, and a cost."""
        verbal = [of_class for of_class in endings.values() if of_class[0].tags[0][0] == "v"]
        may_be_past = any(ending.is_past for of_class in verbal for ending in of_class)
        for split in splits if verbal else splits[:1]:
            verb = split.verb[: len(split.verb) - cut] if len(split.verb) > cut else ""
            if not verb:
                continue
            options = [(verb, False)]
            if may_be_past:
                options += [(plain, True) for plain in augment.unaugmented(verb) if plain]
            for letters, past in options:
                for stem, cost in self._stems_of(split, letters, endings, plain=past):
                    yield stem, past or stem.augmented, cost

    def _stems_of(
        self, split: Split, verb: str, endings: dict[str, list[Ending]], *, plain: bool
    ) -> Iterator[tuple[Stem, float]]:
        joined = split.joined(verb)
        for stem in self._grammar.stems(joined):
            if stem.inflection in endings and not (plain and stem.augmented):
                # A stem of weight 0 was learned from the treebanks alone.
                if stem.weight or self._lemma_count(stem.lemma):
                    yield stem, 1 / (1 + stem.weight)
        if split.preverbs:
            for stem in self._grammar.stems(verb):
                if (
                    stem.kinds == "v"
                    and stem.inflection in endings
                    and not (plain and stem.augmented)
                ):
                    lemma, cost = self._compound(split, stem.lemma)
                    yield stem._replace(lemma=lemma), cost + 1 / (1 + stem.weight)
        yield from self._derived(split, verb, endings, perfect=False)
        for simple in augment.unreduplicated(verb):
            if simple:
                yield from self._derived(split, simple, endings, perfect=True)

    def _derived(
        self, split: Split, verb: str, endings: dict[str, list[Ending]], *, perfect: bool
    ) -> Iterator[tuple[Stem, float]]:
        """Stems that no text has, but that follow from a known verb by rule."""
        verbs, joined = self._grammar.verbs, ""
        for rule in self._grammar.derivations_of(verb):
            if rule.inflection not in endings or grammar.is_perfect(rule.inflection) != perfect:
                continue
            joined = joined or split.joined(verb)
            cut = -len(rule.stem_end)
            found = [(lemma, 0.0) for lemma in verbs.get(joined[:cut] + rule.lemma_end, ())]
            if split.preverbs and not found:
                simple = verbs.get(verb[:cut] + rule.lemma_end, ())
                found = [self._compound(split, lemma) for lemma in simple]
            for lemma, cost in found:
                kinds = "a" if endings[rule.inflection][0].tags[0][0] != "v" else "v"
                yield (
                    Stem(joined, rule.inflection, lemma, kinds),
                    cost + _DERIVED - log(rule.share) / 2,
                )

    def _compound(self, split: Split, simple: str) -> tuple[str, float]:
        lemma = simple
        for preverb in reversed(split.preverbs):
            lemma = preverbs.attach(preverb, lemma)
        if self._lemma_count(lemma) is not None:
            return lemma, 0.3
        return lemma, _NEW_COMPOUND + 0.7 * len(split.preverbs) - log(
            1 + (self._lemma_count(simple) or 0)
        ) / 4

    def _ranked(self, parses: list[_Parse]) -> list[Entry]:
        best: dict[Reading, tuple[float, int]] = {}
        for lemma, tags, dialects, cost in parses:
            cost -= log(0.3 + (self._lemma_count(lemma) or 0)) / 2.5
            for tag in tags:
                # The vocative mostly looks like the nominative, and the dual is rare.
                total = cost + 1.5 * (tag[7] == "v") + 2 * (tag[2] == "d")
                reading = Reading(lemma, tag)
                if reading not in best or total < best[reading][0]:
                    best[reading] = total, dialects
        ranked = sorted(best.items(), key=lambda item: item[1][0])[:MOST_READINGS]
        return [
            Entry(
                *reading, parsed=True, dialects=dialects, plausibility=exp(ranked[0][1][0] - cost)
            )
            for reading, (cost, dialects) in ranked
            if cost < ranked[0][1][0] + _BEAM
        ]


def _fits(accent: Accent, stem: Stem, ending: Ending) -> bool:
    expected = grammar.accent(stem, ending)
    if expected is None or expected == accent:
        return True
    # The length of α, ι and υ is often unknown, and a verb's accent never passes its augment.
    on_stem = accent.syllable > len(accents.nuclei(ending.letters))
    return on_stem and accent.syllable == 2 and (expected.syllable == 2 or ending.is_past)
