"""What the chapters import beside the mathematics: figures with sliders, and answer checks."""

from pchlib.book import solutions
from pchlib.book.exercises.questions import check
from pchlib.book.figures.controls import Choice, Slider
from pchlib.book.figures.explorer import Explorer
from pchlib.book.figures.style import panels
from pchlib.book.labelled import show

__all__ = ["Choice", "Explorer", "Slider", "check", "panels", "show"]

solutions.register()
