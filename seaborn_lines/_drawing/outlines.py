"""Outline the segments of a line that have too little contrast with what is below them."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb, to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patheffects import Stroke

from .._axes.artist_queries import (
    PackageArtist,
    get_colormapped_areas,
    get_twin_axes,
    is_data_transform,
)
from .._axes.markers import has_marker
from .._estimators.sample import FloatArray
from .artists import FitBand, FitLine
from .geometry import resample_path
from .properties import is_default
from .style import Theme, blend_colors, ensure_contrast, is_pale

_MAX_POINTS = 1000
"""An artist with more points is sampled."""
_WINDOW_LENGTH = 9
"""The number of consecutive samples, of about 60 along a line, that are classified together."""
_MAX_COLOR_DISTANCE = 0.37
"""Colours that are closer than this in RGB space count as equal."""


class Outlines(PackageArtist, Artist):
    """The outlines of one layer's lines, drawn below all fit lines so that they cover none."""

    def __init__(self, lines: list[FitLine], bands: list[FitBand], theme: Theme) -> None:
        super().__init__()
        self.lines, self.bands, self.theme = lines, bands, theme
        self.set_in_layout(False)

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        background, _, default_width = self.theme
        for line in self.lines:
            if not (line.axes and line.get_visible()) or line.get_path_effects() or line.is_faint:
                continue
            color = to_rgb(line.get_color())
            needs_edge = is_pale(color, background)
            has_low_contrast = line.low_contrast_segments is not None and line.zorder > self.zorder
            if not (has_low_contrast or (needs_edge and is_default(line, "color"))):
                continue
            outline = Line2D(*line.compute_view_vertices().T)
            outline.update_from(line)
            outline.set_marker("None")
            if needs_edge:  # give each dash a darker edge
                width, edge = (
                    line.get_linewidth() + 0.6 * default_width,
                    ensure_contrast(color, background),
                )
                outline.set_path_effects([Stroke(linewidth=width, foreground=edge)])
            else:  # a solid outline, since outlined dots would look like data points
                edge = background
                for band in self.bands:  # match the band, to avoid a pale stripe
                    if band.line is line and band.axes:
                        edge = blend_colors(edge, color, band.get_alpha() or 0)
                width = line.get_linewidth() + 0.8 * default_width
                outline.set(
                    color=edge,
                    linestyle="-",
                    linewidth=width,
                    data=np.asarray(line.low_contrast_segments).T,
                )
            outline.draw(renderer)
        self.stale = False


def update_low_contrast_segments(ax: Axes, lines: list[FitLine]) -> None:
    """Record the segments of `lines` that cross a density, or dense points of the same colour."""
    panels = [ax, *get_twin_axes(ax)]
    has_density = any(map(get_colormapped_areas, panels))
    with np.errstate(all="ignore"):
        samples = (
            []
            if has_density
            else [rows for panel in panels for rows in _iterate_marker_samples(panel)]
        )
        markers = np.concatenate([np.empty((0, 7)), *samples])
        for line in lines:
            xy = line.compute_view_vertices()
            line.low_contrast_segments = (
                xy if has_density else _find_low_contrast_segments(ax, line, xy, markers)
            )


def _find_low_contrast_segments(
    ax: Axes, line: FitLine, xy: FloatArray, markers: FloatArray
) -> FloatArray | None:
    """Return the segments of `xy` with `markers` of the line's colour on both sides.

    NaN separates the segments. Return None if they are too short to matter.
    """
    distance = np.linalg.norm(markers[:, 3:6] - to_rgb(line.get_color()), axis=1)
    x, y, radius, *_, alpha = markers[distance < _MAX_COLOR_DISTANCE].T
    if not len(x):
        return None
    pixels = resample_path(ax.transData.transform(xy))
    if len(pixels) < _WINDOW_LENGTH:
        return None
    distance_from_line = (line.get_linewidth() / 2 + 2) * ax.figure.dpi / 72
    run, rise = np.gradient(pixels, axis=0).T
    normal_offsets = distance_from_line * (np.array([-rise, run]) / np.hypot(run, rise)).T
    has_low_contrast = np.ones(len(pixels), bool)
    for side in -1, 1:
        px, py = (pixels[has_low_contrast] + side * normal_offsets[has_low_contrast]).T[:, :, None]
        is_covered = (px - x) ** 2 + (py - y) ** 2 < radius**2
        transmittance = np.exp(is_covered @ np.log1p(-np.minimum(alpha, 0.99)))
        has_low_contrast[has_low_contrast] = transmittance < 0.4
    # A line stays legible across one or two points, so take the majority in a moving window.
    has_low_contrast = (
        np.convolve(has_low_contrast, np.ones(_WINDOW_LENGTH), "same") > _WINDOW_LENGTH / 2
    )
    if has_low_contrast.mean() < 0.12:
        return None
    return np.where(has_low_contrast[:, None], ax.transData.inverted().transform(pixels), np.nan)


def _iterate_marker_samples(ax: Axes) -> Iterator[FloatArray]:
    """Yield, for each artist of `ax`, rows of x, y and radius in pixels, followed by RGBA."""
    for artist in filter(Artist.get_visible, (*ax.collections, *ax.lines)):
        if isinstance(artist, PathCollection):
            transform, xy = artist.get_offset_transform(), np.asanyarray(artist.get_offsets())
            areas, colors = artist.get_sizes(), np.asarray(artist.get_facecolor())
        elif isinstance(artist, Line2D) and has_marker(artist):
            transform, xy = artist.get_transform(), np.asarray(artist.get_xydata())
            width = artist.get_markersize() / (2 if artist.get_marker() == "." else 1)
            areas = np.array([width**2])
            colors = to_rgba_array(to_rgba(artist.get_markerfacecolor(), artist.get_alpha()))
        else:
            continue
        if not (len(xy) and len(areas) and len(colors) and is_data_transform(transform, ax)):
            continue
        step = len(xy) // _MAX_POINTS + 1
        rows = np.arange(0, len(xy), step)
        colors = colors[rows % len(colors)]
        if isinstance(artist, PathCollection) and (values := artist.get_array()) is not None:
            colors = np.array(artist.to_rgba(values[rows % len(values)], colors[0, 3]))
        # Each sampled marker represents `step` markers, so it gets their total area.
        radius = np.sqrt(step * areas[rows % len(areas)]) / 2 * ax.figure.dpi / 72
        pixels = transform.transform(np.ma.filled(xy[rows], np.nan))
        yield np.column_stack([pixels, radius, colors])
