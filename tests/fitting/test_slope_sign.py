"""Geometric-mean lines of unknown sign have no test of equal slopes."""

import pickle

import numpy as np
import pytest
from scipy import stats

import seaborn_lines as sl

REASON = "neither the common line nor any group's line has a known sign"


def make_group(r, y_scale, point_count=30):
    """Return homoscedastic points whose sample correlation is exactly `r`."""
    x = np.linspace(-1, 1, point_count)
    noise = np.resize([1.0, -1.0], point_count)
    noise -= np.polyval(np.polyfit(x, noise, 1), x)
    return x, y_scale * (r * x / x.std() + np.sqrt(1 - r * r) * noise / noise.std())


def compare_groups(groups, method="geometric_mean", **options):
    return sl.compare_slopes([sl.fit_lines(x, y, methods=method, **options) for x, y in groups])


@pytest.mark.parametrize("ci_method", [None, "sandwich", "jackknife", "bootstrap"])
def test_uncorrelated_groups_have_no_slope_pvalue(ci_method):
    result = compare_groups([make_group(0.15, 1), make_group(0.15, 4)], ci_method=ci_method)
    assert np.isnan([result.pvalue, result.statistic, result.pairs["slope_p"][0]]).all()
    assert REASON in str(result) and "slopes differ" not in str(result)


def test_plotted_standardized_lines_of_uncorrelated_groups_have_no_slope_pvalue(ax):
    ax.scatter(*make_group(0.01, 20), label="a")
    ax.scatter(*make_group(-0.02, 80), label="b")
    result = sl.compare_slopes(ax.threelines().fits, "orthogonal")
    assert np.isnan(result.pvalue) and REASON in str(result)


def test_classical_fits_keep_slope_pvalue():
    groups = [make_group(0.01, 1), make_group(0.02, 4)]
    assert compare_groups(groups, ci_method="classical").pvalue < 1e-6


@pytest.mark.parametrize("sign", [1, -1])
def test_one_signed_group_is_sufficient(sign):
    assert compare_groups([make_group(0.8, sign), make_group(0.01, 8 * sign)]).pvalue < 1e-6


def test_signed_common_line_is_sufficient():
    groups = [make_group(0.34, 1), make_group(0.34, 2)]
    assert all(stats.pearsonr(x, y).pvalue > 0.05 for x, y in groups)
    result = compare_groups(groups)
    assert result.slope_ci[0] > 0 and result.pvalue < 0.05
    assert result.pairs["slope_p"][0] == pytest.approx(result.pvalue)


def test_only_uncorrelated_pair_has_no_slope_pvalue():
    result = compare_groups([make_group(0.01, 1), make_group(0.02, 4), make_group(0.9, 2)])
    pairs = pickle.loads(pickle.dumps(result)).pairs
    assert pairs["slope_p"].isna().tolist() == [True, False, False]
    assert pairs["slope_p_holm"].min() == pytest.approx(2 * pairs["slope_p"].min())
    assert result.pvalue < 0.05 and "A pair's slopes have no p" in str(result)
