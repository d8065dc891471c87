"""Markdown with mathematics, as HTML in which nothing can run or be fetched."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

_LONGEST_FORMULA = 3000
_MATHML = """
    math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mroot mrow mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover
"""
_LAYOUT = """
    accent columnalign display displaystyle fence form linethickness lspace mathvariant maxsize
    minsize notation rspace scriptlevel stretchy width
"""
_CLEANER = nh3.Cleaner(tags=set(_MATHML.split()), attributes={"*": set(_LAYOUT.split())})


def typeset(text: str) -> Markup:
    """For a browser, which needs no script to show MathML."""
    return _rendered(text, _as_mathml)


def for_jupyter(text: str) -> Markup:
    """For a notebook's Markdown cell, where the viewer typesets the TeX."""
    return _rendered(text, _as_tex)


def _rendered(text: str, formula: Callable[[str, Mapping[str, bool]], str]) -> Markup:
    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    reader.disable(["link", "image", "autolink", "reference"])
    reader.use(dollarmath_plugin, renderer=formula, allow_labels=False, double_inline=True)
    return Markup(reader.render(text))


def _as_mathml(tex: str, options: Mapping[str, bool]) -> str:
    bare = tex.replace(r"\begin{equation*}", "").replace(r"\end{equation*}", "")
    bare = bare.replace("{aligned}", "{align*}")
    display = "block" if options["display_mode"] else "inline"
    if len(tex) <= _LONGEST_FORMULA:
        # Its errors have no common class. TeX with a mistake is shown as it was typed.
        with suppress(Exception):
            return _CLEANER.clean(convert(bare, display=display))
    return Markup("<code>{}</code>").format(tex)


def _as_tex(tex: str, options: Mapping[str, bool]) -> str:
    fence = "$$" if options["display_mode"] else "$"
    return fence + tex.replace("<", r"\lt ").replace(">", r"\gt ") + fence
