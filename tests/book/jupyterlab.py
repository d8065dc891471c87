"""A real JupyterLab on loopback, set up as Binder and `make lab` set it up."""

import json
import os
import secrets
import shutil
import subprocess
import time
from contextlib import contextmanager

from _ext.notebooks.book import notebook_path
from tests.book.driving import PAGES, PATH, ROOT

FRONT = "window.jupyterapp.shell.currentWidget"
# Presses a key on a slider, and gives the milliseconds until its new picture has loaded, or null if
# the picture is the same. The kernel writes the value beside the slider once it has drawn it.
NUDGE = """async (handle, key) => {
    const picture = handle.closest('.widget-vbox').querySelector('img');
    const beside = handle.closest('.widget-hbox').lastElementChild;
    const value = () => beside.querySelector('input')?.value ?? beside.textContent;
    const [before, shown, start] = [value(), picture.src, performance.now()];
    handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
    while (value() === before) {
        if (performance.now() - start > 60000) throw new Error(`${key} got no answer at ${before}`);
        await new Promise((done) => setTimeout(done, 2));
    }
    if (picture.src === shown) return null;
    await picture.decode();
    return performance.now() - start;
}"""
PIXELS = """async (picture) => {
    await picture.decode();
    const size = {width: picture.naturalWidth, height: picture.naturalHeight};
    const canvas = Object.assign(document.createElement('canvas'), size);
    canvas.getContext('2d').drawImage(picture, 0, 0);
    return canvas.toDataURL();
}"""


@contextmanager
def server(folder):
    """Serve a copy of the book. Yields a function from a page or a file to its address."""
    shutil.copytree(ROOT / "chapters", folder / "chapters")
    shutil.copy(ROOT / "_toc.yml", folder)
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    env = os.environ | {"PATH": PATH} | {name: str(folder / f".{name}") for name in homes}
    subprocess.run(["bash", ROOT / "postBuild"], cwd=folder, env=env, check=True)
    # Its offer of news would lie over the links.
    settings = folder / ".JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    token = secrets.token_hex()
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"),
        f"--IdentityProvider.token={token}",
        # Left alone, these would call on other hosts.
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (folder / "lab.log").open("w") as log:
        process = subprocess.Popen(["jupyter-lab", *options], cwd=folder, env=env, stderr=log)
    try:
        url = _wait_for_address(folder, process)

        def address(page):
            file = f"notebooks/{notebook_path(page)}" if page in PAGES else page
            return f"{url}lab/tree/{file}?token={token}&reset"

        yield address
    finally:
        process.terminate()
        process.wait(60)


def _wait_for_address(folder, process):
    record = folder / ".JUPYTER_RUNTIME_DIR" / f"jpserver-{process.pid}.json"
    for _ in range(600):
        if process.poll() is not None:
            break
        if record.exists() and record.stat().st_size:
            return json.loads(record.read_text())["url"]
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab didn't start:\n{(folder / 'lab.log').read_text()}")


@contextmanager
def with_myst(folder):
    """Pages that load meanwhile get jupyterlab-myst, which postBuild turns off."""
    settings = folder / ".JUPYTER_CONFIG_DIR/labconfig/page_config.json"
    before = settings.read_text()
    settings.write_text("{}")
    try:
        yield
    finally:
        settings.write_text(before)


@contextmanager
def open_notebook(browser, address):
    with browser.new_context(viewport={"width": 1200, "height": 1000}) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith("http://127.0.0.1"), lambda route: route.abort())
        page.goto(address)
        # A notebook shows an empty cell until its file has been read.
        page.wait_for_function(f"{FRONT.replace('.', '?.')}?.context?.isReady")
        page.wait_for_selector(".jp-Notebook .jp-Cell")
        yield page
        page.evaluate("window.jupyterapp.serviceManager.sessions.shutdownAll()")


def run_all(page):
    page.wait_for_function(f"{FRONT}?.sessionContext?.isReady")
    page.wait_for_function(f"{FRONT}?.sessionContext?.session?.kernel?.status === 'idle'")
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")


@contextmanager
def run_chapter(browser, address):
    with open_notebook(browser, address) as page:
        run_all(page)
        yield page
