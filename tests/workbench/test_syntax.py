import json
import random

import pytest

from corpora.store.tables import Action
from lexica.errors import InputError
from tests.helpers import (
    FABLE,
    add,
    decide,
    export,
    find,
    stored,
    treebank,
    universal_treebank,
    words,
)
from workbench import editing, importing, retraining, safety, syntax
from workbench.project import Project
from workbench.review import deciding
from workbench.review.acts import Act

SENTENCE = "ὁ λύκος τοὺς ἵππους διώκει."


def attach(project, word, head, relation):
    act = Act(Action.DECIDE, [word.id], arcs=[(head and head.id, relation)])
    deciding.decide(project, [act])
    return act


def arcs(project):
    return [(word.head, word.relation) for word in stored(project)]


def test_a_plain_text_is_parsed_and_searched_by_its_arcs(empty):
    add(empty, SENTENCE)
    assert arcs(empty) == [(2, "ATR"), (5, "SBJ"), (4, "ATR"), (5, "OBJ"), (0, "PRED"), (0, "AuxK")]
    hits = empty.search('[relation="OBJ" & head.lemma="διώκω"]')
    assert [line.match for line in hits.concordance()] == ["ἵππους"]
    assert (hits.count().verified, hits.caveat) == (0, "")


def test_a_search_says_that_texts_lack_syntax(empty, monkeypatch):
    monkeypatch.setattr(importing, "MOST_PARSED_UNASKED", 3)
    assert "`parse`" in str(add(empty, SENTENCE)[0])
    with pytest.raises(InputError, match="no text has its syntax"):
        empty.search('[relation="SBJ"]')
    add(empty, "ἔρχομαι.", "short.txt")
    assert "no syntax" in empty.search('[relation="SBJ"]').caveat
    assert not empty.search("λύκος").caveat
    assert syntax.parse(empty, ["text"]) == len(empty.search('[relation="SBJ"]')) == 1


def test_a_decided_arc_is_searched_kept_exported_and_undone(empty, tmp_path):
    add(empty, SENTENCE)
    before = arcs(empty)
    act = attach(empty, find(empty, "ἵππους"), find(empty, "λύκος"), "ATR_CO")
    query = '[relation="ATR_CO" & head.form="λύκος"]'
    assert len(empty.search(query)) == 1
    syntax.parse(empty)
    assert arcs(empty)[3] == (2, "ATR_CO")
    assert not find(empty, "ἵππους").decided
    for format_name, name in (("conllu", "a.conllu"), ("treebank", "a.xml")):
        other = Project(tmp_path / format_name, create=True)
        add(other, export(empty, format_name), name, verified=True)
        assert arcs(other) == arcs(empty)
        assert [word.form for word in stored(other) if word.tree_confidence == 1] == ["ἵππους"]
    deciding.decide(empty, [Act(Action.UNDO, undoes=act.id)])
    assert arcs(empty) == before
    assert not empty.search(query)


def test_no_series_of_decisions_makes_a_cycle(empty):
    add(empty, SENTENCE)
    chance, sentence, acts, refused = random.Random(0), stored(empty), [], 0
    for _ in range(80):
        word, head = chance.sample(sentence, 2)
        try:
            if acts and chance.random() < 0.3:
                deciding.decide(
                    empty, [Act(Action.UNDO, undoes=acts.pop(chance.randrange(len(acts))).id)]
                )
            else:
                acts.append(attach(empty, word, head, "ATR"))
                assert arcs(empty)[sentence.index(word)][0] == sentence.index(head) + 1
        except InputError:
            refused += 1
        heads = tops = [0, *(head for head, _ in arcs(empty))]
        for _ in sentence:
            tops = [heads[top] for top in tops]
        assert not any(tops)
    assert refused
    assert safety.check(empty) == []


def test_arcs_outlast_edits_and_a_corrected_edition(project):
    attach(project, find(project, "πρόβατα"), find(project, "ἐφύλαττεν"), "MWE")
    editing.mend(project, stored(project)[19].id, "τε δή")
    add(project, "Ἄλλος λόγος. " + FABLE, "fable.txt")
    nodes = syntax.tree(project, find(project, "πρόβατα").id)
    (node,) = (node for node in nodes if node.confidence == 1)
    assert node[1:4] == ("πρόβατα", find(project, "ἐφύλαττεν").id, "MWE")
    assert safety.check(project) == []


def test_a_files_own_tree_is_never_parsed_over(empty):
    add(empty, treebank(3, trees=True).replace("SBJ", "ExD"), "a.conllu", verified=True)
    assert syntax.parse(empty) == 0
    assert len(empty.search('[relation="ExD"]')) == 3


def test_retraining_learns_from_decided_arcs(empty):
    add(empty, " ".join(word.form for word in words(treebank(120), "a.conllu")))
    sentences = [s.words for document in empty.documents() for s in document.sentences]
    acts = [Act(Action.DECIDE, [s[1].id], arcs=[(s[-2].id, "ExD")]) for s in sentences[:100]]
    deciding.decide(empty, acts)
    assert len(empty.search('[relation="ExD"]')) == 100
    retraining.retrain(empty)
    assert len(empty.search('[relation="ExD" & case="nominative"]')) > 110


def test_another_tagset_goes_round_the_loop(command, tmp_path):
    (tmp_path / "train.conllu").write_text(universal_treebank(300), "utf-8")
    (tmp_path / "test.conllu").write_text(universal_treebank(20, 1), "utf-8")
    (tmp_path / "a.txt").write_text(SENTENCE, "utf-8")

    def output(*arguments):
        status, out, err = command(*arguments)
        assert status == 0, err
        return out

    output("train", "train.conllu", "-o", "ud", "--epochs", 6)
    report = json.loads(output("evaluate", "test.conllu", "--model", "ud", "--parse", "--json"))
    assert min(report["tag"], report["lemma"], report["las"]) > 95
    output("models", "use", "ud")
    output("import", "a.txt")
    assert output("search", '[case="accusative" & relation="obj"]', "--count") == "1\n"
    assert "no tag of this project" in command("decide", 2, "λύκος", "n-s---mn-")[2]
    output("decide", 2, "Λύκος", "PROPN|Case=Voc")
    output("import", "--verified", "test.conllu")
    output("retrain")
    assert "λύκος\tΛύκος\tPROPN\t_\tCase=Voc\t5\tnsubj" in output("export", "a")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((1, "--head", 1, "--relation", "ATR"), "another word of the same sentence"),
        ((1, "--head", 100, "--relation", "ATR"), "another word of the same sentence"),
        ((1, "--head", 2, "--relation", "a b"), "is no relation"),
        ((1, "--head", 2), "--head with --relation"),
        ((1, "--entity", "B-CAT"), "is no part of a name"),
    ],
)
def test_a_wrong_decision_is_explained(project, command, arguments, cause):
    assert cause in command("-p", project.folder, "decide", *arguments)[2]


@pytest.mark.parametrize("verified", [False, True])
def test_a_files_arcs_are_learned_only_if_it_was_verified(empty, verified):
    add(empty, treebank(2, trees=True), "a.conllu", verified=verified)
    word = stored(empty)[1]
    decide(empty, word, *word.given)
    version = retraining.retrain(empty).version
    parsers = [empty.model_folder(v) / "parser.safetensors" for v in (version, "shipped")]
    assert (parsers[0].exists() and parsers[0].read_bytes() != parsers[1].read_bytes()) == verified
