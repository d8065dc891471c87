"""Every state of a figure, in two packs for picture.js.

A state is one stop of each control, and is numbered with the last control running fastest. The
first pack has the states in which one control at most has left its start, so any first move is
drawn at once. The second has the rest, and a page loads it only when a control is touched.

A pack is deflated and in base 64. It holds the length of a JSON header, the header, and each array
that is new to it, as int16 steps: all their low bytes, and then all their high ones, which deflate
better apart. The header's columns give each state's number, its readout and its array for each
part, as steps too.
"""

import hashlib
import itertools
import json
import pickle
import zlib
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from _ext.figures.geometry import PEN_UP, QUANTA, css_style
from _ext.figures.parts import Part, parts_of
from pchlib.book.figures.controls import Control
from pchlib.book.figures.edges import ARROW
from pchlib.book.figures.scene import Frame, Scene, book_style

Model = Callable[[Sequence[Any]], Frame]


class _Packer:
    """Numbers each distinct readout and array. A pack takes those that no earlier pack had."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        with book_style():
            self.parts = {name: _parts(scene, name) for name in scene.layers}
        self._arrays: dict[bytes, int] = {}
        self._readouts: dict[str, int] = {}
        # Most layers depend on only some of the sliders, so their data comes round again.
        self._seen: dict[tuple[str, bytes], list[int]] = {}

    def pack(self, model: Model, states: Mapping[int, Sequence[Any]], **header: object) -> str:
        old_arrays, old_readouts = len(self._arrays), len(self._readouts)
        table = [[number, *self._row(model(values))] for number, values in states.items()]
        arrays = list(self._arrays)[old_arrays:]
        header |= {
            "lengths": [len(raw) // 2 for raw in arrays],
            "readouts": list(self._readouts)[old_readouts:],
            "columns": np.diff(np.transpose(table), prepend=0).tolist(),
        }
        text, steps = json.dumps(header, separators=(",", ":")).encode(), b"".join(arrays)
        whole = len(text).to_bytes(4, "little") + text + steps[::2] + steps[1::2]
        return b64encode(zlib.compress(whole)).decode()

    def _row(self, frame: Frame) -> list[int]:
        readout = self._readouts.setdefault(self._scene.readout(frame), len(self._readouts))
        return [readout, *(at for name in self.parts for at in self._indices(name, frame[name]))]

    def _indices(self, name: str, data: object) -> list[int]:
        key = name, hashlib.sha1(pickle.dumps(data)).digest()
        if key not in self._seen:
            self._scene.show_layer(name, data)
            steps = map(_steps, self.parts[name])
            self._seen[key] = [self._arrays.setdefault(raw, len(self._arrays)) for raw in steps]
        return self._seen[key]


def packs(scenes: Mapping[str, Scene], controls: Sequence[Control], model: Model) -> list[str]:
    """There is no second pack for a figure with one control."""
    start = [control.values[control.start] for control in controls]
    first, rest = {}, {}
    for number, values in enumerate(itertools.product(*(each.values for each in controls))):
        if sum(value is not other for value, other in zip(values, start, strict=True)) <= 1:
            first[number] = values
        else:
            rest[number] = values
    packer = _Packer(scenes["wide"])
    looks = [
        {"layer": at, "name": name, **part.look}
        for at, (name, parts) in enumerate(packer.parts.items())
        for part in parts
    ]
    boxes = {size: _boxes(each) for size, each in scenes.items()}
    opening = packer.pack(model, first, quanta=QUANTA, penUp=PEN_UP, parts=looks, boxes=boxes)
    return [opening, packer.pack(model, rest)] if rest else [opening]


def _parts(scene: Scene, name: str) -> list[Part]:
    parts = parts_of(scene.layers[name])
    if arrows := scene.arrows.get(name):
        look: dict[str, object] = {
            "style": css_style(arrows.colour, "none", 0, None),
            "arrow": ARROW,
        }
        parts.append(Part(look, lambda: arrows.tips().T.ravel() * QUANTA))
    return parts


def _steps(part: Part) -> bytes:
    numbers = part.numbers().round().astype("<i2")
    numbers[1:] -= numbers[:-1].copy()
    # The sign goes in the lowest bit, so that a small step back has an empty high byte too.
    return ((numbers << 1) ^ (numbers >> 15)).tobytes()


def _boxes(scene: Scene) -> list[list[float]]:
    """The left, top, width and height of each layer's axes, in the SVG's units."""
    boxes = [layer.artists[0].axes.bbox for layer in scene.layers.values()]
    height = scene.figure.bbox.height
    return np.round([[b.x0, height - b.y1, b.width, b.height] for b in boxes], 2).tolist()
