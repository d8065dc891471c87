"""The Sphinx extension, on a book of one page with its own copy of the library."""

import shutil

from tests.book.driving import ROOT, build

PAGE = """---
jupytext:
  text_representation: {{extension: .md, format_name: myst}}
kernelspec: {{display_name: Python 3, language: python, name: python3}}
---

# A page

```{{code-cell}} ipython3
{code}
```
"""


def small_book(folder, code):
    shutil.copy(ROOT / "_config.yml", folder)
    for room in ("pchlib", "pchlabs", "_ext"):
        shutil.copytree(ROOT / room, folder / room, ignore=shutil.ignore_patterns("*.pyc"))
    (folder / "_toc.yml").write_text("format: jb-book\nroot: page\n")
    (folder / "page.md").write_text(PAGE.format(code=code))
    return {"PYTHONPATH": str(folder), "PCH_REPO_URL": "", "GITHUB_REPOSITORY": ""}


def test_a_rebuild_follows_each_change_and_runs_code_only_if_it_must(tmp_path):
    # The page never names the module, so only what its kernel imports can tell.
    code = "__import__('pchlib.' + 'bounds').bounds.vapnik_rule(50, 0.1)"
    env = small_book(tmp_path, f"open('runs', 'a').write('x')\n{code}")
    download = tmp_path / "_build/html/_sources/page.ipynb"

    def rebuilt():
        result = build(tmp_path, **env)
        assert result.returncode == 0, result.stdout[-2000:]
        return (tmp_path / "_build/html/page.html").read_text(), (tmp_path / "runs").read_text()

    def change(file, old, new):
        (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new, 1))

    page, runs = rebuilt()
    assert "201573." in page and "mybinder.org" not in page and runs == "x"

    change("_ext/assets/book.css", "", "p { color: teal; }")
    change("pchlib/rare.py", "", "# Not imported.\n")
    env["PCH_REPO_URL"] = "https://github.com/o/r.git"
    page, runs = rebuilt()
    assert runs == "x" and "teal" in (tmp_path / "_build/html/_static/book.css").read_text()
    assert "mybinder.org/v2/gh/o/r/main?urlpath=lab/tree/notebooks/page.ipynb" in page
    assert "colab.research.google.com/github/o/r/blob/colab/page.ipynb" in page
    assert "git+https://github.com/o/r" in download.read_text()

    change("page.md", "# A page", "# A page\n\nNew words.")
    env["PCH_REPO_URL"] = "https://gitlab.com/o/r"
    page, runs = rebuilt()
    assert "mybinder.org/v2/gl/" in page and "colab.research" not in page
    assert "New words." in page and "201573." in page and runs == "x"
    assert "New words." in download.read_text()

    change("pchlib/bounds/classical.py", "plain(9.2 *", "plain(92 *")
    page, runs = rebuilt()
    assert "2015732." in page and runs == "xx"


def test_the_pdf_takes_a_wiped_progress_bar_and_keeps_a_line_break(tmp_path):
    code = "from pchlib.planning._pool import Job, run\n_ = run([Job(lambda: print('Done'), 1)], 1)"
    env = small_book(tmp_path, code)
    with (tmp_path / "page.md").open("a") as page:
        page.write("\n| Both |\n|---|\n| 1.00<br>4,520 |\n")
    result = build(tmp_path, "--builder", "latex", **env)
    assert result.returncode == 0, result.stdout[-2000:]
    assert r"1.00\newline 4,520" in (tmp_path / "_build/latex/book.tex").read_text()


def test_a_figure_that_fails_at_one_slider_state_fails_the_build(tmp_path):
    code = """from pchlib.book import Explorer, Slider
def setup(fig):
    return {"level": fig.add_subplot(xlim=(0, 1), ylim=(0, 1)).axhline()}
Explorer(setup, lambda a: {"level": 1 / a}, alt="A line.", a=Slider("a", [0, 1, 2]))"""
    result = build(tmp_path, **small_book(tmp_path, code))
    assert result.returncode != 0 and "ZeroDivisionError" in result.stdout
