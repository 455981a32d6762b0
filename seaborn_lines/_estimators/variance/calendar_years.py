"""Detect an x that holds calendar years, for which the default interval is "serial"."""

import math

import numpy as np

from ..sample import FloatArray, Sample
from .autocorrelation import MIN_DATE_COUNT

MIN_YEAR, MAX_YEAR = 1700, 2200
MAX_MEDIAN_STEP = 10
STEP_TOLERANCE = 0.15
"""Relative to the median step. It admits decimal years computed from months of unequal length."""
MIN_REGULAR_STEP_FRACTION = 0.6
PROBE_ROW_COUNT = 32


def has_year_x(samples: list[Sample]) -> bool:
    """Return whether x holds calendar years in `samples`, which are unfiltered and in data units.

    One result applies to all the groups, as it does for dates, so a short group has the same
    rule as a long one.
    """
    if not samples or not all(map(_may_be_years, samples)):
        return False
    fitted_x = [_select_fitted_x(sample) for sample in samples]
    if not all(map(_is_in_year_range, fitted_x)):
        return False
    # Dropped rows can make regular years irregular, and so can pooling groups with offset dates.
    candidates = list(fitted_x)
    if len(samples) > 1:
        candidates.append(np.concatenate(fitted_x))
    if any(len(x) < len(sample.x) for x, sample in zip(fitted_x, samples, strict=True)):
        all_x = np.concatenate([sample.x for sample in samples])
        candidates.append(all_x[(all_x >= MIN_YEAR) & (all_x <= MAX_YEAR)])
    return any(map(_has_regular_steps, candidates))


def _may_be_years(sample: Sample) -> bool:
    """Return whether the first `PROBE_ROW_COUNT` x could be years: a constant-time pre-check."""
    if sample.variables[0].is_date:
        return False
    for index in range(min(len(sample.x), PROBE_ROW_COUNT)):
        x = sample.x[index]
        if MIN_YEAR <= x <= MAX_YEAR or (sample.exclude is not None and sample.exclude[index]):
            continue
        if math.isfinite(x) and math.isfinite(sample.y[index]):
            return False
    return True


def _select_fitted_x(sample: Sample) -> FloatArray:
    is_fitted = np.isfinite(sample.x) & np.isfinite(sample.y)
    if sample.exclude is not None:
        is_fitted &= ~sample.exclude
    return sample.x if is_fitted.all() else sample.x[is_fitted]


def _is_in_year_range(x: FloatArray) -> bool:
    return not len(x) or bool(x.min() >= MIN_YEAR and x.max() <= MAX_YEAR)


def _has_regular_steps(x: FloatArray) -> bool:
    steps = np.diff(np.unique(x))
    if len(steps) + 1 < MIN_DATE_COUNT:
        return False
    median_step = np.median(steps)
    is_regular = np.abs(steps - median_step) <= STEP_TOLERANCE * median_step
    return bool(median_step <= MAX_MEDIAN_STEP and is_regular.mean() >= MIN_REGULAR_STEP_FRACTION)
