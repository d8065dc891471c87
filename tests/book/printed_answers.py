"""What an exercise's solution prints, cut into the pieces that a student might copy into a box."""

import functools
import math
import re

import nbformat
from jupyter_cache import get_cache

from _ext.exercises.calls import checked_parts
from pchlabs import myst
from pchlabs.myst.inlines import Mathematics
from pchlib.book import check
from pchlib.book.exercises import arithmetic
from pchlib.book.exercises.checks import Function, Number
from pchlib.book.exercises.questions import parts, question
from pchlib.book.exercises.spelling import Unreadable

_REFERENCE = re.compile(r"\(\w+(\.\d+)?\)|(Figure|Exercise|Lemma|Theorem|[Cc]hapter)\s[\w.]+")
_FIGURES = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?:%| ± [\d.]+)?")
_IN_WORDS = re.compile(r"a\s(?:million|quarter)|one\sin\ssix")
# These are near an answer by chance, or are a step on the way to it.
_OTHER_QUANTITIES = {
    ("7.1", r"$k \le n\gamma^2/(1 + \gamma^2) = 38.5$"),
    ("10.1", r"$0.99^N \le 0.05$"),
    ("11.1", r"$8 \times 16 = 128$"),
}


def boxed(exercise):
    asked = parts(exercise.number)
    return [part for part in asked if not isinstance(asked[part].answer, Function)]


def solution(exercise):
    folds = [each for each in myst.read_blocks(exercise.text) if isinstance(each, myst.Directive)]
    return folds[-1].body


def numbers_in(words):
    return _FIGURES.findall(_REFERENCE.sub("", words)) + _IN_WORDS.findall(words)


def prose_pieces(exercise):
    """Each formula, in its TeX, and each number of the solution's prose."""
    pieces = []
    for block in myst.read_blocks(solution(exercise)):
        for inline in myst.read_inlines(block.text) if isinstance(block, myst.Prose) else ():
            if isinstance(inline, Mathematics):
                pieces.append(inline.text)
            elif isinstance(inline, myst.Words):
                pieces += numbers_in(inline.text)
    return list(dict.fromkeys(piece.replace("\n", " ") for piece in pieces))


@functools.cache
def _as_run(site, page):
    built = nbformat.read(site.parent / "jupyter_execute" / f"{page}.ipynb", 4)
    return get_cache(site.parent / ".jupyter_cache").merge_match_into_notebook(built)[1]


def output_pieces(exercise, site):
    """Each formula and each number that the solution's code printed, when the book was built."""
    pieces = []
    for cell in _as_run(site, exercise.page).cells:
        is_solution = cell.cell_type == "code" and "assert check(" in cell.source
        if is_solution and set(checked_parts(cell.source)) & set(boxed(exercise)):
            for output in cell.outputs:
                tex = output.get("data", {}).get("text/latex")
                pieces += [tex] if tex else numbers_in(output.get("text", ""))
    return list(dict.fromkeys(pieces))


def near_misses(exercise, pieces):
    """(Part, piece) for each number within 15% of an answer, which no box of the exercise takes."""

    def value(piece):
        try:
            return arithmetic.evaluate(arithmetic.readings(piece, [])[0], {})
        except Unreadable:
            return math.nan

    asked = boxed(exercise)
    pieces = [piece for piece in pieces if (exercise.number, piece) not in _OTHER_QUANTITIES]
    return [
        (part, piece)
        for piece in pieces
        for part in asked
        if isinstance(answer := question(part).answer, Number)
        and abs(value(piece) / answer.value - 1) < 0.15
        and not any(check(each, piece) for each in asked)
    ]
