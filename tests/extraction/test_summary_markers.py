"""Distinguishing summary markers, such as group means, from small groups of data."""

import seaborn as sns
from helpers import BILL_COLUMNS, X, Y, assert_fits_match, make_sample


def test_group_mean_marker_is_ignored(ax, penguins):
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="species")
    ax.scatter(38.8, 18.35, s=200, color="C0")
    assert_fits_match(ax.threelines().fits, penguins, "species")


def test_distant_cluster_and_label_containing_bin_are_fitted(ax):
    ax.scatter(*make_sample(60))
    ax.scatter(X + 200, Y)
    assert [fit.n for fit in ax.threelines().fits] == [60, 5]
    ax.collections[1].set_label("Binghamton")
    assert ax.threelines().fits["Binghamton"].n == 5
