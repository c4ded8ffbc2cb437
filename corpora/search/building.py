"""Making the index's files from the database."""

import json
import shutil
import uuid
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from corpora.document import ENTITIES
from corpora.search import bitmaps
from corpora.store import layers
from corpora.store.database import Transaction
from corpora.store.tables import CERTAIN, State
from lexica import spelling, tagset
from lexica.arrays import Array

MANIFEST = "manifest.json"
NONE = "none"
_COMMON_VALUES = 31
VERIFIED = CERTAIN + 1
"""In the column of confidences."""
SPACE, HIDDEN, FIRST, CONTINUES = 1, 2, 4, 8
"""In the layout: a space follows; not printed; starts a sentence; is part of the last token."""
CHANGING = {
    "reading": np.int32, "confidence": np.uint16, "runner": np.int32, "runner_share": np.uint16,
    "head": np.int16, "relation": np.uint16, "tree_percent": np.uint8,
    "entity": np.uint8, "entity_percent": np.uint8,
}  # fmt: skip
"""`head` is how many rows on the governing word lies, and 0 if there is none."""
COLUMNS = (*CHANGING, "word", "form", "citation", "speaker", "layout")
DECIDED, GIVEN = 100, 101
"""In the columns of percents: by a person; by a file, or not at all."""
STANDING = f"""coalesce(w.decided_id, 0), w.state = {State.FIXED},
    substr(coalesce(w.adjusted, w.prediction), 1, 12), w.position, {layers.TREE}, {layers.ENTITY}"""
"""What `changing` takes."""
_WORDS = f"""SELECT w.id, w.form_id, w.citation_id, w.speaker_id, w.after != '', w.span, {STANDING}
    FROM sentence s CROSS JOIN word w ON w.sentence_id = s.id
    WHERE s.text_id = ? ORDER BY s.position, s.id, w.position"""
_ENTITIES = {label: number for number, label in enumerate(ENTITIES)}
_TWO_BEST = np.dtype(
    [("reading", "<u4"), ("confidence", "<u2"), ("runner", "<u4"), ("runner_share", "<u2")]
)


def build(
    transaction: Transaction,
    folder: Path,
    texts: list[list[int]],
    reusable: Mapping[int, Mapping[str, Array]],
    relations: list[str],
) -> Path:
    """Write a new index beside the others. `reusable` has the columns of texts that did not change."""
    relations = list(relations)
    parts = [reusable.get(text) or _columns(transaction, text, relations) for text, _ in texts]
    partial = folder / f".{uuid.uuid4().hex}"
    partial.mkdir(parents=True)
    try:
        tags, (lemma_of, tag_of) = _vocabulary(transaction, partial)
        planes = {}
        for name in COLUMNS:
            kind = CHANGING.get(name, np.uint8)
            column = np.concatenate([np.zeros(0, kind), *(part[name] for part in parts)])
            if name in ("citation", "speaker"):
                column = column.astype(np.min_scalar_type(column.max(initial=0)))
            np.save(partial / name, column)
            if name == "form":
                planes["form"] = _save_postings(partial, "form", column)
            elif name == "reading":
                planes["lemma"] = _save_postings(partial, "lemma", lemma_of.take(column))
                planes |= _save_features(partial, tags, tag_of.take(column))
        manifest = {
            "project": transaction.setting("id"),
            "revision": transaction.setting("revision", 0),
            "texts": texts,
            "sizes": [len(part["word"]) for part in parts],
            "tags": tags,
            "relations": relations,
            "planes": planes,
        }
        (partial / MANIFEST).write_text(json.dumps(manifest), "utf-8")
        return partial.rename(folder / f"{manifest['revision']:012}-{partial.name[1:9]}")
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def changing(values: Sequence[Collection[Any]], relations: list[str]) -> dict[str, Array]:
    """The columns that a decision changes, from those of `STANDING`. New relations are added."""
    decided, fixed, packed, positions, heads, labels, trees, entities, named = values
    best = np.frombuffer(b"".join([two.ljust(12, b"\0") for two in packed]), _TWO_BEST)
    chosen = np.array(decided, np.int32)
    is_open = (chosen == 0) & ~np.array(fixed, bool)
    relations += sorted(set(labels) - set(relations))
    numbers = {relation: number for number, relation in enumerate(relations)}
    governors = np.nan_to_num(np.array(heads, float))
    offsets = np.where(governors, governors - 1 - np.array(positions), 0)
    columns = {
        "reading": np.where(chosen, chosen, best["reading"]),
        "confidence": np.where(is_open, best["confidence"], VERIFIED),
        "runner": best["runner"] * is_open,
        "runner_share": best["runner_share"] * is_open,
        "head": offsets * (abs(offsets) < 1 << 15),
        "relation": np.array(list(map(numbers.get, labels))),
        "tree_percent": np.nan_to_num(np.array(trees, float), nan=GIVEN),
        "entity": np.array(list(map(_ENTITIES.get, entities))),
        "entity_percent": np.nan_to_num(np.array(named, float), nan=GIVEN),
    }
    return {name: column.astype(CHANGING[name]) for name, column in columns.items()}


def _save_postings(folder: Path, name: str, column: Array) -> list[int]:
    """The rows of each value in order, and bitmaps for the commonest values, which are returned."""
    counts = np.bincount(column, minlength=1)
    np.save(folder / f"{name}_order", np.argsort(column, kind="stable").astype(np.int32))
    np.save(folder / f"{name}_starts", np.append(0, np.cumsum(counts)))
    commonest = np.argsort(-counts, kind="stable")[:_COMMON_VALUES]
    codes = np.full(len(counts), len(commonest), np.uint8)
    codes[commonest] = np.arange(len(commonest))
    np.save(folder / f"{name}_planes", bitmaps.sliced(codes.take(column), len(commonest) + 1))
    return list(commonest.tolist())


def _save_features(folder: Path, tags: list[str], column: Array) -> dict[str, Any]:
    """Bitmaps for the values of each feature, which are returned."""
    values = {}
    for feature in tagset.AGDT.features:
        words, codes = np.unique([value_of(tag, feature) for tag in tags], return_inverse=True)
        codes = codes.astype(np.min_scalar_type(len(words)))
        np.save(folder / f"{feature}_planes", bitmaps.sliced(codes.take(column), len(words)))
        values[feature] = words.tolist()
    return values


def value_of(tag: str, feature: str) -> str:
    return tagset.words(tag).get(feature, NONE)


def _columns(transaction: Transaction, text_id: int, relations: list[str]) -> dict[str, Array]:
    cursor, parts = transaction.sql(_WORDS, text_id), []
    while rows := cursor.fetchmany(50_000):
        values = list(zip(*rows, strict=True))
        names = {
            "word": 0,
            "form": 1,
            "citation": 2,
            "speaker": 3,
            "space": 4,
            "span": 5,
            "position": 9,
        }
        part = {name: np.array(values[at], np.int32) for name, at in names.items()}
        parts.append(part | changing(values[6:], relations))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    space, position, span = (columns.pop(name) for name in ("space", "position", "span"))
    layout = space * SPACE | (position == 0) * FIRST | (span == 0) * (HIDDEN | CONTINUES)
    layout = layout.astype(np.uint8)
    for at in np.flatnonzero(span > 1).tolist():
        last = at + span[at] - 1
        query = "SELECT f.id FROM word w JOIN form f ON f.form = w.joined WHERE w.id = ?"
        token = transaction.value(query, int(columns["word"][at]))
        if columns["form"][last] == token:  # in a crasis the second word has the whole form
            layout[at] |= HIDDEN
            layout[last] &= SPACE
        else:
            columns["form"][at] = token
            layout[at] |= layout[last] & SPACE
    return columns | {"layout": layout}


def _vocabulary(transaction: Transaction, folder: Path) -> tuple[list[str], Array]:
    """Rows are never deleted from these tables, so row n is line n, and line 0 stands for none."""
    forms = transaction.column("SELECT form FROM form ORDER BY id")
    np.save(
        folder / "capitalised", np.array([False, *map(spelling.is_capitalised.__wrapped__, forms)])
    )
    lemmas: dict[str, int] = {"": 0}
    tags: dict[str, int] = {"": 0}
    numbers = np.array([(0, 0), *parses(transaction, 0, lemmas, tags)], np.int32).T.copy()
    np.save(folder / "parses", numbers)
    lines: dict[str, Any] = {
        "forms": ["", *forms],
        "keys": ["", *transaction.column("SELECT key FROM form ORDER BY id")],
        "labels": ["", *transaction.column("SELECT label FROM label ORDER BY id")],
        "lemmas": lemmas,
    }
    for name, strings in lines.items():
        (folder / f"{name}.txt").write_bytes(
            "\n".join([s.replace("\n", " ") for s in strings]).encode()
        )
    return list(tags), numbers


def parses(
    transaction: Transaction, after: int, lemmas: dict[str, int], tags: dict[str, int]
) -> list[tuple[int, int]]:
    """The number of the lemma and of the tag of each later reading. New ones are numbered on."""
    rows = transaction.sql("SELECT lemma, tag FROM parse WHERE id > ? ORDER BY id", after)
    return [
        (lemmas.setdefault(lemma, len(lemmas)), tags.setdefault(tag, len(tags)))
        for lemma, tag in rows
    ]
