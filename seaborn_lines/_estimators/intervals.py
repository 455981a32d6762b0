"""Confidence intervals, confidence band and slope test for the closed-form (moment) lines."""

import copy
import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from .band import Band, compute_direction_cosines
from .distributions import compute_t_quantile, compute_t_test
from .estimate import TOO_FEW_POINTS_NOTE, UNBOUNDED, UNBOUNDED_SLOPE_NOTE, Estimate
from .geometric_mean import SignedByR
from .sample import FloatPair
from .slope_tests import contains_slope
from .three_lines import MomentLine, XOnY, YOnX
from .variance.selection import LineVariance


def build_estimate(
    line: MomentLine,
    variance: LineVariance,
    confidence_level: float,
    use_published_test: bool = False,
) -> Estimate:
    """Return `line` with its classical intervals, the critical t being scaled by `variance`.

    With `use_published_test`, the slope test is the published one even if the interval disagrees.
    """
    m, slope = line.moments, float(line.slope)
    if math.isnan(slope):
        return Estimate(slope=math.nan, ci_method=variance.ci_method, note=line.undefined_reason)
    slope_se_factor = math.sqrt(variance.slope_factor)
    t = compute_t_quantile(confidence_level, variance.slope_df) * slope_se_factor
    low, high = map(float, line.compute_slope_limits(t))
    if math.isnan(low) or math.isnan(high) or not m.df:
        note = variance.no_sandwich_reason or TOO_FEW_POINTS_NOTE
        return Estimate(slope=slope, _point=(m.x, m.y), ci_method=variance.ci_method, note=note)

    band, intercept_ci, note = None, UNBOUNDED, UNBOUNDED_SLOPE_NOTE
    if (low, high) != UNBOUNDED:
        band = _build_band(line, (low, high), variance, confidence_level)
        intercept_ci, note = band.compute_y_limits(0.0), variance.no_sandwich_reason
    slope_se = float(line.compute_slope_se())
    height_se = math.hypot(*m.whiten_coefficients(-slope, 1)) / math.sqrt(m.df)
    # intercept = height at the centroid − slope · mean x; beta regresses the height on the slope.
    beta = variance.covariance / variance.slope_factor
    intercept_se = math.hypot(
        height_se * math.sqrt(max(variance.height_factor - beta * variance.covariance, 0)),
        (beta * height_se - m.x * slope_se) * slope_se_factor,
    )
    abs_slope_ci = None
    if isinstance(line, SignedByR) and low < 0 < high:
        abs_slope_ci = line.compute_abs_slope_limits(t)
    response_sd = {YOnX: m.sy, XOnY: m.sx}.get(type(line))
    residual_sd = None if response_sd is None else float(response_sd * m.se * m.total_weight**0.5)
    return Estimate(
        slope=slope,
        _point=(m.x, m.y),
        slope_ci=(low, high),
        _abs_slope_ci=abs_slope_ci,
        intercept_ci=intercept_ci,
        slope_se=slope_se * slope_se_factor,
        intercept_se=0.0 if m.through_origin else intercept_se,
        _band_shape=band,
        df=variance.slope_df,
        _critical_t_ratio=t / compute_t_quantile(confidence_level, m.df),
        ci_method=variance.ci_method,
        note=note,
        _slope_test=partial(_test_slope, line, t, variance, use_published_test),
        _residual_df=m.df,
        residual_sd=residual_sd,
    )


def apply_ols_sign_significance(
    line: SignedByR,
    variance: LineVariance,
    ols_variances: Sequence[LineVariance],
    confidence_level: float,
) -> SignedByR:
    """Return a `line` whose sign is significant whenever either OLS slope is significant.

    An outlier can extend the interval of `line` past 0 while an OLS slope remains significant.
    """
    if variance.ci_method == "classical":
        return line
    line_t, *ols_t_values = (
        compute_t_quantile(confidence_level, v.slope_df) * v.slope_factor**0.5
        for v in (variance, *ols_variances)
    )
    line = copy.copy(line)
    line.min_sign_t = line_t * abs(line.moments.r) / line.moments.se / min(ols_t_values)
    return line


def _build_band(
    line: MomentLine, slope_limits: FloatPair, variance: LineVariance, confidence_level: float
) -> Band:
    """Return the band centered where the height of `line` is uncorrelated with its slope."""
    m = line.moments
    shift = -variance.covariance / variance.slope_factor  # In SDs of the position along the line.
    center = m.x, m.y
    if shift:
        cos, sin = compute_direction_cosines(float(line.slope), m.scale)
        s = math.sqrt(m.unexplained_fraction)
        distance = shift * s / math.hypot(m.r * cos - sin, s * cos)
        center = m.x + distance * cos * m.scale[0], m.y + distance * sin * m.scale[1]
    center_se_factor = math.sqrt(max(variance.height_factor + shift * variance.covariance, 0))
    t = compute_t_quantile(confidence_level, variance.height_df) * center_se_factor
    return Band.from_moments(m, slope_limits, center, t)


def _test_slope(
    line: MomentLine,
    critical_t: float,
    variance: LineVariance,
    use_published_test: bool,
    null_slope: float,
) -> FloatPair:
    """Return the t statistic and p-value for `null_slope`.

    The interval is inverted if `line` has no closed-form statistic that is consistent with it.
    """
    if not line.moments.unexplained_fraction:  # An exact fit: allow for rounding error only.
        if math.isclose(null_slope, line.slope, rel_tol=1e-13):
            return compute_t_test(math.nan)
        return compute_t_test(math.copysign(math.inf, line.slope - null_slope))
    t = line.compute_t_statistic(np.float64(null_slope))
    # An interval that spans both signs contains slopes near 0, which the closed form rejects.
    if t is None or (
        not use_published_test
        and abs(float(t)) > critical_t * (1 + 1e-9)
        and contains_slope(line.compute_slope_limits(critical_t), null_slope)
    ):
        t = math.copysign(_find_min_critical_t(line, null_slope), line.slope - null_slope)
    return compute_t_test(t / math.sqrt(variance.slope_factor), variance.slope_df)


def _find_min_critical_t(line: MomentLine, null_slope: float) -> float:
    """Return the smallest t whose interval contains `null_slope`, by bisection of log t."""
    low, high = 1e-12, 1e12
    for _ in range(50):
        midpoint = math.sqrt(low * high)
        if contains_slope(line.compute_slope_limits(midpoint), null_slope):
            high = midpoint
        else:
            low = midpoint
    return high
