"""A project's word vectors."""

from functools import lru_cache
from pathlib import Path

from corpora.store import texts
from lexica import arrays, betacode
from lexica.errors import InputError
from lexica.progress import Progress, silent
from training import vectors
from training.vectors import Similar, Vectors
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

FILE = "vectors.npz"


def learn(project: Project, by: Person = OWNER, progress: Progress = silent) -> Vectors:
    """From all the project's texts."""
    by.require(Role.CURATOR)
    with project.database.reading() as transaction:
        ids = transaction.column(f"SELECT id FROM sentence WHERE text_id IN {texts.LIVE}")
    forms = ([word.form for word in sentence.words] for sentence in project.bare_sentences(ids))
    learned = vectors.learn(forms, progress)
    arrays.save(project.folder / FILE, learned.parts)
    return learned


def has_vectors(project: Project) -> bool:
    return (project.folder / FILE).exists()


def similar(project: Project, typed: str, count: int = 15) -> list[Similar]:
    if not has_vectors(project):
        raise InputError("This project has no word vectors yet. `vectors` learns them.")
    path = project.folder / FILE
    return _opened(path, path.stat().st_mtime_ns).similar(betacode.as_greek(typed), count)


@lru_cache(maxsize=1)
def _opened(path: Path, changed: int) -> Vectors:
    return Vectors.open(path)
