"""The kinds of answer, and how each is marked. The exercises and the labs share them."""

import copy
import math
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

# Slips that fit any exercise: the wrong answer over the right one, and its hint.
_SLIPS = {
    2: "That is twice the answer. Look for a factor 2.",
    1 / 2: "That is half the answer. Look for a missing factor 2.",
    -1: "The size is right, but check the sign.",
    100: "That is 100 times the answer. Give a fraction, not a percentage.",
}
FORMULA_TOLERANCE = 1e-7
# A correct simulation strays further than this once in 16,000 runs.
STANDARD_ERRORS = 4
NEAR = 0.005


@dataclass(frozen=True)
class Verdict:
    """True for a correct answer. A ``mismatch`` is wrong in a way that no hint explains."""

    correct: bool
    message: str
    _: KW_ONLY
    mismatch: bool = False

    def __bool__(self) -> bool:
        return self.correct


RIGHT = Verdict(True, "Correct.")
WRONG = Verdict(False, "Not yet. Check each step, or open the hint.", mismatch=True)
NOTHING_RETURNED = Verdict(False, "No answer yet: your function returns nothing.")


@dataclass(frozen=True)
class Number:
    """A numeric answer. ``mistakes`` maps a hint to the wrong value that earns it.

    The tolerance is ``within``, or four times the ``stderr`` of a simulated answer, or 0.5%.
    """

    value: float
    _: KW_ONLY
    within: float | None = None
    stderr: float | None = None
    mistakes: Mapping[str, float] = field(default_factory=dict)

    @property
    def reach(self) -> float:
        reach = STANDARD_ERRORS * self.stderr if self.stderr else self.within
        return NEAR * abs(self.value) if reach is None else reach

    def verdicts(self) -> list[tuple[float, float, str]]:
        """(low, high, message), first the right answer and then the known wrong ones."""
        reach = self.reach
        rows = [(self.value, reach, RIGHT.message)]
        for hint, wrong in self.mistakes.items():
            rows.append((wrong, reach * abs(wrong / self.value) if self.value else reach, hint))
        if reach < 0.05 * abs(self.value):
            rows += [
                (self.value * ratio, reach * abs(ratio), hint) for ratio, hint in _SLIPS.items()
            ]
        rows.append((self.value, 0.03 * abs(self.value), "Close. Keep more digits as you go."))
        return [(float(mid - half), float(mid + half), text) for mid, half, text in rows]

    def judge(self, answer: float) -> Verdict:
        for at, (low, high, message) in enumerate(self.verdicts()):
            if low <= float(answer) <= high:
                return Verdict(at == 0, message)
        return WRONG


class Count(Number):
    """A whole number, which must be exact. A mistake that isn't whole may be rounded either way."""

    def verdicts(self) -> list[tuple[float, float, str]]:
        def around(value: float, message: str) -> tuple[float, float, str]:
            whole = math.isclose(value, round(value))
            reach = 1e-6 if whole else min(1, NEAR * abs(value))
            return float(value - reach), float(value + reach), message

        count, near = float(self.value), 0.03 * float(self.value)
        return [
            around(count, RIGHT.message),
            *(around(wrong, hint) for hint, wrong in self.mistakes.items()),
            *(around(count * ratio, hint) for ratio, hint in _SLIPS.items()),
            (count - 0.999, count + 0.999, "Give a whole number. Which way must you round?"),
            (count - near, count + near, "Close, but a count must be exact."),
        ]


@dataclass(frozen=True)
class Formula:
    """A sympy answer, compared with ``right`` at points drawn from the ranges of ``symbols``.

    A tuple is an interval, and a list gives the values to choose from.
    """

    right: Callable[..., Any]
    symbols: Mapping[str, tuple[float, float] | list[float]]
    _: KW_ONLY
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def points(self) -> Iterator[dict[str, float]]:
        rng = np.random.default_rng(0)
        for _ in range(8):
            yield {
                name: rng.choice(span).item() if isinstance(span, list) else rng.uniform(*span)
                for name, span in self.symbols.items()
            }

    def judge_values(self, given: Sequence[float]) -> Verdict:
        return _compare(given, self, FORMULA_TOLERANCE, 1e-300)

    def results(self, rule: Callable[..., Any]) -> list[Any]:
        return [rule(**point) for point in self.points()]


@dataclass(frozen=True)
class Function:
    """A code answer, which must agree with ``right`` on each tuple of arguments in ``cases``."""

    right: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    _: KW_ONLY
    relative: float = 1e-6
    within: float = 1e-12
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def results(self, rule: Callable[..., Any]) -> list[Any]:
        with np.errstate(all="ignore"):
            return [rule(*copy.deepcopy(case)) for case in self.cases]

    def judge(self, answer: Callable[..., Any]) -> Verdict:
        try:
            given = self.results(answer)
        except Exception as error:
            return Verdict(False, f"Your function raised {type(error).__name__}: {error}")
        if any(map(is_blank, given)):
            return NOTHING_RETURNED
        verdict = _compare(given, self, self.relative, self.within)
        if verdict.mismatch:
            for case, got, wanted in zip(self.cases, given, self.results(self.right), strict=True):
                if not _agree([got], [wanted], self.relative, self.within):
                    shown = [", ".join(map(_brief, case)), _brief(got), _brief(wanted)]
                    message = "Not yet. For ({}) you give {}, not {}.".format(*shown)
                    return Verdict(False, message, mismatch=True)
        return verdict


Answer = Number | Formula | Function


def known_results(expected: Formula | Function) -> list[tuple[list[Any], str]]:
    """(results, message), first the right answer's and then those of the known wrong ones."""
    wanted = expected.results(expected.right)
    return [
        (wanted, RIGHT.message),
        *((expected.results(rule), hint) for hint, rule in expected.mistakes.items()),
        *(([ratio * np.asarray(x) for x in wanted], hint) for ratio, hint in _SLIPS.items()),
    ]


def is_blank(answer: Any) -> bool:
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def _agree(given: Sequence[Any], wanted: Sequence[Any], relative: float, within: float) -> bool:
    try:
        pairs = [
            (np.asarray(a, complex), np.asarray(b, float))
            for a, b in zip(given, wanted, strict=True)
        ]
    except (TypeError, ValueError):
        return False
    return all(
        a.squeeze().shape == b.squeeze().shape
        and np.allclose(a.squeeze(), b.squeeze(), relative, within, equal_nan=True)
        for a, b in pairs
    )


def _compare(given: Sequence[Any], expected: Formula | Function, *tolerance: float) -> Verdict:
    if _agree(given, expected.results(expected.right), *tolerance):
        return RIGHT
    known = known_results(expected)[1:]
    hints = (hint for wrong, hint in known if _agree(given, wrong, *tolerance))
    return next((Verdict(False, hint) for hint in hints), WRONG)


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic | float):
        return np.array2string(np.asarray(value), precision=5, threshold=6, edgeitems=2)
    return reprlib.repr(value)
