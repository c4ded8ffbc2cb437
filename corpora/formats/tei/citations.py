"""Where in an edition we are, by its divisions, milestones and lines."""

from corpora.formats.markup import Element

_WHOLE = {"edition", "translation", "commentary"}
# Parts of a play or of a web page, by which nobody cites.
_UNCITED = {
    "episode", "choral", "strophe", "antistrophe", "epode", "anapests", "lyric", "kommos", "card",
    "mesode", "ephymnion", "prologue", "parodos", "exodos", "parabasis", "agon", "scene", "para",
}  # fmt: skip
_MILESTONES = {"book", "chapter", "section", "subsection", "verse"}
_WITHIN_A_SENTENCE = {"chapter", "section", "subsection", "verse", "line", "page", "", *_UNCITED}


def unit_of(division: Element) -> str:
    kind = division.get("type", "")
    return (division.get("subtype", "") if kind == "textpart" else kind).lower()


def parts_sentences(division: Element) -> bool:
    """A book or a speech starts a sentence. A section may start in the middle of one."""
    return unit_of(division) not in _WITHIN_A_SENTENCE


class Position:
    def __init__(self, declared: set[str]) -> None:
        """`declared` are the units that the header names for citing."""
        self._milestones = (_MILESTONES | declared) - _UNCITED
        self._divisions: list[tuple[str, str]] = []
        self._marks: dict[str, str] = {}
        self._line = ""

    def __str__(self) -> str:
        marks = dict(self._marks)
        levels = [marks.pop(unit, n) for unit, n in self._divisions if n] + list(marks.values())
        # Stephanus's 43a already says its page.
        if len(levels) > 1 and levels[-1][-1].isalpha() and levels[-1][:-1] == levels[-2]:
            del levels[-2]
        return ".".join([*levels, self._line] if self._line else levels)

    @property
    def has_sections(self) -> bool:
        return bool(self._marks) or any(n for _, n in self._divisions)

    def enter(self, division: Element) -> None:
        unit, number = unit_of(division), division.get("n", "")
        cited = unit not in _UNCITED and unit not in _WHOLE and not number.startswith("urn:")
        self._divisions.append((unit, number if cited else ""))
        if cited and number:
            self._marks, self._line = {}, ""

    def leave(self) -> None:
        self._divisions.pop()

    def pass_milestone(self, milestone: Element) -> None:
        unit, number = milestone.get("unit", "").lower(), milestone.get("n", "")
        if number and unit in self._milestones:
            if unit in self._marks:  # a new chapter ends the sections of the last
                self._marks = dict(list(self._marks.items())[: list(self._marks).index(unit)])
            self._marks[unit] = number

    def start_line(self, line: Element) -> None:
        """Old editions number every fifth line only, and leave the parts of a line unnumbered."""
        if number := line.get("n"):
            self._line = number
        elif (
            line.get("part", "I") in "IN"
            and (last := self._line.rstrip("abcdef") or "0").isdecimal()
        ):
            self._line = str(int(last) + 1)
