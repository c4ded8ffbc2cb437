"""Routes for syntax, names, text classes and word vectors."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from workbench import classing, naming, similarity, syntax
from workbench.api.common import Asker, Id, Served, Short

router = APIRouter(tags=["syntax, names and classes"])


class Entry(BaseModel):
    lemma: Short
    kind: Short | None = Field(description="person, place, people or none; null forgets it.")


@router.get("/words/{word}/tree")
def tree(word: Id, service: Served) -> list[dict[str, Any]]:
    """The heads and relations of a word's sentence."""
    return [node._asdict() for node in syntax.tree(service.project, word)]


@router.get("/relations")
def relations(service: Served) -> dict[str, str]:
    """The usual relations, with what they mean."""
    return syntax.relations(service.project)


@router.get("/names")
def names(service: Served, text: Short | None = None) -> list[dict[str, Any]]:
    """The index of names."""
    return [name._asdict() for name in naming.index(service.project, text)]


@router.post("/gazetteer")
def enter(entry: Entry, service: Served, person: Asker) -> dict[str, int]:
    """Say what a lemma always names."""
    return {"sentences": naming.enter(service.project, entry.lemma, entry.kind, person)}


@router.get("/classes")
def classes(service: Served) -> list[dict[str, Any]]:
    """The genre and dialect of each text."""
    return [row._asdict() for row in classing.listed(service.project)]


@router.get("/similar")
def similar(form: Short, service: Served) -> list[dict[str, Any]]:
    """The words whose vectors are nearest."""
    return [word._asdict() for word in similarity.similar(service.project, form)]
