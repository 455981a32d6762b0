"""Extraction step 6: removal of summary markers, such as means, medians and rug plots."""

import itertools
import re
from collections import Counter

import numpy as np

from .._axes.markers import MarkerAppearance
from .._estimators.sample import FloatArray
from .series import Series

_SUMMARY_LABEL_PATTERN = re.compile(
    r"(?i)\b(mean|median|average|bin|binned|centroid|excluded|outlier)s?\b"
)


def drop_summary_markers(groups: list[Series], xy: FloatArray) -> list[Series]:
    """Return `groups` without definite summary markers, and flag possible ones as ambiguous."""
    if not all(rug_flags := [_is_rug(group, xy) for group in groups]):
        for group in itertools.compress(groups, rug_flags):
            group.skip_reason = "it is a rug"
        groups = [group for group in groups if not group.skip_reason]
    # The style with the most points is the data's. Summary markers are few, in another artist.
    style_counts: Counter[MarkerAppearance] = Counter()
    for group in groups:
        style_counts[group.appearance.without_color] += len(group.rows)
    dominant_group = max(
        groups, key=lambda group: (style_counts[group.appearance.without_color], len(group.rows))
    )
    max_summary_size = min(style_counts.total() / 3, 1000)
    small_groups = {
        group
        for group in groups
        if group.point_artist is not dominant_group.point_artist
        and len(group.rows) <= max_summary_size
    }
    if not small_groups:
        return groups
    data_style = dominant_group.appearance.without_color
    restyled_groups = {
        group for group in small_groups if group.appearance.without_color != data_style
    }
    centers = GroupCenters([xy[group.rows] for group in groups if group not in restyled_groups])
    summaries = {group for group in restyled_groups if len(group.rows) == 1 and group.name is None}
    summaries |= {group for group in small_groups if centers.contains_all(xy[group.rows])}
    for group in summaries:
        group.skip_reason = "it shows the means or medians of other points"
    for group in small_groups - summaries:
        if 1 < len(group.rows) < style_counts.total() / 5 and _is_emphasized(group, dominant_group):
            group.ambiguity_reason = (
                "the points may be data, or summary markers such as means or outliers"
            )
            group.may_be_summary_markers = True
    return [group for group in groups if group not in summaries]


def _is_rug(series: Series, xy: FloatArray) -> bool:
    """Return whether `series` has "|" markers at a constant y, or "_" markers at a constant x."""
    is_vertical = series.appearance.is_marker("|")
    if not (is_vertical or series.appearance.is_marker("_")):
        return False
    coordinates = xy[series.rows, 1 if is_vertical else 0]
    return bool(np.ma.ptp(np.ma.masked_invalid(coordinates)) == 0)


class GroupCenters:
    """The means and medians of groups of points: per group, pooled, and at each x or y value."""

    def __init__(self, groups: list[FloatArray]) -> None:
        import pandas as pd

        samples = [xy[np.isfinite(xy).all(axis=1)] for xy in (*groups, np.concatenate(groups))]
        centers = [np.empty((0, 2))]
        for xy in (sample for sample in samples if len(sample) > 1):
            centers.append(np.array([xy.mean(axis=0), np.median(xy, axis=0)]))
            for axis_index in 0, 1:
                if 1 < len(pd.unique(xy[:, axis_index])) <= min(len(xy) / 3, 1000):
                    grouped = pd.DataFrame(xy).groupby(axis_index, as_index=False)
                    tables = grouped.mean(), grouped.median()
                    centers += [table[[0, 1]].to_numpy() for table in tables]
        self.xy = np.concatenate(centers)
        # The user may have rounded the centres before plotting them.
        pooled_xy = samples[-1]
        self.tolerance = 1e-3 * np.ptp(pooled_xy, axis=0) if len(pooled_xy) else 0

    def contains_all(self, points: FloatArray) -> bool:
        """Return whether each of `points` is within `tolerance` of a centre."""
        return all((abs(self.xy - point) <= self.tolerance).all(axis=1).any() for point in points)


def _is_emphasized(series: Series, dominant_series: Series) -> bool:
    """Return whether `series` is labelled as a summary, or styled unlike `dominant_series`."""
    if series.name is not None:
        return bool(_SUMMARY_LABEL_PATTERN.search(str(series.name)))
    appearance, dominant_appearance = series.appearance, dominant_series.appearance
    dominant_width = _get_marker_width(dominant_appearance) or np.inf
    is_larger = (_get_marker_width(appearance) or 0) > 1.15 * dominant_width
    has_other_marker = appearance.shape != dominant_appearance.shape and len(series.rows) < 5
    has_other_plot_type = (
        appearance.is_scatter != dominant_appearance.is_scatter
        or series.point_artist.has_error_bars > dominant_series.point_artist.has_error_bars
    )
    return not series.is_level and (is_larger or has_other_marker or has_other_plot_type)


def _get_marker_width(appearance: MarkerAppearance) -> float | None:
    """Return the rendered marker width in points. matplotlib draws "." at half its size."""
    return appearance.size and appearance.size / (2 if appearance.is_marker(".") else 1)
