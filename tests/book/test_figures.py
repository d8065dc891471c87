"""Every figure of the built book."""

import math
import re
from collections import defaultdict

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.book.auditing import BADLY_WRITTEN, stored_figures
from tests.book.driving import NOTEBOOKS, PAGES, megabytes, source, visit

reads_the_states = pytest.mark.xdist_group("stored states")
# Markers that show a result, on the axis of another quantity, and so may fall as a slider rises.
RESULTS = {
    ("fig-2-3", "needed"),
    ("fig-8-2", "paper"),
    ("fig-8-3", "root"),
    ("fig-8-4", "net"),
    ("fig-8-8", "best"),
    ("fig-10-1", "top"),
    ("fig-11-6", "answer"),
    ("fig-12-1", "best"),
    ("fig-12-5", "here"),
}
DEAD_CONTROLS = """(figure) => {
    const picture = () => [...figure.children].find((e) => e.checkVisibility()).innerHTML;
    const fire = (input) => input.dispatchEvent(new Event('input', {bubbles: true}));
    const start = picture(), dead = [];
    const compare = (input) => {
        fire(input);
        if (picture() === start) dead.push([figure.id, input.ariaLabel, input.value]);
    };
    for (const slider of figure.querySelectorAll('[type=range]')) {
        for (const end of [slider.min, slider.max]) {
            if (end !== slider.defaultValue) { slider.value = end; compare(slider); }
        }
        slider.value = slider.defaultValue;
    }
    for (const group of figure.querySelectorAll('[role=radiogroup]')) {
        const chosen = group.querySelector(':checked');
        for (const other of group.querySelectorAll('input:not(:checked)')) {
            other.checked = true;
            compare(other);
        }
        chosen.checked = true;
    }
    return dead;
}"""
# Words that an edge cuts, with the sliders at every choice of their ends, and then at the start.
CUT_WORDS = """async (figure) => {
    const cut = new Set(), sliders = [...figure.querySelectorAll('[type=range]')];
    const box = (element) => element.getBoundingClientRect();
    const check = (outer, inner, words) => {
        const beyond = [outer.left - inner.left, inner.right - outer.right];
        // A line of text has blank room above and below its letters.
        beyond.push(outer.top - inner.top - 2, inner.bottom - outer.bottom - 2);
        if (inner.width && Math.max(...beyond) > 0.5) cut.add(`${figure.id}: ${words}`);
    };
    const picture = figure.querySelector('.pch-narrow');
    for (const label of picture.querySelectorAll('g[transform*=scale]')) {
        check(box(picture), box(label), `a label of ${label.childElementCount} letters`);
    }
    for (let corner = 2 ** sliders.length; corner >= 0; corner--) {
        sliders.forEach((each, at) => {
            const end = ((corner - 1) >> at) & 1 ? each.max : each.min;
            each.value = corner ? end : each.defaultValue;
        });
        sliders[0].dispatchEvent(new Event('input', {bubbles: true}));
        while (figure.ariaBusy === 'true') await new Promise((done) => setTimeout(done, 10));
        for (const text of picture.querySelectorAll('text')) {
            const { x, y, width, height } = text.ownerSVGElement.viewBox.baseVal;
            const axes = new DOMRect(x, y, width, height);
            check(axes, DOMRect.fromRect(text.getBBox()), text.textContent);
        }
        const WORDS = '.pch-readout, .pch-value, .pch-control > label, .pch-tools > *';
        for (const words of figure.querySelectorAll(WORDS)) {
            const letters = document.createRange();
            letters.selectNodeContents(words);
            const { left, right } = box(words.closest('.pch-controls') ?? figure);
            const room = new DOMRect(left, -1e6, right - left, 2e6);
            check(room, box(letters), words.textContent);
        }
    }
    return [...cut];
}"""
WIDE_EQUATIONS = """async () => {
    document.querySelectorAll('article details').forEach((fold) => (fold.open = true));
    await document.fonts.ready;
    return [...document.querySelectorAll('article .pch-formula')]
        .filter((formula) => formula.scrollWidth > formula.clientWidth)
        .map((formula) => formula.parentElement.textContent.slice(0, 80));
}"""
# From the top of the picture to the foot of the last control, with the header that stays above.
HEIGHT_NEEDED = """(figure) => {
    const box = (selector) => figure.querySelector(selector).getBoundingClientRect();
    const header = document.querySelector('.bd-header-article').offsetHeight;
    return header + box('.pch-control:last-child').bottom - box('.pch-narrow').top;
}"""


@pytest.fixture(scope="module")
def stored(site):
    return [figure for name in NOTEBOOKS for figure in stored_figures(site / f"{name}.html")]


def slider_stops(figures):
    """The number of stops of every slider, by its figure and key."""
    stops = {(each.name, key): values for each in figures for key, values in each.stops.items()}
    return {where: len(values) for where, values in stops.items() if isinstance(values, list)}


@reads_the_states
def test_most_sliders_glide(stored):
    assert np.median(list(slider_stops(stored).values())) >= 25


@reads_the_states
def test_every_state_is_stored_once_and_well_written_in_files_that_are_light(stored):
    for figure in stored:
        states = [state for pack in figure.packs for state in pack["rows"]]
        assert sorted(states) == list(range(math.prod(figure.shape))), figure.name
        assert not list(filter(BADLY_WRITTEN.search, figure.readouts))[:3], figure.name
        assert max(file.stat().st_size for file in figure.files) < 1.5e6, figure.name


def cut_bars(figure, drawn):
    """The layers of error bars in which one leaves the axes, and has no arrowhead there."""
    tips = [numbers.reshape(2, -1)[0] for part, numbers in drawn if "arrow" in part]
    for part, numbers in drawn:
        if is_error_bars(part):
            x, y = numbers.reshape(2, -1)
            cut = x[(y != figure.pen_up) & (np.abs(y / figure.quanta - 0.5) > 0.503)]
            if not np.isin(cut, np.concatenate(tips)).all():
                yield part["name"]


def is_error_bars(part):
    return part["name"].endswith("bars") and not {"arrow", "closed", "marker"} & set(part)


@reads_the_states
def test_no_error_bar_is_cut_by_the_edge_of_its_axes(stored):
    with_bars = [figure for figure in stored if any(map(is_error_bars, figure.parts))]
    assert len(with_bars) >= 8
    for figure in with_bars:
        for places in np.ndindex(*figure.shape):
            assert list(cut_bars(figure, figure.at(places)[1])) == [], (figure.name, places)


def cursor_moves(figure, slider):
    """How far to the right each lone dot or upright rule goes, as one slider goes to the right."""
    across = defaultdict(list)
    for place in range(figure.shape[slider]):
        _, drawn = figure.at([*figure.start[:slider], place, *figure.start[slider + 1 :]])
        for part, numbers in drawn:
            if "marker" in part or set(part) == {"layer", "name", "style"}:
                across[part["name"]].append(set(numbers[: len(numbers) // 2]))
    lone = {name: sets for name, sets in across.items() if max(map(len, sets)) == 1}
    return {name: np.diff([x for each in sets for x in each]) for name, sets in lone.items()}


@reads_the_states
def test_no_marker_moves_against_its_slider(stored):
    along, against = [], set()
    for figure in stored:
        for slider, (key, values) in enumerate(figure.stops.items()):
            if isinstance(values, list):
                assert values == sorted(values), (figure.name, key)
                for name, steps in cursor_moves(figure, slider).items():
                    if steps.any() and (steps >= 0).all():
                        along.append((figure.name, key, name))
                    elif steps.any() and (steps <= 0).all():
                        against.add((figure.name, name))
    assert len(along) > 30 and against <= RESULTS


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_figures_and_equations_are_whole_on_a_phone(browser, site, name):
    with visit(browser, site / f"{name}.html", width=375) as page:
        page.set_viewport_size({"width": 375, "height": 667})
        assert megabytes(page) <= 3
        figures = page.locator(".pch-explorer").all()
        assert len(figures) == (name in NOTEBOOKS) * source(name).count("\nExplorer(")
        dead, cut, tall = [], [], {}
        for number, figure in enumerate(figures, 1):
            figure.evaluate("(figure) => figure.scrollIntoView({behavior: 'instant'})")
            expect(figure).to_have_attribute("data-ready", "true", timeout=60_000)
            anchor = figure.get_attribute("id")
            assert re.fullmatch(rf"fig-\w+-{number}", anchor)
            assert figure.locator("figcaption a").first.get_attribute("href") == f"#{anchor}"
            cut += figure.evaluate(CUT_WORDS)
            dead += figure.evaluate(DEAD_CONTROLS)
            if (height := figure.evaluate(HEIGHT_NEEDED)) > 667:
                tall[anchor] = height
        wide = page.evaluate(WIDE_EQUATIONS)
        assert (dead, cut, tall, wide, page.problems) == ([], [], {}, [], [])


def test_a_curve_from_a_shared_link_is_equation_4(browser, site):
    with visit(browser, site / "chapters/02-known-results.html") as page:
        page.goto(f"{page.url}?fig-2-3.v=20#fig-2-3")
        figure = page.locator("#fig-2-3[data-ready]")
        expect(figure).to_be_in_viewport()
        figure.get_by_role("slider", name="tolerance ε").press("End")
        expect(figure).to_have_attribute("aria-busy", "false")
        expect(figure.get_by_role("slider").first).to_have_attribute("aria-valuetext", "20")
        frame = figure.locator(".pch-wide [data-name=powers]")
        left, top, width, height = map(float, frame.get_attribute("viewBox").split())
        path = frame.locator("path").get_attribute("d")
    x, y = np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path), dtype=float).T
    n = 10 ** (1 + 6 * (x - left) / width)
    read_back = 370 - 410 * (y - top) / height
    equation = (np.log(6) + 20 * np.log(2 * np.e * n / 20) - n * 0.3**2 / 4) / np.log(10)
    clear = (n > 11) & (read_back > -20)
    assert clear.sum() > 5 and read_back.max() > 30
    # Points are stored to 1/4000 of each axis, which is up to half a power of ten on the cliff.
    np.testing.assert_allclose(read_back[clear], equation[clear], atol=0.5)


def test_without_javascript_the_starting_picture_shows(browser, site):
    with visit(browser, site / "chapters/02-known-results.html", java_script_enabled=False) as page:
        figure = page.locator("#fig-2-3")
        expect(figure.get_by_role("img")).to_be_visible()
        assert figure.locator(".pch-wide [data-layer='0'] path").bounding_box()["height"] > 50
        expect(figure).to_contain_text("201,843")
        expect(figure.get_by_role("slider").first).to_be_disabled()
