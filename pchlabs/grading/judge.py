"""Marking a notebook. The hidden tests run here, and the student's code in a room."""

import contextlib
import numbers
import threading
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np

from pchlabs.confinement.plain_data import pack_argument
from pchlabs.confinement.room import Reply, Stopped
from pchlabs.confinement.rules import Limits
from pchlabs.course.assignment import Assignment
from pchlabs.grading.notebook import Notebook
from pchlabs.grading.session import Session
from pchlabs.kinds import Count, Formula, Function, Kind, Number, OneOf
from pchlabs.sources.numbers import Numbers
from pchlabs.sources.parts import Part
from pchlib.book.exercises import checks

WRONG = "That is not the answer."
_ONE_AT_A_TIME = threading.RLock()  # Hidden tests may seed numpy's global generator.


class Student(Protocol):
    """The one way to a student's answers."""

    def ask(self, task: str, *arguments: object) -> Reply: ...


@dataclass(frozen=True)
class Result:
    """What marking found. It has no hints at all if the work could not be marked."""

    hints: list[str] = field(default_factory=list)  # For each part, and empty for a right one.
    notes: list[str] = field(default_factory=list)
    answers: str = ""  # For whoever reads the written part.
    met_a_limit: bool = False


def mark(
    lab: Assignment,
    issued: Numbers,
    notebook: Notebook,
    limits: Limits,
    cancel: threading.Event | None = None,
) -> Result:
    """Mark by the numbers issued, whatever the notebook says. ValueError means no mark at all."""
    parts = notebook.parts_set(lab)
    expected = expectations(lab, issued, parts)
    hints, stops, answers = [], [], []
    with Session(notebook.code(parts), limits, cancel) as session:
        doubt = _doubt_numbers(session, issued)
        for part in parts:
            try:
                hints.append(hint_for(session, part, expected))
            except Stopped as stop:
                hints.append(str(stop))
                stops.append(f"Part {part.number}: {stop}")
                continue
            with contextlib.suppress(Stopped):  # These are only for the instructor to read.
                answers += [_shown(session, part, name) for name in part.answers]
        notes = [
            doubt,
            *stops,
            session.first_error() if any(hints) or session.stopped else "",
            "No part is right." * (bool(hints) and all(hints)),
            "Marked on the parts of an earlier edition." * (parts != lab.parts),
        ]
        short = bool(stops or session.stopped) or "MemoryError" in f"{session.errors}{hints}"
    hints = [f"{hint.removesuffix('.')}. {doubt}" if hint and doubt else hint for hint in hints]
    return Result(hints, list(filter(None, notes)), "\n".join(filter(None, answers)), short)


def expectations(lab: Assignment, issued: Numbers, parts: list[Part]) -> dict[str, Kind]:
    tests: dict[str, Any] = {}
    with _hidden_code(f"the hidden tests of {lab.name}"):
        exec(compile(lab.hidden_tests, f"{lab.name}.py", "exec"), tests)
    expected = {}
    for name in (name for part in parts for name in part.answers):
        with _hidden_code(f"expect_{name} in {lab.name}"):
            expected[name] = _as_kind(tests[f"expect_{name}"](SimpleNamespace(**issued)))
    return expected


def hint_for(student: Student, part: Part, expected: dict[str, Kind]) -> str:
    """Empty if every answer of the part is right. Functions go first, as the rest rely on them."""
    for name in sorted(part.answers, key=lambda name: not isinstance(expected[name], Function)):
        if not (verdict := _verdict(student, name, expected[name])):
            hint = WRONG if verdict is checks.WRONG else verdict.message
            return f"{name}: {hint}" if len(part.answers) > 1 and name not in hint else hint
    return ""


def mistakes_accepted(kind: Kind) -> list[str]:
    """The hints of the listed mistakes that would be marked right."""
    with _hidden_code("a listed mistake"):
        if isinstance(kind, Formula):
            return [
                hint
                for hint, rule in kind.mistakes.items()
                if kind.judge_values(kind.results(rule))
            ]
        judge: Callable[[Any], checks.Verdict] = kind.judge
        return [hint for hint, wrong in kind.mistakes.items() if judge(wrong)]


def _as_kind(value: object) -> Kind:
    if isinstance(value, checks.Function) and not isinstance(value, Function):
        return Function(**vars(value))
    if isinstance(value, Kind):
        return value
    if isinstance(value, numbers.Integral):
        return Count(int(value))
    if isinstance(value, numbers.Real):
        return Number(float(value))
    raise TypeError(f"it must return a number or a kind of answer, not {type(value).__name__}")


@contextlib.contextmanager
def _hidden_code(what: str) -> Iterator[None]:
    """A fault in a test is the instructor's, so it must never become a student's zero."""
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            yield
        except Exception as error:
            raise ValueError(f"{what} raised {type(error).__name__}: {error}") from None


def _verdict(student: Student, name: str, kind: Kind) -> checks.Verdict:
    described = student.ask("describe", name)
    if "blank" in described.flags:
        return checks.Verdict(False, f"No answer yet: {name} has no value.")
    if isinstance(kind, Function):
        if "callable" not in described.flags:
            return checks.Verdict(False, f"{name} should be a function.")
        return _try_function(student, name, kind)
    if isinstance(kind, OneOf):
        return kind.judge(described.text)
    points = list(kind.points()) if isinstance(kind, Formula) else [{}]
    symbols = ", ".join(points[0])
    wanted = f"one expression in {symbols}, with a real value" if symbols else "one real number"
    values = student.ask("evaluate", name, points).numbers
    if values is None or values.shape != (len(points),) or not np.isfinite(values).all():
        strangers = ", ".join(sorted(set(described.symbols) - set(points[0])))
        return checks.Verdict(
            False, f"{name} should be {wanted}." + f" It has {strangers}." * bool(strangers)
        )
    with _hidden_code(f"the test of {name}"):
        if isinstance(kind, Formula):
            return kind.judge_values(list(values))
        return kind.judge(values[0])


def _try_function(student: Student, name: str, kind: Function) -> checks.Verdict:
    results: list[object] = []
    for case in kind.cases:
        reply = student.ask("call", name, pack_argument(tuple(case)))
        if reply.error:
            return checks.Verdict(False, f"Your function raised {reply.error[:200]}")
        if "blank" in reply.flags:
            return checks.NOTHING_RETURNED
        if reply.numbers is None:
            return checks.Verdict(False, f"Your function should return numbers, not {reply.text}.")
        results.append(_summarised(reply.numbers, kind.summary))
    with _hidden_code(f"the test of {name}"):
        verdict = kind.judge(lambda *case: results.pop(0))
    if kind.summary and verdict.mismatch:
        return checks.Verdict(False, "Its results don't follow the right law.")
    return verdict


def _summarised(result: np.ndarray, summary: Callable[[Any], Any] | None) -> object:
    try:
        with np.errstate(all="ignore"):
            return summary(result) if summary else result
    except (ValueError, IndexError, TypeError):  # The result has another shape than was asked for.
        return np.nan


def _shown(student: Student, part: Part, name: str) -> str:
    described = student.ask("describe", name)
    return (
        "" if "callable" in described.flags else f"Part {part.number}: {name} is {described.text}"
    )


def _doubt_numbers(student: Student, issued: Numbers) -> str:
    """What to say if the notebook ends with other numbers than the student's own."""
    try:
        whose = student.ask("whose", issued)
    except Stopped:
        return ""
    if "same" in whose.flags:
        return ""
    if not whose.text:
        return "The cell that defines my, with the numbers issued, is missing or failed."
    owner = ", a classmate's" if "listed" in whose.flags else ", which was not on its class list"
    given = f"It gives the id {whose.text}{owner * ('other' in whose.flags)}."
    return f"This notebook's numbers are not those issued. {given}"
