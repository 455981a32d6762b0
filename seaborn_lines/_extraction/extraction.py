"""The extraction pipeline, from the artists of an Axes to groups. Each step has a module."""

from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from .._axes.legends import UserLegendEntry, collect_legend_entries
from .._axes.markers import BLACK, NO_COLOR, decode_color
from .._axes.plotnine_scales import check_untransformed
from .._axes.scales import read_axis_values
from .._estimators.sample import Sample
from .._inputs.columns import format_duration_error
from .._inputs.hue import Group
from .._utils.exceptions import LinesError
from .deduplication import drop_duplicate_series
from .grouping import format_ambiguity_error, group_series
from .jitter_detection import detect_jitter_or_aggregation
from .legend_labels import assign_names_from_legends, assign_names_from_other_axes
from .non_numeric import find_duration_axis, has_categorical_coordinates
from .point_artists import PointArtist, concatenate_points, find_point_artists
from .series import Series, collect_series
from .summary_markers import drop_summary_markers

PASS_DATA_ADVICE = "Pass the data explicitly, as x and y."


class ExtractionError(LinesError):
    """The original data cannot be recovered from the artists of an Axes."""


class NoPointsError(ExtractionError):
    """An Axes has no points to fit. In a multi-panel figure, that Axes is skipped."""


class ExtractedData(NamedTuple):
    """The points and groups extracted from one Axes."""

    points: Sample
    """The points of every artist that contributes to a group, in draw order."""
    groups: list[Group]
    artists: list[Artist]
    ungrouped_count: int
    ungrouped_black_count: int
    """The number of ungrouped points that seaborn has drawn in black."""
    skipped_series_messages: tuple[str, ...]
    """A message for each labelled series that is not fitted."""

    def replace_points(self, points: Sample) -> "ExtractedData":
        """Return a copy with `points`, in which each group selects the same rows as before."""
        groups = []
        for group in self.groups:
            rows = group.sample.source_rows
            groups.append(group._replace(sample=points if rows is None else points.take_rows(rows)))
        return self._replace(points=points, groups=groups)


def extract_axes_data(
    ax: Axes, grid_legend: Legend | None, pool: bool, other_axes: list[Axes]
) -> ExtractedData:
    """Return the points and groups plotted on `ax`.

    With `pool`, an ambiguous grouping is not an error. Unnamed groups are looked up in the
    legends of `other_axes`.
    """
    if not (point_artists := find_point_artists(ax)):
        raise NoPointsError(
            "The Axes has no scatter to fit. Bins and contours do not store the points, and a "
            f"connected line is fitted only if points= names it. {PASS_DATA_ADVICE}"
        )
    check_numeric_axes(ax, point_artists)
    if reason := detect_jitter_or_aggregation(ax, point_artists):
        raise ExtractionError(
            f"The plotted points appear to be jittered or averaged. {reason}. {PASS_DATA_ADVICE} "
            "To fit the plotted coordinates, select their artists with points=."
        )
    legends = collect_legend_entries(ax, grid_legend)
    groups, skipped_series_messages = extract_groups(point_artists, legends, pool)
    assign_names_from_other_axes(groups, other_axes)
    return build_extracted_data(ax, point_artists, groups, skipped_series_messages)


def extract_groups(
    point_artists: list[PointArtist], legends: list[list[UserLegendEntry]], pool: bool = False
) -> tuple[list[Series], tuple[str, ...]]:
    """Return a series per group in `point_artists`, and a message per skipped labelled series."""
    xy = concatenate_points(point_artists)
    all_series = collect_series(point_artists, legends)
    distinct_series = drop_duplicate_series(all_series, xy, pool)
    if not distinct_series:
        raise NoPointsError(f"The Axes has no points to fit: all are hidden. {PASS_DATA_ADVICE}")
    assign_names_from_legends(distinct_series, legends)
    candidate_groups = group_series(distinct_series)
    groups = drop_summary_markers(candidate_groups, xy)
    for group in groups:
        if group.ambiguity_reason and (group.may_be_summary_markers or not pool):
            raise LinesError(format_ambiguity_error(distinct_series, group))
    fitted_names = {group.name for group in groups}
    messages = dict.fromkeys(
        f"Left out the series {series.name!r}, because {series.skip_reason}."
        for series in (*all_series, *candidate_groups)
        if series.skip_reason and series.name is not None and series.name not in fitted_names
    )
    return groups, tuple(messages)


def check_numeric_axes(ax: Axes, point_artists: list[PointArtist]) -> None:
    """Raise if `point_artists` have transformed, categorical or duration coordinates on `ax`."""
    # Check transforms first, because a log scale's ticks at 1, 2 and 3 can resemble categories.
    for axis in ax.xaxis, ax.yaxis:
        check_untransformed(axis)
    if has_categorical_coordinates(ax, point_artists):
        raise ExtractionError(
            "The plotted coordinates must be numeric; got categories or durations. "
            f"{PASS_DATA_ADVICE}"
        )
    if axis_name := find_duration_axis(ax, point_artists):
        raise ExtractionError(
            f"{format_duration_error(axis_name)} If they are plain numbers, pass them as x and y."
        )


def build_extracted_data(
    ax: Axes,
    point_artists: list[PointArtist],
    all_series: list[Series],
    skipped_series_messages: tuple[str, ...] = (),
) -> ExtractedData:
    """Return a group for each of `all_series`, omitting the `point_artists` that none uses."""
    rows_by_series = [series.rows for series in all_series]
    if len({id(series.point_artist) for series in all_series}) < len(point_artists):
        sizes = np.array([len(point_artist.xy) for point_artist in point_artists])
        is_used = np.zeros(len(point_artists), bool)
        is_used[sizes.cumsum().searchsorted(np.concatenate(rows_by_series), "right")] = True
        new_row_indices = np.repeat(is_used, sizes).cumsum() - 1
        rows_by_series = [new_row_indices[rows] for rows in rows_by_series]
        point_artists = [point_artists[i] for i in np.flatnonzero(is_used)]
    xy = concatenate_points(point_artists)
    x, x_variable = read_axis_values(ax, "x", xy[:, 0])
    y, y_variable = read_axis_values(ax, "y", xy[:, 1])
    points = Sample(x, y, variables=(x_variable, y_variable))
    uses_all_points = len(all_series) == 1 and len(rows_by_series[0]) == len(xy)
    groups = [
        convert_series_to_group(
            series, points if uses_all_points else points.take_rows(rows), len(all_series) > 1
        )
        for series, rows in zip(all_series, rows_by_series, strict=True)
    ]
    has_black_group = any(series.appearance.color == BLACK for series in all_series)
    black_count = sum(series.ungrouped_black_count for series in all_series)
    return ExtractedData(
        points=points,
        groups=groups,
        artists=[point_artist.artist for point_artist in point_artists],
        ungrouped_count=sum(series.ungrouped_count for series in all_series),
        ungrouped_black_count=0 if has_black_group else black_count,
        skipped_series_messages=skipped_series_messages,
    )


def convert_series_to_group(series: Series, sample: Sample, has_multiple_groups: bool) -> Group:
    """Return a group of `sample` with the name, colour and marker of `series`."""
    appearance = series.appearance
    return Group(
        sample=sample,
        name=series.name,
        color=None if appearance.color == NO_COLOR else decode_color(appearance.color),
        use_group_color=has_multiple_groups or series.is_level,
        symbol=appearance.symbol,
    )
