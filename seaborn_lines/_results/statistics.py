"""The results of a hypothesis test, a partial correlation and a Bland-Altman analysis."""

import math
from dataclasses import dataclass

from .._estimators.sample import FloatPair
from .._utils.formatting import (
    Report,
    format_number,
    format_with_interval,
    relate_fraction,
    relate_pvalue,
)
from .base import Result


@dataclass(frozen=True, eq=False, repr=False)
class TestResult(Result):
    """The result of a hypothesis test. Print it to see the null hypothesis.

    Attributes
    ----------
    statistic : float
        The test statistic.
    pvalue : float
        The two-sided p-value.
    df : tuple of float
        The degrees of freedom of a test between groups. Empty for a test of one line.
    """

    __test__ = False
    statistic: float
    pvalue: float
    _hypothesis: str
    df: tuple[float, ...] = ()
    """Set only for tests between groups. The tests of a line use `Line.df`."""

    def _format_cells(self) -> list[str]:
        """Return the hypothesis, the statistic and the p-value as table cells."""
        return [self._hypothesis, format_number(self.statistic, 4), relate_pvalue(self.pvalue).cell]

    def _build_reports(self) -> list[Report]:
        return [Report([], [["hypothesis", "statistic", "p"], self._format_cells()], [])]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartialCorrelation(Result):
    """The correlation of x and y after controlling for covariates.

    Attributes
    ----------
    r : float
        The partial correlation coefficient.
    r_ci : (float, float)
        The confidence interval of `r`, by Fisher's z.
    pvalue : float
        The two-sided p-value, on n − 2 − k degrees of freedom for k covariates.
    n : int
        The number of complete rows.
    """

    r: float
    r_ci: FloatPair
    pvalue: float
    n: int
    _confidence_level: float
    _variable_names: tuple[str, ...]
    """The names of x, y and each covariate."""

    def _build_reports(self) -> list[Report]:
        x_name, y_name, *covariate_names = self._variable_names
        heading = f"{x_name} and {y_name}, with {', '.join(covariate_names)} held fixed"
        row = [
            relate_fraction(self.r, 3).cell,
            format_coefficient_interval(self.r_ci),
            relate_pvalue(self.pvalue).cell,
        ]
        table = [["partial r", f"{self._confidence_level:g}% CI", "p", "n"], [*row, f"{self.n:,}"]]
        return [Report([heading], table, ["Classical interval, by Fisher's z."])]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Agreement(Result):
    """The Bland-Altman statistics and Lin's concordance of two measurement methods.

    Differences are y − x. With ``percent=True``, they are percentages of each pair's mean.

    Attributes
    ----------
    n : int
        The number of pairs used.
    n_dropped : int
        The number of pairs dropped.
    bias : float
        The mean difference.
    bias_ci : (float, float)
        The confidence interval of `bias`.
    sd : float
        The standard deviation of the differences.
    limits : (float, float)
        The limits of agreement, bias ± 1.96·sd. They should contain 95% of the differences.
    limits_ci : ((float, float), (float, float))
        The exact confidence intervals of the lower limit and the upper limit.
    rmse : float
        The root mean square of the differences.
    ccc : float
        Lin's concordance correlation coefficient of x and y.
    ccc_ci : (float, float)
        The approximate confidence interval of `ccc`.
    """

    n: int
    n_dropped: int
    bias: float
    bias_ci: FloatPair
    sd: float
    limits: FloatPair
    limits_ci: tuple[FloatPair, FloatPair]
    rmse: float
    ccc: float
    ccc_ci: FloatPair
    _confidence_level: float
    _is_percent: bool
    _variable_names: tuple[str, str]

    def _build_reports(self) -> list[Report]:
        x_name, y_name = self._variable_names
        unit_text = ", in percent of their mean" if self._is_percent else ""
        dropped_text = f" ({self.n_dropped:,} dropped)" if self.n_dropped else ""
        table = [
            ["", "estimate", f"{self._confidence_level:g}% CI"],
            ["bias", *format_with_interval(self.bias, self.bias_ci, 4)],
            [
                "lower limit of agreement",
                *format_with_interval(self.limits[0], self.limits_ci[0], 4),
            ],
            [
                "upper limit of agreement",
                *format_with_interval(self.limits[1], self.limits_ci[1], 4),
            ],
            ["SD", format_number(self.sd, 4), ""],
            ["RMSE", format_number(self.rmse, 4), ""],
            [
                "concordance",
                relate_fraction(self.ccc, 3).cell,
                format_coefficient_interval(self.ccc_ci),
            ],
        ]
        footnote = "Classical intervals, exact for normal differences; approximate for concordance."
        heading = f"{y_name} − {x_name}{unit_text}, n = {self.n:,}{dropped_text}"
        return [Report([heading], table, [footnote])]


def format_coefficient_interval(limits: FloatPair, decimals: int = 3) -> str:
    """Format the confidence `limits` of a correlation coefficient to `decimals` digits."""
    if math.isnan(limits[0]):
        return "n/a"
    return " to ".join(relate_fraction(limit, decimals).cell for limit in limits)
