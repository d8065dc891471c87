"""The calculator in a browser and in its notebook, against pchlib."""

import math
from functools import partial
from itertools import product

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from _ext.calculator.extension import PAGE
from pchlib import Tail, bounds, bundles, exact
from pchlib.book.figures.scene import Scene
from tests.book.driving import serious_faults, source, visit
from tests.book.lessons import blocks

SUBMIT = """(cases) => cases.map((settings) => {
    const form = document.querySelector("form.pch-calculator");
    for (const [name, value] of Object.entries(settings)) form.elements[name].value = value;
    form.dispatchEvent(new Event("input"));
    const outputs = [...form.querySelectorAll("output")];
    return outputs.map((each) => ({ ...each.dataset, text: each.value }));
})"""


def library(d, v):
    """What each output should be, in the page's order: a tail, or a rule in the tolerance."""
    perceptron, three, many = exact.perceptron_limit(), *exact.committee_limit([3, math.inf])

    def rule(ratio):
        return partial(bundles.critical_size, d, ratio=ratio)

    def tail(formula):
        return Tail(formula, name="ours", event="absolute gap", sides=1, status="heuristic")

    def least_squares(n, epsilon):
        """From the laws of Exercise 16.4: an F ratio, and an independent chi-squared."""
        rest = np.maximum(n - d, 3.5)
        mean, variance = stats.betaprime(d / 2, (rest + 1) / 2).stats()
        spread = np.sqrt(variance + 2 * rest / n**2)
        log_risk = stats.norm.logsf(math.sqrt(8) * epsilon, mean + d / n, spread)
        return np.where(n > d + 3, log_risk, np.inf)

    return [
        ("vc", bounds.vc(v)),
        ("vapnik", bounds.vapnik(v)),
        ("vapnik_rule", partial(bounds.vapnik_rule, v)),
        ("rademacher", bounds.rademacher(v)),
        ("devroye", bounds.devroye(v)),
        ("parrondo", bounds.parrondo(v)),
        *((None, rule(ratio / 4)) for ratio in (many, three, 5.4, perceptron)),
        (None, rule(2 / math.e)),
        ("massart", bounds.massart()),
        (None, bounds.vc(v)),
        ("committee_limit", rule(three)),
        ("critical_size", partial(bundles.critical_size, d)),
        ("tail", bundles.tail(d)),
        ("perceptron_limit", rule(perceptron)),
        ("blumer", bounds.blumer(v)),
        ("zero_error_rule", partial(bounds.zero_error_rule, v)),
        ("hypergeometric", bounds.hypergeometric(v)),
        ("zero_error_size", partial(bundles.zero_error_size, d)),
        ("compression", bounds.compression(d)),
        (None, tail(least_squares)),
        ("hoeffding", bounds.hoeffding()),
        (None, tail(lambda n, epsilon: stats.norm.logsf(2 * epsilon * np.sqrt(n)))),
        ("necessary_size", partial(bounds.necessary_size, v)),
        ("fisher_rule", partial(bounds.fisher_rule, v)),
    ]


def cases(given, values, extremes):
    """Seeded settings, and then every corner of what the form accepts."""
    rng, find = np.random.default_rng(0), {"n": "epsilon", "epsilon": "n"}[given]
    drawn = [
        (
            d := round(10 ** rng.uniform(0, 5)),
            round(d * rng.choice([1, 3.7])),
            10 ** rng.uniform(-4, -0.3),
            values(rng),
        )
        for _ in range(20)
    ]
    corners = [(d, d, delta, x) for d in (1, 10**15) for delta in (1e-300, 0.999) for x in extremes]
    return [
        {"find": find, "d": d, "v": v, "delta": delta, given: x}
        for d, v, delta, x in drawn + corners
    ]


FOR_SIZES = cases("epsilon", lambda rng: 10 ** rng.uniform(-2.7, -0.3), (1e-9, 0.999))
FOR_TOLERANCES = cases("n", lambda rng: round(10 ** rng.uniform(3, 9)), (1, 10**18))


@pytest.fixture(scope="module")
def page(browser, site):
    with visit(browser, site / f"{PAGE}.html") as page:
        yield page
        assert page.problems == []


@pytest.fixture(scope="module")
def notebook():
    names = {}
    for block in blocks(source(PAGE))[:3]:
        exec(block.code, names)
    return names


def submit(page, *settings):
    return page.evaluate(SUBMIT, [{name: str(x) for name, x in each.items()} for each in settings])


def answers_to(page, **settings):
    usual = {"find": "n", "d": 137, "v": "", "epsilon": 0.07, "delta": 0.05}
    (outputs,) = submit(page, usual | settings)
    return {each["method"]: each for each in outputs if "method" in each}


def with_numbers(page, settings, key):
    """Each case, with each number that the page gives and what it should come from."""
    given = []
    for case, outputs in zip(settings, submit(page, *settings), strict=True):
        for at, (output, (method, claim)) in enumerate(
            zip(outputs, library(case["d"], case["v"]), strict=True)
        ):
            assert output.get("method") == method
            assert (key in output) != output["text"].startswith("No number. It ")
            if key in output:
                given.append(at)
                yield case, float(output[key]), claim
    assert set(given) == set(range(len(outputs)))


def test_each_sample_size_is_the_librarys(page):
    for case, n, claim in with_numbers(page, FOR_SIZES, "n"):
        if isinstance(claim, Tail):
            expected = claim.sample_size(case["epsilon"], case["delta"])
        else:
            expected = math.ceil(claim(case["epsilon"]))
        # Below a hundred million, this allows no difference at all.
        assert n == pytest.approx(expected, rel=1e-8), (case, claim)


def test_each_tolerance_is_the_librarys(page):
    for case, epsilon, claim in with_numbers(page, FOR_TOLERANCES, "epsilon"):
        if isinstance(claim, Tail):
            assert epsilon == pytest.approx(
                claim.epsilon(case["n"], case["delta"]), rel=1e-8, abs=0
            ), (case, claim)
        else:
            assert claim(epsilon) == pytest.approx(case["n"], rel=1e-8), (case, claim)


def test_every_bound_of_the_library_is_there_or_is_said_not_to_be(page):
    not_sizes = {"fisher_discriminant", "fisher_excess", "log_growth"}
    assert set(bounds.__all__) - not_sizes - set(answers_to(page)) == {"talagrand", "threshold"}
    expect(page.locator("#the-fine-print")).to_contain_text("Talagrand")
    expect(page.locator("#the-fine-print")).to_contain_text("bounds.threshold")


def test_the_notebook_gives_the_same_numbers_and_reasons(page, notebook):
    answers = [each for group in notebook["answers"].values() for each in group.values()]
    settings = FOR_SIZES[:6] + FOR_TOLERANCES[:6]
    for case, outputs in zip(settings, submit(page, *settings), strict=True):
        given = {name: value for name, value in case.items() if name != "find"}
        for answer, output in zip(answers, outputs, strict=True):
            found = notebook["solve"](answer, **given)
            if isinstance(found, str):
                assert output["text"] == f"No number. {found}"
            else:
                assert float(output[case["find"]]) == pytest.approx(found, rel=1e-8)
                assert "×" in output["text"] or output["text"] == notebook["printed"](
                    found, answer.status
                )


def test_the_trained_nets_risk_is_within_a_factor_of_two_wherever_it_has_a_number(notebook):
    rng, trained = np.random.default_rng(0), notebook["answers"]["One net's gap"]["Trained net"]
    for d in 1, 10, 1000:
        for epsilon in 0.01, 0.1, 0.2:
            for delta in 0.01, 0.25:
                n = notebook["solve"](trained, d, d, delta, epsilon=epsilon)
                if not isinstance(n, str):
                    top, bottom, fitted = (rng.chisquare(k, 10**5) for k in (d, n - d + 1, n - d))
                    risk = np.mean((1 + top / bottom - fitted / n) / math.sqrt(8) > epsilon)
                    assert delta / 2 < risk < 2 * delta, (d, epsilon, delta)


@pytest.mark.parametrize(
    ("method", "inside", "outside", "reason"),
    [
        ("fisher_rule", {"epsilon": 0.03}, {"epsilon": 0.031}, "up to 0.03"),
        ("necessary_size", {"epsilon": 0.125}, {"epsilon": 0.13}, "up to 1/8"),
        ("necessary_size", {"d": 2}, {"d": 1}, "2 or more"),
        ("massart", {"d": 1}, {"d": 2}, "one weight"),
        ("tail", {"d": 7}, {"d": 6}, "many weights"),
        ("critical_size", {"delta": 1e-29}, {"delta": 1e-30}, "ignores the risk"),
        ("vapnik_rule", {"d": 1}, {"d": 1, "delta": 1e-30}, "no theorem backs it"),
        ("zero_error_rule", {"d": 1}, {"d": 1, "delta": 1e-30}, "no theorem backs it"),
        ("vapnik", {"find": "epsilon", "n": 3000}, {"find": "epsilon", "n": 2000}, "so few"),
    ],
)
def test_outside_its_range_a_formula_gives_its_reason(page, method, inside, outside, reason):
    assert answers_to(page, **inside)[method].keys() & {"n", "epsilon"}
    refused = answers_to(page, **outside)[method]
    assert refused.keys() == {"method", "text"} and reason in refused["text"]


def test_rounding_never_strengthens_a_claim(page):
    outputs = answers_to(page, find="epsilon", n=123_456)
    for method, sign in ("vapnik", 1), ("tail", 1), ("blumer", 1), ("fisher_rule", -1):
        ratio = float(outputs[method]["text"]) / float(outputs[method]["epsilon"])
        assert 0 <= sign * (ratio - 1) < 0.01
    assert answers_to(page, d=50, epsilon=0.1)["critical_size"]["text"] == "27,000"
    assert answers_to(page, d=1e15, epsilon=0.07)["critical_size"]["text"] == "1.11 × 10¹⁸"


@pytest.mark.parametrize(
    ("name", "plain", "spellings"),
    [
        (
            "epsilon",
            "0.07",
            ["7%", " 7 % ", "0,07", "0,070", ".07", "7e-2", "7E−2", "7/100", "7 × 10⁻²", "７％"],
        ),
        ("delta", "0.05", ["1 in 20", "1/20", "5 percent", "5*10**-2", "5·10^{-2}"]),
        (
            "d",
            "1000",
            ["1,000", "1 000", "1\u202f000", "1'000", "1_000", "1k", "10^3", "1000.0", "+1000"],
        ),
        ("d", "137", ["137 weights", "137 parameters"]),
        (
            "d",
            "1500000",
            ["1.5e6", "1,5e6", "1.5M", "1.5 million", "1.500.000", "1,500,000", "1.5x10^6"],
        ),
    ],
)
def test_a_number_is_read_as_people_type_it(page, name, plain, spellings):
    expected = answers_to(page, **{name: plain})
    assert "n" in expected["vapnik"]
    assert [each for each in spellings if answers_to(page, **{name: each}) != expected] == []


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        ("d", "1.500", "1500 or as 1.5"),
        ("d", "1,500k", "1500 or as 1.5"),
        ("d", "13.7", "whole number"),
        ("d", "0", "whole number"),
        ("d", "1e999", "The most is 10¹⁵"),
        ("d", "1 37", "one number"),
        ("d", "1,00,0", "one number"),
        ("d", "5,00", "missing"),
        ("d", "", "one number"),
        ("d", "<img src=x>", "one number"),
        ("d", "9" * 5000, "too long"),
        ("v", "-3", "whole number"),
        ("epsilon", "7", "type 7%"),
        ("epsilon", "0", "The least is"),
        ("epsilon", "0/0", "one number"),
        ("delta", "100%", "below 1"),
        ("delta", "NaN", "one number"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_input_gets_a_message_beside_its_field_and_no_number(page, name, typed, message):
    answers_to(page, **{name: typed})
    field = page.locator(f"form.pch-calculator input[name={name}]")
    expect(page.locator("[aria-invalid=true]")).to_have_attribute("name", name)
    expect(page.locator(f"#{field.get_attribute('aria-describedby')}")).to_contain_text(message)
    expect(field).to_have_value(typed)
    assert page.locator("output[data-n], form.pch-calculator img").count() == 0


def test_a_reader_types_with_the_keyboard_and_shares_the_address(browser, site):
    with visit(browser, site / f"{PAGE}.html", width=375) as page:
        vapnik, summary = page.locator("output[data-method=vapnik]"), page.locator(".pch-summary")
        expect(vapnik).to_have_text("201,843")
        expect(summary).to_contain_text("6,750")
        expect(summary).to_contain_text("95% sure")
        page.get_by_label("Find the sample size").press("ArrowRight")
        for typed in "137", "10^6", "1%", "400\n":
            page.keyboard.press("Tab")
            page.keyboard.type(typed)
        page.goto(page.url)
        expect(page.get_by_label("Examples n")).to_have_value("10^6")
        expect(page.get_by_label("Tolerance ε")).to_be_hidden()
        expect(summary).to_contain_text("VC dimension is 400")
        found = float(vapnik.get_attribute("data-epsilon"))
        assert found == pytest.approx(bounds.vapnik(400).epsilon(10**6, 0.01))

        bar = page.locator(".pch-result", has=vapnik).locator(".pch-bar").bounding_box()
        ticks = page.locator(".pch-axis div").first
        assert ticks.locator("span").all_inner_texts() == ["10⁻⁶", "10⁻⁴", "0.01", "1"]
        share = bar["width"] / ticks.bounding_box()["width"]
        assert share == pytest.approx(1 + math.log10(found) / 6, abs=0.01)
        assert serious_faults(page, "form.pch-calculator") == [] and page.problems == []


def test_the_notebooks_figures_draw_at_the_ends_of_what_can_be_typed(site):
    notebook = nbformat.read(site / "_sources" / f"{PAGE}.ipynb", 4)
    names, figures = {}, []
    for cell in (each for each in notebook.cells if each.cell_type == "code"):
        before, opening, rest = cell.source.partition("Explorer(\n")
        exec(before, names)
        figures += [eval(opening + rest, names)] if opening else []
    for figure, start in zip(
        figures,
        ("201,843", str(math.ceil(1000 * bounds.vapnik(50).epsilon(10_000, 0.05)) / 1000)),
        strict=True,
    ):
        controls = figure.controls.values()
        first = figure.frame([each.values[each.start] for each in controls])
        assert first["Every net's gap: Vapnik, label"][2] == start
        assert Scene(figure.setup, first, dpi=50).save("png")
        for corner in product(*((each.span.least, each.span.most) for each in controls)):
            frame = figure.frame(corner)
            assert all(0 < data[0] < math.inf for data in frame.values()), corner
