"""Theil-Sen and Passing-Bablok regression: medians of pairwise slopes, with Kendall's test."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from ..distributions import compute_t_quantile, compute_t_test
from ..estimate import TOO_FEW_POINTS_NOTE, Estimate
from ..moments import Moments, compute_moments
from ..sample import BoolArray, FloatArray, FloatPair, Sample
from ..variance.selection import LineVariance, estimate_variances
from .band import TOLERANCE, compute_kendall_variance, compute_median, compute_rank_band
from .pair_slopes import PairSlopes, compute_run_lengths, count_tied_pairs

_INDEPENDENT_VARIANCE = LineVariance.from_factor(1.0, math.inf)
_MONOTONICITY_SCALE = 0.7
"""In random walks of 30 or more steps, this times tan(τ·π/2) has lighter tails than t on 4 df."""


class _Ranking(ABC):
    """The pairwise slopes, in the order in which a method takes their median."""

    count: int
    variance: float
    """The null variance of Kendall's S."""

    @abstractmethod
    def __init__(self, x: FloatArray, y: FloatArray) -> None: ...

    @abstractmethod
    def select_slopes(self, ranks: list[int]) -> list[float]:
        """Return the slopes at the zero-based `ranks`."""

    @abstractmethod
    def find_rank_range(self, slope: float) -> tuple[int, int]:
        """Return the counts of slopes that precede `slope`, and that precede or equal it."""

    def estimate_slope(self, quantile: float = math.nan) -> tuple[float, FloatPair]:
        """Return the median slope, and its confidence limits for the normal `quantile`."""
        tail_count = (self.count - quantile * math.sqrt(self.variance)) / 2
        # The confidence level is attainable only if each tail contains a slope.
        limit_ranks = []
        if tail_count > 0.5:
            limit_ranks = [round(tail_count) - 1, self.count - round(tail_count)]
        median_ranks = [(self.count - 1) // 2, self.count // 2]
        first, second, *limits = self.select_slopes(median_ranks + limit_ranks)
        low, high = limits or (math.nan, math.nan)
        return (first + second) / 2 if first <= second else math.inf, (low, high)


class _AscendingRanking(_Ranking):
    """The ascending order of Sen (1968)."""

    def __init__(self, x: FloatArray, y: FloatArray) -> None:
        self.slopes = PairSlopes(x, y)
        self.count = self.slopes.count
        tie_sizes = np.concatenate([compute_run_lengths(_find_run_boundaries(v)) for v in (x, y)])
        tie_correction = compute_kendall_variance(tie_sizes.astype(float)).sum()
        self.variance = max(float(compute_kendall_variance(len(x)) - tie_correction), 0.0)

    def select_slopes(self, ranks: list[int]) -> list[float]:
        return self.slopes.select_slopes(ranks)

    def find_rank_range(self, slope: float) -> tuple[int, int]:
        return self.slopes.find_rank_range(slope)


class _ShiftedRanking(_Ranking):
    """The order of Passing and Bablok (1983): from −1 to vertical, then from −∞ to −1.

    Slopes of exactly −1 are excluded. A decreasing trend is ranked with y negated.
    """

    def __init__(self, x: FloatArray, y: FloatArray) -> None:
        slopes, n = PairSlopes(x, y), len(x)
        duplicate_count = n * (n - 1) // 2 - slopes.count - slopes.vertical_count
        horizontal_count = count_tied_pairs(_find_run_boundaries(y)) - duplicate_count
        # Equivalent to Kendall's τ < 0.
        self.is_decreasing = 2 * slopes.count_below(0.0) > slopes.count - horizontal_count
        self.slopes = slopes = PairSlopes(x, -y) if self.is_decreasing else slopes
        # The counts of slopes ≤ −1, < −1 and > −1.
        self.rank_offset = slopes.count_below(-1 + TOLERANCE)
        self.wrapped_count = slopes.count_below(-1 - TOLERANCE) if self.rank_offset else 0
        self.leading_count = slopes.count - self.rank_offset
        self.count = self.leading_count + slopes.vertical_count + self.wrapped_count
        self.variance = float(compute_kendall_variance(n))

    def select_slopes(self, ranks: list[int]) -> list[float]:
        if self.is_decreasing:
            ranks = [self.count - 1 - rank for rank in ranks]
        vertical_start = self.leading_count
        vertical_stop = vertical_start + self.slopes.vertical_count
        ascending_ranks = {
            rank: rank + self.rank_offset if rank < vertical_start else rank - vertical_stop
            for rank in ranks
            if not vertical_start <= rank < vertical_stop
        }
        finite_slopes = self.slopes.select_slopes(list(ascending_ranks.values()))
        slope_by_rank = dict(zip(ascending_ranks, finite_slopes, strict=True))
        sign = -1 if self.is_decreasing else 1
        return [slope_by_rank.get(rank, math.inf) * sign for rank in ranks]

    def find_rank_range(self, slope: float) -> tuple[int, int]:
        slope = -slope if self.is_decreasing else slope
        start, stop = (
            max(rank - self.rank_offset, 0)
            if slope >= -1
            else self.count - max(self.wrapped_count - rank, 0)
            for rank in self.slopes.find_rank_range(slope)
        )
        return (self.count - stop, self.count - start) if self.is_decreasing else (start, stop)


@dataclass(frozen=True, kw_only=True)
class KendallTest:
    """Kendall's test that a null slope is the median pairwise slope. It must retain the points."""

    x: FloatArray
    y: FloatArray
    ranking_class: type[_Ranking]
    confidence_level: float
    variance: LineVariance
    slope: float
    uses_monotonicity_limit: bool
    """Whether the confidence limit nearer to 0 comes from `_compute_monotonicity_limits`."""

    def __call__(self, null_slope: float) -> FloatPair:
        """Return the test statistic and p-value for `null_slope`."""
        ranking, df = self.ranking_class(self.x, self.y), self.variance.slope_df
        if self.uses_monotonicity_limit and (null_slope - self.slope) * self.slope < 0:
            start, stop = ranking.find_rank_range(null_slope)
            tau = (ranking.count - stop - start) / ranking.count
            return compute_t_test(_MONOTONICITY_SCALE * math.tan(tau * math.pi / 2), df)
        if (width_ratio := _compute_width_ratio(self.variance, self.confidence_level)) != 1:
            null_slope = self.slope + (null_slope - self.slope) / width_ratio
        start, stop = ranking.find_rank_range(null_slope)
        sd, z = np.sqrt(ranking.variance), compute_t_quantile(self.confidence_level)
        s = (ranking.count - stop) - start
        abs_s = max(abs(s) - 1, 0)  # continuity correction
        # The interval is closed, so at a limit, slopes tied with null_slope count toward the null.
        abs_s_less_ties = max(abs_s - (stop - start), 0)
        is_limit = abs_s_less_ties <= z * sd < abs_s
        statistic = math.copysign(abs_s_less_ties if is_limit else abs_s, s) / sd
        return compute_t_test(statistic * (compute_t_quantile(self.confidence_level, df) / z), df)

    def test_no_trend(self) -> FloatPair:
        """Return the statistic and p-value of Kendall's test of association between x and y."""
        return replace(self, ranking_class=_AscendingRanking)(0.0)


def _compute_width_ratio(variance: LineVariance, confidence_level: float) -> float:
    """Return the width of the slope's interval under `variance`, relative to Sen's interval."""
    if variance.ci_method == "classical":
        return 1.0
    t = compute_t_quantile(confidence_level, variance.slope_df)
    return t * variance.slope_factor**0.5 / compute_t_quantile(confidence_level)


def _compute_monotonicity_limits(ranking: _Ranking, t: float) -> list[float]:
    """Return the slopes beyond which the residuals are too monotonic for a random walk, at `t`.

    The residuals of a curved series are strongly autocorrelated, so the scaled interval alone can
    include 0 even for a strictly increasing series.
    """
    tau = math.atan(t / _MONOTONICITY_SCALE) * 2 / math.pi
    tail_count = int(ranking.count * (1 - tau) / 2)
    return ranking.select_slopes([tail_count, ranking.count - 1 - tail_count])


def fit_theil_sen(sample: Sample, m: Moments, confidence_level: float, ci_rule: str) -> Estimate:
    """Return the Theil-Sen line of `sample`, with autocorrelation if `ci_rule` is serial."""
    ranking = _AscendingRanking(sample.x, sample.y)
    if not ranking.count:
        return Estimate(slope=math.nan, note="x is constant")
    variance = _INDEPENDENT_VARIANCE
    if ci_rule == "serial":
        residuals = (sample.y - m.y) - ranking.estimate_slope()[0] * (sample.x - m.x)
        # Use ranks, because a single outlier could mask the autocorrelation.
        ranks = Sample(x=_compute_midranks(sample.x), y=_compute_midranks(residuals))
        rank_moments = compute_moments(ranks.x, ranks.y)
        rank_variance, _ = estimate_variances(ranks, rank_moments, [], "serial", robust=False)
        if rank_variance.y_on_x.ci_method == "serial":
            variance = rank_variance.y_on_x
    return _build_estimate(sample, m, ranking, confidence_level, variance)


def fit_passing_bablok(
    sample: Sample, m: Moments, confidence_level: float, ci_rule: str
) -> Estimate:
    """Return the Passing-Bablok line of `sample`. Its interval does not depend on `ci_rule`."""
    ranking = _ShiftedRanking(sample.x, sample.y)
    return _build_estimate(sample, m, ranking, confidence_level, _INDEPENDENT_VARIANCE)


def _compute_midranks(values: FloatArray) -> FloatArray:
    """Return the ranks of `values`, with the mean rank for ties."""
    sorted_values = np.sort(values)
    return (sorted_values.searchsorted(values) + sorted_values.searchsorted(values, "right")) / 2


def _find_run_boundaries(values: FloatArray) -> BoolArray:
    """Return whether each consecutive pair of the sorted `values` differs."""
    sorted_values = np.sort(values)
    return sorted_values[1:] != sorted_values[:-1]


def _build_estimate(
    sample: Sample, m: Moments, ranking: _Ranking, confidence_level: float, variance: LineVariance
) -> Estimate:
    """Return the line with the median slope of `ranking` and median residual 0, with intervals."""
    x, y = sample.x, sample.y
    is_symmetric = isinstance(ranking, _ShiftedRanking)
    slope, limits = ranking.estimate_slope(compute_t_quantile(confidence_level))
    uses_monotonicity_limit = False
    # Scale the limits, not their ranks, which would quickly exceed the range of valid ranks.
    if (ratio := _compute_width_ratio(variance, confidence_level)) != 1:
        limits = slope + ratio * (limits[0] - slope), slope + ratio * (limits[1] - slope)
        if limits[0] <= 0 <= limits[1]:
            t = compute_t_quantile(confidence_level, variance.slope_df)
            low, high = _compute_monotonicity_limits(ranking, t)
            if uses_monotonicity_limit := low * high > 0:
                limits = (low, limits[1]) if slope > 0 else (limits[0], high)
    if math.isinf(slope):
        return Estimate(slope=math.inf, _point=(compute_median(x), m.y), note="it is vertical")
    residuals = (y - m.y) - slope * (x - m.x)
    offset = compute_median(residuals)
    point = m.x, m.y + offset
    slope_test = KendallTest(
        x=np.array(x),
        y=np.array(y),
        ranking_class=type(ranking),
        confidence_level=confidence_level,
        variance=variance,
        slope=slope,
        uses_monotonicity_limit=uses_monotonicity_limit,
    )
    if math.isnan(limits[0]) or math.isclose(*limits, rel_tol=TOLERANCE):
        reason, brief_reason = f"{TOO_FEW_POINTS_NOTE} that differ", ""
        if not math.isnan(limits[0]):
            brief_reason = "too many pairs of points have the same slope"
            method = "deming" if is_symmetric else "y_on_x"
            reason = f"{brief_reason}; for such data use {method}, or try ci_method='bootstrap'"
        return Estimate(
            slope=slope,
            _point=point,
            ci_method=variance.ci_method,
            note=reason,
            _brief_note=brief_reason,
            _slope_test=slope_test,
        )

    residuals -= offset
    # With errors in both variables, x alone would be correlated with the residual.
    positions = x - m.x + (residuals / (2 * slope) if is_symmetric and slope else 0)
    band = compute_rank_band(
        m, point, slope, limits, positions, residuals, confidence_level, variance
    )
    intercept_ci = band.compute_y_limits(0.0)
    if is_symmetric and x.min() >= 0 and -math.inf < limits[0] < limits[1] < math.inf:
        # Passing and Bablok's limits assume positive x; their width tends to 0 if x spans 0.
        low, high = (_round_to_zero(compute_median(y - b * x), m) for b in limits[::-1])
        intercept_ci = low, high
    return Estimate(
        slope=slope,
        _point=point,
        slope_ci=limits,
        intercept_ci=intercept_ci,
        _band_shape=band,
        df=variance.slope_df,
        ci_method=variance.ci_method,
        _slope_test=slope_test,
    )


def _round_to_zero(intercept: float, m: Moments) -> float:
    """Return `intercept`, or 0 if it is within rounding error of 0.

    The test for constant bias checks whether the interval contains 0, so that limit must be exact.
    """
    return 0.0 if abs(intercept) < 1e-14 * (abs(m.y) + m.sy) else intercept
