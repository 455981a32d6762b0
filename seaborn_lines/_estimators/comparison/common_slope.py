"""The common slope of several groups: the pooled within-group (parallel-lines) regression.

Symmetric lines use smatr's likelihood estimate instead, if every group's residual variance is
estimable.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..band import Band
from ..distributions import compute_t_quantile
from ..estimate import UNBOUNDED, UNBOUNDED_SLOPE_NOTE, Estimate
from ..geometric_mean import GeometricMean
from ..intervals import build_estimate
from ..moments import Moments
from ..sample import FloatArray
from ..three_lines import MomentLine, XOnY, YOnX
from ..variance.heteroscedasticity import (
    ONE_SIDED_10_PERCENT,
    compute_score_sums,
    is_heteroscedastic,
)
from ..variance.projection import compute_projection, iterate_centered_blocks
from ..variance.selection import LineVariance, compute_satterthwaite_df
from .equal_slopes import (
    GroupLine,
    build_scaled_groups,
    compute_likelihood_interval,
    estimate_likelihood_slope,
)

MIN_LIKELIHOOD_GROUP_SIZE = 5
"""smatr's slope weights each group by its residual variance, which needs this many points."""


class ParallelLines:
    """The common slope of `members` for one method, whose line `formula` builds from moments."""

    def __init__(
        self,
        formula: Callable[[Moments], MomentLine],
        members: list[GroupLine],
        ci_rule: str,
        robust: bool,
        confidence_level: float,
    ) -> None:
        self.formula = formula
        self.members = members
        self.robust = robust
        self.confidence_level = confidence_level
        self.moments = compute_pooled_moments([member.moments for member in members])
        self.pooled_line = formula(self.moments)
        self.is_ols = isinstance(self.pooled_line, YOnX | XOnY)
        self.ci_rule = ci_rule
        self.is_pooled_regression = all(member.points is not None for member in members)
        # ANCOVA has no robust form.
        self.is_classical = ci_rule == "classical" and not (robust and self.is_ols)
        min_group_size = 3 if ci_rule == "classical" else MIN_LIKELIHOOD_GROUP_SIZE
        self.is_likelihood_fit = not self.is_ols and all(
            member.moments.n >= min_group_size and has_estimable_slope(member) for member in members
        )
        self.scaled_likelihood_slope: float | None = None
        if self.is_likelihood_fit:
            self.line, self.variance = self._fit_likelihood_line()
        else:
            self.variance = self._estimate_slope_variance(float(self.pooled_line.slope))
            self.line = build_estimate(self.pooled_line, self.variance, confidence_level)

    def build_group_estimate(self, index: int) -> Estimate:
        """Return the line with the common slope through the centroid of group `index`."""
        member = self.members[index]
        line, moments = self.line, member.moments
        if math.isnan(line.slope + line.slope_ci[0]):
            return replace(line, _point=(moments.x, moments.y))
        # x on y measures its residuals in x, so its band is built with the axes swapped.
        is_swapped = isinstance(self.pooled_line, XOnY)
        residual_coefficients = (1.0, -1 / line.slope) if is_swapped else (-line.slope, 1.0)
        sd, df, mean_se = self._estimate_residual_sd(member, residual_coefficients)
        band = None
        if line.slope_ci != UNBOUNDED:
            half_width = compute_t_quantile(self.confidence_level, df) * mean_se
            if is_swapped:
                limits = 1 / np.float64(line.slope_ci[1]), 1 / np.float64(line.slope_ci[0])
                band = Band.from_slope_limits(
                    (moments.y, moments.x), self.moments.scale[::-1], limits, half_width
                ).swap_axes()
            else:
                band = Band.from_slope_limits(
                    (moments.x, moments.y), self.moments.scale, line.slope_ci, half_width
                )
        height_se = mean_se * abs(line.slope) if is_swapped else mean_se
        return replace(
            line,
            _point=(moments.x, moments.y),
            intercept_ci=band.compute_y_limits(0.0) if band else UNBOUNDED,
            intercept_se=math.hypot(height_se, moments.x * line.slope_se),
            _band_shape=band,
            residual_sd=sd if self.is_ols else None,
            _residual_df=df,
        )

    def _estimate_residual_sd(
        self, member: GroupLine, coefficients: tuple[float, float]
    ) -> tuple[float, float, float]:
        """Return the residual SD of `member`, its df, and the standard error of the mean residual.

        The residual is `coefficients`·(x, y).
        """
        m, pooled = member.moments, self.moments
        sd = math.hypot(*pooled.whiten_coefficients(*coefficients)) * math.sqrt(
            pooled.total_weight / pooled.df
        )
        df, mean_se = float(pooled.df), sd / math.sqrt(m.total_weight)
        if has_estimable_slope(member):
            whitened = np.array(m.whiten_coefficients(*coefficients))
            group_sd = math.hypot(*whitened) * math.sqrt(m.total_weight / m.df)
            excess_variance = np.float64(group_sd / sd) ** 2 * m.df / (m.df + 1) - 1
            has_excess_variance = excess_variance > ONE_SIDED_10_PERCENT * math.sqrt(2 / (m.df + 1))
            has_excess_variance &= m.n >= MIN_LIKELIHOOD_GROUP_SIZE
            is_pooled = self.is_classical or (self.is_pooled_regression and not has_excess_variance)
            if self.is_likelihood_fit or not is_pooled:
                sd, df = group_sd, member.variance.centroid_df
                mean_se = math.sqrt(whitened @ np.array(member.variance.centroid) @ whitened / m.df)
        return sd, df, 0.0 if m.through_origin else mean_se

    def _estimate_slope_variance(self, slope: float) -> LineVariance:
        """Return the variance of the common `slope`, relative to the classical variance."""
        m = self.moments
        classical = LineVariance.from_factor(1.0, m.df)
        if self.is_classical or not (m.unexplained_fraction and m.df > 0) or math.isnan(slope):
            return classical
        if not self.is_pooled_regression:
            variance_ratio, df = self._combine_group_variances()
            ci_methods = {member.line.ci_method for member in self.members}
            ci_method = min(
                ci_methods,
                key=lambda ci_method: (ci_method == "classical", ci_method == "sandwich"),
            )
            return classical._replace(slope_factor=variance_ratio, slope_df=df, ci_method=ci_method)

        e, f, intercept_column, intercept_complement = self._project_points(slope)
        if self.ci_rule != "sandwich":
            score_sums = compute_score_sums(
                e[None], f[None], intercept_column, intercept_complement
            )[:, 0]
            if not is_heteroscedastic(score_sums.tolist(), m):
                return classical
        # HC3 divides each residual by 1 − h, where the leverage h in the parallel-lines model is
        # the sum of the contributions of the group's intercept and of the common slope.
        leverage_complement = (intercept_complement - f * f) / m.n
        q = m.df / m.n * (e * f / leverage_complement) ** 2
        # At h = 1, one point alone determines the slope, and its term is 0/0.
        if not (leverage_complement.min() > 1e-10 and 0 < q.sum() < math.inf):
            return classical
        variance_ratio = float(q.sum() / m.n)
        return classical._replace(
            slope_factor=variance_ratio if self.ci_rule == "sandwich" else max(variance_ratio, 1.0),
            slope_df=compute_satterthwaite_df(float(q.sum()), float(q @ q), m.df),
            ci_method="sandwich",
        )

    def _project_points(
        self, slope: float
    ) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
        """Return the arguments of `compute_score_sums` at `slope`, for the points of all groups.

        e and f are the standardized residuals and positions. `intercept_complement` is n·(1 − h₀),
        where h₀ is the leverage of the group's intercept.
        """
        projection = compute_projection(self.moments, [slope])
        blocks = []
        for member in self.members:
            m, points = member.moments, member.points
            assert points is not None
            if m.df < 0:  # a single point equals its group mean, so it contributes nothing
                continue
            for intercept_column, centered in iterate_centered_blocks(points, m):
                e, f = rows = projection @ centered
                if self.is_likelihood_fit:  # the likelihood has a separate variance per group
                    group_sds = np.hypot(*(projection @ np.linalg.inv(m.whitening_matrix)).T)
                    e, f = rows / group_sds[:, None]
                relative_weight = (
                    1.0
                    if self.is_likelihood_fit
                    else m.total_weight / m.n * self.moments.n / self.moments.total_weight
                )
                intercept_column = intercept_column * np.ones(len(e))
                intercept_complement = self.moments.n * (
                    1 - intercept_column * intercept_column / m.n
                )
                blocks.append(
                    [
                        *(math.sqrt(relative_weight) * np.array([e, f, intercept_column])),
                        intercept_complement,
                    ]
                )
        e, f, intercept_column, intercept_complement = np.hstack(blocks)
        return e, f, intercept_column, intercept_complement

    def _combine_group_variances(self) -> tuple[float, float]:
        """Return the slope's variance ratio and Satterthwaite df, from each group's slope_se."""
        pooled, terms, dfs = self.moments, [], []
        for member in self.members:
            m, weight_fraction = member.moments, member.moments.total_weight / pooled.total_weight
            if not has_estimable_slope(member):
                term, df = weight_fraction / pooled.df, float(pooled.df)
            else:
                df = min(member.line.df, member.variance.centroid_df)
                variance_ratio = (member.line.slope_se / self.formula(m).compute_slope_se()) ** 2
                if self.is_likelihood_fit:
                    term = variance_ratio * m.df / pooled.df**2
                else:  # weight by the group's sx·sy, relative to the pooled value
                    area_ratio = m.sx / pooled.sx * m.sy / pooled.sy
                    term = (
                        variance_ratio
                        * (weight_fraction * area_ratio) ** 2
                        * m.unexplained_fraction
                        / pooled.unexplained_fraction
                        / m.df
                    )
            terms.append(float(term))
            dfs.append(df)
        total = sum(terms)
        return total * pooled.df, total**2 / float(
            np.square(terms) @ np.reciprocal(dfs, dtype=float)
        )

    def _fit_likelihood_line(self) -> tuple[Estimate, LineVariance]:
        """Return smatr's common slope with its likelihood-ratio interval, and its variance."""
        groups = build_scaled_groups(self.pooled_line, self.members, self.is_classical)
        scaled_slope = self.scaled_likelihood_slope = estimate_likelihood_slope(groups)
        slope = groups.unscale_slope(scaled_slope)
        variance = self._estimate_slope_variance(slope)
        if variance.ci_method == "classical":  # the likelihood ratio is χ², with no denominator df
            variance = variance._replace(slope_factor=1.0, slope_df=math.inf)
        t = compute_t_quantile(self.confidence_level, variance.slope_df) * math.sqrt(
            variance.slope_factor
        )
        (low, high), se = compute_likelihood_interval(groups, scaled_slope, t)
        is_sign_uncertain = abs(self.moments.r) < t * self.moments.se
        abs_slope_ci = None
        if (
            isinstance(self.pooled_line, GeometricMean)
            and is_sign_uncertain
            and not self.is_classical
        ):
            abs_slope_ci = min(abs(low), abs(high)), max(abs(low), abs(high))
            low, high = -abs_slope_ci[1], abs_slope_ci[1]
        line = Estimate(
            slope,
            slope_ci=(low, high),
            _abs_slope_ci=abs_slope_ci,
            slope_se=se * math.sqrt(variance.slope_factor),
            df=variance.slope_df,
            _critical_t_ratio=t / compute_t_quantile(self.confidence_level, self.moments.df),
            ci_method=variance.ci_method,
            note=UNBOUNDED_SLOPE_NOTE if (low, high) == UNBOUNDED else "",
        )
        return line, variance


def has_estimable_slope(member: GroupLine) -> bool:
    """Return whether `member` alone has a slope and a positive residual variance."""
    moments, line = member.moments, member.line
    has_standard_error = math.isinf(line.slope) or not math.isnan(line.slope_se)
    return (
        moments.df > 0
        and moments.unexplained_fraction > 0
        and not math.isnan(line.slope)
        and has_standard_error
    )


def compute_pooled_moments(group_moments: list[Moments]) -> Moments:
    """Return the pooled within-group moments: each point is centered on its group's centroid."""
    group_moments = [m for m in group_moments if m.df >= 0] or group_moments
    weight, sx, sy, r, unexplained = np.array(
        [(m.total_weight, m.sx, m.sy, m.r, m.unexplained_fraction) for m in group_moments]
    ).T
    weight_fraction = weight / weight.sum()
    pooled_sx, pooled_sy = (np.hypot.reduce(sd * np.sqrt(weight_fraction)) for sd in (sx, sy))
    pooled_r, pooled_unexplained = np.float64(0), 0.0
    if pooled_sx and pooled_sy:
        u, v = sx / pooled_sx, sy / pooled_sy
        pooled_r = np.clip(weight_fraction @ (r * u * v), -1, 1)
        # A sum of squared residuals avoids the catastrophic cancellation in 1 − r².
        slope_deviation = np.where(sx > 0, r * v - pooled_r * u, v)
        pooled_unexplained = float(weight_fraction @ (slope_deviation**2 + unexplained * v * v))
        if pooled_unexplained < 1e-28:  # within rounding error of 0
            pooled_unexplained = 0.0
    n, df = sum(m.n for m in group_moments), sum(m.df + 1 for m in group_moments) - 1
    scale = float(pooled_sx) or 1.0, float(pooled_sy) or 1.0
    return Moments(
        n=n,
        df=max(df, 0),
        total_weight=float(weight.sum()),
        centroid=(0.0, 0.0),
        x=0.0,
        y=0.0,
        sx=pooled_sx,
        sy=pooled_sy,
        r=pooled_r,
        unexplained_fraction=pooled_unexplained,
        scale=scale,
    )
