"""A corpus's accuracy from a random sample, and the verified words that are probably wrong."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from corpora.store import texts, vocabulary
from corpora.store.database import AMONG, among
from corpora.store.tables import State
from corpora.store.vocabulary import Vocabulary
from lexica.errors import InputError
from lexica.readings import Reading
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

SIZE = 400
_Z = 1.959964
_STRONG = 0.95
_USUAL = 5


@dataclass(frozen=True)
class Finding:
    sample: int
    checked: int
    errors: int
    unreviewed: int
    """How many words the sample was drawn from."""
    verified: int
    accuracy: float | None
    """Of the whole corpus when the sample was drawn. None until all of the sample is checked."""
    low: float | None
    high: float | None

    def __str__(self) -> str:
        if self.accuracy is None or self.low is None or self.high is None:
            return f"{self.checked:,} of the {self.sample:,} sampled words are checked."
        return (
            f"Lemma and tag are both right for an estimated {self.accuracy:.1%} of the corpus’s "
            f"{self.unreviewed + self.verified:,} words (95% Wilson interval {self.low:.1%} to {self.high:.1%}). "
            f"A simple random sample of {self.sample:,} of the {self.unreviewed:,} machine-tagged words had "
            f"{self.errors:,} errors; the {self.verified:,} verified words are counted as right."
        )


class Suspect(NamedTuple):
    word: int
    work: str
    citation: str
    form: str
    verified: Reading
    suggested: Reading
    reason: str


def draw(project: Project, size: int = SIZE, seed: int | None = None, by: Person = OWNER) -> None:
    """Start an audit. The review queue `audit` then has its words."""
    by.require(Role.CURATOR)
    in_state = f"FROM word WHERE text_id IN {texts.LIVE} AND state IN"
    with project.database.reading() as transaction:
        population = transaction.column(
            f"SELECT id {in_state} ({State.OPEN}, {State.FLAGGED}, {State.DISPUTED})"
        )
        verified = transaction.value(f"SELECT count(*) {in_state} ({State.VERIFIED})")
        if not population:
            raise InputError("There are no unreviewed words to draw from.")
        drawn = sample(sorted(population), size, seed)
        rows = transaction.sql(
            f"SELECT id, coalesce(adjusted, prediction) FROM word WHERE id {AMONG}", among(drawn)
        ).fetchall()
    with project.database.writing() as transaction:
        number = (transaction.value("SELECT max(audit) FROM sampled") or 0) + 1
        transaction.many(
            "INSERT INTO sampled VALUES (?, ?, ?, ?, ?)",
            [
                (number, word, next(iter(vocabulary.unpack(packed))), len(population), verified)
                for word, packed in rows
            ],
        )


def sample(population: Sequence[int], size: int, seed: int | None) -> list[int]:
    return random.Random(seed).sample(population, min(size, len(population)))


def finding(project: Project) -> Finding | None:
    """Of the latest audit. The easy words are checked first, so a part of a sample proves nothing."""
    query = """SELECT count(*), count(w.decided_id), total(w.decided_id != s.parse_id), population, verified
        FROM sampled s JOIN word w ON w.id = s.word_id WHERE audit = (SELECT max(audit) FROM sampled)"""
    with project.database.reading() as transaction:
        size, checked, errors, population, verified = transaction.sql(query).fetchone()
    if not size:
        return None
    figures = (
        estimate(int(errors), size, population, verified) if checked == size else (None, None, None)
    )
    return Finding(size, checked, int(errors), population, verified, *figures)


def estimate(errors: int, size: int, population: int, verified: int) -> tuple[float, float, float]:
    """Accuracy and its interval: Wilson's, narrowed as the sample nears the whole population."""
    rate = errors / size
    z = _Z * sqrt((population - size) / max(population - 1, 1))
    centre = (rate + z * z / (2 * size)) / (1 + z * z / size)
    half = z * sqrt(rate * (1 - rate) / size + z * z / (4 * size * size)) / (1 + z * z / size)
    share = population / (population + verified)
    return 1 - share * rate, 1 - share * (centre + half), 1 - share * max(centre - half, 0)


def disagreements(project: Project) -> list[tuple[Reading, Reading]]:
    """Each verified reading that the active model does not give, and what it gives."""
    return [(verified, best) for *_, verified, best, _ in _verified(project) if verified != best]


def suspects(project: Project) -> list[Suspect]:
    """Verified words that the model is sure are wrong, or that differ from nearly all their like."""
    words = _verified(project)
    usual: defaultdict[str, Counter[Reading]] = defaultdict(Counter)
    for _, key, verified, _, _ in words:
        usual[key][verified] += 1
    found = {}
    for word, key, verified, best, probability in words:
        common, times = usual[key].most_common(1)[0] if verified != best else (verified, 0)
        if (
            best == common != verified
            and times >= _USUAL * usual[key][verified]
            and probability > 0.5
        ):
            found[word] = (
                probability + 1,
                verified,
                best,
                f"{times} other decisions on this form, and the model",
            )
        elif best != verified and probability >= _STRONG:
            found[word] = (probability, verified, best, f"the model, at {probability:.1%}")
    query = f"""SELECT w.id, t.title, l.label, f.form FROM word w CROSS JOIN text t ON t.id = w.text_id
        CROSS JOIN label l ON l.id = w.citation_id CROSS JOIN form f ON f.id = w.form_id WHERE w.id {AMONG}"""
    with project.database.reading() as transaction:
        rows = sorted(transaction.sql(query, among(found)), key=lambda row: -found[row[0]][0])
    return [Suspect._make((*row, *found[row[0]][1:])) for row in rows]


def _verified(project: Project) -> list[tuple[int, str, Reading, Reading, float]]:
    query = f"""SELECT w.id, f.key, w.decided_id, w.prediction FROM word w CROSS JOIN form f ON f.id = w.form_id
        WHERE w.text_id IN {texts.LIVE} AND w.state = {State.VERIFIED}"""
    with project.database.reading() as transaction:
        readings = Vocabulary(transaction).readings
        return [
            (word, key, readings[decided], readings[best], probability)
            for word, key, decided, packed in transaction.sql(query).fetchall()
            for best, probability in [next(iter(vocabulary.unpack(packed).items()))]
        ]
