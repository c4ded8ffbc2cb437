"""spaCy, trained on our training data in an environment of its own.

Run as a script, this is the part that lives in that environment.
"""

import json
import lzma
import subprocess
import sys
import venv
from pathlib import Path

CACHE = Path(__file__).parent / ".cache"
PYTHON = CACHE / "peers" / "bin" / "python"
SPACY = CACHE / "spacy" / "model-best"


def command(*arguments: object) -> list[str]:
    if not PYTHON.exists():
        venv.create(PYTHON.parents[1], with_pip=True)
        subprocess.run(
            [PYTHON, "-m", "pip", "install", "-q", "spacy~=3.8", "click"],
            check=True,
        )
    return [str(part) for part in (PYTHON, __file__, *arguments)]


def train(data: Path) -> None:
    """A trained model is kept for the next run."""
    if not (done := CACHE / "spacy.trained").exists():
        subprocess.run(command("train_spacy", data / "treebank"), stdout=sys.stderr, check=True)
        done.touch()


def predict(sentences: list[list[str]]) -> list[list[str]]:
    """The lemma and tag of every token."""
    done = subprocess.run(
        command("predict_spacy"),
        input=json.dumps(sentences),
        capture_output=True,
        text=True,
        check=True,
    )
    return list(json.loads(done.stdout))


def _rows(path: Path) -> list[list[list[str]]]:
    blocks = lzma.decompress(path.read_bytes()).decode().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [words for lines in rows if (words := [row for row in lines if row[0].isdigit()])]


def train_spacy(folder: str) -> None:
    """Its own efficiency settings and its own stopping rule, on `dev`."""
    import spacy
    from spacy.cli.init_config import init_config
    from spacy.cli.train import train as fit
    from spacy.tokens import Doc, DocBin

    vocab, paths = spacy.blank("grc").vocab, {}
    for name in ("train", "dev"):
        sentences, docs = _rows(Path(folder, f"{name}.conllu.xz")), DocBin()
        for start in range(0, len(sentences), 10):
            rows = [row for sentence in sentences[start : start + 10] for row in sentence]
            words, lemmas, tags = ([row[at] for row in rows] for at in (1, 2, 4))
            docs.add(Doc(vocab, words, lemmas=lemmas, tags=tags))
        paths[f"paths.{name}"] = str(CACHE / f"{name}.spacy")
        docs.to_disk(paths[f"paths.{name}"])
    config = init_config(
        lang="grc", pipeline=["tagger", "trainable_lemmatizer"], optimize="efficiency"
    )
    config.to_disk(CACHE / "spacy.cfg")
    fit(CACHE / "spacy.cfg", SPACY.parent, overrides=paths)


def predict_spacy() -> None:
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(SPACY)
    docs = nlp.pipe(Doc(nlp.vocab, words) for words in json.load(sys.stdin))
    print(json.dumps([(token.lemma_, token.tag_) for doc in docs for token in doc]))


def tag_spacy(path: str, processes: str) -> None:
    """From bytes to bytes, as `workbench tag` goes."""
    import spacy

    lines = Path(path).read_text("utf-8").splitlines()
    paragraphs = (" ".join(lines[start : start + 10]) for start in range(0, len(lines), 10))
    for doc in spacy.load(SPACY).pipe(paragraphs, n_process=int(processes), batch_size=32):
        sys.stdout.write(
            "".join([f"{token.text}\t{token.lemma_}\t{token.tag_}\n" for token in doc])
        )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
