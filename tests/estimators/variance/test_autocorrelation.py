"""Serial intervals: autocorrelation, date effects and monotonic trends."""

import numpy as np
import pandas as pd
import pytest
from helpers import fit_line
from scipy import signal, stats

import seaborn_lines as sl

approx = pytest.approx
SANDWICH = {"ci_method": "sandwich"}


def make_time_series(n=120, rho=0.89):
    noise = signal.lfilter([1], [1, -rho], np.random.default_rng(4).normal(size=n))
    return pd.date_range("2000", periods=n, freq="MS"), np.arange(n) / 20 + noise


def compute_serial_factor(x, y):
    """Return the variance inflation factor K for 120 equally spaced observations."""
    e = y - np.polyval(np.polyfit(x, y, 1), x)
    block_factor = np.sum(e.reshape(6, 20).sum(axis=1) ** 2 / 20) / (4 * (e @ e) / 118)
    rho = np.clip((120 * (e[1:] @ e[:-1]) / (e @ e) + 2) / 115, 0, 117 / 123)
    return max(1, block_factor, (1 + rho) / (1 - rho))


@pytest.mark.parametrize("rho, curvature", [(0.89, 0), (0.3, 0), (0, 1e-3)])
def test_serial_interval_scales_classical_variance(rho, curvature):
    x = np.arange(120.0)
    y = make_time_series(120, rho)[1] + curvature * x * x
    fit = sl.fit_lines(x, y, methods=["y_on_x", "theil_sen"], ci_method="serial")
    ols, sen, t = stats.linregress(x, y), stats.theilslopes(y, x), stats.t.ppf(0.975, 4)
    half_width = t * ols.stderr * compute_serial_factor(x, y) ** 0.5
    assert fit["y_on_x"].slope_ci == approx((ols.slope - half_width, ols.slope + half_width))
    ranks = stats.rankdata(y - sen.slope * x)
    width_ratio = t * compute_serial_factor(x, ranks) ** 0.5 / stats.norm.ppf(0.975)
    limits = sen.slope + width_ratio * (np.array([sen.low_slope, sen.high_slope]) - sen.slope)
    assert fit["theil_sen"].slope_ci == approx(tuple(limits), rel=1e-3)
    for limit in fit["theil_sen"].slope_ci:
        inside, outside = (limit + k * (sen.slope - limit) for k in (0.02, -0.02))
        test = fit["theil_sen"].test_slope
        assert test(outside).pvalue < 0.05 < test(inside).pvalue


@pytest.mark.parametrize("method", ["y_on_x", "theil_sen"])
def test_curved_monotonic_series_has_significant_slope(method):
    i = np.arange(30)
    line = fit_line(method, pd.date_range("1990", periods=30, freq="YS"), 100 * i + i * i)
    assert line.ci_method == "serial" and 0 < line.slope_ci[0] < line.slope_ci[1] < np.inf


@pytest.mark.parametrize("sign", [1, -1])
def test_theil_sen_interval_excludes_zero_for_monotonic_series(sign):
    line = fit_line("theil_sen", np.arange(100), sign * 1.05 ** np.arange(100), ci_method="serial")
    nearest_limit = min(line.slope_ci, key=abs)
    assert np.prod(line.slope_ci) > 0 and line.slope_p < 0.05
    assert (
        line.test_slope(0.98 * nearest_limit).pvalue
        < 0.05
        < line.test_slope(1.02 * nearest_limit).pvalue
    )


def test_monotonicity_limit_rarely_applies_to_random_walks():
    x, walks = np.arange(40), np.random.default_rng(0).normal(size=(400, 40)).cumsum(axis=1)
    lines = [fit_line("theil_sen", x, y, ci_method="serial") for y in walks]
    assert np.mean([line._slope_test.uses_monotonicity_limit for line in lines]) < 0.01


def test_weighted_series_is_clustered_by_six_time_blocks():
    (dates, y), weights = make_time_series(), {"weights": 1 + np.arange(120) % 2}
    line = fit_line("y_on_x", dates, y, **weights)
    clustered_line = fit_line("y_on_x", dates, y, **SANDWICH, **weights, units=np.arange(120) // 20)
    assert (line.slope_se, line.df) == approx((clustered_line.slope_se, min(clustered_line.df, 4)))


def test_autocorrelation_widens_the_interval_and_the_band():
    dates, y = make_time_series()
    for method in "y_on_x", "theil_sen":
        default, classical = (fit_line(method, dates, y, ci_method=c) for c in (None, "classical"))
        assert np.ptp(default.slope_ci) > 2 * np.ptp(classical.slope_ci)
        assert np.ptp(default.band(dates[60])) > 2 * np.ptp(classical.band(dates[60]))
        assert default.ci_method == "serial"


@pytest.mark.parametrize("method", ["y_on_x", "theil_sen"])
def test_series_without_autocorrelation_gets_auto_interval(method):
    dates, y = make_time_series(60, -0.2)
    assert fit_line(method, dates, y) == fit_line(method, dates, y, ci_method="auto")


@pytest.mark.parametrize("method", ["y_on_x", "theil_sen"])
@pytest.mark.parametrize("rho", [-0.2, 0.8])
def test_interval_is_insensitive_to_replicates_and_row_order(method, rho):
    dates, y = make_time_series(42, rho)
    rows = np.random.default_rng(0).permutation(np.repeat(np.arange(42), 5))
    noise = np.random.default_rng(1).normal(size=210) / 100
    unreplicated, replicated = (
        fit_line(method, dates, y),
        fit_line(method, dates[rows], y[rows] + noise),
    )
    assert np.ptp(replicated.slope_ci) == approx(np.ptp(unreplicated.slope_ci), rel=0.25)
    order = np.lexsort((noise, rows))
    sorted_line = fit_line(method, dates[rows][order], (y[rows] + noise)[order])
    assert sorted_line.slope_ci == approx(replicated.slope_ci)


def test_clustered_interval_accounts_for_date_effect():
    dates, date_effect = make_time_series(10, 0)
    date, subject = np.divmod(np.arange(200), 20)
    y = date_effect[date] + 5 * subject + np.random.default_rng(0).normal(size=200) / 10
    line = fit_line("y_on_x", dates[date], y, units=subject)
    assert line.slope_se == approx(
        fit_line("y_on_x", dates, date_effect, **SANDWICH).slope_se, rel=0.1
    )
