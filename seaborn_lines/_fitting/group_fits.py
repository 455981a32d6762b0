"""Grouped fits: one `Fit` per hue level, optionally constrained to a common slope."""

import math
import uuid
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._estimators.comparison.common_slope import compute_pooled_moments
from .._estimators.correlation import Correlation
from .._estimators.moments import Moments
from .._estimators.sample import LogScaleFlags, Sample
from .._inputs import hue
from .._inputs.fit_options import FitOptions
from .._inputs.row_filtering import count_excluded, select_valid_rows
from .._inputs.table import Table
from .._results.fit import Fit
from .._utils.exceptions import LinesError, TooFewPointsError, prefix_context, warn
from .._utils.progress import track_progress
from .single_fit import (
    build_correlation,
    build_line_fields,
    compute_nonrobust_moments,
    find_coincident_method,
    fit_prepared_sample,
    infer_year_x,
    warn_of_undefined_lines,
)
from .slope_comparison import fit_parallel_lines

MAX_SD_RATIO = 3
"""Above this ratio of SDs, the raw orthogonal line nearly coincides with an OLS line."""


class PreparedGroup(NamedTuple):
    """A group with its valid rows selected and its non-robust moments computed."""

    group: hue.Group
    usable_sample: Sample
    """The valid rows, in data units."""
    transformed_sample: Sample
    """The valid rows, after any log transform."""
    moments: Moments | None
    """None if the group has too few points for a line."""


def fit_by_hue(sample: Sample, table: Table, options: FitOptions) -> list[Fit]:
    """Return a fit for each level of `table`'s hue column that has enough points."""
    column, hue_name = table.columns["hue"], table.get_column_name("hue")
    hue.check_hue_order(column, hue_name, options.hue_order)
    groups = hue.split_by_hue(sample, column, hue_name, options.hue_order)
    ungrouped_count = len(sample.x) - sum(len(group.sample.x) for group in groups)
    prepared_groups = prepare_groups(groups, options, options.log_scale or (False, False))
    if not (fits := [fit for fit in fit_groups(prepared_groups, ungrouped_count, options) if fit]):
        raise LinesError(f"hue={hue_name!r} must have a level with two distinct points; got none.")
    check_common_slope(options, len(fits))
    return fits


def prepare_groups(
    groups: list[hue.Group], options: FitOptions, log_scale: LogScaleFlags, panel_context: str = ""
) -> list[PreparedGroup]:
    """Return `groups` with their moments, and warn about each that has too few points."""
    prepared_groups, failures = [], []
    for group in groups:
        context = format_group_context(group.name, panel_context)
        usable_sample = select_valid_rows(group.sample, log_scale, context)
        transformed_sample, moments = usable_sample.apply_log_scale(log_scale), None
        try:
            moments = compute_nonrobust_moments(transformed_sample, options, group.sample)
        except TooFewPointsError as error:
            failures.append((group, context, error))
        except LinesError as error:
            raise LinesError(prefix_context(str(error), context)) from None
        prepared_groups.append(PreparedGroup(group, usable_sample, transformed_sample, moments))
    for group, context, reason in failures:
        excluded_count = count_excluded(group.sample)
        if excluded_count and len(failures) == len(groups) and not panel_context:
            raise reason  # no group has a line, typically because exclude is inverted
        # An unnamed, fully excluded series, such as upper limits, is not a group: do not warn.
        if (
            group.name is not None
            or not excluded_count
            or excluded_count < len(group.sample.x)
            or len(groups) == 1
        ):
            warn(f"No lines were fitted. {reason}", context)
    return prepared_groups


def can_auto_standardize(options: FitOptions) -> bool:
    """Return whether `options` let a plot decide to standardize the orthogonal line.

    The standardized line equals the geometric mean, so it is never selected alongside that method.
    """
    methods = options.methods
    return (
        options.standardize is None and "orthogonal" in methods and "geometric_mean" not in methods
    )


def has_large_sd_ratio(group_moments: list[Moments]) -> bool:
    """Return whether the pooled within-group SDs of x and y differ by over `MAX_SD_RATIO`."""
    smaller_sd, larger_sd = sorted(
        math.hypot(*(getattr(m, sd_field) * math.sqrt(m.total_weight) for m in group_moments))
        for sd_field in ("sx", "sy")
    )
    # The tolerance keeps rounding error from pushing an exact MAX_SD_RATIO over the threshold.
    return 0 < MAX_SD_RATIO * smaller_sd < larger_sd * (1 - 1e-12)


def fit_groups(
    groups: list[PreparedGroup], ungrouped_count: int, options: FitOptions, panel_context: str = ""
) -> list[Fit | None]:
    """Return a fit for each of `groups`, or None for a group that has too few points.

    `ungrouped_count` is the number of input rows that belong to no group.
    """
    fits: list[Fit | None] = []
    excluded_count = 0
    is_x_years = infer_year_x([prepared.group.sample for prepared in groups], options)
    for prepared in track_progress(groups, "Groups") if len(groups) > 20 else groups:
        group, sample, moments = prepared.group, prepared.transformed_sample, prepared.moments
        context = format_group_context(group.name, panel_context)
        if moments is None:
            fits.append(None)
            # If exclusion left too few points, the remaining points count as excluded too.
            if group_excluded_count := count_excluded(group.sample):
                group_excluded_count += len(sample.x)
            ungrouped_count += len(group.sample.x) - group_excluded_count
            excluded_count += group_excluded_count
            continue
        try:
            fits.append(
                fit_prepared_sample(
                    sample, moments, options, group.sample, is_x_years, group.name, context
                )
            )
        except LinesError as error:
            raise LinesError(prefix_context(str(error), context)) from None
    if _has_shared_cluster_ids([prepared.usable_sample for prepared in groups]):
        fits = [fit and replace(fit, _has_shared_clusters=True) for fit in fits]
    if options.common_slope:
        parallel_fits = iter(_apply_common_slope([fit for fit in fits if fit], panel_context))
        fits = [fit and next(parallel_fits) for fit in fits]
    if ungrouped_count or excluded_count:
        row_counts, batch_id = (ungrouped_count, excluded_count), uuid.uuid4()
        fits = [
            fit and replace(fit, _unassigned_row_counts=row_counts, _batch_id=batch_id)
            for fit in fits
        ]
    return fits


def _has_shared_cluster_ids(samples: list[Sample]) -> bool:
    """Return whether any cluster id occurs in more than one of `samples`."""
    if len(samples) < 2 or samples[0].units is None:
        return False
    cluster_ids = np.concatenate([np.unique(sample.units) for sample in samples])
    return len(np.unique(cluster_ids)) < len(cluster_ids)


def check_common_slope(options: FitOptions, max_group_count: int) -> None:
    """Raise if `options.common_slope` is set and no panel has two groups."""
    if options.common_slope and max_group_count < 2:
        raise LinesError(
            "common_slope=True requires two or more groups in one call; "
            f"got {max_group_count}. Pass hue=."
        )


def format_group_context(group_name: Hashable, panel_context: str) -> str:
    """Return the message prefix for a group, such as "group 'a' of <panel_context>"."""
    return " of ".join(
        filter(None, ("" if group_name is None else f"group {group_name!r}", panel_context))
    )


def _apply_common_slope(fits: list[Fit], panel_context: str) -> list[Fit]:
    """Return `fits` with a common slope for each method, and the within-group r and p."""
    if len(fits) < 2:  # a facet may have only one of the groups
        for fit in fits:
            warn_of_undefined_lines(fit, format_group_context(fit.group, panel_context))
        return fits
    with np.errstate(all="ignore"):
        models = {method: fit_parallel_lines(fits, method) for method in fits[0]}
        y_on_x = models.get("y_on_x") or fit_parallel_lines(fits, "y_on_x")
        correlation = build_correlation(y_on_x.moments, y_on_x.variance)
        nonrobust_moments = compute_pooled_moments([fit._nonrobust_moments for fit in fits])
        slopes = {method: model.line.slope for method, model in models.items()}
        parallel_fits = []
        for index, fit in enumerate(fits):
            lines = []
            for line in fit.lines:
                estimate = models[line.method].build_group_estimate(index)
                lines.append(
                    replace(
                        line,
                        **build_line_fields(estimate, fit._moments),
                        _coincident_method=find_coincident_method(
                            line.method, line.standardized, slopes, y_on_x.moments
                        ),
                        _separate_line=line,
                    )
                )
            classical_correlation = Correlation(nonrobust_moments, nonrobust_moments.df)
            parallel_fits.append(
                replace(
                    fit,
                    lines=tuple(lines),
                    _correlation=correlation,
                    _classical_correlation=classical_correlation,
                    _has_common_slope=True,
                )
            )
    warn_of_undefined_lines(parallel_fits[0], panel_context)
    return parallel_fits
