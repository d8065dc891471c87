"""Answers to the exercises of chapter 11."""

import math

import numpy as np
from scipy import stats

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Count, Formula, Function, Number

# Least squares on normal inputs: the excess error is a scaled F variable, and the training error
# is a chi-squared variable that is independent of it.
_N, _D = 40, 11
_EXCESS = stats.f(_D, _N - _D + 1, scale=_D / (_N - _D + 1))
_TRAINING = stats.chi2(_N - _D, scale=1 / _N)
_WEIGHTS = 8 * (15 + 1) + (8 + 1)
_SIDE_LEFT = (math.factorial(8) * 2**8) ** (-1 / _WEIGHTS)
_TRAINED = {"d": (2.0, 200.0), "z": (1.0, 3.0), "epsilon": (0.02, 0.3)}


def _trained_size(optimism: float, z: float, epsilon: float) -> float:
    return np.roots([epsilon, -z, -optimism]).max() ** 2


def _log_counts(s: Array, b: float, least: float = 1) -> Array:
    return np.log(least + s * b / np.sqrt(2 * np.pi)).sum(axis=1)


def _log_mean(logs: Array) -> float:
    return np.logaddexp.reduce(logs) - np.log(len(logs))


ANSWERS = {
    ("11.1", "Number of weights"): Count(
        _WEIGHTS,
        mistakes={
            "Those are the connections. Each unit has a bias too.": 8 * 15 + 8,
            "The output unit has a bias as well.": 8 * (15 + 1) + 8,
        },
    ),
    ("11.1 rows", "Rows that (39) asks for"): Number(5.4 * _WEIGHTS / 0.1**2),
    ("11.1 shrinkage", "Share of each side that the symmetries take off"): Number(
        1 - _SIDE_LEFT, mistakes={"That is the share that is left. Take it from 1.": _SIDE_LEFT}
    ),
    ("11.2", "Largest k, for a table of N rows"): Formula(
        lambda N: N - 1, {"N": (10, 1000)}, mistakes={"Centred losses sum to zero.": lambda N: N}
    ),
    ("11.3", "Sample size n"): Formula(
        lambda d, z, epsilon: _trained_size(np.sqrt(2) * d, z, epsilon),
        _TRAINED,
        mistakes={
            "That is √n. Square it.": (
                lambda d, z, epsilon: _trained_size(np.sqrt(2) * d, z, epsilon) ** 0.5
            ),
            "Divide the mean gap by the loss's deviation: 2d becomes √2 d.": (
                lambda d, z, epsilon: _trained_size(2 * d, z, epsilon)
            ),
        },
    ),
    ("11.3 small", "Its leading term when ε is small"): Formula(
        lambda d, z, epsilon: z**2 / epsilon**2, _TRAINED
    ),
    ("11.3 large", "Its leading term when d is large"): Formula(
        lambda d, z, epsilon: np.sqrt(2) * d / epsilon, _TRAINED
    ),
    ("11.4", "Your function"): Function(
        lambda s, b: _log_mean(_log_counts(s, b)),
        [
            (np.array([[2.0, 0.5], [1.0, 0.1]]), 3.0),
            (np.array([[4.0, 1.0, 0.0], [0.3, 0.2, 0.0]]), 10.0),
            (np.linspace(1, 5, 1500).reshape(3, 500), 40.0),
        ],
        mistakes={
            "That is the mean of the logs. You need the log of the mean.": (
                lambda s, b: _log_counts(s, b).mean()
            ),
            "That is the sum over the nets. Divide by their number.": (
                lambda s, b: np.logaddexp.reduce(_log_counts(s, b))
            ),
            "That is Lemma 1 as it stands. Add 1 to each factor.": (
                lambda s, b: _log_mean(_log_counts(s, b, least=0))
            ),
        },
    ),
    ("11.5", "Mean gap"): Number(
        1 + _EXCESS.mean() - _TRAINING.mean(),
        stderr=np.sqrt((_EXCESS.var() + _TRAINING.var()) / 1000),
        mistakes={
            "That is 2d/n, which holds only when n is much larger than d.": 2 * _D / _N,
            "That is the excess true error alone. The training error is too low as well.": (
                _EXCESS.mean()
            ),
        },
    ),
}
