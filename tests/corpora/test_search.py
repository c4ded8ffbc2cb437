import random
import shutil
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.search import matching, query, strings
from lexica.errors import InputError
from tests.helpers import add, decide, find
from workbench import editing
from workbench.project import Project

SMALL = """1\tὉ\tὁ\t_\tl-s---mn-\t_\t_\t_\t_\tRef=1.1|Speaker=Κρέων
2\tσοφὸς\tσοφός\t_\ta-s---mn-\t_\t_\t_\t_\tRef=1.1|Speaker=Κρέων
3\tἀνὴρ\tἀνήρ\t_\tn-s---mn-\t_\t_\t_\t_\tRef=1.1|Speaker=Κρέων
4\tλέγοι\tλέγω3\t_\tv3spoa---\t_\t_\t_\t_\tRef=1.2|Speaker=Κρέων
5\tταῦτ’\tοὗτος\t_\tp-p---na-\t_\t_\t_\t_\tRef=1.2|Speaker=Κρέων
6\tἄν\tἄν\t_\tg--------\t_\t_\t_\t_\tRef=1.2|Speaker=Κρέων
7\t·\t·\t_\tu--------\t_\t_\t_\t_\tRef=1.2|Speaker=Κρέων

1\tσοφῷ\tσοφός\t_\ta-s---md-\t_\t_\t_\t_\tRef=1.10
2\tλόγον\tλόγος\t_\tn-s---ma-\t_\t_\t_\t_\tRef=1.10
3\t,\t,\t_\tu--------\t_\t_\t_\t_\tRef=1.10
4\tλέγω\tλέγω\t_\tv1spia---\t_\t_\t_\t_\tRef=1.10
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("small"), create=True)
    add(project, SMALL, "small.conllu", verified=True)
    return project


def matches(project, text, **options):
    return [line.match for line in project.search(text, **options).concordance()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[lemma="λέγω" & mood="optative"] []{0,3} [lemma="ἄν"]', ["λέγοι ταῦτ’ ἄν"]),
        ('[lemma="le/gw"]', ["λέγοι", "λέγω"]),
        ('[lemma="λέγω3"]', ["λέγοι"]),
        ('[lemma="lo/gos|a)nh/r"]', ["ἀνὴρ", "λόγον"]),
        ('[form="sofw=|"]', ["σοφῷ"]),
        ('"sofo\\s"', ["σοφὸς"]),
        ('"le/g.*"', ["λέγοι", "λέγω"]),
        ("σοφός ἀνήρ", ["σοφὸς ἀνὴρ"]),
        ("λογον λεγω", ["λόγον , λέγω"]),
        ("ταῦτ'", ["ταῦτ’"]),
        ('"ὁ"', ["Ὁ"]),
        ('"Λόγον"', []),
        ('"ΛΟΓΟΝ"%cd', ["λόγον"]),
        ('[lemma="σοφος"]', []),
        ('[lemma="σοφ.ς" %d & !case="nom"]', ["σοφῷ"]),
        ('[tag="v1.*" | pos="article"]', ["Ὁ", "λέγω"]),
        ('[person="first"]', ["λέγω"]),
        ('a:[pos="adj"] b:[pos="noun"] :: a.case = b.case', ["σοφὸς ἀνὴρ"]),
        ('a:[pos="adj"] [pos="noun" & case != a.case]', ["σοφῷ λόγον"]),
        (
            '([pos="article"] | [pos="adjective"])+ [pos="noun" & case="n"]',
            ["Ὁ σοφὸς ἀνὴρ", "σοφὸς ἀνὴρ"],
        ),
        ('"ἄν" []* "λόγον"', []),
        ('"ἄν" []* "λόγον" within 2 s', ["ἄν · σοφῷ λόγον"]),
        ('[speaker="*kre/wn" & pos="verb" & verified]', ["λέγοι"]),
        ('[citation="1.1" & pos="noun" & work="small" & confidence > 0.9]', ["ἀνὴρ"]),
        ("""[form="x'); DROP TABLE word; --" %l]""", []),
    ],
)
def test_queries(small, text, expected):
    assert matches(small, text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '[lema="x"]',
            r"(?s)character 2: “lema” is no field. The fields are: form, lemma.*\n   \^",
        ),
        ('[mood="optional"]', "“optional” is no mood. Choose from: indicative"),
        ('[lemma="λόγος"', "ends too soon. Expected ]"),
        ('[form="(α"]', "no regular expression"),
        ("[]{5,2}", "smaller number first"),
        ("[case=a.case]", "no word is labelled “a”"),
        ("(" * 40 + "[] []" + "[])" * 40, "nested deeper"),
        ('"((α{99}){99}){99}"', "repeats too much"),
    ],
)
def test_a_wrong_query_is_explained(small, text, message):
    with pytest.raises(InputError, match=message):
        small.search(text)


def test_a_pathological_search_is_stopped(empty, monkeypatch):
    add(empty, "α" * 60 + " ὁ ἵππος" * 200)
    monkeypatch.setattr(strings, "SECONDS", 0.05)
    monkeypatch.setattr(matching, "SECONDS", 0.05)
    for text in (
        '"(α|αα|α.)+(α|αα)+\\1β?[^α]"',
        "a:[] []* b:[] []* c:[] []* d:[] :: a.case = d.case",
    ):
        with pytest.raises(InputError, match="stopped"):
            empty.search(text)


def test_multiword_tokens_are_found_whole_and_in_part(project):
    assert matches(project, "οὔτε γὰρ σῖτον") == ["οὔτε γὰρ σῖτον"]
    assert matches(project, '[lemma="τε"]') == ["οὔτε", "οὔτ’"]
    assert matches(project, '[lemma="ἐγώ"]') == matches(project, "κἀγώ") == ["κἀγὼ"]


def test_a_decision_shows_in_the_next_search_of_any_process(project):
    other = Project(project.folder)
    assert matches(other, '[lemma="ὄϊς2"]') == []
    decide(project, find(project, "πρόβατα"), "ὄϊς2", "n-d---fv-")
    for searcher in (project, other, Project(project.folder)):
        assert searcher.search('[lemma="ὄϊς" & number="dual"]').count() == (1, 1, 0, 1.0)
        assert matches(searcher, '[lemma="πρόβατον"]') == []


def test_the_index_is_rebuilt_unasked(project):
    add(project, "ὁ λύκος τὰ πρόβατα διώκει.", "wolf.txt")
    assert len(project.search("πρόβατα")) == 2
    damaged = next(project.folder.glob("index/*/form.npy"))
    damaged.unlink()
    damaged.write_bytes(b"")
    assert len(Project(project.folder).search("πρόβατα")) == 2
    shutil.rmtree(project.folder / "index")
    editing.delete(project, "fable")
    assert [line.work for line in project.search("πρόβατα").concordance()] == ["wolf"]


def test_the_runner_up_is_found_on_request(empty):
    add(empty, "δῶρον.")
    word = find(empty, "δῶρον")
    (_, best), (second, share) = word.prediction[:2]
    assert matches(empty, f'[tag="{second.tag}"]') == []
    assert next(
        empty.search(f'[tag="{second.tag}"]', runner_up=True).concordance()
    ).confidence == pytest.approx(share, abs=1e-3)
    assert next(
        empty.search(f'[tag="{word.reading.tag}"]').concordance()
    ).confidence == pytest.approx(best, abs=1e-3)


def test_results(small):
    hits = small.search('[pos="adjective|verb"]')
    assert [line.match for line in hits.concordance("right")] == ["σοφὸς", "λέγω", "σοφῷ", "λέγοι"]
    assert [line.match for line in hits.concordance("match", 1, 2)] == ["λέγω", "σοφὸς"]
    assert [(row.value, row.hits, row.per_10000) for row in hits.frequencies("speaker")] == [
        ("", 2, 6666.67),
        ("Κρέων", 2, 3333.33),
    ]
    assert small.search('[pos="noun"]').collocations(1) == [("σοφός", 2, 2, 14.0)]
    assert [row.value for row in small.passage("small", "1.2", "1.2").frequencies("lemma")] == [
        "λέγω3",
        "οὗτος",
        "ἄν",
    ]


WORDS = [("ὁ", "l-s---mn-"), ("λόγος", "n-s---mn-"), ("λόγον", "n-s---ma-"), ("ἔχει", "v3spia---")]
CONDITIONS = {
    "": lambda form, tag: True,
    'pos="noun"': lambda form, tag: tag[0] == "n",
    'case="nominative"': lambda form, tag: tag[7] == "n",
    'form="ὁ" | pos="verb"': lambda form, tag: form == "ὁ" or tag[0] == "v",
    'form="λόγ.*" & case!="acc"': lambda form, tag: form == "λόγος",
    'lemma="ἔχει"': lambda form, tag: form == "ἔχει",
}
patterns = st.recursive(
    st.sampled_from(list(CONDITIONS)),
    lambda inner: st.one_of(
        st.tuples(st.sampled_from(["sequence", "choice"]), inner, inner),
        st.tuples(
            st.just("repeat"),
            inner,
            st.sampled_from([(0, 1), (0, 2), (1, 3), (2, 2), (0, 500), (1, 500)]),
        ),
    ),
    max_leaves=5,
)


def written(pattern):
    if isinstance(pattern, str):
        return f"[{pattern}]"
    kind, first, second = pattern
    if kind == "repeat":
        return (
            f"({written(first)}{{{second[0]},{second[1]}}})"
            if isinstance(first, str)
            else f"(({written(first)}){{{second[0]},{second[1]}}})"
        )
    return (
        f"{written(first)} {written(second)}"
        if kind == "sequence"
        else f"({written(first)} | {written(second)})"
    )


def ends(pattern, sentence, starts):
    """Where a pattern can end, one word at a time."""
    if isinstance(pattern, str):
        return {
            at + 1 for at in starts if at < len(sentence) and CONDITIONS[pattern](*sentence[at])
        }
    kind, first, second = pattern
    if kind == "sequence":
        return ends(second, sentence, ends(first, sentence, starts))
    if kind == "choice":
        return ends(first, sentence, starts) | ends(second, sentence, starts)
    found = set()
    for times in range(min(second[1], len(sentence) + 2) + 1):
        found |= starts if times >= second[0] else set()
        starts = ends(first, sentence, starts)
    return found


@pytest.fixture(scope="module", params=[1, 2, 3])
def corpus(request, tmp_path_factory):
    chance = random.Random(request.param)
    sentences = [
        chance.choices(WORDS, [9, 6, 4, request.param**2 / 4], k=chance.randint(1, 8))
        for _ in range(30)
    ]
    rows = (
        "".join(
            f"{n}\t{form}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\n" for n, (form, tag) in enumerate(s, 1)
        )
        for s in sentences
    )
    project = Project(tmp_path_factory.mktemp("random"), create=True)
    add(project, "\n".join(rows), "random.conllu", verified=True)
    return project.indexer.current(), sentences


@settings(max_examples=120)
@given(pattern=patterns)
def test_hits_are_those_of_a_naive_matcher(corpus, pattern):
    index, sentences = corpus
    expected, offset = [], 0
    for sentence in sentences:
        for start in range(len(sentence)):
            if later := ends(pattern, sentence, {start}) - {start}:
                expected.append((offset + start, offset + min(later)))
        offset += len(sentence)
    for rare in (-1, 100):  # by bitmaps alone, and from the places of one word
        with mock.patch.object(matching, "RARE", rare):
            found = matching.find(query.parse(written(pattern)), index)
        assert len(found) == len(expected)
        for (starts, stops, *_), wanted in (
            (found.page(1, 4), expected[1:4]),
            (found.matches, expected),
        ):
            assert list(zip(starts.tolist(), stops.tolist(), strict=True)) == wanted


@given(
    st.lists(
        st.sampled_from(
            [*'[]()"=!&|*+?{},:%. a2', "lemma", "case", "a:", "::", '"λ"', "within", "\\"]
        ),
        max_size=12,
    ).map("".join)
)
def test_any_query_gives_hits_or_a_message(small, text):
    try:
        assert len(small.search(text)) <= 11
    except InputError as error:
        assert str(error)


def test_no_hits_come_with_the_values_that_there_are(empty):
    add(empty, "ΚΡ. τίς μένει;\nΑΝ. ἐγὼ μένω.")
    assert empty.search('[speaker="Creon"]').caveat == "The values of speaker here are: ΚΡ, ΑΝ."
    assert not empty.search('[speaker="ΚΡ"]').caveat
