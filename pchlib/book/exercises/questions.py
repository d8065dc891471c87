"""`check`, which marks an answer in a notebook. The answers are in the package ``answers``."""

import dis
import functools
import html
import importlib
import importlib.util
import math
import re
import sys
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

import numpy as np

from pchlib.book.exercises import arithmetic
from pchlib.book.exercises.checks import NOTHING_RETURNED, RIGHT, WRONG, Function, is_blank
from pchlib.book.exercises.marking import FUNCTION_TOLERANCE, Key, Question
from pchlib.book.exercises.spelling import Unreadable
from pchlib.estimate import Estimate

MESSAGES = {
    "right": RIGHT.message,
    "wrong": WRONG.message,
    "blank": "No answer yet.",
    "unreal": "That doesn't come to one finite real number.",
    "otherPart": "That is the answer to another part: “{}”.",
    "reading": "Read as {}.",
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """True for a correct answer. What couldn't be read is not ``marked``, and gets no cross."""

    message: str
    marked: bool = True
    reading: str = ""
    label: str = ""
    wanted: str = ""

    @property
    def correct(self) -> bool:
        return self.message == RIGHT.message

    @property
    def reply(self) -> str:
        """What a box on the site says."""
        mark = ("✓ " if self.correct else "✗ ") if self.marked else ""
        reading = self.reading and " " + MESSAGES["reading"].format(self.reading)
        return mark + self.message + reading

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.reply if self.correct else f"{self.reply} {self.wanted}"

    def _repr_html_(self) -> str:
        colour = ("#17966f" if self.correct else "#d9661a") if self.marked else "#888888"
        style = f"border-left:4px solid {colour};padding:0.3em 0.7em"
        words = f"<strong>{html.escape(self.label)}</strong><br>{html.escape(repr(self))}"
        return f'<div role="status" style="{style}">{words}</div>'


def check(exercise: str, answer: object) -> Feedback:
    """Check an answer to an exercise: a number, a sympy expression or a function.

    Any equivalent form passes, and so does text such as ``"7π/15"``, ``"3%"`` or TeX.
    The reply says how text was read, and what precision is asked for. A common slip gets a hint.
    Where an exercise asks for several things, a word names each further part, as in
    ``"4.2 nets"``. The result is true if the answer is correct. It prints as a message, whatever
    the answer was, and wherever in a cell the call stands. See :doc:`/chapters/index`.

    >>> check("1.3", "(n/6s^2)^(1/3)")
    ✓ Correct. Read as (n/(6*s^2))^(1/3).
    """
    asked = question(exercise)
    feedback = _mark(answer, asked)
    if feedback.message == WRONG.message:
        others = (other.label for other in parts(exercise).values() if _mark(answer, other))
        if label := next(others, ""):
            feedback = replace(feedback, message=MESSAGES["otherPart"].format(label))
    feedback = replace(feedback, label=asked.label, wanted=asked.wanted)
    if _drops_result(sys._getframe(1)):
        from IPython.display import display

        display(feedback)
    return feedback


def question(exercise: str) -> Question:
    answers = _chapter(str(exercise))
    if str(exercise) not in answers:
        raise ValueError(f"exercise {exercise} has no check. These do: {', '.join(answers)}")
    return answers[str(exercise)]


def parts(exercise: str) -> dict[str, Question]:
    """Every part of the exercise to which this part belongs."""
    number = str(exercise).split()[0]
    return {
        name: part for name, part in _chapter(str(exercise)).items() if name.split()[0] == number
    }


@functools.cache
def _chapter(exercise: str) -> dict[str, Question]:
    found = re.fullmatch(r"([0-9]+|[A-Z])\.[0-9]+( \w+)?", exercise)
    module = found and f"pchlib.book.exercises.answers.chapter_{found[1].lower()}"
    if not module or not importlib.util.find_spec(module):
        raise ValueError(f'exercise must be a number from the book, like "2.3", not {exercise!r}')
    answers = importlib.import_module(module).ANSWERS
    return {name: Question(label, answer) for (name, label), answer in answers.items()}


def _drops_result(caller: FrameType) -> bool:
    """A notebook shows a cell's last value and drops the others, which nobody would then see."""
    following = (
        step for step in dis.get_instructions(caller.f_code) if step.offset > caller.f_lasti
    )
    return next(following).opname == "POP_TOP"


def _mark(answer: Any, asked: Question) -> Feedback:
    if is_blank(answer):
        return Feedback(MESSAGES["blank"], marked=False)
    if isinstance(asked.answer, Function):
        if not callable(answer):
            return Feedback("Pass the function itself, without calling it.", marked=False)
        expected = replace(asked.answer, relative=0, within=FUNCTION_TOLERANCE)
        verdict = expected.judge(answer)
        return Feedback(verdict.message, marked=verdict is not NOTHING_RETURNED)
    try:
        return (_mark_text if isinstance(answer, str) else _mark_object)(answer, asked.key)
    except Unreadable as problem:
        return Feedback(str(problem), marked=False)


def _mark_text(typed: str, key: Key) -> Feedback:
    """By the reading that does best: a right one, or else one that earns a hint."""
    # Outside a raw string, Python makes a control character of the start of \frac or \beta.
    for control, letter in zip("\a\b\f\r\t\v", "abfrtv", strict=True):
        typed = re.sub(f"{control}(?=[a-z]{{2}})", rf"\\{letter}", typed)
    found = []
    for tree in arithmetic.readings(typed, list(key.points[0])):
        values = [arithmetic.evaluate(tree, point) for point in key.points]
        reading = arithmetic.written(tree)
        if any(map(math.isnan, values)):
            found.append(Feedback(MESSAGES["unreal"], marked=False, reading=reading))
            continue
        message = key.message(values, has_decimals="." in reading)
        if not key.points[0] and not re.fullmatch(r"-?[0-9.]+", reading):
            reading += f" = {_seven_figures(values[0])}"
        found.append(Feedback(message, reading=reading))
    return max(found, key=lambda each: (each.correct, each.marked, each.message != WRONG.message))


def _mark_object(answer: Any, key: Key) -> Feedback:
    if strangers := {str(s) for s in getattr(answer, "free_symbols", ())} - {*key.points[0]}:
        raise Unreadable(f"Yours has {', '.join(sorted(strangers))}, which can't be used here.")
    try:
        values = [_number(answer, point) for point in key.points]
    except Exception:
        raise Unreadable(MESSAGES["unreal"]) from None
    return Feedback(key.message(values, has_decimals="." in str(answer)))


def _number(answer: Any, point: dict[str, float]) -> float:
    if hasattr(answer, "free_symbols"):
        values = {symbol: point[str(symbol)] for symbol in answer.free_symbols}
        answer = answer.doit().subs(values).evalf(20, chop=False)
    elif isinstance(answer, Estimate):
        answer = answer.value
    number = complex(np.asarray(answer).item())
    if not math.isfinite(number.real) or abs(number.imag) > 1e-12 * abs(number.real):
        raise ValueError("not a finite real number")
    return number.real


def _seven_figures(number: float) -> str:
    """Written as JavaScript writes it, so that a page and a notebook agree."""
    number = float(f"{number:.7g}") + 0.0
    if number == 0 or 1e-6 <= abs(number) < 1e21:
        return np.format_float_positional(number, trim="-")
    return np.format_float_scientific(number, trim="-", exp_digits=1)
