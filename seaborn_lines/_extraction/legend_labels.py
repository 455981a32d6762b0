"""Extraction step 4: assignment of legend labels to the series that have no name."""

from collections import Counter, defaultdict

from matplotlib.axes import Axes

from .._axes.legends import UserLegendEntry, collect_legend_entries
from .series import Series

_PATCH_SHAPE = None, False
"""The `MarkerAppearance.shape` of a legend handle that is a Patch."""


def assign_names_from_legends(
    all_series: list[Series], legends: list[list[UserLegendEntry]]
) -> None:
    """Name each unnamed series after the entry of `legends` with the same colour and marker.

    This supports ``ax.legend(["a", "b"])``, which does not set the labels of the artists.
    """
    artist_series = [series for series in all_series if not series.is_level]
    named_appearances = {(series.name, series.appearance) for series in artist_series}
    appearance_counts = Counter(name for name, _ in named_appearances)
    for series in artist_series:
        # A label shared by several appearances, such as pandas' column name, identifies no group.
        if appearance_counts[series.name] > 1:
            series.name = None
    if len(all_series) < 2:
        return
    entries = list(dict.fromkeys(entry for legend in legends for entry in legend))
    used_names = {str(series.name) for series in all_series}
    unused_entries = [
        entry
        for entry in entries
        if entry.text not in used_names and appearance_counts[entry.text] < 2
    ]
    level_styles = {
        (series.appearance.color, series.appearance.shape)
        for series in all_series
        if series.is_level
    }
    unnamed_by_style = defaultdict(list)
    for series in artist_series:
        if series.name is None:
            unnamed_by_style[series.appearance.color, series.appearance.shape].append(series)
    shape_counts = Counter(color for color, _ in unnamed_by_style)
    for (color, shape), members in unnamed_by_style.items():
        if (color, shape) in level_styles:
            continue
        # A Patch handle has no marker, so it matches only a colour that has a single marker.
        shapes = (shape, _PATCH_SHAPE) if shape_counts[color] == 1 else (shape,)
        matching_labels = (
            entry.text
            for entry in unused_entries
            if entry.appearance.color == color and entry.appearance.shape in shapes
        )
        labels = list(dict.fromkeys(matching_labels))
        if len(labels) == 1 and len({series.appearance for series in members}) == 1:
            labels *= len(members)
        if len(labels) == len(members):
            for series, label in zip(members, labels, strict=True):
                series.name = label
    _assign_combined_names([series for series in all_series if series.name is None], entries)


def _assign_combined_names(unnamed_series: list[Series], entries: list[UserLegendEntry]) -> None:
    """Name `unnamed_series` "colour label, marker label", if `entries` list the two separately."""
    colors = {series.appearance.color for series in unnamed_series}
    if len({series.appearance for series in unnamed_series}) == len(colors):
        return
    marker_entries = [entry for entry in entries if entry.appearance.color not in colors]
    for series in unnamed_series:
        color, shape = series.appearance.color, series.appearance.shape
        color_labels = {entry.text for entry in entries if entry.appearance.color == color}
        marker_labels = {entry.text for entry in marker_entries if entry.appearance.shape == shape}
        if len(color_labels) == len(marker_labels) == 1:
            series.name = f"{color_labels.pop()}, {marker_labels.pop()}"


def assign_names_from_other_axes(groups: list[Series], other_axes: list[Axes]) -> None:
    """Name unnamed `groups` from the legends of `other_axes` that list all their colours.

    Nothing is assigned if those legends disagree.
    """
    colors = {group.appearance.color for group in groups}
    if len(colors) < max(len(groups), 2) or any(group.name is not None for group in groups):
        return
    candidate_mappings = set()
    for legend in (legend for ax in other_axes for legend in collect_legend_entries(ax, None)):
        color_label_pairs = {
            (entry.appearance.color, entry.text)
            for entry in legend
            if entry.appearance.color in colors
        }
        if len(color_label_pairs) == len(dict(color_label_pairs)) == len(colors):
            candidate_mappings.add(frozenset(color_label_pairs))
    if len(candidate_mappings) == 1:
        name_by_color = dict(candidate_mappings.pop())
        for group in groups:
            group.name = name_by_color[group.appearance.color]
