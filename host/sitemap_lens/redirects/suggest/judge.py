"""Turns the measures of an old page's candidates into chances, which leave room for "none of these".

A pair's score is a weighted sum of its measures: a conditional logit. `scripts/fit_redirects.py` writes the
weights. A hidden layer fitted known migrations better, but unknown ones no better.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from .bags import Array, Pairs

WEIGHTS = Path(__file__).with_name("weights.json")
Measured = dict[str, Array]
Weights = dict[str, float]  # for each measure, and a "bias"


def softmax(groups: Array, scores: Array) -> Array:
    """Within each group, beside a choice of nothing that scores 0."""
    odds = np.exp(np.minimum(scores, 60))
    return np.asarray(odds / (1 + np.bincount(groups, odds)[groups]))


def score(weights: Weights, pairs: Pairs, measured: Measured) -> Array:
    scores = np.full(len(pairs.old), weights["bias"])
    for name, values in measured.items():
        scores += weights[name] * values.astype(float)
    return scores


@cache
def fitted() -> tuple[Weights, Weights]:
    first, second = json.loads(WEIGHTS.read_bytes())
    return first, second
