"""Answers to the exercises of chapter 16."""

import math

import numpy as np
from scipy import stats

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number

# Least squares with 5 weights and 20 examples: its excess and its training error are independent.
_EXCESS, _TRAINING = stats.betaprime(5 / 2, 16 / 2), stats.chi2(15, scale=1 / 20)
_WIDE = {"d": (200, 900), "n": (20, 150)}


def _squared_residuals(x: Array, y: Array) -> Array:
    return (x @ np.linalg.pinv(x) @ y - y) ** 2


def _trace(x: Array, y: Array) -> float:
    leverages = np.diag(x @ np.linalg.pinv(x))
    return float(2 * leverages @ _squared_residuals(x, y))


def _sample(n: int, d: int) -> tuple[Array, Array]:
    x = np.random.default_rng(n).normal(size=(n, d))
    return x, x[:, 0] ** 2 + x[:, -1]


ANSWERS = {
    ("16.1", "The trace T"): Number(
        6,
        mistakes={
            "That is the trace of H times Γ. Invert H first.": 14,
            "The entries off the diagonal count too.": 4,
            "That multiplies entry by entry. Take the matrix product.": 16 / 3,
        },
    ),
    ("16.1 examples", "Examples for a mean excess of 0.002"): Number(
        1500, mistakes={"That brings the gap to 0.002. The excess is half the gap.": 3000}
    ),
    ("16.2", "Your function"): Function(
        _trace,
        [_sample(12, 1), _sample(30, 2), _sample(50, 4)],
        mistakes={
            "That counts the weights. Give each example its own squared residual.": (
                lambda x, y: 2 * x.shape[1] * _squared_residuals(x, y).mean()
            ),
            "That is the mean gap, T/n. Return T itself.": lambda x, y: _trace(x, y) / len(x),
        },
    ),
    ("16.3 level", "The level κ"): Formula(
        lambda d, n: d / n - 1,
        _WIDE,
        mistakes={"That is the share p. Solve 1/(1 + κ) = p.": lambda d, n: n / d},
    ),
    ("16.3", "The mean true error"): Formula(
        lambda d, n, r, tau: r**2 * (1 - n / d) + tau**2 * d / (d - n),
        {**_WIDE, "r": (0.5, 2), "tau": (0.5, 2)},
        mistakes={
            "That is the top of (16.11). Divide by the bottom.": (
                lambda d, n, r, tau: tau**2 + r**2 * (1 - n / d) ** 2
            ),
            "That is the excess. The true error includes the noise itself.": (
                lambda d, n, r, tau: r**2 * (1 - n / d) + tau**2 * n / (d - n)
            ),
        },
    ),
    ("16.4 trace", "The mean gap by (16.4)"): Number(0.5),
    ("16.4", "The mean gap, measured"): Number(
        1 + _EXCESS.mean() - _TRAINING.mean(),
        stderr=math.sqrt((_EXCESS.var() + _TRAINING.var()) / 4000),
        mistakes={
            "That is the excess over the best net. The training error falls too.": (_EXCESS.mean()),
            "That is the true error. Subtract the training error.": 1 + _EXCESS.mean(),
        },
    ),
    ("16.5", "The best penalty"): Formula(
        lambda beta, tau: tau**2 / beta**2,
        {"beta": (0.2, 2), "tau": (0.2, 2)},
        mistakes={
            "That is upside down. More noise calls for a larger penalty.": (
                lambda beta, tau: beta**2 / tau**2
            )
        },
    ),
    ("16.6", "The decay a"): Number(
        4 / 3, mistakes={"That is the power of n, which is a − 1.": 1 / 3}
    ),
    ("16.6 examples", "Examples for a tenth of the error"): Number(
        1e6,
        mistakes={
            "That assumes an error that falls like 1/n.": 1e4,
            "That is the factor. Multiply it by the 1,000 examples.": 1e3,
        },
    ),
    ("16.7", "The gap, less that of the best net"): Formula(
        lambda b, n, tau: 2 * tau**2 * b**2 / n,
        {"b": (1.5, 5), "n": (50, 1000), "tau": (0.5, 2)},
        mistakes={
            "That is the rise in the true error. The training error falls by as much.": (
                lambda b, n, tau: tau**2 * b**2 / n
            )
        },
    ),
}
