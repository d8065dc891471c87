"""The range of a quantity that a model can compute anywhere."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """The slider runs from ``low`` to ``high``, and a typed value from ``least`` to ``most``."""

    low: float
    high: float
    least: float
    most: float
    log: bool
    whole: bool

    def accepts(self, value: float) -> bool:
        return self.least <= value <= self.most and not (self.whole and value % 1)

    def tidy(self, value: float, digits: int = 12) -> float:
        return round(value) if self.whole else float(f"{value:.{digits}g}") + 0.0

    def step(self, count: int) -> float:
        """The longest round step that parts the slider in ``count`` or more."""
        length = math.log10(self.high / self.low) if self.log else self.high - self.low
        unit = 10.0 ** math.floor(math.log10(length / count))
        return max(unit * digit for digit in (1, 2, 5) if unit * digit <= length / count * 1.001)
