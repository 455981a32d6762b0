"""Confidence band geometry: a hyperbola whose asymptotes have the slope's confidence limits."""

import math
from typing import Any, NamedTuple

import numpy as np

from .moments import Moments
from .sample import BoolArray, FloatArray, FloatPair

_UNIT_GRID = np.linspace(0, 1, 24)


def compute_direction_cosines(slope: Any, scale: FloatPair | None = None) -> tuple[Any, Any]:
    """Return (cos, sin) of the angle of `slope`, after dividing x and y by `scale`.

    Without `scale`, `slope` may be an array. With it, `slope` is a scalar and numpy is bypassed.
    """
    if scale is None:
        return 1 / np.hypot(1, slope), np.copysign(1 / np.hypot(1, 1 / slope), slope)
    scaled_slope = slope * (scale[0] / scale[1])
    if math.isinf(scaled_slope):
        return 0.0, math.copysign(1, scaled_slope)
    length = math.hypot(1, scaled_slope)
    return 1 / length, scaled_slope / length


def _compute_asymptote_directions(
    slope_limits: FloatPair, scale: FloatPair
) -> tuple[FloatPair, FloatPair]:
    """Return the unit vectors along `slope_limits`, in anticlockwise order."""
    low = compute_direction_cosines(slope_limits[0], scale)
    high = compute_direction_cosines(slope_limits[1], scale)
    return low, (-high[0], -high[1]) if slope_limits[0] > slope_limits[1] else high


class Band(NamedTuple):
    """The region eL·eU ≤ c, where eL and eU are the signed distances from the two asymptotes.

    Distances are in standard units (divided by `scale`). The anticlockwise arc from
    `low_direction` to `high_direction` contains the fitted line, so it may include the vertical.
    """

    center: FloatPair
    scale: FloatPair
    low_direction: FloatPair
    high_direction: FloatPair
    c: float

    @classmethod
    def from_slope_limits(
        cls, center: FloatPair, scale: FloatPair, slope_limits: FloatPair, half_width: float = 0.0
    ) -> "Band":
        """Return the band with `slope_limits` and a vertical `half_width` at `center`."""
        low, high = _compute_asymptote_directions(slope_limits, scale)
        half_width /= scale[1]
        c = half_width * half_width * abs(low[0] * high[0])
        return cls(center=center, scale=scale, low_direction=low, high_direction=high, c=c)

    @classmethod
    def from_moments(
        cls, moments: Moments, slope_limits: FloatPair, center: FloatPair, t: float
    ) -> "Band":
        """Return the band whose half-width at `center` is `t` classical SEs of the centroid.

        With sums over the points, c = t² / (n·df) · (Σ eL·eU + √(Σ eL² · Σ eU²)) / 2.
        """
        low, high = _compute_asymptote_directions(slope_limits, moments.scale)
        c, unexplained = 0.0, moments.unexplained_fraction
        if unexplained and not moments.through_origin:
            (lx, ly), (ux, uy), r = low, high, float(moments.r)
            # Splitting each e into a component along x and an uncorrelated one avoids cancellation.
            el, eu = ly - r * lx, uy - r * ux
            covariance = el * eu + unexplained * lx * ux
            variance_product = (el * el + unexplained * lx * lx) * (eu * eu + unexplained * ux * ux)
            c = t * t / moments.df * (covariance + math.sqrt(variance_product)) / 2
        return cls(center=center, scale=moments.scale, low_direction=low, high_direction=high, c=c)

    def swap_axes(self) -> "Band":
        """Return the band with x and y exchanged."""
        return Band(
            center=self.center[::-1],
            scale=self.scale[::-1],
            low_direction=self.high_direction[::-1],
            high_direction=self.low_direction[::-1],
            c=self.c,
        )

    def add_vertical_error(self, half_width: float) -> "Band":
        """Return the band with an independent vertical `half_width` added in quadrature."""
        half_width /= self.scale[1]
        increment = half_width * half_width * self.low_direction[0] * self.high_direction[0]
        return self._replace(c=self.c + increment)

    def compute_y_limits(self, x: Any) -> tuple[Any, Any]:
        """Return the lower and upper y at each `x`."""
        (lx, ly), (ux, uy) = self.low_direction, self.high_direction
        u = (x - self.center[0]) / self.scale[0]
        if lx * ux <= 0:
            return 0 * u - math.inf, 0 * u + math.inf
        midline = (uy / ux + ly / lx) / 2 * u
        hypot: Any = math.hypot if type(u) is float else np.hypot
        half_width = hypot((uy / ux - ly / lx) / 2 * u, math.sqrt(max(self.c, 0) / (lx * ux)))
        y, y_scale = self.center[1], self.scale[1]
        return y + y_scale * (midline - half_width), y + y_scale * (midline + half_width)

    @property
    def opening_sine(self) -> float:
        """The sine of the angle between the asymptotes; 0 for an exact fit."""
        (lx, ly), (ux, uy) = self.low_direction, self.high_direction
        return lx * uy - ly * ux

    def contains(self, x: FloatArray, y: FloatArray) -> BoolArray:
        """Return whether each point (`x`, `y`) is inside the band."""
        (lx, ly), (ux, uy) = self.low_direction, self.high_direction
        u, v = (x - self.center[0]) / self.scale[0], (y - self.center[1]) / self.scale[1]
        return (v * lx - u * ly) * (v * ux - u * uy) <= self.c

    def compute_polygon(self, points: FloatArray, clip_axis: str | None) -> FloatArray:
        """Return the band's vertices over the extent of `points` (n × 2) along the line.

        The ends have a constant `clip_axis` ("x" or "y"), or with None, are normal to the band.
        """
        (lx, ly), (ux, uy) = self.low_direction, self.high_direction
        # Weight the asymptote directions so that their difference is parallel to the ends.
        low, high = {"x": (lx, ux), "y": (ly, uy), None: (1.0, 1.0)}[clip_axis]
        weight = low / high if low * high > 0 else 1.0
        longitudinal = np.array([lx + weight * ux, ly + weight * uy]) / 2
        transverse = np.array([weight * ux - lx, weight * uy - ly]) / 2
        determinant = weight * self.opening_sine / 2
        normal = transverse[1], -transverse[0]
        projections = (points - self.center) / self.scale @ normal / determinant
        semi_axis = math.sqrt(max(self.c, 0) * weight) / determinant
        # Sample uniformly, and also in the hyperbolic angle, which is denser near the center.
        start, stop, sinh_scale = projections.min(), projections.max(), semi_axis or 1.0
        start_angle, stop_angle = math.asinh(start / sinh_scale), math.asinh(stop / sinh_scale)
        hyperbolic_grid = sinh_scale * np.sinh(
            start_angle + (stop_angle - start_angle) * _UNIT_GRID
        )
        uniform_grid = start + (stop - start) * _UNIT_GRID
        clamped_center = min(max(0.0, start), stop)
        s = np.sort(np.concatenate([projections, uniform_grid, hyperbolic_grid, [clamped_center]]))
        midline, offsets = s[:, None] * longitudinal, np.hypot(s, semi_axis)[:, None] * transverse
        vertices = np.concatenate([midline + offsets, (midline - offsets)[::-1]])
        return vertices * self.scale + self.center
