"""The sandwich (HC3) covariance, against explicit leave-one-out refits."""

import numpy as np
import pytest
from helpers import CLASSICAL, METHOD_OPTIONS, X, Y, fit_line, make_sample
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx
SANDWICH = {"ci_method": "sandwich"}
MOMENT_METHODS = ["y_on_x", "x_on_y", "orthogonal", "deming", "geometric_mean", "bisector"]


def make_heteroscedastic_sample(n=30, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(size=n)
    return x, 2 + 1.5 * x + x * rng.normal(size=n) / 2


def compute_leave_one_out_changes(design, y, units):
    """Return the change in the least-squares coefficients from omitting each of `units`."""

    def fit_rows(row_mask):
        return np.linalg.lstsq(design[row_mask], y[row_mask], rcond=None)[0]

    return np.array(
        [fit_rows(units != unit) - fit_rows(units == units) for unit in np.unique(units)]
    )


def compute_satterthwaite_df(terms, max_df):
    return min(max_df, 2 * (terms**2).sum() ** 2 / (terms**4).sum())


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("through_origin", [False, True])
@pytest.mark.parametrize("cluster_size", [None, 1, 4])
def test_y_on_x_matches_leave_one_out_refits(weighted, through_origin, cluster_size):
    (x, y), units = make_heteroscedastic_sample(), np.arange(30) // (cluster_size or 1)
    w = np.linspace(0.2, 3, 30) if weighted else np.ones(30)
    options = {"weights": w if weighted else None, "units": cluster_size and units, **SANDWICH}
    line = fit_line("y_on_x", x, y, through_origin=through_origin, **options)
    design = np.c_[np.ones(30), x][:, int(through_origin) :] * w[:, None] ** 0.5
    coefficient_changes = compute_leave_one_out_changes(design, y * w**0.5, units)
    se = np.sqrt((coefficient_changes**2).sum(axis=0))
    assert (line.intercept_se, line.slope_se) == approx((0 if through_origin else se[0], se[-1]))
    t = stats.t.ppf(
        0.975,
        compute_satterthwaite_df(coefficient_changes[:, -1], min(28 + through_origin, units.max())),
    )
    assert line.slope_ci == approx((line.slope - t * se[-1], line.slope + t * se[-1]))


@pytest.mark.parametrize("method", MOMENT_METHODS)
@pytest.mark.parametrize("cluster_size", [1, 5])
def test_se_ratio_matches_regression_of_residual_on_position(method, cluster_size):
    (x, y), units = make_heteroscedastic_sample(), np.arange(30) // cluster_size
    line, classical = fit_line(method, x, y, units=units), fit_line(method, x, y, **CLASSICAL)
    dx, dy = x - x.mean(), y - y.mean()
    e = dy - line.slope * dx
    f = dx - (dx @ e) / (e @ e) * e
    sandwich = np.sqrt(
        (compute_leave_one_out_changes(np.c_[np.ones(30), f], e, units)[:, 1] ** 2).sum()
    )
    assert line.slope_se / classical.slope_se == approx(sandwich / stats.linregress(f, e).stderr)


@pytest.mark.parametrize("method", ["orthogonal", "geometric_mean", "bisector"])
def test_sandwich_approximates_jackknife_in_large_sample(method):
    x, y = make_heteroscedastic_sample(3000)
    line, refitted = (fit_line(method, x, y, ci_method=name) for name in (None, "jackknife"))
    assert (line.slope_se, line.intercept_se) == approx(
        (refitted.slope_se, refitted.intercept_se), rel=0.15
    )


def test_band_center_shifts_toward_low_variance_points():
    x, y = make_heteroscedastic_sample()
    coefficient_changes = compute_leave_one_out_changes(np.c_[np.ones(30), x], y, np.arange(30))
    (aa, ab), (_, bb) = coefficient_changes.T @ coefficient_changes
    line, center = fit_line("y_on_x", x, y), -ab / bb
    t = stats.t.ppf(0.975, compute_satterthwaite_df(coefficient_changes @ (1, x.mean()), 28))
    assert np.ptp(line.band(x=center)) / 2 == approx(t * np.sqrt(aa - ab * ab / bb))
    assert center < x.mean() and np.ptp(line.band(x=center + 0.1)) > np.ptp(line.band(x=center))


def test_blockwise_sums_with_missing_rows_match_hc3():
    x, y = make_heteroscedastic_sample(25_000)
    y[::7] = np.nan
    is_finite = ~np.isnan(y)
    dx = x[is_finite] - x[is_finite].mean()
    e = y[is_finite] - np.polyval(np.polyfit(x[is_finite], y[is_finite], 1), x[is_finite])
    hc3 = np.linalg.norm(dx * e / (1 - 1 / is_finite.sum() - dx**2 / (dx @ dx))) / (dx @ dx)
    for units in None, np.arange(25_000):
        assert fit_line("y_on_x", x, y, units=units).slope_se == approx(hc3)


def test_leverage_of_one_prevents_sandwich_interval():
    x, y = [1, 1, 1, 1, 5], Y
    assert fit_line("y_on_x", x, y).ci_method == "classical"
    line = fit_line("y_on_x", x, y, **SANDWICH)
    assert line.slope_ci == fit_line("y_on_x", x, y, **CLASSICAL).slope_ci
    assert "classical interval, because one point alone" in str(line)
    clustered_line = fit_line("y_on_x", [*x, 5], [*y, 8], units=list("aabbcc"))
    assert np.isnan(clustered_line.slope_ci).all() and "one unit alone" in clustered_line.note


@pytest.mark.parametrize(
    "options, expected_text",
    [
        ({}, "Intervals: classical."),
        (SANDWICH, 'sandwich (HC3). ci_method="classical" gives'),
        (CLASSICAL, "Intervals: classical."),
        ({"ci_method": "jackknife"}, "jackknife"),
        ({"units": X}, "by 5 units"),
        ({"methods": ["y_on_x", "theil_sen"], **SANDWICH}, "classical for theil_sen"),
        ({"methods": "york", "yerr": 1}, "MSWD-scaled"),
    ],
)
def test_report_names_interval_method(options, expected_text):
    assert expected_text in str(sl.fit_lines(X, Y, **options))


@pytest.mark.parametrize("method", METHOD_OPTIONS)
def test_resampling_keeps_clusters_intact(method):
    x, y = make_sample(25)
    cluster_options = {"units": np.tile(np.arange(25), 3)}
    resampling_options = [{"ci_method": "bootstrap", "n_boot": 60}]
    resampling_options += [{"ci_method": "jackknife"}] * (
        method not in ("theil_sen", "passing_bablok")
    )
    for options in resampling_options:
        tripled = fit_line(method, np.tile(x, 3), np.tile(y, 3), **cluster_options, **options)
        assert tripled.slope_se == approx(fit_line(method, x, y, **options).slope_se, rel=1e-5)


def test_york_interval_accounts_for_overdispersion():
    x, y = make_sample()
    for yerr in 0.5, 10:
        line = fit_line("york", x, y, xerr=0, yerr=yerr)
        classical = fit_line("york", x, y, xerr=0, yerr=yerr, **CLASSICAL)
        wider = max(
            (classical, fit_line("y_on_x", x, y, **CLASSICAL)),
            key=lambda candidate: candidate.slope_ci[1],
        )
        assert (*line.slope_ci, *line.band(x=11)) == approx((*wider.slope_ci, *wider.band(x=11)))
        assert line.slope_se == approx(wider.slope_se)
        assert (wider is classical) == (yerr == 10)


def test_df_is_capped_at_cluster_count_minus_one():
    x = np.tile([-1.0, 0, 1], 4)
    y = x * np.repeat([0.9, 1.1, 0.9, 1.1], 3)  # all clusters have equal influence on the slope
    line = fit_line("y_on_x", x, y, units=np.arange(12) // 3)
    assert np.ptp(line.slope_ci) == approx(2 * stats.t.ppf(0.975, 3) * line.slope_se)


def test_robust_se_approximates_leave_one_out_refits():
    x, y = make_heteroscedastic_sample(80)
    fit = sl.fit_lines(x, y, robust=True)
    refits = [sl.fit_lines(np.delete(x, i), np.delete(y, i), robust=True) for i in range(80)]
    slope_changes = np.array([refit["y_on_x"].slope for refit in refits]) - fit["y_on_x"].slope
    assert fit["y_on_x"].slope_se == approx(np.linalg.norm(slope_changes), rel=0.06)


def test_robust_se_corrects_for_leverage_without_downweighting():
    x, y = np.tile(np.arange(5.0), 2), np.array([1, 3, 3, 5, 5, -1, -1, 1, 1, 3.0])
    design = np.column_stack([np.ones(10), x])
    jackknife = np.linalg.norm(compute_leave_one_out_changes(design, y, np.arange(10))[:, 1])
    # Without the leverage correction, slope_se would be 25% smaller.
    assert fit_line("y_on_x", x, y, robust=True).slope_se == approx(jackknife, rel=0.07)


@pytest.mark.parametrize("method", ["geometric_mean", "bisector"])
def test_interval_excludes_zero_if_an_ols_slope_is_significant(method):
    """A high-leverage point on the line adds uncertainty to the slope's magnitude, not its sign."""
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 60))
    x, y = np.append(x, 9), np.append(x + noise, 9)
    fit = sl.fit_lines(x, y, methods=method)
    line, classical = fit[method], fit_line(method, x, y, **CLASSICAL)
    t = stats.t.ppf(0.975, line.df) * line.slope_se / classical.slope_se
    assert t > stats.linregress(x, y).slope / stats.linregress(x, y).stderr
    assert min(fit_line(ols, x, y).slope_p for ols in ("y_on_x", "x_on_y")) < 0.05
    assert line.slope_ci[0] > 0 and line.slope_p < 0.05 and line.test_slope(-1).pvalue < 0.05
