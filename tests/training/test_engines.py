import shutil

import numpy as np
import pytest

from corpora import formats
from lexica.errors import InputError
from lexica.progress import silent
from tests import helpers
from training import calibration, harmonising, models, scoring, trainer, treebanks
from training.card import Card
from training.models import Model
from training.taggers import Material, Ranking, treetagger
from training.taggers.neural import schedule


def texts(conllu, **options):
    return treebanks.texts(formats.read(helpers.source(conllu, "a.conllu")), **options)


def has_treetagger():
    try:
        return bool(treetagger.programs())
    except InputError:
        return False


def best(model, text):
    forms = [[word.form for word in sentence.words] for sentence in helpers.sentences(text)]
    return [prediction[0].reading for prediction in model.predict(forms)]


@pytest.mark.parametrize(
    ("engine", "settings"),
    [
        ("neural", {"epochs": 8}),
        ("markov", {"order": 2}),
        ("markov", {"order": 6}),
        pytest.param(
            "treetagger", {}, marks=pytest.mark.skipif(not has_treetagger(), reason="set TAGDIR")
        ),
    ],
)
def test_an_engine_learns_what_its_treebank_says(tmp_path, engine, settings):
    """The treebank has a lemma of its own, which the lexicon would never give."""
    made = [
        helpers.treebank(size, seed).replace("\tλύκος\t_", "\tθήρ2\t_")
        for size, seed in ((200, 0), (30, 1), (30, 2))
    ]
    card = trainer.train(
        tmp_path, Card(engine, settings=settings), Material(texts(made[0])), dev=texts(made[1])
    )
    model = Model.open(tmp_path)
    figures = scoring.figures(list(scoring.outcomes(model, texts(made[2]))))
    assert figures["tag"] > 97
    assert card.scores["glaux"]["words"] > 100
    assert best(model, "ὁ βλιτυρὸς τὸν λύκον πέμπει.")[1].tag[0] == "n"
    assert ("θήρ2", "n-s---ma-") in dict(model.predict([["τὸν", "λύκον"]])[1])
    assert not list(tmp_path.glob("checkpoint*"))


def test_training_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "_STEPS_TO_A_CHECKPOINT", 5)
    lengths = []

    def stopping(steps, label, total=None):
        if label == "Training":
            lengths.append(len(steps))
        for number, step in enumerate(silent(steps, label)):
            if label == "Training" and len(lengths) == 1 and number == 7:
                raise KeyboardInterrupt
            yield step

    def train():
        trainer.train(
            tmp_path,
            Card("neural", settings={"epochs": 3}),
            Material(texts(helpers.treebank(100))),
            progress=stopping,
        )

    with pytest.raises(KeyboardInterrupt):
        train()
    with pytest.raises(InputError, match="not a model's folder"):
        Model.open(tmp_path)
    train()
    assert lengths[1] == lengths[0] - 5


def test_treetagger_says_where_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("TAGDIR", str(tmp_path))
    with pytest.raises(InputError, match=r"cis\.uni-muenchen\.de"):
        models.shipped("treetagger")


@pytest.mark.parametrize("engine", ["neural", "markov"])
def test_the_shipped_models_tag_plain_attic(engine):
    assert best(Model.open(models.shipped(engine)), "ἡ μήτηρ τοῖς δούλοις ἄρτον ἔδωκεν.") == [
        ("ὁ", "l-s---fn-"), ("μήτηρ", "n-s---fn-"), ("ὁ", "l-p---md-"), ("δοῦλος", "n-p---md-"),
        ("ἄρτος", "n-s---ma-"), ("δίδωμι", "v3saia---"), (".", "u--------"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        "Ο ΔΗΜΟΣ ΤΟΝ ΣΤΡΑΤΗΓΟΝ ΕΤΙΜΗΣΕΝ",
        "ο δημος τον στρατηγον ετιμησεν",
        "ὁ δῆμοϲ τὸ[ν ϲτρα]τηγ̣ὸν ἐτίμηϲεν",
        "o( dh=mos to\\n strathgo\\n e)ti/mhsen",
    ],
)
def test_spelling_does_not_change_the_analysis(model, text):
    assert [reading.lemma for reading in best(model, text)] == [
        "ὁ",
        "δῆμος",
        "ὁ",
        "στρατηγός",
        "τιμάω",
    ]


def test_what_is_not_greek_is_not_tagged_as_greek(model):
    assert [reading.tag[0] for reading in best(model, "«ναῦς ιβ΄» id est naves")] == list("unmuxxx")


def test_a_prediction_is_ranked_and_independent_of_its_batch(model):
    sentence = ["τὰ", "δῶρα", "φέρει", "."]
    alone, among = model.predict([sentence]), model.predict([["ὁ"] * 40, sentence, ["ναί"]])[40:44]
    assert [p[0].reading for p in alone] == [p[0].reading for p in among]
    assert [p[0].probability for p in alone] == pytest.approx(
        [p[0].probability for p in among], abs=0.02
    )
    for prediction in alone:
        shares = [ranked.probability for ranked in prediction]
        assert shares == sorted(shares, reverse=True)
        assert 0.5 < sum(shares) <= 1.0001


def test_agdt_conventions():
    readings = best(Model.open(models.shipped(), "agdt"), "ὁ παῖς καὶ ὁ πατὴρ εἶπον ὅτι πείθονται.")
    assert (readings[2].tag, readings[5].lemma, readings[7].tag) == (
        "c--------",
        "εἶπον",
        "v3ppie---",
    )


def test_a_damaged_model_is_named(tmp_path):
    shutil.copytree(
        models.shipped(), tmp_path / "m", ignore=shutil.ignore_patterns("*.safetensors")
    )
    with pytest.raises(InputError, match=r"weights\.safetensors is missing or damaged"):
        Model.open(tmp_path / "m")


def test_calibration_corrects_an_overconfident_engine():
    chance = np.random.default_rng(0)
    stated = chance.uniform(0.6, 1, 5000)
    right = chance.random(5000) < stated**2
    ranking = Ranking([], stated, np.ones(5000, int), np.zeros(5000, int))
    calibrated = calibration.apply(calibration.fit(ranking, right, [], calibration.PRIOR), ranking)
    assert np.abs(calibrated - stated**2).mean() < 0.02


def test_silver_is_brought_into_the_conventions_of_gold():
    def sentence(tag, relation):
        return f"1\tκαὶ\tκαί\t_\t{tag}--------\t_\t0\t{relation}\t_\t_\n\n"

    silver = texts(sentence("c", "AuxZ") + sentence("c", "AuxY"), silver=True)
    harmonising.harmonise(silver, texts(5 * (sentence("d", "AuxZ") + sentence("b", "AuxY"))))
    assert [example.readings[0].tag[0] for example in silver[0].examples] == ["d", "b"]
