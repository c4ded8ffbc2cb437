"""Short definitions of lemmas, which users import."""

from collections.abc import Collection, Mapping
from urllib.parse import quote

from corpora.store.database import AMONG, Transaction, among
from lexica import spelling


def glosses(transaction: Transaction, lemmas: Collection[str]) -> dict[str, str]:
    """A lemma with no gloss of its own has that of its headword, or those of its homonyms."""
    options = {
        lemma: (lemma, spelling.headword(lemma), *(f"{lemma}{n}" for n in "123"))
        for lemma in lemmas
    }
    wanted = among({name for names in options.values() for name in names})
    found = dict(transaction.sql(f"SELECT lemma, gloss FROM gloss WHERE lemma {AMONG}", wanted))
    return {
        lemma: found.get(own)
        or found.get(headword)
        or "; ".join(found[name] for name in homonyms if name in found)
        for lemma, (own, headword, *homonyms) in options.items()
    }


def store(transaction: Transaction, by_lemma: Mapping[str, str]) -> None:
    transaction.many("REPLACE INTO gloss VALUES (?, ?)", by_lemma.items())


def logeion(lemma: str) -> str:
    return f"https://logeion.uchicago.edu/{quote(spelling.headword(lemma), safe='')}"
