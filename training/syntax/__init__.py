"""Dependency syntax: a parser that reads what the neural tagger has made of a sentence."""

from dataclasses import asdict
from pathlib import Path

from safetensors.torch import save as to_bytes

from lexica.arrays import write_whole
from training.card import Card
from training.models import PARSER
from training.syntax.network import Biaffine, Sizes
from training.taggers.neural import weights


def save(folder: Path, card: Card, network: Biaffine, relations: list[str]) -> None:
    state = {name: tensor.cpu().half() for name, tensor in network.state_dict().items()}
    write_whole(folder / PARSER, [to_bytes(state)])
    card.parser = card.parser | {"sizes": asdict(network.sizes), "relations": " ".join(relations)}


def load(folder: Path, card: Card) -> tuple[Biaffine, list[str]]:
    network = Biaffine(Sizes(**card.parser["sizes"]))
    network.load_state_dict({n: t.float() for n, t in weights.read(folder / PARSER).items()})
    return network.eval(), card.parser["relations"].split()
