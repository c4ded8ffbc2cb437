"""What a project adds to the lexicon, and the words that it still lacks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from corpora.formats import wordlists
from corpora.formats.source import Source
from corpora.store import texts
from corpora.store.database import AMONG, among
from corpora.store.tables import State
from lexica import betacode, paradigms, spelling
from lexica.errors import InputError
from lexica.guesser import Guess
from lexica.guesser.corpus import Corpus
from lexica.lexicon import Lexicon
from lexica.readings import Entry, Reading
from lexica.readings import Source as Origin
from workbench import glossary, versions
from workbench.project import Project
from workbench.review import deciding
from workbench.team.people import OWNER, Person, Role

# A reading that somebody adds by hand counts as this many occurrences; one from a list as none.
_BY_HAND, _ACCEPTED = 5, 1
_MOST_EXAMINED = 600

Pairs = Mapping[tuple[str, Reading], int]
"""Key and reading, with the reading's dialects."""


class Unknown(NamedTuple):
    form: str
    occurrences: int
    guesses: list[Guess]


def add(
    project: Project, form: str, lemma: str, tag: str, gloss: str = "", by: Person = OWNER
) -> None:
    reading = deciding.checked(lemma, tag)
    _change(
        project,
        {(_key(form), reading): 0},
        by,
        weight=_BY_HAND,
        glosses={reading.lemma: gloss} if gloss else {},
    )


def hide(
    project: Project, form: str, lemma: str, tag: str | None = None, by: Person = OWNER
) -> int:
    """Without a tag, every reading of the form with that lemma. Returns how many were hidden."""
    lemma = deciding.checked(lemma, tag or "d--------").lemma
    offered = project.lexicon().lookup(betacode.as_greek(form)).entries
    pairs = {
        (_key(form), e.reading): 0 for e in offered if e.lemma == lemma and tag in (None, e.tag)
    }
    if not pairs:
        raise InputError(f"{form} has no such reading. `lookup {form}` shows those that it has.")
    _change(project, pairs, by, hidden=True)
    return len(pairs)


def forget(project: Project, pairs: Sequence[tuple[str, Reading]], by: Person = OWNER) -> None:
    """Take back what the project added or hid."""
    by.require(Role.CURATOR)
    with project.database.writing() as transaction:
        transaction.many(
            "DELETE FROM addition WHERE key = ? AND lemma = ? AND tag = ?",
            [(k, *r) for k, r in pairs],
        )
        transaction.set("lexicon", transaction.revision)
    versions.retag_keys(project, {key for key, _ in pairs})


def load(
    project: Project, lists: Iterable[wordlists.WordList], by: Person = OWNER
) -> tuple[int, int]:
    """Returns how many readings were new to the lexicon, and how many glosses there were."""
    lexicon, pairs = project.lexicon(), {}
    glosses: dict[str, str] = {}
    for found in lists:
        glosses |= found.glosses
        for (key, reading), dialects in found.readings.items():
            if all(reading != entry.reading for entry in lexicon.listed(key)):
                pairs[key, reading] = dialects
    _change(project, pairs, by, glosses=glosses)
    return len(pairs), len(glosses)


def read_lists(sources: Iterable[Source]) -> list[wordlists.WordList]:
    return [wordlists.read(source, Lexicon.open()) for source in sources]


def unlisted_keys(project: Project) -> tuple[Counter[str], dict[str, str]]:
    """How often the project has each key that the lexicon does not list, and one form of each."""
    lexicon = project.lexicon()
    with project.database.reading() as transaction:
        rows = transaction.sql("SELECT id, form, key FROM form").fetchall()
        new = {
            n: (form, key)
            for n, form, key in rows
            if key not in lexicon.table and key not in lexicon.additions and spelling.has_greek(key)
        }
        query = f"""SELECT form_id, count(*) FROM word WHERE form_id {AMONG}
            AND state < {State.FIXED} AND +text_id IN {texts.LIVE} GROUP BY 1"""
        counts: Counter[str] = Counter()
        forms: dict[str, str] = {}
        for number, times in transaction.sql(query, among(new)):
            form, key = new[number]
            counts[key] += times
            forms[key] = max(forms.get(key, form), form)  # a small letter, if it ever has one
    return counts, forms


def unknown_words(project: Project, most: int = 25) -> list[Unknown]:
    """The words that no known lemma explains, the most frequent first."""
    lexicon, (counts, forms) = project.lexicon(), unlisted_keys(project)
    corpus, found = Corpus(counts, lexicon.grammar), []
    for key, times in counts.most_common(_MOST_EXAMINED):
        entries = lexicon.lookup(forms[key]).entries
        if not spelling.is_numeral(key) and (not entries or entries[0].source == Origin.GUESSED):
            guesses = lexicon.guesser.guess(
                key, capital=spelling.is_capitalised(forms[key]), corpus=corpus
            )
            found.append(Unknown(forms[key], times, guesses[:3]))
        if len(found) == most:
            break
    return found


def accept(project: Project, form: str, guessed: Guess, by: Person = OWNER) -> int:
    """Make a guessed lemma known with all its Attic forms, and return how many those are."""
    lexicon, lemma, key = project.lexicon(), guessed.stem.lemma, spelling.key(form)
    kind = guessed.tags[0][0] + guessed.tags[0][6] * (guessed.tags[0][0] == "n")
    tags = [tag for tag in guessed.tags if kind in (tag[0], tag[0] + tag[6])]
    cells = paradigms.generate(lexicon, lemma, [(key, Entry(lemma, tags[0], parsed=True))])
    pairs = {(k, Reading(lemma, tag)): 0 for tag, keys in cells.items() for k in keys}
    _change(project, pairs | {(key, Reading(lemma, tag)): 0 for tag in tags}, by, weight=_ACCEPTED)
    return len({key, *(k for k, _ in pairs)})


def _key(form: str) -> str:
    if not spelling.has_greek(greek := betacode.as_greek(form.strip())) or len(greek.split()) != 1:
        raise InputError(f"“{form}” is not one Greek word.")
    return spelling.key(greek)


def _change(
    project: Project,
    pairs: Pairs,
    by: Person,
    *,
    hidden: bool = False,
    weight: int = 0,
    glosses: Mapping[str, str] = {},
) -> None:
    by.require(Role.CURATOR)
    with project.database.writing() as transaction:
        rows = [
            (key, *reading, hidden, weight, dialects) for (key, reading), dialects in pairs.items()
        ]
        transaction.many("REPLACE INTO addition VALUES (?, ?, ?, ?, ?, ?)", rows)
        glossary.store(transaction, glosses)
        transaction.set("lexicon", transaction.revision)
    versions.retag_keys(project, {key for key, _ in pairs})
