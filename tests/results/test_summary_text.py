"""The text of `summary()` and of printed fits: units, footnotes and escaping."""

import csv

import numpy as np
import pandas as pd
import pytest
from helpers import (
    X,
    Y,
    make_high_leverage_sample,
    make_sample,
)
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx


def test_summary_reports_trend_in_label_time_unit(ax):
    dates = pd.date_range("1950", periods=5, freq="7305D")
    row = ax.threelines(dates, Y, methods="y_on_x").fit.summary().iloc[0]
    assert row["Slope"] == "0.6000 per decade" and row["Intercept"].endswith(" in 1970")


def test_undefined_trend_has_no_time_unit():
    with pytest.warns(sl.LinesWarning, match="undefined"):
        fit = sl.fit_lines(pd.date_range("2000", periods=3), [2, 2, 2], methods="x_on_y")
    assert fit.summary()["Slope"][0] == "n/a"


def test_summary_names_the_test_of_each_p_value():
    x, y = make_sample(noise=8)
    y += 30 * np.sin(x)
    fit = sl.fit_lines(pd.date_range("2000", periods=40), y[np.argsort(x)], methods="theil_sen")
    assert (
        fit.pvalue != stats.pearsonr(range(40), y[np.argsort(x)])[1]
        and "serial OLS p" in fit.summary()
    )
    row = sl.fit_lines(X, Y, methods="theil_sen").summary().iloc[0]
    z = (stats.kendalltau(X, Y).statistic * 10 - 1) / np.sqrt(5 * 4 * 15 / 18)
    assert float(row["Slope p"]) == approx(2 * stats.norm.sf(z), abs=0.005)


def test_summary_formats_interval_through_vertical_as_two_ranges():
    row = sl.fit_lines(X, Y, methods="x_on_y", ci_method="classical").summary().iloc[0]
    inverse = stats.linregress(Y, X)
    high, low = 1 / (inverse.slope + np.array([1, -1]) * stats.t.ppf(0.975, 3) * inverse.stderr)
    assert row["Slope 95% CI"] == f"above {high:.4g} or below {low:.4g}"
    assert row["Intercept 95% CI"] == "unbounded"


def test_printed_fit_reports_influential_point():
    assert "one or two points decide" in str(sl.fit_lines(*make_high_leverage_sample()))
    assert "one or two points decide" not in str(sl.fit_lines(*make_sample()))


def test_summary_explains_interval_that_spans_both_signs():
    weak_fit = sl.fit_lines([1, 2, 3, 4, 5, 6], [3, 1, 4, 1, 5, 3], standardize=True)
    assert ["both signs" in footnote for footnote in weak_fit.summary()["Note"]] == [
        False,
        False,
        True,
    ]
    assert "both signs" not in str(sl.fit_lines(*make_sample(), standardize=True))


@pytest.mark.parametrize("name", ["=1+1", "+Dox", "-Dox", "@home"])
def test_summary_escapes_spreadsheet_formula_prefix(name):
    x, y = make_sample()
    fits = sl.fit_lines(x, -y, hue=[name, "b"] * 20)
    group, *cells = next(csv.reader(fits.summary().to_csv(index=False).splitlines()[1:]))
    assert group.strip() == name and not group.startswith(name[0])
    assert not any(cell.startswith(" ") for cell in cells)


def test_printed_tables_are_ascii_except_for_names():
    x, y = make_sample()
    fits = sl.fit_lines(x, -y, hue=np.arange(40) % 3, ci_method="classical")
    results = [fits, sl.compare_slopes(fits, "orthogonal"), sl.agreement(y, x)]
    results += [sl.fit_lines(X, -X), sl.fit_lines(x, y / 1e9), sl.partial_correlation(x, -y, y * x)]
    assert all(str(result).isascii() for result in results)
    assert "Wt−/−" in str(sl.fit_lines(x, pd.Series(y, name="Wt−/−")))
