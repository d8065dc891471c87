"""The autograder that Gradescope runs, as root, for one submission."""

import json
import os
import sys
from pathlib import Path

from pchlabs.confinement.probe import probe
from pchlabs.confinement.rules import Limits
from pchlabs.course.assignment import Assignment, assignment_names, read_assignment
from pchlabs.grading.judge import mark
from pchlabs.grading.notebook import LARGEST, Notebook, read_notebook
from pchlabs.sources.numbers import Numbers, fingerprint

_STUDENT_ACCOUNT = "nobody"


def main(root: Path) -> None:
    """A fault that is not the student's writes no result, and Gradescope shows it as a failure."""
    source = root / "source"
    lab = read_assignment(source, *assignment_names(source))
    root.chmod(0o700)
    limits = Limits(lab.timeout, user=_STUDENT_ACCOUNT if os.geteuid() == 0 else "")
    probe(limits, [source / f"grading/{lab.name}.py", root / "results"])
    try:
        issued, notebook = _issued(root, lab), _notebook(root, lab)
    except ValueError as error:
        report: dict[str, object] = {"score": 0, "output": f"Not marked: {error}."}
    else:
        result = mark(lab, issued, notebook, limits)
        tests = [
            {
                "name": f"Part {part.number}",
                "score": part.score(hint),
                "max_score": part.marks,
                "output": " ".join([hint, *result.notes]) if hint else "Correct.",
                "visibility": "after_published",
            }
            for part, hint in zip(lab.parts, result.hints, strict=True)
        ]
        report = {
            "tests": tests,
            "output": "Received. The marks will show once they are published.",
        }
    formats = {"output_format": "text", "test_output_format": "text"}
    (root / "results/results.json").write_text(json.dumps(report | formats))


def _issued(root: Path, lab: Assignment) -> Numbers:
    users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
    if len(users) != 1:
        raise ValueError("each student has their own numbers, so a group can't submit")
    if (whose := fingerprint(users[0]["email"])) not in lab.issued:
        raise ValueError(f"{users[0]['email']} is not on the roster. Tell your instructor")
    return lab.issued[whose]


def _notebook(root: Path, lab: Assignment) -> Notebook:
    notebooks, fault = [], "there is no .ipynb notebook"
    for path in sorted((root / "submission").rglob("*.ipynb")):
        if path.is_symlink() or not path.is_file() or ".ipynb_checkpoints" in path.parts:
            continue
        try:
            if path.stat().st_size > LARGEST:
                raise ValueError(f"it is over {LARGEST // 10**6} MB")
            notebook = read_notebook(path.read_bytes())
            notebook.parts_set(lab)
            notebooks.append(notebook)
        except ValueError as error:
            fault = f"{path.name}: {error}"
    if not notebooks:
        raise ValueError(fault)
    return max(reversed(notebooks), key=lambda notebook: notebook.answered(lab.parts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
