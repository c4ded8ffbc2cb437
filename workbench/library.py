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
from lexica.lexicon import shipped_lexicon
from lexica.readings import Reading
from training import models
from training.models import Model
from training.vectors import Similar
from workbench import (
    classing,
    importing,
    lookups,
    naming,
    retraining,
    similarity,
    status,
    syntax,
    tagging,
)
from workbench.project import Project
from workbench.review import deciding, items, queue
from workbench.review.acts import Act


def tag(
    text: str | Path,
    *,
    format: str | None = None,
    model: str | Path | None = None,
    conventions: str | None = None,
    parse: bool = False,
    entities: bool = False,
) -> pd.DataFrame:
    """A row for each word. A string is the text itself, and a `Path` a file or a folder."""
    tagger = _model(Path(model or models.shipped()), conventions)
    names = naming.finder(None) if entities else None
    return table.dataframe(tagging.tagged(tagger, _sources(text), format, parse=parse, names=names))


def classify(text: str | Path) -> pd.DataFrame:
    """The likeliest genres and dialects, with their probabilities."""
    documents = (document for source in _sources(text) for document in formats.read(source))
    return _frame(classing.classify(documents), classing.Classed._fields)


def lookup(form: str) -> pd.DataFrame:
    """The readings of a form, in Greek or Beta Code, the likeliest first."""
    return pd.DataFrame(
        lookups.described(shipped_lexicon().lookup(betacode.as_greek(form)).entries)
    )


def paradigm(lemma: str) -> pd.DataFrame:
    """A row for each form in each cell. Those with 0 occurrences are generated."""
    tables = paradigms.paradigm(shipped_lexicon(), lookups.lemma(lemma))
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
        self,
        *files: str | Path,
        format: str | None = None,
        verified: bool = False,
        parse: bool | None = None,
    ) -> pd.DataFrame:
        """Import files or folders. A row says what became of each text."""
        batch = importing.survey(
            formats.sources(map(Path, files)), format, verified=verified, project=self.project
        )
        return pd.DataFrame(
            [imported.summary() for imported in importing.store(self.project, batch, parse=parse)]
        )

    def tag(
        self,
        text: str | Path,
        *,
        format: str | None = None,
        parse: bool = False,
        entities: bool = False,
    ) -> pd.DataFrame:
        """With the project's model and lexicon. Nothing is stored."""
        model, names = self.project.model(), naming.finder(self.project) if entities else None
        return table.dataframe(
            tagging.tagged(model, _sources(text), format, parse=parse, names=names)
        )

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

    def attach(self, word: int, head: int, relation: str) -> None:
        """Decide a word's arc. `head` is another word's id, or 0 for a root."""
        deciding.decide(
            self.project, [Act(Action.DECIDE, [int(word)], arcs=[(int(head), relation)])]
        )

    def name(self, word: int, entity: str) -> None:
        """Decide a word's part in a name: B-PERS, I-LOC and so on, or "" for none."""
        deciding.decide(self.project, [Act(Action.DECIDE, [int(word)], entities=[entity])])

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

    def parse(self, *texts: str) -> int:
        """Draft the syntax of these texts, or of all, and say how many sentences that was."""
        return syntax.parse(self.project, texts)

    def tree(self, word: int) -> pd.DataFrame:
        return _frame(syntax.tree(self.project, int(word)), syntax.Node._fields)

    def names(self, text: str | None = None) -> pd.DataFrame:
        """The index of names."""
        return _frame(naming.index(self.project, text), naming.Name._fields)

    def classes(self) -> pd.DataFrame:
        return _frame(classing.listed(self.project), classing.Classed._fields)

    def label(self, text: str, scheme: str, value: str) -> None:
        classing.label(self.project, text, scheme, value)

    def learn_vectors(self) -> None:
        similarity.learn(self.project)

    def similar(self, form: str, count: int = 15) -> pd.DataFrame:
        return _frame(similarity.similar(self.project, form, count), Similar._fields)


@lru_cache(maxsize=4)
def _model(folder: Path, conventions: str | None) -> Model:
    return Model.open(folder, conventions)


def _sources(text: str | Path) -> list[Source]:
    return formats.sources([text]) if isinstance(text, Path) else [Source("text", text.encode())]


def _frame(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(columns))
