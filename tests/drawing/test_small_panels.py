"""Limits, labels and ticks of a panel at the size that a journal prints."""

import itertools

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    assert_nothing_overlaps,
    find_legends,
    get_texts,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl

UNIFORM = np.random.default_rng(0).uniform(1, 2, (2, 600))
OUTSIDE = {"legend": "outside lower center"}


@pytest.fixture
def small_axes():
    mpl.rcParams.update({"font.size": 7, "lines.markersize": 4})
    return plt.subplots(2, 3, figsize=(180 / 25.4, 115 / 25.4), layout="constrained")[1].flat


def count_covered_points(ax, x, y):
    render_pixels(ax.figure)
    points = ax.transData.transform(np.column_stack([x, y]))
    artists = [*ax.texts, *find_legends(ax.figure)]
    assert artists
    return sum(artist.get_window_extent().count_contains(points) for artist in artists)


def measure_data_fraction(ax, y):
    return np.ptp(ax.transData.transform(np.column_stack([y, y]))[:, 1]) / ax.bbox.height


@pytest.mark.parametrize("y_axis", ["linear", "log", "inverted"])
@pytest.mark.parametrize("group_count", [1, 3])
def test_limits_make_space_for_labels(small_axes, y_axis, group_count):
    ax, (x, y) = small_axes[0], UNIFORM
    ax.yaxis.set_inverted(y_axis == "inverted")
    hue = np.resize(list("ABC")[:group_count], len(x)) if group_count > 1 else None
    options = {"hue": hue, "annot": ["r", "n"], "log_scale": (False, y_axis == "log")}
    ax.threelines(x, y, **options, **OUTSIDE)
    assert count_covered_points(ax, x, y) == 0
    assert 0.6 <= measure_data_fraction(ax, y) < 0.9 and ax.get_autoscaley_on()


def test_limits_make_space_for_the_legend():
    ax = plt.figure(figsize=(4, 3.5)).subplots()
    ax.threelines(*UNIFORM)
    assert count_covered_points(ax, *UNIFORM) == 0
    assert measure_data_fraction(ax, UNIFORM[1]) >= 0.6


def test_limits_stay_when_a_position_is_free(ax):
    x, y = make_sample(noise=0.3)
    ax.threelines(x, y, annot=True)
    assert measure_data_fraction(ax, y) == pytest.approx(1 / 1.1)


def test_drawing_never_changes_the_limits(small_axes):
    ax = small_axes[0]
    ax.threelines(*UNIFORM, annot=True, **OUTSIDE)
    limits = ax.axis()
    ax.figure.set_size_inches(12, 9)
    render_pixels(ax.figure)
    assert ax.axis() == limits


@pytest.mark.parametrize("owner", ["limits", "scatter", "shared scatter"])
def test_user_limits_never_change(owner):
    _, (ax, other) = plt.subplots(1, 2, figsize=(5, 2.5), sharey=True)
    x, y = UNIFORM
    if owner == "limits":
        ax.set_ylim(1, 2)
    else:
        (ax if owner == "scatter" else other).scatter(x, y)
    limits = ax.get_ylim()
    ax.threelines(x, y, annot=True)
    assert ax.get_ylim() == pytest.approx(limits)


def test_remove_restores_the_earlier_limits(small_axes):
    ax = small_axes[0]
    ax.threelines(*UNIFORM, annot=True, **OUTSIDE)
    limits = ax.axis()
    overlay = ax.threelines(*UNIFORM, annot="equation", methods="theil_sen", **OUTSIDE)
    assert ax.axis() != limits
    overlay.remove()
    assert ax.axis() == limits


def test_limits_include_a_single_line_and_its_band(ax):
    x = np.arange(1.0, 13)
    y = 1 / (x + 5)
    band = ax.threelines(x, y, methods="y_on_x", ci=95, ci_method="classical").bands[0]
    vertices = band.get_paths()[0].vertices
    assert ax.get_ylim()[0] < vertices[:, 1].min() < y.min() - 0.05 * np.ptp(y)


def test_prediction_band_does_not_extend_the_limits(ax):
    x, y = make_sample(noise=3)
    overlay = ax.threelines(x, y, methods="y_on_x", ci=99, prediction=True, legend=False)
    prediction_y = overlay.bands[0].get_paths()[0].vertices[:, 1]
    assert prediction_y.min() < y.min() and prediction_y.max() > y.max()
    assert ax.dataLim.intervaly == pytest.approx([y.min(), y.max()])


def test_band_extends_the_limits_by_at_most_a_quarter(ax):
    ax.threelines([1, 2, 3], [1, 5, 3], methods="y_on_x", ci=95, legend=False)
    assert ax.dataLim.intervaly == pytest.approx([0, 6])


@pytest.mark.parametrize(
    "annot",
    [
        ["r", "r2", "p", "n", "slope"],
        lambda fit: "a sentence that is much wider than its panel " * 2,
    ],
)
def test_long_label_wraps_inside_its_axes(small_axes, annot):
    small_axes[0].threelines(*make_sample(), methods="y_on_x", annot=annot, **OUTSIDE)
    assert_nothing_overlaps(small_axes[0].figure)


def test_only_group_is_not_named_twice(penguins):
    grid = sns.relplot(penguins, **BILL_COLUMNS, hue="species", col="species", legend=False)
    sl.threelines(grid, *BILL_COLUMNS.values(), hue="species", annot="n", legend=False)
    render_pixels(grid.figure)
    assert [get_texts(ax) for ax in grid.axes.flat] == [["n = 151"], ["n = 123"], ["n = 68"]]
    grid.set_titles("")
    render_pixels(grid.figure)
    assert get_texts(grid.axes[0, 0]) == ["Adelie: n = 151"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [("Site A", "n = 40"), ("Adults", "A: n = 40"), ("DNA", "A: n = 40")],
)
def test_title_replaces_group_prefix_only_on_whole_word_match(ax, title, expected):
    ax.threelines(*make_sample(), hue=["A"] * 40, methods="y_on_x", annot="n", legend=False)
    ax.set_title(title)
    render_pixels(ax.figure)
    assert get_texts(ax) == [expected]


@pytest.mark.parametrize(
    ("low", "high", "is_log"),
    [(2, 20, True), (20, 3000, True), (270, 295, True), (0, 130_000, False), (0, 25_000, False)],
)
def test_x_tick_labels_do_not_overlap(small_axes, low, high, is_log):
    ax = small_axes[0]
    ax.threelines(
        np.linspace(low, high, 40), make_sample()[1], log_scale=(is_log, False), legend=False
    )
    render_pixels(ax.figure)
    left, right = ax.get_xlim()
    labels = [
        label
        for label in ax.get_xticklabels(which="both")
        if label.get_text() and left <= label.get_position()[0] <= right
    ]
    boxes = [label.get_window_extent() for label in labels]
    assert len(labels) >= 2 and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(float(label.get_text()) == label.get_position()[0] for label in labels)


def test_inverted_log_axis_keeps_ticks_between_powers_of_ten(ax):
    ax.threelines(np.linspace(2, 8, 40), make_sample()[1], log_scale=(True, False), legend=False)
    for limits in (1.8, 8), (8, 1.8):
        ax.set_xlim(limits)
        assert list(ax.get_xticks()) == [2, 3, 5, 7]


def test_log_tick_positions_are_an_ndarray(ax):
    ax.threelines(*make_sample(), log_scale=True, legend=False)
    assert isinstance(ax.get_xticks(), np.ndarray)


@pytest.mark.parametrize("is_before_call", [True, False])
def test_locator_params_are_followed(small_axes, is_before_call):
    ax = small_axes[0]
    steps = [
        lambda: ax.locator_params(axis="x", nbins=9),
        lambda: ax.threelines(np.linspace(0, 130_000, 40), make_sample()[1], legend=False),
    ]
    for step in steps if is_before_call else reversed(steps):
        step()
    assert np.diff(ax.get_xticks())[0] == 20_000
