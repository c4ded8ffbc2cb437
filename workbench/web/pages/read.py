"""The running text. The work itself is done by `assets/read.js`."""

import streamlit as st

from workbench.service import Service
from workbench.team.people import Person
from workbench.web import parts


def show(service: Service, person: Person) -> None:
    if not (listed := parts.live_texts(service.project)):
        return parts.no_texts()
    word = None
    if (asked := st.query_params.get("word", ""))[:15].isdecimal():
        with service.project.database.reading() as transaction:
            word = int(asked[:15])
            st.query_params["text"] = (
                transaction.value("SELECT text_id FROM word WHERE id = ?", word) or ""
            )
    with st.columns([4, 7])[0]:
        text = parts.choose_text(listed, label_visibility="collapsed")
    return parts.mount("read", **parts.identity(service.project, person), text=text, word=word)
