"""Concordances, frequencies, collocations and vocabulary lists."""

import re

import streamlit as st

from corpora.search.hits import ORDERS, RELATIVE, Collocate, Frequency, Hits
from corpora.search.query import FIELDS
from corpora.store.tables import Text
from lexica.tagset import Tagset
from workbench import charts, lookups
from workbench.project import Project
from workbench.service import Service
from workbench.team.people import Person
from workbench.web import parts

_LINES = 50
_EXAMPLES = {
    "Every form of a word": '[lemma="λόγος"]',
    "The optative with ἄν": '[mood="optative"] []{0,3} [lemma="ἄν"]',
    "Genitive participles": '[mood="participle" & case="genitive"]',
    "An adjective that agrees with the next noun": (
        'a:[pos="adjective"] b:[pos="noun"] :: a.case = b.case & a.number = b.number'
    ),
    "Subjects of λέγω": '[relation="SBJ" & head.lemma="λέγω"]',
    "Names of places": '[entity="place"]',
    "Forms in -ικός, whatever their accents": '[form=".*ικος" %d]',
}
_ORDERS = {
    "text": "Order of the text",
    "left": "Left context",
    "match": "Match",
    "right": "Right context",
    "confidence": "Least sure first",
}


def show(service: Service, person: Person) -> None:
    if not (listed := parts.live_texts(service.project)):
        return parts.no_texts()
    st.session_state.setdefault("query", st.query_params.get("q", ""))
    box, option = st.columns([4, 1], vertical_alignment="center")
    query = box.text_input(
        "Query",
        key="query",
        placeholder='A word, a phrase, or [lemma="λόγος"]. Beta Code works too.',
        label_visibility="collapsed",
    )
    runner_up = option.checkbox(
        "Second readings too", help="Also find open words whose runner-up reading matches."
    )
    st.query_params.from_dict({"q": query} if query else {})
    with st.expander("Build a query"):
        _builder(service.project.tagset())
    if not query.strip():
        parts.table(
            ("For example", ""),
            (
                (name, parts.link(example, "/search", q=example))
                for name, example in _EXAMPLES.items()
            ),
        )
        return _vocabulary(service.project, listed)
    hits = service.project.search(query, runner_up=runner_up)
    review = (
        parts.link("Review the machine-tagged hits", "/", query=query)
        if hits.count().machine
        else ""
    )
    parts.line(hits.count(), review)
    if caveat := hits.caveat:
        st.caption(caveat)
    if not hits:
        return None
    view = st.segmented_control(
        "View",
        ["Concordance", "Frequencies", "Collocations"],
        default="Concordance",
        label_visibility="collapsed",
    )
    if view == "Frequencies":
        return _frequencies(hits)
    return _collocations(hits) if view == "Collocations" else _concordance(hits, query, runner_up)


def _builder(tagset: Tagset) -> None:
    count = st.number_input("Words", 1, 4, width=160)
    tokens = []
    for at, column in enumerate(st.columns(max(count, 2))[:count]):
        with column:
            gap = (
                st.number_input("Words that may come before it", 0, 20, key=f"gap {at}")
                if at
                else 0
            )
            values = {
                name: st.text_input(name.capitalize(), key=f"{name} {at}").strip()
                for name in ("lemma", "form")
            }
            features = [
                f"{name.lower()}: {word}"
                for name, words in tagset.features.items()
                for word in words.values()
            ]
            for chosen in st.multiselect(
                "Grammar",
                features,
                key=f"grammar {at}",
                placeholder="Such as optative, or genitive",
            ):
                name, _, word = chosen.partition(": ")
                values[name] = f"{values[name]}|{word}" if name in values else word
        conditions = " & ".join(
            f'{name}="{re.sub(chr(34), "", value)}"' for name, value in values.items() if value
        )
        tokens += [f"[]{{0,{gap}}}"] * bool(gap) + [f"[{conditions}]"]
    built = " ".join(tokens)
    st.code(built, None)
    st.button("Search", type="primary", on_click=st.session_state.update, args=[{"query": built}])


def _concordance(hits: Hits, query: str, runner_up: bool) -> None:
    first, second, _, last = st.columns([3, 2, 4, 3], vertical_alignment="bottom")
    order = first.selectbox("Sort by", ORDERS, format_func=_ORDERS.__getitem__)
    pages = -(-len(hits) // _LINES)
    page = second.number_input(f"Page (of {pages:,})", 1, pages, key=f"page {query}")
    with last:
        parts.download(
            "Download all as CSV", "/api/search.csv", query=query, sort=order, runner_up=runner_up
        )
    rows = (
        (
            parts.link(f"{line.work} {line.citation}", "/read", word=line.word),
            *map(parts.greek, (line.left, line.match, line.right)),
            "✓ verified" if line.verified else f"{min(line.confidence, 0.99):.0%}",
        )
        for line in hits.concordance(order, (page - 1) * _LINES, _LINES)
    )  # fmt: skip
    parts.table(("Place", "", "Match", "", "Sure"), rows, "concordance")


def _frequencies(hits: Hits) -> None:
    field = st.selectbox("Of the first word’s", FIELDS, FIELDS.index("work"), width=240)
    rows, is_relative = hits.frequencies(field), field in RELATIVE
    left, right = st.columns([3, 2], gap="large")
    with left:
        parts.table(
            (
                field.capitalize(),
                "Hits",
                "Verified",
                "Machine",
                "Expected true",
                "Per 10,000 words",
            ),
            rows[:200],
        )
        parts.download_csv(Frequency._fields, rows, "frequencies")
    values = {row.value or "none": row.per_10000 if is_relative else row.hits for row in rows[:20]}
    right.altair_chart(charts.bars(values, "per 10,000 words" if is_relative else "hits"))


def _collocations(hits: Hits) -> None:
    rows = hits.collocations(st.slider("Words on each side", 1, 10, 5, width=240))
    if not rows:
        st.info("No lemma comes near the hits twice.")
        return
    parts.table(
        ("Lemma", "Near the hits", "In the corpus", "logDice"),
        ((parts.greek(r[0]), *r[1:]) for r in rows[:100]),
    )
    parts.download_csv(Collocate._fields, rows, "collocations")


def _vocabulary(project: Project, listed: dict[int, Text]) -> None:
    st.subheader("Vocabulary of a passage", anchor=False)
    of_text, of_first, of_last, go = st.columns([4, 2, 2, 2], vertical_alignment="bottom")
    with of_text:
        text = parts.choose_text(listed)
    first, last = of_first.text_input("From"), of_last.text_input("To")
    if go.button("List the words") and text:
        rows = lookups.vocabulary(project, listed[text].name, first, last)
        parts.download_csv(lookups.Vocable._fields, rows, "vocabulary")
        parts.table(
            ("Lemma", "Occurrences", "Verified", "Gloss"),
            ((parts.greek(r[0]), *r[1:]) for r in rows[:1000]),
        )
