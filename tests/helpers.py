"""Our own small Greek, and short ways to do what tests often do."""

import random
import subprocess
import sys
from pathlib import Path

from corpora import formats
from corpora.formats.source import Source
from corpora.store.tables import Action
from lexica.readings import Reading
from workbench import importing
from workbench.review import deciding
from workbench.review.acts import Act
from workbench.team.people import OWNER

ROOT = Path(__file__).parents[1]
FABLE = (ROOT / "workbench" / "sample.txt").read_text("utf-8")
WORKBENCH = [sys.executable, "-m", "workbench"]

_NOUNS = [
    ("λόγ", "λόγος"),
    ("νόμ", "νόμος"),
    ("δόλ", "δόλος"),
    ("λύκ", "λύκος"),
    ("ἵππ", "ἵππος"),
    ("ὄν", "ὄνος"),
]
_VERBS = [("φέρ", "φέρω"), ("ἔχ", "ἔχω"), ("πέμπ", "πέμπω"), ("διώκ", "διώκω"), ("βλέπ", "βλέπω")]
_NO_ARC = "_\t_"
_CASES = {
    "sn": ("ὁ", "ος"),
    "sa": ("τὸν", "ον"),
    "pn": ("οἱ", "οι"),
    "pa": ("τοὺς", "ους"),
    "sd": ("τῷ", "ῳ"),
}


def treebank(sentences, seed=0, name="made", *, trees=False):
    """CoNLL-U of made-up sentences such as ὁ λύκος τοὺς ἵππους πέμπει."""
    chance, blocks = random.Random(seed), [f"# newdoc id = {name}\n"]
    for _ in range(sentences):
        number, rows = chance.choice("sp"), []
        for place in (number + "n", *["sd"] * chance.randrange(2), chance.choice(("sa", "pa"))):
            (stem, lemma), (article, ending) = chance.choice(_NOUNS), _CASES[place]
            tail = f"-{place[0]}---m{place[1]}-"
            rows += [(article, "ὁ", "l" + tail), (stem + ending, lemma, "n" + tail)]
        stem, lemma = chance.choice(_VERBS)
        rows += [
            (stem + ("ει" if number == "s" else "ουσιν"), lemma, f"v3{number}pia---"),
            (".", ".", "u--------"),
        ]
        blocks += [
            f"{n}\t{form}\t{lemma}\t_\t{tag}\t_\t{_arc(n, tag, len(rows) - 1) if trees else _NO_ARC}\t_\t_\n"
            for n, (form, lemma, tag) in enumerate(rows, 1)
        ]
        blocks.append("\n")
    return "".join(blocks)


def _arc(number, tag, verb):
    noun = f"{verb}\t{'SBJ' if tag[7] == 'n' else 'OBJ'}"
    return {"l": f"{number + 1}\tATR", "n": noun, "v": "0\tPRED", "u": "0\tAuxK"}[tag[0]]


def universal_treebank(sentences, seed=0):
    """The same sentences as Universal Dependencies would have them, with a feature that we lack."""
    lines, cases = [], {"n": "Nom", "d": "Dat", "a": "Acc"}
    for block in treebank(sentences, seed, trees=True).split("\n\n")[:-1]:
        rows = [line.split("\t") for line in block.splitlines() if line[0] != "#"]
        for n, form, lemma, _, tag, _, head, *_ in rows:
            nominal, verb = f"Case={cases.get(tag[7])}", len(rows) - 1
            upos, feats, head, relation = {
                "l": ("DET", f"{nominal}|Definite=Def", head, "det"),
                "n": ("NOUN", nominal, head, "nsubj" if tag[7] == "n" else "obj"),
                "v": ("VERB", "Aspect=Imp|Evident=Fh", 0, "root"),
                "u": ("PUNCT", "_", verb, "punct"),
            }[tag[0]]
            lines.append(
                f"{n}\t{form}\t{lemma}\t{upos}\t{upos}\t{feats}\t{head}\t{relation}\t_\t_\n"
            )
        lines.append("\n")
    return "".join(lines)


def source(text, name="text.txt"):
    return Source(name, text.encode() if isinstance(text, str) else text)


def sentences(text, name="text.txt", format_name=None):
    return [
        s for document in formats.read(source(text, name), format_name) for s in document.sentences
    ]


def words(text, name="text.txt", format_name=None):
    return [word for sentence in sentences(text, name, format_name) for word in sentence.words]


def add(project, text, name="text.txt", *, verified=False, replaces=None):
    return importing.store(
        project,
        importing.survey([source(text, name)], verified=verified, project=project),
        replaces=replaces,
    )


def stored(project):
    return [word for document in project.documents() for word in document.words()]


def find(project, form, nth=0):
    return [word for word in stored(project) if word.form == form][nth]


def decide(project, word, lemma=None, tag=None, person=OWNER):
    reading = Reading(lemma or word.reading.lemma, tag or word.reading.tag)
    act = Act(Action.DECIDE, [word.id], [reading])
    deciding.decide(project, [act], person)
    return act


def export(project, format_name="conllu"):
    return "".join(project.export(format_name))


def run(*arguments, stdin=None, cwd=ROOT):
    """The command, in a process of its own."""
    return subprocess.run(
        [*WORKBENCH, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
    )
