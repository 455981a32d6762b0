"""Values from R, NIST, MBARI and 80-digit arithmetic; see tests/data/README.md."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import CLASSICAL

import seaborn_lines as sl

DATA_DIRECTORY = Path(__file__).parents[1] / "data"
EXPECTED = pd.read_csv(DATA_DIRECTORY / "expected.csv").fillna({"subset": ""})
CASES = dict(iter(EXPECTED.groupby(["dataset", "subset", "method", "options"])))


def load_dataset(name):
    """Return dataset `name`, parsed with `float` because pandas may misround the last digit."""
    with open(DATA_DIRECTORY / f"{name}.csv") as file:
        rows = list(csv.DictReader(file))
    return pd.DataFrame(
        [{k: v if k == "group" else float(v or "nan") for k, v in row.items()} for row in rows]
    )


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_results_match_reference_values(case):
    name, subset, method, options = case
    table, options = load_dataset(name), json.loads(options)
    table = table[table["group"] == subset] if subset else table

    def fit_table(rows):
        return sl.fit_lines("x", "y", data=rows, methods=method, **CLASSICAL | options)

    def compare_group_slopes():
        return sl.compare_slopes([fit_table(rows) for _, rows in table.groupby("group")], method)

    def make_influence_getter(column):
        return lambda argument: sl.diagnose("x", "y", data=table, **options)[column].iloc[
            int(argument)
        ]

    fit = fit_table(table)
    line = fit[method]
    getters = {
        "r_p": lambda argument: fit.pvalue,
        "conf": lambda argument: line.band(x=argument),
        "x_conf": lambda argument: line.band(y=argument),
        "pred": lambda argument: line.prediction_band(x=argument),
        "slope_test_p": lambda argument: line.test_slope(argument).pvalue,
        "slope_test_F": lambda argument: line.test_slope(argument).statistic ** 2,
        "common_slope": lambda argument: compare_group_slopes().slope,
        "common_slope_stat": lambda argument: compare_group_slopes().statistic,
        "common_slope_p": lambda argument: compare_group_slopes().pvalue,
        "leverage": make_influence_getter("leverage"),
        "cooks": make_influence_getter("cooks_distance"),
        "studentized": make_influence_getter("studentized"),
    }
    for row in CASES[case].itertuples():
        key = row.quantity.removesuffix("_low").removesuffix("_high")
        actual = (
            getters[key](row.at)
            if key in getters
            else getattr(fit if hasattr(fit, key) else line, key)
        )
        if key != row.quantity:
            actual = actual[row.quantity.endswith("high")]
        # In old scipy releases, Student's t quantile is accurate to about eight digits.
        np.testing.assert_allclose(
            actual,
            row.value,
            rtol=max(row.rtol, 1e-7 * (key != row.quantity)),
            err_msg=row.quantity,
        )


def make_sample_with_moments(n, mean_x, sxx, slope, intercept, r):
    """Return `n` points (x, y) that have exactly the specified summary statistics."""
    basis = np.linalg.qr(np.vander(np.arange(n, dtype=float), 3, increasing=True))[0]
    x = mean_x + np.sqrt(sxx) * basis[:, 1]
    return x, intercept + slope * x + abs(slope) * np.sqrt(sxx * (1 / r**2 - 1)) * basis[:, 2]


def test_cows_dataset_matches_published_statistics():
    cows = sl.load_example("cows").set_index("cow")
    fit = sl.fit_lines("log_ratio", "cell_count", data=cows)
    assert (fit["y_on_x"].slope, fit["y_on_x"].intercept) == pytest.approx(
        (-629.33, 332.65), abs=0.005
    )
    assert (fit.pvalue, fit.r2, fit.r2_adj) == pytest.approx((0.0365, 0.705, 0.631), abs=5e-4)
    table = sl.diagnose("log_ratio", "cell_count", data=cows)
    assert table.idxmax()[["residual", "leverage", "cooks_distance"]].tolist() == [4, 5, 5]
    assert round(table["residual"].max()) == 430


def test_nonzero_rho_statistic_matches_textbook():
    result = sl.fit_lines(*make_sample_with_moments(10, 0, 1, 1, 0, 0.8643), **CLASSICAL).test_r(
        0.8
    )
    assert result.statistic == pytest.approx(0.56, abs=0.005) and result.pvalue > 0.05


def test_prediction_interval_matches_textbook():
    r = (1 + 8 * 5.65**2 / (10.905**2 * 10.5)) ** -0.5
    line = sl.fit_lines(*make_sample_with_moments(10, 3.5, 10.5, 10.905, 31.533, r), **CLASSICAL)[
        "y_on_x"
    ]
    assert line.prediction_band(x=7) == pytest.approx((88.25, 127.49), abs=0.01)


def test_model_ii_slopes_match_mbari_example():
    x, y = make_sample_with_moments(20, 0, 1, 1.2931, 0, np.sqrt(1.2931 / 1.5916))
    fit = sl.fit_lines(x, y, methods=["orthogonal", "geometric_mean", "bisector"])
    assert [fit.r, *(line.slope for line in fit.lines)] == pytest.approx(
        [0.9014, 1.4896, 1.4346, 1.432], abs=3e-4
    )
