"""What a reader does in JupyterLab, on one real server."""

import re
import shutil

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from pchlib import bounds
from tests.book import jupyterlab
from tests.book.driving import ROOT, source
from tests.book.jupyterlab import FRONT, open_notebook, run_all

CHAPTER = "chapters/02-known-results"
# While a notebook loads, jupyterlab-myst keeps replacing its links, even between a mouse's press
# and release. This finds a link that JupyterLab has taken over, and clicks it in the same step.
CLICK_AT_ONCE = """(href) => {
    const link = document.querySelector(`.myst a[href*='/files/'][href$='${href}']`);
    link?.click();
    return link !== null;
}"""


@pytest.fixture(autouse=True)
def patience():
    """JupyterLab follows a link only once it has drawn every cell above the target."""
    expect.set_options(timeout=120_000)
    yield
    expect.set_options(timeout=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def address(folder):
    with jupyterlab.server(folder) as address:
        yield address


def in_front(page):
    panel = page.evaluate(f"{FRONT}.id")
    return page.locator(f"[id='{panel}'] .jp-Notebook")


def follow(page, href, file):
    """Click the first link to `href`, and wait until `file` is in front."""
    # JupyterLab puts a query of its own between a link's file and its fragment.
    link = f"a[href$='{href}']" if "#" in href else f"a[href*='{href}']:not([href*='#'])"
    target = in_front(page).locator(f"{link}:visible").first
    target.click()
    try:
        page.wait_for_function(
            f"{FRONT}?.context?.path === 'notebooks/{file}.ipynb'", timeout=30_000
        )
    except PlaywrightTimeout:  # JupyterLab may scroll between the button's press and its release.
        target.click()
    wait_for_notebook(page, file)


def wait_for_notebook(page, file):
    page.wait_for_function(f"{FRONT}?.context?.path === 'notebooks/{file}.ipynb'")
    page.evaluate(f"{FRONT}.context.ready")


def cell_on_screen(page, cell_id):
    """Wait until the cell with this id has been scrolled into view."""
    index = page.evaluate(f"{FRONT}.content.widgets.findIndex((c) => c.model.id === '{cell_id}')")
    cell = in_front(page).locator(f".jp-Cell[data-windowed-list-index='{index}']")
    expect(cell).to_be_in_viewport(ratio=0.5)
    return cell


def expect_figures(page, name):
    figures = in_front(page).locator(".jp-OutputArea-output > .widget-vbox")
    expect(figures).to_have_count(source(name).count("\nExplorer("))
    assert not in_front(page).locator("[data-mime-type='application/vnd.jupyter.error']").count()
    return figures


def back_to_chapter_2(page):
    page.locator(".lm-DockPanel-tabBar").get_by_text("02-known-results.ipynb").click()
    wait_for_notebook(page, "02-known-results")


def test_a_reader_runs_all_types_a_value_and_follows_links(browser, address, folder):
    with open_notebook(browser, address("chapters/index")) as page:
        expect(cell_on_screen(page, "how-to-start")).to_contain_text("Run All Cells")
        run_all(page)
        expect(expect_figures(page, "chapters/index").first).to_contain_text("30 times as many")

        follow(page, "02-known-results.ipynb", "02-known-results")
        run_all(page)
        cliff = expect_figures(page, CHAPTER).filter(has_text="The bound falls to 1")
        box = cliff.locator(".widget-hbox", has_text="VC dimension").locator("input[type=text]")
        box.fill("137")
        box.press("Enter")
        needed = bounds.vapnik(137).sample_size(epsilon=0.1, delta=0.05)
        expect(cliff).to_contain_text(f"n = {needed:,}")

        follow(page, "#cell-id=eq-1-2", "01-reliable-generalization")
        expect(cell_on_screen(page, "eq-1-2").locator("mjx-labels mjx-mtd")).to_be_visible()
        back_to_chapter_2(page)
        follow(page, "#cell-id=pchlib-bounds-vapnik", "reference/api")
        expect(cell_on_screen(page, "pchlib-bounds-vapnik")).to_contain_text("vapnik(v, growth=")
        back_to_chapter_2(page)
        in_front(page).locator("a[href='#eq-4']:visible").last.click()
        cell_on_screen(page, "eq-4")

        solution = in_front(page).locator("details", has_text="The paper's condition keeps only")
        expect(solution.locator("pre")).to_be_hidden()
        solution.locator("summary").click()
        expect(solution.locator("pre")).to_be_visible()
        expect(solution.locator("mjx-container").first).to_be_visible()
        printed = in_front(page).locator("details", has_text="What the solution prints").first
        expect(printed.locator("pre").last).to_be_hidden()
        printed.locator("summary").click()
        expect(printed.locator("pre").last).to_be_visible()
        expect(printed).to_contain_text("✓")
        page.evaluate("window.jupyterapp.commands.execute('docmanager:save-all').then(() => 0)")
    for file in (ROOT / "chapters").rglob("*.md"):
        assert (folder / file.relative_to(ROOT)).read_bytes() == file.read_bytes()


def test_jupyterlab_myst_renders_a_notebook_and_follows_its_links(browser, address, folder):
    with jupyterlab.with_myst(folder), open_notebook(browser, address(CHAPTER)) as page:
        wait_for_notebook(page, "02-known-results")
        page.wait_for_function(CLICK_AT_ONCE, arg="#cell-id=eq-1-2")
        wait_for_notebook(page, "01-reliable-generalization")
        cell = cell_on_screen(page, "eq-1-2")
        expect(cell.locator(".myst .katex-display .tag").first).to_contain_text("(1.2)")
        assert not re.search(r"\(\d+\)", cell.locator(".myst").first.inner_text())
        expect(in_front(page).locator("details pre").first).to_be_hidden()


def test_a_renamed_download_runs_alone_and_reopens_with_its_picture(browser, address, folder):
    (folder / "Downloads").mkdir()
    shutil.copy(folder / "notebooks/index.ipynb", folder / "Downloads/mine.ipynb")
    with open_notebook(browser, address("Downloads/mine.ipynb")) as page:
        expect(cell_on_screen(page, "how-to-start")).to_contain_text("need the other")
        run_all(page)
        figure = expect_figures(page, "chapters/index").first
        before = figure.locator("img").get_attribute("src")
        assert figure.locator(".noUi-handle").first.evaluate(jupyterlab.NUDGE, "Home")
        assert figure.locator("img").get_attribute("src") != before
        expect(figure).not_to_contain_text("30 times as many")

        box = figure.locator(".widget-hbox", has_text="tolerance").locator("input[type=text]")
        for typed, complaints in [("abc", 1), ("0,07", 0)]:
            box.fill(typed)
            box.press("Enter")
            expect(figure.get_by_role("alert")).to_have_count(complaints)
        still = page.locator(".pch-still")
        expect(still).to_contain_text("tolerance ε: 0.07")
        expect(still).to_be_hidden()
        last_set = figure.locator("img").evaluate(jupyterlab.PIXELS)
        page.evaluate(f"{FRONT}.context.save()")

    with open_notebook(browser, address("Downloads/mine.ipynb")) as page:
        expect(page.get_by_text("model not found")).to_be_attached()
        expect(page.get_by_text("model not found")).to_be_hidden()
        expect(page.locator(".pch-still")).to_be_visible()
        assert page.locator(".pch-still img").evaluate(jupyterlab.PIXELS) == last_set
        run_all(page)
        expect(expect_figures(page, "chapters/index").first).to_be_visible()
        expect(page.locator(".pch-still")).to_be_hidden()
