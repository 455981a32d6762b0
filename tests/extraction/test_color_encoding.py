"""Inferring groups or a continuous scale from per-point colours."""

import pytest
import seaborn as sns
from helpers import BILL_COLUMNS, assert_fits_match, get_rgb
from matplotlib.colors import to_rgb

import seaborn_lines as sl


def test_groups_keep_hue_order_and_palette(ax, penguins):
    palette = {"Gentoo": "crimson", "Adelie": "navy"}
    sns.scatterplot(
        penguins, **BILL_COLUMNS, hue="species", hue_order=list(palette), palette=palette
    )
    for overlay in (
        ax.threelines(),
        ax.threelines(
            **BILL_COLUMNS,
            data=penguins.query("species != 'Chinstrap'"),
            hue="species",
            hue_order=palette,
        ),
    ):
        assert [fit.group for fit in overlay.fits] == list(palette)
        assert [get_rgb(line) for line in overlay.lines[::3]] == [
            to_rgb(color) for color in palette.values()
        ]


def test_black_points_outside_hue_order_are_skipped_with_warning(ax, penguins):
    sns.scatterplot(
        penguins, **BILL_COLUMNS, hue="species", hue_order=["Gentoo", "Adelie"], alpha=0.5
    )
    with pytest.warns(sl.LinesWarning, match="68 black points"):
        assert_fits_match(ax.threelines().fits, penguins.query("species != 'Chinstrap'"), "species")


def test_colors_define_groups_without_legend(ax, penguins):
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="species", legend=False)
    assert [fit.n for fit in ax.threelines().fits] == [151, 123, 68]


def test_black_and_white_palette_defines_groups(penguins):
    ax = sns.scatterplot(penguins, **BILL_COLUMNS, hue="sex", palette=["k", "w"], edgecolor="k")
    assert_fits_match(ax.threelines().fits, penguins, "sex")


def test_continuous_hue_is_one_group(ax, penguins):
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="body_mass_g")
    assert_fits_match(ax.threelines().fits, penguins, None)
    assert_fits_match(ax.threelines(pool=True).fits, penguins, None)
