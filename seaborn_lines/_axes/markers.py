"""Marker appearance: the colour, path and size that distinguish series of points.

A colour is encoded as the integer 0xRRGGBB, without alpha, for fast comparison of large arrays.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.path import Path

from .._estimators.sample import IndexArray
from .._inputs.markers import MARKER_NAMES, MarkerSymbol
from .._inputs.palette import Color

NO_COLOR, BLACK, WHITE = -1, 0, 0xFFFFFF
_WHITE_FACE_FLAG = 1 << 24
"""A bit added to the edge colour, to distinguish a white-filled marker from a solid one."""


class MarkerAppearance(NamedTuple):
    """The colour, path, fill and size of a set of markers."""

    color: int
    """The face colour, or the edge colour if the face is empty or white. NO_COLOR if it varies."""
    outline: bytes | None
    """The encoded vertices of the marker path. None for a patch, or if the marker varies."""
    is_hollow: bool
    size: float | None
    """The marker size in points. None if it varies."""
    is_scatter: bool

    @property
    def shape(self) -> tuple[bytes | None, bool]:
        """The path and fill, which a legend handle shares with its points."""
        return self.outline, self.is_hollow

    @property
    def without_color(self) -> "MarkerAppearance":
        return self._replace(color=NO_COLOR)

    @property
    def symbol(self) -> MarkerSymbol | None:
        """The marker name (or else its path) and fill, or None if there is no single marker."""
        if not self.outline:
            return None
        marker: Any = next(filter(self.is_marker, MARKER_NAMES), None)
        is_open = self.is_hollow or self.color >= _WHITE_FACE_FLAG
        return MarkerSymbol(marker or Path(np.frombuffer(self.outline).reshape(-1, 2)), is_open)

    def is_marker(self, marker: Hashable) -> bool:
        """Return whether the outline is that of the matplotlib `marker`, such as "o"."""
        return self.outline == _encode_named_marker(marker)


def decode_color(code: int) -> Color:
    """Return the RGB tuple for the colour `code`."""
    return (code >> 16 & 255) / 255, (code >> 8 & 255) / 255, (code & 255) / 255


def encode_color(color: Any) -> int:
    """Return `color` as 0xRRGGBB, or NO_COLOR if it is fully transparent."""
    red, green, blue, alpha = to_rgba(color)
    if not alpha:
        return NO_COLOR
    return round(red * 255) << 16 | round(green * 255) << 8 | round(blue * 255)


def has_marker(line: Line2D) -> bool:
    marker = line.get_marker()
    return not (isinstance(marker, str) and marker in ("None", "none", "", " "))


def has_visible_line(line: Line2D) -> bool:
    """Return whether `line` draws visible segments between its points."""
    is_stroked = line.get_linestyle() != "None" and line.get_linewidth() > 0
    return is_stroked and encode_color(line.get_color()) != NO_COLOR


def get_marker_appearance(
    artist: Line2D | Collection | Patch,
) -> tuple[MarkerAppearance, IndexArray]:
    """Return the appearance of `artist` and its colour codes, either one or one per point.

    The code of an invisible point is NO_COLOR.
    """
    outline = size = None
    edge_colors: object
    if isinstance(artist, Line2D):
        if not has_marker(artist):
            code = encode_color(artist.get_color())
            appearance = MarkerAppearance(
                color=code, outline=b"", is_hollow=False, size=None, is_scatter=False
            )
            return appearance, np.array([code])
        marker, size = artist.get_marker(), artist.get_markersize()
        outline = (
            _encode_named_marker(marker) if isinstance(marker, str) else _encode_marker(marker)
        )
        face_codes = _encode_colors(artist.get_markerfacecolor())
        edge_colors = artist.get_markeredgecolor()
    else:
        if isinstance(artist, PathCollection):
            if len(set(map(id, paths := artist.get_paths()))) == 1:
                outline = encode_outline(paths[0])
            if len(sizes := artist.get_sizes()) and sizes.min() == sizes.max():
                size = float(sizes[0]) ** 0.5
        face_codes, edge_colors = _encode_face_colors(artist), artist.get_edgecolor()
    is_hollow = bool(face_codes.max() == NO_COLOR)
    codes = face_codes
    if (face_codes == NO_COLOR).any() or (face_codes == WHITE).any():
        codes = _substitute_edge_colors(face_codes, _encode_colors(edge_colors), is_hollow)
    color = int(codes[0]) if len(codes) == 1 else NO_COLOR
    is_scatter = isinstance(artist, PathCollection)
    appearance = MarkerAppearance(
        color=color, outline=outline, is_hollow=is_hollow, size=size, is_scatter=is_scatter
    )
    return appearance, codes


def get_marker_path(marker: MarkerStyle) -> Path:
    """Return the path of `marker` with its transform applied, as ``Axes.scatter`` stores it."""
    return marker.get_path().transformed(marker.get_transform())


def encode_outline(path: Path) -> bytes:
    """Return the rounded vertices of `path` as a hashable key. Adding 0.0 normalizes -0.0."""
    return (np.asarray(path.vertices).round(3) + 0.0).tobytes()


def _encode_face_colors(artist: Collection | Patch) -> IndexArray:
    """Return the face colour codes of `artist`, with its colormap applied."""
    if isinstance(artist, Patch) or (values := artist.get_array()) is None:
        return _encode_colors(artist.get_facecolor())
    # matplotlib applies the colormap only at draw time, so get_facecolor is not yet valid.
    return _encode_colors(artist.to_rgba(values, artist.get_alpha()))


def _substitute_edge_colors(
    face_codes: IndexArray, edge_codes: IndexArray, is_hollow: bool
) -> IndexArray:
    """Return `face_codes`, with `edge_codes` substituted for empty or white faces."""
    face_codes, edge_codes = (
        np.resize(codes, max(len(face_codes), len(edge_codes)))
        for codes in (face_codes, edge_codes)
    )
    if not is_hollow:
        # seaborn keeps the white edge of a point that it hides with a transparent face.
        edge_codes[edge_codes == WHITE] = NO_COLOR
    uses_edge_color = np.isin(face_codes, (NO_COLOR, WHITE)) & (edge_codes != NO_COLOR)
    return np.where(
        uses_edge_color, edge_codes + _WHITE_FACE_FLAG * (face_codes == WHITE), face_codes
    )


def _encode_colors(colors: Any) -> IndexArray:
    """Return the code of each of `colors`, or a single NO_COLOR if there are none."""
    rgba = colors if isinstance(colors, np.ndarray) and colors.ndim == 2 else to_rgba_array(colors)
    if len(rgba) <= 1:
        return np.array([encode_color(tuple(rgba[0].tolist())) if len(rgba) else NO_COLOR])
    codes = (np.round(rgba[:, :3] * 255) @ (65536, 256, 1)).astype(np.int64)
    return np.where(rgba[:, 3] > 0, codes, NO_COLOR)


def _encode_marker(marker: Any) -> bytes:
    return encode_outline(get_marker_path(MarkerStyle(marker)))


_encode_named_marker = lru_cache(maxsize=64)(_encode_marker)
