"""What word vectors add when little is tagged. They are learned from the forms of `train` alone."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import common, seed
from lexica.lexicon import Lexicon
from training import scoring, trainer, vectors
from training.card import Card
from training.models import Model
from training.taggers import Material
from training.treebanks import Text


def gains(scored: str, data: Path) -> Iterator[list[object]]:
    pool = [example for text in common.texts(data, "train") for example in text.examples]
    learned, test = vectors.learn(example.forms for example in pool), common.texts(data, scored)
    random.Random(0).shuffle(pool)

    def accuracy(material: Material, lexicon: Lexicon) -> float:
        with TemporaryDirectory() as folder:
            card = Card("neural")
            trainer.train(Path(folder), card, material, dev=[Text("", [])], lexicon=lexicon)
            return scoring.figures(list(scoring.outcomes(Model.open(Path(folder)), test)))["tag"]

    for name, lexicon in zip(("none", "Morpheus"), seed.lexica(), strict=True):
        for words in (2000, 20_000):
            gold = [Text("sample", pool[: seed.first_words(pool, words)])]
            bare, started = (accuracy(Material(gold, vectors=v), lexicon) for v in (None, learned))
            yield [name, words, bare, started, started - bare]


if __name__ == "__main__":
    header = ("lexicon", "words tagged", "tags right", "with vectors", "gain")
    common.main(__doc__, **{name: (header, partial(gains, name)) for name in ("dev", "test")})
