"""The Python interface: the workbench's jobs, with DataFrames for results."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from corpora import formats
from corpora.formats import table
from corpora.formats.source import Source
from corpora.search.hits import Collocate, Frequency, Line
from corpora.store.tables import Action, How
from lexica import arrays, betacode, paradigms
from lexica.errors import InputError as InputError
from lexica.lexicon import Lexicon
from lexica.readings import Reading
from training import models
from training.models import Model
from workbench import importing, lookups, retraining, status, tagging
from workbench.project import Project
from workbench.review import deciding, items, queue
from workbench.review.deciding import Act

_shipped_lexicon = lru_cache(1)(Lexicon.open)


def tag(
    text: str | Path,
    *,
    format: str | None = None,
    model: str | Path | None = None,
    conventions: str | None = None,
) -> pd.DataFrame:
    """A row for each word. A string is the text itself, and a `Path` a file or a folder."""
    return _tagged(_model(Path(model or models.shipped()), conventions), text, format)


def lookup(form: str) -> pd.DataFrame:
    """The readings of a form, in Greek or Beta Code, the likeliest first."""
    return pd.DataFrame(
        lookups.described(_shipped_lexicon().lookup(betacode.as_greek(form)).entries)
    )


def paradigm(lemma: str) -> pd.DataFrame:
    """A row for each form in each cell. Those with 0 occurrences are generated."""
    tables = paradigms.paradigm(_shipped_lexicon(), lookups.lemma(lemma))
    rows = [
        (of.title, row, column, *form)
        for of in tables
        for row, cells in of.rows.items()
        for column, cell in zip(of.columns, cells, strict=True)
        for form in cell
    ]
    return _frame(rows, ("table", "row", "column", *paradigms.Form._fields))


class Corpus:
    """A project. Its folder is created if there is none."""

    def __init__(self, folder: str | Path) -> None:
        self.project = Project(folder, create=True)

    def add(
        self, *files: str | Path, format: str | None = None, verified: bool = False
    ) -> pd.DataFrame:
        """Import files or folders. A row says what became of each text."""
        batch = importing.survey(formats.sources(map(Path, files)), format, verified=verified)
        return pd.DataFrame(
            [imported.summary() for imported in importing.store(self.project, batch)]
        )

    def tag(self, text: str | Path, *, format: str | None = None) -> pd.DataFrame:
        """With the project's model and lexicon. Nothing is stored."""
        return _tagged(self.project.model(), text, format)

    def words(self, *texts: str) -> pd.DataFrame:
        return table.dataframe(self.project.documents(texts))

    def export(self, path: str | Path, *texts: str, format: str | None = None) -> None:
        chunks = self.project.export(formats.writer(format, Path(path)), texts)
        arrays.write_whole(Path(path), (chunk.encode() for chunk in chunks))

    def status(self) -> dict[str, Any]:
        return status.of(self.project)

    def queue(self, count: int = 20) -> pd.DataFrame:
        """The next words to review, each with its `id` and its `choices`."""
        return pd.DataFrame(
            map(asdict, items.items(self.project, queue.next_words(self.project, count)))
        )

    def decide(self, word: int, lemma: str, tag: str) -> None:
        deciding.decide(
            self.project, [Act(Action.DECIDE, [int(word)], [Reading(lemma, tag)], How.TYPED)]
        )

    def undo(self) -> None:
        deciding.decide(self.project, [Act(Action.UNDO, undoes=deciding.last_act(self.project))])

    def retrain(self) -> retraining.Retrained:
        return retraining.retrain(self.project)

    def count(self, query: str, *, runner_up: bool = False) -> int:
        return len(self.project.search(query, runner_up=runner_up))

    def search(
        self, query: str, *, sort: str = "text", limit: int | None = None, runner_up: bool = False
    ) -> pd.DataFrame:
        return _frame(
            self.project.search(query, runner_up=runner_up).concordance(sort, limit=limit),
            Line._fields,
        )

    def frequencies(self, query: str, by: str = "lemma") -> pd.DataFrame:
        return _frame(self.project.search(query).frequencies(by), (by, *Frequency._fields[1:]))

    def collocations(self, query: str, window: int = 5) -> pd.DataFrame:
        return _frame(self.project.search(query).collocations(window), Collocate._fields)

    def vocabulary(self, text: str, first: str = "", last: str = "") -> pd.DataFrame:
        return _frame(lookups.vocabulary(self.project, text, first, last), lookups.Vocable._fields)


@lru_cache(maxsize=4)
def _model(folder: Path, conventions: str | None) -> Model:
    return Model.open(folder, conventions)


def _tagged(model: Model, text: str | Path, format_name: str | None) -> pd.DataFrame:
    sources = formats.sources([text]) if isinstance(text, Path) else [Source("text", text.encode())]
    return table.dataframe(tagging.tagged(model, sources, format_name))


def _frame(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(columns))
