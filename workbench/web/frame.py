"""What is around every page: the navigation, and the state of the background job."""

import time
from functools import partial
from html import escape

import streamlit as st

from lexica.errors import InputError
from workbench.service import Service
from workbench.team import accounts
from workbench.team.people import Role
from workbench.web import guard, parts
from workbench.web.pages import audit, lexicon, models, read, review, search, team, texts

_PAGES = (
    ("Review", review, Role.ANNOTATOR),
    ("Read", read, Role.ANNOTATOR),
    ("Search", search, Role.ANNOTATOR),
    ("Texts", texts, Role.ANNOTATOR),
    ("Lexicon", lexicon, Role.ANNOTATOR),
    ("Models", models, Role.CURATOR),
    ("Audit", audit, Role.CURATOR),
    ("Team", team, Role.ANNOTATOR),
)
_RESULT_SECONDS = 45


def show(service: Service) -> None:
    st.set_page_config("Greek Workbench", "/assets/icon.svg", layout="wide")
    parts.mount("style")
    person = accounts.identify(
        service.project, st.context.cookies.get(guard.cookie_name(service.project))
    )
    if not person:
        st.html(
            f'<p>This project has accounts. <a href="{guard.SIGN_IN}" target="_self">Sign in</a> to go on.</p>'
        )
        return
    pages = {
        title: st.Page(
            partial(module.show, service, person),
            title=title,
            url_path=title.lower(),
            default=module is review,
        )
        for title, module, role in _PAGES
        if person.is_at_least(role)
    }
    st.session_state["pages"] = pages
    page = st.navigation(list(pages.values()), position="top")
    place = st.container()
    try:
        page.run()
    except InputError as error:
        parts.error(error)
    is_running = bool(service.job and not service.job.ended)
    with place:
        st.fragment(_job, run_every=0.5 if is_running else None)(service, is_running)


def explain(error: Exception) -> bool:
    """A fault of ours is logged in the terminal, and people are told what that means for them."""
    parts.error(
        error
        if isinstance(error, InputError)
        else "Something went wrong. No decision is lost. The terminal that runs the workbench has the details."
    )
    return True


def _job(service: Service, was_running: bool) -> None:
    job = service.job
    if not job:
        return
    if not job.ended:
        st.progress(job.share, f"{job.name}: {job.stage.lower()}… You can go on working.")
    elif was_running:
        st.rerun()
    elif time.time() - job.ended < _RESULT_SECONDS and job.error:
        parts.error(job.error)
    elif time.time() - job.ended < _RESULT_SECONDS and job.result:
        st.html(f'<div class="wb notice" role="status">{escape(job.result)}</div>')
