"""The analyser beside Morpheus, the guesser, the paradigms, and the speed of look-up."""

import gc
import random
import re
import time
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import common
from corpora.formats.source import Source
from lexica import morpheus, spelling
from lexica import paradigms as tables
from lexica.guesser import Classifier
from lexica.guesser.corpus import Corpus
from lexica.guesser.strings import Rhymes
from lexica.lexicon import Lexicon
from lexica.readings import Entry
from lexica.table import FormTable
from training import guessing, models, scoring
from training.models import Model

_ATTIC_WORKS = ("0540", "0059", "0014", "0028")
_REGULAR_VERB = re.compile("(?:[έάόύί]|εύ|[ίά]ζ)(?:ω|ομαι)$")


def unseen(data: Path, split: str = "test") -> Iterator[tuple[str, int, float]]:
    """Unseen words are those that `unseen-parses` was made for: no training source has their form."""
    model = Model.open(models.shipped())
    lines = Source.of(data / "morpheus" / "form-counts.tsv.xz").lines()
    seen = {spelling.key(line.split("\t")[0]) for line in lines} | set(model.lexicon.table)
    everything = list(scoring.outcomes(model, common.texts(data, split)))
    words = [o for o in everything if spelling.key(o.form) not in seen]
    parses = morpheus.read(
        Source.of(data / "morpheus" / "unseen-parses.txt.xz").lines(), "unseen-parses"
    )
    conventions = model.lexicon.morpheus_conventions()
    by_morpheus = {
        spelling.key(form): {n for a in found for n in (a.lemma, *conventions.lemmas(a))}
        for form, found in parses
    }
    first_ten = [
        o.gold.lemma in [e.lemma for e in model.lexicon.lookup(o.form).entries[:10]] for o in words
    ]
    for name, results in (
        ("right lemma among our first ten readings", first_ten),
        (
            "right lemma among all of Morpheus's",
            [o.gold.lemma in by_morpheus.get(spelling.key(o.form), ()) for o in words],
        ),
        ("the tagger picks the right lemma", [o.gold.lemma == o.best.lemma for o in words]),
        (
            "all words: lemma and tag among the tagger's choices",
            [o.gold in dict(o.prediction) for o in everything],
        ),
    ):
        yield name, len(results), 100 * float(np.mean(results))


def guesser(data: Path) -> Iterator[tuple[str, float, float]]:
    """A tenth of the lemmas is kept from the classifiers and from the lists of rhymes."""
    lexicon, chance = Lexicon.open(), random.Random(1)
    vocabulary = guessing.Vocabulary(lexicon.table, lexicon.grammar)
    held = set(chance.sample(sorted(vocabulary.forms), len(vocabulary.forms) // 10))
    views = {"string": guessing.STRING, "corpus": guessing.CORPUS, "both": guessing.FULL}
    parts = guessing.train(vocabulary, lexicon.grammar, views=views, barred=held)
    rhymes = Rhymes.of(stem for stem in lexicon.grammar.all_stems() if stem.lemma not in held)
    words = [
        (key, lemma) for lemma in sorted(held) for key in guessing.sample(vocabulary, lemma, chance)
    ]
    asked = list(
        guessing.questions(
            words, vocabulary, lexicon.grammar, rhymes, Corpus(vocabulary.counts, lexicon.grammar)
        )
    )
    # The task has as many right pairs as wrong ones, so the threshold is the share that training had.
    threshold = np.concatenate([question.right for question in asked]).mean()
    for name, view in views.items():
        classifier = Classifier(*(parts[f"{name}_{field}"] for field in Classifier._fields))
        first, yes, no = 0, [], []
        for question in (question for question in asked if question.proposals):
            odds = classifier.probabilities(question.features[:, view])
            by_lemma: Counter[str] = Counter()
            for proposal, odd in zip(question.proposals, odds, strict=True):
                by_lemma[proposal.stem.lemma] += odd
            first += by_lemma.most_common(1)[0][0] == question.lemma.lower()
            if question.right.any() and not question.right.all():
                yes.append(chance.choice(odds[question.right].tolist()) > threshold)
                no.append(chance.choice(odds[~question.right].tolist()) <= threshold)
        yield name, 100 * float(np.mean(yes + no)), 100 * first / len(asked)


def paradigms(data: Path, split: str = "test") -> Iterator[tuple[str, int, float, float]]:
    """Attic prose of a held-out split. Each form is hidden from the lexicon before its cell is made."""
    lexicon, results = Lexicon.open(), {"noun": [], "adjective": [], "regular verb": []}
    texts = [text for text in common.texts(data, split) if text.name.startswith(_ATTIC_WORKS)]
    pairs = {
        (spelling.key(f), r)
        for t in texts
        for e in t.examples
        for f, r in zip(e.forms, e.readings, strict=True)
        if r
    }
    for key, (lemma, tag) in sorted(pairs):
        kind = {"n": "noun", "a": "adjective", "v": "regular verb"}.get(tag[0])
        if not kind or (tag[0] == "v" and not _REGULAR_VERB.search(lemma)):
            continue
        listed = tables.usual(lexicon.forms(lemma))
        gender = next((entry.tag[6] for _, entry in listed if entry.tag[0] == "n"), "-")
        if not tables.usual([(key, Entry(lemma, tag))]):  # elision or crasis
            continue
        cells = tables.generate(lexicon, lemma, [pair for pair in listed if pair[0] != key])
        cell = cells.get(tables.cell_of(tag, gender))
        results[kind].append(None if cell is None else key in cell)

    for kind, right in {
        **results,
        "all": [r for of_kind in results.values() for r in of_kind],
    }.items():
        made = [is_right for is_right in right if is_right is not None]
        yield kind, len(right), 100 * len(made) / len(right), 100 * float(np.mean(made))


def speed(data: Path) -> Iterator[tuple[str, int]]:
    start = time.perf_counter()
    lexicon = Lexicon.open()
    yield "opening the lexicon, ms", round(1000 * (time.perf_counter() - start))
    table: FormTable = lexicon.table
    forms = [
        f
        for name in ("grc_perseus-test", "test", "dev")
        for t in common.texts(data, name)
        for e in t.examples
        for f in e.forms
    ]
    known = [form for form in forms if spelling.key(form) in table]
    new = list(
        dict.fromkeys(
            spelling.key(f) for f in forms if spelling.has_greek(f) and spelling.key(f) not in table
        )
    )
    random.Random(0).shuffle(new)
    for key in new[:600]:  # the grammar's tables are made on first use
        lexicon.find(key)
    gc.freeze()  # the treebanks above are no part of the job
    for name, job, items in (
        ("known words looked up a second", lexicon.lookup, known),
        ("unseen forms analysed a second", lexicon.analyser.analyse, new[600::2]),
        ("the same, with guesses where analysis fails", lexicon.find, new[601::2]),
    ):
        start = time.perf_counter()
        deque(map(job, items), 0)
        yield name, round(len(items) / (time.perf_counter() - start))


if __name__ == "__main__":
    common.main(
        __doc__,
        unseen=(("`test`", "words", "%"), unseen),
        guesser=(("features", "balanced yes/no", "right lemma first"), guesser),
        paradigms=(("generated cells", "forms", "% with a cell", "% of those right"), paradigms),
        speed=(("one core", ""), speed),
    )
