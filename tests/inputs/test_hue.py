"""Grouping by hue: level order, palette colours and pooling."""

import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
import seaborn as sns
from helpers import BILL_COLUMNS, X, Y, assert_fits_match, get_rgb, make_sample

import seaborn_lines as sl

CODES = np.arange(60) % 3
MASS_COLUMNS = {"x": "flipper_length_mm", "y": "body_mass_g"}


@pytest.mark.parametrize(
    "hue, options",
    [
        (np.array(["b", "c", "a"])[CODES], {}),
        (np.array(["b", "c", "a"])[CODES], {"hue_order": ["a", "b"], "palette": "viridis"}),
        (pd.Categorical.from_codes(CODES + 1, list("zyxw")), {}),
        (np.array([7, 1, 2])[CODES], {}),
        (np.array([7, 1, 2])[CODES], {"palette": "Set2"}),
        (np.array([0.7, 0.1, 0.2])[CODES], {"palette": "flare"}),
        (CODES == 0, {}),
        (CODES % 2, {}),
        (np.arange(60).astype(str)[np.arange(60) % 12], {}),
        (np.array([7, 1, 2], object)[CODES], {}),
        (pd.Series(np.array([7, 1, 2])[CODES], dtype="Int64"), {}),
        (pd.Series(CODES == 0, dtype="boolean"), {}),
        (pd.Series(CODES == 0, dtype=object), {}),
        (pd.Series(np.array(["b", "c", "a"])[CODES], dtype="string"), {}),
        (pd.Categorical(np.array([7, 1, 2])[CODES]), {}),
        (pd.Series(pd.to_datetime(["2021-05-01", "2020-01-01", "2022-01-01"])[CODES]), {}),
        (pd.cut(np.arange(60)[::-1], 3), {}),
        (CODES, {"palette": ["r", "g", "b"]}),
    ],
)
def test_hue_order_and_colors_match_seaborn(hue, options, ax):
    x, y = make_sample(60)
    legend = sns.scatterplot(x=x, y=y, hue=hue, legend="full", ax=ax, **options).get_legend()
    expected_colors = {
        text.get_text(): get_rgb(handle)
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
        if text.get_text() in set(map(str, hue))
    }
    overlay = plt.figure().subplots().threelines(x, y, hue=hue, methods="y_on_x", **options)
    assert [str(fit.group) for fit in overlay.fits] == list(expected_colors)
    np.testing.assert_allclose(
        [get_rgb(line) for line in overlay.lines], list(expected_colors.values())
    )


def test_polars_enum_order_is_preserved(penguins):
    order = ["Gentoo", "Chinstrap", "Adelie"]
    table = pl.DataFrame(penguins[["species", *BILL_COLUMNS.values()]].to_dict("list")).cast(
        {"species": pl.Enum(order)}
    )
    fits = sl.get_fits(sl.threelineplot(table, **BILL_COLUMNS, hue="species"))
    assert [fit.group for fit in fits] == order
    assert_fits_match(fits, penguins, "species")


def test_weights_are_split_by_hue(penguins):
    fits = sl.get_fits(sl.threelineplot(penguins, **BILL_COLUMNS, hue="sex", weights="body_mass_g"))
    assert sorted(fit.group for fit in fits) == sorted(penguins["sex"].dropna().unique())
    for fit in fits:
        group_rows = penguins[penguins["sex"] == fit.group]
        expected = np.polyfit(
            *(group_rows[name] for name in BILL_COLUMNS.values()),
            1,
            w=group_rows["body_mass_g"] ** 0.5,
        )
        assert fit["y_on_x"].slope == pytest.approx(expected[0])


def test_single_point_group_is_skipped_with_warning(ax):
    with pytest.warns(sl.LinesWarning, match="group 'single'.*No lines"):
        overlay = ax.threelines(*make_sample(6), hue=["a"] * 5 + ["single"])
    assert overlay.fit.group == "a" and len(ax.collections) == 2


def test_pool_colors_points_by_hue_and_fits_once(penguins):
    ax = sl.threelineplot(penguins, **BILL_COLUMNS, hue="species", pool=True)
    assert_fits_match(sl.get_fits(ax), penguins, None)
    assert len({tuple(points.get_facecolor()[0]) for points in ax.collections}) == 3


def test_palette_without_groups_warns(ax, penguins):
    with pytest.warns(sl.LinesWarning, match="Ignoring palette"):
        sl.threelineplot(x=X, y=Y, palette="dark", ax=ax)
    with pytest.warns(sl.LinesWarning, match="Ignoring palette"):
        sl.threelines(sns.relplot(penguins, **MASS_COLUMNS, col="sex"), palette="dark")
    with pytest.warns(sl.LinesWarning, match="Ignoring palette"):
        sns.FacetGrid(penguins).map(sl.threelineplot, *MASS_COLUMNS.values(), palette="dark")


def test_palette_with_groups_or_from_grid_does_not_warn(ax, penguins):
    with warnings.catch_warnings(action="error", category=sl.LinesWarning):
        sns.scatterplot(penguins, **MASS_COLUMNS, hue="species", ax=ax).threelines(palette="dark")
        grid = sns.relplot(penguins, **MASS_COLUMNS, hue="species", col="species")
        sl.threelines(grid, palette="dark")
        grid = sns.PairGrid(penguins, vars=list(MASS_COLUMNS.values()), palette="dark")
        grid.map_lower(sl.threelineplot)
        sns.JointGrid(penguins, **MASS_COLUMNS, palette="dark").plot_joint(sl.threelineplot)
