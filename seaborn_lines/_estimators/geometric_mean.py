"""Geometric mean (standardized major axis) regression, and the base class shared with the bisector.

Both slopes have the sign of r. If r is not significant, their intervals span both signs.
"""

import math
from abc import abstractmethod

import numpy as np

from .moments import Moments
from .sample import FloatOrArray, FloatPair
from .three_lines import MomentLine


class SignedByR(MomentLine):
    """A line whose slope has the sign of r."""

    min_sign_t: float = 0.0
    """A lower bound on `compute_sign_t`, for when an OLS slope is more significant than r."""

    def compute_sign_t(self) -> float:
        """Return the largest critical t at which the sign of the slope is significant."""
        return np.fmax(abs(self.moments.r) / self.moments.se, self.min_sign_t)

    @abstractmethod
    def compute_abs_slope_limits(self, t: float) -> FloatPair:
        """Return the confidence limits of |slope| at the critical value `t`."""

    def compute_slope_limits(self, t: float) -> FloatPair:
        low, high = self.compute_abs_slope_limits(t)
        if self.compute_sign_t() < t:
            return -high, high
        return (low, high) if self.moments.r >= 0 else (-high, -low)


class GeometricMean(SignedByR):
    """The standardized major axis, with slope sign(r)·√(Syy/Sxx)."""

    undefined_reason = "r = 0 gives it no sign"

    def __init__(self, moments: Moments) -> None:
        self.moments, sx, sy, r = moments, moments.sx, moments.sy, moments.r
        is_sign_undefined = (r == 0) & (sx > 0) & (sy > 0)
        self.slope = np.where(is_sign_undefined, np.nan, np.copysign(sy / sx, r))[()]

    def compute_slope_se(self) -> float:
        return abs(self.slope) * self.moments.se

    def compute_abs_slope_limits(self, t: float) -> FloatPair:
        """Return Pitman's interval at the critical value `t`."""
        factor = math.exp(math.asinh(t * self.moments.se))
        return abs(self.slope) / factor, abs(self.slope) * factor

    def compute_t_statistic(self, null_slope: FloatOrArray) -> FloatOrArray:
        r, ratio = self.moments.r, abs(self.slope / null_slope)
        magnitude_t = (ratio - 1 / ratio) / (2 * self.moments.se)
        # A null slope of the opposite sign is rejected if r is significant or if it is too steep.
        opposite_sign_t = np.maximum(self.compute_sign_t(), -magnitude_t)
        return np.copysign(1, r) * np.where(null_slope * r > 0, magnitude_t, opposite_sign_t)
