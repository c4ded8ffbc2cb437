"""Commands for reviewing from a script."""

from typing import Annotated

import typer

from lexica.errors import InputError
from workbench.cli import common
from workbench.cli.common import Json

app = typer.Typer()
_CHOICES_SHOWN = 4

As = Annotated[str | None, typer.Option("--as", metavar="NAME", help="The account to act for.")]


@app.command()
def queue(
    context: typer.Context,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=1, max=100_000, help="How many words.")
    ] = 10,
    text: Annotated[str | None, typer.Option(help="Only this text.")] = None,
    query: Annotated[str, typer.Option(help="Only the hits of this search.")] = "",
    kind: Annotated[
        str, typer.Option(help="open, skipped, curator (flagged and disputed) or audit.")
    ] = "open",
    user: As = None,
    as_json: Json = False,
) -> None:
    """Show the next words to review."""
    from workbench.review import items
    from workbench.review import queue as queues
    from workbench.team import accounts

    project = common.project(context)
    person = accounts.acting(project, user)
    selection = queues.Selection(kind, project.text_id(text) if text else None, query)
    found = items.items(project, queues.next_words(project, limit, selection, person), person)
    if as_json:
        return common.print_json(found)
    for item in found:
        line = " ".join(f"{item.before[-45:]}⟦{item.printed}⟧{item.after[:45]}".split())
        print(
            f"word {item.id}  {item.work} {item.citation}\n  {line}",
            *(f"  {note}" for note in item.notes),
            sep="\n",
        )
        for number, choice in enumerate(item.choices[:_CHOICES_SHOWN], 1):
            print(
                f"  {number} {choice.probability or 0:4.0%}  {choice.lemma}  {choice.tag}  {choice.description}"
            )
    return None if found else common.say("There are no such words to review.")


@app.command()
def decide(
    context: typer.Context,
    word: Annotated[
        int | None,
        typer.Argument(min=1, max=2**62, help="The word's id, from `queue` or `search`."),
    ] = None,
    lemma: Annotated[str | None, typer.Argument(help="In Greek or Beta Code.")] = None,
    tag: Annotated[str | None, typer.Argument(help="Such as n-s---mn-.")] = None,
    choice: Annotated[
        int | None, typer.Option(min=1, help="Take the reading with this number in `queue`.")
    ] = None,
    flag: Annotated[
        str | None, typer.Option(metavar="COMMENT", help="Flag the word instead.")
    ] = None,
    head: Annotated[
        int | None, typer.Option(min=0, max=2**62, help="The id of its head, or 0 for a root.")
    ] = None,
    relation: Annotated[str, typer.Option(help="With --head: such as SBJ.")] = "",
    entity: Annotated[
        str | None, typer.Option(help="Its part in a name, such as B-PERS or I-LOC; O for none.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back your latest decision.")] = False,
    user: As = None,
) -> None:
    """Record a decision. With the word alone, the tagger's reading is accepted."""
    from corpora.store.tables import Action, How
    from lexica.readings import Reading
    from workbench.review import deciding, items
    from workbench.review.acts import Act
    from workbench.team import accounts

    project = common.project(context)
    person = accounts.acting(project, user)
    if undo:
        deciding.decide(
            project, [Act(Action.UNDO, undoes=deciding.last_act(project, person))], person
        )
        return common.say("Your latest decision is undone.")
    if not word or bool(lemma) != bool(tag):
        raise InputError("Give a word's id, with both a lemma and a tag or with neither.")
    if not (found := items.items(project, [word], person)):
        raise InputError(f"There is no word {word} in this project. `queue` shows ids.")
    if flag is not None:
        deciding.decide(project, [Act(Action.FLAG, [word], comment=flag)], person)
        return common.say(f"{found[0].form} is flagged.")
    if head is not None or relation or entity is not None:
        if lemma or choice or (head is None) == bool(relation) or (relation and entity):
            raise InputError("Give a reading, or --head with --relation, or --entity.")
        arcs = [] if head is None else [(head, relation)]
        entities = [] if entity is None else [entity.upper().removeprefix("O")]
        deciding.decide(project, [Act(Action.DECIDE, [word], arcs=arcs, entities=entities)], person)
        return common.say(f"{found[0].form}: {relation or entity}")
    if (choice or 1) > len(found[0].choices):
        raise InputError(f"{found[0].form} has {len(found[0].choices)} readings to choose from.")
    chosen = found[0].choices[(choice or 1) - 1]
    reading = deciding.checked(lemma, tag) if lemma and tag else Reading(chosen.lemma, chosen.tag)
    deciding.decide(
        project, [Act(Action.DECIDE, [word], [reading], How.TYPED if lemma else How.CHOSEN)], person
    )
    return common.say(f"{found[0].form}: {reading.lemma} {reading.tag}")


@app.command()
def history(
    context: typer.Context,
    word: Annotated[int, typer.Argument(min=1, max=2**62)],
    as_json: Json = False,
) -> None:
    """Show all that was decided about a word."""
    from workbench.team import records

    common.print_records(
        records.history(common.project(context), word), records.Event._fields, as_json
    )


@app.command()
def audit(
    context: typer.Context,
    draw: Annotated[
        int | None,
        typer.Option(min=1, metavar="SIZE", help="Draw a new sample, even if there is one."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Makes the sample repeatable.")] = None,
    suspects: Annotated[
        bool, typer.Option("--suspects", help="List the verified words that are probably wrong.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure the corpus's accuracy on a random sample. The first call draws 400 words."""
    from workbench.review import audit as audits

    project = common.project(context)
    if suspects:
        return common.print_records(audits.suspects(project), audits.Suspect._fields, as_json)
    if draw or not audits.finding(project):
        audits.draw(project, draw or audits.SIZE, seed)
    finding = audits.finding(project)
    common.print_json(finding) if as_json else print(finding)
    if finding and finding.accuracy is None:
        common.say(
            "Check them on the Audit page, or with `queue --kind audit` and `decide`. Then run `audit` again."
        )
    return None
