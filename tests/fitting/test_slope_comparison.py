"""The tests of equal slopes, elevation and shift, and the report of `compare_slopes`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import BILL_COLUMNS, CLASSICAL, make_sample
from scipy import stats

import seaborn_lines as sl
from seaborn_lines._estimators.comparison.elevation import apply_holm_adjustment

approx = pytest.approx


def test_default_slope_test_is_welch_test():
    groups = [make_sample(n, n, noise) for n, noise in ((12, 0.3), (25, 1), (40, 2))]
    fits = [sl.fit_lines(*group, methods="y_on_x") for group in groups[:2]]
    (a, b), result = (fit.lines[0] for fit in fits), sl.compare_slopes(fits)
    variance = a.slope_se**2 + b.slope_se**2
    df = variance**2 / (a.slope_se**4 / a.df + b.slope_se**4 / b.df)
    assert result.pvalue == approx(2 * stats.t.sf(abs(a.slope - b.slope) / variance**0.5, df))
    assert "Welch" in str(result) and pickle.loads(pickle.dumps(result)) == result
    assert result.df == approx((1, df))


@pytest.mark.parametrize(
    "method, slopes_df, elevation_df",
    [("y_on_x", (2, 342 - 6), (2, 342 - 4)), ("geometric_mean", (2,), (2,))],
)
def test_slope_and_elevation_tests_report_degrees_of_freedom(
    penguins, method, slopes_df, elevation_df
):
    options = {"hue": "species", "methods": method, "log_scale": True, **CLASSICAL}
    result = sl.compare_slopes(sl.fit_lines(penguins, **BILL_COLUMNS, **options))
    assert (result.df, result.elevation.df) == (slopes_df, elevation_df)
    assert "log10(bill_depth_mm) against log10(bill_length_mm)" in str(result)


def test_pairs_equal_two_group_tests_with_holm_adjustment(penguins):
    fits = sl.fit_lines(
        *BILL_COLUMNS.values(), data=penguins, hue="species", methods="geometric_mean"
    )
    result, pair_result = sl.compare_slopes(fits), sl.compare_slopes(fits[1:])
    last_pair = result.pairs.iloc[-1]
    assert (last_pair["slope_p"], last_pair["elevation_p"]) == approx(
        (pair_result.pvalue, pair_result.elevation.pvalue)
    )
    sorted_pairs = result.pairs.sort_values("slope_p")
    expected = np.maximum.accumulate(sorted_pairs["slope_p"] * [3, 2, 1]).clip(0, 1)
    assert sorted_pairs["slope_p_holm"].tolist() == approx(expected.tolist())
    assert "equal slopes: Gentoo and Chinstrap" in result._repr_html_()


def test_holm_adjustment_is_monotonic():
    """3 × 0.02 exceeds 2 × 0.025, so both are adjusted to 0.06, as in R's p.adjust."""
    adjusted = apply_holm_adjustment(np.array([0.025, np.nan, 0.02, 0.9]))
    assert adjusted == approx([0.06, np.nan, 0.06, 0.9], nan_ok=True)


def test_duplicating_rows_within_clusters_preserves_statistics():
    x, y = make_sample(60)
    table = pd.DataFrame({"x": x, "y": y + np.arange(60) % 2, "g": np.arange(60) % 2})
    results = [
        sl.compare_slopes(sl.fit_lines("x", "y", data=frame, hue="g", units=frame.index), "y_on_x")
        for frame in (table, pd.concat([table] * 10))
    ]
    original, duplicated = (
        [result.statistic, result.elevation.statistic, result.shift.statistic] for result in results
    )
    assert duplicated == approx(original, rel=0.1)


def test_unbounded_slope_interval_still_gives_pvalue():
    noise = np.random.default_rng(1).normal(size=(2, 8))
    fits = [sl.fit_lines(*points, methods="orthogonal") for points in (noise, make_sample())]
    assert fits[0]["orthogonal"].slope_ci == (-np.inf, np.inf)
    assert 0.05 < sl.compare_slopes(fits).pvalue < 1


def test_default_elevation_test_matches_satterthwaite_formula():
    groups = make_sample(12, 1), np.add(make_sample(20, 2, 2), [[15], [25]])
    fits = [sl.fit_lines(*group, methods="y_on_x") for group in groups]
    result, lines = sl.compare_slopes(fits), [fit.lines[0] for fit in fits]
    sxx = np.array([len(x) * x.var() for x, _ in groups])
    slope_variances = (sxx / sxx.sum() * [line.slope_se for line in lines]) ** 2
    df = slope_variances.sum() ** 2 / (slope_variances**2 / [line.df for line in lines]).sum()
    # Satterthwaite'e t for the difference in elevation, from the two means and the slope.
    residuals = [y - result.slope * x for x, y in groups]
    x_mean_difference = groups[0][0].mean() - groups[1][0].mean()
    terms = np.array(
        [*(e.var() / (len(e) - 2) for e in residuals), x_mean_difference**2 * slope_variances.sum()]
    )
    t = (residuals[0].mean() - residuals[1].mean()) / terms.sum() ** 0.5
    expected = 2 * stats.t.sf(abs(t), terms.sum() ** 2 / (terms**2 / [10, 18, df]).sum())
    assert result.elevation.pvalue == approx(expected)


def test_shift_has_no_pvalue_if_sign_is_unknown():
    noise = np.random.default_rng(0).normal(size=(2, 40))
    result = sl.compare_slopes(
        sl.fit_lines(*noise, hue=np.arange(40) % 2, methods="geometric_mean")
    )
    assert np.isnan(result.shift.pvalue) and "sign is in doubt" in str(result)


def test_x_on_y_comparison_equals_y_on_x_with_swapped_variables(penguins):
    names = list(BILL_COLUMNS.values())
    fits, swapped_fits = (
        sl.fit_lines(
            *columns, data=penguins, hue="species", weights="body_mass_g", common_slope=True
        )
        for columns in (names, names[::-1])
    )
    assert fits[1]["x_on_y"].band(y=15) == approx(swapped_fits[1]["y_on_x"].band(x=15))
    result, swapped_result = (
        sl.compare_slopes(fits, "x_on_y"),
        sl.compare_slopes(swapped_fits, "y_on_x"),
    )
    assert (result.elevation.statistic, result.shift.statistic) == approx(
        (swapped_result.elevation.statistic, swapped_result.shift.statistic)
    )


@pytest.mark.parametrize(
    "y_scale, options, is_raw, would_standardize",
    [
        (1, {}, True, False),
        (10, {}, True, True),
        (10, {"standardize": False}, True, False),
        (10, {"standardize": True}, False, False),
    ],
)
def test_report_names_tested_orthogonal_line(y_scale, options, is_raw, would_standardize):
    x, y = make_sample()
    fits = sl.fit_lines(x, y_scale * y, hue=np.arange(40) % 2, **options)
    report = str(sl.compare_slopes(fits, "orthogonal"))
    assert report.startswith("orthogonal (raw):" if is_raw else "orthogonal (standardized):")
    assert ("raw orthogonal line (major axis)" in report) == is_raw
    assert ("a plot would standardize" in report) == would_standardize
    assert "standardize" not in str(sl.compare_slopes(fits, "y_on_x"))


@pytest.mark.parametrize(
    "options, message",
    [(CLASSICAL, "ci_method"), ({"robust": True}, "robust"), ({"ci": 90}, "differ in ci")],
)
def test_fits_with_different_options_are_rejected(options, message):
    with pytest.raises(sl.LinesError, match=message):
        sl.compare_slopes(
            [sl.fit_lines(*make_sample(), **fit_options) for fit_options in ({}, options)], "y_on_x"
        )


def test_method_is_required_if_fits_have_several_lines():
    with pytest.raises(sl.LinesError, match="Choose one with method="):
        sl.compare_slopes(sl.fit_lines(*make_sample(), hue=np.arange(40) % 2))


def test_clusters_shared_between_groups_are_rejected():
    fits = sl.fit_lines(*make_sample(), hue=np.arange(40) % 2, units=np.arange(40) // 4)
    with pytest.raises(sl.LinesError, match="more than one group"):
        sl.compare_slopes(fits, "y_on_x")
