"""The look-up key: one spelling for all the ways in which editions print a word."""

import re
import unicodedata
from functools import lru_cache

SMOOTH, ROUGH = "\u0313", "\u0314"
ACUTE, GRAVE, CIRCUMFLEX = "\u0301", "\u0300", "\u0342"
DIAERESIS, SUBSCRIPT = "\u0308", "\u0345"
MACRON, BREVE, UNDERDOT = "\u0304", "\u0306", "\u0323"
ELISION, KERAIA = "\u2019", "\u02b9"

APOSTROPHES = "'\u2019\u02bc\u1fbd\u1fbf"
TICKS = "\u02b9\u0374\u0384\u2032\u00b4\u1ffd"
BRACKETS = "[]()<>{}⟨⟩\u2329\u232a\u3008\u3009⟦⟧〚〛⌊⌋⌈⌉⌜⌝⌞⌟⸢⸣⸤⸥⸂⸃⸄⸅"
EDITORIAL_SIGNS = BRACKETS + "†‡|‖¦*⸀⸁⸆⸇"
INVISIBLES = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
GREEK_LETTERS = (
    "\u0370-\u0373\u0376\u0377\u0386\u0388-\u03f5\u03f7-\u03ff\u1f00-\u1fbc\u1fbe\u1fc2-\u1fcc"
    "\u1fd0-\u1fdb\u1fe0-\u1fec\u1ff2-\u1ffc"
)
# Breathings and accents typed as characters of their own, as before a capital.
SPACING_MARKS = "\u1fbf\u1ffe\u1fcd-\u1fcf\u1fdd-\u1fdf\u1fc0\u02bd\u0384"

_GREEK = re.compile(f"[{GREEK_LETTERS}]")
_MARKS = SMOOTH + ROUGH + DIAERESIS + ACUTE + CIRCUMFLEX + SUBSCRIPT
_ACCENTS = ACUTE + CIRCUMFLEX
_LOOK_ALIKES = dict(
    zip(
        "ABEZHIKMNOPTYXCaeiknopuvwxcıµ∆ɑɛɩАВЕНКМОРТХаеорх",
        "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧΣαεικηορυνωχσιμΔαειΑΒΕΗΚΜΟΡΤΧαεορχ",
        strict=True,
    )
)
_CLEAN = str.maketrans(
    {
        **_LOOK_ALIKES,
        **dict(zip("ϲϹςϐϑϕϖϰϱϵϒϴ", "σΣσβθφπκρεΥΘ", strict=True)),
        **dict.fromkeys(APOSTROPHES + "‘`", ELISION),
        **dict.fromkeys("\u0302\u0303\u0311\u1fc0", CIRCUMFLEX),
        **dict.fromkeys(EDITORIAL_SIGNS + INVISIBLES + MACRON + BREVE + UNDERDOT),
        **dict.fromkeys("\u0305\u0307\u0331\u0332\u032f\u035c\u0361"),
        GRAVE: ACUTE,
        "\u00a8": DIAERESIS,
        "\u037a": SUBSCRIPT,
    }
)
_STOPS = str.maketrans(
    dict.fromkeys(":\u2027\u2219\u22c5\u2e31\u02d9", "·") | dict(zip("?!（）", ";.()", strict=True))
)
_LEADING_MARKS = re.compile(
    f"^([{ELISION}\u1ffe\u02bd\u0384\u00b4{_MARKS}]+)([ΑΕΗΙΟΥΩΡαεηιουω])(?![{SMOOTH}{ROUGH}])"
)
_AS_COMBINING = str.maketrans(
    {ELISION: SMOOTH, "\u1ffe": ROUGH, "\u02bd": ROUGH, "\u0384": ACUTE, "\u00b4": ACUTE}
)
_NUMERAL = re.compile("(?:͵[α-θϛ])?[ρστυφχψωϡ]?[ικλμνξοπϟϙ]?[αβγδεϛζηθ]?|[ρστυφχψω]?[ι-π]?στ")
# δ’ and ὅθ’ are elisions even with no accents, but ιβ’ is a number.
_NUMBER_WITH_APOSTROPHE = re.compile(f"(?:[^σ]{{1,3}}[αβγεϛζη]|[αβεϛζηι]){ELISION}")
_INNER_HYPHEN = re.compile("(?<=.)[-\u2010\u2011]+(?=.)")
_MARK_RUN = re.compile(f"[{_MARKS}]{{2,}}")
# A smooth breathing that stands for the apostrophe: δ̓, παῤ, δἰ.
_BREATHING_AS_ELISION = re.compile(f"(?:(?<=[βγδζθκλμνξπρστφχψ])|(?<=[δτ]ι)){SMOOTH}$")
_DOUBLE_RHO = re.compile(f"ρ{SMOOTH}?ρ{ROUGH}")
_ADSCRIPT = re.compile(
    f"([ηω][{SMOOTH}{ROUGH}{_ACCENTS}]*|α[{SMOOTH}{ROUGH}{_ACCENTS}]+)ι(?![{_MARKS}])"
)
_MARKED_DIPHTHONG = re.compile(
    f"(?:(?<![αεηο])υ(?=[{_MARKS}]+ι)|[αεο])([{SMOOTH}{ROUGH}{_ACCENTS}]+)([ιυ])(?!{DIAERESIS})"
)
_SECOND_ACCENT = re.compile(f"([{_ACCENTS}][^{_ACCENTS}]*)[{_ACCENTS}]")
_FINAL_SIGMA = re.compile("σ$")
# Most words: small letters, one acute or circumflex, and no mark or iota that could be misplaced.
_PLAIN = "[α-ρσ-ω]*+"
_ALREADY_A_KEY = re.compile(
    f"(?!.*(?:[ηωήῆώῶάᾶἀἁἠἡὠὡ]ι|[άᾶέόἀἁἐἑὀὁ][ιυίύῖῦ]|[ύῦὐὑ][ιίῖ]|[ηωἀἁἠἡὠὡ][ιίῖ]|σ$))"
    f"[ἀἁἐἑἠἡἰἱὀὁὐὑὠὡ]?{_PLAIN}[άέήίόύώᾶῆῖῦῶ]?{_PLAIN}ς?(?<=.)"
)
_NO_MARKS = str.maketrans({"ς": "σ", **dict.fromkeys(_MARKS + GRAVE + MACRON + BREVE)})
_HOMONYM = re.compile(r"(?<=[^\W\d_])#?\d{1,2}$")


def decompose(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def has_greek(text: str) -> bool:
    return _GREEK.search(text) is not None


@lru_cache(maxsize=1 << 17)
def key(form: str) -> str:
    """The spelling under which lexicon, tagger and search know a form.

    A key is composed and lower-case, has at most one accent and never a grave, one apostrophe,
    subscript iota, and no editorial signs or length marks. The key of a key is itself.
    """
    if _ALREADY_A_KEY.fullmatch(form):
        return form
    letters = decompose(form)
    if not has_greek(letters):
        return compose(letters.translate(_STOPS).lower())
    letters = letters.translate(_CLEAN)
    if not letters[0].isalpha():
        letters = _LEADING_MARKS.sub(_attach_leading_marks, letters)
    letters = _INNER_HYPHEN.sub("", letters.lower().translate(_CLEAN))
    if letters[-1] in TICKS:
        letters = _read_tick(letters)
    elif _NUMBER_WITH_APOSTROPHE.fullmatch(letters) and _NUMERAL.fullmatch(letters[:-1]):
        letters = letters[:-1] + KERAIA
    letters = _MARK_RUN.sub(_sort_marks, letters)
    letters = _BREATHING_AS_ELISION.sub(ELISION, _DOUBLE_RHO.sub("ρρ", letters))
    dropped = 1
    while dropped:  # the second accent is that of a following enclitic
        letters, dropped = _SECOND_ACCENT.subn(r"\1", letters)
    letters = _ADSCRIPT.sub(rf"\1{SUBSCRIPT}", letters)
    moved = 1
    while moved:
        letters, moved = _MARKED_DIPHTHONG.subn(_mark_second_vowel, letters)
        letters = _MARK_RUN.sub(_sort_marks, letters) if moved else letters
    return compose(_FINAL_SIGMA.sub("ς", letters))


def bare(text: str) -> str:
    """The letters of a key with no diacritics and one kind of sigma."""
    return decompose(text).translate(_NO_MARKS)


def bare_variants(word_key: str) -> list[str]:
    """The bare letters that a key may stand for: a silent iota is written in some texts only."""
    letters = bare(word_key)
    variants = [letters]
    if SUBSCRIPT in decompose(word_key):
        variants.append(bare(decompose(word_key).replace(SUBSCRIPT, "ι")))
    if letters == word_key.replace("ς", "σ") and "αι" in letters:
        variants += [letters.replace("αι", "α", 1), "α".join(letters.rsplit("αι", 1))]
    return list(dict.fromkeys(variants))


def without_diaeresis(text: str) -> str:
    """Dictionaries differ on βοΐδιον and βοίδιον."""
    return compose(decompose(text).replace(DIAERESIS, ""))


def shared_length(*words: str) -> int:
    """How many letters the words have in common at their start."""
    first, last = min(words), max(words)
    for length, (one, other) in enumerate(zip(first, last, strict=False)):
        if one != other:
            return length
    return len(first)


def has_accent(word_key: str) -> bool:
    letters = decompose(word_key)
    return ACUTE in letters or CIRCUMFLEX in letters


@lru_cache(maxsize=1 << 17)
def is_capitalised(form: str) -> bool:
    return next((letter for letter in form if letter.lower() != letter.upper()), "").istitle()


def capitalise(word: str) -> str:
    letters = decompose(word)
    return compose(letters[:1].upper() + letters[1:])


def is_well_formed(lemma: str) -> bool:
    """Whether a lemma has the breathing and the accent that a Greek word of its length needs."""
    letters = decompose(lemma.lower())
    breathing = letters[0] not in "αεηιουω" or SMOOTH in letters[:3] or ROUGH in letters[:3]
    return breathing and (has_accent(lemma) or len(lemma) < 4) and not lemma.isupper()


def is_numeral(word_key: str) -> bool:
    """Whether a key is a number in letters, such as ιβʹ or ͵ατ."""
    return word_key.endswith(KERAIA) or word_key.startswith("͵")


def headword(lemma: str) -> str:
    """A lemma without its homonym digit: δέω for δέω2."""
    return _HOMONYM.sub("", lemma)


def clean_lemma(lemma: str) -> str:
    """A lemma as it is stored: composed, without length marks, and with ἐκ-βάλλω in one piece."""
    letters = decompose(lemma.strip())
    if not has_greek(letters):
        return compose(letters)
    letters = letters.translate(str.maketrans("", "", MACRON + BREVE + INVISIBLES))
    return compose(letters)


def _attach_leading_marks(found: re.Match[str]) -> str:
    marks, vowel = found.groups()
    return vowel + marks.translate(_AS_COMBINING)


def _read_tick(letters: str) -> str:
    """A final tick is a keraia after letters that spell a number, and otherwise an apostrophe."""
    body, tick = letters[:-1], letters[-1]
    # Keyboards offer the acute for the apostrophe, and δ´ or τ´ is then far likelier a particle.
    typed_for_apostrophe = tick == "\u00b4" and body in tuple("γδθκμστ")
    is_number = _NUMERAL.fullmatch(body) and not typed_for_apostrophe
    return body + (KERAIA if is_number else ELISION)


def _sort_marks(found: re.Match[str]) -> str:
    return "".join(mark for mark in _MARKS if mark in found[0])


def _mark_second_vowel(found: re.Match[str]) -> str:
    return found[0][0] + found[2] + found[1]
