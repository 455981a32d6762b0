"""`LineFit`, the Stat for seaborn.objects."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn.objects as so
from helpers import BILL_COLUMNS, METHOD_OPTIONS, X, Y, fit_line, make_sample

import seaborn_lines as sl
from seaborn_lines.objects import LineFit


def render_plot(plot):
    plot.on(plt.figure()).plot()
    return plt.gcf().axes[0]


@pytest.mark.parametrize("method", METHOD_OPTIONS)
@pytest.mark.parametrize("orient", "xy")
def test_line_and_band_match_fit_lines(method, orient):
    x, y = make_sample()
    stat, line = LineFit(method, ci=90, **METHOD_OPTIONS[method]), fit_line(method, x, y, ci=90)
    ax = render_plot(
        so.Plot(x=x, y=y).add(so.Line(), stat, orient=orient).add(so.Band(), stat, orient=orient)
    )
    plotted_x, plotted_y = ax.lines[0].get_xydata().T
    assert plotted_y == pytest.approx(line.predict(x=plotted_x))
    positions, band_limits = ax.patches[0].get_xy().T[:: 1 if orient == "x" else -1]
    low, high = line.band(**{orient: positions})
    assert (
        np.minimum(abs(band_limits - low), abs(band_limits - high)).max()
        < 1e-9
        < (high - low).min()
    )


def test_each_group_is_fitted_without_missing_rows(penguins):
    ax = render_plot(
        so.Plot(penguins, **BILL_COLUMNS, color="species").add(so.Line(), LineFit("y_on_x"))
    )
    groups = penguins.dropna(subset=list(BILL_COLUMNS.values())).groupby("species", sort=False)
    for line, (_, group_table) in zip(ax.lines, groups, strict=True):
        expected = np.polyfit(*(group_table[name] for name in BILL_COLUMNS.values()), 1)
        assert np.polyfit(*line.get_xydata().T, 1) == pytest.approx(expected)


@pytest.mark.parametrize("scale", ["log", "log2", so.Continuous(trans="ln")])
def test_any_log_scale_is_fitted_as_log10(scale):
    x, y = make_sample()
    plotted_x, plotted_y = (
        render_plot(so.Plot(x=x, y=y).add(so.Line(), LineFit()).scale(y=scale))
        .lines[0]
        .get_xydata()
        .T
    )
    assert plotted_y == pytest.approx(
        fit_line("orthogonal", x, y, log_scale=(False, True)).predict(x=plotted_x)
    )


def test_yerr_is_aligned_by_index_in_facets():
    table = pd.DataFrame(
        {"x": [*X, *X], "y": [*Y, *Y], "g": list("aaaaabbbbb"), "e": [*X[::-1], *X]},
        index=range(30, 0, -3),
    )
    render_plot(
        so.Plot(table, "x", "y").facet("g").add(so.Line(), LineFit("york", yerr=table["e"]))
    )
    coefficients = np.polyfit(*plt.gcf().axes[1].lines[0].get_xydata().T, 1)
    assert coefficients == pytest.approx(np.polyfit(X, Y, 1, w=1 / X))


def test_unbounded_band_warning_suggests_other_orient():
    with pytest.warns(sl.LinesWarning, match="orient='y'"):
        render_plot(
            so.Plot(x=X, y=Y).add(so.Band(), LineFit("x_on_y", ci=95, ci_method="classical"))
        )


def test_constructor_validates_options():
    with pytest.raises(sl.LinesError, match="geometric_mean"):
        sl.objects.LineFit("sma")


def test_paired_panel_bands_match_fit_lines(penguins):
    names = ["bill_length_mm", "flipper_length_mm"]
    plot = so.Plot(penguins, y="body_mass_g").pair(x=names)
    render_plot(plot.add(so.Band(), LineFit("y_on_x", ci=95)))
    for ax, name in zip(plt.gcf().axes, names, strict=True):
        plotted_x, plotted_y = ax.patches[0].get_xy().T
        low, high = fit_line("y_on_x", penguins[name], penguins["body_mass_g"]).band(x=plotted_x)
        assert np.minimum(abs(plotted_y - low), abs(plotted_y - high)).max() < 1e-6


def test_layer_weight_and_units_are_applied():
    ax = render_plot(so.Plot(x=X, y=Y).add(so.Line(), LineFit("y_on_x"), weight=X))
    assert np.polyfit(*ax.lines[0].get_xydata().T, 1) == pytest.approx(
        np.polyfit(X, Y, 1, w=X**0.5)
    )
    (x, y), units = make_sample(), pd.Series(list("abcde") * 8)
    ax = render_plot(so.Plot(x=x, y=y).add(so.Band(), LineFit("y_on_x", ci=95, units=units)))
    plotted_x, plotted_y = ax.patches[0].get_xy()[0]
    assert plotted_y == pytest.approx(fit_line("y_on_x", x, y, units=units).band(x=plotted_x)[0])


def test_dates_use_serial_interval():
    dates, y = pd.date_range("2020", periods=40), np.cumsum(make_sample()[1] - 25)
    ax = render_plot(so.Plot(x=dates, y=y).add(so.Band(), LineFit("y_on_x", ci=95)))
    assert ax.patches[0].get_xy()[0, 1] == pytest.approx(
        fit_line("y_on_x", dates, y).band(dates[0])[0]
    )
