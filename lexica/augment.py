"""Augment and reduplication, on skeletons. Both stand after any preverbs."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lexica import preverbs
from lexica.preverbs import VOWELS
from lexica.spelling import DIAERESIS, SUBSCRIPT

_ETA_IOTA, _OMEGA_IOTA = "η" + SUBSCRIPT, "ω" + SUBSCRIPT
# How the temporal augment lengthens the first vowel, longer beginnings first.
_LENGTHENED = {
    "αι": _ETA_IOTA, "α" + SUBSCRIPT: _ETA_IOTA, "οι": _OMEGA_IOTA, "αυ": "ηυ", "ευ": "ηυ",
    "ει": "ει", "ου": "ου", "α": "η", "ε": "η", "ο": "ω",
}  # fmt: skip
_SHORTENED = {
    _ETA_IOTA: ("αι", "α" + SUBSCRIPT, "ει"), _OMEGA_IOTA: ("οι",), "ηυ": ("ευ", "αυ"),
    "ει": ("ε", "ει"), "ευ": ("ευ",), "ου": ("ου",), "η": ("α", "ε", "η"), "ω": ("ο", "ω"),
    "ι": ("ι",), "υ": ("υ",),
}  # fmt: skip
_UNASPIRATED = {"θ": "τ", "φ": "π", "χ": "κ"}
_MOST_PREVERBS = 3


class Split(NamedTuple):
    preverbs: tuple[str, ...]
    verb: str
    spelt: str = ""
    """The preverbs as the word had them."""

    def joined(self, verb: str) -> str:
        """The same preverbs before another stem."""
        if not self.preverbs:
            return verb
        aspirated = self.spelt[-1] in "θφ"
        for preverb in reversed(self.preverbs):
            verb = preverbs.join(preverb, verb, rough=aspirated)
            aspirated = preverb.startswith("υ")
        return verb


def splits(letters: str, depth: int = _MOST_PREVERBS) -> list[Split]:
    """Every way to read preverbs off the front of a skeleton, beginning with none."""
    found = [Split((), letters)]
    if depth:
        for preverb, rest in preverbs.detach(letters):
            spelt = letters[: max(len(letters) - len(rest), 2)]
            rest = rest.replace(DIAERESIS, "", 1) if rest[1:2] == DIAERESIS else rest
            found += [
                Split((preverb, *inner.preverbs), inner.verb, spelt + inner.spelt)
                for inner in splits(rest, depth - 1)
            ]
    return found


def augmented(stem: str) -> str:
    if stem[0] not in VOWELS:
        return "ερ" + stem if stem[0] == "ρ" else "ε" + stem
    for start, long in _LENGTHENED.items():
        if stem.startswith(start):
            return long + stem[len(start) :]
    return stem


def reduplicated(stem: str) -> str:
    """A single consonant, or a stop before a liquid or nasal, is repeated. Others take the augment."""
    first, second = stem[0], stem[1:2]
    stop_and_liquid = first in "πβφκγχτδθ" and second in "λρνμ" and stem[:2] != "γν"
    if first in VOWELS or first in "ζξψρ" or not (second in VOWELS or stop_and_liquid):
        return augmented(stem)
    return _UNASPIRATED.get(first, first) + "ε" + stem


@lru_cache(maxsize=1 << 14)
def unaugmented(stem: str) -> tuple[str, ...]:
    """The stems that an augmented stem may come from."""
    if len(stem) > 1 and stem[0] == "ε" and stem[1] not in "ιυ":
        doubled = stem[1] == stem[2:3] and stem[1] in "ρλμσ"
        return (stem[2 if doubled else 1 :],)
    shorter = _SHORTENED.get(stem[:2])
    rest = stem[2:] if shorter else stem[1:]
    return tuple(start + rest for start in shorter or _SHORTENED.get(stem[:1], ()))


def unreduplicated(stem: str) -> Iterator[str]:
    if len(stem) > 2 and stem[1] == "ε" and stem[0] == _UNASPIRATED.get(stem[2], stem[2]):
        yield stem[2:]
    else:
        yield from unaugmented(stem)
