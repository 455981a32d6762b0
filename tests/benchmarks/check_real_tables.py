"""Evaluate the default p-value and the serial interval on real datasets.

Prints the results under "Real pairs and real trends" in docs/coverage.md. Requires the `bench`
extra.
"""

import itertools
import warnings

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from real_tables import generate_column_pairs, generate_tables
from scipy import stats

import seaborn_lines as sl


def check_pvalues(pair_count=400):
    match_count = conflict_count = correct_label_count = 0
    year_columns = []
    for name, table in itertools.islice(generate_column_pairs(seed=1), pair_count):
        (x, y), ax = table.to_numpy(float).T, Figure().subplots()
        fit, p = ax.threelines(x, y, annot="p", legend=False).fit, stats.pearsonr(x, y).pvalue
        if fit._is_x_years:
            year_columns.append(f"{name}.{table.columns[0]}")
            continue
        match_count += bool(np.isclose(fit.pvalue, p, rtol=1e-6, atol=1e-30))
        conflict_count += (has_conflict := (p < 0.05) != (fit["y_on_x"].slope_p < 0.05))
        correct_label_count += has_conflict == ("sandwich" in ax.texts[0].get_text())
    print(f"x is taken for years in {len(year_columns)} pairs: {', '.join(year_columns)}.")
    pair_count -= len(year_columns)
    print(
        f"Of {pair_count} others, p is scipy's in {match_count}, "
        f"and the sandwich disagrees in {conflict_count}."
    )
    print(f"The label says so exactly then in {correct_label_count}.")


def generate_annual_series():
    """Yield each column with |Kendall's tau| > 0.7 from tables of 20 or more consecutive years."""
    for _, table in generate_tables(seed=0, min_rows=20, max_rows=2000):
        numeric_table = table.select_dtypes("number")
        for name in (name for name in numeric_table if str(name).lower() in ("year", "time", "yr")):
            years = numeric_table[name].to_numpy(float)
            if not ((np.diff(years) == 1).all() and years[0] > 1700 and years[-1] < 2030):
                continue
            dates = pd.to_datetime([f"{year:.0f}" for year in years])
            columns = (
                numeric_table[column].set_axis(dates).dropna()
                for column in numeric_table.drop(columns=name)
            )
            trends = (
                y
                for y in columns
                if len(y) >= 20 and abs(compute_kendall_tau(y)) > 0.7 and np.diff(y).std() > 1e-9
            )
            yield from trends


def compute_kendall_tau(series):
    return stats.kendalltau(np.arange(len(series)), series).statistic


def check_trends():
    fits = [
        sl.fit_lines(y.index, y, methods=["y_on_x", "theil_sen"]) for y in generate_annual_series()
    ]
    for max_year_count, method in itertools.product((200, 2000), ("y_on_x", "theil_sen")):
        is_missed = [
            not np.prod(fit[method].slope_ci) > 0 for fit in fits if fit.n <= max_year_count
        ]
        print(
            f"Of {len(is_missed)} series of up to {max_year_count} years, "
            f"{method} misses {sum(is_missed)}."
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    check_pvalues()
    check_trends()
