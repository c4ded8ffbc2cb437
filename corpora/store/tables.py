"""The tables. A change here needs a migration."""

from enum import IntEnum, StrEnum

from sqlalchemy import Index, text
from sqlmodel import Field, SQLModel

CERTAIN = 10_000
"""Confidence is stored in ten-thousandths."""


class Status(StrEnum):
    INCOMING = "incoming"
    """Still being imported, and seen by nobody."""
    LIVE = "live"
    DELETED = "deleted"
    REPLACED = "replaced"


class State(IntEnum):
    """Where a word stands. It follows from the log."""

    OPEN = 0
    VERIFIED = 1
    FLAGGED = 2
    DISPUTED = 3
    FIXED = 4
    """Punctuation, foreign words and gaps, which nobody is asked about."""
    RETIRED = 5
    """No longer in the text."""


class Action(StrEnum):
    DECIDE = "decide"
    SKIP = "skip"
    FLAG = "flag"
    UNDO = "undo"


class Layer(StrEnum):
    READING = "reading"
    SYNTAX = "syntax"
    NAME = "name"


class How(StrEnum):
    CHOSEN = "chosen"
    TYPED = "typed"
    PROPAGATED = "propagated"
    IMPORTED = "imported"


class Setting(SQLModel, table=True):
    name: str = Field(primary_key=True)
    value: str


class Text(SQLModel, table=True):
    """A document. Its words are never deleted once it has been live."""

    id: int = Field(default=None, primary_key=True)
    name: str
    title: str
    author: str
    format: str
    extra: str = "{}"
    digest: str = ""
    """Of its words and their annotation, which tells a second import from a corrected edition."""
    status: str = Status.INCOMING
    model: str = ""
    """The version whose predictions it has; none while it is being tagged again."""
    revision: int = 0
    """The project's revision when its tokens or all its predictions last changed."""
    suggested: str = "{}"
    """For genre and dialect, the classifier's probabilities. Labels that people gave are in `extra`."""
    has_trees: bool = False


class Form(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    form: str = Field(unique=True)
    key: str = Field(index=True)


class Parse(SQLModel, table=True):
    """A reading."""

    __table_args__ = (Index("ix_parse", "lemma", "tag", unique=True),)
    id: int = Field(default=None, primary_key=True)
    lemma: str
    tag: str


class Label(SQLModel, table=True):
    """A citation or a speaker."""

    id: int = Field(default=None, primary_key=True)
    label: str = Field(unique=True)


class Sentence(SQLModel, table=True):
    __table_args__ = (Index("ix_sentence", "text_id", "position"),)
    id: int = Field(default=None, primary_key=True)
    text_id: int = Field(foreign_key="text.id")
    position: int
    extra: str | None = None


class Word(SQLModel, table=True):
    __table_args__ = (
        Index("ix_word_place", "sentence_id", "position"),
        Index("ix_word_queue", "confidence", sqlite_where=text("state = 0")),
        Index("ix_word_text", "text_id", "state", "confidence"),
        Index("ix_word_form", "form_id", "state", "confidence"),
        Index("ix_word_changed", "revision", sqlite_where=text("revision IS NOT NULL")),
    )
    id: int = Field(default=None, primary_key=True)
    text_id: int = Field(foreign_key="text.id")
    sentence_id: int | None = Field(foreign_key="sentence.id")
    position: int
    form_id: int = Field(foreign_key="form.id")
    after: str
    citation_id: int
    speaker_id: int
    joined: str
    span: int
    given_id: int | None
    head: int | None
    relation: str
    tree_percent: int | None
    """The parser's confidence in head and relation. None if they are the file's."""
    entity: str
    entity_percent: int | None
    extra: str | None
    state: int
    confidence: int
    """Of the best reading in `adjusted`, or else in `prediction`."""
    prediction: bytes
    adjusted: bytes | None = None
    """The prediction in the light of decisions on other words, if they bear on it."""
    decided_id: int | None = None
    decided_head: int | None = None
    """Without a `decided_relation`, it is where the word had to go to break a circle."""
    decided_relation: str | None = None
    decided_entity: str | None = None
    revision: int | None = None
    """The project's revision when it changed on its own, by which the search index catches up."""


class Tally(SQLModel, table=True):
    """How many words of a text are in a state and a percent of confidence. Triggers keep it."""

    text_id: int = Field(primary_key=True)
    state: int = Field(primary_key=True)
    percent: int = Field(primary_key=True)
    words: int
    confidence: int


class Decision(SQLModel, table=True):
    """The log. Triggers refuse to change or delete a row."""

    __table_args__ = (
        Index("ix_decision_act", "act", "word_id", unique=True),
        Index("ix_decision_undoes", "undoes", sqlite_where=text("undoes IS NOT NULL")),
        Index("ix_decision_head", "head_id", sqlite_where=text("head_id IS NOT NULL")),
    )
    id: int = Field(default=None, primary_key=True)
    act: str
    """Names what a person did in one step, so that it is stored once and undone as a whole."""
    word_id: int = Field(foreign_key="word.id", index=True)
    action: str
    layer: str = Layer.READING
    parse_id: int | None = Field(default=None, foreign_key="parse.id")
    head_id: int | None = None
    """The governing word, or 0 for a root."""
    value: str = ""
    """The relation, or the word's part in a name."""
    how: str = How.CHOSEN
    who: str = ""
    at: float
    is_final: bool = True
    """Whether it is a curator's, or that of somebody who works alone."""
    is_blind: bool = False
    comment: str = ""
    undoes: int | None = None
    carried_from: int | None = None
    """The entry for a word that an edit of the text retired."""


class Addition(SQLModel, table=True):
    """A reading that the project adds to the lexicon, or hides."""

    key: str = Field(primary_key=True)
    lemma: str = Field(primary_key=True)
    tag: str = Field(primary_key=True)
    is_hidden: bool = False
    weight: int = 0
    """As how many occurrences the tagger counts it."""
    dialects: int = 0


class Name(SQLModel, table=True):
    """A lemma in the project's gazetteer."""

    lemma: str = Field(primary_key=True)
    kind: str


class Gloss(SQLModel, table=True):
    lemma: str = Field(primary_key=True)
    gloss: str


class Sampled(SQLModel, table=True):
    """A word that an audit drew, with the reading that it had then."""

    audit: int = Field(primary_key=True)
    word_id: int = Field(primary_key=True)
    parse_id: int
    population: int
    verified: int


class User(SQLModel, table=True):
    name: str = Field(primary_key=True)
    role: str
    password: str
    failures: int = 0
    failed_at: float = 0.0


class Token(SQLModel, table=True):
    digest: str = Field(primary_key=True)
    user: str = Field(foreign_key="user.name")
    expires: float


class Assignment(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    user: str = Field(foreign_key="user.name")
    text_id: int = Field(foreign_key="text.id")
    first: str = ""
    last: str = ""
    """The citations at the ends of a passage, if it is not the whole text."""


class Lease(SQLModel, table=True):
    """A word that lies in somebody's browser, and is for now handed to nobody else."""

    word_id: int = Field(primary_key=True)
    who: str = Field(primary_key=True)
    until: float
