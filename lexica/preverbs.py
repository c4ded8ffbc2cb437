"""Prepositions in compound verbs: joining them to a verb, and finding them in a form."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lexica import accents
from lexica.spelling import DIAERESIS, ROUGH, SMOOTH, bare, compose, decompose

VOWELS = "αεηιουω"
# Each preverb as it stands before a vowel with a smooth breathing, and with a rough one.
_BEFORE_VOWEL = {
    "αμφι": ("αμφ", "αμφ"),
    "ανα": ("αν", "αν"),
    "αντι": ("αντ", "ανθ"),
    "απο": ("απ", "αφ"),
    "δια": ("δι", "δι"),
    "εισ": ("εισ", "εισ"),
    "εκ": ("εξ", "εξ"),
    "εν": ("εν", "εν"),
    "επι": ("επ", "εφ"),
    "κατα": ("κατ", "καθ"),
    "μετα": ("μετ", "μεθ"),
    "παρα": ("παρ", "παρ"),
    "περι": ("περι", "περι"),
    "προ": ("προ", "προ"),
    "προσ": ("προσ", "προσ"),
    "συν": ("συν", "συν"),
    "υπερ": ("υπερ", "υπερ"),
    "υπο": ("υπ", "υφ"),
}
PREVERBS = tuple(_BEFORE_VOWEL)
# Spellings that are read but never written: Ionic, old Attic and epic ones.
_VARIANTS = {
    "εσ": "εισ", "ξυν": "συν", "ξυμ": "συν", "ξυγ": "συν", "ξυλ": "συν", "ξυρ": "συν",
    "ξυσ": "συν", "συρ": "συν", "ξυ": "συν", "ενι": "εν", "ποτι": "προσ", "προτι": "προσ", "αμ": "ανα",
    "αγ": "ανα", "καπ": "κατα", "καλ": "κατα", "κακ": "κατα", "καβ": "κατα",
}  # fmt: skip
_INITIAL_BREATHING = re.compile(f"^([{VOWELS}]{{1,2}}|ρ)([{SMOOTH}{ROUGH}])")


def shape(preverb: str, verb: str, *, rough: bool = False) -> str:
    """The bare preverb as it is spelt before the bare `verb`: elided, aspirated or assimilated."""
    first = verb[:1]
    if first in VOWELS:
        return _BEFORE_VOWEL[preverb][rough]
    if preverb in ("εν", "συν"):
        if first in "πβφψμ":
            return preverb[:-1] + "μ"
        if first in "κγχξ":
            return preverb[:-1] + "γ"
        if first == "λ" or (preverb == "συν" and first == "ρ"):
            return preverb[:-1] + first
        if preverb == "συν" and first in "σζ":
            return "συσ" if first == "σ" and verb[1:2] in VOWELS else "συ"
    return preverb + "ρ" if first == "ρ" and preverb[-1] in VOWELS else preverb


def join(preverb: str, verb: str, *, rough: bool = False) -> str:
    """A preverb and a verb with no breathing, in one piece."""
    prefix = _before(preverb, verb[:4], rough)
    hiatus = prefix[-1] == "ο" and verb[0] in "ιυ"
    return prefix + (verb[0] + DIAERESIS + verb[1:] if hiatus else verb)


@lru_cache(maxsize=1 << 13)
def _before(preverb: str, start: str, rough: bool) -> str:
    return shape(preverb, bare(start), rough=rough)


@lru_cache(maxsize=1 << 14)
def attach(preverb: str, verb: str) -> str:
    """The lemma of a compound: ἀφίημι for απο and ἵημι."""
    letters = decompose(verb.lower())
    breathing = _INITIAL_BREATHING.match(letters)
    rough = breathing is not None and breathing[2] == ROUGH
    whole = join(preverb, _INITIAL_BREATHING.sub(r"\1", letters), rough=rough)
    breathing_now = ROUGH if preverb[0] == "υ" else SMOOTH
    letters, accent = accents.skeleton(whole), accents.accent_of(compose(whole))
    if letters.endswith(("μι", "μαι")):  # the accent of εἰμί or κεῖμαι recedes onto the preverb
        accent = accents.limited(accents.nuclei(letters), 3, long_ultima=False)
    return accents.spell(letters, accent, breathing_now)


def named(letters: str) -> str | None:
    """The preverb that bare `letters` spell, in any of its shapes."""
    return dict(_SPELLINGS.get(letters[:2], ())).get(letters)


def detach(letters: str) -> Iterator[tuple[str, str]]:
    """Each (preverb, rest) that bare `letters` can be read as."""
    for spelt, preverb in _SPELLINGS.get(letters[:2], ()):
        rest = letters[len(spelt) :]
        if letters.startswith(spelt) and len(rest) > 1 and _may_precede(spelt, preverb, rest):
            doubled = rest.startswith("ρρ")
            yield preverb, rest[1:] if doubled else rest
    if letters.startswith("πρου"):  # crasis of προ with ε or ο
        yield "προ", "ε" + letters[4:]
        yield "προ", "ο" + letters[4:]


def _may_precede(spelt: str, preverb: str, rest: str) -> bool:
    if spelt in _VARIANTS and preverb != "συν":
        return True
    usual = (shape(preverb, rest), shape(preverb, rest, rough=True), preverb)
    return spelt.replace("ξυ", "συ") in usual


def _spellings() -> dict[str, list[tuple[str, str]]]:
    found = dict(_VARIANTS)
    for preverb in PREVERBS:
        for verb in ("α", "β", "γ", "δ", "λ", "σα", "στ"):
            found |= {shape(preverb, verb, rough=rough): preverb for rough in (False, True)}
    by_start: dict[str, list[tuple[str, str]]] = {}
    for spelt, preverb in found.items():
        by_start.setdefault(spelt[:2], []).append((spelt, preverb))
    return by_start


_SPELLINGS = _spellings()
