"""Points extracted from a figure give the same fit as the table that was plotted."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import seaborn.objects as so
from extraction.support import (
    DEPTH,
    LENGTH,
    assert_groups_match,
    draw_species_in_two_calls,
    get_bill_columns,
)
from helpers import (
    BILL_COLUMNS,
    X,
    Y,
    assert_fits_match,
    get_slopes,
    render_pixels,
)
from matplotlib.transforms import offset_copy

import seaborn_lines as sl

pytestmark = pytest.mark.filterwarnings("ignore:seaborn's y-on-x line is solid")


def make_species_plotter(draw):
    def plot_species(table):
        for name, subset in table.groupby("species"):
            draw(subset[LENGTH], subset[DEPTH], name)

    return plot_species


def make_objects_plotter(mark, **variables):
    return lambda table: (
        so.Plot(table, **BILL_COLUMNS, **variables).add(mark).on(plt.figure()).plot()
    )


def draw_decorated_scatter(table):
    ax = sns.scatterplot(table, **BILL_COLUMNS)
    sns.rugplot(table, **BILL_COLUMNS)
    sns.kdeplot(table, **BILL_COLUMNS, levels=2)
    ax.axhline(15)
    ax.plot([35, 50], [15, 20])
    ax.scatter([0.5], [0.5], transform=ax.transAxes)
    ax.scatter([40, 50], [15, 15], visible=False)


def draw_color_codes(table):
    table = table.dropna(subset=LENGTH)
    codes, names = pd.factorize(table["species"])
    plt.legend(plt.scatter(table[LENGTH], table[DEPTH], c=codes).legend_elements()[0], list(names))


PLOTTERS = {
    "scatter": (lambda table: plt.scatter(table[LENGTH], table[DEPTH]), None),
    "labelled scatters": (
        make_species_plotter(lambda x, y, name: plt.scatter(x, y, label=name)),
        "species",
    ),
    "hollow": (
        make_species_plotter(lambda x, y, name: plt.plot(x, y, "o", mfc="none", label=name)),
        "species",
    ),
    "one colour": (make_species_plotter(lambda x, y, name: plt.plot(x, y, "k.")), None),
    "legend added later": (
        lambda table: (
            make_species_plotter(lambda x, y, _: plt.scatter(x, y))(table),
            plt.legend(sorted(set(table["species"]))),
        ),
        "species",
    ),
    "errorbar": (
        make_species_plotter(
            lambda x, y, name: plt.errorbar(x, y, 1, 1, "o", capsize=3, label=name)
        ),
        "species",
    ),
    "errorbar and scatter": (
        lambda table: (
            plt.errorbar(table[LENGTH], table[DEPTH], 1, fmt="."),
            plt.scatter(table[LENGTH], table[DEPTH]),
        ),
        None,
    ),
    "pandas": (lambda table: table.plot.scatter(LENGTH, DEPTH), None),
    "colour bar": (
        lambda table: table.plot.scatter(LENGTH, DEPTH, c="body_mass_g", cmap="viridis"),
        None,
    ),
    "colour codes": (draw_color_codes, "species"),
    "decorated": (draw_decorated_scatter, None),
    "scatterplot": (
        lambda table: sns.scatterplot(table, **BILL_COLUMNS, hue="species", alpha=0.5),
        "species",
    ),
    "with style and size": (
        lambda table: sns.scatterplot(
            table.fillna({"sex": "?"}),
            **BILL_COLUMNS,
            hue="species",
            style="sex",
            size="body_mass_g",
        ),
        "species",
    ),
    "regplot": (lambda table: sns.regplot(table, **BILL_COLUMNS, ci=None), None),
    "relplot": (
        lambda table: sns.relplot(table, **BILL_COLUMNS, hue="species", col="species"),
        "species",
    ),
    "lmplot": (lambda table: sns.lmplot(table, **BILL_COLUMNS, hue="species", ci=None), "species"),
    "jointplot": (lambda table: sns.jointplot(table, **BILL_COLUMNS, hue="species"), "species"),
    "pairplot": (
        lambda table: sns.pairplot(table, vars=[LENGTH, DEPTH], hue="species", corner=True),
        "species",
    ),
    "Dot": (make_objects_plotter(so.Dot(), color="species"), "species"),
    "Dots": (make_objects_plotter(so.Dots(), color="species"), "species"),
    "hollow Dot": (make_objects_plotter(so.Dot(fill=False), color="species"), "species"),
    "ungrouped Dots": (make_objects_plotter(so.Dots()), None),
}


@pytest.mark.parametrize("plotter_name", PLOTTERS)
def test_extracted_points_match_table_and_removal_restores_pixels(plotter_name, penguins):
    draw, group_column = PLOTTERS[plotter_name]
    plot_result = draw(penguins)
    figure = plt.gcf()
    original_pixels = render_pixels(figure)
    limits = [ax.axis() for ax in figure.axes]
    overlay = sl.threelines(
        plot_result if isinstance(plot_result, sns.axisgrid._BaseGrid) else figure, ci=95, annot="r"
    )
    assert_fits_match(overlay.fits, penguins, group_column)
    assert (render_pixels(figure) != original_pixels).any() and [
        ax.axis() for ax in figure.axes
    ] == limits
    overlay.remove()
    assert (render_pixels(figure) == original_pixels).all()


def draw_each_point_by_species(table, ax):
    seen_species = []
    for _, row in table.iterrows():
        label = None if row["species"] in seen_species else row["species"]
        seen_species += [label] * bool(label)
        ax.plot(
            *get_bill_columns(row), "o", color=f"C{seen_species.index(row['species'])}", label=label
        )


def draw_with_group_means(table, ax):
    sns.scatterplot(table, **BILL_COLUMNS, hue="species", ax=ax)
    ax.scatter(
        *get_bill_columns(table.groupby("species")[[LENGTH, DEPTH]].mean()),
        marker="X",
        s=200,
        color="k",
    )


UNAMBIGUOUS_PLOTS = {
    "a call for each point": (
        lambda table, ax: [ax.scatter(*p) for p in zip(*get_bill_columns(table), strict=True)],
        1,
    ),
    "named points": (
        lambda table, ax: [
            ax.plot(*get_bill_columns(r), "o", label=i) for i, r in table.iterrows()
        ],
        1,
    ),
    "points by species": (draw_each_point_by_species, 3),
    "regplot, then scatterplot": (
        lambda table, ax: (
            sns.regplot(table, **BILL_COLUMNS, ci=None),
            sns.scatterplot(table[::-1], **BILL_COLUMNS),
        ),
        1,
    ),
    "regplot, then hue": (
        lambda table, ax: (
            sns.regplot(table, **BILL_COLUMNS, ci=None),
            sns.scatterplot(table, **BILL_COLUMNS, hue="species"),
        ),
        3,
    ),
    "pandas by group": (
        lambda table, ax: table.groupby("species").plot(**BILL_COLUMNS, style="o", ax=ax),
        3,
    ),
    "two calls each": (draw_species_in_two_calls, 3),
    "a reference marker": (
        lambda table, ax: (
            ax.scatter(*get_bill_columns(table), c="k"),
            ax.scatter(60, 14, c="k", s=300),
        ),
        1,
    ),
    "rings on threelineplot points": (
        lambda table, ax: (
            sl.threelineplot(table, **BILL_COLUMNS),
            ax.scatter(*get_bill_columns(table[4:9]), s=150, facecolors="none", edgecolors="r"),
        ),
        1,
    ),
    "zero linewidth": (lambda table, ax: ax.plot(*get_bill_columns(table), marker="s", lw=0), 1),
    "dodged": (
        lambda table, ax: (
            ax.plot(
                *get_bill_columns(table), "o", transform=offset_copy(ax.transData, ax.figure, 0.1)
            ),
            ax.axis((30, 60, 12, 22)),
        ),
        1,
    ),
    "beside a model": (
        lambda table, ax: (
            ax.scatter(*get_bill_columns(table), alpha=0.8),
            ax.plot(u := np.linspace(30, 60, 100), u / 3),
        ),
        1,
    ),
    "one tick renamed": (
        lambda table, ax: (
            ax.scatter(*get_bill_columns(table)),
            ax.set_xticks([30, 40, 50], ["baseline", 40, 50]),
        ),
        1,
    ),
    "a rug": (
        lambda table, ax: (
            ax.plot(*get_bill_columns(table), "o"),
            ax.plot(table[LENGTH], 0 * table[DEPTH] + 12, "k|"),
        ),
        1,
    ),
    "a typical error": (
        lambda table, ax: (
            ax.plot(*get_bill_columns(table), "k."),
            ax.errorbar(33, 14, 0.5, 1, fmt="k."),
        ),
        1,
    ),
    "group means": (draw_with_group_means, 3),
    "a grey background layer": (
        lambda table, ax: (
            ax.scatter(*get_bill_columns(table), c="0.8", s=80),
            draw_species_in_two_calls(table, ax),
        ),
        3,
    ),
    "colour codes": (
        lambda table, ax: ax.scatter(*get_bill_columns(table), c=pd.factorize(table["species"])[0]),
        3,
    ),
}


@pytest.mark.parametrize("name", UNAMBIGUOUS_PLOTS)
def test_unambiguous_plot_matches_table(name, ax, penguins):
    draw, group_count = UNAMBIGUOUS_PLOTS[name]
    draw(penguins, ax)
    group_keys = penguins["species"] if group_count > 1 else np.zeros(len(penguins))
    assert_groups_match(
        ax.threelines().fits,
        [subset for _, subset in penguins.groupby(group_keys)],
        *BILL_COLUMNS.values(),
    )


@pytest.mark.parametrize(
    "draw",
    [
        lambda days: plt.scatter(days, Y),
        lambda days: sns.scatterplot(x=days.tz_localize("America/Lima"), y=Y),
        lambda days: pd.Series(Y, days).plot(style="o"),
    ],
)
@pytest.mark.parametrize("frequency", ["D", "MS", "W"])
def test_date_axis_gives_slope_per_day(draw, frequency):
    days = pd.date_range("2021-01-01", periods=5, freq=frequency)
    draw(days)
    ax = plt.gca()
    plotted_x = (ax.collections[0].get_offsets() if ax.collections else ax.lines[0].get_xydata())[
        :, 0
    ]
    expected = np.polyfit((days - days[0]).days, Y, 1)
    for overlay in ax.threelines(methods="y_on_x"), ax.threelines(days, Y, methods="y_on_x"):
        assert overlay.fit["y_on_x"].slope == pytest.approx(expected[0])
        assert overlay.lines[0].get_xdata()[[0, -1]] == pytest.approx(
            plotted_x[[0, -1]].tolist(), abs=0.25
        )


def test_objects_log_scale_is_detected():
    x = np.array([1, 10, 100, 1000.0])
    so.Plot(x=x, y=2 * x**0.75).add(so.Dot()).scale(x="log", y="log").on(plt.figure()).plot()
    assert get_slopes(sl.threelines(plt.gcf()).fit) == pytest.approx([0.75] * 3)


def test_twin_axes_and_subfigures_are_fitted_separately():
    left, right = (subfigure.subplots() for subfigure in plt.figure().subfigures(1, 2))
    for factor, ax in enumerate((left, right, right.twinx()), 1):
        ax.scatter(X, factor * Y)
    assert [f["y_on_x"].slope for f in sl.threelines(plt.gcf(), annot=True).fits] == pytest.approx(
        [1.2, 2.4, 3.6]
    )
    assert len(sl.get_fits(right.figure)) == 2
    render_pixels(plt.gcf())
    assert not right.texts[0].get_window_extent().overlaps(ax.texts[0].get_window_extent())


def test_identical_x_and_y_are_skipped_only_in_pair_grid():
    figure, axes = plt.subplots(1, 2)
    axes[0].scatter(X, Y)
    axes[1].scatter(X, X)
    assert len(sl.threelines(figure).fits) == 2
    grid = sns.PairGrid(pd.DataFrame({"a": X, "b": Y})).map(sns.scatterplot)
    assert len(sl.threelines(grid).fits) == len(sl.threelines(grid.figure).fits) == 2


def test_hexbin_jointplot_is_fitted_from_grid_data(penguins):
    grid = sns.jointplot(penguins, **BILL_COLUMNS, kind="hex")
    assert_fits_match(sl.threelines(grid).fits, penguins, None)
