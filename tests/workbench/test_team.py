import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from corpora.store import database
from corpora.store.tables import Action
from lexica.errors import InputError
from tests.helpers import add, decide, export, find, stored, treebank
from workbench import editing, lexicon_editing, retraining, safety, settings, versions
from workbench.project import Project
from workbench.review import audit, deciding, gauge, items, queue
from workbench.review.acts import Act
from workbench.team import accounts, records, work
from workbench.team.people import Forbidden, Person, Role

ANNA, BEN, CLEO = (
    Person("anna", Role.ANNOTATOR),
    Person("ben", Role.ANNOTATOR),
    Person("cleo", Role.CURATOR),
)


def test_signing_in(project):
    accounts.add(project, "anna", "long enough")
    assert accounts.identify(project, None) is None
    token = accounts.sign_in(project, "anna", "long enough")
    assert accounts.identify(project, token) == ("anna", "admin")
    assert not [
        file
        for file in project.folder.glob("project.db*")
        if b"long enough" in file.read_bytes() or token.encode() in file.read_bytes()
    ]
    for _ in range(3):
        with pytest.raises(accounts.SignInError, match="do not match"):
            accounts.sign_in(project, "anna", "a wrong guess")
    with pytest.raises(accounts.SignInError, match="Too many failed attempts"):
        accounts.sign_in(project, "anna", "long enough")
    accounts.change(project, "anna", password="")
    assert accounts.identify(project, token) is None


@pytest.mark.parametrize(
    "action",
    [
        lambda p: retraining.retrain(p, by=ANNA),
        lambda p: versions.use(p, "shipped", ANNA),
        lambda p: editing.mend(p, 1, "ναί", by=ANNA),
        lambda p: editing.delete(p, "fable", by=ANNA),
        lambda p: lexicon_editing.add(p, "ναί", "ναί", "d--------", by=ANNA),
        lambda p: work.assign(p, "anna", "fable", by=ANNA),
        lambda p: settings.change(p, "double", 0, ANNA),
        lambda p: audit.draw(p, by=ANNA),
        lambda p: queue.next_words(p, 1, queue.Selection(queue.CURATOR), ANNA),
        lambda p: records.agreement(p, ANNA),
        lambda p: records.revert(p, "ben", datetime.now(), datetime.now(), ANNA),
        lambda p: deciding.decide(
            p, [Act(Action.UNDO, undoes=decide(p, stored(p)[0], person=BEN).id)], ANNA
        ),
        lambda p: accounts.add(p, "dan", "long enough", by=CLEO),
        lambda p: safety.backup(p, p.folder / "a.zip", CLEO),
    ],
)
def test_roles_are_enforced(project, action):
    with pytest.raises(Forbidden):
        action(project)


def test_two_people_are_never_handed_the_same_word(project):
    with ThreadPoolExecutor(4) as pool:
        people = [Person(f"p{n}", Role.ANNOTATOR) for n in range(4)]
        handed = [
            word
            for words in pool.map(lambda p: queue.next_words(project, 20, person=p), people)
            for word in words
        ]
    assert len(handed) == len(set(handed)) == 80
    decide(project, word := next(w for w in stored(project) if w.id == handed[0]), person=people[0])
    with project.database.reading() as transaction:
        assert work.free(transaction, people[1], [word.id]) == []


def test_assignments(project):
    accounts.add(project, "anna", "long enough", Role.ANNOTATOR)
    work.assign(project, "anna", "fable", "2", "3")
    cited = {word.id: word.citation for word in stored(project)}
    assert {cited[word] for word in queue.next_words(project, 99, person=ANNA)} == {"2", "3"}
    assert {cited[word] for word in queue.next_words(project, 99, person=BEN)} == {"1", "4", "5"}


def test_blind_answers_show_nowhere_until_they_are_settled(project):
    settings.change(project, "double", 1)
    word = next(w for w in stored(project) if w.id == queue.next_words(project, 1, person=ANNA)[0])

    def seen_by_ben():
        return (
            export(project), items.items(project, [w.id for w in stored(project)], BEN), records.history(project, word.id, BEN),
            project.lookup(word.form), len(project.search('[lemma="μυστικός"]')), gauge.measure(project),
        )  # fmt: skip

    before = seen_by_ben()
    decide(project, word, "μυστικός", person=ANNA)
    assert seen_by_ben() == before
    assert queue.next_words(project, 1, person=BEN) == [word.id]
    assert word.id not in queue.next_words(project, 9, person=ANNA) + queue.next_words(
        project, 9, person=Person("dan", Role.ANNOTATOR)
    )
    decide(project, word, person=BEN)
    assert "μυστικός" not in str(seen_by_ben())
    with pytest.raises(InputError, match="Both blind answers"):
        decide(project, word, "μυστικός", person=BEN)
    with pytest.raises(InputError, match="no decisions"):
        retraining.retrain(project)
    (disputed,) = items.items(
        project, queue.next_words(project, 9, queue.Selection(queue.CURATOR), CLEO), CLEO
    )
    assert disputed.choices[0].lemma == "μυστικός"
    assert records.agreement(project)[1][:3] == ("lemma", 1, 0)
    decide(project, word, "μυστικός", person=CLEO)
    decide(project, word, "ἄλλος", person=Person("dan", Role.ANNOTATOR))
    assert [w.decided.lemma for w in stored(project) if w.decided] == ["μυστικός"]


def test_kappa(project):
    settings.change(project, "double", 1)
    for word, first, second in zip(stored(project), "nnaa", "nnan", strict=False):
        decide(project, word, tag=f"n-s---m{first}-", person=ANNA)
        decide(project, word, tag=f"n-s---m{second}-", person=BEN)
    assert ("case", 4, 75.0, 0.467) in records.agreement(project)
    assert gauge.measure(project).verified == 3


def test_one_persons_work_is_reverted(project):
    first, second = stored(project)[:2]
    decide(project, first, person=ANNA)
    decide(project, second, person=BEN)
    now, hour = datetime.now(), timedelta(hours=1)
    assert records.revert(project, "anna", now - 2 * hour, now - hour, CLEO) == 0
    assert records.revert(project, "anna", now - hour, now + hour, CLEO) == 1
    assert [word.id for word in stored(project) if word.decided] == [second.id]
    assert records.history(project, first.id)[0].undone


def test_a_backup_brings_everything_back(project, tmp_path):
    decide(project, find(project, "πρόβατα"), "ὄϊς")
    retraining.retrain(project)
    safety.backup(project, tmp_path / "backup.zip")
    restored = safety.restore(tmp_path / "backup.zip", tmp_path / "restored")
    assert (export(restored), restored.version, safety.check(restored)) == (
        export(project),
        "1",
        [],
    )
    with pytest.raises(InputError, match="already holds a project"):
        safety.restore(tmp_path / "backup.zip", project.folder)


def test_check_finds_a_word_that_the_log_does_not_explain(project):
    with project.database.writing() as transaction:
        transaction.sql("UPDATE word SET decided_id = 1, state = 1 WHERE id = 3")
    assert safety.check(project) == [
        "Word 3 does not have the reading or the state that the log gives it."
    ]


def test_a_full_disk_loses_nothing(project, monkeypatch):
    decide(project, find(project, "πρόβατα"))
    before, connect = export(project), database.Database._connect

    def limited(self):
        connection = connect(self)
        connection.execute(
            f"PRAGMA max_page_count = {connection.execute('PRAGMA page_count').fetchone()[0] + 100}"
        )
        return connection

    monkeypatch.setattr(database.Database, "_connect", limited)
    with pytest.raises(database.StoreError, match="full"):
        add(Project(project.folder), treebank(2000), "big.conllu")
    assert (export(project), safety.check(project)) == (before, [])


def test_the_migrations_make_the_schema_of_the_tables(empty):
    with empty.database.reading() as transaction:
        assert (
            compare_metadata(
                MigrationContext.configure(transaction.orm.connection()), SQLModel.metadata
            )
            == []
        )


def test_a_project_from_a_newer_version_is_refused(empty):
    with sqlite3.connect(empty.database.path) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="made by a newer workbench"):
        Project(empty.folder)


def test_a_backup_is_made_before_a_migration(project, monkeypatch):
    monkeypatch.setattr(database, "SCHEMA", "0002")
    Project(project.folder)
    with sqlite3.connect(project.folder / "before-0002.db") as copy:
        assert copy.execute("SELECT count(*) FROM word").fetchone() == (len(stored(project)),)
