"""A built page, cut into the passages that search can find and a link can show in place."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from bs4 import BeautifulSoup, NavigableString

from _ext.anchors import ANCHOR, number_of

# Most of a page's bytes and none of its words, so they go before it is parsed.
_BULK = re.compile(r"<(pre|script|style|template)\b.*?</\1>|<svg\b.*?</svg>", re.S)
# What is folded is left out, because a snippet would give away a solution.
_UNSEARCHED = (
    "details, form:not(.pch-calculator), noscript, svg, .cell_input, .toctree-wrapper, "
    ".pch-controls, .pch-readout, .pch-settings"
)
_STATEMENT = re.compile(rf"^(?=eq|lemma|theorem){ANCHOR.pattern}$")
_FIGURE = re.compile(rf"^(?=fig){ANCHOR.pattern}$")
_ENTRIES = "dl.py > dt[id], dl.glossary > dt[id]"
_HEADING = re.compile(r"^h[1-6]$")
_INLINE = {"a", "span", "em", "strong", "code", "sub", "sup", "cite"}
_TEX = re.compile(r"\\[(\[]([^<]*)\\[)\]]")
# A command that only shapes what follows it. The others, such as \epsilon and \log, are words.
_LAYOUT = re.compile(
    r"\\(?:(?:begin|end|tag)\{.*?\}|[dt]?frac|math\w+?\b|text|operatorname|left|right|[bB]igg?[lr]?)"
)
# In a passage's text, a formula's HTML stands between two of these.
FORMULA_MARK = "\ue000"


@dataclass
class Passage:
    """`name` is what a reader may call it, such as `eq-28` or `pchlib.plan`, and often empty."""

    kind: str
    name: str
    anchor: str
    title: str
    text: str


@dataclass
class Page:
    """`statements` holds the HTML of each equation, lemma and theorem, by its anchor."""

    passages: list[Passage]
    statements: dict[str, str]


def read_page(body: str) -> Page:
    soup = BeautifulSoup(_BULK.sub("", body), "html.parser")
    _remove(soup.select(".headerlink, .viewcode-link, .pch-step"))
    statements = {str(element["id"]): element for element in soup.find_all(id=_STATEMENT)}
    named = [*map(_statement, statements.values()), *map(_figure, soup.find_all(id=_FIGURE))]
    copies = {anchor: _without_links(element) for anchor, element in statements.items()}
    _remove(soup.select(f"{_UNSEARCHED}, .cell_output .output:not(:has(figcaption))"))
    entries = [*map(_entry, soup.select(_ENTRIES))]
    return Page([*map(_section, soup.select("section[id]")), *named, *entries], copies)


def description(page: Page) -> str:
    """The page's first sentences that hold no formula, up to about 200 characters."""
    chosen = ""
    text = " ".join(passage.text for passage in page.passages[:3])
    for sentence in re.split(r"(?<=[.?!]) ", re.sub(f"{FORMULA_MARK}.*?{FORMULA_MARK}", "$", text)):
        if "$" not in sentence:
            if chosen and len(chosen) + len(sentence) > 200:
                break
            chosen += f"{sentence} "
    return chosen.strip()


def formula_words(markup: str) -> str:
    """A formula's numbers, letters and names: `5.4 d epsilon 2`."""
    tex = _LAYOUT.sub(" ", html.unescape(" ".join(_TEX.findall(markup))))
    return " ".join(re.findall(r"\d+(?:\.\d+)?|[A-Za-z]+", tex.replace("{,}", "")))


def _remove(elements: Iterable[Any]) -> None:
    for element in elements:
        element.extract()


def _pieces(node: Any) -> Iterator[str]:
    if isinstance(node, NavigableString):
        yield str(node) if type(node) is NavigableString else ""
    elif "math" in node.get("class", ()):
        tex = node.decode_contents().strip()
        if node.name == "span":
            yield f'{FORMULA_MARK}<span class="math">{tex}</span>{FORMULA_MARK}'
        else:
            # A displayed formula is too large for a snippet, but its numbers can still be found.
            yield f" {FORMULA_MARK}…<!--{html.escape(node.get_text())}-->{FORMULA_MARK} "
    elif node.name != "section" and not (node.name == "dl" and node.find("dt", id=True)):
        gap = "" if node.name in _INLINE else " "
        yield gap + "".join(piece for child in node.children for piece in _pieces(child)) + gap


def _text(nodes: Iterable[Any]) -> str:
    """The words and inline formulas, short of inner sections and entries, which are passages."""
    return " ".join("".join(piece for node in nodes for piece in _pieces(node)).split())


def _section(section: Any) -> Passage:
    heading = section.find(_HEADING)
    title, name = _text(heading), ""
    if (exercise := ANCHOR.match(section["id"])) and exercise["kind"] == "exercise":
        name = exercise[0]
    elif title.startswith("pchlib."):
        name = title
    elif heading.name == "h1" and (page := re.match(r"(Lab |Primer )?(\d+|[A-Z])[.:]", title)):
        name = f"{'lab' if page[1] == 'Lab ' else 'chapter'}-{page[2].lower()}"
    return Passage("section", name, section["id"], title, _text(heading.next_siblings))


def _statement(element: Any) -> Passage:
    anchor = element["id"]
    if heading := element.find(class_="admonition-title"):
        return Passage("place", anchor, anchor, _text(heading), _text(heading.next_siblings))
    formula = f"{FORMULA_MARK}{_without_links(element)}{FORMULA_MARK}"
    return Passage("place", anchor, anchor, f"Equation ({number_of(anchor)})", formula)


def _figure(element: Any) -> Passage:
    anchor = element["id"]
    title = f"Figure {number_of(anchor)}"
    if anchor.startswith("figure"):
        text = _text(element.find_next("p"))
        return Passage("place", anchor, anchor, f"{title} of the paper", text)
    caption = _text(element.find_next("figcaption") or ())
    return Passage("place", anchor, anchor, title, caption.removeprefix(f"{title}. "))


def _entry(term: Any) -> Passage:
    text = _text(term.find_next_sibling("dd"))
    if "glossary" in term.parent["class"]:
        return Passage("term", _text(term), term["id"], _text(term), text)
    return Passage("object", term["id"], term["id"], term["id"], text)


def _without_links(element: Any) -> str:
    """A copy that is at home on any page: it has no ids, and no links relative to its own."""
    return re.sub(r' id="[^"]*"|</?a\b[^>]*>', "", str(element))
