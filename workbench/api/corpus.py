"""Routes for the project's texts."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from corpora import formats
from corpora.formats import sheets
from corpora.formats.source import Source
from corpora.search.hits import Line, for_spreadsheet
from workbench import editing, importing, reading, safety, status
from workbench.api.common import Asker, Id, Served, Short
from workbench.team.people import Role

router = APIRouter(tags=["corpus"])


class Edit(BaseModel):
    kind: Literal["mend", "join tokens", "split sentence", "join sentences"]
    word: Id
    text: Short = ""


@router.get("/documents")
def documents(service: Served) -> dict[str, Any]:
    """The texts, and how accurate each is expected to be."""
    return status.of(service.project)


@router.post("/documents")
def add_document(
    content: Annotated[bytes, Body(media_type="application/octet-stream")],
    name: Annotated[Short, Query(description="The file's name, whose suffix tells its format.")],
    service: Served,
    person: Asker,
    format: Short | None = None,
    verified: bool = False,
    parse: bool | None = None,
) -> list[dict[str, Any]]:
    """Import a file."""
    person.require(Role.CURATOR)
    project = service.project
    batch = importing.survey([Source(name, content)], format, verified=verified, project=project)
    return [t.summary() for t in importing.store(project, batch, parse=parse, who=person.name)]


@router.get("/documents/{text}")
def passage(
    text: Id, service: Served, first: Id = 1, citation: Short = "", word: Id | None = None
) -> reading.Page:
    """Some sentences of a text: from a position on, or around a citation or a word."""
    service.settle()
    return reading.page(service.project, text, first, citation=citation, word=word)


@router.post("/edits")
def edit(asked: Edit, service: Served, person: Asker) -> None:
    """Mend a token, or move a sentence's end. Decisions on the other words stay."""
    if asked.kind == "split sentence":
        editing.split_sentence(service.project, asked.word, person)
    elif asked.kind == "join sentences":
        editing.join_sentences(service.project, asked.word, person)
    else:
        editing.mend(
            service.project,
            asked.word,
            asked.text,
            tokens=1 + (asked.kind == "join tokens"),
            by=person,
        )


@router.get("/search")
def search(
    query: Short, service: Served, sort: Short = "text", start: Id = 0,
    limit: Annotated[int, Query(ge=0, le=10_000)] = 50, by: Short | None = None, runner_up: bool = False,
) -> dict[str, Any]:  # fmt: skip
    """The count of hits, with a page of the concordance or with frequencies `by` a field."""
    hits = service.project.search(query, runner_up=runner_up)
    rows = (
        hits.frequencies(by)[start : start + limit] if by else hits.concordance(sort, start, limit)
    )
    return {
        **hits.count()._asdict(),
        "caveat": hits.caveat,
        "rows": [row._asdict() for row in rows],
    }


@router.get("/search.csv")
def search_csv(
    query: Short, service: Served, sort: Short = "text", runner_up: bool = False
) -> StreamingResponse:
    """The whole concordance."""
    lines = service.project.search(query, runner_up=runner_up).concordance(sort)
    return _download(sheets.write(Line._fields, map(for_spreadsheet, lines)), "concordance.csv")


@router.get("/export")
def export(
    service: Served, to: Short = "conllu", text: Annotated[list[Short] | None, Query()] = None
) -> StreamingResponse:
    """The named texts, or all."""
    format_name = formats.writer(to)
    return _download(
        service.project.export(format_name, text or ()), f"corpus{formats.SUFFIXES[format_name]}"
    )


@router.get("/backup")
def backup(service: Served, person: Asker) -> StreamingResponse:
    """The whole project as a zip file, which `workbench restore` takes."""
    person.require(Role.ADMIN)

    def blocks() -> Iterator[bytes]:
        with TemporaryDirectory() as scratch:
            safety.backup(service.project, path := Path(scratch, "backup.zip"), person)
            with path.open("rb") as file:
                yield from iter(lambda: file.read(1 << 20), b"")

    return _attachment(blocks(), "project.zip")


def _download(chunks: Iterator[str], name: str) -> StreamingResponse:
    """The first chunks are made before the answer starts, so that a mistake still gets its message."""
    blocks = iter(lambda: "".join(islice(chunks, 500)).encode(), b"")
    return _attachment(chain([next(blocks, b"")], blocks), name)


def _attachment(blocks: Iterable[bytes], name: str) -> StreamingResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(blocks, media_type="application/octet-stream", headers=headers)
