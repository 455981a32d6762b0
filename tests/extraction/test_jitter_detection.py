"""Jittered or aggregated points are rejected, and similar plots of raw data are fitted."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from extraction.support import (
    XY_COLUMNS,
    assert_groups_match,
    draw_band,
)
from helpers import (
    BILL_COLUMNS,
    assert_fits_match,
    make_sample,
)

import seaborn_lines as sl

pytestmark = pytest.mark.filterwarnings("ignore:seaborn's y-on-x line is solid")


def draw_user_model(ax, x, y):
    ax.scatter(x, y, alpha=0.8)
    ax.plot(grid := np.linspace(10, 20, 100), 1.4 * grid)
    draw_band(ax, grid, 1.4 * grid, 0.15)


RAW_DATA_PLOTS = {
    "sorted, with a band": lambda ax, x, y: (ax.scatter(x, y), draw_band(ax, x, y, 0.2)),
    "markers, with a band": lambda ax, x, y: (ax.plot(x, y, "o"), draw_band(ax, x, y, 0.2)),
    "user model": draw_user_model,
    "error lines": lambda ax, x, y: (ax.scatter(x, y), ax.plot([x, x], [y - 1, y + 1], "k")),
    "error lines, then points": lambda ax, x, y: (
        ax.plot([x, x], [y - 1, y + 1], "k"),
        ax.scatter(x, y, color="k", s=50),
    ),
    "markers, then error lines": lambda ax, x, y: (
        ax.plot(x, y, "ko"),
        ax.plot([x, x], [y - 1, y + 1], "k"),
    ),
    "thick user model": lambda ax, x, y: (
        ax.scatter(x, y, alpha=0.8, color="#1f77b4"),
        ax.plot(grid := np.linspace(x.min(), x.max(), 100), 1.4 * grid, lw=2, color="#1f77b4"),
        ax.fill_between(grid, grid, 2 * grid, alpha=0.15, color="#1f77b4"),
    ),
    "a line, and error bars": lambda ax, x, y: (ax.plot(x, y), ax.errorbar(x, y, 1, fmt="o")),
    "regplot of a subset": lambda ax, x, y: (
        ax.scatter(x, y),
        sns.regplot(x=x[:20], y=y[:20], scatter=False, ci=None),
    ),
    "a shaded span": lambda ax, x, y: (ax.scatter(x, y), ax.axvspan(12, 14)),
}


@pytest.mark.parametrize("name", RAW_DATA_PLOTS)
def test_raw_data_resembling_seaborn_estimates_is_fitted(ax, name):
    table = pd.DataFrame(dict(zip("xy", make_sample(), strict=True))).sort_values("x")
    RAW_DATA_PLOTS[name](ax, *table.to_numpy().T)
    assert_fits_match(ax.threelines().fits, table, None, *XY_COLUMNS)


def test_robust_regplot_is_fitted_and_jittered_regplot_raises(ax):
    """The line is Huber's, as regplot(robust=True) would draw it."""
    x, y = make_sample()
    y[0], weights = 90, np.ones(40)
    for _ in range(200):
        residuals = y - np.polyval(coefficients := np.polyfit(x, y, 1, w=weights**0.5), x)
        weights = np.minimum(1, 1.345 * np.median(abs(residuals)) / 0.6745 / abs(residuals))
    sns.regplot(x=x, y=y, ci=None)
    ax.lines[0].set_ydata(np.polyval(coefficients, ax.lines[0].get_xdata()))
    assert ax.threelines().fit.n == 40
    with pytest.raises(sl.LinesError, match="jittered"):
        sns.regplot(x=x, y=y.round(), y_jitter=0.4, ci=None, ax=plt.figure().gca()).threelines()


DOSES = pd.DataFrame({"x": np.repeat([1, 2, 4, 8, 12, 16], 10), "y": make_sample(60)[1]})


def draw_in_context(name, draw):
    with sns.plotting_context(name):
        return draw()


@pytest.mark.parametrize(
    "draw",
    [
        lambda: sns.lineplot(DOSES, **XY_COLUMNS, err_style="bars", n_boot=20),
        lambda: sns.lineplot(
            DOSES, **XY_COLUMNS, err_style="bars", marker="o", ls="", errorbar="sd"
        ),
        lambda: sns.pointplot(
            DOSES, **XY_COLUMNS, native_scale=True, linestyle="none", capsize=0.1
        ),
        lambda: sns.pointplot(DOSES, **XY_COLUMNS, native_scale=True, linestyle="none", lw=1, ms=4),
        lambda: draw_in_context(
            "talk", lambda: sns.regplot(DOSES, **XY_COLUMNS, x_bins=4, n_boot=20)
        ),
        lambda: draw_in_context(
            "talk", lambda: sns.regplot(DOSES, **XY_COLUMNS, x_bins=4, fit_reg=False)
        ),
        lambda: draw_in_context(
            "talk", lambda: sns.regplot(DOSES, **XY_COLUMNS, y_jitter=1, n_boot=20)
        ),
        lambda: sns.regplot(DOSES, **XY_COLUMNS, x_jitter=0.5, line_kws={"lw": 2}, n_boot=20),
        lambda: sns.regplot(DOSES, **XY_COLUMNS, x_jitter=0.5, line_kws={"lw": 2, "color": "k"}),
        lambda: sns.regplot(DOSES, **XY_COLUMNS, x_jitter=0.5, line_kws={"lw": 2}, ci=None),
    ],
)
def test_seaborn_means_and_jitter_raise_at_any_linewidth(draw):
    ax = draw()
    with pytest.raises(sl.LinesError, match="as x and y"):
        ax.threelines()
    assert_fits_match(ax.threelines(**XY_COLUMNS, data=DOSES).fits, DOSES, None, *XY_COLUMNS)


@pytest.mark.parametrize(
    "options",
    [{"x_jitter": 2, "scatter_kws": {"alpha": 0.3}}, {"x_bins": 6, "line_kws": {"color": "r"}}],
)
def test_jittered_or_binned_regplot_requires_explicit_data(options, penguins):
    ax = sns.regplot(penguins, **BILL_COLUMNS, n_boot=20, **options)
    with pytest.raises(sl.LinesError, match="jittered or averaged"):
        ax.threelines()
    assert_fits_match(ax.threelines(**BILL_COLUMNS, data=penguins).fits, penguins, None)
    assert ax.threelines(points=ax.collections[0]).fit.n == len(ax.collections[0].get_offsets())


@pytest.mark.parametrize(
    "draw",
    [
        lambda table: sns.stripplot(table, x="x", y="y", native_scale=True),
        lambda table: sns.stripplot(table, x="x", y="y", native_scale=True, jitter=0.35, hue="g"),
        lambda table: sns.swarmplot(table, x="x", y="y", native_scale=True, size=2),
        lambda table: sns.regplot(table, x="x", y="y", x_estimator=np.mean, n_boot=20),
        lambda table: sns.pointplot(
            table, x="x", y="y", native_scale=True, linestyle="none", n_boot=20
        ),
        lambda table: sns.lineplot(table, x="x", y="y", marker="o", ls="", errorbar="sd"),
    ],
)
def test_jittered_or_aggregated_points_require_explicit_data(draw):
    table = pd.DataFrame(
        {"x": np.tile([1, 2, 4], 20), "y": make_sample(60)[1], "g": list("ab") * 30}
    )
    ax = draw(table)
    with pytest.raises(sl.LinesError, match=r"jittered or averaged.*as x and y"):
        ax.threelines()
    assert_groups_match(ax.threelines("x", "y", data=table, pool=True).fits, [table])
