"""``pchlib labs check`` and ``pchlib labs mark``: what a student runs on one notebook."""

import re
from pathlib import Path

from pchlabs.confinement.probe import probe
from pchlabs.confinement.room import Stopped
from pchlabs.confinement.rules import TIMEOUT, Limits
from pchlabs.course.setting import practice_assignment
from pchlabs.grading.judge import mark
from pchlabs.grading.notebook import Notebook, read_notebook
from pchlabs.grading.session import Session
from pchlabs.sources.handin import checking_cell
from pchlabs.sources.lab import Lab
from pchlabs.sources.numbers import PRACTICE
from pchlabs.sources.parts import UNWRITTEN, Part
from pchlabs.sources.reading import read_labs

_ISSUED_TO_SOMEONE = re.compile(r"""^ +student *= *(?!["'](practice|example)["'])""", re.M)
_STATED_TIMEOUT = re.compile(r"It stops a cell after (\d{1,6}) seconds")


def check_work(path: Path, sources: Path | None, confined: bool) -> tuple[str, bool]:
    """Run a notebook afresh. Return a report on its answers' form, and whether it is ready."""
    notebook = _read(path)
    checks = [cell.source for cell in notebook.cells if "def check_answers(" in cell.source]
    if not checks:  # It was deleted, so the lab's source must say what was asked for.
        lab = _lab_of(path, notebook, sources)
        asked = [
            name for part in notebook.parts_set(practice_assignment(lab)) for name in part.answers
        ]
        checks = [checking_cell({name: lab.forms[name] for name in asked}).source]
    stated = _STATED_TIMEOUT.search("\n".join(cell.source for cell in notebook.cells))
    probe(limits := Limits(int(stated[1]) if stated else TIMEOUT, confined=confined))
    try:
        with Session(notebook.code([]), limits, None) as session:
            outcome = session.ask("run", checks[-1])
    except (ValueError, Stopped) as error:
        raise ValueError(f"{path} stopped before its end: {error}") from None
    faults = outcome.error.removeprefix("AssertionError: ").splitlines()
    faults += filter(None, [session.first_error()])
    if any(cell.source.strip() == UNWRITTEN for cell in notebook.cells):
        faults.append(f"A cell still reads {UNWRITTEN}. Put your written answer there.")
    return "\n".join(outcome.printed.splitlines() + faults), not faults


def mark_practice(path: Path, sources: Path | None, confined: bool) -> str:
    """Run a notebook from the site, and mark it against the practice numbers."""
    notebook = _read(path)
    lab = practice_assignment(_lab_of(path, notebook, sources))
    if any(_ISSUED_TO_SOMEONE.search(cell.source) for cell in notebook.cells):
        raise ValueError(
            f"{path} is a course's notebook. Its numbers are a student's own, so only the "
            f"instructor can mark it. Before you hand it in, run: pchlib labs check {path}"
        )
    probe(limits := Limits(confined=confined))
    try:
        result = mark(lab, lab.issued[PRACTICE], notebook, limits)
    except ValueError as error:
        raise ValueError(f"{path} can't be marked: {error}") from None
    lines = [
        f"Part {part.number}  {part.score(hint)}/{part.marks}  {hint or 'Correct.'}"
        for part, hint in zip(lab.parts, result.hints, strict=True)
    ]
    last = f"{sum(map(Part.score, lab.parts, result.hints))} of {lab.automatic_marks}."
    if lab.written:
        last += " Mark the written part by its rubric."
    return "\n".join([*lines, *result.notes, last])


def _read(path: Path) -> Notebook:
    try:
        return read_notebook(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _lab_of(path: Path, notebook: Notebook, sources: Path | None) -> Lab:
    """By the notebook's label, or else by its file's name, or else by the answers in it."""
    labs = {lab.name: lab for lab in read_labs(sources)}
    found = {name: notebook.answered(lab.parts) for name, lab in labs.items()}
    likely = max(found, key=found.__getitem__)
    name = notebook.lab or (likely if found[likely] and path.stem not in labs else path.stem)
    if name not in labs:
        raise ValueError(f"{path} is none of the labs: there is no {name!r}")
    return labs[name]
