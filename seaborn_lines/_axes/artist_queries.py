"""Queries about an Axes: package artists, user data artists, twin Axes and shared axes."""

from collections.abc import Hashable
from itertools import takewhile
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_rgba
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Transform

from .._estimators.sample import FloatArray
from .markers import has_marker


class PackageArtist:
    """Mixin that identifies the artists created by this package."""

    group: Hashable = None
    """The group name, if the artist draws the points of a group."""

    def set(self, **properties: Any) -> Any:
        """Set several properties at once, as `matplotlib.artist.Artist.set` does."""
        # Unless a subclass has its own `set`, matplotlib spends 1 ms of import time generating one.
        return super().set(**properties)  # type: ignore[misc]


class ExcludedArtist(PackageArtist):
    """Mixin that identifies the package's markers for points excluded from the fit."""


def get_user_artists(ax: Axes) -> list[Artist]:
    """Return the children of `ax` that this package did not create."""
    return [artist for artist in ax.get_children() if not isinstance(artist, PackageArtist)]


def is_data_transform(transform: Transform, ax: Axes) -> bool:
    """Return whether `transform` is `ax.transData`, plus at most a display offset (a dodge)."""
    if transform is ax.transData or transform.depth <= ax.transData.depth:
        return transform is ax.transData
    probe_points = [(0.2, 0.3), (0.7, 0.9)]
    offsets = transform.transform(probe_points) - ax.transData.transform(probe_points)
    return bool(np.allclose(offsets[0], offsets[1], rtol=0, atol=1e-6))


def has_user_data(ax: Axes) -> bool:
    """Return whether user artists plot data on `ax`, ignoring reference lines and proxies."""
    return any(
        isinstance(artist, AxesImage) or _is_data_artist(artist, ax)
        for artist in get_user_artists(ax)
    )


def get_colormapped_areas(ax: Axes) -> list[Artist]:
    """Return the user's hexbins, 2D histograms, filled contours and images on `ax`."""
    return [
        artist
        for artist in get_user_artists(ax)
        if isinstance(artist, Collection | AxesImage)
        and not isinstance(artist, PathCollection)
        and artist.get_array() is not None
    ]


def _is_data_artist(artist: Artist, ax: Axes) -> bool:
    """Return whether `artist` plots data on `ax`, as opposed to a reference line or a proxy."""
    if isinstance(artist, Line2D):
        if not (np.size(artist.get_xdata()) and is_data_transform(artist.get_transform(), ax)):
            return False
        return has_marker(artist) or not _is_collinear(np.asarray(artist.get_xydata()))
    if isinstance(artist, Collection):
        if is_data_transform(artist.get_offset_transform(), ax):
            return bool(len(np.asarray(artist.get_offsets())))
        get_segments = getattr(artist, "get_segments", None)
        if get_segments and len(artist.get_paths()) <= 3:  # from hlines or vlines
            return not all(map(_is_collinear, get_segments()))
        return artist.get_array() is not None or is_data_transform(artist.get_transform(), ax)
    return isinstance(artist, Patch) and artist.get_data_transform() is ax.transData


def _is_collinear(xy: FloatArray) -> bool:
    """Return whether all the points `xy` lie on one straight line."""
    if len(xy) <= 2:
        return True
    (dx, dy), (run, rise) = (xy - xy[0]).T, xy[-1] - xy[0]
    if not (run or rise):  # a closed outline, such as the box of a box plot
        return not (dx.any() or dy.any())
    return bool(np.all(np.abs(dx * rise - dy * run) <= 1e-9 * abs(run * rise)))


def get_frame_key(ax: Axes) -> Hashable:
    """Return a key that is equal for twin Axes, and only for them.

    Equal positions are not sufficient: patchworklib creates every Axes at one position, and moves
    them after they are filled. An opaque Axes would hide the other, so a twin must be transparent.
    """
    # An inset or a colour bar starts at its parent's position, and its locator then moves it.
    if _is_opaque(ax) or (ax.get_axes_locator() is not None and ax.patch.get_visible()):
        return ax
    coincident_axes = _get_coincident_axes(ax)
    candidates = [
        other for other in coincident_axes if _is_opaque(other) and other.get_axes_locator() is None
    ]
    if not candidates:
        return ax.figure, _get_position_key(ax)
    earlier_axes = list(takewhile(lambda other: other is not ax, coincident_axes))
    # Prefer the Axes that shares an axis with ax, then the last one created before ax.
    return max(
        reversed(candidates), key=lambda other: (_is_sharing_axis(ax, other), other in earlier_axes)
    )


def get_first_twin(ax: Axes) -> Axes:
    """Return the first Axes of the figure that has the frame of `ax`."""
    return next(iter(_get_frame_members(ax)), ax)


def get_twin_axes(ax: Axes) -> list[Axes]:
    """Return the other Axes that have the frame of `ax`."""
    return [other for other in _get_frame_members(ax) if other is not ax]


def get_shared_siblings(ax: Axes, role: str) -> list[Axes]:
    """Return every Axes that shares the `role` ("x" or "y") axis of `ax`, including `ax`."""
    return getattr(ax, f"get_shared_{role}_axes")().get_siblings(ax)


def _get_frame_members(ax: Axes) -> list[Axes]:
    frame_key = get_frame_key(ax)
    return [other for other in _get_coincident_axes(ax) if get_frame_key(other) == frame_key]


def _get_coincident_axes(ax: Axes) -> list[Axes]:
    position_key = _get_position_key(ax)
    return [
        other
        for other in ax.figure.axes
        if other.figure is ax.figure and _get_position_key(other) == position_key
    ]


def _get_position_key(ax: Axes) -> bytes:
    return ax.get_position(original=True).get_points().tobytes()


def _is_opaque(ax: Axes) -> bool:
    is_patch_drawn = ax.axison and ax.get_frame_on() and ax.patch.get_visible()
    return bool(is_patch_drawn and to_rgba(ax.patch.get_facecolor())[3] == 1)


def _is_sharing_axis(ax: Axes, other: Axes) -> bool:
    return any(other in get_shared_siblings(ax, role) for role in "xy")
