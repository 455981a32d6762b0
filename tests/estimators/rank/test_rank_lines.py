"""Theil-Sen and Passing-Bablok lines, and the selection of pairwise slopes."""

import math

import numpy as np
import pytest
from helpers import fit_line, make_sample
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from seaborn_lines._estimators.rank import pair_slopes
from seaborn_lines._estimators.rank.inversions import count_inversions, select_inversions

DATA_TRANSFORMS = {
    "continuous": lambda x, y: (x, y),
    "rounded": lambda x, y: (x.round(1), y.round(1)),
    "coarse": lambda x, y: ((x / 4).round(), (y / 9).round()),
    "decreasing": lambda x, y: (x.round(1), -y.round()),
    "uncorrelated": lambda x, y: (x.round(), y[::-1].round()),
    "collinear": lambda x, y: (x, 0.1 * x + 0.3),
    "zeros": lambda x, y: (x, y * (np.arange(len(x)) % 10 == 0)),
    "large offset": lambda x, y: (x + 1e9, y * 1e-9),
    "tied x": lambda x, y: (np.where(np.arange(len(x)) < 3, x, 5.0), y),
    "rounding error": lambda x, y: (x.round() * 0.1 + (x > 15) * 0.2, y.round() * 0.1),
}


def compute_all_slopes(x, y):
    """Return the sorted pairwise slopes, which are exact for data with one decimal digit."""
    if all((v == v.round(1)).all() for v in (x, y)):
        x, y = (10 * x).round(), (10 * y).round()
    i, j = np.nonzero(x[:, None] > x)
    return np.sort((y[i] - y[j]) / (x[i] - x[j]))


def compute_reference_passing_bablok(x, y):
    i, j = np.triu_indices(len(x), 1)
    sign = -1 if stats.kendalltau(x, y).statistic < 0 else 1
    with np.errstate(all="ignore"):
        s = sign * (y[j] - y[i]) / (x[j] - x[i])
    s = np.sort(s[~np.isnan(s) & (abs(s + 1) > 1e-9)])
    n, k = len(x), (s < -1).sum()
    m1 = round((len(s) - stats.norm.ppf(0.975) * np.sqrt(n * (n - 1) * (2 * n + 5) / 18)) / 2)
    s = np.roll(s, -k)
    return sign * (s[(len(s) - 1) // 2] + s[len(s) // 2]) / 2, (sign * s[[m1 - 1, -m1]])[::sign]


@given(st.permutations(range(23)), st.integers(2, 23))
def test_inversions_match_brute_force(values, n):
    values = np.argsort(np.argsort(values[:n])).astype(np.int32)
    expected = sorted((a, b) for i, a in enumerate(values) for b in values[i + 1 :] if a > b)
    assert count_inversions(values) == len(expected)
    selected_pairs = select_inversions(values, np.arange(len(expected)))
    assert sorted(pair for a, b in selected_pairs for pair in zip(a, b, strict=True)) == expected


@given(st.sampled_from(list(DATA_TRANSFORMS)), st.integers(20, 150), st.integers(0, 10**6))
def test_selection_equals_brute_force(kind, n, seed):
    x, y = DATA_TRANSFORMS[kind](*make_sample(n, seed))
    expected = compute_all_slopes(
        *((x.round(1), y.round(1)) if kind == "rounding error" else (x, y))
    )
    ranks = [
        0,
        len(expected) - 1,
        *np.random.default_rng(seed).integers(len(expected), size=4).tolist(),
    ]
    with pytest.MonkeyPatch.context() as patch:  # force randomized selection on small inputs
        patch.setattr(pair_slopes, "MAX_BRUTE_FORCE_POINTS", 0)
        patch.setattr(pair_slopes, "_MAX_ENUMERATED_SLOPES", 0)
        slopes = pair_slopes.PairSlopes(x, y, seed)
        assert slopes.count == len(expected)
        np.testing.assert_allclose(slopes.select_slopes(ranks), expected[ranks], rtol=2e-15, atol=0)


@pytest.mark.parametrize("kind", DATA_TRANSFORMS)
def test_theil_sen_matches_scipy_above_brute_force_limit(kind):
    x, y = DATA_TRANSFORMS[kind](*make_sample(1500))
    line = fit_line("theil_sen", x, y)
    x, y = (x.round(1), y.round(1)) if kind == "rounding error" else (x, y)
    with np.errstate(all="ignore"):
        expected = stats.theilslopes(y, x, method="joint")
    assert line.slope == pytest.approx(expected.slope, rel=1e-12, abs=0)
    assert line.intercept == pytest.approx(expected.intercept, abs=1e-12)
    if math.isclose(expected.low_slope, expected.high_slope):
        assert np.isnan(line.slope_ci).all()  # a zero-width interval is never reported
    else:
        assert line.slope_ci == pytest.approx(expected[2:], rel=1e-12, abs=0, nan_ok=True)


@pytest.mark.parametrize("n", [30, 900])
@pytest.mark.parametrize("kind", ["continuous", "rounded", "decreasing", "uncorrelated"])
def test_passing_bablok_matches_published_algorithm(kind, n):
    x, y = DATA_TRANSFORMS[kind](*make_sample(n))
    slope, limits = compute_reference_passing_bablok(x, y)
    line = fit_line("passing_bablok", x, y)
    assert [line.slope, *line.slope_ci] == pytest.approx([slope, *limits], rel=1e-12)
    assert line.intercept == pytest.approx(np.median(y - slope * x))


@pytest.mark.parametrize("method", ["theil_sen", "passing_bablok"])
@pytest.mark.parametrize("n", [3, 4])
def test_too_few_points_give_no_interval(method, n):
    line = fit_line(method, [1, 2, 3, 4][:n], [1, 2, 3, 4.5][:n])
    assert np.isnan([*line.slope_ci, *line.intercept_ci, *line.band(x=2)]).all()
    assert n == 4 or line.slope == 1


def test_passing_bablok_intercept_interval_uses_band_if_x_spans_zero():
    x, y = make_sample(50)
    line = fit_line("passing_bablok", x - 15, y)
    assert line.intercept_ci == line.band(x=0)
    assert np.ptp(line.intercept_ci) > 1  # the interval of the mean has width 4·2/√50


def test_theil_sen_slope_test_matches_kendall():
    x = np.arange(20.0)
    y = x / 2 + np.sin(7 * x**2)
    y[2] = 60
    line = fit_line("theil_sen", x, y)
    for b in 0, 0.3, 0.7:
        s = stats.kendalltau(x, y - b * x).statistic * 190
        z = (abs(s) - 1) / np.sqrt(20 * 19 * 45 / 18)
        assert line.test_slope(b).pvalue == pytest.approx(2 * stats.norm.sf(z))
    assert 1e-7 < line.test_slope(0).pvalue < 1e-4


@pytest.mark.parametrize("n", [40, 900])
def test_passing_bablok_test_of_slope_one_matches_kendall(n):
    x, y = make_sample(n, noise=2)
    expected = stats.kendalltau(y / 1.5 + x, y / 1.5 - x, method="asymptotic").pvalue
    actual = fit_line("passing_bablok", x, y / 1.5).test_slope(1).pvalue
    assert stats.norm.isf(actual / 2) == pytest.approx(stats.norm.isf(expected / 2), abs=0.02)


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize("n", [40, 700])
def test_rounded_equivalent_assays_give_slope_of_exactly_one(dtype, n):
    exact_count = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        x, y = rng.normal(rng.uniform(3, 9, n), 0.25 * n / 40, (2, n)).round(1).astype(dtype)
        line = fit_line("passing_bablok", x + dtype(0), y)
        assert all(b == 1 or abs(b - 1) > 1e-4 for b in (line.slope, *line.slope_ci))
        assert (line.test_slope(1).pvalue >= 0.05) == (line.slope_ci[0] <= 1 <= line.slope_ci[1])
        exact_count += 1 in (line.slope, *line.slope_ci)
    assert exact_count


def test_note_suggests_deming_if_ties_prevent_interval():
    x = np.arange(60.0) % 6
    assert "use deming" in fit_line("passing_bablok", x, x + (np.arange(60) == 3)).note
