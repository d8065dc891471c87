"""The notebooks as Colab needs them. It opens only those that are committed on GitHub.

Each runs on a fresh machine, so it installs the library. Colab finds a cell by the `id` in its
metadata, follows no link to an HTML anchor, and mangles some relative ones.
"""

import posixpath
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from _ext.notebooks.book import make_book
from _ext.site.repository import colab_url, repository_url
from pchlabs.myst import Block, Inline, Link, rewrite_inlines

_HOW_TO_START = """\
> **To start, run all cells**
>
> Choose Runtime ▸ Run all, and scroll back up: the figures appear with their sliders. The first
> cell installs the book's library. To keep your work, choose File ▸ Save a copy in Drive."""


def for_colab(file: str, text: str, repository: str) -> str:
    """The notebook whose path below notebooks/ is `file`."""

    def linked(piece: Inline, _: Block) -> str | None:
        if not isinstance(piece, Link) or ":" in piece.target:
            return None
        path, _hash, cell = piece.target.partition("#")
        other = posixpath.normpath(posixpath.join(posixpath.dirname(file), path))
        address = colab_url(repository, other) if path else ""
        place = cell and f"#scrollTo={cell.removeprefix('cell-id=')}"
        return f"[{piece.words}]({address}{place})"

    notebook = nbformat.reads(text, 4)
    _add_install(notebook.cells, repository)
    for cell in notebook.cells:
        cell.metadata.id = cell.id
        if cell.id == "how-to-start":
            cell.source = _HOW_TO_START
        elif cell.cell_type == "markdown":
            cell.source = rewrite_inlines(cell.source, linked)
        elif cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.cellView = "form"
    return nbformat.writes(notebook) + "\n"


def _add_install(cells: list[NotebookNode], repository: str) -> None:
    if code := "\n".join(cell.source for cell in cells if cell.cell_type == "code"):
        wanted = f"git+{repository}" + " scikit-learn" * ("sklearn" in code)
        cells.insert(1, new_code_cell(f"%pip install --quiet {wanted}", id="install"))


def main(folder: Path) -> None:
    repository = repository_url(Path())
    if not repository or not repository.startswith("https://github.com/"):
        sys.exit("Colab opens notebooks only from GitHub. Set PCH_REPO_URL to a repository there.")
    for file, text in make_book(Path()).files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(for_colab(file, text, repository), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
