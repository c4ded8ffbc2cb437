"""A text to be read, with each word's standing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpora.document import Word
from corpora.store import texts
from corpora.store.database import AMONG, among
from corpora.store.tables import State
from corpora.store.vocabulary import Vocabulary
from lexica import spelling, tagset
from lexica.errors import InputError
from lexica.readings import Reading
from lexica.tagset import ABSENT, AGDT
from workbench.project import Project

SENTENCES = 40
"""On one page."""
_GOVERNED = {
    "g": "ἀντί ἀπό ἐκ πρό ἄνευ ἕνεκα μέχρι", "d": "ἐν σύν", "a": "εἰς", "ga": "διά κατά ὑπέρ",
}  # fmt: skip
_CASES = {lemma: cases for cases, lemmas in _GOVERNED.items() for lemma in lemmas.split()}
_PHRASE = 7


@dataclass
class Shown:
    id: int
    text: str
    """Its part of the printed token. A crasis stands on both its words."""
    token: str
    after: str
    citation: str
    speaker: str
    lemma: str
    tag: str
    confidence: float
    state: str
    warning: str
    entity: str


@dataclass
class Page:
    first: int
    total: int
    """The position of the page's first sentence, and how many the text has."""
    sentences: list[list[Shown]]
    found: int | None
    """The word that was asked for."""


def page(
    project: Project, text_id: int, first: int = 1, *, citation: str = "", word: int | None = None
) -> Page:
    """From a sentence on, or around a citation or a word."""
    with project.database.reading() as transaction:
        if not (
            name := transaction.value(
                "SELECT name FROM text WHERE id = ? AND status = 'live'", text_id
            )
        ):
            raise InputError("This text is no longer in the project.")
    if citation:
        word = project.passage(name, citation, citation).first_word_id()
    with project.database.reading() as transaction:
        if at := transaction.value(
            "SELECT s.position FROM word w JOIN sentence s ON s.id = w.sentence_id WHERE w.id = ? AND s.text_id = ?",
            word,
            text_id,
        ):
            first = max(at - 2, 1)
        total = transaction.value("SELECT max(position) FROM sentence WHERE text_id = ?", text_id)
        first = min(max(first, 1), total)
        sentences = [
            s.words
            for _, s in texts.passage(
                Vocabulary(transaction), text_id, first, first + SENTENCES - 1
            )
        ]
        ids = among(w.id or 0 for words in sentences for w in words)
        states = dict(transaction.sql(f"SELECT id, state FROM word WHERE id {AMONG}", ids))
    return Page(first, total, [list(_shown(words, states)) for words in sentences], word)


def warning(readings: Sequence[Reading], at: int) -> str:
    """A doubt about an article, an adjective or a preposition, from the words near it."""
    (lemma, tag), following = readings[at], []
    for reading in readings[at + 1 : at + _PHRASE]:
        if reading.tag == AGDT.punctuation:
            break
        following.append(reading.tag)
    if not following or following[0][7] == ABSENT:
        return ""
    cases = _CASES.get(spelling.headword(lemma), "")
    # A genitive may come between, or stand for a house: εἰς Ἅιδου.
    if (
        tag[0] == "r"
        and cases
        and following[0][7] != "g"
        and not any(other[7] in cases for other in following)
    ):
        wanted = " or ".join(AGDT.features["case"][case] for case in cases)
        return f"{lemma} takes the {wanted}, and no word after it is in that case."
    if tag[0] not in "la" or following[0][0] != "n" or following[0][7] == "g":
        return ""
    others = (
        following
        if tag[0] == "l"
        else [reading.tag for number, reading in enumerate(readings) if number != at]
    )
    if any(tagset.agree(tag, other) or (other[4] == "n" and tag[6] == "n") for other in others):
        return ""
    # An adjective with no noun of its own is common, but not one that differs only in gender.
    if tag[0] == "a" and tag[7] + tag[2] != following[0][7] + following[0][2]:
        return ""
    return f"This {AGDT.features['pos'][tag[0]]} does not agree with the noun after it."


def _shown(words: list[Word], states: dict[int, int]) -> Iterator[Shown]:
    readings = [word.reading or Reading("", AGDT.gap) for word in words]
    is_positional = all(tagset.of(reading.tag) is AGDT for reading in readings)
    token, parts = "", [""]
    for at, word in enumerate(words):
        if word.span:
            token, parts = word.printed, _parts(words[at : at + word.span])
        state = State(states[word.id or 0]).name.lower()
        yield Shown(
            word.id or 0, parts.pop(0) if parts else word.form, token, word.after, word.citation, word.speaker,
            *readings[at], word.confidence or 0, state, warning(readings, at) if is_positional else "", word.entity,
        )  # fmt: skip


def _parts(words: list[Word]) -> list[str]:
    """The printed token, cut so that each of its words has a piece to click on."""
    token = spelling.compose(words[0].printed)
    tail = [spelling.compose(word.form[1:]) for word in words[1:] if word.form.startswith("-")]
    body, count = token.removesuffix("".join(tail)), len(words) - len(tail)
    return [*body[: count - 1], body[count - 1 :], *tail]
