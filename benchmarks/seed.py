"""Dik and Whaling's experiment, for each engine, and on to 40,000 words. Set TAGDIR for TreeTagger.

No step has pre-trained weights, or counts from any text that it is not trained on.
"""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import common
from lexica import arrays
from lexica.grammar import Grammar
from lexica.lexicon import Lexicon
from lexica.readings import Entry
from lexica.table import FormTable
from training import scoring, trainer, treebanks
from training.card import Card
from training.models import Model
from training.taggers import ENGINES, Material
from training.treebanks import Example, Text
from workbench import charts

_ORATORY = ("0540", "0014", "0010", "0026", "0028")
_CURVE_EPOCHS = 6
"""Half of what `train` would take, as the curves need seven networks."""
_SIZES = (2000, 10_000, 20_000, 40_000)


def lexica() -> tuple[Lexicon, Lexicon]:
    """An empty lexicon, and one of Morpheus's readings alone, with no grammar induced from texts."""
    shipped = Lexicon.open()
    parsed = {
        key: [
            Entry(e.lemma, e.tag, parsed=True, dialects=e.dialects)
            for e in shipped.table.entries(key)
            if e.parsed
        ]
        for key in shipped.table
    }
    about = {
        "format": shipped.parts["format"],
        "documents": arrays.from_json([]),
        **Grammar.compile([], [], []).parts,
    }
    # Sorted, as the shipped order of a form's readings is that of their counts.
    tables = ({}, {key: sorted(entries) for key, entries in parsed.items() if entries})
    return tuple(Lexicon.of(about | dict(FormTable.compile(table).parts)) for table in tables)


def first_words(examples: Sequence[Example], count: int) -> int:
    """How many of the sentences it takes to have so many words."""
    total = 0
    for number, example in enumerate(examples, 1):
        if (total := total + sum(bool(r) and r.tag[0] != "u" for r in example.readings)) >= count:
            return number
    return len(examples)


class Experiment:
    def __init__(self, data: Path) -> None:
        train = common.texts(data, "train")
        self.testament = [text for text in train if text.name.startswith("0031")]
        thirteen = next(text for text in train if text.name == "0540-013").examples
        self.seed = thirteen[: first_words(thirteen, _SIZES[0])]
        seen = set(map(id, self.seed))
        self.pool = [
            e
            for text in train
            if text.name.startswith(_ORATORY)
            for e in text.examples
            if id(e) not in seen
        ]
        self.test = [text for text in common.texts(data, "test") if text.name.startswith("0540")]
        self.empty, self.morpheus = lexica()

    def run(
        self,
        engine: str,
        lexicon: Lexicon,
        oratory: list[Example],
        pool: Sequence[Example] = (),
        epochs: int | None = _CURVE_EPOCHS,
    ) -> tuple[float, list[float]]:
        """The accuracy of the tags, and the mean doubt of each sentence of a pool."""
        with TemporaryDirectory() as folder:
            gold = [*self.testament, *treebanks.in_parts([Text("oratory", oratory)], trainer.PARTS)]
            # `dev` only says that nothing is to be held out.
            trainer.train(
                Path(folder),
                Card(engine, settings={"epochs": epochs}),
                Material(gold),
                dev=[Text("", [])],
                lexicon=lexicon,
            )
            model = Model.open(Path(folder))
            doubts = iter([1 - p[0].probability for p in model.predict([e.forms for e in pool], 1)])
            by_sentence = [sum(next(doubts) for _ in e.forms) / (len(e.forms) + 2) for e in pool]
            return scoring.figures(list(scoring.outcomes(model, self.test)))["tag"], by_sentence

    def steps(self) -> Iterator[list[object]]:
        for engine in ENGINES:
            steps = ((self.empty, []), (self.morpheus, []), (self.morpheus, self.seed))
            yield [engine, *(self.run(engine, *step, epochs=None)[0] for step in steps)]

    def curves(self) -> Iterator[list[object]]:
        series = {}
        for engine in ENGINES:
            start = self.run(engine, self.morpheus, self.seed, self.pool)
            for choice in ("by uncertainty", "at random"):
                chosen, pool, (accuracy, doubts) = list(self.seed), list(self.pool), start
                points = series[f"{engine}, {choice}"] = [(_SIZES[0], accuracy)]
                for size in _SIZES[1:]:
                    if choice == "at random":
                        random.Random(size).shuffle(pool)
                    else:
                        pool = [pool[n] for n in sorted(range(len(pool)), key=lambda n: -doubts[n])]
                    taken = first_words(pool, size - points[-1][0])
                    chosen, pool = chosen + pool[:taken], pool[taken:]
                    accuracy, doubts = self.run(
                        engine, self.morpheus, chosen, pool if choice != "at random" else ()
                    )
                    points.append((size, accuracy))
                yield [f"{engine}, {choice}", *(accuracy for _, accuracy in points)]
        charts.save(
            common.CACHE / "seed.svg",
            charts.lines(series, "words of oratory", "tags right, %", points=True),
        )


if __name__ == "__main__":
    experiment = cache(Experiment)
    common.main(
        __doc__,
        steps=(
            ("tags right on Lysias 1 and 12", "New Testament", "+ Morpheus", "+ 2,000 words"),
            lambda data: experiment(data).steps(),
        ),
        curves=(
            ("words of oratory", *(f"{size:,}" for size in _SIZES)),
            lambda data: experiment(data).curves(),
        ),
    )
