"""``pchlib labs grade`` and ``pchlib labs export``. Each returns its report."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from pchlabs.confinement.probe import probe
from pchlabs.confinement.rules import MEMORY, Limits
from pchlabs.course.assignment import Assignment, assignment_names, read_assignment
from pchlabs.course.files import digest, locked, replace_files, write_files
from pchlabs.course.migration import migrate
from pchlabs.grading.intake import listings_in, take_submissions, take_worksheet
from pchlabs.grading.judge import Result, mark
from pchlabs.grading.notebook import read_notebook
from pchlabs.grading.report import changed_marks, summary
from pchlabs.pages.feedback import feedback_files
from pchlabs.pages.overview import TERM_SHEET, overview_files, term_sheet
from pchlabs.records.entries import take_entries
from pchlabs.records.record import LabRecord, open_record
from pchlabs.records.sheet import as_history, as_sheet, row_of, sheet_name
from pchlabs.records.standing import Standing, automatic_marks, standing_of, with_copies_noted
from pchlabs.records.work import Marking
from pchlabs.sites.gradebooks import import_file
from pchlabs.sites.roster import Roster, Student, course_roster, read_roster

_MOST_WORKERS = 8
_TO_RENEW_TERM = "Move that file away, and run pchlib labs export without --lab"


@dataclass(frozen=True)
class _Class:
    """A class at work on one lab."""

    course: Path
    lab: Assignment
    roster: Roster
    record: LabRecord

    def take_entries(self) -> list[str]:
        return take_entries(self.course, self.lab, self.roster, self.record)

    def tests_for(self, student: Student) -> str:
        basis = [self.lab.hidden_tests, self.lab.parts, self.lab.issued.get(student.folder)]
        return digest(json.dumps(basis).encode())

    def standings(self) -> list[Standing]:
        standings = [
            standing_of(self.course, self.lab, self.record, student, self.roster.name(student))
            for student in self.roster.students
        ]
        return with_copies_noted(self.lab, standings)


def grade(
    folder: Path,
    submissions: Path | None,
    name: str,
    progress: Callable[[str], None],
    *,
    worksheet: Path | None = None,
    timeout: int | None = None,
    memory: int = MEMORY,
    workers: int | None = None,
    unconfined: bool = False,
) -> str:
    """Take in the submissions, and mark every notebook on record that today's tests haven't."""
    with locked(folder):
        said = migrate(folder)
        lab, roster = read_assignment(folder, name), course_roster(folder)
        limits = Limits(timeout or lab.timeout, memory, confined=not unconfined)
        listed = read_roster(worksheet) if worksheet else None
        probe(limits, [folder, Path.home(), *filter(None, [submissions])])
        with open_record(folder, name) as record:
            whole = _Class(folder, lab, roster, record)
            said += whole.take_entries()  # They are taken in, or refused, before the long wait.
            if submissions:
                others = [each for each in assignment_names(folder) if each != name]
                said += take_submissions(submissions, lab, others, roster, listed, record)
            _take_listings(whole, listed)
            _mark_all(whole, limits, workers or min(os.cpu_count() or 1, _MOST_WORKERS), progress)
            said += whole.take_entries()
            said += _write(whole, whole.standings())
        return "\n".join(dict.fromkeys([*said, *_refresh_term(folder)]))


def export(folder: Path, name: str, worksheet: Path | None = None) -> str:
    """Take in what was typed in the sheet, and write the sheets and the pages again."""
    with locked(folder):
        said = migrate(folder)
        lab, roster = read_assignment(folder, name), course_roster(folder)
        with open_record(folder, name) as record:
            if not record.works:
                raise ValueError(f"{name} has no marks yet: run pchlib labs grade first")
            whole = _Class(folder, lab, roster, record)
            said += whole.take_entries()
            _take_listings(whole, read_roster(worksheet) if worksheet else None)
            _refuse_old_marks(whole)
            said += _write(whole, whole.standings())
        return "\n".join([*said, *_refresh_term(folder)])


def export_term(folder: Path) -> str:
    """Export every lab that has marks, and write the sheet of them all."""
    with locked(folder):
        said, labs = migrate(folder), {}
        for whole in _graded(folder):
            lines = whole.take_entries()
            _refuse_old_marks(whole)
            labs[whole.lab.name] = whole.standings()
            lines += _write(whole, labs[whole.lab.name])
            said += [f"{whole.lab.name}:", *(f"  {line}" for line in lines)]
        if not labs:
            raise ValueError(f"{folder} has no marks yet: run pchlib labs grade first")
        write_files(folder, {TERM_SHEET: term_sheet(labs)}, remedy=_TO_RENEW_TERM)
    empty = sum(each.final_total is None for standings in labs.values() for each in standings)
    said.append(f"The term's marks: {folder / TERM_SHEET}")
    waiting = f"Cells left empty, for work that is missing or not fully marked: {empty}."
    return "\n".join(said + [f"{waiting} To give 0, enter an adjustment of 0."] * bool(empty))


def _graded(folder: Path) -> Iterator[_Class]:
    for name in assignment_names(folder):
        with open_record(folder, name) as record:
            if record.works:
                yield _Class(folder, read_assignment(folder, name), course_roster(folder), record)


def _refresh_term(folder: Path) -> list[str]:
    """Once there is a term's sheet, it must not fall behind the labs' own."""
    if (folder / TERM_SHEET).exists():
        try:
            labs = {whole.lab.name: whole.standings() for whole in _graded(folder)}
            write_files(folder, {TERM_SHEET: term_sheet(labs)}, remedy=_TO_RENEW_TERM)
        except ValueError as error:
            return [f"The term's sheet is out of date: {error}."]
    return []


def _take_listings(whole: _Class, worksheet: Roster | None) -> None:
    """The roster will do for the worksheet, where the files show that it is this assignment's."""
    works = whole.record.works
    if not worksheet and whole.roster.system == "Moodle worksheet":
        pairs = [
            (sent.participant, listing.participant)
            for folder, listing in listings_in(whole.roster, whole.roster)
            for sent in works[folder].submissions
            if sent.participant
        ]
        is_listed = any(work.listing for work in works.values())
        if pairs and not is_listed and all(theirs == ours for theirs, ours in pairs):
            worksheet = whole.roster
    if worksheet:
        take_worksheet(whole.roster, worksheet, whole.record)


def _refuse_old_marks(whole: _Class) -> None:
    for student in whole.roster.students:
        marking = whole.record.works[student.folder].marking
        if marking and marking.tests not in ("", whole.tests_for(student)):
            raise ValueError(
                f"the tests have changed since {student.id} was marked. "
                f"Run: pchlib labs grade {whole.course} --lab {whole.lab.name}"
            )


def _is_due(whole: _Class, student: Student, limits: Limits) -> bool:
    work = whole.record.works[student.folder]
    if not (last := work.marking):
        return bool(work.notebook)
    has_more = limits.timeout > last.timeout or limits.memory > last.memory
    is_final = last.result.hints and not (last.result.met_a_limit and has_more)
    return last.tests != whole.tests_for(student) or not is_final


def _mark_all(whole: _Class, limits: Limits, workers: int, progress: Callable[[str], None]) -> None:
    lab, record, cancel = whole.lab, whole.record, threading.Event()

    def marked(student: Student, content: bytes) -> Result:
        if student.folder not in lab.issued:
            return Result(notes=["Not marked: run pchlib labs write with this lab in --sources."])
        try:
            return mark(lab, lab.issued[student.folder], read_notebook(content), limits, cancel)
        except ValueError as error:
            return Result(notes=[f"Not marked: {str(error)[:300].rstrip('.')}."])

    due = [student for student in whole.roster.students if _is_due(whole, student, limits)]
    progress(f"To run: {len(due)}.")
    pool = ThreadPoolExecutor(workers)  # Each thread only waits on a room.
    try:
        jobs = {
            pool.submit(
                marked, student, record.content(record.works[student.folder].notebook)
            ): student
            for student in due
        }
        for count, job in enumerate(as_completed(jobs), start=1):
            student, result = jobs[job], job.result()
            notebook, tests = record.works[student.folder].notebook, whole.tests_for(student)
            marking = Marking(notebook, result, tests, limits.timeout, limits.memory)
            record.add([(student.folder, marking)])  # At once, so that a stopped run can resume.
            marks = automatic_marks(lab, result)
            outcome = [f"{marks} of {lab.automatic_marks}."] * bool(marks) + result.notes
            progress(f"[{count}/{len(due)}] {student.id}: {' '.join(outcome)}")
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)


def _write(whole: _Class, standings: list[Standing]) -> list[str]:
    """The sheet's rows are recorded before it is written, so that no copy of it is a stranger."""
    course, lab = whole.course, whole.lab
    said, rows = changed_marks(standings), [row_of(lab, each) for each in standings]
    whole.record.add(
        (each.student.folder, row)
        for each, row in zip(standings, rows, strict=True)
        if [row] != each.work.rows[-1:]
    )
    files = {sheet_name(lab): as_sheet(lab, rows), **feedback_files(lab, standings)}
    files |= overview_files(lab, standings)
    files[f"grades/{lab.name}-history.csv"] = as_history(lab, whole.roster, whole.record)
    for each in standings:
        if each.work.notebook:
            name = f"submitted/{lab.name}/{each.student.folder}.ipynb"
            files[name] = whole.record.content(each.work.notebook)
    if for_site := import_file(lab, whole.roster, standings):
        (course / for_site.name).unlink(missing_ok=True)
        files |= {for_site.name: for_site.content} if for_site.content else {}
    replace_files(course, files)
    return [*said, *summary(course, lab, standings, for_site)]
