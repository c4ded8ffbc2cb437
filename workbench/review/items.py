"""A word as it is put to a person: in its sentence, with its readings in plain words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from corpora.document import Sentence, Word
from corpora.store import log, texts
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Action, State
from corpora.store.vocabulary import Memo, Vocabulary
from lexica import spelling, tagset
from lexica.lexicon import Found, Match
from lexica.readings import Entry, Reading, Source, dialect_names
from training.models import CHOICES
from workbench import glossary
from workbench.project import Project, decided_readings
from workbench.team.people import OWNER, Person, Role

_MOST_CHOICES = 24
_NOTES = {
    Match.IGNORING_ACCENTS: "Looked up ignoring accents.",
    Match.ANALYSED: "No text of ours has this form: it was analysed by rule.",
    Match.GUESSED: "The lexicon has no such word: its lemma is a guess.",
    Match.NONE: "The lexicon has no such word.",
}


@dataclass
class Choice:
    lemma: str
    tag: str
    description: str
    probability: float | None
    source: str
    dialects: list[str]
    gloss: str = ""


@dataclass
class Item:
    id: int
    text: int
    sentence: int
    work: str
    citation: str
    speaker: str
    form: str
    previous: str
    before: str
    printed: str
    after: str
    following: str
    confidence: float
    state: str
    notes: list[str]
    choices: list[Choice]
    """The first nine have a key each."""


def items(project: Project, word_ids: Sequence[int], person: Person = OWNER) -> list[Item]:
    lexicon = project.lexicon()
    with project.database.reading() as transaction:
        rows = transaction.sql(
            f"""SELECT w.id, w.text_id, t.author, t.title, w.state, w.position, s.id,
            (SELECT id FROM sentence WHERE text_id = s.text_id AND position = s.position - 1),
            (SELECT id FROM sentence WHERE text_id = s.text_id AND position = s.position + 1)
            FROM word w CROSS JOIN sentence s ON s.id = w.sentence_id CROSS JOIN text t ON t.id = w.text_id
            WHERE w.id {AMONG} AND t.status = 'live'""",
            among(word_ids),
        ).fetchall()
        vocabulary = Vocabulary(transaction)
        sentences = texts.sentences(
            vocabulary, {number for row in rows for number in row[-3:] if number}
        )
        found = Memo(lexicon.lookup)
        decided = Memo(partial(decided_readings, transaction))
        made = {}
        for word_id, text, author, title, state, at, sentence, *around in rows:
            word = sentences[sentence].words[at]
            previous, following = (sentences[number].text if number else "" for number in around)
            before, printed, after, explained = _in_sentence(sentences[sentence], at)
            notes = [
                explained,
                _NOTES.get(found[word.form].match, "") if spelling.has_greek(word.form) else "",
            ]
            opinions = (
                _opinions(vocabulary, word_id, notes)
                if state in (State.FLAGGED, State.DISPUTED) and person.is_at_least(Role.CURATOR)
                else []
            )
            own = [entry for _, entry in decided[spelling.key(word.form)]]
            made[word_id] = Item(
                word_id, text, sentence, ", ".join(filter(None, (author, title))),
                word.citation, word.speaker, word.form,
                previous, before, printed, after, following, word.confidence or 0, State(state).name.lower(),
                list(filter(None, notes)), choices(word, found[word.form], own, opinions),
            )  # fmt: skip
        _gloss(transaction, [choice for item in made.values() for choice in item.choices])
    return [made[word_id] for word_id in word_ids if word_id in made]


def choices(
    word: Word, found: Found, own: Sequence[Entry] = (), first: Iterable[Reading] = ()
) -> list[Choice]:
    """The tagger's readings by probability, and then the others that the lexicon allows."""
    entries = {entry.reading: entry for entry in (*found.entries, *own)}
    probabilities = dict(word.prediction)
    readings = dict.fromkeys(
        [
            *filter(None, [word.decided]),
            *first,
            *list(probabilities)[:CHOICES],
            *(e.reading for e in own),
            *entries,
        ]
    )
    return [
        Choice(
            *reading,
            tagset.describe(reading.tag),
            probabilities.get(reading),
            entries[reading].source if reading in entries else Source.GUESSED,
            dialect_names(entries[reading].dialects) if reading in entries else [],
        )
        for reading in list(readings)[:_MOST_CHOICES]
    ]


def printed(words: Iterable[Word]) -> str:
    return "".join([word.printed + word.after for word in words])


def _in_sentence(sentence: Sentence, at: int) -> tuple[str, str, str, str]:
    """The text before, of and after the word's token, and what that token is made of."""
    words = sentence.words
    start = next(n for n in range(at, -1, -1) if words[n].span or not n)
    token = words[start : start + max(words[start].span, 1)]
    explained = ""
    if len(token) > 1:
        lemmas = " + ".join(word.reading.lemma if word.reading else word.form for word in token)
        explained = f"{token[0].joined} = {lemmas}: this is its {('first', 'second', 'last')[min(at - start, 2)]} word."
    after = token[-1].after + printed(words[start + len(token) :]).rstrip()
    return printed(words[:start]), token[0].printed, after, explained


def _opinions(vocabulary: Vocabulary, word_id: int, notes: list[str]) -> list[Reading]:
    readings = []
    for entry in log.standing(vocabulary.transaction, "word_id = ?", word_id):
        who = entry.who or "The owner"
        if entry.parse_id:
            readings.append(reading := vocabulary.readings[entry.parse_id])
            notes.append(f"{who}: {reading.lemma}, {tagset.describe(reading.tag)}.")
        elif entry.action == Action.FLAG:
            notes.append(f"{who} flagged this" + (f": {entry.comment}" if entry.comment else "."))
    return readings


def _gloss(transaction: Transaction, offered: list[Choice]) -> None:
    glosses = glossary.glosses(transaction, {choice.lemma for choice in offered})
    for choice in offered:
        choice.gloss = glosses.get(choice.lemma, "")
