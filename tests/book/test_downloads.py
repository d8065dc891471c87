"""The notebooks that a reader downloads, run far from the checkout against a built wheel."""

import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

from tests.book.driving import NOTEBOOKS, ROOT, source

LOWEST = (ROOT / ".venv/lowest").resolve()
WIDGET = "application/vnd.jupyter.widget-view+json"
# Two cells added to each notebook: one notes each figure, and the other checks them all.
FIRST_CELL = """
import runpy
_auditing = runpy.run_path({file!r})
_auditing["note_figures"]()
_rerunning = runpy.run_path({file!r}.replace("auditing.py", "rerunning.py"))
"""
LAST_CELL = """
import json, pchlib
_faults = _rerunning["faults"]([each[0] for each in _auditing["shown"]], {cells!r}, globals())
_faults |= _auditing["faults"]({page!r})
assert not _faults, json.dumps(_faults, indent=1, ensure_ascii=False)
print(pchlib.__file__)
"""


def each_of(names):
    cases = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in names]
    return pytest.mark.parametrize("name", cases)


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", *install, ROOT], check=True)
    return folder


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_download_is_clean(site, name):
    notebook = nbformat.read(site / "_sources" / f"{name}.ipynb", 4)
    nbformat.validate(notebook)
    for cell in notebook.cells:
        assert not cell.get("outputs") and ":::" not in cell.source and ".md)" not in cell.source
        if "hide-input" in cell.metadata.get("tags", ()):
            assert cell.metadata.jupyter.source_hidden


def run(notebook, tools, library, folder):
    """The outputs of a notebook that is run by the environment whose programs are in `tools`."""
    nbformat.write(notebook, file := folder / "a.ipynb")
    path = os.pathsep.join([str(tools), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "PYTHONPATH": str(library), "OMP_NUM_THREADS": "1"}
    command = [tools / "jupyter-execute", "--inplace", "--timeout=900", file]
    process = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert process.returncode == 0, re.sub(r"\x1b\[[\d;]*m", "", process.stderr)[-3000:]
    cells = nbformat.read(file, 4).cells
    for solution in (cell for cell in cells if cell.source.startswith("%%solution")):
        folds = [out.data["text/markdown"] for out in solution.outputs]
        shown = "".join(folds)
        assert all(fold.startswith("<details") for fold in folds)
        assert "The solution failed" not in shown and "✗" not in shown, shown
        assert shown.count("✓") >= len(re.findall(r"^check\(", solution.source, re.M)), shown
    outputs = [out for cell in cells for out in cell.get("outputs", ())]
    assert not [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"]
    return outputs


def widgets(outputs):
    """The figures, which unlike a progress bar are followed by a picture."""
    kinds = pairwise(output.get("data", ()) for output in outputs)
    return sum(WIDGET in one and "image/png" in other for one, other in kinds)


@each_of(NOTEBOOKS)
def test_a_download_runs_and_its_live_figures_are_those_of_the_site(site, library, name, tmp_path):
    figures = source(name).count("\nExplorer(")
    page = str(site / f"{name}.html")
    first = FIRST_CELL.format(file=str(ROOT / "tests/book/auditing.py"))
    notebook = nbformat.read(site / "_sources" / f"{name}.ipynb", 4)
    cells = [cell.source for cell in notebook.cells if "\nExplorer(" in f"\n{cell.source}"]
    first, last = map(nbformat.v4.new_code_cell, (first, LAST_CELL.format(page=page, cells=cells)))
    notebook.cells = [first, *notebook.cells, last]
    outputs = run(notebook, Path(sys.executable).parent, library, tmp_path)
    assert str(library) in outputs[-1].text
    assert widgets(outputs) == figures > 0


@each_of([*NOTEBOOKS, "chapters/reference/calculator"])
def test_a_download_runs_with_the_oldest_releases_that_we_allow(site, library, name, tmp_path):
    assert LOWEST.exists(), "run `make .venv/lowest-installed` first"
    notebook = nbformat.read(site / "_sources" / f"{name}.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("import numpy; print(numpy.__file__)"))
    outputs = run(notebook, LOWEST / "bin", library, tmp_path)
    assert str(LOWEST) in outputs[-1].text
    assert widgets(outputs) == source(name).count("\nExplorer(")
