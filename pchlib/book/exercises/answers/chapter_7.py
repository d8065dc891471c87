"""Answers to the exercises of chapter 7."""

import numpy as np
from scipy import special

from pchlib import volumes
from pchlib.book.exercises.checks import Count, Formula, Function, Number
from pchlib.book.exercises.marking import WithShorthand

# The reach of the ellipsoid of 7.4, on a quadrature rule for the sphere.
_HEIGHTS, _WEIGHTS = special.roots_legendre(48)
_TURNS = np.linspace(0, np.pi, 48, endpoint=False)[:, None]
_ACROSS = np.cos(_TURNS) ** 2 + np.sin(_TURNS) ** 2 / 2**2
_REACH = ((1 - _HEIGHTS**2) * _ACROSS + _HEIGHTS**2 / 4**2) ** -0.5
_BALL = 4 * np.pi / 3


def _moment(power: int) -> float:
    return float(np.mean(_REACH**power @ _WEIGHTS) / 2)


ANSWERS = {
    ("7.1", "Most examples on which they can disagree"): Count(
        np.floor(1000 * 0.2**2 / (1 + 0.2**2)),
        mistakes={
            "Close, but ζ² is k/(n - k), not k/n.": 1000 * 0.2**2,
            "It is the square of ζ that equals k/(n - k).": np.floor(1000 * 0.2 / 1.2),
            "That is the least correlation. Turn it into a count.": (1 - 0.2**2) / (1 + 0.2**2),
        },
    ),
    ("7.2", "Variance of the estimate"): WithShorthand(
        lambda rho, n: (1 - rho) / ((1 + rho) * n),
        {"rho": (0.1, 0.95), "n": (10, 1000)},
        mistakes={
            "That is the variance over ζ². Multiply it back.": lambda rho, n: 1 / n,
            "That is the standard deviation. Square it.": (
                lambda rho, n: np.sqrt((1 - rho) / ((1 + rho) * n))
            ),
            "That is the variance for 0/1 losses.": lambda rho, n: 1 / (n * (1 + rho) ** 2),
        },
        shorthand={"zeta": lambda rho, n: np.sqrt((1 - rho) / (1 + rho))},
    ),
    ("7.2 spread", "Relative spread: the standard deviation over ζ"): Formula(
        lambda rho, n: 1 / np.sqrt(n), {"rho": (0.1, 0.95), "n": (10, 1000)}
    ),
    ("7.3", "Your function"): Function(
        lambda own, other: volumes.zeta_hat(own, other, normalised=True),
        [
            (np.array(own, dtype=float), np.array(other, dtype=float))
            for own, other in [
                ([0, 0, 1, 1, 1], [0, 0, 0, 1, 1]),
                ([0.2, 1.5, 0.7, 3], [0.1, 2.5, 2, 4]),
                ([0, 1, 0, 1], [0, 1, 0, 1]),
                ([0, 0, 0, 0], [0, 1, 0, 0]),
                ([0, 1, 1, 0], [1, 1, 1, 1]),
                ([0, 0, 0], [0, 0, 0]),
            ]
        ],
        mistakes={
            "That is (7.2). For the normalised field, both standard deviations are 1.": (
                volumes.zeta_hat
            ),
            "Take the square root.": (
                lambda own, other: volumes.zeta_hat(own, other, normalised=True) ** 2
            ),
        },
    ),
    ("7.4", "Estimated volume"): Number(
        _BALL * 1 * 2 * 4,
        stderr=_BALL * np.sqrt((_moment(6) - _moment(3) ** 2) / 10_000),
        mistakes={
            "Cube each radius before you take the mean.": _BALL * _moment(1) ** 3,
            "Multiply by the volume of the unit ball.": _moment(3),
            "That is the product of the widths.": 2 * 4 * 8,
        },
    ),
    ("7.5", "The upright ellipse's area, over the region's"): Formula(
        lambda A11, A12, A22: np.sqrt(1 - A12**2 / (A11 * A22)),
        {"A11": (1, 3), "A12": (-0.9, 0.9), "A22": (1, 3)},
    ),
}
