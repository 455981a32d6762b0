"""Plotting has no side effects on the Axes state, and `remove` restores it."""

import copy
import gc
import io
import pickle
import weakref

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    X,
    Y,
    assert_nothing_overlaps,
    make_sample,
    render_pixels,
)
from matplotlib.figure import Figure

import seaborn_lines as sl

ALL_ARTIST_OPTIONS = {
    "ci": 95,
    "prediction": True,
    "annot": True,
    "identity": True,
    "residuals": "x_on_y",
}


@pytest.mark.parametrize("truncate", [True, False])
def test_subsequent_user_plot_is_unaffected(truncate):
    def capture_state(should_add_lines):
        ax = plt.figure().subplots()
        ax.scatter(*make_sample())
        if should_add_lines:
            ax.threelines(
                *make_sample(noise=4), scatter=True, truncate=truncate, **ALL_ARTIST_OPTIONS
            )
        render_pixels(ax.figure)
        (line,) = ax.plot([12, 25], [20, 30])
        color = ax.scatter([11], [22]).get_facecolor().tolist()
        return (
            ax.axis(),
            ax.get_autoscale_on(),
            line.get_color(),
            color,
            ax.get_xlabel(),
            dict(mpl.rcParams),
        )

    assert capture_state(True) == capture_state(False)


def test_repeated_relim_keeps_limits_stable(ax):
    ax.plot(X, Y, "o")
    ax.threelines(truncate=False)
    limits = []
    for _ in range(3):  # before matplotlib 3.11, the first relim() includes the fitted lines
        render_pixels(ax.figure)
        ax.relim()
        ax.autoscale_view()
        limits.append(ax.axis())
    assert limits[2] == pytest.approx(limits[0])
    assert limits[0] == pytest.approx((0.8, 5.2, 0.7, 7.3), abs=0.05)


@pytest.mark.parametrize(
    "x, options",
    [
        (make_sample()[0], ALL_ARTIST_OPTIONS),
        (make_sample()[0], {"log_scale": True}),
        (pd.date_range("2024", periods=40), {}),
    ],
)
def test_remove_restores_an_empty_axes(ax, x, options):
    before, children = render_pixels(ax.figure), ax.get_children()
    overlay = ax.threelines("a", "b", data={"a": x, "b": make_sample()[1]}, **options)
    assert (render_pixels(ax.figure) != before).any()
    overlay.remove()
    overlay.remove()
    assert (render_pixels(ax.figure) == before).all() and ax.get_children() == children
    assert not sl.get_fits(ax) and ax.get_autoscale_on()


def test_remove_preserves_limits_from_reference_lines(ax):
    for draw in (lambda: ax.axhline(3), lambda: (ax.threelines(X, Y), ax.axvline(-9))):
        draw()
        before = render_pixels(ax.figure)
        ax.threelines(X, Y, methods="deming").remove()
        assert (render_pixels(ax.figure) == before).all()


def test_patches_count_as_user_data(ax):
    ax.stairs([1, 2])
    limits = ax.axis()
    ax.threelines(X, Y)
    assert ax.axis() == limits and not ax.collections


def test_scatter_is_drawn_only_without_user_data(ax):
    ax.axhline(3)
    ax.threelines(X, Y)
    ax.threelines(X, Y, methods="bisector")
    assert len(ax.collections) == 1
    ax.plot(X, Y)
    ax.threelines(X, Y + 1)
    assert len(ax.collections) == 1


def test_arguments_are_not_mutated(ax, penguins):
    kws = {
        "line_kws": {"lw": 1, "y_on_x": {"label": "a"}},
        "annot_kws": {"loc": "lower left"},
        "scatter_kws": {"s": 4},
    }
    table, before = penguins.copy(), copy.deepcopy(kws)
    sl.threelineplot(table, **BILL_COLUMNS, hue="sex", log_scale=True, **ALL_ARTIST_OPTIONS, **kws)
    assert table.equals(penguins) and kws == before
    x, y = make_sample(700)
    y[3] = np.nan
    x.flags.writeable = y.flags.writeable = False
    assert sl.fit_lines(x, y).n == sl.fit_lines(x, y, methods="passing_bablok").n == 699


@pytest.fixture
def annotated_figure(penguins):
    ax = sns.scatterplot(penguins, **BILL_COLUMNS, hue="species")
    ax.threelines(ci=95, annot=True, truncate=False)
    return ax.figure


@pytest.mark.parametrize(
    "duplicate", [lambda f: f, copy.deepcopy, lambda f: pickle.loads(pickle.dumps(f))]
)
def test_redrawn_or_copied_figure_has_identical_pixels(annotated_figure, duplicate):
    expected_pixels, figure_copy = render_pixels(annotated_figure), duplicate(annotated_figure)
    plt.figure().canvas.__class__(figure_copy)
    assert (render_pixels(figure_copy) == expected_pixels).all() and sl.get_fits(
        figure_copy
    ) == sl.get_fits(annotated_figure)


@pytest.mark.parametrize(
    "change",
    [
        lambda f: f.set_size_inches(4.5, 7),
        lambda f: f.set_dpi(200),
        lambda f: f.tight_layout(),
        lambda f: f.set_layout_engine("constrained"),
        lambda f: f.axes[0].set(xlim=(45, 40), ylim=(17, 19)),
        lambda f: f.savefig(io.BytesIO(), format="pdf", bbox_inches="tight"),
    ],
)
def test_text_does_not_overlap_after_layout_change(annotated_figure, change):
    render_pixels(annotated_figure)
    change(annotated_figure)
    assert_nothing_overlaps(annotated_figure)


def test_tight_bbox_is_unchanged(ax):
    ax.scatter(*make_sample())
    before = ax.figure.get_tightbbox().extents
    ax.threelines(truncate=False, **ALL_ARTIST_OPTIONS)
    assert ax.figure.get_tightbbox().extents == pytest.approx(before)


def test_closed_figure_is_garbage_collected():
    figure = sl.threelineplot(x=X, y=Y, annot=True).figure
    render_pixels(figure)
    reference, fits = weakref.ref(figure), sl.get_fits(figure)
    plt.close(figure)
    del figure
    gc.collect()
    assert reference() is None and len(fits) == 1


def test_figure_without_pyplot_supports_clear_and_remove():
    ax = Figure().subplots()
    overlay = ax.threelines(X, Y, annot=True)
    ax.figure.savefig(io.BytesIO())
    ax.clear()
    overlay.remove()
    assert not sl.get_fits(ax) and not plt.get_fignums()


def test_remove_resets_date_axis_to_numeric(ax):
    ax.threelines(pd.date_range("2020", periods=5), Y).remove()
    ax.scatter(X, Y)
    assert ax.threelines().fit["y_on_x"].predict(y=3.4) == pytest.approx(3)


def test_duplicate_label_appears_after_first_overlay_is_removed(ax):
    first, _ = (ax.threelines(X, Y, annot=True, methods=m) for m in ("y_on_x", "bisector"))
    first.remove()
    assert [text.get_text() for text in ax.texts] == ["R² = 0.68"]


@pytest.mark.parametrize(
    "options, message",
    [
        (
            {"hue": ["a very long name " * 3, "b"] * 20, "legend": "outside left upper"},
            "too little",
        ),
        ({"x": pd.date_range("2000", periods=40), "identity": True}, "only one is dates"),
        ({"annot": r"$\nosuch$ = {r2}"}, "annot gives .* not valid mathtext"),
        ({"annot": lambda fit: "$a_$"}, "not valid mathtext"),
        ({"line_kws": {"label": "$a_$"}}, "label gives .* not valid mathtext"),
    ],
)
def test_failed_call_leaves_figure_unchanged(ax, options, message):
    before, children = render_pixels(ax.figure), ax.get_children()
    with pytest.raises(sl.LinesError, match=message):
        ax.threelines(**dict(zip("xy", make_sample(), strict=True)) | options)
    assert (render_pixels(ax.figure) == before).all() and ax.get_children() == children


def test_date_axis_converts_strings_after_threelineplot(ax):
    sl.threelineplot(x=pd.date_range("2020-01-01", periods=5, freq="W"), y=Y)
    limits = ax.get_xlim()
    ax.axvspan("2020-01-10", "2020-02-01")
    assert ax.get_xlim() == limits
