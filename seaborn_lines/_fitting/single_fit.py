"""Single-sample fitting: run the estimators that `FitOptions` selects, and build a `Fit`."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from .._estimators import resampling
from .._estimators.correlation import Correlation
from .._estimators.estimate import Estimate
from .._estimators.geometric_mean import SignedByR
from .._estimators.huber import compute_huber_moments
from .._estimators.intervals import apply_ols_sign_significance, build_estimate
from .._estimators.methods import METHODS, Method, get_method
from .._estimators.moments import Moments, compute_coincident_moments, compute_moments
from .._estimators.residuals import project_onto_line
from .._estimators.sample import FloatArray, Sample
from .._estimators.slope_tests import compute_slope_test
from .._estimators.three_lines import XOnY, YOnX
from .._estimators.variance.calendar_years import has_year_x
from .._estimators.variance.selection import FitVariance, LineVariance, estimate_variances
from .._inputs.fit_options import FitOptions
from .._inputs.row_filtering import count_excluded, select_valid_rows
from .._results.fit import Fit
from .._results.line import Line
from .._utils.exceptions import LinesError, TooFewPointsError, format_count, warn

MAX_COPIED_POINTS = 100_000
"""A fit retains its points for a common slope: a copy up to this n, and a reference above it."""
_NOT_CONVERGED_NOTE = "the robust fit did not converge, as when most points lie exactly on one line"


def fit_raw_sample(sample: Sample, options: FitOptions) -> Fit:
    """Return the fit of `sample`, which may contain missing or excluded rows."""
    log_scale = options.log_scale or (False, False)
    is_x_years = infer_year_x([sample], options)
    if (
        not options.columns
        and not (any(log_scale) or options.robust)
        and _select_ci_rule(sample, options, is_x_years) in ("auto", "sandwich", "classical")
        and all(METHODS[name].formula for name in options.methods)
    ):
        # Fast path: the moment and sandwich passes skip missing rows, which avoids a copy.
        try:
            moments = compute_nonrobust_moments(sample, options, sample)
            return fit_prepared_sample(sample, moments, options, sample, is_x_years)
        except FloatingPointError:
            pass
    valid_sample = select_valid_rows(sample, log_scale).apply_log_scale(log_scale)
    return fit_prepared_sample(
        valid_sample,
        compute_nonrobust_moments(valid_sample, options, sample),
        options,
        sample,
        is_x_years,
    )


def compute_residual_endpoints(
    sample: Sample, fit: Fit, method: str
) -> tuple[FloatArray, FloatArray]:
    """Return the projection of each point of `sample` onto `fit[method]`, in data units."""
    line, moments, (x_variable, y_variable) = fit[method], fit._moments, fit._variables
    with np.errstate(all="ignore"):
        sample = sample.apply_log_scale(fit.log_scale)
        error_model = get_method(method, line.standardized).get_error_model(
            sample, moments, line._point, line.slope
        )
        projection = project_onto_line(sample, moments, line._point, line.slope, error_model)
        return x_variable.to_data(projection[0]), y_variable.to_data(projection[1])


def infer_year_x(raw_samples: list[Sample], options: FitOptions) -> bool:
    """Return whether x holds calendar years. An explicit `ci_method` disables the detection."""
    return options.requested_ci_method is None and has_year_x(raw_samples)


def _select_ci_rule(sample: Sample, options: FitOptions, is_x_years: bool) -> str:
    """Return the requested `ci_method`, or else "serial" for a time series and "auto" otherwise."""
    return options.requested_ci_method or (
        "serial" if is_x_years or sample.variables[0].is_date else "auto"
    )


def fit_prepared_sample(
    sample: Sample,
    nonrobust_moments: Moments,
    options: FitOptions,
    raw_sample: Sample,
    is_x_years: bool,
    group: Hashable = None,
    context: str = "",
) -> Fit:
    """Return the fit of `sample`: the valid rows of `raw_sample`, after any log transform.

    `context` is the prefix of warnings.
    """
    methods = [get_method(name, options.standardize) for name in options.methods]
    ci_rule = _select_ci_rule(sample, options, is_x_years)
    excluded_count = count_excluded(raw_sample)
    # Vertical and undefined lines intentionally evaluate to inf and NaN.
    with np.errstate(all="ignore"):
        moments = nonrobust_moments
        sample = _renumber_clusters(sample)
        converged_moments = (
            compute_huber_moments(sample.x, sample.y, moments) if options.robust else moments
        )
        if converged_moments:
            moments = converged_moments
            variance, correlation, estimates = _estimate_lines(
                methods, sample, moments, options, ci_rule
            )
        else:
            moments = moments._replace(r=math.nan)
            variance = estimate_variances(sample, moments, [], "classical", False)[0]
            correlation = Correlation(moments, moments.df)
            estimates = [Estimate(math.nan, note=_NOT_CONVERGED_NOTE)] * len(methods)

    fit = Fit(
        lines=_build_lines(methods, estimates, sample, moments, options),
        n=moments.n,
        n_dropped=len(raw_sample.x) - moments.n - excluded_count,
        n_excluded=excluded_count,
        centroid=moments.centroid,
        group=group,
        log_scale=(sample.variables[0].is_log, sample.variables[1].is_log),
        ci=options.confidence_level,
        _ci_rule=ci_rule,
        _is_x_years=is_x_years,
        _is_robust=options.robust,
        _cluster_count=None if sample.units is None else sample.cluster_count,
        _variables=sample.variables,
        _moments=moments,
        _nonrobust_moments=nonrobust_moments,
        _variance=variance,
        _correlation=correlation,
        _classical_correlation=Correlation(nonrobust_moments, nonrobust_moments.df),
        _sample=_retain_sample(sample, options, ci_rule),
    )
    if not options.common_slope:  # a common slope can define a line that is undefined here
        warn_of_undefined_lines(fit, context)
    return fit


def warn_of_undefined_lines(fit: Fit, context: str) -> None:
    """Emit a warning, prefixed by `context`, for each line of `fit` whose slope is NaN."""
    for line in fit.lines:
        if math.isnan(line.slope):
            warn(f"The {line.method} line is undefined and omitted: {line.note}.", context)


def compute_nonrobust_moments(sample: Sample, options: FitOptions, raw_sample: Sample) -> Moments:
    """Return the moments of `sample`, the valid rows of `raw_sample`, before Huber weighting."""
    _check_variable_scales(sample, options)
    try:
        with np.errstate(all="ignore"):
            return compute_moments(sample.x, sample.y, sample.weights, options.through_origin)
    except TooFewPointsError:
        if options.common_slope and len(sample.x):
            return compute_coincident_moments(
                sample.x, sample.y, sample.weights, options.through_origin
            )
        if not count_excluded(raw_sample):
            raise
        raise TooFewPointsError(
            f"exclude leaves {format_count(len(sample.x), 'point')}, but a line requires two "
            "distinct points. exclude must be True for the rows to omit."
        ) from None


def _retain_sample(sample: Sample, options: FitOptions, ci_rule: str) -> Sample | None:
    """Return the points of `sample` for a pooled sandwich variance, or None if none applies.

    The common slope uses them only in a non-robust regression of independent points.
    """
    if ci_rule not in ("auto", "serial", "sandwich") or options.robust:
        return None
    if sample.units is not None:
        return None
    # Filtered rows are already a copy.
    if sample.source_rows is not None or len(sample.x) > MAX_COPIED_POINTS:
        return Sample(sample.x, sample.y, sample.weights)
    weights = None if sample.weights is None else sample.weights.copy()
    return Sample(sample.x.copy(), sample.y.copy(), weights)


def _check_variable_scales(sample: Sample, options: FitOptions) -> None:
    """Raise if `options` are incompatible with the date or log variables of `sample`."""
    x, y = sample.variables
    if options.through_origin and (x.is_date or y.is_date):
        raise LinesError(
            "through_origin=True requires numeric x and y, because dates have no origin; "
            f"got dates for {'x' if x.is_date else 'y'}."
        )
    for name in options.methods if x.is_log or y.is_log else ():
        if "log_scale" not in METHODS[name].supported_options:
            raise LinesError(
                f"Method {name!r} weights by the untransformed values, so it cannot be fitted on "
                f"logs; got log_scale={(x.is_log, y.is_log)}. Pass log_scale=False, or use deming."
            )


def _renumber_clusters(sample: Sample) -> Sample:
    """Return `sample` with consecutive cluster ids from 0. Raise if there are fewer than 3."""
    if sample.units is None:
        return sample
    is_present = np.bincount(cluster_ids := sample.units.astype(np.intp)) > 0
    if (cluster_count := int(is_present.sum())) < 3:
        raise LinesError(
            f"units must have three or more levels for an interval; got {cluster_count}. "
            "To fit each subject separately, pass the column as hue."
        )
    return sample._replace(units=(is_present.cumsum() - 1)[cluster_ids])


def _estimate_lines(
    methods: list[Method], sample: Sample, moments: Moments, options: FitOptions, ci_rule: str
) -> tuple[FitVariance, Correlation, list[Estimate]]:
    """Return the fit's variance, its correlation and an estimate for each of `methods`."""
    if ci_rule not in ("jackknife", "bootstrap"):
        variance, estimates = _estimate_analytically(methods, sample, moments, options, ci_rule)
        for index, method in enumerate(methods):
            if method.default_ci_method == "jackknife":
                estimates[index] = resampling.compute_jackknife_intervals(
                    method, sample, moments, estimates[index], options.confidence_level
                )
        return variance, build_correlation(moments, variance.y_on_x), estimates

    y_on_x = METHODS["y_on_x"]  # always resampled, because r and p are derived from it
    resampled_methods = methods if y_on_x in methods else [*methods, y_on_x]
    variance, estimates = _estimate_analytically(
        resampled_methods, sample, moments, options, "auto"
    )
    lines = list(zip(resampled_methods, estimates, strict=True))
    if ci_rule == "jackknife":
        estimates = [
            resampling.compute_jackknife_intervals(
                method, sample, moments, estimate, options.confidence_level
            )
            for method, estimate in lines
        ]
    else:
        estimates = resampling.compute_bootstrap_intervals(
            lines,
            sample,
            moments,
            options.confidence_level,
            options.n_boot,
            options.seed,
            options.robust,
        )
    correlation = _derive_resampled_correlation(
        estimates[resampled_methods.index(y_on_x)], moments, options.confidence_level
    )
    return (
        variance,
        correlation or build_correlation(moments, variance.y_on_x),
        estimates[: len(methods)],
    )


def _estimate_analytically(
    methods: list[Method], sample: Sample, moments: Moments, options: FitOptions, ci_rule: str
) -> tuple[FitVariance, list[Estimate]]:
    """Return the fit's variance and an estimate for each of `methods`, without resampling."""
    confidence_level = options.confidence_level
    moment_lines = [
        method.formula and method.formula(sample, moments, confidence_level) for method in methods
    ]
    slopes = [float(line.slope) for line in moment_lines if line]
    ols_slopes = []
    if any(isinstance(line, SignedByR) for line in moment_lines):
        ols_slopes = [float(YOnX(moments).slope), float(XOnY(moments).slope)]
    fit_variance, variance_by_slope = estimate_variances(
        sample, moments, slopes + ols_slopes, ci_rule, options.robust
    )
    estimates = []
    for method, line in zip(methods, moment_lines, strict=True):
        if line:
            variance = variance_by_slope[float(line.slope)]
            if isinstance(line, SignedByR):
                line = apply_ols_sign_significance(
                    line,
                    variance,
                    [variance_by_slope[slope] for slope in ols_slopes],
                    confidence_level,
                )
            estimates.append(
                build_estimate(line, variance, confidence_level, ci_rule == "classical")
            )
        else:
            assert method.fit
            estimates.append(method.fit(sample, moments, confidence_level, ci_rule))
    return fit_variance, estimates


def _derive_resampled_correlation(
    y_on_x: Estimate, moments: Moments, confidence_level: float
) -> Correlation | None:
    """Return r, with its variance scaled to match the t of the resampled `y_on_x` interval.

    Return None for an exact fit, or if the variance factor is not positive and finite.
    """
    if not moments.unexplained_fraction:
        return None
    t = compute_slope_test(y_on_x, moments, confidence_level, 0.0)[0]
    variance_factor = (
        moments.r / moments.se / t if t else y_on_x.slope_se * moments.sx / moments.sy / moments.se
    ) ** 2
    return (
        Correlation(moments, y_on_x.df, float(variance_factor), y_on_x.ci_method)
        if 0 < variance_factor < math.inf
        else None
    )


def build_correlation(moments: Moments, y_on_x: LineVariance) -> Correlation:
    """Return the correlation of `moments`, with the df and variance of the `y_on_x` slope."""
    return Correlation(moments, y_on_x.slope_df, y_on_x.slope_factor, y_on_x.ci_method)


def _build_lines(
    methods: list[Method],
    estimates: list[Estimate],
    sample: Sample,
    moments: Moments,
    options: FitOptions,
) -> tuple[Line, ...]:
    """Return a `Line` for each of `methods`, from the corresponding `estimates`."""
    lines = []
    slopes = {
        name: estimate.slope for name, estimate in zip(options.methods, estimates, strict=True)
    }
    for name, method, estimate in zip(options.methods, methods, estimates, strict=True):
        is_standardized = method is not METHODS[name]
        line = Line(
            method=name,
            _confidence_level=options.confidence_level,
            _moments=moments,
            _variables=sample.variables,
            _is_robust=options.robust,
            _is_weighted=sample.weights is not None,
            _error_ratio=sample.error_ratio if "error_ratio" in method.supported_options else None,
            standardized=is_standardized,
            _coincident_method=find_coincident_method(name, is_standardized, slopes, moments),
            **build_line_fields(estimate, moments),
        )
        lines.append(line)
    return tuple(lines)


def build_line_fields(estimate: Estimate, moments: Moments) -> dict[str, Any]:
    """Return the `Line` keyword arguments from `estimate`, with the intercept added."""
    slope, (x, y) = float(estimate.slope), map(float, estimate._point)
    intercept, (low, high) = y - slope * x, estimate.intercept_ci
    fields = dict(vars(estimate))
    if math.isinf(slope):
        intercept, fields["intercept_se"] = math.nan, math.nan
    elif moments.through_origin and not math.isnan(slope):
        intercept = low = high = 0.0
    elif abs(intercept) <= 1e-15 * abs(y):  # within the rounding error of the subtraction
        intercept = 0.0
    is_exact_fit = not moments.unexplained_fraction
    if is_exact_fit and math.isclose(low, high, abs_tol=1e-14 * abs(y)):
        low = high = intercept
    fields["slope"] = abs(slope) if slope == 0 or math.isinf(slope) else slope
    fields["intercept"], fields["intercept_ci"] = intercept, (float(low), float(high))
    return fields


def find_coincident_method(
    method: str, is_standardized: bool, slopes: dict[str, float], moments: Moments
) -> str | None:
    """Return the OLS method whose line visually coincides with the raw orthogonal line.

    Return None for any other `method`, or if the two OLS lines are within 3° of each other.
    """
    if method != "orthogonal" or is_standardized or not (moments.sx and moments.sy):
        return None
    # Angles in standard units approximate those in display coordinates.
    y_on_x_angle = math.degrees(math.atan(abs(moments.r)))
    angle = math.degrees(math.atan(abs(slopes[method] * (moments.sx / moments.sy))))
    ols_separation = 90 - 2 * y_on_x_angle
    nearest_method = "y_on_x" if angle < 45 else "x_on_y"
    if ols_separation <= 3 or nearest_method not in slopes:
        return None
    nearest_angle = math.degrees(math.atan(abs(slopes[nearest_method] * (moments.sx / moments.sy))))
    return nearest_method if abs(nearest_angle - angle) < min(1.5, ols_separation / 5) else None
