"""An answer typed as text, read as arithmetic and never run as code.

The site's arithmetic.js is its twin, and both pass the same cases.
"""

import math
import operator
from collections.abc import Callable, Mapping

from scipy import special

from pchlib.book.exercises.spelling import ADVICE, Unreadable, meanings, spellings_of, tokens_of

# A number or a name, or else an operation and then its operands.
Tree = str | tuple[str, *tuple["Tree", ...]]
MOST_READINGS = 64
CONSTANTS = {"pi": math.pi, "e": math.e}
# How tightly an operation binds, and how tightly its operands must to go without brackets.
BINDING = {"+": (1, 1, 2), "-": (1, 1, 2), "/": (2, 3, 4), "*": (3, 3, 3), "^": (4, 5, 5)}


def _lambert(x: float, branch: float = 0) -> float:
    root = special.lambertw(x, int(branch))
    return math.nan if root.imag or branch not in (0, -1) else root.real


def _factorial(x: float) -> float:
    return math.gamma(x + 1) if x > -1 else math.nan


def _double_factorial(n: float) -> float:
    if n != round(n):
        return math.nan
    return 2 ** (n / 2) * _factorial(n / 2) * (2 / math.pi) ** (n % 2 / 2)


_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": lambda *terms: operator.sub(*terms) if len(terms) == 2 else -terms[0],
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
_ELEMENTARY = "sqrt cbrt exp log log2 log10 sin cos tan tanh asin acos atan atanh floor ceil"
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _ELEMENTARY.split()},
    "abs": abs,
    "phi": lambda z: math.exp(-z * z / 2) / math.sqrt(2 * math.pi),
    "Phi": special.ndtr,
    "Phibar": lambda z: special.ndtr(-z),
    "gamma": lambda x: _factorial(x - 1),
    "factorial": _factorial,
    "factorial2": _double_factorial,
    "binomial": lambda n, k: _factorial(n) / _factorial(k) / _factorial(n - k),
    "W": _lambert,
}


def readings(typed: str, symbols: list[str]) -> list[Tree]:
    """Each thing that a person could mean, the likeliest first: 1/2n is 1/(2n), and (1/2)n."""
    tokens = tokens_of(typed, spellings_of(symbols))
    trees: list[Tree] = []
    departures: list[list[int]] = [[]]
    while len(trees) < min(len(departures), MOST_READINGS):
        made = departures[len(trees)]
        parser = _Parser(tokens, symbols, made)
        trees.append(parser.enclosed(""))
        departures += [[*made, at] for at in range(max(made, default=0) + 1, parser.doubts + 1)]
    return trees


def evaluate(tree: Tree, point: Mapping[str, float]) -> float:
    """NaN if any step is not a finite real number, so that 1/(1/0) isn't 0."""
    if isinstance(tree, str):
        value = float({**CONSTANTS, **point}.get(tree, tree))
    else:
        operands = [evaluate(each, point) for each in tree[1:]]
        try:
            value = float((_OPERATIONS | _FUNCTIONS)[tree[0]](*operands))
        except (ArithmeticError, ValueError):
            return math.nan
        if any(map(math.isnan, operands)):
            return math.nan
    return value if math.isfinite(value) else math.nan


def written(tree: Tree, least: int = 0) -> str:
    """With every product and bracket that it takes to have one meaning."""
    if isinstance(tree, str):
        return tree
    name, operands = tree[0], tree[1:]
    if name not in BINDING:
        return f"{name}({', '.join(map(written, operands))})"
    binding, left, right = BINDING[name]
    first = written(operands[0], left) if len(operands) == 2 else ""
    text = first + name + written(operands[-1], right)
    return f"({text})" if binding < least else text


class _Parser:
    """Recursive descent, from the loosest binding to the tightest.

    It numbers the places where it has a doubt. At each it takes the usual meaning, unless the
    number is among its ``departures``.
    """

    def __init__(self, tokens: list[str], symbols: list[str], departures: list[int]) -> None:
        self.tokens, self.names = [*tokens, ""], [*symbols, *CONSTANTS]
        self.departures, self.doubts = departures, 0
        self.closers: list[str] = []
        self.last = ""

    def departs(self) -> bool:
        self.doubts += 1
        return self.doubts in self.departures

    def take(self, *wanted: str) -> bool:
        if found := self.tokens[0] in wanted:
            self.last = self.tokens.pop(0)
        return found

    def factor_follows(self) -> bool:
        token = self.tokens[0]
        if token == "|":
            return self.closers[-1] != "|"
        if meanings(token):  # Neither "2 3" nor "s2" is a product.
            return self.last == ")"
        return token in ("(", "frac", "root", "W_-1", *self.names, *_FUNCTIONS)

    def enclosed(self, closer: str) -> Tree:
        self.closers.append(closer)
        tree = self.sum()
        if not self.take(self.closers.pop()):
            raise Unreadable(ADVICE["syntax"])
        return tree

    def sum(self) -> Tree:
        tree = ("-", self.product()) if self.take("-") else self.product()
        while self.take("+", "-"):
            tree = (self.last, tree, self.product())
        return tree

    def product(self) -> Tree:
        tree = self.signed()
        while True:
            if self.take("/"):
                divisor = self.signed()
                while self.factor_follows() and not self.departs():
                    divisor = ("*", divisor, self.signed())
                tree = ("/", tree, divisor)
            elif self.take("*") or self.factor_follows():
                tree = ("*", tree, self.signed())
            else:
                return tree

    def unbracketed(self) -> Tree:
        """The 2 of √2π, which may be meant to reach further."""
        tree = self.signed()
        while (self.factor_follows() or self.tokens[0] == "/") and self.departs():
            tree = ("/" if self.take("/") else "*", tree, self.signed())
        return tree

    def signed(self) -> Tree:
        if self.take("+", "-"):
            return ("-", self.signed()) if self.last == "-" else self.signed()
        tree = self.atom()
        if self.take("!", "!!"):
            tree = ("factorial" if self.last == "!" else "factorial2", tree)
        if self.take("%"):
            tree = ("/", tree, "100")
        if not self.take("^"):
            return tree
        may_reach = tree == "e" and self.tokens[0] != "("
        return ("^", tree, self.unbracketed() if may_reach else self.signed())

    def atom(self) -> Tree:
        if self.take("("):
            return self.enclosed(")")
        if self.take("|"):
            return ("abs", self.enclosed("|"))
        if self.take(*self.names):
            return self.last
        if self.take("frac", "root", "binomial"):
            return self.pair(self.last)
        if self.take("W_-1", *_FUNCTIONS):
            return self.call(self.last)
        if not (numbers := meanings(self.tokens.pop(0))):
            raise Unreadable(ADVICE["syntax"])
        self.last = ""
        return numbers[-1] if len(set(numbers)) > 1 and self.departs() else numbers[0]

    def arguments(self) -> list[Tree]:
        """What follows an opening bracket: one expression, or two with a comma between."""
        self.closers.append(")")
        first = self.sum()
        if self.take(","):
            return [first, self.enclosed(self.closers.pop())]
        if not self.take(self.closers.pop()):
            raise Unreadable(ADVICE["syntax"])
        return [first]

    def pair(self, name: str) -> Tree:
        given = self.arguments() if self.take("(") else [self.atom()]
        a, b = given if len(given) == 2 else (given[0], self.atom())
        if name == "root":
            return ("^", b, ("/", "1", a))
        return ("/" if name == "frac" else name, a, b)

    def call(self, name: str) -> Tree:
        power = self.atom() if self.take("^") else None
        given = self.arguments() if self.take("(") else [self.unbracketed()]
        if len(given) == 2 and name != "W":
            raise Unreadable(ADVICE["syntax"])
        if name == "W_-1":
            name, given = "W", [*given, ("-", "1")]
        tree: Tree = (name, *given)
        return ("^", tree, power) if power else tree
