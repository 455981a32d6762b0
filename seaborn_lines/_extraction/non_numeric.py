"""Detection of plotted coordinates that encode categories or durations."""

import math
import re

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .._axes.categories import (
    get_category_labels,
    has_boxes_or_bars,
    is_categorical,
    parse_label_number,
)
from .._estimators.sample import FloatArray
from .point_artists import PointArtist

# A label with a unit in brackets does not match, because its values are already numeric.
_DURATION_LABEL_PATTERN = re.compile(r"(?i)[^(\[]*(time|duration|elapsed|latency|delay)[^(\[]*")


def has_categorical_coordinates(ax: Axes, point_artists: list[PointArtist]) -> bool:
    """Return whether `point_artists` are at category codes, row numbers or pandas timedeltas."""
    if "Timedelta" in type(ax.xaxis.get_major_formatter()).__name__:
        return True
    for axis_index, axis in enumerate((ax.xaxis, ax.yaxis)):
        if is_categorical(axis):
            return True
        if labels := get_category_labels(axis):
            coordinates = [item.xy[:, axis_index] for item in point_artists]
            # pandas plots a string index at 0, 1, 2 and so on.
            is_index = all(np.array_equal(values, np.arange(len(values))) for values in coordinates)
            if (
                is_index
                or has_boxes_or_bars(ax)
                or _are_clustered_at_ticks(labels, np.concatenate(coordinates))
            ):
                return True
    # Each flier artist of a box plot has a constant x or a constant y.
    may_be_fliers = all(
        isinstance(item.artist, Line2D) and np.ptp(item.xy, axis=0).min() == 0
        for item in point_artists
    )
    return may_be_fliers and has_boxes_or_bars(ax)


def _are_clustered_at_ticks(labels: dict[float, str], coordinates: FloatArray) -> bool:
    """Return whether `coordinates` lie at numeric category `labels`, or jitter around text ones."""
    if not (np.diff(list(labels)) == 1).all() or len(coordinates) <= len(labels) / 2:
        return False
    jitter = np.nanmax(np.abs(coordinates - np.round(coordinates)))
    has_numeric_labels = all(math.isfinite(parse_label_number(text)) for text in labels.values())
    return bool(jitter < 0.35 and (has_numeric_labels or jitter > 0))


def find_duration_axis(ax: Axes, point_artists: list[PointArtist]) -> str | None:
    """Return the name of an axis with durations plotted as micro- or nanoseconds, or None."""
    for axis_index, role in enumerate("xy"):
        axis_name = getattr(ax, f"get_{role}label")() or role
        for item in point_artists:
            if isinstance(item.artist, Line2D):
                original_values = np.asarray(item.artist.get_data(orig=True)[axis_index])
                has_durations = original_values.dtype.kind == "m"
            else:
                has_durations = _are_round_durations(item.xy[:1000, axis_index], axis_name)
            if has_durations:
                return axis_name
    return None


def _are_round_durations(values: FloatArray, axis_name: str) -> bool:
    """Return whether `values` appear to be durations, from their divisibility or `axis_name`.

    seaborn discards the dtype, but other data are rarely all whole minutes in microseconds.
    """
    values = values[np.isfinite(values) & (values != 0)]
    if not len(values) or (values % 1e6).any():
        return False
    distinct_count = len(np.unique(values))
    are_hours = distinct_count >= 3 and not (values % 3600e6).any()
    are_minutes = distinct_count >= 6 and any(
        not (values % (60 * second)).any() and (values % (100 * second)).any()
        for second in (1e6, 1e9)  # pandas 2 uses nanoseconds
    )
    return are_hours or are_minutes or bool(_DURATION_LABEL_PATTERN.fullmatch(axis_name))
