"""Each promise that a plan prints, tested on fresh samples by code that the plan doesn't share.

    python -m tests.benchmarks.bench_calibration [WORD ...]

runs the pairs whose names hold one of the words. PCH_BENCH_DATA names a folder with the two public
tables, without which their pairs are skipped. PCH_BENCH_CACHE names one in which to keep what the
fresh samples showed, which is most of the cost.

Fits to fresh samples are made at 100, 200, 400, ... rows, as they are needed. The law of the gap
at any other size is interpolated, quantile by quantile.
"""

import math
import sys
from functools import partial

import numpy as np
from scipy import stats
from threadpoolctl import threadpool_limits

from pchlib import plan
from tests.benchmarks import worst_net
from tests.benchmarks.figures import Figure
from tests.benchmarks.pairs import DATA, PAIRS, UNSEEN, VISITS, remembered

PILOT_ROWS, ENDLESS, SEARCHES = 500, 25_600, 12
FEWEST, MOST = 25, 12_800  # The rows of the fresh samples for other questions.
OTHER_QUESTIONS = [{"epsilon": 0.05}, {"epsilon": 0.25}, {"n": 100}, {"n": 400}]


def plans(pair):
    """A plan for each pilot, or None where it stopped. Effort changes only the search."""
    for seed in range(pair.pilots):
        x, y = pair.rows(PILOT_ROWS, pair.rng(0, seed), replace=False)
        options = {"hidden": pair.hidden, "activation": pair.activation, "model": pair.model}
        groups = np.arange(PILOT_ROWS) // VISITS if pair.grouped else None
        try:
            yield plan(
                x, y, groups=groups, rng=seed, effort=1 if pair.searched else 0.001, **options
            )
        except ValueError as stop:
            if "independent" not in str(stop):
                raise
            yield None


def gaps(pair, n):
    training, true = pair.errors(n)
    return np.sort(true - training)


def excesses(pair, n):
    return np.sort(pair.errors(n)[1]) - endless_error(pair)


def endless_error(pair):
    return pair.errors(ENDLESS, runs=3)[1].mean()


def at(measure, n, top):
    """Past the top rung its law stands, which can only count against the plan."""
    step = math.log2(min(n, top) / 100)
    below, share = 100 * 2.0 ** math.floor(step), step % 1
    lower = measure(round(below))
    return (1 - share) * lower + share * measure(round(2 * below)) if share else lower


def least(measure, tolerance, near, top):
    """The n at which the 95% point falls to the tolerance, or None if it is past the top rung."""

    def point(n):
        return math.log(max(np.quantile(measure(n), 0.95), 1e-12) / tolerance)

    n = min(100 * 2 ** max(math.floor(math.log2(near / 200)), 0), top // 2)
    while n > 25 and point(n) < 0:
        n //= 2
    while point(2 * n) > 0:
        if (n := 2 * n) == top:
            return None
    return n * 2 ** max(point(n) / (point(n) - point(2 * n)), 0)


def held(measure, promises, top):
    return np.mean([np.mean(at(measure, n, top) <= tolerance) for n, tolerance in promises])


def trained_row(pair, results):
    rows = [each.recommended for each in results if each.recommended]
    stopped = f", {pair.pilots - len(results)} stopped" * (len(results) < pair.pilots)
    answered = f"answered {len(rows)} of {pair.pilots}{stopped}"
    if not rows:
        return Figure(pair.name, answered)
    measure = partial(gaps, pair)
    share = held(measure, [(row.n, row.gap) for row in rows], pair.top)
    needs = [least(measure, row.gap, row.n, pair.top) or math.inf for row in rows]
    ratio = np.median([row.n / need for row, need in zip(rows, needs, strict=True)])
    inside = sum(r.low <= n <= (r.high or math.inf) for r, n in zip(rows, needs, strict=True))
    measured = f"{answered}; held {share:.0%}; {ratio:.2f} times the least n; range held {inside}"
    return Figure(pair.name, measured, "90%", share >= 0.9)


def other_questions(pair, results):
    """The rule was tuned at one tolerance, and the same measurements must answer any."""
    for question in OTHER_QUESTIONS:
        rows = filter(None, (each.at(**question).recommended for each in results))
        if promises := [(row.n, row.gap) for row in rows if row.n >= FEWEST]:
            share = held(partial(gaps, pair), promises, MOST)
            yield Figure(
                str(question), f"{len(promises)} given; held {share:.0%}", "90%", share >= 0.9
            )


def learning_rows(pair, results):
    curves = [each.learning_curve for each in results]
    if limits := [each for each in curves if each.limit is not None]:
        true = endless_error(pair)
        inside = sum(each.limit_low <= true <= each.limit_high for each in limits)
        ratio = np.median([each.limit / true for each in limits])
        yield Figure("its limit", f"{len(limits)} given; {ratio:.2f} of it; range held {inside}")
    if near := [(each.n, each.excess) for each in curves if each.n]:
        share = held(partial(excesses, pair), near, pair.top)
        yield Figure("near the best", f"{len(near)} given; held {share:.0%}", "90%", share >= 0.9)
    yes, no = (sum(each.helps is answer for each in curves) for answer in (True, False))
    if yes or no:
        gain = 1 - endless_error(pair) / pair.errors(400)[1].mean()
        right = not (no and gain > 0.1) and not (yes and gain < 0.05)
        measured = f"{yes} yes, {no} no; the error falls by {gain:.0%}"
        yield Figure("would more data help?", measured, "over 5%, or under 10%", right)


def heights(pair, n):
    """Root n times the largest normalised gap, in samples of n rows from a large population."""
    x, y = pair.population(20_000, rng := pair.rng(2))
    classes = len(set(y)) if y.dtype.kind == "i" else 0
    target = y if classes else stats.zscore(y)
    net = worst_net.Net(stats.zscore(x), target, classes, sum(pair.hidden), pair.activation)
    samples = rng.integers(len(y), size=(SEARCHES, n))
    return np.array([worst_net.largest_gap(net, each, 4, rng) for each in samples]) * n**0.5


def every_net_rows(pair, results):
    """The largest gap goes like 1/sqrt(n), so samples of one size near the answers serve all."""
    for method in ("bootstrap", "clumping"):
        if rows := [each[method] for each in results if method in each and each[method].n]:
            n = 400 * results[0].network.size
            found = remembered(f"{pair.name} heights", partial(heights, pair, n))
            share = np.mean([found <= row.epsilon * row.n**0.5 for row in rows])
            need = ((found.mean() + 1.645 * found.std(ddof=1)) / rows[0].epsilon) ** 2
            ratio = np.median([row.n / need for row in rows])
            measured = f"{len(rows)} given; held {share:.0%}; {ratio:.2f} times the least n"
            yield Figure(method, measured, "90%", share >= 0.9)


def run(words=("",)):
    for pair in PAIRS + UNSEEN:
        if any(word in pair.name for word in words) and (DATA or callable(pair.law)):
            results = [each for each in plans(pair) if each]
            yield trained_row(pair, results)
            yield from other_questions(pair, results)
            yield from learning_rows(pair, results)
            if pair.searched:
                yield from every_net_rows(pair, results)


if __name__ == "__main__":
    with threadpool_limits(1):
        for figure in run(sys.argv[1:] or ("",)):
            print(
                figure.what,
                figure.measured,
                "MISSED" * bool(figure.met == 0),
                sep=" | ",
                flush=True,
            )
