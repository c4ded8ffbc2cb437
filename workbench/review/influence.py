"""How a decision changes the odds of open words, at once and with no retraining.

It says something of the same form elsewhere, and of the words beside it that may agree with it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from math import exp, log1p
from typing import Any

import numpy as np

from corpora.store import texts, vocabulary
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import CERTAIN, State
from corpora.store.vocabulary import Memo, Vocabulary
from lexica import tagset
from lexica.lexicon import Lexicon
from workbench.project import Project

_MOST_EVIDENCE = 200
_MOST_TARGETS = 400
_LATEST_DECISIONS = 5000
_WORDS_AT_ONCE = 300
_REACH = 4
_AGREEMENT = 8.0
"""How many times likelier a neighbour is to agree than not. It falls with distance."""
# How hard the odds of a form's readings are to move: a word that the lexicon never counted is
# probably the same everywhere, while καί depends on its context.
_STIFFNESS, _STIFFNESS_BY_COUNT = 0.12, 0.15
_ELSEWHERE = 0.3
"""What a decision in another text weighs: authors and annotators have habits of their own."""
_UNFORESEEN = 0.004
_NOTICEABLE = 0.004

Odds = dict[int, float]
"""By the number of a reading."""


def spread(project: Project, word_ids: Collection[int]) -> None:
    """Re-rank the open words that these words bear on, now that they are decided or open again."""
    ids, seen = sorted(word_ids), set[str]()
    for start in range(0, len(ids), _WORDS_AT_ONCE):
        with project.database.reading() as transaction:
            targets = _targets(transaction, ids[start : start + _WORDS_AT_ONCE], seen)
            changes = list(_Evidence(transaction, project.lexicon()).adjust(targets))
        for at in range(0, len(changes), 1000):
            with project.database.writing() as transaction:
                transaction.many(
                    "UPDATE word SET adjusted = ?, confidence = ?, revision = ? WHERE id = ? AND prediction = ?",
                    [
                        (*change[:2], transaction.revision, *change[2:])
                        for change in changes[at : at + 1000]
                    ],
                )


def spread_all(project: Project) -> None:
    """For when there are new predictions."""
    query = f"""SELECT d.word_id FROM decision d WHERE how != 'imported' AND parse_id NOT NULL
        ORDER BY id DESC LIMIT {_LATEST_DECISIONS}"""
    with project.database.reading() as transaction:
        words = set(transaction.column(query))
    spread(project, words)


def _targets(transaction: Transaction, word_ids: list[int], seen: set[str]) -> set[int]:
    near = f"""SELECT n.id FROM word w CROSS JOIN word n ON n.sentence_id = w.sentence_id
        AND n.position BETWEEN w.position - {_REACH} AND w.position + {_REACH}
        WHERE w.id {AMONG} AND +n.state = {State.OPEN}"""
    targets = set(transaction.column(near, among(word_ids)))
    keys = f"SELECT DISTINCT f.key FROM word w CROSS JOIN form f ON f.id = w.form_id WHERE w.id {AMONG}"
    alike = f"SELECT id FROM word WHERE form_id = ? AND state = {State.OPEN} ORDER BY confidence LIMIT {_MOST_TARGETS}"
    for key in set(transaction.column(keys, among(word_ids))) - seen:
        seen.add(key)
        for form in transaction.column("SELECT id FROM form WHERE key = ?", key):
            targets.update(transaction.column(alike, form))
    return targets


class _Evidence:
    def __init__(self, transaction: Transaction, lexicon: Lexicon) -> None:
        self._transaction, self._lexicon = transaction, lexicon
        self._readings = Vocabulary(transaction).readings
        self._biases = Memo(self._bias)

    def adjust(self, word_ids: Iterable[int]) -> Iterable[tuple[bytes | None, int, int, bytes]]:
        """The new prediction, confidence, id and old prediction of each word that changes."""
        wanted, beside = among(word_ids), defaultdict(list)
        neighbours = f"""SELECT w.id, abs(n.position - w.position), n.decided_id, n.prediction
            FROM word w CROSS JOIN word n INDEXED BY ix_word_place ON n.sentence_id = w.sentence_id
            AND n.position BETWEEN w.position - {_REACH} AND w.position + {_REACH}
            WHERE w.id {AMONG} AND n.state = {State.VERIFIED}"""
        for word, *neighbour in self._transaction.sql(neighbours, wanted):
            beside[word].append(neighbour)
        words = f"""SELECT w.id, f.key, w.text_id, prediction, adjusted
            FROM word w CROSS JOIN form f ON f.id = form_id WHERE w.id {AMONG}"""
        for word, key, text, prediction, adjusted in self._transaction.sql(
            words, wanted
        ).fetchall():
            before = vocabulary.unpack(adjusted or prediction)
            odds = self._adjusted(
                vocabulary.unpack(prediction), self._biases[key, text], beside[word]
            )
            ranked = sorted(odds.items(), key=lambda pair: -pair[1])
            best, probability = ranked[0]
            if (
                best != next(iter(before))
                or odds.keys() - before.keys()
                or abs(probability - before[best]) > _NOTICEABLE
            ):
                yield vocabulary.pack(ranked), round(probability * CERTAIN), word, prediction

    def _adjusted(self, predicted: Odds, bias: Odds, neighbours: list[list[Any]]) -> Odds:
        unforeseen = {
            n: _UNFORESEEN * (1.02 - max(predicted.values())) for n, b in bias.items() if b > 0.5
        }
        odds = {n: max(p, 1e-5) * exp(bias.get(n, 0)) for n, p in (unforeseen | predicted).items()}
        for distance, decided, prediction in neighbours:
            pull, expected = _AGREEMENT / distance, vocabulary.unpack(prediction)
            for number in odds:
                likely = sum([p for other, p in expected.items() if self._agree(number, other)])
                odds[number] *= (1 + pull * self._agree(number, decided)) / (1 + pull * likely)
        rest = max(1 - sum(predicted.values()), 0)
        total = sum(odds.values()) + rest
        return {number: weight / total for number, weight in odds.items()}

    def _agree(self, first: int, second: int) -> bool:
        return tagset.agree(self._readings[first].tag, self._readings[second].tag) is True

    def _bias(self, place: tuple[str, int]) -> Odds:
        """What to add to the log odds of a key's readings, for its decisions to be as expected."""
        key, text = place
        query = f"""SELECT w.decided_id, w.prediction, w.text_id FROM form f CROSS JOIN word w ON w.form_id = f.id
            WHERE f.key = ? AND w.state = {State.VERIFIED} AND +w.text_id IN {texts.LIVE} LIMIT {_MOST_EVIDENCE}"""
        rows = self._transaction.sql(query, key).fetchall()
        decisions = [(decided, vocabulary.unpack(packed)) for decided, packed, _ in rows]
        weights = np.array([1 if other == text else _ELSEWHERE for *_, other in rows])
        if not decisions:
            return {}
        numbers = list(
            {number for decided, predicted in decisions for number in (decided, *predicted)}
        )
        observed = weights @ np.array(
            [[number == decided for number in numbers] for decided, _ in decisions]
        )
        floor = [_UNFORESEEN * (1.02 - max(predicted.values())) for _, predicted in decisions]
        prior = np.array(
            [
                [max(p.get(n, least), 1e-5) for n in numbers]
                for (_, p), least in zip(decisions, floor, strict=True)
            ]
        )
        rest = np.maximum(1 - prior.sum(1, keepdims=True), 0)
        stiffness = _STIFFNESS + _STIFFNESS_BY_COUNT * log1p(
            sum(e.occurrences for e in self._lexicon.listed(key))
        )
        bias = np.zeros(len(numbers))
        for _ in range(12):
            odds = prior * np.exp(bias)
            shares = odds / (odds.sum(1, keepdims=True) + rest)
            step = (observed - weights @ shares - stiffness * bias) / (
                2 * weights @ (shares * (1 - shares)) + stiffness
            )
            bias += step.clip(-1, 1)
        return dict(zip(numbers, bias.tolist(), strict=True))
