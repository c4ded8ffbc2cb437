"""Routes that tag text and look words up."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from corpora import formats
from corpora.document import Word
from corpora.formats.source import Source
from lexica import betacode, spelling
from lexica.tagset import Tagset
from workbench import lookups, naming, tagging
from workbench.api.common import Served, Short

LONGEST_TEXT = 2_000_000
router = APIRouter(tags=["words"])


class Tagging(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT, examples=["ὁ γέρων λόγον λέγει."])
    format: Short | None = Field(None, description="As `--from`.")
    to: Short | None = Field(None, description="As `--to`. Without it, the answer is JSON.")
    parse: bool = Field(False, description="Add heads and relations.")
    entities: bool = Field(False, description="Mark persons, places and peoples.")


@router.post("/tag", response_model=None)
def tag(asked: Tagging, service: Served) -> dict[str, Any] | Response:
    """Tag a text with the project's model. Nothing is stored."""
    sources, names = (
        [Source("text", asked.text.encode())],
        naming.finder(service.project) if asked.entities else None,
    )
    documents = tagging.tagged(
        service.model(), sources, asked.format, parse=asked.parse, names=names
    )
    if asked.to:
        return Response("".join(formats.write(documents, asked.to)), media_type="text/plain")
    return {
        "sentences": [
            [_word(word, asked) for word in s.words]
            for document in documents
            for s in document.sentences
        ]
    }


@router.get("/lookup")
def lookup(
    form: Annotated[list[Short], Query(max_length=200)], service: Served
) -> dict[str, list[dict[str, Any]]]:
    """The readings of each form, in Greek or Beta Code."""
    found = {typed: service.project.lookup(betacode.as_greek(typed)).entries for typed in form}
    glosses = service.project.glosses(
        {entry.lemma for entries in found.values() for entry in entries}
    )
    return {typed: lookups.described(entries, glosses) for typed, entries in found.items()}


@router.get("/lemmas")
def lemmas(start: Short, service: Served) -> dict[str, Any]:
    """What was typed, in Greek letters, and the lemmas that begin so."""
    greek = lookups.lemma(start)
    found = service.project.lexicon().lemmas_like(spelling.bare(greek.lower()), 8) if greek else []
    return {"greek": greek, "lemmas": service.project.glosses(found)}


@router.get("/tagset")
def tagset(service: Served) -> Tagset:
    """The features, their plain words, and which of them fit which words."""
    return service.project.tagset()


def _word(word: Word, asked: Tagging) -> dict[str, Any]:
    (lemma, tag), probability = word.prediction[0]
    return {
        "form": word.form,
        "lemma": lemma,
        "tag": tag,
        "confidence": round(probability, 4),
        "citation": word.citation,
        **({"head": word.head, "relation": word.relation} if asked.parse else {}),
        **({"entity": word.entity} if asked.entities else {}),
    }
