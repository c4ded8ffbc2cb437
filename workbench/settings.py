"""The numbers that a project can be set to."""

from typing import NamedTuple

from lexica.errors import InputError
from workbench.project import Project
from workbench.review.gauge import TARGET
from workbench.team.people import OWNER, Person, Role


class Setting(NamedTuple):
    default: float
    least: float
    most: float


SETTINGS = {
    "target": Setting(TARGET, 0.5, 1),
    "retrain_every": Setting(0, 0, 1_000_000),
    "double": Setting(0, 0, 1),
}


def values(project: Project) -> dict[str, float]:
    return {name: project.setting(name, setting.default) for name, setting in SETTINGS.items()}


def change(project: Project, name: str, value: float, by: Person = OWNER) -> None:
    by.require(Role.CURATOR)
    _, least, most = SETTINGS[name]
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {value:g}.")
    with project.database.writing() as transaction:
        transaction.set(name, value)
