"""Finishes each page: its mathematics, its marks, its scripts and its buttons."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

from _ext.markup import Context
from _ext.site import latex, previews, search, terms
from _ext.site.markdown import for_build
from _ext.site.repository import repository_url
from _ext.site.typesetter import typesetter

_FORMULA_STYLES = "formulas/formulas.css"
_STEP_MARK = re.compile(r"\[(exact|bound|heuristic|measured)\]")
# Jupyter Book always loads these. thebe's script raises an error by declaring a constant twice.
_UNUSED_SCRIPTS = (
    "mathjax",
    "thebe",
    "design-tabs",
    "sphinx-design",
    "togglebutton",
    "togglehint",
    "toggleopen",
)


def _printing(app: Sphinx) -> bool:
    return app.builder.format == "latex"


def _configure(app: Sphinx, config: Config) -> None:
    options, url = config.html_theme_options, repository_url(Path(app.srcdir))
    options.update(repository_url=url or "", use_repository_button=bool(url))
    if not url:
        options["launch_buttons"] = {}
    elif not url.startswith("https://github.com/"):
        options["launch_buttons"].pop("colab_url", None)
    config.templates_path.append(str(Path(__file__).with_name("templates")))
    config.latex_elements = latex.LATEX_ELEMENTS


def _rewrite_source(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = for_build(source[0], printed=_printing(app))


def _finish_tree(app: Sphinx, doctree: nodes.document) -> None:
    for output in doctree.findall(nodes.literal_block):
        # IPython only prints an error that is raised while it displays something.
        if "traceback" in output["classes"]:
            raise ExtensionError(f"{app.env.docname}: a cell failed:\n{output.astext()}")
    for bold in doctree.findall(nodes.strong):
        if mark := _STEP_MARK.fullmatch(bold.astext()):
            bold["classes"] += ["pch-step", f"pch-{mark[1]}"]
            bold[:] = [nodes.Text(bold.astext() if _printing(app) else mark[1])]
    for math in doctree.findall(nodes.math_block):
        # Left to Sphinx, an equation goes into a `split`, where a tag is forbidden.
        equation = math.astext().strip()
        math[:] = [nodes.Text(rf"\[{latex.fitted(equation) if _printing(app) else equation}\]")]
        math["nowrap"] = True
    if _printing(app):
        latex.keep_line_breaks(doctree)
        if app.env.docname == app.config.root_doc:
            latex.make_first_page_a_chapter(doctree.next_node(nodes.section))


def _drop_unused_scripts(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not any(
                word in f"{asset.filename}{asset.attributes.get('body', '')}".lower()
                for word in _UNUSED_SCRIPTS
            )
        ]


def _finish_site(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    with typesetter(Path(app.doctreedir)) as mathematics:
        mathematics.write_stylesheet(Path(app.outdir, "_static", _FORMULA_STYLES))
        for page in sorted(app.env.found_docs):
            file = app.outdir / f"{page}.html"
            try:
                file.write_text(mathematics.typeset(file.read_text("utf-8")), "utf-8")
            except ValueError as mistake:
                raise ExtensionError(f"{page}: {mistake}") from None
        search.write_scripts(app, mathematics)
    # The theme's template always asks for this script, which is 1.5 MB.
    icons = Path(app.outdir, "_static", "scripts", "fontawesome.js")
    icons.write_text("// The theme's stylesheet draws the same icons from a font.\n")


def connect(app: Sphinx) -> None:
    app.connect("config-inited", _configure, priority=100)
    app.connect("source-read", _rewrite_source)
    app.connect("doctree-read", _finish_tree)
    # Sphinx copies a changed script or stylesheet only if it has a page to write.
    app.connect("env-updated", lambda app, env: [app.config.root_doc])
    app.connect("html-page-context", _drop_unused_scripts, priority=900)
    app.connect("build-finished", _finish_site)
    terms.connect(app)
    previews.connect(app)
    app.add_css_file(_FORMULA_STYLES)
    app.add_css_file("book.css")
    app.add_js_file("page.js", priority=900)
