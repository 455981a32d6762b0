"""York regression: χ² minimization, special cases and input validation."""

import numpy as np
import pytest
from helpers import X, Y, fit_line, make_sample
from hypothesis import given
from hypothesis import strategies as st

import seaborn_lines as sl
from seaborn_lines._estimators import york


@given(st.integers(0, 10**6), st.floats(0.1, 5))
def test_fit_finds_global_chi_squared_minimum(seed, noise):
    x, y = make_sample(12, seed, noise)
    rng = np.random.default_rng(seed)
    (xerr, yerr), corr = 10 ** rng.uniform(-1, 0.5, (2, 12)), rng.uniform(-0.9, 0.9, 12)
    b = np.tan(np.linspace(-1.57, 1.57, 4000))[:, None]
    w = 1 / (yerr**2 + (b * xerr) ** 2 - 2 * b * corr * xerr * yerr)
    e = y - b * x
    e -= np.average(e, axis=1, weights=w)[:, None]
    line = fit_line("york", x, y, xerr=xerr, yerr=yerr, err_corr=corr)
    assert line.mswd * 10 <= (w * e * e).sum(axis=1).min() * (1 + 1e-9)


@pytest.mark.parametrize("n", [30, 25_000])
@pytest.mark.parametrize("through_origin", [False, True])
def test_constant_errors_reduce_to_deming_or_ols(n, through_origin):
    x, y = make_sample(n)
    for method, xerr, yerr in ("deming", 1, 2), ("y_on_x", 0, 1), ("x_on_y", 1, 0):
        line = fit_line("york", x, y, xerr=xerr, yerr=yerr, through_origin=through_origin)
        expected = fit_line(method, x, y, through_origin=through_origin)
        assert (line.slope, line.intercept) == pytest.approx((expected.slope, expected.intercept))


def test_failure_to_converge_gives_no_slope(monkeypatch):
    monkeypatch.setattr(york, "MAX_ITERATIONS", 1)
    with pytest.warns(sl.LinesWarning, match="did not converge"):
        assert np.isnan(fit_line("york", X, Y).slope)


def test_errors_are_filtered_and_propagated_in_log_fit():
    x, y = make_sample()
    xerr, yerr = x / 50, np.linspace(1, 2, 40)
    y[3], yerr[5] = np.nan, np.nan
    is_finite = ~np.isnan(y + yerr)
    line = fit_line("york", x, y, xerr=xerr, yerr=yerr, log_scale=True)
    x, y, xerr, yerr = (v[is_finite] for v in (x, y, xerr / x / np.log(10), yerr / y / np.log(10)))
    expected = fit_line("york", np.log10(x), np.log10(y), xerr=xerr, yerr=yerr)
    assert (line.slope, line.mswd) == pytest.approx((expected.slope, expected.mswd))


def test_point_with_zero_error_is_rejected():
    with pytest.raises(sl.LinesError, match="both 0 at 1 point"):
        sl.fit_lines(X, Y, methods="york", yerr=[1, 1, 0, 1, 1])
