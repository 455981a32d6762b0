"""Tables as input: argument order, null hue levels, and alignment with plotted points."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import seaborn as sns
from helpers import BILL_COLUMNS, X, Y, assert_fits_match

import seaborn_lines as sl


def test_data_is_accepted_as_first_positional_argument(penguins):
    for function in sl.fit_lines, sl.agreement:
        assert function(penguins, **BILL_COLUMNS) == function(*BILL_COLUMNS.values(), data=penguins)
    assert sl.diagnose(penguins, **BILL_COLUMNS).equals(
        sl.diagnose(*BILL_COLUMNS.values(), data=penguins)
    )
    assert sl.fit_lines(X, y=Y) == sl.fit_lines(X, Y)


def test_null_hue_levels_are_dropped_in_arrow_and_pandas_tables(penguins):
    categorical = penguins.astype({"sex": "category"})
    categorical.to_parquet(file := io.BytesIO())
    table = pa.parquet.read_table(file)
    for data in table, table.to_pandas(types_mapper=pd.ArrowDtype), categorical:
        fits = sl.fit_lines(*BILL_COLUMNS.values(), data=data, hue="sex")
        assert_fits_match(fits, penguins, "sex")
        assert [fit.group for fit in fits] == ["female", "male"]
        assert sl.fit_lines(*BILL_COLUMNS.values(), data=data, units="species")._cluster_count == 3


def test_pooled_fit_counts_rows_without_hue_level_as_dropped(ax, penguins):
    fit = ax.threelines(**BILL_COLUMNS, data=penguins, hue="sex", pool=True).fit
    assert (fit.n, fit.n_dropped) == (333, 11)


def draw_each_species(table):
    for species, rows in table.groupby("species"):
        plt.scatter(*(rows[column] for column in BILL_COLUMNS.values()), label=species)
    return plt.gca()


@pytest.mark.parametrize(
    "draw, uses_grid_data",
    [
        (lambda table: sns.scatterplot(table, **BILL_COLUMNS, hue="species"), False),
        (
            lambda table: sns.scatterplot(
                table.sample(frac=1, random_state=0), **BILL_COLUMNS, hue="species"
            ),
            False,
        ),
        (draw_each_species, False),
        (lambda table: sns.jointplot(table, **BILL_COLUMNS, hue="species"), False),
        (lambda table: sns.relplot(table, **BILL_COLUMNS, hue="species"), True),
        (lambda table: sns.relplot(table, **BILL_COLUMNS, hue="species", col="species"), True),
        (
            lambda table: sns.pairplot(
                table, vars=list(BILL_COLUMNS.values()), hue="species", corner=True
            ),
            True,
        ),
    ],
)
def test_columns_align_with_plotted_points_despite_missing_rows(penguins, draw, uses_grid_data):
    table = penguins.assign(heavy=penguins["body_mass_g"] % 500 == 0, nest=np.arange(344) // 2)
    options = {"exclude": "heavy", "units": "nest", "weights": "body_mass_g"}
    fits = sl.threelines(draw(table), data=None if uses_grid_data else table, **options).fits
    for expected in sl.fit_lines(table, **BILL_COLUMNS, hue="species", **options):
        actual = fits[expected.group]
        assert (actual.n, actual.n_excluded) == (expected.n, expected.n_excluded)
        assert actual["y_on_x"].slope_ci == pytest.approx(expected["y_on_x"].slope_ci)
