"""What users stored with a release must open in every later one. Never make these files anew."""

import zipfile

import pytest

from tests.helpers import ROOT, add, export, find, stored, treebank
from training.models import Model
from workbench import classing, naming, retraining, safety, similarity, versions
from workbench.project import Project
from workbench.team import accounts, records

BACKUP = ROOT / "tests" / "released" / "0.1.0.zip"


@pytest.fixture(params=["its folder", "its backup"])
def released(request, tmp_path):
    if request.param == "its backup":
        safety.restore(BACKUP, tmp_path / "project")
    else:
        with zipfile.ZipFile(BACKUP) as archive:
            archive.extractall(tmp_path / "project")
    return Project(tmp_path / "project")


def test_a_project_is_whole(released):
    assert safety.check(released) == []
    sheep = find(released, "πρόβατα")
    assert (sheep.decided, sheep.relation, sheep.entity) == (("ὄϊς2", "n-p---na-"), "ExD", "B-GRP")
    assert [event.action for event in records.history(released, sheep.id)] == [
        "decide",
        "syntax",
        "name",
    ]
    assert sum(bool(word.decided) for word in stored(released)) == 1
    assert [(person.name, person.role) for person in accounts.listed(released)] == [
        ("helen", "admin")
    ]
    assert ("βλίτυρι", "i--------") in [
        entry.reading for entry in released.lookup("βλίτυρι").entries
    ]
    assert naming.gazetteer(released) == {"γεωργός": "PERS"}
    assert ("fable", "genre", "Fable", 1) in classing.listed(released)
    assert similarity.similar(released, "λύκους")[0].form.endswith("ους")
    assert len(released.search('[lemma="ὄϊς" & verified]')) == 1
    assert "πρόβατα\tὄϊς2" in export(released)


def test_its_models_tag_and_go_on_learning(released):
    listed = {version.engine: version.name for version in versions.listed(released)[1:]}
    assert listed == {"neural": "1", "markov": "2"}
    for name in listed.values():
        tagged = Model.open(released.model_folder(name)).predict(
            [["ὁ", "λύκος", "ἵππον", "πέμπει"]]
        )
        assert [prediction[0].reading.tag[7] for prediction in tagged] == list("nna-")
    versions.use(released, "1")
    add(released, "ὁ ὄνος τὸν δόλον βλέπει.", "new.txt")
    assert [word.relation for word in stored(released)[-6:-1]] == [
        "ATR",
        "SBJ",
        "ATR",
        "OBJ",
        "PRED",
    ]
    add(released, treebank(5, 9, "more"), "more.conllu", verified=True)
    assert retraining.retrain(released).version == "3"
