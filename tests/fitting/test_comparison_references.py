"""Group and method comparisons, against the R values that tests/data/README.md describes."""

import json
from pathlib import Path

import pandas as pd
import pytest
from helpers import (
    CLASSICAL,
)

import seaborn_lines as sl

approx = pytest.approx
DATA_DIRECTORY = Path(__file__).parents[1] / "data"
EXPECTED = pd.read_csv(DATA_DIRECTORY / "comparisons.csv", dtype={"at": str}, keep_default_na=False)
CASES = dict(iter(EXPECTED.groupby(["dataset", "call", "options"])))


def flatten_estimate(name, value, limits):
    return {name: value, f"{name}_low": limits[0], f"{name}_high": limits[1]}


def compute_quantities(table, call, options, selector):
    """Return the results of `call` by name. `selector` is a group, a pair of groups or an x."""
    if call == "agreement":
        result = sl.agreement("x", "y", data=table, **options)
        quantities = flatten_estimate("mean", result.bias, result.bias_ci)
        quantities |= flatten_estimate("ccc", result.ccc, result.ccc_ci)
        for name, limit, interval in zip(
            ("lower", "upper"), result.limits, result.limits_ci, strict=True
        ):
            quantities |= flatten_estimate(name, limit, interval)
        return quantities | {"sd": result.sd}
    if call in ("line", "bias"):
        subset = table[table["group"] == selector] if selector and call == "line" else table
        line = sl.fit_lines("x", "y", data=subset, **CLASSICAL | options).lines[0]
        if call == "bias":
            return line.bias(float(selector)).iloc[0]
        return flatten_estimate("slope", line.slope, line.slope_ci) | {"intercept": line.intercept}
    result = sl.compare_slopes(
        sl.fit_lines("x", "y", data=table, hue="group", **CLASSICAL | options)
    )
    if call == "pair":
        names = selector.split("_vs_")
        [row] = result.pairs.query("group_a in @names and group_b in @names").to_dict("records")
        assert {row["group_a"], row["group_b"]} == set(names)
        return row | {"slopes_p": row["slope_p"]}
    quantities = flatten_estimate("common_slope", result.slope, result.slope_ci)
    quantities["intercept"] = result.intercepts.get(selector)
    for name, test in ("slopes", result), ("elevation", result.elevation), ("shift", result.shift):
        quantities |= {f"{name}_stat": test.statistic, f"{name}_p": test.pvalue}
    return quantities


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_results_match_r_reference(case):
    dataset, call, options_json = case
    table = pd.read_csv(DATA_DIRECTORY / f"{dataset}.csv")
    for selector, rows in CASES[case].groupby("at"):
        actual = compute_quantities(table, call, json.loads(options_json), selector)
        for row in rows.itertuples():
            assert actual[row.quantity] == approx(row.value, rel=row.rtol, abs=0), row.quantity
