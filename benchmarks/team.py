"""Review in a browser and under load, and the project after kills."""

import random
import secrets
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks import common
from corpora.formats.source import Source
from tests.web import serving
from workbench import importing, safety
from workbench.project import Project
from workbench.team import accounts
from workbench.team.people import Role

PEOPLE, DECISIONS, KILLS = 20, 10_000, 50
_SECONDS_A_WORD = 0.25
"""Four decisions a second from each annotator, which is far faster than people read."""


@contextmanager
def project_of(data: Path) -> Iterator[Project]:
    with TemporaryDirectory() as folder:
        project = Project(Path(folder, "project"), create=True)
        importing.store(project, importing.survey([Source.of(common.treebank(data, "test"))]))
        yield project


def annotate(
    client: httpx.Client, count: int, pause: float, acknowledged: list[tuple[str, int, float]]
) -> None:
    while count > 0:
        items = (
            client.post("/api/queue", json={"count": min(count, 25)})
            .raise_for_status()
            .json()["items"]
        )
        for item in items:
            choice = item["choices"][0]
            step = {
                "id": secrets.token_hex(8),
                "words": [item["id"]],
                "readings": [(choice["lemma"], choice["tag"])],
            }
            start = time.perf_counter()
            (stored,) = (
                client.post("/api/decisions", json=[step]).raise_for_status().json()["stored"]
            )
            acknowledged.append((stored, item["id"], time.perf_counter() - start))
            time.sleep(max(start + pause - time.perf_counter(), 0))
        count -= len(items)


def logged(project: Project) -> list[tuple[str, int]]:
    with project.database.reading() as transaction:
        return transaction.sql("SELECT act, word_id FROM decision").fetchall()


def keys(data: Path) -> Iterator[list[object]]:
    with (
        project_of(data) as project,
        serving.Server(project.folder) as server,
        serving.chromium() as browser,
    ):
        page = browser.new_page()
        page.goto(server.url)
        page.locator(".card mark").wait_for()
        time.sleep(3)
        yield [
            "key to next word painted, median",
            statistics.median(t for *_, t in serving.press_keys(page, 200, 60)),
        ]
        client = server.client()

        def ask(path: str, body: object) -> None:
            client.post(f"/api/{path}", json=body).raise_for_status()

        for name, path, body in (
            ("a round trip for each word, in comparison", "queue", {"count": 1}),
            ("tagging a sentence over the API", "tag", {"text": "ὁ γέρων τοῖς παισὶ λόγον λέγει."}),
        ):
            yield [
                name,
                1000 * common.median_seconds(partial(ask, path, body), 51),
            ]


def load(data: Path) -> Iterator[list[object]]:
    with project_of(data) as project:
        people = [
            accounts.add(project, f"person {n}", "long enough", Role.ANNOTATOR)
            for n in range(PEOPLE)
        ]
        acknowledged: list[tuple[str, int, float]] = []
        with serving.Server(project.folder) as server, ThreadPoolExecutor(PEOPLE) as pool:
            clients = [
                server.client(accounts.issue_token(project, person.name)) for person in people
            ]
            work = [
                pool.submit(annotate, c, DECISIONS // PEOPLE, _SECONDS_A_WORD, acknowledged)
                for c in clients
            ]
            time.sleep(10)
            for job in (["import", common.raw_text(data, 200_000)], ["retrain"]):
                common.run(*common.WORKBENCH, "-p", project.folder, *job)
            for one in work:
                one.result()
        rows = logged(project)
        waits = statistics.quantiles([1000 * wait for *_, wait in acknowledged], n=20)
        yield [
            len(acknowledged),
            len({row[:2] for row in acknowledged} - set(rows)),
            len(rows) - len({word for _, word in rows}),
            waits[9],
            waits[18],
        ]


def kills(data: Path) -> Iterator[list[object]]:
    """Each round kills the server during review, or an import or a retraining while review goes on."""
    chance, acknowledged, sound = random.Random(0), [], 0

    def review(server: serving.Server) -> None:
        with suppress(httpx.TransportError):
            annotate(server.client(), 10**6, 0.03, acknowledged)

    with project_of(data) as project:
        lines = common.raw_text(data, 200_000).read_text("utf-8").split("\n")
        for number in range(KILLS):
            (text := project.folder.with_name(f"{number}.txt")).write_text(
                "\n".join(chance.sample(lines, 1500)), "utf-8"
            )
            job = (None, ["import", text], ["retrain"])[number % 3]
            with serving.Server(project.folder) as server:
                (reviewer := threading.Thread(target=review, args=[server])).start()
                if job:
                    with subprocess.Popen(
                        [*common.WORKBENCH, "-p", project.folder, *job],
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                    ) as process:
                        time.sleep(chance.uniform(1.5, 5 if job[0] == "import" else 9))
                        process.kill()
                time.sleep(chance.uniform(0, 0.5 if job else 1.5))
            reviewer.join()
            sound += not safety.check(project)
        yield [
            KILLS,
            sound,
            len(acknowledged),
            len({row[:2] for row in acknowledged} - set(logged(project))),
        ]


if __name__ == "__main__":
    common.main(
        __doc__,
        keys=(("", "ms"), keys),
        load=(("decisions", "lost", "doubled", "acknowledged, median ms", "95%, ms"), load),
        kills=(("kills", "`check` passed", "decisions acknowledged", "lost"), kills),
    )
