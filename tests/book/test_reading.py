"""Following, peeking, tabbing and printing, in a real browser."""

import html
import io
import re

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from tests.book.driving import ROOT, SETTLE, serious_faults, visit

BUNDLES = "chapters/06-bundles.html"
LAYOUT_SHIFT = """new Promise((done) => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({type: 'layout-shift', buffered: true});
    done(observer.takeRecords().filter((shift) => shift.startTime > window.since)
        .reduce((sum, shift) => sum + shift.value, 0));
})"""

EMPTY_BOXES = """[...document.querySelectorAll('.cell_input')].filter((box) => {
    const code = box.querySelector('pre');
    return box.getClientRects().length > code.getClientRects().length;
}).map((box) => box.textContent.slice(0, 40))"""


@pytest.fixture(scope="module")
def desk(browser, site):
    with visit(browser, site / BUNDLES, suffix="#eq-31", color_scheme="dark") as page:
        yield page


def pixels(shown, **options):
    return imread(io.BytesIO(shown.screenshot(**options)))[..., :3]


def test_a_link_lands_on_its_equation_and_the_page_stays_still(desk):
    expect(desk.locator("#eq-31")).to_be_in_viewport(ratio=1)
    desk.evaluate("window.since = performance.now()")
    for _ in range(8):
        desk.evaluate("scrollBy(0, -700)")
        desk.wait_for_timeout(150)
        desk.evaluate(SETTLE)
    assert desk.evaluate(LAYOUT_SHIFT) < 0.02


def test_hovering_shows_an_equation_from_another_chapter(desk, site):
    link = desk.locator("article p > a[href='04-poisson-clumping.html#eq-13']:visible").first
    link.hover()
    peek = desk.get_by_role("tooltip")
    expect(peek).to_be_in_viewport(ratio=1)
    expect(peek.locator(".pch-number")).to_have_text("(13)")
    original = (site / "chapters/04-poisson-clumping.html").read_text(encoding="utf-8")
    equation = original.partition('id="eq-13">')[2].partition("</div>")[0]
    assert peek.text_content() == html.unescape(re.sub(r"<[^<>]*>", "", equation))

    peek.hover()
    desk.wait_for_timeout(500)
    expect(peek).to_be_visible()
    assert serious_faults(desk, "#pch-peek") == []
    desk.mouse.move(0, 0)
    expect(peek).to_be_hidden()
    assert desk.problems == []


@pytest.mark.parametrize(("anchor", "words"), [("eq-31", "(31)"), ("lemma-3", "Lemma 3")])
def test_focusing_shows_a_statement_until_escape(desk, anchor, words):
    link = desk.locator(f"article p > a[href='#{anchor}']:visible").first
    desk.keyboard.press("Shift")
    link.focus()
    expect(desk.get_by_role("tooltip")).to_contain_text(words)
    expect(link).to_have_attribute("aria-describedby", "pch-peek")
    desk.keyboard.press("Escape")
    expect(desk.get_by_role("tooltip")).to_be_hidden()


def test_an_equation_in_a_dark_theorem_box_has_the_boxs_own_colour(desk):
    box = desk.locator("#lemma-3").evaluate("(box) => getComputedStyle(box).backgroundColor")
    colour = np.array(box[4:-1].split(","), dtype=float) / 255
    behind = pixels(desk.locator("#lemma-3 div.math"))[2]
    assert np.abs(behind - colour).max() < 0.01


@pytest.mark.parametrize(
    "button", [".primary-toggle", ".dropdown-download-buttons > button", ".btn-fullscreen-button"]
)
def test_a_button_shows_a_focus_ring(desk, button):
    button = desk.locator(f".bd-header-article {button}")
    desk.keyboard.press("Shift")
    button.focus()
    expect(button).to_have_css("outline-style", "solid")
    expect(button).to_have_css("outline-width", "3px")


def test_the_dark_theme_prints_dark_on_white_with_nothing_over_it(desk):
    desk.evaluate("document.getElementById('pst-back-to-top').style.display = 'block'")
    paragraph = desk.locator("#two-nets-at-a-time > p").first
    desk.emulate_media(media="print")
    expect(desk.locator("html")).to_have_attribute("data-theme", "light")
    expect(desk.locator("#pst-back-to-top")).to_be_hidden()
    ink = pixels(paragraph, animations="disabled").mean(axis=2)
    assert np.median(ink) > 0.99 and ink.min() < 0.25
    desk.emulate_media(media="screen")
    expect(desk.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_first_answer_box_of_chapter_12_is_a_few_keys_away(browser, site):
    with visit(browser, site / "chapters/12-since-1995.html") as page:
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        for _ in range(10):
            page.keyboard.press("Tab")
            if page.locator(".pch-answer input:focus").count():
                return
        pytest.fail("ten presses from the exercises' heading reached no answer box")


def test_on_a_phone_the_drawer_closes_and_a_wide_table_says_so(browser, site):
    errata = site / "chapters/reference/errata.html"
    with visit(browser, errata, width=320, has_touch=True) as page:
        page.locator("button.secondary-toggle").tap()
        page.locator("dialog[open] a[href='#misprints']").tap()
        expect(page.locator("dialog[open]")).to_have_count(0)
        expect(page.locator("#misprints > h2")).to_be_in_viewport()

        table = page.locator("#misprints .pst-scrollable-table-container").first
        cue = "(box) => getComputedStyle(box, '::before').content"
        assert "more" in table.evaluate(cue)
        table.evaluate("(box) => box.scrollBy(1000, 0)")
        expect(table).not_to_have_attribute("data-more", "")
        expect(table.get_by_text("It should be")).to_be_in_viewport(ratio=1)


def test_mathematics_needs_no_script(browser, site):
    with visit(
        browser, site / "chapters/reference/notation.html", java_script_enabled=False
    ) as page:
        assert page.locator("article mjx-math").first.bounding_box()["width"] > 5
        assert "\\(" not in page.locator("article").inner_text()


def test_a_source_page_shows_its_longest_line_whole_on_a_phone(browser, site):
    with visit(browser, site / "_modules/pchlib/tails.html", width=320) as page:
        code = page.locator("article pre")
        assert max(map(len, code.inner_text().split("\n"))) > 90
        assert code.evaluate("(pre) => pre.scrollWidth <= pre.clientWidth")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        left = "(line) => [...line.getClientRects()].map((piece) => piece.left)"
        first, *later = code.locator(".sd", has_text="The natural log of the claimed").evaluate(
            left
        )
        assert later and min(later) > first
        shown = code.text_content().replace("[docs]", "").split("\n")
        lines = (ROOT / "pchlib/tails.py").read_text(encoding="utf-8").split("\n")
        assert list(filter(None, shown)) == list(filter(None, lines))


def test_a_page_break_never_parts_a_box_from_its_code(browser, site):
    """Columns stand in for sheets of paper, since a script can see where they break."""
    with visit(browser, site / "chapters/16-the-trained-net.html", width=718) as page:
        page.emulate_media(media="print")
        for height in (700, 850, 1000):
            sheets = f"columns: 700px auto; column-fill: auto; height: {height}px"
            page.locator("article").evaluate("(text, css) => (text.style = css)", sheets)
            assert page.evaluate(EMPTY_BOXES) == []


def test_paper_gets_what_was_unfolded_and_no_empty_box(desk):
    folds = desk.locator("article details.hide")
    folds.first.evaluate("(fold) => (fold.open = true)")
    desk.emulate_media(media="print")
    expect(desk.locator("article details:visible")).to_have_count(1)
    expect(folds.first.locator("pre")).to_be_visible()
    expect(folds.first.locator("summary")).to_be_hidden()
    desk.emulate_media(media="screen")
