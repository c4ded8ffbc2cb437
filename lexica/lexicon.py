"""Every reading that a form can have."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache, cached_property
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from lexica import arrays, respelling, spelling
from lexica.additions import Additions
from lexica.analyser import Analyser
from lexica.conventions import Conventions
from lexica.counts import Counts
from lexica.errors import InputError
from lexica.grammar import Grammar
from lexica.guesser import Guesser
from lexica.readings import Entry, Reading, Source, either_dialect
from lexica.table import FormTable
from lexica.translation import CONVENTIONS, OURS, PERSEUS, UD, Translation

FORMAT = 1
SHIPPED = Path(__file__).parent / "data" / "lexicon.npz"
_MOST_GUESSES = 4
_KNOWN_LEMMA = 4
_COMMON = 30


class Match(IntEnum):
    """How a form was found."""

    NONE = 0
    EXACT = 1
    IGNORING_ACCENTS = 2
    ANALYSED = 3
    GUESSED = 4


class Found(NamedTuple):
    entries: list[Entry]
    match: Match


@dataclass(frozen=True)
class Lexicon:
    parts: arrays.Arrays
    table: FormTable
    grammar: Grammar
    guesser: Guesser
    additions: Additions = field(default_factory=Additions)
    left_out: Counts | None = None
    translation: Translation | None = None
    conventions: str = OURS

    @classmethod
    def of(cls, parts: arrays.Arrays) -> "Lexicon":
        grammar = Grammar(parts)
        return cls(parts, FormTable(parts), grammar, Guesser(grammar, parts))

    @classmethod
    def open(cls, path: Path = SHIPPED) -> "Lexicon":
        parts = arrays.Archive(path)
        if "format" not in parts or parts["format"] != FORMAT:
            raise InputError(f"{path} is not a lexicon that this version of the workbench reads.")
        return cls.of(parts)

    def save(self, path: Path) -> None:
        arrays.save(path, self.parts)

    @property
    def documents(self) -> Collection[str]:
        """The names of the documents that were counted."""
        parts = self.translation.parts if self.translation else self.parts
        return set() if self.conventions == UD else set(arrays.to_json(parts["documents"]))

    def in_conventions(self, name: str) -> "Lexicon":
        """The lexicon with the tags and lemmas of one of `CONVENTIONS`."""
        if name not in CONVENTIONS:
            raise InputError(f"“{name}” are no conventions. Choose from: {', '.join(CONVENTIONS)}.")
        table = FormTable.compile({}) if name == UD else self.table
        translation = Translation(self.parts) if name == PERSEUS else None
        return replace(self, table=table, translation=translation, conventions=name)

    def morpheus_conventions(self) -> Conventions:
        """What brings further output of Morpheus into this lexicon's conventions."""
        return Conventions.from_json(arrays.to_json(self.parts["votes"]))

    def plus(self, additions: Additions) -> "Lexicon":
        return replace(self, additions=self.additions | additions)

    def without(self, counts: Counts) -> "Lexicon":
        """The lexicon as it would be had these texts not been counted."""
        return replace(self, left_out=counts)

    def lemma_count(self, lemma: str) -> int:
        count = self.table.lemma_counts.get(lemma, 0) + self.additions.lemmas.get(lemma, 0)
        if self.translation:
            count += self.translation.table.lemma_counts.get(lemma, 0)
        return max(count - self.left_out.lemmas[lemma], 0) if self.left_out else count

    def lookup(self, form: str) -> Found:
        """The readings of a word as it is printed."""
        return self.find(spelling.key(form), capital=spelling.is_capitalised(form))

    def find(self, key: str, *, unaccented: bool = False, capital: bool = False) -> Found:
        """The readings of a key, likeliest first.

        `unaccented` says that its text has no accents. `capital` matters to guesses alone.
        """
        if not unaccented and (entries := self.listed(key)):
            return Found(entries, Match.EXACT)
        if not spelling.has_greek(key):
            return Found(self.listed(key), Match.EXACT if self.listed(key) else Match.NONE)
        loose = _pool(e for letters in spelling.bare_variants(key) for e in self._spelt(letters))
        if (loose and not spelling.has_accent(key)) or self.conventions == UD:
            return Found(loose, Match.IGNORING_ACCENTS if loose else Match.NONE)
        analysed, sure = self.analyser.analyse(key)
        analysed = self._translated(analysed)
        entries = analysed + [
            Entry(e.lemma, e.tag, plausibility=0.1 * bool(analysed) or 1) for e in loose
        ]
        if not sure and not capital and not loose:
            entries += self._mended(key)
        if not sure or capital:
            entries += self._translated(
                self._guesses(key, capital=capital, weight=0.1 if sure else 1)
            )
        entries = self.additions.visible(key, _pool(entries))
        if analysed or loose:
            return Found(entries, Match.ANALYSED if analysed else Match.IGNORING_ACCENTS)
        return Found(entries, Match.GUESSED if entries else Match.NONE)

    def listed(self, key: str) -> list[Entry]:
        """The readings that are recorded for a key, with no analysis."""
        entries = self.table.entries(key)
        if self.translation:
            entries = _pool([*self.translation.table.entries(key), *self._translated(entries)])
        if key in self.additions:
            entries = self.additions.visible(key, _pool([*self.additions.of(key), *entries]))
        if self.left_out and key in self.left_out:
            entries = _discount(entries, self.left_out.of(key))
            # Morpheus was run on other texts too, which have about a quarter of such forms.
            if not any(entry.occurrences for entry in entries) and crc32(key.encode()) % 4:
                return []
        return entries

    def forms(self, lemma: str) -> list[tuple[str, Entry]]:
        """The listed keys of a lemma, each with its entries for that lemma."""
        translated = self.translation.table.keys_of(lemma) if self.translation else ()
        keys = dict.fromkeys(
            [*self.table.keys_of(lemma), *translated, *self.additions.keys_of(lemma)]
        )
        return [(key, entry) for key in keys for entry in self.listed(key) if entry.lemma == lemma]

    def lemmas_like(self, letters: str, most: int) -> list[str]:
        """The lemmas whose bare letters begin so: an exact match first, and then the commonest."""
        start = bisect_left(self._by_letters, (letters,))
        end = bisect_left(self._by_letters, (letters + "\U0010ffff",))
        best = nlargest(
            most,
            self._by_letters[start:end],
            key=lambda p: (p[0] == letters, self.lemma_count(p[1])),
        )
        return [lemma for _, lemma in best]

    @cached_property
    def _by_letters(self) -> list[tuple[str, str]]:
        translated = self.translation.table.lemmas if self.translation else ()
        lemmas = list({*self.table.lemmas, *translated, *self.additions.lemmas})
        return sorted(
            zip(spelling.bare("\n".join(lemmas).lower()).split("\n"), lemmas, strict=False)
        )

    @cached_property
    def analyser(self) -> Analyser:
        if self.translation:
            return replace(self, translation=None, additions=Additions(), left_out=None).analyser
        return Analyser(
            self.grammar, lambda letters: self._spelt(spelling.bare(letters)), self._count_if_known
        )

    def _translated(self, entries: list[Entry]) -> list[Entry]:
        return self.translation.translate(entries) if self.translation else entries

    def _count_if_known(self, lemma: str) -> int | None:
        return self.lemma_count(lemma) if lemma in self.table.lemma_counts else None

    def _spelt(self, letters: str) -> list[Entry]:
        keys = dict.fromkeys([*self.table.spellings(letters), *self.additions.spellings(letters)])
        return [entry for key in keys for entry in self.listed(key)]

    def _mended(self, key: str) -> list[Entry]:
        """The readings of the commonest word that the key could be a slip of the pen for."""
        near = (
            self._spelt(letters)
            for letters in respelling.slips(spelling.bare(key))
            if self.table.is_spelt(letters)
        )
        best = max(
            near, key=lambda entries: sum(entry.occurrences for entry in entries), default=[]
        )
        total = sum(entry.occurrences for entry in best)
        return [
            Entry(e.lemma, e.tag, source=Source.GUESSED, plausibility=e.occurrences / total)
            for e in best
            if total >= _COMMON and e.occurrences > total / 30
        ]

    def _guesses(self, key: str, *, capital: bool, weight: float) -> list[Entry]:
        # A guess at a lemma that the lexicon has is a form that the grammar failed to make.
        scored = [
            (guess.probability * (_KNOWN_LEMMA if self.lemma_count(guess.stem.lemma) else 1), guess)
            for guess in self.guesser.guess(key, capital=capital)
        ]
        scored = sorted(scored, key=lambda pair: -pair[0])[:_MOST_GUESSES]
        return [
            Entry(
                guess.stem.lemma,
                tag,
                source=Source.GUESSED,
                plausibility=weight * odds / max(scored[0][0], 1),
            )
            for odds, guess in scored
            if odds > scored[0][0] / 30
            for tag in guess.tags
            if tag[2] != "d" or tag == guess.tags[0]
        ]


@cache
def shipped_lexicon() -> Lexicon:
    """Opened once in a process."""
    return Lexicon.open()


def _discount(entries: list[Entry], counts: dict[Reading, tuple[int, int]]) -> list[Entry]:
    kept = []
    for entry in entries:
        if counted := counts.get(entry.reading):
            gold, silver = max(entry.gold - counted[0], 0), max(entry.silver - counted[1], 0)
            source = Source.ATTESTED if gold or silver else Source.ANALYSED
            entry = entry._replace(gold=gold, silver=silver, source=source)
        if entry.parsed or entry.occurrences:
            kept.append(entry)
    return sorted(kept, key=Entry.rank)


def _pool(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each reading, with the evidence added up."""
    pooled: dict[tuple[str, str], Entry] = {}
    for entry in sorted(entries, key=Entry.rank):
        if first := pooled.get(entry[:2]):
            entry = first._replace(
                gold=first.gold + entry.gold,
                silver=first.silver + entry.silver,
                parsed=first.parsed or entry.parsed,
                dialects=either_dialect(first.dialects, entry.dialects)
                if first.parsed and entry.parsed
                else first.dialects | entry.dialects,
            )
        pooled[entry[:2]] = entry
    return sorted(pooled.values(), key=Entry.rank)
