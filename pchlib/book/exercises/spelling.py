"""The ways in which people write mathematics, reduced to one list of tokens.

The site's scripts are given these tables, so each pattern means the same in JavaScript.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping

MOST_CHARACTERS, MOST_TOKENS = 300, 120
ADVICE = {
    "long": f"That is too long. The limit is {MOST_CHARACTERS} characters or {MOST_TOKENS} terms.",
    "syntax": "That can't be read. Check its brackets and signs: 7pi/15 and 2^(1/3) will do.",
    "unknown": "“{}” isn't a symbol or function that can be used here.",
}
# fmt: off
GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ",
    "eta": "η", "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ", "Gamma": "Γ", "Lambda": "Λ",
    "ell": "ℓ",
}
_NICKNAMES = {"epsilon": "eps", "Lambda": "lam"}
# Each token, and its other spellings. An exercise's own symbols come before these.
_SPELLINGS = {
    "+": "plus", "-": "− – — ‐ minus", "*": "× · ⋅ ∙ ∗ x times cdot", "/": "÷ ⁄ ∕ div over",
    "^": "**", "(": "[ {", ")": "] }", "|": "∣ vert lvert rvert", "%": "percent", ",": ";",
    "!": "", "!!": "", "factorial2": "",
    "pi": "π PI", "e": "", "sqrt": "√", "cbrt": "∛", "root": "", "frac": "tfrac dfrac Rational",
    "exp": "", "log": "ln", "log2": "log_2", "log10": "log_10", "abs": "", "floor": "",
    "sin": "", "cos": "", "tan": "", "tanh": "", "ceil": "ceiling",
    "asin": "arcsin", "acos": "arccos", "atan": "arctan", "atanh": "artanh arctanh",
    "phi": "φ varphi", "Phi": "Φ ndtr", "Phibar": "Φ̄", "gamma": "Γ", "factorial": "",
    "binomial": "binom tbinom dbinom comb C", "W": "W_0 LambertW lambertw", "W_-1": "W-1",
}
_COUNTING = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = {"half": 2, "thirds?": 3, "quarters?": 4, "fifths?": 5, "sixths?": 6, "tenths?": 10}
_LARGE = {"hundred": 2, "thousand": 3, "million": 6}
_UNITS = (
    "(?:example|row|sample|point|weight|parameter|dimension|input|net|run|draw|clump|tile|step|unit)s?"
    "|times(?: (?:larger|bigger|greater|higher|more|as [a-z]+|too [a-z]+))?|tries"
)
_CONDITION = "at(?! most| least)|for|when|where|with|if|since|because|which"
_ASIDE = "and|but|this|that|the|it|no|not|by|from|using"
# fmt: on
_WORDS = {word: token for token, words in _SPELLINGS.items() for word in (token, *words.split())}
# A phone, or the habits of another program, may begin a word with a capital.
WORDS = {word.capitalize(): token for word, token in _WORDS.items() if word.isascii()} | _WORDS


def _either_case(words: str) -> list[str]:
    return [f"(?:{word}|{word.title()})" for word in words.split()]


_RAISED_LETTERS = "ʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻⁱⁿ"
_RAISED = f"[⁰¹²³⁴-⁻⁽⁾{_RAISED_LETTERS}]"
# (A pattern, what replaces it). These say what Unicode's own normal form would lose.
BEFORE_NORMALISING = [
    (r"[\u200b-\u200f\u2060-\u2064\ufeff]", ""),  # Invisible marks, which come with pasted text.
    (r"[\x85\u1680\u2028\u2029]", " "),
    ("ˆ", "^"),
    ("ᐟ", "⁄"),
    ("³√", "∛"),
    (f"([{_RAISED_LETTERS}])([²³])", r"\1^\2"),
    (f"({_RAISED}(?:[⁄^]?{_RAISED})*)", r"^(\1)"),
    ("([₀-₉₋]+)", r"_{\1}"),
    ("([0-9]+) ?([¼-¾⅐-⅞])", r"(\1+\2)"),
    ("([¼-¾⅐-⅞])", r"(\1)"),
]
AFTER_NORMALISING = [
    # TeX's spaces, sizes and fonts.
    (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad)(?![a-zA-Z])|\\[,;:!()[\]]|[$`]", " "),
    (r"\\(?:text|textrm|mathrm|operatorname) ?\{([^{}]*)\}", r" \1 "),
    (r"\{,\}", ","),
    (r"\\(?:bar|overline) ?(?:\\Phi|\{\\Phi\})", " Phibar "),
    (r"\\sqrt ?\[([^\]]*)\]", r" root(\1)"),
    (r"frac ?([0-9])", r"frac{\1}"),
    (r"\{([^{}]*)\\choose([^{}]*)\}", r" binomial(\1;\2)"),
    (r"\(([^()]*)choose([^()]*)\)", r" binomial(\1;\2)"),
    (r"\\(?:approx|sim|simeq|[lg]eq?)(?![a-zA-Z])", "="),
    (r"\\pm|\+/-", "±"),
    (r"[\\\s]+", " "),
    # What stands round the answer: "n = about 14048 ± 10 examples."
    (rf"([^ =,(]),? \(?(?:{_CONDITION}) .*", r"\1"),
    (rf"([^ =])(?:, | \()(?:{_ASIDE}) .*", r"\1"),
    (r"([0-9%]) of (?:the|its) .*", r"\1"),
    (r", ?k ?=", ","),  # scipy's name for Lambert's branch
    (r"^.*[=≈≃≤≥~]", ""),
    (r"^ ?(?:[Aa]bout|[Aa]pprox(?:imately|\.)?|[Rr]oughly|[Nn]early|[Aa]t (?:most|least)) ", ""),
    (r"[., ]+$", ""),
    (rf"([^A-Za-z])(?:{_UNITS})$", r"\1"),
    (r"([0-9]) ?[x×]$", r"\1"),
    (r"^ ?[x×]([0-9])", r"\1"),
    (r"[ -]?fold$", ""),
    (r"^( ?[0-9][0-9.,]+)k$", r"\1 thousand"),  # But 2k is twice k.
    (r"± ?[0-9.,]+(?:e-?[0-9]+)?", ""),
    # Numbers in words.
    (r"per cent", "%"),
    (rf"\b[Aa] (?={'|'.join([*_PARTS, *_LARGE])})|^(?=half)", "1 "),
    *((rf"\b{word}\b", str(n)) for n, word in enumerate(_either_case(_COUNTING))),
    *((rf"\b{word}[ -]([1-9])\b", rf"{n}\1") for n, word in enumerate(_either_case(_TENS), 2)),
    *((rf"\b{word}\b", f"{n}0") for n, word in enumerate(_either_case(_TENS), 2)),
    *((rf"[ -]{word}\b", f"/{number}") for word, number in _PARTS.items()),
    *((rf" ?{word}\b", f"*10^{power}") for word, power in _LARGE.items()),
    (r"([0-9]) (?:in|out of) (?=[0-9])", r"\1/"),
    # Functions and powers.
    (r"\b(?:np|numpy|sp|sympy|math|special)\.", ""),
    (r"_[{(]([0-9]+)[})]", r"_\1"),
    (r"(?:Lambert)?W_?[{(]?[-−]1[})]?(?= ?[({])", "W_-1"),
    (r"(sin|cos|tanh?)\^(?:[{(][-−]1[})]|-1)", r"a\1"),
    (r"log((?:2|10)(?! ?\())", r"log \1"),  # With no bracket after it, log2 is the log of 2.
    (r"((?:binomial|comb|C|Rational)\([^(),]*),", r"\1;"),
    (r"\^ ?(-?1/[0-9]+)(?![0-9.,])", r"^(\1)"),  # Nobody means n/3 by n^1/3.
]
_EXPONENT = "(?:[eE][-+−]?[0-9]+)?"
# (A form of number, the marks in it that only group digits). 1,466 has two of these forms.
NUMBERS = [
    (rf"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}", " "),
    (rf"[1-9][0-9]{{0,2}}(?:[, _'’][0-9]{{3}})+(?:\.[0-9]*)?{_EXPONENT}", "[, _'’]"),
    (rf"[0-9]+,[0-9]+{_EXPONENT}", " "),
    (r"[1-9][0-9]{0,2}(?:[. ][0-9]{3})+(?:,[0-9]+)?", "[. ]"),
]
NUMBER = rf"\.?[0-9](?:[0-9]|[.,_'’](?=[0-9])| (?=[0-9]{{3}}(?![0-9])))*\.?{_EXPONENT}"


class Unreadable(ValueError):
    """Its message is advice to the student."""


def in_greek(symbol: str) -> str:
    stem = symbol.rstrip("0123456789")
    return GREEK.get(stem, stem) + symbol.removeprefix(stem)


def spellings_of(symbols: Iterable[str]) -> dict[str, str]:
    """What may be typed for each symbol, such as π_1 for pi1, and n for N if there is no n."""
    usual, other_case = {}, {}
    for symbol in symbols:
        stem = symbol.rstrip("0123456789")
        index = symbol.removeprefix(stem)
        letter = unicodedata.normalize("NFKC", in_greek(stem))
        for name in stem, letter, _NICKNAMES.get(stem, stem), "var" * (stem in GREEK) + stem:
            for word in name + index, name + "_" * bool(index) + index:
                usual[word] = other_case[word[0].swapcase() + word[1:]] = symbol
    return {word: symbol for word, symbol in other_case.items() if word not in WORDS} | usual


def tokens_of(text: str, own: Mapping[str, str]) -> list[str]:
    """``own`` has the spellings of the exercise's symbols. A number stays as it was typed."""
    if len(text) > MOST_CHARACTERS:
        raise Unreadable(ADVICE["long"])
    text = unicodedata.normalize("NFKC", _rewritten(text, BEFORE_NORMALISING))
    text, words, tokens = _rewritten(text, AFTER_NORMALISING), {**WORDS, **own}, []
    longest_first = map(re.escape, sorted(words, key=len, reverse=True))
    for found in re.finditer("|".join([NUMBER, *longest_first, "([^ ])"]), text):
        if found[1]:
            whole = next(w for w in re.finditer("[A-Za-z]+|.", text) if w.end() > found.start())
            raise Unreadable(ADVICE["unknown"].format(whole[0]))
        tokens.append(words.get(found[0], found[0]))
    if len(tokens) > MOST_TOKENS:
        raise Unreadable(ADVICE["long"])
    return tokens


def meanings(token: str) -> list[str]:
    """The token in plain digits, in each way in which it is a number."""
    forms = (marks for form, marks in NUMBERS if re.fullmatch(form, token))
    return [re.sub(marks, "", token).replace(",", ".").replace("−", "-") for marks in forms]


def _rewritten(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, meant in rules:
        text = re.sub(pattern, meant, text, flags=re.ASCII)
    return text
