"""Formatting of numbers, intervals, p-values and text or HTML tables, with ASCII fallbacks."""

import html
import math
import re
from collections.abc import Hashable
from typing import NamedTuple

MINUS = "−"
ASCII_FALLBACKS = {MINUS: "-", "∞": "inf", "≈": "~"}
"""The ASCII replacement of each symbol that a formatted number can contain."""


class Relation(NamedTuple):
    """A rounded statistic with its operator, such as "= 0.68" or "< 0.001"."""

    operator: str
    """Empty if the statistic is undefined."""
    operand: str

    @property
    def is_inexact(self) -> bool:
        """Whether `operator` must replace an equals sign."""
        return self.operator in ("<", ">", "≈")

    @property
    def text(self) -> str:
        return f"{self.operator} {self.operand}" if self.operator else self.operand

    @property
    def cell(self) -> str:
        """The text without an equals sign, for a table's cell."""
        return self.text if self.is_inexact else self.operand


_UNDEFINED = Relation("", "undefined")


def format_number(value: float, digits: int = 3) -> str:
    """Format `value` to `digits` significant digits, keeping an integer part of up to six."""
    if not math.isfinite(value):
        return "n/a" if math.isnan(value) else "∞" if value > 0 else f"{MINUS}∞"
    if value == 0:
        return "0"
    mantissa, exponent = _round_scientific(value, digits)
    if is_scientific(value, digits):
        text = f"{mantissa}e{exponent}"
    else:
        text = f"{value:.{max(digits - 1 - exponent, 0)}f}"
    return text.replace("-", MINUS)


def is_scientific(value: float, digits: int = 3) -> bool:
    """Return whether `format_number` formats `value` with an exponent."""
    return math.isfinite(value) and not -4 <= _round_scientific(value, digits)[1] < max(digits, 6)


def _round_scientific(value: float, digits: int) -> tuple[str, int]:
    """Return the mantissa and exponent after rounding, which can carry 9.999 to 1.00e1."""
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    return mantissa, int(exponent)


def compute_required_digits(term: float, spread: float, min_digits: int) -> int:
    """Return the digit count that keeps the rounding error of `term` well below `spread`.

    The result is at least `min_digits` and at most 15.
    """
    ratio = abs(term) / spread if spread and math.isfinite(term) else 0
    return min(max(min_digits, math.ceil(math.log10(ratio * 30 + 1))), 15)


def format_with_interval(
    value: float, limits: tuple[float, float], digits: int = 3
) -> tuple[str, str]:
    """Return `value` and `limits` as text, increasing `digits` until the limits differ."""
    low, high = limits
    while digits < 15 and low < high and format_number(low, digits) == format_number(high, digits):
        digits += 1
    value_text, low_text, high_text = (
        format_number(number, digits) for number in (value, low, high)
    )
    if low > high:  # a slope interval that contains the vertical direction
        return value_text, f"above {low_text} or below {high_text}"
    if (low, high) == (-math.inf, math.inf):
        return value_text, "unbounded"
    return value_text, "n/a" if math.isnan(low) else f"{low_text} to {high_text}"


def relate_fraction(value: float, decimals: int = 2) -> Relation:
    """Round r or R² to at least `decimals` digits, but never to ±1 or 0."""
    if math.isnan(value):
        return _UNDEFINED
    if value in (-1, 0, 1):
        return Relation("=", f"{value + 0:.0f}".replace("-", MINUS))
    if 0 < value < 0.0005:
        return Relation("<", "0.001")
    if value < -1:  # R² about y = x has no lower bound
        return Relation("=", format_number(value))
    for decimal_count in range(decimals, 7):
        if abs(round(value, decimal_count)) not in (0, 1):
            return Relation("=", f"{value:.{decimal_count}f}".replace("-", MINUS))
    if abs(value) <= 0.5:
        return Relation("≈", "0")
    return Relation(">", "0.999999") if value > 0 else Relation("<", f"{MINUS}0.999999")


def relate_pvalue(p: float) -> Relation:
    """Round `p` to two significant digits, or more if it would round to 0.05."""
    if math.isnan(p):
        return _UNDEFINED
    if p < 0.001:
        return Relation("<", "0.001")
    digits = 2
    while digits < 8 and p != 0.05 and float(f"{p:.{digits}g}") == 0.05:
        digits += 1
    return Relation("=", format_number(p, digits))


def format_fraction(value: float, decimals: int = 2) -> str:
    """Return the text of `relate_fraction`, such as "= 0.68"."""
    return relate_fraction(value, decimals).text


def format_pvalue(p: float) -> str:
    """Return the text of `relate_pvalue`, such as "= 0.037" or "< 0.001"."""
    return relate_pvalue(p).text


def join_with_and(words: list[str]) -> str:
    """Return `words` joined as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def _convert_to_ascii(text: str) -> str:
    """Return `text` with ASCII for the package's symbols, which a Windows pipe cannot encode."""
    # Replace MINUS only as a sign or an operator, to preserve a name such as "Wt−/−".
    text = re.sub(rf"{MINUS}(?=[\d∞])|(?<= ){MINUS}(?= )", ASCII_FALLBACKS[MINUS], text)
    for symbol, fallback in {"R²": "R^2", "χ²": "chi-squared", **ASCII_FALLBACKS}.items():
        if symbol != MINUS:
            text = text.replace(symbol, fallback)
    return text


class Report(NamedTuple):
    """A table of text, whose first row is its header, between a heading and notes."""

    heading: list[str]
    table: list[list[str]]
    notes: list[str]

    def to_text(self) -> str:
        """Return the report as plain text with aligned columns."""
        table = [[_convert_to_ascii(cell) for cell in row] for row in self.table]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        rows = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
            for name, *cells in table
        ]
        parts = (part for part in (self.heading, rows, self.notes) if part)
        return _convert_to_ascii("\n\n".join("\n".join(part) for part in parts))

    def to_html(self) -> str:
        """Return the report as an HTML fragment."""

        def wrap_in_tags(tag: str, texts: list[str]) -> str:
            # A notebook's MathJax would typeset the text between two dollar signs.
            escaped = (html.escape(text).replace("$", "<span>$</span>") for text in texts)
            return "".join(f"<{tag}>{text}</{tag}>" for text in escaped)

        table = ""
        if self.table:
            head = f"<thead><tr>{wrap_in_tags('th', self.table[0])}</tr></thead>"
            rows = "".join(f"<tr>{wrap_in_tags('td', row)}</tr>" for row in self.table[1:])
            table = f"<table>{head}<tbody>{rows}</tbody></table>"
        return wrap_in_tags("div", self.heading) + table + wrap_in_tags("div", self.notes)


def format_panel_name(name: Hashable) -> str:
    """Return `name` as one line of text. A facet of a row and a column has two levels."""
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(" | ".join(map(str, parts)).split())
