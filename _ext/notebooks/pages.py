"""A page cut into cells so that each place that a link can name begins one.

JupyterLab finds a cell by its id before it has drawn it, with or without jupyterlab-myst. It finds
an HTML anchor only once that is drawn, too late for a notebook that a link has just opened.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from _ext.anchors import caption_anchor, equation_anchors, exercise_anchor
from pchlabs.myst import (
    Block,
    Code,
    Directive,
    Equation,
    Heading,
    Label,
    Prose,
    headings,
    read_blocks,
    read_notebook,
    walk,
)

# JupyterLab shows the first line of a folded cell.
_SOLUTION = "%%solution Run this cell for the solution's output, which stays folded.\n{}"


@dataclass
class Page:
    """`name` is its path below chapters/, with no suffix. Its Markdown is still MyST."""

    name: str
    title: str
    notebook: NotebookNode
    labels: dict[str, str] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)

    def cell_at(self, anchor: str) -> str | None:
        """The id of the cell that holds a label, which any page may name, or else a heading."""
        return self.labels.get(anchor) or self.headings.get(anchor)


def read_page(name: str, source: str) -> Page:
    notebook = read_notebook(source)
    page = Page(name, headings(source)[0].words, notebook)
    cells: list[NotebookNode] = []

    def add(cell: NotebookNode, wanted_id: str = "") -> None:
        wanted_id = re.sub(r"[^\w-]", "-", wanted_id, flags=re.A)[:64]
        is_free = wanted_id and all(wanted_id != other.id for other in cells)
        cell.id = wanted_id if is_free else f"cell-{len(cells)}"
        cells.append(cell)

    for cell in notebook.cells:
        del cell.metadata["line"]
        if cell.cell_type != "markdown":
            add(cell)
            continue
        first = next(iter(read_blocks(cell.source)), None)
        if cells and first and (figure := caption_anchor(first)):
            cells[-1].id = page.labels[figure] = figure
        for text in _passages(cell.source):
            labels = list(_labels(text))
            slugs = [default_slugify(heading.words) for heading in headings(text)]
            add(new_markdown_cell(text), next(iter(labels + slugs), ""))
            page.labels |= dict.fromkeys(labels, cells[-1].id)
            page.headings = dict.fromkeys(slugs, cells[-1].id) | page.headings
            if code := "\n".join(map(_folded_code, read_blocks(text))).strip():
                folded = {"jupyter": {"source_hidden": True}, "tags": ["solution"]}
                add(new_code_cell(_SOLUTION.format(code), metadata=folded))
    notebook.cells = cells
    return page


def _folded_code(block: Block) -> str:
    is_fold = isinstance(block, Directive) and block.name == "dropdown"
    inside = walk(block.text) if is_fold else ()
    return "\n".join(b.code for b in inside if isinstance(b, Code) and b.language == "python")


def _passages(text: str) -> Iterator[str]:
    """Cut before each label and heading, and before the sentence that leads to an equation."""
    cuts, labelled = {1}, set()
    for before, block in pairwise(read_blocks(text)):
        if isinstance(before, Label):
            labelled.add(block.line)
        elif block.nested:
            continue
        elif isinstance(block, Equation) and equation_anchors(block):
            leads_in = isinstance(before, Prose) and not before.nested
            cuts.add(before.line if leads_in else block.line)
        elif isinstance(block, Heading) or any(_labels(block.text)):
            cuts.add(block.line)
    lines = text.split("\n")
    for start, end in pairwise([*sorted(cuts - labelled), len(lines) + 1]):
        if passage := "\n".join(lines[start - 1 : end - 1]).strip("\n"):
            yield passage


def _labels(text: str) -> Iterator[str]:
    for block in walk(text):
        if isinstance(block, Label):
            yield block.name
        elif isinstance(block, Equation):
            yield from equation_anchors(block)
        elif isinstance(block, Heading) and (exercise := exercise_anchor(block)):
            yield exercise
