"""What scholars make of hits: a concordance, frequencies and collocations."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from corpora.document import ENTITIES, KINDS, SCHEMES
from corpora.search import matching, query
from corpora.search.building import HIDDEN, SPACE, VERIFIED
from corpora.search.index import Index
from corpora.search.matching import Found, Matches
from corpora.search.query import FEATURES, FIELDS, HEAD, Field, QueryError
from corpora.store.tables import CERTAIN
from lexica import spelling, tagset
from lexica.arrays import Array, ranges
from lexica.errors import InputError

ORDERS = ("text", "left", "match", "right", "confidence")
RELATIVE = ("author", "work", "speaker", *SCHEMES)
"""The fields whose values each have words of their own to be counted against."""
CONTEXT = 8
_SORT_DEPTH = 3
_VALUES_NAMED = 15
_LINES_AT_ONCE = 5000


class Line(NamedTuple):
    author: str
    work: str
    citation: str
    speaker: str
    left: str
    match: str
    right: str
    lemma: str
    tag: str
    confidence: float
    """The probability that the hit is a true one."""
    verified: bool
    word: int
    """The id of its first word."""


class Count(NamedTuple):
    hits: int
    verified: int
    machine: int
    expected: float
    """How many of the hits are true, by the tagger's confidence."""

    def __str__(self) -> str:
        if not self.hits:
            return "No hits."
        return (
            f"{self.hits:,} hit{'s' * (self.hits > 1)}: {self.verified:,} verified and {self.machine:,} "
            f"machine-tagged. About {self.expected:,.0f} expected to be true."
        )


class Frequency(NamedTuple):
    value: str
    hits: int
    verified: int
    machine: int
    expected: float
    per_10000: float
    """Of the words of that author, work or speaker, and for other fields of the whole corpus."""


class Collocate(NamedTuple):
    lemma: str
    together: int
    in_corpus: int
    log_dice: float


def for_spreadsheet(line: Line) -> Line:
    """With the work before it, a citation such as 1.10 is not taken for a number or a date."""
    return line._replace(citation=f"{line.work} {line.citation}".strip())


class Hits:
    def __init__(self, index: Index, found: Found, asked: Collection[Field] = ()) -> None:
        self._index, self._found, self._asked = index, found, asked

    @property
    def _matches(self) -> Matches:
        return self._found.matches

    @property
    def caveat(self) -> str:
        """Why there may be hits that the search could not find."""
        index, notes = self._index, []
        unparsed = sum(not work.has_trees for work in index.works)
        if unparsed and any(f.name == "relation" or f.label == HEAD for f in self._asked):
            notes.append(f"Texts with no syntax, and so no hits: {unparsed:,}. `parse` drafts it.")
        for name in sorted({f.name for f in self._asked if f.name in RELATIVE and not self}):
            values = list(filter(None, _grouped(index, name, index.sentence_starts[:-1])[0]))
            listed = ", ".join(values[:_VALUES_NAMED] + ["…"] * (len(values) > _VALUES_NAMED))
            notes.append(f"The values of {name} here are: {listed or 'none'}.")
        return " ".join(notes)

    @classmethod
    def of(cls, text: str, index: Index, *, runner_up: bool = False) -> "Hits":
        try:
            parsed = query.parse(text)
            found = matching.find(parsed, index, runner_up=runner_up)
            return cls(index, found, query.fields_of(parsed))
        except QueryError as error:
            raise error.explained(text) from None

    @classmethod
    def passage(cls, index: Index, text_id: int, first: str = "", last: str = "") -> "Hits":
        """Every word from one citation to another. A citation covers those below it: 1 has 1.5."""
        number = [work.id for work in index.works].index(text_id)
        rows = np.arange(*index.text_starts[number : number + 2])
        citations = index.columns["citation"][rows]

        def cited(citation: str) -> Array:
            names = index.labels.lines
            ids = [
                n
                for n in np.unique(citations).tolist()
                if f"{names[n]}.".startswith(f"{citation.strip()}.")
            ]
            if not ids:
                span = f"{names[citations[0]]} to {names[citations[-1]]}"
                raise InputError(
                    f"{index.works[number].title} has no {citation}. It runs from {span}."
                )
            return np.flatnonzero(np.isin(citations, ids))

        rows = rows[cited(first)[0] if first else 0 : cited(last)[-1] + 1 if last else None]
        rows = rows[_is_word(index).take(index.columns["reading"][rows])]
        confidence = index.columns["confidence"][rows]
        return cls(
            index,
            Found.of(
                Matches(
                    rows, rows + 1, confidence.clip(max=CERTAIN) / CERTAIN, confidence == VERIFIED
                )
            ),
        )

    def __len__(self) -> int:
        return len(self._found)

    def count(self) -> Count:
        verified = int(self._matches.verified.sum())
        return Count(
            len(self),
            verified,
            len(self) - verified,
            round(float(self._matches.chances.sum(dtype=float)), 1),
        )

    def open_word_ids(self, most: int = 5000) -> list[int]:
        """Of the unverified words in the hits, the least sure first."""
        starts, ends = self._matches[:2]
        rows = np.unique(ranges(starts, ends - starts)[0])
        confidence = self._index.columns["confidence"][rows]
        rows = rows[
            np.argsort(confidence, kind="stable")[: min(most, int((confidence < VERIFIED).sum()))]
        ]
        return list(self._index.columns["word"][rows].tolist())

    def first_word_id(self) -> int | None:
        return int(self._index.columns["word"][self._matches.starts[0]]) if len(self) else None

    def citation_ids(self) -> list[int]:
        return list(np.unique(self._index.columns["citation"][self._matches.starts]).tolist())

    def concordance(
        self, order: str = "text", start: int = 0, limit: int | None = None
    ) -> Iterator[Line]:
        end = len(self) if limit is None else min(start + limit, len(self))
        if order == "text":
            chosen = self._found.page(start, end)
        else:
            numbers = self._sorted(order)[start:end]
            chosen = Matches(*(column[numbers] for column in self._matches))
        for at in range(0, len(chosen.starts), _LINES_AT_ONCE):
            yield from self._lines(
                Matches(*(column[at : at + _LINES_AT_ONCE] for column in chosen))
            )

    def frequencies(self, field: str) -> list[Frequency]:
        """By the first word of each hit, the most frequent first."""
        index, matches = self._index, self._matches
        if field not in FIELDS and field not in FEATURES:
            raise InputError(f"“{field}” is no field. The fields are: {', '.join(FIELDS)}.")
        names, groups = _grouped(index, field, matches.starts)
        words = _is_word(index).take(index.columns["reading"])
        totals = dict.fromkeys(names, int(words.sum()))
        if field in RELATIVE:
            all_names, all_groups = _grouped(index, field, np.flatnonzero(words))
            totals |= dict(zip(all_names, np.bincount(all_groups).tolist(), strict=False))
        hits, verified, expected = (
            np.bincount(groups, weights, len(names)).tolist()
            for weights in (None, matches.verified, matches.chances)
        )
        rows = (
            Frequency(
                name,
                n,
                int(sure),
                n - int(sure),
                round(likely, 1),
                round(1e4 * n / max(totals[name], 1), 2),
            )
            for name, n, sure, likely in zip(names, hits, verified, expected, strict=True)
            if n
        )
        return sorted(rows, key=lambda row: (-row.hits, row.value))

    def collocations(self, window: int = 5, least: int = 2) -> list[Collocate]:
        """The lemmas within `window` tokens in the same sentence, by Rychlý's logDice."""
        index, (starts, ends) = self._index, self._matches[:2]
        first = np.maximum(starts - window, index.sentence_starts[index.sentence_of(starts)])
        last = np.minimum(ends + window, index.sentence_starts[index.sentence_of(ends - 1) + 1])
        is_near = np.zeros(index.size, bool)
        for begin, end in ((first, starts), (ends, last)):
            is_near[ranges(begin, end - begin)[0]] = True

        def by_lemma(readings: Array) -> Array:
            counts = np.bincount(readings, minlength=len(index.lemma_of)) * _is_word(index)
            return np.bincount(index.lemma_of, counts, len(index.lemmas)).astype(int)

        together, overall = (
            by_lemma(index.columns["reading"][is_near]),
            by_lemma(index.columns["reading"]),
        )
        rows = (
            Collocate(
                index.lemmas[n],
                int(together[n]),
                int(overall[n]),
                round(14 + float(np.log2(2 * together[n] / (overall[n] + len(self)))), 2),
            )
            for n in np.flatnonzero(together >= least).tolist()
        )
        return sorted(rows, key=lambda row: (-row.log_dice, row.lemma))

    def _sorted(self, order: str) -> Array:
        if order not in ORDERS:
            raise InputError(f"“{order}” is no order. Choose from: {', '.join(ORDERS)}.")
        index, matches = self._index, self._matches
        if order == "confidence":
            return np.argsort(matches.chances, kind="stable")
        steps = np.arange(_SORT_DEPTH)[::-1, None]
        rows = {
            "left": matches.starts - 1 - steps,
            "match": matches.starts + steps,
            "right": matches.ends + steps,
        }[order]
        forms = index.columns["form"].take(rows, mode="clip")
        present = np.flatnonzero(np.bincount(forms.ravel()))
        letters = spelling.bare("\n".join([index.keys.lines[n] for n in present.tolist()])).split(
            "\n"
        )
        ranks = np.zeros(len(index.keys.lines), np.int32)
        ranks[present] = np.unique(letters[: len(present)], return_inverse=True)[1]
        return np.lexsort(ranks[forms])

    def _lines(self, matches: Matches) -> Iterator[Line]:
        index, columns = self._index, self._index.columns
        starts, ends = matches[:2]
        texts = index.text_of(starts)
        first = np.maximum(starts - CONTEXT, index.text_starts[texts])
        last = np.minimum(ends + CONTEXT, index.text_starts[texts + 1])
        rows = ranges(first, last - first)[0]
        forms, labels = index.forms, index.labels.lines
        layouts = (columns["layout"].take(rows) & (HIDDEN | SPACE)).tolist()
        numbers = columns["form"].take(rows).tolist()
        printed = [
            forms[n] + " " if how == SPACE else "" if how else forms[n]
            for n, how in zip(numbers, layouts, strict=True)
        ]
        readings = columns["reading"].take(rows)
        lemmas, tags = index.lemma_of.take(readings).tolist(), index.tag_of.take(readings).tolist()
        offsets = np.cumsum(last - first) - last
        values = (
            texts, *(columns[name].take(starts) for name in ("citation", "speaker", "word")),
            *(place + offsets for place in (first, starts, ends, last)), *matches[2:],
        )  # fmt: skip
        for text, citation, speaker, word, a, b, c, d, chance, sure in zip(
            *(v.tolist() for v in values), strict=True
        ):
            work, shown = index.works[text], slice(b, c)
            if not printed[c - 1] or not printed[b]:  # a hit on part of a token shows all of it
                b, c = _whole_token(printed, numbers, forms, a, b, c, d)
            yield Line(
                work.author, work.title, labels[citation], labels[speaker], "".join(printed[a:b]).rstrip(),
                "".join(printed[b:c]).rstrip(), "".join(printed[c:d]).rstrip(),
                " ".join([index.lemmas[n] for n in lemmas[shown]]), " ".join([index.tags[n] for n in tags[shown]]),
                round(chance, 4), sure, word,
            )  # fmt: skip


def _whole_token(
    printed: list[str], numbers: list[int], forms: list[str], a: int, b: int, c: int, d: int
) -> tuple[int, int]:
    while b > a and not printed[b] and not forms[numbers[b]].endswith("-"):
        b -= 1
    return b, c + (c < d and not printed[c - 1] and forms[numbers[c - 1]].endswith("-"))


def _is_word(index: Index) -> Array:
    return np.asarray(np.array([tagset.is_word(tag) for tag in index.tags]).take(index.tag_of))


def _grouped(index: Index, field: str, rows: Array) -> tuple[list[str], Array]:
    """The values of a field, and for each row the number of its value."""
    if field in ("author", "work", *SCHEMES):
        numbers = index.text_of(rows)
        names = [getattr(work, "title" if field == "work" else field) for work in index.works]
    elif field == "relation":
        numbers, names = index.columns[field].take(rows), index.relations
    elif field == "entity":
        numbers, names = (
            index.columns[field].take(rows),
            [KINDS.get(e[2:], "none") for e in ENTITIES],
        )
    elif field in ("speaker", "citation"):
        numbers, names = index.columns[field].take(rows), index.labels.lines
    elif field == "form":
        numbers, names = index.columns[field].take(rows), index.keys.lines
    elif field == "verified":
        numbers, names = (
            (index.columns["confidence"].take(rows) == VERIFIED).astype(int),
            ["no", "yes"],
        )
    elif field == "confidence":
        numbers = np.minimum(index.columns[field].take(rows) // (CERTAIN // 10), 9)
        names = [f"{tenth / 10:.1f}–{(tenth + 1) / 10:.1f}" for tenth in range(10)]
    elif field == "lemma":
        numbers, names = index.numbers("lemma", rows), index.lemmas
    else:
        numbers = index.numbers("tag", rows)
        names = index.tags if field == "tag" else index.feature(field).tolist()
    present = np.flatnonzero(np.bincount(numbers))
    distinct: dict[str, int] = {}
    group_of = np.zeros(len(names), np.int32)
    group_of[present] = [distinct.setdefault(names[n], len(distinct)) for n in present.tolist()]
    return list(distinct), group_of.take(numbers)
