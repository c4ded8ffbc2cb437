import json

import pytest

import workbench
from corpora.store.tables import Action
from lexica.errors import InputError
from tests.helpers import FABLE, add, export, find, treebank, words
from workbench import classing, naming, similarity, versions
from workbench.project import Project
from workbench.review import deciding
from workbench.review.acts import Act

NAMES = "ὁ Περικλῆς εἰς Κόρινθον ἦλθεν.\nοἱ δὲ Λακεδαιμόνιοι τὸν Περικλέα ἐθαύμαζον.\n"


def running(sentences, seed=0):
    return " ".join(word.form for word in words(treebank(sentences, seed), "a.conllu"))


def test_persons_places_and_peoples():
    tagged = workbench.tag(NAMES, entities=True)
    assert {w.form: w.entity for w in tagged.itertuples() if w.entity} == {
        "Περικλῆς": "B-PERS", "Κόρινθον": "B-LOC", "Λακεδαιμόνιοι": "B-GRP", "Περικλέα": "B-PERS",
    }  # fmt: skip


def test_decisions_go_before_the_gazetteer_and_that_before_the_model(empty, tmp_path):
    add(empty, NAMES, "war.txt")
    assert naming.index(empty)[-1] == ("Περικλῆς", "person", 2, 0, "war 1, 2")
    deciding.decide(empty, [Act(Action.DECIDE, [find(empty, "Περικλέα").id], entities=["B-GRP"])])
    assert naming.enter(empty, "*periklh=s", "place") == 2
    versions.use(empty, "shipped-markov")
    assert [line.match for line in empty.search('[entity="place"]').concordance()] == [
        "Περικλῆς",
        "Κόρινθον",
    ]
    assert empty.search('[entity="people"]').count()[:2] == (2, 1)
    add(other := Project(tmp_path / "other", create=True), export(empty), "a.conllu", verified=True)
    assert other.search('[entity="people"]').count()[:2] == (2, 1)
    naming.enter(empty, "Περικλῆς", None)
    assert find(empty, "Περικλῆς").entity == "B-PERS"


def test_labels_are_suggested_given_learned_and_searched(empty):
    for name, text in {"a": FABLE, "b": running(50), "c": running(50, 1)}.items():
        add(empty, text, f"{name}.txt")
    assert {row.scheme for row in classing.listed(empty)} == {"genre", "dialect"}
    assert not empty.search('[genre="Drill"]')
    classing.label(empty, "a", "genre", "Fable")
    classing.label(empty, "b", "genre", "Drill")
    assert [row.value for row in empty.search('[genre="Drill"]').frequencies("work")] == ["b"]
    assert classing.learn(empty) == {"genre": ["Drill", "Fable"]}
    assert {row.value for row in empty.search('[genre="Drill"]').frequencies("work")} == {"b", "c"}


def test_a_classifier_from_folders(command, tmp_path):
    for name, text in {"of/fable/a": FABLE, "of/drill/b": running(50), "c": running(20, 1)}.items():
        (path := tmp_path / f"{name}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    assert command("classify", "--learn", "of", "--model", "mine.npz")[0] == 0
    best, other = json.loads(command("classify", "c.txt", "--model", "mine.npz", "--json")[1])
    assert best["label"] == "drill"
    assert best["probability"] + other["probability"] == pytest.approx(1, abs=0.01)


def test_vectors_find_like_words_and_start_a_model(empty, command, tmp_path):
    add(empty, running(400))
    with pytest.raises(InputError, match="no word vectors yet"):
        similarity.similar(empty, "λύκους")
    similarity.learn(empty)
    for form in ("lu/kous", "ταύρους"):
        assert similarity.similar(empty, form)[0].form.endswith("ους")
    (tmp_path / "a.conllu").write_text(treebank(100), "utf-8")
    vectors = empty.folder / similarity.FILE
    assert command("train", "a.conllu", "-o", "model", "--epochs", 8, "--vectors", vectors)[0] == 0
    assert json.loads(command("evaluate", "a.conllu", "--model", "model", "--json")[1])["tag"] > 95
