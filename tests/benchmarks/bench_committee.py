"""Chapter 15's stored table: committees on coin flips, by the chapter's own climb."""

import math
from itertools import product

import numpy as np

from pchlib import Estimate, bundles, exact
from tests.benchmarks.bench_limit import from_the_chapter
from tests.benchmarks.figures import Figure, cpu_seconds

CHAPTER = "15-a-hidden-layer"
PER_WEIGHT = [6, 9, 12, 18, 25, 35, 50, 70, 100, 140, 200, 280, 400, 800]
RUNS, STEPS = 16, 600
NETS = [*product([False], (1, 3, 5, 9)), *product([True], (3, 5, 9))]


def level(d, per_weight, k, shared) -> Estimate:
    start, climb, mean_level = from_the_chapter("start", "climb", "mean_level", chapter=CHAPTER)
    rng = np.random.default_rng([d, per_weight, k, shared])
    w, x, coins = start(per_weight * d, d, k, RUNS, rng, shared)
    *_, w = climb(w, x, coins, np.geomspace(1, 0.2 / per_weight, STEPS))
    return mean_level(np.sign(np.sign(w @ x.mT).sum(axis=0)), x, coins, d)


def summits():
    def step(q):
        return 2 / math.pi * math.asin(q)

    for name, rho, limit in [
        ("q²", lambda q: q * q, 2),
        ("the perceptron", step, exact.perceptron_limit()),
        ("very many step units", lambda q: step(step(q)), exact.committee_limit(math.inf)),
    ]:
        seconds, found = cpu_seconds(lambda rho=rho: exact.spherical_summit(rho))
        error = abs(found / math.sqrt(limit) - 1)
        met = error < 1 / 2000 and seconds < 1
        yield Figure(
            f"Summit, {name}", f"off by {error:.0e}, in {seconds:.2f} s", "5e-04, 1 s", met
        )


def run():
    yield from summits()
    paper = bundles.critical_ratio(1, 1)
    for d, (shared, k) in product((90, 180), NETS):
        found = [level(d, per_weight, k, shared) for per_weight in PER_WEIGHT]
        passes = [
            size
            for size, each in zip(PER_WEIGHT, found, strict=True)
            if each.value - 3 * each.stderr > paper
        ]
        means = ", ".join(f"{each.value:.2f}" for each in found)
        errors = f"standard errors of {max(each.stderr for each in found):.2f} or less"
        verdict = f"; three of them above {paper:.3f} at n = {passes[0]} d" if passes else ""
        name = "Fully connected" if shared else "Tree"
        yield Figure(f"{name}, d = {d}, k = {k}: b²/d", f"{means}, with {errors}{verdict}")
