"""A link to a figure or a term shows it in place: to a mouse, a keyboard and a finger."""

import re

import pytest
from playwright.sync_api import expect

from _ext.site.terms import pattern_for
from tests.book.driving import NOTEBOOKS, serious_faults, source, visit

CHAPTER = "chapters/index.html"
TERM = re.compile(r'<a class="[^"]*pch-term[^"]*" href="[^"]*glossary.html#term-([^"]+)">([^<]+)<')
ELSEWHERE = "article p > a[href*='.html#fig-']:visible"


def terms_on(site, page):
    return TERM.findall((site / f"{page}.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("term", "lesson", "text", "found"),
    [
        ("level", "08", "The points level off, below the level of the rest.", ["level"]),
        ("level", "04", "They seem to level off. A thin level strip.", []),
        ("level", "16", "The level solves (16.9).", []),
        ("overlap", "14", "Two wedges overlap, in terms of their overlaps.", ["overlaps"]),
        ("overlap", "14", "overlap", ["overlap"]),
        ("tilt", "14", "Ellipses are tilted, and the lines tilt.", []),
        ("tilt", "14", "A plain tilt.", ["tilt"]),
        ("scaling law", "10", "No axis product and no scaling law.", []),
        ("true error", "03", "True\nerrors, not untrue error.", ["True\nerrors"]),
        ("hoeffding's inequality", "02", "By Hoeffding’s inequality.", ["Hoeffding’s inequality"]),
        ("margin", "02", "A new term of one word, such as margin.", []),
    ],
)
def test_a_term_is_found_only_in_the_glossarys_sense(term, lesson, text, found):
    pattern = pattern_for(term, lesson)
    assert (pattern.findall(text) if pattern else []) == found


def test_each_term_is_linked_somewhere_and_at_most_once_in_a_page(site):
    pages = [[anchor for anchor, _ in terms_on(site, page)] for page in NOTEBOOKS]
    assert all(len(set(anchors)) == len(anchors) >= 3 for anchors in pages)
    glossary = (site / "chapters/reference/glossary.html").read_text(encoding="utf-8")
    assert set().union(*pages) == set(re.findall(r'<dt id="term-([^"]+)"', glossary))


def test_each_figure_and_term_has_a_preview(site):
    figures = [
        n for page in NOTEBOOKS for n in re.findall(r"\*\*Figure (\w+\.\d+)\.", source(page))
    ]
    for number in figures:
        script = site / f"_static/statements/fig-{number.lower().replace('.', '-')}.js"
        assert "<svg" in script.read_text() and f"Figure {number}." in script.read_text()
    for anchor, _ in {term for page in NOTEBOOKS for term in terms_on(site, page)}:
        assert (site / f"_static/statements/term-{anchor}.js").exists()


def test_a_pointer_and_the_keyboard_see_a_figure_and_a_meaning(browser, site):
    with visit(browser, site / CHAPTER) as page:
        assert not [file for file in page.files if "/statements/" in file]
        peek, link = page.get_by_role("tooltip"), page.locator(ELSEWHERE).first
        link.hover()
        expect(peek).to_contain_text(f"{' '.join(link.inner_text().split())}.")
        expect(peek.locator("> div > svg:visible")).to_be_in_viewport(ratio=1)
        assert serious_faults(page, "#pch-peek") == []

        page.mouse.move(0, 0)
        expect(peek).to_be_hidden()
        page.keyboard.press("Shift")
        page.locator("a.pch-term[href$='#term-Training-error']").focus()
        expect(peek).to_contain_text("mean loss on the training examples")
        assert page.problems == []
        page.keyboard.press("Enter")
        page.wait_for_url("**/glossary.html#term-Training-error")


def test_a_first_tap_shows_and_a_second_follows(browser, site):
    with visit(browser, site / CHAPTER, width=375, has_touch=True, is_mobile=True) as page:
        peek, term = page.get_by_role("tooltip"), page.locator("a.pch-term").first
        term.tap()
        expect(peek).to_be_in_viewport(ratio=1)
        page.touchscreen.tap(2, 400)
        expect(peek).to_be_hidden()

        link = page.locator(ELSEWHERE).first
        target = link.evaluate("(link) => link.href")
        link.tap()
        expect(peek.locator("> div > svg:visible")).to_be_in_viewport(ratio=1)
        expect(peek.get_by_role("link")).to_have_attribute("href", target)
        assert page.url.endswith(CHAPTER)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        link.tap()
        page.wait_for_url(target)
