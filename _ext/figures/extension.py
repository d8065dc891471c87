"""Puts the figures on the site.

The paragraph after a figure's cell, if it begins ``**Figure 2.3.**``, becomes its caption and
gives it the anchor ``fig-2-3``. Each pack of its data goes to a script of its own, which a page
can load late even from disk, where it may fetch nothing.
"""

import hashlib
import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

_DATA = re.compile(r'<script type="text/plain">([^<]*)</script>')
_OPENING, _CLOSING = '<figure class="pch-explorer"', "</figure>"
_TOOLS = '<div class="pch-tools">'


def detach_data(figure: str, file: Path, address: str) -> str:
    """Write the figure's data to ``file``, and return its HTML with that ``address`` instead.

    A second pack goes beside it, with ``-rest`` added to the name.
    """
    before, data, after = _DATA.split(figure)
    file.parent.mkdir(parents=True, exist_ok=True)
    version = hashlib.sha256(data.encode()).hexdigest()[:8]
    for pack, each in zip(data.split(), (file, file.with_stem(f"{file.stem}-rest")), strict=False):
        held = f'{{ packed: "{pack}", version: "{version}" }}'
        each.write_text(f"Object.assign(document.currentScript, {held});\n", encoding="ascii")
    return before.replace(_OPENING, f'{_OPENING} data-src="{address}?v={version}"') + after


def _finish_figures(app: Sphinx, doctree: nodes.document, page: str) -> None:
    outputs = [raw for raw in doctree.findall(nodes.raw) if raw.astext().startswith(_OPENING)]
    for number, output in enumerate(outputs, 1):
        name = f"_figures/{page}-{number}.js"
        address = relative_uri(app.builder.get_target_uri(page), name)
        figure = detach_data(output.astext(), Path(app.outdir, name), address)
        caption = _caption_after(output)
        if caption is None:
            parts = [_html(figure)]
        else:
            anchor = caption["ids"][0]
            figure = figure.replace(_OPENING, f'{_OPENING} id="{anchor}"').removesuffix(_CLOSING)
            alone = relative_uri(app.builder.get_target_uri(page), f"figures/{anchor}.html")
            figure = figure.replace(_TOOLS, f'{_TOOLS}<a data-alone href="{alone}">Show alone</a>')
            caption.parent.remove(caption)
            label, *words = [node for node in caption.children if node.astext()]
            link = nodes.reference("", "", label, refid=anchor)
            text = nodes.paragraph("", "", link, *words)
            parts = [_html(f"{figure}<figcaption>"), text, _html(f"</figcaption>{_CLOSING}")]
        output.parent.replace(output, parts)


def _caption_after(output: nodes.Element) -> nodes.Element | None:
    cell = output
    while cell.get("nb_element") != "cell_code":
        cell = cell.parent
    after = cell.next_node(lambda n: not isinstance(n, nodes.target), descend=False, siblings=True)
    return after if after is not None and "".join(after["ids"]).startswith("fig-") else None


def _html(text: str) -> nodes.Element:
    return nodes.raw("", text, format="html")


def connect(app: Sphinx) -> None:
    app.connect("doctree-resolved", _finish_figures)
    app.add_css_file("explorer.css")
    for script in ("picture.js", "explorer.js"):
        app.add_js_file(script)
