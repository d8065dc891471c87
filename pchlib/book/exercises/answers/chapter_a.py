"""Answers to the exercises of the primer on tails."""

import math

import numpy as np
from scipy import integrate, special

from pchlib.book.exercises.checks import Count, Formula, Function, Number
from pchlib.book.exercises.marking import in_other_bases


def _best_of_twenty_exceeds_two(shared: float, own: float) -> float:
    def given_common(g: float) -> float:
        return (1 - special.ndtr((2 - shared * g) / own) ** 20) * math.exp(-(g**2) / 2)

    return integrate.quad(given_common, -10, 10)[0] / math.sqrt(2 * math.pi)


_CHANCE = _best_of_twenty_exceeds_two(math.sqrt(0.8), math.sqrt(0.2))
_NEEDED = 50 * (400 * math.log(2) + math.log(40))
_ONE_TRY = special.ndtr(-2)

ANSWERS = {
    ("A.2", "Number of examples"): Count(
        math.ceil(_NEEDED),
        mistakes={
            "A factor 2 is missing inside the log: a net can be off on either side.": (
                50 * (400 * math.log(2) + math.log(20))
            ),
            "There are 400 bits, and so 2^400 nets.": 50 * math.log(400 * 40),
            "Round up: one example fewer leaves the bound above δ.": math.floor(_NEEDED),
            **in_other_bases(_NEEDED),
        },
    ),
    ("A.3", "First two terms of the mean overshoot"): Formula(
        lambda z: 1 / z - 2 / z**3,
        {"z": (2, 8)},
        mistakes={
            "That is the first term. Go one further.": lambda z: 1 / z,
            "Two terms of Mills' ratio are too few. Keep three.": lambda z: 1 / z + 1 / z**3,
        },
    ),
    ("A.4", "Your function"): Function(
        lambda z: special.log_ndtr(-z),
        [(10.0,), (20.0,), (50.0,), (1000.0,)],
        mistakes={
            "One term of the series is out by 0.01 at z = 10. Keep more.": (
                lambda z: -(z**2) / 2 - np.log(z * np.sqrt(2 * np.pi))
            ),
            "Two terms of the series are not quite enough at z = 10.": (
                lambda z: -(z**2) / 2 - np.log(z * np.sqrt(2 * np.pi)) + np.log1p(-1 / z**2)
            ),
        },
    ),
    ("A.5", "Effective number of tries"): Number(
        _CHANCE / _ONE_TRY,
        stderr=math.sqrt(_CHANCE * (1 - _CHANCE) / 20_000) / _ONE_TRY,
        mistakes={
            "That is the probability. Divide by the tail of one try.": _CHANCE,
            "The weights of the two parts are √ρ and √(1 − ρ).": (
                _best_of_twenty_exceeds_two(0.8, 0.2) / _ONE_TRY
            ),
        },
    ),
}
