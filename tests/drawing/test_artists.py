"""Package artists behave like matplotlib artists, and user changes to them persist."""

import copy
import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    DEFAULT_ROWS,
    X,
    Y,
    find_legends,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)
from matplotlib.colors import to_rgb

import seaborn_lines as sl

approx = pytest.approx


def test_line_labels_name_group_and_method(ax, penguins):
    overlay = ax.threelines(X, Y, legend=False)
    assert get_texts(ax.legend(handles=overlay.lines)) == DEFAULT_ROWS
    ax = plt.figure().gca()
    overlay = ax.threelines(
        **BILL_COLUMNS, data=penguins, hue="sex", methods="y_on_x", legend=False
    )
    assert get_texts(ax.legend(handles=overlay.lines)) == ["male: y on x", "female: y on x"]


def test_package_adds_nothing_to_axes_containers(ax):
    ax.bar(X, Y)
    ax.threelines(X, Y)
    assert [len(ax.bar_label(container)) for container in ax.containers] == [5]


def test_line_zorder_exceeds_scatter_zorder(ax):
    ax.scatter(X, Y, zorder=50)
    assert min(line.zorder for line in ax.threelines().lines) > 50


def test_user_changes_persist_across_draws_and_calls(ax):
    overlay = ax.threelines(X, Y, annot=["equation", "r2"])
    render_pixels(ax.figure)
    legend, line = ax.get_legend(), overlay.lines[1]
    legend.set_title("Fits")
    legend.get_texts()[0].set_text("OLS")
    line.set(linewidth=5, color="k", label="mine")
    ax.texts[0].set_position((0.5, 0.2))
    ax.texts[1].set(text="renamed", fontsize=4)
    ax.texts[2].remove()
    render_pixels(ax.figure)
    assert get_texts(ax.get_legend())[:2] == ["OLS", "mine"]
    ax.threelines(X + 1, Y, label="more")
    render_pixels(ax.figure)
    assert ax.get_legend().get_title().get_text() == "Fits" and len(ax.texts) == 3
    assert (line.get_linewidth(), get_rgb(line), line.get_label()) == (5, (0, 0, 0), "mine")
    assert ax.texts[0].get_position() == (0.5, 0.2)
    assert (ax.texts[1].get_text(), ax.texts[1].get_fontsize()) == ("renamed", 4)


def test_annot_kws_x_and_y_position_the_labels(ax):
    ax.threelines(X, Y, annot="equation", annot_kws={"x": 0.6, "y": 0.3})
    render_pixels(ax.figure)
    boxes = [text.get_window_extent() for text in ax.texts]
    assert (boxes[0].x0, boxes[0].y1) == pytest.approx(ax.transAxes.transform((0.6, 0.3)))
    assert boxes[0].y0 >= boxes[1].y1 > boxes[1].y0 >= boxes[2].y1


def test_seaborn_move_legend_leaves_one_legend(ax):
    ax.threelines(*make_sample())
    sns.move_legend(ax, "upper left", labels=list("abc"))
    assert list(map(get_texts, find_legends(ax.figure))) == [list("abc")]


@pytest.mark.parametrize(
    "move_artist",
    [
        lambda ax: ax.get_legend().set_bbox_to_anchor((1.5, 0.5)),
        lambda ax: ax.texts[0].set_position((1.5, 0.5)),
    ],
)
def test_tight_bbox_includes_artists_outside_axes(ax, move_artist):
    ax.threelines(X, Y, annot=True)
    move_artist(ax)
    ax.figure.savefig(file := io.BytesIO(), bbox_inches="tight")
    file.seek(0)
    assert plt.imread(file).shape[1] > 1.5 * ax.bbox.width


def test_deep_copied_figure_accepts_more_lines(penguins):
    ax = sns.scatterplot(penguins, **BILL_COLUMNS, hue="species")
    ax.threelines(annot=True)
    figure_copy = copy.deepcopy(ax.figure)
    assert figure_copy.axes[0].threelines(pool=True).fit.n == 342
    figure_copy.savefig(io.BytesIO())
    assert (len(sl.get_fits(figure_copy)), len(sl.get_fits(ax))) == (4, 3)


def test_removed_or_zero_size_axes_renders(ax):
    overlay = ax.threelines(X, Y, annot=True)
    figure, before = ax.figure, render_pixels(plt.figure())
    ax.remove()
    overlay.remove()
    assert (render_pixels(figure) == before).all()
    figure.add_axes((0.5, 0.5, 0, 0)).threelines(X, Y, annot=True)
    render_pixels(figure)


def test_groups_share_color_limits(ax):
    x, y = make_sample()
    ax.threelines(x, y, hue=x > 15, scatter_kws={"c": x})
    assert {points.get_clim() for points in ax.collections} == {(x.min(), x.max())}


def test_facetgrid_map_forwards_user_color(penguins):
    grid = sns.FacetGrid(penguins, col="sex").map(
        sl.threelineplot, *BILL_COLUMNS.values(), color="C0"
    )
    assert {get_rgb(line) for line in grid.axes[0, 0].lines} == {to_rgb("C0")}


def test_axes_of_another_figure_is_not_treated_as_facet(ax, penguins):
    def plot_on_other_figure(x, y, **kws):
        sl.threelineplot(x=x, y=y, ax=ax)

    sns.FacetGrid(penguins).map(plot_on_other_figure, *BILL_COLUMNS.values())
    assert get_texts(ax.get_legend()) == DEFAULT_ROWS and ax.get_xlabel() == BILL_COLUMNS["x"]


def test_label_moves_to_avoid_user_text(ax):
    ax.threelines(*make_sample(noise=0.3), annot=True)
    render_pixels(ax.figure)
    user_text = ax.text(0.5, 0.5, "panel A", transform=ax.transAxes, va="top")
    render_pixels(ax.figure)
    render_pixels(ax.figure)
    user_text.set_position(ax.texts[0].get_position())
    render_pixels(ax.figure)
    assert not ax.texts[0].get_window_extent().overlaps(user_text.get_window_extent())
    assert np.all(np.array(ax.texts[0].get_position()) > 0)


def test_renamed_legend_entry_and_label_alignment_persist(ax):
    ax.threelines(
        *make_sample(), methods="y_on_x", annot=["equation", "n"], annot_kws={"ha": "right"}
    )
    ax.get_legend().get_texts()[0].set_text("OLS")
    ax.threelines(methods="x_on_y")
    assert get_texts(find_legends(ax.figure)[0]) == ["OLS", "x on y"]
    first, second = (text.get_window_extent() for text in ax.texts)
    assert first.x1 == approx(second.x1) and ax.bbox.x0 < first.x0 < second.x0
