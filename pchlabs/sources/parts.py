"""What a lab asks for, and how its notebooks are labelled."""

from typing import NamedTuple

# Recorded in every notebook. In format 1 each part asked for one answer: its first.
FORMAT = 2
UNWRITTEN = "YOUR ANSWER HERE"


class Part(NamedTuple):
    """A part that a program marks. It earns its marks if all its answers are right."""

    number: int
    marks: int
    answers: tuple[str, ...]  # The names of the student's variables.

    def score(self, hint: str) -> int:
        """Only a right part has no hint."""
        return 0 if hint else self.marks


class WrittenPart(NamedTuple):
    number: int
    marks: int
    question: str
    model_answer: str


def label_of(number: int) -> str:
    """The label of the cell that the student fills in for a part."""
    return f"answer-{number}"
