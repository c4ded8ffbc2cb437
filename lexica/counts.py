"""How often each form has each reading in some texts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexica.readings import Reading


def _by_key() -> defaultdict[str, Counter[Reading]]:
    return defaultdict(Counter)


@dataclass
class Counts:
    gold: defaultdict[str, Counter[Reading]] = field(default_factory=_by_key)
    """Labelled by people."""
    silver: defaultdict[str, Counter[Reading]] = field(default_factory=_by_key)
    """Labelled by a model."""
    lemmas: Counter[str] = field(default_factory=Counter)
    documents: set[str] = field(default_factory=set)

    def add(self, key: str, reading: Reading, count: int = 1, *, silver: bool = False) -> None:
        (self.silver if silver else self.gold)[key][reading] += count
        self.lemmas[reading.lemma] += count

    def __contains__(self, key: str) -> bool:
        return key in self.gold or key in self.silver

    def __iter__(self) -> Iterator[str]:
        return iter(self.gold.keys() | self.silver.keys())

    def of(self, key: str) -> dict[Reading, tuple[int, int]]:
        """The gold and the silver count of each reading of a key."""
        gold, silver = self.gold.get(key, _NONE), self.silver.get(key, _NONE)
        return {reading: (gold[reading], silver[reading]) for reading in (*gold, *silver)}


_NONE: Counter[Reading] = Counter()
