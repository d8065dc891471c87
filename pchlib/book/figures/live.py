"""A figure as ipywidgets, for a reader with a kernel. It keeps to what 7.7 and 8 both have."""

import html
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from pchlib.book.figures.controls import Choice, Control, Slider
from pchlib.book.figures.painter import Painter
from pchlib.book.figures.scene import Frame, Setup
from pchlib.book.figures.spans import Span
from pchlib.book.figures.still import Still
from pchlib.book.figures.words import printed, spoken

_STEPS = 200
_BESIDE = {"width": "11em", "flex": "none"}
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")

# Asks for the picture at a new value, and is told whether it was drawn.
Request = Callable[[object], bool]


class LiveFigure:
    """``values`` are always those of the picture: a slider that asks for others is put back."""

    def __init__(
        self,
        setup: Setup,
        frame: Callable[[Sequence[Any]], Frame],
        controls: Sequence[Control],
        alt: str,
    ) -> None:
        self._frame, self._controls, self._still = frame, controls, Still(alt)
        self.values = [control.values[control.start] for control in controls]
        first = frame(self.values)
        self._painter = Painter(setup, first)
        png, readout = self._painter.paint(first)
        self.picture = widgets.Image(value=png, format="png", layout={"width": "100%"})
        self.readout = widgets.HTML(html.escape(readout))
        self.complaint = widgets.HTML()
        self._free_rows: dict[int, _FreeRow] = {}
        self.rows = [self._row(at, control) for at, control in enumerate(controls)]
        # An Image widget has no alt text, so an empty element beside it carries the description.
        described = f'<span role="img" aria-label="{html.escape(alt)}"></span>'
        unseen = widgets.HTML(described + self._still.hiding_style)
        parts = [self.picture, unseen, *self.rows, self.complaint, self.readout]
        self.widget = widgets.VBox(parts, layout={"max_width": "760px"})

    def show(self) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        self._still.show(self.picture.value, self._caption())

    def _caption(self) -> str:
        settings = (
            f"{spoken(control.label)}: {_name_of(value, control)}"
            for control, value in zip(self._controls, self.values, strict=True)
        )
        return f"{'; '.join(settings)}. {html.unescape(self.readout.value)}"

    def _row(self, at: int, control: Control) -> widgets.HBox:
        request = partial(self._move, at)
        if isinstance(control, Slider) and control.span:
            self._free_rows[at] = _FreeRow(control, control.span, request, self._refuse)
            return self._free_rows[at].widget
        return _listed_row(control, request)

    def _move(self, at: int, value: Any) -> bool:
        values = [*self.values[:at], value, *self.values[at + 1 :]]
        rows = self._free_rows.items()
        follow = any(not row.span.low <= values[place] <= row.span.high for place, row in rows)
        try:
            png, readout = self._painter.paint(self._frame(values), follow)
        except Exception as error:
            # A widget's callback has no cell to report to, so the picture would just freeze.
            return self._refuse(f"The model failed there: {type(error).__name__}: {error}.")
        self.values = values
        self.readout.value, self.complaint.value = html.escape(readout), ""
        self.picture.value = png
        for place, row in rows:
            row.settle(values[place])
        self._still.follow(png, self._caption())
        return True

    def _refuse(self, reason: str) -> bool:
        text = html.escape(f"{reason} The picture stays as it was.")
        self.complaint.value = f'<strong role="alert">{text}</strong>'
        return False


def _name_of(value: Any, control: Control) -> str:
    if isinstance(control, Slider):
        return f"{value:.15g}"
    return spoken(control.names[[each is value for each in control.values].index(True)])


def _labelled(control: Control) -> dict[str, object]:
    return {
        "description": control.label,
        "style": {"description_width": "15em"},
        "layout": {"width": "auto", "flex": "1 1 auto"},
    }


def _listed_row(control: Control, request: Request) -> widgets.HBox:
    """Radio buttons, or a slider with no box to type in, since no other value has a picture."""
    names = [spoken(name) for name in control.names]
    shown, note = control.start, widgets.Label(layout=_BESIDE)
    options = {"options": names, "value": names[shown], **_labelled(control)}

    def moved(_: object = None) -> None:
        nonlocal shown
        if chooser.index != shown and request(control.values[chooser.index]):
            shown = chooser.index
        chooser.index = shown
        note.value = f"{names[shown]} (a stored value)"

    if isinstance(control, Choice):
        chooser = widgets.RadioButtons(**options)
    else:
        chooser = widgets.SelectionSlider(readout=False, **options)
    chooser.observe(moved, "index")
    moved()
    return widgets.HBox([chooser] if isinstance(control, Choice) else [chooser, note])


class _FreeRow:
    """A slider, and a box that holds the value. The slider rests at an end for one beyond it.

    Text that is refused stays in the box, with its complaint, until the picture is next drawn.
    """

    def __init__(
        self, control: Slider, span: Span, request: Request, refuse: Callable[[str], object]
    ) -> None:
        self.span, self._request, self._refuse = span, request, refuse
        self._label = spoken(control.label)
        self._value = control.values[control.start]
        self._step = span.step(_STEPS)
        if span.log:
            kind, ends = widgets.FloatLogSlider, (math.log10(span.low), math.log10(span.high))
            self._step = (ends[1] - ends[0]) / _STEPS
        elif span.whole:
            kind, ends, self._step = widgets.IntSlider, (span.low, span.high), 1
        else:
            kind, ends = widgets.FloatSlider, (span.low, span.high)
        options = {"min": ends[0], "max": ends[1], "step": self._step, "readout": False}
        self._slider = kind(value=self._value, **options, **_labelled(control))
        # A browser's number field would drop letters and commas before the kernel saw them.
        self._box = widgets.Text(f"{self._value:.15g}", continuous_update=False, layout=_BESIDE)
        self._settling = False
        self._placed: float | None = self._slider.value
        self._slider.observe(self._dragged, "value")
        self._box.observe(self._typed, "value")
        self.widget = widgets.HBox([self._slider, self._box])

    def settle(self, value: float) -> None:
        self._value, self._settling = value, True
        self._box.value = f"{value:.15g}"
        self._settling = False

    def _dragged(self, _: object) -> None:
        position, span = self._slider.value, self.span
        if self._placed is not None:
            # The page snaps the handle to a step and reports that, which is no move.
            moved = math.log10(position / self._placed) if span.log else position - self._placed
            if abs(moved) < 0.501 * self._step:
                return
        self._placed = None
        value = span.tidy(min(max(span.tidy(position, 3 if span.log else 12), span.low), span.high))
        if not self._request(value):
            self._place()

    def _typed(self, _: object) -> None:
        if self._settling:
            return
        span, typed = self.span, self._box.value
        meant = sorted(filter(span.accepts, _readings(typed, span.whole)))
        if len(meant) > 1:
            self._refuse(f"“{typed}” could mean two things. Type {meant[0]:g} or {meant[1]:g}.")
        elif not meant:
            kind = "a whole number" if span.whole else "a number"
            limits = f"from {printed(span.least)} to {printed(span.most)}"
            self._refuse(f"“{typed}” won't do: {self._label} takes {kind} {limits}.")
        elif self._request(span.tidy(meant[0], 17)):
            self._place()

    def _place(self) -> None:
        self._placed = min(max(self._value, self.span.low), self.span.high)
        self._slider.value = self._placed


def _readings(typed: str, whole: bool) -> set[float]:
    """What the text could mean. A comma may mark thousands, or decimals."""
    text, found = "".join(typed.replace("−", "-").split()), set()
    if _THOUSANDS.fullmatch(text):
        found.add(float(text.replace(",", "")))
    if not (found and whole):
        with suppress(ValueError):
            found.add(float(text.replace(",", ".")))
    return found
