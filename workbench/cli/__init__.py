"""The `workbench` command. Each command imports what it needs when it runs, so that all start fast."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from lexica.errors import InputError
from workbench.cli import layers, learning, lexicon, review, search, team, texts
from workbench.cli.common import Place

app = typer.Typer(
    help="Tag classical Greek, settle the unsure words, and search the result.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for part in (texts, review, learning, search, layers, lexicon, team):
    app.add_typer(part.app)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("greek-workbench"))
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    project: Annotated[
        Path | None,
        typer.Option(
            "--project",
            "-p",
            envvar="WORKBENCH_PROJECT",
            help="The project's folder. [default: greek-project]",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    context.obj = Place(project)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Words are many and have no cycles, so looking for garbage among them is wasted time.
    gc.set_threshold(3_000_000, 20, 50)
    try:
        app(prog_name="workbench")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}."
        )
    finally:
        gc.freeze()  # or the interpreter would comb through all of torch on its way out
