"""Accounts, passwords and the tokens that keep people signed in."""

import hashlib
import re
import secrets
import threading
import time
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from argon2.profiles import RFC_9106_LOW_MEMORY

from corpora.store.tables import User
from lexica.errors import InputError
from workbench.project import Project
from workbench.team.people import OWNER, Person, Role

TOKEN_SECONDS = 30 * 24 * 3600
SHORTEST_PASSWORD = 8
_FREE_ATTEMPTS = 3
_LONGEST_WAIT = 300
_HASHER = PasswordHasher.from_parameters(RFC_9106_LOW_MEMORY)
# One check at a time, so that guesses made in parallel are slowed like any others.
_CHECKING = threading.Lock()


class SignInError(InputError):
    pass


def add(
    project: Project, name: str, password: str, role: Role | None = None, by: Person = OWNER
) -> Person:
    """The first account is an admin unless another role is named, and later ones are annotators."""
    by.require(Role.ADMIN)
    if not re.fullmatch(r"\w[\w.@' -]{0,63}", name) or name != name.strip():
        raise InputError(
            f"“{name}” cannot be a name. Use up to 64 letters, digits, spaces and . - _ @"
        )
    hashed = _hash(password)
    with project.database.writing() as transaction:
        if transaction.value("SELECT 1 FROM user WHERE name = ? AND password != ''", name):
            raise InputError(
                f"{name} already has an account. `users password` changes its password."
            )
        role = role or (Role.ANNOTATOR if transaction.value("SELECT 1 FROM user") else Role.ADMIN)
        transaction.orm.merge(User(name=name, role=role, password=hashed))
    return Person(name, role)


def change(
    project: Project,
    name: str,
    *,
    password: str | None = None,
    role: Role | None = None,
    by: Person = OWNER,
) -> None:
    """A new password signs its owner out everywhere. An empty one closes the account."""
    if role or by.name != name:
        by.require(Role.ADMIN)
    person, hashed = named(project, name), password and _hash(password)
    with project.database.writing() as transaction:
        transaction.sql("UPDATE user SET role = ? WHERE name = ?", role or person.role, name)
        if password is not None:
            transaction.sql(
                "UPDATE user SET password = ?, failures = 0 WHERE name = ?", hashed, name
            )
            transaction.sql("DELETE FROM token WHERE user = ?", name)
        if password == "":
            transaction.sql("DELETE FROM assignment WHERE user = ?", name)


def listed(project: Project) -> list[Person]:
    with project.database.reading() as transaction:
        rows = transaction.sql("SELECT name, role FROM user WHERE password != '' ORDER BY name")
        return [Person(name, Role(role)) for name, role in rows]


def named(project: Project, name: str) -> Person:
    people = listed(project)
    for person in people:
        if person.name == name:
            return person
    raise InputError(
        f"“{name}” has no account. The accounts are: {', '.join(p.name for p in people) or 'none'}."
    )


def acting(project: Project, name: str | None) -> Person:
    return named(project, name) if name else OWNER


def sign_in(project: Project, name: str, password: str) -> str:
    """A token. After three failures, each doubles the wait before the next attempt."""
    with _CHECKING:
        with project.database.reading() as transaction:
            user = transaction.orm.get(User, name)
        if user and user.failures >= _FREE_ATTEMPTS:
            wait = (
                user.failed_at
                + min(2 ** min(user.failures - _FREE_ATTEMPTS + 1, 10), _LONGEST_WAIT)
                - time.time()
            )
            if wait > 0:
                raise SignInError(f"Too many failed attempts. Try again in {wait + 1:.0f} seconds.")
        try:
            _HASHER.verify((user and user.password) or _decoy(), password)
        except VerificationError:
            with project.database.writing() as transaction:
                transaction.sql(
                    "UPDATE user SET failures = failures + 1, failed_at = ? WHERE name = ?",
                    time.time(),
                    name,
                )
            raise SignInError("That name and password do not match.") from None
    return issue_token(project, name)


def issue_token(project: Project, name: str) -> str:
    token = secrets.token_urlsafe(32)
    with project.database.writing() as transaction:
        transaction.sql("UPDATE user SET failures = 0 WHERE name = ?", name)
        transaction.sql("DELETE FROM token WHERE expires < ?", time.time())
        transaction.sql(
            "INSERT INTO token VALUES (?, ?, ?)", _digest(token), name, time.time() + TOKEN_SECONDS
        )
    return token


def sign_out(project: Project, token: str) -> None:
    with project.database.writing() as transaction:
        transaction.sql("DELETE FROM token WHERE digest = ?", _digest(token))


def identify(project: Project, token: str | None) -> Person | None:
    """Whose token it is. Until a project has had an account, everybody is its owner."""
    with project.database.reading() as transaction:
        if not transaction.value("SELECT 1 FROM user"):
            return OWNER
        query = (
            "SELECT name, role FROM token JOIN user ON name = user WHERE digest = ? AND expires > ?"
        )
        row = transaction.sql(query, _digest(token or ""), time.time()).fetchone()
    return Person(row[0], Role(row[1])) if row else None


def _hash(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _HASHER.hash(password)


@cache
def _decoy() -> str:
    """Checking an unknown name takes as long as checking a known one."""
    return _HASHER.hash(secrets.token_hex())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
