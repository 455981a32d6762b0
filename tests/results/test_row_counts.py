"""Dropped and excluded rows are counted once for each call and panel, and `summary` shows them."""

import pickle

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import make_sample
from scipy import stats

import seaborn_lines as sl


def make_table(seed=0):
    """Return 20 rows in each of the levels a, b and c, and 20 without a level."""
    x, y = make_sample(80, seed)
    return pd.DataFrame({"x": x, "y": y, "level": ["a", "b", "c", None] * 20})


@pytest.mark.filterwarnings("ignore:.*No lines were fitted")
def test_counts_of_two_calls_are_summed(ax):
    for table in make_table(0), make_table(1):
        ax.threelines("x", "y", data=table, hue="level", exclude=table["level"] == "c")
    fits = sl.get_fits(ax)
    separately_pickled = sl.Fits(pickle.loads(pickle.dumps(fit)) for fit in fits)
    for selected_fits in fits, fits[1:3], pickle.loads(pickle.dumps(fits)), separately_pickled:
        assert (selected_fits.n_dropped, selected_fits.n_excluded) == (40, 40)
    assert (fits[:2].n_dropped, fits[:2].n_excluded) == (20, 20)
    assert "Left out 40 rows" in str(fits)


def test_counts_of_facets_are_summed():
    table = pd.concat([make_table(seed).assign(facet=seed) for seed in (0, 1)], ignore_index=True)
    grid = sns.FacetGrid(table, col="facet")
    grid.map_dataframe(sl.threelineplot, x="x", y="y", hue="level")
    fits = sl.get_fits(grid)
    assert fits.n_dropped == sl.Fits(list(fits)).n_dropped == 40


def test_identical_calls_give_equal_fits():
    first_fits, second_fits = (
        sl.fit_lines("x", "y", data=make_table(), hue="level") for _ in range(2)
    )
    assert first_fits == second_fits and sl.Fits([*first_fits, *second_fits]).n_dropped == 40


def test_summary_has_r_and_its_interval():
    x, y = make_sample()
    expected = stats.pearsonr(x, y)
    table = sl.fit_lines(x, y, ci_method="classical", ci=90).summary()
    assert set(table["r"]) == {f"{expected.statistic:.3f}"}
    assert set(table["r 90% CI"]) == {"{:.3f} to {:.3f}".format(*expected.confidence_interval(0.9))}
    assert table.filter(regex="Dropped|Excluded").empty


def test_summary_counts_dropped_rows():
    table = make_table()
    table.loc[[0, 4], "y"] = np.nan
    summary = sl.fit_lines("x", "y", data=table, hue="level", methods="y_on_x").summary()
    assert list(summary["Dropped"]) == ["2", "0", "0"]
    assert set(summary["Dropped in no group"]) == {"20"}
