"""Label statistics that require the sample: rank correlations and agreement metrics.

To add a statistic, add an entry to `POINT_STATISTICS`.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._estimators.correlation import compute_concordance
from .._estimators.moments import compute_moments
from .._estimators.sample import FloatArray, Sample
from .._utils.exceptions import LinesError
from .._utils.formatting import MINUS


class PointStatistic(NamedTuple):
    title: str
    compute: Callable[[FloatArray, FloatArray], float]
    """Takes x and y, unweighted and in data units."""
    is_coefficient: bool
    """The value is at most 1, and requires more than two points."""
    is_agreement_metric: bool = True
    """The statistic treats x and y as two measurements of the same quantity."""


def compute_rmse(differences: FloatArray) -> float:
    return math.sqrt(differences @ differences / len(differences))


def _make_rank_statistic(
    scipy_function: str, attribute: str = "statistic"
) -> Callable[[FloatArray, FloatArray], float]:
    """Return a function of x and y that gives `attribute` of a scipy.stats result."""

    def compute_statistic(x: FloatArray, y: FloatArray) -> float:
        from scipy import stats

        return (
            getattr(getattr(stats, scipy_function)(x, y), attribute)
            if np.ptp(x) and np.ptp(y)
            else math.nan
        )

    return compute_statistic


def _compute_r2_about_identity(x: FloatArray, y: FloatArray) -> float:
    return 1 - compute_rmse(y - x) ** 2 / float(np.var(x)) if np.ptp(x) else math.nan


POINT_STATISTICS = {
    "spearman": PointStatistic(
        "Spearman's ρ",
        _make_rank_statistic("spearmanr"),
        is_coefficient=True,
        is_agreement_metric=False,
    ),
    "kendall": PointStatistic(
        "Kendall's τ",
        _make_rank_statistic("kendalltau"),
        is_coefficient=True,
        is_agreement_metric=False,
    ),
    "spearman_p": PointStatistic(
        "Spearman's p",
        _make_rank_statistic("spearmanr", "pvalue"),
        is_coefficient=True,
        is_agreement_metric=False,
    ),
    "kendall_p": PointStatistic(
        "Kendall's p",
        _make_rank_statistic("kendalltau", "pvalue"),
        is_coefficient=True,
        is_agreement_metric=False,
    ),
    "rmse": PointStatistic("RMSE", lambda x, y: compute_rmse(y - x), is_coefficient=False),
    "mae": PointStatistic("MAE", lambda x, y: np.abs(y - x).mean(), is_coefficient=False),
    "bias": PointStatistic(
        f"bias (y {MINUS} x)", lambda x, y: (y - x).mean(), is_coefficient=False
    ),
    "ccc": PointStatistic(
        "CCC", lambda x, y: compute_concordance(compute_moments(x, y), 95)[0], True
    ),
    "r2_identity": PointStatistic(
        "R² (about y = x)", _compute_r2_about_identity, is_coefficient=True
    ),
}


def compute_point_statistic(name: str, points: Sample) -> float:
    """Return the value of `POINT_STATISTICS[name]` for `points`."""
    statistic = POINT_STATISTICS[name]
    if statistic.is_agreement_metric and any(variable.is_date for variable in points.variables):
        raise LinesError(
            f"{name} requires x and y to be numeric measurements of the same quantity; got dates."
        )
    with np.errstate(all="ignore"):
        return float(statistic.compute(points.x, points.y))
