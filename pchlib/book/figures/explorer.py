"""One definition of a figure. A kernel shows it as widgets, and the build draws it without."""

from collections.abc import Callable, Sequence
from typing import Any

from pchlib.book.figures.controls import Choice, Control, Slider
from pchlib.book.figures.scene import Frame, Setup
from pchlib.book.figures.snapshot import with_variables_as_now


class Explorer:
    """A figure with sliders. Leave it as the last line of a cell to show it.

    ``setup(fig)`` is ordinary matplotlib. It fixes the limits of its axes, and returns a dict of
    the artists that move. ``model(**controls)`` returns a dict of their data under the same
    names, and may add a line of plain text as ``"readout"``. ``alt`` describes the picture.
    The model keeps seeing the notebook's variables as they were when the figure was shown.

    What leaves the axes gets an arrowhead at their edge, unless its artist has ``gid="scenery"``.
    For a value typed beyond a slider's ends, the axes widen to hold it instead.

    ========================================  ================================
    Artist                                    Its data
    ========================================  ================================
    ``plot``, ``step``, ``scatter``           ``(x, y)``; NaN breaks a line
    ``axhline``, ``axvline``                  one number
    ``fill_between``                          ``(x, low, high)``
    ``fill``                                  ``(x, y)`` of the corners
    ``bar``, ``barh``                         one length for each bar
    ``text``                                  ``(x, y, plain text)``
    ``imshow``, with ``vmin`` and ``vmax``    an array of the same shape
    ========================================  ================================

    >>> def setup(fig):
    ...     ax = fig.add_subplot(xlim=(0, 1), ylim=(0, 3))
    ...     return {"line": ax.plot([], [])}
    >>> def model(a):
    ...     return {"line": ([0, 1], [0, a]), "readout": f"The slope is {a}."}
    >>> Explorer(setup, model, alt="A rising line.", a=Slider.over("slope", 0, 3, start=1))
    A rising line.
    """

    def __init__(
        self, setup: Setup, model: Callable[..., Frame], *, alt: str, **controls: Slider | Choice
    ) -> None:
        if not alt.strip():
            raise ValueError("alt must describe the picture for a reader who can't see it")
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise ValueError(f"{name} must be a Slider or a Choice, not {control!r}")
        if not any(isinstance(control, Slider) for control in controls.values()):
            raise ValueError("an Explorer needs at least one Slider")
        self.setup, self.model, self.alt, self.controls = setup, model, alt, controls

    def __repr__(self) -> str:
        return self.alt

    def frame(self, values: Sequence[Any]) -> Frame:
        return self.model(**dict(zip(self.controls, values, strict=True)))

    def _ipython_display_(self) -> None:
        from pchlib.book.figures.live import LiveFigure

        self.setup, self.model = map(with_variables_as_now, (self.setup, self.model))
        self._live = LiveFigure(self.setup, self.frame, list(self.controls.values()), self.alt)
        self._live.show()
