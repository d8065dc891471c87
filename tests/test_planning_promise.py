"""The trained row against exact laws and fresh samples, and the cases where it must not answer."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pchlib import plan
from pchlib.planning import _training
from tests.benchmarks import bench_calibration, pairs
from tests.test_planning_methods import line, pilot_of

UNSEARCHED = {"effort": 0.001, "rng": 0}


def collinear(rows=300):
    """The target is the small difference between two large inputs."""
    tare, net, noise = np.random.default_rng(0).normal(size=(3, rows))
    return np.c_[tare, tare + net / 100], net + noise / 20


@pytest.mark.parametrize("hidden", [(), (3,)])
def test_training_does_as_well_as_least_squares_on_collinear_inputs(hidden):
    pilot = pilot_of(*collinear(), hidden)
    fit = _training.train(pilot, np.random.default_rng(0))
    [least] = np.linalg.lstsq(np.c_[pilot.x, np.ones(300)], pilot.y)[1] / 300
    found = pilot.network.losses([fit.weights], pilot.x, pilot.y).mean()
    assert fit.converged and found < least * (1.1 if hidden else 1.001)


def test_training_reaches_the_logistic_optimum_beside_a_repeated_input():
    x, y = collinear()
    pilot = pilot_of(np.c_[x, 2 * x[:, 0]], y + np.random.default_rng(1).normal(size=300) > 0)
    fit, x = _training.train(pilot, np.random.default_rng(0)), pilot.x[:, :2].astype(float)
    best = LogisticRegression(C=1e12, solver="newton-cholesky").fit(x, pilot.y)
    scores = pilot.x @ fit.weights[:-1] + fit.weights[-1]
    np.testing.assert_allclose(scores, best.decision_function(x), atol=0.01)


def test_training_that_does_not_converge_gives_no_number(monkeypatch):
    monkeypatch.setattr(_training, "MOST_STEPS", 5)
    monkeypatch.setattr(_training, "FEWEST_STEPS", 4)
    result = plan(*line(100, 3), hidden=(3,), **UNSEARCHED)
    assert "did not converge" in result["trained"].reason and result.learning_curve.helps is None


@pytest.fixture(scope="module")
def least_squares():
    """Twenty weights, and noise of variance 9."""
    return plan(*line(1200, inputs=19, noise=3), model=LinearRegression(), rng=0)


def exact_gap(n, d=20):
    """The 95% point, from an F law for the excess error and chi-squared for the training one."""
    rng = np.random.default_rng(0)
    true = 1 + d / (n - d + 1) * rng.f(d, n - d + 1, 40_000)
    return 9 * np.quantile(true - rng.chisquare(n - d, 40_000) / n, 0.95)


@pytest.mark.parametrize("gap", [4, 1.3, 0.3])
def test_the_promise_for_least_squares_is_true_and_not_wasteful(least_squares, gap):
    row = least_squares.at(gap=gap).recommended
    least = optimize.brentq(lambda n: exact_gap(n) - gap, 40, 1e5)
    assert row.low < least < row.high and 0.95 < row.n / least < 1.5


def test_the_approach_to_the_best_linear_fit_follows_hotelling(least_squares):
    def excess(n):
        return 9 * 20 / (n - 19) * stats.f.isf(0.05, 20, n - 19)

    curve = least_squares.at(gap=0.5).learning_curve
    theory = optimize.brentq(lambda n: excess(n) - 0.5, 30, 1e5)
    assert curve.low < theory < curve.n < 2 * theory
    assert curve.limit_low < 9 < curve.limit_high and curve.helps is False
    assert least_squares.at(n=curve.n).learning_curve.excess == pytest.approx(0.5, rel=0.01)


def test_a_trees_gap_is_carried_at_its_own_slower_rate():
    pair = pairs.Pair("tree", pairs.wave, DecisionTreeRegressor(max_depth=4), runs=40)
    result = plan(*pairs.wave(500, np.random.default_rng(0)), model=pair.model, rng=0)
    row = result.recommended
    assert np.mean(bench_calibration.gaps(pair, row.n) <= row.gap) >= 0.9
    assert np.mean(bench_calibration.gaps(pair, row.n // 4) <= row.gap) < 0.9
    assert result.learning_curve.helps and result.learning_curve.limit is None

    far = result.at(epsilon=0.01)["trained"]
    assert far.n is None and "as far as 12,500 rows" in far.reason and "pilot of" in far.reason
    assert result.at(n=10**6).recommended is result.at(n=10).recommended is None
    assert np.isnan(result.gaps("trained", [10, 1000, 10**6])[0]).tolist() == [True, False, True]


@pytest.mark.parametrize("model", [DecisionTreeClassifier(), KNeighborsRegressor(5)])
def test_a_gap_that_is_not_closing_gives_no_number(model):
    x, y = line(300, 2)
    result = plan(x, y > 0 if "Class" in repr(model) else y, model=model, rng=0)
    assert result.recommended is result.learning_curve.limit is result.learning_curve.n is None
    assert "closing in" in result["trained"].reason
    assert result.at(n=300).recommended.gap > result.trained_error / 3


def test_a_heavy_tail_costs_rows_and_one_with_no_mean_gives_no_number():
    x, y = line(500, 2, noise=0)
    normal, student, cauchy = (
        plan(x, y + np.random.default_rng(1).standard_t(df, 500), model=LinearRegression(), rng=0)
        for df in (1e6, 3, 1)
    )
    assert student.recommended.n > 2 * normal.recommended.n
    assert cauchy.recommended is None and "outliers" in cauchy["trained"].reason


def test_rare_mistakes_are_not_taken_for_a_heavy_tail():
    x, y = line(300, 3, noise=0.1)
    assert plan(x, y > 0, gap=0.03, **UNSEARCHED).recommended.n < 1500


def test_copying_each_row_into_a_group_multiplies_the_rows_needed():
    x, y = line(300, 2)
    once = plan(x, y, model=LinearRegression(), rng=0)
    groups = np.arange(300).repeat(4)
    copied = plan(x[groups], y[groups], model=LinearRegression(), groups=groups, rng=0)
    assert copied.recommended.n / once.recommended.n == pytest.approx(4, rel=0.1)


def test_a_plan_for_a_perceptron_with_random_labels_reaches_the_searched_height():
    """Chapter 14's search reaches b^2/d of about 4.1 with 50 weights, and its limit is 4.76."""
    rng = np.random.default_rng(0)
    result = plan(rng.normal(size=(800, 39)), rng.integers(2, size=800), rng=0)
    assert 4.1 < result.at(n=10**12)["bootstrap"].epsilon ** 2 * 10**12 / 40 < 2 * 4.76


@pytest.mark.slow
def test_the_calibration_runs_and_its_first_pair_passes(monkeypatch):
    monkeypatch.setattr(bench_calibration, "PAIRS", [replace(pairs.PAIRS[0], searched=False)])
    figures = list(bench_calibration.run(["Line"]))
    assert len(figures) == 4 + len(bench_calibration.OTHER_QUESTIONS)
    assert all(each.met in (True, None) for each in figures)


def test_a_small_gap_is_no_sign_of_a_limit_while_the_training_error_falls():
    """The penalty's weight falls as rows are added, so the error falls from 3.0 to 1."""
    curve = plan(*line(500, 4), model=Ridge(1000), rng=0).learning_curve
    assert curve.helps and curve.limit is curve.n is None


class Sticky(LinearRegression):
    """One fit in four is off by a constant, at any n."""

    def fit(self, X, y):
        super().fit(X, y).intercept_ += np.random.random() < 1 / 4  # noqa: NPY002
        return self


def test_training_that_can_stick_is_not_promised_to_come_near_the_best():
    curve = plan(*line(500, 8), model=Sticky(), rng=0).learning_curve
    assert curve.n is None and "stick" in curve.reason
