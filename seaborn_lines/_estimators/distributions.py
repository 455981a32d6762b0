"""Quantiles and p-values of the normal, Student's t, chi-squared and F distributions."""

import math
from functools import cache, lru_cache
from types import ModuleType
from typing import SupportsFloat

from .sample import FloatArray


@cache
def _import_special() -> ModuleType:
    """Return `scipy.special`, imported lazily to reduce the package's import time."""
    import scipy.special

    return scipy.special


@lru_cache(maxsize=1024)
def compute_t_quantile(confidence_level: float, df: float = math.inf) -> float:
    """Return the two-sided critical t at `confidence_level` percent; normal if `df` is infinite."""
    special, tail_area = _import_special(), (100 - confidence_level) / 200
    return -float(special.ndtri(tail_area) if df == math.inf else special.stdtrit(df, tail_area))


def solve_t_df(confidence_level: float, quantile: float) -> float:
    """Return the df at which `compute_t_quantile(confidence_level, df)` equals `quantile`."""
    return float(_import_special().stdtridf((100 + confidence_level) / 200, quantile))


def compute_t_test(t: SupportsFloat, df: float = math.inf) -> tuple[float, float]:
    """Return the statistic `t` and its two-sided p-value on `df` degrees of freedom."""
    special, t = _import_special(), float(t)
    tail_area = special.ndtr(-abs(t)) if df == math.inf else special.stdtr(df, -abs(t))
    return t, 2 * float(tail_area)


def compute_chi2_pvalue(statistic: float, df: float) -> float:
    return float(_import_special().chdtrc(df, statistic))


def compute_f_pvalue(statistic: float, df1: float, df2: float) -> float:
    return float(_import_special().fdtrc(df1, df2, statistic))


def compute_normal_quantiles(probabilities: FloatArray) -> FloatArray:
    return _import_special().ndtri(probabilities)
