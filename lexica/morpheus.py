"""The raw output of the Morpheus analyser (`cruncher -S -T`)."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lexica import betacode, preverbs, spelling
from lexica.errors import InputError
from lexica.readings import Dialect

_ANALYSIS = re.compile(r"<NL>(.*?)</NL>")
_FIELDS = re.compile(r"([VPNE]) (\S+) +([^\t]*)\t([^\t]*)\t([^\t]*)\t+([^\t,]*)[^\t]*")
_LEMMA_SUFFIX = re.compile(r"(?:-pl|%\d|#?\d)+$")
# Morpheus's word for a feature: its position in the tag, and the letters it may stand for.
_FEATURES = {
    "1st": (1, "1"), "2nd": (1, "2"), "3rd": (1, "3"),
    "sg": (2, "s"), "pl": (2, "p"), "dual": (2, "d"),
    "pres": (3, "p"), "imperf": (3, "i"), "fut": (3, "f"), "aor": (3, "a"), "perf": (3, "r"),
    "plup": (3, "l"), "futperf": (3, "t"),
    "ind": (4, "i"), "subj": (4, "s"), "opt": (4, "o"), "imperat": (4, "m"), "inf": (4, "n"),
    "part": (4, "p"),
    "act": (5, "a"), "mid": (5, "m"), "pass": (5, "p"), "mp": (5, "mp"),
    "masc": (6, "m"), "fem": (6, "f"), "neut": (6, "n"),
    "nom": (7, "n"), "gen": (7, "g"), "dat": (7, "d"), "acc": (7, "a"), "voc": (7, "v"),
    "comp": (8, "c"), "superl": (8, "s"), "irreg_comp": (8, "c"), "irreg_superl": (8, "s"),
}  # fmt: skip
_DIALECTS = {str(dialect.name).lower(): dialect.value for dialect in Dialect} | {
    "homeric": Dialect.EPIC.value,
    "unaugmented": Dialect.POETIC.value,
}


class Analysis(NamedTuple):
    lemma: str
    letters: tuple[str, ...]
    """For each position of the tag, the letters that Morpheus allows. Position 0 is `v` for a
    verb, `d` for the adverb of an adjective, and otherwise empty."""
    inflection: str
    """Morpheus's stem type, such as `os_ou` or `aor1`."""
    dialects: int
    spelt: str
    """The word as analysed, in Beta Code: with length marks, and elision and crasis undone."""
    unaugmented: bool = False


def read(lines: Iterable[str], name: str) -> Iterator[tuple[str, list[Analysis]]]:
    """Each form, in Greek letters, with its analyses. Forms that Morpheus failed on are passed."""
    echo = ""
    for number, line in enumerate(lines, 1):
        if not line.lstrip().startswith("<NL>"):
            echo = line.strip() or echo
            continue
        matches = [_FIELDS.fullmatch(text) for text in _ANALYSIS.findall(line)]
        if not echo or not matches or not all(matches):
            cause = "is not Morpheus output" if echo else "has no word on the line before it"
            raise InputError(f"{name}, line {number}: this analysis {cause}. Use `cruncher -S -T`.")
        # An `E` analysis is a name whose lemma is in Latin letters.
        analyses = [_analysis(found, echo) for found in matches if found and found[1] != "E"]
        yield betacode.as_greek(echo), analyses
        echo = ""


def _analysis(found: re.Match[str], echo: str) -> Analysis:
    kind, words, features, dialects, flags, inflection = found.groups()
    spelt, lemma = _split_words(words)
    letters, labels = _features(kind, features, dialects, flags)
    return Analysis(lemma, letters, inflection, labels, spelt or echo, "unaugmented" in flags)


def _split_words(words: str) -> tuple[str, str]:
    """`[form,][preverb[,preverb]-]lemma` as the form and the lemma in one piece."""
    before, hyphen, verb = _LEMMA_SUFFIX.sub("", words).rpartition("-")
    if not hyphen:
        spelt, _, lemma = verb.rpartition(",")
        return spelt, _greek(lemma)
    parts = before.split(",")
    lemma = _greek(verb)
    while parts and (preverb := spelling.bare(_greek(parts[-1]))) in preverbs.PREVERBS:
        lemma = preverbs.attach(preverb, lemma)
        parts.pop()
    if parts and "," not in before:  # a hyphen inside an ordinary lemma
        return "", _greek(parts[0] + verb)
    return parts[0] if parts else "", lemma


@lru_cache(maxsize=1 << 17)
def _greek(code: str) -> str:
    return spelling.clean_lemma(betacode.to_unicode(code))


@lru_cache(maxsize=1 << 16)
def _features(kind: str, features: str, dialects: str, flags: str) -> tuple[tuple[str, ...], int]:
    letters = [""] * 9
    for word in (*features.replace("/", " ").split(), *flags.split()):
        position, letter = _FEATURES.get(word, (0, ""))
        if letter not in letters[position]:
            letters[position] += letter
    if kind in "VP":
        letters[0] = "v"
    elif "adverbial" in features:
        letters[0] = "d"
    if kind == "P":  # future perfect participles are printed as indicatives
        letters[4] = "p"
    labels = {_DIALECTS.get(word, 0) for word in (*dialects.split(), *flags.split())}
    return tuple(letters), sum(labels)
