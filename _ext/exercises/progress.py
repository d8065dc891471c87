"""The page of the reader's progress. Its list of exercises is made from the chapters."""

from dataclasses import dataclass, replace
from pathlib import Path

import yaml
from sphinx.application import Sphinx

from _ext.anchors import exercise_anchor, number_of
from _ext.exercises.boxes import PROGRESS_PAGE, add_scripts, for_script
from _ext.markup import Context, render
from pchlabs.myst import headings
from pchlib.book.exercises.checks import RIGHT, Function
from pchlib.book.exercises.questions import parts


@dataclass(frozen=True)
class _Lesson:
    file: Path
    title: str
    exercises: dict[str, str]  # Each heading, by its number.


def _lessons(checkout: Path) -> list[_Lesson]:
    toc = yaml.safe_load((checkout / "_toc.yml").read_text(encoding="utf-8"))
    lessons = []
    for entry in (entry for part in toc["parts"] for entry in part["chapters"]):
        file = checkout / f"{entry['file']}.md"
        found = headings(file.read_text(encoding="utf-8"))
        exercises = {number_of(at): each.words for each in found if (at := exercise_anchor(each))}
        if exercises:
            lessons.append(_Lesson(file, found[0].words, exercises))
    return lessons


def list_of_exercises(checkout: Path) -> str:
    """In MyST. Each line becomes a link, as any mention of an exercise does."""
    return "".join(
        f"\n:::{{dropdown}} {lesson.title}\n"
        + "".join(f"- {heading}\n" for heading in lesson.exercises.values())
        + ":::\n"
        for lesson in _lessons(checkout)
    )


def _finish_source(app: Sphinx, page: str, source: list[str]) -> None:
    if page == PROGRESS_PAGE:
        source[0] += f"\n{render('progress.html')}\n{list_of_exercises(Path(app.srcdir))}"


def _depend_on_the_chapters(app: Sphinx, tree: object) -> None:
    if app.env.docname == PROGRESS_PAGE:
        for file in Path("_toc.yml"), *(lesson.file for lesson in _lessons(Path(app.srcdir))):
            app.env.note_dependency(str(file))


def _boxes(number: str) -> list[dict[str, object]]:
    """Only what tells a right answer, since this page gives no hints."""
    boxes: list[dict[str, object]] = []
    for name, asked in parts(number).items():
        if not isinstance(asked.answer, Function):
            key = asked.key
            last = max(at for at, band in enumerate(key.bands) if band.message == RIGHT.message)
            boxes.append(
                {"name": name, "key": for_script(replace(key, bands=key.bands[: last + 1]))}
            )
    return boxes


def _serve_page(app: Sphinx, page: str, _: str, context: Context, tree: object) -> None:
    if page == PROGRESS_PAGE:
        numbers = (number for lesson in _lessons(Path(app.srcdir)) for number in lesson.exercises)
        exercises = [{"number": number, "parts": _boxes(number)} for number in numbers]
        add_scripts(app, "progress.js", exercises=exercises)


def connect(app: Sphinx) -> None:
    app.connect("source-read", _finish_source, priority=100)
    app.connect("doctree-read", _depend_on_the_chapters)
    app.connect("html-page-context", _serve_page)
