"""Inference of what point colours encode: groups, a continuous scale, or the colour cycle."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.colors import BoundaryNorm

from .._axes.categories import parse_label_number
from .._axes.legends import UserLegendEntry
from .._axes.markers import BLACK, NO_COLOR, WHITE, MarkerAppearance, encode_color
from .._estimators.sample import FloatArray, IndexArray
from .._inputs.hue import MAX_GROUPS_PER_AXES
from .._inputs.palette import get_color_cycle
from .._utils.exceptions import format_count

MAX_UNNAMED_COLOR_GROUPS = 10
"""The maximum number of colours that are treated as groups without legend entries."""


class ColorEncoding(NamedTuple):
    """The interpretation of an artist's per-point colours."""

    group_names: dict[int, Hashable] | None = None
    """The group name for each colour code, or None if the colours do not encode groups."""
    ambiguity_reason: str = ""


def infer_color_encoding(
    artist: PathCollection,
    color_codes: IndexArray,
    appearance: MarkerAppearance,
    legends: list[list[UserLegendEntry]],
) -> ColorEncoding:
    """Return what the per-point `color_codes` of `artist` encode, consulting `legends` first."""
    import pandas as pd

    colors = [code for code in pd.unique(color_codes).tolist() if code != NO_COLOR]
    mapped_values = artist.get_array()
    values = colors if mapped_values is None else pd.unique(np.ma.compressed(mapped_values))
    if len(values) == len(colors):
        for legend in legends:
            if encoding := _infer_from_legend(artist, set(colors), appearance, legend):
                return encoding
    visible_count = int(np.count_nonzero(color_codes != NO_COLOR))
    if len(colors) == 1 or is_continuous_scale(len(values), visible_count):
        return ColorEncoding()
    if mapped_values is not None:
        return _infer_from_colormap(artist, color_codes, np.sort(values), len(colors))
    has_many_colors = len(colors) > MAX_UNNAMED_COLOR_GROUPS
    if any(map(_is_numeric_color_legend, legends)):
        return ColorEncoding() if has_many_colors else _make_ambiguous_encoding(len(colors))
    if has_many_colors:
        return _make_ambiguous_encoding(len(colors))
    labels = {entry.appearance.color: entry.text for legend in legends[::-1] for entry in legend}
    dominant_count = max(np.count_nonzero(color_codes == code) for code in colors)
    if not labels.keys() & colors and dominant_count > 0.9 * visible_count:
        return ColorEncoding(
            ambiguity_reason="the few points of another colour may be a group or highlights"
        )
    return ColorEncoding(group_names={code: labels.get(code) for code in colors})


def is_continuous_scale(color_count: int, point_count: int) -> bool:
    """Return whether `color_count` is too large, in total or per point, to encode groups."""
    min_points_per_color = 2 if color_count <= MAX_UNNAMED_COLOR_GROUPS else 3
    return color_count > MAX_GROUPS_PER_AXES or color_count > point_count / min_points_per_color


def is_default_color_cycle(color_codes: list[int]) -> bool:
    """Return whether `color_codes` periodically repeats all the colours of the default cycle."""
    colors = set(color_codes)
    return len(colors) > 1 and colors == _get_cycle_codes() and is_periodic(color_codes)


def has_color_cycle_wrapped(color_codes: list[int]) -> bool:
    """Return whether successive artists' `color_codes` may repeat because the cycle wrapped."""
    colors, cycle_colors = set(color_codes), _get_cycle_codes()
    if len(color_codes) <= len(colors):
        return False
    uses_default_cycle = len(cycle_colors) > 1 and cycle_colors <= colors
    # The Axes may have a custom property cycle, for which matplotlib has no public getter.
    return uses_default_cycle or (len(colors) >= 5 and is_periodic(color_codes))


def is_periodic(color_codes: list[int]) -> bool:
    """Return whether `color_codes` repeats with a period of its number of distinct values."""
    period = len(set(color_codes))
    return color_codes[period:] == color_codes[: len(color_codes) - period]


def _get_cycle_codes() -> set[int]:
    return set(map(encode_color, get_color_cycle()))


def _make_ambiguous_encoding(color_count: int) -> ColorEncoding:
    return ColorEncoding(
        ambiguity_reason=f"{format_count(color_count, 'colour')} may be groups or a scale"
    )


def _infer_from_legend(
    artist: PathCollection,
    colors: set[int],
    appearance: MarkerAppearance,
    legend: list[UserLegendEntry],
) -> ColorEncoding | None:
    """Return the encoding that `legend` defines, or None unless it names all `colors`."""
    entries = [entry for entry in legend if entry.appearance.color in colors]
    if len({entry.appearance.color for entry in entries}) < len(entries):
        same_shape = [entry for entry in entries if entry.appearance.shape == appearance.shape]
        entries = same_shape or entries
    names: dict[int, Hashable] = {entry.appearance.color: entry.text for entry in entries}
    unnamed_colors = colors - names.keys()
    # With alpha, seaborn draws levels that are absent from hue_order in black, with a white edge.
    has_white_edge = any(
        encode_color(tuple(edge)) == WHITE for edge in np.asarray(artist.get_edgecolor())[:1]
    )
    if has_white_edge and artist.get_alpha() is not None:
        unnamed_colors -= {BLACK}
    if unnamed_colors or not entries:
        return None
    if len(names) == len(entries):
        return ColorEncoding(group_names=names)
    if len(colors) == 1:
        return ColorEncoding()
    return ColorEncoding(
        ambiguity_reason=f"the legend has {len(entries)} labels for {len(colors)} colours"
    )


def _infer_from_colormap(
    artist: PathCollection, color_codes: IndexArray, values: FloatArray, color_count: int
) -> ColorEncoding:
    """Return the encoding of a colormapped `artist`, whose sorted distinct c= are `values`."""
    names, colorbar = [f"{value:g}" for value in values], artist.colorbar
    is_discrete = artist.get_cmap().N <= 20 or isinstance(artist.norm, BoundaryNorm)
    if colorbar and len(ticks := colorbar.get_ticks()) == len(values):
        tick_labels = [str(label) for label in colorbar.formatter.format_ticks(list(ticks))]
        is_categorical = all(label and np.isnan(parse_label_number(label)) for label in tick_labels)
        if is_categorical:
            names, is_discrete = tick_labels, True
    if len(values) > MAX_UNNAMED_COLOR_GROUPS and not (is_discrete and np.all(values % 1 == 0)):
        return ColorEncoding()
    if len(values) > color_count or (colorbar and not is_discrete):
        is_ambiguous = len(values) <= 2 * MAX_UNNAMED_COLOR_GROUPS
        return _make_ambiguous_encoding(color_count) if is_ambiguous else ColorEncoding()
    colors = [int(color_codes[np.argmax(artist.get_array() == value)]) for value in values]
    return ColorEncoding(group_names=dict(zip(colors, names, strict=True)))


def _is_numeric_color_legend(legend: list[UserLegendEntry]) -> bool:
    """Return whether `legend` labels several colours with numbers, as for a continuous hue."""
    numeric_entries = (
        entry for entry in legend if entry.text.lstrip("-−").replace(".", "", 1).isdigit()
    )
    return len({entry.appearance.color for entry in numeric_entries}) > 1
