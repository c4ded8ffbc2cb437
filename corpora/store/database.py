"""Opening the database, and its transactions."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from sqlalchemy import Connection, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from lexica.errors import InputError

if TYPE_CHECKING:
    from alembic.config import Config

FILE = "project.db"
SCHEMA = "0001"
AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list of any length as one parameter, made by `among`."""
_WAIT_SECONDS = 60
_ROWS_AT_ONCE = 250


class StoreError(InputError):
    """The database could not be read or written. Trying again later may work."""


def among(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


class Transaction:
    """Small tables go through `orm`. Words go through `sql`, as there are millions of them."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._driver = cast(sqlite3.Connection, connection.connection.driver_connection)

    @cached_property
    def orm(self) -> Session:
        return Session(self._connection, expire_on_commit=False)

    def sql(self, statement: str, *parameters: object) -> sqlite3.Cursor:
        return self._driver.execute(statement, parameters)

    def many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._driver.executemany(statement, rows)

    def bulk(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        """`statement` has {} for a list of VALUES. Row by row, each would wait for the tagger's threads."""
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            values = ", ".join([f"({', '.join('?' * len(some[0]))})"] * len(some))
            self._driver.execute(statement.format(values), list(chain.from_iterable(some)))

    def value(self, statement: str, *parameters: object) -> Any:
        row = self.sql(statement, *parameters).fetchone()
        return row[0] if row else None

    def column(self, statement: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.sql(statement, *parameters)]

    def setting(self, name: str, default: Any = None) -> Any:
        value = self.value("SELECT value FROM setting WHERE name = ?", name)
        return default if value is None else json.loads(value)

    def set(self, name: str, value: object) -> None:
        self.sql("REPLACE INTO setting VALUES (?, ?)", name, json.dumps(value))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If the block is refused, what it wrote is taken back and the transaction goes on."""
        self.announce()
        self.sql("SAVEPOINT attempt")
        try:
            yield
        except InputError:
            self.sql("ROLLBACK TO attempt")
            raise
        finally:
            self.sql("RELEASE attempt")

    def announce(self) -> int:
        """Let the search index know that something has changed."""
        return self.revision

    @cached_property
    def revision(self) -> int:
        """A number for this transaction's changes, higher than any before."""
        revision = int(self.setting("revision", 0)) + 1
        self.set("revision", revision)
        return revision


class Database:
    def __init__(self, path: Path) -> None:
        """Create the database, or bring its schema up to date."""
        self.path = path
        self._engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1
        )
        # SQLite makes waiting writers poll. Those of one process queue here instead.
        self._write_lock = threading.Lock()
        with self.reading() as transaction:
            schema = _schema(transaction)
        if schema != SCHEMA:
            self._migrate(schema)

    def reading(self) -> AbstractContextManager[Transaction]:
        """Sees the database as it was at the first statement, and holds nobody up."""
        return self._transaction("BEGIN", nullcontext())

    def writing(self) -> AbstractContextManager[Transaction]:
        """All or nothing, and on the disk when the block ends."""
        return self._transaction("BEGIN IMMEDIATE", self._write_lock)

    @contextmanager
    def job(self) -> Iterator[None]:
        """One import or retraining at a time. The system lets go of the lock if we are killed."""
        with closing(sqlite3.connect(self.path.with_name("job.lock"), timeout=3600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield

    def copy_to(self, path: Path) -> None:
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("VACUUM INTO ?", (str(path),))

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(
        self, begin: str, lock: AbstractContextManager[object]
    ) -> Iterator[Transaction]:
        with lock, self._explained(), self._engine.begin() as connection:
            transaction = Transaction(connection)
            transaction.sql(begin)
            yield transaction
            if "orm" in vars(transaction):
                transaction.orm.commit()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, DBAPIError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if type(cause) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
                raise
            raise StoreError(
                f"{self.path}: {cause}. What was stored before is unchanged."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        for pragma in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "foreign_keys = ON",
            "cache_size = -64000",
            "temp_store = MEMORY",
            "journal_size_limit = 8000000",
        ):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def _migrate(self, schema: str | None) -> None:
        from alembic import command
        from alembic.script import ScriptDirectory

        config = migrations()
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if schema and schema not in known:
            raise InputError(
                f"{self.path.parent} was made by a newer workbench (schema {schema}), and is left "
                "as it is. Upgrade with `pip install --upgrade greek-workbench`."
            )
        if schema and not (backup := self.path.with_name(f"before-{SCHEMA}.db")).exists():
            self.copy_to(backup)
        with self.writing() as transaction:
            config.attributes["connection"] = transaction.orm.connection()
            command.upgrade(config, "head")


def migrations() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "corpora.store:migrations")
    return config


def _schema(transaction: Transaction) -> str | None:
    if not transaction.value("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'"):
        return None
    return str(transaction.value("SELECT version_num FROM alembic_version"))
