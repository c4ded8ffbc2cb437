"""How far a project is."""

from dataclasses import asdict
from typing import Any

from corpora.store import texts
from workbench.project import Project
from workbench.review import gauge


def of(project: Project) -> dict[str, Any]:
    gauges = gauge.by_text(project)
    with project.database.reading() as transaction:
        listed = [
            {
                "id": t.id,
                "name": t.name,
                "title": t.title,
                "author": t.author,
                **asdict(gauges[t.id]),
            }
            for t in texts.listed(transaction)
            if t.id in gauges
        ]
    return {
        **asdict(gauge.measure(project)),
        "model": project.version,
        "conventions": project.conventions(),
        "texts": listed,
    }
