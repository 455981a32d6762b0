"""Exclusion markers: which points have one, and its shape and size."""

import io
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import make_sample, render_pixels
from matplotlib.markers import MarkerStyle
from numpy.testing import assert_allclose, assert_array_equal

import seaborn_lines as sl

X, Y = make_sample()
IS_HIGH = X > 15
IS_FIRST_TWO = np.arange(40) < 2


def get_visible_x(ax, is_excluded):
    """Return the sorted x of visible exclusion markers if `is_excluded`, else of other points."""
    columns = [
        np.ma.compressed(collection.get_offsets()[:, 0])
        for collection in ax.collections
        if collection.get_visible() and (collection.get_label() == "_excluded") == is_excluded
    ]
    return sorted(np.concatenate([[], *columns]))


def get_exclusion_markers(ax):
    [markers] = [
        collection for collection in ax.collections if collection.get_label() == "_excluded"
    ]
    return markers


def assert_marker_equal(markers, marker):
    style = MarkerStyle(marker)
    expected_path = style.get_path().transformed(style.get_transform())
    assert_allclose(markers.get_paths()[0].vertices, expected_path.vertices)


@pytest.mark.parametrize("removed_index", [0, 1])
@pytest.mark.parametrize("has_user_scatter", [False, True])
def test_complementary_masks_leave_no_markers_until_remove(ax, has_user_scatter, removed_index):
    if has_user_scatter:
        ax.scatter(X, Y)
    masks = IS_HIGH, ~IS_HIGH
    overlays = [ax.threelines(X, Y, exclude=mask) for mask in masks]
    assert get_visible_x(ax, is_excluded=True) == []
    assert get_visible_x(ax, is_excluded=False) == sorted(X)
    assert "excluded from the fit" not in overlays[0].caption() + overlays[1].caption()

    overlays.pop(removed_index).remove()
    assert get_visible_x(ax, is_excluded=True) == sorted(X[masks[1 - removed_index]])
    assert "excluded from the fit" in overlays[0].caption()


@pytest.mark.parametrize("has_user_scatter", [False, True])
def test_only_points_that_every_call_excludes_are_marked(ax, has_user_scatter):
    if has_user_scatter:
        ax.scatter(X, Y)
    ax.threelines(X, Y, exclude=X > 14)
    expected_pixels = render_pixels(ax.figure)
    overlay = ax.threelines(X, Y, exclude=(X < 12) | (X > 18), scatter=False)
    assert get_visible_x(ax, is_excluded=True) == sorted(X[X > 18])
    expected_x = X if has_user_scatter else X[X <= 18]
    assert get_visible_x(ax, is_excluded=False) == sorted(expected_x)
    overlay.remove()
    assert_array_equal(render_pixels(ax.figure), expected_pixels)


def test_markers_follow_line_visibility_after_pickling(ax):
    ax.scatter(X, Y)
    for mask in IS_HIGH, ~IS_HIGH:
        ax.threelines(exclude=mask, methods="y_on_x")
    [ax] = pickle.loads(pickle.dumps(ax.figure)).axes
    ax.lines[1].set_visible(False)
    assert get_visible_x(ax, is_excluded=True) == sorted(X[IS_HIGH])
    ax.lines[1].set_visible(True)
    assert get_visible_x(ax, is_excluded=True) == []
    ax.lines[0].remove()
    assert get_visible_x(ax, is_excluded=True) == sorted(X[~IS_HIGH])


def test_duplicate_markers_appear_when_the_first_overlay_is_removed(ax):
    ax.scatter(X, Y)
    first = ax.threelines(exclude=IS_HIGH)
    ax.threelines(exclude=IS_HIGH, methods="bisector")
    assert get_visible_x(ax, is_excluded=True) == sorted(X[IS_HIGH])
    first.remove()
    assert get_visible_x(ax, is_excluded=True) == sorted(X[IS_HIGH])


def test_fitted_row_at_the_same_coordinates_does_not_remove_the_marker(ax):
    x, y, hue = np.tile(X, 2), np.tile(Y, 2), np.repeat(["a", "b"], 40)
    ax.scatter(x, y)
    for method in "y_on_x", "x_on_y":
        ax.threelines(x, y, hue=hue, exclude=np.arange(80) == 0, methods=method)
        assert get_visible_x(ax, is_excluded=True) == [X[0]]
    ax.threelines(x, y, hue=hue, methods="bisector")
    assert get_visible_x(ax, is_excluded=True) == []


@pytest.mark.parametrize("action", ["remove", "hide"])
def test_markers_that_the_user_removed_or_hid_do_not_return(ax, action):
    ax.scatter(X, Y)
    ax.threelines(exclude=IS_HIGH)
    get_exclusion_markers(ax).remove() if action == "remove" else get_exclusion_markers(
        ax
    ).set_visible(False)
    ax.threelines().remove()
    assert get_visible_x(ax, is_excluded=True) == []


@pytest.mark.parametrize(
    "level_count, expected_marker, expected_name",
    [(1, "x", "Crosses"), (2, "+", "Plus signs"), (4, "o", "Circled points")],
)
def test_marker_differs_from_seaborn_style_markers(ax, level_count, expected_marker, expected_name):
    sns.scatterplot(x=X, y=Y, style=np.arange(40) % level_count, legend=False, ax=ax)
    overlay = ax.threelines(X, Y, exclude=np.arange(40) == 0)
    assert_marker_equal(get_exclusion_markers(ax), expected_marker)
    assert get_exclusion_markers(ax).mark_name == expected_name.lower()
    assert f"{expected_name} were excluded" in overlay.caption()


def test_marker_differs_from_the_markers_of_other_panels():
    left, right = plt.subplots(1, 2)[1]
    left.scatter(X, Y)
    left.threelines(exclude=IS_FIRST_TWO)
    right.plot(X, Y, "x")
    right.threelines()
    assert_marker_equal(get_exclusion_markers(left), "+")


@pytest.mark.parametrize(
    "options, expected_marker, expected_name",
    [
        ({"marker": "s"}, "s", "hollow points"),
        ({"marker": "x"}, "+", "plus signs"),
        ({"marker": "X", "scatter_kws": {"facecolor": "none"}}, "+", "plus signs"),
        ({"scatter_kws": {"facecolor": "white", "edgecolor": "black"}}, "x", "crosses"),
    ],
)
def test_marker_differs_from_the_package_scatter(ax, options, expected_marker, expected_name):
    ax.threelines(X, Y, exclude=IS_FIRST_TWO, **options)
    markers = get_exclusion_markers(ax)
    assert_marker_equal(markers, expected_marker)
    assert markers.mark_name == expected_name
    assert markers.get_edgecolor()[0, :3].max() < 1


def test_marker_size_follows_each_point(ax):
    areas = pd.Series(np.linspace(20, 400, 40))
    ax.scatter(X, Y, s=areas)
    ax.threelines(X, Y, exclude=IS_HIGH)
    assert_allclose(get_exclusion_markers(ax).get_sizes(), 1.35**2 * areas[IS_HIGH])


@pytest.mark.parametrize("has_user_scatter", [False, True])
def test_many_markers_are_small_and_rasterized(ax, has_user_scatter):
    x, y = make_sample(60_000)
    if has_user_scatter:
        ax.scatter(x, y, s=1, rasterized=True)
    sl.threelineplot(x=x, y=y, exclude=x > 12, scatter_kws={"s": 1}, ax=ax)
    markers = get_exclusion_markers(ax)
    assert markers.get_sizes().max() < 2 and max(markers.get_linewidth()) < 0.3
    ax.figure.savefig(pdf_file := io.BytesIO(), format="pdf")
    assert pdf_file.tell() < 200_000


def test_few_markers_among_tiny_points_are_legible(ax):
    ax.scatter(X, Y, s=1)
    ax.threelines(exclude=IS_FIRST_TWO)
    markers = get_exclusion_markers(ax)
    assert 4 <= markers.get_sizes()[0] ** 0.5 < 6 and not markers.get_rasterized()


def test_few_hollow_points_in_a_dense_scatter_are_legible(ax):
    ax.threelines(*make_sample(60_000), exclude=np.arange(60_000) < 3)
    markers = get_exclusion_markers(ax)
    assert markers.get_sizes()[0] ** 0.5 >= 3 and markers.get_alpha() > 0.5
