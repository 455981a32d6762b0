"""Tests of slope homogeneity, and smatr's maximum-likelihood estimate of the common slope.

Classical fits use ANCOVA, or the likelihood ratio of Warton and Weber (2002). All other fits use
Welch's test, from each group's standard error.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..distributions import compute_chi2_pvalue, compute_f_pvalue, compute_t_quantile
from ..estimate import UNBOUNDED, Estimate
from ..geometric_mean import GeometricMean
from ..moments import Moments
from ..sample import FloatArray, FloatOrArray, FloatPair, Sample
from ..three_lines import MomentLine, Orthogonal, XOnY
from ..variance.selection import FitVariance

_SCAN_ANGLE_COUNT = 60
"""The number of grid angles, and the most group angles, in the scan for the common slope."""


class GroupTest(NamedTuple):
    """The result of an F or χ² test across groups."""

    statistic: float
    pvalue: float
    df: tuple[float, ...]
    """Two numbers for F, and one for χ²."""


NO_TEST = GroupTest(math.nan, math.nan, ())


def compute_f_test(f: float, numerator_df: int, denominator_df: float) -> GroupTest:
    return GroupTest(
        float(f),
        compute_f_pvalue(f, numerator_df, denominator_df),
        (numerator_df, float(denominator_df)),
    )


def compute_chi2_test(statistic: float, df: int) -> GroupTest:
    return GroupTest(statistic, compute_chi2_pvalue(statistic, df), (df,))


class GroupLine(NamedTuple):
    """One group, with its separately fitted line."""

    moments: Moments
    line: Estimate
    variance: FitVariance
    points: Sample | None
    """None if the points are dependent, or the fit is robust or has no sandwich variance."""


class ScaledGroups(NamedTuple):
    """Groups fitted by one method, rescaled so that their moments are of order 1.

    x on y is stored as y on x with the axes swapped, and Deming as the major axis.
    """

    kind: str
    """One of ols, major_axis and geometric_mean."""
    is_classical: bool
    moments: Moments
    """Vectorized over the groups."""
    slope: FloatArray
    se: FloatArray
    df: FloatArray
    centroid_covariance: FloatArray
    """Each group's covariance matrix, as in `FitVariance`."""
    centroid_df: FloatArray
    robust_factor: FloatArray
    """The factor that a classical robust fit applies to the variances of its slope and of r."""
    sign_t: FloatArray
    """|t| of each geometric-mean line's test of slope 0. NaN for the other lines."""
    scale: FloatPair
    is_swapped: bool

    def compute_mean_variance(self, a: Any, b: float) -> FloatArray:
        """Return the variance of each group's mean of a·x + b·y, on the last axis."""
        u, v = self.moments.whiten_coefficients(a, b)
        (uu, uv), (_, vv) = self.centroid_covariance.transpose(1, 2, 0)
        return (uu * u * u + 2 * uv * u * v + vv * v * v) / self.moments.df

    def take_groups(self, indices: list[int]) -> "ScaledGroups":
        """Return the groups at `indices`, with the scale unchanged."""

        def index_array_fields(record: Moments | ScaledGroups) -> dict[str, Any]:
            return {
                name: value[indices] if isinstance(value, np.ndarray) else value
                for name, value in record._asdict().items()
            }

        fields = index_array_fields(self)
        fields["moments"] = Moments(**index_array_fields(self.moments))
        return ScaledGroups(**fields)

    def unscale_slope(self, slope: float) -> float:
        """Return `slope` converted from the scaled units to data units."""
        slope = np.float64(slope) * (self.scale[1] / self.scale[0])
        return float(1 / slope if self.is_swapped else slope)


class EqualSlopes(NamedTuple):
    """The common slope and the test of equal slopes, in the units of a `ScaledGroups`."""

    slope: float
    variance: float
    df: float
    test: GroupTest
    is_sign_uncertain: bool = False


def build_scaled_groups(
    method_line: MomentLine, members: Sequence[GroupLine], is_classical: bool
) -> ScaledGroups:
    """Return `members` as rescaled arrays. `method_line` is any line of their method.

    `is_classical` is that of `ParallelLines`, which excludes robust OLS fits.
    """
    kind = {GeometricMean: "geometric_mean", Orthogonal: "major_axis"}.get(type(method_line), "ols")
    group_moments = [member.moments for member in members]
    variances = [member.variance for member in members]
    lines = [member.line for member in members]
    slope, se, df = np.array([(line.slope, line.slope_se, line.df) for line in lines]).T
    covariance = np.array([variance.centroid for variance in variances])
    centroid_df = np.array([variance.centroid_df for variance in variances], float)
    if is_swapped := isinstance(method_line, XOnY):
        # Swapping the axes reflects the whitened coordinates.
        cosines_and_sines = [(m.r, m.unexplained_fraction**0.5) for m in group_moments]
        reflections = np.array([[[cos, sin], [sin, -cos]] for cos, sin in cosines_and_sines])
        covariance = reflections @ covariance @ reflections
        group_moments = [m.swap_axes() for m in group_moments]
        slope, se = 1 / slope, se / slope / slope
    x_scale, y_scale = group_moments[0].scale
    if isinstance(method_line, Orthogonal):
        y_scale = x_scale * method_line.ratio
    n, residual_df, total_weight, x, y, sx, sy, r, unexplained_fraction = np.array(
        [
            (m.n, m.df, m.total_weight, m.x, m.y, m.sx, m.sy, m.r, m.unexplained_fraction)
            for m in group_moments
        ]
    ).T
    moments = Moments(
        n=n,
        df=residual_df,
        total_weight=total_weight,
        centroid=(0.0, 0.0),
        x=x / x_scale,
        y=y / y_scale,
        sx=sx / x_scale,
        sy=sy / y_scale,
        r=r,
        unexplained_fraction=unexplained_fraction,
        scale=(1.0, 1.0),
    )
    return ScaledGroups(
        kind=kind,
        is_classical=is_classical,
        moments=moments,
        slope=slope * (x_scale / y_scale),
        se=se * (x_scale / y_scale),
        df=np.minimum(df, centroid_df),
        centroid_covariance=covariance,
        centroid_df=centroid_df,
        robust_factor=np.array(
            [variance.y_on_x.slope_factor if is_classical else 1.0 for variance in variances]
        ),
        sign_t=np.array(
            [compute_sign_t(member) if kind == "geometric_mean" else math.nan for member in members]
        ),
        scale=(x_scale, y_scale),
        is_swapped=is_swapped,
    )


def compute_sign_t(member: GroupLine) -> float:
    """Return |t| for the sign of a geometric-mean line."""
    m, line = member.moments, member.line
    if line._slope_test:
        return abs(line._slope_test(0.0)[0])
    # A resampled line has no test, so use r's, with the larger of the two standard errors.
    return abs(m.r) / max(m.se, line.slope_se / abs(line.slope))


def compute_equal_slopes_test(
    groups: ScaledGroups, confidence_level: float, likelihood_slope: float | None = None
) -> EqualSlopes:
    """Return the common slope of `groups`, with the test that their slopes are equal.

    `likelihood_slope` is `estimate_likelihood_slope(groups)`, if the caller has computed it.
    """
    m = groups.moments
    if groups.kind == "ols":
        information = m.total_weight * m.sx**2
        slope = float(information @ (m.r * m.sy / m.sx) / information.sum())
    else:
        slope = estimate_likelihood_slope(groups) if likelihood_slope is None else likelihood_slope
        information = _compute_information(groups, slope)
    if not groups.is_classical:
        return _compute_welch_slope_test(
            groups, slope, information / information.sum(), confidence_level
        )
    if groups.kind == "ols":
        return _compute_ancova_test(groups, slope, information)
    return _compute_likelihood_ratio_test(groups, slope, confidence_level)


def compute_welch_test(chi2: float, group_count: int, welch_lambda: float) -> GroupTest:
    """Return Welch's (1951) F test, from `chi2` and `welch_lambda` = Σ (1 − w/Σw)² / df."""
    f = chi2 / (
        (group_count - 1) * (1 + 2 * (group_count - 2) * welch_lambda / (group_count**2 - 1))
    )
    return compute_f_test(f, group_count - 1, (group_count**2 - 1) / (3 * welch_lambda))


def compute_residual_sum_of_squares(moments: Moments, slope: float) -> FloatArray:
    """Return each group's vertical RSS about the line with `slope` through its centroid."""
    return moments.total_weight * np.hypot(*moments.whiten_coefficients(-slope, 1)) ** 2


def _compute_ancova_test(groups: ScaledGroups, slope: float, sxx: FloatArray) -> EqualSlopes:
    """Return ANCOVA's F test of separate slopes against the common `slope`."""
    m, numerator_df = groups.moments, len(groups.slope) - 1
    separate_rss, df = (m.total_weight * m.sy**2) @ m.unexplained_fraction, float(np.sum(m.df))
    between_ss = sxx @ (m.r * m.sy / m.sx - slope) ** 2
    f = float(between_ss / numerator_df / (separate_rss / df))
    variance = float((separate_rss + between_ss) / (df + numerator_df) / sxx.sum())
    return EqualSlopes(slope, variance, df + numerator_df, compute_f_test(f, numerator_df, df))


def _build_symmetric_lines(groups: ScaledGroups) -> MomentLine:
    """Return the separately fitted lines of `groups`, as one vectorized symmetric line."""
    return (
        GeometricMean(groups.moments)
        if groups.kind == "geometric_mean"
        else Orthogonal(groups.moments)
    )


def _make_misfit_function(
    groups: ScaledGroups,
) -> tuple[Callable[[FloatOrArray], FloatArray], float]:
    """Return a function from an angle to each group's r²/(1 − r²), and the slope at 45°.

    r is the correlation of a group's residuals with position. It is 0 at the group's slope b, and
    at the conjugate slope.
    """
    m = groups.moments
    unit_slope = float(m.sy[0] / m.sx[0])

    def compute_misfit(angle: FloatOrArray) -> FloatArray:
        (e1, e2), (f1, f2) = _compute_score_coefficients(groups, unit_slope * np.tan(angle))
        return ((e1 * f1 + e2 * f2) / (e1 * f2 - e2 * f1)) ** 2

    return compute_misfit, unit_slope


def _compute_score_coefficients(groups: ScaledGroups, b: Any) -> tuple[Any, Any]:
    """Return the whitened coefficients of the residual and the position, for slope `b`."""
    position = (b, 1) if groups.kind == "geometric_mean" else (1, b)
    return groups.moments.whiten_coefficients(-b, 1), groups.moments.whiten_coefficients(*position)


def _compute_conjugate_slope(groups: ScaledGroups, b: Any) -> Any:
    """Return the other root of r(b) = 0: −b for the geometric mean, −1/b for the major axis."""
    return -b if groups.kind == "geometric_mean" else -1 / b


def estimate_likelihood_slope(groups: ScaledGroups) -> float:
    """Return the maximum-likelihood common slope of `groups`, in their scaled units."""
    from scipy.optimize import minimize_scalar

    compute_misfit, unit_slope = _make_misfit_function(groups)

    def compute_cost(angle: FloatOrArray) -> FloatArray:
        return np.log1p(compute_misfit(angle)) @ groups.moments.n

    # Conjugate slopes have equal likelihood and opposite signs, so only one sign is searched.
    sign = np.sign(groups.moments.n @ np.sign(groups.moments.r) + 0.5)
    conjugate_slopes = _compute_conjugate_slope(groups, groups.slope)
    group_slopes = np.where(groups.slope * sign > 0, groups.slope, conjugate_slopes)
    # There is a local minimum near each group's slope, so scan a grid before refining.
    group_angles = np.sort(np.arctan(group_slopes / unit_slope))[
        :: len(group_slopes) // _SCAN_ANGLE_COUNT + 1
    ]
    angles = np.unique(
        np.append(sign * np.linspace(0, math.pi / 2, _SCAN_ANGLE_COUNT), group_angles)
    )
    costs = np.fmin([np.inf, *compute_cost(angles[1:-1, None]), np.inf], np.inf)  # maps NaN to inf
    minimum_indices = np.flatnonzero((costs[1:-1] <= costs[:-2]) & (costs[1:-1] <= costs[2:])) + 1
    minima = []
    for i in minimum_indices[np.argsort(costs[minimum_indices])[:3]]:
        optimum = minimize_scalar(
            lambda offset, start: compute_cost(start + offset),
            args=(angles[i],),
            bounds=angles[[i - 1, i + 1]] - angles[i],
            options={"xatol": 1e-11 * abs(angles[i])},
        )
        minima.append((optimum.fun, angles[i] + optimum.x))
    b = unit_slope * math.tan(min(minima)[1])

    # Keep b if every group's r has its sign. Otherwise select the root for which the variance
    # of position exceeds that of the residuals.
    residual, position = (np.hypot(*score) for score in _compute_score_coefficients(groups, b))
    if (groups.moments.r * sign > 0).all() or np.log(position / residual) @ groups.moments.n > 0:
        return b
    return float(_compute_conjugate_slope(groups, b))


def _compute_information(groups: ScaledGroups, b: float) -> FloatArray:
    """Return each group's Fisher information (inverse variance) for the slope, at `b`."""
    m, is_geometric_mean = groups.moments, groups.kind == "geometric_mean"
    residual_variance, position_variance = (
        np.hypot(*score) ** 2 for score in _compute_score_coefficients(groups, b)
    )
    root = (
        (position_variance + residual_variance) / (2 * b)
        if is_geometric_mean
        else (position_variance - residual_variance) / (1 + b * b)
    )
    return m.df * root**2 / (position_variance * residual_variance)


def _compute_likelihood_ratio_test(
    groups: ScaledGroups, slope: float, confidence_level: float
) -> EqualSlopes:
    """Return Warton and Weber's likelihood-ratio test at the common `slope`."""
    compute_misfit, unit_slope = _make_misfit_function(groups)
    misfit = compute_misfit(math.atan(slope / unit_slope))
    # smatr accepts a slope near a group's conjugate slope, although the group's t test rejects it.
    t_test_misfit = (
        np.asarray(_build_symmetric_lines(groups).compute_t_statistic(np.float64(slope))) ** 2
        / groups.moments.df
    )
    critical_misfit = np.array(
        [compute_t_quantile(confidence_level, df) ** 2 / df for df in np.ravel(groups.moments.df)]
    )
    critical_misfit *= groups.robust_factor
    misfit = np.where(
        (misfit < critical_misfit) & (critical_misfit < t_test_misfit), t_test_misfit, misfit
    )
    statistic = float(np.log1p(misfit / groups.robust_factor) @ (groups.moments.df - 0.5))
    test = compute_chi2_test(statistic, len(misfit) - 1)
    return EqualSlopes(slope, _compute_likelihood_variance(groups, slope), math.inf, test)


def _compute_likelihood_variance(groups: ScaledGroups, slope: float) -> float:
    """Return the asymptotic variance of the maximum-likelihood common `slope`."""
    information = _compute_information(groups, slope)
    return float(groups.robust_factor @ information / information.sum() ** 2)


def compute_likelihood_interval(
    groups: ScaledGroups, slope: float, t: float
) -> tuple[FloatPair, float]:
    """Return the limits about `slope` at a likelihood ratio of `t`², and the standard error.

    `slope` is in the scaled units of `groups`. The results are in data units.
    """
    from scipy.optimize import brentq

    compute_misfit, unit_slope = _make_misfit_function(groups)
    optimal_angle = math.atan(slope / unit_slope)
    optimal_misfit = compute_misfit(optimal_angle)

    def compute_excess(angle: FloatOrArray) -> FloatArray:
        relative_increase = (
            (compute_misfit(angle) - optimal_misfit) / (1 + optimal_misfit) / groups.robust_factor
        )
        return np.log1p(relative_increase) @ (groups.moments.df - 0.5) - t * t

    limits = []
    for direction in (-1, 1):
        # The geometric mean's limits have the sign of its slope, so search only that quadrant.
        extent = (
            -direction * optimal_angle % (math.pi / 2)
            if groups.kind == "geometric_mean"
            else math.pi
        )
        angles = optimal_angle + direction * extent * np.append(
            0, np.geomspace(1e-9, 1 - 1e-9, 200)
        )
        if len(rejected_indices := np.flatnonzero(compute_excess(angles[:, None]) > 0)):
            limit = brentq(
                compute_excess, *angles[rejected_indices[0] - 1 : rejected_indices[0] + 1]
            )
            limits.append(groups.unscale_slope(unit_slope * math.tan(limit)))
    se = groups.unscale_slope(math.sqrt(_compute_likelihood_variance(groups, slope)))
    return (limits[0], limits[1]) if len(limits) == 2 else UNBOUNDED, se


def _compute_welch_slope_test(
    groups: ScaledGroups, b: float, information_fraction: FloatArray, confidence_level: float
) -> EqualSlopes:
    """Return Welch's test of equal slopes, with the variance of the common slope `b`.

    Slopes are compared on the scale that is closest to normal: untransformed for OLS, logarithmic
    for the geometric mean, and angular for the major axis.
    """
    slopes, df = groups.slope, groups.df
    if groups.kind == "ols":
        theta, se = slopes - b, groups.se
    elif groups.kind == "geometric_mean":
        theta, se = np.log(abs(slopes / b)), groups.se / abs(slopes)
    else:
        # The angle's interval is ½·asin(2·t·se), extended linearly where the sine exceeds 1.
        t = np.array([compute_t_quantile(confidence_level, nu) for nu in df])
        theta = np.arctan((slopes - b) / (1 + slopes * b))
        sine = 2 * t * groups.se / (1 + slopes * slopes)
        se = np.where(sine < 1, np.arcsin(sine), sine * math.pi / 2) / (2 * t)

    w = 1 / se**2
    welch_lambda = float((1 - w / w.sum()) ** 2 @ (1 / df))
    test = compute_welch_test(w @ (theta - w @ theta / w.sum()) ** 2, len(w), welch_lambda)
    variance_terms = (information_fraction * se) ** 2
    common_df = float(variance_terms.sum() ** 2 / (variance_terms**2 @ (1 / df)))
    common_se = math.sqrt(variance_terms.sum())
    if groups.kind == "ols":
        return EqualSlopes(b, common_se**2, common_df, test)
    if groups.kind == "major_axis":
        return EqualSlopes(b, (common_se * (1 + b * b)) ** 2, common_df, test)

    r_t = groups.moments.r / np.maximum(se, groups.moments.se)
    is_sign_uncertain = abs(r_t.sum()) < compute_t_quantile(
        confidence_level, common_df
    ) * math.sqrt(len(r_t))
    if r_t.min() < 0 < r_t.max():
        # log|slope| discards the sign. Opposite signs are as significant as the weaker sign test.
        sign_tests = [compute_f_test(r_t[i] ** 2, 1, df[i]) for i in (r_t.argmin(), r_t.argmax())]
        weaker_sign_test = max(sign_tests, key=lambda test: test.pvalue)
        test = min(test, weaker_sign_test, key=lambda test: test.pvalue)
    return EqualSlopes(b, (common_se * b) ** 2, common_df, test, is_sign_uncertain)
