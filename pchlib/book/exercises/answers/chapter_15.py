"""Answers to the exercises of chapter 15."""

import math
from itertools import product

from pchlib.book.exercises.checks import Formula, Number
from pchlib.exact import committee_limit, perceptron_limit, spherical_summit


def _changes(k: int, p: float) -> float:
    """The chance that a majority changes. It has `ayes` votes, loses `lost` and gains `won`."""
    return 2 * sum(
        math.comb(k, ayes) / 2**k * math.comb(ayes, lost) * math.comb(k - ayes, won)
        * p ** (lost + won) * (1 - p) ** (k - lost - won)
        for ayes, lost, won in product(range(k + 1), repeat=3)
        if ayes - lost + won < k / 2 < ayes
    )  # fmt: skip


def _rectified(q: float) -> float:
    """The correlation of the signs of two totals of very many rectified units."""
    totals = (math.sqrt(1 - q**2) + q * (math.pi - math.acos(q)) - 1) / (math.pi - 1)
    return 2 / math.pi * math.asin(min(totals, 1))


_THREE, _NINE = float(committee_limit(3)), float(committee_limit(9))
_ALIKE = 1 - 2 * _changes(7, math.acos(0.9) / math.pi)
_PARITY = spherical_summit(lambda q: (2 / math.pi * math.asin(q)) ** 2)
_RECTIFIED = spherical_summit(_rectified) ** 2

ANSWERS = {
    ("15.1", "Number of examples"): Number(
        _NINE * 90_000,
        mistakes={
            "That is the perceptron's constant.": float(perceptron_limit()) * 90_000,
            "Here d counts the weights of all the units.": _NINE * 10_000,
            "Divide by the square of the tolerance.": _NINE * 9000,
        },
    ),
    ("15.1 gap", "Largest gap"): Number(
        0.1 * math.sqrt(_NINE / 5.357),
        mistakes={"The gap goes as the root of the constant.": 0.1 * _NINE / 5.357},
    ),
    ("15.2", "Chance that the majority changes"): Formula(
        lambda p: _changes(5, p),
        {"p": (0.05, 0.45)},
        mistakes={
            "That is the correlation. Turn it into a chance.": lambda p: 1 - 2 * _changes(5, p),
            "That is for three votes.": lambda p: _changes(3, p),
            "That is only the first term.": lambda p: 15 * p / 8,
        },
    ),
    ("15.3", "Correlation"): Number(
        _ALIKE,
        stderr=math.sqrt((1 - _ALIKE**2) / 20_000),
        mistakes={
            "That is the correlation of two units.": 2 / math.pi * math.asin(0.9),
            "That is the chance that the nets agree.": (1 + _ALIKE) / 2,
        },
    ),
    ("15.4", "Limit of b²/d for two units"): Number(
        _PARITY**2,
        mistakes={
            "That is b/√d. Square it.": _PARITY,
            "Multiply the correlations of the votes, not the overlaps.": 2,
        },
    ),
    ("15.5", "Leading term of the ratio"): Formula(
        lambda k: math.sqrt(2 * k / math.pi),
        {"k": (10, 1000)},
        mistakes={
            "That is the chance for one unit, and there are k.": (
                lambda k: math.sqrt(2 / (math.pi * k))
            ),
            "Here h is about half of k.": lambda k: math.sqrt(k / math.pi),
        },
    ),
    ("15.6", "Limit of b²/d"): Number(
        _RECTIFIED, mistakes={"That is b/√d. Square it.": math.sqrt(_RECTIFIED)}
    ),
    ("15.7", "Q for three units"): Number(
        _THREE / 2 - math.log(_THREE),
        mistakes={"Take the natural log.": _THREE / 2 - math.log10(_THREE)},
    ),
}
