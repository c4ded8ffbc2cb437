"""Commands that tag, store and write out texts."""

import sys
from typing import Annotated

import typer

from workbench.cli import common
from workbench.cli.common import Conventions, Engine, Files, From, Json, ModelFolder, Output, To

app = typer.Typer()


@app.command()
def tag(
    context: typer.Context, files: Files, from_: From = None, to: To = None, output: Output = None,
    engine: Engine = None, model: ModelFolder = None, conventions: Conventions = None,
    parse: Annotated[bool, typer.Option("--parse", help="Add heads and relations.")] = False,
    entities: Annotated[bool, typer.Option("--entities", help="Mark persons, places and peoples.")] = False,
) -> None:  # fmt: skip
    """Tag files without storing them."""
    from corpora import formats
    from workbench import tagging

    sources, format_name = common.sources(files), formats.writer(to, output)
    for source in sources if not from_ else ():
        formats.detect(source)
    tagger, names = common.model(context, engine, model, conventions), None
    if entities:
        from workbench import naming

        names = naming.finder(common.named_project(context))
    documents = tagging.tagged(tagger, sources, from_, parse=parse, names=names)
    common.write(formats.write(documents, format_name), output, files)


@app.command("import")
def import_(
    context: typer.Context,
    files: Files,
    verified: Annotated[
        bool, typer.Option("--verified", help="The files' own readings become decisions.")
    ] = False,
    from_: From = None,
    replaces: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The stored text that this is a corrected edition of."),
    ] = None,
    conventions: Conventions = None,
    parse: Annotated[
        bool | None,
        typer.Option(help="Draft the syntax. By default, for plain texts up to 300,000 tokens."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Store files in the project and tag them."""
    from workbench import importing, versions

    sources, project = common.sources(files), common.existing_project(context)
    batch = importing.survey(
        sources, from_, verified=verified, project=project, progress=common.progress
    )
    project = project or common.project(context, create=True)
    if conventions and conventions != project.conventions():
        versions.set_conventions(project, conventions, progress=common.progress)
    versions.mend(project, common.progress)
    imported = importing.store(
        project, batch, replaces=replaces, parse=parse, progress=common.progress
    )
    if as_json:
        problems = [problem for source in sources for problem in source.report.problems]
        repairs = {source.name: source.report.repairs for source in sources}
        return common.print_json(
            {
                "texts": [text.summary() for text in imported],
                "repairs": repairs,
                "problems": problems,
            }
        )
    for text in imported:
        print(text)
        for lost in text.stranded:
            print(
                f"  no longer in the text: {lost.citation} {lost.form} ({lost.lemma}, {lost.tag})"
            )
    for source in sources:
        for line in source.report.lines():
            common.say(f"{source.name}: {line}")
    if not verified and any(text.annotated for text in imported):
        common.say(
            "The files' own lemmas and tags are not used. With --verified they become decisions."
        )
    return common.report_problems(sources)


@app.command()
def export(
    context: typer.Context,
    texts: common.Texts = None,
    to: To = None,
    output: Output = None,
) -> None:
    """Write the project's texts, with their decisions and predictions."""
    from corpora import formats

    project = common.project(context)
    common.write(
        project.export(formats.writer(to, output), texts or ()), output, [project.database.path]
    )


@app.command()
def status(context: typer.Context, as_json: Json = False) -> None:
    """Show the texts, and how accurate they are expected to be."""
    from workbench import status as statuses

    state = statuses.of(common.project(context))
    if as_json:
        return common.print_json(state)
    rows = [*state["texts"], state | {"name": "all", "title": ""}]
    common.print_table(
        ("name", "title", "words", "verified", "accuracy", f"to reach {100 * state['target']:g}%"),
        (
            (
                r["name"],
                r["title"],
                r["words"],
                r["verified"],
                f"{r['accuracy']:.1%}",
                r["remaining"],
            )
            for r in rows
        ),
        right=["accuracy"],
    )
    return print(f"\nModel: {state['model']}, in {state['conventions']} conventions.")


@app.command()
def delete(
    context: typer.Context,
    text: str,
    yes: Annotated[bool, typer.Option("--yes", help="Even if it has verified words.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Bring a deleted text back.")] = False,
) -> None:
    """Take a text out of the project. Its decisions are kept, in case it is brought back."""
    from workbench import editing, versions

    project = common.project(context)
    if undo:
        editing.undelete(project, text)
        versions.mend(project, common.progress)
    else:
        editing.delete(project, text, confirmed=yes)
    common.say(
        f"{text} is back." if undo else f"{text} is deleted. `delete --undo` brings it back."
    )


@app.command()
def settings(
    context: typer.Context,
    conventions: Conventions = None,
    target: Annotated[
        float | None, typer.Option(help="The accuracy that the gauge aims at, such as 0.99.")
    ] = None,
    retrain_every: Annotated[
        int | None,
        typer.Option(help="While serving, retrain after so many decisions; 0 for never."),
    ] = None,
    double: Annotated[
        float | None, typer.Option(help="The share of words that two annotators answer blind.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show or change the project's settings."""
    from workbench import settings as stored
    from workbench import versions

    changes = {
        n: v
        for n, v in {"target": target, "retrain_every": retrain_every, "double": double}.items()
        if v is not None
    }
    project = common.project(context, create=bool(changes or conventions))
    for name, value in changes.items():
        stored.change(project, name, value)
    if conventions:
        versions.set_conventions(project, conventions, progress=common.progress)
    values = {"conventions": project.conventions(), **stored.values(project)}
    common.print_json(values) if as_json else common.print_table(
        ("setting", "value"), values.items()
    )


@app.command()
def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="Beyond loopback, the project must have accounts.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    name: Annotated[
        list[str] | None, typer.Option(help="A host name under which a proxy serves the app.")
    ] = None,
) -> None:
    """Run the web app, with the REST API under /api."""
    from workbench.web import server

    server.serve(
        context.obj.folder, host, port, name or [], common.say, browser=sys.stdout.isatty()
    )
