"""Which open words to ask about next."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from corpora.store import log, texts
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import CERTAIN, State
from lexica.errors import InputError
from workbench.project import Project
from workbench.team import work
from workbench.team.people import OWNER, Person, Role

OPEN, SKIPPED, CURATOR, AUDIT = KINDS = ("open", "skipped", "curator", "audit")
_LEAST_CANDIDATES = 150
# A word follows one in its sentence if it is nearly as doubtful: reading the sentence is the cost.
_TOGETHER = 0.8
_SETTLING = 0.25


@dataclass(frozen=True)
class Selection:
    kind: str = OPEN
    """`curator` is the flagged and the disputed words, and `audit` the latest sample."""
    text: int | None = None
    query: str = ""
    """Only the words in the hits of a search."""


class _Candidate(NamedTuple):
    word: int
    sentence: int
    form: int
    doubt: float


def next_words(
    project: Project,
    count: int,
    selection: Selection = Selection(),
    person: Person = OWNER,
    held: Collection[int] = (),
) -> list[int]:
    """The ids of the words to review, without those that the asker already `held`.

    In a team they are then reserved for the person for a while.
    """
    if selection.kind not in KINDS:
        raise InputError(f"“{selection.kind}” is no queue. Choose from: {', '.join(KINDS)}.")
    if selection.kind in (CURATOR, AUDIT):
        person.require(Role.CURATOR)
    conditions = [
        f"+w.text_id IN {texts.LIVE}",
        f"w.id NOT {AMONG}",
        work.scope(project, person) if selection.kind == OPEN else "1",
    ]
    parameters: list[object] = [among(held)]
    if selection.text:
        conditions.append(f"w.text_id = {selection.text:d}")
    if selection.query:
        conditions.append(f"w.id {AMONG}")
        parameters.append(among(project.search(selection.query).open_word_ids()))
    with project.database.reading() as transaction:
        candidates = _candidates(transaction, selection.kind, person, conditions, parameters, count)
    words = (
        [c.word for c in candidates] if selection.kind == AUDIT else _ordered(project, candidates)
    )
    if not person.name:
        return words[:count]
    with project.database.writing() as transaction:
        words = work.free(transaction, person, words)
        # Nobody's browser takes all of a short text.
        words = words[: min(count, max(-(-len(words) // 4), 10))]
        work.lease(transaction, person, words)
    return words


def _candidates(
    transaction: Transaction,
    kind: str,
    person: Person,
    conditions: list[str],
    parameters: list[object],
    count: int,
) -> list[_Candidate]:
    acted = f"SELECT 1 FROM decision d WHERE d.word_id = w.id AND d.who = ? AND {log.OF_READING}"
    among_skipped = (
        f"SELECT word_id FROM decision d WHERE action = 'skip' AND who = ? AND {log.STANDING}"
    )
    of_kind = {
        OPEN: f"w.state = {State.OPEN} AND NOT EXISTS ({acted})",
        SKIPPED: f"+w.state = {State.OPEN} AND w.id IN ({among_skipped})",
        CURATOR: f"w.text_id IN {texts.LIVE} AND w.state IN ({State.FLAGGED}, {State.DISPUTED}) AND ? NOT NULL",
        AUDIT: f"+w.state != {State.VERIFIED} AND ? NOT NULL AND w.id IN "
        "(SELECT word_id FROM sampled WHERE audit = (SELECT max(audit) FROM sampled))",
    }[kind]
    leased = transaction.value("SELECT count(*) FROM lease") if person.name else 0
    order = "w.id" if kind == AUDIT else "w.confidence, w.id"
    rows = transaction.sql(
        f"""SELECT w.id, w.sentence_id, w.form_id, 1 - w.confidence / {CERTAIN}.0 FROM word w
        WHERE {" AND ".join([*conditions, of_kind])} ORDER BY {order} LIMIT ?""",
        *parameters,
        person.name,
        max(4 * count if person.name else 2 * count, _LEAST_CANDIDATES) + leased,
    )
    return list(map(_Candidate._make, rows))


def _ordered(project: Project, candidates: list[_Candidate]) -> list[int]:
    """The most doubtful first. A word that the lexicon lacks also settles its other occurrences."""
    doubts: Counter[int] = Counter()
    by_sentence = defaultdict(list)
    for candidate in candidates:
        doubts[candidate.form] += candidate.doubt  # type: ignore[assignment]
        by_sentence[candidate.sentence].append(candidate)
    repeated = [form for form, times in Counter(c.form for c in candidates).items() if times > 1]
    with project.database.reading() as transaction:
        keys = transaction.sql(
            f"SELECT id, key FROM form WHERE id {AMONG}", among(repeated)
        ).fetchall()
    lexicon = project.lexicon()
    new = {
        form for form, key in keys if not any(entry.occurrences for entry in lexicon.listed(key))
    }

    def worth(candidate: _Candidate) -> float:
        return candidate.doubt + _SETTLING * (doubts[candidate.form] - candidate.doubt) * (
            candidate.form in new
        )

    order: dict[int, None] = {}
    asked: set[int] = set()
    waiting = []
    for candidate in sorted(candidates, key=worth, reverse=True):
        if candidate.form in asked and candidate.word not in order:
            waiting.append(candidate.word)
            continue
        mates = (
            c for c in by_sentence[candidate.sentence] if c.doubt >= _TOGETHER * candidate.doubt
        )
        order |= dict.fromkeys([candidate.word, *(mate.word for mate in mates)])
        asked |= {candidate.form} & new
    return list(order | dict.fromkeys(waiting))
