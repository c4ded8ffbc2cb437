"""Commands that question the corpus."""

from typing import Annotated

import typer

from workbench.cli import common
from workbench.cli.common import Csv, Json, Output

app = typer.Typer()
_LINES = 50
_CONTEXT = 45


@app.command()
def search(
    context: typer.Context,
    query: Annotated[
        str, typer.Argument(help='A word, a phrase, or a query such as [lemma="λόγος"].')
    ],
    count: Annotated[bool, typer.Option("--count", help="Print the number of hits alone.")] = False,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="Count the hits by a field.")
    ] = None,
    collocations: Annotated[
        bool, typer.Option("--collocations", help="List the lemmas near the hits.")
    ] = False,
    sort: Annotated[str, typer.Option(help="text, left, match, right or confidence.")] = "text",
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit", "-n", min=0, help="How many lines. On a terminal 50, and otherwise all."
        ),
    ] = None,
    runner_up: Annotated[
        bool, typer.Option("--runner-up", help="Open words also match by their second reading.")
    ] = False,
    output: Output = None,
    csv: Csv = False,
    as_json: Json = False,
) -> None:
    """Search the project."""
    import sys

    from corpora.search.hits import Collocate, Frequency, Line, for_spreadsheet

    hits = common.project(context).search(query, runner_up=runner_up)
    if caveat := hits.caveat:
        common.say(caveat)
    if count:
        return common.print_json(hits.count()) if as_json else print(len(hits))
    if by:
        return common.show(
            hits.frequencies(by)[:limit], (by, *Frequency._fields[1:]), output, csv, as_json
        )
    if collocations:
        return common.show(hits.collocations()[:limit], Collocate._fields, output, csv, as_json)
    if output or csv:
        return common.show(
            map(for_spreadsheet, hits.concordance(sort, limit=limit)),
            Line._fields,
            output,
            True,
            False,
        )
    if as_json:
        return common.print_json(list(hits.concordance(sort, limit=limit)))
    lines = hits.concordance(sort, limit=_LINES if limit is None and sys.stdout.isatty() else limit)
    rows = [
        (
            f"{n.work} {n.citation}",
            n.left[-_CONTEXT:],
            n.match,
            n.right[:_CONTEXT],
            "✓" if n.verified else f"{n.confidence:.0%}",
            str(n.word),
        )
        for n in lines
    ]
    if rows:
        common.print_table(
            ("place", "left", "match", "right", "sure", "word"),
            rows,
            right=["left", "sure", "word"],
        )
    return common.say(
        f"{hits.count()}" + f" The first {len(rows):,} are shown." * (len(rows) < len(hits))
    )


@app.command()
def vocabulary(
    context: typer.Context,
    text: str,
    first: Annotated[str, typer.Argument(help="The citation at which the passage starts.")] = "",
    last: Annotated[
        str | None, typer.Argument(help="Where it ends; by default, with the first.")
    ] = None,
    output: Output = None,
    csv: Csv = False,
    as_json: Json = False,
) -> None:
    """List the lemmas of a text or a passage, with their glosses."""
    from workbench import lookups

    rows = lookups.vocabulary(common.project(context), text, first, last or first)
    common.show(rows, lookups.Vocable._fields, output, csv, as_json)
