"""Answers to the exercises of chapter 2."""

import math

import numpy as np
from scipy import special

from pchlib import bounds
from pchlib.book.exercises.checks import Count, Formula, Function

_DIMENSIONS = np.arange(1, 200)
_RULE_FAILS = bounds.vapnik(_DIMENSIONS).log_prob(bounds.vapnik_rule(_DIMENSIONS, 0.2), 0.2) > 0
_LAST_FAILURE = _DIMENSIONS[_RULE_FAILS].max()

ANSWERS = {
    ("2.1", "(a) VC dimension of the rectangles"): Count(4),
    ("2.1 perceptron", "(b) VC dimension of the perceptron"): Formula(
        lambda d: d,
        {"d": (2, 50)},
        mistakes={"That is with a bias. This plane passes through the origin.": lambda d: d + 1},
    ),
    ("2.2", "The n at which the bound is largest"): Count(
        round(4 * 50 / 0.1**2),
        mistakes={
            "That is the peak of (2.2). The exponent of (4) is nε²/4.": 8 * 50 / 0.1**2,
            "That is where the bound comes back to 1. Its peak is earlier.": (
                bounds.vapnik(50).sample_size(0.1, 1)
            ),
        },
    ),
    ("2.3", "The x of the crossing"): Formula(
        lambda K2: -special.lambertw(-2 / K2, -1).real / 2,
        {"K2": (10, 1000)},
        mistakes={
            "That is the smaller root, where the bound is still rising. Take the branch −1.": (
                lambda K2: -special.lambertw(-2 / K2).real / 2
            ),
            "That is the paper's condition, which drops log x.": lambda K2: math.log(K2) / 2,
        },
    ),
    ("2.4", "Your function"): Function(
        lambda n, v, delta: bounds.vapnik(v).epsilon(n, delta),
        [(1000, 50, 0.05), (10_000, 3, 0.01), (1e8, 1000, 0.5)],
        mistakes={
            "That uses log base 2. Logs in this book are natural.": (
                lambda n, v, delta: bounds.vapnik(v).epsilon(n, delta) / math.sqrt(math.log(2))
            ),
            "A factor 2 is missing: labellings are counted on 2n points.": (
                lambda n, v, delta: math.sqrt(
                    4 / n * (math.log(6 / delta) + v + v * math.log(n / v))
                )
            ),
        },
    ),
    ("2.5", "Smallest v"): Count(
        _LAST_FAILURE + 1,
        mistakes={"That is the last v for which the rule fails. Round up.": _LAST_FAILURE},
    ),
}
