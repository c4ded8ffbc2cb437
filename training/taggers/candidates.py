"""A form's readings by tag, for the engines that choose a tag first and its lemma after."""

from collections import defaultdict
from collections.abc import Iterable
from math import log1p

from lexica import spelling
from lexica.lexicon import Lexicon
from lexica.readings import Reading, is_attic
from training.lemmatiser import Lemmatiser
from training.taggers import LEAST_PROBABILITY, Support

Scored = tuple[float, Reading, Support]


class Candidates:
    def __init__(self, form: str, lexicon: Lexicon, *, unaccented: bool) -> None:
        self.key, self._capital = spelling.key(form), spelling.is_capitalised(form)
        found = lexicon.find(self.key, unaccented=unaccented, capital=self._capital)
        self.counts: defaultdict[str, float] = defaultdict(float)
        """Of each tag. What a model labelled weighs less than what people did."""
        self.plausibility: defaultdict[str, float] = defaultdict(float)
        self._by_tag: defaultdict[str, list[Scored]] = defaultdict(list)
        for entry in found.entries:
            count = entry.gold + entry.silver / 4
            plausibility = entry.plausibility * (1 + is_attic(entry.dialects)) / 2
            self.counts[entry.tag] += count
            self.plausibility[entry.tag] = max(self.plausibility[entry.tag], plausibility)
            weight = (
                count + 0.01 * plausibility * (1 + log1p(lexicon.lemma_count(entry.lemma))) + 1e-9
            )
            self._by_tag[entry.tag].append((weight, entry.reading, Support.of(entry, found.match)))

    def ranked(
        self, tags: Iterable[tuple[str, float]], lemmatiser: Lemmatiser, choices: int
    ) -> list[Scored]:
        """Share the probability of each tag between its lemmas."""
        scored: list[Scored] = []
        for tag, probability in tags:
            if lemmas := self._by_tag.get(tag):
                total = sum([weight for weight, _, _ in lemmas])
                scored += [(probability * w / total, reading, why) for w, reading, why in lemmas]
            else:
                listed = [reading for of_tag in self._by_tag.values() for _, reading, _ in of_tag]
                reading = lemmatiser.reading(self.key, tag, listed, capital=self._capital)
                scored.append((probability, reading, Support.UNLISTED))
        best, *others = sorted(scored, reverse=True)[:choices]
        return [best, *[other for other in others if other[0] >= LEAST_PROBABILITY]]
