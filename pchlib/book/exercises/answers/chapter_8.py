"""Answers to the exercises of chapter 8."""

import numpy as np
from scipy import special

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number

# Twice the integral of (1 - t)^2 / 2 from 0 to 1/2.
_ERROR = (1 - 0.5**3) / 3


def _log_mean(log_terms: Array) -> float:
    return float(special.logsumexp(log_terms) - np.log(len(log_terms)))


def _effective_size(log_terms: Array) -> float:
    return float(1 / np.sum(special.softmax(log_terms) ** 2))


ANSWERS = {
    ("8.2", "Number in place of 5.357"): Number(
        -special.lambertw(-np.exp(-2), -1).real,
        mistakes={
            "That is the smaller root. The edge of the cliff is the larger.": (
                -special.lambertw(-np.exp(-2)).real
            ),
            "That is the rough case. For a smooth net the logarithm is halved.": (
                -2 * special.lambertw(-np.exp(-1) / 2, -1).real
            ),
        },
    ),
    ("8.3", "Least Q"): Formula(
        lambda alpha: (1 + np.log(alpha / 2)) / alpha,
        {"alpha": (1, 2)},
        mistakes={
            "That is where the hump peaks. Now find the Q that puts the peak at 0.": (
                lambda alpha: 2 / alpha
            )
        },
    ),
    ("8.3 gamma", "γ at that root"): Number(1),
    ("8.4", "Your function"): Function(
        lambda logs: (_log_mean(logs), _effective_size(logs)),
        [
            (np.array(logs, dtype=float),)
            for logs in ([0, 1, 2], [3, 3, 3, 3], [1, 2, 30], [1000, 1001, 999.5], [-900, -901])
        ],
        mistakes={
            "That is the mean of the logs. Take the log of the mean.": (
                lambda logs: (logs.mean(), _effective_size(logs))
            ),
            "That is the log of the sum. Divide by the number of terms.": (
                lambda logs: (special.logsumexp(logs), _effective_size(logs))
            ),
        },
    ),
    ("8.5", "Estimated true error"): Number(
        _ERROR,
        stderr=np.sqrt(_ERROR * (1 - _ERROR) / 100_000),
        mistakes={
            "That is the angle over π, which holds for normal inputs. Draw from the cube.": (
                np.arccos(3**-0.5) / np.pi
            ),
            "That is the share that the net gets right.": 1 - _ERROR,
        },
    ),
    ("8.5 angle", "θ/π"): Number(np.arccos(3**-0.5) / np.pi),
}
