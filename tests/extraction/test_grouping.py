"""Merging series into groups, and the errors for ambiguous groupings."""

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from extraction.support import XY_COLUMNS, assert_groups_match, make_grouped_table
from helpers import (
    BILL_COLUMNS,
    X,
    Y,
    assert_fits_match,
    get_rgb,
    make_sample,
)

import seaborn_lines as sl


def test_large_table_sorted_by_style_is_split_by_marker():
    table = make_grouped_table(["a", "b"], 600)
    assert_fits_match(
        sns.scatterplot(table, **XY_COLUMNS, style="g").threelines().fits, table, "g", *XY_COLUMNS
    )


def test_individually_labelled_points_form_one_group(ax):
    x, y = make_sample(12)
    for i in range(12):
        ax.scatter(x[i], y[i], marker="os^D"[i % 4], label=f"model {i}")
    assert ax.threelines().fit.n == 12


def test_per_point_calls_form_one_group(ax):
    for point in zip([*X, 5], [*Y, 7], strict=True):
        ax.plot(*point, "ko")
    assert ax.threelines().fit.n == 6


def test_single_point_subjects_remain_separate_groups(ax):
    table = make_grouped_table(list("abcdefgh"), [1, 1, 1, 3, 1, 1, 3, 1], x_offset=3)
    for name, subset in table.groupby("g"):
        ax.scatter(subset["x"], subset["y"], label=name)
    fits = ax.threelines(common_slope=True, methods="y_on_x").fits
    dx, dy = (table[["x", "y"]] - table.groupby("g").transform("mean")).to_numpy().T
    assert [fit.group for fit in fits] == list("abcdefgh")
    assert fits[0]["y_on_x"].slope == pytest.approx(dx @ dy / (dx @ dx))


@pytest.mark.parametrize("style", [{"marker": "^"}, {"mfc": "none"}, {"mfc": "white"}])
def test_greyscale_series_are_grouped_by_marker(ax, style):
    ax.plot(X, Y, "ko")
    ax.plot(X, -Y, **{"color": "k", "ls": "", "marker": "o", **style})
    ax.legend(["up", "down"])
    assert {fit.group: fit["y_on_x"].slope for fit in ax.threelines().fits} == pytest.approx(
        {"up": 1.2, "down": -1.2}
    )


def test_thousands_of_identically_styled_artists_form_one_group(ax):
    x, y = make_sample(6000)
    for i in range(0, 6000, 2):
        ax.plot(x[i : i + 2], y[i : i + 2], "k.")
    assert ax.threelines().fit["y_on_x"].slope == pytest.approx(np.polyfit(x, y, 1)[0])


def test_pooled_fit_is_added_in_an_unused_color(ax, penguins):
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="species")
    grouped, pooled = ax.threelines(ci=95), ax.threelines(pool=True)
    assert_fits_match(pooled.fits, penguins, None)
    assert not {get_rgb(line) for line in pooled.lines} & {get_rgb(line) for line in grouped.lines}
    assert len(sl.get_fits(ax)) == 4


@pytest.mark.parametrize(
    "draw, message",
    [
        (lambda ax, x, y: ax.scatter(x, y, c=["r"] * 2 + ["0.8"] * 38), "group or highlights"),
        (
            lambda ax, x, y: (ax.scatter(x, y), ax.scatter(X + 9, 5 * Y, s=200)),
            "summary markers",
        ),
        (lambda ax, x, y: (ax.plot(x, y, "."), ax.plot(X + 9, 5 * Y, "o")), "summary markers"),
        (
            lambda ax, x, y: (ax.plot(x, y, "o"), ax.errorbar(X + 9, 5 * Y, 1, fmt="s")),
            "summary markers",
        ),
        (lambda ax, x, y: (ax.scatter(x, y), ax.scatter(X, Y, label="excluded")), "or outliers"),
        (
            lambda ax, x, y: [
                ax.plot(x, y + i, "ko", label=label) for i, label in enumerate(["a", "b", None])
            ],
            "have no label",
        ),
    ],
)
def test_ambiguous_figure_raises_unless_points_is_passed(ax, draw, message):
    draw(ax, *make_sample())
    with pytest.raises(sl.LinesError, match=message):
        ax.threelines()
    assert ax.threelines(points=ax.get_children()[0]).fit.n == 40


def test_wrapped_color_cycle_raises_and_each_suggestion_works(ax):
    x, y = make_sample(120)
    table = pd.DataFrame({"x": x, "y": y, "g": np.arange(120) % 12})
    subsets = [subset for _, subset in table.groupby("g")]
    artists = [ax.scatter(subset["x"], subset["y"]) for subset in subsets]
    with pytest.raises(
        sl.LinesError, match=r"(?s)n = 10, #1f77b4, marker 'o'.*points=.*pool=.*x and y"
    ):
        ax.threelines()
    assert_groups_match(ax.threelines(points=artists).fits, subsets)
    assert_groups_match(ax.threelines(pool=True).fits, [table])
    assert_groups_match(ax.threelines("x", "y", data=table, hue="g").fits, subsets)
    assert_groups_match(ax.threelines("x", "y", data=table).fits, [table])
    ax.legend(artists, "abcdefghijkl")
    assert_groups_match(ax.threelines().fits, subsets)
