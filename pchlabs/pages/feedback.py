"""A page for each student, and a page of all the written answers for the instructor."""

from typing import NamedTuple

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from pchlabs.course.assignment import Assignment
from pchlabs.course.files import zipped
from pchlabs.pages.prose import for_jupyter
from pchlabs.pages.rendering import called, fragment, page
from pchlabs.records.standing import Standing, as_text, written_columns

_BY_HAND = "Marked by your instructor."


class _Line(NamedTuple):
    part: str
    marks: str
    remark: str


def feedback_files(lab: Assignment, standings: list[Standing]) -> dict[str, bytes]:
    title = f"{lab.name}: the written answers"
    files = {
        f"grades/{lab.name}-written.html": page("written.html", title, lab=lab, standings=standings)
    }
    replies = {}
    for each in standings:
        title, total = f"{lab.name}: {called(each)}", as_text(each.total)
        values = {"lab": lab, "standing": each, "total": total, "lines": _lines(lab, each)}
        html = page("feedback.html", title, **values)
        files[f"feedback/{lab.name}/{each.student.folder}.html"] = html
        name = _reply_name(each)
        if name.endswith(".ipynb"):
            replies[name] = _as_notebook(fragment("feedback.html", prose=for_jupyter, **values))
        elif name:
            replies[name] = html
    return files | ({f"feedback/{lab.name}.zip": zipped(replies)} if replies else {})


def without_reply(standings: list[Standing]) -> list[str]:
    """Those who handed in, and whom the zip for the course site leaves out, if there is one."""
    left_out = [
        each.student.id for each in standings if each.work.standing and not _reply_name(each)
    ]
    return left_out if any(map(_reply_name, standings)) else []


def _reply_name(standing: Standing) -> str:
    for sent in reversed(standing.work.submissions):
        if sent.site == "Moodle":
            return f"{sent.reply_to}feedback.html"
        # Canvas gives the student our file under the name of theirs.
        if sent.reply_to and sent.file.lower().endswith(".ipynb"):
            return f"{sent.reply_to}feedback.ipynb"
    return ""


def _lines(lab: Assignment, standing: Standing) -> list[_Line]:
    entered, lines = standing.work.entered, {}
    for part, score, hint in zip(lab.parts, standing.scores, standing.result.hints, strict=False):
        is_changed = score != part.score(hint)
        remark = f"{hint} {_BY_HAND}".strip() if is_changed else hint or "Correct."
        lines[part.number] = _Line(f"Part {part.number}", f"{score:g} of {part.marks}", remark)
    for column, essay in zip(written_columns(lab), lab.written, strict=True):
        title = f"Part {essay.number}"
        if column in entered:
            lines[essay.number] = _Line(title, f"{entered[column]} of {essay.marks}", _BY_HAND)
        elif standing.scores:
            lines[essay.number] = _Line(title, "", "Not marked yet.")
    adjustment = [_Line("Adjustment", entered["adjustment"], "")] if "adjustment" in entered else []
    return [lines[number] for number in sorted(lines)] + adjustment


def _as_notebook(html: str) -> bytes:
    """On one line, since Markdown would resume after a blank one, and read the student's text."""
    cell = new_markdown_cell(f"<div>{' '.join(html.splitlines())}</div>", id="feedback")
    return nbformat.writes(new_notebook(cells=[cell])).encode(errors="replace")
