"""What the benchmarks share: the data folder, timing and reporting."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from corpora import formats
from corpora.document import Document, Sentence
from corpora.formats.source import Source
from training import treebanks

CACHE = Path(__file__).parent / ".cache"
WORKBENCH = [sys.executable, "-m", "workbench"]


class Run(NamedTuple):
    seconds: float
    megabytes: float


def main(
    description: str | None,
    **parts: tuple[Sequence[str], Callable[[Path], Iterable[Sequence[object]]]],
) -> None:
    """Each part has a header and a function from the data folder to its rows."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", type=Path, help="the folder with treebank/, morpheus/, ud/, inputs/"
    )
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    options = parser.parse_args()
    CACHE.mkdir(exist_ok=True)
    for name in options.only:
        header, rows = parts[name]
        table(header, rows(options.data))


def treebank(data: Path, name: str) -> Path:
    return data / ("ud" if name.startswith(("grc_", "el_")) else "treebank") / f"{name}.conllu.xz"


def texts(data: Path, name: str) -> list[treebanks.Text]:
    return treebanks.texts(formats.read(Source.of(treebank(data, name))))


def documents(data: Path) -> Iterable[Document]:
    """All of `train` and `silver`."""
    files = ("train", *(f"silver-{n}" for n in range(1, 8)))
    return (d for name in files for d in formats.read(Source.of(treebank(data, name))))


def sentences(path: Path) -> Iterable[Sentence]:
    return (s for document in formats.read(Source.of(path)) for s in document.sentences)


def raw_text(data: Path, tokens: int) -> Path:
    """Running text from the silver files, which is repeated once they are used up."""
    path = CACHE / f"raw-{tokens}.txt"
    if not path.exists():
        lines, size = [], 0
        for sentence in (
            s for n in [*range(7, 0, -1)] * 2 for s in sentences(treebank(data, f"silver-{n}"))
        ):
            lines.append(sentence.text)
            if (size := size + len(sentence.words)) >= tokens:
                break
        path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def run(*command: object, **environment: str) -> Run:
    """The wall time and peak memory of a command, whose output is dropped."""
    # A small process starts it, as a child's peak memory would otherwise include ours.
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run(
        [sys.executable, "-c", measure, *map(str, command)],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    seconds, kilobytes = map(float, done.stdout.split())
    return Run(seconds, kilobytes / 1024)


def median_seconds(job: Callable[[], object], times: int = 5) -> float:
    durations = []
    for _ in range(times):
        start = time.perf_counter()
        job()
        durations.append(time.perf_counter() - start)
    return statistics.median(durations)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, a row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (
            f"{c:,.2f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else str(c)
            for c in row
        )
        print(f"| {' | '.join(cells)} |", flush=True)
