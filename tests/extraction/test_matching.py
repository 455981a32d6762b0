"""Matching explicit x and y to the groups that are already plotted."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from extraction.support import (
    draw_species_in_two_calls,
    get_bill_columns,
)
from helpers import (
    BILL_COLUMNS,
    X,
    Y,
    assert_fits_match,
    get_rgb,
    make_sample,
)

import seaborn_lines as sl


def test_explicit_x_and_y_keep_plotted_groups(penguins):
    grid = sns.relplot(penguins, **BILL_COLUMNS, hue="species", col="sex")
    fits = sl.threelines(grid, *BILL_COLUMNS.values(), weights="body_mass_g").fits
    subset = penguins.query("species == 'Gentoo' and sex == 'male'")
    expected = np.polyfit(*get_bill_columns(subset), 1, w=subset["body_mass_g"] ** 0.5)[0]
    assert len(fits) == 6 and fits[:3]["Gentoo"]["y_on_x"].slope == pytest.approx(expected)
    assert sl.threelines(grid, weights="body_mass_g").fits[:3]["Gentoo"].lines[0].slope == (
        pytest.approx(expected)
    )
    draw_species_in_two_calls(penguins, ax := plt.figure().gca())
    assert_fits_match(ax.threelines(*get_bill_columns(penguins[::-1])).fits, penguins, "species")
    assert_fits_match(ax.threelines(*get_bill_columns(penguins), pool=True).fits, penguins, None)
    grid = sns.FacetGrid(penguins, hue="species").map(sns.kdeplot, *BILL_COLUMNS.values(), levels=2)
    assert_fits_match(sl.threelines(grid, *BILL_COLUMNS.values()).fits, penguins, "species")


def test_point_shared_by_two_groups_counts_in_both(ax):
    ax.scatter(X, Y, label="a")
    ax.scatter(X, 4 - Y, label="b")
    assert [fit.n for fit in ax.threelines([*X, *X], [*Y, *4 - Y]).fits] == [5, 5]


def test_partially_matching_data_does_not_inherit_plotted_groups(ax):
    x, y = make_sample()
    ax.scatter(x[:20], y[:20], label="a")
    ax.scatter(x[20:], y[20:], label="b")
    other_y = np.where(np.arange(40) % 2, y, y + 1)
    fit = ax.threelines(x, other_y).fit
    assert (fit.n, fit.group) == (40, None)
    assert fit["y_on_x"].slope == pytest.approx(np.polyfit(x, other_y, 1)[0])


def test_hue_level_spanning_several_colors_inherits_none(ax):
    x, y = make_sample()
    ax.scatter(x[:20], y[:20], color="r")
    ax.scatter(x[20:], y[20:], color="b")
    hue = ["p"] * 14 + ["q"] * 6 + ["p"] * 6 + ["q"] * 14
    lines = ax.threelines(x, y, hue=hue, methods="y_on_x").lines
    assert not {get_rgb(line) for line in lines} & {(1, 0, 0), (0, 0, 1)}
