"""``%%solution``, the cell that runs a worked solution and keeps its output folded."""

import ast
import io
import sys
import traceback
from contextlib import redirect_stdout
from typing import Any

_FOLD = """<details style="border-left: 3px solid #8888; padding-left: 12px">
<summary style="display: list-item; cursor: pointer"><b>What the solution prints</b></summary>

{}

</details>"""
_FAILED = "The solution failed. Has a cell of yours changed a name that it uses?\n{}"


def solution(_: str, code: str) -> None:
    """Run the code among the notebook's variables, and then put those back as they were."""
    from IPython import get_ipython
    from IPython.display import Markdown, display

    shell: Any = get_ipython()
    before, printed = dict(shell.user_ns), io.StringIO()

    def fold(message: Any) -> None:
        data = message["content"].get("data", {})
        if "text/latex" in data:
            # A form feed parts the formulas from the printed text round them.
            print(f"\f{data['text/latex']}\f", end="")
        elif "application/vnd.jupyter.widget-view+json" not in data:
            print(data.get("text/plain", ""))

    shell.display_pub.register_hook(fold)
    try:
        with redirect_stdout(printed):
            if (value := _last_value(code, shell.user_ns)) is not None:
                display(value)
    except Exception as error:
        printed.write(_FAILED.format("".join(traceback.format_exception_only(error))))
    finally:
        shell.display_pub.unregister_hook(fold)
        shell.user_ns.clear()
        shell.user_ns.update(before)
    pieces = printed.getvalue().split("\f")
    pieces[::2] = [text and f"```text\n{text.rstrip()}\n```" for text in pieces[::2]]
    if any(pieces):
        display(Markdown(_FOLD.format("\n\n".join(filter(None, pieces)))))


def _last_value(code: str, names: dict[str, object]) -> object:
    tree = ast.parse(code)
    last = ast.unparse(tree.body.pop()) if isinstance(tree.body[-1], ast.Expr) else "None"
    exec(compile(tree, "<solution>", "exec"), names)
    return eval(last, names)


def register() -> None:
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        shell.register_magic_function(solution, "cell")
