"""Mending a stored text: its tokens, its sentences, and whether it is in the project at all."""

from dataclasses import replace
from typing import NamedTuple

from corpora import alignment, segmentation
from corpora.document import Sentence, Word
from corpora.report import Report
from corpora.segmentation import Run
from corpora.store import layers, log, texts
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Layer, State, Status
from corpora.store.vocabulary import Vocabulary
from lexica import betacode, spelling
from lexica.errors import InputError
from training.models import Model
from workbench import syntax
from workbench.project import Project
from workbench.review import deciding
from workbench.team.people import OWNER, Person, Role

LONGEST_MENDING = 500


class _Place(NamedTuple):
    text: int
    sentence: int
    number: int
    """The sentence's position in the text."""
    start: int
    """That of the first word of the token in the sentence."""


def mend(
    project: Project, word_id: int, typed: str, *, tokens: int = 1, by: Person = OWNER
) -> None:
    """Put `typed` for a word's token, or for it and the next. A space splits, and nothing deletes.

    Words whose key stays the same keep their decisions.
    """
    by.require(Role.CURATOR)
    if len(typed) > LONGEST_MENDING:
        raise InputError(
            f"This is longer than {LONGEST_MENDING} characters. Import a corrected edition instead."
        )
    greek = betacode.to_unicode(typed) if betacode.looks_like_betacode(typed) else typed
    model = project.model()
    with project.database.writing() as transaction:
        vocabulary = Vocabulary(transaction)
        place, sentence = _locate(vocabulary, word_id)
        words, end = sentence.words, place.start
        for _ in range(tokens):
            if end == len(words):
                raise InputError(
                    "This is the last token of its sentence. Join the sentences first."
                )
            end += words[end].span
        old = words[place.start : end]
        run = Run(greek, old[0].citation, old[0].speaker)
        new = [word for part in segmentation.sentences([run], Report()) for word in part.words]
        if not new and len(old) == len(words):
            raise InputError("A sentence cannot be empty. Join it to its neighbour first.")
        if new:
            new[-1].after = old[-1].after
        elif place.start:
            words[place.start - 1].after = words[place.start - 1].after or old[-1].after
        if len(new) == len(old):
            new = [_inheriting(before, after) for before, after in zip(old, new, strict=True)]
        mended = Sentence([*words[: place.start], *new, *words[end:]], sentence.extra)
        list(model.tag([mended]))
        _retire(transaction, old)
        texts.insert_words(vocabulary, place.text, [(place.sentence, 0, word) for word in new])
        pairs = alignment.align(
            *([spelling.key(word.form) for word in side] for side in (old, new))
        )
        successors = {old[a].id or 0: new[b].id or 0 for a, b in pairs.items()}
        log.carry(transaction, successors, log.new_act())
        if len(new) == len(old):  # a word that is respelt keeps its verified arcs too
            respelt = {
                a.id or 0: b.id or 0
                for a, b in zip(old, new, strict=True)
                if a.id not in successors
            }
            log.carry(transaction, respelt, log.new_act(), Layer.SYNTAX)
        _store(
            vocabulary, model, place, place.sentence, mended, words, reshaped=len(new) != len(old)
        )
    deciding.follow_up(project, [word.id or 0 for word in mended.words])


def split_sentence(project: Project, word_id: int, by: Person = OWNER) -> None:
    """Start a new sentence at a word's token."""
    by.require(Role.CURATOR)
    model = project.model()
    with project.database.writing() as transaction:
        vocabulary = Vocabulary(transaction)
        place, sentence = _locate(vocabulary, word_id)
        if not place.start:
            raise InputError("A sentence starts here already.")
        transaction.sql(
            "UPDATE sentence SET position = position + 1 WHERE text_id = ? AND position > ?",
            place.text,
            place.number,
        )
        second = (
            transaction.sql(
                "INSERT INTO sentence VALUES (NULL, ?, ?, NULL)", place.text, place.number + 1
            ).lastrowid
            or 0
        )
        halves = [
            Sentence(sentence.words[: place.start], sentence.extra),
            Sentence(sentence.words[place.start :]),
        ]
        for number, half in zip((place.sentence, second), model.tag(halves), strict=True):
            _store(vocabulary, model, place, number, half, sentence.words)


def join_sentences(project: Project, word_id: int, by: Person = OWNER) -> None:
    """Join a word's sentence and the next."""
    by.require(Role.CURATOR)
    model = project.model()
    with project.database.writing() as transaction:
        vocabulary = Vocabulary(transaction)
        place, sentence = _locate(vocabulary, word_id)
        following = list(texts.passage(vocabulary, place.text, place.number + 1, place.number + 1))
        if not following:
            raise InputError("This is the last sentence of the text.")
        second_id, second = following[0]
        for word in second.words:
            word.head = word.head and word.head + len(sentence.words)
        joined = Sentence(sentence.words + second.words, sentence.extra)
        _store(vocabulary, model, place, place.sentence, next(model.tag([joined])), joined.words)
        transaction.sql("DELETE FROM sentence WHERE id = ?", second_id)
        transaction.sql(
            "UPDATE sentence SET position = position - 1 WHERE text_id = ? AND position > ?",
            place.text,
            place.number,
        )


def delete(project: Project, name: str, *, confirmed: bool = False, by: Person = OWNER) -> None:
    """The text and its decisions stay in the database, and `undelete` brings them back."""
    by.require(Role.CURATOR)
    with project.database.writing() as transaction:
        text = texts.named(transaction, name)
        decisions = transaction.value(
            "SELECT sum(words) FROM tally WHERE text_id = ? AND state = ?", text.id, State.VERIFIED
        )
        if decisions and not confirmed:
            raise InputError(
                f"{text.title} has {decisions:,} verified words. Confirm with --yes to delete it."
            )
        texts.set_status(transaction, text.id, Status.DELETED)
        texts.touch(transaction, text.id)


def undelete(project: Project, name: str, by: Person = OWNER) -> None:
    by.require(Role.CURATOR)
    with project.database.writing() as transaction:
        text = texts.named(transaction, name, Status.DELETED)
        if any(other.name == text.name for other in texts.listed(transaction)):
            transaction.sql(
                "UPDATE text SET name = ? WHERE id = ?",
                f"{text.name} (restored {text.id})",
                text.id,
            )
        texts.set_status(transaction, text.id, Status.LIVE)
        texts.touch(transaction, text.id)


def _locate(vocabulary: Vocabulary, word_id: int) -> tuple[_Place, Sentence]:
    query = """SELECT s.text_id, s.id, s.position, w.position
        FROM word w JOIN sentence s ON s.id = w.sentence_id WHERE w.id = ?"""
    if not (row := vocabulary.transaction.sql(query, word_id).fetchone()):
        raise InputError(
            f"Word {word_id} is not in the text. Somebody may have just changed it: load it again."
        )
    sentence = texts.sentences(vocabulary, [row[1]])[row[1]]
    start = next(at for at in range(row[3], -1, -1) if sentence.words[at].span or not at)
    return _Place(row[0], row[1], row[2], start), sentence


def _inheriting(old: Word, new: Word) -> Word:
    """A word that is only respelt keeps its place in the tree."""
    extra = dict(old.extra or {})
    if "treebank" in extra:
        extra["treebank"] = extra["treebank"] | {"form": new.form}
    return replace(
        new, head=old.head, relation=old.relation, tree_confidence=old.tree_confidence,
        extra=extra or None, given=old.given,
    )  # fmt: skip


def _retire(transaction: Transaction, words: list[Word]) -> None:
    query = f"UPDATE word SET sentence_id = NULL, state = {State.RETIRED} WHERE id {AMONG}"
    transaction.sql(query, among(word.id or 0 for word in words))


def _store(
    vocabulary: Vocabulary,
    model: Model,
    place: _Place,
    sentence_id: int,
    sentence: Sentence,
    before: list[Word],
    *,
    reshaped: bool = True,
) -> None:
    """`before` are the words that the heads count. A file's own numbering does not survive a new shape."""
    transaction, extra = vocabulary.transaction, dict(sentence.extra or {})
    numbers = {word.id: number for number, word in enumerate(sentence.words, 1)}
    for word in sentence.words if reshaped else ():
        word.head = word.head and numbers.get(before[word.head - 1].id)
        word.extra = {
            name: value for name, value in (word.extra or {}).items() if name != "treebank"
        }
        if "conllu" in word.extra:
            word.extra["conllu"] = [*word.extra["conllu"][:4], "_"]
    if reshaped:
        extra = {name: value for name, value in extra.items() if name not in ("empty", "others")}
    if "comments" in extra:
        extra["comments"] = [
            f"# text = {sentence.text}" if line.startswith("# text =") else line
            for line in extra["comments"]
        ]
    texts.rearrange(transaction, sentence_id, Sentence(sentence.words, extra))
    texts.set_predictions(vocabulary, sentence.words)
    if (
        any(word.tree_confidence is not None for word in before)
        and syntax.can_parse(model.card)
        and not sentence.has_own_tree
    ):
        layers.set_trees(transaction, next(model.tag([sentence], parse=True)).words)
    layers.settle(transaction, [word.id or 0 for word in sentence.words])
    texts.touch(transaction, place.text)
