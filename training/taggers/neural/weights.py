"""A network on disk. Its table of strings takes a byte a number, and the rest two."""

from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from safetensors.torch import save as to_bytes

from lexica.arrays import write_whole
from lexica.errors import InputError
from training.card import Card
from training.taggers.neural.network import Network, Sizes

FILE = "weights.safetensors"


def save(folder: Path, card: Card, network: Network, open_tags: list[str]) -> None:
    state = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    strings = state.pop("strings")
    scales = strings.abs().amax(1, keepdim=True).clamp(min=1e-6) / 127
    packed = {name: tensor.half() for name, tensor in state.items()}
    packed |= {"strings": (strings / scales).round().to(torch.int8), "scales": scales}
    write_whole(folder / FILE, [to_bytes(packed)])
    card.settings |= {"sizes": asdict(network.sizes), "tags": " ".join(open_tags)}


def read(path: Path) -> dict[str, torch.Tensor]:
    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path} is missing or damaged: {error}") from error


def load(folder: Path, card: Card) -> tuple[Network, list[str]]:
    """The network, and the tags that it may give to any word."""
    state = read(folder / FILE)
    state["strings"] = state["strings"] * state.pop("scales")
    network = Network(Sizes(**card.settings["sizes"]))
    network.load_state_dict({name: tensor.float() for name, tensor in state.items()}, assign=True)
    return network.eval(), card.settings["tags"].split()
