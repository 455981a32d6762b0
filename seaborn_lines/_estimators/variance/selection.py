"""Select the classical, sandwich or serial variance estimator for each line, and evaluate it.

The sandwich is the HC3 covariance (MacKinnon and White 1985), which sums the squared
leave-one-out changes over points or clusters. Its degrees of freedom are Satterthwaite's.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import isnan, nan
from typing import NamedTuple

from .. import huber
from ..moments import Moments
from ..sample import FloatPair, Sample
from .autocorrelation import SerialDependence, detect_serial_dependence
from .heteroscedasticity import select_heteroscedastic_slopes
from .sandwich import ChangeSums, sum_leave_one_out_changes


class LineVariance(NamedTuple):
    """The variances of a line's slope and height at the centroid, over the classical ones."""

    slope_factor: float
    slope_df: float
    height_factor: float
    height_df: float
    covariance: float = 0.0
    ci_method: str = "classical"
    no_sandwich_reason: str = ""

    @classmethod
    def from_factor(cls, factor: float, df: float, ci_method: str = "classical") -> "LineVariance":
        """Return a variance whose slope and height have the same `factor` and `df`."""
        return cls(
            slope_factor=factor,
            slope_df=df,
            height_factor=factor,
            height_df=df,
            ci_method=ci_method,
        )


class FitVariance(NamedTuple):
    """The variances that all lines of a fit share."""

    y_on_x: LineVariance
    """Determines the interval and p-value of r, even if the y_on_x line was not requested."""
    centroid: tuple[FloatPair, FloatPair]
    """The covariance matrix of the centroid, in whitened coordinates."""
    centroid_df: float


class _SandwichPlan(NamedTuple):
    """The slopes that get a sandwich variance, and the settings of that estimator."""

    slopes: list[float]
    samples: list[Sample]
    """One copy of the sample for each clustering."""
    max_df: float
    min_factor: float
    ci_method: str


def estimate_variances(
    sample: Sample, m: Moments, slopes: Sequence[float], ci_rule: str, robust: bool
) -> tuple[FitVariance, dict[float, LineVariance]]:
    """Return the variance of the fit, and a mapping from each of `slopes` to its line's variance.

    `ci_rule` must not be a resampling method.
    """
    slope_factor, height_factor = 1.0, 1.0
    if robust and m.unexplained_fraction:
        points = m.whiten_points(sample.x, sample.y)
        slope_factor, height_factor = huber.compute_huber_variance_factors(points)
    classical = LineVariance(
        slope_factor=slope_factor, slope_df=m.df, height_factor=height_factor, height_df=m.df
    )
    variance_by_slope: dict[float, LineVariance] = defaultdict(lambda: classical)
    if ci_rule == "classical" or not (m.unexplained_fraction and m.df):
        return _build_isotropic_variance(classical), variance_by_slope

    dependence = None
    if ci_rule == "serial":
        weights = (
            huber.compute_huber_weights(m.whiten_points(sample.x, sample.y)) if robust else 1.0
        )
        dependence = detect_serial_dependence(sample, m, weights)
    has_clusters = sample.units is not None
    is_unweighted = sample.weights is None and not robust
    if dependence and dependence.variance_factor and is_unweighted and not has_clusters:
        df = int(dependence.cluster_ids.max()) - 1  # the block count minus 2 line parameters
        serial = LineVariance.from_factor(dependence.variance_factor, df, "serial")
        return _build_isotropic_variance(serial), defaultdict(lambda: serial)

    ols_slope = float(m.r * m.sy / m.sx)
    unique_slopes = [slope for slope in dict.fromkeys([ols_slope, *slopes]) if not isnan(slope)]
    plan = _build_sandwich_plan(sample, m, unique_slopes, ci_rule, robust, dependence)
    # With weights, the centroid's covariance comes from the sums even if every line is classical.
    if not plan.slopes and sample.weights is None:
        return _build_isotropic_variance(classical), variance_by_slope
    sums, covariance = sum_leave_one_out_changes(
        plan.samples, m, plan.slopes or [ols_slope], robust
    )
    for i, slope in enumerate(plan.slopes):
        variance_by_slope[slope] = _compute_sandwich(sums[i], m, plan, classical, has_clusters)
    (uu, uv), (_, vv) = covariance.tolist()
    fit_variance = FitVariance(
        y_on_x=variance_by_slope[ols_slope], centroid=((uu, uv), (uv, vv)), centroid_df=plan.max_df
    )
    return fit_variance, variance_by_slope


def _build_isotropic_variance(y_on_x: LineVariance) -> FitVariance:
    """Return a `FitVariance` whose centroid has the height variance of `y_on_x` on both axes."""
    factor = y_on_x.height_factor
    return FitVariance(
        y_on_x=y_on_x, centroid=((factor, 0.0), (0.0, factor)), centroid_df=y_on_x.height_df
    )


def _build_sandwich_plan(
    sample: Sample,
    m: Moments,
    slopes: list[float],
    ci_rule: str,
    robust: bool,
    dependence: SerialDependence | None,
) -> _SandwichPlan:
    """Return the subset of `slopes` that needs a sandwich, with its clusterings and bounds."""
    has_clusters = sample.units is not None
    max_df = min(m.df, sample.cluster_count - 1)
    samples, min_factor = [sample], 0.0
    if dependence:
        time_clustered = sample._replace(units=dependence.cluster_ids)
        max_df = min(max_df, time_clustered.cluster_count - 2)  # the line has 2 parameters
        if has_clusters:  # no lower bound: repeated measures can have less than classical variance
            samples = [sample, time_clustered]
        else:
            samples, min_factor = [time_clustered], 1.0
    elif not (ci_rule == "sandwich" or has_clusters or robust):
        slopes = select_heteroscedastic_slopes(sample, m, slopes)
        # Otherwise high-leverage points with small residuals by chance would narrow the interval.
        min_factor = 1.0
    return _SandwichPlan(
        slopes=slopes,
        samples=samples,
        max_df=max_df,
        min_factor=min_factor,
        ci_method="serial" if dependence else "sandwich",
    )


def _compute_sandwich(
    sums: ChangeSums, m: Moments, plan: _SandwichPlan, classical: LineVariance, has_clusters: bool
) -> LineVariance:
    """Return the sandwich variance from `sums` or, if degenerate, a fallback with a reason."""
    if not sums.min_leverage_complement > 1e-10:
        reason = f"one {'unit' if has_clusters else 'point'} alone fixes the slope"
    elif not sums.bb > 1e-12:
        reason = "the points that fix the slope lie exactly on the line"
    else:
        return LineVariance(
            slope_factor=max(m.df * sums.bb, plan.min_factor),
            slope_df=compute_satterthwaite_df(sums.bb, sums.b4, plan.max_df),
            height_factor=max(m.df * sums.hh, plan.min_factor),
            height_df=compute_satterthwaite_df(sums.hh, sums.h4, plan.max_df),
            covariance=m.df * sums.hb,
            ci_method=plan.ci_method,
        )
    # With clusters, the classical interval would wrongly treat every point as independent.
    fallback = LineVariance.from_factor(nan, m.df, "sandwich") if has_clusters else classical
    return fallback._replace(no_sandwich_reason=reason)


def compute_satterthwaite_df(total: float, sum_of_squares: float, max_df: float) -> float:
    """Return the df of a variance from its terms' `total` and `sum_of_squares`, up to `max_df`."""
    return min(2 * total * total / sum_of_squares, max_df) if sum_of_squares else max_df
