import pytest

from lexica.errors import InputError
from tests.helpers import FABLE, add, decide, export, find, source, stored, treebank
from workbench import editing, importing, reading, safety
from workbench.team import records


def test_importing_again_changes_nothing(project):
    decide(project, find(project, "πρόβατα"))
    before = [(word.id, word.decided) for word in stored(project)]
    outcomes = [
        add(project, text, name)[0].outcome
        for text, name in ((FABLE, "fable.txt"), ("\ufeff" + FABLE, "copy.txt"))
    ]
    assert outcomes == ["unchanged", "unchanged"]
    assert [(word.id, word.decided) for word in stored(project)] == before


def test_a_corrected_edition_keeps_decisions_and_lists_the_rest(project):
    decide(project, find(project, "πρόβατα"), "ὄϊς")
    decide(project, find(project, "βιβλία"), "βύβλος")
    decide(project, find(project, "ὁ", 3), "ὅς")
    (result,) = add(
        project,
        FABLE.replace("βιβλία", "τοὺς ποιητὰς").replace("Γεωργός", "Πάλαι, γεωργός"),
        "fable.txt",
    )
    assert (result.outcome, result.carried, [lost[:3] for lost in result.stranded]) == (
        "corrected",
        2,
        [("1", "βιβλία", "βύβλος")],
    )
    assert (find(project, "πρόβατα").decided.lemma, find(project, "ὁ", 3).decided.lemma) == (
        "ὄϊς",
        "ὅς",
    )
    assert len(list(project.documents())) == len(project.search("πρόβατα")) == 1
    assert records.history(project, find(project, "πρόβατα").id)[0].how == "chosen, carried over"
    assert safety.check(project) == []


def test_another_text_with_the_same_name_replaces_nothing(project):
    assert add(project, "ὁ λύκος τὰ πρόβατα διώκει.", "fable.txt")[0].name == "fable [2]"
    assert len(project.search("πρόβατα")) == 2


def test_an_old_file_does_not_overrule_a_later_correction(empty):
    add(empty, treebank(6), "a.conllu", verified=True)
    decide(empty, stored(empty)[1], "ἄλλος2")
    add(empty, treebank(7), "a.conllu", verified=True)
    assert stored(empty)[1].decided.lemma == "ἄλλος2"
    assert all(word.decided for word in stored(empty))


def test_words_without_a_reading_stay_open(empty):
    add(
        empty,
        "1\tὁ\tὁ\t_\tl-s---mn-\t_\t_\t_\t_\t_\n2\tπαῖς\t_\t_\t_\t_\t_\t_\t_\t_\n",
        "a.conllu",
        verified=True,
    )
    assert [(bool(word.decided), word.reading.lemma) for word in stored(empty)] == [
        (True, "ὁ"),
        (False, "παῖς"),
    ]


def test_a_failure_while_storing_leaves_nothing(project):
    def failing(steps, label, total=None):
        yield next(iter(steps))
        raise InputError("stopped")

    before = export(project)
    with pytest.raises(InputError):
        importing.store(
            project, importing.survey([source(treebank(600), "big.conllu")]), progress=failing
        )
    with project.database.reading() as transaction:
        assert transaction.value("SELECT count(*) FROM word") == len(stored(project))
    assert export(project) == before


def test_mending_keeps_the_other_decisions(project):
    for form in ("πρόβατα", "ἐφύλαττεν", "βιβλία"):
        decide(project, find(project, form), "ἐμός")
    editing.mend(project, find(project, "ἐφύλαττεν").id, "ἐφύλαττεν ἀεί")
    editing.mend(project, find(project, "βιβλία").id, "le/ceis")
    editing.mend(project, find(project, "οὐδὲν").id, "οὐδὲνἄλλο", tokens=2)
    editing.split_sentence(project, find(project, "νεώτερος").id)
    editing.join_sentences(project, find(project, "Γεωργός").id)
    first, second, *_ = [s for d in project.documents() for s in d.sentences]
    assert first.text.endswith("μέγας. ὁ μὲν οὖν πρεσβύτερος τὰ πρόβατα ἐφύλαττεν ἀεί, ὁ δὲ")
    assert second.text == "νεώτερος οὐδὲνἄλλο ἐποίει ἢ λέξεις ἀνεγίγνωσκεν."
    assert [word.form for word in stored(project) if word.decided] == ["πρόβατα", "ἐφύλαττεν"]
    assert len(project.search("ἐφύλαττεν ἀεί")) == 1
    assert safety.check(project) == []


def test_deleting_needs_confirmation_and_can_be_undone(project):
    decide(project, find(project, "πρόβατα"))
    before = export(project)
    with pytest.raises(InputError, match="has 1 verified"):
        editing.delete(project, "fable")
    editing.delete(project, "fable", confirmed=True)
    assert (export(project), len(project.search("πρόβατα"))) == ("", 0)
    editing.undelete(project, "fable")
    assert export(project) == before


def test_the_reading_view_warns_of_disagreement(project):
    def warned():
        return [
            word.text
            for sentence in reading.page(project, 1).sentences
            for word in sentence
            if word.warning
        ]

    assert warned() == []
    decide(project, find(project, "καρπὸν"), tag="n-s---md-")
    decide(project, find(project, "Ἀττικῇ"), tag="n-s---fa-")
    decide(project, find(project, "τῇ"), tag="l-s---fa-")
    decide(project, find(project, "γέρων"), tag="n-s---fn-")
    assert warned() == ["ἐν", "ὁ", "τὸν"]
    assert reading.page(project, 1, citation="5").found == find(project, "κα-", 1).id


def test_a_decision_on_a_replaced_edition_is_not_taken_in_silence(project):
    word = find(project, "πρόβατα")
    add(project, FABLE + " χαίρετε.", "fable.txt")
    with pytest.raises(InputError, match="must be decided anew"):
        decide(project, word)
