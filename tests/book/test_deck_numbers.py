"""A chapter pins its numbers by assertions, so a deck may quote only numbers that it has."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DECKS = sorted(path.name for path in ROOT.glob("slides/*.md") if path.name != "index.md")
NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
EQUATION = re.compile(r"\(\d+\.\d+\)")


def numbers(text):
    """Those of two significant digits or more."""
    found = {each.replace(",", "") for each in NUMBER.findall(text.replace("{,}", ","))}
    return {each for each in found if len(each.replace(".", "").strip("0")) >= 2}


def test_numbers_are_found_in_prose_and_in_tex():
    text = r"4.758, $6{,}750$ and 202,000; 0.05, 100"
    assert numbers(text) == {"4.758", "6750", "202000"}


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_quotes_only_its_chapters_numbers(name):
    (chapter,) = ROOT.glob(f"chapters/**/{name}")
    quoted = numbers(EQUATION.sub("", (ROOT / "slides" / name).read_text(encoding="utf-8")))
    assert quoted <= numbers(chapter.read_text(encoding="utf-8"))
