"""Answers to the exercises of primer B."""

import numpy as np
from scipy import stats

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number
from pchlib.exact import grid_shift


def _symmetric_root_times(covariance: Array, xi: Array) -> Array:
    left, values, right = np.linalg.svd(covariance)
    return np.asarray(left * np.sqrt(values) @ right @ xi)


def _walk_maximum(steps: int) -> tuple[float, float]:
    """The mean and variance of a normal walk's maximum over unit time, by Spitzer's identity."""
    terms = 1 / np.sqrt(2 * np.pi * steps * np.arange(1, steps + 1))
    mean_square = 1 / 2 + np.convolve(terms, terms)[: steps - 1].sum()
    return terms.sum(), mean_square - terms.sum() ** 2


_ANGLES = np.linspace(0, 3, 6)
_COVARIANCES = [
    np.array([[2.0, 1.0], [1.0, 3.0]]),
    np.ones((3, 3)),
    np.cos(_ANGLES[:, None] - _ANGLES),
]
_MEAN, _VARIANCE = _walk_maximum(64)
_POINTS = stats.poisson(1 / 2)

ANSWERS = {
    # In standard units both heights are 3.
    ("B.1", "Chance after the news"): Number(
        stats.norm.sf((3 - 0.9 * 3) / np.sqrt(1 - 0.9**2)),
        mistakes={
            "The news shrinks the variance too.": stats.norm.sf(3 - 0.9 * 3),
            "That is the chance before the news.": stats.norm.sf(3),
            "The two standard deviations differ, so the mean isn't 0.9 times 1.5.": (
                stats.norm.sf((1.2 - 0.9 * 1.5) / (0.4 * np.sqrt(1 - 0.9**2)))
            ),
        },
    ),
    ("B.1 before", "Chance before the news"): Number(stats.norm.sf(3)),
    ("B.2", "Variance of the slope"): Formula(
        lambda a, ell: 2 * a / ell**2,
        {"a": (0.5, 4), "ell": (0.1, 3)},
        mistakes={
            "That is the standard deviation. Square it.": lambda a, ell: (2 * a) ** 0.5 / ell
        },
    ),
    ("B.2 curvature", "ρ″(0)"): Formula(
        lambda a, ell: -2 * a / ell**2, {"a": (0.5, 4), "ell": (0.1, 3)}
    ),
    ("B.3", "Your function"): Function(
        _symmetric_root_times,
        [(covariance, np.cos(np.arange(len(covariance)) ** 2)) for covariance in _COVARIANCES],
        mistakes={
            "That multiplies by R itself. Take the square root of its eigenvalues.": np.matmul
        },
    ),
    ("B.4", "Mean of the grid's maximum"): Number(
        _MEAN,
        stderr=np.sqrt(_VARIANCE / 10_000),
        mistakes={
            "That is the whole path's mean. The grid's is lower.": np.sqrt(2 / np.pi),
            "Each step has variance 1/64, so its standard deviation is 1/8.": _MEAN / 8,
        },
    ),
    ("B.4 shortfall", "Its shortfall from √(2/π)"): Number(
        np.sqrt(2 / np.pi) - _MEAN, stderr=np.sqrt(_VARIANCE / 10_000)
    ),
    ("B.4 shift", "The shift in (B.6)"): Number(float(grid_shift(1 / 64))),
    ("B.5", "Chance of two or more, given at least one"): Number(
        _POINTS.sf(1) / _POINTS.sf(0),
        mistakes={
            "Divide by the chance of at least one point, which you were told of.": _POINTS.sf(1),
            "That is the rule for small M. Give the exact chance.": 1 / 4,
        },
    ),
    ("B.5 rule", "The rule for small M"): Formula(
        lambda M: M / 2,
        {"M": (0.01, 0.2)},
        mistakes={"Divide by the chance of at least one point.": lambda M: M**2 / 2},
    ),
}
