"""A label's p-value tests the adjacent coefficient, and a conflicting sandwich p is added."""

import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import get_texts, make_sample
from matplotlib.figure import Figure
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx
TWO_CLUSTER_SAMPLE = [2, 3, 4, 5, 6, 7, 14, 15], [4, 3, 5, 2, 3.5, 2.5, 9, 10]
OUTLIER_SAMPLE = np.array([1, 2, 3, 4, 5, 6, 7, 31.5]), np.array([3, 1, 4, 1, 5, 2, 3, 40.25])


def compute_hc3_p(x, y):
    """Return the slope's HC3 p-value, from leave-one-out slopes and Satterthwaite's df."""
    slope = np.polyfit(x, y, 1)[0]
    leave_one_out_masks = ~np.eye(len(x), dtype=bool)
    q = np.array([np.polyfit(x[rows], y[rows], 1)[0] - slope for rows in leave_one_out_masks]) ** 2
    return 2 * stats.t.sf(abs(slope) / q.sum() ** 0.5, 2 * q.sum() ** 2 / (q @ q))


@pytest.mark.filterwarnings("ignore:.* deprecated")  # pyparsing, in old matplotlibs' mathtext
@pytest.mark.parametrize("annot", [["r2", "p"], "p = {p}", "$p = {p}$"])
def test_all_outputs_report_both_conflicting_p_values(ax, annot):
    with pytest.warns(sl.LinesWarning, match=r"x = 31\.5, y = 40\.25.*log axes.*exclude="):
        overlay = ax.threelines(*OUTLIER_SAMPLE, annot=annot)
    fit, expected_suffix = overlay.fit, f"(sandwich p = {compute_hc3_p(*OUTLIER_SAMPLE):.2f})"
    assert fit.pvalue == approx(stats.pearsonr(*OUTLIER_SAMPLE).pvalue)
    for text in get_texts(ax)[0], overlay.caption(), str(fit), fit.summary()["Pearson's p"][0]:
        assert f"< 0.001 {expected_suffix}" in text.replace("$", "")


def test_label_has_sandwich_p_only_if_tests_conflict():
    rng, mentions_sandwich = np.random.default_rng(0), []
    for x in rng.lognormal(size=(80, 10)):
        y, ax = x + x * rng.normal(size=10), Figure().subplots()
        with warnings.catch_warnings(record=True, action="always") as records:
            fit = ax.threelines(x, y, annot="p", legend=False).fit
        p = stats.pearsonr(x, y).pvalue
        mentions_sandwich.append("sandwich" in get_texts(ax)[0])
        assert fit.pvalue == approx(p)
        assert mentions_sandwich[-1] == (p < 0.05 <= fit["y_on_x"].slope_p) == bool(records)
    assert 5 < sum(mentions_sandwich) < 60


def test_influence_warning_requires_affected_band_or_p_value(ax):
    ax.threelines(*OUTLIER_SAMPLE, annot=True)
    with pytest.warns(sl.LinesWarning, match="x = 31.5, y = 40.25 makes the band of y on x wide"):
        ax.threelines(*OUTLIER_SAMPLE, bands="y_on_x")
    ax.threelines(*OUTLIER_SAMPLE, bands="y_on_x", ci_method="classical")


def test_influence_warning_reports_point_in_data_units(ax):
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(2 * OUTLIER_SAMPLE[0], "D")
    with pytest.warns(sl.LinesWarning, match="x = 2020-03-04, y = 100 "):
        ax.threelines(dates, 10 ** (OUTLIER_SAMPLE[1] / 20.125), log_scale=(False, True), annot="p")


def test_common_slope_fit_warns_once(ax):
    x, y = np.concatenate([np.array(OUTLIER_SAMPLE)[:, :7], OUTLIER_SAMPLE], axis=1)
    with pytest.warns(sl.LinesWarning, match="x = 31.5, y = 40.25") as records:
        ax.threelines(x, y, hue=["a"] * 7 + ["b"] * 8, common_slope=True, annot="p")
    assert len(records) == 1


@pytest.mark.parametrize(
    "annot, expected",
    [
        (["spearman", "p"], "Spearman's ρ = 0.38, p = {spearman}"),
        ("ρ = {spearman}, p = {p}", "ρ = 0.38, p = {spearman}"),
        (["p", "n", "kendall"], "n = 8, Kendall's τ = 0.29, p = {kendall}"),
        (["r", "spearman", "p"], "r = 0.86, p = 0.0065, Spearman's ρ = 0.38"),
        ("{r} {spearman} {p}", "0.86 0.38 0.0065 (Pearson's)"),
        (["r2", "kendall_p"], "R² = 0.74, Kendall's p = {kendall}"),
        ("{spearman} {p} {kendall} {p}", "0.38 {spearman} 0.29 {kendall}"),
    ],
)
def test_p_value_tests_adjacent_coefficient(ax, annot, expected):
    ax.threelines(*TWO_CLUSTER_SAMPLE, annot=annot, ci_method="classical")
    spearman, kendall = (
        stats.spearmanr(*TWO_CLUSTER_SAMPLE).pvalue,
        stats.kendalltau(*TWO_CLUSTER_SAMPLE).pvalue,
    )
    assert get_texts(ax) == [expected.format(spearman=f"{spearman:.2f}", kendall=f"{kendall:.2f}")]


def test_rank_p_with_units_states_independence_assumption(ax):
    ax.threelines(*make_sample(), annot=["spearman", "p"], units=np.arange(40) // 4)
    assert get_texts(ax)[0].endswith("(if points are independent)")


def test_template_fields_and_annot_items_have_same_precision(ax):
    x = np.arange(1.0, 21)
    y = 1.004 * x + np.random.default_rng(0).normal(0, 0.01, 20)
    for annot in "slope", "{slope} ({slope_ci})", "{y_on_x.slope} ±":
        ax.threelines(x, y, methods="y_on_x", annot=annot)
    assert get_texts(ax) == [
        "slope = 1.004 (95% CI 1.003 to 1.004)",
        "1.004 (1.003 to 1.004)",
        "1.004 ±",
    ]


def test_slope_of_unknown_sign_reports_magnitude_interval():
    x, y = [1, 2, 3, 4, 5, 6], [3, 1, 4, 1, 5, 3]
    r, magnitude = stats.pearsonr(x, y).statistic, np.std(y) / np.std(x)
    b = stats.f.ppf(0.95, 1, 4) * (1 - r * r) / 4
    low, high = magnitude * (np.sqrt(b + 1) - np.sqrt(b)), magnitude * (np.sqrt(b + 1) + np.sqrt(b))
    fit = sl.fit_lines(x, y, methods="geometric_mean")
    for text in str(fit), fit.summary()["Note"][0]:
        assert "sign is unknown" in text and f"its size is {low:.4f} to {high:.3f}" in text
