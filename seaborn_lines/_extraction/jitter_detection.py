"""Detection of points that seaborn has jittered or aggregated.

Each seaborn function is identified by a combination of features, never by one alone. The features
are the order and geometry of its artists, because users override widths and styles vary. A default
width or alpha is tested only where direct matplotlib calls produce the same structure.

`preceding` and `following` are the artists drawn just before and after the one being tested.
"""

import colorsys
import math
import re
from itertools import pairwise
from typing import TypeGuard

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.path import Path

from .._axes.artist_queries import PackageArtist, get_user_artists
from .._axes.markers import WHITE, encode_color, has_marker
from .._estimators.sample import FloatArray
from .point_artists import PointArtist
from .summary_markers import GroupCenters


def detect_jitter_or_aggregation(ax: Axes, point_artists: list[PointArtist]) -> str:
    """Return the evidence that seaborn jittered or aggregated `point_artists`, or "" if none."""
    point_artists = [item for item in point_artists if not isinstance(item.artist, PackageArtist)]
    if _is_stripplot_or_swarmplot(ax, point_artists):
        return "They form the narrow strips of stripplot or swarmplot"
    user_artists = get_user_artists(ax)
    draw_order = {artist: index for index, artist in enumerate(user_artists)}
    point_count = sum(len(item.xy) for item in point_artists)
    for item in point_artists:
        artist, xy = item.artist, item.xy
        index, window_size = draw_order[artist], len(xy) + 4
        preceding, following = (
            user_artists[max(index - window_size, 0) : index],
            user_artists[index + 1 : index + 1 + window_size],
        )
        if isinstance(artist, Line2D):
            are_means = _is_lineplot(artist, xy, preceding, following) or _is_pointplot(
                artist, xy, following
            )
        else:
            are_means = _is_binned_regplot(artist, xy, preceding, following)
        reason = "They have seaborn's error bars or band for a mean" if are_means else ""
        if not reason and _is_estimator_regplot(artist, xy, following):
            reason = "They are regplot's estimates, one for each x"
        if reason and not _is_summary_overlay(artist, xy, point_artists, point_count):
            return reason
        if _is_regplot(artist, xy, following) and _violates_normal_equations(xy, following[0]):
            return "regplot's line is not their least-squares line"
    return ""


def has_solid_regplot_line(ax: Axes) -> bool:
    """Return whether `ax` shows a solid, unlabelled line with regplot's band or default width."""
    return any(
        _has_regplot_grid(line)
        and line.get_visible()
        and line.get_linestyle() == "-"
        and str(line.get_label()).startswith("_")
        and (_has_regplot_width(line) or _is_regplot_band(band, line))
        for line, band in pairwise(get_user_artists(ax))
    )


def _is_summary_overlay(
    artist: Artist, xy: FloatArray, point_artists: list[PointArtist], point_count: int
) -> bool:
    """Return whether the estimates `xy` are drawn over their raw data, which can be fitted."""
    if len(xy) < point_count / 20:
        return True
    other_points = [item.xy for item in point_artists if item.artist is not artist]
    return len(xy) <= point_count / 3 and GroupCenters(other_points).contains_all(xy)


def _is_stripplot_or_swarmplot(ax: Axes, point_artists: list[PointArtist]) -> bool:
    """Return whether `point_artists` are stripplot's: one per level, unlabelled and disjoint."""
    strips = [
        strip
        for strip in point_artists
        if isinstance(strip.artist, PathCollection) and strip.label is None
    ]
    if any(
        "draw" in vars(strip.artist) for strip in strips
    ):  # swarmplot wraps draw to offset its points
        return True
    collections = [strip.artist for strip in strips if isinstance(strip.artist, PathCollection)]
    if len(strips) < 2:
        return False
    has_auto_edges = _has_stripplot_edge_color(collections)
    if not (has_auto_edges or _is_single_stripplot_call(collections)):
        return False
    point_counts = np.array([len(strip.xy) for strip in strips])
    for axis_index, axis in enumerate((ax.xaxis, ax.yaxis)):
        limits = np.array(
            [(strip.xy[:, axis_index].min(), strip.xy[:, axis_index].max()) for strip in strips]
        )
        low, high = axis.get_transform().transform(limits.ravel()).reshape(-1, 2).T
        widths, spacing = high - low, np.diff(np.sort(low + high)).min() / 2
        if not 0 < widths.max() < spacing:
            continue
        # Every level has the same uniform jitter. This bounds the probability of each width.
        probabilities = point_counts * (widths / widths.max()) ** (point_counts - 1)
        is_jitter = probabilities.min() > 1e-4 and np.count_nonzero(widths) > 1
        if has_auto_edges or (is_jitter and widths.max() < spacing / 2):
            return True
    return False


def _has_stripplot_edge_color(collections: list[PathCollection]) -> bool:
    """Return whether `collections` have stripplot's edgecolor="auto".

    That is a grey with 0.6 times the lightness of the darkest face colour.
    """
    edges = np.concatenate([np.asarray(points.get_edgecolor()) for points in collections])[:, :3]
    if len(edges) != len(collections) or np.ptp(edges) != 0:
        return False
    faces = np.concatenate([np.asarray(points.get_facecolor()) for points in collections])[:, :3]
    if not len(faces) or not edges[0, 0]:  # black is also the most common explicit edge colour
        return False
    lightness = colorsys.rgb_to_hls(*faces[(faces.max(axis=1) + faces.min(axis=1)).argmin()])[1]
    # The darkest hue level may be absent from this facet, so accept a darker, unquantized grey.
    is_quantized = any(math.isclose(edges[0, 0] * n, round(edges[0, 0] * n)) for n in (100, 255))
    return math.isclose(edges[0, 0], 0.6 * lightness) or (
        edges[0, 0] < 0.6 * lightness and not is_quantized
    )


def _is_single_stripplot_call(collections: list[PathCollection]) -> bool:
    """Return whether `collections` are styled consistently with one call to stripplot.

    They must have one marker, one colour or a colour per point, and a stripplot default.
    """
    faces = [np.asarray(points.get_facecolor()) for points in collections]
    has_hue = all(
        len(colors) == len(np.asarray(points.get_offsets()))
        for colors, points in zip(faces, collections, strict=True)
    )
    return (has_hue or all(np.array_equal(colors, faces[0]) for colors in faces)) and all(
        np.array_equal(points.get_sizes(), collections[0].get_sizes())
        and np.array_equal(points.get_paths()[0].vertices, collections[0].get_paths()[0].vertices)
        and _has_explicit_color(points)
        # A user's loop over Axes.scatter has the same structure, and neither of these defaults.
        and (points.get_zorder() == 3 or _has_zero_width_edge(points))
        for points in collections
    )


def _has_zero_width_edge(points: PathCollection) -> bool:
    """Return whether `points` has a zero-width edge that is neither white nor the face colour."""
    edges, faces = np.asarray(points.get_edgecolor()), np.asarray(points.get_facecolor())
    if np.any(points.get_linewidth()) or len(edges) != 1 or not len(faces):
        return False
    return tuple(edges[0, :3]) not in (tuple(faces[0, :3]), (1, 1, 1))


def _is_lineplot(
    line: Line2D, xy: FloatArray, preceding: list[Artist], following: list[Artist]
) -> bool:
    """Return whether `line` has lineplot's error band in its colour, or lineplot's error bars."""
    if isinstance(band := following[0], PolyCollection):
        # A user's plot and fill_between have the same structure, but not lineplot's marker edge.
        edge_color = line.get_markeredgecolor()
        has_default_width = line.get_markeredgewidth() == 0.75
        has_line_color = np.array_equal(
            np.asarray(band.get_edgecolor())[:1, :3], [to_rgb(line.get_color())]
        )
        is_white = encode_color(edge_color) == WHITE
        has_default_color = isinstance(edge_color, str) and edge_color == "w"
        return _is_band_over_x(band, xy[:, 0]) and (
            (is_white and has_default_width)
            or (has_line_color and (has_default_color or has_default_width))
        )
    # errorbar draws its bars before or after its markers, and only lineplot sets a capstyle.
    neighbors = *preceding[-4:], *following[:4]
    bars = [
        artist
        for artist in neighbors
        if isinstance(artist, LineCollection) and artist.get_capstyle()
    ]
    has_bars = any(len(segment) for collection in bars for segment in collection.get_segments())
    return has_bars and any(
        isinstance(artist, Line2D) and np.array_equal(artist.get_xydata(), xy, equal_nan=True)
        for artist in neighbors
    )


def _is_band_over_x(band: Artist, x: FloatArray) -> bool:
    """Return whether `band` is a PolyCollection whose distinct x coordinates equal `x`."""
    if not isinstance(band, PolyCollection):
        return False
    vertex_x = [np.asarray(path.vertices)[:, 0] for path in band.get_paths()]
    return bool(vertex_x) and np.array_equal(np.unique(np.concatenate(vertex_x)), x)


def _is_pointplot(line: Line2D, xy: FloatArray, following: list[Artist]) -> bool:
    """Return whether `line` precedes a bar per point, with pointplot's caps or marker sizing."""
    width = line.get_linewidth()
    is_sized_by_width = math.isclose(
        line.get_markersize(), width * math.sqrt(2 * math.pi)
    ) or math.isclose(line.get_markeredgewidth(), 0.75 * width)
    # pointplot draws a bar and its two caps as one line of 8 vertices.
    has_caps = isinstance(following[0], Line2D) and np.shape(following[0].get_xdata()) == (8,)
    return (has_caps or is_sized_by_width) and _are_error_bars(xy, following[: len(xy)])


def _is_binned_regplot(
    points: PathCollection, xy: FloatArray, preceding: list[Artist], following: list[Artist]
) -> bool:
    """Return whether `points` follows a bar per point, as with regplot's x_bins or x_estimator.

    regplot's line comes next, unless fit_reg=False.
    """
    faces = np.asarray(points.get_facecolor())
    if len(faces) != 1 or not _are_error_bars(xy, bars := preceding[-len(xy) :]):
        return False
    assert isinstance(bars[0], Line2D)
    if encode_color(bars[0].get_color()) != encode_color(tuple(faces[0])):
        return False
    width, has_estimator_size = bars[0].get_linewidth(), np.array_equal(points.get_sizes(), [50])
    has_default_width = math.isclose(width, 1.75 * mpl.rcParams["lines.linewidth"])
    return (
        _has_regplot_grid(following[0])
        or has_default_width
        or (has_estimator_size and width > 2 * np.max(points.get_linewidth()))
    )


def _are_error_bars(xy: FloatArray, bars: list[Artist]) -> bool:
    """Return whether `bars` has a line per point of `xy`, in order, most passing through it."""
    lines = [bar for bar in bars if isinstance(bar, Line2D) and not has_marker(bar)]
    if not 1 < len(xy) == len(lines):
        return False
    intersecting_count = 0
    for point, line in zip(xy, lines, strict=True):
        endpoints = np.asarray(line.get_xydata())
        endpoints = endpoints[3:5] if len(endpoints) == 8 else endpoints  # the bar between two caps
        if len(endpoints) == 2 and (endpoints == point).all(axis=0).any():
            intersecting_count += (endpoints.min(axis=0) <= point).all() and (
                point <= endpoints.max(axis=0)
            ).all()
    return 2 * intersecting_count > len(xy)


def _has_regplot_grid(line: Artist) -> TypeGuard[Line2D]:
    """Return whether `line` is a Line2D evaluated at 100 x values, as regplot's is."""
    return isinstance(line, Line2D) and np.shape(line.get_xdata()) == (100,)


def _is_regplot(points: Artist, xy: FloatArray, following: list[Artist]) -> bool:
    """Return whether `points` and the next line come from regplot, not from a user's model."""
    line, band = following[:2]
    if not (isinstance(points, PathCollection) and _has_regplot_grid(line)):
        return False
    has_default_alpha = np.array_equal(points.get_alpha(), 0.8)  # type: ignore[arg-type]
    has_hex_color = _has_regplot_color(points, line)
    x = np.asarray(line.get_xydata())[:, 0]
    has_band = _is_band_over_x(band, x)
    if _is_regplot_band(band, line) and (has_default_alpha or has_hex_color):
        return True
    # regplot's line spans the x range of the data, and jitter moves points outside that range.
    exceeds_line = np.nanmin(xy[:, 0]) < x[0] or x[-1] < np.nanmax(xy[:, 0])
    if has_hex_color and has_default_alpha and exceeds_line and not has_band:
        return True
    # Otherwise the structure is also that of a user's scatter and model line.
    if not _has_regplot_width(line):
        return False
    has_alpha = isinstance(points.get_alpha(), float)
    has_estimator_size = np.array_equal(points.get_sizes(), [50])
    return has_estimator_size or has_default_alpha or (has_alpha and _has_same_color(points, line))


def _is_estimator_regplot(points: Artist, xy: FloatArray, following: list[Artist]) -> bool:
    """Return whether `points` come from regplot's x_estimator or x_bins, without error bars.

    In a balanced design regplot's line is also the least-squares line of the means, so
    `_violates_normal_equations` cannot detect them.
    """
    line, band = following[:2]
    if not (isinstance(points, PathCollection) and _has_regplot_grid(line)):
        return False
    # regplot always sets an alpha on raw points of one colour, and sorts only its estimates.
    if points.get_alpha() is not None or len(np.asarray(points.get_facecolor())) != 1:
        return False
    x = np.asarray(line.get_xydata())[:, 0]
    if not ((np.diff(xy[:, 0]) > 0).all() and x[0] <= xy[0, 0] and xy[-1, 0] <= x[-1]):
        return False
    has_hex_color, has_estimator_size = (
        _has_regplot_color(points, line),
        list(points.get_sizes()) == [50],
    )
    if _is_regplot_band(band, line):
        return has_hex_color or (has_estimator_size and _has_explicit_color(points))
    has_other_band = _is_band_over_x(band, x)
    is_unlabelled = str(line.get_label()).startswith("_")
    return has_hex_color and has_estimator_size and is_unlabelled and not has_other_band


def _is_regplot_band(band: Artist, line: Line2D) -> bool:
    """Return whether `band` has regplot's fixed style: the colour of `line`, and alpha 0.15."""
    x = np.asarray(line.get_xydata())[:, 0]
    if not (isinstance(band, PolyCollection) and _is_band_over_x(band, x)):
        return False
    face, edge = (
        np.asarray(colors)[:1, :3] for colors in (band.get_facecolor(), band.get_edgecolor())
    )
    has_line_color = np.array_equal(face, [to_rgb(line.get_color())])
    return has_line_color and band.get_alpha() == 0.15 and not np.array_equal(face, edge)


def _has_regplot_color(points: PathCollection, line: Line2D) -> bool:
    """Return whether `points` and `line` share a lower-case hex colour, as regplot passes it."""
    is_hex = re.fullmatch("#[0-9a-f]{6}", str(line.get_color())) is not None
    return is_hex and _has_same_color(points, line) and _has_explicit_color(points)


def _has_explicit_color(points: PathCollection) -> bool:
    """Return whether `points` may have been drawn with color=.

    Without color=, a filled marker's edge is "face", and both getters return the same array.
    """
    # matplotlib sets "face" on every unfilled marker, whose path is not closed.
    codes = points.get_paths()[0].codes
    is_filled = codes is not None and np.asarray(codes)[-1] == Path.CLOSEPOLY
    return not is_filled or points.get_edgecolor() is not points.get_facecolor()


def _has_same_color(points: PathCollection, line: Line2D) -> bool:
    faces = np.asarray(points.get_facecolor())
    return len(faces) == 1 and encode_color(tuple(faces[0])) == encode_color(line.get_color())


def _has_regplot_width(line: Line2D) -> bool:
    return math.isclose(line.get_linewidth(), 1.5 * mpl.rcParams["lines.linewidth"])


def _violates_normal_equations(xy: FloatArray, line: Artist) -> bool:
    """Return whether `line` is straight but is not the least-squares or Huber fit of `xy`.

    regplot fits the raw data, so a mismatch shows that `xy` are jittered or binned.
    """
    assert isinstance(line, Line2D)
    line_x, line_y = np.asarray(line.get_xydata()).T
    if not (
        line_x[0] < line_x[-1]
        and np.allclose(np.diff(line_y), np.diff(line_y)[0], rtol=1e-6, atol=0)
    ):
        return False
    point_x, point_y = xy[np.isfinite(xy).all(axis=1)].T
    residuals = (
        point_y
        - line_y[0]
        - (line_y[-1] - line_y[0]) / (line_x[-1] - line_x[0]) * (point_x - line_x[0])
    )
    # With robust=True, the normal equations hold for residuals clipped at Huber's threshold.
    huber_threshold = 1.345 * np.median(np.abs(residuals)) / 0.6745
    tolerance = 1e-5 * np.ptp(point_y) * len(residuals)
    return all(
        abs(psi.sum()) > tolerance
        or abs(psi @ (point_x - point_x[0])) > tolerance * np.ptp(point_x)
        for psi in (residuals, np.clip(residuals, -huber_threshold, huber_threshold))
    )
