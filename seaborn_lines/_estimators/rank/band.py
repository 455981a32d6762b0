"""The analytic confidence band of a rank-based line, adjusted for heteroscedasticity."""

import math

import numpy as np

from ..band import Band
from ..distributions import compute_t_quantile
from ..moments import Moments
from ..sample import FloatArray, FloatPair
from ..variance.selection import LineVariance
from .pair_slopes import compute_sort_order

TOLERANCE = 1e-9
"""Slopes or residuals that differ by less are tied. Needed for data that are not short decimals."""
_MAX_SUBSAMPLE_SIZE = 500
"""The heteroscedasticity adjustment compares all pairs of at most this many points."""


def compute_kendall_variance(n: FloatArray | int) -> FloatArray:
    """Return the null variance of Kendall's S for `n` points without ties."""
    return np.asarray(n * (n - 1.0) * (2 * n + 5) / 18)


def compute_median(values: FloatArray) -> float:
    """Return the median of `values`. np.median is several times slower on a few hundred values."""
    sorted_values = np.sort(values)
    return float(sorted_values[(len(values) - 1) // 2] + sorted_values[len(values) // 2]) / 2


def compute_rank_band(
    m: Moments,
    point: FloatPair,
    slope: float,
    slope_limits: FloatPair,
    positions: FloatArray,
    residuals: FloatArray,
    confidence_level: float,
    variance: LineVariance,
) -> Band:
    """Return the band that combines `slope_limits` with the sign-test interval of `residuals`.

    Under homoscedasticity the slope and the median residual are independent at the mean x.
    Otherwise the low-variance points determine the median, and the band's center shifts to them.
    """
    n, sorted_residuals = m.n, np.sort(residuals)
    t = compute_t_quantile(confidence_level, min(m.df, variance.height_df))
    rank_half_width = t * math.sqrt(n * variance.height_factor) / 2
    window, half_width = min(rank_half_width, n / 2), 0.0
    while half_width <= TOLERANCE * m.sy and window < 2 * n:  # widen it past tied residuals
        ranks = [(n - 1) / 2 - window, (n - 1) / 2 + window]
        lower, upper = np.interp(ranks, np.arange(n), sorted_residuals)
        half_width = (upper - lower) / 2 * rank_half_width / window
        window *= 2

    order = compute_sort_order(positions, residuals)
    positions, residuals = positions[order], residuals[order]
    shift = _compute_weighted_center(positions, np.abs(residuals))
    low, high = slope_limits
    if 0 < high - low < math.inf:
        sd_ratio, rho = _estimate_heteroscedasticity(positions, residuals)
        low, high = slope + sd_ratio * (low - slope), slope + sd_ratio * (high - slope)
        shift -= 2 * rho * half_width / (high - low)
        half_width *= math.sqrt(1 - rho * rho)
    center = point[0] + shift, point[1] + slope * shift
    return Band.from_slope_limits(center, m.scale, (low, high), half_width)


def _compute_weighted_center(positions: FloatArray, abs_residuals: FloatArray) -> float:
    """Return the mean of the sorted `positions`, weighted by the inverse local residual scale."""
    half_count = len(positions) // 2
    # Model the scale as linear in the position, through the medians of the two halves.
    x0, x1, s0, s1 = (
        compute_median(values[rows])
        for values in (positions, abs_residuals)
        for rows in (slice(half_count), slice(-half_count, None))
    )
    if not (x1 > x0 and s0 > 0 and s1 > 0):
        return float(positions.mean())
    weights = 1 / np.maximum(s0 + (s1 - s0) / (x1 - x0) * (positions - x0), min(s0, s1) / 2)
    return float(weights @ positions / weights.sum())


def _estimate_heteroscedasticity(
    positions: FloatArray, residuals: FloatArray
) -> tuple[float, float]:
    """Return the SD of Kendall's S over its null SD, and the correlation of S with the sign test.

    Both are estimated from each point's contribution to S (Hoeffding's projection).
    """
    step = -(-len(positions) // _MAX_SUBSAMPLE_SIZE)
    x, e = positions[::step], residuals[::step]
    n = len(x)
    # int16 ranks preserve the order, and are much faster to compare than floats.
    ranks = [np.sort(v).searchsorted(v).astype(np.int16) for v in (x, e)]
    x_signs, e_signs = ((v[:, None] > v).view(np.int8) - (v[:, None] < v) for v in ranks)
    concordance = x_signs * e_signs
    contributions = concordance.sum(axis=1, dtype=np.int16).astype(float)
    # n / (n − 2) corrects the downward bias from fitting the slope to the same points.
    variance = (contributions @ contributions - np.count_nonzero(concordance) / 2) * n / (n - 2)
    null_variance = float(compute_kendall_variance(n))
    variance = max(variance, null_variance)
    rho = float(contributions @ np.sign(e)) / math.sqrt(variance * n)
    return math.sqrt(variance / null_variance), min(max(rho, -0.9), 0.9)
