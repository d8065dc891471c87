"""On the site, the calculator's figures give way to a form, and its tables' rows become the bars.

So its words are written once, as tables that a notebook and the PDF show as they are.
"""

from collections.abc import Mapping
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from _ext.calculator.formulas import Answer, Formulas, read_formulas, script
from _ext.markup import Context, render
from pchlabs.myst import Block, Directive, rewrite

PAGE = "chapters/reference/calculator"


def _is_calculator(app: Sphinx, page: str) -> bool:
    return page == PAGE and app.builder.format == "html"


def _formulas(app: Sphinx) -> Formulas:
    return read_formulas(Path(app.env.doc2path(PAGE)).read_text(encoding="utf-8"))


def _drop_figures(app: Sphinx, page: str, source: list[str]) -> None:
    def change(block: Block) -> str | None:
        return "\n" if isinstance(block, Directive) and "calculator-figure" in block.tags else None

    if _is_calculator(app, page):
        source[0] = rewrite(source[0], change)


def _words(node: nodes.Node) -> str:
    return node.astext().replace("’", "'")


def _html(text: str) -> nodes.Element:
    return nodes.raw("", text, format="html")


def _rung(row: nodes.Element, answer: Answer, number: int) -> nodes.Element:
    name, status, conditions = (cell.children for cell in row.findall(nodes.paragraph))
    label = f"calculator-answer-{number}"
    heading = nodes.paragraph("", "", *name, classes=["pch-name"], ids=[label])
    heading += [nodes.Text(" "), nodes.inline("", "", *status, classes=["pch-step"])]
    return nodes.list_item(
        "",
        heading,
        _html(render("calculator-answer.html", method=answer.method, label=label)),
        nodes.paragraph("", "", *conditions, classes=["pch-conditions"]),
        classes=[f"pch-is-{nodes.make_id(answer.status)}"],
    )


def _make_ladder(section: nodes.Element, answers: Mapping[str, Answer], first: int) -> None:
    rows = list(section.next_node(nodes.tbody).findall(nodes.row))
    listed = [(_words(row[0]), _words(row[1])) for row in rows]
    if listed != (defined := [(name, answer.status) for name, answer in answers.items()]):
        raise ExtensionError(f"{PAGE}: a table lists {listed}, but the code defines {defined}")
    rungs = map(_rung, rows, answers.values(), range(first, first + len(rows)))
    axis = _html('<div class="pch-axis" aria-hidden="true"></div>')
    ladder = nodes.bullet_list("", *rungs, classes=["pch-ladder"])
    section.replace(section.next_node(nodes.table), [axis, ladder])


def _make_form(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if not _is_calculator(app, page):
        return
    sections = {_words(section[0]): section for section in doctree.findall(nodes.section)}
    answers, count = _formulas(app).answers, 0
    for promise, group in answers.items():
        _make_ladder(sections[promise], group, count)
        count += len(group)
    first, *_, last = (sections[promise] for promise in answers)
    first.parent.insert(first.parent.index(first), _html(render("calculator.html")))
    last.parent.insert(last.parent.index(last) + 1, _html("</form>"))


def _add_scripts(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    if page == PAGE:
        app.add_css_file("calculator/calculator.css")
        app.add_js_file(None, body=script(_formulas(app)))
        for name in ("numbers", "solving", "calculator"):
            app.add_js_file(f"calculator/{name}.js", defer="defer")


def connect(app: Sphinx) -> None:
    app.connect("source-read", _drop_figures)
    app.connect("doctree-resolved", _make_form)
    app.connect("html-page-context", _add_scripts)
