"""Evidence from a corpus: which forms of a proposed paradigm occur, and how often."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from math import log1p, sqrt

from lexica import accents, grammar
from lexica.accents import Accent
from lexica.grammar import Grammar
from lexica.guesser.proposals import Proposal

FEATURES = 11
_MOST_FORMS = 300


class Corpus:
    """Forms and their frequencies, with no labels."""

    def __init__(self, counts: Mapping[str, int], rules: Grammar) -> None:
        self._counts, self._grammar = counts, rules
        self._forms: defaultdict[str, list[tuple[Accent, int]]] = defaultdict(list)
        for key, count in counts.items():
            self._forms[accents.skeleton(key)].append((accents.accent_of(key), count))
        self._sorted = sorted(self._forms)
        self._expected: dict[str, dict[str, float]] = {}

    def features(self, proposal: Proposal) -> list[float]:
        stem = proposal.stem
        expected = self._expected_shares(stem.inflection)
        start = bisect_left(self._sorted, stem.letters)
        end = bisect_left(self._sorted, stem.letters + "\U0010ffff", start)
        if end - start > _MOST_FORMS:
            endings = [ending for ending in expected if stem.letters + ending in self._forms]
        else:
            endings = [form[len(stem.letters) :] for form in self._sorted[start:end]]
        found: Counter[str] = Counter()
        misaccented = 0
        for ending in endings:
            if ending in expected:
                of_class = self._grammar.by_letters[ending][stem.inflection]
                wanted = {grammar.accent(stem, option) for option in of_class}
                for accent, count in self._forms[stem.letters + ending]:
                    if accent in wanted or stem.kinds == "v":
                        found[ending] += count
                    else:
                        misaccented += 1
        total = found.total()
        lemma = self._counts.get(stem.lemma, 0)
        return [
            lemma > 0,
            log1p(lemma) / 3,
            accents.skeleton(stem.lemma) in self._forms,
            log1p(len(found)),
            log1p(total) / 3,
            log1p(misaccented),
            log1p(end - start) / 2,
            len(found) / max(end - start, 1),
            sum(expected[ending] for ending in found),
            # Bhattacharyya's coefficient: 1 where the endings are spread as in the class at large.
            sum(sqrt(expected[ending] * count / total) for ending, count in found.items()),
            log1p(len(self._sorted)) / 10,
        ]

    def _expected_shares(self, inflection: str) -> dict[str, float]:
        if inflection not in self._expected:
            support: dict[str, int] = {}
            for ending in self._grammar.by_inflection[inflection]:
                support[ending.letters] = max(support.get(ending.letters, 0), ending.support)
            total = sum(support.values())
            self._expected[inflection] = {letters: n / total for letters, n in support.items()}
        return self._expected[inflection]
