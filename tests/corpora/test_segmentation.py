import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import segmentation
from corpora.report import Report
from tests.helpers import sentences, words


def tokens(text):
    return " | ".join(" ".join(w.printed for w in s.words if w.span) for s in sentences(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("τίς ἥκει; ὁ φίλος· χαῖρε.", "τίς ἥκει ; | ὁ φίλος · | χαῖρε ."),
        ("ναί: οὔ\u037e ἴθι\u0387", "ναί : | οὔ \u037e | ἴθι \u0387"),
        ("«ἐλθέ.» ὁ δὲ ἦλθεν.", "« ἐλθέ . » | ὁ δὲ ἦλθεν ."),
        ("‘μένε’ εἶπεν—ἀλλ’ ἔφυγον.", "‘ μένε ’ εἶπεν — ἀλλ’ ἔφυγον ."),
        ("'οὐκ οἶδ' ἐγώ' ἔφη.", "' οὐκ οἶδ' ἐγώ ' ἔφη ."),
        ("‘πᾶσ’ ἡ πόλις’ λέγει.", "‘ πᾶσ’ ἡ πόλις ’ λέγει ."),
        ("ποῦ ’στιν; μὴ ʼμοῦ.", "ποῦ ’στιν ; | μὴ ʼμοῦ ."),
        ("ἀλλ’ἔχει,καὶ δίδωσιν", "ἀλλ’ ἔχει , καὶ δίδωσιν"),
        ("οἶνον κτλ. καὶ κ.τ.λ. ἔχει.", "οἶνον κτλ. καὶ κ.τ.λ. ἔχει ."),
        ("ὁ [καλὸς] στρατηγό[ς] [ἔ]χει τὴ]ν", "ὁ [ καλὸς ] στρατηγό[ς] [ἔ]χει τὴ]ν"),
        ("ὁ παῖς . . . τρέχει ... ταχύ.", "ὁ παῖς . . . τρέχει ... ταχύ ."),
        ("ναῦς ιβ΄ καὶ ἵππους ͵ατʹ.", "ναῦς ιβ΄ καὶ ἵππους ͵ατʹ ."),
        ("ὁ στρα-\nτηγὸς ἐ-\n\n12\n\nπαινεῖ.", "ὁ στρατηγὸς ἐπαινεῖ ."),
        ("ΠΕΡΙ ΙΠΠΩΝ\n\nὁ ἵππος τρέχει.", "ΠΕΡΙ ΙΠΠΩΝ | ὁ ἵππος τρέχει ."),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert tokens(text) == expected


@pytest.mark.parametrize(
    ("token", "forms"),
    [
        ("κἀγώ", "κα- κἀγώ"), ("χὠ", "κα- χὠ"), ("τοὔνομα", "το- τοὔνομα"), ("θάτερον", "τα- θάτερον"),
        ("οὐδὲ", "οὐ -δὲ"), ("Οὔτʼ", "Οὔ -τʼ"), ("ΜΗΤΕ", "ΜΗ -ΤΕ"), ("κοὔτε", "κα- κοὔ -τε"),
        ("εἶτ’", "εἶτ’"), ("οὐδείς", "οὐδείς"), ("προὔδωκε", "προὔδωκε"),
    ],
)  # fmt: skip
def test_multiword_tokens(token, forms):
    for spelt in ("NFC", "NFD"):
        found = words(unicodedata.normalize(spelt, token))
        assert unicodedata.normalize("NFC", " ".join(word.form for word in found)) == forms
        assert "".join(word.printed for word in found) == unicodedata.normalize(spelt, token)


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("ἓν\nδύο\n\nτρία", "1 2 3"),
        ("[7] ἓν δύο. [8] τρία", "7 7 8"),
        ("1:9 ἓν 10 δύο\n02:01 τρία", "1.9 1.10 2.1"),
        ("43a ἓν\nδύο §44 τρία", "43a 43a 44"),
        ("α\nβ 10\nγ\nδ\nε\nζ\nη 15", "9 10 11 12 13 14 15"),
        ("στρα-\nτηγὸς ἥκει", "1 2"),
        ("¹ἓν ²δύο", "1 2"),
    ],
)
def test_numbers_are_citations(text, cited):
    assert " ".join(word.citation for word in words(text) if word.form != ".") == cited


def test_speakers_are_not_words():
    found = words("ΣΩ. τί λέγεις;\nΚΡ. οὐδέν. ΣΩ. εἶεν.")
    assert [(w.form, w.speaker) for w in found if w.form.isalpha()] == [
        ("τί", "ΣΩ"),
        ("λέγεις", "ΣΩ"),
        ("οὐδέν", "ΚΡ"),
        ("εἶεν", "ΣΩ"),
    ]
    assert tokens("ΕΔΟΞΕ. ΤΗΙ ΒΟΥΛΗΙ.") == "ΕΔΟΞΕ . | ΤΗΙ ΒΟΥΛΗΙ ."


def test_text_without_punctuation_is_cut_into_bounded_sentences():
    lengths = [len(sentence.words) for sentence in sentences("ὁ ἵππος τρέχει " * 2000)]
    assert sum(lengths) == 6000
    assert max(lengths) <= 2 * segmentation.LONG_SENTENCE


@given(
    st.lists(
        st.sampled_from([*"αἔσςδιο \n.,;·’‘'«»[]()—†ʹ\u0313\u0301", "κἀγώ", "οὔτε", "the", "7"]),
        max_size=25,
    ).map("".join)
)
def test_nothing_printed_is_lost(text):
    found = list(segmentation.sentences([segmentation.Run(text)], Report()))
    assert "".join(word.printed for sentence in found for word in sentence.words) == "".join(
        text.split()
    )
    assert all(sentence.words and sentence.words[0].span for sentence in found)
