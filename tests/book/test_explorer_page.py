"""A figure's script, on a bare page in a real browser."""

import io
import re

import matplotlib.image
import numpy as np
import pytest
from playwright.sync_api import expect

from pchlib.book import Slider
from tests.book.auditing import share_that_differs
from tests.book.driving import visit
from tests.book.gallery import explorer, parabola, write_page

READY = ".pch-explorer[data-ready]"


@pytest.fixture(scope="module")
def galleries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("galleries")
    fixed = write_page(folder / "fixed.html", explorer(a=2, sign="down"))
    return fixed, write_page(folder / "two.html", explorer(), explorer())


@pytest.fixture(scope="module")
def long_page(tmp_path_factory):
    gap = '<a href="other.html">Away</a><div style="height:5000px"></div>'
    folder = tmp_path_factory.mktemp("long")
    (folder / "other.html").write_text("<p>Another page</p>")
    return write_page(folder / "long.html", parabola(), gap, parabola())


@pytest.mark.parametrize("width", [900, 375])
def test_the_page_redraws_every_kind_of_artist_as_matplotlib_draws_it(browser, galleries, width):
    with visit(browser, galleries[0], width, java_script_enabled=False) as page:
        by_matplotlib = page.get_by_role("img").screenshot()
    with visit(browser, galleries[1], width) as page:
        expect(page.locator(READY)).to_have_count(2)
        first, second = page.locator(".pch-explorer").all()
        at_start, untouched = first.get_by_role("img").screenshot(), second.inner_html()
        first.get_by_role("slider", name="size α").press("ArrowRight")
        first.get_by_role("radio", name="down").check()
        expect(first).to_have_attribute("aria-busy", "false")
        by_script = first.get_by_role("img").screenshot()
        assert first.locator(".pch-readout").inner_text() == "<b>2</b> & -1"
        assert first.locator(".pch-wide text").text_content() == "<ε2"
        # One dot, at x = 6, is off the axes.
        assert first.locator(".pch-wide [data-arrows=dots] path").get_attribute("d").count("M") == 1
        assert first.locator("datalist option").count() == 3
        assert second.inner_html() == untouched
        ids = page.evaluate("[...document.querySelectorAll('[id]')].map((e) => e.id)")
        assert len(set(ids)) == len(ids) and page.problems == []
    assert share_that_differs(at_start, by_matplotlib) > 0.05
    assert share_that_differs(by_script, by_matplotlib) < 0.005


def test_data_loads_as_its_figure_nears_the_screen(browser, long_page):
    with visit(browser, long_page) as page:
        expect(page.locator(READY)).to_have_count(1)
        assert not [file for file in page.files if "long-2.js" in file]
        page.locator(".pch-explorer").last.scroll_into_view_if_needed()
        expect(page.locator(READY)).to_have_count(2)
        assert [file for file in page.files if "long-2.js" in file]


def test_a_figure_whose_data_is_missing_says_so(browser, long_page, tmp_path):
    (tmp_path / "bare.html").write_bytes(long_page.read_bytes())
    with visit(browser, tmp_path / "bare.html") as page:
        expect(page.locator(".pch-readout").first).to_contain_text("didn't load")
        expect(page.get_by_role("slider").first).to_be_disabled()


@pytest.fixture
def two_sliders(tmp_path):
    """Figure 1.1 multiplies x by y, far down a page that has an anchor at its top."""
    sliders = {key: Slider.over(key, 0, 6, start=1, stops=7) for key in "xy"}
    product = parabola(lambda x, y: {"dot": (x, x * y), "readout": f"{x * y:g}"}, **sliders)
    gap = '<div style="height:5000px"></div>'
    file = write_page(tmp_path / "two.html", '<a id="top" href="#top">Top</a>', gap, product, gap)
    file.write_text(file.read_text().replace("<figure ", '<figure id="fig-1-1" '))
    return file


def slide(page, **places):
    for name, place in places.items():
        page.get_by_role("slider", name=name).fill(str(place))


def test_states_with_two_sliders_moved_load_only_once_one_is_touched(browser, two_sliders):
    with visit(browser, two_sliders, suffix="?fig-1-1.y=4#fig-1-1") as page:
        expect(page.locator(f"{READY} .pch-readout")).to_have_text("4")
        assert not [file for file in page.files if "-rest" in file]
        slide(page, x=5)
        expect(page.locator(".pch-readout")).to_have_text("20")
        assert page.problems == []


@pytest.mark.parametrize("fault", ["missing", "of another edition"])
def test_a_setting_that_does_not_load_is_undone_and_can_be_tried_again(browser, two_sliders, fault):
    rest = two_sliders.with_name("two-2-rest.js")
    away = rest.rename(rest.with_suffix(".away"))
    if fault != "missing":
        rest.write_text(away.read_text().replace('version: "', 'version: "0'))
    with visit(browser, two_sliders, suffix="#fig-1-1") as page:
        readout = page.locator(f"{READY} .pch-readout")
        slide(page, x=5)
        expect(readout).to_have_text("5")
        slide(page, y=4)
        expect(readout).to_have_text(re.compile("didn't load.* 5$"))
        expect(page.locator(".pch-value")).to_have_text(["5", "1"])
        away.replace(rest)
        slide(page, y=4)
        expect(readout).to_have_text("20")


def test_no_readout_stands_beside_a_setting_that_is_still_on_its_way(browser, two_sliders):
    with visit(browser, two_sliders, suffix="#fig-1-1") as page:
        held = []
        page.route("**/*-rest.js*", lambda route: held.append(route))
        slide(page, x=5, y=4)
        expect(page.locator("[aria-busy=true] .pch-readout")).to_contain_text("Loading")
        slide(page, y=6)
        held.pop().continue_()
        expect(page.locator("[aria-busy=false] .pch-readout")).to_have_text("30")


def test_a_link_opens_at_its_figure_however_it_was_made(browser, two_sliders):
    allowed = ["clipboard-read", "clipboard-write"]
    with visit(browser, two_sliders, suffix="?other=1#top", permissions=allowed) as page:
        slide(page, x=5, y=4)
        page.get_by_role("button", name="Copy link").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        copied, address = page.evaluate("navigator.clipboard.readText()"), page.url
    assert copied == f"{two_sliders.as_uri()}?fig-1-1.x=5&fig-1-1.y=4#fig-1-1"
    for link in (copied, address, copied.partition("#")[0]):
        with visit(browser, two_sliders, suffix=link.removeprefix(two_sliders.as_uri())) as page:
            expect(page.get_by_role("img")).to_be_in_viewport(ratio=0.9)
            expect(page.locator(".pch-readout")).to_have_text("20")


def test_back_within_a_page_keeps_the_settings(browser, two_sliders):
    with visit(browser, two_sliders) as page:
        page.get_by_role("link", name="Top").click()
        slide(page, x=5, y=4)
        page.go_back()
        page.wait_for_url("**/two.html?fig-1-1.x=5&fig-1-1.y=4")
        expect(page.locator(".pch-readout")).to_have_text("20")


def test_settings_outlive_a_reload_and_back_and_a_reset_clears_them(browser, long_page):
    with visit(browser, long_page) as page:
        readout = page.locator(".pch-readout").first
        page.get_by_role("slider").first.press("End")
        assert page.url.endswith("?figure1.x=10")
        page.reload()
        expect(readout).to_have_text("10.0 squared is 100.0.")
        with page.expect_navigation():
            page.get_by_role("link", name="Away").click()
        page.go_back()
        expect(readout).to_have_text("10.0 squared is 100.0.")
        page.get_by_role("button", name="Reset").first.click()
        expect(readout).to_have_text("3.0 squared is 9.0.")
        assert page.url == long_page.as_uri()

        page.goto(f"{long_page.as_uri()}?figure1.x=<b>&figure2.x=5.01")
        expect(page.locator(".pch-readout").last).to_have_text("5.0 squared is 25.0.")
        expect(page.locator(".pch-value")).to_have_text(["3", "5"])
        assert page.problems == []


def test_play_shows_each_stop_to_the_end_and_can_be_paused(browser, long_page):
    with visit(browser, long_page) as page:
        page.clock.install()
        page.wait_for_selector(READY)
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 600)
        play, value = page.get_by_role("button", name="Play x").first, page.locator(".pch-value")
        play.click()
        page.clock.run_for(450)
        play.click()
        page.clock.run_for(1000)
        expect(value.first).to_have_text("4")
        play.click()
        page.clock.run_for(9000)
        expect(value.first).to_have_text("10")
        expect(play).to_have_attribute("aria-pressed", "false")
        assert page.url.endswith("figure1.x=10")


def test_full_screen_and_saving_the_picture_as_it_stands(browser, long_page):
    with visit(browser, long_page) as page:
        figure = page.locator(READY).first
        figure.get_by_role("button", name="Full screen").click()
        expect(page.locator(".pch-explorer:fullscreen")).to_have_count(1)
        for part in (figure.get_by_role("img"), figure.get_by_role("slider")):
            expect(part).to_be_in_viewport(ratio=1)
        figure.get_by_role("button", name="Leave full screen").click()
        expect(page.locator(".pch-explorer:fullscreen")).to_have_count(0)

        columns = []
        for stop in ("8", "32"):
            figure.get_by_role("slider").fill(stop)
            with page.expect_download() as saving:
                figure.get_by_role("button", name="Save PNG").click()
            assert saving.value.suggested_filename == "figure1.png"
            pixels = matplotlib.image.imread(io.BytesIO(saving.value.path().read_bytes()))
            orange = pixels[..., 0] - pixels[..., 2] > 0.5
            columns.append(np.nonzero(orange)[1].mean() / pixels.shape[1])
            assert np.mean(pixels[..., :3].max(axis=2) < 0.3) > 0.002, "no axes or letters"
    # x = 2 and x = 8 are 0.6 of the axes apart, and the axes are most of the picture.
    assert 0.5 < columns[1] - columns[0] < 0.6


def test_a_readout_that_wraps_at_some_stops_does_not_bounce_the_page(browser, tmp_path):
    wordy = parabola(lambda x: {"dot": (x, x), "readout": "Word. " * (40 if x == 10 else 1)})
    with visit(browser, write_page(tmp_path / "wordy.html", wordy), 375) as page:
        readout, slider = page.locator(f"{READY} .pch-readout"), page.get_by_role("slider")
        heights = [readout.bounding_box()["height"]]
        for key in ("End", "Home", "End", "Home"):
            slider.press(key)
            heights.append(readout.bounding_box()["height"])
        assert heights[0] < heights[1] and len(set(heights[1:])) == 1
        page.set_viewport_size({"width": 900, "height": 700})
        expect(readout).to_have_css("min-height", "0px")
