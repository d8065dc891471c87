"""Answers to the exercises of chapter 3."""

import math
from functools import partial

import numpy as np
from scipy import constants, special

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number
from pchlib.book.exercises.marking import WithShorthand

_CONSTANT = 8 * math.pi * constants.golden**5
_BACKWARDS = special.ndtr(-0.3 * math.sqrt(40) / 2)


def _linear_error(w: Array, c: float, mu0: Array, mu1: Array, length: float = 0) -> float:
    margins = np.array([c - w @ mu0, w @ mu1 - c]) / (length or math.hypot(*w))
    return special.erfc(margins / math.sqrt(2)).sum() / 4


ANSWERS = {
    ("3.1", "The x₁ at which the plane stands"): WithShorthand(
        lambda s, pi1: math.log((1 - pi1) / pi1) / s,
        {"s": (0.5, 3), "pi1": (0.05, 0.95)},
        shorthand={"pi0": lambda s, pi1: 1 - pi1},
    ),
    ("3.2", "Separation s"): Number(
        2 * math.sqrt(50 / 5000 / constants.golden),
        mistakes={
            "It is t², not t, that equals 1/g.": 2 * math.sqrt(50 / 5000) / constants.golden,
            "That is t. The separation is s = 2t√(d/n).": math.sqrt(1 / constants.golden),
        },
    ),
    ("3.3", "Leading term of the excess error"): Formula(
        lambda s, d, n: d / (s * n) * math.exp(-(s**2) / 8) / math.sqrt(2 * math.pi),
        {"s": (0.5, 3), "d": (2, 50), "n": (100, 1000)},
        mistakes={
            "The density belongs at s/2, where the boundary is.": (
                lambda s, d, n: d / (s * n) * math.exp(-(s**2) / 2) / math.sqrt(2 * math.pi)
            )
        },
    ),
    ("3.4", "Your function"): Function(
        _linear_error,
        [
            (np.array([2.0, 0.0]), 0.0, np.array([-1.0, 0.0]), np.array([1.0, 0.0])),
            (np.array([1.0, -2.0, 0.5]), 0.7, np.array([0.0, 1.0, 0.0]), np.array([1.0, 0.0, 2.0])),
        ],
        mistakes={
            "Divide by the length of w, which is the standard deviation of w·x.": (
                partial(_linear_error, length=1)
            ),
            "That is the chance of being right.": lambda *rule: 1 - _linear_error(*rule),
        },
    ),
    ("3.5", "Chance of being worse than a coin"): Number(
        _BACKWARDS,
        stderr=math.sqrt(_BACKWARDS * (1 - _BACKWARDS) / 4000),
        mistakes={"Each class has n/2 = 20 examples.": special.ndtr(-0.3 * math.sqrt(80) / 2)},
    ),
    # The reader designs this study. A fit like the solution's errs by about this much, or less.
    ("3.6", "Power of ε in n"): Number(-2, stderr=0.025),
    ("3.6 constant", "The constant, at d = 50"): Number(_CONSTANT, stderr=7),
}
