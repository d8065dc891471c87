"""What leaves the axes: finding it, marking it with an arrowhead, and making room for it.

Places are in the axes' own units, from 0 to 1 each way.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox, IdentityTransform, Transform
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[Any]

# An arrowhead's length and half its width, in points. explorer.js is told them.
ARROW = (7.0, 4.0)
_SLACK = 0.002
_INFINITE = 1e150
_MARGIN = 0.06
# Arrowheads closer than one part in so many would only overlap.
_PLACES = 40


def on_axes(vertices: ArrayLike, to_axes: Transform) -> Numbers:
    xy = np.asarray(vertices, dtype=float).reshape(-1, 2).clip(-_INFINITE, _INFINITE)
    with np.errstate(all="ignore"):
        return to_axes.transform(xy)


def _from_centre(xy: Numbers) -> Numbers:
    """NaN for a gap in a line, which is so neither inside nor outside."""
    return np.abs(xy - 0.5).max(axis=1)


def _outside(xy: Numbers) -> Numbers:
    return _from_centre(xy) > 0.5 + _SLACK


def of_points(xy: Numbers) -> Numbers:
    return xy[_outside(xy)]


def of_curve(xy: Numbers) -> Numbers:
    """The tip of each stretch that leaves and returns, or the nearest point if none of it shows.

    A curve that runs off an edge for good needs no mark: the reader sees it go.
    """
    outside, known = _outside(xy), np.isfinite(_from_centre(xy))
    if not outside.any():
        return xy[:0]
    if outside[known].all() and not Path(xy).intersects_bbox(Bbox.unit(), filled=False):
        near = np.vstack([xy, (xy[1:] + xy[:-1]) / 2])
        near = near[_outside(near)]
        return near[[np.argmin(np.hypot(*(near - 0.5).T))]]
    tips = []
    for along, across in (xy.T, xy.T[::-1]):
        for past in (along - 1, -along):
            steps = np.flatnonzero(np.diff((past > _SLACK) & known, prepend=False, append=False))
            for first, end in steps.reshape(-1, 2):
                tip = first + np.argmax(past[first:end])
                returns = first > 0 and end < len(xy) and known[first - 1] and known[end]
                if returns and 0 <= across[tip] <= 1:
                    tips.append(tip)
    return xy[tips]


def extremes(xy: Numbers) -> Numbers:
    """How far left, down, right and up it goes, each as a place that is central the other way."""
    known = xy[~np.isnan(xy).any(axis=1)]
    left, bottom, right, top = (*known.min(0), *known.max(0)) if len(known) else [np.nan] * 4
    return np.array([[left, 0.5], [0.5, bottom], [right, 0.5], [0.5, top]])


def held(xy: Numbers) -> Numbers:
    """Which of its four extremes the axes hold, with room to spare."""
    return _from_centre(extremes(xy)) < 0.5 - _SLACK


class Arrows(Artist):
    """Arrowheads at the edge of the axes, which point to the places that a reader would miss."""

    axes: Any

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self._layer, self.colour = layer, to_rgb(layer.colour)
        self.set(zorder=layer.artists[0].get_zorder(), in_layout=False)
        layer.artists[0].axes.add_artist(self)

    def beyond(self) -> Numbers:
        return self._layer.missed(self._layer.places())

    def tips(self) -> Numbers:
        tips = self.beyond().clip(0, 1)
        if len(tips) < 2:
            return tips
        return tips[np.unique(np.round(tips * _PLACES), axis=0, return_index=True)[1]]

    def draw(self, renderer: RendererBase) -> None:
        length, half = map(renderer.points_to_pixels, ARROW)
        for tip in self.tips() if self.get_visible() else ():
            out = (tip == 1) - 1.0 * (tip == 0)
            out /= np.hypot(*out)
            point, side = self.axes.transAxes.transform(tip), half * out[::-1] * [1, -1]
            corners = [point, point - length * out + side, point - length * out - side, point]
            head = PathPatch(Path(corners, closed=True), fc=self.colour, lw=0, snap=False)
            head.set(transform=IdentityTransform(), clip_box=self.axes.bbox)
            head.draw(renderer)


def widen(ax: Axes, places: Numbers) -> None:
    """Stretch the axes over ``places``, bar those that no axis can hold, as 0 on a log scale."""
    if ax.images or not len(places):
        return
    to_data = ax.transAxes - ax.transData
    with np.errstate(all="ignore"):
        data = to_data.transform(places)
        logs = [ax.get_xscale() == "log", ax.get_yscale() == "log"]
        fit = ((np.abs(data) < _INFINITE / 2) & ((data > 1 / _INFINITE) | ~np.array(logs))).all(1)
        corners = np.vstack([places[fit], [0, 0], [1, 1]])
        low, high = corners.min(axis=0), corners.max(axis=0)
        grows = np.array([low < -_SLACK, high > 1 + _SLACK])
        limits = to_data.transform([low, high] + _MARGIN * (high - low) * grows * [[-1], [1]])
    for at, name in enumerate("xy"):
        if grows[:, at].any():
            # Setting the scale again drops ticks that were chosen for the old limits.
            if len(getattr(ax, f"get_{name}ticks")()):
                ax.set(**{f"{name}scale": getattr(ax, f"get_{name}scale")()})
            ax.set(**{f"{name}lim": limits[:, at]})
