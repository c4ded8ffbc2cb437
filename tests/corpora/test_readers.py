import gzip
import lzma
import unicodedata

import pytest

from corpora import formats
from corpora.formats import source as limits
from lexica.errors import InputError
from tests.helpers import sentences, source, words

TEXT = "ὁ ἵππος τρέχει.\nτίς μένει;\n"
ROWS = [
    ("form", "lemma", "tag"),
    ("ὁ", "ὁ", "l-s---mn-"),
    ("ἵππος", "ἵππος", "n-s---mn-"),
    (".", ".", "u--------"),
]


def tei(body, header=""):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>'


def cited(text, name="a.xml"):
    return " ".join(f"{word.form}@{word.citation}" for word in words(text, name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff" + TEXT.replace("\n", "\r\n")),
        ("a.txt", TEXT.replace("\n", "\r")),
        ("a.txt", "\n\n" + TEXT.replace("\n", "  \n\n").replace(" ", "\u00a0")),
        ("a.txt.gz", gzip.compress(TEXT.encode())),
        ("a.txt.xz", lzma.compress(TEXT.encode())),
        ("a", "o( i(/ppos tre/xei.\nti/s me/nei;"),
        ("a.txt", "O( I(/PPOS {N I(/PPOS > O)/NOS } TRE/XEI.\n? TI/S ME/NEI;"),
        ("a.tess", "<my. work 1> ὁ ἵππος τρέχει.\n<my. work 2>\tτίς μένει;"),
        ("a.xml", tei("<l>ὁ ἵππος τρέχει.</l><l>τίς μένει;</l>")),
    ],
)
def test_the_same_text_however_it_is_saved(name, content):
    assert (
        cited(content, name) == cited(TEXT, "a.txt") == "ὁ@1 ἵππος@1 τρέχει@1 .@1 τίς@2 μένει@2 ;@2"
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            '<div type="textpart" subtype="book" n="2"><l n="5">ἄνδρα</l><l>μοι</l></div>',
            "ἄνδρα@2.5 μοι@2.6",
        ),
        ('<div type="textpart" subtype="strophe" n="1"><l n="100">ἀκτίς</l></div>', "ἀκτίς@100"),
        (
            '<div type="textpart" subtype="section" n="43"><p><milestone unit="section" n="43a"/>τί '
            'λέ<milestone unit="section" n="43b"/>γεις σύ</p></div>',
            "τί@43a λέγεις@43a σύ@43b",
        ),
        (
            "<head>Τίτλος</head><p>ὁ<note>ἡ codd.</note> <del>καὶ</del> <add>ἵππος</add></p>",
            "ὁ@ ἵππος@",
        ),
        (
            "<p><choice><sic>ἵπος</sic><corr>ἵππος</corr></choice> <app><rdg>ἦν</rdg><lem>ἐστί</lem></app></p>",
            "ἵππος@ ἐστί@",
        ),
        (
            '<ab><lb n="1"/>τὸν <expan><abbr>θ</abbr><ex>εό</ex>ν</expan> ἐτί\n<lb n="2" break="no"/>μη<supplied '
            'reason="lost">σεν</supplied> νῦν</ab><div type="translation"><p>θεός</p></div>',
            "τὸν@1 θεόν@1 ἐτίμη[σεν]@1 νῦν@2",
        ),
    ],
)
def test_tei(body, expected):
    assert cited(tei(body)) == expected


def test_tei_speakers():
    body = '<sp><speaker>Φύλαξ.</speaker><l>τίς</l></sp><p><said who="#Ξένος"><label>ΞΕ.</label> ἐγώ</said></p>'
    assert [[(w.form, w.speaker) for w in s.words] for s in sentences(tei(body), "a.xml")] == [
        [("τίς", "Φύλαξ")],
        [("ἐγώ", "Ξένος")],
    ]


def test_old_perseus_tei():
    text = """<?xml version="1.0"?><!DOCTYPE TEI.2 PUBLIC "-//TEI P4//DTD" "tei2.dtd" [<!ENTITY me "x">]>
    <TEI.2><teiHeader>&responsibility;</teiHeader><text><body><div1 type="speech" n="1"><p>
    <milestone unit="section" n="4"/>le/gei &lpar;o( a)nh/r&rpar; <foreign lang="la">sic</foreign></p></div1></body></text></TEI.2>"""
    assert cited(text) == "λέγει@1.4 (@1.4 ὁ@1.4 ἀνήρ@1.4 )@1.4 sic@1.4"


def test_an_outside_entity_is_never_loaded(tmp_path):
    (tmp_path / "secret").write_text("μυστήριον", "utf-8")
    read = source(
        f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
        + tei("<p>ὁ &x; ἵππος</p>"),
        "a.xml",
    )
    assert [word.form for document in formats.read(read) for word in document.words()] == [
        "ὁ",
        "ἵππος",
    ]
    assert "&x;" in read.report.problems[0]


def test_an_entity_bomb_is_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="entit"):
        words(f'<!DOCTYPE TEI [<!ENTITY e0 "λόγος">{entities}]>' + tei("<p>&e9;</p>"), "a.xml")


def test_input_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1 << 20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        words(gzip.compress(("λόγος " * 400_000).encode()), "a.txt.gz")


@pytest.mark.parametrize(
    "content",
    [
        "\n".join("\t".join(row) for row in ROWS),
        "\ufeff" + "\r\n".join(";".join(row) for row in ROWS),
        "My words,,\n\n"
        + "\n,,\n".join(",".join(f'"{cell}"' for cell in row) for row in ROWS).replace(
            "form", " Token "
        ),
        'form\tlemma\ttag\tnote\nὁ\tὁ\tl-s---mn-\t"two\nlines\tand a tab"\nἵππος\tἵππος\tn-s---mn-\n.\t.\tu--------',
        "token_reference\tform\tlemma\tPOS\tmorph\n1\tὁ\tὁ\tl\t-s---mn-\n1\tἵππος\tἵππος\tn\tn-s---mn-\n1\t.\t.\tu\t--------",
        "form\tlemma\tpos\tnum\tgend\tcase\nὁ\tὁ\tl\ts\tm\tn\nἵππος\tἵππος\tnoun\tsingular\tmasculine\tnominative\n.\t.\tu\t-\t-\t-",
        "form\tlemma\tupos\tfeats\nὁ\tὁ\tDET\tCase=Nom|Gender=Masc|Number=Sing\nἵππος\tἵππος\tNOUN\tCase=Nom|Gender=Masc|Number=Sing\n.\t.\tPUNCT\t_",
    ],
)
def test_tables(content):
    assert [(word.form, *word.given) for word in words(content, "a.csv")] == ROWS[1:]


def test_proiel():
    text = """<proiel><source id="s"><title>T</title><div><sentence id="1">
    <token id="1" form="ἡμεῖς" citation-part="1.2" lemma="ἐγώ" part-of-speech="Pp" morphology="1p---mn--i" head-id="3" presentation-after=" "/>
    <token id="2" form="πειθόμεθα" citation-part="1.2" lemma="πείθω#1" part-of-speech="V-" morphology="1ppie----i" presentation-after=". "/>
    <token id="3" empty-token-sort="V" head-id="2"/></sentence></div></source></proiel>"""
    found = [(w.form, w.given, w.head, w.citation) for w in words(text, "a.xml")]
    assert found == [
        ("ἡμεῖς", ("ἐγώ", "p1p---cn-"), 2, "1.2"),
        ("πειθόμεθα", ("πείθω1", "v1ppim---"), 0, "1.2"),
        (".", None, None, "1.2"),
    ]


def test_morphgnt():
    text = "010203 C- -------- δὲ δὲ δέ δέ\n010203 V- 3XPI-S-- ⸀λέλυται. λέλυται λέλυται λύω\n"
    assert [(w.form, w.given, w.citation) for w in words(text) if w.given] == [
        ("δὲ", ("δέ", "b--------"), "2.3"),
        ("λέλυται", ("λύω", "v3srim---"), "2.3"),
    ]


def test_glaux_has_decomposed_letters_and_unescaped_brackets():
    text = """<treebank><sentence id="1"><word id="71" form="οὐ" form_original="<οὐ>" div_book="2" div_section="3" lemma="οὐ"
    postag="d--------" head="72"/><word id="72" form="-δέ" lemma="δέ" postag="b--------" head="0"/></sentence></treebank>"""
    first, second = words(unicodedata.normalize("NFD", text), "a.xml")
    assert (
        unicodedata.normalize("NFC", first.printed),
        first.citation,
        first.head,
        second.given,
    ) == ("οὐδέ", "2.3", 2, ("δέ", "b--------"))


def test_a_bad_tag_is_reported_with_its_place_and_not_used():
    read = source(
        '<treebank><sentence id="4"><word id="2" form="λύων" lemma="λύω" postag="v-spgamn-"/></sentence></treebank>',
        "a.xml",
    )
    assert [word.given for document in formats.read(read) for word in document.words()] == [None]
    assert read.report.problems[0].startswith(
        "a.xml, sentence 4, word 2: λύων has the tag v-spgamn-"
    )


def test_a_hyphenated_lemma_is_the_ordinary_headword():
    assert (
        words("1\tἐκβάλλει\tἐκ-βάλλω\t_\tv3spia---\t_\t_\t_\t_\t_\n", "a.conllu")[0].given.lemma
        == "ἐκβάλλω"
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "a.txt: this file is empty"),
        ("a.txt", "Arma virumque cano.", "no Greek in this text"),
        ("a.tsv", "form\tlemma\tPOS\nCil\tcel\tPROdem\n", "no Greek in this text"),
        ("a.txt", "ok\nλόγος".encode("cp1253"), "line 2: this is not UTF-8"),
        ("a.txt", "λόγος".encode("utf-16"), "not UTF-8"),
        ("a.docx", b"PK\3\4", "Word, Excel or zip"),
        ("a.txt.xz", b"not packed", "cannot be unpacked"),
        ("a.conllu", "# x\n1\tλόγος\tλόγος\n", "line 2: a word in CoNLL-U has 10 columns"),
        ("a.conllu", "2\tλόγος" + "\t_" * 8, "line 1: the ID is “2” where 1 should follow"),
        ("a.xml", "<TEI>\n<p>λόγος</TEI>", "line 2: this XML cannot be read"),
        ("a.xml", "<html>λόγος</html>", "the root element is <html>"),
        ("a.csv", "λόγος,λόγος\n", "no header row"),
        ("a.csv", 'form,lemma\n"λόγος,λόγος\n', "line 2: a quotation mark"),
    ],
)
def test_bad_input_is_explained(name, content, message):
    with pytest.raises(InputError, match=message):
        words(content, name)


def test_a_folder_gives_its_known_files_in_order(tmp_path):
    for name in ("b.txt", "a/z.xml", ".git/c.txt", "notes.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("λόγος", "utf-8")
    assert [read.stem for read in formats.sources([tmp_path])] == ["z", "b"]


def test_a_tesserae_tag_that_never_closes_is_text():
    """A pattern that tried every cut of the digits would not end."""
    read = words(f"<my. work 1> ὁ ἵππος\n<my. {'9' * 20_000} τρέχει.", "a.tess")
    assert (read[-2].form, read[-2].citation) == ("τρέχει", "1")
