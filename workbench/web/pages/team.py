"""Accounts, assignments, agreement and pace."""

from collections import Counter
from datetime import datetime, timedelta

import streamlit as st

from workbench import charts, settings
from workbench.project import Project
from workbench.review import gauge
from workbench.service import Service
from workbench.team import accounts, records, work
from workbench.team.people import Person, Role
from workbench.web import parts


def show(service: Service, person: Person) -> None:
    project, people = service.project, accounts.listed(service.project)
    views = {"Progress": _progress}
    if people and person.is_at_least(Role.CURATOR):
        views |= {"Assignments": _assignments, "Agreement": _agreement, "Revert": _revert}
    views["Accounts"] = _accounts
    chooser, corner = st.columns([3, 1], vertical_alignment="center")
    view = chooser.segmented_control(
        "View", list(views), default="Progress", label_visibility="collapsed"
    )
    if person.name:
        with corner:
            parts.mount("sign-out", name=person.name, role=person.role)
    views[view or "Progress"](project, person)


def _progress(project: Project, person: Person) -> None:
    if own := [task for task in work.tasks(project) if task.user == person.name]:
        parts.table(("Assigned to you", "From", "To"), (task[2:] for task in own))
    if not (days := records.pace(project)):
        st.info("Nobody has decided on a word yet.")
        return
    decisions: Counter[str] = Counter()
    minutes: dict[str, float] = {}
    for day in days:
        decisions[who := day.who or "owner"] += day.decisions
        minutes[who] = minutes.get(who, 0) + day.minutes
    gauges, listed = gauge.by_text(project), parts.live_texts(project)
    started = sorted((n for n in listed if n in gauges), key=lambda n: -gauges[n].verified)[:20]
    left, right = st.columns(2, gap="large")
    left.altair_chart(charts.bars(decisions, "decisions"), width="stretch")
    left.altair_chart(
        charts.bars(
            {who: round(n / max(minutes[who], 1), 1) for who, n in decisions.items()},
            "decisions a minute",
        ),
        width="stretch",
    )
    shares = {
        parts.titled(listed[n]): round(100 * gauges[n].verified / max(gauges[n].words, 1), 1)
        for n in started
    }
    right.altair_chart(charts.bars(shares, "verified, %"), width="stretch")
    with right:
        parts.table(
            ("Day", "Who", "Decisions", "Minutes"),
            ((d.day, d.who or "owner", d.decisions, round(d.minutes)) for d in days[::-1][:30]),
        )


def _assignments(project: Project, person: Person) -> None:
    if not (listed := parts.live_texts(project)):
        return parts.no_texts()
    with st.form("assign"), parts.mistakes_shown():
        who, what, start, end = st.columns([3, 4, 2, 2])
        name = who.selectbox("Person", [member.name for member in accounts.listed(project)])
        with what:
            text = parts.choose_text(listed)
        first, last = (
            start.text_input("From", help="A citation. Leave both empty for the whole text."),
            end.text_input("To"),
        )
        if st.form_submit_button("Assign", type="primary") and text:
            work.assign(project, name, listed[text].name, first.strip(), last.strip(), person)
    for task in work.tasks(project):
        about, action = st.columns([5, 1], vertical_alignment="center")
        about.text(f"{task.user}: {task.text} {'–'.join(filter(None, (task.first, task.last)))}")
        action.button(
            "Remove", f"remove {task.id}", on_click=work.unassign, args=(project, task.id, person)
        )
    with st.form("double"):
        share = st.number_input(
            "Words that two annotators answer blind, %",
            0,
            100,
            round(100 * settings.values(project)["double"]),
            width=320,
        )
        if st.form_submit_button("Save"):
            settings.change(project, "double", share / 100, person)
            st.toast("Saved.")
    return None


def _agreement(project: Project, person: Person) -> None:
    if not (rows := records.agreement(project, person)):
        st.info("No word has two blind answers yet. Ask for some under Assignments.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        parts.table(("Feature", "Pairs of answers", "Agreement, %", "Kappa"), rows)
    right.altair_chart(
        charts.bars({row.feature: row.percent for row in rows}, "agreement, %"), width="stretch"
    )


def _revert(project: Project, person: Person) -> None:
    st.session_state.setdefault("now", datetime.now().replace(minute=0) + timedelta(hours=1))
    with st.form("revert"):
        who, start, end = st.columns(3)
        name = who.selectbox(
            "Undo the work of", sorted({day.who for day in records.pace(project)} - {""})
        )
        since = start.datetime_input("From", st.session_state["now"] - timedelta(hours=2))
        until = end.datetime_input("To", st.session_state["now"])
        if st.form_submit_button("Revert") and name and since and until:
            st.success(
                f"Entries undone: {records.revert(project, name, since, until, person):,}. The log keeps them."
            )


def _accounts(project: Project, person: Person) -> None:
    left, right = st.columns(2, gap="large")
    if person.name:
        with right, st.form("password", clear_on_submit=True), parts.mistakes_shown():
            names = (
                [member.name for member in accounts.listed(project)]
                if person.role == Role.ADMIN
                else [person.name]
            )
            name, password = (
                st.selectbox("Account", names, names.index(person.name)),
                st.text_input("New password", type="password"),
            )
            if st.form_submit_button("Change the password") and password:
                accounts.change(project, name, password=password, by=person)
                st.success("Changed. Its owner must sign in again.")
    with left:
        if person.role == Role.ADMIN:
            _new_account(project, person)
            parts.download("Download a backup of the project", "/api/backup")
        if people := accounts.listed(project):
            parts.table(("Name", "Role"), people)


def _new_account(project: Project, person: Person) -> None:
    with st.form("account", clear_on_submit=True), parts.mistakes_shown():
        if not person.name:
            st.markdown(
                "Alone, you need no account. Once there is one, everybody signs in. The first is an admin."
            )
        name, password = st.text_input("Name"), st.text_input("Password", type="password")
        role = st.selectbox("Role", list(Role)) if person.name else Role.ADMIN
        if st.form_submit_button("Add the account", type="primary"):
            accounts.add(project, name.strip(), password, role, person)
            st.rerun()
