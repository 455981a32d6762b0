"""Hypothesis tests by confidence interval inversion, for estimates with no test statistic."""

import math

import numpy as np

from .distributions import compute_t_quantile, compute_t_test
from .estimate import UNBOUNDED, Estimate
from .moments import Moments
from .sample import FloatPair


def contains_slope(limits: FloatPair, slope: float) -> bool:
    """Return whether `limits` contain `slope`. With low > high, they include the vertical."""
    low, high = limits
    return bool(slope >= low or slope <= high if low > high else low <= slope <= high)


def compute_interval_test(
    estimate: float, limits: FloatPair, confidence_level: float, df: float, null_value: float
) -> FloatPair:
    """Return t and its p-value, using the SE that `limits` imply on the side of `null_value`."""
    low, high = limits
    margin = high - estimate if null_value > estimate else estimate - low
    if math.isfinite(high - low) and margin <= 1e-9 * (high - low):
        margin = (high - low) / 2 if low <= null_value <= high else 0.0
    t = np.float64(estimate - null_value) / margin * compute_t_quantile(confidence_level, df)
    return compute_t_test(t, df)


def compute_slope_test(
    line: Estimate, moments: Moments, confidence_level: float, null_slope: float
) -> FloatPair:
    """Return the statistic and p-value for `null_slope`, from the test or interval of `line`."""
    if line._slope_test:
        return line._slope_test(null_slope)
    if line.slope_ci == UNBOUNDED:
        return 0.0, 1.0
    slope, (low, high) = line.slope, line.slope_ci
    if low > high or math.isinf(high - low):  # The interval includes the vertical, so use angles.
        x_scale, y_scale = moments.scale
        angles = np.arctan(np.array([low, high, null_slope, slope]) * x_scale / y_scale)
        low, high, null_slope, slope = (angles - angles[3] + math.pi / 2) % math.pi
        low, high = (low if low <= slope else 0), (high if high >= slope else math.pi)
    return compute_interval_test(slope, (low, high), confidence_level, line.df, null_slope)
