"""What peek.js shows in place for a link to a figure or a term, cut from the finished pages.

Each is a script of its own, beside those of the equations, and is loaded only when it is asked for.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx

from _ext.slides.pieces import pieces_of

_PICTURES = re.compile(r'<svg class="pch-.*</svg>', re.S)
_TERM = re.compile(r'<dt id="(term-[\w-]+)">(.*?)<a class="headerlink".*?<dd>(.*?)</dd>', re.S)
_SEE_ALSO = re.compile(r"\sSee\s<a\b(?:(?!</a>).)*</a>\.", re.S)
_LINK_TAG = re.compile(r"</?a\b[^>]*>")


def _previews(page: str, html: str) -> Iterator[tuple[str, str]]:
    for anchor, piece in pieces_of(page, html).items():
        if pictures := _PICTURES.search(piece.html.partition('class="pch-controls"')[0]):
            yield anchor, f'<div class="pch-glimpse">{pictures[0]}{piece.caption}</div>'
    for anchor, term, meaning in _TERM.findall(html):
        yield anchor, f'<div class="pch-meaning"><b>{term}</b>{_SEE_ALSO.sub("", meaning)}</div>'


def _write_previews(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    folder = Path(app.outdir, "_static", "statements")
    for page in app.env.found_docs:
        html = Path(app.outdir, f"{page}.html").read_text(encoding="utf-8")
        for anchor, markup in _previews(page, html):
            preview = json.dumps([anchor, _LINK_TAG.sub("", markup)])
            (folder / f"{anchor}.js").write_text(f"pchStatements.set(...{preview});\n")


def connect(app: Sphinx) -> None:
    # After the pages' mathematics has been typeset.
    app.connect("build-finished", _write_previews, priority=600)
