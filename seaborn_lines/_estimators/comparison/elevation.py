"""Tests of elevation and shift at the common slope (ANCOVA, Wald), and Holm's adjustment."""

import numpy as np

from ..moments import Moments
from ..sample import FloatArray, FloatPair
from .equal_slopes import (
    NO_TEST,
    EqualSlopes,
    GroupTest,
    ScaledGroups,
    compute_chi2_test,
    compute_f_test,
    compute_residual_sum_of_squares,
    compute_welch_test,
)
from .profile import compute_profile_test


def compute_elevation_test(
    groups: ScaledGroups, equal_slopes: EqualSlopes, confidence_level: float
) -> GroupTest:
    """Return the test that `groups` have equal intercepts at the slope of `equal_slopes`."""
    m, b = groups.moments, equal_slopes.slope
    if not (groups.is_classical or groups.kind == "ols" or _is_through_origin(m)):
        return compute_profile_test(groups, confidence_level)
    if groups.is_classical and groups.kind == "ols":
        return _compute_pooled_f_test(
            m,
            m.y - b * m.x,
            compute_residual_sum_of_squares(m, b).sum(),
            equal_slopes.df,
            equal_slopes.variance,
        )
    return _compute_wald_test(groups, equal_slopes, (-b, 1.0), m.x)


def compute_shift_test(groups: ScaledGroups, equal_slopes: EqualSlopes) -> GroupTest:
    """Return the test that the centroids of `groups` have equal positions along the line."""
    m, b = groups.moments, equal_slopes.slope
    if groups.is_classical and groups.kind == "ols":
        return _compute_pooled_f_test(m, m.x, m.total_weight @ m.sx**2, equal_slopes.df + 1, 0.0)
    if groups.kind == "ols":
        return _compute_wald_test(groups, equal_slopes, (1.0, 0.0), 0 * m.x)
    if groups.kind == "geometric_mean":
        return _compute_wald_test(groups, equal_slopes, (b, 1.0), m.x)
    return _compute_wald_test(groups, equal_slopes, (1.0, b), m.y)


def _is_through_origin(moments: Moments) -> bool:
    return bool(np.all(moments.through_origin))


def _compute_wald_statistic(
    means: FloatArray, w: FloatArray, slope_gradient: FloatArray, slope_variance: float
) -> tuple[float, float]:
    """Return Wald's χ² for equal `means`, and the fraction of variance due to the slope.

    The means depend on the estimated slope, so with g = `slope_gradient` their covariance is
    diag(1/w) + slope_variance·g·gᵀ.
    """
    a, x = (values - w @ values / w.sum() for values in (means, slope_gradient))
    xx, ax = w @ (x * x), w @ (a * x)
    statistic = w @ (a * a) - slope_variance * ax * ax / (1 + slope_variance * xx)
    return float(max(statistic, 0)), float(slope_variance * xx / (1 + slope_variance * xx))


def _compute_pooled_f_test(
    moments: Moments, means: FloatArray, sum_of_squares: float, df: float, slope_variance: float
) -> GroupTest:
    """Return the F test of equal `means` with a pooled residual variance, as in AN(C)OVA."""
    if _is_through_origin(moments):
        return NO_TEST
    statistic = _compute_wald_statistic(
        means, np.asarray(moments.total_weight) * df / sum_of_squares, moments.x, slope_variance
    )[0]
    return compute_f_test(statistic / (len(means) - 1), len(means) - 1, df)


def _compute_wald_test(
    groups: ScaledGroups,
    equal_slopes: EqualSlopes,
    coefficients: FloatPair,
    slope_gradient: FloatArray,
) -> GroupTest:
    """Return the Wald test of equal group means of `coefficients`·(x, y).

    `slope_gradient` is each mean's derivative with respect to the slope, up to a common sign.
    """
    moments, group_count = groups.moments, len(slope_gradient)
    if _is_through_origin(moments) or equal_slopes.is_sign_uncertain:
        return NO_TEST
    w = 1 / groups.compute_mean_variance(*coefficients)
    # A mean that is fixed by design, as that of x can be, has no sampling variance.
    if (w * np.hypot(*moments.whiten_coefficients(*coefficients)) ** 2 > 1e20).any():
        return NO_TEST
    statistic, slope_fraction = _compute_wald_statistic(
        coefficients[0] * moments.x + coefficients[1] * moments.y,
        w,
        slope_gradient,
        equal_slopes.variance,
    )
    if groups.is_classical:
        return compute_chi2_test(statistic, group_count - 1)
    # The slope's variance is also an estimate, so its df contribute to Welch's Λ.
    centroid_lambda = (1 - w / w.sum()) ** 2 @ (1 / groups.centroid_df)
    return compute_welch_test(
        statistic,
        group_count,
        (1 - slope_fraction / (group_count - 1)) ** 2 * centroid_lambda
        + slope_fraction**2 / equal_slopes.df,
    )


def apply_holm_adjustment(pvalues: FloatArray) -> FloatArray:
    """Return `pvalues` with Holm's multiple-testing adjustment. NaN is not counted as a test."""
    valid_indices = np.flatnonzero(~np.isnan(pvalues))
    order, adjusted = valid_indices[np.argsort(pvalues[valid_indices])], pvalues.copy()
    adjusted[order] = np.maximum.accumulate(pvalues[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
