"""Turning an engine's probabilities into the chance that lemma and tag are both right."""

import numpy as np

from lexica.arrays import Array
from training.taggers import Ranking, Support

_STEPS = 25
PRIOR = 10.0


def fit(
    ranking: Ranking, right: Array, before: list[list[float]], inertia: float
) -> list[list[float]]:
    """A logistic curve for each kind of support. `right` is about each word's best reading.

    `inertia` is how strongly the curves are drawn to those from `before`, or to a common one.
    """
    features = _features(ranking)
    identity = np.array([1.0, 0.0, 0.0])
    priors = np.array(
        before or [_regress(features, right, identity, PRIOR).tolist()] * len(Support)
    )
    kinds = [ranking.support == kind for kind in Support]
    return [
        _regress(features[of], right[of], prior, inertia).round(4).tolist()
        for of, prior in zip(kinds, priors, strict=True)
    ]


def apply(curves: list[list[float]], ranking: Ranking) -> Array:
    """The calibrated probabilities. A word's other readings share what its best leaves."""
    if not curves or not len(ranking.sizes):
        return ranking.probabilities
    firsts = np.cumsum(ranking.sizes) - ranking.sizes
    best = _sigmoid((_features(ranking) * np.array(curves)[ranking.support]).sum(1))
    scale = (1 - best) / np.maximum(1 - ranking.probabilities[firsts], 1e-9)
    calibrated: Array = np.minimum(
        ranking.probabilities * np.repeat(np.minimum(scale, 1), ranking.sizes),
        np.repeat(best, ranking.sizes),
    )
    calibrated[firsts] = best
    return calibrated


def _features(ranking: Ranking) -> Array:
    best = ranking.probabilities[np.cumsum(ranking.sizes) - ranking.sizes].clip(1e-4, 1 - 1e-5)
    odds = np.log(best / (1 - best))
    # The curve may flatten above 95%, where most errors are the annotators' own.
    return np.column_stack((odds, np.maximum(odds - 3, 0), np.ones_like(odds)))


def _regress(features: Array, right: Array, prior: Array, inertia: float) -> Array:
    """Damped Newton steps on a logistic regression that is drawn towards `prior`."""
    weights = prior.copy()
    for _ in range(_STEPS):
        expected = _sigmoid(features @ weights)
        gradient = features.T @ (expected - right) + inertia * (weights - prior)
        curvature = (features.T * expected * (1 - expected)) @ features + inertia * np.eye(3)
        weights -= np.linalg.solve(curvature, gradient).clip(-0.25, 0.25)
    weights[0] = max(weights[0], 0.05)  # a surer engine never means a lower confidence
    weights[1] = max(weights[1], 0.02 - weights[0])
    return weights


def _sigmoid(odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-odds.clip(-30, 30))))
