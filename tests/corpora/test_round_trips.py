import csv
import io
import re
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from corpora import alignment, formats
from tests.helpers import add, decide, export, find, source, stored
from workbench.project import Project

CONLLU = """# newdoc id = mine
# sent_id = 1
# note = a comment = with signs
1-2\tκἀγὼ\t_\t_\t_\t_\t_\t_\t_\tNote=crasis
1\tκαὶ\tκαί\tCCONJ\tb--------\t_\t3\tcc\t3:cc\t_
2\tἐγὼ\tἐγώ\tPRON\tp1s---cn-\tCase=Nom\t3\tnsubj\t_\tGloss=I
3\tδέομαι\tδέω2\tVERB\tv1spie---\tMood=Ind\t0\troot\t_\tSpaceAfter=No
3.1\tεἰμί\tεἰμί\tAUX\t_\t_\t_\t_\t3:cop\t_
4\t.\tpunc1\tPUNCT\tu--------\t_\t3\tpunct\t_\t_

"""
TREEBANK = """<treebank xml:lang="grc" version="1.5" xmlns:my="urn:mine"><!-- by hand --><annotator><name>A &amp; B</name></annotator>
<sentence id="7" document_id="urn:x" subdoc="1.1" span=""><!-- odd -->
<word id="1" form="οἶνος" lemma="οἶνος1" postag="n-s---mn_" relation="SBJ" head="4" gloss="&lt;wine&gt;" my:note="x"/>
<word id="2" form="ἡδύς" lemma="ἡδύς" postag="a-s---mn-" relation="PNOM" head="4"/>
<word id="3" form="." lemma="punc1" postag="u--------" relation="AuxK" head="0"/>
<word id="4" insertion_id="0003e" artificial="elliptic" form="ἐστί" relation="PRED" head="0"/>
</sentence></treebank>"""


def outline(text):
    nodes = etree.fromstring(text.encode()).iter()
    return [
        (n.tag, (n.text or "").strip(), {k: v for k, v in n.items() if k != "verified"})
        for n in nodes
    ]


def without_marks(conllu):
    return conllu.replace("|Verified=Yes", "").replace("Verified=Yes", "_")


def as_verified(documents):
    for document in documents:
        document.sentences = list(document.sentences)
        for word in document.words():
            word.decided = word.given
        yield document


def test_conllu_comes_back_whole(empty):
    add(empty, CONLLU, "a.conllu", verified=True)
    assert without_marks(export(empty)) == CONLLU


def test_treebank_xml_comes_back_whole(empty):
    add(empty, TREEBANK, "a.xml", verified=True)
    assert outline(export(empty, "treebank")) == outline(TREEBANK)
    assert [word.form for word in stored(empty)] == ["οἶνος", "ἡδύς", "."]


text = st.text("αβγ<>&\"'=#ab1", min_size=1, max_size=5)
tags = st.sampled_from(["n-s---mn-", "v3spie---", "d--------"])
rows = st.lists(
    st.tuples(
        text.map("λ{}".format),
        st.sampled_from(["δέω1", "λόγος", "Ἀθῆναι"]),
        tags,
        text,
        st.integers(0, 5),
    ),
    min_size=1,
    max_size=5,
)


@given(st.lists(st.tuples(text, rows), min_size=1, max_size=3))
def test_any_conllu_comes_back(sentences):
    written = "".join(
        f"# {comment}\n"
        + "".join(
            f"{n}\t{f}\t{lemma}\tX\t{tag}\tA={x}\t{h % (len(of) + 1)}\t{x}\t_\tB={x}\n"
            for n, (f, lemma, tag, x, h) in enumerate(of, 1)
        )
        + "\n"
        for comment, of in sentences
    )
    documents = as_verified(formats.read(source(written, "a.conllu")))
    assert without_marks("".join(formats.write(documents, "conllu", reviewed=True))) == written


@settings(max_examples=15)
@given(st.lists(st.tuples(text, rows), min_size=1, max_size=3))
def test_any_treebank_comes_back_from_a_project(sentences):
    root = etree.Element("treebank")
    for number, (note, of) in enumerate(sentences, 1):
        sentence = etree.SubElement(root, "sentence", id=str(number), note=note)
        for n, (form, lemma, tag, other, head) in enumerate(of, 1):
            word = etree.SubElement(
                sentence,
                "word",
                id=str(n),
                form=form,
                lemma=lemma,
                postag=tag,
                head=str(head),
                other=other,
            )
            if n > 1 and head == 5:
                word.set("artificial", "elliptic")
    written = etree.tostring(root, encoding="unicode")
    with TemporaryDirectory() as folder:
        add(project := Project(folder, create=True), written, "a.xml", verified=True)
        assert outline(export(project, "treebank")) == outline(written)


@pytest.mark.parametrize("format_name", ["conllu", "treebank", "tei", "pyrrha", "csv"])
def test_an_export_says_which_words_are_verified(project, tmp_path, format_name):
    decide(project, find(project, "κἀγὼ"), "ἐγώ", "p1s---mn-")
    decide(project, find(project, "πρόβατα"), "πρόβατον", "n-p---nv-")
    again = Project(tmp_path / "again", create=True)
    add(again, export(project, format_name), "a" + formats.SUFFIXES[format_name], verified=True)
    before, after = (
        [(w.form, w.printed, w.citation, w.decided) for w in stored(p)] for p in (project, again)
    )
    assert after == before


def test_a_correction_made_in_a_spreadsheet_is_a_decision(project):
    edited = export(project, "csv").replace("πρόβατα,πρόβατον,", "πρόβατα,ὄϊς,")
    add(project, edited, "fable.csv", verified=True)
    assert [word.decided.lemma for word in stored(project) if word.decided] == ["ὄϊς"]


def test_no_cell_is_run_as_a_formula(empty):
    add(empty, "οὔτε = + @ λέγει", "=cmd.txt")
    written = export(empty, "csv")
    cells = [cell for row in csv.reader(io.StringIO(written)) for cell in row]
    assert written.startswith("\ufeff")
    assert "'-τε" in cells
    assert not [cell for cell in cells if re.match(r"[=+\-@]", cell)]


def test_conllu_has_universal_features(project):
    row = next(line for line in export(project).split("\n") if "\tἐφύλαττεν\t" in line).split("\t")
    assert row[2:6] == [
        "φυλάσσω",
        "VERB",
        "v3siia---",
        "Aspect=Imp|Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin|Voice=Act",
    ]


def test_vertical(empty):
    add(empty, "<ἵππος>.", "a&b.txt")
    lines = export(empty, "vertical").split("\n")
    assert lines[0] == '<text id="a&amp;b" title="a&amp;b" author="">'
    assert [line.split("\t")[0] for line in lines[2:5]] == ["&lt;", "<g/>", "ἵππος"]


@given(
    st.lists(st.sampled_from("αβγδ"), max_size=30), st.lists(st.sampled_from("αβγδ"), max_size=30)
)
def test_alignment_pairs_equal_words_in_order(old, new):
    pairs = sorted(alignment.align(old, new).items())
    assert all(old[a] == new[b] for a, b in pairs)
    assert [b for _, b in pairs] == sorted({b for _, b in pairs})
    assert alignment.align(old, old) == {n: n for n in range(len(old))}
