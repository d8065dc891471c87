"""Links the first use of each glossary term in a lesson to its entry."""

import re
from collections.abc import Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

from _ext.site.links import rewrite_prose

_LESSON = re.compile(r"chapters/(?:primers/|labs/)?(index|\d+|lab-\d+|[a-z]+$)")
# Words that mean only one thing in this book. Any other term of one word needs a line below.
_TECHNICAL = {
    *("architecture", "bundle", "chaining", "clump", "committee", "misfit", "orthant"),
    *("perceptron", "pilot", "risk", "shattering", "tolerance"),
}
# Terms with other senses, and the lessons in which they have the glossary's.
_ONLY_IN = {
    "blur": "14 15 lab-5",
    "counting weights": "16 lab-6",
    "fixed point": "16 lab-6",
    "level": "fields 04 05 06 07 08 09 10 11 12 13 lab-3",
    "overlap": "14 15 lab-5",
    "overshoot": "tails 05 06 09 lab-3",
    "pivotal": "15 lab-5",
    "scaling law": "index 16 lab-6",
    "spectrum": "16 lab-6",
    "summit": "11 13 14 15 lab-5",
    "tilt": "14 15 16",
}
# These are verbs too. The noun is stressed, or follows an article and at most one word, no plural.
_NOUN = r"(?:^(?={0}$)|\b(?:the|an?|their|its)\s(?:\w+(?<!s)\s)?)"
_ALSO_VERBS = {"blur", "level", "overlap", "overshoot", "tilt"}
_OTHER_FORMS = {
    "critical sample size": r"critical\s(?:sample\s)?size",
    "excess error": r"(?:excess|estimation)\serror",
    "level": r"level(?!\s(?:curve|ground|line|off|out|set|strip))",
    "poisson clumping heuristic": r"poisson\sclumping(?:\sheuristic)?",
    "shattering": "shatter(?:ed|ing)?",
}


def pattern_for(term: str, lesson: str) -> re.Pattern[str] | None:
    """What finds the term, as its group 1, in the glossary's sense. `term` is in lower case."""
    if term in _ONLY_IN:
        if lesson not in _ONLY_IN[term].split():
            return None
    elif " " not in term and term not in _TECHNICAL:
        return None
    spelt = r"\s".join(map(re.escape, term.split())).replace("'", "['’]")
    forms = f"{_OTHER_FORMS.get(term, spelt)}(?:e?s)?"
    before = _NOUN.format(forms) if term in _ALSO_VERBS else ""
    return re.compile(rf"{before}(?<![\w-])({forms})(?![\w-])", re.I)


def _unfolded_paragraphs(document: nodes.document) -> Iterator[nodes.paragraph]:
    """A link in a closed fold would be seen by few."""
    folds = 0
    for node in document.findall(nodes.Element):
        if isinstance(node, nodes.raw):
            folds += node.astext().count("<details") - node.astext().count("</details>")
        elif isinstance(node, nodes.paragraph) and not folds:
            yield node


class LinkTerms(SphinxPostTransform):
    default_priority = 60
    formats = ("html",)

    def run(self, **_: object) -> None:
        if not (lesson := _LESSON.match(self.env.docname)):
            return
        self._places = self.env.domaindata["std"].get("terms", {})
        patterns = {term: pattern_for(term, lesson[1]) for term in self._places}
        self._patterns = {term: pattern for term, pattern in patterns.items() if pattern}
        self._linked_already: set[str] = set()
        for paragraph in list(_unfolded_paragraphs(self.document)):
            rewrite_prose(paragraph, self._linked)

    def _linked(self, text: str) -> Iterator[nodes.Node]:
        uses = [
            (use.span(1), term)
            for term, pattern in self._patterns.items()
            for use in pattern.finditer(text)
        ]
        done = taken = 0
        # Of two terms that share words, such as "zero training error", the longer has them.
        for (start, end), term in sorted(uses, key=lambda use: (use[0][0], -use[0][1])):
            if start >= taken and term not in self._linked_already:
                self._linked_already.add(term)
                words, (page, anchor) = nodes.Text(text[start:end]), self._places[term]
                link = make_refnode(self.app.builder, self.env.docname, page, anchor, words)
                link["classes"].append("pch-term")
                yield from (nodes.Text(text[done:start]), link)
                done = end
            taken = max(taken, end)
        yield nodes.Text(text[done:])


def connect(app: Sphinx) -> None:
    app.add_post_transform(LinkTerms)
