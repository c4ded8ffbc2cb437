"""What looking words up has to see past in a text's spelling, for the import's report."""

import re
from collections.abc import Mapping

from corpora.report import Report
from lexica import spelling

_SIGNS = re.escape(spelling.EDITORIAL_SIGNS)
# Each is looked for in the decomposed form.
_KINDS = {
    "lunate sigmas": re.compile("[ϲϹ]"),
    "Latin letters inside Greek words": re.compile("[A-Za-zµА-я]"),
    "editorial signs inside words": re.compile(f"[{_SIGNS}{spelling.UNDERDOT}]"),
    "length marks": re.compile(f"[{spelling.MACRON}{spelling.BREVE}]"),
    "iota adscript": re.compile("[ηω][\u0301\u0342\u0313\u0314]*ι(?![\u0300-\u036f])"),
    "other apostrophes": re.compile(f"['ʼ\u1fbd\u1fbf`‘]|(?<=[δθλμπτφ]){spelling.SMOOTH}$"),
    "misplaced diacritics": re.compile(
        "[\u0301\u0300\u0342][\u0313\u0314\u0308]|^[\u1ffe\u0300-\u036f]"
    ),
    "invisible characters": re.compile(f"[{spelling.INVISIBLES}]"),
}


def note(forms: Mapping[str, int], report: Report) -> None:
    """`forms` are those of a document, with their counts. The text itself is kept as it is."""
    for form, count in forms.items():
        if not spelling.has_greek(form):
            if any(map(str.isalpha, form.strip("ʼʽʹ"))):
                report.repaired("words marked as foreign", form, count)
            continue
        letters, key = spelling.decompose(form), spelling.key(form)
        kinds = [kind for kind, pattern in _KINDS.items() if pattern.search(letters)]
        if form != spelling.compose(form):
            kinds.append("decomposed letters or oxia")
        if len(key) > 5 and key.isalpha() and not spelling.has_accent(key):
            kinds.append("the lack of accents")
        for kind in kinds:
            report.repaired(f"words looked up despite {kind}", form, count)
