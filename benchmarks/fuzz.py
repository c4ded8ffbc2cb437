"""Damaged files and queries, for a bounded time. Anything but an `InputError` is a fault."""

import random
import signal
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import common, search
from corpora import formats
from corpora.formats.source import Source
from lexica.errors import InputError
from tests.helpers import FABLE, add
from workbench.project import Project

SECONDS, PATIENCE = 90, 10
_SIGNS = [
    *"\t\n\r \0\"'<>&#_-.,;:·=|()[]{}*+?\\/%!019",
    "\u0301",
    "\u0345",
    "\ufeff",
    "’",
    "⟦",
    "²",
    "٣",
]
_WORDS = ["", "99999999999999999999", "-1", "1-2", "1.1", "0", "NaN", "head.", "within", "::", "a:"]


def damaged(text: str, chance: random.Random) -> str:
    for _ in range(chance.choice((1, 1, 2, 5))):
        at, other = (chance.randrange(len(text) + 1) for _ in range(2))
        piece = chance.choice(
            (chance.choice(_SIGNS), chance.choice(_WORDS), text[other : other + 30])
        )
        text = (
            text[:at]
            + piece * chance.choice((1, 1, 1, 300, 100_000 // (len(piece) + 1)))
            + text[at + chance.choice((0, 1, 3, 20)) :]
        )
    return text


def tried(
    samples: list[tuple[str, str]], use: Callable[[str, str], object]
) -> Iterator[list[object]]:
    """Each input that is the first to show a fault is saved in the cache folder."""
    chance, outcomes, end = random.Random(), Counter(), time.monotonic() + SECONDS
    signal.signal(signal.SIGALRM, _too_slow)
    while time.monotonic() < end:
        name, text = chance.choice(samples)
        text, outcome = damaged(text, chance), "taken"
        signal.alarm(PATIENCE)
        try:
            use(name, text)
        except InputError:
            outcome = "refused with a message"
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            outcome = f"FAULT {type(error).__name__} in {Path(place.filename).name}:{place.lineno}"
            if outcome not in outcomes:
                (common.CACHE / f"fault-{len(outcomes)}-{name}").write_text(text, "utf-8")
        signal.alarm(0)
        outcomes[outcome] += 1
    return map(list, outcomes.items())


def files(data: Path) -> Iterator[list[object]]:
    samples = [("fable.txt", FABLE)]
    for path in sorted((data / "inputs").iterdir()):
        text = path.read_text("utf-8")
        samples.append(
            (path.name, text if path.suffix == ".xml" else text[: text.find("\n", 4000)])
        )
    with TemporaryDirectory() as folder:
        add(project := Project(folder, create=True), FABLE)
        for name in ("conllu", "treebank", "tei", "csv", "pyrrha"):
            samples += [(f"export{formats.SUFFIXES[name]}", "".join(project.export(name)))] * 3
    return tried([sample for sample in samples if len(sample[1]) < 120_000], _read_and_write)


def queries(data: Path) -> Iterator[list[object]]:
    written = [*map(search.written, search.QUESTIONS), "w)= pai=", '"μέν" []* "δέ" within 2 s']
    written += ['a:[pos="adj"] b:[entity="person" | head.case="gen"] :: a.case = b.case'] * 5
    written += ['([form=".*ος" %cd] | [!verified & confidence < 0.8])+ [relation="SBJ"]?'] * 5
    with TemporaryDirectory() as folder:
        add(project := Project(folder, create=True), FABLE)
        return tried([("query", text) for text in written], partial(_search, project))


def _read_and_write(name: str, text: str) -> None:
    for document in formats.read(Source(name, text.encode())):
        document.sentences = list(document.sentences)
        for format_name in ("conllu", "treebank", "tei", "csv"):
            list(formats.write([document], format_name))


def _search(project: Project, name: str, text: str) -> object:
    hits = project.search(text)
    return hits.count(), list(hits.concordance("left")), hits.collocations()


def _too_slow(*_: object) -> None:
    raise RuntimeError(f"no answer within {PATIENCE} s")


if __name__ == "__main__":
    common.main(__doc__, files=(("files", ""), files), queries=(("queries", ""), queries))
