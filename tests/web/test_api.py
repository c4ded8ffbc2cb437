import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import FABLE, run
from tests.web import serving
from workbench.project import Project
from workbench.team import accounts
from workbench.team.people import Role
from workbench.web import guard


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("api") / "project", create=True)
    people = {
        role: accounts.issue_token(project, accounts.add(project, role, "long enough", role).name)
        for role in Role
    }
    with serving.Server(project.folder) as server:
        server.client(people["curator"]).post(
            "/api/documents?name=fable.txt",
            content=FABLE.encode(),
            headers={"Content-Type": "application/octet-stream"},
        ).raise_for_status()
        yield server, people
    assert "Traceback" not in server.log.read_text()


def test_clients_get_the_answers_of_the_command(served):
    server, people = served
    expected = (
        run("-p", server.folder, "tag", "-", "--parse", "--entities", stdin=FABLE)
        .stdout.replace("standard_input", "text")
        .replace("standard input", "text")
    )
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(
            lambda _: (
                server.client(people["annotator"])
                .post(
                    "/api/tag",
                    json={"text": FABLE, "to": "conllu", "parse": True, "entities": True},
                )
                .text
            ),
            range(8),
        )
        assert set(answers) == {expected}


def test_review_over_the_api(served):
    client = served[0].client(served[1]["annotator"])
    (item,) = client.post("/api/queue", json={"count": 1}).json()["items"]
    step = {"id": "a-step-of-mine", "words": [item["id"]], "readings": [["i(/ppos2", "n-s---mn-"]]}
    assert client.post("/api/decisions", json=[step, step]).json()["refused"] == {}
    assert (
        client.get("/api/search", params={"query": '[lemma="ἵππος2" & verified]'}).json()["rows"][
            0
        ]["word"]
        == item["id"]
    )
    assert [event["who"] for event in client.get(f"/api/words/{item['id']}").json()["history"]] == [
        "annotator"
    ]


def test_nothing_is_served_without_signing_in(served):
    server, people = served
    paths = server.client(people["admin"]).get("/api/openapi.json").json()["paths"]
    for token in (None, "made-up"):
        client = server.client(token)
        statuses = {
            client.request(method, "/api" + path.format(text=1, word=1)).status_code
            for path in paths
            for method in paths[path]
        }
        assert statuses == {401}
        assert [
            client.get(path).status_code for path in ("/", "/media/x", "/assets/../api/export")
        ] == [303, 303, 401]
        assert client.get("/assets/%2e%2e/guard.py").status_code == 400


def test_roles(served):
    server, people = served
    annotator, curator = server.client(people["annotator"]), server.client(people["curator"])
    assert (
        annotator.post("/api/edits", json={"kind": "mend", "word": 1, "text": "ναί"}).status_code
        == 403
    )
    assert (
        annotator.post(
            "/api/documents?name=a.txt",
            content="ναί".encode(),
            headers={"Content-Type": "application/octet-stream"},
        ).status_code
        == 403
    )
    assert curator.get("/api/backup").status_code == 403
    assert server.client(people["admin"]).get("/api/backup").content[:2] == b"PK"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Host": "other.invalid"}, 400),
    ],
)
def test_other_websites_cannot_drive_it(served, headers, status):
    assert (
        served[0]
        .client(served[1]["admin"])
        .post("/api/decisions", json=[], headers=headers)
        .status_code
        == status
    )


def test_a_request_past_the_limit_is_refused(served):
    client = served[0].client(served[1]["admin"])
    assert client.post("/api/tag", content=b" " * (guard.MOST_BYTES + 1)).status_code == 413
    assert (
        client.post("/api/tag", json={"text": "No Greek."})
        .json()["detail"]
        .startswith("text: there is no Greek")
    )


def test_no_request_that_the_schema_suggests_is_a_server_error(project, tmp_path):
    with serving.Server(project.folder) as server:
        options = "--checks not_a_server_error --max-examples 12 --seed 1 --phases examples,coverage,fuzzing"
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{server.url}/api/openapi.json",
        ]
        done = subprocess.run(
            [*command, "--url", f"{server.url}/api", *options.split()],
            capture_output=True,
            text=True,
            cwd=tmp_path,
        )
    assert done.returncode == 0, done.stdout[-6000:]
    assert "Traceback" not in server.log.read_text()


def test_streamlit_run_serves_the_api_too(project):
    with serving.Server(project.folder, by_streamlit=True) as server:
        assert server.client().get("/api/documents").json()["texts"][0]["name"] == "fable"
