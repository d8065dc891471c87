"""Runs each figure's cell again, inside a kernel that has run the whole chapter."""

import ast

import numpy as np

from pchlib.book.figures.live import LiveFigure


def _behaviour(figure, live):
    controls = figure.controls.values()
    ends = [figure.frame([control.values[end] for control in controls]) for end in (0, -1)]
    return {
        "sliders": [control.values for control in controls],
        "ends": ends,
        "picture": hash(bytes(live.picture.value)),
    }


def faults(figures, cells, names):
    """What goes wrong for each cell, by its figure's number. `names` is left as it was."""
    found, after_run_all = {}, dict(names)
    for number, (figure, cell) in enumerate(zip(figures, cells, strict=True), 1):
        *statements, last = ast.parse(cell).body
        try:
            exec(ast.unparse(statements), names)
            again = eval(ast.unparse(last), names)
            live = LiveFigure(again.setup, again.frame, list(again.controls.values()), again.alt)
            np.testing.assert_equal(_behaviour(again, live), _behaviour(figure, figure._live))
        except Exception as error:
            found[f"figure {number}, run again"] = f"{type(error).__name__}: {error}"[:400]
        names.clear()
        names.update(after_run_all)
    return found
