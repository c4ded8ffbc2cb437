"""What a person does in one step."""

from dataclasses import dataclass, field

from corpora.store import log
from corpora.store.tables import Action, How
from lexica.readings import Reading


@dataclass
class Act:
    """One step of a person's, on one word or on several. Sent twice, it is stored once."""

    action: Action
    words: list[int] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    """One for all the words, or one for each."""
    how: How = How.CHOSEN
    comment: str = ""
    undoes: str = ""
    """The id of the act that is taken back."""
    id: str = field(default_factory=log.new_act)
    arcs: list[tuple[int, str]] = field(default_factory=list)
    """In place of readings: for each word the id of its head, or 0, and its relation."""
    entities: list[str] = field(default_factory=list)
    """In place of readings: for each word its part in a name, such as B-PERS, or nothing."""
