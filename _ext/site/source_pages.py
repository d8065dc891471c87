"""Links each public name to its source, which viewcode shows, and folds its long lines."""

import importlib
import re

from sphinx.application import Sphinx

from _ext.markup import Context

_LINK_BACK = re.compile(
    r'(?P<start>id="(?P<name>[\w.]+)">\s*<a class="viewcode-back" href="[^"#]*#)(?P<id>[\w.]+)'
)

_LINE = re.compile(
    r'^(?=(?:<span class="\w+">)?(?P<indent> *))(?P<code>(?: |<span).*?)(?=(?:</div>)*$)', re.M
)


def _defining_module(app: Sphinx, module: str, name: str) -> str | None:
    """viewcode asks the member itself, and a property doesn't know. Its class does."""
    owner = getattr(importlib.import_module(module), name.partition(".")[0], None)
    return getattr(owner, "__module__", None)


def _mend_links_back(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    """viewcode assumes that a file's names are all documented under one module."""
    if not page.startswith("_modules/"):
        return
    documented = app.env.domaindata["py"]["objects"]

    def mended(link: re.Match[str]) -> str:
        namesakes = (name for name in documented if name.endswith(f".{link['name']}"))
        name = link["id"] if link["id"] in documented else next(namesakes)
        return f"{link['start']}{documented[name].node_id}"

    context["body"] = _LINK_BACK.sub(mended, context["body"])


def _hang_lines(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    """A line that a narrow screen folds goes on further in than it began."""

    def hung(line: re.Match[str]) -> str:
        return f'<span style="--pch-hang:{len(line["indent"]) + 2}ch">{line["code"]}</span>'

    if page.startswith("_modules/"):
        before, opening, code = context["body"].partition("<pre>")
        code, closing, after = code.partition("</pre>")
        context["body"] = before + opening + _LINE.sub(hung, code) + closing + after


def connect(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.viewcode")
    app.connect("viewcode-follow-imported", _defining_module)
    app.connect("html-page-context", _mend_links_back)
    app.connect("html-page-context", _hang_lines)
