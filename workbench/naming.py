"""A project's names: its own gazetteer, and the index of names."""

from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from corpora.document import KINDS
from corpora.search import mentions
from corpora.store import layers, texts
from corpora.store.database import AMONG, among
from corpora.store.vocabulary import Vocabulary
from lexica import spelling
from lexica.errors import InputError
from training import names
from workbench import lookups
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

_SENTENCES_AT_ONCE = 500


class Name(NamedTuple):
    name: str
    kind: str
    occurrences: int
    verified: int
    citations: str


def gazetteer(project: Project) -> dict[str, str]:
    with project.database.reading() as transaction:
        return dict(transaction.sql("SELECT lemma, kind FROM name ORDER BY lemma"))


def finder(project: Project | None) -> names.Names:
    return names.Names(gazetteer(project) if project else {})


def enter(project: Project, lemma: str, kind: str | None, by: Person = OWNER) -> int:
    """Say what kind of name a lemma always is, or with None take that back.

    Returns how many of the project's sentences have it. Decisions on single words stay.
    """
    by.require(Role.CURATOR)
    lemma, kind = lookups.lemma(lemma), kind and names.kind(kind)
    if not lemma or not lemma.isprintable():
        raise InputError("Give the lemma of the name, such as Κρέων.")
    with project.database.writing() as transaction:
        if kind:
            transaction.sql("REPLACE INTO name VALUES (?, ?)", lemma, kind)
        elif not transaction.sql("DELETE FROM name WHERE lemma = ?", lemma).rowcount:
            raise InputError(f"{lemma} is not in this project's gazetteer.")
    with project.indexer.lock:
        words = project.indexer.current().words_of(lemma)
    return refresh(project, words)


def refresh(project: Project, word_ids: Collection[int]) -> int:
    """Look for names again in the sentences of these words, and say how many those were."""
    query = f"SELECT DISTINCT sentence_id FROM word WHERE id {AMONG} AND sentence_id NOT NULL"
    with project.database.reading() as transaction:
        numbers = transaction.column(query, among(word_ids))
    found = finder(project)
    for start in range(0, len(numbers), _SENTENCES_AT_ONCE):
        with project.database.writing() as transaction:
            sentences = texts.sentences(
                Vocabulary(transaction), numbers[start : start + _SENTENCES_AT_ONCE]
            )
            words = [word for sentence in sentences.values() for word in sentence.words]
            before = [(word.entity, word.entity_confidence) for word in words]
            list(found.mark(sentences.values()))
            changed = [
                w
                for w, old in zip(words, before, strict=True)
                if (w.entity, w.entity_confidence) != old
            ]
            if changed:
                layers.set_entities(transaction, changed, transaction.revision)
    return len(numbers)


def index(project: Project, text: str | None = None) -> list[Name]:
    """Every name in alphabetical order, with the places where it stands."""
    with project.indexer.lock:
        found = mentions.of(project.indexer.current(), project.text_id(text) if text else None)
    found.sort(key=lambda m: (spelling.bare(m.name.lower()), m.name, m.kind))
    rows = []
    for (name, kind), group in groupby(found, lambda mention: mention[:2]):
        of_name = list(group)
        places = (
            f"{work} {', '.join(dict.fromkeys(filter(None, (m.citation for m in of_work))))}".strip()
            for work, of_work in groupby(of_name, lambda mention: mention.work)
        )
        verified = sum(mention.verified for mention in of_name)
        rows.append(Name(name, KINDS[kind], len(of_name), verified, "; ".join(places)))
    return rows
