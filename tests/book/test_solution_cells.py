"""The cell that runs a solution, in a real kernel."""

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook


def test_a_solution_folds_its_output_in_order_and_leaves_the_readers_names_alone():
    sources = [
        "from pchlib.book import show\nn = 'mine'",
        "%%solution\nn = 7\nprint('first')\nshow('n', n)\nextra = 1\nn + 1",
        "%%solution\nn = n + 1",
        "print(n, 'extra' in globals())",
    ]
    notebook = new_notebook(cells=list(map(new_code_cell, sources)))
    _, (works,), (fails,), (after,) = (c.outputs for c in NotebookClient(notebook).execute().cells)
    inside = works.data["text/markdown"].partition("</summary>")[2]
    assert inside.split() == [
        *("```text", "first", "```"),
        *(r"$\displaystyle", "n", "=", "7$"),
        *("```text", "8", "```", "</details>"),
    ]
    assert "The solution failed" in fails.data["text/markdown"]
    assert "TypeError" in fails.data["text/markdown"]
    assert after.text == "mine False\n"
