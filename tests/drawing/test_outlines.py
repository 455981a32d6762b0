"""A line has an outline only where its contrast with the background is low."""

import numpy as np
import pytest
from helpers import (
    make_sample,
    render_pixels,
)
from matplotlib.colors import to_rgb

WHITE = (255, 255, 255)


def has_color(image, color, tolerance=12):
    return (np.abs(image[..., :3].astype(int) - color) < tolerance).all(axis=-1)


def count_erased_pixels(ax, color, /, *points, **options):
    """Return the number of pixels of `color` that `ax.threelines` turns white."""
    before = has_color(render_pixels(ax.figure), 255 * np.array(to_rgb(color)))
    ax.threelines(*points, legend=False, **options)
    return np.count_nonzero(before & has_color(render_pixels(ax.figure), WHITE, 40))


@pytest.mark.parametrize(
    "n, color, options, is_outlined",
    [
        (30, "C1", {"color": "C1"}, False),
        (1500, "C1", {"color": "C1"}, True),
        (1500, "C0", {}, True),  # the blue of x on y is nearly matplotlib's first colour
        (1500, "black", {}, False),
    ],
)
def test_outline_is_drawn_only_at_low_contrast(ax, n, color, options, is_outlined):
    ax.scatter(*make_sample(n), color=color)
    assert (count_erased_pixels(ax, color, **options) > 0) == is_outlined


def test_outline_does_not_erase_points_outside_dense_region(ax):
    x, y = np.random.default_rng(0).normal(size=(2, 1500))
    ax.scatter([*x, 9], [*(x + y / 2), 9.0], color="C1")
    line = ax.threelines(methods="y_on_x", color="C1", legend=False).fit["y_on_x"]
    ax.scatter(8, line.predict(8), color="C1", s=200)
    column, row = ax.transData.transform((8, line.predict(8))).astype(int)
    image = render_pixels(ax.figure)[::-1]
    assert has_color(image[row - 5 : row + 6, column - 5 : column + 6], (255, 127, 14)).all()


def test_outline_over_image_does_not_cover_other_lines(ax):
    x, y = make_sample(500, noise=0.3)
    ax.imshow([[0]], extent=(5, 25, 10, 40), cmap="gray", aspect="auto")
    assert count_erased_pixels(ax, "black", x, y) > 0
    start, stop = ax.transData.transform(ax.lines[2].get_xydata())
    columns, rows = (start + np.linspace(0.05, 0.95, 300)[:, None] * (stop - start)).T.astype(int)
    assert not has_color(render_pixels(ax.figure)[::-1][rows, columns], WHITE, 90).any()


def test_light_line_has_darker_outline(ax):
    ax.set_axis_off()
    options = {"palette": ["#ffff99", "#ffffaa"], "scatter": False, "legend": False}
    ax.threelines(*make_sample(), hue=["a", "b"] * 20, **options)
    assert render_pixels(ax.figure)[..., 0].min() < 220


def test_light_package_markers_have_darker_edge(ax):
    ax.threelines(np.arange(8), np.arange(8) ** 2, hue=[1998, 2000] * 4)
    pale_points, dark_points = ax.collections
    assert pale_points.get_linewidth()[0] > 0 and dark_points.get_linewidth()[0] == 0
    assert pale_points.get_edgecolor()[0, :3].max() < 0.7 < pale_points.get_facecolor()[0, :3].min()


def test_identity_line_is_visible_on_dark_hexbin(ax):
    x, y = np.random.default_rng(0).random((2, 2000))
    ax.hexbin(x, y, gridsize=8, cmap="magma", vmax=1000)
    ax.threelines(x, y, methods="y_on_x", identity=True, legend=False)
    column, row = ax.transData.transform((0.2, 0.2)).astype(int)
    assert (
        render_pixels(ax.figure)[::-1][row - 12 : row + 12, column - 12 : column + 12, :3].max()
        > 200
    )
