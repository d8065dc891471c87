"""The exercises as the chapters set them. The build itself runs each solution through its check."""

import re

import jupytext
import numpy as np
import pytest

from _ext.exercises.calls import checked_parts
from _ext.site.markdown import for_build
from pchlabs import myst
from pchlib.book import check
from pchlib.book.exercises.checks import Count, Formula, Function, Number
from pchlib.book.exercises.questions import parts, question
from tests.book.driving import LESSONS, source
from tests.book.lessons import EXERCISES, blocks, exercises_of, run, solution_of
from tests.book.printed_answers import boxed, near_misses, prose_pieces

CHECKED = {"numeric", "sympy", "code", "simulation"}


def each(wanted):
    chosen = [exercise for exercise in EXERCISES if wanted(exercise)]
    return pytest.mark.parametrize("exercise", chosen, ids=lambda exercise: exercise.number)


def folds(text):
    return [block for block in myst.read_blocks(text) if getattr(block, "name", "") == "dropdown"]


def has_a_starter(text):
    return any("your-turn" in block.tags for block in blocks(text))


def is_checked(exercise):
    return exercise.kind in CHECKED or has_a_starter(exercise.text)


@pytest.mark.parametrize("page", LESSONS)
def test_a_chapter_has_five_exercises_each_with_a_hint_and_a_solution(page):
    found = exercises_of(page)
    assert len(found) == source(page).count("### Exercise") >= 5
    for at, (_, number, kind, text) in enumerate(found, 1):
        assert number.endswith(f".{at}") and kind in CHECKED | {"pen and paper", "experiment"}
        assert [fold.title for fold in folds(text)] == ["Hint", "Solution"]
        assert all(block.line < folds(text)[0].line for block in blocks(text) if block.is_cell)
        assert bool(parts(number)) == has_a_starter(text)


@each(is_checked)
def test_the_starter_defines_its_symbols_and_has_a_blank_for_each_part(exercise):
    (starter,) = (block.code for block in blocks(exercise.text) if "your-turn" in block.tags)
    imports = re.findall(r"^import .*\n", blocks(source(exercise.page))[0].code, re.M)
    given = run("".join(imports) + starter)
    assert given.keys() == parts(exercise.number).keys() and exercise.number in given
    defined = " ".join(re.findall(r'sp\.[sS]ymbols?\("(.*?)"', starter)).split()
    for part, blank in given.items():
        assert "No answer yet" in check(part, blank).message
        assert set(getattr(question(part).answer, "symbols", ())) <= set(defined)


@each(is_checked)
def test_the_solution_computes_or_states_each_part(exercise):
    solution = blocks(folds(exercise.text)[-1].body)
    computed = [part for block in solution for part in checked_parts(block.code)]
    stated = [p for p in boxed(exercise) if any(check(p, each) for each in prose_pieces(exercise))]
    assert parts(exercise.number).keys() <= {*computed, *stated}
    assert exercise.number in computed or exercise.kind not in CHECKED


@each(boxed)
def test_no_figure_in_a_solutions_prose_narrowly_fails(exercise):
    assert near_misses(exercise, prose_pieces(exercise)) == []


def mark(part, rule):
    """The reply to a number, a function, or the formula that has a rule's values."""
    asked = question(part)
    if not isinstance(asked.answer, Formula):
        return check(part, rule).message
    return asked.key.message(asked.answer.results(rule), has_decimals=True)


@each(is_checked)
def test_each_usual_mistake_fails_with_its_own_hint(exercise):
    assert question(exercise.number).answer.mistakes or exercise.kind not in CHECKED
    for part, asked in parts(exercise.number).items():
        for hint, wrong in asked.answer.mistakes.items():
            assert mark(part, wrong) == hint


@each(is_checked)
def test_half_and_twice_each_answer_fail(exercise):
    def scaled(answer, factor):
        if isinstance(answer, Number):
            return factor * answer.value
        return lambda *given, **named: factor * np.asarray(answer.right(*given, **named))

    for part, asked in parts(exercise.number).items():
        passed = [f for f in (0.5, 1, 2) if mark(part, scaled(asked.answer, f)) == "Correct."]
        assert passed == [1]


@each(boxed)
def test_one_rule_sets_every_tolerance(exercise):
    for asked in parts(exercise.number).values():
        if isinstance(answer := asked.answer, Number):
            assert answer.within is None
            assert not answer.stderr or exercise.kind in ("simulation", "experiment")


@each(is_checked)
def test_each_box_has_its_own_label_and_a_count_is_exact(exercise):
    asked = parts(exercise.number)
    assert len({each.label for each in asked.values()}) == len(asked)
    for part, each in asked.items():
        assert each.label and not re.search(r"[$\\]", each.label)
        if isinstance(each.answer, Count):
            count = round(each.answer.value)
            passed = [off for off in (-1, -0.4, 0, 0.4, 1) if check(part, count + off)]
            assert passed == [0]
    assert isinstance(asked[exercise.number].answer, Function) == (exercise.kind == "code")


@pytest.mark.slow
@each(lambda exercise: exercise.kind == "simulation")
def test_a_correct_simulation_passes_for_99_seeds_in_100(exercise):
    code = solution_of(exercise)
    assert question(exercise.number).answer.stderr and "default_rng(0)" in code
    runs = (run(code.replace("default_rng(0)", f"default_rng({seed})")) for seed in range(1, 101))
    assert sum(all(check(*answer) for answer in given.items()) for given in runs) >= 99


@pytest.mark.parametrize("page", LESSONS)
def test_print_runs_the_same_solutions_as_the_site(page):
    def solutions(printed):
        cells = jupytext.reads(for_build(source(page), printed), fmt="md:myst").cells
        return [c.source for c in cells if c.cell_type == "code" and "tags" not in c.metadata]

    assert solutions(printed=True) == solutions(printed=False) != []
