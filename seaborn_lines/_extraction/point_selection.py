"""Extraction of the artists and legend labels that ``points=`` selects."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer
from matplotlib.legend import Legend

from .._axes.legends import UserLegendEntry, collect_legend_entries
from .._utils.exceptions import LinesError
from .deduplication import drop_duplicate_series
from .extraction import ExtractedData, NoPointsError, build_extracted_data, check_numeric_axes
from .grouping import group_series, merge_series
from .legend_labels import assign_names_from_legends
from .point_artists import PointArtist, concatenate_points, find_point_artists
from .series import Series, collect_series


def extract_selected_points(
    ax: Axes, grid_legend: Legend | None, points: object, pool: bool, is_multi_panel: bool
) -> ExtractedData:
    """Return a group for each artist or legend label in `points`.

    Series with the same label and colour form one group. With `is_multi_panel`, a selector that
    is absent from `ax` is ignored, because it may be on another panel.
    """
    selectors = _flatten_selectors(points)
    if not (point_artists := find_point_artists(ax, include_lines=True)):
        raise NoPointsError(_format_selector_error(selectors[0], []))
    legends = collect_legend_entries(ax, grid_legend, include_lines=True)
    all_series = collect_series(point_artists, legends)
    series_by_selector = _index_series_by_artist(point_artists, all_series)
    if any(isinstance(selector, str) for selector in selectors):
        series_by_selector |= _index_series_by_label(ax, all_series, legends)

    members_by_group: dict[Hashable, list[Series]] = defaultdict(list)
    for selector in dict.fromkeys(selectors):
        if selector not in series_by_selector and not is_multi_panel:
            raise NoPointsError(_format_selector_error(selector, all_series))
        for series in series_by_selector.get(selector, []):
            if series.name is not None:
                members_by_group[series.name, series.appearance.color].append(series)
            elif len(series.rows) == 1 and not series.is_level:
                members_by_group["single points"].append(series)
            else:
                members_by_group[series].append(series)
    if not members_by_group:
        raise NoPointsError(_format_selector_error(selectors[0], all_series))
    xy = concatenate_points(point_artists)
    groups = [
        merge_series(drop_duplicate_series(members, xy)) for members in members_by_group.values()
    ]
    check_numeric_axes(ax, [group.point_artist for group in groups])
    if pool:
        groups = drop_duplicate_series(groups, xy, pool)
    return build_extracted_data(ax, point_artists, groups)


def _index_series_by_artist(
    point_artists: list[PointArtist], all_series: list[Series]
) -> dict[object, list[Series]]:
    """Return a mapping from each artist in `point_artists` to its series."""
    series_by_artist: dict[object, list[Series]] = {}
    for series in all_series:
        series_by_artist.setdefault(series.point_artist.artist, []).append(series)
    # `collect_series` merges single-point artists, but each must be selectable individually.
    row = 0
    for point_artist in point_artists:
        if len(point_artist.xy) == 1 and all_series:
            series_by_artist[point_artist.artist] = [
                replace(all_series[0], point_artist=point_artist, rows=np.array([row]), name=None)
            ]
        row += len(point_artist.xy)
    return series_by_artist


def _index_series_by_label(
    ax: Axes, all_series: list[Series], legends: list[list[UserLegendEntry]]
) -> dict[object, list[Series]]:
    """Return a mapping from each artist label or label in `legends` to its series.

    If labels collide, markers take precedence over lines, then legend labels over artist labels.
    """
    marker_artists = {point_artist.artist for point_artist in find_point_artists(ax)}

    def is_marker_series(series: Series) -> bool:
        return series.point_artist.artist in marker_artists

    original_series = [replace(series) for series in all_series]
    assign_names_from_legends(all_series, legends)
    line_series = [series for series in all_series if not is_marker_series(series)]
    marker_groups = group_series([series for series in all_series if is_marker_series(series)])
    candidates_by_precedence = (
        [series for series in original_series if not is_marker_series(series)],
        [series for series in line_series if not series.ambiguity_reason],
        [series for series in original_series if is_marker_series(series)],
        [group for group in marker_groups if not group.ambiguity_reason],
    )
    series_by_label: dict[object, list[Series]] = {}
    for candidates in candidates_by_precedence:
        overrides = defaultdict(list)
        for series in candidates:
            if series.name is not None:
                overrides[str(series.name)].append(series)
        series_by_label.update(overrides.items())
    if len(all_series) == 1 and not series_by_label:
        # A legend with a single entry can refer only to the single series.
        return {legend[0].text: all_series for legend in legends if len(legend) == 1}
    return series_by_label


def _flatten_selectors(points: object) -> list[str | Artist]:
    """Return the labels and artists in `points`, which may be nested, as a flat list."""
    if isinstance(points, ErrorbarContainer):
        return [points.lines[0]]
    if isinstance(points, str | Artist):
        return [points]
    if isinstance(points, Iterable):
        selectors = [selector for item in points for selector in _flatten_selectors(item)]
        if selectors:
            return selectors
    raise LinesError(
        f"points must be an artist, a legend label or a non-empty list of them; got {points!r}."
    )


def _format_selector_error(selector: str | Artist, all_series: list[Series]) -> str:
    """Return the message for a `selector` that matches none of `all_series`."""
    labels = list(
        dict.fromkeys(str(series.name) for series in all_series if series.name is not None)
    )
    hint = f" Valid labels are {labels[:12]}." if labels and isinstance(selector, str) else ""
    return f"points must select a scatter or a line on the Axes; got {selector!r}.{hint}"
