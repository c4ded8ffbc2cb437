"""The names in the corpus, each put together from its words."""

from typing import NamedTuple

import numpy as np

from corpora.document import ENTITIES
from corpora.search.building import DECIDED
from corpora.search.index import Index


class Mention(NamedTuple):
    name: str
    """The lemmas of its words."""
    kind: str
    work: str
    citation: str
    verified: bool


def of(index: Index, text_id: int | None = None) -> list[Mention]:
    """In the order of the texts."""
    rows = np.flatnonzero(index.columns["entity"])
    if text_id:
        rows = rows[index.text_of(rows) == [work.id for work in index.works].index(text_id)]
    names = ("entity", "lemma", "text", "citation", "entity_percent")
    columns = (index.numbers(name, rows).tolist() for name in names)
    found: list[Mention] = []
    last = -2
    for row, entity, lemma, text, citation, percent in zip(rows.tolist(), *columns, strict=True):
        place, kind = ENTITIES[entity].split("-")
        if place == "I" and row == last + 1 and found[-1].kind == kind:
            found[-1] = found[-1]._replace(name=f"{found[-1].name} {index.lemmas[lemma]}")
        else:
            where = index.works[text].title, index.labels.lines[citation]
            name = index.lemmas[lemma]
            found.append(Mention(name[:1].title() + name[1:], kind, *where, percent == DECIDED))
        last = row
    return found
