"""Source text: the form of a label's text until `typesetting` converts it for a renderer.

It is ordinary Unicode, with ``$…$`` for math, ``\\$`` for a dollar sign, and any TeX commands that
the user typed. Nothing else is escaped.
"""

import locale
import re

import matplotlib as mpl
from matplotlib.cbook import is_math_text
from matplotlib.mathtext import MathTextParser

from .._utils.exceptions import LinesError
from .._utils.formatting import MINUS

LITERAL_CHARACTERS = {"\\": "\ue000", "~": "\ue001", "{": "\ue002", "}": "\ue003"}
"""Private-use placeholders for the characters of a name that TeX would take for markup."""
# As in Markdown, "$5-$10" and "US$ or CA$" are prices, so check the adjacent characters.
_MATH_SPAN = re.compile(r"(?<!\\)\$[^\s$](?:[^$]*[^\s$\\])?\$(?!\d)")
_TEX_MARKUP = re.compile(r"\\[%&_#$]|\\[A-Za-z]+\{[^{}]*\}")
_QUOTED = str.maketrans(LITERAL_CHARACTERS | {"$": r"\$"})


def quote_name(name: object) -> str:
    """Return source text that shows `name` as typed. Valid mathtext or TeX in it stays markup."""
    text = str(name)
    return text if _is_markup(text) else text.translate(_QUOTED)


def mark_up_numbers(text: str) -> str:
    """Return source text for package-generated `text`, with 1e−9, ^{…} and _{…} as scripts."""
    text = re.sub(rf"(?<=\d)e({MINUS}?\d+)", r"×10^{\1}", apply_decimal_mark(text))
    parts = re.split(r"([\^_]\{[^}]*\})", text)
    if not (mpl.rcParams["text.usetex"] or mpl.rcParams["axes.unicode_minus"]):
        parts[::2] = [part.replace(MINUS, "-") for part in parts[::2]]
    scripts = (part.replace(MINUS, "-").replace(",", "{,}") for part in parts[1::2])
    parts[1::2] = [rf"$\mathdefault{{{script}}}$" for script in scripts]
    return "".join(parts)


def apply_decimal_mark(text: str) -> str:
    """Return the text with the tick labels' decimal mark. Decimal commas imply ";" separators."""
    uses_locale = mpl.rcParams["axes.formatter.use_locale"]
    mark = str(locale.localeconv()["decimal_point"]) if uses_locale else "."
    if mark == ".":
        return text
    text = re.sub(r"(?<=\d),(?=\d)", "", text).replace(", ", "; ")
    return re.sub(r"(?<=\d)\.(?=\d)", mark, text)


def check_mathtext(text: str, parameter_name: str) -> None:
    """Raise an error if matplotlib would fail to parse `text` at draw time."""
    if reason := _find_mathtext_error(text):
        raise LinesError(
            f"{parameter_name} gives {text!r}, which is not valid mathtext ({reason}). "
            "Write \\$ for a dollar sign."
        )


def _is_markup(text: str) -> bool:
    if "$" in _MATH_SPAN.sub("", text).replace(r"\$", ""):
        return False
    if _MATH_SPAN.search(text):
        return not _find_mathtext_error(text)
    return bool(_TEX_MARKUP.search(text))


def _find_mathtext_error(text: str) -> str:
    """Return the last line of mathtext's error for `text`, or an empty string."""
    try:
        for row in () if mpl.rcParams["text.usetex"] else filter(is_math_text, text.split("\n")):
            # Signs are not typeset yet, and the parser would log each that the font lacks.
            MathTextParser("path").parse(row.encode("ascii", "replace").decode())
    except ValueError as error:
        return str(error).strip().splitlines()[-1]
    return ""
