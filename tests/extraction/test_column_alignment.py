"""Aligning user-supplied columns with the plotted points."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from extraction.support import (
    LENGTH,
    XY_COLUMNS,
    make_grouped_table,
)
from helpers import (
    BILL_COLUMNS,
    X,
    Y,
    assert_fits_match,
)

import seaborn_lines as sl


def test_reordered_table_is_aligned_by_coordinates(penguins):
    table = penguins.dropna()
    assert_fits_match(
        sns.scatterplot(table, **BILL_COLUMNS).threelines(hue="species", data=table).fits,
        table,
        "species",
    )
    ax = sns.scatterplot(table.sort_values(LENGTH), **BILL_COLUMNS, ax=plt.figure().subplots())
    assert_fits_match(ax.threelines(hue="species", data=table).fits, table, "species")
    with pytest.raises(sl.LinesError, match="data must have one pair of columns"):
        ax.threelines(hue="species", data=table[1:])
    with pytest.raises(sl.LinesError, match="no index"):
        ax.threelines(weights=table["body_mass_g"])


def test_arrays_align_by_draw_order_for_a_single_artist_only(ax):
    ax.errorbar(X, Y, X / 5, fmt="o")
    assert ax.threelines(methods="york", yerr=X / 5).fit["york"].slope == pytest.approx(
        np.polyfit(X, Y, 1, w=5 / X)[0]
    )
    ax.scatter(X, -Y)
    with pytest.raises(sl.LinesError, match="several artists"):
        ax.threelines(weights=np.ones(10))


def test_error_series_must_be_proportional_to_error_bars(ax):
    table = pd.DataFrame({"x": X[::-1], "y": Y, "e": X})
    sorted_table = table.sort_values("x")
    ax.errorbar(sorted_table["x"], sorted_table["y"], 2 * sorted_table["e"], fmt="o")
    slope = ax.threelines(methods="york", yerr=sorted_table["e"]).fit["york"].slope
    assert slope == pytest.approx(np.polyfit(X[::-1], Y, 1, w=1 / X)[0])
    with pytest.raises(sl.LinesError, match="no index"):
        ax.threelines(methods="york", yerr=table["e"])


@pytest.mark.parametrize("facets", [{"hue": "g"}, {"col": "g"}])
def test_relplot_with_duplicate_index_counts_each_row_once(facets):
    table = pd.concat(
        [make_grouped_table(["a"], 20), make_grouped_table(["b"], 15, seed=1)]
    ).assign(out=False)
    grid = sns.relplot(table, **XY_COLUMNS, **facets)
    for options in XY_COLUMNS, {"exclude": "out"}:
        with pytest.raises(sl.LinesError, match="Reset the index"):
            sl.threelines(grid, **options)
    assert [fit.n for fit in sl.threelines(grid).fits] == [20, 15]
    grid = sns.relplot(table.reset_index(drop=True), **XY_COLUMNS, **facets)
    assert [fit.n for fit in sl.threelines(grid, **XY_COLUMNS).fits] == [20, 15]


def test_facet_grid_with_duplicate_index_is_fitted():
    table = pd.concat([make_grouped_table([name], 10, seed) for seed, name in enumerate("abcd")])
    grid = sns.FacetGrid(table, col="g").map(sl.threelineplot, *XY_COLUMNS)
    assert [fit.n for fit in sl.get_fits(grid)] == [10] * 4
