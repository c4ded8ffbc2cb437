"""Positional tags: what their letters mean, and which features fit which words."""

import tomllib
from dataclasses import dataclass
from importlib import resources

ABSENT = "-"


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

    def describe(self, tag: str) -> str:
        """For example "verb: aorist active participle, masculine genitive plural"."""
        words = self.words(tag)
        pos = words.pop("pos")
        if "mood" in words and list(words)[-1] != "mood":
            words["mood"] += ","
        return f"{pos}: {' '.join(words.values())}" if words else pos

    def agree(self, first: str, second: str) -> bool | None:
        """Whether two tags agree in number, gender and case; None if either has no case."""
        if ABSENT in (first[7], second[7]):
            return None
        genders = {first[6], second[6]} - {ABSENT}
        return (
            first[7] == second[7]
            and first[2] == second[2]
            and (len(genders) < 2 or ("c" in genders and "n" not in genders))
        )

    def is_word(self, tag: str) -> bool:
        """Whether a tag is that of a Greek word, which is reviewed and scored."""
        return tag not in (self.punctuation, self.foreign, self.gap)


def _load(name: str) -> Tagset:
    fields = tomllib.loads(resources.files("lexica").joinpath("data", name).read_text("utf-8"))
    fields["fits"] = [Fit(**fit) for fit in fields["fits"]]
    return Tagset(**fields)


AGDT = _load("agdt.toml")
