"""Detect autocorrelation and date effects in residuals, and estimate the variance inflation."""

import math
from typing import NamedTuple

import numpy as np

from ..distributions import compute_f_pvalue
from ..moments import Moments
from ..sample import FloatArray, IndexArray, Sample
from .heteroscedasticity import ONE_SIDED_10_PERCENT
from .projection import iterate_centered_blocks

TIME_BLOCK_COUNT = 6
MIN_DATE_COUNT = 12
"""The autocorrelation of a shorter series cannot be detected."""


class SerialDependence(NamedTuple):
    """A partition of a time series into approximately independent clusters."""

    cluster_ids: IndexArray
    """The index of each point's time block or, without autocorrelation, of its date."""
    variance_factor: float | None = None
    """The multiplier of the classical variances. None if the clusters are dates."""


def detect_serial_dependence(
    sample: Sample, m: Moments, residual_weights: FloatArray | float = 1.0
) -> SerialDependence | None:
    """Return the dependence among the y-on-x residuals of `sample`, or None if none is detected."""
    residuals = np.concatenate(
        [m.whitening_matrix[1] @ centered for _, centered in iterate_centered_blocks(sample, m)]
    )
    residuals *= residual_weights
    if (sample.x[1:] > sample.x[:-1]).all():
        date_ids, counts = np.arange(m.n), np.ones(m.n, np.intp)
    else:
        _, date_ids, counts = np.unique(sample.x, return_inverse=True, return_counts=True)

    date_means = np.bincount(date_ids, residuals) / counts
    lag1 = float(date_means[1:] @ date_means[:-1] / (date_means @ date_means))
    n = len(counts)
    # Fitting a line biases the lag-1 autocorrelation by about −2/n.
    if n >= MIN_DATE_COUNT and lag1 + 2 / n > ONE_SIDED_10_PERCENT / math.sqrt(n):
        block_ids = (counts.cumsum() - counts) * TIME_BLOCK_COUNT // m.n
        # Renumber consecutively: a date with many observations can leave a block empty.
        block_ids = np.append(0, np.cumsum(np.diff(block_ids) > 0))
        if block_ids[-1] >= 2:
            factor = _compute_variance_factor(date_means, counts, block_ids, lag1, m)
            return SerialDependence(cluster_ids=block_ids[date_ids], variance_factor=factor)
    if 3 <= n < m.n:
        if _has_date_effect(residuals, date_ids, counts):
            return SerialDependence(cluster_ids=date_ids)
        if sample.units is not None:  # between-subject variance can mask a date effect
            subject_means = np.bincount(sample.units, residuals) / np.bincount(sample.units)
            if _has_date_effect(residuals - subject_means[sample.units], date_ids, counts):
                return SerialDependence(cluster_ids=date_ids)
    return None


def _compute_variance_factor(
    date_means: FloatArray, counts: IndexArray, block_ids: IndexArray, lag1: float, m: Moments
) -> float:
    """Return the larger of the batch-means and AR(1) variance inflation factors, at least 1.

    The arrays have one element per date. A leave-one-block-out estimate is not used, because it
    would treat curvature of the trend as noise in the first and last blocks.
    """
    n = len(date_means)
    residual_variance = m.n / m.df  # the squares of the whitened residuals sum to m.n
    block_sums = np.bincount(block_ids, counts * date_means)
    block_sizes = np.bincount(block_ids, counts)
    block_variance = block_sums**2 @ (1 / block_sizes) / (len(block_sizes) - 2)
    rho = min(max((n * lag1 + 2) / (n - 5), 0), (n - 3) / (n + 3))
    ar1_variance = counts @ date_means**2 / (n - 2) * (1 + rho) / (1 - rho)
    return max(
        1.0, float(block_variance / residual_variance), float(ar1_variance / residual_variance)
    )


def _has_date_effect(residuals: FloatArray, date_ids: IndexArray, counts: IndexArray) -> bool:
    """Return whether `residuals` vary more between dates than within them (lack-of-fit F test)."""
    date_means = np.bincount(date_ids, residuals) / counts
    df_between, df_within = len(counts) - 2, len(residuals) - len(counts)
    ms_between = counts @ date_means**2 / df_between
    ms_within = np.sum((residuals - date_means[date_ids]) ** 2) / df_within
    return compute_f_pvalue(float(ms_between / ms_within), df_between, df_within) < 0.25
