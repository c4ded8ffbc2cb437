"""Backing a project up, restoring it, and checking it."""

import shutil
import uuid
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora.store import database, layers, log
from corpora.store.tables import State
from lexica import arrays
from lexica.errors import InputError
from training.card import Card
from workbench import classing, similarity
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

MOST_BYTES = 20 << 30
_KEPT = ("models/[0-9]*/*", "base/*/*", classing.FILE, similarity.FILE)


def backup(project: Project, path: Path, by: Person = OWNER) -> None:
    """One zip file, as the project stood at one moment. People may go on working meanwhile."""
    by.require(Role.ADMIN)
    with TemporaryDirectory(dir=project.folder, prefix=".backup") as scratch:
        project.database.copy_to(Path(scratch, database.FILE))
        with zipfile.ZipFile(
            packed := Path(scratch, "backup.zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive:
            archive.write(Path(scratch, database.FILE), database.FILE)
            for file in (file for pattern in _KEPT for file in project.folder.glob(pattern)):
                archive.write(file, file.relative_to(project.folder))
        with packed.open("rb") as content:
            arrays.write_whole(path, iter(lambda: content.read(1 << 20), b""))


def restore(path: Path, folder: Path) -> Project:
    """Into a folder that has no project. A project is never written over."""
    if (folder / database.FILE).exists():
        raise InputError(
            f"{folder} already holds a project. Restore into a new folder, named with -p."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".restore") as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                if (
                    database.FILE not in archive.namelist()
                    or sum(f.file_size for f in archive.infolist()) > MOST_BYTES
                ):
                    raise InputError(f"{path} is not a backup of a project.")
                archive.extractall(scratch)
        except zipfile.BadZipFile as error:
            raise InputError(
                f"{path} is not a backup of a project, or is damaged: {error}."
            ) from error
        restored = Project(scratch)
        with restored.database.writing() as transaction:
            transaction.set("id", uuid.uuid4().hex)  # no index of its later life applies to it
        restored.database.close()
        for name in ("models", "base", classing.FILE, similarity.FILE, database.FILE):
            if Path(scratch, name).exists():
                shutil.move(Path(scratch, name), folder / name)
    return Project(folder)


def check(project: Project) -> list[str]:
    """What is wrong with the project: nothing, if it is sound."""
    with project.database.reading() as transaction:
        faults = [
            f"The database is damaged: {line}"
            for line in transaction.column("PRAGMA integrity_check")
            if line != "ok"
        ]
        faults += [
            f"Row {row} of {table} points at nothing in {to}."
            for table, row, to, _ in transaction.sql("PRAGMA foreign_key_check")
        ]
        query = f"""SELECT id, state, decided_id FROM word WHERE decided_id NOT NULL
            OR state NOT IN ({State.OPEN}, {State.FIXED}, {State.RETIRED}) OR id IN (SELECT word_id FROM decision)"""
        stored = transaction.sql(query).fetchall()
        logged = log.outcomes(transaction, [word for word, _, _ in stored])
        faults += [
            f"Word {word} does not have the reading or the state that the log gives it."
            for word, state, decided in stored
            if decided != logged[word][1]
            or state not in (logged[word][0], State.FIXED, State.RETIRED)
        ]
        marked = """SELECT id FROM word WHERE decided_head NOT NULL OR decided_entity NOT NULL
            UNION SELECT word_id FROM decision WHERE layer != 'reading'"""
        faults += [
            f"Word {word} does not have the arc or the name that the log gives it."
            for word, *_ in layers.changes(transaction, transaction.column(marked))
        ]
        counted = "SELECT text_id, state, count(*), sum(confidence) FROM word GROUP BY 1, 2"
        tallied = "SELECT text_id, state, sum(words), sum(confidence) FROM tally GROUP BY 1, 2 HAVING sum(words)"
        if set(transaction.sql(counted)) != set(transaction.sql(tallied)):
            faults.append("The counts behind the gauge do not agree with the words.")
        gaps = "SELECT sentence_id FROM word WHERE sentence_id NOT NULL GROUP BY 1 HAVING max(position) + 1 != count(*)"
        faults += [
            f"Sentence {number} has a gap in its words." for number in transaction.column(gaps)
        ]
    try:
        Card.read(project.model_folder())
    except InputError as error:
        faults.append(f"The active model cannot be opened: {error}")
    return faults
