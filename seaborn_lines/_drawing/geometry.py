"""The vertices of a line and its bands, for any axis scale and view."""

from typing import NamedTuple, Protocol

import numpy as np
from matplotlib.axes import Axes

from .._axes.scales import AxisMaps
from .._estimators.band import Band, compute_direction_cosines
from .._estimators.sample import FloatArray, FloatPair

_STEPS = np.linspace(0, 1, 100)
_SAMPLE_FRACTIONS = np.linspace(0, 1, 60)
_GRID = (np.arange(16) + 0.5) / 16


class HasOutline(Protocol):
    def compute_polygon(self, points: FloatArray, cut: str | None) -> FloatArray:
        """Return the vertices of one side, then of the other reversed, as `Band` does."""


class LinePath(NamedTuple):
    """A line in the fitted space, with the mapping from that space to axis coordinates."""

    point: FloatPair
    slope: float
    scale: FloatPair
    box: FloatArray
    """The minimum x and y of its points, then the maximum."""
    predictor: str | None
    maps: AxisMaps
    truncate: bool

    def is_straight(self, ax: Axes) -> bool:
        return self.maps[0].is_affine_in_display(ax.xaxis) and self.maps[1].is_affine_in_display(
            ax.yaxis
        )

    def compute_line_vertices(self, ax: Axes, in_view: bool) -> FloatArray:
        return self._to_axis_coordinates(self._sample_points(ax, in_view))

    def compute_band_vertices(
        self, ax: Axes, band: HasOutline, cut: str | None, in_view: bool
    ) -> FloatArray:
        """Return the polygon of `band` in axis coordinates, cut along the axis `cut`."""
        points = self._sample_points(ax, in_view)
        if in_view and not self.truncate:
            (x0, y0), (x1, y1) = self._get_view_box(ax)
            points = np.concatenate([points, [(x0, y0), (x0, y1), (x1, y0), (x1, y1)]])
        outline = self._to_axis_coordinates(band.compute_polygon(points, cut))
        if in_view and not self.is_straight(ax):
            # A vertex outside the domain of a log or logit scale would break the polygon.
            outline = np.clip(outline, *np.sort(ax.viewLim.get_points(), axis=0))
        return outline

    def compute_ends(self) -> FloatArray:
        return compute_line_ends(self.point, self.slope, self.scale, self.box, self.predictor)

    def _to_axis_coordinates(self, points: FloatArray) -> FloatArray:
        return np.array([self.maps[i].to_axis(points[:, i]) for i in (0, 1)]).T

    def _get_view_box(self, ax: Axes) -> FloatArray:
        limits = np.array([ax.get_xlim(), ax.get_ylim()])
        return np.sort([self.maps[i].from_axis(limits[i]) for i in (0, 1)]).T

    def _sample_points(self, ax: Axes, in_view: bool) -> FloatArray:
        if in_view and not self.truncate:
            ends = compute_line_ends(
                self.point, self.slope, self.scale, self._get_view_box(ax), None
            )
        else:
            ends = self.compute_ends()
        if self.is_straight(ax):
            return ends

        start, span = ends[0], ends[1] - ends[0]
        steps = [_STEPS]
        # Also sample evenly in display coordinates, so that curves are smooth on any scale.
        for i in np.flatnonzero(span).tolist():
            axis, axis_map = (ax.xaxis, ax.yaxis)[i], self.maps[i]
            scale = axis.get_transform()
            low, high = scale.transform(axis.get_view_interval())
            even_positions = scale.inverted().transform(low + (high - low) * _STEPS)
            knots = np.empty(0) if axis_map.values is None else axis_map.values
            steps.append(
                (np.append(axis_map.from_axis(even_positions), knots) - start[i]) / span[i]
            )
        return start + np.unique(np.clip(np.concatenate(steps), 0, 1))[:, None] * span


def choose_cut_axis(band: Band, axis: str | None) -> str | None:
    """Return the axis along which to cut the ends of `band`: `axis`, or one that it crosses."""
    (lx, ly), (ux, uy) = band.low_direction, band.high_direction
    if axis is None and lx * ux > 0 and min(abs(lx), abs(ux)) > 0.5:
        return "x"
    if axis is None and ly * uy > 0 and min(abs(ly), abs(uy)) > 0.5:
        return "y"
    return axis


def compute_covered_fraction(band: Band, box: FloatArray) -> float:
    x, y = box[0, :, None] + (box[1] - box[0])[:, None] * _GRID
    return np.count_nonzero(band.contains(x, y[:, None])) / len(_GRID) ** 2


def compute_data_box(x: FloatArray, y: FloatArray) -> FloatArray:
    """Return the minimum of `x` and `y`, then the maximum, as a 2 × 2 array."""
    return np.array([[x.min(), y.min()], [x.max(), y.max()]])


def merge_boxes(boxes: list[FloatArray]) -> FloatArray:
    return compute_data_box(*np.concatenate(boxes).T)


def compute_line_ends(
    point: FloatPair, slope: float, scale: FloatPair, box: FloatArray, predictor: str | None
) -> FloatArray:
    """Return the line's two intersections with `box`, or its ends over the range of `predictor`."""
    step = np.multiply(compute_direction_cosines(slope, scale), scale)
    # The line's parameter, in units of `step`, at each side of the box.
    sides = {
        name: sorted((end - origin) / length for end in ends)
        for name, ends, origin, length in zip(
            "xy", box.T.tolist(), point, step.tolist(), strict=True
        )
        if length
    }
    start, stop = max(side[0] for side in sides.values()), min(side[1] for side in sides.values())
    if predictor in sides:
        start, stop = sides[predictor]
    elif start >= stop:  # a line through the origin may not intersect the box
        start, stop = max(sides.values(), key=lambda side: side[0] < side[1])
    return point + np.array([[start], [stop]]) * step


def resample_path(pixels: FloatArray) -> FloatArray:
    """Return evenly spaced points along the polyline `pixels`."""
    pixels = pixels[np.isfinite(pixels).all(axis=1)]
    if len(pixels) == 2:
        return pixels[0] + _SAMPLE_FRACTIONS[:, None] * (pixels[1] - pixels[0])
    if not 1 < len(pixels) < 1000:
        return pixels
    distance = np.append(0, np.hypot(*np.diff(pixels, axis=0).T).cumsum())
    steps = np.linspace(0, distance[-1], max(len(_SAMPLE_FRACTIONS), 2 * len(pixels)))
    return np.column_stack([np.interp(steps, distance, v) for v in pixels.T])
