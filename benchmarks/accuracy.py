"""Accuracy on `test` beside the peers, on UD Perseus, and on rough text. Set TAGDIR for TreeTagger."""

import random
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import common, peers
from corpora.document import Ranked
from lexica.readings import Reading
from lexica.tagset import AGDT
from training import models, noise, scoring, trainer
from training.card import Card
from training.models import Model
from training.taggers import Material, markov
from training.treebanks import Text

FIGURES = ("tag", "lemma", "both", "review_to_99", "ece")
_TREETAGGER_TRIALS = [
    (3, "-dtg 0.5"),
    (3, "-dtg 0.2"),
    (3, "-dtg 1.0"),
    (4, "-dtg 0.5"),
    (3, "-dtg 0.5 -ecw 0.4"),
    (3, "-dtg 0.5 -sw 10"),
]


def scores(model: Model, texts: list[Text]) -> list[float]:
    figures = scoring.figures(list(scoring.outcomes(model, texts)))
    return [figures[name] for name in FIGURES]


def trained(name: str, card: Card, gold: list[Text], dev: list[Text]) -> tuple[Model, float]:
    shutil.rmtree(folder := common.CACHE / name, ignore_errors=True)
    start = time.perf_counter()
    trainer.train(folder, card, Material(gold), dev=dev)
    return Model.open(folder), time.perf_counter() - start


def engines(data: Path) -> Iterator[list[object]]:
    gold, dev, test = (common.texts(data, name) for name in ("train", "dev", "test"))
    yield ["neural, as shipped", *scores(Model.open(models.shipped()), test), ""]
    for order in markov.ORDERS:
        model, seconds = trained("markov", Card("markov", settings={"order": order}), gold, dev)
        yield [f"markov, order {order}", *scores(model, test), round(seconds)]
    trials = [
        trained(
            f"treetagger-{n}",
            Card("treetagger", settings={"order": order, "options": options}),
            gold,
            dev,
        )
        for n, (order, options) in enumerate(_TREETAGGER_TRIALS)
    ]
    model, seconds = max(trials, key=lambda trial: trial[0].card.scores["glaux"]["tag"])
    settings = model.card.settings
    yield [
        f"TreeTagger with our lexicon, order {settings['order']}, `{settings['options']}`",
        *scores(model, test),
        round(seconds),
    ]


def others(data: Path) -> Iterator[list[object]]:
    examples = [example for text in common.texts(data, "test") for example in text.examples]
    gold = [reading for example in examples for reading in example.readings]
    peers.train(data)
    predicted = peers.predict([example.forms for example in examples])
    outcomes = [
        scoring.Outcome("", "", right, [Ranked(Reading(*given), 1)])
        for right, given in zip(gold, predicted, strict=True)
        if right and right.tag != AGDT.punctuation
    ]
    yield ["spaCy", *(scoring.figures(outcomes)[name] for name in FIGURES[:3])]


def ud_perseus(data: Path) -> Iterator[list[object]]:
    """Over all tokens, and against the columns as the file has them."""
    sentences = list(common.sentences(common.treebank(data, "grc_perseus-test")))
    words = [
        word
        for sentence in Model.open(models.shipped(), "agdt").tag(sentences, 1)
        for word in sentence.words
    ]
    right = [
        (w.extra["conllu"][2] == w.reading.tag, w.extra["conllu"][0] == w.reading.lemma)
        for w in words
    ]
    yield [
        "`--conventions agdt`",
        *(100 * sum(column) / len(words) for column in zip(*right, strict=True)),
    ]


def rough(data: Path) -> Iterator[list[object]]:
    model, test, chance = Model.open(models.shipped()), common.texts(data, "test"), random.Random(0)
    changes: dict[str, Callable[[str], str]] = {
        "as printed": str,
        "no accents or breathings": noise.without_accents,
        "a slip in 20% of the words": lambda form: (
            noise.slip(form, chance) if chance.random() < 0.2 else form
        ),
    }
    for name, change in changes.items():
        texts = [
            t._replace(examples=[e._replace(forms=list(map(change, e.forms))) for e in t.examples])
            for t in test
        ]
        yield [name, *scores(model, texts)]


if __name__ == "__main__":
    common.main(
        __doc__,
        engines=(("`test`", *FIGURES, "training, s"), engines),
        peers=(("`test`", *FIGURES[:3]), others),
        ud=(("UD Perseus test", "XPOS", "lemma"), ud_perseus),
        rough=(("`test`", *FIGURES), rough),
    )
