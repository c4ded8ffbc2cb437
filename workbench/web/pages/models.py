"""The project's models, and how they have learned."""

import streamlit as st

from lexica import tagset
from lexica.translation import CONVENTIONS, OURS, PERSEUS
from training import scoring
from workbench import charts, settings, versions
from workbench.project import Project
from workbench.review import audit
from workbench.service import Service
from workbench.team.people import Person
from workbench.versions import Version
from workbench.web import parts
from workbench.web.pages import review

_CONVENTIONS = {
    "glaux": "GLAUx",
    "agdt": "AGDT (Perseus, Arethusa)",
    "ud": "Universal Dependencies",
}


def show(service: Service, person: Person) -> None:
    project, listed = service.project, versions.listed(service.project)
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.header("Models", anchor=False)
        if st.button("Retrain now", type="primary"):
            review.retrain(service, person)
        for version in reversed(listed):
            _version(service, person, version)
        _changes(project, listed)
    with right:
        _settings(service, person)
        if tried := [version for version in listed if version.accuracy is not None]:
            st.subheader("Learning curve", anchor=False)
            curves = {
                "new version": [(v.decisions, v.accuracy or 0) for v in tried],
                "the one before": [(v.decisions, v.rival_accuracy or 0) for v in tried],
            }
            st.altair_chart(
                charts.lines(curves, "decisions", "held-out decisions right, %", points=True),
                width="stretch",
            )
        if confusions := scoring.confusions(
            (right.tag, given.tag) for right, given in audit.disagreements(project)
        ):
            st.subheader("Where the model differs from the decisions", anchor=False)
            parts.table(("Feature", "Decided", "Tagged as", "Words"), confusions[:15])


def _version(service: Service, person: Person, version: Version) -> None:
    about, action = st.container(border=True).columns([4, 1], vertical_alignment="center")
    name = (
        f"Version {version.name}"
        if version.name.isdecimal()
        else f"The {version.name.replace('-', ' ')} model"
    )
    lines = [f"**{name}** · {version.engine} · {_CONVENTIONS[version.conventions]}"]
    if version.decisions:
        lines.append(f"Learned from {version.decisions:,} decisions on {version.created[:10]}.")
    if version.accuracy is not None:
        lines.append(
            f"Right on {version.accuracy:.1f}% of {version.held_out:,} held-out decisions, "
            f"against {version.rival_accuracy:.1f}% before."
        )
    about.markdown("  \n".join(lines))
    if version.is_active:
        action.markdown("✓ Active")
    elif action.button("Use this", f"use {version.name}"):
        with parts.mistakes_shown():
            service.start(
                "Changing the model",
                lambda progress: versions.use(service.project, version.name, person, progress),
            )


def _changes(project: Project, listed: list[Version]) -> None:
    others = [version.name for version in reversed(listed) if not version.is_active]
    if not others:
        return
    st.subheader("Words whose reading changed", anchor=False)
    choice, go = st.columns([3, 2], vertical_alignment="bottom")
    other = choice.selectbox("Between the active model and", others)
    if go.button("Compare"):
        with st.spinner("Tagging with both…"):
            changes = versions.differences(project, other, project.version)
        st.caption(f"{len(changes):,} open words differ in the first 10,000 sentences.")
        rows = (
            (
                f"{c.work} {c.citation}",
                parts.greek(c.form),
                *(f"{r.lemma}: {tagset.describe(r.tag)}" for r in (c.before, c.after)),
            )
            for c in changes[:300]
        )
        parts.table(("Place", "Form", other, "Active"), rows)


def _settings(service: Service, person: Person) -> None:
    project, values = service.project, settings.values(service.project)
    with st.form("settings"), parts.mistakes_shown():
        every = st.number_input(
            "Retrain by itself after so many decisions (0: never)",
            0,
            1_000_000,
            int(values["retrain_every"]),
            250,
        )
        current = project.conventions()
        conventions = st.selectbox(
            "Conventions",
            offered := [name for name in CONVENTIONS if name in (current, OURS, PERSEUS)],
            offered.index(current),
            _CONVENTIONS.__getitem__,
            help="Changing them goes back to the shipped model. Decisions stay as they are.",
        )
        if st.form_submit_button("Save"):
            settings.change(project, "retrain_every", every, person)
            if conventions != current:
                service.start(
                    "Changing the conventions",
                    lambda progress: versions.set_conventions(
                        project, conventions, person, progress
                    ),
                )
