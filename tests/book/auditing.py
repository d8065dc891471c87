"""Checks on a chapter's figures, made inside the kernel that ran it."""

import base64
import io
import itertools
import json
import re
import zlib
from pathlib import Path

import matplotlib.image
import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D

from pchlib.book import Explorer, Slider
from pchlib.book.figures.painter import DPI
from pchlib.book.figures.scene import Scene

BADLY_WRITTEN = re.compile(r"\de[+-]?\d|10\^|\b(nan|inf)\b|[-−]0(\.0+)?(?![\d.]*[1-9])\b")
# The states of each data file that are computed again.
SAMPLED = 25
shown = []


def note_figures():
    """From now on, keep each figure with what it showed at its sliders' ends."""
    display = Explorer._ipython_display_

    def noting(figure):
        display(figure)
        shown.append((figure, frames_at_ends(figure)))

    Explorer._ipython_display_ = noting


def frames_at_ends(figure):
    return [figure.frame([c.values[end] for c in figure.controls.values()]) for end in (0, -1)]


def start_of(figure):
    return [control.values[control.start] for control in figure.controls.values()]


def share_that_differs(png, other):
    one, two = (matplotlib.image.imread(io.BytesIO(each))[..., :3] for each in (png, other))
    return np.mean(np.abs(one - two).max(axis=2) > 0.25)


def unpack(script):
    """The header of one of a figure's data files, with its arrays, and a row for each state."""
    raw = zlib.decompress(base64.b64decode(script.read_text(encoding="ascii").split('"')[1]))
    end = 4 + int.from_bytes(raw[:4], "little")
    pack = json.loads(raw[4:end])
    low, high = np.frombuffer(raw[end:], np.uint8).reshape(2, -1).astype(int)
    steps = (low // 2 + 128 * high) ^ -(low % 2)
    pack["arrays"] = [each.cumsum() for each in np.split(steps, np.cumsum(pack["lengths"]))[:-1]]
    pack["rows"] = {row[0]: row[1:] for row in np.cumsum(pack["columns"], axis=1).T.tolist()}
    return pack


class Stored:
    """All that the site holds of a figure. `stops` has a slider's values, or a choice's places."""

    def __init__(self, page, html):
        self.name = re.search(r' id="([\w-]+)"', html)[1]
        self.stops, self.start = {}, []
        for key, row in re.findall(r'class="pch-control" data-key="(\w+)"(.*?)</div>', html, re.S):
            if slider := re.search(r' value="(\d+)".*data-values="(.*?)"', row, re.S):
                self.stops[key] = json.loads(slider[2])
                self.start.append(int(slider[1]))
            else:
                self.stops[key] = range(row.count('type="radio"'))
                self.start.append(row[: row.index(" checked")].count('type="radio"') - 1)
        self.shape = [len(values) for values in self.stops.values()]
        file = page.parent / re.search(r'data-src="(.*?)\?', html)[1]
        self.files = [file, file.with_stem(f"{file.stem}-rest")][: len(self.stops)]
        self.packs = [unpack(each) for each in self.files]
        self.parts, self.quanta, self.pen_up = map(self.packs[0].get, ("parts", "quanta", "penUp"))
        self.readouts = [readout for pack in self.packs for readout in pack["readouts"]]
        self.arrays = [array for pack in self.packs for array in pack["arrays"]]
        self.rows = {state: row for pack in self.packs for state, row in pack["rows"].items()}

    def at(self, places):
        """The readout, and each part with its numbers, for a place on each control."""
        readout, *arrays = self.rows[np.ravel_multi_index(places, self.shape)]
        drawn = zip(self.parts, (self.arrays[array] for array in arrays), strict=True)
        return self.readouts[readout], list(drawn)

    def sample(self):
        """Places for every control at either end, and for some states of each pack."""
        rng = np.random.default_rng(0)
        states = [at for pack in self.packs for at in rng.permutation([*pack["rows"]])[:SAMPLED]]
        corners = itertools.product(*((0, count - 1) for count in self.shape))
        return sorted({*corners, *zip(*np.unravel_index(states, self.shape), strict=True)})


def stored_figures(page):
    figures = page.read_text(encoding="utf-8").split('<figure class="pch-explorer"')[1:]
    return [Stored(page, html.partition("</figure>")[0]) for html in figures]


def typed_values(figure):
    """For each free slider, (its place, a value): within its ends, and at each typed end."""
    for at, control in enumerate(figure.controls.values()):
        if span := getattr(control, "span", None):
            pairs = itertools.pairwise(control.values)
            between = [span.tidy(0.37 * low + 0.63 * high) for low, high in pairs]
            new = [value for value in between if value not in control.values]
            beyond = {span.least, span.most} - {span.low, span.high}
            yield from ((at, span.tidy(value)) for value in (*new[-1:], *sorted(beyond)))


def strays(artist, data):
    """Whether a dot or a rule lies off its axes. Worked out from the limits, not by the library."""
    if artist.get_gid() == "scenery" or not isinstance(artist, Line2D | PathCollection):
        return False
    ax = artist.axes
    if artist.get_transform() is ax.get_xaxis_transform(which="grid"):
        data = (data, np.mean(ax.get_ylim()))
    elif artist.get_transform() is ax.get_yaxis_transform(which="grid"):
        data = (np.mean(ax.get_xlim()), data)
    elif isinstance(artist, Line2D) and (
        artist.get_linestyle() != "None" or artist.get_transform() is not ax.transData
    ):
        return False
    xy = np.array(np.broadcast_arrays(*data), dtype=float).reshape(2, -1)
    xy = xy[:, ~np.isnan(xy).any(axis=0)]
    for values, axis in zip(xy, (ax.xaxis, ax.yaxis), strict=True):
        scaled = axis.get_transform().transform
        low, high = np.sort(scaled(axis.get_view_interval()))
        if np.any(np.abs(scaled(values) - (low + high) / 2) > 0.505 * (high - low)):
            return True
    return False


def invented(artist, data, dots):
    """Whether one of the stored `dots`, in the axes' units, is at none of the model's points."""
    ax = artist.axes
    if not isinstance(artist, PathCollection) and artist.get_transform() is not ax.transData:
        return False
    xy = np.array(np.broadcast_arrays(*data), dtype=float).reshape(2, -1).T
    with np.errstate(all="ignore"):
        places = (ax.transData - ax.transAxes).transform(xy)
    return not (np.abs(dots[:, None] - places).max(axis=2, initial=0) < 0.001).any(axis=1).all()


def faults_on_the_site(figure, scene, stored):
    """A sample of the states that the site stores, against the model as it runs with a kernel."""
    stops = [
        stored.stops[key] if isinstance(control, Slider) else control.values
        for key, control in figure.controls.items()
    ]
    for places in stored.sample():
        values = [each[at] for each, at in zip(stops, places, strict=True)]
        frame, (readout, drawn) = figure.frame(values), stored.at(places)
        if scene.readout(frame) != readout:
            yield f"at {values} the site says {readout!r}, and the kernel {scene.readout(frame)!r}"
        marked = {part["name"] for part, numbers in drawn if "arrow" in part and len(numbers)}
        for name, layer in scene.layers.items():
            if name not in marked and strays(layer.artists[0], frame[name]):
                yield f"at {values}, {name!r} is off its axes and unmarked"
        for part, numbers in drawn:
            if "marker" in part:
                name, dots = part["name"], numbers.reshape(2, -1).T[:50] / stored.quanta
                if invented(scene.layers[name].artists[0], frame[name], dots):
                    yield f"at {values}, the site has a dot of {name!r} where the model has none"


def faults_with_a_kernel(figure, scene):
    live, start = figure._live, start_of(figure)
    if share_that_differs(bytes(live.picture.value), scene.save("png")) > 0.001:
        yield "the live picture is not the one that the site's figure draws"
    for at, value in typed_values(figure):
        box = live.rows[at].children[1]
        box.value = str(value)
        if live.values[at] != value or live.complaint.value:
            yield f"{value} was typed, and not honoured: {live.complaint.value}"
        elif BADLY_WRITTEN.search(live.readout.value):
            yield f"at {live.values} a number is badly written: {live.readout.value!r}"
        # Put back without a repaint, which nothing would look at.
        live.values = start


def faults(page):
    """The first few faults of each figure, once every cell has run."""
    found = {}
    for (figure, before), stored in zip(shown, stored_figures(Path(page)), strict=True):
        np.testing.assert_equal(frames_at_ends(figure), before, err_msg=repr(figure))
        scene = Scene(figure.setup, figure.frame(start_of(figure)), dpi=DPI)
        on_the_site = faults_on_the_site(figure, scene, stored)
        each = [*faults_with_a_kernel(figure, scene), *itertools.islice(on_the_site, 3)]
        if each:
            found[repr(figure)[:60]] = each
    return found
