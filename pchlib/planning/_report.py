"""A plan laid out for a terminal or a notebook."""

import math
import textwrap
from typing import TYPE_CHECKING

from pchlib.planning import _sentences
from pchlib.planning._answers import Answer, figures

if TYPE_CHECKING:
    from pchlib.planning._result import Plan

_WIDTH = 80


def text(plan: "Plan") -> str:
    rows = _rows(plan)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    blocks = ["\n".join(map(_wrapped, said)) for said in _opening(plan)]
    blocks += [_wrapped(_sentences.setting(plan)), "\n".join(lines)]
    for title, items in _sections(plan):
        blocks.append("\n".join([title, *(_wrapped(item, "- ") for item in items)]))
    return "\n\n".join([*blocks, _wrapped(_sentences.closing(plan))])


def html(plan: "Plan") -> str:
    from jinja2 import Environment, PackageLoader

    templates = Environment(loader=PackageLoader("pchlib.planning"), autoescape=True)
    return templates.get_template("report.html").render(
        opening=_opening(plan),
        setting=_sentences.setting(plan),
        rows=_rows(plan),
        sections=_sections(plan),
        closing=_sentences.closing(plan),
    )


def _wrapped(paragraph: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(
        paragraph, _WIDTH, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False
    )


def _opening(plan: "Plan") -> list[tuple[str, str]]:
    return [_sentences.headline(plan), _sentences.verdict(plan)]


def _rows(plan: "Plan") -> list[list[str]]:
    gap_wanted = plan._question.given == "n"

    def numbers(row: Answer) -> list[str]:
        if row.n is None or row.gap is None:
            return ["can't tell", "-", "-"]
        gap = figures(row.gap, math.ceil)
        if not gap_wanted:
            return [figures(row.n, math.ceil), _sentences.span(row.low, row.high), gap]
        vacuous = plan.table.classes and row.gap >= 1
        span = "vacuous: above 1" if vacuous else _sentences.span(row.gap_low, row.gap_high)
        return [gap, span, f"{row.n:,}"]

    found, asked = ("gap", "n") if gap_wanted else ("n", "gap")
    head = ["method", found, _sentences.RANGE, asked, "covers", "status"]
    return [head, *([row.method, *numbers(row), row.covers, row.status] for row in plan.answers)]


def _sections(plan: "Plan") -> list[tuple[str, list[str]]]:
    titled = [
        (f"What each row promises, {_sentences.sure(plan)}:", _sentences.promises(plan)),
        ("The learning curve:", _sentences.learning(plan)),
        ("Warnings:", list(plan.warnings)),
        ("Reading the table:", list(plan.table.notes)),
    ]
    return [(title, items) for title, items in titled if items]
