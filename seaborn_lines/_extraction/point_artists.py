"""Step 1 of reading a figure: find the artists that show points."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.container import ErrorbarContainer
from matplotlib.lines import Line2D

from .._axes.artist_queries import ExcludedArtist, PackageArtist, is_data_transform
from .._axes.markers import has_marker, has_visible_line
from .._estimators.sample import FloatArray

_MADE_UP_LABELS = ("_child", "_container", "_nolegend", "_collection", "_line")


class PointArtist(NamedTuple):
    """An artist that has points."""

    artist: PathCollection | Line2D
    xy: FloatArray
    label: Hashable
    has_error_bars: bool


def find_point_artists(ax: Axes, joined: bool = False) -> list[PointArtist]:
    """The visible scatters and unjoined markers, in the order drawn. `joined` adds any line."""
    containers = [c for c in ax.containers if isinstance(c, ErrorbarContainer)]
    caps = {cap for container in containers for cap in container.lines[1]}
    with_bars: dict[Artist, object] = {c.lines[0]: c.get_label() for c in containers}
    sources = []
    for artist in ax.get_children():
        if isinstance(artist, PathCollection) and not isinstance(artist, ExcludedArtist):
            transform, xy = artist.get_offset_transform(), artist.get_offsets()
        elif isinstance(artist, Line2D) and not (
            isinstance(artist, PackageArtist) or artist in caps
        ):
            is_markers = has_marker(artist) and not has_visible_line(artist)
            if not (is_markers or joined or artist in with_bars):
                continue
            transform, xy = artist.get_transform(), artist.get_xydata()
        else:
            continue
        if _is_seen(artist) and np.size(xy) and is_data_transform(transform, ax):
            label = artist.group if isinstance(artist, PackageArtist) else None
            if label is None:
                label = _own_label(with_bars.get(artist, artist.get_label()))
            points = np.ma.filled(xy, np.nan).astype(float, copy=False)
            sources.append(PointArtist(artist, points, label, artist in with_bars))
    return sources


def concatenate_points(sources: list[PointArtist]) -> FloatArray:
    return sources[0].xy if len(sources) == 1 else np.concatenate([s.xy for s in sources])


def _is_seen(artist: Artist) -> bool:
    alpha = artist.get_alpha()
    return artist.get_visible() and (alpha is None or bool(np.count_nonzero(alpha)))


def _own_label(label: object) -> str | None:
    """None for the labels that matplotlib makes up."""
    return None if not label or str(label).startswith(_MADE_UP_LABELS) else str(label)
