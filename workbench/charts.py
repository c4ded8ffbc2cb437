"""Charts, for the pages and for files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import altair as alt
import pandas as pd

from lexica.errors import InputError

SUFFIXES = (".svg", ".png", ".pdf")
_MOST_POINTS = 400

Series = Mapping[str, Sequence[tuple[float, float]]]


def lines(series: Series, x: str, y: str, *, points: bool = False, title: str = "") -> alt.Chart:
    """Each line has a dash of its own as well as a colour."""
    rows = [
        (name, *point)
        for name, curve in series.items()
        for point in [*curve[:: len(curve) // _MOST_POINTS + 1], *curve[-1:]]
    ]
    legend = (
        alt.Legend(title=None, orient="bottom", labelLimit=300, columns=2)
        if len(series) > 1
        else None
    )
    chart: alt.Chart = (
        alt.Chart(
            pd.DataFrame(rows, columns=["series", "x", "y"]), title=title, width=420, height=280
        )
        .mark_line(point=points)
        .encode(
            alt.X("x:Q", title=x, scale=alt.Scale(zero=False)),
            alt.Y("y:Q", title=y, scale=alt.Scale(zero=False)),
            alt.Color("series:N", sort=list(series), legend=legend),
            alt.StrokeDash("series:N", sort=list(series), legend=legend),
        )
    )
    return chart


def bars(values: Mapping[str, float], x: str) -> alt.Chart:
    frame = pd.DataFrame(values.items(), columns=["name", "value"])
    chart: alt.Chart = (
        alt.Chart(frame, height=alt.Step(22))
        .mark_bar()
        .encode(
            alt.X("value:Q", title=x),
            alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=260)),
            tooltip=["name", "value"],
        )
    )
    return chart


def check_path(path: Path | None) -> None:
    if path and path.suffix not in SUFFIXES:
        raise InputError(f"{path}: a plot's name must end in one of {', '.join(SUFFIXES)}.")


def save(path: Path, *charts: alt.Chart) -> None:
    alt.hconcat(*charts).resolve_scale(color="independent", strokeDash="independent").save(path)
