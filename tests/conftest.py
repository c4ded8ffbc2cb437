import sys

import pytest
from hypothesis import settings

from lexica.lexicon import Lexicon
from tests.helpers import FABLE, add
from training import models
from workbench import cli
from workbench.project import Project

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lexicon():
    return Lexicon.open()


@pytest.fixture(scope="session")
def model():
    return models.Model.open(models.shipped())


@pytest.fixture
def empty(tmp_path):
    project = Project(tmp_path / "project", create=True)
    yield project
    project.database.close()


@pytest.fixture
def project(empty):
    add(empty, FABLE, "fable.txt")
    return empty


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["workbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        out, err = capsys.readouterr()
        code = exit.value.code
        return (1, out, code) if isinstance(code, str) else (code or 0, out, err)

    return call
