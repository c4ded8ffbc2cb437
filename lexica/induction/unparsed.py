"""Stems for the words, mostly names, that the treebanks have and Morpheus does not."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexica import accents, spelling
from lexica.grammar import GENDER, OF_STEM, POS, Grammar, Stem
from lexica.readings import Entry

_MOST_CLASSES = 2


def stems(grammar: Grammar, entries: Mapping[str, Sequence[Entry]]) -> Iterator[Stem]:
    known = {stem.lemma for stem in grammar.all_stems()}
    forms: defaultdict[str, list[tuple[str, Entry]]] = defaultdict(list)
    for key, of_key in entries.items():
        for entry in of_key:
            if (
                entry.lemma not in known
                and entry.occurrences
                and entry.tag[POS] in "nav"
                and spelling.is_well_formed(entry.lemma)
            ):
                forms[entry.lemma].append((accents.skeleton(key), entry))
    for lemma, of_lemma in forms.items():
        yield from _stems_of(lemma, of_lemma, grammar)


def _stems_of(lemma: str, forms: list[tuple[str, Entry]], grammar: Grammar) -> Iterator[Stem]:
    """The stems that follow from the lemma by a rule and explain most of its forms."""
    lemma_letters = accents.skeleton(lemma)
    votes: Counter[tuple[str, str]] = Counter()
    kinds: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for letters, entry in forms:
        tag = entry.tag
        as_noun = OF_STEM + tag[1:GENDER] + OF_STEM + tag[GENDER + 1 :]
        for stem, endings in grammar.cuts(letters):
            for rule in endings.derivations(stem, perfect=False):
                if stem[: -len(rule.stem_end)] + rule.lemma_end != lemma_letters:
                    continue
                tags = [t for ending in endings.get(rule.inflection, ()) for t in ending.tags]
                if tag[POS] == "n" and as_noun in tags:
                    kind = "n" + tag[GENDER]
                elif tag in tags or (tag[POS] == "a" and OF_STEM + tag[1:] in tags):
                    kind = tag[POS]
                else:
                    continue
                votes[stem, rule.inflection] += 100_000 + rule.support
                kinds[stem, rule.inflection][kind] += entry.occurrences
    for (stem, inflection), _ in votes.most_common(_MOST_CLASSES):
        usual = " ".join(kind for kind, _ in kinds[stem, inflection].most_common(2))
        yield Stem(stem, inflection, lemma, usual)
