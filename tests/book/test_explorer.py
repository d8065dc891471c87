"""A figure's parts, with no kernel and no browser."""

import unicodedata

import numpy as np
import pytest

from _ext.figures.static import static_html
from _ext.figures.stops import stored
from pchlib.book import Choice, Explorer, Slider
from pchlib.book.figures import edges
from pchlib.book.figures.words import spoken, with_powers
from tests.book.gallery import X, explorer, gallery, parabola, setup_gallery


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("P = 5e-225.", "P = 5 × 10⁻²²⁵."),
        ("-1.20e+07 or 1e6", "-1.20 × 10⁷ or 10⁶"),
        ("3.0e+00", "3.0"),
        ("10^27, 10^27.85 and 10^-2.3.", "10²⁷, 7 × 10²⁷ and 5 × 10⁻³."),
        ("10^2.99 and 10^−1,200", "10³ and 10⁻¹²⁰⁰"),
        ("2e, 210^2, run a1e5 and 2em", "2e, 210^2, run a1e5 and 2em"),
    ],
)
def test_powers_of_ten_are_written_as_in_a_book(written, shown):
    assert with_powers(written) == shown


@pytest.mark.parametrize(
    ("label", "plain"),
    [
        (r"level $b/\bar\sigma$", "level b/σ̄"),
        (r"mean $\bar{x}$ and $\bar y$", "mean x̄ and ȳ"),
        (r"width $\ell$", "width ℓ"),
        (r"$K_2$ and $\gamma_0$", "K₂ and γ₀"),
        (r"share of $q^3$ in $\Gamma/\Lambda = a^2$", "share of q³ in Γ/Λ = a²"),
    ],
)
def test_a_label_loses_its_tex_and_keeps_its_symbols(label, plain):
    assert unicodedata.normalize("NFC", spoken(label)) == unicodedata.normalize("NFC", plain)


def test_stops_are_round_and_hold_the_values_named():
    few = stored(Slider.over("n", 1, 100, start=50, stops=7, log=True, also=[37]))
    assert few.values == [1, 2, 5, 10, 20, 37, 50, 100]
    even = stored(Slider.over("b", -1, 1, start=0.5, stops=5))
    assert (even.names, even.start) == (["−1", "−0.5", "0", "0.5", "1"], 3)
    assert stored(Slider.over("m", 1, 5, start=3, whole=True)).values == [1, 2, 3, 4, 5]


def test_any_range_gets_enough_stops_and_not_many_more():
    rng = np.random.default_rng(0)
    for log in (False, True) * 100:
        low = float(f"{10 ** rng.uniform(-6, 3):.2g}")
        high = float(f"{low * 10 ** rng.uniform(0.4, 6):.2g}")
        values = stored(Slider.over("x", low, high, start=low, log=log)).values
        assert 25 <= len(values) <= 52 and (values[0], values[-1]) == (low, high), (low, high, log)


@pytest.mark.parametrize(
    ("y", "tips"),
    [
        ([0.1, 0.5, 0.9, 0.5, 0.1], []),
        ([0.5, 0.9, 2, 3, 4], []),
        ([0.5, 2, 3, 2, 0.5], [[0.5, 3]]),
        ([0.5, 0.1, -7, 0.2, 0.5], [[0.5, -7]]),
        ([0.5, 3, -9, -20, -30], [[0.25, 3]]),
        ([4, 3, 2, 3, 4], [[0.5, 2]]),
        ([3, 2, -1, -2, -3], []),
        ([0.5, np.nan, 3, np.nan, 0.5], []),
        ([np.nan] * 5, []),
    ],
)
def test_a_curve_is_marked_where_a_reader_would_miss_it(y, tips):
    assert edges.of_curve(np.column_stack([np.linspace(0, 1, 5), y])).tolist() == tips


def test_a_later_cell_does_not_change_what_a_slider_shows():
    notebook = {}
    cell = """
from functools import cache, partial
import numpy as np
n = 10
@cache
def scaled(a):
    return n * a
def twice(rule):
    return lambda: 2 * rule()
rules = {"offset": [lambda: n], "bound": partial(scaled, 100), "wrapped": twice(lambda: n)}
each = np.vectorize(lambda x: n * x)
def total(extra, a, default=lambda: n):
    parts = scaled(a), rules["offset"][0](), rules["bound"](), rules["wrapped"](), each(7)
    return {"dot": (1, 1), "readout": [*parts, default(), n, extra]}
model = partial(total, 5)
"""
    exec(cell, notebook)
    figure = parabola(notebook["model"], a=Slider("a", [1, 2, 3]))
    figure._ipython_display_()
    exec("n = 'a symbol'; scaled = rules = each = None", notebook)
    assert figure.frame([3])["readout"] == [30, 10, 1000, 20, 70, 10, 10, 5]


def limits_that_follow_the_page(fig):
    artists = setup_gallery(fig)
    fig.axes[0].set_xlim(0, fig.get_figwidth())
    return artists


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"setup": lambda fig: None}, "setup must return a dict"),
        ({"setup": lambda fig: {"line": fig.add_subplot().plot([], [])}}, "need xlim and ylim"),
        ({"setup": lambda fig: {"axes": fig.add_subplot()}}, "Axes as 'axes'"),
        ({"setup": limits_that_follow_the_page}, "'band' need the same limits on a phone"),
        ({"model": lambda a, sign: gallery(a, sign) | {"typo": 1}}, "typo"),
        ({"model": lambda a, sign: gallery(a, sign) | {"bars": [1]}}, "'bars' takes 4 lengths"),
        ({"model": lambda a, sign: gallery(a, sign) | {"band": (X, X)}}, "'band' takes"),
        ({"model": lambda a, sign: gallery(a, sign) | {"image": X}}, r"shape \(3, 4\)"),
    ],
)
def test_an_authors_mistake_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        static_html(explorer(**change))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Slider("n", [1]), "two values"),
        (lambda: Slider("n", [1, np.nan]), "finite numbers"),
        (lambda: Slider("n", [1, 1.000001]), "print differently"),
        (lambda: Slider("n", [1, 2], start=3), "start=3"),
        (lambda: Slider.over("n", 5, 1, start=2), "low < high"),
        (lambda: Slider.over("n", 0, 9, start=2, log=True), "0 < typed"),
        (lambda: Slider.over("n", 1, 9, start=2, typed=(2, 5)), "typed"),
        (lambda: Slider.over("n", 1, 9, start=20), "20 is not a value"),
        (lambda: Slider.over("n", 1, 9, start=2, also=[2.5], whole=True), "2.5 is not a value"),
        (lambda: Choice("side", ["a", "b"], start="c"), "start='c'"),
        (lambda: Explorer(setup_gallery, gallery, alt=" ", a=Slider("a", [1, 2])), "alt must"),
        (lambda: Explorer(setup_gallery, gallery, alt="A", a=[1, 2]), "a must be a Slider"),
        (lambda: Explorer(setup_gallery, gallery, alt="A"), "at least one Slider"),
    ],
)
def test_a_bad_control_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
