"""Warnings for an influential point that widens a band or causes conflicting p-values."""

import numpy as np

from .._drawing.fit_layers import FittedGroup
from .._drawing.layers import Layer
from .._estimators.sample import Variable
from .._estimators.variance.sandwich import compute_slope_changes
from .._inputs.columns import to_dates
from .._results.fit import Fit
from .._results.line import Line
from .._results.reports import is_log_scale_applicable
from .._utils.exceptions import warn
from .._utils.formatting import format_pvalue

MIN_VARIANCE_SHARE = 0.4
"""The share of the slope's sandwich variance from which a point is influential.

In a sample without outliers, the largest share is usually lower.
"""


def warn_of_influential_points(
    groups: list[FittedGroup], layers: list[Layer], panel_context: str
) -> None:
    """Warn of the influential point of each of `groups`, which belong to one panel.

    With a common slope, the point affects every group, so there is at most one warning.
    """
    layers = [layer for layer in layers if layer.description.fit]
    for group, layer in zip(groups, layers, strict=True):
        fit = group.fit
        for slope, effect in _list_visible_effects(fit, layer):
            point = _find_influential_point(groups if fit._has_common_slope else [group], slope)
            if point is None:
                continue
            # The scale of an axis applies to every group of the panel.
            if is_log_scale_applicable(fit, [member.points for member in groups]):
                advice = "If it is valid, consider log axes; if not, remove it with exclude="
            else:
                advice = "If it is invalid, remove it with exclude="
            warn(
                f"The point at x = {point[0]}, y = {point[1]} {effect}. Check it. {advice}.",
                panel_context if fit._has_common_slope else group.context,
            )
            if fit._has_common_slope:
                return
            break


def _list_visible_effects(fit: Fit, layer: Layer) -> list[tuple[float, str]]:
    """Return a slope and a description for each conflicting p or wide band in `layer`."""
    effects = []
    if (p := fit._conflicting_sandwich_p) is not None and layer.displays_p_value:
        moments = fit._correlation.moments
        effect = f"contributes most to y on x's slope variance (sandwich p {format_pvalue(p)})"
        effects.append((float(moments.r * moments.sy / moments.sx), effect))
    for band in layer.bands:
        if _is_widened_by_influential_point(fit, line := fit[band.line.description.method or ""]):
            effects.append((line.slope, f"makes the band of {line._title} wide"))
    return effects


def _is_widened_by_influential_point(fit: Fit, line: Line) -> bool:
    """Return whether `line` has an automatic sandwich interval that one point makes far wider."""
    return (
        line._is_variance_concentrated and fit._p_test == "pearson" and line._critical_t_ratio > 4
    )


def _find_influential_point(groups: list[FittedGroup], slope: float) -> tuple[str, str] | None:
    """Return the formatted x and y of the point with at least `MIN_VARIANCE_SHARE`, or None."""
    candidates, total_variance = [], 0.0
    with np.errstate(all="ignore"):
        for group in groups:
            fit, points = group.fit, group.points
            logged_points = points.apply_log_scale(fit.log_scale)
            terms = (
                compute_slope_changes(logged_points, fit._moments, fit._correlation.moments, slope)
                ** 2
            )
            index = terms.argmax()
            candidates.append((terms[index], points.x[index], points.y[index]))
            total_variance += terms.sum()
    (largest_term, x, y), variables = max(candidates), groups[0].fit._variables
    if not largest_term >= MIN_VARIANCE_SHARE * total_variance > 0:
        return None
    return _format_coordinate(x, variables[0]), _format_coordinate(y, variables[1])


def _format_coordinate(value: float, variable: Variable) -> str:
    """Return `value` as it would appear in the input: a date, or a number of up to 8 digits."""
    if variable.is_date:
        return str(np.datetime_as_string(to_dates(np.array(value)).astype("datetime64[s]"), "auto"))
    return f"{value:.8g}"
