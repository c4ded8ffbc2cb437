"""Helmut Schmid's TreeTagger, which users install themselves, fed by our lexicon."""

import configparser
import io
import os
import shutil
import subprocess
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from lexica.errors import InputError
from lexica.lexicon import Lexicon
from lexica.progress import Progress
from lexica.tagset import AGDT
from training import surface
from training.card import Card
from training.lemmatiser import Lemmatiser
from training.taggers import Material, Ranking, Tagger
from training.taggers.candidates import Candidates

FILE = "treetagger.par"
_HOME = "https://www.cis.uni-muenchen.de/~schmid/tools/TreeTagger/"
_END = "SENT"
"""The token, and the tag, that we put after every sentence."""
_OPEN_CLASSES = "nvad"
_UNCOUNTED = 2.0


class Programs(NamedTuple):
    tag: Path
    train: Path


def programs() -> Programs:
    home = os.environ.get("TAGDIR")
    folders = os.pathsep.join((str(Path(home, "bin")), home)) if home else None
    found = [shutil.which(name, path=folders) for name in ("tree-tagger", "train-tree-tagger")]
    if not found[0] or not found[1]:
        raise InputError(
            f"TreeTagger is not {f'in TAGDIR ({home})' if home else 'on the PATH'}. It is free for "
            f"research and teaching: get it from {_HOME} and set TAGDIR to its folder. "
            "`--engine markov` is the same method, built in."
        )
    return Programs(Path(found[0]), Path(found[1]))


def train(
    folder: Path, card: Card, lexicon: Lexicon, material: Material, progress: Progress
) -> None:
    program = programs().train
    _wrapper()
    tokens = [
        pair
        for text in material.gold
        for example in text.examples
        for run in example.tagged_runs()
        for pair in (*run, (_END, _END))
    ]
    tags = sorted({tag for _, tag in tokens})
    keys, by_key = {_END: _END}, defaultdict(set, {_END: {_END}})
    for form, tag in progress(dict.fromkeys(tokens), "Listing the forms"):
        if form not in keys:
            candidates = Candidates(form, lexicon, unaccented=False)
            keys[form] = _token(candidates.key)
            by_key[keys[form]].update(candidates.counts.keys() & tags)
        by_key[keys[form]].add(tag)
    options = ["-utf8", "-quiet", "-st", _END, "-cl", str(card.settings.setdefault("order", 3) - 1)]
    options += card.settings.setdefault("options", "-dtg 0.5").split()
    open_tags = [tag for tag in tags if tag[0] in _OPEN_CLASSES] or tags
    with TemporaryDirectory() as scratch:
        files = (
            _write(Path(scratch, "lexicon"), _lexicon_lines(by_key)),
            _write(Path(scratch, "open"), [" ".join(open_tags)]),
            _write(Path(scratch, "text"), (f"{keys[form]}\t{tag}" for form, tag in tokens)),
        )
        done = subprocess.run(
            [program, *options, *files, folder / FILE], capture_output=True, text=True
        )
    if done.returncode:
        raise InputError(
            f"train-tree-tagger failed: {done.stderr.strip()[-300:] or done.returncode}"
        )
    shares = Counter(tag for _, tag in set(tokens) if tag != _END)
    card.settings["tags"] = {tag: round(count / shares.total(), 7) for tag, count in shares.items()}


def load(folder: Path, card: Card, lexicon: Lexicon, lemmatiser: Lemmatiser) -> Tagger:
    return TreeTagger(folder, card.settings["tags"], lexicon, lemmatiser)


class TreeTagger:
    def __init__(
        self, folder: Path, tags: dict[str, float], lexicon: Lexicon, lemmatiser: Lemmatiser
    ) -> None:
        self._program, self._parameters, self._tags = programs().tag, folder / FILE, tags

        self._lexicon, self._lemmatiser = lexicon, lemmatiser

    def rank(self, sentences: Sequence[Sequence[str]], choices: int) -> Ranking:
        known: dict[tuple[str, bool], Candidates] = {}
        words: list[Candidates | None] = []
        for forms in sentences:
            unaccented = surface.is_unaccented(forms)
            for form in forms:
                if (form, unaccented) not in known:
                    known[form, unaccented] = Candidates(form, self._lexicon, unaccented=unaccented)
                words.append(known[form, unaccented])
            words.append(None)
        pretagged = {word: self._pretagged(word) for word in known.values()}
        lines = self._run([pretagged[word] if word else _END for word in words])
        return Ranking.of(
            word.ranked(_tags_of(line), self._lemmatiser, choices)
            for word, line in zip(words, lines, strict=True)
            if word
        )

    def _pretagged(self, word: Candidates) -> str:
        """A token with the probabilities of its tags by our lexicon, if it has any that the model knows."""
        weights = {
            tag: count + _UNCOUNTED * word.plausibility[tag] * self._tags[tag] ** 0.5
            for tag, count in word.counts.items()
            if tag in self._tags
        }
        total = sum(weights.values())
        shares = (
            f"{tag} {weight / total:.5f}"
            for tag, weight in weights.items()
            if weight > total / 5000
        )
        return "\t".join([_token(word.key), *shares])

    def _run(self, tokens: list[str]) -> list[str]:
        wrapper = _wrapper()
        with TemporaryDirectory() as scratch:
            # The wrapper looks for the program in a folder called bin, and nowhere else.
            Path(scratch, "bin").mkdir()
            shutil.copy(self._program, Path(scratch, "bin"))
            # Without -ignore-prefix, an unknown word crashes a very small model.
            options = "-token -sgml -quiet -prob -threshold 0.002 -ignore-prefix -pt-with-prob"
            try:
                tagger = wrapper.TreeTagger(
                    TAGLANG="grc", TAGDIR=scratch, TAGPARFILE=str(self._parameters), TAGOPT=options
                )
                tagger._start_process()
                with tagger.tagpopen:
                    tagger.taginput = _ClosedOnFlush(tagger.taginput)
                    tagger.tagoutput = io.BufferedReader(tagger.tagoutput)
                    return list(tagger.tag_text(tokens, tagonly=True))
            except wrapper.TreeTaggerError as error:
                raise InputError(f"TreeTagger failed with {self._parameters}: {error}") from error


class _ClosedOnFlush:
    """With -threshold the program holds its answer back, and the wrapper would wait for ever."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = io.BufferedWriter(pipe)
        self.write = self._pipe.write
        self.flush = self.close = self._pipe.close


@cache
def _wrapper() -> Any:
    # Python 3.12 dropped the name under which the wrapper asks for this class.
    vars(configparser).setdefault("SafeConfigParser", configparser.ConfigParser)
    try:
        with warnings.catch_warnings(action="ignore"):
            import treetaggerwrapper
    except ImportError:
        cause = "The treetagger engine needs an extra: pip install 'greek-workbench[treetagger]'"
        raise InputError(cause) from None
    treetaggerwrapper.g_langsupport["grc"] = dict(treetaggerwrapper.g_langsupport["__base__"])
    return treetaggerwrapper


def _token(key: str) -> str:
    return "_".join(key.split()) or "_"


def _tags_of(line: str) -> list[tuple[str, float]]:
    pairs = (field.split() for field in line.split("\t")[1:])
    return [
        (AGDT.foreign if tag == _END else tag, float(probability)) for tag, probability in pairs
    ]


def _lexicon_lines(by_key: Mapping[str, set[str]]) -> list[str]:
    """The lemma column stays empty: we choose the lemma, given the tag."""
    return [
        "\t".join([key, *(f"{tag} -" for tag in sorted(tags))])
        for key, tags in by_key.items()
        if tags
    ]


def _write(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")
    return path
