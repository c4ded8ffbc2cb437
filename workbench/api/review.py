"""Routes for reviewing."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from corpora.store import log
from corpora.store.tables import Action, How
from lexica.errors import InputError
from lexica.readings import Reading
from workbench.api.common import Asker, Id, Served, Short
from workbench.review import alike, gauge, items, queue
from workbench.review.acts import Act
from workbench.team import records, work

MOST_AT_ONCE = 1000
router = APIRouter(tags=["review"])


class Wanted(BaseModel):
    count: int = Field(20, ge=0, le=MOST_AT_ONCE)
    kind: Literal["open", "skipped", "curator", "audit"] = "open"
    text: Id | None = None
    query: Short = ""
    target: float | None = Field(None, ge=0.5, le=1, description="For the gauge.")
    held: list[Id] = Field([], max_length=20 * MOST_AT_ONCE, description="Words not to hand out.")
    again: list[Id] = Field([], max_length=MOST_AT_ONCE, description="Words to describe afresh.")


class Step(BaseModel):
    id: str = Field(
        default_factory=log.new_act,
        min_length=8,
        max_length=64,
        description="Unique, so that it can be sent twice.",
    )
    action: Action = Action.DECIDE
    words: list[Id] = Field([], max_length=MOST_AT_ONCE)
    readings: list[tuple[Short, Short]] = Field(
        [], max_length=MOST_AT_ONCE, description="Lemma and tag, for all or for each."
    )
    arcs: list[tuple[Id, Short]] = Field(
        [],
        max_length=MOST_AT_ONCE,
        description="Or for each word its head's id (0: root) and relation.",
    )
    entities: list[Short] = Field(
        [],
        max_length=MOST_AT_ONCE,
        description="Or for each word B-PERS, I-LOC and so on, or nothing.",
    )
    how: Literal["chosen", "typed", "propagated"] = "chosen"
    comment: Short = ""
    undoes: Short = Field("", description="The id of the step to take back.")


@router.post("/queue")
def next_words(wanted: Wanted, service: Served, person: Asker) -> JSONResponse:
    """The next words to review, and the gauge. In a team the words are reserved for a while."""
    service.settle()
    project = service.project
    words = queue.next_words(
        project,
        wanted.count,
        queue.Selection(wanted.kind, wanted.text, wanted.query),
        person,
        wanted.held,
    )
    found, again = (
        [_plain(item) for item in items.items(project, ids, person)]
        for ids in (words, wanted.again)
    )
    return JSONResponse(
        {
            "items": found,
            "again": again,
            "gauge": asdict(gauge.measure(project, wanted.text, wanted.target)),
        }
    )


@router.post("/queue/release")
def release(service: Served, person: Asker) -> None:
    """Let others have the words that were reserved."""
    work.release(service.project, person)


@router.post("/decisions")
def decide(
    steps: Annotated[list[Step], Body(max_length=MOST_AT_ONCE)], service: Served, person: Asker
) -> dict[str, Any]:
    """Store steps in order. Those that are not `refused` are on the disk when the answer comes."""
    acts = [
        Act(
            s.action,
            s.words,
            [Reading(*r) for r in s.readings],
            How(s.how),
            s.comment,
            s.undoes,
            s.id,
            s.arcs,
            s.entities,
        )
        for s in steps
    ]
    refused = service.record(acts, person)
    return {"stored": [act.id for act in acts if act.id not in refused], "refused": refused}


@router.get("/words/{word}")
def word(word: Id, service: Served, person: Asker) -> dict[str, Any]:
    """A word with its readings and its history."""
    if not (found := items.items(service.project, [word], person)):
        raise InputError(f"There is no word {word} in this project.")
    return _plain(found[0]) | {
        "history": [event._asdict() for event in records.history(service.project, word, person)]
    }


@router.get("/words/{word}/alike")
def like_cases(word: Id, service: Served, person: Asker) -> list[dict[str, Any]]:
    """The open words that probably need the correction that this one got."""
    service.settle()
    cases = dict(alike.cases(service.project, word, person))
    return [
        _plain(item) | {"likely": cases[item.id]}
        for item in items.items(service.project, list(cases), person)
    ]


def _plain(item: items.Item) -> dict[str, Any]:
    return vars(item) | {"choices": list(map(vars, item.choices))}
