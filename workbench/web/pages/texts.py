"""Adding, exporting and deleting texts."""

from textwrap import shorten

import streamlit as st

from corpora import formats
from corpora.document import SCHEMES
from corpora.formats.source import Source
from corpora.store import texts
from corpora.store.tables import Status, Text
from lexica.progress import Progress
from workbench import classing, editing, importing, naming, syntax, versions
from workbench.review import gauge
from workbench.service import Service
from workbench.team.people import Person, Role
from workbench.web import parts

_EXPORTS = {
    "conllu": "CoNLL-U", "treebank": "Treebank XML (Arethusa)", "tei": "TEI", "csv": "CSV (Excel)",
    "pyrrha": "TSV (Pyrrha)", "vertical": "Vertical (CWB, Sketch Engine)",
}  # fmt: skip
_LINES_SHOWN = 40


def show(service: Service, person: Person) -> None:
    listed, is_curator = parts.live_texts(service.project), person.is_at_least(Role.CURATOR)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.header("Texts", anchor=False)
        _list(service, listed) if listed else st.info("There is no text in this project yet.")
        if listed:
            _export(listed)
            _names(service, listed)
        if listed and is_curator:
            _describe(service, person, listed)
        if is_curator:
            _delete(service, person, listed)
    with right:
        if is_curator:
            _add(service, person)


def _list(service: Service, listed: dict[int, Text]) -> None:
    gauges = gauge.by_text(service.project)
    rows = (
        (
            parts.link(parts.titled(text), "/read", text=number),
            _classes(text),
            g.words,
            g.verified,
            round(100 * g.accuracy, 1),
            g.remaining,
        )
        for number, text in listed.items()
        if (g := gauges.get(number))
    )
    parts.table(("Text", "Genre and dialect", "Words", "Verified", "Right, %", "To review"), rows)


def _classes(text: Text) -> str:
    best = {row.scheme: row for row in reversed(classing.of_text(text))}
    return ", ".join(
        row.label + f"? ({row.probability:.0%})" * (scheme not in texts.given_classes(text))
        for scheme in SCHEMES
        if (row := best.get(scheme))
    )


def _names(service: Service, listed: dict[int, Text]) -> None:
    with st.expander("Index of names"):
        text = parts.choose_text(listed, all_texts=True, key="indexed")
        if st.button("List the names"):
            rows = naming.index(service.project, listed[text].name if text else None)
            parts.download_csv(naming.Name._fields, rows, "names")
            parts.table(
                ("Name", "Kind", "Occurrences", "Verified", "Where"),
                ((parts.greek(r.name), *r[1:4], shorten(r.citations, 120)) for r in rows[:300]),
            )


def _describe(service: Service, person: Person, listed: dict[int, Text]) -> None:
    project = service.project
    with st.expander("Genre, dialect and syntax"), parts.mistakes_shown():
        text = listed[parts.choose_text(listed, key="described") or 0]
        for scheme, column in zip(SCHEMES, st.columns(len(SCHEMES)), strict=True):
            given, key = texts.given_classes(text).get(scheme), f"{scheme} {text.id}"
            offered = classing.labels(scheme, listed.values())
            column.selectbox(
                scheme.capitalize(), offered, offered.index(given) if given else None, key=key,
                placeholder="As suggested", accept_new_options=True,
            )  # fmt: skip
        with st.container(horizontal=True):
            if st.button("Save the labels"):
                for scheme in SCHEMES:
                    value = st.session_state[f"{scheme} {text.id}"] or ""
                    classing.label(project, text.name, scheme, value, person)
                st.rerun()
            if st.button("Learn from my labels", help="Suggests them for the other texts."):
                service.start("Learning", lambda progress: _learn(service, person, progress))
            if st.button("Draft the syntax", help="Decisions and a file’s own trees stay."):
                service.start(
                    "Parsing",
                    lambda progress: (
                        f"Sentences parsed: {syntax.parse(project, [text.name], person, progress):,}."
                    ),
                )


def _learn(service: Service, person: Person, progress: Progress) -> str:
    return (
        f"Learned your labels of {' and '.join(classing.learn(service.project, person, progress))}."
    )


def _add(service: Service, person: Person) -> None:
    st.header("Add", anchor=False)
    with st.form("add", clear_on_submit=True, border=False):
        files = st.file_uploader(
            "Plain text, Beta Code, TEI, treebank XML, CoNLL-U, TSV or CSV",
            accept_multiple_files=True,
        )
        pasted = st.text_area("Or paste Greek or Beta Code", height=120)
        title = st.text_input("Title of the pasted text", max_chars=200)
        verified = st.checkbox("The files’ own lemmas and tags are verified")
        format_name = st.selectbox(
            "Format",
            [None, *formats.READERS],
            format_func=lambda name: name or "Tell from the file",
        )
        if not st.form_submit_button("Import and tag", type="primary"):
            return
    sources = [Source(file.name, file.getvalue()) for file in files]
    if pasted.strip():
        name = title.strip() or " ".join(pasted.split()[:5])[:60]
        sources.append(Source(f"{name.replace('/', '∕')}.txt", pasted.encode()))

    def work(progress: Progress) -> str:
        batch = importing.survey(
            sources, format_name, verified=verified, project=service.project, progress=progress
        )
        imported = importing.store(service.project, batch, who=person.name, progress=progress)
        lines = [
            *map(str, imported),
            *(f"No longer in the text: {' '.join(s)}" for text in imported for s in text.stranded),
        ]
        lines += [
            line for source in sources for line in (*source.report.problems, *source.report.lines())
        ]
        return "\n".join(
            lines[:_LINES_SHOWN]
            + [f"and {len(lines) - _LINES_SHOWN:,} more lines"] * (len(lines) > _LINES_SHOWN)
        )

    with parts.mistakes_shown():
        service.start("Import", work) if sources else parts.error("Choose a file, or paste a text.")


def _export(listed: dict[int, Text]) -> None:
    st.subheader("Export", anchor=False)
    first, second, third = st.columns([3, 3, 2], vertical_alignment="bottom")
    with first:
        text = parts.choose_text(listed, all_texts=True, key="exported")
    to = second.selectbox("As", list(_EXPORTS), format_func=_EXPORTS.__getitem__)
    with third:
        parts.download("Download", "/api/export", to=to, text=[listed[text].name] if text else [])


def _delete(service: Service, person: Person, listed: dict[int, Text]) -> None:
    project = service.project
    with project.database.reading() as transaction:
        deleted = texts.listed(transaction, Status.DELETED)
    if not listed and not deleted:
        return
    with st.expander("Delete a text, or bring one back"), parts.mistakes_shown():
        if listed and (text := parts.choose_text(listed, "Text to delete", key="deleted")):
            verified = gauge.measure(project, text).verified
            confirmed = not verified or st.checkbox(
                f"Yes, with its {verified:,} verified words", key=f"confirmed {text}"
            )
            if st.button("Delete", disabled=not confirmed):
                editing.delete(project, listed[text].name, confirmed=confirmed, by=person)
                st.rerun()
        for gone in deleted:
            if st.button(f"Bring back {parts.literal(gone.title)}", key=f"back {gone.id}"):
                editing.undelete(project, str(gone.id), person)
                service.start("Tagging", lambda progress: versions.mend(project, progress))
                st.rerun()
