"""Text as users bring it, made from clean text: no accents, capitals, slips."""

import random

from lexica import spelling

_LETTERS = "αβγδεζηθικλμνξοπρστυφχψω"
_ACCENTS = str.maketrans("", "", spelling.ACUTE + spelling.GRAVE + spelling.CIRCUMFLEX)
_ACCENTS_AND_BREATHINGS = _ACCENTS | str.maketrans("", "", spelling.SMOOTH + spelling.ROUGH)
# Vowels that sounded alike to later scribes.
_CONFUSED = (("ει", "ι"), ("ι", "ει"), ("η", "ι"), ("ω", "ο"), ("ο", "ω"), ("αι", "ε"), ("οι", "υ"))


def roughen(forms: list[str], chance: random.Random) -> list[str]:
    """A sentence in one of the states that texts come in. Most often that is as it was."""
    draw = chance.random()
    if draw < 0.03:
        return [without_accents(form) for form in forms]
    if draw < 0.04:
        return [spelling.bare(form).upper() for form in forms]
    if draw < 0.07:
        return [slip(form, chance) if chance.random() < 0.2 else form for form in forms]
    if draw < 0.25:
        return [forms[0][0].title() + forms[0][1:], *forms[1:]]
    return forms


def without_accents(form: str) -> str:
    """With no accents and no breathings."""
    return spelling.compose(spelling.decompose(form).translate(_ACCENTS_AND_BREATHINGS))


def slip(form: str, chance: random.Random) -> str:
    """A word with one letter dropped, added, changed or swapped with the next."""
    if len(form) < 2 or not spelling.has_greek(form):
        return form
    at, letter = chance.randrange(len(form)), chance.choice(_LETTERS)
    before, here, after = form[:at], form[at], form[at + 1 :]
    slipped = chance.choice(
        (
            before + after,
            before + letter + here + after,
            before + letter + after,
            before + after[:1] + here + after[1:],
            form.replace(*chance.choice(_CONFUSED), 1),
        )
    )
    return slipped if spelling.has_greek(slipped) else form
