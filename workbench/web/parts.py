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
  const mounted = import(`${location.origin}/assets/${data.script}.js`).then(script => script.mount(parentElement, data));
  return () => mounted.then(unmount => unmount?.());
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
    target = 'target="_blank" rel="noreferrer"' if path.startswith("http") else 'target="_self"'
    return Markup(
        f'<a class="{kind}" href="{escape(address)}" {target}{" download" * path.startswith("/api")}>{escape(label)}</a>'
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]], kind: str = "") -> None:
    def cell(value: object) -> str:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return f'<td class="number">{value:,}</td>'
        return f"<td>{value if isinstance(value, Markup) else escape('' if value is None else str(value))}</td>"

    rows = list(rows)
    is_number = [any(type(row[at]) in (int, float) for row in rows) for at in range(len(header))]
    head = "".join(
        f'<th class="{"number" * number}">{escape(name)}</th>'
        for name, number in zip(header, is_number, strict=True)
    )
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    st.html(
        f'<div class="wb scrolling"><table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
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
