"""A clean build of the book, and then its sliders, weights and repaints, read as HTML.

With PCH_SITE set, it measures that built site and builds nothing.
"""

import os
import re
import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.figures import Figure, worst
from tests.book.auditing import stored_figures
from tests.book.driving import PAGES, ROOT, build, chromium, megabytes, visit
from tests.book.test_figures import slider_stops

# From the slider's event until the frame after it has been painted.
REPAINT = """async (slider) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const times = [];
    for (let move = 0; move < 7; move++) {
        await painted();
        const start = performance.now();
        slider.value = (+slider.value + 1) % (+slider.max + 1);
        slider.dispatchEvent(new Event('input', {bubbles: true}));
        await painted();
        times.push(performance.now() - start);
    }
    return times;
}"""


def timed_build(folder, what, limit):
    start = time.perf_counter()
    result = build(ROOT, "--path-output", str(folder))
    seconds = time.perf_counter() - start
    assert result.returncode == 0, result.stdout[-3000:]
    return Figure(what, f"{seconds:.0f} s", f"{limit} s", seconds <= limit), result.stdout


def building(folder):
    whole, log = timed_build(folder, "Build of the whole book", 300)
    yield whole
    yield timed_build(folder, "Rebuild with nothing changed", 15)[0]
    runs = re.findall(r"ran (\S+) in ([\d.]+) s", log)
    yield worst("Slowest chapter", [(float(seconds), page) for page, seconds in runs], 60, "s")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    peak /= 1e6 if sys.platform == "darwin" else 1e6 / 1024
    yield Figure("Largest process of the build", f"{peak:.0f} MB", "1,000 MB", peak <= 1000)


def sliders(site):
    figures = [figure for name in PAGES for figure in stored_figures(site / f"{name}.html")]
    stops = list(slider_stops(figures).values())
    yield Figure("Median stops of a slider", f"{median(stops):g}", "25", median(stops) >= 25)
    counts = f"{sum(count >= 25 for count in stops)} and {sum(count < 10 for count in stops)}"
    yield Figure("Sliders with 25 stops or more, and under 10", f"{counts}, of {len(stops)}")
    size = sum(file.stat().st_size for figure in figures for file in figure.files) / 1e6
    yield Figure("States stored", f"{sum(len(each.rows) for each in figures):,}, in {size:.1f} MB")
    rests = [(file.stat().st_size / 1e6, each.name) for each in figures for file in each.files[1:]]
    yield worst("Most that a touch of a slider loads", rests, 1.5, "MB")


def reading(browser, site):
    first_loads, wholes, repaints = [], [], []
    for name in PAGES:
        with visit(browser, site / f"{name}.html") as page:
            page.wait_for_timeout(500)
            first_loads.append((megabytes(page), name))
            for figure in page.locator(".pch-explorer").all():
                figure.evaluate("(e) => e.scrollIntoView({block: 'center', behavior: 'instant'})")
                page.wait_for_selector(f"#{figure.get_attribute('id')}[data-ready]")
                times = figure.get_by_role("slider").first.evaluate(REPAINT)
                repaints.append((median(times), figure.get_attribute("id")))
            wholes.append((megabytes(page), name))
    yield worst("Heaviest first load of a page, uncompressed", first_loads, 3, "MB")
    yield worst("Heaviest page, read to its end", wholes, None, "MB")
    yield worst("Slowest repaint, in HTML", repaints, 33, "ms")


def run():
    with tempfile.TemporaryDirectory() as scratch:
        site = ROOT / os.environ.get("PCH_SITE", Path(scratch, "_build", "html"))
        if "PCH_SITE" not in os.environ:
            yield from building(Path(scratch))
        yield from sliders(site)
        with chromium() as browser:
            yield from reading(browser, site)
