"""Answers to the exercises of chapter 1."""

import numpy as np
from scipy import stats

from pchlib.book.exercises.checks import Formula, Function, Number

# The first two moments of the largest gap, from its tail. scipy's own take seconds.
_GAPS = np.linspace(0, 0.5, 101)
_TAIL = stats.kstwo.sf(_GAPS, 50)
_MEAN, _SQUARE = np.trapezoid([_TAIL, 2 * _GAPS * _TAIL], _GAPS)

ANSWERS = {
    ("1.1", "Error of f"): Number(
        0.2 * 0.8, mistakes={"That is the best classifier, and f may hedge.": 0.2}
    ),
    ("1.2", "Largest true error of the trained net"): Number(
        0.21 + 2 * 0.04,
        mistakes={
            "A factor 2 is missing: the better net can be unlucky too.": 0.21 + 0.04,
            "That is the estimation error. Add the better net's true error.": 2 * 0.04,
        },
    ),
    ("1.2 training", "Training error that the two nets then share"): Number(0.21 + 0.04),
    ("1.3 approximation", "Approximation error"): Formula(
        lambda d: 1 / (12 * d**2),
        {"d": (2, 50)},
        mistakes={"That is one step. There are d of them.": lambda d: 1 / (12 * d**3)},
    ),
    ("1.3", "Best number of steps d"): Formula(
        lambda n, s: (n / (6 * s**2)) ** (1 / 3),
        {"n": (10, 1000), "s": (0.1, 2)},
        mistakes={
            "A factor 2 is missing from the derivative of 1/d².": (
                lambda n, s: (n / (12 * s**2)) ** (1 / 3)
            ),
            "That integrates over one step. There are d of them.": (
                lambda n, s: (n / (4 * s**2)) ** (1 / 4)
            ),
        },
    ),
    ("1.4", "Your function"): Function(
        lambda x: stats.kstest(x, "uniform").statistic,
        [
            (np.array(x),)
            for x in ([0.3, 0.1, 0.2], [0.9, 0.8], [0.5], [0.7, 0.05, 0.95, 0.75, 0.4])
        ],
        mistakes={
            "You look only after each jump. Look just before it too.": (
                lambda x: np.abs(np.arange(1, len(x) + 1) / len(x) - np.sort(x)).max()
            ),
            "That is one side only. The gap has an absolute value.": (
                lambda x: stats.kstest(x, "uniform", alternative="greater").statistic
            ),
        },
    ),
    ("1.5", "Mean of √n Δ"): Number(
        np.sqrt(50) * _MEAN,
        stderr=np.sqrt(50 / 2000 * (_SQUARE - _MEAN**2)),
        mistakes={"That is the mean of Δ. Multiply it by √n.": _MEAN},
    ),
    # The reader designs these studies. A fit like the solution's errs by about this much, or less.
    ("1.6", "Power of n for the trained net, at a noise of 0.2"): Number(-1, stderr=0.05),
    ("1.6 luckiest", "Power of n for the luckiest net, at a noise of 0.2"): Number(
        -1 / 2, stderr=0.025
    ),
    ("1.6 hopeless", "Power of n for the trained net, at a noise of 0.5"): Number(
        -1 / 2, stderr=0.025
    ),
}
