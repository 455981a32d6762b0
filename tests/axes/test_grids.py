"""Fits, colors and legends on FacetGrid, PairGrid and JointGrid."""

import pickle

import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    DEFAULT_ROWS,
    assert_fits_match,
    assert_nothing_overlaps,
    find_legends,
    get_rgb,
    get_texts,
)

import seaborn_lines as sl

SPECIES = ["Adelie", "Gentoo", "Chinstrap"]
COLUMN_NAMES = list(BILL_COLUMNS.values())


def map_with_grid_hue(penguins):
    return sns.FacetGrid(penguins, col="island", hue="species").map(
        sl.threelineplot, *COLUMN_NAMES, annot=True
    )


def map_dataframe_with_hue(penguins):
    grid = sns.FacetGrid(penguins, col="island")
    return grid.map_dataframe(sl.threelineplot, **BILL_COLUMNS, hue="species", annot=True)


def map_with_positional_hue(penguins):
    return sns.FacetGrid(penguins, col="island").map(
        sl.threelineplot, *COLUMN_NAMES, "species", annot=True
    )


def map_over_plotted_points(penguins):
    grid = sns.lmplot(
        penguins, **BILL_COLUMNS, col="island", hue="species", fit_reg=False, legend=False
    )
    return grid.map(sl.threelineplot, annot=True)


def fit_grid_columns(penguins):
    grid = sns.FacetGrid(penguins, col="island", hue="species").map(sns.scatterplot, *COLUMN_NAMES)
    sl.threelines(grid, *COLUMN_NAMES, hue="species", annot=True)
    return grid


@pytest.mark.parametrize(
    "make_grid",
    [
        map_with_grid_hue,
        map_dataframe_with_hue,
        map_with_positional_hue,
        map_over_plotted_points,
        fit_grid_columns,
    ],
)
def test_facets_have_per_group_fits_and_consistent_colors(make_grid, penguins):
    grid = make_grid(penguins).add_legend()
    colors = dict(zip(SPECIES, sns.color_palette(), strict=False))
    for island, ax in grid.axes_dict.items():
        assert_fits_match(sl.get_fits(ax), penguins[penguins["island"] == island], "species")
        lines = [line for line in ax.lines if len(line.get_xdata())]
        assert list(map(get_rgb, lines[::3])) == [colors[fit.group] for fit in sl.get_fits(ax)]
    assert sorted(map(get_texts, find_legends(grid.figure))) == [SPECIES, DEFAULT_ROWS]
    assert all(handle.get_alpha() != 0 for handle in grid.legend.legend_handles)
    assert_nothing_overlaps(grid.figure)
    frame = sl.get_fits(pickle.loads(pickle.dumps(grid.figure))).to_frame()
    assert len(frame) == 15 and not frame.duplicated(["panel", "group", "method"]).any()


def test_facets_without_hue_have_three_colors_and_one_legend(penguins):
    grid = sns.FacetGrid(penguins, col="species").map(
        sl.threelineplot, *COLUMN_NAMES, standardize=False
    )
    assert len({get_rgb(line) for line in grid.axes[0, 2].lines}) == 3
    assert list(map(get_texts, find_legends(grid.figure))) == [DEFAULT_ROWS]
    assert (
        find_legends(grid.add_legend().figure) == [grid.legend]
        and get_texts(grid.legend) == DEFAULT_ROWS
    )
    assert grid.axes[0, 0].get_xlim()[1] > penguins[COLUMN_NAMES[0]].max()


@pytest.mark.parametrize("hue", [None, "species"])
@pytest.mark.parametrize("method_name", ["map", "map_offdiag"])
def test_pair_grid_fits_only_off_diagonal_panels(penguins, hue, method_name):
    grid = getattr(sns.PairGrid(penguins, vars=COLUMN_NAMES, hue=hue), method_name)(
        sl.threelineplot
    ).add_legend()
    assert_fits_match(sl.get_fits(grid.axes[1, 0]), penguins, hue)
    assert_fits_match(sl.get_fits(grid.axes[0, 1]), penguins, hue, *COLUMN_NAMES[::-1])
    assert len(sl.get_fits(grid)) == (6 if hue else 2)
    assert sorted(map(get_texts, find_legends(grid.figure))) == (
        [SPECIES, DEFAULT_ROWS] if hue else [DEFAULT_ROWS]
    )


def test_pair_grid_fits_use_the_grid_variable_names(penguins):
    grid = sns.PairGrid(penguins, vars=COLUMN_NAMES).map(sns.scatterplot).map_diag(sl.threelineplot)
    assert [fit._variable_names for fit in sl.threelines(grid).fits] == [
        tuple(COLUMN_NAMES[::-1]),
        tuple(COLUMN_NAMES),
    ]


def test_joint_grid_legend_lists_hue_levels_in_palette_colors(penguins):
    grid = sns.JointGrid(penguins, **BILL_COLUMNS, hue="species", palette="Set2").plot_joint(
        sl.threelineplot
    )
    assert_fits_match(sl.get_fits(grid), penguins, "species")
    legend = grid.ax_joint.get_legend()
    assert get_texts(legend) == SPECIES + DEFAULT_ROWS
    assert [get_rgb(handle) for handle in legend.legend_handles[:3]] == sns.color_palette("Set2", 3)


def test_histogram_facets_require_x_and_y(penguins):
    grid = sns.displot(penguins, **BILL_COLUMNS, col="species", col_wrap=2)
    with pytest.raises(sl.LinesError, match="as x and y"):
        sl.threelines(grid)
    assert [fit.n for fit in sl.threelines(grid, *COLUMN_NAMES).fits] == [151, 123, 68]


def test_label_positions_are_equal_across_facets_when_hue_is_col(penguins):
    grid = sns.relplot(penguins, **BILL_COLUMNS, hue="species", col="species")
    sl.threelines(grid, annot=True)
    assert_nothing_overlaps(grid.figure)
    label_positions = [ax.texts[0].get_position() for ax in grid.axes.flat]
    np.testing.assert_allclose(label_positions, [label_positions[0]] * 3)
