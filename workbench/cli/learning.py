"""Commands that make, choose and score models."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import common
from workbench.cli.common import Conventions, Engine, Files, Json, ModelFolder, Plot

if TYPE_CHECKING:
    from training.taggers import Material

app = typer.Typer()
versions_app = typer.Typer(
    help="List, choose and compare the project's models.", no_args_is_help=True
)
app.add_typer(versions_app, name="models")

Silver = Annotated[
    list[Path] | None,
    typer.Option("--silver", metavar="FILE", help="A treebank that a model labelled."),
]
Agdt = Annotated[
    list[Path] | None,
    typer.Option("--agdt", metavar="FILE", help="A treebank that defines the AGDT conventions."),
]


def material(
    gold: list[Path] | None,
    silver: list[Path] | None,
    agdt: list[Path] | None,
    *,
    universal: bool = False,
) -> "Material":
    from corpora import formats
    from training import treebanks
    from training.taggers import Material

    parts = []
    for paths, is_silver in ((gold, False), (silver, True), (agdt, False)):
        sources = common.sources(paths)
        documents = (
            d
            for source in common.progress(sources, "Reading")
            for d in formats.read(source, universal=universal)
        )
        parts.append(treebanks.texts(documents, silver=is_silver))
        common.report_problems(sources)
    return Material(gold=parts[0], silver=parts[1], agdt=parts[2])


@app.command()
def train(
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", help="The new model's folder.")],
    engine: Engine = None,
    dev: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Held-out gold to calibrate on.")
    ] = None,
    silver: Silver = None,
    agdt: Agdt = None,
    lexicon: Annotated[
        Path | None,
        typer.Option(help="A lexicon from `lexicon build`, in place of the shipped one."),
    ] = None,
    conventions: Conventions = None,
    epochs: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Passes over the files (neural).")
    ] = None,
    order: Annotated[
        int | None, typer.Option(min=2, max=6, help="Tags in a context (markov, treetagger).")
    ] = None,
    parse: Annotated[bool, typer.Option(help="Learn the files' syntax too (neural).")] = True,
    vectors: Annotated[
        Path | None, typer.Option(help="Start from these, which `vectors` made (neural).")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train a model from scratch. Run again after a stop, it goes on from its checkpoint."""
    from corpora import formats
    from lexica.lexicon import Lexicon
    from lexica.translation import OURS, UD
    from training import trainer
    from training.card import Card
    from training.vectors import Vectors

    settings = {name: value for name, value in {"epochs": epochs, "order": order}.items() if value}
    stored = common.sources(path for path in files if str(path) != "-")
    conventions = conventions or (UD if any(map(formats.has_own_tagset, stored)) else OURS)
    lessons = material(files, silver, agdt, universal=conventions == UD)
    card = trainer.train(
        output,
        Card(engine or "neural", conventions, settings),
        replace(lessons, vectors=Vectors.open(vectors) if vectors else None),
        dev=material(dev, None, None, universal=conventions == UD).gold,
        parse=parse,
        lexicon=Lexicon.open(lexicon) if lexicon else None,
        progress=common.progress,
    )
    common.say(f"The model is in {output}. Use it with `--model {output}`.")
    if as_json:
        common.print_json(card.scores)
    for name, figures in card.scores.items() if not as_json else ():
        print(
            f"Held out ({name}): "
            + "  ".join(f"{figure} {value}" for figure, value in figures.items())
        )


@app.command()
def retrain(
    context: typer.Context,
    more: Annotated[list[Path] | None, typer.Argument(hidden=True)] = None,
    base: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE...", help="Train from scratch on these treebanks too."),
    ] = None,
    engine: Engine = None,
    as_json: Json = False,
) -> None:
    """Learn from the decisions, and tag the open words again."""
    from workbench import retraining

    sources = common.sources([*(base or ()), *(more or ())])
    result = retraining.retrain(
        common.project(context), engine=engine, base=sources, progress=common.progress
    )
    common.print_json(result) if as_json else print(result)


@versions_app.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """Show the versions, with their accuracy on held-out decisions."""
    from workbench import versions

    common.print_records(
        versions.listed(common.project(context)), versions.Version._fields, as_json
    )


@versions_app.command()
def use(
    context: typer.Context,
    version: Annotated[
        str, typer.Argument(help="A number, shipped, shipped-markov, or a model's folder.")
    ],
) -> None:
    """Make a version the active one, and tag the open words with it."""
    from workbench import versions

    is_folder = not version.isdecimal() and Path(version, "card.json").exists()
    project = common.project(context, create=is_folder)
    name = versions.add(project, Path(version)) if is_folder else version
    versions.use(project, name, progress=common.progress)
    common.say(f"The active model is {name}.")


@versions_app.command()
def diff(
    context: typer.Context,
    before: Annotated[str, typer.Argument()] = "shipped",
    after: Annotated[str | None, typer.Argument()] = None,
    as_json: Json = False,
) -> None:
    """Show the open words that two versions read differently. The second is the active one by default."""
    from workbench import versions

    project = common.project(context)
    common.print_records(
        versions.differences(project, before, after or project.version),
        versions.Change._fields,
        as_json,
    )


@app.command()
def evaluate(
    context: typer.Context, gold: Files, engine: Engine = None, model: ModelFolder = None,
    conventions: Conventions = None, plot: Plot = None, as_json: Json = False,
    parse: Annotated[bool, typer.Option("--parse", help="Score heads and relations too.")] = False,
) -> None:  # fmt: skip
    """Score a model on a gold treebank."""
    from workbench import evaluation

    _check_plot(plot)
    sources = common.sources(gold)
    report = evaluation.evaluate(
        common.model(context, engine, model, conventions), sources, common.progress, parse=parse
    )
    common.report_problems(sources)
    if plot:
        evaluation.plot(report, plot)
    if as_json:
        return common.print_json(report)
    names = list(next(iter(report["by_work"].values())))
    groups = {"all": report, **report["by_word"], **report["by_work"]}
    for header, rows in (
        (
            ["", *names],
            [[group, *(figures[name] for name in names)] for group, figures in groups.items()],
        ),
        (["feature", "right"], report["by_feature"].items()),
        (["feature", "gold", "tagged as", "words"], report["confusions"]),
        (["confidence", "right"], report["calibration"]),
        (["% reviewed", "right"], report["review_curve"][:26:5]),
    ):
        common.print_table(header, rows)
        print()
    if "las" in report:
        print(f"Head right (UAS): {report['uas']}. Head and relation right (LAS): {report['las']}.")
    return None


@app.command()
def simulate(
    gold: Files,
    target: Annotated[float, typer.Option(min=0.5, max=1, help="Stop at this accuracy.")] = 0.99,
    retrain_every: Annotated[
        int, typer.Option(min=0, help="Decisions between retrainings; 0 for none.")
    ] = 1000,
    conventions: Conventions = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Replay review with a gold treebank as the annotator, and count the decisions it takes."""
    from workbench import simulation

    _check_plot(plot)
    result = simulation.simulate(
        common.sources(gold),
        target=target,
        retrain_every=retrain_every,
        conventions=conventions,
        progress=common.progress,
    )
    if plot:
        from workbench import charts

        curves = {
            order: [(p.decisions, 100 * p.accuracy) for p in curve]
            for order, curve in result.curves.items()
        }
        charts.save(plot, charts.lines(curves, "decisions", "lemma and tag right, %"))
    if as_json:
        return common.print_json({"needed": result.needed(), **common.plain(result)})
    rows = (
        (order, n, None if n is None else round(100 * n / result.words, 1))
        for order, n in result.needed().items()
    )
    return common.print_table(
        ("order", f"decisions to {100 * target:g}%", f"% of {result.words:,} words"), rows
    )


def _check_plot(path: Path | None) -> None:
    if path:
        from workbench import charts

        charts.check_path(path)
