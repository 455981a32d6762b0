"""Placement, wrapping and lifetime of a legend outside the Axes."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    DEFAULT_ROWS,
    MASS_COLUMNS,
    X,
    Y,
    find_legends,
    get_texts,
    make_sample,
)

import seaborn_lines as sl

approx = pytest.approx


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_many_groups_move_legend_outside_axes(layout):
    ax = plt.figure(layout=layout).subplots()
    before = ax.get_position().bounds
    overlay = ax.threelines(*make_sample(300), hue=[f"site {i % 20}" for i in range(300)])
    box = find_legends(ax.figure)[0].get_window_extent()
    assert ax.bbox.x1 <= box.x0 < box.x1 <= ax.figure.bbox.x1 and box.y0 > 0
    overlay.remove()
    assert layout or ax.get_position().bounds == approx(before)


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
@pytest.mark.parametrize(
    "loc", ["outside lower center", "outside right upper", "outside right center"]
)
def test_subplots_share_one_outside_legend(layout, loc):
    figure, axes = plt.subplots(1, 2, figsize=(8, 4), layout=layout)
    for ax in axes:
        ax.threelines(*make_sample(), legend=loc)
    (legend,) = find_legends(figure)
    assert get_texts(legend) == DEFAULT_ROWS and legend in figure.legends
    assert not legend.get_window_extent().count_overlaps([ax.get_tightbbox() for ax in axes])


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize("width", [3.5, 4.5])
def test_outside_legend_wraps_to_preserve_axes_width(penguins, width, layout):
    ax = plt.figure(figsize=(width, 3), layout=layout).subplots()
    options = {"hue": "species", "common_slope": True, "legend": "outside right upper"}
    sl.threelineplot(penguins, **MASS_COLUMNS, **options, ax=ax)
    box = find_legends(ax.figure)[0].get_window_extent()
    assert ax.bbox.width > 0.3 * ax.figure.bbox.width and ax.bbox.x1 < box.x0


@pytest.mark.parametrize("layout", [None, "tight"])
@pytest.mark.parametrize(
    "options",
    [{"legend": "outside lower center"}, {"hue": np.arange(100) % 10}],
    ids=["outside", "ten"],
)
def test_clear_and_redraw_reproduces_axes_position(layout, options):
    ax = plt.figure(layout=layout).subplots()
    positions = []
    for _ in range(4):
        ax.clear()
        assert not find_legends(ax.figure)
        ax.threelines(*make_sample(100), **options)
        assert len(find_legends(ax.figure)) == 1
        positions.append(ax.get_position().bounds)
    assert positions[-1] == approx(positions[0], abs=1e-3)


def test_shared_legend_persists_after_owner_axes_is_cleared():
    figure, axes = plt.subplots(1, 2)
    for ax, method in zip(axes, ("y_on_x", "x_on_y"), strict=True):
        ax.threelines(X, Y, methods=method, legend="outside lower center")
    axes[0].clear()
    assert [get_texts(legend) for legend in find_legends(figure)] == [["x on y"]]
    figure.clear()
    assert not figure.legends


@pytest.mark.parametrize("layout", [None, "constrained", "tight", "frozen"])
def test_outside_legend_fits_narrow_figure(penguins, layout):
    engine = "constrained" if layout == "frozen" else layout
    figure, axes = plt.subplots(2, 2, figsize=(85 / 25.4, 4.5), layout=engine)
    for ax in axes.flat:
        sns.scatterplot(penguins, **BILL_COLUMNS, hue="species", ax=ax).get_legend().remove()
    if layout == "frozen":
        figure.canvas.draw()
        figure.set_layout_engine("none")
    sl.threelines(figure, legend="outside lower center", standardize=True)
    box = find_legends(figure)[0].get_window_extent()
    assert box.x0 > 0 and box.x1 < figure.bbox.x1 and box.y0 > 0
    assert not box.count_overlaps([ax.get_tightbbox() for ax in axes.flat])
