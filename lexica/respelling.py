"""What a form may stand for: elision and crasis undone, and dialect spellings levelled."""

import re
from collections.abc import Iterator

from lexica import accents, spelling
from lexica.readings import Dialect
from lexica.spelling import ELISION, ROUGH, SMOOTH, SUBSCRIPT

_ALPHABET = "αβγδεζηθικλμνξοπρστυφχψω"
_SHORT_WORD = 6
_ELIDED = ("α", "ε", "ο", "ι", "αι")
_UNASPIRATED = {"χθ": "κτ", "φθ": "πτ", "θ": "τ", "φ": "π", "χ": "κ"}
# The vowel of a crasis, and what the second word may have begun with.
_CONTRACTED = {
    "αυ": ("αυ",), "ου": ("ο", "ε", "ου"), "ει": ("ει",), "ευ": ("ευ",), "οι": ("οι", "ι"),
    "αι": ("αι",), "ηυ": ("ηυ", "ευ"), "ωυ": ("αυ",), "α" + SUBSCRIPT: ("ει", "αι"),
    "ω" + SUBSCRIPT: ("οι", "ω" + SUBSCRIPT), "η" + SUBSCRIPT: ("η" + SUBSCRIPT,),
    "α": ("ε", "α"), "ω": ("ο", "ω", "α", "ε"), "η": ("η", "ε"), "ι": ("ι",), "υ": ("υ",),
}  # fmt: skip
_CORONIS = re.compile(f"(?:[κχτθμσ]|εγ|μεντ)(?=[αεηιουω]{{1,2}}[{SMOOTH}{ROUGH}])|(?=ω{SMOOTH})")
# One place in the word at a time: its spelling, the usual one, and who writes so.
_VARIANTS = [
    (re.compile(pattern), usual, int(dialects))
    for pattern, usual, dialects in (
        ("ττ", "σσ", Dialect.ATTIC),
        ("σσ", "ττ", 0),
        ("ρρ", "ρσ", Dialect.ATTIC),
        ("ρσ", "ρρ", 0),
        ("ξυ(?=[νμγλρσζ])", "συ", Dialect.ATTIC),
        ("^εσ", "εισ", 0),
        ("μεσθ", "μεθ", Dialect.POETIC),
        ("λημ(?=[φψπ])", "λη", Dialect.IONIC),
        ("θε$", "θεν", Dialect.EPIC),
        ("γιν", "γιγν", Dialect.IONIC),
        (SUBSCRIPT, "", 0),
        (spelling.DIAERESIS, "", 0),
        (r"([σλμνπτρ])\1", r"\1", Dialect.EPIC),
        ("α(?![ιυ])", "η", Dialect.DORIC),
        ("(?<=[ειρ])η", "α", Dialect.IONIC),
        ("η" + "ι" + spelling.DIAERESIS, "ει", Dialect.IONIC),
        ("ου(?=[νλρ])", "ο", Dialect.IONIC),
        ("ει(?=[νλρ])", "ε", Dialect.IONIC),
        ("(?<![αεου])ι", "ει", 0),
        ("ει", "ι", 0),
    )
]


def is_crasis(key: str) -> bool:
    """Whether a breathing stands inside the word, where two words have run together."""
    return key[0] not in "ὠὤὦᾠᾤᾦ" and _CORONIS.match(spelling.decompose(key)) is not None


def restorations(key: str) -> list[str]:
    """The skeletons of the whole words that an elided form, or a crasis's second word, may be."""
    letters = accents.skeleton(key).strip("-")
    if letters.startswith(ELISION):
        options = [vowel + letters[1:] for vowel in "εα"]
    elif crasis := _CORONIS.match(spelling.decompose(key)):
        rest = letters[crasis.end() :]
        vowel = next(v for v in (rest[:2], rest[:1]) if v in _CONTRACTED or len(v) < 2)
        options = [start + rest[len(vowel) :] for start in _CONTRACTED.get(vowel, (vowel,))]
    elif letters.endswith(ELISION):
        options = [letters]
    else:
        return []
    return [whole for option in options for whole in _unelided(option)]


def variants(letters: str) -> Iterator[tuple[str, int]]:
    """Other spellings of a skeleton, each with the dialects that write it as it came."""
    for pattern, usual, dialects in _VARIANTS:
        for found in pattern.finditer(letters):
            yield letters[: found.start()] + found.expand(usual) + letters[found.end() :], dialects
    # Movable nu.
    if letters.endswith(("εν", "σιν", "ξιν", "ψιν")):
        yield letters[:-1], 0


def slips(letters: str) -> Iterator[str]:
    """What bare letters would be with one dropped, swapped or, in a short word, changed or added."""
    for at in range(len(letters) + 1):
        before, after = letters[:at], letters[at:]
        if after:
            yield from (before + after[1:], before + after[1:2] + after[0] + after[2:])
        for letter in _ALPHABET if len(letters) <= _SHORT_WORD else ():
            yield from (before + letter + after, before + letter + after[1:])


def _unelided(letters: str) -> list[str]:
    if not letters.endswith(ELISION):
        return [letters]
    bodies = [body := letters[:-1]]
    for aspirated, plain in _UNASPIRATED.items():
        if body.endswith(aspirated):
            bodies.append(body.removesuffix(aspirated) + plain)
            break
    return [body + vowel for body in bodies for vowel in _ELIDED]
