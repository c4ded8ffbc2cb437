"""Documents, sentences and words, as readers give them and writers take them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lexica.readings import Reading

SCHEMES = ("genre", "dialect")
Extra = dict[str, Any]
"""What a file says that we have no field for, as JSON values under names of the format's own."""


class Ranked(NamedTuple):
    reading: Reading
    probability: float


Prediction = Sequence[Ranked]
MOST_SURE = 0.99
"""Of a model's arc or name. A confidence of 1 is a person's decision."""
KINDS = {"PERS": "person", "LOC": "place", "GRP": "people"}
ENTITIES = ("", *(f"{place}-{kind}" for kind in KINDS for place in "BI"))
"""A word is no name, or begins one, or is inside one."""


@dataclass(slots=True)
class Word:
    """A syntactic word or a mark of punctuation.

    A printed token may stand over several words (κἀγώ = καί + ἐγώ). The first of them then has
    the token in `joined` and their number in `span`, and the others have a `span` of 0.
    """

    form: str
    after: str = " "
    """The white space that follows in print: a space, a line break or nothing."""
    citation: str = ""
    speaker: str = ""
    joined: str = ""
    span: int = 1
    given: Reading | None = None
    """The reading in the file that the word came from."""
    head: int | None = None
    """The number of the governing word in the sentence, from 1; 0 for a root."""
    relation: str = ""
    extra: Extra | None = None
    prediction: Prediction = ()
    decided: Reading | None = None
    id: int | None = None
    """Permanent, once the word is stored in a project."""
    tree_confidence: float | None = None
    """Of head and relation. None if they are the file's own, or if there are none."""
    entity: str = ""
    entity_confidence: float | None = None

    @property
    def printed(self) -> str:
        """What stands in the text at this word: nothing, for the later words of a token."""
        return self.joined or (self.form if self.span else "")

    @property
    def reading(self) -> Reading | None:
        """A person's decision, or else the tagger's best reading."""
        return self.decided or (self.prediction[0].reading if self.prediction else None)

    @property
    def confidence(self) -> float | None:
        if self.decided:
            return 1.0
        return self.prediction[0].probability if self.prediction else None


@dataclass(slots=True)
class Sentence:
    words: list[Word]
    extra: Extra | None = None

    @property
    def has_own_tree(self) -> bool:
        """Whether its file gave it one, which no parser replaces."""
        return any(w.head is not None and w.tree_confidence is None for w in self.words)

    @property
    def text(self) -> str:
        return "".join(
            [(w.form if w.span == 1 else w.joined) + (w.after and " ") for w in self.words]
        ).rstrip()


@dataclass
class Document:
    name: str
    """What identifies the document in a project: its id in the file, or the file's name."""
    sentences: Iterable[Sentence]
    """May be read lazily, and then only once and before the file's next document."""
    title: str = ""
    author: str = ""
    format: str = "text"
    extra: Extra = field(default_factory=dict)

    def without_annotation(self) -> "Document":
        """The same tokens, for tagging afresh. Treebank XML keeps its trees in `extra`."""
        return replace(self, sentences=map(_unannotated, self.sentences))

    @property
    def classes(self) -> dict[str, str]:
        """Its genre and its dialect, as far as its file gives them."""
        return dict(self.extra.get("classes", {}))

    def words(self) -> Iterator[Word]:
        return (word for sentence in self.sentences for word in sentence.words)


def chunks(sentences: Iterable[Sentence], words: Callable[[], int]) -> Iterator[list[Sentence]]:
    """Whole sentences, in lists of about as many words as `words` asks for before each."""
    chunk: list[Sentence] = []
    size, wanted = 0, words()
    for sentence in sentences:
        chunk.append(sentence)
        size += len(sentence.words)
        if size >= wanted:
            yield chunk
            chunk, size, wanted = [], 0, words()
    if chunk:
        yield chunk


def size_of(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def _unannotated(sentence: Sentence) -> Sentence:
    if sentence.extra:
        sentence.extra.pop("empty", None)
    for word in sentence.words:
        word.given, word.head, word.relation, word.entity = None, None, "", ""
        word.tree_confidence = word.entity_confidence = None
        if word.extra:
            word.extra.pop("conllu", None)
    return sentence
