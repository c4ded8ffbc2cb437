"""Learning from a project's decisions."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from corpora import formats
from corpora.document import Sentence, Word
from corpora.formats import marks
from corpora.formats.source import Source
from corpora.store import texts
from corpora.store.database import Transaction
from corpora.store.tables import How, State
from corpora.store.vocabulary import Vocabulary
from lexica import arrays, tagset
from lexica.errors import InputError
from lexica.progress import Progress, silent
from lexica.readings import Reading
from lexica.translation import UD
from training import models, scoring, trainer, treebanks, tuning
from training.card import Card
from training.models import Model
from training.taggers import NEURAL, Material
from training.treebanks import Example, Text
from workbench import syntax, versions
from workbench.project import SHIPPED_VERSIONS, Project
from workbench.team.people import OWNER, Person, Role

_HELD_OUT_EVERY = 7
_LEAST_TO_HOLD_OUT = 100


class Retrained(NamedTuple):
    version: str
    is_active: bool
    conventions: str
    decisions: int
    held_out: int
    accuracy: float | None
    rival_accuracy: float | None

    def __str__(self) -> str:
        learned = f"Version {self.version} learned from {self.decisions:,} decisions ({self.conventions} conventions)"
        if self.accuracy is None:
            return f"{learned}, and is active."
        verdict = "It is active." if self.is_active else "It is kept, but is not active."
        return (
            f"{learned}. On {self.held_out:,} held-out decisions it has {self.accuracy:.1f}% right, "
            f"and the model before it {self.rival_accuracy:.1f}%. {verdict}"
        )


def retrain(
    project: Project,
    *,
    engine: str | None = None,
    base: Sequence[Source] = (),
    by: Person = OWNER,
    progress: Progress = silent,
) -> Retrained:
    """Make a new version, and activate it unless it is worse on held-out decisions.

    The neural engine goes on from the model that the active one came from. With `base`, or another
    engine, the version is trained from scratch on those treebanks and the reviewed sentences.
    """
    by.require(Role.CURATOR)
    with project.database.job(), versions.drafting(project) as draft:
        active = project.version
        root, card = _root(project, active), Card.read(project.model_folder(active))
        with project.database.reading() as transaction:
            sentences, mark = (
                _reviewed(transaction, universal=card.conventions == UD),
                decisions_made(transaction),
            )
        if not sentences and not base:
            raise InputError("There are no decisions to learn from yet. Review some words first.")
        kept, held = _held_out(sentences)
        held_out, is_tuned = (
            _text(held),
            (engine or card.engine) == NEURAL == Card.read(project.model_folder(root)).engine
            and not base,
        )
        if is_tuned:
            conventions = tuning.nearest_conventions(
                project.model_folder(root), project.conventions(active), _text(sentences)
            )
            card = tuning.fine_tune(
                draft, project.model_folder(root), conventions, _text(kept), held_out, progress
            )
            card.parent = root
        else:
            card = _from_scratch(
                project,
                draft,
                Card(engine or card.engine, project.conventions(active)),
                base,
                kept,
                progress,
            )
        card.data["decisions"] = _decisions(sentences)
        card.write(draft)
        trial = _trial(project, draft, held_out, knows_held_out=is_tuned) if held else {}
        arrays.write_whole(draft / versions.TRIAL, [json.dumps(trial).encode()])
        version = versions.keep(project, draft)
        with project.database.writing() as transaction:
            transaction.set("retrained_at", mark)
        # Whoever names another engine wants to work with it.
        is_active = (
            not trial
            or trial["new"] >= trial["active"]
            or card.engine != Card.read(project.model_folder(active)).engine
        )
        if is_active:
            versions.activate(project, version, progress)
    return Retrained(
        version,
        is_active,
        card.conventions,
        card.data["decisions"],
        int(trial.get("words", 0)),
        trial.get("new"),
        trial.get("active"),
    )


def is_due(project: Project) -> bool:
    """Whether the number of decisions has come after which the project retrains by itself."""
    with project.database.reading() as transaction:
        every = transaction.setting("retrain_every", 0)
        return (
            bool(every)
            and decisions_made(transaction) - transaction.setting("retrained_at", 0) >= every
        )


def decisions_made(transaction: Transaction) -> int:
    return int(
        transaction.value(
            f"SELECT total(words) FROM tally WHERE state = {State.VERIFIED} AND text_id IN {texts.LIVE}"
        )
    )


def _root(project: Project, version: str) -> str:
    """Each version starts from the same model, so that errors do not build up."""
    parent = "" if version in SHIPPED_VERSIONS else Card.read(project.model_folder(version)).parent
    is_ours = (project.model_folder(version) / versions.TRIAL).exists()
    return parent if parent and is_ours else version


def _reviewed(transaction: Transaction, *, universal: bool) -> list[Sentence]:
    query = f"SELECT DISTINCT sentence_id FROM word WHERE text_id IN {texts.LIVE} AND state = {State.VERIFIED}"
    arcs = f"""SELECT w.sentence_id FROM decision d CROSS JOIN word w ON w.id = d.word_id
        WHERE d.head_id NOT NULL AND w.decided_relation NOT NULL AND +w.text_id IN {texts.LIVE}"""
    numbers = {*transaction.column(query), *transaction.column(arcs)} - {None}
    sentences = list(texts.sentences(Vocabulary(transaction), numbers).values())
    imported = f"SELECT word_id FROM decision WHERE how = '{How.IMPORTED}'"
    vouched_for = set(transaction.column(imported))
    for word in (word for sentence in sentences for word in sentence.words):
        if word.tree_confidence is None and word.id not in vouched_for:
            word.head, word.relation = None, ""  # a file's arc that nobody called verified
        if word.decided and (tagset.of(word.decided.tag) is tagset.UNIVERSAL) != universal:
            word.decided = None  # it was made when the project had another tagset
    return sentences


def _held_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """A sentence is held out by its own text, so no version has ever learned from it."""
    kept: list[Sentence] = []
    held: list[Sentence] = []
    enough = _decisions(sentences) >= _LEAST_TO_HOLD_OUT
    for sentence in sentences:
        (held if enough and crc32(sentence.text.encode()) % _HELD_OUT_EVERY == 0 else kept).append(
            sentence
        )
    return (kept, held) if kept else (held, [])


def _decisions(sentences: list[Sentence]) -> int:
    arcs = sum(word.tree_confidence == 1 for sentence in sentences for word in sentence.words)
    return treebanks.size([_text(sentences)]) + arcs


def _text(sentences: list[Sentence], *, filled: bool = False) -> Text:
    """With `filled`, open words keep the tagger's reading, as the Markov engines need every tag."""
    examples = [
        Example(
            [w.form for w in s.words],
            [w.reading if filled else _learned(w) for w in s.words],
            [w.head if _has_sure_arc(w) else None for w in s.words],
            [w.relation if _has_sure_arc(w) else "" for w in s.words],
        )
        for s in sentences
    ]
    return Text("this project", examples)


def _has_sure_arc(word: Word) -> bool:
    """A person decided it here, or it came with a verified word in a treebank."""
    return word.tree_confidence == 1 or (word.tree_confidence is None and marks.is_as_given(word))


def _learned(word: Word) -> Reading | None:
    return word.decided if word.decided and tagset.is_word(word.decided.tag) else None


def _from_scratch(
    project: Project,
    draft: Path,
    card: Card,
    base: Sequence[Source],
    kept: list[Sentence],
    progress: Progress,
) -> Card:
    """The base treebanks are kept with the project, so that they need to be named only once."""
    folder = project.folder / "base"
    sources = list(base) or (formats.sources([folder]) if folder.exists() else [])
    if (
        not sources
        and card.engine != NEURAL
        and Card.read(project.model_folder()).data.get("decisions") is None
    ):
        raise InputError(
            f"The {card.engine} engine learns from scratch. Name a treebank for it with --base FILE."
        )
    documents = (
        document
        for source in sources
        for document in formats.read(source, universal=card.conventions == UD)
    )
    gold = [*treebanks.texts(documents), _text(kept, filled=card.engine != NEURAL)]
    card = trainer.train(
        draft,
        card,
        Material([text for text in gold if text.examples]),
        parse=card.conventions == UD,
        progress=progress,
    )
    if base:
        copies = {
            f"{number}/{Path(source.name).name}": source for number, source in enumerate(base)
        }
        contents = {
            name: s.content if isinstance(s.content, bytes) else s.content.read_bytes()
            for name, s in copies.items()
        }
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in contents.items():
            (folder / name).parent.mkdir(parents=True)
            arrays.write_whole(folder / name, [content])
    return card


def _trial(
    project: Project, draft: Path, held_out: Text, *, knows_held_out: bool
) -> dict[str, float]:
    """The share of held-out readings and arcs that are right. No lexicon may have counted them."""
    counts, scores, words = treebanks.count([held_out]), {}, treebanks.size([held_out])
    can_parse = all(syntax.can_parse(Card.read(f)) for f in (draft, project.model_folder()))
    arcs = can_parse * sum(len(e.heads) - e.heads.count(None) for e in held_out.examples)
    for name, folder, conventions in (
        ("new", draft, Card.read(draft).conventions),
        ("active", project.model_folder(), project.conventions()),
    ):
        learned = {
            (key, e.reading): e.gold
            for key, e in models.learned_readings(folder, conventions).entries
        }
        seen = treebanks.count([])
        for key, readings in counts.gold.items() if knows_held_out else ():
            for reading, times in readings.items():
                seen.add(key, reading, min(times, learned.get((key, reading), 0)))
        card = Card.read(folder)
        card.conventions = conventions
        lexicon = models.lexicon_of(folder, conventions).plus(project.additions()).without(seen)
        model = Model.of(folder, card, lexicon)
        right = words * tuning.accuracy(model, [held_out])
        if arcs:
            right += arcs * scoring.attachment(model, [held_out]).get("las", 0)
        scores[name] = round(right / max(words + arcs, 1), 2)
    return scores | {"words": words + arcs}
