"""What a model says about itself."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lexica.arrays import write_whole
from lexica.errors import InputError
from lexica.translation import OURS

FORMAT = 1
FILE = "card.json"


@dataclass
class Card:
    engine: str
    conventions: str = OURS
    """Those that it tags in unless others are asked for."""
    settings: dict[str, Any] = field(default_factory=dict)
    data: dict[str, int] = field(default_factory=dict)
    """How many words of each kind it learned from."""
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    """On held-out words, for each of the conventions that it knows."""
    calibration: dict[str, list[list[float]]] = field(default_factory=dict)
    parser: dict[str, Any] = field(default_factory=dict)
    """The settings of its parser, if it has one."""
    licence: str = "CC BY-NC-SA 4.0"
    parent: str = ""
    created: str = ""
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Card":
        try:
            fields = dict(json.loads((folder / FILE).read_bytes()))
            card = cls(**fields) if fields.get("format") == FORMAT else None
        except (FileNotFoundError, NotADirectoryError):
            cause = f"it has no {FILE}. `workbench train` makes a model."
            raise InputError(f"{folder} is not a model's folder: {cause}") from None
        except (ValueError, TypeError) as error:
            raise InputError(f"{folder / FILE} is damaged: {error}") from error
        if not card:
            raise InputError(f"{folder} was made by a newer workbench. Upgrade to use it.")
        return card

    def write(self, folder: Path) -> None:
        write_whole(
            folder / FILE, [json.dumps(asdict(self), ensure_ascii=False, indent=1).encode()]
        )
