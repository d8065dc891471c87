"""Answers to the exercises of chapter 12."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, stats

from pchlib.book.exercises.checks import Formula, Function, Number

# On a step with five examples, the best answer's lead is the size of a sum of five signs.
_LEADS, _CHANCES = np.abs(2 * np.arange(6) - 5) / 5, stats.binom.pmf(np.arange(6), 5, 0.5)
_MEAN_LEAD = float(_LEADS @ _CHANCES)
_LEAD_VARIANCE = float((_LEADS - _MEAN_LEAD) ** 2 @ _CHANCES)


def _pieces(above: NDArray[np.bool_]) -> int:
    return int(ndimage.label(above)[1])


def _holes(above: NDArray[np.bool_]) -> int:
    """Pieces of the rest that are cut off from the outside, even along diagonals."""
    return int(ndimage.label(~np.pad(above, 1), np.ones((3, 3)))[1]) - 1


def _picture(rows: str) -> tuple[NDArray[np.bool_]]:
    return (np.array([list(row) for row in rows.split()]) == "#",)


ANSWERS = {
    ("12.1", "Chance with 80 ghosts"): Number(
        stats.hypergeom.pmf(0, 100, 16, 20),
        mistakes={
            "That treats the mistakes as independent. Each one uses up a place.": 0.8**16,
            "The net errs on a fifth of the ghosts, not of the pool.": (
                stats.hypergeom.pmf(0, 100, 20, 20)
            ),
        },
    ),
    ("12.1 small", "Chance with 20 ghosts"): Number(stats.hypergeom.pmf(0, 40, 4, 20)),
    ("12.1 limit", "Chance when the ghost is the law itself"): Number(0.8**20),
    ("12.2 t", "Best t"): Formula(
        lambda M, n: math.sqrt(2 * n * math.log(M)), {"M": (2, 1000), "n": (10, 1000)}
    ),
    ("12.2", "Bound on the mean of the largest score"): Formula(
        lambda M, n: math.sqrt(2 * math.log(M) / n),
        {"M": (2, 1000), "n": (10, 1000)},
        mistakes={
            "That is the best t. Put it back into the bound.": (
                lambda M, n: math.sqrt(2 * n * math.log(M))
            ),
            "That is one of the bound's two terms. At the best t they are equal.": (
                lambda M, n: math.sqrt(math.log(M) / (2 * n))
            ),
        },
    ),
    ("12.3", "Estimated Rademacher complexity"): Number(
        _MEAN_LEAD,
        stderr=math.sqrt(_LEAD_VARIANCE / 10 / 2000),
        mistakes={
            "That is the training error. Count right answers less wrong ones.": (
                (1 - _MEAN_LEAD) / 2
            ),
            "That is the share of right answers. Subtract the share of wrong ones.": (
                (1 + _MEAN_LEAD) / 2
            ),
        },
    ),
    ("12.3 bound", "The bound of Exercise 12.2"): Number(
        math.sqrt(2 * math.log(2**10) / 50),
        mistakes={
            "The patterns already include their opposites.": math.sqrt(2 * math.log(2**11) / 50)
        },
    ),
    ("12.4", "Your function"): Function(
        lambda above: _pieces(above) - _holes(above),
        [
            _picture(rows)
            for rows in ("##. ##. ..#", "### #.# ###", "##### #.#.# #####", "... ...", "#.# #.#")
        ],
        mistakes={"That counts the pieces. Each hole takes one away.": _pieces},
    ),
}
