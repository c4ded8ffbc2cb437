import pytest
from hypothesis import settings

from lexica.lexicon import Lexicon
from tests.helpers import FABLE, add
from training import models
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
