"""Points that are drawn twice count once, but replicates are kept."""

import numpy as np
import pandas as pd
import pytest
from extraction.support import LENGTH, get_bill_columns
from helpers import X, Y, assert_fits_match, make_sample

import seaborn_lines as sl


def test_skipped_labelled_series_are_reported(ax):
    x, y = np.repeat(X, 4), make_sample(20)[1]
    ax.scatter(x, y, label="old")
    ax.scatter(x, y, label="new")
    ax.scatter(X, y.reshape(5, 4).mean(axis=1), label="by dose", marker="s")
    report = str(ax.threelines())
    assert (
        "'old', because it repeats" in report and "'by dose', because it shows the means" in report
    )


@pytest.mark.parametrize("decimals", [1, 12])
def test_highlights_in_large_sample_count_once(ax, decimals):
    x, y = np.round(make_sample(60_000), decimals)
    ax.scatter(x[:40_000], y[:40_000], label="a")
    ax.scatter(x[40_000:], y[40_000:], label="b")
    assert [fit.n for fit in ax.threelines().fits] == [40_000, 20_000]
    ax.scatter(x[:50], y[:50], s=200, facecolors="none", edgecolors="r")
    assert [fit.n for fit in ax.threelines().fits] == [40_000, 20_000]


def test_circled_points_count_once(ax):
    x, y = make_sample()
    ax.scatter(x, y, color="k")
    ax.scatter(x[:5], y[:5], s=150, facecolors="none", edgecolors="k")
    assert ax.threelines().fit.n == 40
    ax.scatter(x[:5], y[:5], label="flagged")
    assert ax.threelines(pool=True).fit.n == 40
    assert ax.threelines(points="flagged").fit.n == 5


def test_single_group_over_grey_background_is_ambiguous(ax, penguins):
    table = penguins.round({LENGTH: 0})  # so that many points coincide
    gentoo = table.query("species == 'Gentoo'")
    ax.scatter(*get_bill_columns(table), c="lightgrey")
    ax.scatter(*get_bill_columns(gentoo), label="Gentoo")
    with pytest.raises(sl.LinesError, match="grey background"):
        ax.threelines()
    assert_fits_match(ax.threelines(points="Gentoo").fits, gentoo, "species")
    assert_fits_match(ax.threelines(pool=True).fits, table, None)


def test_partial_duplicate_with_same_appearance_is_a_replicate(ax):
    ax.plot(X, Y, "ko")
    ax.plot(X[:2], Y[:2], "ko")
    assert ax.threelines().fit.n == 7


def test_overlapping_discrete_groups_remain_separate(ax):
    x, y = np.random.default_rng(0).integers(1, 4, (2, 200))
    table = pd.DataFrame({"x": x, "y": x + y, "g": np.arange(200) < 20})
    for name, subset in table.groupby("g"):
        ax.scatter(subset["x"], subset["y"], label=str(name))
    assert_fits_match(ax.threelines().fits, table, "g", "x", "y")
