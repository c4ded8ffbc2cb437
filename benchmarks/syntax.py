"""The parser's accuracy and speed, and the whole pipeline trained on modern Greek."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks import common

_TOKENS = 500_000


def _evaluated(gold: Path, *options: object) -> list[object]:
    command = [*common.WORKBENCH, "evaluate", gold, "--parse", "--json", *options]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return [report[name] for name in ("tag", "lemma", "uas", "las")]


def accuracy(data: Path) -> Iterator[list[object]]:
    for name in ("dev", "test"):
        yield [f"`{name}`", *_evaluated(common.treebank(data, name))]


def speed(data: Path) -> Iterator[list[object]]:
    options = ([], ["--parse"], ["--entities"])
    text = common.raw_text(data, _TOKENS)
    runs = [common.run(*common.WORKBENCH, "tag", text, *option) for option in options]
    for option, run in zip(options, runs, strict=True):
        rate, ratio = round(_TOKENS / run.seconds), runs[0].seconds / run.seconds
        yield [f"`{' '.join(['tag', *option])}`", rate, ratio, round(run.megabytes)]


def modern(data: Path) -> Iterator[list[object]]:
    train, dev, test = (common.treebank(data, f"el_gdt-{of}") for of in ("train", "dev", "test"))
    shutil.rmtree(folder := common.CACHE / "modern", ignore_errors=True)
    run = common.run(*common.WORKBENCH, "train", train, "--dev", dev, "-o", folder)
    for name, gold in (("dev", dev), ("test", test)):
        yield [name, *_evaluated(gold, "--model", folder), round(run.seconds)]


if __name__ == "__main__":
    figures = ("tag", "lemma", "UAS", "LAS")
    common.main(
        __doc__,
        accuracy=(("", *figures), accuracy),
        speed=(("500,000 tokens", "tokens a second", "ratio to `tag`", "peak MB"), speed),
        modern=(("`el_gdt`", *figures, "training, s"), modern),
    )
