"""Looking words up, their paradigms, and the project's own words."""

from functools import partial
from html import escape

import streamlit as st

from corpora.document import KINDS
from corpora.formats.source import Source
from lexica import betacode, paradigms, tagset
from lexica.progress import Progress
from lexica.readings import Entry, dialect_names
from training.names import NO_NAME
from workbench import glossary, lexicon_editing, lookups, naming, similarity
from workbench.project import Project
from workbench.service import Service
from workbench.team.people import Person, Role
from workbench.web import parts


def show(service: Service, person: Person) -> None:
    views = {"Look up": _look_up, "Unknown words": _unknown}
    if person.is_at_least(Role.CURATOR):
        views["This project’s own"] = _own
        views["Gazetteer"] = _gazetteer
    view = st.segmented_control(
        "View", list(views), default="Look up", label_visibility="collapsed"
    )
    views[view or "Look up"](service, person)


def _look_up(service: Service, person: Person) -> None:
    project = service.project
    typed = st.text_input(
        "A form or a lemma, in Greek or Beta Code", st.query_params.get("word", ""), 80, width=420
    ).strip()
    if not typed:
        return
    form = betacode.as_greek(typed)
    entries = project.lookup(form).entries
    glosses = project.glosses([entry.lemma for entry in entries])
    rows = [
        (
            parts.link(e.lemma, glossary.logeion(e.lemma), "lemma"), tagset.describe(e.tag), e.source, e.occurrences,
            " ".join(dialect_names(e.dialects)), glosses[e.lemma],
        )
        for e in entries
    ]  # fmt: skip
    parts.table(
        ("Lemma (on Logeion)", "Reading", "Source", "Occurrences", "Dialects", "Gloss"), rows
    ) if rows else st.info("This has no reading.")
    if entries and person.is_at_least(Role.CURATOR):
        _hide(project, person, form, entries)
    _similar(service, person, form)
    lexicon = project.lexicon()
    lemmas = [
        lemma
        for lemma in dict.fromkeys([lookups.lemma(typed), *(e.lemma for e in entries)])
        if paradigms.usual(lexicon.forms(lemma))
    ]
    if lemmas and (lemma := st.selectbox("Paradigm of", lemmas, width=420)):
        _paradigm(paradigms.paradigm(lexicon, lemma))


def _similar(service: Service, person: Person, form: str) -> None:
    project = service.project
    if is_ready := similarity.has_vectors(project):
        words = similarity.similar(project, form)
        parts.line(
            "Similar words:",
            *(parts.link(w.form, "/lexicon", "lemma similar", word=w.form) for w in words),
        )
    label = "Learn similar words again" if is_ready else "Learn similar words from the texts"
    if person.is_at_least(Role.CURATOR) and st.button(label):
        service.start(
            "Learning word vectors",
            partial(_learn_vectors, project, person),
        )


def _learn_vectors(project: Project, person: Person, progress: Progress) -> str:
    count = len(similarity.learn(project, person, progress).keys)
    return f"{count:,} words have vectors. Below 100,000 words of text they say little."


def _gazetteer(service: Service, person: Person) -> None:
    project, kinds = service.project, KINDS | {NO_NAME: "no name"}
    st.caption("What a lemma always names in this project. Decisions on single words go before it.")
    left, right = st.columns(2, gap="large")
    with left, st.form("name", clear_on_submit=True), parts.mistakes_shown():
        lemma = st.text_input("Lemma, in Greek or Beta Code", max_chars=80)
        kind = st.radio("It names a", list(kinds), format_func=kinds.__getitem__, horizontal=True)
        if st.form_submit_button("Add to the gazetteer", type="primary"):
            st.toast(f"Sentences that have it: {naming.enter(project, lemma, kind, person):,}.")
    with right:
        if entries := naming.gazetteer(project):
            chosen = st.selectbox(
                "Entry", list(entries), format_func=lambda e: f"{e}: {kinds[entries[e]]}"
            )
            if st.button("Take it back"):
                naming.enter(project, chosen, None, person)
                st.rerun()


def _hide(project: Project, person: Person, form: str, entries: list[Entry]) -> None:
    with st.popover("Hide a reading"):
        entry = st.selectbox(
            "Reading",
            entries,
            format_func=lambda e: f"{e.lemma}: {tagset.describe(e.tag)}",
            width=480,
        )
        if st.button("Hide"):
            lexicon_editing.hide(project, form, entry.lemma, entry.tag, person)
            st.rerun()


def _paradigm(tables: list[paradigms.Table]) -> None:
    every_dialect = st.checkbox("Other dialects too")
    st.caption(
        r"A number is how often the treebanks have the form there. Forms with \* are generated."
    )

    def cell(forms: list[paradigms.Form]) -> parts.Markup:
        return parts.Markup(
            "<br>".join(
                f"{parts.greek(f.form)} <small>{f.occurrences:,} {escape(' '.join(f.dialects))}</small>"
                if f.occurrences
                else f'<span class="generated">*{parts.greek(f.form)}</span>'
                for f in forms
                if every_dialect or not f.dialects
            )
        )

    for table in tables:
        rows = [(name, *map(cell, cells)) for name, cells in table.rows.items()]
        if rows := [row for row in rows if any(row[1:])]:
            parts.table((table.title.capitalize(), *table.columns), rows, "paradigm")


def _unknown(service: Service, person: Person) -> None:
    with st.spinner("Guessing…"):
        unknown = lexicon_editing.unknown_words(service.project)
    st.caption(
        "Words that no known lemma explains, the most frequent first. Accepting a lemma makes all its forms known."
        if unknown
        else "The lexicon explains every word of the project."
    )
    for word in unknown:
        first, *others = st.columns([2, 3, 3, 3], vertical_alignment="center")
        first.html(
            f'<span class="wb">{parts.greek(word.form)} <small>×{word.occurrences:,}</small></span>'
        )
        for column, guess in zip(others, word.guesses, strict=False):
            kind = tagset.words(guess.tags[0])
            gender = kind.get("gender", "") if kind["pos"] == "noun" else ""
            label = parts.literal(
                f"{guess.stem.lemma} · {gender} {kind['pos']} · {guess.probability:.0%}"
            )
            if column.button(
                label,
                f"{word.form} {guess.stem.lemma}",
                disabled=not person.is_at_least(Role.CURATOR),
                width="stretch",
            ):
                with st.spinner("Tagging its forms again…"):
                    count = lexicon_editing.accept(service.project, word.form, guess, person)
                st.toast(parts.literal(f"{guess.stem.lemma} is now known, with {count} forms."))
                st.rerun()


def _own(service: Service, person: Person) -> None:
    project = service.project
    left, right = st.columns(2, gap="large")
    with left, st.form("reading", clear_on_submit=True), parts.mistakes_shown():
        form, lemma = (
            st.text_input("Form"),
            st.text_input("Lemma", help="A digit keeps homonyms apart: δέω1, δέω2."),
        )
        tags = project.tags()
        tag = st.selectbox(
            "Reading",
            tags,
            None,
            tagset.describe,
            placeholder="Type, as in: noun masculine genitive",
        )
        gloss = st.text_input("Gloss, if you like")
        if st.form_submit_button("Add the reading", type="primary"):
            lexicon_editing.add(
                project, form, lemma, tag or "", gloss, person
            ) if tag else parts.error("Choose a reading.")
    with right, st.form("lists", clear_on_submit=True), parts.mistakes_shown():
        files = st.file_uploader(
            "Morpheus’s output, a TreeTagger lexicon, a table of readings, or glosses",
            accept_multiple_files=True,
        )
        if st.form_submit_button("Import") and files:
            sources = [Source(file.name, file.getvalue()) for file in files]
            service.start(
                "Import",
                lambda _: "Imported {:,} new readings and {:,} glosses.".format(
                    *lexicon_editing.load(project, lexicon_editing.read_lists(sources), person)
                ),
            )
    additions = project.additions()
    own = {(key, entry.reading): "added" for key, entry in additions.entries} | dict.fromkeys(
        sorted(additions.hidden), "hidden"
    )
    if own:
        lemma = st.selectbox(
            "Added and hidden readings of", sorted({reading.lemma for _, reading in own}), width=420
        )
        pairs = [pair for pair in own if pair[1].lemma == lemma]
        parts.table(
            ("Form", "Reading", ""),
            ((parts.greek(key), tagset.describe(r.tag), own[key, r]) for key, r in pairs),
        )
        if st.button("Take these back"):
            lexicon_editing.forget(project, pairs, person)
            st.rerun()
