"""What a project or a model adds to the compiled lexicon, and what it hides."""

from collections import Counter
from collections.abc import Iterable

from lexica.readings import Entry, Reading
from lexica.spelling import bare


class Additions:
    def __init__(
        self, entries: Iterable[tuple[str, Entry]] = (), hidden: Iterable[tuple[str, Reading]] = ()
    ) -> None:
        """Both are pairs of a key and what is added to it, or hidden from it."""
        self.entries, self.hidden = list(entries), set(hidden)
        self.lemmas: Counter[str] = Counter()
        self._by_key: dict[str, list[Entry]] = {key: [] for key, _ in self.hidden}
        self._by_letters: dict[str, list[str]] = {}
        for key, entry in self.entries:
            self._by_key.setdefault(key, []).append(entry)
            self.lemmas[entry.lemma] += entry.occurrences
        for key in self._by_key:
            self._by_letters.setdefault(bare(key), []).append(key)

    def __or__(self, other: "Additions") -> "Additions":
        if not self._by_key:
            return other
        return Additions(self.entries + other.entries, self.hidden | other.hidden)

    def __contains__(self, key: str) -> bool:
        return key in self._by_key

    def of(self, key: str) -> list[Entry]:
        return self._by_key.get(key, [])

    def visible(self, key: str, entries: list[Entry]) -> list[Entry]:
        return (
            [e for e in entries if (key, e.reading) not in self.hidden] if self.hidden else entries
        )

    def spellings(self, letters: str) -> list[str]:
        return self._by_letters.get(letters, [])

    def keys_of(self, lemma: str) -> list[str]:
        return [key for key, entry in self.entries if entry.lemma == lemma]
