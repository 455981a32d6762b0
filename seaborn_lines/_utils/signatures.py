"""Default arguments and signature-checking decorators for the entry points."""

import difflib
import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

THREE_LINES = ("y_on_x", "x_on_y", "orthogonal")
N_BOOT = 1000
SEED = 0

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")
# Maps keywords of regplot and lmplot to (the parameter that the hint requires, the hint).
_KEYWORD_HINTS = {
    "order lowess logistic": ("", "Only straight lines are fitted. For a curve, use sns.regplot."),
    "logx": ("log_scale", "To fit y against log x, write log_scale=(True, False)."),
    "errorbar": ("ci", "For 95% intervals and bands, write ci=95."),
    "markers": ("marker", "Write marker=, with a list or a dict for several groups."),
    "style": ("marker", "For one marker per level, pass hue=, with a list as marker=."),
    "fit_reg": ("scatter", "The lines are always drawn. For points alone, use sns.scatterplot."),
    "x_estimator x_bins x_ci x_jitter y_jitter": (
        "scatter",
        "Draw the means or the jittered points with sns.regplot(fit_reg=False), then pass the "
        "raw values here as x and y.",
    ),
    "x_partial y_partial": (
        "",
        "Pass residuals as x and y, or use partial_correlation for r with covariates held fixed.",
    ),
    "dropna": ("", "Rows with missing values are always dropped, and counted in n_dropped."),
    "legend_out": ("legend", "Write legend='outside right upper'."),
    "row col col_wrap row_order col_order height aspect sharex sharey facet_kws": (
        "scatter",
        "For facets, make a grid with sns.relplot and pass it to threelines.",
    ),
    "s size alpha lw linewidth ls linestyle": (
        "line_kws",
        "Pass style properties in scatter_kws, line_kws or band_kws.",
    ),
}


def check_call_signature(function: F) -> F:
    """Return `function` wrapped to suggest fixes for unknown keywords and excess arguments."""
    parameters = inspect.signature(function).parameters
    max_positional_count = sum(
        parameter.kind != parameter.KEYWORD_ONLY for parameter in parameters.values()
    )
    function_name = function.__qualname__.removesuffix(".__init__")

    @functools.wraps(function)
    def call_with_checks(*args: object, **kwargs: object) -> object:
        for name in kwargs:
            if name not in parameters:
                hint = _format_keyword_hint(name, list(parameters), function_name)
                raise TypeError(
                    f"{function_name}() got an unexpected keyword argument {name!r}. {hint}"
                )
        if len(args) > max_positional_count and "x" in parameters:
            target = "ax, " if "target" in parameters else ""
            raise TypeError(
                f"{function_name}() got too many positional arguments ({len(args)}). Pass the "
                f"columns by keyword, as in {function_name}({target}data=table, x='a', y='b')."
            )
        return function(*args, **kwargs)

    return cast(F, call_with_checks)


def accept_positional_data(function: Callable[..., R]) -> Callable[..., R]:
    """Return `function` wrapped to accept ``(table, x=..., y=...)`` as ``(x, y, data=table)``."""

    @functools.wraps(function)
    def call_with_data(*args: object, **kwargs: object) -> R:
        if len(args) == 1 and "x" in kwargs and "data" not in kwargs:
            return function(data=args[0], **kwargs)
        return function(*args, **kwargs)

    return call_with_data


def _format_keyword_hint(keyword: str, valid_names: list[str], function_name: str) -> str:
    """Return advice for the unknown `keyword` of a function with parameters `valid_names`."""
    for keywords, (required_parameter, hint) in _KEYWORD_HINTS.items():
        if keyword in keywords.split() and required_parameter in ("", *valid_names):
            return hint
    if close_matches := difflib.get_close_matches(keyword, valid_names, n=1):
        return f"Did you mean {close_matches[0]!r}?"
    return f"help({function_name}) lists the options."
