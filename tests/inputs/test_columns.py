"""Column lookup, index alignment and dtype conversion."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import SLOPES, X, Y, get_slopes

import seaborn_lines as sl

TABLE_WITH_MISSING_VALUE = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 1, 4, 3, 7, None]}
DATES = pd.date_range("2024-01-30", periods=5)


@pytest.mark.parametrize(
    "data",
    [
        TABLE_WITH_MISSING_VALUE,
        *(
            pd.DataFrame(TABLE_WITH_MISSING_VALUE).astype(dtype)
            for dtype in (float, "Int64", "Float32", "int64[pyarrow]", object)
        ),
        pd.DataFrame(TABLE_WITH_MISSING_VALUE).set_index("x"),
        pl.DataFrame(TABLE_WITH_MISSING_VALUE),
        pa.table(TABLE_WITH_MISSING_VALUE),
        pd.DataFrame(TABLE_WITH_MISSING_VALUE).to_records(),
        {"x": range(1, 7), "y": [*map(Decimal, "21437"), pd.NA]},
        {"x": np.arange(1, 7)[:, None], "y": np.ma.masked_equal([2, 1, 4, 3, 7, -999], -999)},
    ],
)
def test_missing_row_is_dropped_for_each_table_type(data):
    fit = sl.fit_lines("x", "y", data=data)
    assert get_slopes(fit) == pytest.approx(SLOPES) and (fit.n, fit.n_dropped) == (5, 1)


def test_infinite_values_warn_at_caller_stacklevel():
    with pytest.warns(sl.LinesWarning, match="1 row with an infinite") as records:
        fit = sl.fit_lines([*X, 6, np.nan], [*Y, -np.inf, 0])
    assert get_slopes(fit) == pytest.approx(SLOPES) and fit.n_dropped == 2
    assert records[0].filename == __file__


def test_trailing_total_row_warns():
    with pytest.warns(sl.LinesWarning, match="last row is the sum"):
        sl.fit_lines([*X, 15], [*Y, 17])


def test_series_are_aligned_by_index():
    x, y = pd.Series(X), pd.Series(Y)
    assert get_slopes(sl.fit_lines(x, y[::-1])) == pytest.approx(SLOPES)
    fit = sl.fit_lines(x, y, weights=pd.Series([0, 1, 1, 1, 1], index=x.index[::-1]))
    assert fit["y_on_x"].slope == pytest.approx(0.6)
    assert sl.fit_lines(x[1:], y[:4]).n_dropped == 2


def test_integer_column_names_are_accepted():
    assert get_slopes(sl.fit_lines(0, 1, data=pd.DataFrame(np.c_[X, Y]))) == pytest.approx(SLOPES)


@pytest.mark.parametrize(
    "dates",
    [
        DATES,
        pd.Series(DATES.tz_localize("Asia/Tokyo")),
        DATES.to_numpy().astype("M8[D]"),
        DATES.to_period("D"),
        [day.date() for day in DATES],
        list(DATES.tz_localize(datetime.UTC).to_pydatetime()),
        pl.Series([day.date() for day in DATES]),
        pd.Series(DATES).astype("timestamp[ms][pyarrow]"),
        pd.Series([day.date() for day in DATES], dtype="date32[pyarrow]"),
    ],
)
def test_date_slopes_are_per_day(dates):
    assert get_slopes(sl.fit_lines(dates, Y)) == pytest.approx(SLOPES)


@pytest.mark.parametrize(
    "y, message",
    [
        (
            ["2,0", "1,0", "4,0", "3,0", "7,0"],
            r"'dose' must contain numbers.*got strings such as '2,0'.*decimal=','",
        ),
        ([2, 1, "<0.5", 3, 7], r"such as '<0\.5'.*to_numeric"),
        (list("21437"), "got strings.*to_numeric"),
        ([f"2024-01-0{day}" for day in range(1, 6)], "to_datetime"),
        (pd.Categorical(Y), "categories"),
        (pd.to_timedelta(Y, "D"), "durations"),
        (Y + 1j, "real numbers"),
        (Y[:4], "'x' has 5 values, but 'dose' has 4"),
        (np.ones((5, 2)), r"shape \(5, 2\)"),
        ([[1], [2, 3]], "nested"),
        (3.0, "column of values"),
        ([None] * 5, "'dose' is empty"),
    ],
)
def test_invalid_column_raises(y, message):
    with pytest.raises(sl.LinesError, match=message):
        sl.fit_lines("x", "dose", data={"x": X, "dose": y})


@pytest.mark.parametrize(
    "x, y, data, message",
    [
        ("x", "yy", pd.DataFrame(TABLE_WITH_MISSING_VALUE), "Did you mean 'y'"),
        ("X", "y", TABLE_WITH_MISSING_VALUE, "Did you mean 'x'"),
        ("x", "y", pd.read_csv(io.StringIO("Report,\nx,y\n1,2")), "skiprows="),
        ("x", "y", None, "Pass data="),
        ("x", "y", [1, 2], "table of named columns"),
        ("x", "y", pd.read_csv(io.StringIO("x;y\n1;2")), "sep="),
        ("x", "y", pd.DataFrame([[1, 2, 3]], columns=list("xyy")), "more than one column"),
        (pd.Series(X), pd.Series(Y, index=list("abcde")), None, "share no labels"),
        (pd.Series(X), pd.Series(Y, index=[0, 0, 1, 2, 3]), None, "duplicate labels"),
        (X, None, None, "both required; got y=None"),
    ],
)
def test_failed_lookup_or_alignment_raises(x, y, data, message):
    with pytest.raises(sl.LinesError, match=message):
        sl.fit_lines(x, y, data=data)
