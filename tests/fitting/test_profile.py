"""The default elevation test of the symmetric lines, against a brute-force calculation."""

import numpy as np
import pytest
from scipy import optimize, stats

import seaborn_lines as sl

approx = pytest.approx
METHODS = ["orthogonal", "geometric_mean"]
EXAMPLE_GROUPS = [
    (np.arange(1.0, 9), np.array([2.0, 1, 4, 3, 7, 3, 5, 8])),
    (np.arange(4.0, 12), np.array([8.0, 6, 11, 9, 14, 9, 12, 16])),
]


def compare_groups(groups, method, **options):
    return sl.compare_slopes([sl.fit_lines(x, y, methods=method, **options) for x, y in groups])


def make_groups(seed):
    """Return two to four offset groups of 8 to 30 points, heteroscedastic for an odd `seed`."""
    rng, groups = np.random.default_rng(seed), []
    for point_count in rng.integers(8, 31, rng.integers(2, 5)):
        x, noise = rng.normal(size=(2, point_count))
        y = x + rng.uniform(0.3, 3) * noise * (abs(x) if seed % 2 else 1)
        offset = 3 * rng.normal()
        groups.append((x + offset, y + offset + rng.normal()))
    return groups


def compute_expected_pvalue(groups, method):
    """Minimize by a dense scalar scan, with t from the public `test_slope`."""
    lines = [sl.fit_lines(x, y, methods=method)[method] for x, y in groups]
    df = np.array([line.df for line in lines])
    residual_df = np.array([len(x) - 2 for x, _ in groups])

    def compute_terms(angle):
        slope = np.tan(angle)
        t = np.array([line.test_slope(slope).statistic for line in lines])
        intercepts, variances = np.transpose(
            [(np.mean(e := y - slope * x), e.var()) for x, y in groups]
        )
        weights = residual_df / variances
        deviations = intercepts - np.average(intercepts, weights=weights)
        return (df - 0.5) @ np.log1p(t**2 / df), weights @ deviations**2, weights

    angles = np.linspace(-1.58, 1.58, 400)
    scanned_terms = np.array([compute_terms(angle)[:2] for angle in angles])

    def minimize_sum(term_count):
        start = angles[scanned_terms[:, :term_count].sum(axis=1).argmin()]
        return optimize.minimize_scalar(
            lambda angle: sum(compute_terms(angle)[:term_count]),
            bounds=(start - 0.008, start + 0.008),
            options={"xatol": 1e-8},
        )

    restricted, unrestricted, g = minimize_sum(2), minimize_sum(1), len(groups)
    weights = compute_terms(restricted.x)[2]
    welch_lambda = np.sum((1 - weights / weights.sum()) ** 2 / residual_df)
    f = (
        (restricted.fun - unrestricted.fun)
        / (g - 1)
        / (1 + 2 * (g - 2) * welch_lambda / (g**2 - 1))
    )
    return stats.f.sf(f, g - 1, (g**2 - 1) / (3 * welch_lambda))


@pytest.mark.parametrize("method, expected", [("orthogonal", 0.1837), ("geometric_mean", 0.0755)])
def test_elevation_pvalue_matches_independent_implementation(method, expected):
    assert compare_groups(EXAMPLE_GROUPS, method).elevation.pvalue == approx(expected, abs=5e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(8))
def test_elevation_pvalue_matches_brute_force(method, seed):
    groups = make_groups(seed)
    expected = compute_expected_pvalue(groups, method)
    assert compare_groups(groups, method).elevation.pvalue == approx(expected, rel=1e-3)


def test_deming_elevation_equals_major_axis_of_rescaled_y():
    groups = [(x, 50 * y) for x, y in EXAMPLE_GROUPS]
    result = compare_groups(groups, "deming", xerr=1, yerr=50)
    assert result.elevation.pvalue == approx(0.1837, abs=5e-5)


def test_geometric_mean_elevation_is_invariant_to_units_and_origin():
    groups = [(1e-6 * x + 1, 1e15 - 1e9 * y) for x, y in EXAMPLE_GROUPS]
    assert compare_groups(groups, "geometric_mean").elevation.pvalue == approx(0.0755, abs=5e-5)


@pytest.mark.parametrize("method", METHODS)
def test_minimum_narrower_than_grid_step_is_found(method):
    x, noise = np.random.default_rng(0).normal(size=(2, 20))
    y = 0.7 * x + 1e-5 * noise
    slope = sl.fit_lines(x, y, methods=method)[method].slope
    collinear, offset = (
        compare_groups([(x, y), (x + 1e3, y + 1e3 * slope + y_offset)], method).elevation.pvalue
        for y_offset in (0, 0.1)
    )
    assert collinear > 0.99 and offset < 1e-6


@pytest.mark.parametrize("method", METHODS)
def test_uncorrelated_groups_have_elevation_pvalue(method):
    groups = np.random.default_rng(0).normal(size=(2, 2, 20))
    groups[1] += [[0.3], [1.0]]
    expected = compute_expected_pvalue(groups, method)
    assert compare_groups(groups, method).elevation.pvalue == approx(expected, rel=1e-3)
