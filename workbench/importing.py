"""Bringing files into a project: all of them or none, and with no decision lost."""

import hashlib
from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count, groupby
from operator import itemgetter

from corpora import formats, repairs
from corpora.document import SCHEMES, Document, Sentence, chunks, size_of
from corpora.formats import marks
from corpora.formats.source import Source
from corpora.report import Report
from corpora.store import layers, log, texts
from corpora.store.database import AMONG, Transaction, among
from corpora.store.tables import Action, How, Layer, Status, Text
from corpora.store.vocabulary import Vocabulary
from lexica.errors import InputError
from lexica.progress import Progress, silent, weighted
from training import classifier
from training.card import Card
from training.models import Model
from workbench import classing, editions, naming, syntax
from workbench.editions import Stranded
from workbench.project import Project
from workbench.review import influence

ADDED, UNCHANGED, CORRECTED = "added", "unchanged", "corrected"
MOST_PARSED_UNASKED = 300_000


@dataclass(eq=False)
class Imported:
    name: str
    title: str
    tokens: int
    digest: str
    annotated: int
    """How many tokens have a reading in the file."""
    outcome: str = ADDED
    carried: int = 0
    stranded: list[Stranded] = field(default_factory=list)
    text_id: int = 0
    given: "array[int]" = field(default_factory=lambda: array("q"), repr=False)
    """The words whose reading in the file is to be a decision."""
    marked: list[log.Entry] = field(default_factory=list, repr=False)
    """The arcs and names that an export called verified."""
    is_plain: bool = True
    """Whether the file has neither readings nor trees for it."""
    suggested: classing.Suggestions = field(default_factory=dict)
    is_parsed: bool = False

    def __str__(self) -> str:
        named = self.name if self.title == self.name else f"{self.title} ({self.name})"
        if self.outcome == CORRECTED:
            return (
                f"{named}: replaced by this edition. Decisions carried over: {self.carried:,}; "
                f"left behind: {len(self.stranded):,}."
            )
        if self.outcome == UNCHANGED:
            return f"{named}: already in the project."
        return f"{named}: added, {self.tokens:,} tokens." + (
            " It has no syntax yet: `parse` drafts it." * (self.is_plain and not self.is_parsed)
        )

    def summary(self) -> dict[str, object]:
        names = ("name", "title", "tokens", "outcome", "carried", "stranded")
        return {name: getattr(self, name) for name in names}


@dataclass
class Batch:
    """Files that have been read once and found sound."""

    sources: Sequence[Source]
    format_name: str | None
    verified: bool
    documents: list[Imported]
    universal: bool


def survey(
    sources: Sequence[Source],
    format_name: str | None = None,
    *,
    verified: bool = False,
    project: Project | None = None,
    progress: Progress = silent,
) -> Batch:
    """Read the files through, so that a fault in any shows before anything is stored.

    They are read as for `project`, or else as for a new one.
    """
    documents, universal = [], bool(project and project.is_universal)
    for source in progress(sources, "Reading"):
        forms: Counter[str] = Counter()
        documents += [
            _surveyed(document, forms, project, verified=verified)
            for document in formats.read(source, format_name, universal=universal)
        ]
        repairs.note(forms, source.report)
    return Batch(sources, format_name, verified, documents, universal)


def store(
    project: Project,
    batch: Batch,
    *,
    replaces: str | None = None,
    parse: bool | None = None,
    who: str = "",
    progress: Progress = silent,
) -> list[Imported]:
    """Tag and store. A text with the name and most of the words of a stored one is its correction.

    Unless `parse` says otherwise, plain texts are also parsed, if that takes only seconds.
    """
    if replaces and len(batch.documents) != 1:
        raise InputError(
            f"One text can replace “{replaces}”, but the files hold {len(batch.documents)}."
        )
    with project.database.job():
        if batch.universal != project.is_universal:
            raise InputError(
                "The project's tagset changed while the files were read. Import again."
            )
        _discard_unfinished(project)
        with project.database.reading() as transaction:
            replaced = texts.named(transaction, replaces).id if replaces else None
            known = {text.digest: text.name for text in texts.listed(transaction)}
        for document in batch.documents:
            if document.digest in known:
                document.outcome, document.name = UNCHANGED, known[document.digest]
            known.setdefault(document.digest, document.name)
        if new := [document for document in batch.documents if document.outcome != UNCHANGED]:
            is_small = sum(d.tokens for d in new if d.is_plain) <= MOST_PARSED_UNASKED
            can_parse = syntax.can_parse(Card.read(project.model_folder()))
            for document in new:
                is_due = document.is_plain and is_small and can_parse
                document.is_parsed = is_due if parse is None else parse
            try:
                _tag_and_store(project, batch, progress)
                _publish(project, new, replaced, who)
            finally:
                _discard_unfinished(project)
            influence.spread_all(project)
            project.indexer.current()
    return batch.documents


def _surveyed(
    document: Document, forms: Counter[str], project: Project | None, *, verified: bool
) -> Imported:
    digest, own, annotated, has_trees = hashlib.sha256(), [], 0, False
    for sentence in document.sentences:
        words = sentence.words
        own += [word.form for word in words]
        given = [word.given for word in words if word.given]
        annotated += len(given)
        has_trees = has_trees or sentence.has_own_tree
        content = [
            f"{w.form}\t{w.citation}\t{w.speaker}\t{w.head}\t{w.relation}{w.entity}" for w in words
        ]
        digest.update("\n".join([*content, *map("\t".join, given), "\n"]).encode())
    digest.update(bytes([verified and annotated > 0]))
    forms.update(own)
    is_classed = document.classes.keys() >= set(SCHEMES) or (project and project.is_universal)
    return Imported(
        document.name, document.title, len(own), digest.hexdigest(), annotated,
        is_plain=not annotated and not has_trees,
        suggested={} if is_classed else classing.suggest(project, classifier.cut(own)),
    )  # fmt: skip


def _tag_and_store(project: Project, batch: Batch, progress: Progress) -> None:
    """The sentences of all documents go through as one stream, which keeps the tagger busy."""
    version, vocabulary = project.version, None
    total = sum(document.tokens for document in batch.documents if document.outcome != UNCHANGED)
    owners: deque[tuple[Document, Imported]] = deque()
    tagged = naming.finder(project).mark(_tagged(project.model(version), batch, owners))
    for chunk in weighted(
        progress, chunks(tagged, project.words_at_once), "Tagging", total, size_of
    ):
        with project.database.writing() as transaction:
            vocabulary = vocabulary or Vocabulary(transaction)
            vocabulary.transaction = transaction
            for (document, imported), group in groupby(chunk, lambda _: owners.popleft()):
                imported.text_id = imported.text_id or texts.start(
                    transaction, document, imported.digest, version
                )
                texts.append(vocabulary, imported.text_id, sentences := list(group))
                if batch.verified:
                    _note_decisions(imported, sentences)


def _tagged(
    model: Model, batch: Batch, owners: deque[tuple[Document, Imported]]
) -> Iterator[Sentence]:
    """Each sentence's document is added to `owners` as it is read."""

    def sentences() -> Iterator[tuple[bool, Sentence]]:
        again = (replace(source, report=Report()) for source in batch.sources)
        read = partial(formats.read, format_name=batch.format_name, universal=batch.universal)
        for document, imported in zip(
            chain.from_iterable(map(read, again)), batch.documents, strict=True
        ):
            for sentence in document.sentences if imported.outcome != UNCHANGED else ():
                owners.append((document, imported))
                yield imported.is_parsed, sentence

    for parse, run in groupby(sentences(), itemgetter(0)):
        yield from model.tag(map(itemgetter(1), run), parse=parse)


def _note_decisions(imported: Imported, sentences: list[Sentence]) -> None:
    given = (w for s in sentences for w in s.words if w.given and not marks.is_unverified(w))
    imported.given += array("q", [word.id or 0 for word in given])
    imported.marked += (entry for sentence in sentences for entry in _marked(sentence))


def _publish(project: Project, documents: list[Imported], replaced: int | None, who: str) -> None:
    """Make the texts live in one step. The slow part, comparing editions, is done before it."""
    with project.database.reading() as transaction:
        stored = texts.listed(transaction)
        earlier: dict[int, tuple[Text, dict[int, int]]] = {}
        for document in documents:
            if found := editions.earlier(
                transaction, stored, document.name, document.text_id, replaced
            ):
                earlier[document.text_id] = found
                stored.remove(found[0])
    with project.database.writing() as transaction:
        names = {text.name for text in stored} | {old.name for old, _ in earlier.values()}
        for document in documents:
            if document.text_id in earlier:
                old, successors = earlier[document.text_id]
                document.outcome, document.name = CORRECTED, old.name
                document.carried, document.stranded = editions.succeed(
                    transaction, old, document.text_id, successors
                )
            else:
                options = (document.name + (f" [{n}]" if n > 1 else "") for n in count(1))
                document.name = next(name for name in options if name not in names)
            names.add(document.name)
            _adopt(transaction, document, who)
            classing.store(transaction, document.text_id, document.suggested)
            transaction.sql(
                "UPDATE text SET name = ? WHERE id = ?", document.name, document.text_id
            )
            texts.set_status(transaction, document.text_id, Status.LIVE)
            texts.touch(transaction, document.text_id)


def _adopt(transaction: Transaction, document: Imported, who: str) -> None:
    """The file's readings become decisions, but one that people have since corrected stays corrected."""
    rows = transaction.sql(
        f"""SELECT id, given_id FROM word w WHERE id {AMONG} AND NOT EXISTS
        (SELECT 1 FROM decision d WHERE d.word_id = w.id AND d.parse_id = w.given_id)""",
        among(document.given),
    )
    act = log.new_act()
    log.append(
        transaction,
        [log.Entry(act, word, Action.DECIDE, given, How.IMPORTED, who) for word, given in rows],
    )
    marked = {entry.word_id for entry in document.marked}
    known = {
        (e.word_id, e.layer) for e in log.standing(transaction, f"word_id {AMONG}", among(marked))
    }
    new = [entry for entry in document.marked if (entry.word_id, entry.layer) not in known]
    log.append(transaction, [entry._replace(act=f"{act} {entry.layer}", who=who) for entry in new])
    layers.settle(transaction, marked)


def _marked(sentence: Sentence) -> Iterator[log.Entry]:
    for word in sentence.words:
        if word.tree_confidence == 1 or word.entity_confidence == 1:
            entry = log.Entry("", word.id or 0, Action.DECIDE, how=How.IMPORTED)
            if word.tree_confidence == 1:
                head = word.head and sentence.words[word.head - 1].id
                yield entry._replace(layer=Layer.SYNTAX, head_id=head, value=word.relation)
            if word.entity_confidence == 1:
                yield entry._replace(layer=Layer.NAME, value=word.entity)


def _discard_unfinished(project: Project) -> None:
    """Remove what a failed or killed import left, which nobody could see."""
    with project.database.reading() as transaction:
        unfinished = texts.listed(transaction, Status.INCOMING)
    for text in unfinished:
        with project.database.writing() as transaction:
            texts.discard(transaction, text.id)
