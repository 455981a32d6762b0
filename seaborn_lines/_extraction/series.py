"""Extraction step 2: splitting of each artist's points into series of one colour and marker."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex

from .._axes.legends import UserLegendEntry
from .._axes.markers import (
    BLACK,
    NO_COLOR,
    MarkerAppearance,
    decode_color,
    encode_outline,
    get_marker_appearance,
)
from .._estimators.sample import IndexArray
from .._inputs.markers import MARKER_NAMES
from .color_encoding import (
    MAX_UNNAMED_COLOR_GROUPS,
    has_color_cycle_wrapped,
    infer_color_encoding,
    is_continuous_scale,
    is_default_color_cycle,
    is_periodic,
)
from .point_artists import PointArtist


@dataclass(eq=False, kw_only=True)
class Series:
    """Points with the same appearance. Later extraction steps drop, name and merge series."""

    point_artist: PointArtist
    rows: IndexArray
    """Indices into the concatenated points of all the artists."""
    appearance: MarkerAppearance
    name: Hashable
    is_level: bool = False
    """Whether it is a hue or style level of an artist with per-point colours or markers."""
    ambiguity_reason: str = ""
    """The reason why it may be several groups, or not a group."""
    may_be_summary_markers: bool = False
    """Whether it may not be data at all, an ambiguity that pool=True does not resolve."""
    skip_reason: str = ""
    ungrouped_count: int = 0
    """The number of points of the same artist that are in no series."""
    ungrouped_black_count: int = 0
    """The number of those that are visible: with alpha, seaborn draws omitted levels in black."""

    def format_description(self) -> str:
        """Return the point count, colour, marker, plot type and label, for an error message."""
        appearance, color = self.appearance, self.appearance.color
        parts = [
            f"n = {len(self.rows):,}",
            "several colours" if color == NO_COLOR else to_hex(decode_color(color)),
            next((f"marker {name!r}" for name in MARKER_NAMES if appearance.is_marker(name)), ""),
            "scatter" if appearance.is_scatter else "plot",
            "no label" if self.name is None else f"label {self.name!r}",
        ]
        return ", ".join(filter(None, parts))


def get_first_name(members: list[Series]) -> Hashable:
    """Return the name of the first named series in `members`, or None."""
    return next((series.name for series in members if series.name is not None), None)


def collect_series(
    point_artists: list[PointArtist], legends: list[list[UserLegendEntry]]
) -> list[Series]:
    """Return the series of `point_artists` in draw order, merging matching single points."""
    all_series, start = [], 0
    for point_artist in point_artists:
        stop = start + len(point_artist.xy)
        all_series += _split_artist(point_artist, np.arange(start, stop), legends)
        start = stop
    single_points = [series for series in all_series if len(series.point_artist.xy) == 1]
    multi_point_series = [series for series in all_series if len(series.point_artist.xy) > 1]
    # More single points than group means or reference markers explain imply a loop over the rows.
    max_marker_count = max(len(multi_point_series), 4) if multi_point_series else 1
    if len(single_points) > max_marker_count and not (
        multi_point_series and _is_per_subject_loop(all_series)
    ):
        for is_scatter in {series.appearance.is_scatter for series in single_points}:
            _normalize_per_point_styles(
                [series for series in single_points if series.appearance.is_scatter == is_scatter],
                legends,
            )
    elif multi_point_series and sum(item.point_artist.has_error_bars for item in all_series) == 1:
        # A single point with the only error bar illustrates a typical error. Clearing its size
        # prevents it from being merged with the data.
        for series in single_points:
            if series.point_artist.has_error_bars:
                series.appearance = series.appearance._replace(size=None)
    kept_series = {*multi_point_series, *_merge_single_points(single_points)}
    return [series for series in all_series if series in kept_series]


def _split_artist(
    point_artist: PointArtist, rows: IndexArray, legends: list[list[UserLegendEntry]]
) -> list[Series]:
    """Return the visible `rows` of `point_artist`, as a series per colour group or marker."""
    artist, label, first_row = point_artist.artist, point_artist.label, int(rows[0])
    appearance, color_codes = get_marker_appearance(artist)
    has_per_point_colors = len(color_codes) > 1
    if isinstance(artist, PathCollection):
        if has_per_point_colors and len(color_codes) != len(rows):
            color_codes = np.resize(color_codes, len(rows))
        if appearance.size is None and len(sizes := artist.get_sizes()):  # size 0 hides a point
            color_codes = np.where(np.resize(sizes, len(rows)) > 0, color_codes, NO_COLOR)
    if color_codes.max() == NO_COLOR or appearance.size == 0:
        return []
    is_visible = color_codes != NO_COLOR
    visible_rows = rows if is_visible.all() else rows[is_visible]
    series = Series(point_artist=point_artist, rows=visible_rows, appearance=appearance, name=label)
    has_multiple_markers = appearance.outline is None
    if not (has_per_point_colors and isinstance(artist, PathCollection)):
        return _split_by_marker(series, first_row, legends) if has_multiple_markers else [series]

    legends = [[entry for entry in legend if entry.text != label] for legend in legends]
    encoding = infer_color_encoding(artist, color_codes, appearance, legends)
    if encoding.group_names is None:
        series.ambiguity_reason = encoding.ambiguity_reason
        if (color_codes[is_visible] == color_codes.max()).all():
            series.appearance = appearance._replace(color=int(color_codes.max()))
        if has_multiple_markers and series.appearance.color != NO_COLOR:
            return _split_by_marker(series, first_row, legends)
        return [series]
    levels = [
        Series(
            point_artist=point_artist,
            rows=np.flatnonzero(color_codes == code) + first_row,
            appearance=appearance._replace(color=code),
            name=name,
            is_level=True,
        )
        for code, name in encoding.group_names.items()
    ]
    levels[0].ungrouped_count = len(rows) - sum(len(level.rows) for level in levels)
    if levels[0].ungrouped_count and BLACK not in encoding.group_names:
        levels[0].ungrouped_black_count = int(np.count_nonzero(color_codes == BLACK))
    return levels


def _split_by_marker(
    series: Series, first_row: int, legends: list[list[UserLegendEntry]]
) -> list[Series]:
    """Return a level for each marker of a single-colour `series`, as from seaborn's style=."""
    assert isinstance(series.point_artist.artist, PathCollection)
    paths = series.point_artist.artist.get_paths()
    distinct_paths = {id(path): path for path in paths}
    outlines = {path_id: encode_outline(path) for path_id, path in distinct_paths.items()}
    rows_by_outline = defaultdict(list)
    for row in series.rows.tolist():
        rows_by_outline[outlines[id(paths[(row - first_row) % len(paths)])]].append(row)
    labels = {entry.appearance.outline: entry.text for legend in legends[::-1] for entry in legend}
    return [
        Series(
            point_artist=series.point_artist,
            rows=np.array(rows),
            appearance=series.appearance._replace(outline=outline),
            name=labels.get(outline),
            is_level=True,
        )
        for outline, rows in rows_by_outline.items()
    ]


def _is_per_subject_loop(all_series: list[Series]) -> bool:
    """Return whether `all_series` have unique labels and differ in appearance only by colour."""
    names = {series.name for series in all_series}
    styles = {series.appearance.without_color for series in all_series}
    return None not in names and len(names) == len(all_series) and len(styles) == 1


def _normalize_per_point_styles(points: list[Series], legends: list[list[UserLegendEntry]]) -> None:
    """Clear the colours, sizes, markers and labels of `points` that vary by point, not by group."""
    color_codes = [point.appearance.color for point in points]
    colors = set(color_codes)
    names = {point.name for point in points} - {None}
    has_per_point_labels = len(names) > max(len(points) / 2, 1)
    color_label_pairs = set()
    if not has_per_point_labels:
        color_label_pairs = {(point.appearance.color, point.name) for point in points if point.name}
    # The only point of its shape, such as a reference marker, says nothing about the groups.
    shape_counts = Counter(point.appearance.shape for point in points)
    repeated = [point for point in points if shape_counts[point.appearance.shape] > 1]
    group_colors = {point.appearance.color for point in repeated or points}
    are_colors_labelled = group_colors <= {color for color, _ in color_label_pairs}
    has_one_color_per_label = are_colors_labelled and len(color_label_pairs) == len(names)

    should_clear_color = not has_one_color_per_label and (
        is_default_color_cycle(color_codes) or is_continuous_scale(len(colors), len(points))
    )
    size_counts = Counter(point.appearance.size for point in points)
    should_clear_size = max(size_counts.values()) < len(points) / 4
    legend_colors = {entry.appearance.color for legend in legends for entry in legend}
    may_be_color_cycle = len(colors) > MAX_UNNAMED_COLOR_GROUPS or (
        has_color_cycle_wrapped(color_codes) and is_periodic(color_codes)
    )
    is_ambiguous = may_be_color_cycle and not (
        are_colors_labelled or should_clear_color or group_colors <= legend_colors
    )
    first_appearance = points[0].appearance
    for point in points:
        if is_ambiguous:
            point.ambiguity_reason = "the per-point colours may be groups or a colour cycle"
        if has_per_point_labels:
            point.name = None
            point.appearance = point.appearance._replace(
                outline=first_appearance.outline, is_hollow=first_appearance.is_hollow
            )
        if should_clear_color:
            point.appearance = point.appearance.without_color
        if should_clear_size:
            point.appearance = point.appearance._replace(size=None)


def _merge_single_points(points: list[Series]) -> list[Series]:
    """Return one series for each appearance and name in `points`.

    Merging before deduplication prevents a replicate from being dropped as a duplicate.
    """
    names_by_appearance: dict[MarkerAppearance, set[Hashable]] = defaultdict(set)
    for point in points:
        names_by_appearance[point.appearance] |= {point.name} - {None}
    members_by_key = defaultdict(list)
    for point in points:
        # A loop often labels only the first point of each group.
        if len(names := names_by_appearance[point.appearance]) == 1:
            [point.name] = names
        members_by_key[point.appearance, point.name].append(point)
    for members in members_by_key.values():
        members[0].rows = np.concatenate([point.rows for point in members])
    return [members[0] for members in members_by_key.values()]
