"""Offers the readers' notebooks, to download and to launch."""

import zipfile
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from _ext.markup import Context
from _ext.notebooks.book import make_book, notebook_path
from _ext.site.repository import binder_url, colab_url

_ARCHIVE = "_sources/notebooks.zip"


def _is_chapter(app: Sphinx, page: str) -> bool:
    return "kernelspec" in app.env.metadata.get(page, ())


def _offer_notebook(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    if _is_chapter(app, page):
        context["ipynb_source"] = f"{page}.ipynb"


def _launch_url(app: Sphinx, service: str, page: str) -> str:
    """The theme's own address would open the page's source, which is no reader's notebook."""
    options, file = app.config.html_theme_options, notebook_path(page)
    repository, branch = options["repository_url"], options["repository_branch"]
    if service == "Binder":
        hub = options["launch_buttons"]["binderhub_url"]
        return binder_url(hub, repository, branch, f"notebooks/{file}")
    if service == "Colab":
        return colab_url(repository, file)
    raise ExtensionError(f"launch_buttons: the book has Binder and Colab, and not {service}")


def _finish_buttons(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    menus = {menu.get("label"): menu.get("buttons") for menu in context.get("header_buttons", ())}
    for button in menus.get("launch-buttons", ()):
        button["url"] = _launch_url(app, button["text"], page)
    if "download-buttons" in menus and context.get("ipynb_source"):
        one = menus["download-buttons"][0]
        every = one | {
            "url": context["pathto"](_ARCHIVE, 1),
            "text": ".zip",
            "icon": "fas fa-file-zipper",
            "tooltip": "Download all the notebooks",
            "label": "download-archive-button",
        }
        menus["download-buttons"].insert(1, every)


def _write_downloads(app: Sphinx, error: Exception | None) -> None:
    """At the end, since a change to any page can move a link in another page's notebook."""
    if error or app.builder.format != "html":
        return
    # The notebooks follow from the pages and the address, and take seconds to make.
    made_from = repr([app.config.html_theme_options["repository_url"], app.env.all_docs])
    record = Path(app.doctreedir, "notebooks-made-from")
    if Path(app.outdir, _ARCHIVE).exists() and record.exists() and record.read_text() == made_from:
        return
    files = make_book(Path(app.srcdir)).files
    for page in app.env.found_docs:
        if _is_chapter(app, page):
            target = Path(app.outdir, "_sources", f"{page}.ipynb")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(files[notebook_path(page)].encode())
    with zipfile.ZipFile(Path(app.outdir, _ARCHIVE), "w") as archive:
        for name, text in files.items():
            # A ZipInfo has a fixed date, so that two builds give the same bytes.
            entry = zipfile.ZipInfo(f"notebooks/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    record.write_text(made_from)


def connect(app: Sphinx) -> None:
    # On either side of the theme, which lists its buttons at 501.
    app.connect("html-page-context", _offer_notebook, priority=500)
    app.connect("html-page-context", _finish_buttons, priority=502)
    app.connect("build-finished", _write_downloads)
