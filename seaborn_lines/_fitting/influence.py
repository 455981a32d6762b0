"""Regression diagnostics for any line: studentized residuals, leverage and Cook's distance."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._estimators.estimate import Estimate
from .._estimators.methods import METHODS, Method, validate_method_name
from .._estimators.moments import Moments
from .._estimators.resampling import fit_leave_one_out_lines
from .._estimators.residuals import project_onto_line
from .._estimators.sample import FloatArray, Sample
from .._estimators.three_lines import XOnY, YOnX
from .._inputs.fit_options import read_fit_options
from .._inputs.row_filtering import select_valid_rows
from .._inputs.table import read_sample
from .._utils.exceptions import LinesError
from .single_fit import fit_raw_sample

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_LEAVE_ONE_OUT_REFITS = 5_000
"""The largest n for which a rank line's influence is computed, by n leave-one-out refits."""


class InfluenceDiagnostics(NamedTuple):
    """The table of `diagnose`, with the additional data that `diagnosticplot` draws."""

    table: "DataFrame"
    weights: FloatArray
    """The weights of the residuals, normalized to a mean of 1."""
    sample: Sample
    """The valid rows, after any log transform."""
    input_row_count: int
    method: str


def compute_influence_columns(
    method: Method, sample: Sample, moments: Moments, line: Estimate
) -> dict[str, FloatArray]:
    """Return the per-point diagnostics of `line` on `sample`, by column name.

    For y on x, these are R's fitted, residuals, hatvalues, rstudent and cooks.distance. Any other
    line is treated as the regression of its residuals on position, the x of a point's projection
    onto the line. For x on y, the axes are swapped.
    """
    error_model = method.get_error_model(sample, moments, line._point, line.slope)
    projected_x, projected_y, _, precision = project_onto_line(
        sample, moments, line._point, line.slope, error_model
    )
    is_swapped = method.predictor == "y"
    pairs: list[Any] = [
        (sample.x, sample.y),
        (projected_x, projected_y),
        line._point,
        moments.scale,
    ]
    (x, y), (position, fitted), (x0, y0), (x_scale, y_scale) = (
        pair[::-1] if is_swapped else pair for pair in pairs
    )
    slope = 1 / np.float64(line.slope) if is_swapped else line.slope
    weights = precision * (1.0 if sample.weights is None else sample.weights / moments.total_weight)
    weight_fraction = weights / weights.sum()

    # The residuals of an exact fit are rounding error, and must not be reported as outliers.
    e = ((y - y0) - slope * (x - x0)) / y_scale
    if not moments.unexplained_fraction:
        e[:] = 0
    u = (position - x0) / x_scale
    if method.formula:
        # Remove the centroid's rounding error, which matters if only the last digits vary.
        e -= weight_fraction @ e
    u -= weight_fraction @ u
    leverage = np.minimum(weight_fraction * (1 + u * u / (weight_fraction @ (u * u))), 1)
    leverage_complement = np.where(leverage < 1 - 1e-12, 1 - leverage, np.nan)
    variance = weight_fraction @ (e * e)
    # The fraction of the residual sum of squares that deleting each point would remove.
    rss_fraction = np.minimum(weight_fraction * e * e / leverage_complement / variance, 1)
    deleted_variance = (1 - rss_fraction) / (moments.df - 1) if moments.df > 1 else np.nan

    if method.formula and isinstance(method.formula(sample, moments, np.nan), YOnX | XOnY):
        cooks_distance = rss_fraction * moments.df * leverage / (2 * leverage_complement)
    else:  # no closed form: use the mean squared displacement of each leave-one-out line
        refit_x, refit_y, refit_slopes = fit_leave_one_out_lines(method, sample, moments, line)
        center = weight_fraction @ position
        height_delta = (
            (refit_y - y0) + refit_slopes * (center - refit_x) - slope * (center - x0)
        ) / y_scale
        slope_delta = (refit_slopes - slope) * x_scale / y_scale
        cooks_distance = (
            (height_delta**2 + slope_delta**2 * (weight_fraction @ (u * u)))
            * moments.df
            / (2 * variance)
        )
    return {
        "fitted": fitted,
        "residual": y_scale * e,
        "leverage": leverage,
        "studentized": np.sign(e) * np.sqrt(rss_fraction / deleted_variance),
        "cooks_distance": cooks_distance,
        "position": position,
        "weight": weight_fraction * moments.n,
    }


def compute_influence_diagnostics(arguments: Mapping[str, Any]) -> InfluenceDiagnostics:
    """Return the diagnostics for `arguments`, those of `diagnose` or `diagnosticplot`."""
    import pandas as pd

    method_name = validate_method_name(arguments["method"])
    options = read_fit_options({**arguments, "methods": method_name, "ci_method": "classical"})
    raw_sample, table = read_sample(
        arguments["data"], arguments["x"], arguments["y"], options.columns
    )
    log_scale, method = options.log_scale or (False, False), METHODS[method_name]
    sample = select_valid_rows(raw_sample, log_scale)
    for parameter, values, variable in zip(
        "xy", (sample.x, sample.y), sample.variables, strict=True
    ):
        if (
            len(values) > 1
            and not np.ptp(values)
            and (values is sample.x or method_name != "y_on_x")
        ):
            raise LinesError(
                f"{parameter} must vary for method={method_name!r}; got constant {variable.name!r}."
            )
    if "jackknife" not in method.supported_options and len(sample.x) > MAX_LEAVE_ONE_OUT_REFITS:
        raise LinesError(
            f"method={method_name!r} requires leave-one-out refits, which are limited to "
            f"{MAX_LEAVE_ONE_OUT_REFITS:,} points; got {len(sample.x):,}. "
            "Diagnose a random subsample, or use a least-squares method."
        )
    fit, sample = fit_raw_sample(sample, options), sample.apply_log_scale(log_scale)
    line = fit[method_name]
    if math.isnan(line.slope) or (math.isinf(line.slope) and method_name != "x_on_y"):
        raise LinesError(
            f"method={method_name!r} gives an undefined or vertical line (slope={line.slope}), "
            "which cannot be diagnosed."
        )
    with np.errstate(all="ignore"):
        columns = compute_influence_columns(method, sample, fit._moments, line)
    weights = columns.pop("weight")
    index = pd.RangeIndex(len(raw_sample.x)) if table.index is None else table.index
    diagnostics = pd.DataFrame(
        np.array([*columns.values()]).T,
        index if sample.source_rows is None else index[sample.source_rows],
        [*columns],
    )
    return InfluenceDiagnostics(
        table=diagnostics,
        weights=weights,
        sample=sample,
        input_row_count=len(index),
        method=method_name,
    )
