"""Groups with the same colour are distinguished in the plot, the legend and the caption."""

import numpy as np
import pytest
import seaborn as sns
from helpers import BILL_COLUMNS, find_legends, get_rgb, get_texts
from matplotlib.markers import MarkerStyle

import seaborn_lines as sl


@pytest.fixture
def two_species(penguins):
    table = penguins.dropna(subset=list(BILL_COLUMNS.values()))
    return table[table["species"] != "Chinstrap"]


def plot_with_style(table, **options):
    sns.scatterplot(
        table, **BILL_COLUMNS, style="species", color="k", markers=["o", "^"]
    ).threelines(**options)


def plot_with_palette(table, **options):
    style = {"style": "species", "markers": ["o", "^"]}
    sns.scatterplot(table, **BILL_COLUMNS, hue="species", palette=["k", "k"], **style).threelines(
        **options
    )


def plot_with_marker_list(table, **options):
    sl.threelineplot(table, **BILL_COLUMNS, hue="species", color="k", marker=["o", "^"], **options)


def plot_with_marker_dict(table, **options):
    markers = {"Gentoo": "^", "Adelie": "o"}
    sl.threelineplot(table, **BILL_COLUMNS, hue="species", color="k", marker=markers, **options)


PLOT_FUNCTIONS = [plot_with_style, plot_with_palette, plot_with_marker_list, plot_with_marker_dict]


def get_group_handles(figure):
    """Return the handles for Adelie and Gentoo from the package's legend in `figure`."""
    legend = next(
        candidate
        for candidate in find_legends(figure)
        if candidate.get_lines()[-1].get_linestyle() != "None"
    )
    rows = list(zip(get_texts(legend), legend.legend_handles, strict=True))
    return [next(handle for text, handle in rows if name in text) for name in ("Adelie", "Gentoo")]


@pytest.mark.parametrize("draw", PLOT_FUNCTIONS)
def test_dashes_distinguish_groups_with_one_method(ax, two_species, draw):
    draw(two_species, methods="y_on_x")
    lines = [line for line in ax.lines if len(line.get_xdata())]
    assert [(get_rgb(line), line.is_dashed()) for line in lines] == [
        ((0, 0, 0), False),
        ((0, 0, 0), True),
    ]
    handle_styles = [
        (handle.is_dashed(), handle.get_marker()) for handle in get_group_handles(ax.figure)
    ]
    assert handle_styles == [(False, "o"), (True, "^")]
    assert sl.get_caption(ax) == (
        "Solid line for Adelie and dashed line for Gentoo, least-squares regression of y on x. "
        "Circles, Adelie; triangles, Gentoo. n = 151 for Adelie and 123 for Gentoo."
    )


@pytest.mark.parametrize("draw", PLOT_FUNCTIONS)
def test_shades_distinguish_groups_with_several_methods(ax, two_species, draw):
    draw(two_species)
    shades = [get_rgb(line) for line in ax.lines if len(line.get_xdata())]
    assert shades == [(0, 0, 0)] * 3 + [shades[3]] * 3
    assert len(set(shades[3])) == 1 and 0.35 < shades[3][0] < 0.7
    assert [get_rgb(handle) for handle in get_group_handles(ax.figure)] == [shades[0], shades[3]]
    assert "The shades are, from dark to light, Adelie and Gentoo." in sl.get_caption(ax)


def test_single_line_color_with_hue_uses_dashes(ax, two_species):
    overlay = sns.scatterplot(two_species, **BILL_COLUMNS, hue="species").threelines(
        methods="y_on_x", color="k"
    )
    assert [line.is_dashed() for line in overlay.lines] == [False, True]
    assert overlay.caption().startswith("Solid line for Adelie and dashed line for Gentoo")


def test_unnamed_groups_with_identical_style_get_distinct_names(ax, two_species):
    for _, rows in two_species.groupby("species"):
        ax.threelines(*rows[list(BILL_COLUMNS.values())].to_numpy().T, methods="y_on_x", color="k")
    assert sl.get_fits(ax).summary()["Group"].nunique() == 2


def test_marker_dict_assigns_marker_to_each_group(ax, two_species):
    markers = {"Gentoo": "s", "Adelie": MarkerStyle("^", fillstyle="none")}
    sl.threelineplot(two_species, **BILL_COLUMNS, hue="species", marker=markers)
    adelie, gentoo = (
        collection for collection in ax.collections if len(collection.get_offsets()) > 100
    )
    assert (len(adelie.get_offsets()), len(adelie.get_paths()[0].vertices)) == (151, 4)
    assert (len(gentoo.get_offsets()), len(gentoo.get_paths()[0].vertices)) == (123, 5)
    assert not len(adelie.get_facecolor())
    assert np.allclose(gentoo.get_facecolor()[0, :3], sns.color_palette()[1])


def test_group_marker_is_consistent_across_facets(penguins):
    grid = sns.FacetGrid(penguins[penguins["island"] != "Torgersen"], col="island")
    options = {"hue": "species", "marker": ["o", "s", "^"], "methods": "y_on_x"}
    grid.map_dataframe(sl.threelineplot, **BILL_COLUMNS, **options)
    vertex_counts = {
        len(collection.get_offsets()): len(collection.get_paths()[0].vertices)
        for ax in grid.axes.flat
        for collection in ax.collections
    }
    assert vertex_counts[44] == vertex_counts[56] and (vertex_counts[123], vertex_counts[68]) == (
        5,
        4,
    )
