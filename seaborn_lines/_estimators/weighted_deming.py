"""Linnet's weighted Deming regression, for errors proportional to the true value."""

import math
from typing import Any

import numpy as np

from .._utils.exceptions import LinesError, format_count
from .estimate import Estimate
from .moments import Moments, compute_moment_terms, compute_moments, compute_moments_from_sums
from .residuals import ErrorModel
from .sample import FloatArray, FloatPair, Sample
from .three_lines import Orthogonal

MAX_ITERATIONS = 200


def fit_weighted_deming(
    sample: Sample, m: Moments, confidence_level: float, ci_rule: str
) -> Estimate:
    """Return the line of `sample` without intervals, which are computed by resampling."""
    if nonpositive_count := np.count_nonzero((sample.x <= 0) | (sample.y <= 0)):
        raise LinesError(
            "x and y must be positive for weighted_deming; got x or y ≤ 0 at "
            f"{format_count(int(nonpositive_count), 'point')}. "
            "Drop those rows, or use deming or passing_bablok."
        )
    x, y, slope = (float(v[0]) for v in refit_resamples(sample, m, np.ones((1, m.n)), None))
    if math.isnan(slope):
        return Estimate(slope=math.nan, note="the iteration did not converge")
    return Estimate(slope=slope, _point=(x, y))


def refit_resamples(
    sample: Sample, m: Moments, counts: FloatArray, start: Estimate | None
) -> tuple[Any, ...]:
    """Return x, y and slope of a line per row of `counts`. The slope is NaN without convergence."""
    # The weights favor small values, so sums about the unweighted mean would suffer cancellation.
    initial_weights = (m.x / (sample.x + m.x / m.y * sample.y)) ** 2
    weighted = compute_moments(sample.x, sample.y, initial_weights)
    terms = compute_moment_terms(sample.x, sample.y, None, weighted)
    lines = np.full((3, len(counts)), np.nan)
    true_values = (
        _estimate_true_values(sample, m, start._point, start.slope) if start else np.ones(m.n)
    )
    active = np.arange(len(counts))
    for _ in range(MAX_ITERATIONS):
        weights = counts[active] / (true_values * true_values)
        batch = compute_moments_from_sums(terms @ weights.T, weighted)
        updated = np.array([batch.x, batch.y, Orthogonal(batch, sample.error_ratio).slope])
        change = np.abs(
            _standardize_lines(updated, weighted) - _standardize_lines(lines[:, active], weighted)
        ).max(axis=0)
        lines[:, active] = updated
        is_active = ~(change < 1e-10) & np.isfinite(updated[2])
        active, (x, y, slope) = active[is_active], updated[:, is_active, None]
        if not len(active):
            break
        true_values = _estimate_true_values(sample, m, (x, y), slope)
    lines[2, active] = np.nan
    return tuple(lines)


def compute_errors(sample: Sample, m: Moments, point: FloatPair, slope: float) -> ErrorModel:
    """Return the relative x errors, y errors and their correlation, from `point` and `slope`."""
    xerr = _estimate_true_values(sample, m, point, slope) * m.scale[0]
    return xerr, xerr * sample.error_ratio, 0.0


def _estimate_true_values(
    sample: Sample, m: Moments, point: tuple[Any, Any], slope: Any
) -> FloatArray:
    """Return each point's estimated true value relative to the mean, from `point` and `slope`."""
    variance_ratio = sample.error_ratio**-2  # Linnet's λ
    # The true x is x + k·residual. The true value is that x plus λ times the line's y at that x.
    k = variance_ratio * slope / (1 + variance_ratio * slope * slope)
    gain, intercept = 1 + variance_ratio * slope, point[1] - slope * point[0]
    mean_value = m.x + variance_ratio * m.y
    x_coefficient, y_coefficient = gain * (1 - k * slope) / mean_value, gain * k / mean_value
    constant = (variance_ratio - gain * k) * intercept / mean_value
    return x_coefficient * sample.x + y_coefficient * sample.y + constant


def _standardize_lines(lines: FloatArray, m: Moments) -> FloatArray:
    """Return the standardized x, y and angle of `lines`, whose rows are x, y and slope."""
    x, y, slope = lines
    return np.array([*m.standardize(x, y), np.arctan(slope * m.sx / m.scale[1])])
