"""Chapter 5 asks the reader to replace R by any covariance. This does so, in its own cells."""

import re
from pathlib import Path

import pytest
import sympy as sp

pytestmark = pytest.mark.slow

CHAPTER = Path(__file__).parents[2] / "chapters/05-smooth-processes.md"
VISIBLE_CELL = re.compile(r"```\{code-cell\} ipython3\n(?!:tags:)(.*?)```", re.DOTALL)
READERS_LINE = re.compile(r"^R = .*$", re.MULTILINE)
DISTANCE = "sp.sqrt(5) * abs(w - v)"


@pytest.fixture(scope="module")
def run_with():
    """Run the reader's cell with another R, and return what it shows, by name."""
    text = CHAPTER.read_text(encoding="utf-8")
    section = text.split("\n## Two matrices from one covariance\n")[1]
    imports_and_symbols, cells = VISIBLE_CELL.findall(text)[:2], VISIBLE_CELL.findall(section)
    (readers,) = filter(READERS_LINE.search, cells)
    names, shown = {}, {}
    for cell in imports_and_symbols + cells[: cells.index(readers)]:
        exec(cell, names)
        names["show"] = shown.__setitem__

    def run(covariance):
        shown.clear()
        exec(READERS_LINE.sub(f"R = {covariance}", readers), names)
        return shown

    return run


# For a stationary field both matrices are -R''(0), read here from each kernel's Taylor series.
@pytest.mark.parametrize(
    ("covariance", "curvature"),
    [
        ("sp.sinc(w - v)", sp.Rational(1, 3)),
        ("sp.sin(w - v) / (w - v)", sp.Rational(1, 3)),
        (f"(1 + {DISTANCE} + ({DISTANCE}) ** 2 / 3) * sp.exp(-{DISTANCE})", sp.Rational(5, 3)),
        ("sp.exp(-(w - v)**2 / (2 * 0.02**2))", 2500),
        ("sp.exp(-(w - v)**2 / (2 * 0.0001**2))", 10**8),
        ("1 / (1 + (w - v)**2)", 2),
        ("sp.besselj(0, w - v)", 0.5),
        ("2 * sp.besselj(1, w - v) / (w - v)", 0.25),
        ("2 * sp.besselj(1, h) / h", 0.25),
        ("(1 + h) * sp.exp(-h)", 1),
        ("h**2 * sp.besselk(2, h) / 2", 0.5),
        ("h**2.5 * sp.besselk(2.5, h) / (2**sp.Rational(3, 2) * sp.gamma(sp.S(5) / 2))", 1 / 3),
        ("(1 + h**2 / 5) ** -2.5", 1),
        ("sp.exp(-2 * sp.sin(sp.pi * (w - v)) ** 2)", 4 * sp.pi**2),
        ("sp.exp(-h**2) * sp.cos(3 * h)", 11),
        ("sp.exp(-h) * (sp.cos(2 * h) + sp.sin(2 * h) / 2)", 5),
        ("sp.Max(0, 1 - h) ** 4 * (4 * h + 1)", 20),
        ("sp.Piecewise(((1 - h) ** 3 * (3 * h + 1), h < 1), (0, True))", 12),
        ("sp.sech(w - v)", 1),
        ("1", 0),
    ],
)
def test_a_smooth_covariance_gives_its_curvature(run_with, capsys, covariance, curvature):
    shown = run_with(covariance)
    assert shown.keys() == {r"\sigma^2", r"\Lambda", r"\Gamma"}
    assert [float(value) for value in shown.values()] == pytest.approx([1, *[float(curvature)] * 2])
    printed = re.findall(r"[ΛΓ] = (\S*\d)", capsys.readouterr().out)
    assert [float(number) for number in printed] == pytest.approx(
        [float(curvature)] * 4, rel=2e-3, abs=1e-6
    )


W, LENGTH = sp.Symbol("w", real=True), sp.Symbol("r", positive=True)


@pytest.mark.parametrize(
    ("covariance", "Lambda", "Gamma"),
    [
        ("(1 + w * v) ** 2", -2 * W**2, 2 + 4 * W**2),
        ("w * v", 0, 1),
        ("sp.Min(w, v) ** 2 * (3 * sp.Max(w, v) - sp.Min(w, v)) / 6", 0, W),
        ("sp.exp(-(w - v)**2 / (2 * r**2))", LENGTH**-2, LENGTH**-2),
        ("(1 + h / sp.Symbol('r')) * sp.exp(-h / sp.Symbol('r'))", LENGTH**-2, LENGTH**-2),
        ("(1 + h**2 / (2 * A * r**2)) ** -A", LENGTH**-2, LENGTH**-2),
        ("sp.besselj(0, h / r)", LENGTH**-2 / 2, LENGTH**-2 / 2),
        (
            "sp.asin(w * v / sp.sqrt((1 + w**2) * (1 + v**2)))",
            W**2 * (3 + 5 * W**2) / ((1 + W**2) * (1 + 2 * W**2)) ** 1.5 / sp.sqrt(1 + W**2),
            (1 + 2 * W**2) ** -1.5,
        ),
    ],
)
def test_the_matrices_may_depend_on_the_weight_or_a_symbol(run_with, covariance, Lambda, Gamma):
    shown, point = run_with(covariance), {W: 0.7, LENGTH: 1.3}
    for name, expected in (r"\Lambda", Lambda), (r"\Gamma", Gamma):
        assert float((shown[name] - expected).subs(point)) == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(
    "covariance",
    [
        "sp.exp(-abs(w - v))",
        "sp.Min(w, v) - w * v",
        "sp.exp(-abs(w - v) ** 1.5)",
        "sp.exp(-(h**1.99))",
        "sp.exp(-h / r)",
        "h * sp.besselk(1, h)",
        "sp.Max(0, 1 - h)",
        "1 - 3 * h / 2 + h**3 / 2",
        "(abs(w) ** 1.6 + abs(v) ** 1.6 - h**1.6) / 2",
        "sp.exp(-(h**2)) + sp.KroneckerDelta(w, v) / 10",
    ],
)
def test_a_rough_covariance_is_told_why_not(run_with, capsys, covariance):
    assert not run_with(covariance)
    assert "rough" in capsys.readouterr().out


@pytest.mark.parametrize("covariance", ["sp.exp(h**2 / 2)", "1 + h**2", "sp.exp(h)", "-sp.cos(h)"])
def test_what_is_no_covariance_is_told_so(run_with, capsys, covariance):
    assert not run_with(covariance)
    assert "no covariance" in capsys.readouterr().out
