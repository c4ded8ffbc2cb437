"""Importing and searching 6.9 million tokens, beside indexed SQLite and pandas."""

import shutil
import sqlite3
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks import common
from tests.web import serving
from workbench.project import Project

FOLDER = common.CACHE / "large"
_PAGE = 50

# Each word of a question is its conditions and how many words may come before it.
Question = list[tuple[dict[str, str], int]]
QUESTIONS: list[Question] = [
    [({"lemma": "λόγος"}, 0)],
    [({"lemma": "φρόνιμος"}, 0)],
    [({"form": "καί"}, 0)],
    [({"form": ".*σθαι"}, 0)],
    [({"lemma": "συν.*", "pos": "v"}, 0)],
    [({"mood": "o"}, 0)],
    [({"mood": "p", "case": "g"}, 0)],
    [({"lemma": "λέγω", "mood": "o"}, 0), ({"lemma": "ἄν"}, 3)],
    [({"lemma": "ἄν"}, 0), ({"mood": "o"}, 5)],
    [({"form": "ὦ"}, 0), ({"form": "ἄνδρες"}, 0)],
    [({"lemma": "ἐπί"}, 0), ({"case": "d"}, 0)],
    [({"pos": "l"}, 0), ({"mood": "n"}, 0)],
    [({"lemma": "μέν"}, 0), ({"lemma": "δέ"}, 10)],
    [({"lemma": "οὐ"}, 0), ({"lemma": "μόνος"}, 0), ({"lemma": "ἀλλά"}, 8)],
    [({"pos": "l"}, 0), ({"pos": "a"}, 0), ({"pos": "n"}, 0)],
    [({"pos": "l"}, 0), ({"pos": "n"}, 2), ({"pos": "v"}, 2)],
    [({"lemma": "ὁ"}, 0), ({"lemma": "καί"}, 3), ({"lemma": "ὁ"}, 3)],
    [({"pos": "r"}, 0), ({"pos": "l"}, 1), ({"pos": "n"}, 3)],
    [({"lemma": "ἵνα"}, 0), ({"lemma": "μή"}, 0), ({"mood": "s"}, 6)],
    [({"case": "g", "pos": "n"}, 0), ({"case": "g", "mood": "p"}, 2)],
]
_POSITIONS = {"pos": 0, "mood": 4, "case": 7}


def importing(data: Path) -> Iterator[list[object]]:
    shutil.rmtree(FOLDER, ignore_errors=True)
    files = [
        common.treebank(data, name) for name in ("train", *(f"silver-{n}" for n in range(1, 8)))
    ]
    run = common.run(*common.WORKBENCH, "-p", FOLDER, "import", *files)
    tokens = Project(FOLDER).indexer.current().size
    yield [
        tokens,
        round(run.seconds),
        round(run.megabytes),
        sum(f.stat().st_size for f in FOLDER.rglob("*") if f.is_file()) // tokens,
    ]


def written(question: Question) -> str:
    tokens = (
        (f"[]{{0,{gap}}} " if gap else "")
        + "["
        + " & ".join(f'{n}="{v}"' for n, v in of.items())
        + "]"
        for of, gap in question
    )
    return " ".join(tokens)


class Baselines:
    """The same words in one table, with a column and an index for every field that is asked about."""

    def __init__(self, project: Project) -> None:
        index = project.indexer.current()
        readings = index.columns["reading"]
        coded = {
            "form": (index.columns["form"], index.keys.lines),
            "lemma": (index.lemma_of[readings], index.lemmas),
        }
        coded |= {
            name: (index.tag_of[readings], [tag[at : at + 1] for tag in index.tags])
            for name, at in _POSITIONS.items()
        }
        self.frame = pd.DataFrame(
            {name: pd.Categorical(values)[codes] for name, (codes, values) in coded.items()}
        )
        self.frame["sentence"] = index.sentence_of(np.arange(index.size))
        self.sqlite = sqlite3.connect(":memory:")
        self.sqlite.execute(
            'CREATE TABLE word (id INTEGER PRIMARY KEY, form, lemma, pos, mood, "case", sentence)'
        )
        self.sqlite.executemany(
            "INSERT INTO word VALUES (?, ?, ?, ?, ?, ?, ?)", self.frame.itertuples(name=None)
        )
        for name in coded:
            self.sqlite.execute(f'CREATE INDEX by_{name} ON word ("{name}")')
        self.sqlite.execute("ANALYZE")

    def by_sqlite(self, question: Question) -> int:
        where = []
        for n, (conditions, gap) in enumerate(question):
            where += [
                f"w{n}.\"{name}\" {'GLOB' if '*' in v else '='} '{v.replace('.*', '*')}'"
                for name, v in conditions.items()
            ]
            if n:
                place = (
                    f"BETWEEN w{n - 1}.id + 1 AND w{n - 1}.id + {1 + gap}"
                    if gap
                    else f"= w{n - 1}.id + 1"
                )
                where += [f"w{n}.id {place}", f"w{n}.sentence = w0.sentence"]
        tables = " CROSS JOIN ".join(
            f"word w{n}{' NOT INDEXED' * bool(n)}" for n in range(len(question))
        )
        body = f"FROM {tables} WHERE {' AND '.join(where)}"
        for (start,) in self.sqlite.execute(
            f"SELECT DISTINCT w0.id {body} LIMIT {_PAGE}"
        ).fetchall():
            self.sqlite.execute(
                "SELECT form, lemma FROM word WHERE id BETWEEN ?1 - 8 AND ?1 + 9", (start,)
            ).fetchall()
        return self.sqlite.execute(
            f"SELECT count({'DISTINCT w0.id' if len(question) > 1 else '*'}) {body}"
        ).fetchone()[0]

    def by_pandas(self, question: Question) -> int:
        frame, reachable = self.frame, None
        for conditions, gap in reversed(question):
            holds = np.logical_and.reduce(
                [self._column(name, value) for name, value in conditions.items()]
            )
            holds = holds if reachable is None else holds & reachable
            if conditions is not question[0][0]:
                sentence, reachable = frame["sentence"].to_numpy(), np.zeros(len(frame), bool)
                for step in range(1, gap + 2):
                    reachable[:-step] |= holds[step:] & (sentence[step:] == sentence[:-step])
        starts = np.flatnonzero(holds)
        rows = (starts[:_PAGE, None] + np.arange(-8, 10)).ravel() % len(frame)
        for name in ("form", "lemma"):
            frame[name].cat.categories.take(frame[name].array.codes[rows]).tolist()
        return len(starts)

    def _column(self, name: str, value: str) -> np.ndarray:
        column = self.frame[name]
        return (column.str.fullmatch(value) if "*" in value else column == value).to_numpy(bool)


def queries(data: Path) -> Iterator[list[object]]:
    project = Project(FOLDER)
    baselines, ours, ratios = Baselines(project), [], []

    def count_and_page(question: Question) -> int:
        hits = project.search(written(question))
        list(hits.concordance(limit=_PAGE))
        return len(hits)

    def with_trust(question: Question) -> int:
        hits = project.search(written(question))
        list(hits.concordance(limit=_PAGE))
        return hits.count().hits

    for question in QUESTIONS:
        ways = (count_and_page, with_trust, baselines.by_sqlite, baselines.by_pandas)
        counts = [way(question) for way in ways]
        times = [1000 * common.median_seconds(partial(way, question), 3) for way in ways]
        if max(counts) > 1.002 * min(counts):  # we also find homonyms, and lemmas with a diaeresis
            raise SystemExit(f"{written(question)}: the counts differ: {counts}")
        ours.append(times[:2])
        ratios.append([min(times[2:]) / own for own in times[:2]])
        yield [f"`{written(question)}`", counts[0], *times, *ratios[-1]]
    yield [
        "median; geometric mean of the ratios",
        "",
        *map(statistics.median, zip(*ours, strict=True)),
        "",
        "",
        *map(statistics.geometric_mean, zip(*ratios, strict=True)),
    ]
    command = (*common.WORKBENCH, "-p", FOLDER, "search", written(QUESTIONS[7]))
    yield [
        "the `search` command, start included",
        "",
        1000 * statistics.median(common.run(*command).seconds for _ in range(3)),
        *[""] * 5,
    ]


def pages(data: Path) -> Iterator[list[object]]:
    with serving.Server(FOLDER) as server:
        yield from openings(server)


def openings(server: serving.Server) -> Iterator[list[object]]:
    """Each page's first opening, on a server that has finished starting."""
    ready = {
        "Read": ".running .word",
        "Search": ".wb table",
        "Texts": ".wb table a",
        "Lexicon": "input[aria-label^='A form']",
        "Models": "text=The shipped model",
        "Audit": "text=The gauge is",
        "Team": "text=Progress",
        "Review": ".card mark",
    }
    with serving.chromium() as browser:
        page = browser.new_page()
        page.goto(server.url)
        expect(page.locator(".card mark")).to_be_visible(timeout=60_000)
        time.sleep(5)
        for title, selector in ready.items():
            start = time.perf_counter()
            page.get_by_role("link", name=title, exact=True).first.click()
            page.locator(selector).first.wait_for()
            yield [f"opening {title}", round(1000 * (time.perf_counter() - start))]
        yield [
            "key to next word, median",
            statistics.median(taken for *_, taken in serving.press_keys(page, 100, 60)),
        ]


if __name__ == "__main__":
    common.main(
        __doc__,
        storing=(("tokens", "seconds", "peak MB", "bytes a token on disk"), importing),
        queries=(
            (
                "count and first page",
                "hits",
                "ms",
                "with the trust split",
                "SQLite",
                "pandas",
                "ratio to the better",
                "with the split",
            ),
            queries,
        ),
        pages=(("with that corpus", "ms"), pages),
    )
