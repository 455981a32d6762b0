"""A panel has one name in captions, tables, `Fits.panels` and messages."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

import seaborn_lines as sl
from seaborn_lines._axes.target_resolution import get_panel_names


def draw_samples(axes):
    """Draw 10, 11, 12... points, so that n identifies each panel."""
    rng = np.random.default_rng(0)
    for count, ax in enumerate(axes, 10):
        x = rng.normal(size=count)
        ax.scatter(x, x + rng.normal(scale=0.3, size=count))


def make_facet_table():
    rng = np.random.default_rng(0)
    cylinders = np.repeat([4, 6, 8], [10, 12, 14])
    x = rng.normal(size=36)
    columns = {"x": x, "y": x + rng.normal(scale=0.3, size=36), "sex": ["F", "M"] * 18}
    return pd.DataFrame({**columns, "cylinders": pd.Categorical(cylinders)})


def test_untitled_subplots_are_numbered_from_one_in_every_output():
    figure, axes = plt.subplots(1, 2)
    draw_samples(axes)
    overlay = sl.threelines(figure, methods="y_on_x")
    assert overlay.fits.panels == (1, 2)
    assert list(overlay.fits.summary()["Panel"]) == ["1", "2"]
    assert "Panel 1: n = 10" in repr(overlay.fits) and "Panel 2: n = 11" in repr(overlay.fits)
    assert "10 for panel 1 and 11 for panel 2" in overlay.caption()


def test_subset_of_axes_uses_the_names_of_the_figure():
    _, axes = plt.subplots(1, 3)
    draw_samples(axes)
    assert sl.threelines(axes[2]).fits.panels == (3,)
    assert sl.threelines(axes[1:]).fits.panels == (2, 3)


def test_facet_levels_name_untitled_facets_of_grid_and_figure():
    grid = sns.relplot(make_facet_table(), x="x", y="y", col="cylinders").set_titles("")
    overlay = sl.threelines(grid, methods="y_on_x")
    assert overlay.fits.panels == sl.get_fits(grid.figure).panels == (4, 6, 8)
    assert "10 for panel 4, 12 for panel 6 and 14 for panel 8" in sl.get_caption(grid.figure)


def test_margin_title_does_not_name_a_facet():
    facets = {"row": "sex", "col": "cylinders", "facet_kws": {"margin_titles": True}}
    grid = sns.relplot(make_facet_table(), x="x", y="y", **facets)
    expected = [f"{sex} | {cylinders}" for sex in "FM" for cylinders in (4, 6, 8)]
    assert list(get_panel_names(grid).values()) == expected


def test_each_panel_uses_its_first_available_name():
    figure, axes = plt.subplot_mosaic("ABCDE")
    axes["A"].set_title("mass", loc="right")
    axes["B"].set_title("wing\nlength", loc="left")
    axes["C"].set_title("duplicate")
    axes["D"].set_title("duplicate")
    assert list(get_panel_names(figure).values()) == ["mass", "wing length", "C", "D", "E"]


def test_number_that_equals_another_title_stays_unique():
    figure, axes = plt.subplots(1, 3)
    axes[0].set_title("2")
    assert list(get_panel_names(figure).values()) == ["2", "#2", "3"]


def test_twins_insets_and_colorbars_do_not_shift_numbers():
    figure = plt.figure()
    first = figure.add_subplot(1, 2, 1)
    twin, inset = first.twinx(), first.inset_axes((0.6, 0.6, 0.3, 0.3))
    figure.colorbar(plt.cm.ScalarMappable(), cax=figure.add_axes((0.95, 0.1, 0.02, 0.8)))
    second = figure.add_subplot(1, 2, 2)
    assert get_panel_names(figure) == {first: "1", twin: "1", second: "2", inset: "3"}


def test_axes_of_different_figures_have_distinct_names():
    assert list(get_panel_names([plt.subplots()[1], plt.subplots()[1]]).values()) == ["1", "2"]


def test_overlay_uses_titles_set_after_the_call():
    figure, axes = plt.subplots(1, 2)
    draw_samples(axes)
    overlay = sl.threelines(figure)
    axes[0].set_title("a", loc="left")
    assert overlay.fits.panels == ("a", 2)


def test_warning_uses_the_panel_number():
    figure, axes = plt.subplots(1, 2)
    draw_samples(axes[:1])
    axes[1].scatter([1, 1, 1], [2, 2, 2])
    with pytest.warns(UserWarning, match="panel 2"):
        sl.threelines(figure)
