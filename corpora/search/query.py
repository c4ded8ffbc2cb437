"""The corpus query language, as a tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import lark

from corpora.document import SCHEMES
from lexica.errors import InputError
from lexica.tagset import AGDT, UNIVERSAL

LONGEST_QUERY = 2000
MOST_REPEATS = 500
_DEEPEST = 30
READING_FIELDS = ("lemma", "tag", *AGDT.features)
FIELDS = (
    "form", *READING_FIELDS, "relation", "entity", "confidence", "verified", "speaker", "author",
    "work", "citation", *SCHEMES,
)  # fmt: skip
FEATURES = {*AGDT.features, *map(str.lower, UNIVERSAL.features)}
"""Those of Universal Dependencies are fields too, for the projects that have them."""
HEAD = "head"
"""The label of the present word's governor."""
_OTHER_NAMES = {"word": "form", "title": "work", "deprel": "relation", "name": "entity"}
_GRAMMAR = r"""
    start: choice ["::" either] [within] ";"?
    within: "within" [NUMBER] NAME
    ?choice: sequence ("|" sequence)*
    sequence: repeated+
    ?repeated: item [REPEAT]
    ?item: [LABEL] "[" [either] "]" -> token
         | [LABEL] STRING [FLAGS] -> word
         | "(" choice ")"
    ?either: both ("|" both)*
    ?both: negated ("&" negated)*
    ?negated: "!" negated -> negation
            | "(" either ")"
            | NAME OPERATOR (STRING | NUMBER | NAME) [FLAGS] -> comparison
            | NAME -> flag
    LABEL.2: /[a-zA-Z]\w*:(?!:)/
    NAME: /[^\W\d][\w]*(\.\w+)?/
    NUMBER: /[0-9]*\.?[0-9]+/
    STRING: /"([^"\\]|\\"(?![\s\])&|%]|$)|\\)*"/ | /'[^']*'/ | /“[^”]*”/
    OPERATOR: "!=" | "<=" | ">=" | "==" | "=" | "<" | ">"
    FLAGS: /%[cdl]+/
    REPEAT: /[?*+]|\{\s*[0-9]*\s*(,\s*[0-9]*\s*)?\}/
    %ignore /\s+/
"""
_EXPECTED = {
    "LSQB": "[", "RSQB": "]", "LPAR": "(", "RPAR": ")", "AMPERSAND": "&", "VBAR": "|", "OPERATOR": "=",
    "NAME": "a name", "STRING": "a value in quotes",
}  # fmt: skip


class QueryError(InputError):
    """A fault at a place in the query. `explained` shows that place."""

    def __init__(self, cause: str, at: int | None = None) -> None:
        super().__init__(cause)
        self.at = at

    def explained(self, query: str) -> InputError:
        if self.at is None:
            return self
        line = re.sub(r"\s", " ", query)
        return InputError(f"Query, character {self.at + 1}: {self}\n  {line}\n  {' ' * self.at}^")


@dataclass(frozen=True)
class Field:
    name: str
    label: str = ""
    """Of the token that is meant, if not the present one."""


@dataclass(frozen=True)
class Comparison:
    field: Field
    operator: str
    value: str | Field
    flags: str = ""
    at: int = 0


@dataclass(frozen=True)
class Logic:
    operator: str
    """One of & | !"""
    parts: tuple["Condition", ...]


Condition = Comparison | Logic


@dataclass(frozen=True)
class Token:
    condition: Condition | None
    label: str = ""


@dataclass(frozen=True)
class Repeat:
    part: "Pattern"
    least: int
    most: int


@dataclass(frozen=True)
class Sequence:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple["Pattern", ...]


Pattern = Token | Repeat | Sequence | Choice


@dataclass(frozen=True)
class Query:
    pattern: Pattern
    constraint: Condition | None = None
    sentences: int = 1
    """How many a match may reach over."""


def tokens_of(pattern: Pattern) -> Iterator[Token]:
    if isinstance(pattern, Token):
        yield pattern
    else:
        for part in [pattern.part] if isinstance(pattern, Repeat) else pattern.parts:
            yield from tokens_of(part)


def fields_of(query: Query) -> set[Field]:
    """Those that it has a condition on."""
    found, waiting = set(), [query.constraint, *(t.condition for t in tokens_of(query.pattern))]
    for condition in filter(None, waiting):
        if isinstance(condition, Comparison):
            found.add(condition.field)
        else:
            waiting += condition.parts
    return found


@lru_cache(maxsize=256)
def parse(text: str) -> Query:
    if not text.strip():
        raise QueryError('The query is empty. Try a word, or [lemma="λόγος"].')
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"The query is longer than the limit of {LONGEST_QUERY:,} characters.")
    if not re.search(r'["“\[\]]', text):
        return _phrase(text)
    try:
        tree = _parser().parse(text)
    except lark.UnexpectedInput as error:
        names = getattr(error, "expected", None) or getattr(error, "allowed", ())
        wanted = " or ".join(shown for name, shown in _EXPECTED.items() if name in names)
        at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        cause = "the query ends too soon" if at_end else "this cannot stand here"
        raise QueryError(
            f"{cause}. Expected {wanted or 'the end'}.",
            len(text) if at_end else error.pos_in_stream,
        ) from None
    if _is_deeper(tree, _DEEPEST):
        raise QueryError(f"The query is nested deeper than the limit of {_DEEPEST}.")
    try:
        query: Query = _Builder(tree).transform(tree)
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None
    return query


def _phrase(text: str) -> Query:
    """Words as they are printed. Punctuation may stand between them, and accents may be left out."""
    between = Repeat(Token(Comparison(Field("skipped"), "=", "yes")), 0, 3)
    parts: list[Pattern] = []
    for word in re.finditer(r"[^\s,;·]+", text):
        flags = "w" if re.search(r"\.[*+?]", word[0]) else "wl"
        value = word[0].rstrip(".") if "l" in flags else word[0]
        parts += [between, Token(Comparison(Field("form"), "=", value, flags, word.start()))]
    return Query(Sequence(tuple(parts[1:]))) if parts else parse(f'"{text.strip()}"%l')


def _is_deeper(tree: object, levels: int) -> bool:
    return isinstance(tree, lark.Tree) and (
        not levels or any(_is_deeper(c, levels - 1) for c in tree.children)
    )


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr")


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, Any]):
    def __init__(self, tree: lark.Tree[lark.Token]) -> None:
        super().__init__()
        self._labels = [
            str(t)[:-1] for t in tree.scan_values(lambda t: getattr(t, "type", "") == "LABEL")
        ]

    def start(self, pattern: Pattern, constraint: Condition | None, sentences: int | None) -> Query:
        return Query(pattern, constraint, sentences or 1)

    def within(self, number: lark.Token | None, unit: lark.Token) -> int:
        if unit in ("text", "work"):
            return 1 << 30
        if unit not in ("s", "sentence", "sentences") or (number and not number.isdigit()):
            raise QueryError("write “within s”, “within 3 s” or “within text”.", unit.start_pos)
        return min(int(number or 1), 1 << 30)

    def choice(self, *parts: Pattern) -> Pattern:
        return Choice(parts)

    def sequence(self, *parts: Pattern) -> Pattern:
        return Sequence(parts)

    def repeated(self, part: Pattern, times: lark.Token | None) -> Pattern:
        if times is None:
            return part
        bounds = {"?": "0,1", "*": "0,", "+": "1,"}.get(times, "".join(times[1:-1].split())).split(
            ","
        )
        least, most = int(bounds[0] or 0), int(bounds[-1] or MOST_REPEATS)
        if not least <= most <= MOST_REPEATS:
            raise QueryError(
                f"write the smaller number first, and none above {MOST_REPEATS}.", times.start_pos
            )
        return Repeat(part, least, most)

    def token(self, label: lark.Token | None, condition: Condition | None) -> Token:
        if label and label[:-1] == HEAD:
            raise QueryError(
                f"“{HEAD}” is a word's governor. Choose another label.", label.start_pos
            )
        return Token(condition, label[:-1] if label else "")

    def word(self, label: lark.Token | None, value: lark.Token, flags: lark.Token | None) -> Token:
        return self.token(
            label, Comparison(Field("form"), "=", value[1:-1], flags or "", value.start_pos or 0)
        )

    def either(self, *parts: Condition) -> Condition:
        return Logic("|", parts)

    def both(self, *parts: Condition) -> Condition:
        return Logic("&", parts)

    def negation(self, part: Condition) -> Condition:
        return Logic("!", (part,))

    def flag(self, name: lark.Token) -> Condition:
        if (field := self._field(name)).name != "verified":
            raise QueryError(f'{name} needs a value, as in {name}="…".', name.end_pos)
        return Comparison(field, "=", "yes")

    def comparison(
        self, name: lark.Token, operator: lark.Token, value: lark.Token, flags: lark.Token | None
    ) -> Condition:
        field, at = self._field(name), value.start_pos or 0
        if field.name != "confidence" and operator[0] in "<>":
            raise QueryError(
                f"only confidence can be compared with {operator}.", operator.start_pos
            )
        other: str | Field = value[1:-1] if value.type == "STRING" else str(value)
        if value.type == "NAME" and "." in value:
            other = self._field(value)
            if other.name != field.name or field.name not in ("form", *READING_FIELDS, *FEATURES):
                raise QueryError(
                    "two words can agree in one of: form, " + ", ".join(READING_FIELDS) + ".", at
                )
        return Comparison(field, operator.replace("==", "="), other, str(flags or ""), at)

    def _field(self, token: lark.Token) -> Field:
        label, _, name = token.rpartition(".")
        name = _OTHER_NAMES.get(name.lower(), name.lower())
        if label not in ("", HEAD, *self._labels):
            raise QueryError(
                f"no word is labelled “{label}”. Label one as in {label}:[…].", token.start_pos
            )
        if name not in FIELDS and name not in FEATURES:
            raise QueryError(
                f"“{name}” is no field. The fields are: {', '.join(FIELDS)}.", token.start_pos
            )
        return Field(name, label)
