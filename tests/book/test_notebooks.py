"""The readers' notebooks, as files: every link, what is left out, and the reader's own changes."""

import posixpath
import re
import zipfile
from itertools import pairwise

import nbformat
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

import pchlib
from _ext.notebooks.__main__ import main
from _ext.notebooks.book import make_book, notebook_path
from _ext.notebooks.folder import write_notebooks
from pchlabs.sources.reading import read_lab
from tests.book.driving import NOTEBOOKS, PAGES, ROOT, source

MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
LABS = [page for page in PAGES if "/labs/lab-" in page]
HEADER = "---\nkernelspec: {display_name: Python 3, language: python, name: python3}\n---\n\n"


@pytest.fixture(scope="module")
def book():
    return make_book(ROOT)


@pytest.fixture(scope="module")
def notebooks(book):
    return {file: nbformat.reads(text, 4) for file, text in book.files.items()}


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def inline_tokens(text):
    return [child for token in MARKDOWN.parse(text) for child in token.children or ()]


def local_links(text):
    links = (token.attrs["href"] for token in inline_tokens(text) if token.type == "link_open")
    return [link for link in links if ":" not in link]


def small_book(folder, **pages):
    """The first page is the root."""
    (folder / "chapters").mkdir(exist_ok=True)
    for name, text in pages.items():
        (folder / f"chapters/{name}.md").write_text(f"{HEADER}# {name}\n\n{text}\n")
    root, *others = (f"chapters/{name}" for name in pages)
    chapters = ", ".join(f"{{file: {file}}}" for file in others)
    (folder / "_toc.yml").write_text(
        f"root: {root}\nparts: [{{caption: All, chapters: [{chapters}]}}]\n"
    )
    return folder


def test_every_link_lands_on_what_it_names(book, notebooks):
    assert not book.broken_links
    for file, notebook in notebooks.items():
        for link in local_links(prose(notebook)):
            path, _, fragment = link.partition("#")
            if not path:
                assert prose(notebook).count(f'<div id="{fragment}">') == 1, (file, link)
                continue
            target = notebooks[posixpath.normpath(posixpath.join(posixpath.dirname(file), path))]
            if fragment:
                (cell,) = (cell for cell in target.cells if f"cell-id={cell.id}" == fragment)
                if number := re.fullmatch(r"eq-(.+)", cell.id):
                    assert rf"\tag{{{number[1].replace('-', '.')}}}" in cell.source.lower()


@pytest.mark.parametrize("page", [page for page in PAGES if page not in LABS])
def test_a_notebook_keeps_the_links_and_equation_numbers_of_its_source(notebooks, page):
    text = prose(notebooks[notebook_path(page)])
    assert len(local_links(text)) > len(re.findall(r"\]\((?:#|[\w./-]+\.md)", source(page)))
    assert re.findall(r"\\tag\{.*?\}", text) == re.findall(r"\\tag\{.*?\}", source(page))


def test_the_notebooks_are_plain_markdown_and_code(notebooks):
    for file, notebook in notebooks.items():
        nbformat.validate(notebook)
        text = prose(notebook)
        assert not re.search(r":::|```\{|\{\w+\}`|:\w+:`|^\(\S+\)=$|^\.\. ", text, re.M), file
        assert text.count("$$") == 2 * text.count(r"\begin{equation*}"), file
        for cell in notebook.cells:
            assert not cell.get("outputs") and "remove-cell" not in cell.metadata.get("tags", ())
            assert cell.source.count("<details") == cell.source.count("</details>")


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_a_chapter_says_how_to_start_and_folds_its_solutions(notebooks, page):
    notebook = notebooks[notebook_path(page)]
    assert "Run All Cells" in notebook.cells[0].source
    assert ("scikit-learn" in notebook.cells[0].source) == ("sklearn" in nbformat.writes(notebook))
    assert prose(notebook).count("<details") == source(page).count("{dropdown}")
    for cell, following in pairwise(notebook.cells):
        code = re.findall(r"<details.*?```python\n(.*?)\n```", cell.source, re.S)
        assert following.source.startswith("%%solution") == bool(code)
        if code:
            assert following.source.endswith(code[0]) and following.metadata.jupyter.source_hidden
    assert "reference/glossary.ipynb" in notebook.cells[-1].source


@pytest.mark.parametrize("page", LABS)
def test_a_lab_is_the_blank_student_version(book, notebooks, page):
    blank = read_lab(posixpath.basename(page), source(page)).notebook()
    assert notebooks[notebook_path(page)].cells == blank.cells
    assert not re.search("BEGIN SOLUTION|def expect_", book.files[notebook_path(page)])


def test_the_library_has_a_cell_for_each_public_name(notebooks):
    cells = {cell.id: cell.source for each in notebooks.values() for cell in each.cells}
    for name in pchlib.bounds.__all__:
        assert f"`bounds.{name}`" in cells[f"pchlib-bounds-{name}"]
    assert "[log_growth](#pchlib-bounds-log_growth)" in cells["pchlib-bounds-vapnik"]
    assert "```python\n>>> vapnik(v=50)" in cells["pchlib-bounds-vapnik"]
    assert "sample_size(epsilon, delta" in cells["pchlib-Tail-sample_size"]


def test_the_librarys_page_has_no_restructured_text_left(notebooks):
    text = prose(notebooks["reference/api.ipynb"])
    page = re.sub(r"```.*?```|\$\$.*?\$\$", "", text, flags=re.S)
    assert not re.findall(r"^(?:[=+~-]{4}|:\w| +\S|>>>).*|.*(?:::$|``|`_\b)", page, re.M)
    row = "<td><code>fill_between</code></td>\n<td><code>(x, low, high)</code></td>"
    assert row in MARKDOWN.render(text)


def test_a_citation_reads_as_on_the_site_and_links_to_its_entry(notebooks):
    link = "([1989](reference/bibliography.ipynb#cell-id=cite-baum1989))"
    assert f"as Baum and Haussler {link} report" in prose(notebooks["02-known-results.ipynb"])
    entries = {cell.id: cell.source for cell in notebooks["reference/bibliography.ipynb"].cells}
    assert entries["cite-baum1989"].startswith("- E. Baum and D. Haussler (1989). What size net")


def test_a_bare_mention_is_linked_in_prose_and_nowhere_else(tmp_path):
    one = "By (7) of (1995), not $f (7)$ or `(7)`.\n\n## Of (7)\n\nSee [(7)](#eq-7)."
    book = make_book(small_book(tmp_path, one=one, two="$$\nx = 1 \\tag{7}\n$$"))
    text, link = prose(nbformat.reads(book.files["one.ipynb"], 4)), "[(7)](two.ipynb#cell-id=eq-7)"
    assert f"By {link} of (1995), not $f (7)$ or `(7)`." in text
    assert "## Of (7)\n" in text and f"See {link}." in text


def test_figures_terms_and_boxed_equations_can_be_linked(tmp_path):
    one = "See [a](#fig-2-1), [b](#eq-7), {term}`clump`, [c](#nowhere) and `[d](#code)`."
    two = (
        "As [here](#fig-2-1).\n\n```{code-cell}\ndraw()\n```\n\n**Figure 2.1.** A curve.\n\n"
        ":::{admonition} Lemma\nIf $a >\nb$:\n\n$$\nx\n= 1 \\tag{7}\n$$\n:::\n\n"
        ":::{glossary}\nClump\n  An island.\n:::"
    )
    book = make_book(small_book(tmp_path, one=one, two=two))
    first, second = (nbformat.reads(text, 4) for text in book.files.values())
    assert book.broken_links == ["one: #nowhere"]
    assert (
        "See [a](two.ipynb#cell-id=fig-2-1), [b](two.ipynb#cell-id=eq-7), "
        "[clump](two.ipynb#cell-id=term-clump), c and `[d](#code)`."
    ) in prose(first)
    cells = {cell.id: cell.source for cell in second.cells}
    assert cells["fig-2-1"] == "draw()" and cells["two"].endswith('<div id="fig-2-1"></div>')
    assert cells["term-clump"].strip() == "### Clump\n\nAn island."
    assert "> If $a > b$:" in cells["eq-7"] and r"x = 1 \tag{7} \end{equation*} $$" in cells["eq-7"]


def test_the_install_line_names_the_repository_only_when_it_is_known(tmp_path, monkeypatch):
    small_book(tmp_path, one="```{code-cell}\nimport pchlib\n```")
    monkeypatch.setenv("GITHUB_REPOSITORY", "")
    monkeypatch.setenv("PCH_REPO_URL", "")
    unknown = make_book(tmp_path).files["one.ipynb"]
    assert "%pip install FOLDER" in unknown and "http" not in unknown
    monkeypatch.setenv("PCH_REPO_URL", "git@gitlab.com:g/sub/r.git")
    assert "%pip install git+https://gitlab.com/g/sub/r`" in make_book(tmp_path).files["one.ipynb"]


def test_running_again_refreshes_all_but_what_the_reader_changed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(small_book(tmp_path, one="Old.", two="Old."))
    one, two = tmp_path / "notebooks/one.ipynb", tmp_path / "notebooks/two.ipynb"
    main()
    two.write_text(mine := two.read_text().replace("Old.", "My notes."))
    one.write_text(one.read_text().replace('"Python 3"', '"Python 3 (ipykernel)"'))
    small_book(tmp_path, one="New.", two="New.")
    for _ in range(2):
        main()
        assert "New." in one.read_text() and two.read_text() == mine
        told = capsys.readouterr().out
        assert "notebooks/two.ipynb" in told and "one.ipynb" not in told and "delete" in told
    two.unlink()
    main()
    assert "New." in two.read_text() and "delete" not in capsys.readouterr().out


def test_a_file_that_was_there_first_is_the_readers(tmp_path):
    (tmp_path / "a.ipynb").write_bytes(b"\xff")
    assert write_notebooks({"a.ipynb": "{}"}, tmp_path) == [tmp_path / "a.ipynb"]
    assert (tmp_path / "a.ipynb").read_bytes() == b"\xff"


def test_outside_a_checkout_the_command_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=r"_toc\.yml"):
        main()
    assert not list(tmp_path.iterdir())


def test_the_downloads_are_the_same_notebooks(site, book):
    def without_address(text):
        return re.sub(r"Run `%pip install .*", "", text)

    with zipfile.ZipFile(site / "_sources/notebooks.zip") as archive:
        for page in [*NOTEBOOKS, *LABS]:
            download = (site / f"_sources/{page}.ipynb").read_text(encoding="utf-8")
            assert download == archive.read(f"notebooks/{notebook_path(page)}").decode()
            assert without_address(download) == without_address(book.files[notebook_path(page)])
