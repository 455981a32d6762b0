"""`Fit`, the lines and correlation of one group, and `Fits`, a sequence of them."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, overload
from uuid import UUID

import numpy as np

from .._estimators.correlation import Correlation
from .._estimators.ellipse import compute_data_ellipse
from .._estimators.moments import Moments
from .._estimators.sample import FloatArray, FloatPair, LogScaleFlags, Sample, Variable
from .._estimators.variance.selection import FitVariance
from .._utils.exceptions import LinesError
from .._utils.formatting import Report
from . import attribute_errors, dataframes
from .base import Result
from .line import Line
from .reports import build_fit_report, build_fits_reports
from .statistics import TestResult

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result, attribute_errors.ResultContainer):
    """The fitted lines and the correlation of one group. ``fit[method]`` is a `Line`.

    Attributes
    ----------
    n : int
        The number of rows used.
    n_dropped : int
        The number of rows dropped for a missing or infinite value, a value ≤ 0 on a log scale,
        or a weight of 0.
    n_excluded : int
        The number of rows removed by `exclude`.
    r : float
        Pearson's correlation coefficient, which all the lines share. A robust fit gives Huber's
        correlation, and a fit with a common slope gives the within-group correlation.
    r_ci : (float, float)
        The confidence interval of `r`.
    r2, r2_adj : float
        R² and adjusted R².
    pvalue : float
        The p-value of Pearson's test of `r`, as in R, Prism and scipy. With `units`, `robust`,
        autocorrelated residuals or an explicit `ci_method`, it tests the slope of y on x instead.
    centroid : (float, float)
        The (weighted) means of x and y. On a log scale, they are the means of the log10 values.
    group : hashable or None
        The hue level or the label of the group.
    log_scale : (bool, bool)
        Whether x and y were fitted as log10.
    ci : float
        The confidence level of the intervals, in percent.
    lines : tuple of Line
        One line for each fitted method.

    Examples
    --------
    >>> fit = sl.fit_lines([1, 2, 3, 4, 5], [2, 1, 4, 3, 7])
    >>> round(fit.r2, 3), round(fit["orthogonal"].slope, 3)
    (0.679, 1.57)
    """

    lines: tuple[Line, ...]
    n: int
    n_dropped: int
    n_excluded: int
    centroid: FloatPair
    group: Hashable
    log_scale: LogScaleFlags
    ci: float
    _ci_rule: str
    """The rule that selects each line's `ci_method`."""
    _is_x_years: bool
    """Whether x was detected as calendar years, which made "serial" the default `_ci_rule`."""
    _is_robust: bool
    _cluster_count: int | None
    _variables: tuple[Variable, Variable]
    _moments: Moments
    _nonrobust_moments: Moments
    """The moments before robust weighting."""
    _variance: FitVariance
    _correlation: Correlation
    _classical_correlation: Correlation
    """The correlation with the classical variance, for Pearson's test."""
    _sample: Sample | None = field(compare=False)
    _description: str | None = field(default=None, compare=False)
    """The text that distinguishes an unnamed group from the other groups in its panel."""
    _skipped_series_messages: tuple[str, ...] = ()
    """A message for each labelled series in the panel that was not fitted."""
    _has_shared_clusters: bool = False
    """Whether any cluster (`units`) of the source table occurs in more than one group."""
    _unassigned_row_counts: tuple[int, int] = (0, 0)
    """The counts of dropped and of excluded rows of the source table in no fitted group."""
    _batch_id: UUID | None = field(default=None, compare=False)
    """Identifies a call and panel, whose fits share the same `_unassigned_row_counts`."""
    _has_common_slope: bool = False
    """Whether the groups share one slope, in which case r is the within-group correlation."""
    _would_plot_standardize: bool = field(default=False, compare=False)

    def __getitem__(self, method: str) -> Line:
        for line in self.lines:
            if line.method == method:
                return line
        methods = ", ".join(self) or "none"
        raise KeyError(
            f"method must be a fitted method ({methods}); got {method!r}. Add it to methods=."
        )

    def __iter__(self) -> Iterator[str]:
        return (line.method for line in self.lines)

    @property
    def _variable_names(self) -> tuple[str, str]:
        return self._variables[0].name, self._variables[1].name

    @property
    def _display_name(self) -> Hashable:
        """The name of the group in a table: `group`, or else `_description`."""
        return self._description if self.group is None else self.group

    @property
    def r(self) -> float:
        """The correlation coefficient, which all the lines share."""
        return self._correlation.r

    @property
    def r_ci(self) -> FloatPair:
        """The confidence interval of `r`, as (low, high)."""
        return self._correlation.compute_interval(self.ci)

    @property
    def r2(self) -> float:
        """The coefficient of determination, R²."""
        is_inexact = abs(self.r) == 1 and self._correlation.moments.unexplained_fraction > 0
        return math.nextafter(1, 0) if is_inexact else self.r**2

    @property
    def r2_adj(self) -> float:
        """R², adjusted for the degrees of freedom."""
        df = self._correlation.moments.df
        return self.r2 - (1 - self.r2) / df if df > 0 else math.nan

    @property
    def pvalue(self) -> float:
        """The two-sided p-value for the null hypothesis of no correlation."""
        is_pearson = self._p_test == "pearson"
        return (self._classical_correlation if is_pearson else self._correlation).test_rho()[1]

    @property
    def _conflicting_sandwich_p(self) -> float | None:
        """The sandwich p of y on x's slope if only Pearson's test is significant, else None."""
        if self._p_test != "pearson" or self._correlation.ci_method != "sandwich":
            return None
        p = self._correlation.test_rho()[1]
        return p if self.pvalue < 1 - self.ci / 100 <= p else None

    @property
    def _conflicting_pearson_p(self) -> float | None:
        """Pearson's p if `pvalue` is serial and exactly one of them is significant, else None."""
        if self._p_test != "serial":
            return None
        pearson_p, alpha = self._classical_correlation.test_rho()[1], 1 - self.ci / 100
        is_conflict = pearson_p < alpha <= self.pvalue or self.pvalue < alpha <= pearson_p
        return pearson_p if is_conflict else None

    @property
    def _r_prefix(self) -> str:
        """The qualifiers that precede "r" and "R²", or "" for the ordinary correlation."""
        conditions = {
            "robust ": self._is_robust,
            "uncentred ": self._moments.through_origin,
            "within-group ": self._has_common_slope,
            "all-points ": self._cluster_count and not self._has_common_slope,
        }
        return "".join(prefix for prefix, applies in conditions.items() if applies)

    @property
    def _p_test(self) -> str:
        """The test behind `pvalue`: "pearson", "robust", "clustered" or y on x's `ci_method`."""
        ci_method = self._correlation.ci_method
        if ci_method in ("classical", "sandwich") and self._is_robust:
            return "robust"
        if ci_method == "sandwich" and self._cluster_count:
            return "clustered"
        is_automatic_sandwich = ci_method == "sandwich" and self._ci_rule in ("auto", "serial")
        return "pearson" if ci_method == "classical" or is_automatic_sandwich else ci_method

    def test_r(self, rho: float = 0.0) -> TestResult:
        """Test the null hypothesis that the true correlation is `rho`.

        Parameters
        ----------
        rho : float, default 0
            The correlation under the null hypothesis, strictly between −1 and 1.

        Returns
        -------
        TestResult
            The test is consistent with `r_ci`.
        """
        if not (isinstance(rho, Real) and -1 < float(rho) < 1):
            raise LinesError(f"rho must be strictly between −1 and 1; got {rho!r}.")
        return TestResult(*self._correlation.test_rho(rho), f"correlation = {rho:g}")

    def _compute_ellipse(self, coverage: float) -> FloatArray | None:
        """Return the vertices of the data ellipse in the fitted space, or None if degenerate."""
        with np.errstate(all="ignore"):
            return (
                None
                if math.isnan(self._moments.r)
                else compute_data_ellipse(self._moments, coverage)
            )

    def to_frame(self) -> "DataFrame":
        """Return the estimates as a numeric table.

        Returns
        -------
        pandas.DataFrame
            One row for each line.
        """
        return Fits([self]).to_frame().drop(columns=["panel", "group"])

    def summary(self) -> "DataFrame":
        """Return the estimates as formatted text, for `to_latex` or `to_excel`.

        Returns
        -------
        pandas.DataFrame
            One row for each line.
        """
        return Fits([self]).summary()

    def _build_reports(self) -> list[Report]:
        return [build_fit_report(self)]


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Fits(Result, attribute_errors.ResultContainer, Sequence[Fit]):
    """A sequence of `Fit` that can also be indexed by group name.

    Parameters
    ----------
    fits : iterable of Fit, or dict of Fit
        The fits. The keys of a dict become the group names.
    panels : iterable of hashable, optional
        The name of the panel of each fit.

    Attributes
    ----------
    panels : tuple of hashable
        The name of the panel of each fit, or None for a fit without one.
    n_dropped, n_excluded : int
        The total numbers of dropped and excluded rows, including rows in no fitted group.

    Examples
    --------
    >>> penguins = sl.load_example("penguins")
    >>> fits = sl.fit_lines("bill_length_mm", "bill_depth_mm", data=penguins, hue="species")
    >>> [fit.group for fit in fits], fits["Gentoo"].n
    (['Adelie', 'Gentoo', 'Chinstrap'], 123)
    """

    _fits: tuple[Fit, ...]
    panels: tuple[Hashable, ...]

    def __init__(
        self,
        fits: Iterable[Fit] | Mapping[Any, Fit] = (),
        panels: Iterable[Hashable] | None = None,
    ) -> None:
        members = tuple(fits.values() if isinstance(fits, Mapping) else fits)
        for member in members:
            if not isinstance(member, Fit):
                raise LinesError(
                    "fits must contain only Fit objects, such as fit_lines returns; "
                    f"got {type(member).__name__}."
                )
        if isinstance(fits, Mapping):
            members = tuple(replace(fit, group=name) for name, fit in fits.items())
        if panels is None:
            panels = fits.panels if isinstance(fits, Fits) else [None] * len(members)
        object.__setattr__(self, "_fits", members)
        object.__setattr__(self, "panels", tuple(panels))

    @overload
    def __getitem__(self, key: int | str) -> Fit: ...
    @overload
    def __getitem__(self, key: slice) -> "Fits": ...
    def __getitem__(self, key: Any) -> "Fit | Fits":
        """Return the fit with the index or group name `key`, or the `Fits` of a slice.

        An integer is an index. It raises `LinesError` if it is also the name of another group.
        """
        if isinstance(key, slice):
            return Fits(self._fits[key], self.panels[key])
        if isinstance(key, Integral) and not isinstance(key, bool):
            return self._get_by_index(int(key))
        if len(matches := self._find_by_name(key)) == 1:
            return matches[0]
        if matches:
            raise KeyError(f"{len(matches)} fits are named {key!r}. Use get_fits on one panel.")
        group_names = list(dict.fromkeys(fit.group for fit in self))
        raise KeyError(f"No group is named {key!r}. The groups are {group_names[:12]}.")

    def __contains__(self, key: object) -> bool:
        return key in self._fits if isinstance(key, Fit) else bool(self._find_by_name(key))

    def __iter__(self) -> Iterator[Fit]:
        return iter(self._fits)

    def __reversed__(self) -> Iterator[Fit]:
        return reversed(self._fits)

    def index(self, *args: Any) -> int:  # type: ignore[override]
        return self._fits.index(*args)

    def __len__(self) -> int:
        return len(self._fits)

    @property
    def n_dropped(self) -> int:
        """The number of rows dropped from all the fits, including rows without a hue level."""
        return sum(fit.n_dropped for fit in self) + self._count_unassigned_rows()[0]

    @property
    def n_excluded(self) -> int:
        """The number of rows removed by `exclude`, including groups left too small to fit."""
        return sum(fit.n_excluded for fit in self) + self._count_unassigned_rows()[1]

    def to_frame(self) -> "DataFrame":
        """Return the estimates as a numeric table.

        Returns
        -------
        pandas.DataFrame
            One row for each panel, group and line.
        """
        return dataframes.build_numeric_frame(self._list_table_rows())

    def summary(self) -> "DataFrame":
        """Return the estimates as formatted text, for `to_latex` or `to_excel`.

        Names are not escaped for LaTeX, so pass ``escape=True`` to `to_latex`.

        Returns
        -------
        pandas.DataFrame
            One row for each panel, group and line.
        """
        return dataframes.build_text_frame(self._list_table_rows())

    def _list_table_rows(self) -> dataframes.TableRows:
        panels_and_fits = zip(self.panels, self._fits, strict=True)
        return [
            (panel, fit, line) for panel, fit in panels_and_fits for line in fit.lines or (None,)
        ]

    def _get_by_index(self, index: int) -> Fit:
        matches = self._find_by_name(index) + self._find_by_name(float(index))
        if matches and not any(fit is self._fits[index] for fit in matches if index < len(self)):
            raise LinesError(
                f"{index} is both an index and a group's name. Write "
                f'fits["{matches[0].group}"] for that group, or list(fits)[{index}] for the '
                "fit at that index."
            )
        return self._fits[index]

    def _find_by_name(self, key: Any) -> list[Fit]:
        return [fit for fit in self if fit.group is not None and str(fit.group) == str(key)]

    def _count_unassigned_rows(self) -> tuple[int, int]:
        """Return the dropped and excluded counts in no fitted group, summed once per batch."""
        counts = {fit._batch_id: fit._unassigned_row_counts for fit in self}.values()
        return sum(dropped for dropped, _ in counts), sum(excluded for _, excluded in counts)

    def _build_reports(self) -> list[Report]:
        return build_fits_reports(self, *self._count_unassigned_rows())


attribute_errors.add_attribute_errors(Fit, Line, attribute_errors.format_line_error_for_fit)
attribute_errors.add_attribute_errors(Fits, Fit, attribute_errors.format_fit_error_for_fits)
attribute_errors.add_attribute_errors(Fits, Line, attribute_errors.format_line_error_for_fits)
