"""Extraction step 3: deduplication of series that repeat or highlight other series' points."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from .._axes.markers import NO_COLOR, MarkerAppearance, decode_color
from .._estimators.sample import FloatArray, IndexArray
from .series import Series, get_first_name

_LARGE_SAMPLE_SIZE = 50_000
"""Above this number of points, a cheap pre-check is run to avoid sorting them all."""
_RELATIVE_TOLERANCE = 2e-7
"""The relative rounding error of coordinates read from log axes or stored as float32."""


def drop_duplicate_series(
    all_series: list[Series], xy: FloatArray, pool: bool = False
) -> list[Series]:
    """Return `all_series` without the copies and highlights of other series' points in `xy`.

    This sets `skip_reason` on each duplicate, and `ambiguity_reason` on each possible duplicate.
    """
    if len({id(series.point_artist) for series in all_series}) < 2:
        return all_series
    should_precheck = len(xy) > _LARGE_SAMPLE_SIZE and len(all_series) <= 100
    if should_precheck and all(_has_unique_point(series, xy) for series in all_series):
        return all_series
    point_ids = compute_point_ids(xy)
    draw_counts = np.bincount(point_ids)
    if draw_counts[1:].max(initial=0) < 2:
        return all_series
    ids_by_series = {}
    for series in all_series:
        ids = np.sort(point_ids[series.rows])
        if ids[-1]:  # a series without a finite point is dropped
            ids_by_series[series] = ids[ids > 0]
    distinct_series = _drop_exact_copies(ids_by_series)
    kept_series = _drop_highlights(distinct_series, ids_by_series, len(draw_counts), pool)
    for series in ids_by_series.keys() - set(kept_series):
        series.skip_reason = "it repeats other points"
    return kept_series


def _has_unique_point(series: Series, xy: FloatArray) -> bool:
    """Return whether one of up to 3 sampled points of `series` occurs only once in `xy`."""
    for x, y in xy[series.rows[:: len(series.rows) // 3 + 1]].tolist():
        x_tolerance = 2 * _RELATIVE_TOLERANCE * abs(x)
        y_tolerance = 2 * _RELATIVE_TOLERANCE * abs(y)
        nearby_rows = np.flatnonzero((xy[:, 0] >= x - x_tolerance) & (xy[:, 0] <= x + x_tolerance))
        if np.count_nonzero(np.abs(xy[nearby_rows, 1] - y) <= y_tolerance) == 1:
            return True
    return False


def compute_point_ids(xy: FloatArray) -> IndexArray:
    """Return an id for each row of `xy`: shared if equal within rounding, and 0 if not finite."""
    import pandas as pd

    is_finite = np.isfinite(xy[:, 0]) & np.isfinite(xy[:, 1])
    point_ids = np.zeros(len(xy), np.intp)
    if is_finite.any():
        x_ids, y_ids = (_compute_value_ids(values[is_finite]) for values in xy.T)
        point_ids[is_finite] = 1 + pd.factorize(x_ids * (y_ids.max() + 1) + y_ids)[0]
    return point_ids


def _compute_value_ids(values: FloatArray) -> IndexArray:
    """Return an id for each of `values`, shared by those that are equal within rounding."""
    import pandas as pd

    size = _LARGE_SAMPLE_SIZE
    if len(values) > size and len(pd.unique(values[:size])) < size / 2:
        inverse, distinct = pd.factorize(values, sort=True)  # faster than np.unique with many ties
    else:
        distinct, inverse = np.unique(values, return_inverse=True)
    tolerance = np.minimum(_RELATIVE_TOLERANCE * np.abs(distinct[1:]), 1e-6 * np.ptp(distinct))
    return np.append(0, np.cumsum(np.diff(distinct) > tolerance, dtype=np.int64))[inverse]


def _drop_exact_copies(ids_by_series: dict[Series, IndexArray]) -> list[Series]:
    """Return the series of `ids_by_series`, keeping one artist for each set of identical points.

    A hue level is preferred, then a filled marker, then the last series drawn.
    """
    copies_by_ids = defaultdict(list)
    for series, ids in ids_by_series.items():
        copies_by_ids[ids.tobytes()].append(series)
    duplicates: set[Series] = set()
    for copies in copies_by_ids.values():
        preferred = max(
            copies[::-1], key=lambda series: (series.is_level, not series.appearance.is_hollow)
        )
        if preferred.name is None:
            preferred.name = get_first_name(copies)
        if not preferred.is_level:
            preferred.ambiguity_reason = max(series.ambiguity_reason for series in copies)
        duplicates.update(
            series for series in copies if series.point_artist is not preferred.point_artist
        )
    return [series for series in ids_by_series if series not in duplicates]


def _drop_highlights(
    all_series: list[Series], ids_by_series: dict[Series, IndexArray], id_count: int, pool: bool
) -> list[Series]:
    """Return `all_series` without those whose points are all also drawn with another appearance.

    Larger series are tested first, so a background layer of all the points is dropped in favour
    of the groups drawn over it.
    """
    kept_series = dict.fromkeys(all_series)

    def count_draws(members: Iterable[Series]) -> IndexArray:
        id_arrays = [np.zeros(1, np.intp), *(ids_by_series[member] for member in members)]
        return np.bincount(np.concatenate(id_arrays), minlength=id_count)

    total_counts = count_draws(all_series)
    kept_point_count = sum(len(ids_by_series[series]) for series in all_series)
    counts_by_appearance: dict[MarkerAppearance, IndexArray] = {}
    for series in sorted(all_series, key=lambda series: -len(ids_by_series[series])):
        point_ids, appearance = ids_by_series[series], series.appearance
        if total_counts[point_ids].min() < 2:
            continue
        ids, series_counts = np.unique(point_ids, return_counts=True)
        if appearance not in counts_by_appearance:
            counts_by_appearance[appearance] = count_draws(
                other for other in kept_series if other.appearance == appearance
            )
        other_counts = total_counts[ids] - counts_by_appearance[appearance][ids]
        if series.is_level:  # other levels of the same artist are different rows, not duplicates
            other_counts -= count_draws(
                other
                for other in kept_series
                if other.point_artist is series.point_artist and other.appearance != appearance
            )[ids]
        duplicates_all_points = (
            2 * len(point_ids) == kept_point_count
            and (total_counts[ids] == 2 * series_counts).all()
        )
        if not duplicates_all_points:
            if (other_counts < series_counts).any():
                continue
            if _may_coincide_by_chance(series, all_series, total_counts, ids, series_counts):
                if series.name is None and not series.is_level:
                    series.ambiguity_reason = (
                        "the points may be duplicates, or discrete data that coincide by chance"
                    )
                continue
            if not pool and _is_over_grey_background(series, kept_series):
                series.ambiguity_reason = (
                    "the points may be a highlight, or the data over a grey background layer"
                )
                continue
        del kept_series[series]
        kept_point_count -= len(point_ids)
        total_counts[ids] -= series_counts
        counts_by_appearance[appearance][ids] -= series_counts
    return list(kept_series)


def _may_coincide_by_chance(
    series: Series,
    all_series: list[Series],
    total_counts: IndexArray,
    ids: IndexArray,
    series_counts: IndexArray,
) -> bool:
    """Return whether ties in discrete data can explain why `series` repeats other points.

    `series` draws each of `ids` `series_counts` times. A marker size or fill that no other series
    has, such as a ring, indicates a deliberate highlight.
    """
    other_counts = total_counts.copy()
    other_counts[ids] -= series_counts
    # The Good-Turing estimate of the probability that a new point repeats an observed one.
    repeat_probability = 1 - np.count_nonzero(other_counts[1:] == 1) / other_counts[1:].sum()
    appearance = series.appearance
    other_styles = {
        (other.appearance.is_hollow, other.appearance.size)
        for other in all_series
        if other.appearance != appearance
    }
    is_plausible = bool(repeat_probability ** series_counts.sum() > 1e-4)
    return is_plausible and (appearance.is_hollow, appearance.size) in other_styles


def _is_over_grey_background(series: Series, all_series: Iterable[Series]) -> bool:
    """Return whether `series` may be one group over all the data in grey, as in small multiples."""
    largest = max(all_series, key=lambda other: (len(other.rows), other is series))
    rgb = decode_color(largest.appearance.color)
    is_grey = (
        largest.appearance.color != NO_COLOR and max(rgb) - min(rgb) < 0.05 and min(rgb) > 0.45
    )
    is_large = len(series.rows) >= max(10, len(largest.rows) / 10)
    return is_grey and largest is not series and is_large and not series.appearance.is_hollow
