"""Answers to the exercises of chapter 9."""

import math

import numpy as np

from pchlib import bundles
from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number
from pchlib.book.exercises.marking import in_other_bases


def _times(sigma: float) -> float:
    """Rule (5) at the absolute gap 0.1 sigma, over rule (39) at the normalised gap 0.1."""
    return 9.2 * math.log(80 / sigma) / (5.4 * sigma**2)


def _region_sizes(rho: Array, gamma: float) -> Array:
    return np.asarray(np.sum(np.asarray(bundles.zeta(rho, 1, 1)) <= gamma, axis=1))


_CHAIN = 0.9 ** np.abs(np.subtract.outer(np.arange(7), np.arange(7)))
_GROUPS = np.equal.outer([0, 0, 0, 1, 2], [0, 0, 0, 1, 2]).astype(float)

ANSWERS = {
    ("9.1", "Size from (5), over the size from (39)"): Number(
        _times(math.sqrt(0.1 * 0.9)),
        mistakes={
            "That uses the same ε in both rules. Convert it first.": _times(1),
            "That is the largest σ. The guarantee must hold for the smallest.": _times(0.5),
            "That multiplies by the variance. Use σ, its square root.": _times(0.1 * 0.9),
            **in_other_bases(_times(0.3)),
        },
    ),
    ("9.2 width", "Width of a region in w"): Formula(
        lambda gamma, w: 8 * gamma**2 * w * (1 - w), {"gamma": (0.05, 0.5), "w": (0.05, 0.95)}
    ),
    ("9.2", "Number of tiles"): Formula(
        lambda gamma, f: math.log((1 - f) / f) / (4 * gamma**2),
        {"gamma": (0.05, 0.5), "f": (0.001, 0.3)},
        mistakes={
            "Keep only the leading order in γ.": (
                lambda gamma, f: math.log((1 - f) / f) / (4 * math.atanh(gamma**2))
            ),
            "That is the width in u. Convert it to a width in w.": (
                lambda gamma, f: (1 - 2 * f) / (8 * gamma**2)
            ),
        },
    ),
    ("9.3", "Your function"): Function(
        lambda rho, gamma: np.sum(1 / _region_sizes(rho, gamma)),
        [(np.eye(4), 0.3), (np.ones((3, 3)), 0.3), (_GROUPS, 0.2), (_CHAIN, 0.3), (_CHAIN, 0.42)],
        mistakes={
            "That divides by the mean size. Average 1/V, not V.": (
                lambda rho, gamma: len(rho) / np.mean(_region_sizes(rho, gamma))
            ),
            "That is the mean of 1/V. Multiply it by the number of nets.": (
                lambda rho, gamma: np.mean(1 / _region_sizes(rho, gamma))
            ),
        },
    ),
    ("9.4", "Size from (39) with the copy, over the size without it"): Number(6 / 5),
}
