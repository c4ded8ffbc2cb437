"""A project's models: listing them, making one the active one, and comparing two."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from corpora.document import chunks, size_of
from corpora.store import layers, texts
from corpora.store.database import AMONG, among
from corpora.store.vocabulary import Vocabulary
from lexica.errors import InputError
from lexica.progress import Progress, silent, weighted
from lexica.readings import Reading
from lexica.translation import UD
from training import models
from training.card import Card
from training.models import Model
from workbench import naming, syntax
from workbench.project import SHIPPED_VERSIONS, Project
from workbench.review import influence
from workbench.team.people import OWNER, Person, Role

TRIAL = "trial.json"
"""In a version's folder: how it did beside the model that was active when it was made."""

_SENTENCES_COMPARED = 10_000


class Version(NamedTuple):
    name: str
    is_active: bool
    engine: str
    conventions: str
    created: str
    decisions: int
    held_out: int
    accuracy: float | None
    """On the held-out decisions, which are the hard words."""
    rival_accuracy: float | None


class Change(NamedTuple):
    work: str
    citation: str
    form: str
    before: Reading
    after: Reading


def listed(project: Project) -> list[Version]:
    numbers = sorted(
        int(path.name) for path in project.folder.glob("models/[0-9]*") if path.name.isdecimal()
    )
    active, versions = project.version, []
    for name in dict.fromkeys(
        ["shipped", *({active} & SHIPPED_VERSIONS.keys()), *map(str, numbers)]
    ):
        folder = project.model_folder(name)
        card, trial = (
            Card.read(folder),
            json.loads((folder / TRIAL).read_bytes()) if (folder / TRIAL).exists() else {},
        )
        about = (
            card.engine,
            project.conventions(name),
            card.created,
            card.data.get("decisions", 0),
        )
        versions.append(
            Version(
                name,
                name == active,
                *about,
                trial.get("words", 0),
                trial.get("new"),
                trial.get("active"),
            )
        )
    return versions


def use(project: Project, version: str, by: Person = OWNER, progress: Progress = silent) -> None:
    """Tag the project again with a version, which becomes the active one. Decisions stay."""
    by.require(Role.CURATOR)
    with project.database.job():
        activate(project, version, progress)


def add(project: Project, folder: Path) -> str:
    """Copy a model from elsewhere into the project, and return its name there."""
    Card.read(folder)
    with project.database.job(), drafting(project) as draft:
        shutil.copytree(folder, draft, ignore=shutil.ignore_patterns(TRIAL))
        return keep(project, draft)


def set_conventions(
    project: Project, conventions: str, by: Person = OWNER, progress: Progress = silent
) -> None:
    """Go back to the shipped model, in these conventions."""
    by.require(Role.CURATOR)
    if conventions == UD:
        raise InputError(
            "For UD tags, `train` a model on a UD treebank and choose it with `models use`."
        )
    with project.database.job():
        activate(project, "shipped", progress, conventions)


def activate(
    project: Project, version: str, progress: Progress, conventions: str | None = None
) -> None:
    """The caller holds the job's lock. If this is cut short, the old version is still the active one."""
    model = project.model(version, conventions)
    _retag(project, model, version, progress, only_stale=False)
    if _parser(model.folder) != _parser(project.model_folder()):
        syntax.parse_again(project, model, progress)
    with project.database.writing() as transaction:
        transaction.set("model", version)
        if conventions:
            transaction.set("conventions", conventions)
        transaction.sql("UPDATE text SET model = ? WHERE status = 'live'", version)
    influence.spread_all(project)
    project.indexer.current()


def mend(project: Project, progress: Progress = silent) -> None:
    """Tag again the texts that do not have the active model's predictions, as after a kill."""
    with project.database.reading() as transaction:
        if all(text.model == project.version for text in texts.listed(transaction)):
            return
    with project.database.job():
        _retag(project, project.model(), version := project.version, progress, only_stale=True)
        with project.database.writing() as transaction:
            transaction.sql("UPDATE text SET model = ? WHERE status = 'live'", version)
        influence.spread_all(project)


def retag_keys(project: Project, keys: Iterable[str]) -> None:
    """Tag the sentences that have these keys again, after a change to the lexicon."""
    query = f"""SELECT DISTINCT w.sentence_id FROM form f CROSS JOIN word w ON w.form_id = f.id
        WHERE f.key {AMONG} AND +w.text_id IN {texts.LIVE} AND w.sentence_id NOT NULL"""
    with project.database.reading() as transaction:
        ids = transaction.column(query, among(keys))
    model = project.model() if ids else None
    for start in range(0, len(ids) if model else 0, 500):
        with project.database.reading() as transaction:
            sentences = texts.sentences(Vocabulary(transaction), ids[start : start + 500])
        words = (
            [word for sentence in model.tag(sentences.values()) for word in sentence.words]
            if model
            else []
        )
        with project.database.writing() as transaction:
            texts.set_predictions(Vocabulary(transaction), words, transaction.revision)
        influence.spread(project, [word.id or 0 for word in words if word.decided])
        naming.refresh(project, [word.id or 0 for word in words])


def differences(project: Project, before: str, after: str) -> list[Change]:
    """The open words that two versions read differently, in the project's first 10,000 sentences."""
    old, new = project.model(before), project.model(after)
    changes = []
    sentences = (
        (document.title, sentence)
        for document in project.documents()
        for sentence in document.sentences
    )
    titled = list(islice(sentences, _SENTENCES_COMPARED))
    readings = [
        [w.prediction[0].reading for s in m.tag((s for _, s in titled), 1) for w in s.words]
        for m in (old, new)
    ]
    words = ((title, word) for title, sentence in titled for word in sentence.words)
    for (title, word), first, second in zip(words, *readings, strict=True):
        if first != second and not word.decided:
            changes.append(Change(title, word.citation, word.form, first, second))
    return changes


@contextmanager
def drafting(project: Project) -> Iterator[Path]:
    """A folder name for a model in the making. What is not kept is removed."""
    draft = project.folder / "models" / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def keep(project: Project, draft: Path) -> str:
    name = str(max((int(v.name) for v in listed(project) if v.name.isdecimal()), default=0) + 1)
    draft.rename(draft.with_name(name))
    return name


def _parser(folder: Path) -> bytes:
    """What tells one parser from another. A model that has none uses the shipped one."""
    own = folder / models.PARSER
    return (own if own.exists() else models.shipped() / models.PARSER).read_bytes()


def _retag(
    project: Project, model: Model, version: str, progress: Progress, *, only_stale: bool
) -> None:
    with project.database.writing() as transaction:
        ids = [
            text.id for text in texts.listed(transaction) if not only_stale or text.model != version
        ]
        transaction.sql(f"UPDATE text SET model = '' WHERE id {AMONG}", among(ids))
        total = (
            transaction.value(f"SELECT sum(words) FROM tally WHERE text_id {AMONG}", among(ids))
            or 0
        )
        vocabulary = Vocabulary(transaction)
        sentence_ids = transaction.column(
            f"SELECT id FROM sentence WHERE text_id {AMONG}", among(ids)
        )
    named = naming.finder(project).mark(model.tag(project.bare_sentences(sentence_ids)))
    tagged = chunks(named, project.words_at_once)
    for chunk in weighted(progress, tagged, "Tagging again", total, size_of):
        with project.database.writing() as vocabulary.transaction:
            words = [word for sentence in chunk for word in sentence.words]
            texts.set_predictions(vocabulary, words)
            layers.replace_entities(vocabulary.transaction, words)
    with project.database.writing() as transaction:
        for text_id in ids:
            texts.touch(transaction, text_id)
