"""The stems and endings of a class, from its forms once they are cut."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce

from lexica import accents, grammar
from lexica.conventions import GENDER, POS, Conventions
from lexica.grammar import OF_STEM, Ending, Stem
from lexica.induction.cutting import Cut
from lexica.induction.evidence import Cell, WordId
from lexica.readings import either_dialect, is_attic
from lexica.spelling import CIRCUMFLEX, SUBSCRIPT

_TENDENCIES = ("pu", "p-", "ru", "r-", "su", "s-")
_ENOUGH_EXAMPLES = 40


def tabulate(
    inflection: str, cuts: list[Cut], conventions: Conventions
) -> tuple[list[Stem], list[Ending]]:
    by_stem: defaultdict[tuple[WordId, str], list[Cut]] = defaultdict(list)
    for cut in cuts:
        by_stem[cut.word, cut.stem].append(cut)
    by_ending: defaultdict[tuple[Cell, str], list[tuple[Stem, Cut]]] = defaultdict(list)
    stems: dict[tuple[str, str, bool], Stem] = {}
    for of_stem in by_stem.values():
        stem = _stem(inflection, of_stem, conventions)
        for cut in of_stem:
            by_ending[cut.cell, cut.ending].append((stem, cut))
        for lemma in _lemmas(of_stem, conventions):
            name = (stem.letters, lemma, stem.augmented)
            if name not in stems or stem.weight > stems[name].weight:
                stems[name] = stem._replace(lemma=lemma)
    in_cell = Counter(cut.cell for cut in cuts)
    endings = [_ending(inflection, uses, in_cell, conventions) for uses in by_ending.values()]
    return list(stems.values()), [ending for ending in endings if ending.tags]


def _stem(inflection: str, cuts: list[Cut], conventions: Conventions) -> Stem:
    letters, word = cuts[0].stem, cuts[0].word
    last_vowel = max(map(letters.rfind, "αεηιουω"))
    long = any(last_vowel in cut.form.long for cut in cuts) and not letters.endswith(SUBSCRIPT)
    dialects = reduce(either_dialect, (cut.form.dialects for cut in cuts))
    weight = sum(cut.form.occurrences + is_attic(cut.form.dialects) / 4 for cut in cuts)
    kinds = " ".join(_kinds(cuts, conventions))
    return Stem(
        letters,
        inflection,
        word.lemma,
        kinds,
        word.augmented,
        long,
        dialects,
        1 + int(weight * 4).bit_length(),
    )


def _kinds(cuts: list[Cut], conventions: Conventions) -> list[str]:
    if cuts[0].cell[POS] == "v":
        return ["v"]
    kinds: Counter[str] = Counter()
    for cut in cuts:
        if not cut.cell[POS]:
            for tag in conventions.tags(cut.form.analysis):
                gender = "" if cut.cell[GENDER] else tag[GENDER]
                kinds[tag[POS] + gender] += 1 + cut.form.occurrences
    return [kind for kind, _ in kinds.most_common() if kind[0] in "nampl"] or ["a"]


def _lemmas(cuts: list[Cut], conventions: Conventions) -> Iterator[str]:
    """The treebanks' names for the word. Those for its adverb or comparative alone are passed."""
    plain = [cut for cut in cuts if cut.cell[POS] != "d" and not cut.cell[-1]]
    yield from conventions.lemmas((plain or cuts)[0].form.analysis)


def _ending(
    inflection: str, uses: list[tuple[Stem, Cut]], in_cell: Counter[Cell], conventions: Conventions
) -> Ending:
    cut = uses[0][1]
    # An unaugmented form is poetic for want of the augment, not for its ending.
    telling = [use for use in uses if not use[1].form.analysis.unaugmented] or uses
    labels = Counter(use.form.dialects for _, use in telling)
    attic: Counter[str] = Counter()
    for stem, use in telling:
        if is_attic(use.form.dialects):
            attic[grammar.variety(stem)] += 1 + 4 * min(use.form.occurrences, 3)
    return Ending(
        letters=cut.ending,
        inflection=inflection,
        tags=_tags(cut, conventions),
        dialects=labels.most_common(1)[0][0],
        support=len(uses),
        share=round(len(uses) / in_cell[cut.cell], 4),
        attic=dict(attic),
        accents=_accent_rules(telling),
    )


def _tags(cut: Cut, conventions: Conventions) -> list[str]:
    tags = conventions.tags(cut.form.analysis._replace(lemma=""))
    if cut.cell[POS]:
        return [tag for tag in tags if tag[POS] == cut.cell[POS]]
    tags = [OF_STEM + tag[1:] for tag in tags if tag[7] != "-"]
    if not cut.cell[GENDER]:
        tags = [tag[:GENDER] + OF_STEM + tag[GENDER + 1 :] for tag in tags]
    return list(dict.fromkeys(tags))


def _accent_rules(uses: list[tuple[Stem, Cut]]) -> dict[str, str]:
    """For each type of lemma, the rule that gives the attested accent most often."""
    examples: defaultdict[str, list[tuple[Stem, Cut]]] = defaultdict(list)
    for stem, cut in sorted(
        uses, key=lambda use: (not is_attic(use[1].form.dialects), not use[1].form.occurrences)
    ):
        if cut.form.accent.syllable:
            examples[grammar.accent_type(stem)].append((stem, cut))
    return {kind: _best_rule(of_kind[:_ENOUGH_EXAMPLES]) for kind, of_kind in examples.items()}


def _best_rule(examples: list[tuple[Stem, Cut]]) -> str:
    stem, cut = examples[0]
    vowels = accents.nuclei(cut.ending)
    # Where the examples leave it open, the spelling says how long the ultima is.
    long = bool(vowels) and accents.is_long(vowels[-1]) and not cut.ending.endswith(("αι", "οι"))
    usual = "r" if stem.kinds == "v" else "p"
    rules = sorted(_TENDENCIES, key=lambda rule: (rule[0] != usual, (rule[1] == "-") != long))
    for _, example in examples:
        syllable, mark = example.form.accent
        if syllable <= len(vowels):
            rules.append(f"{syllable}{'~' if mark == CIRCUMFLEX else '/'}")
    if grammar.accent_type(stem)[:1].isdigit():
        rules.reverse()

    def hits(rule: str) -> int:
        return sum(grammar.accent_by(rule, s, c.ending) == c.form.accent for s, c in examples)

    return max(dict.fromkeys(rules), key=hits)
