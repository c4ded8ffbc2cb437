"""Who is acting, and what each role may do."""

from enum import StrEnum
from typing import NamedTuple

from lexica.errors import InputError


class Forbidden(InputError):
    pass


class Role(StrEnum):
    ANNOTATOR = "annotator"
    """Reviews, reads, searches and exports."""
    CURATOR = "curator"
    """Also has the last word, and changes texts, lexicon, models and assignments."""
    ADMIN = "admin"
    """Also manages accounts and backups."""


class Person(NamedTuple):
    name: str
    role: Role

    def is_at_least(self, role: Role) -> bool:
        return list(Role).index(self.role) >= list(Role).index(role)

    def require(self, role: Role) -> None:
        if not self.is_at_least(role):
            raise Forbidden(f"This needs the role {role}, and {self.name} is {self.role}.")


OWNER = Person("", Role.ADMIN)
"""Whoever works alone, or has the project's folder itself."""
