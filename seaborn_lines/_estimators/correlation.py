"""Confidence intervals and tests for Pearson's r, and Lin's concordance correlation."""

import math
from typing import NamedTuple

import numpy as np

from .distributions import compute_t_quantile, compute_t_test
from .moments import Moments
from .sample import FloatPair


class Correlation(NamedTuple):
    """Pearson's r, whose interval and tests use the variance of the y-on-x slope."""

    moments: Moments
    df: float
    variance_factor: float = 1.0
    """The ratio of that variance to the classical variance."""
    ci_method: str = "classical"

    @property
    def r(self) -> float:
        """The correlation coefficient; NaN if x or y is constant."""
        return float(self.moments.r) if self.moments.sx and self.moments.sy else math.nan

    def compute_interval(self, confidence_level: float) -> FloatPair:
        """Return Fisher's interval if `ci_method` is "classical", and otherwise Kraemer's.

        Kraemer's interval excludes 0 exactly when the p-value is significant.
        """
        m, factor = self.moments, self.variance_factor
        if self.ci_method == "classical":
            half_width = compute_t_quantile(confidence_level) * m.z_se * math.sqrt(factor)
        else:
            t = compute_t_quantile(confidence_level, self.df)
            half_width = math.asinh(t * math.sqrt(factor / m.df))
        z = self._compute_fisher_z()
        return math.tanh(z - half_width), math.tanh(z + half_width)

    def test_rho(self, rho: float = 0.0) -> FloatPair:
        """Return the statistic and p-value for the null hypothesis that the correlation is `rho`.

        With `rho` = 0, this is the t test of the y-on-x slope.
        """
        m, factor = self.moments, self.variance_factor
        if m.df <= 0:
            return math.nan, math.nan
        z_difference = self._compute_fisher_z() - math.atanh(rho)
        if rho and self.ci_method == "classical":
            return compute_t_test(z_difference / (m.z_se * math.sqrt(factor)))
        return compute_t_test(math.sinh(z_difference) * math.sqrt(m.df / factor), self.df)

    def _compute_fisher_z(self) -> float:
        """Return atanh(r), in a form that is numerically stable near ±1."""
        r, unexplained = self.r, self.moments.unexplained_fraction
        return math.asinh(r / math.sqrt(unexplained)) if unexplained else r * math.inf


def compute_concordance(moments: Moments, confidence_level: float) -> tuple[float, FloatPair]:
    """Return Lin's (1989) coefficient and its interval, which is symmetric on the atanh scale."""
    m = moments
    u = (m.y - m.x) / m.sx * (m.y - m.x) / m.sy
    accuracy = 2 / (m.sx / m.sy + m.sy / m.sx + u)
    if not (m.sx and m.sy):
        return 0.0, (math.nan, math.nan)
    rho = float(m.r * accuracy)
    if abs(rho) >= 1:
        return rho, (rho, rho)
    rho2_complement = 1 - rho * rho
    variance = (
        m.unexplained_fraction * accuracy**2 / rho2_complement
        + rho * rho * accuracy * u * (2 * (1 - rho) - accuracy * u / 2) / rho2_complement**2
    ) / np.float64(m.df)
    half_width = compute_t_quantile(confidence_level) * math.sqrt(max(variance, 0))
    z = math.atanh(rho)
    return rho, (math.tanh(z - half_width), math.tanh(z + half_width))
