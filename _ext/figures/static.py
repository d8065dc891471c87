"""A figure as HTML that needs no kernel.

matplotlib draws the starting picture as SVG. Every slider state is computed now, and
explorer.js swaps its data in. Whole pictures as frames would weigh a hundred times more.
"""

import itertools
import math

from _ext.figures.packing import packs
from _ext.figures.stops import stored
from _ext.figures.svg import inline_svgs
from _ext.markup import render
from pchlib.book import Explorer, Slider
from pchlib.book.figures.scene import Scene
from pchlib.book.figures.style import SIZES
from pchlib.book.figures.words import spoken

# A slider with so many stops glides, and can be played. One with fewer has tick marks.
GLIDE = 25
_MOST_STATES = 10_000
_figure_numbers = itertools.count(1)


def _require_equal_limits(wide: Scene, narrow: Scene) -> None:
    """A shape is stored once, in its axes' own units, so other limits would misdraw it."""
    for name in wide.layers:
        one, other = (scene.layers[name].artists[0].axes.viewLim for scene in (wide, narrow))
        if one.bounds != other.bounds:
            raise ValueError(f"the axes of {name!r} need the same limits on a phone as elsewhere")


def static_html(figure: Explorer) -> str:
    by_key = {key: stored(control) for key, control in figure.controls.items()}
    controls = list(by_key.values())
    states = math.prod(len(control.values) for control in controls)
    if states > _MOST_STATES:
        raise ValueError(f"these sliders have {states} states, and a page holds {_MOST_STATES}")
    uid = f"pch{next(_figure_numbers)}"
    first = figure.frame([control.values[control.start] for control in controls])
    scenes = {size: Scene(figure.setup, first, size) for size in SIZES}
    _require_equal_limits(scenes["wide"], scenes["narrow"])
    # Drawn first, since packing moves the artists.
    pictures = inline_svgs(scenes, uid, figure.alt)
    sliders = {key: each for key, each in by_key.items() if isinstance(each, Slider)}
    return render(
        "figure.html",
        uid=uid,
        pictures=pictures,
        readout=scenes["wide"].readout(first),
        packs=packs(scenes, controls, figure.frame),
        controls=by_key,
        sliders=sliders,
        # A choice takes two lines.
        lines=2 * len(controls) - len(sliders),
        digits=max(len(name) for slider in sliders.values() for name in slider.names),
        glide=GLIDE,
        spoken=spoken,
    )
