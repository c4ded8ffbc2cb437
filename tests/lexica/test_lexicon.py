import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import formats
from lexica import morpheus, paradigms, universal
from lexica.errors import InputError
from lexica.lexicon import Lexicon, Match
from lexica.readings import Reading, dialect_names
from lexica.tagset import AGDT
from tests import helpers
from training import compiling, treebanks
from training.taggers import Material

PARSES = """lo/gon
<NL>N lo/gos  masc acc sg\t\t\tos_ou</NL>
e)/bale
fi/lou
<NL>N fi/los  masc gen sg\t\t\tos_ou</NL>
e)cepe/mpeto
<NL>V e)k-pe/mpw  imperf ind mp 3rd sg\t\t\tw_stem</NL>
"""


@pytest.mark.parametrize(
    ("form", "lemma", "tag"),
    [
        ("ξυνεπεστράτευσαν", "συνεπιστρατεύω", "v3paia---"),
        ("ἀντεπεβουλεύσαμεν", "ἀντεπιβουλεύω", "v1paia---"),
        ("πεπαιδευκυίαις", "παιδεύω", "v-prpafd-"),
        ("συνδιεφυλάττετε", "συνδιαφυλάσσω", "v2piia---"),
        ("ἐγεωργοῦμεθ’", "γεωργέω", "v1piim---"),
        ("χἠ", "ὁ", "l-s---fn-"),
        ("κἀπαιδεύσατε", "παιδεύω", "v2paia---"),
        ("στρατηγησόμεσθα", "στρατηγέω", "v1pfim---"),
    ],
)
def test_forms_are_analysed(lexicon, form, lemma, tag):
    assert Reading(lemma, tag) in [entry.reading for entry in lexicon.lookup(form).entries[:5]]


def test_a_reading_says_where_it_came_from(lexicon):
    sources = [
        lexicon.lookup(form).entries[0].source
        for form in ("λόγος", "ξυνεπεστράτευσαν", "βλιτυρισμοῦ")
    ]
    assert sources == ["attested", "analysed", "guessed"]
    assert "epic" in dialect_names(lexicon.lookup("λόγοιο").entries[0].dialects)


@pytest.mark.parametrize(
    ("slip", "lemma"), [("τοῦτξο", "οὗτος"), ("ἀνθρπώων", "ἄνθρωπος"), ("πόλςι", "πόλις")]
)
def test_a_slip_of_the_pen_is_offered_the_common_word(lexicon, slip, lemma):
    assert lemma in [
        entry.lemma for entry in lexicon.lookup(slip).entries if entry.source == "guessed"
    ]


def test_unaccented_forms_are_found_and_said_to_be(lexicon):
    entries, match = lexicon.lookup("ΣΤΡΑΤΗΓΟΝ")
    assert (entries[0].lemma, match) == ("στρατηγός", Match.IGNORING_ACCENTS)


@pytest.mark.parametrize(
    ("form", "lemma"),
    [
        ("βλιτυρισμοῦ", "βλιτυρισμός"),
        ("ἐσκινδαψίζοντο", "σκινδαψίζομαι"),
        ("κναξβώματος", "κνάξβωμα"),
    ],
)
def test_new_lemmas_are_guessed(lexicon, form, lemma):
    assert lemma in [guess.stem.lemma for guess in lexicon.guesser.guess(form)[:2]]


@given(st.text("αεηιουωπρσνκτλάῶἀἐϊᾳ’-", min_size=1, max_size=9))
def test_any_letters_can_be_looked_up(lexicon, form):
    assert all(AGDT.fault(entry.tag) is None for entry in lexicon.lookup(form).entries)


def test_the_conventions_of_perseus(lexicon):
    assert lexicon.lookup("εἶπεν").entries[0].lemma == "λέγω"
    assert lexicon.in_conventions("agdt").lookup("εἶπεν").entries[0].lemma == "εἶπον"
    assert lexicon.in_conventions("agdt").lookup("πείθεται").entries[0].tag == "v3spie---"


def test_a_lexicon_is_built_saved_and_opened(tmp_path):
    gold = treebanks.texts(formats.read(helpers.source(helpers.treebank(40), "a.conllu")))
    compiling.lexicon(morpheus.read(PARSES.splitlines(), "parses"), Material(gold)).save(
        tmp_path / "small.npz"
    )
    small = Lexicon.open(tmp_path / "small.npz")
    assert [(e.reading, e.parsed, e.gold > 0) for e in small.listed("λόγον")] == [
        (("λόγος", "n-s---ma-"), True, True)
    ]
    assert small.listed("φίλου")[0].reading == ("φίλος", "n-s---mg-")
    assert small.listed("ἐξεπέμπετο")[0].lemma == "ἐκπέμπω"


def test_a_damaged_lexicon_is_named(tmp_path):
    (tmp_path / "bad.npz").write_text("λόγος")
    with pytest.raises(InputError, match=r"bad\.npz is missing or damaged"):
        Lexicon.open(tmp_path / "bad.npz")


@pytest.mark.parametrize(
    ("lemma", "title", "column", "forms"),
    [
        ("χώρα", "noun", "feminine", "χώρα χώρας χώρᾳ χώραν χώρα χῶραι χωρῶν χώραις χώρας χῶραι"),
        (
            "ἄνθρωπος",
            "noun",
            "masculine",
            "ἄνθρωπος ἀνθρώπου ἀνθρώπῳ ἄνθρωπον ἄνθρωπε ἄνθρωποι ἀνθρώπων",
        ),
        ("πόλις", "noun", "feminine", "πόλις πόλεως πόλει πόλιν πόλι πόλεις πόλεων"),
        ("λύω", "aorist active", "indicative", "ἔλυσα ἔλυσας ἔλυσε ἐλύσαμεν ἐλύσατε ἔλυσαν"),
        ("τιμάω", "present active", "optative", "τιμῴην τιμῴης τιμῴη τιμῷμεν τιμῷτε τιμῷεν"),
        (
            "δηλόω",
            "imperfect middle and passive",
            "indicative",
            "ἐδηλούμην ἐδηλοῦ ἐδηλοῦτο ἐδηλούμεθα",
        ),
        ("πλέω", "present active", "indicative", "πλέω πλεῖς πλεῖ πλέομεν πλεῖτε πλέουσι"),
        ("ἀπολύω", "imperfect active", "indicative", "ἀπέλυον ἀπέλυες ἀπέλυε ἀπελύομεν"),
        (
            "πράσσω",
            "perfect middle and passive",
            "indicative",
            "πέπραγμαι πέπραξαι πέπρακται πεπράγμεθα πέπραχθε",
        ),
        (
            "παιδεύω",
            "aorist passive participle",
            "feminine",
            "παιδευθεῖσα παιδευθείσης παιδευθείσῃ παιδευθεῖσαν",
        ),
    ],
)
def test_paradigms(lexicon, lemma, title, column, forms):
    table = next(table for table in paradigms.paradigm(lexicon, lemma) if table.title == title)
    cells = [
        row[table.columns.index(column)]
        for name, row in table.rows.items()
        if name and "dual" not in name
    ]
    assert [
        form
        for form, cell in zip(forms.split(), cells, strict=False)
        if form in [f.form for f in cell]
    ] == forms.split()


def test_attested_forms_stand_apart_from_generated_ones(lexicon):
    present = paradigms.paradigm(lexicon, "λύω")[0]
    assert present.rows["3rd person singular"][0][0].occurrences > 50
    assert present.rows["3rd person dual"][2] == [paradigms.Form("λυοίτην", 0, [])]


@pytest.mark.parametrize(
    "tag",
    ["v3saim---", "v-prpafd-", "v--fna---", "n-d---mg-", "a-s---nac", "l-p---fa-", "v2plia---"],
)
def test_tags_come_back_from_universal_features(tag):
    lemma = "ὁ" if tag[0] == "l" else "λύω"
    assert universal.to_tag(*universal.from_reading(Reading(lemma, tag)), lemma) == tag
