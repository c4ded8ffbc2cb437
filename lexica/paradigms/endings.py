"""The Attic endings, and putting one on a stem with the right accent."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

from lexica import accents, spelling
from lexica.accents import NO_ACCENT, Accent
from lexica.spelling import MACRON

LEMMA = "."
# The number and case of each place in a declension. Some places serve several cases.
_CELLS = ("sn", "sg", "sd", "sa", "sv", "dn da dv", "dg dd", "pn pv", "pg", "pd", "pa")


class Ending(NamedTuple):
    letters: str
    accent: Accent = NO_ACCENT
    long_ultima: bool = False
    long_first: bool = False
    """Whether it begins with a long α."""


class Base(NamedTuple):
    """A stem, with what its letters do not show."""

    letters: str
    breathing: str = spelling.SMOOTH
    long: bool = False
    """Whether its last vowel is a long α, ι or υ."""


@cache
def tables() -> dict[str, Any]:
    return tomllib.loads(
        resources.files("lexica").joinpath("data", "attic.toml").read_text("utf-8")
    )


@cache
def cell(written: str) -> tuple[Ending, ...]:
    """The endings of a cell as `attic.toml` writes it."""
    options = (
        spelt
        for option in written.split("/")
        for spelt in dict.fromkeys((option.replace("(ν)", ""), re.sub("[()]", "", option)))
    )
    return tuple(_ending(option) for option in options if option != "-")


def declined(written: str) -> dict[tuple[str, str], tuple[Ending, ...]]:
    """A declension's endings by the letters for number and case."""
    return {
        (place[0], place[1]): cell(endings)
        for places, endings in zip(_CELLS, written.split(), strict=True)
        for place in places.split()
    }


def place_accent(base: Base, ending: Ending, wanted: int) -> Accent:
    """The ending's own accent, or else one as near to a syllable from the end as may be."""
    if ending.accent.syllable:
        return ending.accent
    own = len(accents.nuclei(ending.letters))
    long_penult = base.long if own == 1 else own == 2 and ending.long_first
    vowels = accents.nuclei(base.letters) + accents.nuclei(ending.letters)
    return accents.limited(vowels, wanted, long_ultima=ending.long_ultima, long_penult=long_penult)


def spell(base: Base, letters: str, accent: Accent) -> str:
    if base.letters.endswith("υ") and letters.startswith("ι"):  # ἰχθύι has three syllables
        return accents.spell(
            base.letters + "ι" + spelling.DIAERESIS + letters[1:], accent, base.breathing
        )
    return accents.spell(base.letters + letters, accent, base.breathing)


def _ending(written: str) -> Ending:
    letters, marked = accents.skeleton(written.rstrip("_")), spelling.decompose(written)
    vowels = accents.nuclei(letters)
    is_short_diphthong = letters.endswith(("αι", "οι")) and not written.endswith("_")
    long_alpha = re.search(f"{MACRON}[^αεηιουω]*$", marked) is not None
    long = bool(vowels) and (long_alpha or (accents.is_long(vowels[-1]) and not is_short_diphthong))
    return Ending(letters, accents.accent_of(written), long, marked[1:2] == MACRON)
