import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexica import betacode, spelling

LETTERS = "αβγδεηικλνορσςτυωΑΕΗΙΟΣΩϲάὰᾶἀἁἄἅῃῳϊΐόὸύῦὐὑῥ"
MARKS = "\u0313\u0314\u0301\u0300\u0342\u0308\u0345\u0304\u0323"


@pytest.mark.parametrize(
    ("printed", "key"),
    [
        ("λ\u1f79γος", "λόγος"),
        (unicodedata.normalize("NFD", "ᾠδή"), "ᾠδή"),
        ("σοφὸς", "σοφός"),
        ("ἄγγελός", "ἄγγελος"),
        ("δῶρόν", "δῶρον"),
        ("α\u0301\u0313νθρωπος", "ἄνθρωπος"),
        ("προι\u0301\u0308στημι", "προΐστημι"),
        ("ὄυτε", "οὔτε"),
        ("᾿Αθῆναι", "ἀθῆναι"),
        ("\u0313Ερατώ", "ἐρατώ"),
        ("ϲοφὸϲ", "σοφός"),
        ("χώρᾱ", "χώρα"),
        ("τῶι", "τῷ"),
        ("στρα[τηγ̣ὸ]ς", "στρατηγός"),
        ("λόγoς", "λόγος"),
        ("Kαὶ", "καί"),
        ("ΛΟΓΟΣ", "λογος"),
        ("ἀνδρο-φόνος", "ἀνδροφόνος"),
        ("-δέ", "-δέ"),
        ("παῤ", "παρ’"),
        ("Πύῤῥος", "πύρρος"),
        *((f"ἀπ{mark}", "ἀπ’") for mark in "'’ʼ᾽᾿"),
        *((f"ιβ{mark}", "ιβ\u02b9") for mark in "\u0384\u0374\u02b9’"),
        ("δ’", "δ’"),
        ("\u037e", ";"),
        (":", "·"),
    ],
)
def test_key(printed, key):
    assert spelling.key(printed) == key


@given(st.text(LETTERS + MARKS + "’[]", min_size=1, max_size=8))
def test_the_key_of_a_key_is_itself(form):
    assert spelling.key(spelling.key(form)) == spelling.key(form)


@given(st.text(LETTERS + MARKS, min_size=1, max_size=8))
def test_the_key_ignores_normalisation(form):
    assert spelling.key(unicodedata.normalize("NFD", form)) == spelling.key(
        unicodedata.normalize("NFC", form)
    )


@given(st.text(max_size=8))
def test_any_text_has_a_key_with_no_grave(form):
    key = spelling.key(form)
    assert not spelling.has_greek(key) or spelling.GRAVE not in spelling.decompose(key)


@pytest.mark.parametrize(
    ("code", "greek"),
    [
        ("lo/gos", "λόγος"),
        ("*)W|DH\\N", "ᾨδὴν"),
        ("*)|WDH\\N", "ᾨδὴν"),
        ("a/)nqrwpos", "ἄνθρωπος"),
        ("di' a)gora=s", "δι’ ἀγορᾶς"),
        ("e)s[qi/]ei [kalo\\s]", "ἐσ[θί]ει [καλὸς]"),
        ("pros2e/xw lo/gos1 s3ofo/s3", "προςέχω λόγοσ ϲοφόϲ"),
        ("nai/: (le/gei)", "ναί· (λέγει)"),
    ],
)
def test_beta_code(code, greek):
    assert betacode.to_unicode(code) == greek


def test_english_is_not_taken_for_beta_code():
    assert not betacode.looks_like_betacode(
        "The farmer (an old man) had two sons and/or daughters."
    )
    assert betacode.looks_like_betacode("o( gewrgo\\s du/o pai=das e)/xei.")
