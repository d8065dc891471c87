"""Every page of the book as a reader's notebook, linked to the others."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from _ext.citations.works import Works
from _ext.exercises.boxes import PROGRESS_PAGE
from _ext.exercises.progress import list_of_exercises
from _ext.notebooks.directives import written_out
from _ext.notebooks.links import Links
from _ext.notebooks.pages import Page, read_page
from _ext.site.repository import repository_url
from pchlabs.myst import headings, plain_markdown
from pchlabs.sources.reading import read_lab

_GLOSSARY = "chapters/reference/glossary"
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_HOW_TO_START = """\
:::{{admonition}} To start, run all cells
Choose Run ▸ Run All Cells, and scroll back up: the figures appear with their sliders. A click opens
folded code.

If `pchlib` is missing, install it from the book's repository, since it is not on PyPI. {install}
Then restart the kernel.

This notebook runs from any folder, but its links to other chapters and to functions need the other
notebooks around it. `make notebooks` writes them, and the site offers them all in a `.zip`.
:::"""
_FROM_ADDRESS = "Run `%pip install git+{url}{more}` in a new cell."
_FROM_CHECKOUT = (
    "Run `%pip install FOLDER{more}` in a new cell, where `FOLDER` is your copy of the repository."
)


class _Entry(TypedDict, total=False):
    """An entry of _toc.yml."""

    file: str
    caption: str
    parts: list["_Entry"]
    chapters: list["_Entry"]
    sections: list["_Entry"]


@dataclass(frozen=True)
class Book:
    """The text of each notebook, by its path below notebooks/."""

    files: dict[str, str]
    broken_links: list[str]


def notebook_path(page: str) -> str:
    """Where a page of _toc.yml lies below notebooks/."""
    return f"{_name(page)}.ipynb"


def make_book(checkout: Path) -> Book:
    toc = yaml.safe_load((checkout / "_toc.yml").read_text(encoding="utf-8"))
    works = Works(checkout)
    pages = {file: _read(checkout, file, works) for file in [toc["root"], *_files(toc)]}
    order, url = list(pages.values()), repository_url(checkout)
    links, glossary = Links(order, works), pages.get(_GLOSSARY)
    for page, following in zip(order, [*order[1:], None], strict=True):
        if _is_lab(page.name):
            continue
        is_first = page is order[0]
        footer = _contents(toc, pages) if is_first else _way_on(order[0], following, glossary)
        page.notebook.cells.append(new_markdown_cell(footer, id="way-on"))
        _finish(page, links, url)
    files = {notebook_path(file): _text(page.notebook) for file, page in pages.items()}
    return Book(files, links.broken)


def _name(file: str) -> str:
    return file.removeprefix("chapters/")


def _is_lab(name: str) -> bool:
    return name.startswith("labs/lab-")


def _files(entry: _Entry) -> list[str]:
    files: list[str] = []
    for child in entry.get("parts", []) + entry.get("chapters", []) + entry.get("sections", []):
        files += [child["file"], *_files(child)] if "file" in child else _files(child)
    return files


def _read(checkout: Path, file: str, works: Works) -> Page:
    name, source = _name(file), (checkout / f"{file}.md").read_text(encoding="utf-8")
    if _is_lab(name):
        return Page(name, headings(source)[0].words, read_lab(Path(name).name, source).notebook())
    if file == PROGRESS_PAGE:
        source += list_of_exercises(checkout)
    return read_page(name, written_out(source, works))


def _link_to(page: Page) -> str:
    return f"[{page.title}](/chapters/{page.name}.md)"


def _contents(toc: _Entry, pages: dict[str, Page]) -> str:
    lines = ["## All the notebooks"]
    for part in toc.get("parts", ()):
        lines.append(f"\n**{part['caption']}**\n")
        lines += [f"- {_link_to(pages[file])}" for file in _files(part)]
    return "\n".join(lines)


def _way_on(first: Page, following: Page | None, glossary: Page | None) -> str:
    onward = f"Next: {_link_to(following)}. " if following else ""
    terms = f" The {_link_to(glossary)} explains the terms." if glossary else ""
    notebooks = f"The [first page](/chapters/{first.name}.md) lists all the notebooks."
    return f"***\n\n{onward}{notebooks}{terms}"


def _finish(page: Page, links: Links, url: str | None) -> None:
    cells = page.notebook.cells
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = plain_markdown(links.rewrite(cell.source, page, cell.id))
    _add_anchors(cells, links.inward[page.name])
    if code := "\n".join(cell.source for cell in cells if cell.cell_type == "code"):
        more = " scikit-learn" * ("sklearn" in code)
        install = (_FROM_ADDRESS if url else _FROM_CHECKOUT).format(url=url, more=more)
        notice = plain_markdown(_HOW_TO_START.format(install=install))
        cells.insert(0, new_markdown_cell(notice, id="how-to-start"))
    # Without a kernel's name, JupyterLab would ask for one on a page that has no code.
    page.notebook.metadata.setdefault("kernelspec", _KERNEL)


def _add_anchors(cells: list[NotebookNode], wanted: set[str]) -> None:
    """A code cell can't hold an anchor, so a figure's goes at the end of the prose above it."""
    prose = cells[0]
    for cell in cells:
        if cell.cell_type == "markdown":
            prose = cell
        if cell.id in wanted:
            parts = [f'<div id="{cell.id}"></div>', prose.source]
            prose.source = "\n\n".join(parts if prose is cell else reversed(parts))


def _text(notebook: NotebookNode) -> str:
    return nbformat.writes(notebook) + "\n"
