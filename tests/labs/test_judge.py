"""The judge gives each part one verdict, whatever befalls the notebook."""

from pathlib import Path

import nbformat

from pchlabs.confinement.rules import Limits
from pchlabs.course.setting import practice_assignment
from pchlabs.grading.judge import mark
from pchlabs.grading.notebook import read_notebook
from pchlabs.sources.reading import read_labs
from tests.labs.classroom import SUMS, cells

CRASHES_WHEN_SHOWN = """
import os
class Doubling:
    called = False
    def __call__(self, x):
        self.called = True
        return 2 * x
    def __str__(self):
        return os._exit(1) if self.called else "doubling"
doubled = Doubling()
"""


def test_an_answer_that_cannot_be_shown_moves_no_other_parts_mark():
    (lab,) = read_labs(Path(__file__).with_name(f"{SUMS}.md"))
    notebook = lab.notebook(solved=True)
    first, _, third = cells(notebook, "answer")
    first.source, third.source = CRASHES_WHEN_SHOWN, "below = -1000"
    content = read_notebook(nbformat.writes(notebook).encode())
    result = mark(practice_assignment(lab), lab.numbers(), content, Limits())
    assert [bool(hint) for hint in result.hints] == [False, False, True]
