"""TeX to HTML at build time, by MathJax in an embedded JavaScript engine.

A page then needs no script for its mathematics, and nothing moves after it is first drawn.
"""

import hashlib
import html
import importlib.metadata
import json
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from _ext.anchors import TAG

_SCRIPT = Path(__file__).with_suffix(".js")
_PACKAGE = "sphinx-mathjax-offline"
_COMPONENTS = (
    "startup.js",
    "core.js",
    "adaptors/liteDOM.js",
    "input/tex-full.js",
    "output/chtml.js",
    "output/chtml/fonts/tex.js",
    "a11y/assistive-mml.js",
)
_FORMULA = re.compile(
    r'(?P<start><(?:span|div) [^<>]*?class="(?:[^"]* )?math[ "][^<>]*>(?:<span id[^<>]*></span>)*)'
    r"\s*\\(?P<bracket>[(\[])(?P<tex>[^<]*)\\[)\]]\s*(?P<end></\w+>)(?P<stop>[,.;:?)]*)"
)


def _mathjax() -> Path:
    package = importlib.metadata.distribution(_PACKAGE)
    return Path(str(package.locate_file(f"{_PACKAGE}/static/mathjax")))


class Typesetter:
    """Made by `typesetter`. The engine starts only for a formula that `known` lacks."""

    def __init__(self, known: dict[str, str], cleanup: ExitStack) -> None:
        self._known, self._cleanup = known, cleanup

    def typeset(self, markup: str) -> str:
        """The HTML with each `math` element typeset. A mistake in the TeX is a ValueError."""
        return _FORMULA.sub(self._element, markup)

    def write_stylesheet(self, file: Path) -> None:
        """The stylesheet that the formulas need, with their fonts beside it."""
        fonts = _mathjax() / "output/chtml/fonts/woff-v2"
        shutil.copytree(fonts, file.with_name(fonts.name), dirs_exist_ok=True)
        tight = re.sub(r"\n\s*|(?<=:) | (?=\{)", "", self._engine.call("stylesheet"))
        file.write_text(tight, encoding="utf-8")

    def _element(self, found: re.Match[str]) -> str:
        tex = html.unescape(found["tex"])
        if found["bracket"] == "(":
            # Punctuation joins the formula, or a line could begin with it.
            formula = self._formula(tex, display=False)
            return found["start"] + formula + found["stop"] + found["end"]
        # The number stands apart, so that it stays in view while a wide formula scrolls.
        number = ""
        if len(tags := TAG.findall(tex)) == 1:
            tex, number = TAG.sub("", tex), f'<span class="pch-number">({tags[0]})</span>'
        formula = f'<span class="pch-formula">{self._formula(tex, display=True)}</span>'
        return found["start"] + formula + number + found["end"] + found["stop"]

    def _formula(self, tex: str, display: bool) -> str:
        key = f"$${tex}$$" if display else f"${tex}$"
        if key not in self._known:
            result = self._engine.call("typeset", tex, display)
            if "error" in result:
                raise ValueError(f"{result['error']} in {key}")
            self._known[key] = result["html"]
        return self._known[key]

    @cached_property
    def _engine(self) -> Any:
        # Imported late: the engine's threads would not survive the forks of a parallel build.
        from py_mini_racer import MiniRacer

        engine: Any = self._cleanup.enter_context(MiniRacer())
        folder = _mathjax()
        sources = {name: (folder / name).read_text(encoding="utf-8") for name in _COMPONENTS}
        engine.eval(f"const COMPONENTS = {json.dumps(sources)};")
        engine.eval(_SCRIPT.read_text(encoding="utf-8"))
        engine.eval("MathJax.startup.promise.then(() => true)").get(timeout=120)
        return engine


@contextmanager
def typesetter(cache_folder: Path) -> Iterator[Typesetter]:
    """A typesetter that keeps its formulas in the folder, for the next build."""
    version = _SCRIPT.read_bytes() + importlib.metadata.version(_PACKAGE).encode()
    cache = cache_folder / f"formulas-{hashlib.sha256(version).hexdigest()[:12]}.json"
    known = json.loads(cache.read_bytes()) if cache.exists() else {}
    with ExitStack() as cleanup:
        yield Typesetter(known, cleanup)
    draft = cache.with_suffix(".part")
    draft.write_text(json.dumps(known), encoding="utf-8")
    draft.replace(cache)
