"""Shapes and colours in the form that explorer.js draws.

A shape is all its x and then all its y, in 1/QUANTA of the axes. PEN_UP parts its pieces.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Bbox, Transform
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from pchlib.book.figures.edges import Numbers

QUANTA = 2000
PEN_UP = -9999
THEME_COLOURS = {"#000000": "currentColor", "#ffffff": "var(--pch-paper)"}

# Shapes are cut a little outside the axes, so that the cut edge never shows.
_LOW, _HIGH = -0.05 * QUANTA, 1.05 * QUANTA
_LIFT = np.full((1, 2), PEN_UP)


def _quantised(vertices: ArrayLike, to_axes: Transform) -> Numbers:
    with np.errstate(all="ignore"):
        xy = to_axes.transform(np.asarray(vertices, dtype=float).reshape(-1, 2)) * QUANTA
    return np.where(np.isfinite(xy), xy.clip(-1e12, 1e12), np.nan)


def _flattened(pieces: Sequence[ArrayLike]) -> Numbers:
    rows = [row for piece in pieces for row in (piece, _LIFT)]
    return np.concatenate(rows[:-1]).T.ravel() if rows else np.empty(0)


def stroke(path: Path, to_axes: Transform) -> Numbers:
    line = Path(_quantised(path.vertices, to_axes))
    line.should_simplify, line.simplify_threshold = True, 0.7
    cut: Any = line.cleaned(remove_nans=True, clip=(_LOW, _LOW, _HIGH, _HIGH), simplify=True)
    # Each piece begins with a move, and a stop follows the last.
    ends = pairwise((cut.codes != Path.LINETO).nonzero()[0].tolist())
    return _flattened([cut.vertices[first:end] for first, end in ends if end - first > 1])


def points(vertices: Numbers, to_axes: Transform) -> Numbers:
    xy = _quantised(vertices, to_axes)
    return xy[((xy >= _LOW) & (xy <= _HIGH)).all(axis=1)].T.ravel()


def fills(outlines: Sequence[ArrayLike], to_axes: Transform) -> Numbers:
    pieces = []
    for outline in outlines:
        xy = _quantised(outline, to_axes)
        xy = xy[~np.isnan(xy).any(axis=1)]
        if len(xy) > 2:
            cut = Path(xy).clip_to_bbox(Bbox.from_extents(_LOW, _LOW, _HIGH, _HIGH))
            cut.should_simplify, cut.simplify_threshold = True, 0.7
            pieces += cut.to_polygons()
    return _flattened(pieces)


def rectangles(boxes: Numbers, to_axes: Transform) -> Numbers:
    """From rows of (x, y, width, height)."""
    boxes = boxes[np.isfinite(boxes).all(axis=1) & boxes[:, 2:].all(axis=1)]
    corners = boxes[:, None, :2] + boxes[:, None, 2:] * [[0, 0], [1, 0], [1, 1], [0, 1]]
    return _flattened(list(np.clip(_quantised(corners, to_axes), _LOW, _HIGH).reshape(-1, 4, 2)))


def marker_outline(outline: Path, size: float) -> str:
    """Relative SVG path commands, which draw the marker round wherever the pen stands."""
    letters = {Path.MOVETO: "m", Path.LINETO: "l", Path.CURVE3: "q", Path.CURVE4: "c"}
    pen = start = np.zeros(2)
    commands = []
    for vertices, code in outline.iter_segments(simplify=False):
        if code == Path.CLOSEPOLY:
            commands.append("z")
            pen = start
            continue
        xy = np.round(vertices.reshape(-1, 2) * [size, -size], 2)
        commands.append(letters[code] + " ".join(f"{step:.2f}" for step in (xy - pen).ravel()))
        pen = xy[-1]
        start = pen if code == Path.MOVETO else start
    return "".join(commands)


def css_style(
    face: ColorType,
    edge: ColorType,
    width: float,
    alpha: float | None,
    dashes: Sequence[float] | None = None,
) -> str:
    rules = [f"stroke-width:{width:g}"]
    for role, colour in (("fill", face), ("stroke", edge)):
        opacity, name = to_rgba(colour, alpha)[3], to_hex(colour)
        paint = THEME_COLOURS.get(name, name) if opacity else "none"
        rules += [f"{role}:{paint}", f"{role}-opacity:{opacity:g}"]
    if dashes:
        rules.append("stroke-dasharray:" + ",".join(f"{dash:g}" for dash in dashes))
    return ";".join(rules)
