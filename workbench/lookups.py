"""Words of the lexicon, as every interface shows them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from lexica import betacode, spelling, tagset
from lexica.guesser import Guess
from lexica.guesser.corpus import Corpus
from lexica.lexicon import Lexicon
from lexica.readings import Entry, dialect_names

if TYPE_CHECKING:
    from workbench.project import Project


class Vocable(NamedTuple):
    lemma: str
    occurrences: int
    verified: int
    gloss: str


def lemma(typed: str) -> str:
    """From Greek or Beta Code, with its homonym digit."""
    typed = spelling.clean_lemma(" ".join(typed.split()))
    headword = spelling.headword(typed)
    return betacode.as_greek(headword) + typed[len(headword) :]


def described(entries: Iterable[Entry], glosses: Mapping[str, str] = {}) -> list[dict[str, Any]]:
    return [
        {
            "lemma": entry.lemma,
            "tag": entry.tag,
            "source": str(entry.source),
            "description": tagset.describe(entry.tag),
            "occurrences": entry.occurrences,
            "dialects": dialect_names(entry.dialects),
            "gloss": glosses.get(entry.lemma, ""),
        }
        for entry in entries
    ]


def guess(lexicon: Lexicon, form: str, counts: Mapping[str, int] | None = None) -> list[Guess]:
    """`counts` are those of a corpus's keys. The word's other forms there tell its class."""
    key = spelling.key(form)
    corpus = Corpus({key: 1, **counts}, lexicon.grammar) if counts else None
    return lexicon.guesser.guess(key, capital=spelling.is_capitalised(form), corpus=corpus)


def vocabulary(project: "Project", text: str, first: str = "", last: str = "") -> list[Vocable]:
    """The lemmas of a passage, the most frequent first."""
    frequencies = project.passage(text, first, last).frequencies("lemma")
    glosses = project.glosses([row.value for row in frequencies])
    return [Vocable(row.value, row.hits, row.verified, glosses[row.value]) for row in frequencies]
