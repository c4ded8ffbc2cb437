"""Teaching the parser. The tagger beneath it stays as it is."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from lexica.lexicon import Lexicon
from lexica.progress import Progress
from training import syntax, treebanks
from training.card import Card
from training.syntax.network import Biaffine, Sizes
from training.taggers import Material
from training.taggers.neural import features, schedule, weights
from training.taggers.neural.features import FormCache
from training.taggers.neural.fitting import Optimiser, Reader, cross_entropy, part_way_back
from training.taggers.neural.lessons import FORM, HEAD, IGNORED, RELATION, Teacher, relation_code
from training.taggers.neural.network import GOLD, SILVER, fast_arithmetic, has_bfloat16
from training.taggers.neural.schedule import Plan, Step
from training.treebanks import Text

_GOLD_PASSES, _SILVER_PASSES = 8, 2
_SMALL_TREEBANK = 20_000
_TUNING = Plan(epochs=8, batch=2000, rate=5e-4, dropout=0.15, decay=1.0)
_TUNING_TOKENS = 60_000


def train(
    folder: Path, card: Card, lexicon: Lexicon, material: Material, progress: Progress
) -> None:
    """Add a parser to the tagger in `folder`. People's trees weigh more towards the end."""
    encoder, tags = weights.load(folder, card)
    gold, silver = _with_trees(material.gold), _with_trees(material.silver)
    words = treebanks.size(gold)
    total = words + treebanks.size(silver)
    epochs = _GOLD_PASSES if silver else min(max(1_000_000 // max(words, 1), 6), 25)
    plan = Plan(epochs, min(max(total // 100, 150), 4000), 2e-3, 0.1 if silver else 0.3)
    torch.manual_seed(0)
    chance, cache = np.random.default_rng(0), FormCache(tags)
    teacher = Teacher(lexicon, [*material.gold, *material.silver], cache, 1)
    runs = [
        schedule.passes([teacher.lessons(texts) for _ in range(copies)], n, plan.batch, chance, of)
        for texts, copies, n, of in progress(
            [(gold, 3, epochs, GOLD), (silver, 1, _SILVER_PASSES, SILVER)], "Looking the words up"
        )
        if texts
    ]
    todo = schedule.with_rates(schedule.mixed(runs, chance, lateness=2.5), plan)
    sizes = Sizes(encoder.sizes.context)
    if total < _SMALL_TREEBANK:
        sizes = replace(sizes, hidden=64, layers=1, arc=64, label=48)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = Biaffine(sizes, plan.dropout).to(device)
    relations = _relations(gold, [], sizes.labels)
    checkpoint = folder / f"checkpoint-parser-{len(todo)}-{len(cache)}.safetensors"
    steps = schedule.resumed(network, todo, checkpoint, progress, "Training the parser")
    muon = plan.batch >= 2000 and has_bfloat16(device)
    _fit(network, Reader(encoder.to(device), cache, len(tags)), relations, steps, plan, muon=muon)
    one_root = all(e.heads.count(0) <= 1 for text in gold for e in text.examples)
    card.parser = {"plan": asdict(plan), "one_root": one_root}
    syntax.save(folder, card, network, relations)


def fine_tune(
    folder: Path, card: Card, lexicon: Lexicon, texts: Sequence[Text], progress: Progress
) -> None:
    """Go on from the parser in `folder`, on sentences in which only some words have a head."""
    torch.manual_seed(0)
    encoder, tags = weights.load(folder, card)
    network, relations = syntax.load(folder, card)
    relations = _relations(texts, relations, network.sizes.labels)
    cache = FormCache(tags)
    lessons = Teacher(lexicon, (), cache, 0).lessons(_with_trees(texts), noisy=False)
    plan = _TUNING.scaled(len(lessons.words), _TUNING_TOKENS)
    network.dropout = plan.dropout
    steps = schedule.passes([lessons], plan.epochs, plan.batch, np.random.default_rng(0), GOLD)
    todo = progress(schedule.with_rates(steps, plan), "Learning syntax")
    with part_way_back(network):
        _fit(network, Reader(encoder, cache, len(tags)), relations, todo, plan)
    syntax.save(folder, card, network, relations)


def _fit(
    network: Biaffine,
    reader: Reader,
    relations: list[str],
    todo: Iterable[tuple[Step, float]],
    plan: Plan,
    *,
    muon: bool = False,
) -> None:
    optimiser = Optimiser(list(network.parameters()), network.matrices() if muon else [])
    numbers = {relation_code(relation): number for number, relation in enumerate(relations)}
    network.train()
    for step, rate in todo:
        with torch.no_grad():
            scores = reader.scores(replace(step, source=GOLD))
        device = scores.heads.device
        words = torch.from_numpy(step.words).long().to(device)
        codes = step.words[..., RELATION].ravel().tolist()
        labels = torch.tensor([numbers.get(code, IGNORED) for code in codes], device=device)
        heads, is_padding = words[..., HEAD], words[..., FORM] == features.PADDING
        with fast_arithmetic(device.type):
            arcs = network(scores, is_padding, silver=step.source == SILVER)
            logits = network.relations(arcs, heads.clamp(min=0))
        loss = cross_entropy(arcs.heads.flatten(0, 1), heads.ravel()) + cross_entropy(
            logits.flatten(0, 1), labels.masked_fill(heads.ravel() == IGNORED, IGNORED)
        )
        optimiser.step(loss / plan.batch, rate)
    network.eval()


def _with_trees(texts: Sequence[Text]) -> list[Text]:
    parts = (t._replace(examples=[e for e in t.examples if e.has_tree]) for t in texts)
    return [
        whole if len(part.examples) == len(whole.examples) else part
        for whole, part in zip(texts, parts, strict=True)
        if part.examples
    ]


def _relations(texts: Sequence[Text], known: list[str], most: int) -> list[str]:
    """The known ones, and then the others by frequency. In a large treebank the rarest are slips."""
    counts = Counter(r for text in texts for e in text.examples for r in e.relations if r)
    least = counts.total() // 100_000
    return [*known, *(r for r, n in counts.most_common() if n > least and r not in known)][:most]
