"""The artists that a slider moves: how to give each its data, and where that puts it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import FillBetweenPolyCollection, PathCollection
from matplotlib.container import BarContainer
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Transform
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from pchlib.book.figures import edges
from pchlib.book.figures.edges import Numbers
from pchlib.book.figures.words import with_powers


@dataclass(frozen=True)
class Layer:
    artists: list[Any]
    takes: str
    show: Callable[[Any], object]
    # Where it lies, in the axes' own units. `missed` picks out the places that need an arrowhead.
    places: Callable[[], Numbers] | None = None
    missed: Callable[[Numbers], Numbers] | None = None
    colour: ColorType = "black"


def layer_of(name: str, artist: object) -> Layer:
    if isinstance(artist, list) and len(artist) == 1:
        artist = artist[0]
    for kind, adapt in _ADAPTERS.items():
        if isinstance(artist, kind):
            layer = adapt(artist)
            if any(getattr(each, "get_hatch", lambda: None)() for each in layer.artists):
                raise ValueError(f"{name!r} is hatched, which a moving layer can't be")
            scenery = layer.artists[0].get_gid() == "scenery"
            return replace(layer, places=None, missed=None) if scenery else layer
    raise ValueError(
        f"setup returned a {type(artist).__name__} as {name!r}. A slider can move the result of "
        "plot, step, axhline, axvline, scatter, fill_between, fill, bar, barh, text or imshow"
    )


def _columns(data: Iterable[ArrayLike]) -> list[Numbers]:
    return list(np.broadcast_arrays(*(np.array(x, dtype=float, ndmin=1) for x in data)))


def to_axes(artist: Artist, transform: Transform | None = None) -> Transform:
    assert artist.axes is not None
    transform = transform or artist.get_transform()
    if transform is artist.axes.transData:  # The same, without the way round through pixels.
        return artist.axes.transScale + artist.axes.transLimits
    return transform - artist.axes.transAxes


def _line(line: Any) -> Layer:
    def show(data: Any) -> None:
        if line.get_transform() is line.axes.get_xaxis_transform(which="grid"):
            data = (data, [0, 1])
        elif line.get_transform() is line.axes.get_yaxis_transform(which="grid"):
            data = ([0, 1], data)
        x, y = _columns(data)
        line.set_data(x, y)

    def places() -> Numbers:
        return edges.on_axes(line.get_xydata(), to_axes(line))

    missed = edges.of_points if line.get_linestyle() == "None" else edges.of_curve
    takes = "(x, y), or one number for axhline and axvline"
    return Layer([line], takes, show, places, missed, line.get_color())


def _scatter(dots: PathCollection) -> Layer:
    def show(data: Iterable[ArrayLike]) -> None:
        x, y = _columns(data)
        dots.set_offsets(np.column_stack([x, y]))

    def places() -> Numbers:
        return edges.on_axes(dots.get_offsets(), to_axes(dots, dots.get_offset_transform()))

    colour = next(iter([*dots.get_facecolor(), *dots.get_edgecolor()]), "black")
    return Layer([dots], "(x, y)", show, places, edges.of_points, colour)


def _band(band: Any) -> Layer:
    def show(data: Any) -> None:
        band.set_data(*_columns(data))

    def places() -> Numbers:
        corners = [corner for path in band.get_paths() for corner in path.vertices]
        return edges.on_axes(corners, to_axes(band))

    return Layer([band], "(x, low, high)", show, places)


def _polygon(polygon: Polygon) -> Layer:
    def show(data: Iterable[ArrayLike]) -> None:
        x, y = _columns(data)
        polygon.set_xy(np.column_stack([x, y]))

    def places() -> Numbers:
        return edges.on_axes(polygon.get_xy(), to_axes(polygon))

    return Layer([polygon], "(x, y) of the corners", show, places)


def boxes(bars: Sequence[Rectangle]) -> Numbers:
    return np.array([(*bar.get_xy(), bar.get_width(), bar.get_height()) for bar in bars])


def _bars(bars: BarContainer) -> Layer:
    length = "height" if bars.orientation == "vertical" else "width"
    if len({bar.get_facecolor() for bar in bars}) != 1:
        raise ValueError("moving bars have one colour: use a layer for each colour")

    def show(lengths: ArrayLike) -> None:
        for bar, value in zip(bars, np.asarray(lengths, dtype=float), strict=True):
            getattr(bar, f"set_{length}")(value)

    def places() -> Numbers:
        corners, sides = np.hsplit(boxes(bars), 2)
        tips = corners + sides * ([0.5, 1] if length == "height" else [1, 0.5])
        return edges.on_axes(tips[sides.all(axis=1)], to_axes(bars[0], bars[0].axes.transData))

    return Layer(
        list(bars), f"{len(bars)} lengths, one for each bar", show, places, edges.of_points
    )


def _text(text: Text) -> Layer:
    if text.axes is None:
        raise ValueError("moving text must belong to axes: use ax.text")
    text.set(parse_math=False, clip_on=True, verticalalignment="center_baseline")

    def show(data: tuple[float, float, object]) -> None:
        x, y, words = data
        text.set_position((x, y))
        text.set_text(with_powers(str(words)))

    def places() -> Numbers:
        place = [text.get_position()] if text.get_text() else []
        return edges.on_axes(place, to_axes(text))

    return Layer([text], "(x, y, plain text)", show, places, edges.of_points, text.get_color())


def _image(image: Any) -> Layer:
    shape = image.get_array().shape
    if len(shape) != 2 or image.norm.vmin == image.norm.vmax:
        raise ValueError("a moving image needs a 2-d array, with vmin and vmax fixed in setup")

    def show(values: ArrayLike) -> None:
        if np.shape(values) != shape:
            raise ValueError(f"got shape {np.shape(values)}")
        image.set_data(values)

    return Layer([image], f"an array of shape {shape}", show)


_ADAPTERS: dict[type, Callable[[Any], Layer]] = {
    Line2D: _line,
    PathCollection: _scatter,
    FillBetweenPolyCollection: _band,
    Polygon: _polygon,
    BarContainer: _bars,
    Text: _text,
    AxesImage: _image,
}
