"""The lecture decks, and the figures' own pages."""

import re
import shutil
from pathlib import PurePath
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from _ext.slides.pieces import pieces_of
from tests.book.driving import LESSONS, ROOT, build, source, visit
from tests.book.test_build import small_book

DECKS = [PurePath(page).name for page in LESSONS]
# Each slide in turn, with its controls at the start and at both ends, as a readout may grow.
MISFITS = """async () => {
    const faults = [];
    const pause = () => new Promise((done) => setTimeout(done, 10));
    const PARTS = 'h1, h2, p, li, table, pre, mjx-math, .pch-number, .pch-control, figcaption';
    for (const [at, slide] of Reveal.getSlides().entries()) {
        Reveal.slide(at);
        const title = slide.querySelector('h1, h2').textContent;
        const fault = (what) => faults.push(`${title}: ${what}`);
        const look = () => {
            for (const part of slide.querySelectorAll(PARTS)) {
                const { left, top, right, bottom } = part.getBoundingClientRect();
                const isOutside = left < 0 || top < 0 || right > 1240 || bottom > 720;
                const room = part.closest('.pch-formula')?.getBoundingClientRect().right;
                if (isOutside || right > room) fault(`${part.localName} overflows`);
            }
            const picture = slide.querySelector('.pch-wide');
            if (picture?.getBoundingClientRect().height < 340) fault('the picture is small');
        };
        look();
        const figure = slide.querySelector('.pch-explorer');
        if (!figure) continue;
        figure.querySelector('.pch-controls').dispatchEvent(new Event('focusin'));
        while (!figure.dataset.ready && !figure.querySelector('input').disabled) await pause();
        const drawn = [];
        for (const end of ['min', 'max']) {
            for (const each of figure.querySelectorAll('[type=range]')) each.value = each[end];
            figure.dispatchEvent(new Event('input'));
            while (figure.ariaBusy === 'true') await pause();
            look();
            drawn.push(figure.querySelector('.pch-wide').innerHTML);
        }
        if (drawn[0] === drawn[1]) fault('the sliders move nothing');
    }
    return faults;
}"""
SLIDE = "Reveal.getIndices().h"


def projected(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.wait_for_function("Reveal.isReady()")
    page.evaluate("Reveal.layout()")
    return page


@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_is_a_lecture_with_notes_on_every_slide(deck):
    slides = re.split(r"^##? ", source(f"slides/{deck}"), flags=re.M)[1:]
    assert 15 <= len(slides) <= 25
    assert [slide.partition("\n")[0] for slide in slides if "\n% " not in slide] == []


@pytest.mark.parametrize("page", LESSONS)
def test_a_deck_is_linked_from_its_chapter_and_the_syllabus(site, page):
    link = f'/slides/{PurePath(page).name}.html"'
    for linking in (page, "chapters/reference/instructors"):
        assert link in (site / f"{linking}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("deck", DECKS)
def test_every_slide_fits_and_moves_with_no_network(browser, site, deck):
    with visit(browser, site / f"slides/{deck}.html") as page:
        assert projected(page).evaluate(MISFITS) == []
        assert page.locator("figure").count() == source(f"slides/{deck}").count("{book-figure}")
        assert not re.findall(r"\\[(\[a-zA-Z]|:::|\*\*", page.locator(".slides").text_content())
        assert page.problems == []


def test_a_clicker_turns_the_slide_and_leaves_a_touched_slider_alone(browser, site):
    with visit(browser, site / "slides/04-poisson-clumping.html") as page:
        projected(page).keyboard.press("PageDown")
        slider = page.locator("#fig-4-1 [type=range]").first
        for key, slide in (("PageDown", 2), ("PageUp", 0)):
            page.evaluate("Reveal.slide(1)")
            slider.click()
            page.keyboard.press("ArrowRight")
            assert page.evaluate(SLIDE) == 1
            value = slider.input_value()
            page.keyboard.press(key)
            assert (page.evaluate(SLIDE), slider.input_value()) == (slide, value)


def test_the_speaker_sees_the_notes_and_the_class_does_not(browser, site):
    with visit(browser, site / "slides/tails.html") as page:
        with page.expect_popup() as speaker:
            projected(page).keyboard.press("s")
        page.keyboard.press("PageDown")
        expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("Play it")
        expect(page.get_by_text("Play it")).to_be_hidden()


def test_a_deck_prints_a_page_for_each_slide(browser, site):
    with visit(browser, site / "slides/tails.html") as page:
        slides = projected(page).evaluate("Reveal.getTotalSlides()")
        page.get_by_role("link", name="Print", exact=True).click()
        expect(page.locator(".pdf-page")).to_have_count(slides)
        assert page.locator(".pch-wide").first.bounding_box()["height"] > 340
        pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == slides


def test_a_figure_goes_alone_with_its_settings_and_saves_as_svg(browser, site):
    with visit(browser, site / "chapters/primers/tails.html", suffix="#fig-a-1") as page:
        figure = page.locator("#fig-a-1[data-ready]")
        start = figure.locator(".pch-readout").text_content()
        figure.get_by_role("slider").first.fill("3")
        readout = figure.locator(".pch-readout").text_content()
        assert readout != start
        figure.get_by_role("link", name="Show alone").click()
        page.wait_for_url("**/figures/fig-a-1.html?*")
        expect(figure.locator(".pch-readout")).to_have_text(readout)
        expect(figure).to_be_in_viewport(ratio=1)
        samples = figure.locator(".pch-value").first.text_content()
        curve = figure.locator(".pch-wide [data-name] path").first.get_attribute("d")
        with page.expect_download() as saving:
            figure.get_by_role("button", name="Save SVG").click()
        assert saving.value.suggested_filename == "fig-a-1.svg"
        svg = saving.value.path().read_text(encoding="utf-8")
        assert page.problems == []
    assert f": {samples};" in "".join(ElementTree.fromstring(svg).itertext())
    assert curve in svg and "var(" not in svg
    assert set(re.findall(r'(?:href="|url\()#([\w-]+)', svg)) <= set(
        re.findall(r' id="(.*?)"', svg)
    )


def test_figures_of_two_pages_share_no_id_and_keep_their_links():
    def figure(number):
        return (
            f'<figure class="pch-explorer" id="fig-{number}" data-src="../../_figures/a.js">'
            '<path id="pch1_0"/><use href="#pch1_0"/><figcaption><a href="#eq-1">(1)</a>'
            '<a href="../b.html#eq-2">(2)</a></figcaption></figure>'
        )

    first, second = (pieces_of("c/p/a", figure(n))[f"fig-{n}"] for n in ("a-1", "b-1"))
    ids = re.findall(r' id="(.*?)"', first.html + second.html)
    assert len(set(ids)) == 4 and f'href="#{ids[1]}"' in first.html
    assert 'data-src="../_figures/a.js"' in first.html
    assert re.findall(r'href="(.*?)"', first.caption) == ["../c/p/a.html#eq-1", "../c/b.html#eq-2"]


@pytest.mark.slow
def test_a_new_deck_is_linked_and_fails_at_each_line_that_names_what_the_book_lacks(tmp_path):
    env = small_book(tmp_path, "")
    (tmp_path / "page.md").write_text("# A page\n\n$$\nx = 1 \\tag{1.1}\n$$\n")
    assert build(tmp_path, **env).returncode == 0
    (tmp_path / "slides").mkdir()
    shutil.copy(ROOT / "slides/index.md", tmp_path / "slides")
    (tmp_path / "slides/page.md").write_text(
        "# A deck\n\n:::{book-equation} 1.1\n:::\n\n:::{book-equation} 1.2\n:::\n\n"
        ":::{book-figure} 1.1\n:::\n\nBy (1.1) and $f = (1.4)$.\n\n% See Figure 1.3.\n"
    )
    # A second build, with nothing changed, must not forget.
    for _ in range(2):
        result = build(tmp_path, **env)
        assert result.returncode != 0
        assert set(re.findall(r"page\.md:(\d+):", result.stdout)) == {"6", "9", "14"}
    assert 'href="slides/page.html"' in (tmp_path / "_build/html/page.html").read_text()
