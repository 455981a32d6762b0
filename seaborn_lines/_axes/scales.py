"""Conversion between values and axis coordinates: log scales, dates, periods and categories."""

import warnings
from typing import NamedTuple

import numpy as np
from matplotlib import dates as mdates
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from .._estimators.sample import FloatArray, LogScaleFlags, Variable
from .._inputs.columns import get_time_zone, to_floats, to_periods
from .._inputs.quantities import resolve_physical_unit
from .._utils.exceptions import LinesError
from .artist_queries import get_shared_siblings, has_user_data
from .categories import get_axis_converter, match_category_positions
from .plotnine_scales import check_untransformed


class AxisMap(NamedTuple):
    """The mapping between a variable's values in the fitted space and axis coordinates."""

    is_log: bool = False
    values: FloatArray | None = None
    coordinates: FloatArray | None = None
    """The axis coordinate of each of `values`, the knots of a piecewise linear map, or None."""

    def from_data(self, values: FloatArray) -> FloatArray:
        """Return the axis coordinates of `values`, which are in data units."""
        if self.values is None:
            return values
        return self.to_axis(np.log10(values) if self.is_log else values)

    def to_axis(self, fitted_values: FloatArray) -> FloatArray:
        """Return the axis coordinates of `fitted_values`."""
        if self.values is not None and self.coordinates is not None:
            return _interpolate_linear(fitted_values, self.values, self.coordinates)
        return 10 ** np.clip(fitted_values, -300, 300) if self.is_log else fitted_values

    def from_axis(self, coordinates: FloatArray) -> FloatArray:
        """Return the values in the fitted space at the axis `coordinates`."""
        if self.values is not None and self.coordinates is not None:
            return _interpolate_linear(coordinates, self.coordinates, self.values)
        if self.is_log:  # the limits of a linear axis may be negative
            return np.log10(
                np.where(coordinates > 0, coordinates, np.abs(coordinates).max() * 1e-6)
            )
        return coordinates

    def is_affine_in_display(self, axis: Axis) -> bool:
        """Return whether the map from the fitted space to display space along `axis` is affine."""
        if self.values is None:
            return get_scale_type(axis) == ("log" if self.is_log else "linear")
        return len(self.values) == 2 and get_scale_type(axis) == "linear"


AxisMaps = tuple[AxisMap, AxisMap]


def to_axis_coordinates(axis_maps: AxisMaps, x: FloatArray, y: FloatArray) -> FloatArray:
    """Return the (n, 2) axis coordinates of `x` and `y`, which are in data units."""
    return np.column_stack([axis_maps[0].from_data(x), axis_maps[1].from_data(y)])


def build_axis_map(
    ax: Axes, axis: Axis, values: FloatArray, variable: Variable, column: object
) -> AxisMap:
    """Return the map from `variable` to the coordinates of `axis`, or raise if incompatible.

    `values` are in data units. `column` is the caller's argument for them, or None if they were
    extracted from the Axes.
    """
    check_untransformed(axis, None if column is None else values)
    if column is not None and (knots := match_category_positions(ax, axis, values, variable)):
        return _build_piecewise_map(variable.is_log, *knots)
    if not variable.is_date:
        if get_period_frequency(axis) is not None:
            raise LinesError(
                f"{variable.name!r} must contain dates, because its axis shows dates; got numbers."
            )
        return AxisMap(variable.is_log)
    if not is_date_axis(axis) and has_user_data(ax):
        raise LinesError(
            f"{variable.name!r} contains dates, but its axis is not a date axis. "
            "Plot the dates first."
        )
    if (frequency := get_period_frequency(axis)) is None:
        return _build_piecewise_map(False, np.arange(2.0), np.arange(2.0) + _get_epoch_offset())
    # pandas plots period ordinals, which are not linear in days because months differ in length.
    days = np.unique(values[np.isfinite(values)])
    days = np.unique(np.append(days[:: len(days) // 500 + 1], days[-1:]))
    time_zone = None if column is None else get_time_zone(column)
    ordinals, first_indices = np.unique(
        to_periods(days, time_zone, frequency).asi8, return_index=True
    )
    if len(ordinals) < 2:
        return _build_piecewise_map(
            False, days[:1].sum() + np.arange(2.0), ordinals.sum() + np.arange(2.0)
        )
    return _build_piecewise_map(False, days[first_indices], ordinals.astype(float))


def get_scale_type(axis: Axis) -> str:
    """Return "linear", "log" or "other" for the scale of `axis`."""
    name = axis.get_scale()
    if name in ("linear", "log"):
        return name
    if name not in ("function", "functionlog", None):
        return "other"
    # seaborn.objects names every scale "function", so classify the transform numerically.
    probe = np.array([1e-9, 1.0, 1e3, 1e9])
    with np.errstate(all="ignore"):
        transformed = axis.get_transform().transform(probe)
        for scale_type, values in (("linear", probe), ("log", np.log(probe))):
            slopes = np.diff(transformed) / np.diff(values)
            if slopes[0] and np.allclose(slopes, slopes[0], rtol=1e-6, atol=0):
                return scale_type
    return "other"


def get_log_scale_flags(ax: Axes) -> LogScaleFlags:
    """Return whether the x axis and the y axis of `ax` are logarithmic."""
    return get_scale_type(ax.xaxis) == "log", get_scale_type(ax.yaxis) == "log"


def _get_period_source(axis: Axis) -> Axis:
    """Return the shared axis whose pandas periods `axis` displays, or else `axis` itself.

    pandas sets `freq` and the converter only on the axis that it plots on, whereas the limits and
    ticks apply to every axis that shares it.
    """
    if get_axis_converter(axis) is not None:
        return axis
    role = axis.axis_name  # type: ignore[attr-defined]
    siblings = get_shared_siblings(axis.axes, role)
    shared_axes = (getattr(sibling, f"{role}axis") for sibling in siblings)
    return next((other for other in shared_axes if getattr(other, "freq", None) is not None), axis)


def is_date_axis(axis: Axis) -> bool:
    """Return whether `axis` displays dates or pandas periods."""
    axis = _get_period_source(axis)
    # The default converter has no public class to test for.
    has_date_converter = any(
        substring in type(get_axis_converter(axis)).__name__ for substring in ("Date", "Period")
    )
    return has_date_converter or isinstance(axis.get_major_locator(), mdates.DateLocator)


def get_period_frequency(axis: Axis) -> str | None:
    """Return the frequency of `axis` if its coordinates are pandas period ordinals, else None."""
    axis = _get_period_source(axis)
    if (frequency := getattr(axis, "freq", None)) is None or not is_date_axis(axis):
        return None
    import pandas as pd

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas plots with deprecated business-day periods
        return pd.Period("2000-01-03", frequency).freqstr


def read_axis_values(ax: Axes, role: str, coordinates: FloatArray) -> tuple[FloatArray, Variable]:
    """Return the values at `coordinates` on the `role` ("x" or "y") axis, and their `Variable`."""
    axis = ax.xaxis if role == "x" else ax.yaxis
    # The inner panels of a grid have no axis label, so fall back to those of shared axes.
    siblings = get_shared_siblings(ax, role)
    labels = (getattr(sibling, f"get_{role}label")() for sibling in (ax, *siblings))
    # seaborn labels an axis "None" when it plots an index that has no name.
    name = next((label for label in labels if label not in ("", "None")), role)
    if not is_date_axis(axis):
        return coordinates, Variable(name, physical_unit=resolve_physical_unit(None, axis))
    if (frequency := get_period_frequency(axis)) is None:
        return coordinates - _get_epoch_offset(), Variable(name, is_date=True)
    import pandas as pd

    is_finite, days = np.isfinite(coordinates), np.full(len(coordinates), np.nan)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        periods = pd.arrays.PeriodArray(
            coordinates[is_finite].astype(np.int64), pd.PeriodDtype(frequency)
        )
        days[is_finite] = to_floats(periods.to_timestamp(), "dates")[0]
    return days, Variable(name, is_date=True, period=frequency)


def _build_piecewise_map(is_log: bool, values: FloatArray, coordinates: FloatArray) -> AxisMap:
    """Return the map from `values` to `coordinates`, with only the end knots if it is linear."""
    slopes = np.diff(coordinates) / np.diff(values)
    knot_indices = [0, -1] if np.allclose(slopes, slopes[0], rtol=1e-9, atol=0) else slice(None)
    return AxisMap(
        is_log=is_log, values=values[knot_indices], coordinates=coordinates[knot_indices]
    )


def _get_epoch_offset() -> float:
    """Return the matplotlib date number of the Unix epoch."""
    return float(mdates.date2num(np.datetime64("1970-01-01")))


def _interpolate_linear(x: FloatArray, xp: FloatArray, fp: FloatArray) -> FloatArray:
    """Return ``np.interp(x, xp, fp)``, extrapolated with the mean slope. `xp` may descend."""
    if xp[0] > xp[-1]:
        xp, fp = xp[::-1], fp[::-1]
    overshoot = x - np.clip(x, xp[0], xp[-1])
    return np.interp(x, xp, fp) + overshoot * (fp[-1] - fp[0]) / np.ptp(xp)
