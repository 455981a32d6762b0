"""Partial correlation with several covariates, against the inverse covariance matrix."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import seaborn_lines as sl

RNG = np.random.default_rng(1)
TABLE = pd.DataFrame(RNG.normal(size=(40, 5)) @ RNG.normal(size=(5, 5)), columns=list("xyabc"))


def compute_expected_r(table):
    precision = np.linalg.inv(np.cov(table.to_numpy().T))
    return -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])


@pytest.mark.parametrize("covariates", [["a"], ["a", "b"], ["a", "b", "c"]])
def test_statistics_follow_covariate_count(covariates):
    table = TABLE.copy()
    for index, name in enumerate("abc"):
        table.loc[index, name] = np.nan
    complete_rows = table[["x", "y", *covariates]].dropna()
    r, df = compute_expected_r(complete_rows), len(complete_rows) - 2 - len(covariates)
    result = sl.partial_correlation(table, x="x", y="y", z=covariates, ci=90)
    assert (result.r, result.n) == pytest.approx((r, 40 - len(covariates)))
    expected_pvalue = 2 * stats.t.sf(abs(r) * np.sqrt(df / (1 - r * r)), df)
    assert result.pvalue == pytest.approx(expected_pvalue, rel=1e-6, abs=0)
    assert result.r_ci == pytest.approx(
        np.tanh(np.arctanh(r) + stats.norm.ppf([0.05, 0.95]) / np.sqrt(df - 1))
    )
    assert f"with {', '.join(covariates)} held fixed" in repr(result)


@pytest.mark.parametrize(
    "z, covariates",
    [
        (("a", "b"), "ab"),
        (TABLE.columns[2:4], "ab"),
        (["a", TABLE.b[::-1]], "ab"),
        ([TABLE.a.tolist(), TABLE.b.tolist()], "ab"),
        (TABLE[["a", "b"]], "ab"),
        (TABLE[["a", "b"]].to_numpy(), "ab"),
        ([TABLE.a * 1e-120, TABLE.b * 1e3 + 1e9], "ab"),
        ("a", "a"),
        (TABLE.a.tolist(), "a"),
        (tuple(TABLE.a), "a"),
        (TABLE[["a"]].to_numpy().tolist(), "a"),
    ],
)
def test_covariate_formats_give_equal_r(z, covariates):
    expected = compute_expected_r(TABLE[["x", "y", *covariates]])
    assert sl.partial_correlation("x", "y", z, data=TABLE).r == pytest.approx(expected)


def test_non_string_column_names_are_accepted():
    table = pd.DataFrame(TABLE.to_numpy())
    result = sl.partial_correlation(table, x=0, y=1, z=[2, 3, 4])
    assert result.r == pytest.approx(compute_expected_r(TABLE))
    table.columns = pd.MultiIndex.from_product([["m"], list("xyabc")])
    result = sl.partial_correlation(table, x=("m", "x"), y=("m", "y"), z=("m", "a"))
    assert result.r == pytest.approx(compute_expected_r(TABLE[["x", "y", "a"]]))


@pytest.mark.parametrize(
    "z, row_count, message",
    [
        (["a", "b", "c", "total"], 40, "collinear: 'total' is a linear function of 'a', 'c'\\."),
        (["a", "a"], 40, "collinear: 'a' is a linear function of 'a'"),
        (["a", "constant"], 40, "'constant' is constant"),
        (["a", "b", "difference"], 40, "'x' is a linear function of 'a', 'difference'"),
        (["a", "b", "c"], 5, r"z=\['a', 'b', 'c'\] requires 6 complete rows; got 5"),
        (["a", "missing"], 40, "'missing' is not a column"),
        ([], 40, "at least one covariate"),
    ],
)
def test_error_names_covariates(z, row_count, message):
    table = TABLE.assign(total=TABLE.a + 3 * TABLE.c, constant=2.0, difference=TABLE.x - TABLE.a)
    with pytest.raises(sl.LinesError, match=message):
        sl.partial_correlation(table[:row_count], x="x", y="y", z=z)


def test_single_covariate_vector_matches_precision_matrix():
    rng = np.random.default_rng(0)
    x, y, z = rng.normal(size=(3, 3)) @ rng.normal(size=(3, 30))
    precision = np.linalg.inv(np.cov([x, y, z]))
    r = -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    result = sl.partial_correlation([*x, 1], [*y, 1], [*z, np.nan])
    assert (result.r, result.n) == pytest.approx((r, 30))
    assert result.pvalue == pytest.approx(2 * stats.t.sf(abs(r) * np.sqrt(27 / (1 - r * r)), 27))
    assert result.r_ci == pytest.approx(
        np.tanh(np.arctanh(r) + stats.norm.ppf([0.025, 0.975]) / np.sqrt(26))
    )
    with pytest.raises(sl.LinesError, match="no variation"):
        sl.partial_correlation(x, y, 2 * x)
