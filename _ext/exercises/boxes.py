"""Turns a chapter's your-turn cells into the answer boxes of its page."""

import json
import re

from sphinx.application import Sphinx

from _ext.exercises.calls import checked_parts
from _ext.markup import Context, render
from pchlib.book.exercises import arithmetic, spelling
from pchlib.book.exercises.checks import Function
from pchlib.book.exercises.marking import Key, Question
from pchlib.book.exercises.questions import MESSAGES, question

PROGRESS_PAGE = "chapters/reference/progress"
# What the page's scripts share with their Python twins.
RULES = {
    "messages": MESSAGES,
    "advice": spelling.ADVICE,
    "before": spelling.BEFORE_NORMALISING,
    "after": spelling.AFTER_NORMALISING,
    "words": spelling.WORDS,
    "number": spelling.NUMBER,
    "numbers": spelling.NUMBERS,
    "mostCharacters": spelling.MOST_CHARACTERS,
    "mostTokens": spelling.MOST_TOKENS,
    "mostReadings": arithmetic.MOST_READINGS,
    "constants": arithmetic.CONSTANTS,
    "binding": arithmetic.BINDING,
}


def answer_boxes(code: str) -> list[str | None]:
    """A box for each part that the code checks, or None for one that asks for a function."""
    return [_box(name, question(name)) for name in checked_parts(code)]


def _box(name: str, asked: Question) -> str | None:
    if isinstance(asked.answer, Function):
        return None
    return render(
        "answer-box.html",
        name=name,
        field="answer-" + re.sub(r"\W", "-", name.lower()),
        asked=asked,
        key=json.dumps(for_script(asked.key), separators=(",", ":"), allow_nan=False),
    )


def for_script(key: Key) -> dict[str, object]:
    def shortened(values: list[float]) -> list[float]:
        return [float(f"{value:.13g}") for value in values]

    bands = [
        {"low": shortened(band.low), "high": shortened(band.high), "message": band.message}
        | {"needsDecimals": band.needs_decimals}
        for band in key.bands
    ]
    return {"points": key.points, "bands": bands, "spellings": spelling.spellings_of(key.points[0])}


def add_scripts(app: Sphinx, own: str, **given: object) -> None:
    """The scripts that mark and remember, and then the page's own, with what it is given."""
    app.add_js_file(None, body=f"window.pchAnswers = {json.dumps({'rules': RULES, **given})};")
    for script in ("spelling.js", "arithmetic.js", "marking.js", "saved.js", own):
        app.add_js_file(script)


def _serve_boxes(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    if 'class="pch-answer"' in context.get("body", ""):
        add_scripts(app, "answers.js", progressPage=context["pathto"](PROGRESS_PAGE))


def connect(app: Sphinx) -> None:
    app.connect("html-page-context", _serve_boxes)
    app.add_css_file("answers.css")
