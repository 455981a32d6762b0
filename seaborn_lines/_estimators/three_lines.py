"""The three least-squares lines: y on x, x on y and orthogonal.

With Sxx, Syy and Sxy the sums of squares and products about the centroid, each line passes
through the centroid with slope

    y on x        Sxy / Sxx                             least vertical distances
    x on y        Syy / Sxy                             least horizontal distances
    orthogonal    tan(½·atan2(2·Sxy, Sxx − Syy))        least perpendicular distances

The code has the same formulas in sx = √(Sxx/n), sy = √(Syy/n) and r = Sxy/√(Sxx·Syy), whose
products cannot overflow. `moments.se` is √((1 − r²)/(n − 2)), and t is Student's quantile.

Slopes and t statistics are vectorized over array-valued moments, to fit many samples at once.
"""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from .band import compute_direction_cosines
from .moments import ROUNDING_TOLERANCE, Moments
from .sample import FloatOrArray, FloatPair


class MomentLine(ABC):
    """A line computed from `moments` alone. `slope` is inf if vertical, and NaN if undefined."""

    moments: Moments
    slope: Any
    undefined_reason: str

    @abstractmethod
    def compute_slope_se(self) -> float:
        """Return the classical standard error of the slope."""

    @abstractmethod
    def compute_slope_limits(self, t: float) -> FloatPair:
        """Return the interval at the critical value `t`. If low > high, it includes vertical."""

    def compute_t_statistic(self, null_slope: FloatOrArray) -> FloatOrArray | None:
        """Return t for the hypothesis that the slope is `null_slope`; None if no closed form."""
        return None


class YOnX(MomentLine):
    undefined_reason = "x is constant"

    def __init__(self, moments: Moments) -> None:
        self.moments, self.slope = moments, moments.r * moments.sy / moments.sx  # Sxy / Sxx

    def compute_slope_se(self) -> float:
        return self.moments.se * self.moments.sy / self.moments.sx

    def compute_slope_limits(self, t: float) -> FloatPair:
        half_width = t * self.compute_slope_se()
        return self.slope - half_width, self.slope + half_width

    def compute_t_statistic(self, null_slope: FloatOrArray) -> FloatOrArray:
        return (self.slope - null_slope) / self.compute_slope_se()


class XOnY(MomentLine):
    """y on x with the variables exchanged. That gives dx/dy, so every slope is inverted."""

    undefined_reason = "y is constant"

    def __init__(self, moments: Moments) -> None:
        self.moments, self.inverse = moments, YOnX(moments.swap_axes())
        self.slope = 1 / self.inverse.slope  # Syy / Sxy

    def compute_slope_se(self) -> float:
        return self.slope * (self.slope * self.inverse.compute_slope_se())  # The delta method.

    def compute_slope_limits(self, t: float) -> FloatPair:
        low, high = self.inverse.compute_slope_limits(t)
        return 1 / high, 1 / low

    def compute_t_statistic(self, null_slope: FloatOrArray) -> FloatOrArray:
        return -self.inverse.compute_t_statistic(1 / null_slope)


class Orthogonal(MomentLine):
    """The major axis. With `ratio` = yerr/xerr, y is divided by it first: Deming regression."""

    undefined_reason = "the points spread equally in every direction"

    def __init__(self, moments: Moments, ratio: float = 1.0) -> None:
        # With d = (Syy − Sxx) / (2√(Sxx·Syy)), the tangent is (d + √(d² + r²)) / r, and also
        # r / (√(d² + r²) − d). Use the form that avoids cancellation.
        d, r = compute_variance_contrast(moments, ratio), moments.r
        self.moments, self.ratio, self.root = moments, ratio, np.hypot(d, r)
        total = self.root + abs(d)
        self.slope = ratio * np.where(d > 0, total / r, r / total)[()]

    def compute_angle_se(self) -> float:
        """Return √((Sxx·Syy − Sxy²) / ((n − 2)((Sxx − Syy)² + 4·Sxy²))), in radians."""
        return self.moments.se / (2 * self.root)

    def compute_slope_se(self) -> float:
        angle_se = self.compute_angle_se()
        return self.ratio * angle_se + self.slope / self.ratio * angle_se * self.slope

    def compute_slope_limits(self, t: float) -> FloatPair:
        """Return the slopes rotated by ±½·asin(2·t·angle_se), which inverts the exact test."""
        sine = 2 * t * self.compute_angle_se()
        if sine >= 1:
            return -math.inf, math.inf
        # Rotate by the tangent addition formula, because angles near 90° lose precision.
        tan = np.float64(math.tan(math.asin(sine) / 2))
        cos, sin = compute_direction_cosines(self.slope / self.ratio, (1, 1))
        low, high = (sin - tan * cos) / (cos + tan * sin), (sin + tan * cos) / (cos - tan * sin)
        return self.ratio * low, self.ratio * high

    def compute_t_statistic(self, null_slope: FloatOrArray) -> FloatOrArray:
        """Return sin(2δ) / (2·angle_se), where δ is the angle from `null_slope` to the line."""
        cos0, sin0 = compute_direction_cosines(null_slope / self.ratio)
        cos1, sin1 = compute_direction_cosines(self.slope / self.ratio)
        sin, cos = sin1 * cos0 - cos1 * sin0, cos1 * cos0 + sin1 * sin0
        # Clamp at 45°: beyond it sin(2δ) decreases towards the minor axis, which fits worst.
        half_sine = np.where(abs(sin) > abs(cos), np.copysign(0.5, sin * cos), sin * cos)
        return half_sine / self.compute_angle_se()


def compute_variance_contrast(moments: Moments, ratio: float = 1.0) -> FloatOrArray:
    """Return (Syy − Sxx) / (2√(Sxx·Syy)) for y divided by `ratio`; 0 if within rounding error."""
    sd_ratio = moments.sy / moments.sx / ratio
    d = (sd_ratio - 1 / sd_ratio) / 2
    return d * (abs(d) > ROUNDING_TOLERANCE)
