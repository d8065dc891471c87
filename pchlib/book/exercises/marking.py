"""The one rule of precision for the exercises, and how a number or a formula is marked by it.

A `Key` is plain data, so that the site's marking.js can mark by the same one.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pchlib.book.exercises import checks
from pchlib.book.exercises.checks import NEAR, RIGHT, Count, Formula, Function, Number
from pchlib.book.exercises.spelling import in_greek

FUNCTION_TOLERANCE = 1e-4
_CLOSE = 0.05


@dataclass(frozen=True)
class Band:
    """The values, at each of a key's points, that earn a message."""

    low: list[float]
    high: list[float]
    message: str
    needs_decimals: bool = False


@dataclass(frozen=True)
class Key:
    """The first band that holds an answer gives the reply. A number's one point is empty."""

    points: list[dict[str, float]]
    bands: list[Band]

    def message(self, values: Sequence[float], has_decimals: bool) -> str:
        for band in self.bands:
            inside = all(a <= x <= b for a, x, b in zip(band.low, values, band.high, strict=True))
            if inside and (has_decimals or not band.needs_decimals):
                return band.message
        return checks.WRONG.message


@dataclass(frozen=True)
class WithShorthand(Formula):
    """A formula whose exercise defines further symbols in terms of its own."""

    shorthand: Mapping[str, Callable[..., float]] = field(kw_only=True)


@dataclass(frozen=True)
class Question:
    """One quantity, with the label of its box."""

    label: str
    answer: checks.Answer

    @property
    def wanted(self) -> str:
        """The form and the precision that are asked for."""
        match self.answer:
            case Count():
                return "Give a whole number, exactly."
            case Number(stderr=None):
                return "Give a number, to two significant figures or more."
            case Number(reach=reach):
                shown = np.format_float_positional(reach, 2, fractional=False, trim="-")
                return f"Give a simulated number. It passes within {shown}: four standard errors."
            case Formula(symbols=symbols):
                names = ", ".join(
                    s if in_greek(s) == s else f"{s} (or {in_greek(s)})" for s in symbols
                )
                return f"Give a formula in {names}. Keep constants exact, or to four figures."
        return f"Give a function, whose results are right to within {FUNCTION_TOLERANCE}."

    @cached_property
    def key(self) -> Key:
        assert not isinstance(self.answer, Function)
        if isinstance(self.answer, Number):
            return Key([{}], _number_bands(self.answer))
        shorthand = self.answer.shorthand if isinstance(self.answer, WithShorthand) else {}
        points = [
            point | {name: float(rule(**point)) for name, rule in shorthand.items()}
            for point in self.answer.points()
        ]
        return Key(points, _formula_bands(self.answer))


def in_other_bases(value: float) -> dict[str, float]:
    """The usual mistakes in an answer that is in proportion to a log."""
    hint = "That uses log base {}. Logs in this book are natural."
    return {hint.format(base): value / math.log(base) for base in (2, 10)}


def _around(values: Any, relative: float, message: str, needs_decimals: bool = False) -> Band:
    values = np.array(values, float, ndmin=1)
    reach = relative * np.abs(values)
    return Band((values - reach).tolist(), (values + reach).tolist(), message, needs_decimals)


def _rounded(value: float, step: float = 0) -> float:
    """To a multiple of the step, or else to two significant figures. A half goes up."""
    step = step or 10.0 ** (math.floor(math.log10(abs(value) or 1)) - 1)
    return math.copysign(math.floor(abs(value) / step + 0.5) * step, value)


def _number_bands(answer: Number) -> list[Band]:
    """A right number may be rounded, as far as two figures or a whole percentage other than 0."""
    *known, close = (Band([low], [high], text) for low, high, text in answer.verdicts())
    if isinstance(answer, Count):
        return [*known, close]
    low, high = sorted([answer.value, _rounded(answer.value)])
    right = {_rounded(answer.value), _rounded(answer.value, 0.01)} - {0}
    return [
        *(_around(value, 1e-6, RIGHT.message) for value in sorted(right)),
        *known,
        *(_around(_rounded(wrong), 1e-6, hint) for hint, wrong in answer.mistakes.items()),
        Band([low], [high], RIGHT.message),
        close,
    ]


def _formula_bands(answer: Formula) -> list[Band]:
    """A formula must be exact, unless it has a decimal: that may be a rounded constant."""
    known = checks.known_results(answer)
    close = "Close. Give each constant exactly, or to more figures."
    return [
        *(_around(values, checks.FORMULA_TOLERANCE, message) for values, message in known),
        *(_around(values, NEAR, message, needs_decimals=True) for values, message in known),
        _around(known[0][0], _CLOSE, close, needs_decimals=True),
    ]
