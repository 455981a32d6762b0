"""Jackknife and percentile bootstrap intervals for any method, with resampling by cluster."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._utils.exceptions import TooFewPointsError
from .._utils.progress import track_progress
from .._utils.type_aliases import Seed
from .band import Band
from .distributions import compute_t_quantile
from .estimate import NO_INTERVAL, TOO_FEW_POINTS_NOTE, Estimate
from .huber import compute_huber_moments
from .methods import Method
from .moments import (
    BLOCK_SIZE,
    Moments,
    compute_moment_terms,
    compute_moments,
    compute_moments_from_sums,
)
from .residuals import project_onto_line
from .sample import FloatArray, FloatPair, Sample

MAX_BATCH_ELEMENTS = 2**16
"""The size of a batch of resample counts. It bounds memory use and fits in the CPU cache."""
MAX_EXACT_JACKKNIFE_SIZE = 500
"""Above this cluster count, iterative methods use a linear-time approximation to the jackknife."""

ResampledLines = FloatArray
"""Rows of x, y and slope, with one column per resample."""


def compute_jackknife_intervals(
    method: Method, sample: Sample, moments: Moments, line: Estimate, confidence_level: float
) -> Estimate:
    """Return `line` with Linnet's t intervals, from the leave-one-out intercepts and slopes."""
    line = replace(line, ci_method="jackknife")
    if moments.df < 1 or math.isnan(line.slope):
        return _clear_intervals(line, TOO_FEW_POINTS_NOTE)
    x, y, slopes = fit_leave_one_out_lines(method, sample, moments, line)
    # x on y, and any vertical line, are jackknifed as dx/dy.
    is_swapped = method.predictor == "y" or math.isinf(line.slope)
    slope, point, scale = np.float64(line.slope), line._point, moments.scale
    if is_swapped:
        x, y, slopes, slope, point, scale = y, x, 1 / slopes, 1 / slope, point[::-1], scale[::-1]
    heights = (y - point[1] + slopes * (point[0] - x)) / scale[1]
    (height_variance, covariance), (_, slope_variance) = (len(slopes) - 1) * np.cov(
        heights, (slopes - slope) * (scale[0] / scale[1]), bias=True
    )
    if not math.isfinite(height_variance + slope_variance):
        return _clear_intervals(line, "it is undefined without one of the points")

    shift = -covariance / slope_variance if slope_variance and moments.unexplained_fraction else 0.0
    center = point[0] + shift * scale[0], point[1] + slope * shift * scale[0]
    center_se = scale[1] * math.sqrt(max(height_variance + shift * covariance, 0))
    df = min(moments.df, len(slopes) - 1)
    slope_se = scale[1] / scale[0] * math.sqrt(slope_variance)
    t = compute_t_quantile(confidence_level, df)
    slope_limits = slope - t * slope_se, slope + t * slope_se
    band = Band.from_slope_limits(center, scale, slope_limits, t * center_se)
    intercept_se = math.hypot(center_se, center[0] * slope_se)
    if is_swapped:
        band, slope_limits = band.swap_axes(), (1 / slope_limits[1], 1 / slope_limits[0])
        intercept_se = math.hypot(center_se, center[1] / slope * slope_se) / abs(slope)
        slope_se = slope_se / slope / slope
    return _replace_intervals(line, slope_limits, band, slope_se, intercept_se, df)


def compute_bootstrap_intervals(
    lines: list[tuple[Method, Estimate]],
    sample: Sample,
    moments: Moments,
    confidence_level: float,
    n_boot: int,
    seed: Seed,
    robust: bool,
) -> list[Estimate]:
    """Return `lines` with percentile intervals, all from the same `n_boot` resamples."""
    lines = [(method, replace(line, ci_method="bootstrap")) for method, line in lines]
    if moments.df < 1:
        return [_clear_intervals(line, TOO_FEW_POINTS_NOTE) for _, line in lines]
    terms = sample.sum_by_cluster(compute_moment_terms(sample.x, sample.y, sample.weights, moments))
    sums = []
    refits_by_line: list[list[ResampledLines]] = [[] for _ in lines]
    for counts in _generate_resample_counts(sample, n_boot, seed):
        sums.append(counts @ terms.T)
        for (method, line), refits in zip(lines, refits_by_line, strict=True):
            if robust or not method.formula:
                refits.append(_refit_resamples(method, sample, moments, line, counts, robust))
    batch_moments = compute_moments_from_sums(np.concatenate(sums).T, moments)
    return [
        _compute_percentile_intervals(
            method,
            moments,
            line,
            np.hstack(refits or [_fit_from_moments(method, sample, batch_moments)]),
            confidence_level,
        )
        for (method, line), refits in zip(lines, refits_by_line, strict=True)
    ]


def fit_leave_one_out_lines(
    method: Method, sample: Sample, moments: Moments, line: Estimate
) -> ResampledLines:
    """Return `line` refitted with each cluster of `sample` omitted in turn."""
    cluster_count = sample.cluster_count
    if method.formula:
        terms = compute_moment_terms(sample.x, sample.y, sample.weights, moments)
        terms = sample.sum_by_cluster(terms)
        totals = terms.sum(axis=1, keepdims=True)
        batches = (
            compute_moments_from_sums(totals - terms[:, start : start + BLOCK_SIZE], moments)
            for start in range(0, cluster_count, BLOCK_SIZE)
        )
        return np.hstack([_fit_from_moments(method, sample, batch) for batch in batches])

    lines, refit_indices = np.empty((3, cluster_count)), np.arange(cluster_count)
    if cluster_count > MAX_EXACT_JACKKNIFE_SIZE and "jackknife" in method.supported_options:
        # One Newton step is accurate except for the most influential clusters, which are refitted.
        lines, displacements = _approximate_leave_one_out_lines(method, sample, moments, line)
        refit_indices = np.argsort(-displacements)[: MAX_EXACT_JACKKNIFE_SIZE**2 // cluster_count]
    batch_count = len(refit_indices) * moments.n // MAX_BATCH_ELEMENTS + 1
    for indices in track_progress(np.array_split(refit_indices, batch_count), "Jackknife"):
        counts = (np.arange(cluster_count) != indices[:, None]).astype(float)
        lines[:, indices] = _refit_resamples(method, sample, moments, line, counts)
    return lines


def _generate_resample_counts(sample: Sample, n_boot: int, seed: Seed) -> Iterator[FloatArray]:
    """Yield batches of resamples. Each row has the number of draws of every cluster."""
    rng, n = np.random.default_rng(seed), sample.cluster_count
    max_batch_size = MAX_BATCH_ELEMENTS // len(sample.x) or 1
    for start in track_progress(range(0, n_boot, max_batch_size), "Bootstrap"):
        batch_size = min(max_batch_size, n_boot - start)
        draws = rng.integers(n, size=(batch_size, n))
        draws += n * np.arange(batch_size)[:, None]
        counts = np.bincount(draws.ravel(), minlength=batch_size * n)
        yield counts.reshape(batch_size, n).astype(float)


def _fit_from_moments(method: Method, sample: Sample, moments: Moments) -> ResampledLines:
    """Return the lines of the closed-form `method` for the (possibly batched) `moments`."""
    assert method.formula
    return np.array([moments.x, moments.y, method.formula(sample, moments, math.nan).slope])


def _refit_resamples(
    method: Method,
    sample: Sample,
    moments: Moments,
    line: Estimate,
    counts: FloatArray,
    robust: bool = False,
) -> ResampledLines:
    """Return one line for each row of cluster `counts`, with NaN where the fit fails."""
    counts = counts if sample.units is None else counts[:, sample.units]
    if method.refit:
        return np.array(method.refit(sample, moments, counts, line))
    lines = np.full((3, len(counts)), np.nan)
    for index, point_counts in enumerate(counts):
        resample = sample.take_rows(np.repeat(np.arange(moments.n), point_counts.astype(int)))
        x, y = resample.x, resample.y
        try:
            resample_moments = compute_moments(x, y, resample.weights, moments.through_origin)
        except TooFewPointsError:
            continue
        if method.fit:
            # A confidence level of NaN skips the computation of intervals.
            refit = method.fit(resample, resample_moments, math.nan, "classical")
            lines[:, index] = *refit._point, refit.slope
        elif not robust:
            lines[:, index] = _fit_from_moments(method, resample, resample_moments)
        elif robust_moments := compute_huber_moments(x, y, resample_moments):
            lines[:, index] = _fit_from_moments(method, resample, robust_moments)
    return lines


def _approximate_leave_one_out_lines(
    method: Method, sample: Sample, moments: Moments, line: Estimate
) -> tuple[ResampledLines, FloatArray]:
    """Return each leave-one-out line after one Newton step, and its displacement from `line`.

    An iterative method solves Σ w·e = 0 and Σ w·e·(fitted x) = 0, for weighted residuals w·e.
    """
    (x_scale, y_scale), (x, y) = moments.scale, line._point

    def compute_scores(height_delta: float, slope_delta: float) -> FloatArray:
        point = x, y + height_delta * y_scale
        slope = line.slope + slope_delta * y_scale / x_scale
        error_model = method.get_error_model(sample, moments, point, slope)
        fitted_x, _, e, w = project_onto_line(sample, moments, point, slope, error_model)
        weighted_residuals = e * w
        return sample.sum_by_cluster(
            np.array([weighted_residuals, weighted_residuals * (fitted_x - x) / x_scale])
        )

    # [[a, b], [c, d]] is the leave-one-out Jacobian, from forward differences.
    step, scores = 1e-7, compute_scores(0, 0)
    (a, c), (b, d) = (
        (difference.sum(axis=1, keepdims=True) - difference) / step
        for difference in (compute_scores(step, 0) - scores, compute_scores(0, step) - scores)
    )
    if moments.through_origin:
        height_deltas, slope_deltas = np.zeros(scores.shape[1]), scores[1] / d
    else:
        numerators = np.array([d * scores[0] - b * scores[1], a * scores[1] - c * scores[0]])
        height_deltas, slope_deltas = numerators / (a * d - b * c)
    heights, slopes = y + height_deltas * y_scale, line.slope + slope_deltas * y_scale / x_scale
    lines = np.array([np.full(len(heights), x), heights, slopes])
    return lines, np.hypot(height_deltas, slope_deltas)


def _compute_percentile_intervals(
    method: Method,
    moments: Moments,
    line: Estimate,
    refits: ResampledLines,
    confidence_level: float,
) -> Estimate:
    """Return `line` with percentile intervals from `refits`.

    The percentiles are of angles and perpendicular offsets, which are stable for steep lines.
    """
    x, y, slopes = refits[:, ~np.isnan(refits[2])]
    if math.isnan(line.slope):
        return line
    if len(slopes) < 0.9 * refits.shape[1]:
        return _clear_intervals(line, "it is undefined in too many resamples")
    (x_scale, y_scale), (x0, y0) = moments.scale, line._point
    reference_angle = {
        "x": 0.0,
        "y": math.pi / 2,
        None: math.atan(line.slope * x_scale / y_scale),
    }[method.interval_axis]
    angles = np.arctan(np.append(slopes, line.slope) * (x_scale / y_scale))
    angles -= math.pi * np.round((angles - reference_angle) / math.pi)
    angles, angle = angles[:-1], angles[-1]

    # The perpendicular offset of each refit from (x0, y0), and its derivative along the line.
    offsets = (y - y0) / y_scale * np.cos(angles) - (x - x0) / x_scale * np.sin(angles)
    derivatives = np.sin(angles - angle)
    deviations, shift = derivatives - derivatives.mean(), 0.0
    if moments.unexplained_fraction and deviations.any():
        shift = -(deviations @ offsets) / (deviations @ deviations)
    ranks = np.array([100 - confidence_level, 100 + confidence_level]) / 200 * (len(angles) - 1)
    (low, high), (low_offset, high_offset) = (
        np.interp(ranks, np.arange(len(values)), np.sort(values))
        for values in (angles, offsets + shift * derivatives)
    )
    low, high = min(low, angle), max(high, angle)
    if high - low < 1e-9 and moments.unexplained_fraction > 1e-12:
        return _clear_intervals(line, "too many resamples give the same slope")

    band = Band(
        center=(x0 + x_scale * shift * math.cos(angle), y0 + y_scale * shift * math.sin(angle)),
        scale=moments.scale,
        low_direction=(math.cos(low), math.sin(low)),
        high_direction=(math.cos(high), math.sin(high)),
        c=((high_offset - low_offset) / 2 * math.cos((high - low) / 2)) ** 2,
    )
    slope_limits = y_scale / x_scale * math.tan(low), y_scale / x_scale * math.tan(high)
    slope_se = y_scale / x_scale * np.std(slopes * (x_scale / y_scale), ddof=1)
    intercept_se = y_scale * np.std((y - slopes * x) / y_scale, ddof=1)
    return _replace_intervals(line, slope_limits, band, slope_se, intercept_se, math.inf)


def _replace_intervals(
    line: Estimate,
    slope_limits: FloatPair,
    band: Band | None,
    slope_se: float,
    intercept_se: float,
    df: float,
) -> Estimate:
    """Return `line` with these intervals and standard errors, and no notes or slope test."""
    return replace(
        line,
        slope_ci=(float(slope_limits[0]), float(slope_limits[1])),
        _abs_slope_ci=None,
        intercept_ci=band.compute_y_limits(0.0) if band else NO_INTERVAL,
        slope_se=float(slope_se),
        intercept_se=float(intercept_se),
        _band_shape=band,
        df=df,
        note="",
        _brief_note="",
        _slope_test=None,
    )


def _clear_intervals(line: Estimate, reason: str) -> Estimate:
    """Return `line` with no intervals and `reason` as its note; unchanged if it is undefined."""
    cleared = _replace_intervals(line, NO_INTERVAL, None, math.nan, math.nan, math.inf)
    return line if math.isnan(line.slope) else replace(cleared, note=reason)
