"""Parsing forms that the lexicon does not list, as forms of the words that it knows."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

from lexica import accents, augment, grammar, preverbs, respelling, spelling
from lexica.accents import NO_ACCENT, Accent
from lexica.augment import Split
from lexica.grammar import Ending, Grammar, Stem, Tail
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
_PLAIN = 1.6
_CACHED = 1 << 12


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
        self._grammar, self._listed, self._lemma_count = (
            rules,
            lru_cache(_CACHED)(listed),
            lru_cache(_CACHED)(lemma_count),
        )

    def analyse(self, key: str) -> tuple[list[Entry], bool]:
        """The readings of a key, likeliest first, and whether one of them is straightforward."""
        letters = accents.skeleton(key)
        if len(letters) > LONGEST_WORD:
            return [], False
        accent = accents.accent_of(key)
        parses = list(self._parse(letters, accent, by_rule=False))
        if not any(p.cost < _PLAIN and self._lemma_count(p.lemma) for p in parses):
            parses = list(self._parse(letters, accent))
        for whole in respelling.restorations(key):
            found = list(self._as_listed(whole, 0, 0))
            parses += found or self._parse(whole, NO_ACCENT, extra=1.0)
        if min((parse.cost for parse in parses), default=_VARIANT) >= _VARIANT:
            parses += self._respelt(letters, deep=not parses)
        # A rare lemma that happens to fit may hide a word that no text has.
        sure = any(p.cost < _STRAIGHTFORWARD - (not self._lemma_count(p.lemma)) for p in parses)
        return self._ranked(parses), sure

    def _respelt(self, letters: str, *, deep: bool) -> Iterator[_Parse]:
        for number, (other, dialects) in enumerate(respelling.variants(letters)):
            found = list(self._as_listed(other, dialects, _VARIANT))
            if not found and deep and number < 2:
                found = [
                    p._replace(dialects=dialects or p.dialects)
                    for p in self._parse(other, NO_ACCENT, _VARIANT)
                ]
            yield from found

    def _as_listed(self, letters: str, dialects: int, cost: float) -> Iterator[_Parse]:
        for entry in self._listed(letters):
            rare = 0.0 if entry.occurrences else 1.0
            yield _Parse(entry.lemma, [entry.tag], dialects or entry.dialects, cost + rare)

    def _parse(
        self, letters: str, accent: Accent, extra: float = 0.0, *, by_rule: bool = True
    ) -> Iterator[_Parse]:
        """Without `by_rule` only the stems that the grammar lists are tried, which is much faster."""
        if spelling.ELISION in letters:
            return
        splits = augment.splits(letters)
        for whole, endings in self._grammar.cuts(letters):
            cut = len(letters) - len(whole)
            # Several rules may give one stem, and only the cheapest matters.
            if not (by_cost := list(self._stems(cut, splits, endings, by_rule))):
                continue
            by_cost.sort(key=lambda found: -found[2])
            for (stem, past), cost in {(stem, past): cost for stem, past, cost in by_cost}.items():
                as_found = Stem(whole, *stem[1:])
                for ending in (endings.past if past else endings).get(stem.inflection, ()):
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
        self, cut: int, splits: list[Split], tail: Tail, by_rule: bool
    ) -> Iterator[tuple[Stem, bool, float]]:
        """The stems that may stand before the tail, each with whether it shows an augment, and a cost."""
        for split in splits if tail.is_verbal else splits[:1]:
            if len(split.verb) <= cut:
                continue
            verb = split.verb[: len(split.verb) - cut]
            for stem, cost in self._stems_of(split, verb, tail, by_rule, plain=False):
                yield stem, stem.augmented, cost
            for letters in augment.unaugmented(verb) if tail.past else ():
                for stem, cost in (
                    self._stems_of(split, letters, tail, by_rule, plain=True) if letters else ()
                ):
                    yield stem, True, cost

    def _stems_of(
        self, split: Split, verb: str, tail: Tail, by_rule: bool, *, plain: bool
    ) -> list[tuple[Stem, float]]:
        """`plain` says that an augment has been taken off, so the ending must be a past one."""
        classes = tail.past if plain else tail
        joined = split.joined(verb)
        # A stem of weight 0 was learned from the treebanks alone.
        found = []
        for stem in self._grammar.stems(joined):
            fits = stem.inflection in classes and not (plain and stem.augmented)
            if fits and (stem.weight or self._lemma_count(stem.lemma)):
                found.append((stem, 1 / (1 + stem.weight)))
        for stem in self._grammar.stems(verb) if split.preverbs else ():
            if stem.kinds == "v" and stem.inflection in classes and not (plain and stem.augmented):
                lemma, cost = self._compound(split, stem.lemma)
                found.append((stem._replace(lemma=lemma), cost + 1 / (1 + stem.weight)))
        if not by_rule:
            return found
        if tail.is_verbal or "verb_adj1" in tail or "verb_adj2" in tail:
            found += self._derived(split, verb, joined, tail, perfect=False)
        for simple in augment.unreduplicated(verb) if tail.is_perfect else ():
            found += (
                self._derived(split, simple, split.joined(simple), tail, perfect=True)
                if simple
                else ()
            )
        return found

    def _derived(
        self, split: Split, verb: str, joined: str, tail: Tail, *, perfect: bool
    ) -> list[tuple[Stem, float]]:
        """Stems that no text has, but that follow from a known verb by rule."""
        verbs, stems = self._grammar.verbs, []
        shortest = self._grammar.beyond_any_verb(joined)
        if split.preverbs and shortest > 1:
            shortest = min(shortest, self._grammar.beyond_any_verb(verb))
        if shortest > grammar.LONGEST_STEM_END:
            return []
        for inflection, stem_end, lemma_end, _, share in tail.derivations(
            verb, perfect=perfect, shortest=shortest
        ):
            cut = -len(stem_end)
            if known := verbs.get(joined[:cut] + lemma_end):
                found = [(lemma, 0.0) for lemma in known]
            elif split.preverbs and (known := verbs.get(verb[:cut] + lemma_end)):
                found = [self._compound(split, lemma) for lemma in known]
            else:
                continue
            kinds = "v" if tail[inflection][0].tags[0][0] == "v" else "a"
            stems += [
                (Stem(joined, inflection, lemma, kinds), cost + _DERIVED - log(share) / 2)
                for lemma, cost in found
            ]
        return stems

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
        bonus = {
            lemma: log(0.3 + (self._lemma_count(lemma) or 0)) / 2.5
            for lemma in {p[0] for p in parses}
        }
        limit = min([p.cost - bonus[p.lemma] for p in parses], default=0) + _BEAM + 3.5
        for lemma, tags, dialects, cost in parses:
            if (cost := cost - bonus[lemma]) > limit:
                continue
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
