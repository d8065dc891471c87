"""Answers to the exercises of chapter 6."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number


def _union_and_bound(occurs: NDArray[np.bool_], p: Array) -> tuple[float, float]:
    pairs = (occurs.T * p) @ occurs
    bound = np.sum(np.diag(pairs) ** 2 / pairs.sum(axis=1))
    return float(p @ occurs.any(axis=1)), float(bound)


def _reciprocal_moment(power: int, events: int = 10, b: float = 5, rho: float = 0.8) -> float:
    """E[D^-power | one event]. Given the part that the variables share, D is binomial."""
    shared, counts = np.linspace(-10, 15, 501), np.arange(1.0, events + 1)
    chance = special.ndtr((np.sqrt(rho) * shared - b) / np.sqrt(1 - rho))[:, None]
    laws = special.comb(events, counts) * chance**counts * (1 - chance) ** (events - counts)
    law = np.exp(-(shared**2) / 2) @ laws
    return float(law @ counts ** (1 - power) / (law @ counts))


ANSWERS = {
    ("6.1", "Your function"): Function(
        _union_and_bound,
        [
            (np.array(occurs, dtype=bool), np.array(p))
            for occurs, p in (
                ([[1, 0], [1, 1], [0, 1], [0, 0]], [0.1, 0.2, 0.3, 0.4]),
                ([[1, 1, 1], [0, 0, 0]], [0.25, 0.75]),
                ([[1, 0, 0], [1, 1, 0], [1, 1, 1], [0, 0, 1]], [0.4, 0.3, 0.2, 0.1]),
            )
        ],
        mistakes={
            "Return the union first, and the bound second.": (
                lambda occurs, p: _union_and_bound(occurs, p)[::-1]
            )
        },
    ),
    ("6.2", "Mean size D of the clump that is hit"): Number(
        special.gamma(3) * 3**2 / 3,
        mistakes={
            "That is the mean over clumps. A dart favours the large ones.": 3,
            "That is the ratio (25). Multiply it by the mean clump size.": 2,
            "That is the mean square. Divide it by the mean.": special.gamma(3) * 3**2,
        },
    ),
    ("6.2 harmonic", "1/E[1/D]"): Number(
        3, mistakes={"That is E[1/D]. Take its reciprocal.": 1 / 3}
    ),
    ("6.3", "Least value of ζ"): Formula(
        lambda q: np.sqrt(q**2 - 1),
        {"q": (1.05, 3)},
        mistakes={
            "That is the best correlation. Put it back into zeta.": lambda q: 1 / q,
            "That is the square of zeta.": lambda q: q**2 - 1,
        },
    ),
    ("6.5", "Chance, as a fraction of the union bound"): Number(
        _reciprocal_moment(1),
        stderr=np.sqrt((_reciprocal_moment(2) - _reciprocal_moment(1) ** 2) / 4000),
        mistakes={
            "That is 1 over the mean of D, the lower bound. Average 1/D.": (
                1 / _reciprocal_moment(-1)
            ),
            "That is the probability. Divide it by the union bound.": (
                10 * special.ndtr(-5) * _reciprocal_moment(1)
            ),
        },
    ),
}
