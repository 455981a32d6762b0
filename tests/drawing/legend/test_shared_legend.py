"""A legend that several panels share is true of them all, and covers no point."""

import copy
import gc
import io
import pickle

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    DEFAULT_ROWS,
    FAINT_ROW,
    find_legends,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

import seaborn_lines as sl

OUTSIDE = {"legend": "outside lower center"}


def make_panels(count=3, **options):
    figure, axes = plt.subplots(1, count, figsize=(3 * count, 3), **options)
    for ax, name in zip(axes, "abcdef", strict=False):
        ax.set_title(name, loc="left")
    return figure, axes


def make_full_grid(height=2.2, **options):
    """Return a relplot whose points leave no free space in any facet."""
    rng = np.random.default_rng(0)
    x = rng.random(1200)
    table = {"x": x, "y": (x / 3 + rng.random(1200)) % 1, "panel": np.arange(1200) % 3}
    return sns.relplot(table, x="x", y="y", col="panel", height=height, **options)


def assert_covers_no_point(figure, legend):
    box = legend.get_window_extent()
    assert figure.bbox.count_contains(box.get_points()) == 2
    for ax in figure.axes:
        for points in ax.collections:
            assert not box.count_contains(ax.transData.transform(points.get_offsets()))


def test_method_has_one_dash_pattern_and_one_row():
    figure, axes = make_panels()
    x, y = make_sample()
    overlays = [
        axes[0].threelines(x, y, log_scale=(True, False), standardize=False, **OUTSIDE),
        axes[1].threelines(x, y, standardize=False, **OUTSIDE),
        axes[2].threelines(x, y, methods="y_on_x", **OUTSIDE),
    ]
    [legend] = find_legends(figure)
    assert get_texts(legend) == DEFAULT_ROWS
    assert [overlay.lines[0].get_linestyle() for overlay in overlays] == ["--"] * 3
    assert [handle.get_linestyle() for handle in legend.legend_handles] == ["--", ":", "-"]


def test_single_line_is_solid_again_when_other_methods_leave():
    figure, axes = make_panels(2)
    line = axes[0].threelines(*make_sample(), methods="y_on_x", **OUTSIDE).lines[0]
    before = render_pixels(figure)
    overlay = axes[1].threelines(*make_sample(), **OUTSIDE)
    assert line.get_linestyle() == "--"
    overlay.remove()
    assert line.get_linestyle() == "-" and (render_pixels(figure) == before).all()


def test_panel_without_legend_follows_the_figure_legend():
    figure, axes = make_panels(2)
    line = axes[0].threelines(*make_sample(), methods="y_on_x", legend=False).lines[0]
    overlay = axes[1].threelines(*make_sample(), **OUTSIDE)
    assert line.get_linestyle() == "--" and get_texts(find_legends(figure)[0]) == DEFAULT_ROWS
    overlay.remove()
    assert line.get_linestyle() == "-" and not figure.legends and not figure.artists


def test_row_names_the_standardized_panels_by_their_current_titles():
    figure, axes = make_panels()
    lines = [
        ax.threelines(*make_sample(), standardize=flag, **OUTSIDE).lines[2]
        for ax, flag in zip(axes, (True, False, True), strict=True)
    ]
    assert get_texts(find_legends(figure)[0])[2] == "orthogonal (standardized in a, c)"
    assert {(line.get_linestyle(), get_rgb(line)) for line in lines} == {("-", get_rgb(lines[0]))}
    axes[2].set_title("A title that is too long to list", loc="left")
    assert get_texts(find_legends(figure)[0])[2] == "orthogonal (standardized in 2 of 3 panels)"


def test_raw_and_standardized_lines_differ_on_one_axes(ax):
    options = {"methods": "orthogonal", **OUTSIDE}
    raw, standardized = (
        ax.threelines(*make_sample(), standardize=flag, **options).lines[0]
        for flag in (False, True)
    )
    assert raw.get_linestyle() != standardized.get_linestyle()
    assert get_texts(find_legends(ax.figure)[0]) == ["orthogonal", "orthogonal (standardized)"]


def test_row_omits_a_coincidence_that_holds_in_one_panel():
    figure, axes = make_panels(2)
    x, y = make_sample(noise=2)
    axes[0].threelines(x, 100 * y, standardize=False, **OUTSIDE)
    assert get_texts(find_legends(figure)[0])[2] == "orthogonal ≈ x on y"
    axes[1].threelines(x, y, standardize=False, **OUTSIDE)
    assert get_texts(find_legends(figure)[0]) == DEFAULT_ROWS


def test_key_matches_the_dashes_after_a_call_on_a_twin(ax, penguins):
    line = ax.threelines(data=penguins, **BILL_COLUMNS, hue="sex", methods="y_on_x").lines[0]
    ax.twinx().threelines(*make_sample(), methods="orthogonal")
    [legend] = find_legends(ax.figure)
    handles = dict(zip(get_texts(legend), legend.legend_handles, strict=True))
    assert handles["y on x"].get_linestyle() == line.get_linestyle() == "--"
    assert handles["orthogonal"].get_linestyle() == "-"


@pytest.mark.parametrize("col_wrap", [None, 2])
@pytest.mark.parametrize(
    "change",
    [
        lambda grid: None,
        lambda grid: grid.tight_layout(),
        lambda grid: grid.figure.set_size_inches(5, 3.5),
        lambda grid: grid.figure.set_layout_engine("constrained"),
        lambda grid: grid.savefig(io.BytesIO(), format="pdf"),
    ],
)
def test_grid_legend_covers_no_point(col_wrap, change):
    grid = make_full_grid(col_wrap=col_wrap)
    sl.threelines(grid, ci=95)
    render_pixels(grid.figure)
    change(grid)
    [legend] = find_legends(grid.figure)
    assert_covers_no_point(grid.figure, legend)
    decorations = [ax.get_tightbbox() for ax in grid.axes.flat]
    assert not legend.get_window_extent().count_overlaps(decorations)


def test_grid_legend_uses_a_later_panel_that_has_space():
    figure, axes = make_panels(2)
    axes[0].scatter(*np.random.default_rng(0).random((2, 2000)))
    axes[1].scatter(*make_sample(noise=0.2))
    position = axes[1].get_position().bounds
    sl.threelines(figure, methods=["y_on_x", "x_on_y"])
    [legend] = find_legends(figure)
    assert_covers_no_point(figure, legend)
    assert axes[1].bbox.count_contains(legend.get_window_extent().get_points()) == 2
    assert axes[1].get_position().bounds == position


def test_remove_restores_a_grid_whose_legend_went_outside():
    grid = make_full_grid()
    before = render_pixels(grid.figure)
    overlay = sl.threelines(grid)
    first = render_pixels(grid.figure)
    assert (render_pixels(grid.figure) == first).all()
    overlay.remove()
    assert (render_pixels(grid.figure) == before).all()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda f: pickle.loads(pickle.dumps(f))])
def test_copied_grid_draws_the_same_pixels(duplicate):
    grid = make_full_grid()
    sl.threelines(grid)
    other = duplicate(grid.figure)
    type(grid.figure.canvas)(other)
    assert (render_pixels(other) == render_pixels(grid.figure)).all()


@pytest.mark.parametrize("was_drawn", [False, True])
def test_user_can_move_the_shared_legend(was_drawn):
    grid = make_full_grid()
    sl.threelines(grid)
    if was_drawn:
        render_pixels(grid.figure)
    grid.figure.legends[0].set_loc("upper right")
    grid.figure.set_size_inches(7, 3)
    corner = find_legends(grid.figure)[0].get_window_extent().p1
    assert (corner > 0.95 * grid.figure.bbox.size).all()


@pytest.mark.parametrize("legend", [True, "outside lower center", "outside right upper"])
@pytest.mark.parametrize("size", [(0.9, 3), (6, 0.3)])
def test_figure_too_small_for_its_legend_is_unchanged(legend, size):
    figure, axes = plt.subplots(1, 2, figsize=size)
    for ax in axes:
        ax.scatter(*make_sample())
    before, children = render_pixels(figure), figure.findobj()
    with pytest.raises(sl.LinesError, match="too little"):
        sl.threelines(figure, legend=legend)
    assert (render_pixels(figure) == before).all() and set(figure.findobj()) == set(children)


@pytest.mark.parametrize(
    "change",
    [
        lambda ax, overlay: overlay.lines[0].set_label("OLS"),
        lambda ax, overlay: ax.threelines(methods="bisector", **OUTSIDE),
    ],
)
def test_margin_set_by_the_user_persists(ax, change):
    overlay = ax.threelines(*make_sample(), **OUTSIDE)
    ax.figure.subplots_adjust(bottom=0.4)
    change(ax, overlay)
    render_pixels(ax.figure)
    assert ax.figure.subplotpars.bottom == 0.4


def test_outside_legend_keeps_its_margin_after_tight_layout(ax):
    ax.threelines(*make_sample(), **OUTSIDE)
    ax.figure.tight_layout()
    assert find_legends(ax.figure)[0].get_window_extent().y1 < ax.get_tightbbox().y0


@pytest.mark.parametrize("legend", [True, "upper left", "outside lower center"])
def test_shared_legend_outlives_a_removed_axes(legend):
    figure, axes = make_panels(2)
    for ax in axes:
        ax.scatter(*make_sample())
    sl.threelines(figure, legend=legend)
    axes[0].threelines(methods="bisector", legend=legend)
    axes[0].remove()
    assert list(map(get_texts, find_legends(figure))) == [DEFAULT_ROWS]


def test_rows_stay_level_when_one_has_two_lines(ax):
    ax.figure.set_size_inches(4, 4)
    methods = ["y_on_x", "x_on_y", "orthogonal", "bisector"]
    line_kws = {"y_on_x": {"label": "ordinary\nleast squares"}}
    ax.threelines(*make_sample(), methods=methods, line_kws=line_kws, **OUTSIDE)
    tops = [text.get_window_extent().y1 for text in find_legends(ax.figure)[0].get_texts()]
    assert tops[:2] == pytest.approx(tops[2:], abs=2) and tops[0] > tops[1]


@pytest.mark.parametrize("legend", [True, "outside lower center"])
def test_text_and_keys_are_legible_with_a_black_axes(ax, penguins, legend):
    ax.set_facecolor("black")
    ax.threelines(data=penguins, **BILL_COLUMNS, hue="sex", legend=legend)
    [artist] = find_legends(ax.figure)
    face = artist.get_frame().get_facecolor()[0]
    assert face == (0 if legend is True else 1)
    for item in *artist.get_texts(), artist.get_title(), artist.legend_handles[2]:
        assert abs(get_rgb(item)[0] - face) > 0.8


@pytest.mark.parametrize("legend", [True, "outside lower center"])
def test_labelcolor_setting_is_applied(ax, legend):
    mpl.rcParams["legend.labelcolor"] = "linecolor"
    overlay = ax.threelines(*make_sample(), legend=legend)
    assert list(map(get_rgb, find_legends(ax.figure)[0].get_texts())) == list(
        map(get_rgb, overlay.lines)
    )


def test_automatic_legend_has_a_named_loc_for_exporters(ax):
    ax.threelines(*make_sample())
    [legend] = find_legends(ax.figure)
    assert legend._loc == legend.codes["lower left"]
    assert legend.get_bbox_to_anchor().p0 == pytest.approx(legend.get_window_extent().p0)


def test_pooled_group_has_a_line_key_and_a_name(ax, penguins):
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="sex", ax=ax)
    overlay = ax.threelines(pool=True, methods="y_on_x")
    legend = next(legend for legend in find_legends(ax.figure) if "All" in get_texts(legend))
    handle = legend.legend_handles[0]
    assert handle.get_linestyle() == "-" and handle.get_marker() in ("", "None")
    assert overlay.fits.summary()["Group"].tolist() == ["All"]


def test_outside_legend_retains_no_full_size_renderer():
    def count_large_renderers():
        gc.collect()
        return sum(type(obj) is RendererAgg and obj.width > 1 for obj in gc.get_objects())

    figure, before = Figure(figsize=(9, 9)), count_large_renderers()
    for ax in figure.subplots(2, 2).flat:
        ax.threelines(*make_sample(), **OUTSIDE)
    assert count_large_renderers() <= before and get_texts(figure.legends[0]) == DEFAULT_ROWS


def test_groups_with_unique_colours_join_the_outside_legend(penguins):
    figure, axes = make_panels(2)
    axes[0].threelines(data=penguins, **BILL_COLUMNS, hue="species", palette="rocket", **OUTSIDE)
    axes[1].threelines(data=penguins, **BILL_COLUMNS, **OUTSIDE)
    [legend] = find_legends(figure)
    assert get_texts(legend)[:4] == ["Adelie", "Gentoo", "Chinstrap", "y on x"]
    assert legend.get_title().get_text() == "species"


def test_labels_replace_the_group_legend_beside_an_outside_legend(penguins):
    figure, axes = make_panels(4)
    penguins["code"] = penguins["sex"].map({"male": 0, "female": 1})
    options = {"data": penguins, **BILL_COLUMNS, "annot": True, **OUTSIDE}
    axes[0].threelines(hue="species", **options)
    axes[1].threelines(hue="code", **options)
    axes[2].threelines(hue="sex", marker=["o", "^"], **options)
    axes[3].threelines(hue="island", **options | {"annot": False})
    assert axes[0].get_legend() is None
    assert [len(get_texts(ax.get_legend())) for ax in axes[1:]] == [2, 2, 3]
    assert get_texts(figure.legends[0])[:2] == DEFAULT_ROWS[:2] and FAINT_ROW in get_texts(
        figure.legends[0]
    )
