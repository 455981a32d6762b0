"""Filtering of excluded, non-finite, zero-weight and, for log fits, non-positive rows."""

import math

import numpy as np

from .._estimators.sample import LogScaleFlags, Sample
from .._utils.exceptions import LinesError, format_count, warn


def select_valid_rows(
    sample: Sample, log_scale: LogScaleFlags = (False, False), context: str = ""
) -> Sample:
    """Return the rows of `sample` that can be fitted with `log_scale`, still in data units.

    Warn about dropped rows with infinite or non-positive values, with `context` as the prefix.
    Excluded rows, missing values and zero weights are dropped silently.
    """
    for is_log, variable in zip(log_scale, sample.variables, strict=True):
        if is_log and variable.is_date:
            raise LinesError(
                f"log_scale does not apply to {variable.name!r}, which contains dates. "
                "Pass log_scale as an (x, y) pair."
            )
    if sample.exclude is not None:
        sample = sample.take_rows(np.flatnonzero(~sample.exclude))._replace(exclude=None)
    columns = list(sample.get_columns().values())
    # A finite Σxy implies that all values are finite, and is faster to compute than a mask.
    if len(columns) == 2 and not any(log_scale) and math.isfinite(np.vdot(sample.x, sample.y)):
        return sample
    is_valid = np.isfinite(sample.x)
    for column in columns[1:]:
        is_valid &= np.isfinite(column)
    if len(nonfinite_rows := np.flatnonzero(~is_valid)):
        has_infinity = np.any([np.isinf(column[nonfinite_rows]) for column in columns], axis=0)
        if infinite_count := int(np.count_nonzero(has_infinity)):
            warn(f"Dropped {format_count(infinite_count, 'row')} with an infinite value.", context)
    finite_count = np.count_nonzero(is_valid)
    for column, is_log in zip((sample.x, sample.y), log_scale, strict=True):
        if is_log:
            is_valid &= column > 0
    if nonpositive_count := int(finite_count - np.count_nonzero(is_valid)):
        warn(
            f"Dropped {format_count(nonpositive_count, 'row')} with a value ≤ 0 from the log fit.",
            context,
        )
    if sample.weights is not None:
        is_valid &= sample.weights > 0
    return sample if is_valid.all() else sample.take_rows(np.flatnonzero(is_valid))


def count_excluded(sample: Sample) -> int:
    """Return the number of excluded rows of `sample` whose x and y are finite."""
    if sample.exclude is None:
        return 0
    # An excluded row with a missing value is not plotted, so it counts as missing.
    return int(np.count_nonzero(sample.exclude & np.isfinite(sample.x) & np.isfinite(sample.y)))
