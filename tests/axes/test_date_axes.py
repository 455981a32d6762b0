"""Date axes: pandas periods, shared period axes, and converters after `remove()`."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import X, Y
from matplotlib.axis import Axis

import seaborn_lines as sl

MONTHS = pd.date_range("2020-01-01", periods=24, freq="MS")
VALUES = np.arange(24) + np.random.default_rng(0).normal(size=24)
FIRST_PERIOD = (2020 - 1970) * 12


@pytest.fixture
def restored_ax(ax, monkeypatch):
    """An Axes whose dates were removed, without the attribute that matplotlib 3.12 deletes."""
    if hasattr(Axis, "set_converter"):
        monkeypatch.delattr(Axis, "converter", raising=False)
    ax.threelines(MONTHS, VALUES).remove()
    return ax


def test_numbers_are_not_dates_after_remove(restored_ax):
    restored_ax.scatter(X, Y)
    assert restored_ax.threelines().fit["y_on_x"].predict(x=6) == pytest.approx(7)
    assert not restored_ax.xaxis.have_units()


def test_categories_are_accepted_after_remove(restored_ax):
    points = restored_ax.scatter(["a", "b"], [1, 2])
    assert points.get_offsets()[:, 0].tolist() == [0, 1]


@pytest.mark.parametrize("is_twin", [True, False])
def test_dates_use_the_periods_of_a_shared_axis(is_twin):
    period_ax, lower_ax = plt.subplots(2, sharex=True)[1]
    pd.Series(VALUES, MONTHS).plot(ax=period_ax)
    limits, locator = period_ax.get_xlim(), period_ax.xaxis.get_major_locator()
    ax = period_ax.twinx() if is_twin else lower_ax
    overlay = ax.threelines(MONTHS, 2 * VALUES, methods="y_on_x")

    expected_periods = FIRST_PERIOD + np.arange(24)
    np.testing.assert_allclose(ax.collections[0].get_offsets()[:, 0], expected_periods)
    np.testing.assert_allclose(overlay.lines[0].get_xdata()[[0, -1]], expected_periods[[0, -1]])
    expected_slope = np.polyfit((MONTHS - MONTHS[0]).days, 2 * VALUES, 1)[0]
    assert overlay.fit["y_on_x"].slope == pytest.approx(expected_slope)
    assert period_ax.get_xlim() == limits and period_ax.xaxis.get_major_locator() is locator


def test_numbers_on_a_shared_period_axis_raise(ax):
    pd.Series(VALUES, MONTHS).plot(ax=ax)
    with pytest.raises(sl.LinesError, match="shows dates"):
        ax.twinx().threelines(X, Y)


@pytest.mark.filterwarnings("ignore:Period.*BDay|PeriodDtype")  # from pandas' own plot
@pytest.mark.parametrize("zone", [None, "Europe/Berlin", "America/Lima"])
@pytest.mark.parametrize("frequency", ["D", "h", "B", pd.offsets.YearEnd(), pd.offsets.MonthEnd()])
def test_line_passes_through_points_on_pandas_period_axis(zone, frequency):
    dates = pd.date_range("2021-03-24", periods=9, freq=frequency, tz=zone)
    series = pd.Series((dates - dates[0]) / (dates[-1] - dates[0]), dates)
    ax = series.plot(style="o")
    plotted_points = ax.lines[0].get_xydata()
    line = ax.threelines(series.index, series, methods="y_on_x").lines[0]
    assert np.interp(plotted_points[:, 0], *line.get_xydata().T) == pytest.approx(
        plotted_points[:, 1], abs=1e-6
    )
    assert ax.threelines(methods="y_on_x").fit["y_on_x"].predict(series.index) == pytest.approx(
        series.to_numpy(), abs=0.01
    )
