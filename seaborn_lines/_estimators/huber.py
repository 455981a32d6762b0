"""Huber's robust M-estimator of location and scatter (Maronna 1976; Taskinen and Warton 2011)."""

import math

import numpy as np

from .moments import Moments
from .sample import FloatArray, FloatPair

CUTOFF = 3.0
"""Points are down-weighted beyond this squared Mahalanobis distance."""
KAPPA = 1 - math.exp(-CUTOFF / 2)
"""The consistency factor of the scatter matrix for normal data."""
MAX_ITERATIONS = 1000


def compute_huber_moments(x: FloatArray, y: FloatArray, initial_moments: Moments) -> Moments | None:
    """Return the robust moments of `x` and `y`, or None if the iteration does not converge."""
    m = initial_moments
    if not m.unexplained_fraction:
        return m
    # Far from the origin, rounding error in the location would exceed the convergence tolerance.
    x0, y0 = float(np.median(x)), float(np.median(y))
    x, y, m = x - x0, y - y0, m._replace(x=m.x - x0, y=m.y - y0)
    for _ in range(MAX_ITERATIONS):
        points = m.whiten_points(x, y)
        weights = compute_huber_weights(points)
        shift = points @ weights / weights.sum()
        points = (points - shift[:, None]) * weights
        (uu, ue), (_, ee) = points @ points.T / (m.n * KAPPA)
        # Invert the whitening: standardized y is r·u + s·e.
        r, s = m.r, math.sqrt(m.unexplained_fraction)
        uv, vv = r * uu + s * ue, r * r * uu + 2 * r * s * ue + s * s * ee
        if not uu * vv > 0:  # The variance of x or y has collapsed to 0.
            break
        m = m._replace(
            x=float(m.x + m.sx * shift[0]),
            y=float(m.y + m.sy * (r * shift[0] + s * shift[1])),
            sx=m.sx * math.sqrt(uu),
            sy=m.sy * math.sqrt(vv),
            r=uv / math.sqrt(uu * vv),
            unexplained_fraction=float(s * s * (uu * ee - ue * ue) / (uu * vv)),
        )
        if not m.unexplained_fraction > 1e-20:  # Singular scatter: most points are collinear.
            break
        if max(*abs(shift), abs(uu - 1), abs(ue), abs(ee - 1)) < 1e-10 + 1e-14 / s:
            centroid = m.x + x0, m.y + y0
            scale = float(m.sx), float(m.sy)
            return m._replace(centroid=centroid, x=centroid[0], y=centroid[1], scale=scale)
    return None


def compute_huber_weights(whitened_points: FloatArray) -> FloatArray:
    """Return Huber's weight for each column of `whitened_points`."""
    return _compute_distance_weights((whitened_points * whitened_points).sum(axis=0))


def _compute_distance_weights(squared_distances: FloatArray) -> FloatArray:
    """Return 1 for `squared_distances` up to `CUTOFF`, and beyond it √(CUTOFF / d²)."""
    return np.sqrt(CUTOFF / np.maximum(squared_distances, CUTOFF))


def compute_huber_variance_factors(whitened_points: FloatArray) -> FloatPair:
    """Return the factors on the classical variances of slope and location, for elliptical data."""
    d2 = (whitened_points * whitened_points).sum(axis=0)
    is_inlier, clipped_d2 = d2 <= CUTOFF, np.minimum(d2, CUTOFF)
    # The mean derivative of each estimating equation with respect to its parameter.
    slope_derivative = float(np.where(is_inlier, d2 / 2, CUTOFF / 4).mean())
    location_derivative = float(np.where(is_inlier, 1, _compute_distance_weights(d2) / 2).mean())
    return (
        float((clipped_d2**2).mean()) / (8 * slope_derivative**2),
        float(clipped_d2.mean()) / (2 * location_derivative**2),
    )


def compute_huber_influence(whitened_points: FloatArray) -> FloatArray:
    """Return n times each point's effect on the location (two rows) and scatter (uu, uv, vv).

    The Jacobian of the estimating equations is empirical, so no distribution is assumed.
    """

    def evaluate_equations(parameter_delta: FloatArray) -> FloatArray:
        u, v = whitened_points - parameter_delta[:2, None]
        uu, uv, vv = parameter_delta[2:] + np.array([1, 0, 1])
        d2 = (vv * u * u - 2 * uv * u * v + uu * v * v) / (uu * vv - uv * uv)
        weights = _compute_distance_weights(d2)
        u, v = weights * u, weights * v
        return np.array([u, v, u * u - KAPPA * uu, u * v - KAPPA * uv, v * v - KAPPA * vv])

    step, scores = 1e-6, evaluate_equations(np.zeros(5))
    jacobian_columns = [
        (scores - evaluate_equations(delta)).mean(axis=1) / step for delta in step * np.eye(5)
    ]
    return np.linalg.pinv(np.transpose(jacobian_columns)) @ scores
