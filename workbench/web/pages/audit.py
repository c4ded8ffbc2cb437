"""Measuring the corpus's accuracy, and finding verified words that are probably wrong."""

import streamlit as st

from lexica import tagset
from workbench.review import audit, queue
from workbench.service import Service
from workbench.team.people import Person
from workbench.web import parts


def show(service: Service, person: Person) -> None:
    project = service.project
    if not parts.live_texts(project):
        return parts.no_texts()
    view = st.segmented_control(
        "View",
        ["Random sample", "Doubtful decisions"],
        default="Random sample",
        label_visibility="collapsed",
    )
    if view == "Doubtful decisions":
        return _suspects(service)
    finding = audit.finding(project)
    if finding and finding.accuracy is None:
        parts.mount(
            "review",
            **parts.identity(project, person),
            selection={"kind": queue.AUDIT, "text": None, "query": ""},
        )
        st.button("Show the result", help="Once every word of the sample is checked.")
        st.caption(str(finding))
    elif finding:
        st.metric("Lemma and tag right", f"{finding.accuracy:.1%}")
        st.code(str(finding), None, wrap_lines=True)
    else:
        st.markdown(
            "The gauge is the tagger’s own estimate. "
            "For a figure to print, check a random sample of the unreviewed words."
        )
    with st.expander("Draw a new sample") if finding else st.container(), parts.mistakes_shown():
        size = st.number_input(
            "Words", 1, 10_000, audit.SIZE, 100, help="400 words give about ±2 points.", width=200
        )
        if st.button("Draw", type="primary"):
            audit.draw(project, size, by=person)
            st.rerun()
    return None


def _suspects(service: Service) -> None:
    suspects = audit.suspects(service.project)
    if not suspects:
        st.info("No verified word is strongly contradicted, by the model or by other decisions.")
        return
    rows = (
        (
            parts.link(f"{s.work} {s.citation}", "/read", word=s.word), parts.greek(s.form),
            *(f"{r.lemma}: {tagset.describe(r.tag)}" for r in (s.verified, s.suggested)), s.reason,
        )
        for s in suspects[:300]
    )  # fmt: skip
    parts.table(("Place", "Form", "Verified as", "Probably", "By"), rows)
