"""XML, read without trusting it and written without breaking it."""

import re
from collections.abc import Mapping
from html.entities import html5

from lxml import etree

from corpora.formats.source import MAX_XML_BYTES, Source

Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ROOT = re.compile(
    rb"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?([\w.]+)", re.DOTALL
)
# GLAUx leaves an editor's <additions> unescaped in this attribute.
_ANGLED = re.compile(rb' form_original="[^"<\n]*<[^"\n]*"')
_STRING = etree.XPath("string()")
_LONGEST_ENTITY = 1000
_ILLEGAL = [*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF]
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\r": "&#13;"}
) | dict.fromkeys(_ILLEGAL, "\ufffd")


def root_name(head: bytes) -> str:
    """The name of the root element of a file that starts so, or nothing if it is not XML."""
    found = _ROOT.match(head.removeprefix(b"\xef\xbb\xbf"))
    return found[1].decode() if found else ""


def parse(source: Source) -> Element:
    """Entities stay as nodes, and nothing outside the file is ever opened."""
    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, collect_ids=False
    )
    try:
        root = etree.fromstring(_ANGLED.sub(_escaped, source.data(MAX_XML_BYTES).lstrip()), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg)
        raise source.error(f"this XML cannot be read: {cause}.", error.lineno) from None
    for name, content in _declared(root).items():
        if len(content) > _LONGEST_ENTITY or re.search(r"&[^#]", content):
            cause = f"is made of other entities, or is longer than {_LONGEST_ENTITY:,} characters"
            raise source.error(f"the entity &{name}; {cause}. Write its text out.")
    return root


def entities(root: Element) -> dict[str, str]:
    """The text of each entity that the file declares, and of the standard ones that it need not."""
    standard = {name.rstrip(";"): text for name, text in html5.items()}
    return standard | {
        name: text for name, text in _declared(root).items() if text and "<" not in text
    }


def name_of(element: Element) -> str:
    """Without its namespace. Comments and entities have none."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def line_of(element: Element | None) -> int:
    return int(getattr(element, "sourceline", 0) or 0)


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return " ".join((str(_STRING(element)) if len(element) else element.text or "").split())


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def attributes(values: Mapping[str, str]) -> str:
    return "".join([f' {name}="{escape(value)}"' for name, value in values.items()]).replace(
        "\n", "&#10;"
    )


def _escaped(found: re.Match[bytes]) -> bytes:
    return found[0].replace(b"<", b"&lt;")


def _declared(root: Element) -> dict[str, str]:
    dtd = root.getroottree().docinfo.internalDTD
    return {} if dtd is None else {e.name: e.content or "" for e in dtd.iterentities()}  # type: ignore[attr-defined]
