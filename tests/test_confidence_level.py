"""Intervals, legends, labels and captions at confidence levels other than 95%."""

import numpy as np
import pytest
from helpers import CLASSICAL, find_legends, get_texts, make_sample
from matplotlib.collections import PolyCollection
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx
Z80, Z95 = stats.norm.ppf([0.9, 0.975])


def test_fisher_interval_uses_confidence_level():
    x, y = make_sample(15)
    expected = stats.pearsonr(x, y).confidence_interval(0.8)
    assert sl.fit_lines(x, y, ci=80, **CLASSICAL).r_ci == approx(tuple(expected))


def test_r_pvalue_equals_alpha_at_sandwich_limits():
    fit = sl.fit_lines(*make_sample(15), ci=80, ci_method="sandwich")
    assert [fit.test_r(limit).pvalue for limit in fit.r_ci] == approx([0.2, 0.2])


def test_agreement_intervals_use_confidence_level():
    x, y = make_sample(15)
    differences, agreement = y - x, sl.agreement(x, y, ci=80)
    assert agreement.bias_ci == approx(
        tuple(stats.ttest_1samp(differences, 0).confidence_interval(0.8))
    )
    t = (np.array(agreement.limits_ci[1]) - differences.mean()) / stats.sem(differences)
    assert stats.nct.cdf(t, 14, 1.96 * np.sqrt(15)) == approx([0.1, 0.9])
    # The interval at 95% is checked against R's.
    widths = [np.ptp(np.arctanh(result.ccc_ci)) for result in (agreement, sl.agreement(x, y))]
    assert widths[0] / widths[1] == approx(Z80 / Z95)


def test_common_slope_band_matches_ancova():
    (x, y), group = make_sample(20), np.repeat([0, 1], 10)
    design = np.c_[group == 0, group == 1, x]
    coefficients, [residual_sum_of_squares], *_ = np.linalg.lstsq(design, y, rcond=None)
    design_row = np.array([1, 0, 14])
    se = np.sqrt(
        design_row @ np.linalg.inv(design.T @ design) @ design_row * residual_sum_of_squares / 17
    )
    fits = sl.fit_lines(x, y, hue=group, common_slope=True, ci=80, **CLASSICAL)
    expected = design_row @ coefficients + stats.t.ppf([0.1, 0.9], 17) * se
    assert fits[0]["y_on_x"].band(x=14) == approx(expected)


def test_common_slope_interval_inverts_smatr_likelihood_ratio():
    """Two copies of one group share its slope, so the likelihood ratio has a closed form."""
    x, y = make_sample(12)
    options = {"methods": "geometric_mean", "ci": 80, **CLASSICAL}
    fits = [sl.fit_lines(x + shift, y, **options) for shift in (0, 5)]
    for b in sl.compare_slopes(fits).slope_ci:
        r = stats.pearsonr(y - b * x, y + b * x).statistic
        assert -2 * (12 - 2.5) * np.log(1 - r * r) == approx(Z80**2)


def test_bootstrap_limits_are_percentiles_of_resampled_slopes():
    x, y = make_sample(30)
    rows = np.random.default_rng(1).integers(30, size=(20_000, 30))
    dx = x[rows] - x[rows].mean(1, keepdims=True)
    expected = np.percentile((dx * y[rows]).sum(1) / (dx * dx).sum(1), [10, 90])
    fit = sl.fit_lines(x, y, methods="y_on_x", ci=80, ci_method="bootstrap", n_boot=5000)
    assert fit["y_on_x"].slope_ci == approx(expected, abs=0.04 * np.ptp(expected))


def test_sandwich_p_is_printed_only_if_significance_differs():
    x, y = [1, 2, 3, 4, 5, 6, 7, 8, 9, 16], [3, 1, 4, 2, 5, 3, 6, 3, 5, 16]
    fit = sl.fit_lines(x, y)
    assert fit.pvalue < 0.05 < fit["y_on_x"].slope_p < 0.3
    assert "sandwich p" in str(fit) and "sandwich p" not in str(sl.fit_lines(x, y, ci=70))


def test_legend_and_labels_state_confidence_level(ax):
    x, y = make_sample()
    options = {"methods": "y_on_x", "prediction": True, "annot": ["slope", "intercept"]}
    ax.threelines(x, y, ci=80, **options, **CLASSICAL)
    assert get_texts(find_legends(ax.figure)[0]) == ["y on x", "80% confidence", "80% prediction"]
    label_text, fit, t = (
        " ".join(" ".join(get_texts(ax)).split()),
        stats.linregress(x, y),
        stats.t.ppf(0.9, 38),
    )
    for value, se in (fit.slope, fit.stderr), (fit.intercept, fit.intercept_stderr):
        low, high = value - t * se, value + t * se
        assert f"= {value:.2f} (80% CI {low:#.3g} to {high:#.3g})".replace("-", "−") in label_text


def test_caption_states_confidence_level(ax):
    caption = ax.threelines(
        *make_sample(), methods="y_on_x", ci=80, prediction=True, ellipse=50
    ).caption()
    assert "Paler bands are 80% prediction intervals." in caption
    assert "The ellipse holds 50% of new points" in caption


def test_differenceplot_bands_use_confidence_level(ax):
    x, y = make_sample(15)
    sl.differenceplot(x=x, y=y, ci=80, ax=ax)
    agreement = sl.agreement(x, y, ci=80)
    band_y_values = [band.get_paths()[0].vertices[:, 1] for band in ax.findobj(PolyCollection)]
    expected = [agreement.limits_ci[0], agreement.bias_ci, agreement.limits_ci[1]]
    assert sorted((min(y_values), max(y_values)) for y_values in band_y_values) == [
        approx(pair) for pair in expected
    ]
    assert "The bands are 80% confidence intervals." in sl.get_caption(ax)
