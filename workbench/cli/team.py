"""Commands for a team and its data."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from lexica.errors import InputError
from workbench.cli import common
from workbench.cli.common import Json
from workbench.team.people import Role

app = typer.Typer()
users = typer.Typer(help="Accounts, assignments and each person's work.", no_args_is_help=True)
app.add_typer(users, name="users")

Password = Annotated[
    str | None,
    typer.Option(help="If it is not given, it is asked for or read from standard input."),
]


@users.command()
def add(
    context: typer.Context, name: str, role: Role | None = None, password: Password = None
) -> None:
    """Make an account. From then on everybody signs in. The first account is an admin."""
    from workbench.team import accounts

    person = accounts.add(common.project(context, create=True), name, password or _ask(), role)
    common.say(f"{person.name} is {person.role}.")


@users.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """Show the accounts."""
    from workbench.team import accounts

    common.print_records(accounts.listed(common.project(context)), ("name", "role"), as_json)


@users.command()
def password(context: typer.Context, name: str, password: Password = None) -> None:
    """Set a new password, which signs its owner out everywhere."""
    from workbench.team import accounts

    accounts.change(common.project(context), name, password=password or _ask())


@users.command()
def role(context: typer.Context, name: str, role: Role) -> None:
    """Change somebody's role."""
    from workbench.team import accounts

    accounts.change(common.project(context), name, role=role)


@users.command()
def remove(context: typer.Context, name: str) -> None:
    """Close an account. Its decisions stay."""
    from workbench.team import accounts

    accounts.change(common.project(context), name, password="")


@users.command()
def token(context: typer.Context, name: str) -> None:
    """Print a token for the REST API. It lasts 30 days."""
    from workbench.team import accounts

    project = common.project(context)
    print(accounts.issue_token(project, accounts.named(project, name).name))


@users.command()
def assign(
    context: typer.Context,
    name: str,
    text: str,
    first: Annotated[str, typer.Argument(help="The citation at which the passage starts.")] = "",
    last: Annotated[
        str | None, typer.Argument(help="Where it ends; by default, with the first.")
    ] = None,
) -> None:
    """Give somebody a text or a passage to review."""
    from workbench.team import work

    work.assign(common.project(context), name, text, first, last or first)


@users.command()
def agreement(context: typer.Context, as_json: Json = False) -> None:
    """Show how far blind answers agree, by feature."""
    from workbench.team import records

    common.print_records(
        records.agreement(common.project(context)), records.Agreement._fields, as_json
    )


@users.command()
def revert(
    context: typer.Context,
    name: str,
    since: Annotated[datetime, typer.Option(help="Local time.")],
    until: Annotated[datetime | None, typer.Option(help="By default, now.")] = None,
) -> None:
    """Undo what somebody did in a range of time. The log keeps it."""
    from workbench.team import records

    common.say(
        f"Entries undone: {records.revert(common.project(context), name, since, until or datetime.now()):,}."
    )


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="By default, a dated name in this folder.")
    ] = None,
) -> None:
    """Save the whole project as one zip file. People may go on working meanwhile."""
    from workbench import safety

    project = common.project(context)
    path = file or Path(f"{project.folder.resolve().name}-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
    safety.backup(project, path)
    print(path)


@app.command()
def restore(context: typer.Context, file: Path) -> None:
    """Make a project from a backup, in the folder that -p names."""
    from workbench import safety

    common.say(f"The project is restored in {safety.restore(file, context.obj.folder).folder}.")


@app.command()
def check(context: typer.Context, as_json: Json = False) -> None:
    """Verify the database, the log and the active model."""
    from workbench import safety

    faults = safety.check(common.project(context))
    common.print_json({"faults": faults}) if as_json else print(
        "\n".join(faults) or "The project is sound."
    )
    if faults:
        raise InputError("The project has faults. Restore a backup into a new folder.")


def _ask() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    if not (typed := sys.stdin.readline().rstrip("\r\n")):
        raise InputError("No password came on standard input.")
    return typed
