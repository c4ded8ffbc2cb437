"""Commands for syntax, names, text classes and word vectors."""

from pathlib import Path
from typing import Annotated

import typer

from lexica.errors import InputError
from workbench.cli import common
from workbench.cli.common import Csv, Json, Output

app = typer.Typer()
names_app = typer.Typer(help="The index of names, and the gazetteer.", no_args_is_help=True)
app.add_typer(names_app, name="names")

Lemma = Annotated[str, typer.Argument(help="In Greek or Beta Code.")]


@app.command()
def parse(
    context: typer.Context,
    texts: common.Texts = None,
) -> None:
    """Draft the syntax of the project's texts. Decisions and a file's own trees stay."""
    from workbench import syntax

    count = syntax.parse(common.project(context), texts or (), progress=common.progress)
    common.say(f"Sentences parsed: {count:,}.")


@app.command()
def tree(
    context: typer.Context,
    word: Annotated[int, typer.Argument(min=1, max=2**62, help="Any word of the sentence.")],
    as_json: Json = False,
) -> None:
    """Show a sentence's heads and relations, with the ids that `decide` takes."""
    from workbench import syntax

    nodes = syntax.tree(common.project(context), word)
    if as_json:
        return common.print_json(nodes)
    rows = ((str(n.id), n.form, "" if n.head is None else str(n.head), *n[3:]) for n in nodes)
    return common.print_table(syntax.Node._fields, rows, right=["id", "head"])


@names_app.command()
def index(
    context: typer.Context,
    text: Annotated[str | None, typer.Argument(help="All texts, if none.")] = None,
    output: Output = None,
    csv: Csv = False,
    as_json: Json = False,
) -> None:
    """List every name, with its citations."""
    from workbench import naming

    rows = naming.index(common.project(context), text)
    common.show(rows, naming.Name._fields, output, csv, as_json)


@names_app.command()
def add(
    context: typer.Context,
    lemma: Lemma,
    kind: Annotated[str, typer.Argument(help="person, place, people or none.")],
) -> None:
    """Say what a lemma always names."""
    from workbench import naming

    count = naming.enter(common.project(context), lemma, kind)
    common.say(f"It is in the gazetteer. Sentences that have it: {count:,}.")


@names_app.command()
def forget(context: typer.Context, lemma: Lemma) -> None:
    """Take a lemma out of the project's gazetteer."""
    from workbench import naming

    naming.enter(common.project(context), lemma, None)


@names_app.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """Show the project's gazetteer."""
    from workbench import naming

    entries = naming.gazetteer(common.project(context))
    common.print_json(entries) if as_json else common.print_table(
        ("lemma", "kind"), entries.items()
    )


@app.command()
def classify(
    context: typer.Context,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="The project's texts, if none.")
    ] = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="Learn the labels of the texts, or of their subfolders.")
    ] = False,
    model: Annotated[
        Path | None, typer.Option(help="The classifier to use on files, or to write with --learn.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Suggest genre and dialect, or learn your own labels."""
    from corpora import formats
    from workbench import classing

    if (model and not files) or (files and learn and not model):
        raise InputError("--model goes with files, and learning from files needs it.")
    if learn:
        labels = (
            classing.learn_from_files(files, model, common.progress)
            if files and model
            else classing.learn(common.project(context), progress=common.progress)
        )
        return common.say("\n".join(f"Learned {of}: {', '.join(labels[of])}." for of in labels))
    if files:
        documents = (d for source in common.sources(files) for d in formats.read(source))
        rows = list(classing.classify(documents, common.named_project(context), model))
    else:
        rows = classing.listed(common.project(context))
    return common.print_records(rows, classing.Classed._fields, as_json)


@app.command()
def label(
    context: typer.Context,
    text: str,
    scheme: Annotated[str, typer.Argument(help="genre or dialect.")],
    value: Annotated[str, typer.Argument(help="Without it, the suggestion holds again.")] = "",
) -> None:
    """Give a text its genre or dialect."""
    from workbench import classing

    classing.label(common.project(context), text, scheme, value)


@app.command()
def vectors(
    context: typer.Context,
    similar: Annotated[
        str | None, typer.Option(metavar="FORM", help="List the words most like this one instead.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Learn word vectors from the project's texts."""
    from training.vectors import Similar
    from workbench import similarity

    project = common.project(context)
    if similar:
        return common.print_records(similarity.similar(project, similar), Similar._fields, as_json)
    learned = similarity.learn(project, progress=common.progress)
    return common.say(f"{len(learned.keys):,} words are in {project.folder / similarity.FILE}.")
