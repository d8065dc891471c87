"""``pchlib labs``. The labs load Jupyter and matplotlib, so each action imports what it needs."""

import argparse
import importlib.util
import sys
from pathlib import Path

from pchlib.cli.terminal import given, show

_GRADERS = ["nbgrader", "gradescope"]
_NEEDED = [
    "filelock",
    "IPython",
    "latex2mathml",
    "mdit_py_plugins",
    "nbformat",
    "nh3",
    "psutil",
    "yaml",
]


def configure(parser: argparse.ArgumentParser) -> None:
    """Write and grade the book's labs for a class, or check your own."""
    actions = parser.add_subparsers(title="actions", dest="action", required=True)
    write, grade, export, check, mark, new, verify = (
        actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, summary in [
            ("write", "write the notebooks and the hidden tests for a class"),
            ("grade", "mark a class's notebooks, and write the marks and the feedback"),
            ("export", "take in the written marks, and write the marks and the feedback again"),
            ("check", "run a notebook afresh, and check the form of its answers"),
            ("mark", "run and mark a notebook with the practice numbers"),
            ("new", "write a small lab that works, to make your own from"),
            ("verify", "try a lab's solution, a blank notebook and its listed mistakes"),
        ]
    )
    write.add_argument("roster", type=Path, metavar="ROSTER", help="your course site's CSV export")
    for action in (write, grade, export):
        action.add_argument("folder", type=Path, metavar="FOLDER", help="the course's folder")
    write.add_argument("--id-column", metavar="NAME", help="the column that students will type")
    write.add_argument("--grader", choices=_GRADERS, help="write files for only this one (both)")
    write.add_argument("--force", action="store_true", help="replace edited files and changed labs")
    write.add_argument("--timeout", type=_count, metavar="SECONDS", help="for one cell (60)")
    grade.add_argument(
        "submissions",
        type=Path,
        nargs="?",
        metavar="SUBMISSIONS",
        help="a bulk download, or a folder. Without one, mark again what is on record",
    )
    grade.add_argument("--lab", required=True, metavar="NAME", help="such as lab-1-bounds")
    export.add_argument("--lab", metavar="NAME", help="only this one (all, and the term's sheet)")
    for action in (grade, export):
        action.add_argument("--worksheet", type=Path, metavar="CSV", help="Moodle's, for this lab")
    grade.add_argument("--timeout", type=_count, metavar="SECONDS", help="(as the course has it)")
    grade.add_argument("--memory", type=_count, metavar="MB", help="for one notebook (2000)")
    grade.add_argument("--workers", type=_count, metavar="N", help="notebooks at once (one a core)")
    check.add_argument("notebook", type=Path, metavar="NOTEBOOK", help="your work on a lab")
    mark.add_argument("notebook", type=Path, metavar="NOTEBOOK", help="a lab from the online book")
    for action in (write, check, mark):
        action.add_argument("--sources", type=Path, metavar="DIR", help="the labs (chapters/labs)")
    for action in (new, verify):
        action.add_argument("file", type=Path, metavar="FILE", help="the lab, such as hw-1.md")
    verify.add_argument("--students", type=_count, metavar="N", help="how many to try (20)")
    for action in (grade, check, mark, verify):
        action.add_argument(
            "--unconfined", action="store_true", help="let notebooks do all that your account can"
        )
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    if missing := [name for name in _NEEDED if not importlib.util.find_spec(name)]:
        raise ImportError(
            f"this needs {' and '.join(missing)}. In the checkout, run: pip install -e '.[grading]'"
        )
    runs = {"write": _write, "grade": _grade, "export": _export, "check": _check, "mark": _mark}
    runs |= {"new": _new, "verify": _verify}
    runs[options.action](options)


def _write(options: argparse.Namespace) -> None:
    from pchlabs.course.writing import write_course

    graders = [options.grader] if options.grader else _GRADERS
    choices = given(options, "id_column", "sources", "timeout", "force")
    show(write_course(options.roster, options.folder, graders, **choices))


def _grade(options: argparse.Namespace) -> None:
    from pchlabs.grading.commands import grade

    choices = given(options, "worksheet", "timeout", "memory", "workers", "unconfined")
    show(grade(options.folder, options.submissions, options.lab, _progress, **choices))


def _export(options: argparse.Namespace) -> None:
    from pchlabs.grading.commands import export, export_term

    if options.worksheet and not options.lab:
        raise ValueError("a worksheet is for one lab: name it with --lab")
    show(
        export(options.folder, options.lab, options.worksheet)
        if options.lab
        else export_term(options.folder)
    )


def _check(options: argparse.Namespace) -> None:
    from pchlabs.grading.self_check import check_work

    report, ready = check_work(options.notebook, options.sources, not options.unconfined)
    show(report)
    if not ready:
        raise ValueError(f"{options.notebook} is not ready to hand in")


def _mark(options: argparse.Namespace) -> None:
    from pchlabs.grading.self_check import mark_practice

    show(mark_practice(options.notebook, options.sources, not options.unconfined))


def _new(options: argparse.Namespace) -> None:
    from pchlabs.grading.authoring import new_lab

    show(new_lab(options.file))


def _verify(options: argparse.Namespace) -> None:
    from pchlabs.grading.authoring import verify

    report, is_sound = verify(options.file, _progress, **given(options, "students", "unconfined"))
    show(report)
    if not is_sound:
        raise ValueError(f"{options.file} is not ready to set")


def _progress(line: str) -> None:
    show(line, sys.stderr)


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**6:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to 999999, not {text!r}")
    return int(text)
