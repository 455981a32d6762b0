"""Naming groups from artist labels, legends and colorbars."""

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from extraction.support import (
    DEPTH,
    LENGTH,
    get_bill_columns,
    make_grouped_table,
)
from helpers import (
    BILL_COLUMNS,
    assert_fits_match,
    find_legends,
    get_texts,
)
from matplotlib.patches import Patch

import seaborn_lines as sl


def test_groups_fitted_in_a_loop_are_all_named(ax):
    for name, subset in make_grouped_table(["first", "second"], 20).groupby("g"):
        ax.scatter(subset["x"], subset["y"], label=name)
        ax.threelines(subset["x"], subset["y"], annot=True)
        if name == "first":  # a single group's label is not displayed automatically
            assert get_texts(ax)[0].startswith("R²") and "first" not in get_texts(ax.get_legend())
    assert [fit.group for fit in sl.get_fits(ax)] == ["first", "second"]
    assert [text.split(":")[0] for text in get_texts(ax)] == ["first", "second"]
    assert get_texts(find_legends(ax.figure)[0])[:2] == ["first", "second"]


def test_legend_names_groups_on_other_axes_only_within_a_grid(penguins):
    _, (left, right) = plt.subplots(1, 2)
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="island", legend=False, ax=left)
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="species", ax=right)
    assert [fit.group for fit in left.threelines().fits] == [None] * 3
    grid = sns.relplot(
        penguins, **BILL_COLUMNS, hue="species", col="species", facet_kws={"legend_out": False}
    )
    fits = sl.threelines(grid).fits
    assert_fits_match(fits, penguins, "species")
    assert {fit._variable_names for fit in fits} == {(LENGTH, DEPTH)}


def test_groups_are_named_after_legend_removal(penguins):
    table = penguins.replace({"Gentoo": "_ctrl"})
    ax = sns.scatterplot(table, **BILL_COLUMNS, hue="species")
    ax.get_legend().remove()
    assert_fits_match(ax.threelines().fits, table, "species")


def test_color_codes_are_named_by_legend_elements(ax, penguins):
    penguins = penguins.dropna()
    points = ax.scatter(*get_bill_columns(penguins), c=pd.factorize(penguins["species"])[0])
    ax.legend(*points.legend_elements())
    assert [fit.group for fit in ax.threelines().fits] == ["0", "1", "2"]


def test_groups_are_named_by_marker_colorbar_or_combined_legend(penguins):
    table = penguins.dropna().astype({"species": "category"})
    ax = sns.scatterplot(table, **BILL_COLUMNS, style="species", color="k")
    assert_fits_match(ax.threelines().fits, table, "species")
    assert_fits_match(
        table.plot.scatter(**BILL_COLUMNS, c="species").threelines().fits, table, "species"
    )
    ax, colors, markers = (
        plt.figure().gca(),
        {"Adelie": "r", "Gentoo": "b"},
        {"male": "o", "female": "^"},
    )
    table = table[table["species"].isin(colors)]
    for (species, sex), subset in table.groupby(["species", "sex"], observed=True):
        ax.scatter(*get_bill_columns(subset), c=colors[species], marker=markers[sex])
    handles = [Patch(color=color, label=name) for name, color in colors.items()]
    ax.legend(
        handles=handles
        + [plt.Line2D([], [], c="k", marker=marker, label=sex) for sex, marker in markers.items()]
    )
    combined_names = table["species"].astype(str) + ", " + table["sex"]
    assert_fits_match(ax.threelines().fits, table, combined_names)
