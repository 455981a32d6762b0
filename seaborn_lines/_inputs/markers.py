"""Marker names for captions, and validation of per-group ``marker`` lists and dicts."""

from collections.abc import Hashable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from matplotlib.markers import MarkerStyle

from .._utils.exceptions import LinesError, format_count

MARKER_NAMES: dict[Hashable, str] = {
    "o": "circles", ".": "dots", "s": "squares", "^": "triangles", "v": "inverted triangles",
    "D": "diamonds", "d": "thin diamonds", "x": "crosses", "X": "filled crosses", "*": "stars",
    "+": "plus signs", "P": "filled plus signs", "<": "left triangles", ">": "right triangles",
    (4, 0, 45): "squares", (4, 0, 0): "diamonds",
}  # fmt: skip

MarkerList = list[Any] | dict[str, Any]
"""One marker per group, in group order or by group name."""


class MarkerSymbol(NamedTuple):
    """A marker shape, and whether it is unfilled."""

    marker: Any
    is_open: bool

    @property
    def name(self) -> str:
        """The plural name for a caption, such as "open circles"."""
        name = MARKER_NAMES.get(self._name_key, "markers")
        return f"open {name}" if self.is_open else name

    @property
    def has_name(self) -> bool:
        """Whether `name` identifies the marker's shape."""
        return self._name_key in MARKER_NAMES

    @property
    def _name_key(self) -> Hashable:
        marker = self.marker.get_marker() if isinstance(self.marker, MarkerStyle) else self.marker
        return marker if isinstance(marker, str | tuple) else None


def read_markers(value: Any) -> MarkerList | None:
    """Return the validated per-group markers in `value`, or None if it is a single marker."""
    markers: MarkerList
    if isinstance(value, Mapping):  # legends and a grid's map convert levels to strings
        markers = {str(level): marker for level, marker in value.items()}
    elif isinstance(value, list | tuple | np.ndarray) and not _is_single_marker(value):
        markers = list(value)
    else:
        return None
    for marker in markers.values() if isinstance(markers, dict) else markers:
        try:
            MarkerStyle(marker)
        except (TypeError, ValueError):
            raise LinesError(f"marker got {marker!r}, which is not a matplotlib marker.") from None
    return markers


def map_levels_to_markers(markers: MarkerList, levels: list[str]) -> dict[str, Any]:
    """Return a dict from level to marker. Raise unless `markers` covers all of `levels`."""
    if isinstance(markers, dict):
        if missing_levels := [level for level in levels if level not in markers]:
            raise LinesError(f"marker has no entry for {', '.join(map(repr, missing_levels))}.")
        return markers
    if len(markers) < len(levels):
        raise LinesError(
            f"marker has {format_count(len(markers), 'marker')} for {len(levels)} groups, so none "
            f"for {levels[len(markers)]!r}. Pass one marker per group."
        )
    return dict(zip(levels, markers, strict=False))


def _is_single_marker(items: Any) -> bool:
    """Return whether `items` is one marker: a tuple of numbers or a list of vertices."""
    are_numbers = all(isinstance(item, Real) for item in items)
    are_vertices = all(np.shape(item) == (2,) for item in items)
    return len(items) > 1 and (are_numbers or are_vertices)
