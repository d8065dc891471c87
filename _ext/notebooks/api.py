"""The autodoc directives of a page, written out as MyST from the docstrings, without Sphinx."""

import inspect
import pkgutil
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cached_property

from docutils.parsers.rst.tableparser import SimpleTableParser
from docutils.statemachine import StringList

_DIRECTIVE = re.compile(r"^\.\. (?P<kind>[\w-]+):: *(?P<name>.*)\n(?P<options>(?: +:.*\n)*)", re.M)
_OPTION = re.compile(r":([\w-]+):(.*)")


def documentation(rst: str) -> str:
    return "\n\n".join(_entries(rst))


def _entries(rst: str) -> Iterator[str]:
    module = ""
    for found in _DIRECTIVE.finditer(rst):
        kind, name = found["kind"], found["name"]
        options = {
            option: value.replace(",", " ").split()
            for option, value in _OPTION.findall(found["options"])
        }
        if kind == "currentmodule":
            module = name
        elif kind.startswith("auto"):
            full_name = name if name.startswith("pchlib") else f"{module}.{name}"
            yield from _documented(full_name, pkgutil.resolve_name(full_name), options, level=3)
        else:
            raise ValueError(f"a notebook can't show the directive {kind}")


def _documented(
    name: str, thing: object, options: dict[str, list[str]], level: int
) -> Iterator[str]:
    yield f"({name})="
    if not inspect.ismodule(thing):
        yield f"{'#' * level} `{'.'.join(name.split('.')[1:])}`"
        if callable(thing):
            yield f"```python\n{_signature(name.rpartition('.')[2], thing)}\n```"
        level += 1
    yield _as_myst(inspect.getdoc(thing) or "")
    if "members" in options:
        for member in options["members"] or _members(thing):
            if member not in options.get("exclude-members", ()):
                inner = getattr(thing, member)
                yield from _documented(f"{name}.{member}", inner, {"members": []}, level)


def _members(thing: object) -> list[str]:
    if inspect.ismodule(thing):
        return list(thing.__all__)
    if not inspect.isclass(thing):
        return []
    members = {name: getattr(thing, name) for name in vars(thing) if not name.startswith("_")}
    return [
        name
        for name, member in members.items()
        if inspect.isroutine(member) or isinstance(member, property | cached_property)
        if inspect.getdoc(member)
    ]


def _signature(name: str, function: Callable[..., object]) -> str:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # An exception or warning class has none.
        return name
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return textwrap.fill(f"{name}{inspect.Signature(bare)}", 88, subsequent_indent="    ")


def _as_myst(docstring: str) -> str:
    return "\n\n".join(map(_paragraph, re.split(r"\n{2,}", docstring)))


def _paragraph(rst: str) -> str:
    if rst.startswith(">>>"):
        return f"```python\n{rst}\n```"
    if rst.startswith(".. math::"):
        return f"$$\n{' '.join(rst.removeprefix('.. math::').split())}\n$$"
    if rst.startswith("=="):
        rst = _table(rst)
    rst = re.sub(r":math:`([^`]+)`", lambda found: f"${' '.join(found[1].split())}$", rst)
    return re.sub(r":(\w+):`", r"{\1}`", re.sub(r"``(.+?)``", r"`\1`", rst, flags=re.S))


def _table(rst: str) -> str:
    lines = StringList(rst.split("\n"))
    _, head, body = SimpleTableParser().parse(lines)
    rows = [[" ".join(cell[3]).replace("|", r"\|") for cell in row] for row in head + body]
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
