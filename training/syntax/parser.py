"""Running the parser beside the tagger, so that a sentence is encoded once."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from corpora.document import MOST_SURE, Sentence, Word
from lexica import tagset
from lexica.arrays import Array
from training import syntax
from training.card import Card
from training.syntax import trees
from training.taggers import Ranking
from training.taggers.neural.network import IMPOSSIBLE, Scores, has_bfloat16
from training.taggers.neural.tagger import NeuralTagger

Arc = tuple[int, str, float]
"""How many words on a word's head lies (0 for a root), its relation, and the chance of both."""
_STRAY = 0.3


class Parser:
    def __init__(self, folder: Path, card: Card, tagger: NeuralTagger) -> None:
        self._network, self.relations = syntax.load(folder, card)
        self._tagger, self._one_root = tagger, card.parser["one_root"]
        if has_bfloat16():
            self._network.context.bfloat16()

    def rank(self, sentences: Sequence[Sequence[str]], choices: int) -> tuple[Ranking, list[Arc]]:
        """The tagger's ranking, and an arc for each form."""
        count = sum(map(len, sentences)) + 1
        offsets, labels, chances = np.zeros(count, int), np.zeros(count, int), np.zeros(count)

        def parse(scores: Scores, at: Array) -> None:
            arcs = self._network(scores, torch.from_numpy(at < 0))
            odds = arcs.heads.log_softmax(2)
            heads = trees.best_heads(odds.numpy(), (at >= 0).sum(1), one_root=self._one_root)
            logits = self._network.relations(arcs, chosen := torch.from_numpy(heads))
            logits[..., len(self.relations) :] = IMPOSSIBLE
            label_odds, labels[at] = (best.numpy() for best in logits.log_softmax(2).max(2))
            offsets[at] = heads - np.arange(at.shape[1])
            chances[at] = np.exp(label_odds + odds.gather(2, chosen[..., None])[..., 0].numpy())

        ranking = self._tagger.rank(sentences, choices, parse)
        relations = np.array(self.relations or [""], object)[labels].tolist()
        shares = chances.round(2).clip(max=MOST_SURE).tolist()
        return ranking, list(zip(offsets.tolist(), relations, shares, strict=True))[:-1]

    @staticmethod
    def attach(
        sentences: Iterable[Sentence], is_read: Callable[[str], bool], arcs: list[Arc]
    ) -> None:
        """`arcs` are those of the words that are read."""
        end = 0
        for sentence in sentences:
            shown = [at for at, word in enumerate(sentence.words) if is_read(word.form)]
            end += len(shown)
            if not sentence.has_own_tree:
                _attach(sentence.words, shown, arcs[end - len(shown) : end])


def _attach(words: list[Word], shown: list[int], arcs: list[Arc]) -> None:
    """The treebanks hang a quotation mark from the root. A foreign word goes with the word before."""
    last = 0
    for at, word in enumerate(words) if len(shown) < len(words) else ():
        is_mark = tagset.is_punctuation(word.prediction[0].reading.tag)
        word.head, word.relation = (0, "AuxG") if is_mark else (last, "ExD")
        word.tree_confidence, last = (MOST_SURE, last) if is_mark else (_STRAY, at + 1)
    for number, (at, (offset, relation, chance)) in enumerate(zip(shown, arcs, strict=True)):
        word = words[at]
        word.head = shown[number + offset] + 1 if offset else 0
        word.relation, word.tree_confidence = relation, chance
