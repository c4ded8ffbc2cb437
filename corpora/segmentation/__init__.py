"""Running text as sentences of words."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

from corpora.document import Sentence, Word
from corpora.report import Report
from corpora.segmentation import multiword, quotes, tokens
from corpora.segmentation.tokens import CLOSING, HYPHENS, OPENING, SINGLE_QUOTES, STOPS
from lexica import spelling

LONG_SENTENCE = 250
"""Past this many words a sentence ends with its line, and at twice as many in any case."""
LONGEST_TOKEN = 200
_CHUNK = re.compile(rf"\S{{1,{LONGEST_TOKEN}}}")
_BROKEN = re.compile(f"[{spelling.GREEK_LETTERS}\u0300-\u036f\\]][{HYPHENS}]$")
_LABEL = re.compile("[Α-Ω]{2,12}[.:·]|[Α-Ω][α-ω]{1,3}\\.")
_UNSPACED = STOPS | CLOSING | {","}
_CHUNKS_AT_ONCE = 4096


class Run(NamedTuple):
    """Text with one citation. No word goes on into the next run, unless after a hyphen."""

    text: str
    citation: str = ""
    speaker: str = ""
    opens: bool = False
    """Whether a new sentence starts here, whatever the punctuation."""
    ends_line: bool = False


class _Token(NamedTuple):
    printed: str
    forms: tuple[str, ...]
    is_plain: bool
    """A single word that needs no look at its neighbours."""


def sentences(runs: Iterable[Run], report: Report, *, labels: bool = False) -> Iterator[Sentence]:
    """With `labels`, a name in capitals before a sentence (ΣΩ.) is its speaker and not a word."""
    segmenter = _Segmenter(report, labels=labels)
    for run in runs:
        segmenter.start(run)
        is_short = len(run.text) < _CHUNKS_AT_ONCE
        chunks = (
            iter(_CHUNK.findall(run.text))
            if is_short
            else (c[0] for c in _CHUNK.finditer(run.text))
        )
        while some := list(islice(chunks, _CHUNKS_AT_ONCE)):
            segmenter.add(some, run)
            yield from segmenter.take()
        segmenter.end(run)
    segmenter.finish()
    yield from segmenter.take()


def split_at_stops(words: Iterable[Word]) -> Iterator[Sentence]:
    """Sentences for a file that has tokens but does not group them."""
    sentence: list[Word] = []
    ended = False
    for word in words:
        if (ended and not _trails(word.form)) or len(sentence) >= 2 * LONG_SENTENCE:
            yield Sentence(as_printed(sentence))
            sentence, ended = [], False
        sentence.append(word)
        ended = ended or word.form in STOPS
    if sentence:
        yield Sentence(as_printed(sentence))


def as_printed(words: list[Word]) -> list[Word]:
    """Give words from a file of tokens their spacing and their multiword tokens."""
    for word, following in pairwise(words):
        if following.form in _UNSPACED or word.form in OPENING:
            word.after = ""
    return multiword.rejoin(words)


def _trails(form: str) -> bool:
    return form in STOPS or form in CLOSING


@lru_cache(maxsize=1 << 17)
def _tokens(chunk: str) -> tuple[_Token, ...]:
    return tuple(map(_token, tokens.cut(chunk)))


def _token(printed: str) -> _Token:
    forms = multiword.split(printed)
    quoted = printed[0] in SINGLE_QUOTES or printed[-1] in SINGLE_QUOTES
    return _Token(printed, forms, len(forms) == 1 and not quoted and not _trails(printed))


class _Segmenter:
    def __init__(self, report: Report, *, labels: bool) -> None:
        self._report, self._labels = report, labels
        self._done: list[Sentence] = []
        self._words: list[Word] = []
        self._ended = self._quoting = self._line_start = False
        self._speaker = self._label = ""
        self._broken: tuple[str, Run] | None = None

    def take(self) -> list[Sentence]:
        done, self._done = self._done, []
        return done

    def start(self, run: Run) -> None:
        if (run.opens or run.speaker != self._speaker) and not self._broken:
            self._close()
            self._quoting = False
        self._speaker = run.speaker

    def end(self, run: Run) -> None:
        self._line_start = run.ends_line
        if run.ends_line and self._words and not self._broken:
            self._words[-1].after = "\n"
            self._ended = self._ended or len(self._words) > LONG_SENTENCE

    def finish(self) -> None:
        if self._broken:
            self._add_chunk(self._broken[0], "", self._broken[1])
        self._close()

    def add(self, chunks: list[str], run: Run) -> None:
        for chunk, following in zip(chunks, chain(chunks[1:], [""]), strict=True):
            cited = run
            if self._broken:
                (start, cited), self._broken = self._broken, None
                if spelling.has_greek(chunk[:2]) and len(start) < LONGEST_TOKEN:
                    self._report.repaired("hyphenated words joined", f"{start} {chunk}")
                    chunk = start[:-1] + chunk
                else:
                    self._add_chunk(start, chunk, cited)
                    cited = run
            if chunk[-1] in HYPHENS and _BROKEN.search(chunk):
                self._broken = chunk, cited
            elif self._labels and self._is_label(chunk, following):
                self._close()
                self._label = chunk[:-1]
                self._report.repaired("speakers’ names taken out of the text", chunk)
            else:
                self._add_chunk(chunk, following, cited)
            self._line_start = False

    def _is_label(self, chunk: str, following: str) -> bool:
        if not (self._ended or self._line_start or not self._words):
            return False
        return not following.isupper() and _LABEL.fullmatch(chunk) is not None

    def _add_chunk(self, chunk: str, following: str, run: Run) -> None:
        found = _tokens(chunk)
        speaker = run.speaker or self._label
        if len(self._words) >= 2 * LONG_SENTENCE:
            self._close()
        if len(found) == 1 and found[0].is_plain:
            if self._ended:
                self._close()
            self._words.append(Word(found[0].printed, " ", run.citation, speaker))
            return
        for at, token in enumerate(found, 1):
            after = found[at].printed if at < len(found) else following
            for part in self._unquoted(token, after):
                self._add_token(part, run.citation, speaker)
        if found:
            self._words[-1].after = " "
        if chunk == "." and (following == "." or self._is_in_gap()):
            self._ended = False

    def _is_in_gap(self) -> bool:
        """Whether the last words are the spaced dots that stand for lost text."""
        return [word.form + word.after for word in self._words[-2:]] == [". ", ". "]

    def _unquoted(self, token: _Token, following: str) -> list[_Token]:
        printed, parts = token.printed, [token]
        if len(printed) == 1:
            if printed in SINGLE_QUOTES:
                self._quoting = printed in OPENING or (printed == "'" and not self._quoting)
            return parts
        if printed[0] in SINGLE_QUOTES and quotes.opens(printed, after_vowel=self._after_vowel()):
            parts, self._quoting = [_token(printed[0]), _token(printed[1:])], True
            printed = printed[1:]
        if printed[-1] in SINGLE_QUOTES and quotes.closes(
            printed, following, quoting=self._quoting
        ):
            parts[-1:], self._quoting = [_token(printed[:-1]), _token(printed[-1])], False
        return parts

    def _after_vowel(self) -> bool:
        last = spelling.bare(self._words[-1].form) if self._words else ""
        return last.endswith(tuple("αηιυω"))

    def _add_token(self, token: _Token, citation: str, speaker: str) -> None:
        printed = token.printed
        if self._ended and not _trails(printed):
            attached = not self._words[-1].after and printed not in OPENING
            if not attached or any(map(str.isalnum, printed)):
                self._close()
        words = [Word(form, "", citation, speaker, span=0) for form in token.forms]
        words[0].span = len(words)
        if len(words) > 1:
            words[0].joined = printed
        self._words += words
        self._ended = self._ended or (printed in STOPS and len(self._words) > 1)

    def _close(self) -> None:
        if self._words:
            self._done.append(Sentence(self._words))
        self._words, self._ended = [], False
