"""Answers to the exercises of chapter 13."""

import math
from itertools import product

import numpy as np

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number
from pchlib.book.exercises.marking import in_other_bases


def _one_side(b: float) -> float:
    return 4 * b**2 * math.log(2) * math.exp(-2 * b**2)


def _emptiest(x: Array, sides: tuple[float, ...] = (1,), nudge: float = 0) -> float:
    corners = np.array(list(product([*x[:, 0], *sides], [*x[:, 1], *sides])))
    gaps = [w.prod() - (x < w + nudge).all(axis=1).mean() for w in corners]
    return math.sqrt(len(x)) * max(gaps)


_TIMES = 4 * 1.8**2 * math.log(2)
_SAMPLES = [
    np.array([[0.9, 0.8], [0.7, 0.95]]),
    np.array([[0.1, 0.2], [0.3, 0.9], [0.2, 0.6]]),
    np.random.default_rng(0).random((12, 2)),
]

ANSWERS = {
    ("13.1", "Chance of such a gap"): Number(
        2 * _one_side(1.8),
        mistakes={
            "That counts one sign of the gap. Both are asked for.": _one_side(1.8),
            "That is the chance on a line.": 2 * math.exp(-2 * 1.8**2),
            **in_other_bases(2 * _one_side(1.8)),
        },
    ),
    ("13.1 times", "Times the chance on a line"): Number(_TIMES, mistakes=in_other_bases(_TIMES)),
    ("13.2", "Your function"): Function(
        _emptiest,
        [(x,) for x in _SAMPLES],
        mistakes={
            "An edge can also lie on the side of the square.": lambda x: _emptiest(x, sides=()),
            "Stop just short of a point, so that it isn't counted.": (
                lambda x: _emptiest(x, nudge=1e-12)
            ),
            "Multiply the gap by the square root of n.": (
                lambda x: _emptiest(x) / math.sqrt(len(x))
            ),
        },
    ),
    # At this level and sample size, the error of (13.6) is a small part of the sampling error.
    ("13.3", "Share of training sets"): Number(
        _one_side(1.5),
        stderr=math.sqrt(_one_side(1.5) * (1 - _one_side(1.5)) / 1600),
        mistakes={"Compare the level with 0.15 times the square root of n, not with 0.15.": 1},
    ),
    ("13.4", "Mean size of a bundle"): Formula(
        lambda d: 2**d * math.comb(2 * d, d),
        {"d": [1, 2, 3, 5, 8]},
        mistakes={
            "That is one corner. Each offset can have either sign.": (
                lambda d: math.comb(2 * d, d)
            ),
            "The normal number can have either sign, which doubles the integral.": (
                lambda d: 2 ** (d - 1) * math.comb(2 * d, d)
            ),
        },
    ),
    ("13.5", "Chance of reaching b"): Formula(
        lambda b: 4 * b**2 * math.exp(-2 * b**2),
        {"b": (1, 3)},
        mistakes={
            "An interval of length 1/2 can start in only half of the line.": (
                lambda b: 8 * b**2 * math.exp(-2 * b**2)
            ),
            "That is the answer for orthants, whose ridge is curved.": _one_side,
        },
    ),
}
