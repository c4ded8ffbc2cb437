"""Making the index's files from the database."""

import json
import shutil
import uuid
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from corpora.store.database import Transaction
from corpora.store.tables import CERTAIN, State
from lexica import spelling
from lexica.arrays import Array

MANIFEST = "manifest.json"
VERIFIED = CERTAIN + 1
"""In the column of confidences."""
SPACE, HIDDEN, FIRST, CONTINUES = 1, 2, 4, 8
"""In the layout: a space follows; not printed; starts a sentence; is part of the last token."""
CHANGING = {
    "reading": np.int32,
    "confidence": np.uint16,
    "runner": np.int32,
    "runner_share": np.uint16,
}
COLUMNS = {
    **CHANGING, "word": np.int32, "form": np.int32, "citation": np.int32, "speaker": np.int32, "layout": np.uint8,
}  # fmt: skip
READINGS = f"""coalesce(w.decided_id, 0), w.state = {State.FIXED},
    substr(coalesce(w.adjusted, w.prediction), 1, 12)"""
"""What `changing` takes."""
_WORDS = f"""SELECT w.id, w.form_id, w.citation_id, w.speaker_id, w.after != '', w.position, w.span, {READINGS}
    FROM sentence s CROSS JOIN word w ON w.sentence_id = s.id
    WHERE s.text_id = ? ORDER BY s.position, s.id, w.position"""
_TWO_BEST = np.dtype(
    [("reading", "<u4"), ("confidence", "<u2"), ("runner", "<u4"), ("runner_share", "<u2")]
)


def build(
    transaction: Transaction,
    folder: Path,
    texts: list[list[int]],
    reusable: Mapping[int, Mapping[str, Array]],
) -> Path:
    """Write a new index beside the others. `reusable` has the columns of texts that did not change."""
    parts = [reusable.get(text) or _columns(transaction, text) for text, _ in texts]
    partial = folder / f".{uuid.uuid4().hex}"
    partial.mkdir(parents=True)
    try:
        for name, kind in COLUMNS.items():
            column = np.concatenate([np.zeros(0, kind), *(part[name] for part in parts)])
            np.save(partial / name, column)
            if name in ("form", "reading"):
                np.save(
                    partial / f"{name}_order", np.argsort(column, kind="stable").astype(np.int32)
                )
                np.save(partial / f"{name}_starts", np.append(0, np.cumsum(np.bincount(column))))
        manifest = {
            "project": transaction.setting("id"),
            "revision": transaction.setting("revision", 0),
            "texts": texts,
            "sizes": [len(part["word"]) for part in parts],
            "tags": _vocabulary(transaction, partial),
        }
        (partial / MANIFEST).write_text(json.dumps(manifest), "utf-8")
        return partial.rename(folder / f"{manifest['revision']:012}-{partial.name[1:9]}")
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def changing(
    decided: Collection[int], fixed: Collection[int], packed: Collection[bytes]
) -> dict[str, Array]:
    """The columns that a decision changes."""
    best = np.frombuffer(b"".join([two.ljust(12, b"\0") for two in packed]), _TWO_BEST)
    chosen = np.array(decided, np.int32)
    is_open = (chosen == 0) & ~np.array(fixed, bool)
    columns = {
        "reading": np.where(chosen, chosen, best["reading"]),
        "confidence": np.where(is_open, best["confidence"], VERIFIED),
        "runner": best["runner"] * is_open,
        "runner_share": best["runner_share"] * is_open,
    }
    return {name: column.astype(CHANGING[name]) for name, column in columns.items()}


def _columns(transaction: Transaction, text_id: int) -> dict[str, Array]:
    cursor, parts = transaction.sql(_WORDS, text_id), []
    while rows := cursor.fetchmany(50_000):
        *numbers, decided, fixed, packed = zip(*rows, strict=True)
        names = ("word", "form", "citation", "speaker", "space", "position", "span")
        part = {
            name: np.array(values, np.int32) for name, values in zip(names, numbers, strict=True)
        }
        parts.append(part | changing(decided, fixed, packed))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    space, position, span = (columns.pop(name) for name in ("space", "position", "span"))
    layout = (space * SPACE | (position == 0) * FIRST | (span == 0) * (HIDDEN | CONTINUES)).astype(
        np.uint8
    )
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


def _vocabulary(transaction: Transaction, folder: Path) -> list[str]:
    """Rows are never deleted from these tables, so row n is line n, and line 0 stands for none."""
    forms = transaction.column("SELECT form FROM form ORDER BY id")
    np.save(
        folder / "capitalised", np.array([False, *map(spelling.is_capitalised.__wrapped__, forms)])
    )
    lemmas: dict[str, int] = {"": 0}
    tags: dict[str, int] = {"": 0}
    np.save(
        folder / "parses",
        np.array([(0, 0), *parses(transaction, 0, lemmas, tags)], np.int32).T.copy(),
    )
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
    return list(tags)


def parses(
    transaction: Transaction, after: int, lemmas: dict[str, int], tags: dict[str, int]
) -> list[tuple[int, int]]:
    """The number of the lemma and of the tag of each later reading. New ones are numbered on."""
    rows = transaction.sql("SELECT lemma, tag FROM parse WHERE id > ? ORDER BY id", after)
    return [
        (lemmas.setdefault(lemma, len(lemmas)), tags.setdefault(tag, len(tags)))
        for lemma, tag in rows
    ]
