"""Jackknife and bootstrap intervals."""

import tracemalloc

import numpy as np
import pytest
from helpers import METHOD_OPTIONS, fit_line, make_sample

from seaborn_lines._estimators import resampling

SMOOTH_METHODS = [
    name for name in METHOD_OPTIONS if name not in ("theil_sen", "passing_bablok", "x_on_y")
]


@pytest.mark.parametrize("method", SMOOTH_METHODS)
def test_jackknife_matches_leave_one_out_refits(method):
    x, y = make_sample(15)
    refits = [fit_line(method, np.delete(x, i), np.delete(y, i)) for i in range(15)]
    expected = np.std([(refit.slope, refit.intercept) for refit in refits], axis=0) * np.sqrt(14)
    line = fit_line(method, x, y, ci_method="jackknife")
    assert (line.slope_se, line.intercept_se) == pytest.approx(expected)


def test_x_on_y_jackknife_matches_y_on_x_with_swapped_axes():
    x, y = make_sample()
    line, swapped = (
        fit_line(*args, ci_method="jackknife") for args in (("x_on_y", x, y), ("y_on_x", y, x))
    )
    assert line.band(y=25) == pytest.approx(swapped.band(x=25))
    assert line.slope_ci == pytest.approx(1 / np.array(swapped.slope_ci[::-1]))


@pytest.mark.parametrize("method", ["york", "weighted_deming"])
def test_linear_time_jackknife_matches_exact_jackknife(method, monkeypatch):
    x, y = make_sample(300)
    exact = fit_line(method, x, y, ci_method="jackknife")
    monkeypatch.setattr(resampling, "MAX_EXACT_JACKKNIFE_SIZE", 10)
    approximate = fit_line(method, x, y, ci_method="jackknife")
    assert (approximate.slope_se, approximate.intercept_se) == pytest.approx(
        (exact.slope_se, exact.intercept_se), rel=0.01
    )


def test_bootstrap_matches_naive_implementation():
    x, y = make_sample(60)
    rows = np.random.default_rng(1).integers(60, size=(3000, 60))
    refits = np.array([np.polyfit(x[i], y[i], 1) for i in rows])
    line = fit_line("y_on_x", x, y, ci_method="bootstrap", n_boot=3000)
    assert line.slope_ci == pytest.approx(np.percentile(refits[:, 0], [2.5, 97.5]), abs=0.02)
    for x_value in (10, 15, 20):
        assert line.band(x=x_value) == pytest.approx(
            np.percentile(refits @ (x_value, 1), [2.5, 97.5]), abs=0.1
        )


@pytest.mark.parametrize("method", METHOD_OPTIONS)
def test_bootstrap_is_reproducible_and_approximates_default_interval(method):
    x, y = make_sample(80, noise=0.6)
    first, repeated, reseeded = (
        fit_line(method, x, y, ci_method="bootstrap", n_boot=200, seed=seed) for seed in (0, 0, 1)
    )
    assert first.slope_ci == repeated.slope_ci != reseeded.slope_ci
    default = fit_line(method, x, y)
    assert np.ptp(first.slope_ci) == pytest.approx(np.ptp(default.slope_ci), rel=0.35)
    assert np.ptp(first.band(x=15)) == pytest.approx(np.ptp(default.band(x=15)), rel=0.4)


@pytest.mark.parametrize("method", ["x_on_y", "orthogonal"])
def test_bootstrap_band_of_a_near_vertical_line_is_narrow(method):
    x, y = np.random.default_rng(0).normal(size=(2, 200)) * [[1], [10]]
    line, exact = fit_line(method, x, y, ci_method="bootstrap"), fit_line(method, x, y)
    assert line.slope_ci[0] > line.slope_ci[1]
    assert line.band(y=15) == pytest.approx(exact.band(y=15), abs=0.06)


def test_bootstrap_memory_is_independent_of_n_boot():
    x, y = make_sample(20_000)
    tracemalloc.start()
    fit_line("orthogonal", x, y, ci_method="bootstrap", n_boot=500)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 8 * 2**20  # unbatched resamples would allocate 76 MiB
