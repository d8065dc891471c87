"""matplotlib's SVG, made small, themed, and safe to put on a page beside others."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

from matplotlib.backend_bases import RendererBase

from _ext.figures.geometry import THEME_COLOURS
from pchlib.book.figures.scene import Scene


def inline_svgs(scenes: Mapping[str, Scene], uid: str, alt: str) -> str:
    """The starting picture at each size. Their ids begin with ``uid``."""
    described = f'role="img" aria-label="{escape(alt)}"'
    svgs = [_shortened(_with_layers(scene)) for scene in scenes.values()]
    for at, size in enumerate(scenes):
        # Equal clips get equal ids, and a clip in a hidden picture doesn't work.
        svgs[at] = re.sub(r'(<clipPath id="|url\(#)(?=p)', rf"\1{size}", svgs[at])
    svgs = _without_repeats(svgs, uid)
    return "".join(
        svg.replace("<svg ", f'<svg class="pch-{size}" {described} ', 1)
        for size, svg in zip(scenes, svgs, strict=True)
    )


def _with_layers(scene: Scene) -> str:
    for at, name in enumerate(scene.layers):
        for artist in scene.moving(name):
            _draw_in_group(artist, f"layer-{at}")
    svg = scene.save("svg", transparent=True).decode()
    return svg[svg.index("<svg") :].replace(' id="layer-', ' data-layer="')


def _draw_in_group(artist: Any, name: str) -> None:
    # A plain gid won't do: matplotlib writes no group for an artist that starts empty.
    draw = artist.draw

    def grouped(renderer: RendererBase) -> None:
        renderer.open_group("layer", gid=name)
        draw(renderer)
        renderer.close_group("layer")

    artist.draw = grouped


def _shortened(svg: str) -> str:
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>|<!--.*?-->", "", svg, flags=re.S)
    svg = re.sub(r'<g id="[^"]*"', "<g", svg).replace("xlink:href", "href")
    for colour, themed in THEME_COLOURS.items():
        svg = svg.replace(colour, themed)
    svg = re.sub(r"\s+", " ", svg).replace("> <", "><")
    svg = re.sub(r' style="[^"]*"', lambda found: re.sub("([:;]) ", r"\1", found[0]), svg)
    svg = re.sub(r"<g>(<(?:path|use) [^<>]*/>)</g>", r"\1", svg)
    coordinates = r' [dxy]="[^"]*"|translate\([^)]*\)'
    return re.sub(
        coordinates, lambda found: re.sub(r"(\.\d\d)\d+| ?([MLQCz]) ", r"\1\2", found[0]), svg
    )


def _without_repeats(svgs: list[str], uid: str) -> list[str]:
    """Define each glyph and marker once for all the pictures, and give it a short id."""
    defined: set[str] = set()
    numbers: dict[str, int] = {}

    def first_time_only(found: re.Match[str]) -> str:
        repeated = found[1] in defined
        defined.add(found[1])
        return "" if repeated else found[0]

    def renamed(found: re.Match[str]) -> str:
        return f"{found[1]}{uid}_{numbers.setdefault(found[2], len(numbers))}"

    svgs = [re.sub(r'<path id="([^"]+)"[^>]*/>', first_time_only, svg) for svg in svgs]
    svgs = [re.sub(r'(<image [^>]*?) id="[^"]*"', r"\1", svg) for svg in svgs]
    return [re.sub(r'( id="|href="#|url\(#)([^")]+)', renamed, svg) for svg in svgs]
