"""The record that every estimator returns: a line with its standard errors and intervals."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from .band import Band
from .sample import FloatPair

NO_INTERVAL = (math.nan, math.nan)
UNBOUNDED = (-math.inf, math.inf)
TOO_FEW_POINTS_NOTE = "there are too few points"
UNBOUNDED_SLOPE_NOTE = "the data rule out no direction"


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """A line through `_point`, in the fitted space. `slope` is inf if vertical, NaN if undefined.

    The public `Line` inherits these fields, so the undocumented ones have a leading underscore.
    """

    slope: float
    _point: FloatPair = (math.nan, math.nan)
    slope_ci: FloatPair = NO_INTERVAL
    intercept_ci: FloatPair = NO_INTERVAL
    _abs_slope_ci: FloatPair | None = None
    """The limits of |slope|, if `slope_ci` spans both signs only because r is not significant."""
    slope_se: float = math.nan
    intercept_se: float = math.nan
    _band_shape: Band | None = None
    """The geometry of the confidence band; None if there is no band."""
    df: float = math.inf
    """The degrees of freedom of the critical t used for `slope_ci`."""
    ci_method: str = "classical"
    _critical_t_ratio: float = 1.0
    """The ratio of the critical t used for `slope_ci` to the classical critical t."""
    note: str = ""
    """The reason that the line or band is missing, or that `ci_method` is not the requested one."""
    _brief_note: str = ""
    """`note` without its advice to the caller; empty if it contains no advice."""
    _slope_test: Callable[[float], FloatPair] | None = field(default=None, compare=False)
    """Maps a null slope to (statistic, p-value); None if the method defines no test."""
    residual_sd: float | None = None
    _residual_df: float = math.nan
    mswd: float | None = None
    mswd_p: float | None = None
