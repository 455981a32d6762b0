"""Tests of a slope or an intercept, and their consistency with the confidence intervals."""

import warnings

import numpy as np
import pytest
from helpers import CLASSICAL, METHOD_OPTIONS, X, Y, fit_line, make_sample
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

import seaborn_lines as sl


@pytest.mark.parametrize("method", METHOD_OPTIONS)
@pytest.mark.parametrize("ci_options", [{}, {"ci_method": "bootstrap", "n_boot": 50}])
def test_slope_pvalue_equals_alpha_at_confidence_limits(method, ci_options):
    line = fit_line(method, *make_sample(), ci=90, **ci_options)
    low, high = (line.test_slope(b) for b in line.slope_ci)
    tolerance = 0.03 if line.method in ("theil_sen", "passing_bablok") and not ci_options else 1e-6
    assert (low.pvalue, high.pvalue) == pytest.approx((0.1, 0.1), rel=tolerance)
    assert low.statistic > 0 > high.statistic
    assert line.test_slope(line.slope).pvalue == pytest.approx(1)


def test_minor_axis_and_opposite_sign_are_rejected():
    orthogonal, geometric_mean = (
        fit_line(method, *make_sample()) for method in ("orthogonal", "geometric_mean")
    )
    assert orthogonal.test_slope(-1 / orthogonal.slope).pvalue < 1e-6
    assert geometric_mean.test_slope(-geometric_mean.slope).pvalue < 1e-6


@pytest.mark.parametrize("method", ["y_on_x", "x_on_y", "orthogonal", "geometric_mean"])
def test_slope_p_equals_pearson_pvalue(method):
    assert fit_line(method, X, Y, **CLASSICAL).slope_p == pytest.approx(stats.pearsonr(X, Y).pvalue)


@given(
    st.sampled_from(list(METHOD_OPTIONS)),
    st.sampled_from([None, None, "classical", "jackknife", "serial"]),
    st.builds(
        make_sample, st.integers(6, 40), st.integers(0, 10**6), st.sampled_from([0.1, 1, 2.5])
    ),
    st.sampled_from([0, 1, 9]),
    st.sampled_from([1, -1]),
)
@settings(max_examples=400)
def test_hypothesis_tests_are_consistent_with_intervals(method, ci_method, points, decimals, sign):
    x, y = points[0].round(decimals), (40 + sign * points[1]).round(decimals)
    is_rank = method in ("theil_sen", "passing_bablok")
    assume(y.min() > 0 and not (is_rank and ci_method == "jackknife"))
    assume(ci_method != "serial" or method not in ("york", "passing_bablok", "weighted_deming"))
    with warnings.catch_warnings(action="ignore", category=sl.LinesWarning):
        line = fit_line(method, x, y, ci_method=ci_method)
    low, high = line.slope_ci
    assume(not np.isnan(low))
    # The published test of a geometric-mean slope ignores the uncertainty of its sign.
    assume(not (method == "geometric_mean" and ci_method == "classical" and low < 0 < high))
    boundary_slopes = [
        b * k for b in (low, high) if np.isfinite(b) for k in (0.999, 1.001, *[1] * is_rank)
    ]
    for b in {*boundary_slopes, 0, 1, -1, 0.01, 1.5, -1.5, 50, -50} - (
        set() if is_rank else {low, high}
    ):
        is_inside = low <= b <= high if low <= high else not high < b < low
        assert (line.test_slope(b).pvalue >= 0.05) == is_inside, b
    low, high = line.intercept_ci
    for a in (low - 0.01, low + 0.01, high - 0.01, high + 0.01, 0) if high - low < np.inf else ():
        assert (line.test_intercept(a).pvalue >= 0.05) == (low <= a <= high), a


def test_intercept_test_matches_linregress():
    x, y = make_sample()
    expected = stats.linregress(x, y)
    t = (expected.intercept - 1) / expected.intercept_stderr
    result = fit_line("y_on_x", x, y, **CLASSICAL).test_intercept(1)
    assert (result.statistic, result.pvalue) == pytest.approx((t, 2 * stats.t.sf(abs(t), 38)))
