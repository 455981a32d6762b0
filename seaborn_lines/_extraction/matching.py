"""Matching of user-supplied x and y to the points and groups already plotted on an Axes."""

import contextlib
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from .._axes.artist_queries import PackageArtist
from .._axes.legends import collect_legend_entries, get_applicable_legends, read_legend_entries
from .._estimators.sample import FloatArray, IndexArray, Sample
from .._inputs.columns import to_codes, to_series
from .._inputs.hue import Group
from .._inputs.table import get_column_names
from .._utils.exceptions import LinesError
from .._utils.type_aliases import TableLike
from .deduplication import compute_point_ids
from .extraction import convert_series_to_group, extract_groups
from .point_artists import PointArtist, concatenate_points, find_point_artists
from .series import Series


class GroupMatch(NamedTuple):
    """The plotted groups that may contain the user-supplied points."""

    groups: list[Group]
    group_indices: IndexArray
    """The index into `groups` of each user-supplied point, or −1 if it is in none."""
    has_multiple_groups: bool
    """Whether the Axes has several groups, counting those without user-supplied points."""


def infer_hue_from_legend(
    ax: Axes, grid_legend: Legend | None, data: TableLike | None
) -> tuple[str, list[Hashable]] | None:
    """Return the column of `data` that titles a seaborn legend and its listed levels, or None."""
    if data is None:
        return None
    for legend in get_applicable_legends(ax, grid_legend):
        if (title := legend.get_title().get_text()) and title in get_column_names(data):
            entries = read_legend_entries(legend, include_lines=True)
            levels = {str(level): level for level in to_codes(data[title], title)[1].tolist()}
            is_numeric = to_series(data[title], title).dtype.kind in "iuf"
            is_continuous = is_numeric and len(entries) < len(levels)
            has_colors = len({entry.appearance.color for entry in entries}) > 1
            if has_colors and all(entry.text in levels for entry in entries) and not is_continuous:
                return title, [levels[entry.text] for entry in entries]
    return None


def match_plotted_groups(ax: Axes, grid_legend: Legend | None, xy: FloatArray) -> GroupMatch:
    """Return the groups on `ax`, and the group of each point of `xy`, in axis coordinates."""
    point_artists = find_point_artists(ax)
    candidates = _select_candidate_artists(
        [item for item in point_artists if not _is_ungrouped_package_artist(item)], xy
    )
    all_series: list[Series] = []
    if candidates:
        # An ambiguous figure is not an error here, because the user has specified the columns.
        with contextlib.suppress(LinesError):
            all_series, _ = extract_groups(candidates, collect_legend_entries(ax, grid_legend))
    if not all_series:
        return GroupMatch(groups=[], group_indices=np.full(len(xy), -1), has_multiple_groups=False)
    candidate_artists = {item.artist for item in candidates}
    has_multiple_groups = len(all_series) > 1 or any(
        len(item.xy) > 2
        for item in point_artists
        if item.artist not in candidate_artists and not isinstance(item.artist, PackageArtist)
    )
    plotted_xy = concatenate_points(candidates)
    points = Sample(plotted_xy[:, 0], plotted_xy[:, 1])
    if len(all_series) == 1 and np.array_equal(plotted_xy, xy, equal_nan=True):
        samples = [points]
        group_indices = np.where(np.isfinite(xy).all(axis=1), 0, -1)
    else:
        samples = [points.take_rows(series.rows) for series in all_series]
        group_by_row = np.full(len(plotted_xy), -1)
        for group_index, series in enumerate(all_series):
            group_by_row[series.rows] = group_index
        grouped_rows = np.flatnonzero(group_by_row >= 0)
        match_indices = match_points(xy, plotted_xy[grouped_rows])
        group_indices = np.where(match_indices >= 0, group_by_row[grouped_rows][match_indices], -1)
    groups = [
        convert_series_to_group(series, sample, has_multiple_groups)
        for series, sample in zip(all_series, samples, strict=True)
    ]
    return GroupMatch(
        groups=groups, group_indices=group_indices, has_multiple_groups=has_multiple_groups
    )


def match_points(xy: FloatArray, reference_xy: FloatArray) -> IndexArray:
    """Return the index in `reference_xy` of each point of `xy`, or −1. Ties are paired in order."""
    if not len(reference_xy):
        return np.full(len(xy), -1)
    point_ids = compute_point_ids(np.concatenate([xy, reference_xy]))
    keys, reference_keys = (
        ids * len(point_ids) + _count_prior_occurrences(ids)
        for ids in np.split(point_ids, [len(xy)])
    )
    order = np.argsort(reference_keys)
    indices = order[np.minimum(reference_keys.searchsorted(keys, sorter=order), len(order) - 1)]
    return np.where((reference_keys[indices] == keys) & (point_ids[: len(xy)] > 0), indices, -1)


def _is_ungrouped_package_artist(point_artist: PointArtist) -> bool:
    return isinstance(point_artist.artist, PackageArtist) and point_artist.label is None


def _select_candidate_artists(
    point_artists: list[PointArtist], xy: FloatArray
) -> list[PointArtist]:
    """Return the `point_artists` that may contain `xy`, judged by 3 sampled points of each.

    Extracting every artist would make a loop of calls on one Axes take quadratic time.
    """
    if len(point_artists) <= 3 or not len(xy):
        return point_artists if len(xy) else []
    sampled_xy = np.concatenate([item.xy[[0, len(item.xy) // 2, -1]] for item in point_artists])
    ids = compute_point_ids(np.concatenate([sampled_xy, xy]))
    sampled_ids, point_ids = ids[: len(sampled_xy)], ids[len(sampled_xy) :]
    match_flags = np.isin(sampled_ids, np.append(point_ids, 0)).reshape(-1, 3)
    return [
        item
        for item, is_match in zip(point_artists, match_flags, strict=True)
        if is_match.any() or len(item.xy) > len(xy)
    ]


def _count_prior_occurrences(ids: IndexArray) -> IndexArray:
    """Return, for each element of `ids`, the number of equal elements before it."""
    order, counts = np.argsort(ids, kind="stable"), np.empty(len(ids), np.intp)
    counts[order] = np.arange(len(ids)) - ids[order].searchsorted(ids[order])
    return counts
