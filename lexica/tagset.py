"""Tags: what they mean, and which features fit which words.

A tag shows its own set: n-s---fg- is positional, and NOUN|Case=Gen is Universal Dependencies'.
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import resources
from typing import Any

ABSENT = "-"
_NAMED = re.compile(r"[A-Z]+(\|[\w\[\]]+=[\w,]+)*", re.ASCII)


@dataclass(frozen=True)
class Fit:
    """Words whose features have one of the letters in `when` take `features`."""

    when: dict[str, str]
    features: list[str]


@dataclass(frozen=True)
class Tagset:
    name: str
    features: dict[str, dict[str, str]]
    """For each position in order, its name and the plain word for each letter."""
    fits: list[Fit]
    spoken_order: list[str]
    punctuation: str
    foreign: str
    numeral: str
    gap: str

    def split(self, tag: str) -> dict[str, str]:
        """The letter of each feature that a tag has."""
        pairs = zip(self.features, tag, strict=False)
        return {feature: letter for feature, letter in pairs if letter != ABSENT}

    def join(self, letters: dict[str, str]) -> str:
        return "".join(letters.get(feature) or ABSENT for feature in self.features)

    def fitting(self, letters: dict[str, str]) -> list[str]:
        for fit in self.fits:
            if all(letters.get(name, ABSENT) in allowed for name, allowed in fit.when.items()):
                return fit.features
        return []

    def trim(self, letters: dict[str, str]) -> str:
        """The tag with those of `letters` that fit its part of speech."""
        kept = {"pos", *self.fitting(letters)}
        return self.join({name: letter for name, letter in letters.items() if name in kept})

    def fault(self, tag: str) -> str | None:
        """Why a tag is not one of this set, or None if it is."""
        if len(tag) != len(self.features):
            return f"it has {len(tag)} positions, not {len(self.features)}"
        if tag[0] == ABSENT:
            return "it has no part of speech"
        for feature, letter in self.split(tag).items():
            if letter not in self.features[feature]:
                valid = " ".join(self.features[feature])
                return f"“{letter}” is no {feature} (valid: {valid})"
        return None

    def words(self, tag: str) -> dict[str, str]:
        """The plain word for each feature of a valid tag, in spoken order."""
        letters = self.split(tag)
        order = [name for name in ("pos", *self.spoken_order) if name in letters]
        return {name: self.features[name][letters[name]] for name in order}


class NamedTagset(Tagset):
    """A tag is UPOS and FEATS with a bar between. Any feature and any value may come."""

    def split(self, tag: str) -> dict[str, str]:
        pos, *features = tag.split("|")
        return {"pos": pos, **dict(feature.partition("=")[::2] for feature in features)}

    def join(self, letters: dict[str, str]) -> str:
        names = sorted(letters.keys() - {"pos"}, key=str.lower)
        return "|".join([letters["pos"], *(f"{name}={letters[name]}" for name in names)])

    def fault(self, tag: str) -> str | None:
        return None if _NAMED.fullmatch(tag) else "it is not like NOUN|Case=Nom|Number=Sing"

    def words(self, tag: str) -> dict[str, str]:
        values = self.split(tag)
        order = dict.fromkeys([*(name for name in self.features if name in values), *values])
        return {name.lower(): self._word(name, values[name]) for name in order}

    def of_tags(self, tags: Iterable[str]) -> "NamedTagset":
        """With the features and values of a treebank, and with what fits each part of speech there."""
        features: dict[str, dict[str, str]] = {name: {} for name in self.features}
        fitting: dict[str, set[str]] = {}
        for values in map(self.split, tags):
            fitting.setdefault(values["pos"], set()).update(values)
            for name, value in values.items():
                features.setdefault(name, {})[value] = self._word(name, value)
        order = [name for name in features if name != "pos" and features[name]]
        fits = [Fit({"pos": pos}, [n for n in order if n in of]) for pos, of in fitting.items()]
        used = {name: features[name] for name in ("pos", *order)}
        return replace(self, features=used, fits=fits, spoken_order=order)

    def _word(self, name: str, value: str) -> str:
        known = self.features.get(name, {})
        unknown = name.lower() if value == "Yes" else f"{name}={{}}"
        return "/".join(known.get(option) or unknown.format(option) for option in value.split(","))


def of(tag: str) -> Tagset:
    return UNIVERSAL if tag[:1].isupper() else AGDT


@lru_cache(maxsize=1 << 13)
def words(tag: str) -> dict[str, str]:
    """Shared between callers, who must not change it."""
    return of(tag).words(tag)


def describe(tag: str) -> str:
    """For example "verb: aorist active participle, masculine genitive plural"."""
    spoken = dict(words(tag))
    pos = spoken.pop("pos")
    if "mood" in spoken and list(spoken)[-1] != "mood":
        spoken["mood"] += ","
    return f"{pos}: {' '.join(spoken.values())}" if spoken else pos


@lru_cache(maxsize=1 << 16)
def agree(first: str, second: str) -> bool | None:
    """Whether two tags agree in number, gender and case; None if either has no case."""
    one, other = words(first), words(second)
    if "case" not in one or "case" not in other:
        return None
    genders = {one.get("gender"), other.get("gender")} - {None}
    return (
        one["case"] == other["case"]
        and one.get("number") == other.get("number")
        and (len(genders) < 2 or ("common" in genders and "neuter" not in genders))
    )


def is_word(tag: str) -> bool:
    """Whether a tag is that of a word of the text's language, which is reviewed and scored."""
    return tag not in _NO_WORDS


def is_punctuation(tag: str) -> bool:
    return tag in (AGDT.punctuation, UNIVERSAL.punctuation)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.files("lexica").joinpath("data", name).read_text("utf-8"))


_fields = _read("agdt.toml")
AGDT = Tagset(fits=[Fit(**fit) for fit in _fields.pop("fits")], **_fields)
UNIVERSAL = NamedTagset("ud", _read("ud.toml"), [], [], "PUNCT", "X", "NUM", "X")
RELATIONS = {
    "PRED": "main verb", "SBJ": "subject", "OBJ": "object", "ATR": "attribute", "ADV": "adverbial",
    "PNOM": "predicate noun", "OCOMP": "object complement", "ATV": "verbal attribute",
    "AtvV": "verbal attribute with no noun", "APOS": "apposition", "COORD": "coordinator",
    "AuxP": "preposition", "AuxC": "subordinator", "AuxY": "sentence particle",
    "AuxZ": "emphasis or negation", "AuxV": "auxiliary verb", "AuxX": "comma", "AuxK": "stop",
    "AuxG": "other mark", "ExD": "vocative or parenthesis", "MWE": "part of a fixed phrase",
}  # fmt: skip
"""Those of the AGDT. With _CO a word is one of several that are coordinated."""
_NO_WORDS = {AGDT.punctuation, AGDT.foreign, AGDT.gap, UNIVERSAL.punctuation}
