"""A project: a folder with one database and its model versions."""

import threading
import time
import uuid
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpora import formats
from corpora.document import Document, Sentence
from corpora.store import database, texts
from corpora.store.database import Database, Transaction
from corpora.store.tables import State
from corpora.store.vocabulary import Vocabulary
from lexica import spelling, tagset
from lexica.additions import Additions
from lexica.errors import InputError
from lexica.lexicon import Found, Lexicon, Match
from lexica.readings import Entry, Reading, Source
from lexica.tagset import AGDT, UNIVERSAL, Tagset
from lexica.translation import OURS, UD
from training import models
from training.card import Card
from training.models import Model
from training.taggers import MARKOV, NEURAL
from workbench import glossary

if TYPE_CHECKING:
    from corpora.search.hits import Hits
    from corpora.search.index import Indexer

SHIPPED_VERSIONS = {"shipped": NEURAL, "shipped-markov": MARKOV}
_SENTENCES_AT_ONCE = 1000


class Project:
    def __init__(self, folder: str | Path, *, create: bool = False) -> None:
        self.folder = Path(folder)
        if not (self.folder / database.FILE).exists():
            if not create:
                raise InputError(f"There is no project in {self.folder}. `import` makes one there.")
            self.folder.mkdir(parents=True, exist_ok=True)
        self.database = Database(self.folder / database.FILE)
        self._lexicons: dict[object, Lexicon] = {}
        self._lock = threading.Lock()
        if not self.setting("id"):
            with self.database.writing() as transaction:
                transaction.set("id", transaction.setting("id") or uuid.uuid4().hex)

    def setting(self, name: str, default: object = None) -> Any:
        with self.database.reading() as transaction:
            return transaction.setting(name, default)

    @property
    def version(self) -> str:
        """The name of the active model."""
        return str(self.setting("model", "shipped"))

    def model_folder(self, version: str | None = None) -> Path:
        version = version or self.version
        if version in SHIPPED_VERSIONS:
            return models.shipped(SHIPPED_VERSIONS[version])
        if not version.isdecimal() or not (folder := self.folder / "models" / version).is_dir():
            raise InputError(
                f"This project has no model “{version}”. `models list` shows its models."
            )
        return folder

    def conventions(self, version: str | None = None) -> str:
        """A retrained model has those of the decisions that it learned from."""
        version = version or self.version
        if version in SHIPPED_VERSIONS:
            return str(self.setting("conventions", OURS))
        return Card.read(self.model_folder(version)).conventions

    @property
    def is_universal(self) -> bool:
        """Whether its tags are UPOS and FEATS."""
        return self.conventions() == UD

    def tagset(self) -> Tagset:
        return UNIVERSAL.of_tags(self.tags()) if self.is_universal else AGDT

    def tags(self) -> list[str]:
        """Those to offer people."""
        if self.is_universal:
            return list(Card.read(self.model_folder()).settings["tags"].split())
        return [tag for tag in self.lexicon().table.tags if AGDT.trim(AGDT.split(tag)) == tag]

    def lexicon(self) -> Lexicon:
        """The active model's, with what the project adds and hides. Decisions are not in it."""
        state = (version := self.version, self.conventions(version), self.setting("lexicon", 0))
        with self._lock:
            if state not in self._lexicons:
                lexicon = models.lexicon_of(self.model_folder(version), state[1])
                self._lexicons = {state: lexicon.plus(self.additions())}
            return self._lexicons[state]

    def additions(self) -> Additions:
        with self.database.reading() as transaction:
            rows = transaction.sql(
                "SELECT key, lemma, tag, is_hidden, weight, dialects FROM addition"
            ).fetchall()
        return Additions(
            (
                (key, Entry(lemma, tag, weight, 0, True, dialects, Source.PROJECT))
                for key, lemma, tag, hidden, weight, dialects in rows
                if not hidden
            ),
            ((key, Reading(lemma, tag)) for key, lemma, tag, hidden, *_ in rows if hidden),
        )

    def model(self, version: str | None = None, conventions: str | None = None) -> Model:
        """With the project's lexicon, and every decided reading that this lacks."""
        version = version or self.version
        folder, conventions = self.model_folder(version), conventions or self.conventions(version)
        lexicon = models.lexicon_of(folder, conventions).plus(self.additions())
        with self.database.reading() as transaction:
            decided = decided_readings(transaction)
        new = (
            (key, entry)
            for key, entry in decided
            if (tagset.of(entry.tag) is UNIVERSAL) == (conventions == UD)
            and all(entry.reading != listed.reading for listed in lexicon.listed(key))
        )
        card = Card.read(folder)
        card.conventions = conventions
        return Model.of(folder, card, lexicon.plus(Additions(new)))

    def lookup(self, form: str) -> Found:
        """With the readings that people have given the form in this project."""
        entries, match = self.lexicon().lookup(form)
        with self.database.reading() as transaction:
            decided = [
                entry for _, entry in decided_readings(transaction, spelling.key(form) or " ")
            ]
        listed = {entry.reading for entry in entries if match == Match.EXACT}
        own = {entry.reading: entry for entry in decided if entry.reading not in listed}
        return Found(
            [*own.values(), *(entry for entry in entries if entry.reading not in own)], match
        )

    def glosses(self, lemmas: Collection[str]) -> dict[str, str]:
        with self.database.reading() as transaction:
            return glossary.glosses(transaction, lemmas)

    def words_at_once(self) -> int:
        """For one transaction of a long job: few while people are deciding, who must wait for it."""
        with self.database.reading() as transaction:
            latest = transaction.value("SELECT at FROM decision ORDER BY id DESC LIMIT 1")
        return 1500 if time.time() - (latest or 0) < 600 else 60_000

    def text_id(self, name: str) -> int:
        with self.database.reading() as transaction:
            return texts.named(transaction, name).id

    @cached_property
    def indexer(self) -> "Indexer":
        from corpora.search.index import Indexer

        return Indexer(self.database, self.folder / "index")

    def search(self, query: str, *, runner_up: bool = False) -> "Hits":
        from corpora.search.hits import Hits

        with self.indexer.lock:
            return Hits.of(query, self.indexer.current(), runner_up=runner_up)

    def passage(self, text: str, first: str = "", last: str = "") -> "Hits":
        from corpora.search.hits import Hits

        return Hits.passage(self.indexer.current(), self.text_id(text), first, last)

    def documents(self, names: Sequence[str] = ()) -> Iterator[Document]:
        """All the texts or the named ones, as they stood when the first was asked for."""
        with self.database.reading() as transaction:
            vocabulary = Vocabulary(transaction)
            for text in [texts.named(transaction, name) for name in names] or texts.listed(
                transaction
            ):
                yield texts.document(vocabulary, text)

    def bare_sentences(self, ids: Sequence[int]) -> Iterator[Sentence]:
        """Read a little at a time, so that no transaction stays open while the database is written."""
        for start in range(0, len(ids), _SENTENCES_AT_ONCE):
            with self.database.reading() as transaction:
                some = texts.bare_sentences(transaction, ids[start : start + _SENTENCES_AT_ONCE])
            yield from some

    def export(self, format_name: str, names: Sequence[str] = ()) -> Iterator[str]:
        return formats.write(self.documents(names), format_name, reviewed=True)


def decided_readings(transaction: Transaction, key: str | None = None) -> list[tuple[str, Entry]]:
    """How often people gave each reading to each key, or to one."""
    words = (
        "form f CROSS JOIN word w ON w.form_id = f.id AND f.key = ?1"
        if key
        else "text t CROSS JOIN word w ON w.text_id = t.id AND ?1 IS NULL CROSS JOIN form f ON f.id = w.form_id"
    )
    rows = transaction.sql(
        f"""SELECT f.key, p.lemma, p.tag, count(*) FROM {words} CROSS JOIN parse p ON p.id = w.decided_id
        WHERE w.state = {State.VERIFIED} AND +w.text_id IN {texts.LIVE} GROUP BY f.key, w.decided_id""",
        key,
    )
    return [
        (key, Entry(lemma, tag, count, source=Source.PROJECT)) for key, lemma, tag, count in rows
    ]
