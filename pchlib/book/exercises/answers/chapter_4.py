"""Answers to the exercises of chapter 4."""

import numpy as np
from scipy import special, stats

from pchlib._arguments import Array
from pchlib.book.exercises.checks import Formula, Function, Number


def _count_clumps(path: Array, b: float, reach: int) -> int:
    return sum(z > b and not (path[max(i - reach, 0) : i] > b).any() for i, z in enumerate(path))


def _mean_count(b: float, points: int, length: float) -> float:
    """A clump starts at the first point, or at an upward crossing, whose chance is Owen's 2T."""
    rho = np.exp(-((1 / (points - 1) / length) ** 2) / 2)
    crossing = 2 * special.owens_t(b, np.sqrt((1 - rho) / (1 + rho)))
    return float(stats.norm.sf(b) + (points - 1) * crossing)


_PATH = np.array([3.0, 0, 2, 4, 0, 0, 2, 0, 0, 0, 5])
_CLUMPS = 4 * stats.norm.sf(4) / 0.002
_COUNT = _mean_count(2.5, 201, 0.02)
_SIZE = stats.norm.sf(2.5) / _COUNT
_CORNER = {"b": (2.0, 6.0), "sigma": (0.2, 2.0), "ell": (0.1, 3.0)}

ANSWERS = {
    ("4.1", "s for the noisy problem"): Number(1),
    ("4.2", "Chance, by (13)"): Number(
        _CLUMPS,
        mistakes={
            "That is the Poisson form of (4.4). Give the mean count, (13).": -np.expm1(-_CLUMPS),
            "The square has area 4.": _CLUMPS / 4,
            "That counts both signs of the gap. Only one is asked for.": 2 * _CLUMPS,
            "Divide the level by the standard deviation.": 4 * stats.norm.sf(2) / 0.002,
        },
    ),
    ("4.2 nets", "Number of independent nets with the same luck"): Number(
        4 / 0.002, mistakes={"The square has area 4.": 1 / 0.002}
    ),
    ("4.3 drift", "Downward drift μ"): Formula(lambda b, sigma, ell: 2 * b / ell, _CORNER),
    ("4.3 diffusion", "s²"): Formula(lambda b, sigma, ell: 4 * sigma**2 / ell, _CORNER),
    ("4.3", "Mean clump size"): Formula(
        lambda b, sigma, ell: ell * sigma**2 / (2 * b**2),
        _CORNER,
        mistakes={
            "The conditional mean is b times the correlation, not the covariance.": (
                lambda b, sigma, ell: ell / (2 * b**2 * sigma**2)
            ),
            "The conditional variance has the covariance squared, which doubles its slope.": (
                lambda b, sigma, ell: ell * sigma**2 / (4 * b**2)
            ),
        },
    ),
    ("4.4", "Your function"): Function(
        _count_clumps,
        [*((_PATH, 1, reach) for reach in (1, 2, 3, 4)), (_PATH, 3.5, 2), (_PATH, 6, 2)],
        mistakes={
            "That counts the pieces. Join those within reach of each other.": (
                lambda path, b, reach: _count_clumps(path, b, 1)
            ),
            "Points exactly reach apart belong to one clump.": (
                lambda path, b, reach: _count_clumps(path, b, reach - 1)
            ),
        },
    ),
    # The count is nearly Poisson, so its variance is nearly its mean.
    ("4.5", "Mean count of clumps"): Number(
        _COUNT,
        stderr=np.sqrt(_COUNT / 2000),
        mistakes={
            "That counts the points above the level, not the clumps.": 201 * stats.norm.sf(2.5),
            "That counts crossings in both directions. A clump has one of each.": 2 * _COUNT,
        },
    ),
    ("4.5 size", "Mean clump size, by (12)"): Number(_SIZE, stderr=_SIZE / np.sqrt(2000 * _COUNT)),
}
