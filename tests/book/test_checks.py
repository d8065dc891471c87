import math
import random
import re
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from pchlib import Estimate
from pchlib.book import check
from pchlib.book.exercises.arithmetic import evaluate, readings, written
from pchlib.book.exercises.checks import Function, Number
from tests.book.typed_cases import CASES

n, s, K2 = sp.symbols("n s K2")


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("1.2", Fraction(29, 100)),
        ("1.2", sp.Rational(29, 100)),
        ("1.2", np.array([0.29], dtype="float32")),
        ("1.2", Estimate(0.29, 0.01)),
        ("2.2", "20,000"),
        ("1.3", sp.cbrt(n / 6) / s ** sp.Rational(2, 3)),
        ("1.3", sp.exp((sp.log(n) - sp.log(6 * sp.Symbol("s", positive=True) ** 2)) / 3)),
        ("1.3", 0.5503 * (n / s**2) ** (1 / 3)),
        ("13.1", 0.028),
        ("16.5", "\frac{\tau^2}{\beta^2}"),  # Python has taken each backslash for its own.
    ],
)
def test_an_equivalent_form_passes(exercise, answer):
    assert check(exercise, answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "hint"),
    [
        ("A.2", math.ceil(50 * math.log2(2**401 / 0.05)), "base 2"),
        ("2.3", -sp.LambertW(-2 / K2) / 2, "smaller root"),
        ("2.2", 10_000, "factor 2"),
        ("1.2", 0.25, "factor 2"),
        ("1.2", 29, "percentage"),
        ("1.3", n * sp.Symbol("sigma"), "Yours has sigma"),
        ("1.3", [n, s], "a formula in n, s"),
        ("1.3", sp.Eq(n, s), "a formula in n, s"),
        ("1.2", float("nan"), "one finite real number"),
        ("1.2", [1, 2], "one finite real number"),
        ("1.2", object(), "one finite real number"),
        ("1.2", 10**400, "one finite real number"),
        ("1.4", 0.3, "function itself"),
        ("1.4", lambda x: None, "returns nothing"),
        ("1.4", lambda x: x.missing, "raised AttributeError"),
        ("1.4", lambda: 0, "raised TypeError"),
        ("1.4", lambda x: "text", "you give 'text', not 0.7"),
        ("1.4", lambda x: x, "Not yet"),
    ],
)
def test_a_wrong_or_broken_answer_gets_a_message(exercise, answer, hint):
    feedback = check(exercise, answer)
    assert not feedback and hint in repr(feedback)


def test_text_is_never_run_or_shown_as_markup(tmp_path):
    assert not check("1.3", f"open({str(tmp_path / 'file')!r}, 'w')")
    assert not list(tmp_path.iterdir())
    assert "<b>" not in check("1.4", lambda x: "<b>")._repr_html_()


@pytest.mark.parametrize("exercise", ["99.1", "one", "6.4", "1.2 other", "os.path"])
def test_an_exercise_without_a_check_is_named(exercise):
    with pytest.raises(ValueError, match="exercise"):
        check(exercise, 1)


@pytest.mark.parametrize(
    ("part", "text", "verdict", "reply"), CASES, ids=lambda each: str(each)[:40]
)
def test_typed_text_gets_its_reply(part, text, verdict, reply):
    feedback = check(part, text)
    assert (feedback.correct if feedback.marked else None) is verdict
    assert reply in repr(feedback) and ("✗" in repr(feedback)) == (verdict is False)


@pytest.mark.parametrize(
    ("part", "precision"),
    [
        ("1.2", "two significant figures"),
        ("2.2", "whole number, exactly"),
        ("13.3", "within 0.025: four standard errors"),
        ("11.3", "d, z, epsilon (or ε)"),
        ("1.4", "within 0.0001"),
    ],
)
def test_a_blank_is_told_what_is_asked_for(part, precision):
    assert precision in repr(check(part, ...))


def test_a_labs_number_keeps_its_own_tolerance_and_is_never_rounded():
    assert Number(1.466).judge(1.47) and not Number(1.466).judge(1.5)
    assert Number(38, within=0.5).judge(37.6) and not Number(38, stderr=0.1).judge(37.5)


def test_a_functions_mismatch_is_told_from_a_known_mistake():
    square = Function(np.square, [(3,)], mistakes={"Not yet: that is the cube.": lambda x: x**3})
    assert square.judge(np.sqrt).mismatch and not square.judge(lambda x: x**3).mismatch


def test_sympys_tex_and_text_are_read_as_sympy_means_them():
    rng, point = random.Random(0), {"n": 1.7, "s": 0.6}

    def draw(depth):
        if not depth:
            return rng.choice([n, s, sp.pi, sp.Integer(3), sp.Rational(2, 7)])
        a, b = draw(depth - 1), draw(rng.randrange(depth))
        forms = [a + b, a - b, a * b, a / (b**2 + 1), sp.Abs(a - 1) ** sp.Rational(1, 3)]
        return rng.choice([*forms, sp.sqrt(a**2 + 2), sp.exp(-(a**2)), sp.log(a**2 + 2) ** 2])

    for expression in (draw(2) for _ in range(100)):
        value = pytest.approx(float(expression.subs(point)))
        for text in sp.latex(expression), str(expression):
            tree = readings(text, list(point))[0]
            assert evaluate(tree, point) == value, text
            assert evaluate(readings(written(tree), list(point))[0], point) == value, text


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ('check("1.2", 0.29)\ncheck("1.2 training", 0.3)', "✓✗"),
        ('display(check("1.2", 0.29))\ncheck("1.2 training", 0.3)', "✓✗"),
        ('for x in (0.1, 0.29):\n    check("1.2", x)', "✗✓"),
        ('assert check("1.2", 0.29)\nkept = check("1.2", 0.29)', ""),
    ],
)
def test_each_check_in_a_cell_shows_once(cell, shown):
    shell = InteractiveShell.instance(user_ns={"check": check})
    try:
        with capture_output() as captured:
            ran = shell.run_cell(cell)
    finally:
        InteractiveShell.clear_instance()
    displayed = "".join(output.data["text/plain"] for output in captured.outputs) + captured.stdout
    assert ran.success and "".join(re.findall("[✓✗]", displayed)) == shown
