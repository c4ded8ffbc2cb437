"""Commands about words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexica.errors import InputError
from workbench.cli import common, learning
from workbench.cli.common import Conventions, Files, Json

if TYPE_CHECKING:
    from lexica.lexicon import Lexicon

app = typer.Typer()
editing_app = typer.Typer(help="Build a lexicon, or change the project's.", no_args_is_help=True)
app.add_typer(editing_app, name="lexicon")

LexiconFile = Annotated[
    Path | None, typer.Option("--lexicon", help="A lexicon from `lexicon build`.")
]


@app.command()
def lookup(
    context: typer.Context,
    forms: Annotated[list[str], typer.Argument(metavar="FORM...", help="In Greek or Beta Code.")],
    conventions: Conventions = None,
    lexicon: LexiconFile = None,
    as_json: Json = False,
) -> None:
    """Show every reading that a form can have."""
    from lexica import betacode
    from lexica.lexicon import Match
    from workbench import lookups

    project = None if lexicon or conventions else common.named_project(context)
    chosen, results = None if project else _lexicon(context, lexicon, conventions), {}
    for typed in forms:
        form = betacode.as_greek(typed.strip())
        entries, match = (
            project.lookup(form) if project else chosen.lookup(form) if chosen else ([], Match.NONE)
        )
        results[typed] = lookups.described(
            entries, project.glosses([e.lemma for e in entries]) if project else {}
        )
        if match == Match.IGNORING_ACCENTS or not entries:
            common.say(
                f"{form} was looked up ignoring accents." if entries else f"{form} has no reading."
            )
    if as_json:
        return common.print_json(results)
    columns = ("lemma", "tag", "description", "source", "occurrences", "dialects", "gloss")
    rows = [
        [betacode.as_greek(typed), *(entry[name] for name in columns)]
        for typed, entries in results.items()
        for entry in entries
    ]
    return common.print_table(("form", *columns), rows) if rows else None


@app.command()
def paradigm(
    context: typer.Context,
    lemma: str,
    dialects: Annotated[
        bool, typer.Option("--dialects", help="Show the attested forms of other dialects too.")
    ] = False,
    lexicon: LexiconFile = None,
    as_json: Json = False,
) -> None:
    """Lay out a word's forms, as a grammar does."""
    from lexica import paradigms
    from workbench import lookups

    tables = paradigms.paradigm(_lexicon(context, lexicon), lookups.lemma(lemma))
    if as_json:
        return common.print_json(tables)
    for table in tables:
        rows = [
            [
                name,
                *(", ".join(str(f) for f in cell if dialects or not f.dialects) for cell in cells),
            ]
            for name, cells in table.rows.items()
        ]
        if rows := [row for row in rows if any(row[1:])]:
            common.print_table((table.title.upper(), *table.columns), rows)
            print()
    return common.say(
        "A number is how often the treebanks have a form there. Forms with * are generated."
    )


@app.command()
def guess(
    context: typer.Context,
    form: str,
    accept: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Add the Nth guess to the project, with all its forms."
        ),
    ] = None,
    lexicon: LexiconFile = None,
    as_json: Json = False,
) -> None:
    """Guess the lemma and the inflection class of an unknown word."""
    from lexica import betacode
    from workbench import lookups

    form, counts = betacode.as_greek(form), None
    if project := common.project(context, create=True) if accept else common.named_project(context):
        from workbench import lexicon_editing

        counts = lexicon_editing.unlisted_keys(project)[0]
    guesses = lookups.guess(_lexicon(context, lexicon), form, counts)[:10]
    if len(guesses) < (accept or 1):
        raise InputError(
            f"The grammar has {len(guesses)} guesses for {form}. `lexicon add` takes any reading."
        )
    if accept and project:
        added = lexicon_editing.accept(project, form, guesses[accept - 1])
        return common.say(f"{guesses[accept - 1].stem.lemma} is now known, with {added} forms.")
    rows = [
        {
            "lemma": g.stem.lemma,
            "class": g.stem.inflection,
            "probability": round(g.probability, 3),
            "tags": g.tags,
        }
        for g in guesses
    ]
    return (
        common.print_json(rows)
        if as_json
        else common.print_table(list(rows[0]), (list(row.values()) for row in rows))
    )


@editing_app.command()
def build(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Morpheus's output, and treebanks that people labelled."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The new lexicon's file.")],
    silver: learning.Silver = None,
    agdt: learning.Agdt = None,
) -> None:
    """Compile a lexicon, with its grammar and its guesser."""
    from corpora.formats import wordlists
    from lexica import morpheus
    from training import compiling

    parsed = [source for source in common.sources(files) if wordlists.is_morpheus(source)]
    gold = [path for path in files if all(source.name != str(path) for source in parsed)]
    parses = (pair for source in parsed for pair in morpheus.read(source.lines(), source.name))
    built = compiling.lexicon(parses, learning.material(gold, silver, agdt), common.progress)
    built.save(output)
    common.say(f"{output} has {len(built.table):,} forms of {len(built.table.lemmas):,} lemmas.")


@editing_app.command("import")
def import_(context: typer.Context, files: Files) -> None:
    """Add Morpheus's output, a TreeTagger lexicon, a table of readings or glosses to the project."""
    from workbench import lexicon_editing

    lists = lexicon_editing.read_lists(common.sources(files))
    readings, glosses = lexicon_editing.load(common.project(context, create=True), lists)
    common.say(f"Imported {readings:,} new readings and {glosses:,} glosses.")


@editing_app.command()
def add(
    context: typer.Context,
    form: str,
    lemma: str,
    tag: str,
    gloss: Annotated[str, typer.Option(help="A short definition.")] = "",
) -> None:
    """Add a reading. A digit after the lemma keeps homonyms apart: δέω1, δέω2."""
    from workbench import lexicon_editing
    from workbench.review import deciding

    reading = deciding.checked(lemma, tag)
    lexicon_editing.add(common.project(context, create=True), form, lemma, tag, gloss)
    common.say(f"{form} can now be {reading.lemma} {reading.tag}.")


@editing_app.command()
def hide(
    context: typer.Context,
    form: str,
    lemma: str,
    tag: Annotated[str | None, typer.Argument()] = None,
) -> None:
    """Stop offering a reading, or all of a form's readings with a lemma. `add` brings one back."""
    from workbench import lexicon_editing

    common.say(
        f"Readings hidden: {lexicon_editing.hide(common.project(context, create=True), form, lemma, tag)}."
    )


def _lexicon(
    context: typer.Context, path: Path | None, conventions: str | None = None
) -> "Lexicon":
    from lexica.lexicon import SHIPPED, Lexicon
    from lexica.translation import OURS

    if not path and not conventions and (project := common.named_project(context)):
        return project.lexicon()
    return Lexicon.open(path or SHIPPED).in_conventions(conventions or OURS)
