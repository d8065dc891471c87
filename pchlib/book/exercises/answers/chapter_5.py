"""Answers to the exercises of chapter 5."""

import numpy as np
from scipy import integrate, special

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number
from pchlib.book.exercises.marking import WithShorthand

_A_FROM_K = {"a": lambda K: np.sqrt(1 - 1 / K)}


def _determinant_ratio(Lambda: Array, Gamma: Array) -> float:
    return float(np.linalg.det(Lambda) / np.linalg.det(Lambda - Gamma))


def _clump_moment(power: int, b: float = 2) -> float:
    """A clump of the cosine process is longer than x with probability exp(-(b tan(x/2))^2/2)."""

    def integrand(x: float) -> float:
        return float(power * x ** (power - 1) * np.exp(-((b * np.tan(x / 2)) ** 2) / 2))

    return float(integrate.quad(integrand, 0, np.pi)[0])


ANSWERS = {
    ("5.1", "Area above the level"): Number(
        np.pi * (2 * 0.2 + 1) / np.sqrt(9),
        mistakes={
            "That leaves out the gradient, which lifts the summit.": np.pi * 0.4 / np.sqrt(9),
            "Divide by the square root of the determinant.": np.pi * (2 * 0.2 + 1) / 9,
            "The area of the unit disc is missing.": (2 * 0.2 + 1) / np.sqrt(9),
        },
    ),
    ("5.2", "Upcrossings in a unit of length"): Formula(
        lambda b, Lambda: np.sqrt(Lambda) * np.exp(-(b**2) / 2) / (2 * np.pi),
        {"b": (0.5, 4), "Lambda": (0.2, 5)},
        mistakes={
            "That counts crossings in both directions. Integrate over G > 0 only.": (
                lambda b, Lambda: np.sqrt(Lambda) * np.exp(-(b**2) / 2) / np.pi
            ),
            "Lambda is the slope's variance, not its standard deviation.": (
                lambda b, Lambda: Lambda * np.exp(-(b**2) / 2) / (2 * np.pi)
            ),
        },
    ),
    ("5.2 size", "Leading term of the mean clump size"): Formula(
        lambda b, Lambda: np.sqrt(2 * np.pi / Lambda) / b,
        {"b": (0.5, 4), "Lambda": (0.2, 5)},
        mistakes={
            "That is the size at every level. Now take its leading term as b grows.": (
                lambda b, Lambda: special.ndtr(-b) * np.exp(b**2 / 2) * 2 * np.pi / np.sqrt(Lambda)
            )
        },
    ),
    ("5.3", "Your function"): Function(
        lambda Lambda, Gamma: _determinant_ratio(Lambda, Gamma) ** (1 / len(Lambda)),
        [
            (np.array([[2.0]]), np.array([[1.5]])),
            (np.array([[3.0, 1], [1, 2]]), np.diag([1, 0.5])),
            (np.eye(3) + 0.5, np.diag([0.9, 0.3, 0])),
        ],
        mistakes={
            "That is K to the power d. Take the d-th root.": _determinant_ratio,
            "That is 1/K: the determinant needs the power -1.": (
                lambda Lambda, Gamma: _determinant_ratio(Lambda, Gamma) ** (-1 / len(Lambda))
            ),
        },
    ),
    ("5.4 laplace", "Multiple of the tail by Laplace's method"): WithShorthand(
        lambda K: np.sqrt(K) / 2, {"K": (1, 9)}, shorthand=_A_FROM_K
    ),
    ("5.4", "True multiple of the tail"): WithShorthand(
        lambda K: (1 + np.sqrt(K)) / 2, {"K": (1, 9)}, shorthand=_A_FROM_K
    ),
    ("5.5", "Measured mean length of a clump"): Number(
        2 * np.pi * special.ndtr(-2) * np.exp(2**2 / 2),
        stderr=np.sqrt((_clump_moment(2) - _clump_moment(1) ** 2) / 4000),
        mistakes={
            "That is Lemma 1's value. Measure the clumps themselves.": np.sqrt(2 * np.pi) / 2,
            "That averages over all paths. Keep only those with a clump.": (
                2 * np.pi * special.ndtr(-2)
            ),
        },
    ),
    ("5.5 lemma", "Mean length by Lemma 1"): Number(np.sqrt(2 * np.pi) / 2),
}
