"""The controls under a figure."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np

from pchlib.book.figures.spans import Span
from pchlib.book.figures.words import printed, spoken


class Control:
    """A label, the values that it offers, their printed names, and where it starts."""

    def __init__(self, label: str, values: list[Any], names: list[str], start: int) -> None:
        if len(values) < 2:
            raise ValueError(f"{label!r} needs two values or more")
        if len(set(names)) < len(names):
            raise ValueError(f"the values of {label!r} must print differently, not as {names}")
        self.label, self.values, self.names, self.start = label, values, names, start


class Slider(Control):
    """A slider over a list of numbers. ``label`` may hold mathematics between dollar signs.

    It starts at ``start``, or in the middle. The model is only ever given a value from the list,
    as suits a stored simulation. For a quantity that it can compute anywhere, use :meth:`over`.

    >>> Slider("samples $n$", [10, 100, 1000], start=1000)
    Slider('samples n', 10 to 1,000, start=1,000)
    """

    span: Span | None = None
    stops: int

    def __init__(self, label: str, values: Iterable[float], *, start: float | None = None) -> None:
        numbers = np.asarray(list(values))
        if numbers.ndim != 1 or numbers.dtype.kind not in "iuf" or not np.isfinite(numbers).all():
            raise ValueError(f"the values of {label!r} must be a list of finite numbers")
        position = len(numbers) // 2
        if start is not None:
            matches = np.flatnonzero(np.isclose(numbers, start, rtol=1e-9, atol=1e-15))
            if not matches.size:
                raise ValueError(f"start={start} is not among the values of {label!r}")
            position = int(matches[0])
        super().__init__(label, numbers.tolist(), [printed(x) for x in numbers], position)

    @classmethod
    def over(
        cls,
        label: str,
        low: float,
        high: float,
        *,
        start: float,
        stops: int = 25,
        log: bool = False,
        whole: bool = False,
        also: Iterable[float] = (),
        typed: tuple[float, float] | None = None,
    ) -> Self:
        """A slider over every number, or every ``whole`` one, from ``low`` to ``high``.

        With a kernel it moves freely, and honours a typed value within the wider range ``typed``.
        A page has no kernel, so it stores ``stops`` round values or a few more, with ``start``
        and those in ``also``.

        >>> Slider.over("samples $n$", 10, 1000, start=181, log=True, whole=True, typed=(1, 1e6))
        Slider('samples n', 10 to 1,000, start=181)
        """
        least, most = (low, high) if typed is None else typed
        if not (-np.inf < least <= low < high <= most < np.inf) or (log and least <= 0):
            floor = "0 < " if log else ""
            raise ValueError(f"{label!r} needs {floor}typed[0] <= low < high <= typed[1]")
        span, named = Span(low, high, least, most, log, whole), (low, high, start, *also)
        for value in named:
            if not (low <= value <= high and span.accepts(value)):
                raise ValueError(f"{value} is not a value of {label!r}")
        slider = cls(label, sorted(set(map(span.tidy, named))), start=start)
        slider.span, slider.stops = span, stops
        return slider

    def __repr__(self) -> str:
        first, last, start = self.names[0], self.names[-1], self.names[self.start]
        return f"Slider({spoken(self.label)!r}, {first} to {last}, start={start})"


class Choice(Control):
    """Radio buttons. ``options`` lists names, or maps each name to the value the model gets.

    It starts at the name ``start``, or at the first.

    >>> Choice("sides", {"one": 1, "both": 2}, start="both")
    Choice('sides', ['one', 'both'], start='both')
    """

    def __init__(
        self, label: str, options: Mapping[str, Any] | Iterable[str], *, start: str | None = None
    ) -> None:
        names = list(options)
        values = list(options.values()) if isinstance(options, Mapping) else names
        if start is not None and start not in names:
            raise ValueError(f"start={start!r} is not among the options of {label!r}")
        super().__init__(label, values, names, 0 if start is None else names.index(start))

    def __repr__(self) -> str:
        return f"Choice({spoken(self.label)!r}, {self.names}, start={self.names[self.start]!r})"
