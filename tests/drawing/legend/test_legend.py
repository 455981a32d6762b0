"""The legend of one Axes: entries, placement and interaction with user legends."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    DEFAULT_ROWS,
    FAINT_ROW,
    MASS_COLUMNS,
    X,
    Y,
    assert_nothing_overlaps,
    find_legends,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl

CORNERS = ["upper left", "upper right", "lower left", "lower right"]


def get_legend_texts(ax):
    return sorted(map(get_texts, find_legends(ax.figure)))


def test_axes_legend_accumulates_entries_across_calls(ax):
    ax.threelines(X, Y)
    ax.threelines(X, Y)
    overlay = ax.threelines(X, Y, methods="theil_sen")
    assert (
        get_legend_texts(ax)
        == [[*DEFAULT_ROWS, "Theil-Sen", FAINT_ROW]]
        == [get_texts(ax.get_legend())]
    )
    overlay.remove()
    assert get_legend_texts(ax) == [[*DEFAULT_ROWS, FAINT_ROW]]


def test_later_legend_call_includes_package_entries(ax):
    ax.scatter(X, Y, label="data")
    ax.threelines()
    ax.legend()
    assert get_legend_texts(ax) == [["data", *DEFAULT_ROWS, FAINT_ROW]]


def test_later_legend_with_handles_replaces_package_legend(ax):
    points = ax.scatter(X, Y)
    ax.threelines()
    ax.legend([points], ["data"])
    assert get_legend_texts(ax) == [["data"]]
    ax.legend([], [])
    assert get_legend_texts(ax) == [[]]


def test_user_legend_is_preserved(ax):
    ax.scatter(X, Y, label="data")
    user_legend = ax.legend(title="mine")
    ax.threelines()
    assert ax.get_legend() is user_legend and get_legend_texts(ax) == [
        ["data"],
        [*DEFAULT_ROWS, FAINT_ROW],
    ]
    ax.legend()
    assert get_legend_texts(ax) == [["data", *DEFAULT_ROWS, FAINT_ROW]]


def test_positional_legend_labels_skip_bands(ax):
    ax.scatter(X, Y)
    line = ax.threelines(ci=90, methods="y_on_x").lines[0]
    assert get_rgb(ax.legend(["data", "fit"]).legend_handles[1]) == get_rgb(line)


def test_later_legend_lists_each_method_once(penguins):
    ax = sl.threelineplot(penguins, **BILL_COLUMNS, hue="sex", standardize=True)
    ax.legend()
    assert get_legend_texts(ax) == [
        ["male", "female", *DEFAULT_ROWS[:2], "orthogonal (standardized)"]
    ]


def test_renamed_groups_are_not_listed_again(penguins):
    ax = sns.scatterplot(penguins, **BILL_COLUMNS, hue="sex")
    ax.threelines()
    ax.legend(ax.get_legend_handles_labels()[0], ["M", "F"])
    assert get_legend_texts(ax) == [["M", "F"], DEFAULT_ROWS]


def test_twin_axes_share_legend(ax):
    for twin, k in ((ax, 1), (ax.twinx(), 2)):
        twin.threelines(X, Y + k)
    assert get_legend_texts(ax) == [[*DEFAULT_ROWS, FAINT_ROW]]


@pytest.mark.parametrize("kind", ["subplot", "add_axes", "laid over"])
def test_twin_axes_are_separate_groups(kind):
    figure = plt.figure()
    ax = figure.subplots() if kind == "subplot" else figure.add_axes((0.1, 0.1, 0.8, 0.8))
    first = ax.threelines(*make_sample(), annot=True)
    single_axes_pixels = render_pixels(figure)
    twin = figure.add_axes(ax.get_position(), frameon=False) if kind == "laid over" else ax.twinx()
    second = twin.threelines(*make_sample(seed=1), annot=True)
    assert_nothing_overlaps(figure)
    [first_color], [second_color] = (
        {get_rgb(line) for line in overlay.lines} for overlay in (first, second)
    )
    assert (
        first_color != second_color
        and get_rgb(ax.texts[0]) == first_color
        and get_rgb(twin.texts[0]) != first_color
    )
    second.remove()
    twin.remove()
    assert len({get_rgb(line) for line in first.lines}) == 3
    assert kind != "laid over" or (render_pixels(figure) == single_axes_pixels).all()


def test_twin_axes_lines_use_scatter_colors(ax):
    for twin, color in (ax, "C0"), (ax.twinx(), "C1"):
        twin.scatter(X, Y, color=color)
    assert len({get_rgb(line) for line in sl.threelines(ax.figure, methods="y_on_x").lines}) == 2


def test_method_variants_have_distinct_names_and_linestyles(ax):
    lines = [ax.threelines(X, Y, methods="deming", xerr=1, yerr=k).lines[0] for k in (1, 5)]
    assert get_legend_texts(ax) == [["Deming, error ratio 1", "Deming, error ratio 5", FAINT_ROW]]
    assert lines[0].get_linestyle() != lines[1].get_linestyle()


def test_tight_bbox_includes_outside_legend(penguins):
    ax = sns.scatterplot(penguins, **BILL_COLUMNS, hue="sex")
    ax.threelines(legend=(1.02, 0))
    legend = next(legend for legend in find_legends(ax.figure) if get_texts(legend) == DEFAULT_ROWS)
    assert (
        ax.bbox.x1
        < legend.get_window_extent().x0
        < legend.get_window_extent().x1
        <= ax.get_tightbbox().x1
    )


def test_legend_can_be_disabled_or_removed(ax):
    ax.threelines(X, Y, legend=False)
    assert not get_legend_texts(ax)
    ax.threelines(X, Y)
    ax.get_legend().remove()
    assert not get_legend_texts(ax)


@pytest.mark.parametrize(
    "move_legend",
    [
        lambda ax: ax.threelines(legend="upper right"),
        lambda ax: sns.move_legend(ax, "upper right"),
        lambda ax: ax.get_legend().set_loc("upper right"),
    ],
)
def test_legend_location_can_be_changed(ax, move_legend):
    ax.threelines(X, Y)
    move_legend(ax)
    (legend,) = find_legends(ax.figure)
    assert (ax.transAxes.inverted().transform(legend.get_window_extent().p1) > 0.95).all()


@pytest.mark.parametrize("corner", [*CORNERS, "best"])
@pytest.mark.parametrize("label_loc", [None, "upper left"])
def test_labels_avoid_relocated_legend(penguins, corner, label_loc):
    ax = sns.scatterplot(penguins, **BILL_COLUMNS, hue="species")
    ax.text(0.02, 0.5, "A", transform=ax.transAxes)
    ax.threelines(annot=["r2", "n"], annot_kws={"loc": label_loc})
    ax.threelines(annot=True, pool=True)
    sns.move_legend(ax, corner)
    assert_nothing_overlaps(ax.figure)


@pytest.mark.parametrize("sign", [1, -1])
def test_labels_and_legend_avoid_points(ax, sign):
    x, y = make_sample(300, noise=0.5)
    ax.threelines(x, sign * y, annot=["equation", "r2"])
    points = ax.transData.transform(np.c_[x, sign * y])
    assert not any(
        a.get_window_extent().count_contains(points) for a in (*find_legends(ax.figure), *ax.texts)
    )


def test_labels_do_not_overlap_and_warn_when_axes_is_too_small(penguins):
    ax = plt.figure(figsize=(5.5, 4.5)).subplots()
    sl.threelineplot(penguins, **BILL_COLUMNS, hue="species", annot=["equation", "r2"], ax=ax)
    assert_nothing_overlaps(ax.figure)
    ax.figure.set_size_inches(1, 1)
    with pytest.warns(sl.LinesWarning, match="do not fit"):
        render_pixels(ax.figure)


def test_legend_and_caption_report_coincident_orthogonal_line(penguins):
    grid = sns.relplot(penguins, **MASS_COLUMNS, col="sex")
    overlay = sl.threelines(grid, standardize=False)
    assert " ".join(get_texts(find_legends(grid.figure)[0])[2].split()) == "orthogonal ≈ x on y"
    assert all("nearly equals x on y" in str(text) for text in (overlay, overlay.caption()))


def test_legend_omits_coincidence_when_all_lines_coincide(ax):
    x, y = make_sample(noise=0.05)
    ax.threelines(x, 100 * y, standardize=False)
    assert get_texts(ax.get_legend()) == DEFAULT_ROWS


def test_panel_legend_lists_only_groups_of_that_panel(penguins):
    figure, axes = plt.subplots(1, 3, figsize=(12, 4))
    axes[0].scatter(*make_sample())
    for ax, column in zip(axes[1:], ("sex", "island"), strict=True):
        for name, rows in penguins.groupby(column):
            ax.scatter(*(rows[v] for v in BILL_COLUMNS.values()), label=name)
    sl.threelines(figure, methods=["y_on_x", "x_on_y"])
    ungrouped_legend, sex_legend, island_legend = (ax.get_legend() for ax in axes)
    [shared_legend] = figure.legends
    assert get_texts(shared_legend) == DEFAULT_ROWS[:2] and get_rgb(
        shared_legend.legend_handles[0]
    ) == (0, 0, 0)
    assert ungrouped_legend is None and get_texts(sex_legend) == ["female", "male"]
    assert get_texts(island_legend) == ["Biscoe", "Dream", "Torgersen"]


def test_hue_legend_has_title_and_frame(penguins):
    legend = sl.threelineplot(penguins, **BILL_COLUMNS, hue="sex").get_legend()
    render_pixels(legend.figure)
    assert legend.get_title().get_text() == "sex" and legend.get_frame_on()
    with mpl.rc_context({"legend.frameon": False}):
        ax = sl.threelineplot(x=X, y=Y, hue=list("aaabb"), ax=plt.figure().gca())
    assert not (ax.get_legend().get_title().get_text() or ax.get_legend().get_frame_on())


def test_latest_explicit_location_positions_the_legend(ax):
    for method, location in ("y_on_x", "upper left"), ("x_on_y", "lower right"), ("bisector", True):
        ax.threelines(*make_sample(), methods=method, legend=location)
    [legend] = find_legends(ax.figure)
    box = legend.get_window_extent().transformed(ax.transAxes.inverted())
    assert box.x0 > 0.5 and box.y1 < 0.5
