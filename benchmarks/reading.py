"""Segmentation against the treebank, and one speech in four forms."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks import common
from corpora import alignment, formats
from corpora.document import Sentence, Word
from corpora.formats.source import Source
from lexica import spelling
from training import models
from workbench import tagging

_BETA = str.maketrans(
    dict(
        zip(
            "αβγδεζηθικλμνξοπρσςτυφχψω\u0313\u0314\u0301\u0300\u0342\u0308\u0345·ʼ",
            "abgdezhqiklmncoprsstufxyw)(/\\=+|:'",
            strict=True,
        )
    )
)


def segmentation(data: Path) -> Iterator[list[object]]:
    gold = list(common.sentences(common.treebank(data, "test")))
    lines = [line[9:] for s in gold for line in s.extra["comments"] if line.startswith("# text = ")]
    found = [
        s for d in formats.read(Source("test.txt", " ".join(lines).encode())) for s in d.sentences
    ]
    for name, right, ours in zip(
        ("printed tokens", "multiword tokens", "sentences"),
        _spans(gold),
        _spans(found),
        strict=True,
    ):
        yield [name, 200 * len(right & ours) / (len(right) + len(ours))]


def lysias(data: Path) -> Iterator[list[object]]:
    model = models.Model.open(models.shipped())

    def tagged(source: Source) -> list[Word]:
        return [
            w
            for d in tagging.tagged(model, [source])
            for w in d.words()
            if spelling.has_greek(w.form)
        ]

    tei = data / "inputs" / "lysias-1.tei.xml"
    text, words = (
        " ".join(sentence.text for sentence in common.sentences(tei)),
        tagged(Source.of(tei)),
    )
    decomposed = unicodedata.normalize("NFD", text)
    code = "".join(f"*{c.lower()}" if c.isupper() else c for c in decomposed).translate(_BETA)
    for name, source in (
        ("Tesserae", Source.of(data / "inputs" / "lysias-1.tess")),
        ("NFD text", Source("nfd.txt", decomposed.encode())),
        ("Beta Code", Source("beta.txt", code.encode())),
    ):
        others = tagged(source)
        pairs = [
            (words[a], others[b])
            for a, b in alignment.align(
                *([spelling.key(w.form) for w in ws] for ws in (words, others))
            ).items()
        ]
        sections = 100 * sum(f"1.{a.citation}" == b.citation for a, b in pairs) / len(pairs)
        yield [
            name,
            len(pairs),
            100 * sum(a.reading == b.reading for a, b in pairs) / len(pairs),
            sections if name == "Tesserae" else "",
        ]


def _spans(sentences: Iterable[Sentence]) -> tuple[set[tuple[int, int]], ...]:
    tokens, multiword, whole, at = set(), set(), set(), 0
    for sentence in sentences:
        start = at
        for word in (word for word in sentence.words if word.span):
            tokens.add(span := (at, at := at + len(word.printed.replace(" ", ""))))
            multiword.update([span] * (word.span > 1))
        whole.add((start, at))
    return tokens, multiword, whole


if __name__ == "__main__":
    common.main(
        __doc__,
        segmentation=(("`test`, joined", "F1"), segmentation),
        lysias=(
            (
                "Lysias 1, against its TEI",
                "shared words",
                "same lemma and tag, %",
                "same section, %",
            ),
            lysias,
        ),
    )
