"""Answers to the exercises of chapter 14."""

import math

import numpy as np
from numpy.polynomial import Polynomial
from scipy import optimize

from pchlib.book.exercises.checks import Count, Formula, Function, Number
from pchlib.book.exercises.marking import in_other_bases
from pchlib.exact import perceptron_limit


def _height(coefficients: list[float]) -> float:
    """By the roots of a polynomial and a Gauss rule, where the solution searches and adapts."""
    slope, bend = (Polynomial([0, *coefficients]).deriv(order) for order in (1, 2))
    roots = (slope - Polynomial([0, 1]) * bend).roots()
    split = min([1, *roots[(abs(roots.imag) < 1e-9) & (roots.real > 0)].real])
    nodes, shares = np.polynomial.legendre.leggauss(40)
    half = (1 - split) / 2
    return math.sqrt(split * slope(split)) + half * shares @ np.sqrt(bend(1 - half * (1 - nodes)))


_LIMIT = float(perceptron_limit())
_MARGIN = math.sqrt(5.357) - math.sqrt(4.758)
_TILT = 2 / math.pi
_COMPLEXITY = math.sqrt(_LIMIT / 1000)
# Where (4 + z) log(1 + z)/z is level.
_STEEPNESS = optimize.brentq(lambda z: z * (4 + z) - 4 * (1 + z) * math.log1p(z), 1, 100)
_LINE = (4 + _STEEPNESS) / math.sqrt(4 * (1 + _STEEPNESS))

ANSWERS = {
    ("14.1", "Number of weights"): Count(
        math.ceil(2 * math.log(20) / _MARGIN**2),
        mistakes={
            "Subtract the levels, not their squares.": 2 * math.log(20) / (5.357 - 4.758) ** 2,
            "Only the upper side of (14.3) is needed.": 2 * math.log(40) / _MARGIN**2,
            **in_other_bases(2 * math.log(20) / _MARGIN**2),
        },
    ),
    # Z is the tilt's part, a multiple of a chi variable, plus independent noise.
    ("14.2", "Mean of Z²/d"): Number(
        _TILT + (1 - _TILT) / 20,
        stderr=math.sqrt((2 * _TILT**2 + 4 * _TILT * (1 - _TILT)) / 20 / 200),
        mistakes={"That is the level of a linear unit. Take the sign of w·x.": 1},
    ),
    ("14.3", "Limit of b²/d"): Formula(
        lambda a: 1 + a,
        {"a": (0.1, 0.9)},
        mistakes={
            "That is the limit of b/√d. Square it.": lambda a: math.sqrt(1 + a),
            "That climbs sideways all the way. Is there a q₁?": lambda a: 2 * a,
        },
    ),
    ("14.4", "Your function"): Function(
        lambda coefficients: _height(coefficients) ** 2,
        [([0.5, 0.5],), ([0.8, 0.1, 0.1],), ([0.1, 0.7, 0.2],), ([0.2, 0.5, 0, 0.3],)],
        mistakes={
            "That is b/√d. Square it.": _height,
            "That is the ceiling for one hill. Beyond q₁ the climb falls short of it.": (
                lambda coefficients: Polynomial([0, *coefficients]).deriv()(1)
            ),
        },
    ),
    ("14.5", "Limit of b²/d"): Number(
        1.5 * math.sqrt(6),
        mistakes={
            "The bracket holds the one hill as well as the integral.": 2 * math.sqrt(2 / 3),
            "The angle r₁ is in proportion to θ, but is not equal to it.": 4.5,
        },
    ),
    ("14.7", "Rademacher complexity"): Number(
        _COMPLEXITY, mistakes={"4.758 is b²/d. Take its root.": _LIMIT / math.sqrt(1000)}
    ),
    ("14.7 absolute", "Constant for the absolute gap"): Number(
        _LIMIT / 4, mistakes={"Half the gap takes a quarter of the data.": _LIMIT / 2}
    ),
    ("14.8", "Least value over straight lines"): Number(
        _LINE, mistakes={"That is b²/d. (14.15) gives b/√d.": _LINE**2}
    ),
    ("14.8 climb", "Height of the climb"): Number(
        math.sqrt(3), mistakes={"That is the ceiling for one hill, and here q₁ = 0.": 2}
    ),
}
