"""The legend, labels and caption share each line's name, which may have template fields."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    DEFAULT_ROWS,
    FAINT_ROW,
    X,
    Y,
    find_legends,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl


def get_legend_rows(figure):
    return [text.replace("\n", " ") for text in get_texts(find_legends(figure)[-1])]


def get_label_texts(ax):
    ax.figure.canvas.draw()
    return [text.replace("\n", " ") for text in get_texts(ax)]


@pytest.mark.parametrize("label_time", ["in the call", "afterwards"])
def test_line_name_appears_in_legend_label_and_caption(ax, label_time):
    kws = {"orthogonal": {"label": "MA"}} if label_time == "in the call" else None
    overlay = ax.threelines(X, Y, annot="equation", line_kws=kws)
    if not kws:
        overlay.lines[2].set_label("MA")
    assert get_legend_rows(ax.figure) == ["y on x", "x on y", "MA", FAINT_ROW]
    assert get_label_texts(ax)[2] == "MA: y = 1.57x − 1.31"
    assert "solid red line, MA (orthogonal regression)" in overlay.caption()


def test_removing_line_removes_its_band_label_and_legend_row():
    x, y = make_sample()
    figures = []
    for methods in ["y_on_x", "x_on_y", "orthogonal"], ["y_on_x", "orthogonal"]:
        figures.append(figure := plt.figure())
        overlay = figure.gca().threelines(x, y, methods=methods, ci=95, annot="equation")
        if "x_on_y" in methods:
            overlay.lines[1].remove()
    ax, expected = (figure.axes[0] for figure in figures)
    assert (
        get_legend_rows(ax.figure) == get_legend_rows(expected.figure) == ["y on x", "orthogonal"]
    )
    assert get_label_texts(ax) == get_label_texts(expected)
    assert len(ax.collections) == len(expected.collections)
    assert sl.get_caption(ax) == sl.get_caption(expected)


def test_template_selects_equation_of_one_method(ax):
    ax.threelines(X, Y, annot="{orthogonal.equation}")
    assert get_label_texts(ax) == ["y = 1.57x − 1.31"] and get_legend_rows(ax.figure) == [
        *DEFAULT_ROWS,
        FAINT_ROW,
    ]


def test_label_template_is_filled_for_each_line(ax):
    ax.threelines(X, Y, line_kws={"label": "{method}: b = {slope:.2f}"})
    assert get_legend_rows(ax.figure)[:3] == [
        "y on x: b = 1.20",
        "x on y: b = 1.77",
        "orthogonal: b = 1.57",
    ]


@pytest.mark.parametrize("legend_kind", ["package", "user", "outside"])
def test_legend_shows_group_slopes_in_group_colors(ax, penguins, legend_kind):
    options = {"methods": "y_on_x", "line_kws": {"label": "{group}: {slope:.3f}, R² = {r2:.2f}"}}
    if legend_kind == "user":
        sns.scatterplot(penguins, **BILL_COLUMNS, hue="species").threelines(**options)
    else:
        loc = "outside lower center" if legend_kind == "outside" else True
        sl.threelineplot(penguins, **BILL_COLUMNS, hue="species", legend=loc, **options)
    expected = []
    for name, group_table in penguins.dropna(subset=list(BILL_COLUMNS.values())).groupby(
        "species", sort=False
    ):
        x, y = group_table[list(BILL_COLUMNS.values())].to_numpy().T
        expected.append(
            f"{name}: {np.polyfit(x, y, 1)[0]:.3f} R² = {np.corrcoef(x, y)[0, 1] ** 2:.2f}"
        )
    [legend] = [
        candidate for candidate in find_legends(ax.figure) if "R²" in get_texts(candidate)[0]
    ]
    assert [text.replace("\n", " ").replace(",", "") for text in get_texts(legend)] == expected
    assert [get_rgb(handle) for handle in legend.legend_handles] == sns.color_palette(n_colors=3)


def test_mathtext_braces_are_not_template_fields(ax):
    ax.threelines(X, Y, methods="y_on_x", line_kws={"label": r"$\mathrm{OLS}_{yx}$"})
    assert get_legend_rows(ax.figure) == [r"$\mathrm{OLS}_{yx}$"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"line_kws": {"label": "b = {slop}"}}, "no field 'slop'"),
        ({"annot": "{deming.equation}"}, "no field 'deming.equation'"),
        ({"hue": list("aabbb"), "marker": ["o"]}, "1 marker for 2 groups.*'b'"),
        ({"hue": list("aabbb"), "marker": {"b": "o"}}, "'a'"),
    ],
)
def test_invalid_template_or_marker_raises_without_drawing(ax, options, message):
    before = render_pixels(ax.figure)
    with pytest.raises(sl.LinesError, match=message):
        sl.threelineplot(x=X, y=Y, ax=ax, **options)
    assert np.array_equal(render_pixels(ax.figure), before)


def test_line_name_states_fit_scale_after_axis_scale_changes(ax):
    ax.threelines(X, Y, methods="y_on_x")
    ax.set_yscale("log")
    assert get_texts(find_legends(ax.figure)[0]) == ["y on x (linear fit)"]
    ax.set_yscale("linear")
    assert get_texts(find_legends(ax.figure)[0]) == ["y on x"]
    ax = sl.threelineplot(x=X, y=Y, log_scale=True, annot="n", legend=False, ax=plt.figure().gca())
    ax.set(xscale="linear")
    render_pixels(ax.figure)
    assert get_texts(ax) == ["n = 5 (log fit)"]
