"""Numbers and labels, as a reader should see or hear them."""

import math
import re
import unicodedata

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_E_NOTATION = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)e([+-]?\d+)(?!\w)")
_POWER_OF_TEN = re.compile(r"(?<![\w.])10\^([+−-]?\d+(?:,\d{3})*(?:\.\d+)?)")


def with_powers(text: str) -> str:
    """Write 7e+27 and 10^27.85 as 7 × 10²⁷."""

    def from_log(found: re.Match[str]) -> str:
        log = float(found[1].replace("−", "-").replace(",", ""))
        digits, shift = f"{10 ** (log % 1):.0e}".split("e")
        return _scientific(digits, math.floor(log) + int(shift))

    text = _E_NOTATION.sub(lambda found: _scientific(found[1], int(found[2])), text)
    return _POWER_OF_TEN.sub(from_log, text)


def _scientific(digits: str, exponent: int) -> str:
    if exponent == 0:
        return digits
    power = "10" + str(exponent).translate(_RAISED)
    return power if digits == "1" else f"{digits} × {power}"


def printed(number: float) -> str:
    """A slider's value."""
    text = f"{number:,.0f}" if 1000 <= abs(number) < 1e6 else f"{number:.4g}"
    return re.sub("^-", "−", with_powers(text))


def spoken(label: str) -> str:
    """The label without TeX, for a screen reader and a saved picture."""

    def symbol(command: re.Match[str]) -> str:
        name = command[1].removeprefix("var")
        case = "CAPITAL" if name[:1].isupper() else "SMALL"
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")
        except KeyError:
            return "" if name.startswith(("math", "text")) else f" {name} "

    text = re.sub(r"\\bar[ {]?(\\[A-Za-z]+|\w)", "\\1\N{COMBINING MACRON}", label)
    text = re.sub(r"\\([A-Za-z]+)", symbol, text.replace(r"\ell", "ℓ"))
    text = re.sub(r"\^(\d)", lambda power: power[1].translate(_RAISED), text)
    text = re.sub(r"_(\d)", lambda index: index[1].translate(_LOWERED), text)
    return " ".join(re.sub(r"[${}]|\\.", "", text).replace("_", " ").split())
