import random
import sqlite3

import pytest

from corpora.store.tables import Action
from lexica.errors import InputError
from lexica.readings import Reading
from tests.helpers import FABLE, add, decide, find, source, stored, treebank
from training.taggers.neural import course
from workbench import lexicon_editing, lookups, retraining, simulation, versions
from workbench.project import Project
from workbench.review import alike, audit, deciding, gauge, items, queue
from workbench.review.acts import Act

NEW_WORD = "ὁ παῖς τὸν βλιτυρὸν ἔχει. ὁ ξένος τὸν βλιτυρὸν φέρει. τίς τὸν βλιτυρὸν εἶδεν; τοῖς βλιτυροῖς χαίρω."


def undo(project, act):
    deciding.decide(project, [Act(Action.UNDO, undoes=act.id)])


def test_the_least_sure_word_comes_first_and_never_again(project):
    first, *_ = queue.next_words(project, 5)
    assert first == min(stored(project), key=lambda word: word.confidence).id
    deciding.decide(project, [Act(Action.SKIP, [first])])
    assert first not in queue.next_words(Project(project.folder), 500)
    assert queue.next_words(project, 5, queue.Selection(queue.SKIPPED)) == [first]


def test_an_item_has_its_context_and_plain_words(project):
    (item,) = items.items(project, [find(project, "κἀγὼ").id])
    assert (item.citation, item.before, item.printed) == ("5", "", "κἀγὼ")
    assert item.previous.endswith("φίλων ἀγαθῶν.")
    assert item.notes[0].startswith("κἀγὼ = καί + ἐγώ")
    assert item.choices[0].description == "pronoun: 1st person common nominative singular"


def test_the_log_is_idempotent_and_append_only(project):
    word = find(project, "πρόβατα")
    first, second = decide(project, word, "ὄϊς"), decide(project, word, "μῆλον")
    deciding.decide(project, [first])
    assert find(project, "πρόβατα").decided.lemma == "μῆλον"
    undo(project, second)
    deciding.decide(project, [second])
    assert find(project, "πρόβατα").decided.lemma == "ὄϊς"
    with (
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
        project.database.writing() as transaction,
    ):
        transaction.sql("DELETE FROM decision")


def test_a_bad_act_is_refused_and_the_rest_stored(project):
    word = find(project, "πρόβατα").id
    acts = [
        Act(Action.DECIDE, [w], [Reading("pro/baton", tag)])
        for w, tag in ((word, "n-x------"), (9999, "n-p---na-"), (word, "n-p---na-"))
    ]
    assert list(deciding.record(project, acts).refused) == [acts[0].id, acts[1].id]
    assert find(project, "πρόβατα").decided == ("πρόβατον", "n-p---na-")


def test_a_decision_bears_on_the_same_form_at_once(empty):
    add(empty, NEW_WORD)
    before = find(empty, "βλιτυρὸν", 1).reading
    act = decide(empty, find(empty, "βλιτυρὸν"), "βλιτυρεύς", "n-s---ma-")
    assert find(empty, "βλιτυρὸν", 1).reading == ("βλιτυρεύς", "n-s---ma-")
    assert empty.lookup("βλιτυρόν").entries[0].source == "this project"
    cases = alike.cases(empty, act.words[0])
    assert sorted(cases) == [(find(empty, "βλιτυρὸν", n).id, True) for n in (1, 2)]
    deciding.decide(
        empty, [bulk := Act(Action.DECIDE, [case.word for case in cases], act.readings)]
    )
    assert gauge.measure(empty).verified == 3
    undo(empty, bulk)
    undo(empty, act)
    assert (gauge.measure(empty).verified, find(empty, "βλιτυρὸν", 1).reading) == (0, before)


def test_a_decision_bears_on_the_words_that_agree(empty):
    add(empty, "τὸ καλὸν δῶρον.")
    second = find(empty, "δῶρον").prediction[1].reading
    before = dict(find(empty, "τὸ").prediction)[Reading("ὁ", "l" + second.tag[1:])]
    decide(empty, find(empty, "δῶρον"), *second)
    assert dict(find(empty, "τὸ").prediction)[Reading("ὁ", "l" + second.tag[1:])] > 1.5 * before


def test_the_gauge_adds_up_the_confidences(project):
    decide(project, find(project, "πρόβατα"))
    words = sorted(word.confidence for word in stored(project) if word.reading.tag[0] != "u")
    measured = gauge.measure(project, target=0.99)
    assert (measured.words, measured.accuracy) == (
        len(words),
        pytest.approx(sum(words) / len(words), abs=1e-4),
    )
    needed = next(n for n in range(len(words)) if n + sum(words[n:]) >= 0.99 * len(words))
    assert abs(measured.remaining - needed) <= 1


def test_an_audit_reports_once_its_sample_is_checked(project):
    audit.draw(project, 20, seed=1)
    sample = queue.next_words(project, 50, queue.Selection(queue.AUDIT))
    assert audit.finding(project).accuracy is None
    for number, word in enumerate(word for word in stored(project) if word.id in sample):
        decide(project, word, "ἄλλος9" if number < 2 else None)
    finding = audit.finding(project)
    assert (finding.errors, finding.accuracy) == (2, pytest.approx(0.9))
    assert finding.low < 0.9 < finding.high


def test_the_audit_interval_holds_the_truth():
    population = [n < 1500 for n in range(25_000)]
    intervals = [
        audit.estimate(sum(random.Random(seed).sample(population, 400)), 400, 25_000, 0)
        for seed in range(200)
    ]
    assert sum(low <= 0.94 <= high for _, low, high in intervals) >= 183


def test_a_slip_in_a_treebank_is_suspected(empty):
    add(empty, treebank(30), "a.conllu", verified=True)
    decide(empty, word := find(empty, "τὸν"), tag="l-p---fg-")
    assert [(s.word, s.suggested.tag) for s in audit.suspects(empty)] == [(word.id, "l-s---ma-")]


def test_retraining_learns_a_projects_habits_and_rolls_back(empty):
    """This project has a tag and a lemma that the shipped model has never seen."""
    add(
        empty,
        treebank(150).replace("\tὄνος\t_\tn-s---mn-", "\tὄνος2\t_\tn-s---mnc"),
        "a.conllu",
        verified=True,
    )
    add(empty, "ὁ ὄνος τὴν οἰκίαν ἔχει. ἡ μήτηρ ἄρτον ἔδωκεν.")
    result = retraining.retrain(empty)
    assert (result.version, result.is_active) == ("1", True)
    assert result.accuracy > result.rival_accuracy
    assert find(empty, "ὄνος", -1).reading == ("ὄνος2", "n-s---mnc")
    assert find(empty, "ἔδωκεν").reading == ("δίδωμι", "v3saia---")
    assert [change.form for change in versions.differences(empty, "shipped", "1")] == ["ὄνος"]
    versions.use(empty, "shipped")
    assert find(empty, "ὄνος", -1).reading.lemma == "ὄνος"
    assert [version.is_active for version in versions.listed(empty)] == [True, False]


def test_a_worse_version_is_not_activated(empty, monkeypatch):
    add(empty, " ".join(FABLE.replace(".", f" {word}.") for word in ("νῦν", "τότε", "πάλιν")))
    words = stored(empty)
    deciding.decide(empty, [Act(Action.DECIDE, [w.id for w in words], [w.reading for w in words])])
    monkeypatch.setattr(course, "TUNING", course.Plan(epochs=1, batch=100, rate=0.5, dropout=0.9))
    assert (retraining.retrain(empty).is_active, empty.version) == (False, "shipped")


def test_retraining_a_markov_model_on_a_base_treebank(project):
    with pytest.raises(InputError, match="no decisions"):
        retraining.retrain(project)
    decide(project, find(project, "πρόβατα"))
    retraining.retrain(project, engine="markov", base=[source(treebank(80), "base.conllu")])
    retraining.retrain(project)
    assert [(v.name, v.engine) for v in versions.listed(project) if v.is_active] == [
        ("2", "markov")
    ]
    assert find(project, "λόγον").reading == ("λόγος", "n-s---ma-")


def test_simulation_beats_reading_order():
    gold = treebank(60).replace("\tλύκος\t_", "\tθήρ\t_")
    needed = simulation.simulate([source(gold, "gold.conllu")], retrain_every=0).needed()
    assert 0 < needed["workbench"] < needed["reading order"]


def test_accepting_a_guess_makes_all_its_forms_known(empty):
    add(empty, NEW_WORD.replace("βλιτυρ", "βλιτυρισμ"))
    unknown = lexicon_editing.unknown_words(empty)[0]
    assert (unknown.form, unknown.occurrences, unknown.guesses[0].stem.lemma) == (
        "βλιτυρισμὸν",
        3,
        "βλιτυρισμός",
    )
    lexicon_editing.accept(empty, unknown.form, unknown.guesses[0])
    entry = Project(empty.folder).lookup("βλιτυρισμῷ").entries[0]
    assert (*entry.reading, entry.source) == ("βλιτυρισμός", "n-s---md-", "this project")
    assert lexicon_editing.unknown_words(empty) == []


def test_readings_are_added_and_hidden(project):
    lexicon_editing.add(project, "pro/bata", "pro/baton2", "n-p---na-", "sheep")
    lexicon_editing.hide(project, "πρόβατα", "πρόβατον")
    assert find(project, "πρόβατα").reading == ("πρόβατον2", "n-p---na-")
    assert ("πρόβατον2", 1, 0, "sheep") in lookups.vocabulary(project, "fable", "1", "1")


@pytest.mark.parametrize(
    "content",
    [
        "bli/turon\n<NL>N bli/turos  masc acc sg\t\t\tos_ou</NL>\n",
        "βλίτυρον\tn-s---ma- βλίτυρος\n",
        "βλίτυρον\tβλίτυρος\tn-s---ma-\r\n\r\n",
        "My list\nLemma;Form;Tag\nβλίτυρος;βλίτυρον;n-s---ma-\n",
    ],
)
def test_lexica_are_imported(empty, content):
    lists = lexicon_editing.read_lists([source(content), source("lemma\tdef\nβλίτυρος\ta twang\n")])
    assert lexicon_editing.load(empty, lists) == (1, 1)
    assert [(*e.reading, e.source) for e in empty.lookup("βλίτυρον").entries] == [
        ("βλίτυρος", "n-s---ma-", "this project")
    ]
    assert empty.glosses(["βλίτυρος2"]) == {"βλίτυρος2": "a twang"}


def test_bad_lines_of_a_lexicon_are_listed():
    with pytest.raises(
        InputError,
        match=r"(?s)line 2: “nope” is no tag.*line 3: a reading needs.*Nothing was imported",
    ):
        lexicon_editing.read_lists([source("λόγον\tλόγος\tn-s---ma-\nλόγου\tλόγος\tnope\nλόγῳ\n")])
