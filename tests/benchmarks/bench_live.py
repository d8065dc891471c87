"""Every figure's repaint in a real JupyterLab, a fast drag, and the memory of a kernel."""

import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import expect

from tests.benchmarks.figures import Figure, worst
from tests.book import jupyterlab
from tests.book.driving import NOTEBOOKS, chromium, source

# Sixty moves, one a frame. Gives the milliseconds from the last until the picture has settled.
DRAG = """async (handle) => {
    const picture = handle.closest('.widget-vbox').querySelector('img');
    let settled = 0;
    picture.addEventListener('load', () => (settled = performance.now()));
    const wait = (ms) => new Promise((done) => setTimeout(done, ms));
    for (const key of ['Home', ...Array(60).fill('ArrowRight')]) {
        await wait(16);
        handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
    }
    const released = performance.now();
    while (performance.now() - Math.max(released, settled) < 2000) await wait(100);
    return Math.max(settled - released, 0);
}"""


def measure(page, name, repaints, drags):
    figures = page.locator(".jp-OutputArea-output > .widget-vbox")
    expect(figures).to_have_count(source(name).count("\nExplorer("), timeout=300_000)
    for number, figure in enumerate(figures.all(), 1):
        figure.scroll_into_view_if_needed()
        handle = figure.locator(".noUi-handle").first
        low, now, high = handle.evaluate("h => ['Min', 'Now', 'Max'].map(x => +h['ariaValue' + x])")
        keys = ["End", "Home"] if high - now > now - low else ["Home", "End"]
        times = [handle.evaluate(jupyterlab.NUDGE, key) for key in keys * 2]
        # The two ends may give one picture, as 0 and 360 degrees do.
        times = [each for each in times if each is not None]
        assert times, f"{name} didn't repaint: {figure.inner_text()}"
        repaints.append((median(times), f"{name}, figure {number}"))
    drags.append((handle.evaluate(DRAG), name))


def run():
    repaints, drags = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab.server(Path(folder)) as address,
        chromium() as browser,
    ):
        for name in NOTEBOOKS:
            start = time.monotonic()
            with jupyterlab.run_chapter(browser, address(name)) as page:
                ran = time.monotonic()
                measure(page, name, repaints, drags)
            seconds = f"{ran - start:.0f} s to run, {time.monotonic() - ran:.0f} s to measure"
            print(f"{name}: {seconds}", file=sys.stderr)
    yield worst(f"Slowest repaint of {len(repaints)} figures, in JupyterLab", repaints, 300, "ms")
    yield worst("Longest wait for the picture after a fast drag", drags, 600, "ms")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    peak /= 1e6 if sys.platform == "darwin" else 1e6 / 1024
    yield Figure("Largest process, kernels included", f"{peak:.0f} MB", "1,000 MB", peak <= 1000)
