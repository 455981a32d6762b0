"""A caption lists the properties common to all panels, then those of each panel."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import BILL_COLUMNS
from scipy import stats

import seaborn_lines as sl

SHARED_LEGEND = {"legend": "outside lower center"}


def make_sample(count, r=0.8, y_scale=1.0):
    """Return positive x and y with correlation exactly `r` and spread ratio `y_scale`."""
    x = stats.zscore(np.arange(count))
    noise = np.resize([1.0, -1.0, -1.0, 1.0], count)
    noise = stats.zscore(noise - np.polyval(np.polyfit(x, noise, 1), x))
    return {"x": x + 10, "y": y_scale * (r * x + np.sqrt(1 - r**2) * noise + 10)}


def make_panels(names):
    figure, axes = plt.subplot_mosaic(names, figsize=(4 * len(names), 4))
    return figure, axes


def test_panel_differences_follow_line_descriptions_in_order():
    figure, axes = make_panels("abc")
    sl.threelineplot(
        **make_sample(30), methods="y_on_x", log_scale=True, ax=axes["c"], **SHARED_LEGEND
    )
    sl.threelineplot(**make_sample(20, y_scale=100), ax=axes["a"], **SHARED_LEGEND)
    sl.threelineplot(**make_sample(25), ax=axes["b"], **SHARED_LEGEND)
    assert sl.get_caption(figure) == (
        "Dashed green lines, least-squares regression of y on x; dotted blue lines, least-squares "
        "regression of x on y; solid red lines, orthogonal regression. "
        "Panel a: orthogonal line standardized; n = 20. Panel b: n = 25. "
        "Panel c: fit to the logarithms of both variables; n = 30."
    )


def test_property_common_to_all_panels_is_stated_once():
    figure, axes = make_panels("ab")
    for ax in axes.values():
        sample = make_sample(20, y_scale=100)
        sl.threelineplot(**sample, methods="orthogonal", standardize=True, log_scale=True, ax=ax)
    assert sl.get_caption(figure) == (
        "Solid red lines, orthogonal regression of the standardized variables. "
        "The fit is to the logarithms of both variables. n = 20 for each."
    )


def test_coincident_line_is_stated_for_its_panel():
    figure, axes = make_panels("ab")
    sl.threelineplot(**make_sample(20), ax=axes["a"], **SHARED_LEGEND)
    sl.threelineplot(
        **make_sample(20, y_scale=100), standardize=False, ax=axes["b"], **SHARED_LEGEND
    )
    caption = sl.get_caption(figure)
    assert caption.endswith("n = 20 for each. Panel b: orthogonal line nearly equals x on y.")


@pytest.mark.parametrize(("ci", "suffix"), [(None, "."), (95, ", and have no band.")])
def test_faint_lines_are_explained_once(ci, suffix):
    figure, axes = make_panels("abc")
    for ax, r in zip(axes.values(), (0.05, 0.8, -0.05), strict=True):
        sl.threelineplot(**make_sample(20, r, y_scale=100), ci=ci, ax=ax, **SHARED_LEGEND)
    caption = sl.get_caption(figure)
    assert f"unknown direction (the data do not determine it){suffix}" in caption
    assert caption.lower().count("faint") == 1 and "Panel" not in caption


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "line is faint, because"),
        ({"ci": 95}, "line is faint and has no band, because"),
        ({"ci": 95, "line_kws": {"alpha": 1}}, "line has no band, because"),
    ],
)
def test_single_panel_caption_describes_line_of_unknown_direction(ax, options, expected):
    caption = ax.threelines(**make_sample(20, 0.05, y_scale=100), **options).caption()
    assert f"{expected} the sign of its slope is unknown." in caption


def test_reason_for_a_missing_band_omits_advice():
    figure, axes = make_panels("ab")
    options = {"methods": "passing_bablok", "ci": 95}
    x = np.arange(60.0)
    sl.threelineplot(x=x, y=x + np.random.default_rng(0).normal(size=60), ax=axes["a"], **options)
    with pytest.warns(sl.LinesWarning, match="use deming"):
        sl.threelineplot(x=x, y=x + (x == 3), ax=axes["b"], **options)
    assert sl.get_caption(figure).endswith(
        "Panel b: the Passing-Bablok line has no band, because too many pairs of points have the "
        "same slope."
    )


def test_labels_that_replace_a_legend_need_only_the_hue_variable(penguins):
    figure, axes = make_panels("ab")
    for ax, hue in zip(axes.values(), ("species", "sex"), strict=True):
        options = {"hue": hue, "methods": "y_on_x", "annot": "r"}
        sl.threelineplot(penguins.dropna(), **BILL_COLUMNS, ax=ax, **options, **SHARED_LEGEND)
    caption = sl.get_caption(figure)
    assert "Panel a: colours show species; n = 146 for Adelie" in caption
    assert "Panel b: colours show sex;" in caption and "blue" not in caption


def test_reused_colors_are_listed_for_each_panel(penguins):
    figure, axes = make_panels("ab")
    for ax, hue in zip(axes.values(), ("species", "sex"), strict=True):
        sl.threelineplot(
            penguins.dropna(), **BILL_COLUMNS, hue=hue, methods="y_on_x", legend=False, ax=ax
        )
    caption = sl.get_caption(figure)
    assert "Panel a: Adelie in blue, Gentoo in orange and Chinstrap in green;" in caption
    assert "Panel b: male in blue and female in orange;" in caption


def test_exclusion_mark_is_stated_for_its_panel():
    figure, axes = make_panels("ab")
    sl.threelineplot(**make_sample(20), methods="y_on_x", ax=axes["a"])
    sl.threelineplot(**make_sample(20), methods="y_on_x", exclude=np.arange(20) < 2, ax=axes["b"])
    assert sl.get_caption(figure).endswith(
        "Panel b: hollow points were excluded from the fit; n = 18 (2 more excluded)."
    )


def test_caption_without_lines_describes_only_the_statistics(ax):
    sns.regplot(**make_sample(20), ci=None, ax=ax)
    overlay = ax.threelines(methods=[], annot=["r", "p"], log_scale=(True, False))
    assert overlay.caption() == (
        "The statistics are of the logarithms of x. "
        "The p value is from Pearson's two-sided test. n = 20."
    )
