"""Colab's notebooks, and the step that publishes them, against a repository on disk."""

import re
import subprocess

import nbformat
import pytest

from _ext.notebooks import colab
from tests.book.driving import ROOT

BRANCH = "https://colab.research.google.com/github/o/r/blob/colab/"


@pytest.fixture(scope="module")
def notebooks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PCH_REPO_URL", "git@github.com:o/r.git")
        patch.chdir(ROOT)
        colab.main(folder)
    files = folder.rglob("*.ipynb")
    return {file.relative_to(folder).as_posix(): nbformat.read(file, 4) for file in files}


def test_each_notebook_first_installs_what_it_imports(notebooks):
    for file, notebook in notebooks.items():
        nbformat.validate(notebook)
        if code := [cell.source for cell in notebook.cells if cell.cell_type == "code"]:
            assert code[0].startswith("%pip install --quiet git+https://github.com/o/r"), file
            assert ("scikit-learn" in code[0]) == ("sklearn" in "".join(code)), file
    assert "scikit-learn" in notebooks["11-your-own-data.ipynb"].cells[1].source


def test_each_link_leads_to_a_published_notebook_and_one_of_its_cells(notebooks):
    ids = {file: {cell.metadata.id for cell in each.cells} for file, each in notebooks.items()}
    followed = 0
    for file, notebook in notebooks.items():
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for link in re.findall(r"\]\((\S*?(?:\.ipynb|#)[^\s)]*)\)", prose):
            address, _, cell = link.partition("#scrollTo=")
            assert not address or address.startswith(BRANCH), (file, link)
            assert cell in {"", *ids[address.removeprefix(BRANCH) or file]}, (file, link)
            followed += 1
    assert followed > 1000


def test_a_solution_is_folded_in_colabs_own_way(notebooks):
    cells = [c for c in notebooks["02-known-results.ipynb"].cells if "%%solution" in c.source]
    assert cells and all(cell.metadata.cellView == "form" for cell in cells)


def test_a_repository_elsewhere_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PCH_REPO_URL", "https://gitlab.com/o/r")
    with pytest.raises(SystemExit, match="only from GitHub"):
        colab.main(tmp_path)


def test_publishing_adds_a_commit_for_each_change_and_touches_nothing_else(tmp_path):
    origin, checkout = tmp_path / "origin.git", tmp_path / "checkout"

    def git(*words, at=checkout):
        return subprocess.check_output(["git", "-C", at, *words], text=True).split()

    def publish():
        command = ["bash", ROOT / ".github/publish-notebooks", "_build/colab"]
        return subprocess.run(command, cwd=checkout).returncode

    git("init", "-q", "--bare", origin, at=tmp_path)
    git("clone", "-q", origin, checkout, at=tmp_path)
    git("config", "user.name", "test")
    git("config", "user.email", "test@example.org")
    (checkout / ".gitignore").write_text("_build/\n")
    git("add", ".")
    git("commit", "-qm", "Start")
    (folder := checkout / "_build/colab/primers").mkdir(parents=True)
    assert publish() != 0 and not git("branch", at=origin)

    (folder / "old.ipynb").write_text("{}")
    (folder.parent / "index.ipynb").write_text("{}")
    assert publish() == publish() == 0
    (folder / "old.ipynb").rename(folder / "new.ipynb")
    assert publish() == 0
    files = git("ls-tree", "-r", "--name-only", "colab", at=origin)
    assert files == ["index.ipynb", "primers/new.ipynb"]
    assert git("rev-list", "--count", "colab", at=origin) == ["2"]
    assert git("status", "--short") == [] and git("ls-files") == [".gitignore"]
