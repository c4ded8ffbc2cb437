"""Our tags as Universal Dependencies' UPOS and FEATS, and back."""

from functools import lru_cache

from lexica import spelling, tagset
from lexica.readings import Reading
from lexica.tagset import AGDT, UNIVERSAL

_UPOS = {
    "n": "NOUN", "v": "VERB", "a": "ADJ", "p": "PRON", "l": "DET", "d": "ADV", "r": "ADP",
    "b": "CCONJ", "c": "SCONJ", "g": "PART", "m": "NUM", "i": "INTJ", "u": "PUNCT", "x": "X",
    "z": "X",
}  # fmt: skip
_FEATS = {
    "person": {"1": "Person=1", "2": "Person=2", "3": "Person=3"},
    "number": {"s": "Number=Sing", "p": "Number=Plur", "d": "Number=Dual"},
    "tense": {
        "p": "Tense=Pres", "i": "Aspect=Imp|Tense=Past", "f": "Tense=Fut",
        "a": "Aspect=Perf|Tense=Past", "r": "Aspect=Perf|Tense=Pres", "l": "Tense=Pqp",
        "t": "Aspect=Perf|Tense=Fut",
    },
    "mood": {
        "i": "Mood=Ind|VerbForm=Fin", "s": "Mood=Sub|VerbForm=Fin", "o": "Mood=Opt|VerbForm=Fin",
        "m": "Mood=Imp|VerbForm=Fin", "n": "VerbForm=Inf", "p": "VerbForm=Part",
    },
    "voice": {"a": "Voice=Act", "m": "Voice=Mid", "p": "Voice=Pass", "e": "Voice=Mid,Pass"},
    "gender": {"m": "Gender=Masc", "f": "Gender=Fem", "n": "Gender=Neut", "c": "Gender=Fem,Masc"},
    "case": {"n": "Case=Nom", "g": "Case=Gen", "d": "Case=Dat", "a": "Case=Acc", "v": "Case=Voc"},
    "degree": {"c": "Degree=Cmp", "s": "Degree=Sup"},
}  # fmt: skip
_POS = {upos: pos for pos, upos in _UPOS.items()} | {"PROPN": "n", "AUX": "v", "X": "x", "SYM": "x"}
# Our conventions call these coordinators whatever their use; other schemes have them as adverbs.
COORDINATORS = frozenset({"καί", "δέ", "τε", "ἀλλά", "ἤ", "οὐδέ", "μηδέ", "οὔτε", "μήτε", "εἴτε"})
PARTICLES = frozenset({"γάρ", "μέν", "οὖν", "ἄν", "δή", "γε", "ἄρα", "μήν", "τοι", "τοίνυν"})


def from_reading(reading: Reading) -> tuple[str, str]:
    """UPOS and FEATS."""
    if tagset.of(reading.tag) is UNIVERSAL:
        upos, _, feats = reading.tag.partition("|")
        return upos, feats or "_"
    upos, feats = _from_tag(reading.tag)
    return "PROPN" if upos == "NOUN" and spelling.is_capitalised(reading.lemma) else upos, feats


@lru_cache(maxsize=1 << 12)
def _from_tag(tag: str) -> tuple[str, str]:
    if AGDT.fault(tag):
        return "_", "_"
    letters = AGDT.split(tag)
    pos = letters.pop("pos")

    feats = [f for name, letter in letters.items() for f in _FEATS[name][letter].split("|")]
    feats += {"l": ["Definite=Def", "PronType=Art"], "x": ["Foreign=Yes"]}.get(pos, [])
    return _UPOS[pos], "|".join(sorted(feats, key=str.lower)) or "_"


@lru_cache(maxsize=1 << 16)
def to_tag(upos: str, feats: str, lemma: str) -> str:
    """Our tag for UPOS and FEATS. An unknown UPOS is returned as it is, which is no valid tag."""
    if upos not in _POS:
        return upos
    have = set(feats.split("|"))
    letters = {"pos": _POS[upos]}
    for name, values in _FEATS.items():
        matching = [letter for letter, needs in values.items() if have >= set(needs.split("|"))]
        letters[name] = max(matching, key=lambda letter: len(values[letter]), default="")
    named = dict(feat.partition("=")[::2] for feat in have)
    if not letters["tense"] and named.get("Tense") == "Past":
        letters["tense"] = "a"
    if not letters["mood"] and "Mood" in named:
        letters["mood"] = {"Ind": "i", "Sub": "s", "Opt": "o", "Imp": "m"}.get(named["Mood"], "")
    if named.get("Gender") == "Masc,Neut":
        letters["gender"] = "m"
    elif named.get("Gender") == "Fem,Masc,Neut":
        letters["gender"] = "c"
    if upos == "DET" and named.get("PronType") != "Art" and spelling.key(lemma) != "ὁ":
        letters["pos"] = "p" if named.get("PronType") in ("Dem", "Ind", "Int", "Prs") else "a"
    return in_our_conventions(letters, lemma)


def in_our_conventions(letters: dict[str, str], lemma: str) -> str:
    """The tag for another scheme's features, with the word classes drawn as ours are."""
    letters = {name: letter for name, letter in letters.items() if letter}
    headword = spelling.key(spelling.headword(lemma))
    if letters.get("pos") in ("b", "c", "d", "g"):
        if headword in PARTICLES:
            letters["pos"] = "g"
        elif headword in COORDINATORS and (letters["pos"], headword) not in (
            ("d", "καί"),
            ("c", "ἤ"),
        ):
            letters["pos"] = "b"
    if headword in ("ἐγώ", "ἡμεῖς", "σύ", "ὑμεῖς"):
        letters |= {"person": "1" if headword in ("ἐγώ", "ἡμεῖς") else "2", "gender": "c"}
    elif letters.get("pos") == "p" and letters.get("person") == "3":
        del letters["person"]
    if letters.get("voice") == "e":
        letters["voice"] = "m"
    return AGDT.trim(letters)
