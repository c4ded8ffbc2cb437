"""The queue of doubtful words. The work itself is done by `assets/review.js`."""

import streamlit as st

from workbench import retraining
from workbench.review import queue
from workbench.service import Service
from workbench.team.people import Person, Role
from workbench.web import parts

_QUEUES = {
    queue.OPEN: "Open words",
    queue.SKIPPED: "Words I skipped",
    queue.CURATOR: "Flagged and disputed",
}


def show(service: Service, person: Person) -> None:
    project = service.project
    if not (listed := parts.live_texts(project)):
        return parts.no_texts()
    is_curator = person.is_at_least(Role.CURATOR)
    of_text, of_kind, _, last = st.columns([4, 3, 2, 2], vertical_alignment="bottom")
    with of_text:
        text = parts.choose_text(listed, all_texts=True, label_visibility="collapsed")
    kinds = [kind for kind in _QUEUES if is_curator or kind != queue.CURATOR]
    kind = of_kind.selectbox(
        "Queue", kinds, format_func=_QUEUES.__getitem__, label_visibility="collapsed"
    )
    if is_curator and last.button(
        "Retrain", width="stretch", help="Learn from the decisions, and tag the open words again."
    ):
        retrain(service, person)
    if query := st.query_params.get("query", ""):
        parts.line(
            "Only the hits of",
            parts.link(query, "/search", q=query),
            "·",
            parts.link("Review all words", "/"),
        )
    return parts.mount(
        "review",
        **parts.identity(project, person),
        selection={"kind": kind, "text": text, "query": query},
    )


def retrain(service: Service, person: Person) -> None:
    with parts.mistakes_shown():
        service.start(
            "Retraining",
            lambda progress: retraining.retrain(service.project, by=person, progress=progress),
        )
