"""The default interval, and the p-value and interval of r, against reference calculations."""

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSICAL, METHOD_OPTIONS, fit_line, get_texts, make_sample
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx
SANDWICH = {"ci_method": "sandwich"}
MOMENT_METHODS = ["y_on_x", "x_on_y", "orthogonal", "deming", "geometric_mean", "bisector"]


def make_mixed_scatter(seed, n=12):
    """Return x and y with homoscedastic, heteroscedastic or heavy-tailed noise, by `seed % 3`."""
    rng = np.random.default_rng(seed)
    x = rng.lognormal(size=n) if seed % 3 else rng.normal(size=n)
    return x, x / 2 + rng.normal(size=n) * (1, x, rng.lognormal(size=n))[seed % 3]


def run_score_tests(e, f, df, intercept_leverage):
    """Return whether residuals `e` at positions `f` are heteroscedastic, and the HC3 terms."""
    n, u = len(e), f / np.sqrt(np.mean(f**2))
    w = e**2 / (e @ e / df) / (1 - intercept_leverage - u**2 / n)
    has_excess_slope_variance = np.mean(w * u**2) - 1 > 1.28 * np.sqrt(2 * (np.mean(u**4) - 1) / n)
    hc3_terms = w * u**2 / (1 - intercept_leverage - u**2 / n)
    return has_excess_slope_variance or abs(np.mean(w * u)) > 1.96 * np.sqrt(2 / n), hc3_terms


def test_cows_example_matches_r():
    fit = sl.fit_lines("log_ratio", "cell_count", data=sl.load_example("cows"))
    assert fit["y_on_x"].slope_ci == approx((-1195, -64), abs=0.6) and fit["y_on_x"].df == 4
    assert fit.r_ci == approx((-0.98, -0.09), abs=0.005) and fit.pvalue == approx(0.0365, abs=1e-4)


@pytest.mark.parametrize("method", MOMENT_METHODS)
def test_interval_is_classical_unless_heteroscedastic(method):
    ci_methods = set()
    for seed in range(60):
        x, y = make_mixed_scatter(seed)
        line, classical = fit_line(method, x, y), fit_line(method, x, y, **CLASSICAL)
        dx = x - x.mean()
        e = y - y.mean() - line.slope * dx
        is_heteroscedastic, _ = run_score_tests(e, dx - (dx @ e) / (e @ e) * e, 10, 1 / 12)
        ci_methods.add(line.ci_method)
        assert line.ci_method == ("sandwich" if is_heteroscedastic else "classical")
        if is_heteroscedastic:
            sandwich = fit_line(method, x, y, **SANDWICH)
            assert line.slope_se == approx(max(sandwich.slope_se, classical.slope_se))
            assert line.df == approx(sandwich.df)
        else:
            assert line == classical
    assert len(ci_methods) == 2


@pytest.mark.parametrize(
    "options",
    [
        {},
        SANDWICH,
        {"robust": True},
        {"units": np.arange(12) // 2},
        {"ci_method": "serial"},
        {"ci_method": "jackknife"},
        {"ci_method": "bootstrap", "n_boot": 100},
        {"weights": np.arange(1, 13)},
        {"through_origin": True},
        {"hue": np.arange(12) % 3, "common_slope": True},
    ],
    ids=lambda options: "-".join(map(str, options)),
)
def test_r_inference_follows_y_on_x_even_if_not_requested(options):
    for seed in range(30):
        fits = [
            sl.fit_lines(*make_mixed_scatter(seed), methods=m, **options)
            for m in ("y_on_x", "orthogonal")
        ]
        fit, orthogonal_fit = (result[0] if "hue" in options else result for result in fits)
        line = fit["y_on_x"]
        assert (orthogonal_fit.pvalue, *orthogonal_fit.r_ci) == approx((fit.pvalue, *fit.r_ci))
        p = fit.test_r().pvalue
        assert (p < 0.05) == (np.prod(line.slope_ci) > 0)
        if options.keys() & {"robust", "units"} or options.get("ci_method", "serial") != "serial":
            assert fit.pvalue == p
        if line.ci_method != "classical":
            assert (p < 0.05) == (np.prod(fit.r_ci) > 0)
            assert fit.test_r(fit.r_ci[0]).pvalue == approx(0.05) or fit.r_ci[0] < -0.999999


def test_r_interval_matches_scipy_or_kraemer_formula():
    for seed in range(30):
        x, y = make_mixed_scatter(seed)
        fit, pearson = sl.fit_lines(x, y), stats.pearsonr(x, y)
        line, expected = fit["y_on_x"], pearson.confidence_interval()
        assert fit.pvalue == approx(pearson.pvalue)
        if line.ci_method != "classical":
            ratio = line.slope_se / stats.linregress(x, y).stderr
            half_width = np.arcsinh(stats.t.ppf(0.975, line.df) * ratio / np.sqrt(10))
            expected = np.tanh(np.arctanh(pearson.statistic) + np.array([-half_width, half_width]))
        assert fit.r_ci == approx(tuple(expected))


def test_intervals_are_reproducible_from_to_frame():
    for seed in range(12):
        table = sl.fit_lines(*make_mixed_scatter(seed)).to_frame()
        t = stats.t.ppf(0.975, table["df"])
        half_width, b = np.outer(t * table["slope_se"], [-1, 1]), table["slope"]
        limits = table[["slope_ci_low", "slope_ci_high"]].to_numpy()
        assert limits[0] == approx(b[0] + half_width[0])
        assert limits[1] == approx(1 / (1 / b[1] - half_width[1] / b[1] ** 2))
        if np.isfinite(limits[2]).all():
            angle_offsets = np.arcsin(2 * half_width[2] / (1 + b[2] ** 2)) / 2
            assert limits[2] == approx(np.tan(np.arctan(b[2]) + angle_offsets))
        row = table.iloc[0]
        half_width = stats.t.ppf(0.975, row["intercept_df"]) * row["intercept_se"]
        assert row["intercept_ci_high"] == approx(row["intercept"] + half_width)
    for yerr in 0.5, 2.2, 10:
        york = fit_line("york", *make_sample(), xerr=0, yerr=yerr)
        assert np.ptp(york.slope_ci) == approx(2 * stats.t.ppf(0.975, york.df) * york.slope_se)


def test_tied_high_leverage_points_do_not_lower_p_below_pearson():
    x, y = [1] * 5 + [0] * 50, [5] * 35 + [4] * 12 + [3] * 5 + [2, 2, 1]
    pearson = stats.pearsonr(x, y).pvalue
    assert min(line.slope_p for line in sl.fit_lines(x, y).lines) >= pearson * (1 - 1e-9)


def test_balanced_groups_with_equal_variance_are_homoscedastic():
    x, y = np.repeat([0.1, 0.7], 4), [1, 2, 3, 5, 4, 5, 6, 8]
    assert fit_line("y_on_x", x, y).ci_method == "classical"


def test_sandwich_p_is_labeled_in_every_output(ax):
    x, y = make_mixed_scatter(1, 60)
    overlay = ax.threelines(x, y, annot=["r2", "p"], methods="y_on_x", **SANDWICH)
    report = str(overlay.fit)
    assert "sandwich p" in get_texts(ax)[0] and "sandwich p" in overlay.fit.summary()
    assert "(Pearson's p" in report and "differ because Pearson's test assumes" in report
    assert "adjusted p" not in report and "adjusted for" not in report
    fits = sl.Fits(
        {"sandwich": overlay.fit, "classical": sl.fit_lines(*make_sample(), methods="y_on_x")}
    )
    assert [cell.endswith("(sandwich)") for cell in fits.summary()["p"]] == [True, False]


def test_report_includes_explanatory_footnotes():
    x, y = make_sample()
    report = str(sl.fit_lines(x, y, units=np.arange(40) // 4))
    assert report.startswith("n = 40\nall-points r") and "common_slope=True" in report
    assert "y = a + b*x" in report
    weakly_correlated = np.random.default_rng(3).normal(size=(2, 20)) * [[1], [3]]
    assert "needs a clear correlation" in str(fit_line("passing_bablok", *weakly_correlated))
    assert "clear correlation" not in str(fit_line("passing_bablok", x, y))


def test_collinear_data_give_zero_width_intercept_interval():
    x = np.array([1.1, 2.3, 3.7, 4.1, 5.9])
    for slope in 0.7, 1.3, 2, 3:
        assert {line.intercept_ci for line in sl.fit_lines(x, slope * x).lines} == {(0, 0)}


def test_report_explains_conflicting_significance():
    reports = [(fit := sl.fit_lines(*make_mixed_scatter(seed)), str(fit)) for seed in range(40)]
    for fit, text in reports:
        significance_flags = {p < 0.05 for p in (fit.pvalue, *(line.slope_p for line in fit.lines))}
        assert ("Each line is judged" in text) == (len(significance_flags) == 2)
    assert any("Each line is judged" in text for _, text in reports)


def test_geometric_mean_test_accepts_slopes_inside_interval():
    line = fit_line("geometric_mean", [1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 1, 4])
    assert line.ci_method == "classical" and line.slope_ci[0] < 0
    assert min(line.test_slope(b).pvalue for b in (-0.1, 0, 0.1)) > 0.05


def compute_documented_interval(x, y):
    """Return the confidence limits of the y_on_x slope, from the formulas in docs/statistics.md."""
    n, fit = len(x), stats.linregress(x, y)
    e, f = y - fit.intercept - fit.slope * x, stats.zscore(x)
    s2 = e @ e / (n - 2)
    w = e**2 / (s2 * (1 - (1 + f**2) / n))
    variance, df = fit.stderr**2, n - 2
    if w @ f**2 - n > 1.28 * np.sqrt(2 * (np.sum(f**4) - n)) or abs(w @ f) > 1.96 * np.sqrt(2 * n):
        loo_slopes = [stats.linregress(np.delete(x, i), np.delete(y, i)).slope for i in range(n)]
        q = (np.array(loo_slopes) - fit.slope) ** 2
        variance, df = max(q.sum(), variance), min(n - 2, 2 * q.sum() ** 2 / (q @ q))
    return stats.t.interval(0.95, df, fit.slope, np.sqrt(variance))


def test_documented_formulas_reproduce_default_interval():
    for x, y in map(make_mixed_scatter, range(60)):
        assert fit_line("y_on_x", x, y).slope_ci == approx(compute_documented_interval(x, y))


def test_default_variance_at_centroid_is_at_least_classical():
    """With x centered, intercept_se measures it. The lower bound is active only with weights."""
    floored_count = 0
    for seed in range(60):
        (x, y), weights = (
            make_mixed_scatter(seed),
            np.random.default_rng(seed).lognormal(0, 1.5, 12),
        )
        y = x + (y - x / 2) / weights  # the weights understate the differences in precision
        centered_x = x - np.average(x, weights=weights)
        default, sandwich, classical = (
            fit_line("y_on_x", centered_x, y, weights=weights, **options)
            for options in ({}, SANDWICH, CLASSICAL)
        )
        if default.ci_method == "sandwich":
            errors = sandwich.intercept_se, classical.intercept_se
            assert default.intercept_se == approx(max(errors))
            floored_count += errors[0] < errors[1]
    assert floored_count


# Common slope


def make_subject_table(seed):
    rng, g = np.random.default_rng(seed), np.arange(36) // 3
    x = rng.normal(size=36) * (1 + seed % 2 * (g % 3))
    return pd.DataFrame({"x": x + g, "y": x + (1 + abs(x)) * rng.normal(size=36) - g, "g": g})


def fit_common_slope(table, **options):
    return sl.fit_lines("x", "y", data=table, hue="g", common_slope=True, **options)


def fit_ancova(table):
    """Return the slope, standard error and residual df of the parallel-lines model."""
    design = np.c_[table["x"], pd.get_dummies(table["g"])].astype(float)
    coefficients, [residual_ss], *_ = np.linalg.lstsq(design, table["y"], rcond=None)
    df = len(design) - design.shape[1]
    return coefficients[0], np.sqrt(np.linalg.inv(design.T @ design)[0, 0] * residual_ss / df), df


def test_common_slope_matches_ancova():
    ci_methods = set()
    for table in map(make_subject_table, range(20)):
        fit, (slope, se, df) = fit_common_slope(table)[0], fit_ancova(table)
        dx, dy = (table - table.groupby("g").transform("mean"))[["x", "y"]].to_numpy().T
        is_heteroscedastic, q = run_score_tests(dy - slope * dx, dx, df, 1 / 3)
        if is_heteroscedastic:
            se, df = se * max(q.mean(), 1) ** 0.5, min(2 * q.sum() ** 2 / (q @ q), df)
        line = fit["y_on_x"]
        ci_methods.add(line.ci_method)
        assert (line.slope, line.slope_se, line.df) == approx((slope, se, df))
        assert fit.r == approx(stats.pearsonr(dx, dy).statistic)
        _, classical_se, classical_df = fit_ancova(table)
        assert fit.pvalue == approx(2 * stats.t.sf(abs(slope) / classical_se, classical_df))
        assert fit["x_on_y"].slope == approx(dy @ dy / (dx @ dy))
        separate = sl.fit_lines("x", "y", data=table, hue="g")
        assert sl.compare_slopes(separate, "y_on_x").slope_ci == approx(line.slope_ci)
    assert ci_methods == {"classical", "sandwich"}


@pytest.mark.parametrize("ci_method", [None, "classical"])
@pytest.mark.parametrize(
    "x, y",
    [
        ([1], [2]),
        ([1, 1], [2, 2]),
        ([1, 2], [2, 1]),
        ([1, 2, 3], [2, 4, 6]),
        ([1, 2, 3], [5, 5, 5]),
        ([1, 1, 1], [1, 2, 4]),
    ],
)
def test_common_slope_accepts_degenerate_groups(ax, x, y, ci_method):
    table = pd.concat([make_subject_table(0), pd.DataFrame({"x": x, "y": y, "g": 99})])
    methods = [m for m in MOMENT_METHODS if m != "bisector"]
    options = {"methods": methods, "ci_method": ci_method, **METHOD_OPTIONS["deming"]}
    fits = fit_common_slope(table, **options)
    assert fits["99"]["y_on_x"].slope == approx(fit_ancova(table)[0])
    assert all(np.isfinite(line.slope + line.slope_se) for line in fits["99"].lines)
    if len(x) == 1:
        assert fits[0]["y_on_x"] == fit_common_slope(make_subject_table(0), **options)[0]["y_on_x"]
    sl.threelineplot(table, x="x", y="y", hue="g", common_slope=True, ci=95, annot=True, ax=ax)
    ax.figure.canvas.draw()


def test_within_group_r2_and_p_are_labeled_once_per_panel(ax):
    y = [2.1, 3.9, 6.2, 7.9, 10.1, 9, 8.6, 7.9, 7.5, 7]
    options = {"hue": list("aaaaabbbbb"), "common_slope": True, "methods": "y_on_x", **CLASSICAL}
    ax.threelines([1, 2, 3, 4, 5] * 2, y, annot=["equation", "r2", "p"], **options)
    assert len(get_texts(ax)) == 3 and get_texts(ax)[2] == "within-group R² = 0.26, p = 0.16"


def test_common_slope_is_labeled_once_if_last_group_is_empty(ax):
    x, y = [1, 2, 3] * 3, [1, 2, 4, 5, 7, 7, *[np.nan] * 3]  # slopes of 1.5 and 1
    options = {"hue": list("aaabbbccc"), "common_slope": True, "methods": "y_on_x"}
    with pytest.warns(sl.LinesWarning, match="No lines were fitted"):
        ax.threelines(x, y, annot=["slope", "r"], **options)
    slope, r = get_texts(ax)
    assert slope.startswith("common slope = 1.25") and r.startswith("within-group r")


def test_common_slope_band_uses_group_residual_variance():
    x, noise = np.tile(np.arange(20.0), 2), np.random.default_rng(0).normal(size=40)
    table = pd.DataFrame(
        {"x": x, "y": x + noise * np.repeat([1, 10], 20), "g": np.arange(40) // 20}
    )
    noisy, separate_line = (
        fit_common_slope(table)[1]["y_on_x"],
        fit_line("y_on_x", x[20:], table["y"][20:], **CLASSICAL),
    )
    assert np.ptp(noisy.band(9.5)) == approx(np.ptp(separate_line.band(9.5)), rel=0.1)


def test_compare_slopes_rejects_two_point_group():
    with pytest.raises(sl.LinesError, match="'b' must have at least 1 residual degree"):
        sl.compare_slopes(sl.fit_lines(*make_sample(7), hue=list("aaaaabb")), "y_on_x")
