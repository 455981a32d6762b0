"""The lines and bands of `common_slope=True`."""

import numpy as np
import pandas as pd
import pytest
from helpers import BILL_COLUMNS, CLASSICAL, METHOD_OPTIONS, make_sample
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx
COMMON_SLOPE_METHODS = ["y_on_x", "x_on_y", "orthogonal", "deming", "geometric_mean"]


def test_classical_parallel_lines_match_ancova(penguins):
    table = penguins.dropna(subset=list(BILL_COLUMNS.values()))
    x, y = (table[name].to_numpy() for name in BILL_COLUMNS.values())
    design = np.c_[pd.get_dummies(table["species"]), x].astype(float)
    coefficients, [rss], *_ = np.linalg.lstsq(design, y, rcond=None)
    options = {"hue": "species", "common_slope": True, "methods": "y_on_x", **CLASSICAL}
    line = sl.fit_lines(*BILL_COLUMNS.values(), data=table, **options)["Gentoo"]["y_on_x"]
    design_row, df = np.array([0, 0, 1, 55]), len(x) - 4
    se = np.sqrt(design_row @ np.linalg.inv(design.T @ design) @ design_row * rss / df)
    assert line.band(x=55) == approx(
        design_row @ coefficients + stats.t.ppf([0.025, 0.975], df) * se
    )
    assert (line.intercept, line.slope) == approx(tuple(coefficients[2:]))


@pytest.mark.parametrize("method", COMMON_SLOPE_METHODS)
@pytest.mark.parametrize("ci_method", [None, "classical"])
def test_plotted_parallel_lines_match_compare_slopes(ax, penguins, method, ci_method):
    options = {
        "methods": method,
        "ci_method": ci_method,
        "hue": "species",
        **METHOD_OPTIONS[method],
    }
    result = sl.compare_slopes(sl.fit_lines(*BILL_COLUMNS.values(), data=penguins, **options))
    overlay = ax.threelines(**BILL_COLUMNS, data=penguins, common_slope=True, ci=95, **options)
    assert len(overlay.bands) == 3 and "common" in overlay.caption()
    for artist, fit in zip(overlay.lines, overlay.fits, strict=True):
        expected = result.slope, result.intercepts[fit.group]
        assert tuple(np.polyfit(*artist.get_xydata().T, 1)) == approx(expected)
        assert fit[method].slope_ci == approx(result.slope_ci)
    assert sl.compare_slopes(overlay.fits) == result


@pytest.mark.parametrize("ci_method", [None, "classical"])
def test_prediction_band_is_invariant_to_weight_scale(ci_method):
    options = {"hue": np.arange(40) % 2, "methods": "y_on_x", "common_slope": True}
    bands = [
        sl.fit_lines(*make_sample(), weights=np.full(40, weight), ci_method=ci_method, **options)[0]
        .lines[0]
        .prediction_band(x=12, weight=weight)
        for weight in (1, 100)
    ]
    assert bands[0] == approx(bands[1])


def test_common_slope_is_unbounded_only_if_all_groups_are_uninformative():
    noise, options = np.random.default_rng(0).normal(size=(2, 16)), {"common_slope": True}
    line = sl.fit_lines(*noise, hue=np.arange(16) % 2, **options)[0]["orthogonal"]
    assert line.slope_ci == (-np.inf, np.inf) and line.test_slope(1).pvalue == 1
    x, y = np.c_[make_sample(200, noise=0.2), noise[:, :8]]
    low, high = sl.fit_lines(x, y, hue=np.arange(208) > 199, **options)[0]["orthogonal"].slope_ci
    assert 1.4 < low < 1.5 < high < 1.6
