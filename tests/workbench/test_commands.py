import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import pytest
import typer

from tests.helpers import FABLE, ROOT, WORKBENCH, decide, export, find, run, treebank
from workbench import cli, safety, versions
from workbench.project import Project


def test_tag_keeps_tokens_and_ignores_annotation():
    given = (
        "1\tλόγον\tξ\tX\tn-p---fg-\tA=b\t2\tobj\t2:obj\t_\n2\tλέγει\t_\t_\t_\t_\t0\troot\t_\t_\n"
    )
    rows = [
        line.split("\t")
        for line in run("tag", "-", "--to", "conllu", stdin=given).stdout.split("\n")
        if line
    ]
    assert rows[0][:9] == [
        "1",
        "λόγον",
        "λόγος",
        "NOUN",
        "n-s---ma-",
        "Case=Acc|Gender=Masc|Number=Sing",
        "_",
        "_",
        "_",
    ]
    assert re.fullmatch(r"Confidence=0\.9\d+", rows[0][9])


def test_commands_that_do_not_tag_do_not_import_torch(project):
    calls = [
        ["lookup", "λόγος"],
        ["paradigm", "λύω"],
        ["status"],
        ["queue"],
        ["decide", "1"],
        ["search", "λόγον"],
        ["export"],
        ["check"],
    ]
    script = f"""
import sys
from workbench.cli import app
for call in {calls!r}:
    app(["-p", {str(project.folder)!r}, *call], standalone_mode=False)
sys.exit("torch" in sys.modules)"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=ROOT).returncode
        == 0
    )


def test_lookup_json(command):
    _, out, _ = command("lookup", "lo/gos", "--json")
    assert (
        json.loads(out)["lo/gos"][0].items()
        >= {"lemma": "λόγος", "tag": "n-s---mn-", "source": "attested"}.items()
    )


@pytest.mark.parametrize(
    "content",
    [b"", b"No Greek here.", "λόγος".encode("cp1253"), "# sent_id = 1\n1\tλόγος\n".encode()],
)
def test_a_bad_file_changes_nothing(command, project, tmp_path, content):
    (tmp_path / "good.txt").write_text("ὁ λύκος τρέχει.", "utf-8")
    (tmp_path / "bad.txt").write_bytes(content)
    before = export(project)
    for folder in (project.folder, "new"):
        status, out, message = command("-p", folder, "import", "good.txt", "bad.txt")
        assert (status, out, message[:14]) == (1, "", "Error: bad.txt")
    assert export(project) == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tag missing.txt", "no such file"),
        ("tag a.txt -o a.txt", "also an input"),
        ("tag a.txt -o a.xlsx", "name it .csv"),
        ("tag a.txt --to word", "is no format"),
        ("tag a.txt --engine hmm", "is no engine"),
        ("tag a.txt --conventions mine", "are no conventions"),
        ("tag a.txt --model .", "not a model's folder"),
        ("status", "no project in greek-project"),
        ("train a.txt -o m", "nothing to learn from"),
        ("evaluate a.txt", "nothing to score"),
        ("paradigm λυω", "Did you mean: λύω"),
        ("serve --host 0.0.0.0", "Make an account first"),
        ("restore a.txt", "not a backup"),
    ],
)
def test_mistakes_get_one_message(command, tmp_path, arguments, message):
    (tmp_path / "a.txt").write_text("ὁ λύκος τρέχει.", "utf-8")
    status, _, said = command(*arguments.split())
    assert status == 1
    assert message in said


def test_the_tutorial_runs(command, tmp_path):
    (tmp_path / "fable.txt").write_text(FABLE, "utf-8")
    (tmp_path / "gold.conllu").write_text(treebank(40), "utf-8")
    steps = re.findall(
        r"^\$ workbench (.*)\n((?:[^$`\n].*\n)*)",
        (ROOT / "docs" / "tutorial.md").read_text("utf-8"),
        re.MULTILINE,
    )
    assert len(steps) > 10
    for line, shown in steps:
        status, out, err = command(*shlex.split(line))
        assert status == 0, (line, err)
        for expected in shown.splitlines():
            pattern = ".*".join(map(re.escape, " ".join(expected.split()).split("…")))
            assert re.search(pattern, " ".join((out + err).split())), (line, out)


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fable.txt").write_text(FABLE, "utf-8")
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL
    )
    assert "assert" in "".join(examples)
    exec("\n".join(examples), {})


def test_every_command_is_documented():
    manual = (ROOT / "docs" / "commands.md").read_text("utf-8")

    def names(group, prefix=""):
        for name, command in group.commands.items():
            yield from (
                names(command, f"{name} ") if hasattr(command, "commands") else [prefix + name]
            )

    assert [
        name for name in names(typer.main.get_command(cli.app)) if f"`{name}" not in manual
    ] == []


def test_evaluate_and_its_plot(command, tmp_path):
    (tmp_path / "gold.conllu").write_text(treebank(20).replace("n-p---mn-", "n-p---mv-"), "utf-8")
    report = json.loads(command("evaluate", "gold.conllu", "--json", "--plot", "plot.svg")[1])
    assert report["confusions"][0][:3] == ["case", "vocative", "nominative"]
    assert report["by_work"]["made"]["tag"] == report["tag"] < report["by_feature"]["number"]
    assert "Calibration" in (tmp_path / "plot.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("job", "moment"),
    [("import", "SELECT count(*) > 1 FROM text"), ("retrain", "SELECT min(model) = '' FROM text")],
)
def test_a_kill_leaves_the_old_model_and_every_decision(project, tmp_path, job, moment):
    (big := tmp_path / "big.conllu").write_text(treebank(4000), "utf-8")
    if job == "retrain":
        run("-p", project.folder, "import", big)
    decide(project, find(project, "πρόβατα"), "ὄϊς")
    names = [document.name for document in project.documents()]
    with subprocess.Popen(
        [*WORKBENCH, "-p", project.folder, job, *[big] * (job == "import")], cwd=ROOT
    ) as process:
        while process.poll() is None:
            with project.database.reading() as transaction:
                if transaction.value(moment):
                    os.kill(process.pid, signal.SIGKILL)
            time.sleep(0.002)
    after = Project(project.folder)
    assert process.returncode == -signal.SIGKILL
    assert (after.version, safety.check(after), find(after, "πρόβατα").decided.lemma) == (
        "shipped",
        [],
        "ὄϊς",
    )
    assert [document.name for document in after.documents()] == names
    versions.mend(after)
    with after.database.reading() as transaction:
        assert set(transaction.column("SELECT model FROM text")) == {"shipped"}


def test_the_wheel_has_all_that_runs(tmp_path):
    files = subprocess.run(
        ["git", "ls-files"], cwd=ROOT, capture_output=True, text=True
    ).stdout.split("\n")
    packages = ("lexica", "corpora", "training", "workbench")
    for name in (*packages, "pyproject.toml", "README.md", "LICENSE", "LICENSE-MODEL"):
        subprocess.run(["cp", "-r", ROOT / name, tmp_path], check=True)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    listing = subprocess.run(
        [sys.executable, "-m", "zipfile", "-l", *tmp_path.glob("dist/*.whl")],
        capture_output=True,
        text=True,
    ).stdout
    assert [name for name in files if name.startswith(packages) and f"{name} " not in listing] == []
    assert "weights.safetensors" in listing
