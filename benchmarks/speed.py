"""`workbench tag` beside spaCy, its start beside torch's, and the readers."""

import os
import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lxml import etree

from benchmarks import common, peers
from corpora import formats
from corpora.formats.source import Source

_WITHOUT_AVX512 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
_READ_WORDS = 100_000


def tagging(data: Path) -> Iterator[list[object]]:
    """From bytes to bytes, start included, both on all the cores."""
    peers.train(data)
    cores, million = len(os.sched_getaffinity(0)), common.raw_text(data, 1_000_000)
    held_out = [
        s
        for name in ("dev", "test", "grc_perseus-test")
        for s in common.sentences(common.treebank(data, name))
    ]
    (unseen := common.CACHE / "unseen.txt").write_text(
        "\n".join(sentence.text for sentence in held_out), "utf-8"
    )
    spacy = {
        path: min(common.run(*peers.command("tag_spacy", path, n)) for n in {1, cores})
        for path in (million, unseen)
    }
    for name, path, tokens, environment in (
        ("1,000,000 tokens", million, 1_000_000, {}),
        ("the same without AVX-512", million, 1_000_000, _WITHOUT_AVX512),
        ("works that the lexicon has not seen", unseen, sum(len(s.words) for s in held_out), {}),
    ):
        ours = common.run(*common.WORKBENCH, "tag", path, **environment)
        yield [
            name,
            round(tokens / ours.seconds),
            round(tokens / spacy[path].seconds),
            spacy[path].seconds / ours.seconds,
            round(ours.megabytes),
        ]


def scale(data: Path) -> Iterator[list[object]]:
    ours = common.run(*common.WORKBENCH, "tag", common.raw_text(data, 10_000_000))
    yield ["10,000,000 tokens", round(10_000_000 / ours.seconds), round(ours.megabytes)]


def start(data: Path) -> Iterator[list[object]]:
    (path := common.CACHE / "sentence.txt").write_text("ὁ γέρων τοῖς παισὶ λόγον λέγει.", "utf-8")
    pairs = [
        (
            common.run(*common.WORKBENCH, "tag", path).seconds,
            common.run(sys.executable, "-c", "import torch").seconds,
        )
        for _ in range(9)
    ]
    ours, torch = map(statistics.median, zip(*pairs, strict=True))
    yield ["one sentence, cold", ours, torch, ours / torch]


def readers(data: Path) -> Iterator[list[object]]:
    """Each real file with its content repeated. The peer only splits the same bytes into lines or elements."""
    files = [
        (path.name, path.read_bytes())
        for path in sorted((data / "inputs").iterdir())
        if "french" not in path.name
    ]
    files.append(("running text.txt", common.raw_text(data, _READ_WORDS).read_bytes()))
    for name, content in files:
        large = _repeated(name, content, _READ_WORDS // _count(Source(name, content)) + 1)
        source = Source(name, large)
        seconds, floor = (
            common.median_seconds(partial(job, source), 2) for job in (_count, _split)
        )
        yield [name, formats.detect(source), round(_count(source) / seconds), seconds / floor]


def _split(source: Source) -> object:
    if source.suffix != ".xml":
        return source.data(1 << 30).decode().split()
    parser = etree.XMLParser(recover=True, resolve_entities=False, collect_ids=False)
    return [node.text for node in etree.fromstring(source.data(1 << 30), parser).iter()]


def _count(source: Source) -> int:
    return sum(
        len(sentence.words) for document in formats.read(source) for sentence in document.sentences
    )


def _repeated(name: str, content: bytes, times: int) -> bytes:
    if not name.endswith("xml"):
        header, rest = content.split(b"\n", 1) if name.endswith("tsv") else (b"", content)
        return header + b"\n" + rest * times
    if b"<body" in content:
        start, end = content.index(b">", content.index(b"<body")) + 1, content.rindex(b"</body>")
    else:
        start, end = (
            content.index(b"<sentence"),
            content.index(b"</div>") if b"<proiel" in content else content.rindex(b"</treebank>"),
        )
        times *= 8 if b"<proiel" in content else 1
    return content[:start] + content[start:end] * times + content[end:]


if __name__ == "__main__":
    common.main(
        __doc__,
        tagging=(("raw text", "tokens a second", "spaCy", "ratio", "peak MB"), tagging),
        scale=(("raw text", "tokens a second", "peak MB"), scale),
        start=(("", "seconds", "`import torch`", "ratio"), start),
        readers=(("file", "reader", "tokens a second", "time ÷ bare splitting"), readers),
    )
