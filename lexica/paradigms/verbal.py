"""A verb's principal parts: read off its known forms, or made by rule if it is regular."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from lexica import accents, augment, grammar, spelling
from lexica.augment import Split
from lexica.paradigms import conjugating, nominal
from lexica.paradigms.conjugating import Conjugation
from lexica.paradigms.endings import Base
from lexica.paradigms.nominal import Cells, Evidence
from lexica.spelling import shared_length

_SYSTEMS = {
    "present": [Conjugation("present", sound) for sound in ("", "ε", "α", "ο")]
    + [Conjugation("present_in_ymi")],
    "future": [Conjugation("future"), Conjugation("future", "ε")],
    "aorist": [Conjugation("first_aorist"), Conjugation("second_aorist")],
    "passive": [Conjugation("passive")],
    "perfect": [Conjugation("perfect")],
    "perfect middle": [Conjugation("perfect_middle", sound) for sound in ("", "τ", "κ", "π")],
}
# For lemmas that end so: how the future, aorist, passive, perfect and perfect middle stems end.
_REGULAR = (
    ("(?<=[ειρ])αω", "ασ ασ αθ ακ α"), ("[αε]ω", "ησ ησ ηθ ηκ η"), ("οω", "ωσ ωσ ωθ ωκ ω"),
    ("(?<=[υι])ω", "σ σ θ κ "), ("(?<=ι)ζω", "+ε σ σθ κ +τ"), ("(?<=α)ζω", "σ σ σθ κ +τ"),
    ("(?:ττ|σσ)ω", "ξ ξ χθ χ +κ"), ("πτω", "ψ ψ φθ φ +π"),
)  # fmt: skip

_Part = tuple[Conjugation, Base]


def verb(lemma: str, known: Evidence, frequency: Callable[[str], int]) -> Cells:
    """`frequency` is that of the verb with a skeleton, which tells a compound from a look-alike."""
    letters = accents.skeleton(lemma)
    preverbs = _preverbs(letters, frequency)
    by_rule = _by_rule(lemma, preverbs)
    attested = {
        name: list(_attested(options, known, lemma, preverbs)) for name, options in _SYSTEMS.items()
    }
    is_regular = all(
        not parts
        or name not in by_rule
        or any(base.letters == by_rule[name][1].letters for (_, base), _ in parts)
        for name, parts in attested.items()
        if name in ("aorist", "passive")
    )
    cells: Cells = {}
    for name, parts in attested.items():
        if name in by_rule and (is_regular or name == "present"):
            parts.insert(0, (by_rule[name], None))
        options = [
            _conjugated(conjugation, base._replace(long=long), past, preverbs)
            for (conjugation, base), past in parts
            for long in dict.fromkeys(
                (base.long, not base.long and (accents.nuclei(base.letters) or "ε")[-1] in "αιυ")
            )
        ]
        found = nominal.best_fit(options, known)
        voices = {tag[5] for _, tag in known if tag in found}
        if name == "present" or (is_regular and name in by_rule):
            voices |= set("mp" if letters.endswith("μαι") else "amp")
        if letters.endswith("μαι") and name in ("present", "future", "aorist"):
            voices.discard("a")
        cells |= {tag: keys for tag, keys in found.items() if tag[5] in voices}
    return cells


def _preverbs(letters: str, frequency: Callable[[str], int]) -> tuple[str, ...]:
    splits = augment.splits(letters)[1:]
    simple = [split for split in splits if frequency(split.verb) > 2 and len(split.verb) > 2]
    # Verbs such as ἐπιθυμέω take the augment as if they were compounds.
    alike = [
        split for split in splits if len(split.spelt) > 2 and len(accents.nuclei(split.verb)) > 2
    ]
    best = max(simple, key=lambda split: (len(split.preverbs), frequency(split.verb)), default=None)
    return (
        best or max(alike, key=lambda s: (-len(s.preverbs), len(s.spelt)), default=Split((), ""))
    ).preverbs


def _split(letters: str, preverbs: tuple[str, ...], *, augmented: bool = False) -> Split:
    splits = [split for split in augment.splits(letters + "ω") if split.preverbs == preverbs]
    split = (min if not augmented else max)(
        splits, key=lambda s: len(s.verb), default=Split((), letters + "ω")
    )
    return split._replace(verb=split.verb[:-1])


def _by_rule(lemma: str, preverbs: tuple[str, ...]) -> dict[str, _Part]:
    active, breathing = re.sub("ομαι$", "ω", accents.skeleton(lemma)), accents.breathing_of(lemma)
    if re.search("υμ(αι|ι)$", active):
        return {
            "present": (
                Conjugation("present_in_ymi"),
                Base(active[: active.rindex("υμ")], breathing),
            )
        }
    if not active.endswith("ω") or len(active) < 3:
        return {}
    # Verbs of two syllables in -έω and -άω are irregular outside the present.
    is_short = len(accents.nuclei(_split(active[:-1], preverbs).verb)) < 2 and active[-2] in "αε"
    sound = active[-2] if active[-2] in "αεο" else ""
    parts = {"present": (Conjugation("present", sound), Base(active[: -1 - len(sound)], breathing))}
    for pattern, ends in _REGULAR if not is_short else ():
        if found := re.search(f"{pattern}$", active):
            for name, end in zip(list(_SYSTEMS)[1:], ends.split(" "), strict=True):
                letters, _, sound = (active[: found.start()] + end).partition("+")
                base = Base(
                    letters, breathing, end[:1] == "α" or (active.endswith("υω") and end == "σ")
                )
                if name.startswith("perfect"):
                    base = _changed(base, preverbs, augment.reduplicated)
                parts[name] = _SYSTEMS[name][0]._replace(sound=sound), base
            break
    return parts


def _changed(base: Base, preverbs: tuple[str, ...], change: Callable[[str], str]) -> Base:
    split = _split(base.letters, preverbs)
    letters = split.joined(change(split.verb)) if split.verb else base.letters
    return Base(
        letters, base.breathing if base.letters[0] in "αεηιουω" else spelling.SMOOTH, base.long
    )


def _attested(
    conjugations: list[Conjugation], known: Evidence, lemma: str, preverbs: tuple[str, ...]
) -> Iterator[tuple[_Part, Base | None]]:
    """The likeliest stems of a system in each conjugation, each with its augmented stem if one is known."""
    for conjugation in conjugations:
        by_tag: dict[str, list[str]] = {}
        for slot in conjugating.slots(conjugation):
            by_tag.setdefault(slot.tag, []).append(conjugating.merged(conjugation, slot) or "")
        votes: tuple[Counter[Base], Counter[Base]] = Counter(), Counter()
        for (key, tag), weight in known.items():
            letters = accents.skeleton(key)
            for ending in by_tag.get(tag, ()):
                if letters.endswith(ending) and accents.nuclei(
                    stem := letters.removesuffix(ending)
                ):
                    votes[grammar.is_past(tag)][Base(stem, accents.breathing_of(key))] += weight  # type: ignore[assignment]
        pasts = [base for base, _ in votes[True].most_common(2)]
        plain = [base for base, _ in votes[False].most_common(2)] or [
            _unaugmented(past, lemma, preverbs) for past in pasts[:1]
        ]
        yield from (((conjugation, base), past) for base in plain for past in (None, *pasts))


def _unaugmented(past: Base, lemma: str, preverbs: tuple[str, ...]) -> Base:
    split = _split(past.letters, preverbs, augmented=True)
    options = [split.joined(verb) for verb in augment.unaugmented(split.verb) if verb] or [
        past.letters
    ]
    return past._replace(
        letters=max(options, key=lambda letters: shared_length(letters, accents.skeleton(lemma)))
    )


def _conjugated(
    conjugation: Conjugation, base: Base, past: Base | None, preverbs: tuple[str, ...]
) -> Cells:
    is_perfect = conjugation.table.startswith("perfect")
    begins_with_vowel = _split(base.letters, preverbs, augmented=True).verb[:1] in "εηω"
    past = (
        past._replace(long=base.long)
        if past
        else base
        if is_perfect and begins_with_vowel
        else _changed(base, preverbs, augment.augmented)
    )
    # The accent does not go back past an augment or a reduplication.
    reach = {
        stem: len(accents.nuclei(_split(stem.letters, preverbs, augmented=True).verb))
        for stem in (base, past)
    }
    cells: Cells = {}
    for slot in conjugating.slots(conjugation):
        stem = past if (is_past := grammar.is_past(slot.tag)) else base
        used, syllables = conjugation, reach[stem] if is_past or is_perfect else 3
        if (
            conjugation == ("present", "ε")
            and not reach[base]
            and not slot.ending.letters.startswith("ε")
        ):
            # πλέω contracts to ει only: πλεῖ, but πλέομεν.
            if slot.ending.letters.startswith("οιη"):
                continue
            used, stem, syllables = (
                Conjugation("present"),
                stem._replace(letters=stem.letters + "ε"),
                syllables + 1,
            )
        key = conjugating.form(used, stem, slot, syllables)
        if key not in cells.setdefault(slot.tag, []):
            cells[slot.tag].append(key)
    return cells
