"""Sample data and assertions shared by the extraction tests."""

import numpy as np
import pandas as pd
from helpers import (
    BILL_COLUMNS,
)

LENGTH, DEPTH = BILL_COLUMNS.values()
XY_COLUMNS = {"x": "x", "y": "y"}


def make_grouped_table(names, size, seed=0, x_offset=0):
    """Return `size` rows for each of `names`, with slopes alternating between 1 and −1."""
    rng = np.random.default_rng(seed)
    group_indices = np.repeat(np.arange(len(names)), size)
    x = rng.uniform(10, 20, len(group_indices)) + x_offset * group_indices
    y = 100 + (x - 15) * (-1.0) ** group_indices + rng.normal(size=len(group_indices))
    return pd.DataFrame({"x": x, "y": y, "g": np.array(names)[group_indices]})


def get_bill_columns(table):
    return table[LENGTH], table[DEPTH]


def draw_species_in_two_calls(table, ax):
    for i, (name, subset) in enumerate(table.groupby("species")):
        ax.scatter(*get_bill_columns(subset[:30]), color=f"C{i}", label=name)
        ax.scatter(*get_bill_columns(subset[30:]), color=f"C{i}")


def draw_band(ax, x, y, alpha):
    ax.fill_between(x, y - 2, y + 2, alpha=alpha)


def assert_groups_match(fits, subsets, x="x", y="y", log=False):
    """Compare the size and slope of `fits` with np.polyfit on `subsets`, in any order."""
    subsets = [subset[[x, y]].dropna().to_numpy() for subset in subsets]
    expected = [
        (len(xy_array), np.polyfit(*(np.log10(xy_array) if log else xy_array).T, 1)[0])
        for xy_array in subsets
    ]
    actual = [(fit.n, fit["y_on_x"].slope) for fit in fits]
    np.testing.assert_allclose(sorted(actual), sorted(expected), rtol=1e-7)
