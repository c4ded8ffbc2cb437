"""Every feature through each interface, on a play's worth of text and on ten times as much.

The text is Gorman's prose. A command's time includes its start. Python, REST and pages are timed on
their second use, except for jobs that change the project. Memory is the peak of the process so far.
"""

import resource
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import workbench
from benchmarks import common, search
from tests.web import serving

SIZES = (10_000, 100_000)
QUERY = '[pos="article"] []{0,2} [mood="participle"]'

Timings = dict[str, tuple[float, float]]
"""Seconds and megabytes of each feature."""


def prose(data: Path, tokens: int) -> Path:
    lines, size = [], 0
    for sentence in common.sentences(common.treebank(data, "agdt-gorman")):
        lines.append(sentence.text)
        if (size := size + len(sentence.words)) >= tokens:
            break
    (path := common.CACHE / "prose.txt").write_text("\n".join(lines), "utf-8")
    return path


def by_command(text: Path, folder: Path) -> Timings:
    def run(*arguments: object) -> common.Run:
        return common.run(*common.WORKBENCH, "-p", folder, *arguments)

    timings = {"import": run("import", text), "tag": run("tag", text)}
    _decide(workbench.Corpus(folder))
    commands = {
        "tag, parse, names": ("tag", text, "--parse", "--entities"),
        "classify": ("classify", text),
        "search": ("search", QUERY, "-n", 50),
        "frequencies": ("search", QUERY, "--by", "lemma"),
        "collocations": ("search", QUERY, "--collocations"),
        "index of names": ("names", "index"),
        "vocabulary": ("vocabulary", "prose"),
        "decide": ("decide", 2),
        "tree": ("tree", 2),
        "lookup": ("lookup", "ἐλύθησαν"),
        "paradigm": ("paradigm", "λύω"),
        "guess": ("guess", "φλογιστήριον"),
        "backup": ("backup", folder / "backup.zip"),
        **{name: (name,) for name in ("queue", "status", "export", "audit", "check")},
        **{name: (name,) for name in ("parse", "vectors", "retrain")},
    }
    return timings | {name: run(*arguments) for name, arguments in commands.items()}


def in_python(text: Path, folder: Path) -> Timings:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_in_python, text, folder).result()


def _in_python(text: Path, folder: Path) -> Timings:
    corpus = workbench.Corpus(folder)

    def timed(job: Callable[[], object], times: int) -> tuple[float, float]:
        return _last(job, times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    timings = {"import": timed(partial(corpus.add, text), 1)}
    _decide(corpus)
    jobs = {
        "tag": partial(workbench.tag, text),
        "tag, parse, names": partial(workbench.tag, text, parse=True, entities=True),
        "classify": partial(workbench.classify, text),
        "search": partial(corpus.search, QUERY, limit=50),
        "frequencies": partial(corpus.frequencies, QUERY),
        "collocations": partial(corpus.collocations, QUERY),
        "index of names": corpus.names,
        "vocabulary": partial(corpus.vocabulary, "prose"),
        "decide": partial(corpus.decide, 2, "ὁ", "l-s---mn-"),
        "tree": partial(corpus.tree, 2),
        "lookup": partial(workbench.lookup, "ἐλύθησαν"),
        "paradigm": partial(workbench.paradigm, "λύω"),
        "queue": corpus.queue,
        "status": corpus.status,
        "export": partial(corpus.export, folder / "out.conllu"),
    }
    once = {"parse": corpus.parse, "vectors": corpus.learn_vectors, "retrain": corpus.retrain}
    timings |= {name: timed(job, 2) for name, job in jobs.items()}
    return timings | {name: timed(job, 1) for name, job in once.items()}


def by_rest(text: Path, folder: Path) -> Timings:
    with serving.Server(folder) as server, server.client() as client:

        def timed(path: str, times: int = 2, **sent: object) -> tuple[float, float]:
            method = "GET" if sent.keys() <= {"params"} else "POST"
            ask = partial(client.request, method, f"/api{path}", **sent)
            return _last(lambda: ask().raise_for_status(), times), _peak(server)

        binary, whole = {"Content-Type": "application/octet-stream"}, text.read_text("utf-8")
        return {
            "import": timed("/documents?name=a.txt", 1, content=whole.encode(), headers=binary),
            "tag": timed("/tag", json={"text": whole}),
            "tag, parse, names": timed(
                "/tag", json={"text": whole, "parse": True, "entities": True}
            ),
            "tag one sentence": timed("/tag", 20, json={"text": "ὁ γέρων λόγον λέγει."}),
            "search": timed("/search", params={"query": QUERY}),
            "frequencies": timed("/search", params={"query": QUERY, "by": "lemma"}),
            "index of names": timed("/names"),
            "decide": timed("/decisions", json=[{"words": [2], "readings": [["ὁ", "l-s---mn-"]]}]),
            "tree": timed("/words/2/tree"),
            "lookup": timed("/lookup", params={"form": "ἐλύθησαν"}),
            "queue": timed("/queue", json={}),
            "status": timed("/documents"),
            "export": timed("/export"),
            "backup": timed("/backup"),
        }


def on_pages(text: Path, folder: Path) -> Timings:
    workbench.Corpus(folder).add(text)
    with serving.Server(folder) as server:
        return {name: (ms / 1000, _peak(server)) for name, ms in search.openings(server)}


def compared(interface: Callable[[Path, Path], Timings], data: Path) -> Iterator[list[object]]:
    folder, found = common.CACHE / "features", []
    for size in SIZES:
        shutil.rmtree(folder, ignore_errors=True)
        found.append(interface(prose(data, size), folder))
    for name in found[0]:
        (small, low), (large, high) = (timings[name] for timings in found)
        yield [
            name,
            *map(round, (1000 * small, 1000 * large)),
            large / small,
            round(low),
            round(high),
        ]


def _decide(corpus: "workbench.Corpus") -> None:
    """Something to retrain on: one word in a hundred."""
    for word in corpus.queue(corpus.status()["words"] // 100).itertuples():
        corpus.decide(word.id, word.choices[0]["lemma"], word.choices[0]["tag"])


def _last(job: Callable[[], object], times: int) -> float:
    for _ in range(times):
        start = time.perf_counter()
        job()
    return time.perf_counter() - start


def _peak(server: serving.Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


if __name__ == "__main__":
    interfaces = {"command": by_command, "python": in_python, "rest": by_rest, "pages": on_pages}
    columns = ("10,000 tokens, ms", "100,000", "growth", "peak MB", "at 100,000")
    common.main(
        __doc__,
        **{name: ((name, *columns), partial(compared, of)) for name, of in interfaces.items()},
    )
