"""Names: span F1 by class, beside the gazetteer alone. `dev` has labels that a model made."""

import csv
import lzma
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks import common
from corpora.document import KINDS, Sentence, Word
from training import models, names
from training.names import learning

Labelled = list[tuple[list[str], list[str]]]


def test_set(data: Path) -> Labelled:
    """A sentence ends at a stop or where the file passes to another work."""
    with lzma.open(data / "entities" / "glaux-test.csv.xz", "rt", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["word_id"]]
    sentences: Labelled = []
    for _, of_work in groupby(rows, lambda row: row["doc"]):
        sentences.append(([], []))
        for row in of_work:
            sentences[-1][0].append(row["token"] or ",")
            sentences[-1][1].append(row["final_ent"])
            if row["token"] in (".", "·", ";", "\u0387", "\u037e"):
                sentences.append(([], []))
    return [sentence for sentence in sentences if sentence[0]]


def dev_scores(data: Path) -> Iterator[list[object]]:
    """With a finder that has learned from everything but these sentences."""
    listed = tomllib.loads(Path(__file__).with_name("names_dev.toml").read_text("utf-8"))
    labelled: Labelled = []

    def is_kept(sentence: Sentence) -> bool:
        name = sentence.extra["comments"][-1].removeprefix("# sent_id = ")
        if name in listed:
            labels = dict(pair.split("=") for pair in listed[name].split())
            forms = [word.form for word in sentence.words]
            labelled.append((forms, [labels.get(str(n + 1), "") for n in range(len(forms))]))
        return name not in listed

    documents = (replace(d, sentences=filter(is_kept, d.sentences)) for d in common.documents(data))
    learning.learn(documents, path := common.CACHE / "names-dev.npz")
    return scores(labelled, path)


def learned(data: Path) -> Iterator[list[object]]:
    """The finder that is shipped."""
    return map(list, learning.learn(common.documents(data), common.CACHE / "names.npz").items())


def spans(labels: list[list[str]]) -> set[tuple[int, int, int, str]]:
    found = set()
    for number, of_sentence in enumerate(labels):
        for start, label in enumerate(of_sentence):
            if label.startswith("B-"):
                end = start + 1
                while of_sentence[end : end + 1] == [f"I-{label[2:]}"]:
                    end += 1
                found.add((number, start, end, label[2:]))
    return found


def scores(labelled: Labelled, path: Path = names.SHIPPED) -> Iterator[list[object]]:
    model, finder = models.Model.open(models.shipped()), names.Names(path=path)
    tagged = list(model.tag(Sentence(list(map(Word, forms))) for forms, _ in labelled))

    def listed(word: Word) -> str:
        counts = finder.gazetteer.get(names.entry(word.reading))
        is_name = counts and names.may_be_name(word.reading.lemma)
        return f"B-{names.CLASSES[np.argmax(counts)]}".replace("B-O", "") if is_name else ""

    gold = spans([labels for _, labels in labelled])
    for system, found in (
        ("gazetteer alone", spans([list(map(listed, s.words)) for s in tagged])),
        ("workbench", spans([[w.entity for w in s.words] for s in finder.mark(tagged)])),
    ):
        by_kind = [
            [{span for span in side if span[3] in kinds} for side in (gold, found)]
            for kinds in (KINDS, *([kind] for kind in KINDS))
        ]
        yield [system, *(200 * len(a & b) / max(len(a) + len(b), 1) for a, b in by_kind)]


if __name__ == "__main__":
    common.main(
        __doc__,
        learning=(("weak labels", "words"), learned),
        dev=(("span F1 on `dev`", "all", *KINDS), dev_scores),
        test=(("span F1 on `glaux-test`", "all", *KINDS), lambda data: scores(test_set(data))),
    )
