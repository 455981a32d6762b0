"""Conversion of array-likes to floats, masks or labels. Dates become days since 1970."""

import contextlib
import datetime
import re
import warnings
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._estimators.sample import BoolArray, FloatArray, IndexArray, Variable
from .._utils.exceptions import LinesError
from .quantities import convert_to_unit, get_magnitude

if TYPE_CHECKING:
    from pandas import Index, PeriodIndex, Series

_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64("1970-01-01")


def to_floats(values: Any, name: str) -> tuple[FloatArray, bool]:
    """Return `values` as floats, with NaN for missing values, and whether they were dates."""
    if type(values) is np.ndarray and values.dtype == np.float64 and values.ndim == 1:
        return values, False
    values = convert_arrow_column(get_magnitude(values))
    dtype = getattr(values, "dtype", None)
    if getattr(dtype, "name", None) == "category":
        raise LinesError(
            f"{name!r} must contain numbers or dates; got dtype 'category'. If the categories are "
            "numbers, convert them with .astype(float); to fit each category, pass it as hue."
        )
    if not isinstance(dtype, np.dtype) and hasattr(dtype, "na_value"):  # a pandas extension dtype
        if dtype.kind in "biuf":  # type: ignore[union-attr]
            return values.to_numpy(dtype=float, na_value=np.nan), False
        if dtype.kind == "M":  # type: ignore[union-attr]
            return _to_epoch_days(values), True

    array = as_vector(values, name)
    mask = np.ma.getmaskarray(values).ravel() if np.ma.is_masked(values) else None
    if array.dtype.kind in "biuf":
        floats, is_date = array.astype(float, copy=False), False
    elif array.dtype.kind == "M":
        floats, is_date = _to_epoch_days(array), True
    else:
        objects = array if mask is None else _fill_with_none(array, mask)
        floats, is_date = _convert_objects(objects, name)
    return floats if mask is None else np.where(mask, np.nan, floats), is_date


def to_mask(values: object, name: str) -> BoolArray:
    """Return `values`, the `exclude` column, as booleans. A missing value becomes False."""
    column = to_series(values, name)
    non_null_values = column.dropna()
    if non_null_values.dtype.kind != "b":
        for value in non_null_values:
            if not isinstance(value, bool | np.bool_):
                raise LinesError(
                    f"exclude must be True or False for each row; got the value {value!r} in "
                    f"{name!r}. Build a boolean mask with a comparison, as in column == 1."
                )
    return column.astype("boolean").to_numpy(bool, na_value=False)


def to_series(values: Any, name: str) -> "Series":
    """Return the labels `values` as a Series, preserving missing values and category order."""
    import pandas as pd

    values = convert_arrow_column(values)
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values, copy=False)
    array = as_vector(values, name)
    if np.ma.is_masked(values):
        array = _fill_with_none(array, values.mask)
    categories: Any = getattr(getattr(values, "dtype", None), "categories", None)
    if hasattr(categories, "to_list"):  # a polars Enum
        return pd.Series(pd.Categorical(array, categories.to_list()))
    return pd.Series(array).infer_objects()


def to_codes(values: object, name: str) -> tuple[IndexArray, "Index"]:
    """Return the integer codes of `values`, with −1 for a missing value, and the unique labels."""
    try:
        return to_series(values, name).factorize()
    except TypeError:
        raise LinesError(
            f"{name!r} must contain one label in each row; got unhashable values, such as lists."
        ) from None


def convert_arrow_column(values: Any) -> Any:
    """Return `values` converted to pandas if it is an Arrow column, and otherwise unchanged."""
    # numpy would convert the nulls of an Arrow dictionary to one of its levels.
    if hasattr(getattr(getattr(values, "dtype", None), "pyarrow_dtype", None), "index_type"):
        values = values.array.__arrow_array__()  # an Arrow dictionary wrapped by pandas
    return values.to_pandas() if type(values).__module__.startswith("pyarrow") else values


def get_time_zone(values: object) -> datetime.tzinfo | None:
    """Return the time zone of the dates in `values`, or None if they have none."""
    import pandas as pd

    dates = to_series(values, "dates").dropna()
    return pd.Timestamp(dates.iloc[0]).tz if hasattr(dates.iloc[:1].min(), "tzinfo") else None


def read_coordinates(values: Any, variable: Variable, name: str) -> FloatArray:
    """Return `values` as floats of the same shape, in the data units of `variable`."""
    if variable.is_date and isinstance(values, str):
        with contextlib.suppress(ValueError):  # to_floats reports a string that is not a date
            values = np.datetime64(values)
    shape = np.shape(values := convert_to_unit(values, variable.physical_unit, name))
    values = values if len(shape) == 1 else np.ravel(values)
    coordinates, is_date = to_floats(values, name)
    if is_date and not variable.is_date:
        raise LinesError(f"{name} must be numeric, as the line was fitted to numbers; got dates.")
    if is_date and variable.period:
        periods = to_periods(coordinates, get_time_zone(values), variable.period)
        coordinates = to_floats(periods, name)[0]
    return coordinates.reshape(shape)


def to_periods(
    days: FloatArray, time_zone: datetime.tzinfo | None, frequency: str
) -> "PeriodIndex":
    """Return the period of `frequency` that contains each of `days`, in `time_zone`."""
    import pandas as pd

    dates = pd.DatetimeIndex(to_dates(days), tz="UTC").tz_convert(time_zone).tz_localize(None)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas deprecates business-day periods, but plots them
        return dates.round("us" if np.ptp(days) < 1e-2 else "ms").to_period(frequency)


def as_vector(values: Any, name: str) -> np.ndarray:
    """Return `values` as a 1-D array. At most one of its dimensions may be longer than 1."""
    try:
        array = values.to_numpy() if hasattr(values, "iloc") else np.asarray(values)
    except ValueError:
        raise LinesError(f"{name!r} must be one column of values; got nested sequences.") from None
    if array.ndim == 0:
        raise LinesError(f"{name!r} must be a column of values; got type {type(values).__name__}.")
    if array.ndim > 1 and array.size != max(array.shape):
        raise LinesError(f"{name!r} must be one column of values; got shape {array.shape}.")
    if array.dtype.kind in "US" and isinstance(values, list | tuple):
        array = np.array(values, dtype=object)  # one string makes numpy cast every item to str
    return array if array.ndim == 1 else array.ravel()


def to_dates(days: FloatArray) -> NDArray[np.datetime64]:
    """Return `days` since 1970 as dates, with NaT for non-finite or out-of-range values."""
    is_in_range = np.abs(days) < 1e8
    microseconds = np.round(np.where(is_in_range, days, 0) * 86_400e6).astype("timedelta64[us]")
    return np.where(is_in_range, _EPOCH + microseconds, np.datetime64("NaT", "us"))[()]


def _fill_with_none(array: np.ndarray, mask: BoolArray) -> np.ndarray:
    return np.where(mask, np.array(None), array)


def _to_epoch_days(dates: Any) -> FloatArray:
    if not isinstance(dates, np.ndarray) or dates.dtype == object:
        import pandas as pd

        dates = pd.DatetimeIndex(pd.to_datetime(dates, utc=True)).tz_localize(None).to_numpy()
    return (dates - _EPOCH) / _DAY


def _convert_objects(array: np.ndarray, name: str) -> tuple[FloatArray, bool]:
    """Return the result of `to_floats` for an `array` without a numeric or datetime dtype."""
    import pandas as pd

    is_present = ~pd.isna(array)
    values, floats = array[is_present], np.full(len(array), np.nan)
    value_types = set(map(type, values))
    if any(issubclass(cls, datetime.timedelta | np.timedelta64) for cls in value_types):
        raise LinesError(format_duration_error(name))
    if all(issubclass(cls, Real | Decimal | np.bool_) for cls in value_types):
        floats[is_present] = values.astype(float)
        return floats, False
    if value_types == {pd.Period}:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)  # business-day periods are deprecated
            floats[is_present] = _to_epoch_days(pd.PeriodIndex(values).to_timestamp())
    elif all(issubclass(cls, datetime.date | np.datetime64) for cls in value_types):
        floats[is_present] = _to_epoch_days(values)
    else:
        raise LinesError(_format_non_numeric_error(values, name))
    return floats, True


def format_duration_error(name: str) -> str:
    """Return the error message for the timedelta column `name`."""
    return (
        f"{name!r} must contain numbers or dates; got durations. Divide them by a time unit, "
        "such as pd.Timedelta(days=1)."
    )


def _format_non_numeric_error(values: np.ndarray, name: str) -> str:
    """Return an error message with the likeliest invalid item of `values`, and its conversion."""
    strings = [str(value) for value in values[:100_000] if isinstance(value, str)]
    if not strings:
        invalid_value = next((value for value in values if not isinstance(value, Real)), values[0])
        return f"{name!r} must contain real numbers or dates; got values such as {invalid_value!r}."
    number_pattern = r"\s*[-+]?[\d.]+([eE][-+]?\d+)?\s*"
    example = next((text for text in strings if not re.fullmatch(number_pattern, text)), strings[0])
    if re.fullmatch(r"\s*[-+]?[\d.,]*\d,\d[\d.]*\s*", example):
        advice = (
            "For decimal commas, read the file with decimal=',' or convert with "
            ".str.replace(',', '.').astype(float); for thousands, read it with thousands=','."
        )
    elif re.match(r"\s*\d{1,4}([-/.])\w{1,3}\1\d{1,4}", example):
        advice = "If these are dates, convert them with pd.to_datetime."
    else:
        advice = "Convert them with pd.to_numeric; errors='coerce' sets non-numeric strings to NaN."
    return f"{name!r} must contain numbers or dates; got strings such as {example!r}. {advice}"
