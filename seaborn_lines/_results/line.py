"""`Line`: the estimates, predictions, bands and tests of one fitted line."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .._estimators import slope_tests
from .._estimators.band import Band
from .._estimators.distributions import compute_t_quantile, solve_t_df
from .._estimators.estimate import Estimate
from .._estimators.methods import METHODS, get_method
from .._estimators.moments import Moments
from .._estimators.rank.lines import KendallTest
from .._estimators.sample import FloatArray, Variable
from .._inputs.columns import read_coordinates, to_dates
from .._utils.exceptions import LinesError
from .._utils.formatting import Report, compute_required_digits
from .base import Result
from .reports import build_line_report
from .statistics import TestResult

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Line(Result, Estimate):
    """A fitted line, y = intercept + slope·x.

    A variable that was fitted on a log scale enters this equation as its log10.

    Attributes
    ----------
    method : str
        The fitting method, such as 'y_on_x'.
    standardized : bool
        Whether this is an orthogonal line with distances measured in standard deviations.
    slope, intercept : float
        The coefficients. A vertical line has an infinite slope and a NaN intercept. Both are NaN
        if the line is undefined. If x holds dates, the slope is per day.
    angle : float
        The angle to the x axis, in degrees.
    slope_se, intercept_se : float
        The standard errors. They are NaN for Theil-Sen and Passing-Bablok, unless bootstrapped.
    slope_ci, intercept_ci : (float, float)
        The confidence intervals, as (low, high). A slope interval with low > high passes through
        vertical. (-inf, inf) excludes no value, and (nan, nan) means that there is no interval.
    slope_p : float
        The p-value for the null hypothesis of no trend.
    ci_method : str
        The method of the intervals: 'classical', 'sandwich', 'serial', 'scaled' (the default for
        York), 'jackknife' or 'bootstrap'.
    df : float
        The degrees of freedom of `slope_ci`. Infinite if the interval does not use Student's t.
    intercept_df : float
        The degrees of freedom of `intercept_ci` for y on x. NaN for other methods.
    residual_sd : float or None
        The residual standard deviation, in the units of the dependent variable. None except for
        y on x and x on y.
    mswd, mswd_p : float or None
        The χ² per degree of freedom, and its upper-tail p-value. None except for York.
    note : str
        The reason why there is no line or no band, or why the interval method differs from the
        requested one. Otherwise empty.

    Examples
    --------
    >>> line = sl.fit_lines([1, 2, 3, 4, 5], [2, 1, 4, 3, 7])["y_on_x"]
    >>> round(line.slope, 3), round(line.predict(x=6), 3)
    (1.2, 7.0)
    """

    method: str
    intercept: float
    _confidence_level: float
    _moments: Moments
    _variables: tuple[Variable, Variable]
    _is_weighted: bool
    _is_robust: bool
    _error_ratio: float | None = None
    """yerr / xerr, for the Deming lines."""
    standardized: bool = False
    _coincident_method: str | None = None
    """The OLS method whose line is indistinguishable from this orthogonal line."""
    _separate_line: "Line | None" = None
    """The line fitted to this group alone, if this line has the groups' common slope."""

    @property
    def _title(self) -> str:
        """The name of the line in a legend or a label."""
        title = get_method(self.method, self.standardized).title
        title = f"robust {title}" if self._is_robust else title
        return f"{title}, common slope" if self._separate_line else title

    @property
    def _is_sign_unknown(self) -> bool:
        """Whether the slope takes its sign from r, and the interval of r includes 0.

        A band would then be uninformative, so none is drawn.
        """
        low, high = self.slope_ci
        is_signed_by_r = get_method(self.method, self.standardized).is_signed_by_r
        return is_signed_by_r and low < 0 < high < math.inf

    @property
    def _no_band_reason(self) -> str:
        """The reason why a plot draws no band for this line, or "" if it draws one."""
        if self._is_sign_unknown:
            return "the sign of its slope is unknown"
        return "" if self._band_shape else self.note

    @property
    def _brief_no_band_reason(self) -> str:
        """`_no_band_reason` without advice on parameters, for use in a caption."""
        return self._no_band_reason and (self._brief_note or self._no_band_reason)

    @property
    def _is_direction_unknown(self) -> bool:
        """Whether `slope_ci` is unbounded, or spans both signs because the interval of r does."""
        return bool(self._no_band_reason) and self.slope_ci[0] < 0

    @property
    def _is_variance_concentrated(self) -> bool:
        """Whether one or two points dominate the sandwich variance of the slope."""
        # Satterthwaite's degrees of freedom are about twice the number of influential points.
        return self.ci_method == "sandwich" and self.df < 3

    @property
    def angle(self) -> float:
        """The anticlockwise angle from the x axis, in degrees, in the range (−90, 90]."""
        return math.degrees(math.atan(self.slope))

    def predict(self, x: object = None, *, y: object = None) -> Any:
        """Return the line's y at `x`, or its x at `y`.

        Parameters
        ----------
        x, y : float, date or array-like, optional
            The coordinates at which to evaluate the line, in data units. Pass exactly one.

        Returns
        -------
        float, numpy.datetime64 or numpy.ndarray
            The predicted values, in data units and in the shape of the input.
        """
        (x0, y0), slope = self._point, np.float64(self.slope)
        with np.errstate(all="ignore"):
            coordinates, axis = self._read_coordinates(x, y)
            predicted = (
                y0 + slope * (coordinates - x0) if axis == 0 else x0 + (coordinates - y0) / slope
            )
            return self._convert_to_data_units(
                np.where(np.isinf(predicted), np.nan, predicted), 1 - axis
            )

    def band(self, x: object = None, *, y: object = None) -> tuple[Any, Any]:
        """Return the limits of the confidence band in y at `x`, or in x at `y`.

        Parameters
        ----------
        x, y : float, date or array-like, optional
            The coordinates at which to evaluate the band, in data units. Pass exactly one.

        Returns
        -------
        low, high : float, numpy.datetime64 or numpy.ndarray
            The limits, in data units.
        """
        return self._evaluate_band(self._band_shape, x, y)

    def prediction_band(
        self,
        x: object = None,
        *,
        y: object = None,
        weight: float | None = None,
        replicates: float = 1,
    ) -> tuple[Any, Any]:
        """Return the prediction limits for a new point in y at `x`, or in x at `y`.

        Only y on x and x on y have prediction bands. For y on x, passing `y` gives the calibration
        interval of the x that produced that measurement.

        Parameters
        ----------
        x, y : float, date or array-like, optional
            The coordinates at which to evaluate the band, in data units. Pass exactly one.
        weight : float, optional
            The weight of the new point. Required after a weighted fit, and an error otherwise.
        replicates : float, default 1
            The number of measurements that are averaged to give the new point.

        Returns
        -------
        low, high : float, numpy.datetime64 or numpy.ndarray
            The limits, in data units.
        """
        if "prediction" not in METHODS[self.method].supported_options:
            raise LinesError(
                f"prediction_band requires method 'y_on_x' or 'x_on_y'; got {self.method!r}."
            )
        if self._is_weighted and not (isinstance(weight, Real) and weight > 0):
            raise LinesError(
                f"weight must be a number above 0 after a weighted fit; got {weight!r}. "
                "Pass the new point's weight=."
            )
        if not self._is_weighted and weight is not None:
            raise LinesError(f"weight={weight!r} requires a weighted fit. Omit weight=.")
        if not (isinstance(replicates, Real) and replicates >= 1):
            raise LinesError(f"replicates must be a number of at least 1; got {replicates!r}.")
        return self._evaluate_band(
            self._compute_prediction_shape((weight or 1.0) * replicates), x, y
        )

    def _compute_prediction_shape(self, weight: float = 1.0) -> Band | None:
        """Return the prediction band for a new point of `weight`, in the fitted space."""
        if self._band_shape is None or self.residual_sd is None:
            return None
        half_width = (
            compute_t_quantile(self._confidence_level, self._residual_df)
            * self.residual_sd
            / math.sqrt(weight)
        )
        if METHODS[self.method].predictor == "y":
            return self._band_shape.swap_axes().add_vertical_error(half_width).swap_axes()
        return self._band_shape.add_vertical_error(half_width)

    def bias(self, levels: object) -> "DataFrame":
        """Return the vertical distance of the line above y = x at each decision level.

        Parameters
        ----------
        levels : float or array-like
            The decision levels, as values of x.

        Returns
        -------
        pandas.DataFrame
            The columns are `level`, `bias` and `percent_bias`. The last two also have `_low` and
            `_high` columns, from the confidence band. The percentages are NaN at a level of 0.
        """
        import pandas as pd

        if any(variable.is_date for variable in self._variables):
            raise LinesError(
                "bias requires x and y to be numeric measurements of the same quantity; got dates."
            )
        level_values = np.ravel(read_coordinates(levels, self._variables[0], "levels"))
        bias = np.array([self.predict(level_values), *self.band(level_values)]) - level_values
        percent = 100 * bias / np.where(level_values == 0, np.nan, level_values)
        percent[1:] = np.sort(percent[1:], axis=0)  # a negative level reverses the limits
        columns = [
            prefix + suffix
            for prefix in ("bias", "percent_bias")
            for suffix in ("", "_low", "_high")
        ]
        return pd.DataFrame(
            {"level": level_values, **dict(zip(columns, [*bias, *percent], strict=True))}
        )

    def test_slope(self, b: float = 0.0) -> TestResult:
        """Test the null hypothesis that the true slope is `b`.

        The test rejects exactly the slopes outside `slope_ci`. The one exception is a geometric
        mean line with ci_method='classical' and an uncertain sign, which uses smatr's test.

        Parameters
        ----------
        b : float, default 0
            The slope under the null hypothesis.

        Returns
        -------
        TestResult
            The statistic is t, or Kendall's z for Theil-Sen and Passing-Bablok.
        """
        return TestResult(
            *self._compute_slope_test(_read_finite_number(b, "The slope b")), f"slope = {b:g}"
        )

    def test_intercept(self, a: float = 0.0) -> TestResult:
        """Test the null hypothesis that the true intercept is `a`.

        Parameters
        ----------
        a : float, default 0
            The intercept under the null hypothesis.

        Returns
        -------
        TestResult
            The statistic uses the standard error that `intercept_ci` implies.
        """
        if self._moments.through_origin:
            raise LinesError(
                "test_intercept requires a fitted intercept; got a line with through_origin=True."
            )
        with np.errstate(all="ignore"):
            statistic_and_p = slope_tests.compute_interval_test(
                self.intercept,
                self.intercept_ci,
                self._confidence_level,
                self.df,
                _read_finite_number(a, "The intercept a"),
            )
        return TestResult(*statistic_and_p, f"intercept = {a:g}")

    @property
    def intercept_df(self) -> float:
        """The degrees of freedom for which intercept ± t·SE equals `intercept_ci`.

        NaN for a bootstrap interval, and for every method except y on x.
        """
        low, high = self.intercept_ci
        if self.method != "y_on_x" or self.ci_method == "bootstrap" or not self.intercept_se > 0:
            return math.nan
        return solve_t_df(self._confidence_level, (high - low) / 2 / self.intercept_se)

    @cached_property
    def slope_p(self) -> float:
        """The p-value for the null hypothesis of no trend.

        Unrelated variables give some methods a vertical line, so a trend requires rejecting both a
        zero and an infinite slope.
        """
        if isinstance(self._slope_test, KendallTest):
            with np.errstate(all="ignore"):
                return self._slope_test.test_no_trend()[1]
        return max(self._compute_slope_test(0.0)[1], self._compute_slope_test(math.inf)[1])

    @property
    def _significant_digits(self) -> int:
        """The digits that keep the printed equation accurate for data far from the origin."""
        moments = self._moments
        return compute_required_digits(
            max(abs(self.slope * moments.x), abs(moments.y)), moments.sy, 3
        )

    def _compute_slope_test(self, b: float) -> tuple[float, float]:
        with np.errstate(all="ignore"):
            return slope_tests.compute_slope_test(self, self._moments, self._confidence_level, b)

    def _read_coordinates(self, x: object, y: object) -> tuple[FloatArray, int]:
        """Return `x` or `y` in the fitted space, and its axis index (0 for x, 1 for y)."""
        if (x is None) == (y is None):
            raise LinesError(f"Pass either x= or y=; got {'neither' if x is None else 'both'}.")
        values, axis = (x, 0) if y is None else (y, 1)
        variable = self._variables[axis]
        return variable.to_fitted(read_coordinates(values, variable, "xy"[axis])), axis

    def _convert_to_data_units(self, values: FloatArray, axis: int) -> Any:
        if self._variables[axis].is_date:
            return to_dates(values)
        values = self._variables[axis].to_data(values)
        return values if np.ndim(values) else float(values)

    def _evaluate_band(self, band: Band | None, x: object, y: object) -> tuple[Any, Any]:
        """Return the limits of `band` at `x` or at `y`, in data units."""
        with np.errstate(all="ignore"):
            coordinates, axis = self._read_coordinates(x, y)
            if band is None:  # NaN if there is no interval, and infinite if it is unbounded
                low, high = 0 * coordinates + self.slope_ci[0], 0 * coordinates + self.slope_ci[1]
            else:
                low, high = (band.swap_axes() if axis else band).compute_y_limits(coordinates)
            return self._convert_to_data_units(low, 1 - axis), self._convert_to_data_units(
                high, 1 - axis
            )

    def _build_reports(self) -> list[Report]:
        return [build_line_report(self)]


def _read_finite_number(value: object, name: str) -> float:
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise LinesError(f"{name} must be a finite number; got {value!r}.")
    return float(value)
