"""Links what prose only names: "(28)" or "Lemma 3"."""

import itertools
from collections.abc import Callable, Iterator

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

from _ext.anchors import ANCHOR, CAPTION_LABEL, MENTION, mention_anchor

_NOT_PROSE = (
    nodes.reference,
    nodes.title,
    nodes.literal,
    nodes.math,
    nodes.FixedTextElement,
    addnodes.desc_signature,
)


def _places(env: BuildEnvironment) -> dict[str, tuple[str, str]]:
    """The page and id of each label and each exercise."""
    places = dict(env.domaindata["std"]["anonlabels"])
    for page, contents in env.tocs.items():
        for entry in contents.findall(nodes.reference):
            target = entry["anchorname"][1:]
            if (found := ANCHOR.match(target)) and found["kind"] == "exercise":
                places[found[0]] = (page, target)
    return places


def rewrite_prose(element: nodes.Element, change: Callable[[str], Iterator[nodes.Node]]) -> None:
    """Put what `change` yields in the place of each run of words, in the order of reading."""
    is_label = isinstance(element, nodes.strong) and CAPTION_LABEL.fullmatch(element.astext())
    if is_label or isinstance(element, _NOT_PROSE):
        return
    children: list[nodes.Node] = []
    # Each line of a paragraph is a node of its own, and "Lemma 3" may straddle two.
    for is_text, run in itertools.groupby(element, lambda node: isinstance(node, nodes.Text)):
        parts = list(run)
        children += change("".join(map(str, parts))) if is_text else parts
        for part in parts:
            if isinstance(part, nodes.Element):
                rewrite_prose(part, change)
    element[:] = children


class LinkMentions(SphinxPostTransform):
    # After the references that authors wrote have been resolved.
    default_priority = 50

    def run(self, **_: object) -> None:
        self._places = _places(self.env)
        rewrite_prose(self.document, self._linked)

    def _linked(self, text: str) -> Iterator[nodes.Node]:
        done = 0
        for mention in MENTION.finditer(text):
            if place := self._places.get(mention_anchor(mention)):
                yield nodes.Text(text[done : mention.start()])
                yield make_refnode(
                    self.app.builder, self.env.docname, *place, nodes.Text(mention[0])
                )
                done = mention.end()
        yield nodes.Text(text[done:])


def connect(app: Sphinx) -> None:
    app.add_post_transform(LinkMentions)
