"""Answers to the exercises of chapter 10."""

import math

import numpy as np
from scipy import stats

from pchlib import suprema
from pchlib._arguments import Array
from pchlib.book.exercises.checks import Count, Formula, Function, Number
from pchlib.suprema.envelope import Side

_ONE_SIDED = float(stats.ksone.sf(0.2, 20))


def _level(x: Array, side: Side = "E - nu", highest: float = 0.5) -> float:
    return suprema.threshold(x).supremum(side, normalised=True, errors=(0, highest)).b


ANSWERS = {
    ("10.1", "Least number of runs N"): Count(
        math.ceil(math.log(0.05) / math.log(0.99)),
        mistakes={
            "That many runs hold one exceedance on average, and often none.": 1 / 0.01,
            "That is the rule of thumb 3/δ. Solve the inequality itself.": 3 / 0.01,
            "Round up: one run fewer leaves the probability above 0.05.": (
                math.floor(math.log(0.05) / math.log(0.99))
            ),
        },
    ),
    ("10.1 risk", "Risk that 50 clean runs confirm"): Number(1 - 0.05 ** (1 / 50)),
    ("10.2", "The t that is exceeded with probability δ"): Formula(
        lambda delta: -math.log(1 - math.sqrt(1 - delta)),
        {"delta": (0.01, 0.5)},
        mistakes={
            "That is one direction only. The worst net takes the larger of two.": (
                lambda delta: -math.log(delta)
            ),
            "That is the smaller of the two. The worst net takes the larger.": (
                lambda delta: -math.log(delta) / 2
            ),
            "That is the union bound. Independence gives the exact answer.": (
                lambda delta: math.log(2 / delta)
            ),
        },
    ),
    ("10.3", "Your function"): Function(
        _level,
        [
            (np.array(x),)
            for x in ([0.3, 0.1, 0.2], [0.9, 0.6], [0.4, 0.45], [0.7, 0.05, 0.95, 0.75, 0.4])
        ],
        mistakes={
            "That is the normalised gap. Multiply it by √n.": (
                lambda x: _level(x) / math.sqrt(len(x))
            ),
            "That is the side ν − E. Look just before each input.": lambda x: _level(x, "nu - E"),
            "Only the nets with w ≤ 1/2 count.": lambda x: _level(x, highest=1),
        },
    ),
    ("10.4", "Simulated chance"): Number(
        _ONE_SIDED,
        stderr=math.sqrt(_ONE_SIDED * (1 - _ONE_SIDED) / 10_000),
        mistakes={"That counts both sides. Take E − ν only.": float(stats.kstwo.sf(0.2, 20))},
    ),
    ("10.4 exact", "Chance by the Kolmogorov–Smirnov law"): Number(_ONE_SIDED),
    ("10.4 gaussian", "Chance for the Gaussian field"): Number(math.exp(-2 * 20 * 0.2**2)),
}
