"""Mark each excluded point, unless a visible line on its Axes fits it.

A layer's marks hold all of its excluded points. Those that need no mark are masked, not deleted, so
that they keep their per-point properties for when the other line is removed.
"""

from collections.abc import Iterable

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import IdentityTransform

from .._axes.artist_queries import has_user_data
from .._axes.markers import get_marker_path, has_marker
from .._estimators.sample import BoolArray, FloatArray, IndexArray
from .._extraction.deduplication import compute_point_ids
from .._extraction.matching import match_points
from .._extraction.point_artists import find_point_artists
from .artists import ExcludedPoints, Points
from .layers import Layer
from .mark_styles import MarkStyle, list_symbols, select_mark_style
from .points import MAX_VECTOR_POINTS
from .properties import set_default
from .style import Theme, blend_colors

# The maximum number of marks on a panel, their minimum width in points, their alpha, and the
# fraction of the background in their colour. A few marks must be noticeable among tiny points,
# whereas many overlap, and would saturate to black at any alpha.
_DENSITY_STEPS = ((500, 3.0, 1.0, 0.0), (MAX_VECTOR_POINTS, 1.5, 0.8, 0.2), (np.inf, 1.0, 0.6, 0.5))
_MAX_STROKE_FRACTION = 0.13
"""The maximum stroke width, as a fraction of the marker width."""


def create_overlay_marks(ax: Axes, xy: FloatArray, theme: Theme, mark_count: int) -> ExcludedPoints:
    """Return markers for the points of `ax` at `xy`. `mark_count` is the total for the panel."""
    steps = (step for step in _DENSITY_STEPS if mark_count <= step[0])
    _, min_width, alpha, background_fraction = next(steps)
    widths = np.maximum(_measure_point_widths(ax, xy), min_width)
    marks = ExcludedPoints(
        (),
        offsets=xy,
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        facecolors="none",
        edgecolors=blend_colors(theme.text_color, theme.background, background_fraction),
        alpha=alpha,
        label="_excluded",
        rasterized=mark_count > MAX_VECTOR_POINTS,
    )
    # Backends draw markers of one size several times faster.
    marks.point_widths = widths if np.ptp(widths) else widths[:1]
    marks.max_linewidth = 0.7 * mpl.rcParams["lines.linewidth"]
    marks.is_withheld = True
    return marks


def is_located_at(xy: FloatArray, other_xy: FloatArray) -> BoolArray:
    """Return, for each point of `xy`, whether `other_xy` has one at the same coordinates."""
    ids = compute_point_ids(np.concatenate([xy, other_xy]))
    return np.isin(ids[: len(xy)], ids[len(xy) :])


def update_mark_masks(ax: Axes, layers: list[Layer]) -> None:
    """Show the marks that the visible lines of `layers` require, and mask the others."""
    marked_layers = [(layer, layer.excluded) for layer in layers if layer.excluded]
    if not marked_layers:
        return
    scatters = [layer.points for layer in layers if layer.points and layer.points.axes]
    has_points = bool(scatters) or has_user_data(ax)
    marked_xy = np.empty((0, 2))
    # Process unfilled points first: they already show the exclusion, so they need no overlay.
    for layer, marks in sorted(marked_layers, key=lambda item: item[1].is_overlay):
        xy = _get_all_offsets(marks)
        if len(xy) != len(marks.row_indices):  # the user has replaced the offsets
            continue
        is_marked = ~_find_fitted_points(marks, [other for other in layers if other is not layer])
        if marks.is_overlay:
            is_marked &= has_points and (bool(layer.visible_lines) or not layer.lines)
            is_marked[is_marked] = match_points(xy[is_marked], marked_xy) < 0
        elif layer.unmarked_points:
            # A hollow point that loses its mark must remain visible, as an ordinary point.
            scatter_xy = np.concatenate([np.empty((0, 2)), *map(_get_all_offsets, scatters)])
            is_missing = ~is_marked
            if is_missing.any():
                is_missing &= ~is_located_at(xy, scatter_xy)
            _show_subset(ax, layer.unmarked_points, is_missing)
        _show_subset(ax, marks, is_marked)
        marked_xy = np.concatenate([marked_xy, xy[is_marked]])


def update_mark_styles(axes: Iterable[Axes], layers: Iterable[Layer]) -> None:
    """Set the marker of the excluded points of `layers` to one that is unused on all `axes`."""
    if all_marks := [layer.excluded for layer in layers if layer.excluded]:
        symbols = list_symbols(axes)
        for marks in all_marks:
            _apply_style(marks, select_mark_style(symbols, marks.is_overlay, marks.can_be_hollow))


def _apply_style(marks: ExcludedPoints, style: MarkStyle) -> None:
    if style == marks.mark_style:
        return
    marks.mark_style = style
    marks.set_paths([get_marker_path(MarkerStyle(style.marker or marks.symbol.marker))])
    if marks.point_widths is not None:
        widths = style.overlay_scale * marks.point_widths
        marks.set_sizes(widths**2)
        linewidth = min(marks.max_linewidth, _MAX_STROKE_FRACTION * float(np.median(widths)))
        set_default(marks, "linewidth", linewidth)


def _find_fitted_points(marks: ExcludedPoints, layers: list[Layer]) -> BoolArray:
    """Return, for each point of `marks`, whether a visible line of `layers` fits it."""
    xy = _get_all_offsets(marks)
    is_fitted = np.zeros(len(xy), bool)
    for layer in layers:
        if layer.fitted_rows and layer.visible_lines:
            all_xy = np.concatenate([xy, layer.fitted_rows.compute_coordinates()])
            ids, fitted_ids = np.split(compute_point_ids(all_xy), [len(xy)])
            is_same_row = np.isin(
                _combine_keys(ids, marks.row_indices),
                _combine_keys(fitted_ids, layer.fitted_rows.row_indices),
            )
            is_fitted |= np.where(marks.requires_row_match, is_same_row, np.isin(ids, fitted_ids))
    return is_fitted


def _combine_keys(location_ids: IndexArray, row_indices: IndexArray) -> IndexArray:
    return location_ids.astype(np.int64) << 32 | row_indices


def _measure_point_widths(ax: Axes, xy: FloatArray) -> FloatArray:
    """Return the width, in points, of the widest marker that `ax` shows at each of `xy`."""
    widths, median_widths = np.zeros(len(xy)), []
    for source in find_point_artists(ax, include_lines=True):
        if isinstance(source.artist, PathCollection):
            source_widths = np.sqrt(source.artist.get_sizes())
        else:
            source_widths = np.array([source.artist.get_markersize()] * has_marker(source.artist))
        if len(source_widths):
            indices = match_points(xy, source.xy)
            matched_widths = np.where(indices >= 0, source_widths[indices % len(source_widths)], 0)
            widths = np.fmax(widths, matched_widths)
            median_widths.append(np.median(source_widths))
    default_width = max(median_widths, default=mpl.rcParams["lines.markersize"])
    return np.where(widths > 0, widths, default_width)


def _get_all_offsets(points: Points) -> FloatArray:
    return np.asarray(np.ma.getdata(points.get_offsets()))


def _show_subset(ax: Axes, points: Points, is_visible: BoolArray) -> None:
    xy = _get_all_offsets(points)
    is_masked = np.column_stack([~is_visible, ~is_visible])
    points.set_offsets(np.ma.array(xy, mask=is_masked) if is_masked.any() else xy)
    set_default(points, "visible", bool(is_visible.any()))
    if points.is_withheld and is_visible.any():
        points.is_withheld = False
        ax.add_artist(points)
