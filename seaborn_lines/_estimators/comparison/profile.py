"""The default elevation test of the major axis, Deming's line and the geometric mean.

A Wald test at the estimated slope rejects too often when that slope is imprecise and the groups'
centroids are far apart. This test profiles out the slope b instead:

    L(b) = Σ (df_i − ½)·ln(1 + t_i(b)²/df_i)    t_i is group i's t statistic for slope b
    W(b) = Σ w_i (a_i − ā)²                     a_i = ȳ_i − b·x̄_i, w_i = 1/var(a_i)
    D    = min [L(b) + W(b)] − min L(b)         referred to Welch's F
"""

import math
from collections.abc import Callable

import numpy as np

from ..distributions import compute_t_quantile
from ..geometric_mean import GeometricMean
from ..sample import FloatArray
from ..three_lines import Orthogonal
from .equal_slopes import GroupTest, ScaledGroups, compute_welch_test

_GRID_ANGLES = np.linspace(-math.pi / 2, math.pi / 2, 90, endpoint=False)
_MAX_GROUP_ANGLES = 60
_REFINED_MINIMUM_COUNT = 3
_MAX_REFINEMENTS = 10
_BRACKET_FRACTIONS = np.linspace(-1, 1, 33)
_COST_TOLERANCE = 1e-6


def compute_profile_test(groups: ScaledGroups, confidence_level: float) -> GroupTest:
    """Return the profile test that the parallel lines of `groups` have equal intercepts."""
    m = groups.moments
    # Angles are in standard units, so that the grid's resolution is independent of the data's.
    unit_slope = float(np.exp(np.log(m.sy / m.sx).mean()))
    compute_t = _make_slope_statistic(groups, confidence_level)
    x, y = m.x - m.x.mean(), m.y - m.y.mean()

    def compute_costs(angles: FloatArray) -> FloatArray:
        """Return L and L + W, stacked on a new first axis."""
        slopes = unit_slope * np.tan(angles)[..., None]
        slope_cost = np.log1p(compute_t(slopes) ** 2 / groups.df) @ (groups.df - 0.5)
        weights, intercepts = 1 / groups.compute_mean_variance(-slopes, 1.0), y - slopes * x
        intercepts -= ((weights * intercepts).sum(axis=-1) / weights.sum(axis=-1))[..., None]
        elevation_cost = (weights * intercepts**2).sum(axis=-1)
        return np.fmin([slope_cost, slope_cost + elevation_cost], np.inf)  # fmin maps NaN to inf

    # Minima narrower than the grid step occur at a group's slope, and along the centroids.
    group_angles = np.sort(np.arctan(groups.slope / unit_slope))
    u, v = unit_slope * x, y
    centroid_angle = math.atan2(2 * (u @ v), u @ u - v @ v) / 2
    candidates = np.append(group_angles[:: len(x) // _MAX_GROUP_ANGLES + 1], centroid_angle)
    (_, angle), (slope_cost, total_cost) = _minimize_costs(compute_costs, candidates)

    weights = 1 / groups.compute_mean_variance(-unit_slope * math.tan(angle), 1.0)
    welch_lambda = (1 - weights / weights.sum()) ** 2 @ (1 / groups.centroid_df)
    return compute_welch_test(max(total_cost - slope_cost, 0.0), len(x), welch_lambda)


def _make_slope_statistic(
    groups: ScaledGroups, confidence_level: float
) -> Callable[[FloatArray], FloatArray]:
    """Return a vectorized `Line.test_slope`: from slopes to each group's t, up to its sign."""
    line = (
        GeometricMean(groups.moments)
        if groups.kind == "geometric_mean"
        else Orthogonal(groups.moments)
    )
    se_ratio = groups.se / line.compute_slope_se()
    se_ratio[~np.isfinite(se_ratio)] = 1.0  # a vertical line has an infinite slope_se
    if isinstance(line, Orthogonal):
        return lambda slopes: np.asarray(line.compute_t_statistic(slopes)) / se_ratio

    critical_t = np.array([compute_t_quantile(confidence_level, df) for df in groups.df])
    is_sign_unknown = groups.sign_t < critical_t
    line.min_sign_t = groups.sign_t * se_ratio  # type: ignore[assignment]

    def compute_t(slopes: FloatArray) -> FloatArray:
        t = abs(np.asarray(line.compute_t_statistic(slopes))) / se_ratio
        # An interval that spans both signs contains every smaller |slope|, so none is rejected.
        is_contained = is_sign_unknown & (abs(slopes) < abs(groups.slope))
        return np.where(is_contained & (t > critical_t), groups.sign_t, t)

    return compute_t


def _minimize_costs(
    compute_costs: Callable[[FloatArray], FloatArray], candidate_angles: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the argmin and the minimum of each of two cost functions of period π.

    The costs are multimodal and can be discontinuous, so the lowest local minima of a scan are
    refined on nested grids, all in one array.
    """
    # Rounding merges near-duplicates, which would give a bracket of zero width.
    angles = np.append(_GRID_ANGLES, candidate_angles)
    angles = np.unique(((angles + math.pi / 2) % math.pi - math.pi / 2).round(13))
    angles = np.concatenate([angles[-1:] - math.pi, angles, angles[:1] + math.pi])
    costs = compute_costs(angles)
    interior = costs[:, 1:-1]
    is_minimum = (interior <= costs[:, :-2]) & (interior <= costs[:, 2:])
    indices = np.lexsort((interior, ~is_minimum))[:, :_REFINED_MINIMUM_COUNT].ravel() + 1
    low, center, high = (angles[indices + offset, None] for offset in (-1, 0, 1))

    rows = np.arange(len(indices))
    cost_indices = rows // _REFINED_MINIMUM_COUNT
    is_active = is_minimum[cost_indices, indices - 1]
    for _ in range(_MAX_REFINEMENTS):
        widths = np.where(_BRACKET_FRACTIONS < 0, center - low, high - center)
        grid = center + _BRACKET_FRACTIONS * widths
        costs = compute_costs(grid)[cost_indices, rows]
        indices = costs[:, 1:-1].argmin(axis=1) + 1
        low, center, high = (grid[rows, indices + offset, None] for offset in (-1, 0, 1))
        minima = costs[rows, indices]
        cost_range = np.maximum(costs[rows, indices - 1], costs[rows, indices + 1]) - minima
        if not (is_active & (cost_range > _COST_TOLERANCE)).any():
            break
    best_rows = minima.reshape(2, -1).argmin(axis=1) + rows[::_REFINED_MINIMUM_COUNT]
    return center[best_rows, 0], minima[best_rows]
