"""A figure's widgets, driven from the kernel's side."""

import html
import io
import os
import subprocess
import sys

import ipywidgets
import matplotlib.image
import numpy as np
import pytest

from pchlib.book import Explorer, Slider
from pchlib.book.figures.painter import DPI
from pchlib.book.figures.scene import Scene
from tests.book import rerunning
from tests.book.auditing import share_that_differs
from tests.book.gallery import explorer, gallery, parabola, setup_gallery


def live(figure):
    figure._ipython_display_()
    return figure._live


def dot_in(png):
    """How many pixels have the dot's colour."""
    pixels = matplotlib.image.imread(io.BytesIO(bytes(png)))[..., :3]
    return np.sum(np.abs(pixels - matplotlib.colors.to_rgb("#d9661a")).max(axis=2) < 0.02)


def test_a_repaint_is_the_picture_that_a_full_draw_gives():
    figure = live(explorer())
    figure.rows[0].children[0].index = figure.rows[1].children[0].index = 1
    scene = Scene(setup_gallery, gallery(1, 1), dpi=DPI)
    scene.show(gallery(2, -1))
    assert share_that_differs(bytes(figure.picture.value), scene.save("png")) < 0.0002
    assert figure.readout.value == "&lt;b&gt;2&lt;/b&gt; &amp; -1"


@pytest.mark.parametrize(
    ("options", "kind"),
    [({}, "FloatSlider"), ({"whole": True}, "IntSlider"), ({"log": True}, "FloatLogSlider")],
)
def test_a_value_is_dragged_or_typed(options, kind):
    figure = live(parabola(x=Slider.over("x", 1, 10, start=3, typed=(1, 1000), **options)))
    slider, box = figure.rows[0].children
    assert type(slider) is getattr(ipywidgets, kind)
    slider.value = 7
    assert box.value == "7" and figure.values == [7]
    box.value = "137"
    assert "squared is 18769" in figure.readout.value and slider.value == 10
    slider.value = 2
    assert box.value == "2" and figure.values == [2]


def test_the_handles_snap_to_a_step_leaves_a_typed_value_alone():
    figure = live(parabola())
    slider, box = figure.rows[0].children
    box.value = "3.14159"
    slider.value = 3.15
    assert box.value == "3.14159" and figure.readout.value.startswith("3.14159 squared")


def test_the_axes_follow_a_value_beyond_the_slider_and_come_back():
    figure = live(parabola())
    box, at_first = figure.rows[0].children[1], bytes(figure.picture.value)
    for value in (500, -5, 20):
        box.value = str(value)
        ax = figure._painter._spare.figure.axes[0]
        assert ax.viewLim.contains(value, value**2) and ax.get_xlim()[1] < 1.2 * max(value, 10)
        assert dot_in(figure.picture.value) == pytest.approx(dot_in(at_first), rel=0.2)
    box.value = "3"
    assert bytes(figure.picture.value) == at_first


@pytest.mark.parametrize("typed", ["1001", "-6", "2.5", "2,5", "nan", "abc", "", "3x", "<b>"])
def test_text_that_is_refused_is_named_and_draws_nothing(typed):
    figure = live(parabola(x=Slider.over("x", 0, 10, start=3, whole=True, typed=(-5, 1000))))
    box, before = figure.rows[0].children[1], bytes(figure.picture.value)
    box.value = typed
    complaint = f"“{typed}” won't do: x takes a whole number from −5 to 1,000"
    assert html.escape(complaint) in figure.complaint.value
    assert figure.values == [3] and bytes(figure.picture.value) == before


def test_a_complaint_lasts_exactly_as_long_as_its_text():
    x, y = (Slider.over(name, 0, 10, start=3) for name in "xy")
    figure = live(parabola(lambda x, y: {"dot": (x, y)}, x=x, y=y))
    (slider, box), (other, _) = (row.children for row in figure.rows)
    for control, value, shown in [(box, "3", "3"), (other, 5, "3"), (slider, 4, "4")]:
        box.value = "abc"
        assert figure.complaint.value and box.value == "abc"
        control.value = value
        assert figure.complaint.value == "" and box.value == shown


@pytest.mark.parametrize(
    ("typed", "options", "meant"),
    [
        ("0,07", {}, 0.07),
        (" −2,5 ", {}, -2.5),
        ("0,125", {}, 0.125),
        ("1e3", {"whole": True}, 1000),
        ("1,000", {"whole": True}, 1000),
        ("1 200", {}, 1200),
        ("1,200.5", {}, 1200.5),
        ("7,125", {}, 7.125),
        ("1,250", {}, None),
    ],
)
def test_a_comma_is_read_as_it_was_meant_or_else_queried(typed, options, meant):
    figure = live(parabola(x=Slider.over("x", 0, 10, start=3, typed=(-5, 2000), **options)))
    figure.rows[0].children[1].value = typed
    assert figure.values == [meant or 3]
    assert ("Type 1.25 or 1250" in figure.complaint.value) == (meant is None)


@pytest.mark.parametrize(
    ("later", "fault"),
    [("m = 0", None), ("n = 'a symbol'", "TypeError"), ("n = 3", "ends"), ("top = 9", "picture")],
)
def test_a_cell_that_a_later_one_has_spoilt_is_noticed(later, fault):
    cell = """
def setup(fig):
    return {"level": fig.add_subplot(xlim=(0, 1), ylim=(0, top)).axhline()}
Explorer(setup, lambda a: {"level": a / n}, alt="A line.", a=Slider("a", [1, 2]))"""
    names = {"Explorer": Explorer, "Slider": Slider, "n": 2, "top": 5}
    exec(cell.replace("Explorer(", "figure = Explorer("), names)
    live(names["figure"])
    exec(later, names)
    found = rerunning.faults([names["figure"]], [cell], names)
    assert fault in found["figure 1, run again"] if fault else not found


@pytest.mark.parametrize("x", [Slider("x", [1, 2, 3]), Slider.over("x", 1, 3, start=2)])
def test_a_model_that_fails_is_reported_and_the_control_goes_back(x):
    figure = live(parabola(lambda x: {"dot": (x, 1 / (3 - x))}, x=x))
    slider = figure.rows[0].children[0]
    slider.value = "3" if x.span is None else 3
    assert "ZeroDivisionError" in figure.complaint.value and float(slider.value) == 2


def test_a_slider_of_stored_values_says_so_and_has_nowhere_to_type():
    slider, note = live(parabola(x=Slider("x", [1, 2, 3]))).rows[0].children
    slider.index = 2
    assert not slider.readout and isinstance(note, ipywidgets.Label)
    assert note.value == "3 (a stored value)"


@pytest.mark.slow
def test_all_of_this_holds_with_the_ipywidgets_of_colab(tmp_path):
    install = ["install", "-q", "--no-deps", "--target", tmp_path, "ipywidgets==7.7.1"]
    subprocess.run([sys.executable, "-m", "pip", *install, "ipython_genutils"], check=True)
    code = (
        "import ipywidgets, pytest; assert ipywidgets.__version__ == '7.7.1'; "
        f"raise SystemExit(pytest.main(['-q', '-m', 'not slow', {__file__!r}]))"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
