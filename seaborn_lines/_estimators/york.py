"""York regression: χ² minimization with per-point, possibly correlated, errors in x and y."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from .._utils.exceptions import LinesError, format_count
from .band import Band
from .distributions import compute_chi2_pvalue, compute_t_quantile, compute_t_test
from .estimate import Estimate
from .moments import BLOCK_SIZE, ONES, Moments
from .sample import FloatArray, FloatPair, Sample

MAX_ITERATIONS = 100
_MAX_GRID_SEARCH_POINTS = 200


class _Objective(NamedTuple):
    """χ² and its derivatives, for a line defined by its angle and its offset from the centroid."""

    chi2: float
    total_weight: float
    """Also ½ ∂²χ²/∂offset²."""
    offset_score: float
    """−½ ∂χ²/∂offset."""
    angle_score: float
    """−½ ∂χ²/∂angle."""
    position_sum: float
    """Σ weight·position, where position is that of an adjusted point along the line."""
    position_square_sum: float
    """Σ weight·position²."""
    mixed_derivative: float
    """½ ∂²χ²/∂angle∂offset."""
    angle_curvature: float
    """½ ∂²χ²/∂angle²."""


def fit_york(sample: Sample, m: Moments, confidence_level: float, ci_rule: str) -> Estimate:
    """Return the line of `sample` with the standard errors of York et al. (2004).

    Their fixed-point iteration can cycle, or converge to a local minimum. This function runs a
    grid search over the angle instead, followed by a descent that never increases χ².
    """
    columns = _standardize_columns(sample, m)
    if not (m.sx and m.sy):
        starts = [(0.0 if m.sx else math.pi / 2, 0.0)]
    else:
        starts = _search_angle_grid(columns, math.copysign(math.pi / 4, m.r), m.through_origin)
    minima = [
        minimum
        for start in starts
        if (minimum := _minimize_chi2(columns, *start, m.through_origin))
    ]
    if not minima:
        return Estimate(slope=math.nan, note="the iteration did not converge")
    angle, offset, objective = min(minima, key=lambda minimum: minimum[2].chi2)

    (kx, ky), cos, sin = m.scale, math.cos(angle), math.sin(angle)
    # The band is centered on the weighted mean of the adjusted points.
    center = 0.0 if m.through_origin else objective.position_sum / objective.total_weight
    point = m.x + kx * (center * cos - offset * sin), m.y + ky * (center * sin + offset * cos)
    mswd = float(objective.chi2 / m.df) if m.df else math.nan
    mswd_p = compute_chi2_pvalue(mswd * m.df, m.df)
    if abs(cos) < 1e-12:
        return Estimate(
            slope=math.inf, _point=point, note="it is vertical", mswd=mswd, mswd_p=mswd_p
        )

    slope = float(ky / kx * sin / cos) if abs(sin) > 1e-14 else 0.0
    position_ss = objective.position_square_sum - center * objective.position_sum
    slope_se = float(ky / kx / (cos * cos * np.sqrt(position_ss)))
    center_se = 0.0 if m.through_origin else ky / abs(cos) / math.sqrt(objective.total_weight)
    # Use the wider of the normal interval from the stated errors and the MSWD-scaled t interval.
    is_scaled = ci_rule != "classical" and m.df > 0
    quantile, df, se_factor = compute_t_quantile(confidence_level), math.inf, 1.0
    if is_scaled and compute_t_quantile(confidence_level, m.df) * math.sqrt(mswd) > quantile:
        df, se_factor = m.df, math.sqrt(mswd)
        quantile = compute_t_quantile(confidence_level, df) * se_factor
    limits = slope - quantile * slope_se, slope + quantile * slope_se
    band = Band.from_slope_limits(point, m.scale, limits, quantile * center_se)
    return Estimate(
        slope=slope,
        _point=point,
        slope_ci=limits,
        intercept_ci=band.compute_y_limits(0.0),
        slope_se=se_factor * slope_se,
        intercept_se=se_factor * math.hypot(center_se, point[0] * slope_se),
        _band_shape=band,
        df=df,
        ci_method="scaled" if is_scaled else "classical",
        _slope_test=partial(_test_slope, slope, slope_se, mswd if is_scaled else 0.0, m.df),
        mswd=mswd,
        mswd_p=mswd_p,
    )


def _test_slope(slope: float, se: float, mswd: float, df: int, null_slope: float) -> FloatPair:
    """Return the z test or the MSWD-scaled t test of `null_slope`, whichever has the larger p."""
    z = np.float64(slope - null_slope) / se
    tests = [compute_t_test(z)]
    if mswd:
        tests.append(compute_t_test(z / math.sqrt(mswd), df))
    return max(tests, key=lambda test: test[1])


def _standardize_columns(sample: Sample, m: Moments) -> FloatArray:
    """Return a (5, n) array: standardized x, y, their error variances and the error covariance."""
    xerr, yerr, correlation = sample.transform_error_bars()
    columns = np.empty((5, m.n))
    np.subtract(sample.x, m.x, out=columns[0])
    np.subtract(sample.y, m.y, out=columns[1])
    columns[2], columns[3] = xerr, yerr
    columns[:4] *= 1 / np.array(2 * m.scale)[:, None]
    if zero_error_count := m.n - np.count_nonzero(columns[2] + columns[3] > 0):
        raise LinesError(
            f"xerr and yerr are both 0 at {format_count(int(zero_error_count), 'point')}, which "
            "would have infinite weight in york. Pass a positive error for each point, or drop it."
        )
    columns[4] = 0 if sample.err_corr is None else correlation * columns[2] * columns[3]
    columns[2:4] **= 2
    return columns


def _search_angle_grid(
    columns: FloatArray, central_angle: float, through_origin: bool
) -> list[tuple[float, float]]:
    """Return (angle, offset) of each candidate for the global χ² minimum, from a subsample."""
    step = -(-columns.shape[1] // _MAX_GRID_SEARCH_POINTS)
    subsample = np.ascontiguousarray(columns[:, ::step])
    # Small samples have narrow minima, but allow a finer grid at the same cost. The grid is densest
    # at central_angle, where competing minima concentrate if the errors are strongly correlated.
    count = min(40 * _MAX_GRID_SEARCH_POINTS // subsample.shape[1], 400)
    angles = central_angle + (np.arange(count) * (2 / count) - 1) ** 3 * (np.pi / 2) + 1e-7
    cos, sin = np.cos(angles), np.sin(angles)
    e = np.array([-sin, cos]).T @ subsample[:2]
    w = 1 / (np.array([sin * sin, cos * cos, -2 * sin * cos]).T @ subsample[2:])
    offsets = np.zeros(count) if through_origin else np.einsum("ij,ij->i", w, e) / w.sum(axis=1)
    e -= offsets[:, None]
    chi2 = np.fmin(np.einsum("ij,ij->i", w * e, e), np.inf)
    if not chi2.max() > (1 + 1e-12) * chi2.min():  # χ² does not depend on the angle
        return []
    padded = np.concatenate([chi2[-1:], chi2, chi2[:1]])
    is_candidate = (chi2 <= np.minimum(padded[:-2], padded[2:])) & (chi2 <= 2 * chi2.min())
    return list(zip(angles[is_candidate], offsets[is_candidate], strict=True))


def _minimize_chi2(
    columns: FloatArray, angle: float, offset: float, through_origin: bool
) -> tuple[float, float, _Objective] | None:
    """Return the angle, offset and objective at a local minimum, or None without convergence.

    Uses Newton's method with backtracking, starting at `angle` and `offset`.
    """
    min_chi2, angle_step, offset_step = math.inf, 0.0, 0.0
    for _ in range(MAX_ITERATIONS):
        objective = _evaluate_objective(columns, angle + angle_step, offset + offset_step)
        if not objective.chi2 <= min_chi2 * (1 + 1e-9) + 1e-24 * objective.total_weight:
            angle_step, offset_step = angle_step / 4, offset_step / 4
            if abs(angle_step) + abs(offset_step) > 0:
                continue
            break
        angle, offset, min_chi2 = angle + angle_step, offset + offset_step, objective.chi2
        inverse_weight = 0.0 if through_origin else 1 / objective.total_weight
        mixed = objective.mixed_derivative
        curvature = abs(objective.angle_curvature - inverse_weight * mixed**2)
        score = objective.angle_score - inverse_weight * mixed * objective.offset_score
        angle_step = min(max(score / curvature, -0.3), 0.3)
        offset_step = inverse_weight * (objective.offset_score - mixed * angle_step)
        if abs(angle_step) + abs(offset_step) < 1e-10:
            return angle + angle_step, offset + offset_step, objective
    return None


def _evaluate_objective(columns: FloatArray, angle: float, offset: float) -> _Objective:
    """Return χ² and its derivatives at `angle` and `offset`, summed over `columns` in blocks."""
    cos, sin = math.cos(angle), math.sin(angle)
    sin_cos, cos2 = sin * cos, cos * cos - sin * sin
    rotation = np.array([(-sin, cos), (cos, sin)])
    # Rows: the error variance normal to the line, then half its first and second derivatives.
    variance_coefficients = np.array(
        [
            (sin * sin, cos * cos, -2 * sin_cos),
            (sin_cos, -sin_cos, -cos2),
            (cos2, -cos2, 4 * sin_cos),
        ]
    )
    totals = np.zeros(8)
    for start in range(0, columns.shape[1], BLOCK_SIZE):
        block = columns[:, start : start + BLOCK_SIZE]
        e, positions = rotation @ block[:2]
        w, sensitivity, second_derivative = variance_coefficients @ block[2:]
        # In place, because allocation would cost as much as the arithmetic.
        e -= offset
        np.reciprocal(w, out=w)
        we, ones = w * e, ONES[: len(e)]
        sensitivity *= we
        positions += sensitivity
        sensitivity += positions
        second_derivative *= we
        chi2, offset_score = we.dot(e), we.dot(ones)
        angle_curvature = (
            np.multiply(w, sensitivity, out=e).dot(sensitivity)
            - second_derivative.dot(we)
            - chi2
            - offset * offset_score
        )
        totals += _Objective(
            chi2=chi2,
            total_weight=w.dot(ones),
            offset_score=offset_score,
            angle_score=we.dot(positions),
            position_sum=w.dot(positions),
            position_square_sum=np.multiply(w, positions, out=e).dot(positions),
            mixed_derivative=w.dot(sensitivity),
            angle_curvature=angle_curvature,
        )
    return _Objective._make(totals)
