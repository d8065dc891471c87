"""The answers that the calculator's page defines in sympy, and the script that they become."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import sympy as sp

from pchlabs.myst import Directive, read_blocks

# JavaScript lacks the first two, so solving.js has them.
_FUNCTIONS = {"log_beta": "logBeta", "log_sf": "logNormalTail", "log1p": "Math.log1p"}


class Answer(Protocol):
    status: str
    formula: sp.Expr
    method: str
    refusals: Mapping[sp.Basic, str]


class Formulas(NamedTuple):
    """`answers` are by their promise and then their name, as the page's headings and rows are."""

    symbols: Sequence[sp.Symbol]
    answers: Mapping[str, Mapping[str, Answer]]


def read_formulas(source: str) -> Formulas:
    """Runs the one cell that defines them, so that a draft with no kernel has a calculator too."""
    cells = (block for block in read_blocks(source) if isinstance(block, Directive))
    (cell,) = (each for each in cells if "calculator-formulas" in each.tags)
    names: dict[str, Any] = {}
    exec(cell.body, names)
    return Formulas(names["symbols"], names["answers"])


def script(formulas: Formulas) -> str:
    """A list with an object for each answer, in the page's order."""
    arguments = ", ".join(map(str, formulas.symbols))

    def function(expression: sp.Basic) -> str:
        code = " ".join(sp.jscode(expression, user_functions=_FUNCTIONS).split())
        return f"({{ {arguments} }}) => {code}"

    def entry(answer: Answer) -> str:
        kind = "logRisk" if "n" in map(str, answer.formula.free_symbols) else "size"
        cases = (f"[{function(case)}, {json.dumps(why)}]" for case, why in answer.refusals.items())
        return f"{{ {kind}: {function(answer.formula)}, refusals: [{', '.join(cases)}] }},\n"

    entries = (entry(each) for group in formulas.answers.values() for each in group.values())
    return f"const pchFormulas = ({{ logBeta, logNormalTail }}) => [\n{''.join(entries)}];"
