"""A source as a notebook, in the plain Markdown that every notebook viewer reads."""

import textwrap
from collections.abc import Iterator

from jinja2 import Template
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pchlabs.myst.blocks import (
    Block,
    Directive,
    Equation,
    Label,
    Metadata,
    read_blocks,
    rewrite,
    walk,
)
from pchlabs.myst.inlines import Inline, Link, Mathematics, rewrite_inlines

# Its styles are written out because jupyterlab-myst's stylesheet takes the arrow from a summary.
_FOLD = Template(
    '<details style="border-left: 3px solid #8888; padding-left: 12px; margin-bottom: 10px">\n'
    '<summary style="display: list-item; cursor: pointer"><b>{{ title }}</b></summary>\n\n'
    "{{ body | safe }}\n\n</details>",
    autoescape=True,
)


def as_notebook(source: str) -> NotebookNode:
    """`read_notebook`, to stand alone: plain Markdown, and a link to another page is only text."""

    def unlinked(piece: Inline, _: Block) -> str | None:
        if isinstance(piece, Link) and ":" not in piece.target:
            page = piece.target.partition("#")[0]
            return piece.words if not page or page.endswith(".md") else None
        return None

    notebook = read_notebook(source)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if cell.cell_type == "markdown":
            cell.source = plain_markdown(rewrite_inlines(cell.source, unlinked))
    return notebook


def read_notebook(source: str) -> NotebookNode:
    """The cells that a reader gets, with their Markdown still in MyST.

    Each cell's metadata has the `line` of the source on which its text starts.
    """
    first = next(iter(read_blocks(source)), None)
    front = first.values if isinstance(first, Metadata) and first.text.startswith("---") else {}
    notebook = new_notebook(metadata=from_dict(front))
    notebook.metadata.pop("jupytext", None)
    for cell in _cells(source):
        tags = cell.metadata.get("tags", ())
        if "hide-input" in tags or "remove-input" in tags:
            cell.metadata["jupyter"] = {"source_hidden": True}
        if "remove-cell" not in tags:
            notebook.cells.append(cell)
    return notebook


def _cells(source: str) -> Iterator[NotebookNode]:
    lines, outer = source.replace("\r\n", "\n").split("\n"), read_blocks(source)
    done, metadata = 0, dict[str, object]()
    for block in walk(source):
        is_cell = isinstance(block, Directive) and block.name == "code-cell"
        if is_cell and (block.nested or block not in outer):
            raise ValueError(f"line {block.line}: a code cell can't be inside a list or a box")
        if is_cell or (isinstance(block, Metadata) and block in outer):
            yield from _markdown_cell(lines[done : block.line - 1], done + 1, metadata)
            done = block.line + block.text.count("\n")
            is_break = isinstance(block, Metadata) and not block.text.startswith("---")
            metadata = block.values if isinstance(block, Metadata) and is_break else {}
        if isinstance(block, Directive) and is_cell:
            options = block.options | {"line": block.body_line}
            yield new_code_cell(block.body, metadata=from_dict(options))
    yield from _markdown_cell(lines[done:], done + 1, metadata)


def _markdown_cell(
    lines: list[str], line: int, metadata: dict[str, object]
) -> Iterator[NotebookNode]:
    padded = "\n".join(lines).rstrip()
    if text := padded.lstrip("\n"):
        line += len(padded) - len(text)
        yield new_markdown_cell(text, metadata=from_dict(metadata | {"line": line}))


def plain_markdown(myst: str, quoted: bool = False) -> str:
    """JupyterLab takes mathematics out before it reads Markdown, so it would typeset the ">" that
    starts a line. In text that will be `quoted`, each formula is therefore put on one line.
    """

    def plain(block: Block) -> str | None:
        match block:
            case Label():
                return ""
            case Equation():
                # Unless it is starred, jupyterlab-myst adds a number of its own beside our tag.
                text = "\n".join(["$$", r"\begin{equation*}", block.tex, r"\end{equation*}", "$$"])
                return " ".join(text.split()) if quoted else text
            case Directive(name="dropdown"):
                body = plain_markdown(block.body, quoted).strip()
                return _FOLD.render(title=block.title, body=body)
            case Directive(is_box=True):
                body = plain_markdown(rewrite_inlines(block.body, _on_one_line), quoted=True)
                text = f"**{block.title or block.name.capitalize()}**\n\n{body.strip()}"
                return textwrap.indent(text, "> ", lambda line: True)
        return None

    return rewrite(myst, plain)


def _on_one_line(piece: Inline, _: Block) -> str | None:
    return " ".join(piece.text.split()) if isinstance(piece, Mathematics) else None
