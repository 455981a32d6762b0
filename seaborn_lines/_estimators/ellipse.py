"""The data ellipse: a bivariate normal prediction region from the sample mean and covariance."""

import math

import numpy as np

from .moments import Moments
from .sample import FloatArray

# A segment count divisible by 4 puts a vertex at the minimum and the maximum of x.
_ANGLES = np.linspace(0, 2 * np.pi, 361)


def compute_data_ellipse(moments: Moments, coverage_percent: float) -> FloatArray | None:
    """Return the closed polygon containing `coverage_percent` of new points; None if degenerate."""
    (x, y), sx, sy, r = moments.centroid, moments.sx, moments.sy, moments.r
    n, unexplained_fraction = moments.n, moments.unexplained_fraction
    if moments.through_origin:  # Convert moments about the origin to central moments.
        u, v = x / sx, y / sy
        su, sv = np.sqrt(1 - u * u), np.sqrt(1 - v * v)
        sx, sy, r = sx * su, sy * sv, (r - u * v) / (su * sv)
        unexplained_fraction = 1 - r * r
    if not (n > 2 and unexplained_fraction > 1e-14):
        return None
    # The quantile of F on 2 and n − 2 degrees of freedom has a closed form. The radius is that of
    # Hotelling's prediction region, for standard deviations with the divisor n.
    f_quantile = (n - 2) / 2 * math.expm1(-2 * math.log1p(-coverage_percent / 100) / (n - 2))
    radius = math.sqrt(2 * (n + 1) / (n - 2) * f_quantile)
    cos, sin = radius * np.cos(_ANGLES), radius * np.sin(_ANGLES)
    standardized_y = r * cos + math.sqrt(unexplained_fraction) * sin
    return np.column_stack([x + sx * cos, y + sy * standardized_y])
