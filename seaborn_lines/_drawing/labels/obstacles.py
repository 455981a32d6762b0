"""The obstacles that text must avoid, and their costs. All coordinates are in pixels."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.legend import Legend
from matplotlib.offsetbox import OffsetBox
from matplotlib.path import Path
from matplotlib.transforms import Bbox, BboxTransform, Transform

from ..._axes.artist_queries import get_colormapped_areas, get_twin_axes, is_data_transform
from ..._axes.legends import get_figure_legends, get_root_figure
from ..._axes.markers import has_marker, has_visible_line
from ..._estimators.sample import BoolArray, FloatArray
from ..artists import Ellipse, FitBand, FitLine
from ..geometry import resample_path

OVERLAP = 1e9
"""The cost of touching other text, or of not fitting. Covering one more point costs 1."""
_FIRST_POINT_COST = 30
"""The cost added once if any point is covered, so that covering a line is preferred."""
_LINE_COST = 1.0
_FAINT_LINE_COST = 0.3
_BAR_COST = 0.3
_ELLIPSE_COST = 0.2
_BAND_EDGE_COST = 0.06
_BAND_COST = 0.004
_MAX_POINTS = 20_000
"""An artist with more points is sampled."""
_GRID = (np.mgrid[:16, :16].reshape(2, -1).T + 0.5) / 16


@dataclass(frozen=True, kw_only=True)
class Obstacles:
    """The contents of one Axes and its twins."""

    frame: Bbox
    pixels_per_point: float
    text_boxes: list[Bbox]
    points: FloatArray
    """The data points, then samples along lines and within bands."""
    costs: FloatArray
    data_point_count: int
    marker_radius: float
    _cost_cache: dict[bytes, FloatArray] = field(default_factory=dict, init=False)

    @classmethod
    def collect(
        cls,
        ax: Axes,
        renderer: RendererBase | None,
        moving: Collection[Artist | None],
        shaded_points: list[FloatArray],
    ) -> "Obstacles":
        """Return the obstacles on `ax`, without the `moving` text that is about to be placed.

        `shaded_points`, in data coordinates, are shown only as a density. Without a `renderer`,
        text is ignored.
        """
        panels = [ax, *get_twin_axes(ax)]
        markers = [marker for panel in panels for marker in _iterate_markers(panel)]
        samples = []
        with np.errstate(all="ignore"):
            for transform, xy, _ in markers:
                subset = np.ma.filled(_subsample(xy), np.nan)
                samples.append((transform.transform(subset), len(xy) / len(subset)))
            samples += [(ax.transData.transform(xy), 1.0) for xy in shaded_points]
            data_point_count = sum(len(xy) for xy, _ in samples)
            samples += [sample for panel in panels for sample in _sample_shapes(panel)]
        pixels_per_point = ax.figure.dpi / 72
        return cls(
            frame=ax.bbox.frozen(),
            pixels_per_point=pixels_per_point,
            text_boxes=_measure_text_boxes(ax, panels, moving, renderer) if renderer else [],
            points=np.concatenate([np.empty((0, 2)), *(xy for xy, _ in samples)]),
            costs=np.repeat([cost for _, cost in samples], [len(xy) for xy, _ in samples]),
            data_point_count=data_point_count,
            marker_radius=max((width / 2 for *_, width in markers), default=0) * pixels_per_point,
        )

    def with_frame(self, frame: Bbox, points: FloatArray) -> "Obstacles":
        """Return these obstacles in another `frame`, with their samples moved to `points`."""
        transform = BboxTransform(self.frame, frame)
        boxes = [box.transformed(transform) for box in self.text_boxes]
        return replace(self, frame=frame, points=points, text_boxes=boxes)

    @property
    def gap(self) -> float:
        """The minimum distance in pixels from text to the frame and to other text."""
        point = self.pixels_per_point
        return min(3.5 * point, 0.013 * self.frame.width + 0.5 * point)

    @property
    def clearance(self) -> float:
        """The minimum distance in pixels from text to the centre of a marker."""
        return max(self.gap, min(self.marker_radius, 8 * self.pixels_per_point))

    def compute_cost(
        self, xs: FloatArray, ys: FloatArray, size: FloatArray, occupied: list[Bbox]
    ) -> FloatArray:
        """Return the cost of a box with its lower left corner at each of `xs` by each of `ys`."""
        key = np.concatenate([xs, ys, size]).tobytes()
        if key not in self._cost_cache:
            half, count = size / 2, self.data_point_count
            half_extent = half + self.clearance
            in_x = np.abs(self.points[:, 0] - (xs[:, None] + half[0])) < half_extent[0]
            in_y = np.abs(self.points[:, 1] - (ys[:, None] + half[1])) < half_extent[1]
            weighted = in_x * self.costs
            of_data = weighted[:, :count] @ in_y[:, :count].T
            of_shapes = weighted[:, count:] @ in_y[:, count:].T
            self._cost_cache[key] = of_data + _FIRST_POINT_COST * (of_data > 0) + of_shapes
        return self._cost_cache[key] + self.compute_overlap(xs, ys, size, occupied)

    def compute_overlap(
        self, xs: FloatArray, ys: FloatArray, size: FloatArray, occupied: list[Bbox]
    ) -> FloatArray:
        """Return the part of the cost that comes from touching text. It grows with the area."""
        cost, gap = np.zeros((len(xs), len(ys))), self.gap
        for box in *self.text_boxes, *occupied:
            (x0, y0), (x1, y1) = box.get_points().tolist()
            width = np.minimum(xs + size[0], x1) - np.maximum(xs, x0) + 2 * gap
            height = np.minimum(ys + size[1], y1) - np.maximum(ys, y0) + gap
            area = np.outer(np.maximum(width, 0), np.maximum(height, 0))
            cost += OVERLAP * (area + (area > 0))
        return cost

    def compute_coverage(self, box: Bbox) -> float:
        """Return the cost of the points and lines at `box`. Bands do not count."""
        is_covered = self._find_points_in(box, self.clearance)
        covers_data = is_covered[: self.data_point_count].any()
        costs = self.costs[is_covered]
        return float(costs[costs > _BAND_EDGE_COST].sum() + _FIRST_POINT_COST * covers_data)

    def has_data_under(self, box: Bbox) -> bool:
        return bool((self.costs[self._find_points_in(box, 0)] > _BAND_COST).any())

    def has_band_under(self, box: Bbox) -> bool:
        return bool((self.costs[self._find_points_in(box, 3 * self.gap)] == _BAND_COST).any())

    def _find_points_in(self, box: Bbox, padding: float) -> BoolArray:
        low, high = box.get_points()
        return ((self.points > low - padding) & (self.points < high + padding)).all(axis=1)


def covers_any_point(ax: Axes, box: Bbox) -> bool:
    """Return whether `box` contains a marker of `ax`. Unlike `Obstacles`, it does not sample."""
    markers = (marker for panel in (ax, *get_twin_axes(ax)) for marker in _iterate_markers(panel))
    return any(
        box.count_contains(transform.transform(np.ma.filled(xy, np.nan)))
        for transform, xy, _ in markers
    )


def _measure_text_boxes(
    ax: Axes, panels: list[Axes], moving: Collection[Artist | None], renderer: RendererBase
) -> list[Bbox]:
    """Return the boxes of the texts, legends, tables and insets that overlap `ax`."""
    figure = get_root_figure(ax)
    artists: set[Artist | None] = {*figure.legends, *get_figure_legends(ax)}
    for other in figure.axes:
        artists.update(a for a in (*other.artists, other.get_legend()) if isinstance(a, Legend))
        if other not in panels and ax.bbox.count_contains(other.bbox.get_points()) == 2:
            artists.add(other)
    for panel in panels:
        artists.update(panel.texts, panel.child_axes, panel.tables)
        artists.update(a for a in panel.artists if isinstance(a, OffsetBox))
    visible = [a for a in artists if a and a.get_visible() and a not in moving]
    boxes = [
        a.get_tightbbox(renderer) if isinstance(a, Axes) else a.get_window_extent(renderer)
        for a in visible
    ]
    return [box for box in boxes if box and 0 < box.width < np.inf and box.overlaps(ax.bbox)]


def _iterate_markers(ax: Axes) -> Iterator[tuple[Transform, FloatArray, float]]:
    """Yield the transform, the coordinates and the marker width in points of each set of points."""
    for line in ax.lines:
        if line.get_visible() and has_marker(line) and len(xy := np.asarray(line.get_xydata())):
            yield line.get_transform(), xy, line.get_markersize()
    shading = get_colormapped_areas(ax)
    for collection in filter(Artist.get_visible, ax.collections):
        if isinstance(collection, FitBand) or collection in shading:
            continue
        transform, xy = collection.get_offset_transform(), np.asanyarray(collection.get_offsets())
        if len(xy) and is_data_transform(transform, ax):
            areas = collection.get_sizes() if isinstance(collection, PathCollection) else ()
            yield transform, xy, float(np.mean(areas)) ** 0.5 if len(areas) else 0.0


def _sample_shapes(ax: Axes) -> Iterator[tuple[FloatArray, float]]:
    """Yield samples of the lines, bands and patches of `ax`, with the cost of covering each."""
    for line in ax.lines:
        xy = (
            line.compute_view_vertices()
            if isinstance(line, FitLine)
            else np.asarray(line.get_xydata())
        )
        if line.get_visible() and len(xy) and has_visible_line(line):
            is_faint = isinstance(line, FitLine) and line.is_faint
            pixels = line.get_transform().transform(_subsample(xy))
            yield resample_path(pixels), _FAINT_LINE_COST if is_faint else _LINE_COST
    for collection in filter(Artist.get_visible, ax.collections):
        if isinstance(collection, FitBand):
            outline = Path(ax.transData.transform(collection.compute_view_vertices()))
            grid = ax.bbox.p0 + _GRID * ax.bbox.size
            yield grid[outline.contains_points(grid)], _BAND_COST
            if collection.has_edges:
                for side in np.split(np.asarray(outline.vertices), 2):
                    yield resample_path(side), _BAND_EDGE_COST
        elif isinstance(collection, LineCollection) and (paths := collection.get_paths()):
            ends = np.concatenate([path.vertices for path in paths[:: len(paths) // 1000 + 1]])
            yield collection.get_transform().transform(ends), _LINE_COST
    for patch in filter(Artist.get_visible, ax.patches[:200]):
        if isinstance(patch, Ellipse):
            yield ax.transData.transform(patch.get_xy()[::4]), _ELLIPSE_COST
        elif patch.get_data_transform() is ax.transData:  # a box or a bar
            box = patch.get_window_extent()
            yield box.p0 + _GRID[::7] * box.size, _BAR_COST


def _subsample(xy: FloatArray) -> FloatArray:
    return xy[:: len(xy) // _MAX_POINTS + 1]
