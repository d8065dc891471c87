"""The zip file that Gradescope builds an autograder from."""

from dataclasses import replace

from pchlabs.confinement.rules import CHECKOUT
from pchlabs.course.assignment import Assignment
from pchlabs.course.files import zipped
from pchlabs.sites.roster import Roster
from pchlabs.sources.numbers import fingerprint

_REQUIREMENTS = """
    numpy scipy sympy matplotlib scikit-learn pandas ipython ipywidgets threadpoolctl
    lazy-loader psutil landlock>=1.0.0.dev5 pyseccomp
"""
_SETUP = """\
#!/usr/bin/env bash
set -eu
apt-get update
apt-get install -y libseccomp2 python3-pip
pip3 install --target /opt/uv uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python 3.12 /opt/grader
/opt/uv/bin/uv pip install --python /opt/grader --compile-bytecode \\
  -r /autograder/source/requirements.txt
"""
_RUN = """\
#!/usr/bin/env bash
set -eu
root="${1:-/autograder}"
# The student's account may read this copy of the code, and nothing in $root.
cd "$(mktemp -d)"
cp -r "$root/source/pchlib" "$root/source/pchlabs" .
chmod -R a+rX .
PATH="/opt/grader/bin:$PATH" python3 -m pchlabs.sites.gradescope "$root"
"""
_JUDGE = """
    pchlabs/__init__.py* pchlabs/kinds.py pchlabs/confinement/*.py pchlabs/course/assignment.py
    pchlabs/grading/judge.py pchlabs/grading/notebook.py pchlabs/grading/session.py
    pchlabs/sites/gradescope.py pchlabs/sources/numbers.py pchlabs/sources/parts.py
    pchlib/book/exercises/checks.py
"""
_NOT_MATHEMATICS = {"__main__.py", "book", "cli", "planning", "tables"}


def gradescope_zip(lab: Assignment, roster: Roster) -> dict[str, bytes]:
    """It holds neither the key nor the class list, and of the labs only this one's tests."""
    issued = {
        fingerprint(alias): lab.issued[student.folder]
        for student in roster.students
        for alias in (student.email, student.id)
        if "@" in alias
    }
    scripts = {
        "setup.sh": _SETUP,
        "run_autograder": _RUN,
        "requirements.txt": "\n".join(_REQUIREMENTS.split()),
    }
    files = {name: text.encode() for name, text in scripts.items()} | _code()
    files |= replace(lab, issued=issued, written=[], handed_out=[]).files()
    return {f"gradescope/{lab.name}.zip": zipped(files)}


def _code() -> dict[str, bytes]:
    """The judge, and the mathematics that a hidden test or a student may import."""
    paths = [path for pattern in _JUDGE.split() for path in CHECKOUT.glob(pattern)]
    for path in CHECKOUT.glob("pchlib/**/*.py*"):
        if path.suffix != ".pyc" and path.relative_to(CHECKOUT).parts[1] not in _NOT_MATHEMATICS:
            paths.append(path)
    files = {path.relative_to(CHECKOUT): path.read_bytes() for path in paths}
    packages = {folder / "__init__.py": b"" for path in files for folder in path.parents[:-1]}
    return {path.as_posix(): code for path, code in sorted((packages | files).items())}
