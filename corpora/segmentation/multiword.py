"""Printed tokens that hold several words: crasis, and οὐδέ with its kin."""

import re
from functools import lru_cache

from corpora.document import Word
from lexica import spelling
from lexica.spelling import ROUGH, SMOOTH

_COMPOUNDS = {
    "οὐδέ", "οὐδ’", "μηδέ", "μηδ’", "οὔτε", "οὔτ’", "οὔθ’", "μήτε", "μήτ’", "μήθ’", "εἴτε", "εἴτ’",
    "εἴθ’", "ἐάντε", "ἐάντ’", "κοὐδέ", "κοὐδ’", "κοὔτε", "κοὔτ’", "κοὔθ’",
}  # fmt: skip
_UNMARKED_COMPOUNDS = {spelling.bare(key) for key in _COMPOUNDS}
_SECOND_WORD = re.compile("[δτθΔΤΘ][^δτθΔΤΘ]*$")
_VOWELS = "[αεηιουω]{1,2}"
# How a crasis begins, decomposed, and what the treebanks call its first word. ^ is a breathing.
_CRASES = [
    (f"[κχ]{_VOWELS}^|καγω$|κακει|κα\u0301γω$", "κα-"),
    ("[τθ]ο[υι]^|τουνομα$|τουναντιον$", "το-"),
    ("[τθ]α[υι]?^|θα\u0301?τε\u0301?ρ|ταλλα$", "τα-"),
    ("[τθ]ωυ?^", "τω-"),
    (f"ε{SMOOTH}γω^", "ἐγω-"),
    ("με\u0301?ντ(?:α|ου)^", "μεντ-"),
    ("μ[αη]^", "μη-"),
    ("σου^", "σο-"),
    ("μου^", "μο-"),
    ("δ[αη]υ^", "δη-"),
    (f"ω{SMOOTH}[\u0301\u0342](?:ναξ$|γαθ|νθρωπ|νερ$|νδρες$)", "ὠ-"),
    (f"ου{ROUGH}(?:μο\u0301ς|γω\u0301)$|ω{ROUGH}νη\u0301ρ$", "ὁ-"),
    (f"α{ROUGH}γω\u0301$", "ἁ-"),
    ("[τθ]η^", "τη-"),
]
_CRASIS = re.compile(
    "|".join(f"({start})" for start, _ in _CRASES).replace("^", f"[{SMOOTH}{ROUGH}]")
)


def split(form: str) -> tuple[str, ...]:
    """The words of a token, with the forms that the treebanks give them: κα- κἀγώ, οὐ -δέ."""
    key = spelling.key(form)
    is_compound = key in _COMPOUNDS or key in _UNMARKED_COMPOUNDS
    if is_compound and (second := _SECOND_WORD.search(form)):
        return (*_crasis(form[: second.start()]), f"-{second[0]}")
    return _crasis(form)


def rejoin(words: list[Word]) -> list[Word]:
    """Find the printed tokens in a file that has only their words."""
    for at in range(len(words) - 1, 0, -1):
        first, second = words[at - 1], words[at]
        is_marked = second.form[0] == "-" or first.form[-1] == "-"
        if is_marked and (token := _token(first.form, second.printed, second.form)):
            first.joined, first.span, first.after = token, 1 + second.span, ""
            second.joined, second.span = "", 0
    return words


def _crasis(form: str) -> tuple[str, ...]:
    letters = spelling.decompose(spelling.key(form))
    found = _CRASIS.match(letters)
    return (_CRASES[(found.lastindex or 0) - 1][1], form) if found else (form,)


def _token(first: str, printed: str, second: str) -> str:
    if second[0] == "-" and _is_part(second) and _is_part(first):
        return first + printed[1:]
    if first[-1] == "-" and _is_part(first) and _is_part(second):
        return printed if len(split(printed)) > 1 else first[:-1] + printed
    return ""


@lru_cache(maxsize=1 << 12)
def _is_part(form: str) -> bool:
    return spelling.has_greek(form)
