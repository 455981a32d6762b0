"""`differenceplot` (Bland-Altman plot): lines, labels, caption and Axes state."""

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    X,
    Y,
    assert_nothing_overlaps,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl

approx = pytest.approx


def test_differenceplot_draws_bias_limits_and_labels(ax):
    x, y = make_sample()
    table = {"old": [*x, 1], "new": [*y, np.nan]}
    assert sl.differenceplot(table, x="old", y="new", ci=95, ax=ax) is ax
    bias, sd, result = np.mean(y - x), np.std(y - x, ddof=1), sl.agreement(x, y)
    assert np.asarray(ax.collections[-1].get_offsets()) == approx(np.c_[(x + y) / 2, y - x])
    y_values = [line.get_ydata()[0] for line in ax.lines]
    assert y_values == approx([0, bias + 1.96 * sd, bias, bias - 1.96 * sd])
    assert np.unique(ax.collections[0].get_paths()[0].vertices[:, 1]) == approx(result.limits_ci[1])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Mean of old and new", "new − old")
    assert ax.get_ylim()[0] < 0 and ax.get_ylim()[1] > result.limits_ci[1][1]
    assert_nothing_overlaps(ax.figure)
    for text, y_value in zip(ax.texts, y_values[1:], strict=True):
        box = text.get_window_extent()
        assert abs(box.intervaly - ax.transData.transform((0, y_value))[1]).min() < 8


def test_differenceplot_preserves_axes_state(ax):
    ax.scatter((X + Y) / 2, Y - X)
    limits = ax.axis()
    with pytest.warns(sl.LinesWarning, match="limits of agreement, .* not both in view"):
        sl.differenceplot(x=X, y=Y, annot=False)
    assert ax.axis() == limits and len(ax.collections) == 1 and not ax.get_xlabel()


def test_differenceplot_distinguishes_groups_and_hides_labels_outside_view(ax):
    for name, seed in ("a", 0), ("b", 1):
        sl.differenceplot(
            dict(zip("xy", make_sample(seed=seed), strict=True)), x="x", y="y", label=name
        )
    assert get_rgb(ax.lines[1]) != get_rgb(ax.lines[-1]) and get_texts(ax)[4].startswith("b: bias")
    ax.set_ylim(8, 20)
    render_pixels(ax.figure)
    is_in_figure = [text.get_window_extent().overlaps(ax.figure.bbox) for text in ax.texts]
    assert is_in_figure == [True, True, False] * 2


def test_failed_facetgrid_map_leaves_axis_labels_settable():
    table = pd.DataFrame({"a": [*X, 1], "b": [*Y, 2], "panel": list("pppppq")})
    grid = sns.FacetGrid(table, col="panel")
    with pytest.raises(sl.LinesError, match="three complete pairs"):
        grid.map(sl.differenceplot, "a", "b")
    grid.set_axis_labels("mine", "yours")
    assert (grid.axes[0, 0].get_xlabel(), grid.axes[0, 0].get_ylabel()) == ("mine", "yours")


def test_differenceplot_labels_stack_to_avoid_points(ax):
    x, noise = np.random.default_rng(0).random((2, 3000))
    sl.differenceplot(x=x, y=x + noise / 10, ax=ax).set_ylim(-0.02, 0.3)
    render_pixels(ax.figure)
    boxes, points = [t.get_window_extent() for t in ax.texts], ax.collections[0].get_offsets()
    assert not any(box.count_contains(ax.transData.transform(points)) for box in boxes)
    assert boxes[0].y0 > boxes[1].y0 > boxes[2].y0


def test_differenceplot_label_moves_below_a_line_near_the_top_of_the_axes(ax):
    x, y = make_sample()
    upper_limit = np.mean(y - x) + 1.96 * np.std(y - x, ddof=1)
    sl.differenceplot(x=x, y=y, ax=ax).set_ylim(upper_limit - 20, upper_limit + 0.5)
    assert_nothing_overlaps(ax.figure)
    assert ax.texts[0].get_window_extent().y1 < ax.transData.transform((0, upper_limit))[1]


def test_mapped_differenceplot_sets_axis_labels(penguins):
    grid = sns.FacetGrid(penguins, col="sex").map(sl.differenceplot, *BILL_COLUMNS.values())
    assert grid.axes[0, 0].get_ylabel() == "bill_depth_mm − bill_length_mm"
    assert grid.axes[0, 1].get_xlabel().startswith("Mean of")
    assert grid.set_axis_labels("a", "b").axes[0, 0].get_ylabel() == "b"


def test_differenceplot_label_uses_math_minus_in_computer_modern():
    mpl.rcParams.update({"font.family": "cmr10", "axes.formatter.use_mathtext": True})
    ax = sl.differenceplot(x=X, y=Y)
    render_pixels(ax.figure)  # a missing glyph would warn
    assert ax.get_ylabel() == "y $-$ x"


def test_differenceplot_caption_describes_current_line_style(ax):
    caption = sl.get_caption(sl.differenceplot(x=X, y=Y, line_kws={"ls": ":"}))
    assert {line.get_linestyle() for line in ax.lines[1:]} == {":"}
    assert caption.startswith("Dotted lines, mean difference (bias) and 95% limits of agreement.")


def test_differenceplot_label_uses_hyphen_with_core_fonts(ax):
    sl.differenceplot(x=X, y=Y, ax=ax)
    with mpl.rc_context({"pdf.use14corefonts": True}):
        assert ax.get_ylabel() == "y - x"
    assert ax.get_ylabel() == "y − x"
