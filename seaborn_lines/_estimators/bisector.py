"""The ordinary least squares (OLS) bisector, whose slope has the sign of r."""

import math

import numpy as np

from .distributions import compute_t_quantile
from .geometric_mean import SignedByR
from .moments import Moments
from .sample import FloatPair
from .three_lines import compute_variance_contrast


class Bisector(SignedByR):
    """The line that bisects the smaller angle between the two OLS lines."""

    undefined_reason = "the OLS lines have no smaller angle to halve"

    def __init__(self, moments: Moments, confidence_level: float) -> None:
        d, r = compute_variance_contrast(moments), moments.r
        self.moments, self.confidence_level = moments, confidence_level
        self.slope = np.exp(np.arcsinh(d * 2 * abs(r) / (1 + r * r))) * (r / abs(r))

    def compute_slope_se(self) -> float:
        """Return the delta-method standard error, from forward differences."""
        m, g, step = self.moments, self._compute_log_abs_slope, 1e-6
        center = g(0, 0)
        sd_ratio_term, z_term = g(step * m.se, 0) - center, g(0, step * m.z_se) - center
        return abs(self.slope) / step * np.hypot(sd_ratio_term, z_term)

    def compute_abs_slope_limits(self, t: float) -> FloatPair:
        """Return approximate limits: those of ln(sy/sx) and Fisher's z, added in quadrature."""
        m, g, level = self.moments, self._compute_log_abs_slope, self.confidence_level
        normal_quantile = t * compute_t_quantile(level) / compute_t_quantile(level, m.df)
        ratio_margin, z_margin, center = math.asinh(t * m.se), normal_quantile * m.z_se, g(0, 0)
        min_over_z, max_over_z = sorted([g(0, -z_margin), g(0, z_margin)])
        low = center - np.hypot(center - g(-ratio_margin, 0), center - min_over_z)
        high = center + np.hypot(g(ratio_margin, 0) - center, max_over_z - center)
        if self.compute_sign_t() < t:  # Near r = 0 the errors multiply, so apply both margins.
            high = max(high, g(ratio_margin, z_margin))
        return np.exp(low), np.exp(high)

    def _compute_log_abs_slope(self, log_sd_ratio_delta: float, z_delta: float) -> float:
        """Return ln |slope| after adding the deltas to ln(sy/sx) and to Fisher's z."""
        m = self.moments
        z = max(np.arctanh(abs(m.r)) + z_delta, 0)
        return np.arcsinh(np.sinh(np.log(m.sy / m.sx) + log_sd_ratio_delta) * np.tanh(2 * z))
