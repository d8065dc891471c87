"""Search, the equations that links show in place, and preview tags.

Sphinx's own index knows pages but not sections, drops numbers, and fetches its snippets, which a
page opened from disk may not do. So search.js reads ours, which lunr.js ranks.
"""

import base64
import importlib.metadata
import json
import pickle
import shutil
import zlib
from dataclasses import asdict
from pathlib import Path

from sphinx.application import Sphinx

from _ext.markup import Context
from _ext.site.passages import FORMULA_MARK, Page, description, formula_words, read_page
from _ext.site.typesetter import Typesetter

_LUNR = "mkdocs/contrib/search/templates/search/lunr.js"


def _record(app: Sphinx, page: str) -> Path:
    """Kept on disk, because pages are written in other processes, and only if they changed."""
    return Path(app.doctreedir, f"{page}.passages")


def _recall(app: Sphinx, page: str) -> Page:
    return pickle.loads(_record(app, page).read_bytes())


def _note_page(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    if tree is not None:
        content = read_page(context["body"])
        _record(app, page).write_bytes(pickle.dumps(content))
        context["description"] = description(content)


def _front_door(app: Sphinx) -> list[tuple[str, dict[str, str], str]]:
    """The site's own address is the one that people share, so it has preview tags too."""
    first = app.config.root_doc
    context = {"description": description(_recall(app, first))}
    return [] if "index" in app.env.found_docs else [("index", context, "front-door.html")]


def write_scripts(app: Sphinx, mathematics: Typesetter) -> None:
    """The search index and the statements. They are scripts, which a page on disk may load."""
    pages = {page: _recall(app, page) for page in app.env.collect_relations()}
    index = json.dumps(_index(app, pages, mathematics), ensure_ascii=False)
    Path(app.outdir, "passages.js").write_text(f"const PCH_INDEX = {index};\n", encoding="utf-8")
    lunr = importlib.metadata.distribution("mkdocs").locate_file(_LUNR)
    shutil.copyfile(str(lunr), Path(app.outdir, "_static", "lunr.js"))
    folder = Path(app.outdir, "_static", "statements")
    folder.mkdir(exist_ok=True)
    for page in pages.values():
        for anchor, markup in page.statements.items():
            statement = json.dumps([anchor, mathematics.typeset(markup)])
            (folder / f"{anchor}.js").write_text(f"pchStatements.set(...{statement});\n")


def _index(app: Sphinx, pages: dict[str, Page], mathematics: Typesetter) -> dict[str, object]:
    formulas: dict[str, int] = {}

    def numbered(text: str) -> str:
        pieces = text.split(FORMULA_MARK)
        pieces[1::2] = [str(formulas.setdefault(each, len(formulas))) for each in pieces[1::2]]
        return FORMULA_MARK.join(pieces)

    passages = [
        asdict(passage)
        | {"title": numbered(passage.title), "text": numbered(passage.text)}
        | {"page": app.builder.get_target_uri(name), "chapter": app.env.titles[name].astext()}
        for name, page in pages.items()
        for passage in page.passages
    ]
    # Typeset formulas are long and much alike: deflated, they are a twentieth of the size.
    typeset = json.dumps([mathematics.typeset(formula) for formula in formulas]).encode()
    return {
        "passages": passages,
        "formulas": base64.b64encode(zlib.compress(typeset)).decode(),
        "formulaWords": [formula_words(formula) for formula in formulas],
    }


def connect(app: Sphinx) -> None:
    app.connect("html-page-context", _note_page, priority=900)
    app.connect("html-collect-pages", _front_door)
    app.add_js_file("peek.js", defer="defer")
