"""The Sphinx extension that _config.yml loads. A new part has a `connect`, and is listed here."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from _ext.calculator import extension as calculator
from _ext.citations import extension as citations
from _ext.execution import extension as execution
from _ext.exercises import boxes, progress
from _ext.figures import extension as figures
from _ext.notebooks import extension as notebooks
from _ext.site import extension as site
from _ext.site import lab_pages, links, search, source_pages
from _ext.slides import extension as slides

_PARTS = (
    execution,
    links,
    search,
    source_pages,
    lab_pages,
    site,
    figures,
    boxes,
    calculator,
    progress,
    notebooks,
    citations,
    slides,
)


def setup(app: Sphinx) -> ExtensionMetadata:
    assets = str(Path(__file__).with_name("assets"))
    app.connect("config-inited", lambda app, config: config.html_static_path.append(assets))
    for part in _PARTS:
        part.connect(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
