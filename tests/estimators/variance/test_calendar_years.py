"""Calendar years have the same default interval and p as dates."""

import warnings

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import seaborn.objects as so
from helpers import get_texts
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import signal, stats

import seaborn_lines as sl
from seaborn_lines.objects import LineFit

YEARS = np.arange(1950.0, 2010)
YEAR_FOOTNOTE = "x was taken for calendar years"


def make_series(row_count=60, rho=0.8, seed=0):
    """Return a positive, trendless AR(1) series."""
    return 50 + signal.lfilter([1], [1, -rho], np.random.default_rng(seed).normal(size=row_count))


def convert_to_dates(years):
    return np.array([f"{year:.0f}" for year in years], "datetime64[D]")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    first_year=st.integers(1700, 2000),
    row_count=st.integers(12, 120),
    rho=st.sampled_from([0, 0.5, 0.8, 0.95]),
    slope=st.sampled_from([0, 0.02, 0.2]),
    seed=st.integers(0, 10_000),
)
def test_years_and_dates_agree_on_significance(first_year, row_count, rho, slope, seed):
    years = first_year + np.arange(row_count)
    y = make_series(row_count, rho, seed) + slope * np.arange(row_count)
    year_fit, date_fit = (
        sl.fit_lines(x, y, methods="y_on_x") for x in (years, convert_to_dates(years))
    )
    assert year_fit._p_test == date_fit._p_test
    assert (year_fit.pvalue < 0.05) == (date_fit.pvalue < 0.05)
    # Leap days make the dates slightly irregular.
    assert year_fit.pvalue == pytest.approx(date_fit.pvalue, abs=2e-3)
    assert year_fit["y_on_x"].slope == pytest.approx(np.polyfit(years, y, 1)[0])


@pytest.mark.parametrize(
    "x, is_years",
    [
        (1700 + np.arange(12), True),
        (2200 - np.arange(12), True),
        (1790 + 10 * np.arange(19), True),
        (1990 + np.arange(36) / 12, True),
        (np.tile(YEARS[:12], 3), True),
        (1900 + np.cumsum([0] + [1] * 9 + [3] * 6), True),
        (1900 + np.cumsum([0] + [1] * 8 + [3] * 7), False),
        (1900 + np.cumsum([0] + [1] * 5 + [1.14] * 5 + [0.86] * 5), True),
        (1900 + np.cumsum([0] + [1] * 5 + [1.16] * 5 + [0.84] * 5), False),
        (np.tile(YEARS[:11], 3), False),
        (1699 + np.arange(12), False),
        (2150 + np.arange(52), False),
        (1790 + 11 * np.arange(19), False),
        (np.random.default_rng(0).uniform(1800, 2100, 30), False),
    ],
)
def test_year_detection_thresholds(x, is_years):
    assert (YEAR_FOOTNOTE in str(sl.fit_lines(x, make_series(len(x))))) == is_years


def test_auto_disables_year_detection():
    fit = sl.fit_lines(YEARS, make_series(), ci_method="auto")
    assert fit.pvalue == pytest.approx(stats.pearsonr(YEARS, make_series()).pvalue)
    assert YEAR_FOOTNOTE not in str(fit)


@pytest.mark.parametrize(
    "options",
    [
        {"log_scale": True},
        {"weights": np.linspace(1, 2, 60)},
        {"units": np.arange(60) % 5},
        {"robust": True},
        {"methods": "theil_sen"},
    ],
)
def test_year_default_equals_explicit_serial(options):
    fit = sl.fit_lines(YEARS, make_series(), **options)
    expected = sl.fit_lines(YEARS, make_series(), ci_method="serial", **options)
    assert fit.lines == expected.lines and fit.lines[0].ci_method == "serial"


@pytest.mark.parametrize("options", [{"methods": "passing_bablok"}, {"methods": "york", "yerr": 1}])
def test_method_without_serial_interval_is_unchanged(options):
    fit = sl.fit_lines(YEARS, make_series(), **options)
    assert fit.lines == sl.fit_lines(YEARS, make_series(), ci_method="auto", **options).lines
    assert "serial OLS p" in str(fit)


def test_dropped_and_excluded_rows_do_not_prevent_detection():
    x, y = np.append([np.nan, 0, 9999], YEARS), np.append([1, np.nan, 1], make_series())
    expected = sl.fit_lines(YEARS, make_series(), ci_method="serial").pvalue
    assert sl.fit_lines(x, y, exclude=x == 9999).pvalue == pytest.approx(expected)
    assert sl.fit_lines(x[x != 9999], y[x != 9999]).pvalue == pytest.approx(expected)
    irregular_y = np.where(np.isin(YEARS % 6, [0, 1, 3]), make_series(), np.nan)
    assert YEAR_FOOTNOTE in str(sl.fit_lines(YEARS, irregular_y))


def test_short_group_uses_same_interval_method_and_is_comparable():
    x, y = np.append(YEARS, YEARS[:8]), make_series(68)
    fits = sl.fit_lines(x, y, hue=["long"] * 60 + ["short"] * 8, methods="y_on_x")
    assert [fit._ci_rule for fit in fits] == ["serial", "serial"]
    separate_fits = [
        sl.fit_lines(x[rows], y[rows], methods="y_on_x") for rows in (slice(60), slice(60, None))
    ]
    assert [fit._ci_rule for fit in separate_fits] == ["serial", "auto"]
    assert sl.compare_slopes(separate_fits).slope == pytest.approx(sl.compare_slopes(fits).slope)


@pytest.mark.parametrize("x", [YEARS, convert_to_dates(YEARS)], ids=["years", "dates"])
def test_every_output_gives_both_conflicting_p_values(ax, x):
    y = make_series()
    assert stats.pearsonr(YEARS, y).pvalue < 0.001
    sns.scatterplot(x=x, y=y, ax=ax)
    overlay = ax.threelines(annot="p")
    expected = f"{sl.fit_lines(YEARS, y, ci_method='serial').pvalue:.2f} (Pearson's p < 0.001)"
    assert get_texts(ax) == [f"serial p = {expected}"]
    assert f"Serial p = {expected}" in overlay.caption()
    assert f"serial p = {expected}" in str(overlay.fit)
    assert overlay.fit.summary()["serial p"][0] == expected


def test_label_omits_pearson_p_when_both_are_significant(ax):
    overlay = ax.threelines(YEARS, make_series() + YEARS, annot="p")
    assert get_texts(ax) == ["serial p < 0.001"] and "Pearson" not in overlay.caption()


def test_linefit_band_is_serial_for_years():
    figure = Figure()
    with warnings.catch_warnings(action="ignore"):  # seaborn's pandas deprecations
        plot = so.Plot(pd.DataFrame({"x": YEARS, "y": make_series()}), x="x", y="y")
        plot.add(so.Band(), LineFit("y_on_x", ci=95)).on(figure).plot()
    x, y = figure.axes[0].patches[0].get_xy().T
    low, high = sl.fit_lines(YEARS, make_series(), ci_method="serial")["y_on_x"].band(x)
    assert np.minimum(abs(y - low), abs(y - high)).max() < 1e-9
