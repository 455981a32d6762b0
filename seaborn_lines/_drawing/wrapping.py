"""Break source text into rows. Mathtext is never broken."""

import re
from collections.abc import Callable

_ITEM_BREAK = r"[,;] (?![^()]*\))"
_MAX_NAME_ROW_LENGTH = 20


def wrap_label(text: str, wrap_level: int) -> str:
    """Return `text` broken in the middle (1), after each item (2), or after names too (3)."""
    if wrap_level == 0:
        return text
    item_pattern, name_pattern = _ITEM_BREAK, r": | (?=\([^()]*\d)"
    return _insert_breaks(
        text,
        item_pattern if wrap_level == 2 else f"{item_pattern}|{name_pattern}",
        only_middle=wrap_level == 1,
    )


def wrap_to_width(text: str, is_narrow_enough: Callable[[str], bool], keep_items: bool) -> str:
    """Return `text` wrapped to the maximum width. With `keep_items`, prefer breaks at commas."""
    between_words = r"(?<![=<>]) (?![=<>])"
    patterns: tuple[str, ...] = (_ITEM_BREAK, r": | (?=\()") if keep_items else ()
    patterns += (between_words, " ")
    return "\n".join(_fill_row(row, patterns, is_narrow_enough) for row in text.split("\n"))


def _fill_row(row: str, patterns: tuple[str, ...], is_narrow_enough: Callable[[str], bool]) -> str:
    """Return `row` split at the first of `patterns`, and overlong parts split at the others."""
    if not patterns or is_narrow_enough(row):
        return row
    breaks = _find_breaks(row, patterns[0])
    fitting = [match for match in breaks if is_narrow_enough(row[: match.start()])]
    if not breaks:
        return _fill_row(row, patterns[1:], is_narrow_enough)
    match = fitting[-1] if fitting else breaks[0]
    head, tail = row[: match.start()] + match[0].strip(",; "), row[match.end() :]
    head = _fill_row(head, patterns[1:], is_narrow_enough)
    return f"{head}\n{_fill_row(tail, patterns, is_narrow_enough)}"


def wrap_name(name: str) -> str:
    """Return a column name wrapped after spaces, underscores or dots, but not inside mathtext."""
    rows = [""]
    for word in [name] if "$" in name else re.split(r"(?<=[ _.])", name):
        if rows[-1] and len(rows[-1] + word) > _MAX_NAME_ROW_LENGTH:
            rows.append("")
        rows[-1] += word
    return "\n".join(row.rstrip() for row in rows)


def _find_breaks(row: str, pattern: str) -> list[re.Match[str]]:
    """Return the matches of `pattern` in `row` that are outside mathtext."""
    unescaped = row.replace(r"\$", "  ")
    return [m for m in re.finditer(pattern, row) if unescaped.count("$", 0, m.start()) % 2 == 0]


def wrap_legend_text(text: str) -> str:
    """Return a legend's `text` with a line break before each qualifier."""
    return _insert_breaks(text, r", (?![^()]*\))|: | (?=[(≈])", only_middle=False)


def _insert_breaks(text: str, pattern: str, only_middle: bool) -> str:
    rows = []
    for row in text.split("\n"):
        breaks = _find_breaks(row, pattern)
        if only_middle:
            breaks = sorted(breaks, key=lambda match: abs(2 * match.start() - len(row)))[:1]
        for match in reversed(breaks):
            row = row[: match.start()] + match[0].strip(",; ") + "\n" + row[match.end() :]
        rows.append(row)
    return "\n".join(rows)
