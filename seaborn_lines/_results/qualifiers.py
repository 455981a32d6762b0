"""Qualifiers that state a line's fit options in legends, tables and captions."""

from typing import TYPE_CHECKING, NamedTuple

from .._estimators.sample import LogScaleFlags

if TYPE_CHECKING:
    from .line import Line


class FitQualifier(NamedTuple):
    short_text: str
    """The text that follows the line's title in a legend or a table."""
    caption_text: str
    participle: str = ""
    """Replaces `caption_text` after a line's title, as in "orthogonal line standardized"."""


SCALE_QUALIFIERS: dict[LogScaleFlags, FitQualifier] = {
    (False, False): FitQualifier("linear fit", "the raw values"),
    (True, False): FitQualifier("log fit in x", "the logarithms of x"),
    (False, True): FitQualifier("log fit in y", "the logarithms of y"),
    (True, True): FitQualifier("log fit", "the logarithms of both variables"),
}


def list_fit_qualifiers(line: "Line") -> list[FitQualifier]:
    """Return the qualifiers of the options that `line` was fitted with, except `log_scale`.

    `short_text` is empty for an option that `Line._title` already states.
    """
    ratio = f"{line._error_ratio or 1:.3g}"
    conditions = {
        FitQualifier("", "of the standardized variables", "standardized"): line.standardized,
        FitQualifier("", "made robust (Huber)"): line._is_robust,
        FitQualifier("through the origin", "through the origin"): line._moments.through_origin,
        FitQualifier("weighted", "with relative weights"): line._is_weighted,
        FitQualifier(
            f"error ratio {ratio}", f"with an error ratio (y/x) of {ratio}"
        ): line._error_ratio,
        FitQualifier("", "with a slope common to the groups"): line._separate_line,
    }
    return [qualifier for qualifier, applies in conditions.items() if applies]


def list_short_qualifiers(line: "Line") -> tuple[str, ...]:
    """Return the non-empty `short_text` of each qualifier of `line`, including a log scale."""
    x, y = line._variables
    scale_qualifiers = [SCALE_QUALIFIERS[x.is_log, y.is_log]] if x.is_log or y.is_log else []
    return tuple(
        qualifier.short_text
        for qualifier in list_fit_qualifiers(line) + scale_qualifiers
        if qualifier.short_text
    )


def format_qualified_title(line: "Line") -> str:
    """Return the title of `line` followed by its short qualifiers."""
    return ", ".join((line._title, *list_short_qualifiers(line)))
