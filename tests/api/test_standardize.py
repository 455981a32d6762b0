"""A plot standardizes the orthogonal line if the SDs of x and y differ more than threefold."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import get_texts, make_sample

import seaborn_lines as sl

XY = {"x": "x", "y": "y"}


def make_table_with_sd_ratio(ratio, seed=0):
    """Return a table in which the standard deviation of y is `ratio` times that of x."""
    x, y = make_sample(seed=seed)
    return pd.DataFrame({"x": x, "y": 100 + (y - y.mean()) / y.std() * x.std() * ratio})


def get_standardized_flags(target):
    return {fit["orthogonal"].standardized for fit in sl.get_fits(target)}


@pytest.mark.parametrize("ratio", [1 / 3.01, 1 / 2.99, 1, 3, 3.01, 500])
def test_orthogonal_line_is_standardized_above_sd_ratio_of_three(ax, ratio):
    table, expected = make_table_with_sd_ratio(ratio), max(ratio, 1 / ratio) > 3
    overlay = ax.threelines(**XY, data=table, annot="equation")
    major_axis = np.linalg.eigh(table.cov())[1][:, 1]
    assert overlay.fit["orthogonal"].slope == pytest.approx(
        ratio if expected else major_axis[1] / major_axis[0]
    )
    outputs = get_texts(ax.get_legend())[2], get_texts(ax)[2], overlay.caption(), str(overlay)
    for text in *outputs, overlay.fit.summary()["Line"][2]:
        assert ("standardized" in text) == expected
    assert overlay.fit.to_frame().iloc[:, -1].tolist() == [False, False, expected]


@pytest.mark.parametrize("hue", [None, ["a", "b"] * 20])
def test_fit_lines_does_not_standardize_and_notes_that_plot_would(hue):
    fits = sl.fit_lines(make_table_with_sd_ratio(10), **XY, hue=hue)
    assert not fits.to_frame()["standardized"].any()
    assert str(fits).count("a plot would standardize") == 1
    for ratio, options in (10, {"standardize": False}), (10, {"methods": "y_on_x"}), (2, {}):
        assert "a plot would" not in str(
            sl.fit_lines(make_table_with_sd_ratio(ratio), **XY, hue=hue, **options)
        )


@pytest.mark.parametrize(
    "options",
    [{"standardize": False}, {"methods": ["orthogonal", "geometric_mean"]}, {"log_scale": True}],
)
def test_options_disable_automatic_standardization(options):
    assert get_standardized_flags(
        sl.threelineplot(make_table_with_sd_ratio(10), **XY, **options)
    ) == {False}


def test_sd_ratio_uses_within_group_sd_of_fitted_rows():
    separated_groups = pd.concat(
        [make_table_with_sd_ratio(1), make_table_with_sd_ratio(1, 1) + np.array([0, 500])],
        ignore_index=True,
    )
    is_second_group = separated_groups.index >= 40
    for options, expected in (
        ({}, True),
        ({"hue": is_second_group}, False),
        ({"exclude": is_second_group}, False),
    ):
        ax = sl.threelineplot(separated_groups, **XY, **options, ax=plt.figure().gca())
        assert get_standardized_flags(ax) == {expected}


@pytest.mark.parametrize("group_ratios, expected", [((1, 6), False), ((4, 1), True)])
def test_pooled_sd_ratio_weights_groups_by_row_count(ax, group_ratios, expected):
    """The groups have 400 and 40 rows. An unweighted pooled SD gives the opposite result."""
    large_group, small_group = map(make_table_with_sd_ratio, group_ratios)
    table = pd.concat(
        [large_group.assign(g="large")] * 10 + [small_group.assign(g="small")], ignore_index=True
    )
    deviations = table[["x", "y"]] - table.groupby("g").transform("mean")
    assert (deviations["y"].std() / deviations["x"].std() > 3) == expected
    assert get_standardized_flags(sl.threelineplot(table, **XY, hue="g", ax=ax)) == {expected}


@pytest.mark.parametrize("first_ratio", [1, 10])
def test_later_call_reuses_standardization_of_axes(ax, first_ratio):
    for ratio in first_ratio, 11 - first_ratio:
        sl.threelineplot(make_table_with_sd_ratio(ratio), **XY, ax=ax)
    assert get_standardized_flags(ax) == {first_ratio == 10}


@pytest.mark.parametrize(
    "draw",
    [
        lambda table: sl.threelines(grid := sns.relplot(table, **XY, col="c", hue="g")) and grid,
        lambda table: sns.relplot(table, **XY, col="c").map(sl.threelineplot),
        lambda table: sns.FacetGrid(table, col="c", hue="g").map(sl.threelineplot, "x", "y"),
        lambda table: sns.FacetGrid(table, col="c").map_dataframe(sl.threelineplot, **XY, hue="g"),
    ],
)
@pytest.mark.parametrize("last_panel_ratios, expected", [((10, 10), True), ((4, 1), False)])
def test_facets_share_standardization(draw, last_panel_ratios, expected):
    """Only the last panel can exceed the threshold. SD ratios of 4 and 1 pool to less than 3."""
    ratios = {
        ("p", "a"): 1,
        ("p", "b"): 1,
        ("q", "a"): last_panel_ratios[0],
        ("q", "b"): last_panel_ratios[1],
    }
    group_tables = [
        make_table_with_sd_ratio(ratio).assign(c=c, g=g) for (c, g), ratio in ratios.items()
    ]
    assert get_standardized_flags(draw(pd.concat(group_tables, ignore_index=True))) == {expected}


def test_pair_grid_panels_share_standardization():
    table = make_table_with_sd_ratio(1).assign(z=make_table_with_sd_ratio(10, 1)["y"])
    assert get_standardized_flags(sns.PairGrid(table).map_lower(sl.threelineplot)) == {True}


def test_mapped_function_is_standardized_by_transformed_values():
    def plot_rescaled(x, y, **_):
        sl.threelineplot(x=x, y=y / 10)

    grid = sns.FacetGrid(make_table_with_sd_ratio(10).assign(c=["p", "q"] * 20), col="c").map(
        plot_rescaled, "x", "y"
    )
    assert get_standardized_flags(grid) == {False}


def test_shared_legend_identifies_standardized_panels():
    figure, axes = plt.subplots(1, 3, figsize=(10, 3))
    for ax, ratio in zip(axes, (1, 10, 10), strict=True):
        sl.threelineplot(
            make_table_with_sd_ratio(ratio), **XY, legend="outside lower center", ax=ax
        )
    [legend] = figure.legends
    assert get_texts(legend)[2:] == ["orthogonal (standardized in 2, 3)"]
    assert len({handle.get_linestyle() for handle in legend.legend_handles}) == 3
