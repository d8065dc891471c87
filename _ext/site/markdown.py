"""Rewrites a chapter's source for the build.

A solution's code stands in the source as a plain fenced block inside a dropdown, because a
notebook would show a real cell before the reader asked.
"""

from _ext.anchors import caption_anchor, equation_anchors
from _ext.exercises.boxes import answer_boxes
from _ext.exercises.calls import with_checks_asserted
from _ext.markup import render
from pchlabs.myst import Block, Code, Directive, Equation, Prose, read_blocks, rewrite


def for_build(source: str, printed: bool, folded: bool = False) -> str:
    """Make solutions run, give equations and figures their anchors, and add the answer boxes."""

    def change(block: Block) -> str | None:
        match block:
            case Directive(name="dropdown"):
                body = for_build(block.body, printed, folded=True).strip()
                if printed:
                    return _run_in(block.title, body)
                return render("fold.html", title=block.title, markdown=body)
            case Code(language="python") if folded:
                return _cell(with_checks_asserted(block.code), [])
            case Directive(name="code-cell") if "your-turn" in block.tags:
                return "\n" if printed else _your_turn(block.body)
            case Directive(name="code-cell") if printed and "hide-input" in block.tags:
                return _cell(block.body, [t.replace("hide-in", "remove-in") for t in block.tags])
            case Equation() if anchors := equation_anchors(block):
                return "".join(f"({each})=\n" for each in anchors) + f"$$\n{block.tex}\n$$"
            case Prose() if anchor := caption_anchor(block):
                return f"({anchor})=\n{block.text}"
        return None

    return rewrite(source, change)


def _cell(code: str, tags: list[str]) -> str:
    options = f":tags: [{', '.join(tags)}]\n" if tags else ""
    return f"```{{code-cell}} ipython3\n{options}{code}\n```"


def _your_turn(code: str) -> str:
    """Each check of a number or a formula becomes a box. A cell that asks for code is shown."""
    boxes = answer_boxes(code)
    shown = [] if all(boxes) else [_cell(code, ["remove-output"])]
    return "\n\n".join([*shown, *filter(None, boxes)])


def _run_in(title: str, body: str) -> str:
    """The title in bold, on the line of the body's first paragraph if it starts with one."""
    first = next(iter(read_blocks(body)), None)
    is_paragraph = isinstance(first, Prose) and not first.nested and not body.startswith("|")
    return f"**{title}.**" + (" " if is_paragraph else "\n\n") + body
