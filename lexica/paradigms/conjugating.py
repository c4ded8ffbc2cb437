"""The forms that one stem of a verb has in one conjugation."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lexica import accents
from lexica.accents import Accent
from lexica.paradigms import endings
from lexica.paradigms.endings import Base, Ending
from lexica.spelling import ACUTE, CIRCUMFLEX, SUBSCRIPT

_PERSONS = ("1s", "2s", "3s", "2d", "3d", "1p", "2p", "3p")
_ETA_IOTA, _ALPHA_IOTA = "η" + SUBSCRIPT, "α" + SUBSCRIPT
_CONTRACTIONS = {
    "α": {
        "ε": "α",
        "ει": _ALPHA_IOTA,
        "η": "α",
        _ETA_IOTA: _ALPHA_IOTA,
        "ο": "ω",
        "οι": "ω" + SUBSCRIPT,
        "ου": "ω",
    },
    "ε": {"ε": "ει", "ο": "ου"},
    "ο": {"ε": "ου", "ει": "οι", "η": "ω", _ETA_IOTA: "οι", "ο": "ου"},
}
_CONTRACTED_OPTATIVE = ("οιην", "οιης", "οιη")
# What the last consonant of a perfect stem makes of μ, σθ, σ and τ.
_ASSIMILATIONS = {
    "π": ("μμ", "φθ", "ψ", "πτ"),
    "κ": ("γμ", "χθ", "ξ", "κτ"),
    "τ": ("σμ", "σθ", "σ", "στ"),
}


class Conjugation(NamedTuple):
    table: str
    sound: str = ""
    """The stem's last sound, if it merges with the endings: α, ε, ο, or π, κ, τ for their class."""


class Slot(NamedTuple):
    tag: str
    ending: Ending
    stays: int = 0
    """Where the accent stays, in syllables after the stem's last; 0 if it recedes."""


@cache
def slots(conjugation: Conjugation) -> list[Slot]:
    found: list[Slot] = []
    for (tense, mood, voice), written in endings.tables()["conjugations"][
        conjugation.table
    ].items():
        places = written.split()
        if mood == "p":
            found += _participle(f"v-{{}}{tense}p{voice}{{}}{{}}-", places)
        elif mood == "n":
            on_stem = tense + voice in ("aa", "rm")
            found.append(Slot(f"v--{tense}n{voice}---", endings.cell(places[0])[0], int(on_stem)))
        else:
            if mood + voice == "oa" and conjugation.sound:
                places[:3] = (
                    f"{new}/{old}" for new, old in zip(_CONTRACTED_OPTATIVE, places, strict=False)
                )
            cells = zip(_PERSONS, map(endings.cell, places), strict=True)
            found += [
                Slot(f"v{person}{tense}{mood}{voice}---", e) for person, cell in cells for e in cell
            ]
    return [slot for slot in found if merged(conjugation, slot) is not None]


@cache
def merged(conjugation: Conjugation, slot: Slot) -> str | None:
    """The letters that follow the unchanging part of the stem; None if there is no such form."""
    letters, sound = slot.ending.letters, conjugation.sound
    if sound in _ASSIMILATIONS:
        starts = zip(("μ", "σθ", "σ", "τ"), _ASSIMILATIONS[sound], strict=True)
        return next(
            (new + letters[len(old) :] for old, new in starts if letters.startswith(old)), None
        )
    if not sound:
        return letters
    if slot.tag[1:6] == "3siia" and letters == "εν":
        return None
    first = accents.nuclei(letters)[0]
    like = "ε" if letters == "ειν" else first  # this ει is a long ε: τιμᾶν, δηλοῦν
    return _CONTRACTIONS[sound].get(like, first) + letters[len(first) :]


def form(conjugation: Conjugation, base: Base, slot: Slot, reach: int) -> str:
    """`reach` is how many syllables of the stem the accent may go back over."""
    ending, contracts = slot.ending, conjugation.sound in _CONTRACTIONS
    own = len(accents.nuclei(ending.letters))
    wanted = (
        own + 2 - slot.stays
        if slot.stays > 1
        else own + 1
        if slot.stays
        else min(3, own + reach + contracts)
    )
    whole = Base(
        base.letters + conjugation.sound + "τ" * contracts, long=base.long and not contracts
    )
    accent = endings.place_accent(whole, ending, wanted)
    letters = merged(conjugation, slot) or ""
    if contracts and accent.syllable > own + 1:
        accent = Accent(accent.syllable - 1, ACUTE)
    elif contracts and accent.syllable >= own:
        on_stem_vowel = accent.syllable > own
        is_circumflex = (on_stem_vowel and own < 3) or (own == 2 and not ending.long_ultima)
        accent = Accent(own, CIRCUMFLEX if is_circumflex else accent.mark)
    if slot.tag[1:6] == "2samp" and not base.letters.endswith("θ"):
        letters = re.sub("τι$", "θι", letters)
    return endings.spell(base, letters, accent)


def _participle(tag: str, parts: list[str]) -> Iterator[Slot]:
    declensions = endings.tables()["declensions"]
    if len(parts) == 1:
        middle = endings.cell(parts[0])[0]
        accent = Accent(2, ACUTE) if middle.accent.syllable else accents.NO_ACCENT
        for gender, name in zip("mfn", endings.tables()["adjectives"]["agathos"], strict=True):
            for (number, case), (ending,) in endings.declined(declensions[name]).items():
                yield Slot(
                    tag.format(number, gender, case),
                    Ending(middle.letters + ending.letters, accent, ending.long_ultima),
                )
        return
    masculine, feminine, neuter, stem, dative = parts
    keeps = bool(accents.accent_of(masculine).syllable)
    plain, before_a = (
        accents.spell(accents.skeleton(s), accents.NO_ACCENT, "") for s in (stem, feminine[:-1])
    )
    before_a = before_a.replace("ς", "σ") if keeps else feminine[:-1]
    of_feminine = declensions["moira" if before_a.endswith("ι") else "thalatta"].split()
    tables = {
        "m": f"{masculine} {plain}ος {plain}ι {plain}α {masculine} {plain}ε {plain}οιν "
        f"{plain}ες {plain}ων {dative} {plain}ας",
        "f": " ".join(before_a + ending for ending in of_feminine),
        "n": f"{neuter} {plain}ος {plain}ι {neuter} {neuter} {plain}ε {plain}οιν {plain}α {plain}ων {dative} {plain}α",
    }
    for gender, written in tables.items():
        for (number, case), cell in endings.declined(written).items():
            for ending in cell:
                long = ending._replace(
                    long_first=ending.long_first or (gender == "f" and feminine[0] == "ῦ")
                )
                yield Slot(tag.format(number, gender, case), long, 1 + keeps)
