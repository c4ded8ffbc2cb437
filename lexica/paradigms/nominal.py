"""Declining nouns and adjectives: by the model that gives most of their known forms."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from lexica import accents
from lexica.accents import Accent
from lexica.paradigms import endings
from lexica.paradigms.endings import LEMMA, Base, Ending
from lexica.spelling import ACUTE, CIRCUMFLEX

Cells = dict[str, list[str]]
"""Keys by tag."""
Evidence = Mapping[tuple[str, str], float]
"""The weight of each known pair of key and tag."""

# Where the known forms do not decide, the first model whose pattern fits the lemma is taken.
_NOUNS = {
    "mf": {
        "logos": "οσ", "nous": "ουσ", "polites": "τησ", "herakles": "κλησ", "atreides": "ησ", "sokrates": "ησ",
        "neanias": "ασ", "time": "η", "chora": "α", "moira": "[ειρ]α", "thalatta": "α", "basileus": "ευσ",
        "polis": "ισ", "ichthys": "[^εαο]υσ",
    },
    "n": {"doron": "ον", "genos": "οσ"},
}  # fmt: skip
_ADJECTIVES = {
    "agathos": "(?<![ειρ])οσ", "dikaios": "[ειρ]οσ", "adikos": "οσ", "alethes": "ησ", "euethes": "ησ",
    "sophron": "ων", "beltion": "ων", "hedys": "[^ο]υσ",
}  # fmt: skip
_CONSONANT_STEMS = {
    "μα": "ματ",
    "τησ": "τητ",
    "ωρ": "ορ",
    "ισ": "ιδ",
    "ασ": "αδ",
    "ξ": "κ",
    "ψ": "π",
    "ων": "ων",
    "ηρ": "ηρ",
    "ην": "ην",
}
_DATIVE_PLURALS = (
    ("οντσ", "ουσ"),
    ("εντσ", "εισ"),
    ("ν?[τδθν]σ(?=ιν?$)", "σ"),
    ("κτσ|[κγχ]σ", "ξ"),
    ("[πβφ]σ", "ψ"),
)
_LEAST_FIT = 0.7


def noun(lemma: str, gender: str, known: Evidence) -> Cells:
    letters, options = accents.skeleton(lemma), []
    for name, pattern in _NOUNS["n" if gender == "n" else "mf"].items():
        if re.search(f"{pattern}$", letters):
            options += [
                _declension(lemma, base, name, f"n-{{}}---{gender}{{}}-")
                for base in _bases(lemma, name)
            ]
    for stem in _consonant_stems(letters, known):
        name = (
            "soma"
            if gender == "n"
            else "charis"
            if letters.endswith("ισ") and accents.accent_of(lemma).syllable > 1
            else "phylax"
        )
        for long in _lengths(lemma, stem):
            base = Base(stem, accents.breathing_of(lemma), long)
            options.append(_declension(lemma, base, name, f"n-{{}}---{gender}{{}}-"))
    return best_fit(options, known)


def adjective(lemma: str, degree: str, known: Evidence) -> Cells:
    """`lemma` is the masculine nominative of that degree."""
    options = []
    for name, pattern in _ADJECTIVES.items():
        if re.search(f"{pattern}$", accents.skeleton(lemma)) and name != (
            "sophron" if degree == "c" else "beltion"
        ):
            models = endings.tables()["adjectives"][name]
            for base in _bases(lemma, models[0]):
                parts = (
                    _declension(lemma, base, m, f"a-{{}}---{g}{{}}{degree}")
                    for g, m in zip("mfn", models, strict=True)
                )
                options.append({tag: keys for part in parts for tag, keys in part.items()})
    return best_fit(options, known)


def headwords(known: Evidence) -> list[str]:
    """The nominatives that the forms of a comparative or superlative point to, the likeliest first."""
    found: Counter[str] = Counter()
    for (key, _), weight in known.items():
        letters, breathing = accents.skeleton(key), accents.breathing_of(key)
        if regular := re.fullmatch("(.*(?:τερ|τατ|ιστ))[αεηιουω].{0,3}", letters):
            headword, long = regular[1] + "οσ", False
        elif irregular := re.fullmatch(
            "(.{2,}?)(?:ων|ω|ουσ|ον(?:οσ|ι|α|εσ|ων|ασ)?|οσιν?)", letters
        ):
            headword, long = irregular[1] + "ων", True
        else:
            continue
        found[
            accents.spell(
                headword, accents.limited(accents.nuclei(headword), 3, long_ultima=long), breathing
            )
        ] += weight  # type: ignore[assignment]
    return [headword for headword, _ in found.most_common(2)]


def best_fit(options: Iterable[Cells], known: Evidence) -> Cells:
    """The first of those that give most known forms; none, if the word is too irregular."""

    def fit(cells: Cells) -> float:
        return sum(weight for (key, tag), weight in known.items() if key in cells.get(tag, ()))

    best = max(options, key=fit, default={})
    return (
        best
        if fit(best) >= _LEAST_FIT * sum(w for (_, tag), w in known.items() if tag in best)
        else {}
    )


def _bases(lemma: str, model: str) -> Iterator[Base]:
    nominative = endings.cell(endings.tables()["declensions"][model].split()[0])[0]
    stem = accents.skeleton(lemma).removesuffix(nominative.letters)
    if nominative.accent in (accents.NO_ACCENT, accents.accent_of(lemma)):
        yield from (Base(stem, accents.breathing_of(lemma), long) for long in _lengths(lemma, stem))


def _lengths(lemma: str, stem: str) -> tuple[bool, ...]:
    if (accents.nuclei(stem) or ["ε"])[-1] not in "αιυ":
        return (False,)
    return (
        (True, False)
        if accents.accent_of(lemma).mark == CIRCUMFLEX or stem.endswith("ιτ")
        else (False, True)
    )


def _consonant_stems(letters: str, known: Evidence) -> list[str]:
    oblique = (
        re.fullmatch("(.+[^αεηιουω])(?:οσ|ι|α|εσ|ων|ασ)", accents.skeleton(key))
        for key, tag in known
        if tag[7] != "n" or tag[2] != "s"
    )
    stems = [stem for stem, _ in Counter(found[1] for found in oblique if found).most_common(2)]
    usual = [
        letters.removesuffix(end) + stem
        for end, stem in _CONSONANT_STEMS.items()
        if letters.endswith(end)
    ]
    return list(dict.fromkeys([*stems, *usual[:1]])) if not letters.endswith(("οσ", "η")) else []


def _declension(lemma: str, base: Base, model: str, tag: str) -> Cells:
    cells = {}
    for (number, case), options in endings.declined(endings.tables()["declensions"][model]).items():
        if keys := [_form(lemma, base, model, ending, number + case) for ending in options]:
            cells[tag.format(number, case)] = keys
    return cells


def _form(lemma: str, base: Base, model: str, ending: Ending, place: str) -> str:
    if ending.letters == LEMMA:
        return lemma.lower()
    in_stem, in_ending = len(accents.nuclei(base.letters)), len(accents.nuclei(ending.letters))
    from_start = (
        len(accents.nuclei(accents.skeleton(lemma))) - accents.accent_of(lemma).syllable + 1
    )
    wanted = in_stem + in_ending - from_start + 1
    oblique, letters = place[1] in "gd", ending.letters
    consonantal = model in ("phylax", "charis", "soma")
    if (model[:7], letters) in (
        ("sophron", "ον"),
        ("beltion", "ον"),
        ("sokrate", "εσ"),
        ("euethes", "εσ"),
    ):
        # εὔδαιμον, βέλτιον, Σώκρατες
        wanted = 3
    accent = endings.place_accent(base, ending, wanted)
    if model == "polis" and letters in ("εωσ", "εων"):
        accent = Accent(3, ACUTE)
    elif (
        not ending.accent.syllable
        and oblique
        and ((wanted == 1 and not consonantal) or (consonantal and in_stem == 1))
    ):
        accent = Accent(1, CIRCUMFLEX if ending.long_ultima else ACUTE)
    if consonantal and letters.startswith("σι"):
        whole = base.letters + letters
        for pattern, joined in _DATIVE_PLURALS:
            whole = re.sub(pattern, joined, whole)
        accent = (
            accent
            if in_stem == 1
            else accents.limited(
                accents.nuclei(whole), wanted, long_ultima=False, long_penult=base.long
            )
        )
        return accents.spell(whole, accent, base.breathing)
    return endings.spell(base, letters, accent)
