"""The kinds of answer that a hidden test may return."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from pchlib.book.exercises import checks
from pchlib.book.exercises.checks import Count, Formula, Number, Verdict

__all__ = ["Count", "Formula", "Function", "Kind", "Number", "OneOf"]


@dataclass(frozen=True)
class Function(checks.Function):
    """A function, which must agree with ``right`` on each tuple of arguments in ``cases``.

    To test a simulation, give a ``summary`` of its result, such as ``np.mean``. Then ``right`` and
    the ``mistakes`` return what that summary should be.
    """

    _: KW_ONLY
    summary: Callable[[Any], Any] | None = None


@dataclass(frozen=True)
class OneOf:
    """Multiple choice. The student gives one of ``choices`` as text, in capitals or not.

    ``mistakes`` maps a hint to the wrong choice that earns it.
    """

    right: str
    choices: Sequence[str]
    _: KW_ONLY
    mistakes: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(set(map(_plain, self.choices))) < max(2, len(self.choices)):
            raise ValueError(f"choices must be two or more that differ, not {self.choices!r}")
        for each in (self.right, *self.mistakes.values()):
            if each not in list(self.choices):
                raise ValueError(f"{each!r} is none of the choices {list(self.choices)!r}")

    def judge(self, answer: str) -> Verdict:
        if _plain(answer) not in map(_plain, self.choices):
            return Verdict(False, f"Give one of {', '.join(map(str, self.choices))}.")
        if _plain(answer) == _plain(self.right):
            return checks.RIGHT
        hints = (hint for hint, wrong in self.mistakes.items() if _plain(wrong) == _plain(answer))
        return next((Verdict(False, hint) for hint in hints), checks.WRONG)


def _plain(choice: object) -> str:
    return " ".join(str(choice).casefold().split())


Kind = Number | Formula | Function | OneOf
