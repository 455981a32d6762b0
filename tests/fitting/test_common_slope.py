"""The common slope, against Warton and Weber's formulas and its invariance properties."""

import numpy as np
import pytest
from helpers import CLASSICAL, make_sample
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import optimize, stats

import seaborn_lines as sl

approx = pytest.approx
METHODS = ["y_on_x", "x_on_y", "orthogonal", "geometric_mean"]


def make_groups(seed, max_group_count=4):
    """Return 2 to `max_group_count` groups that differ in slope, size and correlation."""
    rng, groups = np.random.default_rng(seed), []
    for n in rng.integers(5, 30, rng.integers(2, max_group_count + 1)):
        x, noise = rng.normal(size=(2, n))
        groups.append((x + rng.normal(), rng.lognormal() * (x + rng.uniform(0.3, 2) * noise)))
    return groups


def compute_warton_weber_test(groups, method):
    """Return the common slope and the likelihood-ratio p-value, by a dense grid search."""
    n = np.array([len(x) for x, _ in groups])
    (sxx, sxy), (_, syy) = np.transpose([np.cov(x, y) for x, y in groups], (1, 2, 0))

    def compute_log_terms(b):
        residual = syy - 2 * b * sxy + b * b * sxx
        if method == "geometric_mean":
            axis, cov = syy + 2 * b * sxy + b * b * sxx, syy - b * b * sxx
        else:
            axis, cov = sxx + 2 * b * sxy + b * b * syy, b * (syy - sxx) + (1 - b * b) * sxy
        return -np.log(1 - cov**2 / (axis * residual)), np.log(axis / residual)

    grid = np.geomspace(1e-4, 1e4, 20_001)
    i = np.argmin(compute_log_terms(grid[:, None])[0] @ n)
    b = optimize.minimize_scalar(
        lambda b: compute_log_terms(b)[0] @ n, bounds=grid[[i - 1, i + 1]], options={"xatol": 1e-12}
    ).x
    if compute_log_terms(b)[1] @ n < 0:
        b = -b if method == "geometric_mean" else -1 / b
    return b, stats.chi2.sf(compute_log_terms(b)[0] @ (n - 2.5), len(n) - 1)


def compare_groups(groups, method, **options):
    return sl.compare_slopes([sl.fit_lines(*xy, methods=method, **options) for xy in groups])


@pytest.mark.parametrize("method", ["geometric_mean", "orthogonal"])
def test_classical_test_matches_warton_weber(method):
    match_count = 0
    for groups in map(make_groups, range(150)):
        result, (slope, p) = (
            compare_groups(groups, method, **CLASSICAL),
            compute_warton_weber_test(groups, method),
        )
        is_all_positive = all(np.cov(x, y)[0, 1] > 0 for x, y in groups)
        assert result.slope == approx(
            -1 / slope if is_all_positive and slope < 0 else slope, rel=1e-5
        )
        # The package's p-value is smaller only if a per-group test rejects the common slope.
        assert result.pvalue <= p * (1 + 1e-4)
        match_count += result.pvalue == approx(p, rel=1e-4)
    assert match_count >= (148 if method == "geometric_mean" else 120)


def test_common_slope_of_unequal_positive_slopes_matches_reference():
    x = np.arange(1, 9)
    groups = [(x, [2, 1, 4, 3, 7, 3, 5, 8]), (x, [5, 20, 10, 30, 15, 35, 20, 35])]
    assert compare_groups(groups, "geometric_mean").slope == approx(1.895204, abs=1e-6)


@pytest.mark.parametrize("ci_method", [None, "classical"])
def test_equality_is_rejected_for_slopes_of_opposite_sign(ci_method):
    x, y = make_sample()
    assert compare_groups([(x, y), (x, -y)], "geometric_mean", ci_method=ci_method).pvalue < 1e-6


@given(
    st.integers(0, 10**6),
    st.sampled_from([1, -1]),
    st.sampled_from(METHODS),
    st.sampled_from([None, "classical"]),
    st.sampled_from([1e-3, 1, 1e3]),
)
def test_common_slope_has_sign_shared_by_all_groups(seed, sign, method, ci_method, y_scale):
    groups = [(x, y_scale * sign * y * np.sign(np.cov(x, y)[0, 1])) for x, y in make_groups(seed)]
    assert np.sign(compare_groups(groups, method, ci_method=ci_method).slope) == sign


@given(st.integers(0, 10**6), st.sampled_from([1, 40, 1200]), st.sampled_from(METHODS))
def test_results_are_invariant_to_missing_rows(seed, missing_count, method):
    def insert_missing_rows(x, y):
        indices = np.random.default_rng(seed).integers(len(x) + 1, size=missing_count)
        return np.insert(x, indices, np.where(indices % 2, np.nan, 7)), np.insert(
            y, indices, np.nan
        )

    def compute_statistics(groups):
        fits = sl.Fits([sl.fit_lines(*xy, methods=method) for xy in groups])
        result, table = sl.compare_slopes(fits), fits.to_frame().drop(columns="n_dropped")
        statistics = (
            result.slope,
            *result.slope_ci,
            result.pvalue,
            result.elevation.pvalue,
            result.shift.pvalue,
        )
        return [*statistics, *table.select_dtypes("number").to_numpy().ravel()]

    groups = make_groups(seed, max_group_count=2)
    assume(all(abs(np.corrcoef(x, y)[0, 1]) > 1e-3 for x, y in groups))
    expected = approx(compute_statistics(groups), rel=1e-5, nan_ok=True)
    assert compute_statistics([insert_missing_rows(*xy) for xy in groups]) == expected


def test_large_separate_fits_match_hue_fits_and_detect_mutated_input():
    x, y = make_sample(240_000)
    y *= x
    separate_fits = [
        sl.fit_lines(x[rows], y[rows]) for rows in (slice(120_000), slice(120_000, None))
    ]
    hue_fits = sl.fit_lines(x, y, hue=np.arange(240_000) // 120_000)
    expected = sl.compare_slopes(hue_fits, "y_on_x").slope_ci
    assert sl.compare_slopes(separate_fits, "y_on_x").slope_ci == approx(expected, rel=1e-12)
    y[:10] = 0
    with pytest.raises(sl.LinesError, match="changed since its fit"):
        sl.compare_slopes(separate_fits, "y_on_x")
