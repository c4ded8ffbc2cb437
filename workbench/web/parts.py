"""Pieces that several pages use. Whatever users wrote goes through here, and stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from corpora.formats import sheets
from corpora.store import texts
from corpora.store.tables import Text
from lexica.errors import InputError
from workbench.project import Project
from workbench.team.people import Person

_LOADER = """export default function ({ data, parentElement }) {
  import(`${location.origin}/assets/${data.script}.js`).then(script => script.mount(parentElement, data));
}"""


class Markup(str):
    """HTML of our own, which a table does not escape."""


def mount(script: str, **data: object) -> None:
    """Give a place on the page to one of the scripts in `assets`."""
    component = st.components.v2.component("workbench", js=_LOADER, isolate_styles=False)
    component(data={"script": script, **data}, key=script)


def identity(project: Project, person: Person) -> dict[str, object]:
    """Under which a browser keeps the decisions that it has not yet sent."""
    return {"owner": f"{project.setting('id')}/{person.name}", "role": person.role}


def literal(text: object) -> str:
    """Markdown that shows as the text itself."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"\\{sign[0]}", str(text)).replace("\n", "  \n")


def error(message: object) -> None:
    st.html(f'<div class="wb notice error" role="alert">{escape(str(message))}</div>')


@contextmanager
def mistakes_shown() -> Iterator[None]:
    """The rest of the page is still drawn."""
    try:
        yield
    except InputError as mistake:
        error(mistake)


def link(label: str, path: str, kind: str = "", **parameters: object) -> Markup:
    address = f"{path}?{urlencode(parameters, doseq=True)}" if parameters else path
    behaviour = 'target="_blank" rel="noreferrer"' if path.startswith("http") else 'target="_self"'
    behaviour += " download" * path.startswith("/api")
    return Markup(f'<a class="{kind}" href="{escape(address)}" {behaviour}>{escape(label)}</a>')


def download(label: str, route: str, **parameters: object) -> None:
    line(link(label, route, "button", **parameters))


def line(*pieces: object) -> None:
    st.html(f'<div class="wb">{" ".join(map(_html, pieces))}</div>')


def table(header: Sequence[str], rows: Iterable[Sequence[object]], kind: str = "") -> None:
    rows = list(rows)
    kinds = [
        "number" * any(type(row[at]) in (int, float) for row in rows) for at in range(len(header))
    ]

    def cells(tag: str, values: Sequence[object]) -> str:
        pairs = zip(kinds, values, strict=True)
        return "".join(f'<{tag} class="{kind}">{_html(value)}</{tag}>' for kind, value in pairs)

    body = "".join(f"<tr>{cells('td', row)}</tr>" for row in rows)
    content = f"<thead><tr>{cells('th', header)}</tr></thead><tbody>{body}</tbody>"
    st.html(f'<div class="wb scrolling"><table class="{kind}">{content}</table></div>')


def _html(value: object) -> str:
    if isinstance(value, Markup):
        return value
    return (
        f"{value:,}" if type(value) in (int, float) else escape("" if value is None else str(value))
    )


def greek(text: str) -> Markup:
    return Markup(f'<span lang="grc">{escape(text)}</span>')


def download_csv(header: Sequence[str], rows: Sequence[Sequence[object]], name: str) -> None:
    st.download_button(
        "Download all as CSV",
        lambda: "".join(sheets.write(header, rows)),
        f"{name}.csv",
        "text/csv",
        on_click="ignore",
    )


def live_texts(project: Project) -> dict[int, Text]:
    with project.database.reading() as transaction:
        return {text.id: text for text in texts.listed(transaction)}


def titled(text: Text) -> str:
    return ", ".join(filter(None, (text.author, text.title)))


def choose_text(
    listed: dict[int, Text], label: str = "Text", *, all_texts: bool = False, **options: Any
) -> int | None:
    """The address may name the text to start with."""
    ids: list[int | None] = [None] * all_texts + [*listed]
    asked = next(
        (at for at, number in enumerate(ids) if str(number) == st.query_params.get("text")), 0
    )
    titles = [titled(text) for text in listed.values()]
    names = {
        n: f"{title} ({listed[n].name})" if titles.count(title) > 1 else title
        for n, title in zip(listed, titles, strict=True)
    }
    chosen: int | None = st.selectbox(
        label, ids, asked, lambda number: names.get(number or 0, "All texts"), **options
    )
    return chosen


def no_texts() -> None:
    st.info("There is no text in this project yet.")
    st.page_link(st.session_state["pages"]["Texts"], label="Add a text →")
