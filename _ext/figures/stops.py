"""The values at which a page stores a slider that a kernel would move freely."""

import math
from collections.abc import Iterator

import numpy as np

from pchlib.book import Slider
from pchlib.book.figures.controls import Control
from pchlib.book.figures.spans import Span
from pchlib.book.figures.words import printed

# Ever finer ways to part a decade, each nearly even on a log scale.
_DECADES: list[list[float]] = [
    [1],
    [1, 3],
    [1, 2, 5],
    [1, 2, 3, 5],
    [1, 1.5, 2, 3, 5, 7],
    [1, 1.5, 2, 2.5, 3, 4, 5, 7],
    [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8],
    [1, 1.2, 1.4, 1.7, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8],
    [1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9],
    np.r_[1:1.65:0.1, 1.8:3.1:0.2, 3.3, 3.6, 4:6.1:0.5, 7:10].tolist(),
    np.r_[1:2:0.1, 2:5:0.2, 5:10:0.5].tolist(),
    np.r_[1:2:0.05, 2:5:0.1, 5:10:0.2].tolist(),
    np.r_[1:2:0.02, 2:5:0.05, 5:10:0.1].tolist(),
]


def stored(control: Control) -> Control:
    """The control as a page offers it: with round values beside those that its author named."""
    if not (isinstance(control, Slider) and control.span):
        return control
    found = (*_round_values(control.span, control.stops), *control.values)
    values = {printed(value): value for value in found}.values()
    return Slider(control.label, sorted(values), start=control.values[control.start])


def _round_values(span: Span, count: int) -> list[float]:
    """The ends, and the sparsest round values that make ``count`` in all, or the finest."""
    for series in _log_series(span) if span.log else _even_series(span):
        values = {span.tidy(value) for value in (span.low, *series, span.high)}
        found = sorted(value for value in values if span.low <= value <= span.high)
        if len(found) >= count:
            break
    return found


def _even_series(span: Span) -> Iterator[np.ndarray]:
    top = math.floor(math.log10(span.high - span.low))
    for power in range(top, top - 4, -1):
        for step in (digit * 10.0**power for digit in (5, 2.5, 2, 1)):
            if not (span.whole and step % 1):
                yield step * np.arange(span.low // step, span.high // step + 1)


def _log_series(span: Span) -> Iterator[np.ndarray]:
    powers = np.arange(math.floor(math.log10(span.low)), math.ceil(math.log10(span.high)))
    for every in (3, 2):
        yield 10.0 ** powers[powers % every == 0]
    for decade in _DECADES:
        yield np.outer(10.0**powers, decade).ravel()
