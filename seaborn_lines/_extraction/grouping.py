"""Extraction step 5: merging of series into groups, and the error for an ambiguous grouping.

Series are merged if they have the same appearance, unless their labels differ.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from .color_encoding import has_color_cycle_wrapped
from .series import Series, get_first_name

_MAX_LISTED_SERIES = 12


def group_series(all_series: list[Series]) -> list[Series]:
    """Return one merged series for each group in `all_series`, in draw order."""
    series_by_appearance = defaultdict(list)
    for series in all_series:
        series_by_appearance[series.appearance].append(series)
    artist_colors = [
        series.appearance.color
        for series in all_series
        if not series.is_level and len(series.point_artist.xy) > 1
    ]
    has_wrapped = has_color_cycle_wrapped(artist_colors)
    groups = []
    for matching_series in series_by_appearance.values():
        names = {series.name for series in matching_series}
        reason = ""
        if None in names and len(names) > 2:
            reason = "some series with this appearance have no label, and the other labels differ"
        elif has_wrapped and None in names and len(matching_series) > 1:
            reason = "the colour cycle has wrapped, so series of one colour may be different groups"
        series_by_name = defaultdict(list)
        for series in matching_series:
            series_by_name[series.name if len(names - {None}) > 1 else None].append(series)
        groups += [merge_series(members, reason) for members in series_by_name.values()]
    draw_order: dict[int, int] = {}
    for index, series in enumerate(all_series):
        draw_order.setdefault(id(series.point_artist), index)
    return sorted(groups, key=lambda group: draw_order[id(group.point_artist)])


def merge_series(members: list[Series], ambiguity_reason: str = "") -> Series:
    """Return one series with the rows of all `members`, and the appearance of the first."""
    rows = [series.rows for series in members]
    member_reasons = (series.ambiguity_reason for series in members)
    return replace(
        members[0],
        rows=rows[0] if len(rows) == 1 else np.concatenate(rows),
        name=get_first_name(members),
        ambiguity_reason=ambiguity_reason or next(filter(None, member_reasons), ""),
        ungrouped_count=sum(series.ungrouped_count for series in members),
        ungrouped_black_count=sum(series.ungrouped_black_count for series in members),
    )


def format_ambiguity_error(all_series: list[Series], ambiguous_group: Series) -> str:
    """Return a message that lists `all_series` and the arguments that resolve `ambiguous_group`."""
    descriptions = [series.format_description() for series in all_series[:_MAX_LISTED_SERIES]]
    if len(all_series) > _MAX_LISTED_SERIES:
        descriptions.append(f"and {len(all_series) - _MAX_LISTED_SERIES:,} more")
    suggestions = ["points=, with the artists or legend labels to fit, each as a group"]
    if not ambiguous_group.may_be_summary_markers:
        suggestions.append("pool=True, to fit all the points as one group")
    suggestions.append("x and y, with hue if there are groups, for one Axes or a FacetGrid")
    group_description = ambiguous_group.format_description()
    return "\n".join(
        [
            "The grouping of the plotted points is ambiguous. The Axes has these series:",
            *(f"  {description}" for description in descriptions),
            f"In the group with {group_description}: {ambiguous_group.ambiguity_reason}.",
            "Pass one of:",
            *(f"  {suggestion}" for suggestion in suggestions),
        ]
    )
