"""Where each student stands: the marks and notes that follow from the record."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from pchlabs.course.assignment import Assignment
from pchlabs.grading.judge import Result
from pchlabs.grading.notebook import read_notebook
from pchlabs.records.record import LabRecord
from pchlabs.records.work import CHECKED, Entry, Work
from pchlabs.sites import hub
from pchlabs.sites.roster import Student

ESSAY_CHANGED = "The written answer has changed since it was marked."
_MARKS_CHANGED = "The marks have changed since they were adjusted."


@dataclass(frozen=True)
class Standing:
    student: Student
    name: str
    work: Work
    result: Result
    scores: list[float]  # For each automatic part. Empty if the work could not be marked.
    total: float | None
    essays: list[str]
    late: bool
    unwritten: bool  # Whether a written part still needs its mark.
    changed: str  # What the instructor must look at again.
    note: str
    private_note: str = ""  # For the instructor alone.

    @property
    def full_note(self) -> str:
        return f"{self.note} {self.private_note}".strip()

    @property
    def marks(self) -> float | None:
        return sum(self.scores) if self.scores else None

    @property
    def final_total(self) -> float | None:
        """Only a total that awaits nothing may go to a gradebook."""
        return None if self.unwritten or self.changed else self.total


def written_columns(lab: Assignment) -> dict[str, int]:
    """The marks for each written part, by its column."""
    several = len(lab.written) > 1
    return {f"written {part.number}" if several else "written": part.marks for part in lab.written}


def part_columns(lab: Assignment) -> dict[str, int]:
    """Columns that the instructor may add, to give a part another mark than the program did."""
    return {f"part {part.number}": part.marks for part in lab.parts}


def as_text(number: float | None) -> str:
    return "" if number is None else f"{round(number, 6):g}"


def standing_of(
    course: Path, lab: Assignment, record: LabRecord, student: Student, name: str
) -> Standing:
    work = record.works[student.folder]
    entered, submission = work.entered, work.standing
    result = work.marking.result if work.marking else Result()
    scores = [
        float(entered.get(column, part.score(hint)))
        for column, part, hint in zip(part_columns(lab), lab.parts, result.hints, strict=False)
    ]
    by_hand = [*written_columns(lab), "adjustment", *([] if scores else part_columns(lab))]
    terms = [*scores, *(float(entered[column]) for column in by_hand if column in entered)]
    essays = _essays(lab, record, work.notebook)
    changed = _changed(lab, record, work, essays, result)
    late = _is_late(course, lab, student, work)
    later = work.submissions[work.submissions.index(submission) + 1 :] if submission else []
    notes = [
        submission.note if submission else "No submission.",
        "Late." * late,
        "Not marked yet." * bool(work.notebook and not work.marking),
        *result.notes,
        "No written answer was found in this notebook." * ("" in essays),
        *dict.fromkeys(each.set_aside for each in later),
        changed,
    ]
    # A notebook that could not be run must be marked by hand, before its essay is all that counts.
    unrun = bool(submission and not scores and not set(by_hand[len(lab.written) :]) & set(entered))
    unwritten = (bool(scores) and not set(written_columns(lab)) <= set(entered)) or unrun
    total, note = max(0, sum(terms)) if terms else None, " ".join(filter(None, notes))
    return Standing(
        student, name, work, result, scores, total, essays, late, unwritten, changed, note
    )


def with_copies_noted(lab: Assignment, standings: list[Standing]) -> list[Standing]:
    """Essays count as identical if they differ only in capitals, spacing and punctuation."""

    def words(at: int, essay: str) -> tuple[str, ...]:
        return (str(at), *re.findall(r"\w+", essay.casefold()))

    authors = defaultdict(list)
    for at, part in enumerate(lab.written):
        authors[words(at, part.model_answer)].append("the model answer")
    for each in standings:
        for at, essay in enumerate(each.essays):
            authors[words(at, essay)].append(each.student.id)

    def notes(standing: Standing) -> Iterator[str]:
        for at, (part, essay) in enumerate(zip(lab.written, standing.essays, strict=False)):
            others = [who for who in authors[words(at, essay)] if who != standing.student.id]
            if others and len(words(at, essay)) > 1:
                yield f"The essay for part {part.number} is identical to: {', '.join(others)}."

    return [replace(each, private_note=" ".join(notes(each))) for each in standings]


def automatic_marks(lab: Assignment, result: Result) -> str:
    earned = [part.score(hint) for part, hint in zip(lab.parts, result.hints, strict=False)]
    return as_text(sum(earned) if earned else None)


def _essays(lab: Assignment, record: LabRecord, notebook: str) -> list[str]:
    with contextlib.suppress(ValueError):
        if notebook:
            return read_notebook(record.content(notebook)).essays(lab)
    return []


def _changed(
    lab: Assignment, record: LabRecord, work: Work, essays: list[str], result: Result
) -> str:
    """What has changed since the instructor last gave a mark for it, or looked at it again."""

    def words(notebook: str) -> list[list[str]]:
        return [essay.split() for essay in _essays(lab, record, notebook)]

    def looks(marked: list[str], also: list[str]) -> list[Entry]:
        """The last of those marks, and the entries since that show a look at the work."""
        entries = [each for each in work.entries.values() if each.column in marked + also]
        given = [at for at, each in enumerate(entries) if each.column in marked]
        return entries[given[-1] :] if given else []

    entered, notes = work.entered, []
    seen = looks(
        [column for column in written_columns(lab) if column in entered], ["comment", CHECKED]
    )
    if essays and seen and not any(words(each.notebook) == words(work.notebook) for each in seen):
        notes.append(ESSAY_CHANGED)
    adjusting = [column for column in part_columns(lab) if column in entered]
    adjusting += ["adjustment"] if float(entered.get("adjustment", 0)) else []
    seen = looks(adjusting, [CHECKED])
    if seen and automatic_marks(lab, result) not in [each.marks for each in seen]:
        notes.append(_MARKS_CHANGED)
    return " ".join(notes)


def _is_late(course: Path, lab: Assignment, student: Student, work: Work) -> bool:
    if not (submission := work.standing):
        return False
    if submission.site == "Moodle" and work.listing:
        return work.listing.late
    if submission.site == hub.SITE and hub.is_late(
        course, lab.name, student.folder, submission.order
    ):
        return True
    return submission.late
