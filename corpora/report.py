"""What reading a file repaired or left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

_EXAMPLES = 3


@dataclass
class Report:
    repairs: Counter[str] = field(default_factory=Counter)
    examples: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    problems: list[str] = field(default_factory=list)
    """Things that a person should look at, each with its place."""

    def repaired(self, kind: str, example: str, count: int = 1) -> None:
        self.repairs[kind] += count
        if len(self.examples[kind]) < _EXAMPLES and example not in self.examples[kind]:
            self.examples[kind].append(example)

    def lines(self) -> list[str]:
        return [
            f"{kind}: {count:,} ({', '.join(self.examples[kind])})"
            for kind, count in self.repairs.most_common()
        ]
