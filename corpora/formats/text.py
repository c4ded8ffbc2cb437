"""Plain text, in Greek letters or Beta Code, and Tesserae's lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from corpora import segmentation
from corpora.document import Document
from corpora.formats.numbering import Numbering
from corpora.formats.source import Source
from corpora.segmentation import Run
from corpora.segmentation.tokens import STOPS
from lexica import betacode, spelling

TESSERAE_LINE = re.compile(
    r"(?<!\s)\s*+<(?=[^<>]{1,300}>)([^<>]*?)\s*+(?<![\w.\-])(?=[\w.\-]*\d)([\w.\-]++)>\s*"
)
_SAMPLE_LINES = 400
# Robinson and Pierpont's variants, {N this > that }, and the TLG's codes for fonts and layout.
_VARIANT = re.compile(r"\{[A-Z] [^{}>]*>[^{}]*\}")
_LAYOUT = re.compile(r'[$@]\d*|[{}]\d+|(?<=")\d|(?<!\S)\?(?!\S)')
_LATIN_FONT = re.compile(r"&\d*([^$]*)")
_KEPT = re.compile(r"((?<!\S)[\[(]?\d+[a-e]?[\])]?(?!\S))")


def read(source: Source) -> Iterator[Document]:
    return _read(source, is_betacode=None)


def read_betacode(source: Source) -> Iterator[Document]:
    return _read(source, is_betacode=True)


def read_tesserae(source: Source) -> Iterator[Document]:
    sample, lines = _sampled(source)
    is_betacode = betacode.looks_like_betacode(TESSERAE_LINE.sub(" ", "\n".join(sample)))
    title = next((found[1] for line in sample if (found := TESSERAE_LINE.match(line))), "")

    def runs() -> Iterator[Run]:
        citation = ""
        for line in lines:
            if found := TESSERAE_LINE.match(line):
                citation, line = found[2], line[found.end() :]
            yield Run(_decoded(line, source) if is_betacode else line, citation, ends_line=True)

    sentences = segmentation.sentences(runs(), source.report, labels=True)
    yield Document(source.stem, sentences, title or source.stem, format="tesserae")


def _read(source: Source, *, is_betacode: bool | None) -> Iterator[Document]:
    sample, lines = _sampled(source)
    if is_betacode or betacode.looks_like_betacode("\n".join(sample)):
        lines = (_decoded(line, source) for line in lines)
        source.report.repaired("Beta Code converted", source.name)
        in_capitals = False
    else:
        in_capitals = "".join(sample)[:20_000].isupper()
    sentences = segmentation.sentences(
        _runs(lines, sample, source), source.report, labels=not in_capitals
    )
    yield Document(source.stem, sentences, source.stem)


def _sampled(source: Source) -> tuple[list[str], Iterator[str]]:
    lines = source.lines()
    sample = list(islice(lines, _SAMPLE_LINES))
    return sample, chain(sample, lines)


def _runs(lines: Iterable[str], sample: list[str], source: Source) -> Iterator[Run]:
    numbering = Numbering([line.strip() for line in sample if line.strip()], source.report)
    blanks_part = not _is_double_spaced(sample)
    opens, last = False, ""
    for line in lines:
        if not (line := line.strip()):
            opens = blanks_part and last != ","
            continue
        *stretches, (text, citation) = numbering.cite(line)
        for stretch in stretches:
            yield Run(*stretch, opens=opens)
            opens = False
        yield Run(text, citation, opens=opens, ends_line=True)
        opens, last = False, line[-1]


def _is_double_spaced(sample: list[str]) -> bool:
    """Whether blank lines stand in the middle of sentences, and so say nothing."""
    before_blank = [
        line.strip()
        for line, following in pairwise(sample)
        if line.strip() and not following.strip()
    ]
    return len(before_blank) > 3 and 2 * sum(line[-1] in STOPS for line in before_blank) < len(
        before_blank
    )


def _decoded(line: str, source: Source) -> str:
    if spelling.has_greek(line):
        return line
    for variant in _VARIANT.findall(line):
        source.report.repaired(
            "variant readings left out", betacode.to_unicode(variant[2:-1].strip())
        )
    parts = _LATIN_FONT.split(_VARIANT.sub("", line))
    parts[::2] = (_greek(_LAYOUT.sub("", part)) for part in parts[::2])
    return "".join(parts)


def _greek(code: str) -> str:
    """Citations such as 43a and 01:01 are not Beta Code."""
    parts = _KEPT.split(re.sub(r"(?<=\d):(?=\d)", ".", code))
    parts[::2] = map(betacode.to_unicode, parts[::2])
    return "".join(parts)
