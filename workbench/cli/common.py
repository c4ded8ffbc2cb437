"""What the commands share: their project, their files and their output."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from lexica.errors import InputError

if TYPE_CHECKING:
    from corpora.formats.source import Source
    from training.models import Model
    from workbench.project import Project

T = TypeVar("T")
DEFAULT_FOLDER = Path("greek-project")
_PROBLEMS_SHOWN = 20
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")
]
Texts = Annotated[
    list[str] | None, typer.Argument(metavar="[TEXT]...", help="Names or titles; all, if none.")
]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help="text, betacode, tesserae, tei, treebank, proiel, morphgnt, conllu or table.",
    ),
]
To = Annotated[
    str | None,
    typer.Option("--to", metavar="FORMAT", help="conllu, treebank, tei, pyrrha, csv or vertical."),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV, as -o does.")]
Engine = Annotated[str | None, typer.Option("--engine", help="neural, markov or treetagger.")]
ModelFolder = Annotated[Path | None, typer.Option("--model", help="A model's folder.")]
Conventions = Annotated[
    str | None, typer.Option("--conventions", help="glaux, or agdt for Perseus and Arethusa.")
]
Plot = Annotated[Path | None, typer.Option("--plot", help="Save a chart as .svg, .png or .pdf.")]


@dataclass(frozen=True)
class Place:
    named: Path | None
    """The project's folder, if the user named one."""

    @property
    def folder(self) -> Path:
        return self.named or DEFAULT_FOLDER


def project(context: typer.Context, *, create: bool = False) -> "Project":
    from workbench.project import Project

    return Project(context.obj.folder, create=create)


def existing_project(context: typer.Context) -> "Project | None":
    from corpora.store.database import FILE

    return project(context) if (context.obj.folder / FILE).exists() else None


def named_project(context: typer.Context) -> "Project | None":
    """For the commands that work without a project too."""
    return project(context) if context.obj.named else None


def model(
    context: typer.Context, engine: str | None, folder: Path | None, conventions: str | None
) -> "Model":
    from training import models
    from training.card import Card

    own = named_project(context)
    if own and not folder and engine in (None, Card.read(own.model_folder()).engine):
        return own.model(conventions=conventions)
    if folder and engine not in (None, found := Card.read(folder).engine):
        raise InputError(f"{folder} is a model of the {found} engine, not of {engine}.")
    return models.Model.open(
        folder or models.shipped(engine or "neural"), conventions, own.additions() if own else None
    )


def sources(paths: Iterable[Path] | None) -> list["Source"]:
    from corpora import formats
    from corpora.formats.source import MAX_BYTES, Source

    return [
        source
        for path in paths or ()
        for source in (
            [Source("standard input", sys.stdin.buffer.read(MAX_BYTES + 1))]
            if str(path) == "-"
            else formats.sources([path])
        )
    ]


def write(chunks: Iterable[str], output: Path | None, inputs: Iterable[Path] = ()) -> None:
    """A file is replaced only once all of it is written."""
    from lexica.arrays import write_whole

    encoded = (chunk.encode() for chunk in chunks)
    if not output or str(output) == "-":
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.flush()
    elif output.resolve() in [path.resolve() for path in inputs]:
        raise InputError(f"{output} is also an input, and would be lost. Name another file.")
    elif output.exists() and not output.is_file():
        with output.open("wb") as device:
            device.writelines(encoded)
    elif not output.parent.is_dir():
        raise InputError(f"{output}: there is no folder {output.parent}.")
    else:
        write_whole(output.resolve(), encoded)


def say(message: object) -> None:
    print(_CONTROL.sub("\ufffd", str(message)), file=sys.stderr)


def report_problems(read: Iterable["Source"]) -> None:
    problems = [problem for source in read for problem in source.report.problems]
    for problem in problems[:_PROBLEMS_SHOWN]:
        say(f"Warning: {problem}")
    if len(problems) > _PROBLEMS_SHOWN:
        say(f"and {len(problems) - _PROBLEMS_SHOWN:,} more. `import --json` lists them all.")


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """A bar on a terminal. In a log, a line for each tenth of a job that has many steps."""
    total = len(steps) if total is None and isinstance(steps, Sized) else total
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(steps, label, total, console=Console(stderr=True), transient=True)
        return
    for number, step in enumerate(steps):
        if total and total >= 100 and number % -(-total // 10) == 0:
            say(f"{label}: {number / total:.0%}")
        yield step


def print_json(value: object) -> None:
    print(json.dumps(plain(value), ensure_ascii=False, indent=1))


def plain(value: Any) -> Any:
    """Records as dictionaries, all the way down."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: plain(member) for name, member in value.items()}
    return [plain(member) for member in value] if isinstance(value, list | tuple) else value


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()
) -> None:
    """Numbers, and the columns named in `right`, are aligned on the right."""
    rows = list(rows)
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(_width(row[at]) for row in cells) for at in range(len(header))]
    is_number = [
        name in right or any(type(row[at]) in (int, float) for row in rows)
        for at, name in enumerate(header)
    ]
    for row in cells:
        padded = (
            " " * (width - _width(c)) + c if number else c + " " * (width - _width(c))
            for c, width, number in zip(row, widths, is_number, strict=True)
        )
        print("  ".join(padded).rstrip())


def print_records(rows: Sequence[Any], fields: Sequence[str], as_json: bool) -> None:
    if as_json:
        print_json(rows)
    else:
        print_table([name.replace("_", " ") for name in fields], rows)


def show(
    rows: Iterable[Any], fields: Sequence[str], output: Path | None, csv: bool, as_json: bool
) -> None:
    if output or csv:
        from corpora.formats import sheets

        write(sheets.write(fields, rows), output)
    else:
        print_records(list(rows), fields, as_json)


def _cell(value: object) -> str:
    if isinstance(value, bool) or value is None:
        return "yes" if value else ""
    if isinstance(value, tuple | list):
        return " ".join(map(str, value))
    return f"{value:,}" if isinstance(value, int | float) else _CONTROL.sub("\ufffd", str(value))


def _width(text: str) -> int:
    return len(re.sub("[\u0300-\u036f]", "", text))
