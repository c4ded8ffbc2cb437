"""The genre and dialect of texts: suggested by a classifier, or given by people."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from corpora import formats
from corpora.document import SCHEMES, Document
from corpora.formats.source import Source
from corpora.store import texts
from corpora.store.database import Transaction
from corpora.store.tables import Text
from lexica import arrays
from lexica.errors import InputError
from lexica.progress import Progress, silent
from training import classifier
from training.classifier import Classifier, Passage, Sample
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

FILE = "classes.npz"
"""In a project's folder, once it has a classifier of its own."""
LONGEST_LABEL = 80
_KEPT = 3
_shipped = lru_cache(1)(Classifier.open)

Suggestions = dict[str, dict[str, float]]


class Classed(NamedTuple):
    name: str
    scheme: str
    label: str
    probability: float


def suggest(
    project: Project | None, of: Sequence[Passage], model: Path | None = None
) -> Suggestions:
    """The likeliest labels. A scheme that a project has taught its own labels takes those."""
    if model:
        found = _opened(model, model.stat().st_mtime_ns if model.exists() else 0).classify(of)
    else:
        found = _shipped().classify(of)
        if project and (own := project.folder / FILE).exists():
            found |= _opened(own, own.stat().st_mtime_ns).classify(of)
    return {scheme: dict(list(labels.items())[:_KEPT]) for scheme, labels in found.items()}


def classify(
    documents: Iterable[Document], project: Project | None = None, model: Path | None = None
) -> Iterator[Classed]:
    for document in documents:
        for scheme, labels in suggest(
            project, classifier.passages(document.sentences), model
        ).items():
            yield from (Classed(document.name, scheme, *pair) for pair in labels.items())


def listed(project: Project) -> list[Classed]:
    """A label that people or a file gave has probability 1."""
    with project.database.reading() as transaction:
        return [row for text in texts.listed(transaction) for row in of_text(text)]


def of_text(text: Text) -> list[Classed]:
    labels = json.loads(text.suggested) | {
        of: {label: 1.0} for of, label in texts.given_classes(text).items()
    }
    return [Classed(text.name, of, *pair) for of in labels for pair in labels[of].items()]


def learn_from_files(
    paths: Sequence[Path], output: Path, progress: Progress = silent
) -> dict[str, list[str]]:
    """The texts in a folder's subfolders have those as their labels. Others have their own metadata."""
    labelled: list[tuple[Source, dict[str, str]]] = []
    for path in paths:
        folders = [p for p in sorted(path.glob("[!._]*")) if p.is_dir()]
        for place in folders or [path]:
            classes = {"class": place.name} if folders else {}
            labelled += [(source, classes) for source in formats.sources([place])]
    samples = [
        Sample(classifier.passages(document.sentences), classes or document.classes)
        for source, classes in progress(labelled, "Reading")
        for document in formats.read(source)
    ]
    return _saved(classifier.learn(samples), output)


def learn(
    project: Project, by: Person = OWNER, progress: Progress = silent
) -> dict[str, list[str]]:
    """Learn the labels that the project's texts were given, and suggest them for all its texts."""
    by.require(Role.CURATOR)
    with project.database.job():
        with project.database.reading() as transaction:
            listed = texts.listed(transaction)
            read = {text.id: passages(transaction, text.id) for text in progress(listed, "Reading")}
        samples = [
            Sample(read[text.id], texts.given_classes(text))
            for text in listed
            if texts.given_classes(text)
        ]
        labels = _saved(classifier.learn(samples), project.folder / FILE)
        suggested = {text: suggest(project, of) for text, of in read.items()}
        with project.database.writing() as transaction:
            for text_id, suggestions in suggested.items():
                store(transaction, text_id, suggestions)
    return labels


def passages(transaction: Transaction, text_id: int) -> list[Passage]:
    query = "SELECT id FROM sentence WHERE text_id = ? ORDER BY position"
    return classifier.passages(
        texts.bare_sentences(transaction, transaction.column(query, text_id))
    )


def store(transaction: Transaction, text_id: int, suggestions: Suggestions) -> None:
    transaction.sql("UPDATE text SET suggested = ? WHERE id = ?", json.dumps(suggestions), text_id)
    transaction.announce()


def labels(scheme: str, of: Iterable[Text]) -> list[str]:
    """Those to offer: the shipped classifier's, and what these texts were given."""
    own = filter(None, (texts.given_classes(text).get(scheme) for text in of))
    return sorted({*_shipped().labels[scheme], *own})


def label(project: Project, name: str, scheme: str, value: str, by: Person = OWNER) -> None:
    """An empty value goes back to the classifier's suggestion."""
    by.require(Role.CURATOR)
    if scheme not in SCHEMES:
        raise InputError(f"“{scheme}” is no kind of label. Choose from: {', '.join(SCHEMES)}.")
    if len(value := " ".join(value.split())) > LONGEST_LABEL or not value.isprintable():
        raise InputError(f"A label has at most {LONGEST_LABEL} printable characters.")
    with project.database.writing() as transaction:
        text = texts.named(transaction, name)
        classes = {s: v for s, v in (texts.given_classes(text) | {scheme: value}).items() if v}
        text.extra = json.dumps(json.loads(text.extra) | {"classes": classes}, ensure_ascii=False)
        transaction.announce()


@lru_cache(maxsize=1)
def _opened(path: Path, changed: int) -> Classifier:
    return Classifier.open(path)


def _saved(model: Classifier, path: Path) -> dict[str, list[str]]:
    arrays.save(path, model.parts)
    return model.labels
