"""Applying the suggestion in an error message yields the expected fit."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
import seaborn as sns
from helpers import X, Y

import seaborn_lines as sl

approx = pytest.approx
TABLE = pd.DataFrame({"x": X, "y": Y, "w": 1.0, "g": "a"})
TABLE_WITH_MISSING_ROW = pd.concat(
    [pd.DataFrame({"x": [9.0], "y": np.nan, "w": 1.0}), TABLE], ignore_index=True
)
IS_LIMIT = np.arange(7) > 4
XY_COLUMNS = {"x": "x", "y": "y"}


def draw_scatter():
    plt.scatter(X, Y)
    return plt.gca()


def draw_two_artists():
    plt.plot(X[:2], Y[:2], "ko", X[2:], Y[2:], "ko")
    return plt.gca()


def draw_upper_limits(is_separate_artist):
    if is_separate_artist:
        plt.errorbar(X, Y, 1, fmt="o")
        plt.errorbar([6, 7], [1, 1], 1, fmt="v", uplims=True)
    else:
        plt.errorbar([*X, 6, 7], [*Y, 1, 1], 1, fmt="o", uplims=IS_LIMIT)
    return plt.gca()


# Each case: (draw function, failing options, suggestion pattern, corrected options).
FIGURE_CASES = {
    "upper limits": (
        lambda: draw_upper_limits(is_separate_artist=False),
        {},
        "exclude=, with True for each limit",
        {"exclude": IS_LIMIT},
    ),
    "upper limits in a separate artist": (
        lambda: draw_upper_limits(is_separate_artist=True),
        {},
        "exclude=.*order drawn",
        {"exclude": IS_LIMIT},
    ),
    "missing row": (
        lambda: sns.scatterplot(TABLE_WITH_MISSING_ROW, **XY_COLUMNS),
        {"weights": TABLE_WITH_MISSING_ROW["w"].to_numpy()},
        "as data=, and name its column",
        {"weights": "w", "data": TABLE_WITH_MISSING_ROW},
    ),
    "Series, by table": (
        lambda: sns.scatterplot(TABLE, **XY_COLUMNS),
        {"weights": TABLE["w"]},
        "its table as data=",
        {"weights": TABLE["w"], "data": TABLE},
    ),
    "Series, as array": (
        draw_scatter,
        {"weights": TABLE["w"]},
        "to_numpy",
        {"weights": np.ones(5)},
    ),
    "column name without data": (
        draw_scatter,
        {"weights": "w"},
        "Pass data=",
        {"weights": "w", "data": TABLE},
    ),
    "two artists": (
        draw_two_artists,
        {"weights": np.ones(5)},
        "as data=",
        {"weights": "w", "data": TABLE},
    ),
    "mismatched rows": (
        lambda: plt.plot(X, Y + 0.01, "o")[0].axes,
        {"weights": "w", "data": TABLE},
        "Pass x and y too",
        {"weights": "w", "data": TABLE, **XY_COLUMNS},
    ),
    "duplicate points": (
        draw_scatter,
        {"weights": "w", "data": pd.concat([TABLE[:1].assign(w=0.0), TABLE])},
        "same point in the figure. Pass x and y too",
        {"weights": "w", "data": pd.concat([TABLE[:1].assign(w=0.0), TABLE]), **XY_COLUMNS},
    ),
    "data without x and y": (
        draw_scatter,
        {"data": TABLE},
        "Name the columns",
        {"data": TABLE, **XY_COLUMNS},
    ),
    "bins": (lambda: plt.hexbin(X, Y).axes, {}, "as x and y", {"x": X, "y": Y}),
    "line without markers": (
        lambda: plt.plot(X, Y, label="a")[0].axes,
        {},
        "points=",
        {"points": "a"},
    ),
    "jitter": (lambda: sns.regplot(x=X, y=Y, x_jitter=0.3), {}, "as x and y", {"x": X, "y": Y}),
    "categories": (lambda: sns.stripplot(x=X, y=Y), {}, "as x and y", {"x": X, "y": Y}),
    "colormapped scatter": (
        lambda: plt.colorbar(plt.scatter(X, Y, c=[0, 0, 1, 1, 1])).mappable.axes,
        {},
        "pool=True",
        {"pool": True},
    ),
    "column missing from grid data": (
        lambda: sns.lmplot(TABLE, **XY_COLUMNS, ci=None),
        {"weights": "w"},
        "'w' is not a column of data.*as data=",
        {"weights": "w", "data": TABLE},
    ),
}


@pytest.mark.parametrize("name", FIGURE_CASES)
@pytest.mark.filterwarnings("ignore:seaborn's y-on-x line is solid")
def test_suggestion_resolves_figure_error(name):
    draw, failing_options, suggestion, corrected_options = FIGURE_CASES[name]
    target = draw()
    with pytest.raises(sl.LinesError, match=suggestion):
        sl.threelines(target, **failing_options)
    fit = sl.threelines(target, **corrected_options).fit
    assert (fit.n, fit["y_on_x"].slope) == (5, approx(1.2))


TIMEDELTAS = pd.Series(pd.to_timedelta(X, "D"))
DATE_STRINGS = pd.Series([f"2020-01-0{day}" for day in range(1, 6)])
DECIMAL_COMMA_STRINGS = pd.Series(["1,0", "2,0", "3,0", "4,0", "5,0"])
# Each case: (failing fit_lines options, suggestion pattern, function that returns the correction).
TABLE_CASES = [
    (
        {"x": pd.Series(X, dtype="category")},
        r"astype\(float\)",
        lambda options: {"x": options["x"].astype(float)},
    ),
    (
        {"x": pd.Series(X).astype(str)},
        "pd.to_numeric",
        lambda options: {"x": pd.to_numeric(options["x"])},
    ),
    (
        {"x": DECIMAL_COMMA_STRINGS},
        "str.replace",
        lambda options: {"x": options["x"].str.replace(",", ".").astype(float)},
    ),
    ({"x": DATE_STRINGS}, "pd.to_datetime", lambda options: {"x": pd.to_datetime(options["x"])}),
    (
        {"x": TIMEDELTAS},
        r"Timedelta\(days=1\)",
        lambda options: {"x": options["x"] / pd.Timedelta(days=1)},
    ),
    (
        {"x": pd.Series(X, list("abcde")), "y": pd.Series(Y)},
        "to_numpy",
        lambda options: {"x": X, "y": Y},
    ),
    ({"x": "X", "data": TABLE}, "Did you mean 'x'", lambda options: XY_COLUMNS),
    (
        {**XY_COLUMNS, "data": pl.LazyFrame({"x": X, "y": Y})},
        "collect",
        lambda options: {"data": options["data"].collect()},
    ),
    (
        {"exclude": np.zeros(5, int)},
        "column == 1",
        lambda options: {"exclude": options["exclude"] == 1},
    ),
    ({"ci": 0.95}, "write ci=95", lambda options: {"ci": 95}),
    ({"methods": "ols"}, "Use 'y_on_x'", lambda options: {"methods": "y_on_x"}),
    ({"units": X, "ci_method": "classical"}, "Omit ci_method", lambda options: {"ci_method": None}),
    (
        {"units": X, "methods": ["y_on_x", "theil_sen"]},
        "ci_method='bootstrap'",
        lambda options: {"ci_method": "bootstrap"},
    ),
    ({"methods": ["y_on_x", "york"]}, "Pass yerr", lambda options: {"yerr": 1}),
]


@pytest.mark.parametrize("failing_options, suggestion, get_correction", TABLE_CASES)
def test_suggestion_resolves_table_error(failing_options, suggestion, get_correction):
    options = {"x": X, "y": Y, **failing_options}
    with pytest.raises(sl.LinesError, match=suggestion):
        sl.fit_lines(**options)
    assert sl.fit_lines(**options | get_correction(options))["y_on_x"].slope == approx(1.2)


def test_key_that_is_both_group_name_and_index_raises_with_suggestions():
    fits = sl.fit_lines([*X] * 3, [*Y, *2 * Y, *3 * Y], hue=np.repeat([1, 2, 3], 5))
    for key in 1, 3:
        with pytest.raises(sl.LinesError, match=rf'fits\["{key}"\].*list\(fits\)\[{key}\]'):
            fits[key]
    assert (fits["1"].group, list(fits)[1].group, fits[0].group, fits[-1].group) == (1, 2, 1, 3)
    assert [fit.group for fit in reversed(fits)] == [3, 2, 1]
