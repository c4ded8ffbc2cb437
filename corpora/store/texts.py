"""Storing documents and reading them back."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlmodel import col, select

from corpora.document import Document, Sentence, Word
from corpora.store import layers
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import CERTAIN, State, Status, Text
from corpora.store.vocabulary import Vocabulary
from lexica import tagset
from lexica.errors import InputError

LIVE = "(SELECT id FROM text WHERE status = 'live')"
_WORDS = f"""SELECT s.id, s.extra, w.form_id, w.after, w.citation_id, w.speaker_id, w.joined, w.span,
    w.given_id, w.extra, coalesce(w.adjusted, w.prediction), w.decided_id, w.id,
    {layers.TREE}, {layers.ENTITY}
    FROM sentence s CROSS JOIN word w ON w.sentence_id = s.id"""
_NULL = -1
"""Stands for None, which sqlite3 binds five times as slowly as a number."""
_INSERT_WORDS = (
    "INSERT INTO word SELECT {}, NULL, NULL, NULL, NULL, NULL, NULL FROM (VALUES {{}})".format(
        ", ".join(f"nullif(column{n}, {_NULL})" for n in range(1, 21))
    )
)
_OPEN, _FIXED = State.OPEN.value, State.FIXED.value
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def listed(transaction: Transaction, status: Status = Status.LIVE) -> list[Text]:
    return list(
        transaction.orm.exec(select(Text).where(Text.status == status).order_by(col(Text.id)))
    )


def named(transaction: Transaction, name: str, status: Status = Status.LIVE) -> Text:
    """The text that has this name, title or number."""
    texts = listed(transaction, status)
    for spelt in (lambda t: t.name, lambda t: t.title, lambda t: str(t.id)):
        if len(found := [text for text in texts if spelt(text) == name]) == 1:
            return found[0]
    choices = ", ".join(text.name for text in texts[:20]) or "none"
    raise InputError(f"“{name}” names no single {status} text. The names are: {choices}.")


def start(transaction: Transaction, document: Document, digest: str, model: str) -> int:
    text = Text(
        name=document.name, title=document.title, author=document.author, format=document.format,
        extra=_to_json(document.extra), digest=digest, model=model,
    )  # fmt: skip
    transaction.orm.add(text)
    transaction.orm.flush()
    return text.id


def append(vocabulary: Vocabulary, text_id: int, sentences: Sequence[Sentence]) -> None:
    """Store tagged sentences at the end of a text, and give their words ids."""
    transaction = vocabulary.transaction
    last = transaction.value("SELECT max(id) FROM sentence") or 0
    position = (
        transaction.value("SELECT max(position) FROM sentence WHERE text_id = ?", text_id) or 0
    )
    transaction.bulk(
        "INSERT INTO sentence VALUES {}",
        [
            (last + n, text_id, position + n, _to_json(s.extra) if s.extra else None)
            for n, s in enumerate(sentences, 1)
        ],
    )
    places = (
        (n, at, word) for n, s in enumerate(sentences, last + 1) for at, word in enumerate(s.words)
    )
    insert_words(vocabulary, text_id, places)
    if any(word.head is not None for sentence in sentences for word in sentence.words):
        transaction.sql("UPDATE text SET has_trees = 1 WHERE id = ?", text_id)


def insert_words(
    vocabulary: Vocabulary, text_id: int, places: Iterable[tuple[int, int, Word]]
) -> None:
    """Each word comes with its sentence's id and its position there."""
    forms, labels, readings = vocabulary.form_ids, vocabulary.label_ids, vocabulary.reading_ids
    last = vocabulary.transaction.value("SELECT max(id) FROM word") or 0
    rows, percent = [], layers.percent
    for number, (sentence_id, position, word) in enumerate(places, last + 1):
        word.id = number
        if word.joined:  # a search for οὔτε looks for the token
            forms[word.joined]
        best, probability = word.prediction[0]
        rows.append((
            number, text_id, sentence_id, position, forms[word.form], word.after,
            labels[word.citation], labels[word.speaker], word.joined, word.span,
            readings[word.given] if word.given else _NULL, _NULL if word.head is None else word.head,
            word.relation, _NULL if word.tree_confidence is None else percent(word.tree_confidence),
            word.entity, _NULL if word.entity_confidence is None else percent(word.entity_confidence),
            _to_json(word.extra) if word.extra else _NULL,
            _OPEN if probability < 1 or tagset.is_word(best.tag) else _FIXED,
            round(probability * CERTAIN), vocabulary.pack(word.prediction),
        ))  # fmt: skip
    vocabulary.transaction.bulk(_INSERT_WORDS, rows)


def set_predictions(
    vocabulary: Vocabulary, words: Iterable[Word], revision: int | None = None
) -> None:
    """Without a `revision`, the caller must raise that of the words' text."""
    vocabulary.transaction.bulk(
        """UPDATE word SET prediction = column1, confidence = column2, adjusted = NULL, revision = column3
        FROM (VALUES {}) WHERE id = column4""",
        [
            (
                vocabulary.pack(w.prediction),
                round(w.prediction[0].probability * CERTAIN),
                revision,
                w.id,
            )
            for w in words
        ],
    )


def set_status(transaction: Transaction, text_id: int, status: Status) -> None:
    transaction.sql("UPDATE text SET status = ? WHERE id = ?", status, text_id)


def classes(text: Text) -> dict[str, str]:
    """Its genre and dialect: what people gave, or else the likeliest suggestion."""
    suggested = {scheme: next(iter(of)) for scheme, of in json.loads(text.suggested).items()}
    return suggested | given_classes(text)


def given_classes(text: Text) -> dict[str, str]:
    return dict(json.loads(text.extra).get("classes", {}))


def touch(transaction: Transaction, text_id: int) -> None:
    """Say that all of a text must be indexed again."""
    transaction.sql("UPDATE text SET revision = ? WHERE id = ?", transaction.revision, text_id)


def discard(transaction: Transaction, text_id: int) -> None:
    """Remove a text that never became live."""
    sentences = "SELECT id FROM sentence WHERE text_id = ?"
    transaction.sql(f"DELETE FROM word WHERE sentence_id IN ({sentences})", text_id)
    for table in ("sentence", "tally"):
        transaction.sql(f"DELETE FROM {table} WHERE text_id = ?", text_id)
    transaction.sql("DELETE FROM text WHERE id = ?", text_id)


def document(vocabulary: Vocabulary, text: Text) -> Document:
    """Its sentences are read as they are asked for, so the transaction must stay open."""
    sentences = (sentence for _, sentence in passage(vocabulary, text.id))
    return Document(
        text.name, sentences, text.title, text.author, text.format, json.loads(text.extra)
    )


def passage(
    vocabulary: Vocabulary, text_id: int, first: int = 1, last: int = 1 << 62
) -> Iterator[tuple[int, Sentence]]:
    """The sentences between two positions, each with its id."""
    where = "s.text_id = ? AND s.position BETWEEN ? AND ? ORDER BY s.position, s.id, w.position"
    return _sentences(
        vocabulary, vocabulary.transaction.sql(f"{_WORDS} WHERE {where}", text_id, first, last)
    )


def bare_sentences(transaction: Transaction, ids: Iterable[int]) -> list[Sentence]:
    """Forms, spaces and ids alone, which is all that the models need."""
    query = """SELECT s.key, f.form, w.after, w.id FROM json_each(?) s
        CROSS JOIN word w ON w.sentence_id = s.value CROSS JOIN form f ON f.id = w.form_id
        ORDER BY s.key, w.position"""
    return [
        Sentence([Word(form, after, id=number) for _, form, after, number in group])
        for _, group in groupby(transaction.sql(query, among(ids)), itemgetter(0))
    ]


def rearrange(transaction: Transaction, sentence_id: int, sentence: Sentence) -> None:
    """Make stored words the words of a sentence, in this order."""
    transaction.sql(
        "UPDATE sentence SET extra = ? WHERE id = ?",
        _to_json(sentence.extra) if sentence.extra else None,
        sentence_id,
    )
    transaction.many(
        """UPDATE word SET sentence_id = ?, position = ?, after = ?, head = ?, relation = ?, extra = ?
        WHERE id = ?""",
        [
            (
                sentence_id,
                at,
                w.after,
                w.head,
                w.relation,
                _to_json(w.extra) if w.extra else None,
                w.id,
            )
            for at, w in enumerate(sentence.words)
        ],
    )


def sentences(vocabulary: Vocabulary, ids: Iterable[int]) -> dict[int, Sentence]:
    rows = vocabulary.transaction.sql(
        f"{_WORDS} WHERE s.id {AMONG} ORDER BY s.id, w.position", among(ids)
    )
    return dict(_sentences(vocabulary, rows))


def _sentences(vocabulary: Vocabulary, rows: Iterable[Any]) -> Iterator[tuple[int, Sentence]]:
    forms, labels, readings = vocabulary.forms, vocabulary.labels, vocabulary.readings
    for (sentence_id, about), group in groupby(rows, itemgetter(0, 1)):
        words = [
            Word(
                forms[form], after, labels[citation], labels[speaker], joined, span,
                given and readings[given], head, relation, extra and json.loads(extra),
                vocabulary.unpack(prediction), decided and readings[decided], number,
                tree and tree / 100, entity, named and named / 100,
            )
            for _, _, form, after, citation, speaker, joined, span, given, extra, prediction,
            decided, number, head, relation, tree, entity, named in group
        ]  # fmt: skip
        yield sentence_id, Sentence(words, about and json.loads(about))
