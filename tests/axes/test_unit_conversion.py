"""Conversion of pint and astropy quantities to the unit of a variable or an axis."""

import astropy.table
import astropy.units
import matplotlib.pyplot as plt
import numpy as np
import pint
import pytest
from astropy.visualization import quantity_support
from helpers import SLOPES, X, Y, get_slopes

import seaborn_lines as sl

approx = pytest.approx


@pytest.fixture(params=["pint", "astropy"])
def physical_units(request):
    if request.param == "astropy":
        with quantity_support():
            yield astropy.units.m, astropy.units.cm, astropy.units.s
    else:
        registry = pint.UnitRegistry()
        registry.setup_matplotlib()
        yield registry.m, registry.cm, registry.s
        registry.setup_matplotlib(False)


def test_errors_are_converted_to_the_unit_of_their_variable(physical_units, ax):
    m, cm, s = physical_units
    errors = np.array([50, 80, 60, 90, 70])
    residuals = np.polyfit(X, Y, 1, w=100 / errors, full=True)[1]
    york_options = {"methods": "york", "yerr": errors * cm}
    ax.scatter(X * s, 100 * Y * cm)
    for fit in (
        sl.fit_lines(X * s, Y * m, **york_options),
        ax.threelines(X * s, Y * m, **york_options).fit,
        ax.threelines(X * s, Y * m, methods="york", yerr=errors / 100).fit,
        ax.threelines(**york_options).fit,
    ):
        assert fit["york"].mswd == approx(residuals[0] / 3) == approx(3.89, abs=0.005)
    scalar_error_line = sl.fit_lines(X, Y * m, methods="york", yerr=50 * cm)["york"]
    assert scalar_error_line.mswd == approx(6.8 / 0.25 / 3)
    deming = sl.fit_lines(X * m, Y * m, methods="deming", xerr=1 * m, yerr=100 * cm)
    assert get_slopes(deming) == approx(SLOPES[2:])
    assert sl.agreement(X * m, 100 * Y * cm).bias == approx(0.4)
    with pytest.raises(sl.LinesError, match="yerr cannot be converted to the unit of y"):
        sl.fit_lines(X, Y * m, methods="york", yerr=1 * s)


def test_quantities_are_drawn_in_the_units_of_their_axis(physical_units, ax):
    m, cm, s = physical_units
    ax.scatter(X * m, Y)
    assert get_slopes(ax.threelines(100 * X * cm, Y).fit) == approx(SLOPES)
    with pytest.raises(sl.LinesError, match="unit of the fit or its axis"):
        ax.threelines(X * s, Y)
    new_ax = sl.threelineplot(x=X * m, y=Y, ax=plt.figure().gca())
    assert np.asarray(new_ax.plot([300] * cm, [1])[0].get_xydata())[0, 0] == approx(3)


@pytest.mark.parametrize("table_class", [astropy.table.Table, astropy.table.QTable])
def test_masked_values_of_a_column_with_a_unit_are_dropped(table_class):
    y = astropy.table.MaskedColumn([*Y, 0], mask=np.arange(6) == 5, unit="m")
    table = table_class({"x": [*X, 6], "y": y})
    fit = sl.fit_lines(table, x="x", y="y")
    assert (fit.n, fit.n_dropped, fit["y_on_x"].slope) == (5, 1, approx(1.2))


def test_predict_converts_quantities_to_the_fitted_unit(ax):
    line = sl.fit_lines(X * astropy.units.km, Y)["y_on_x"]
    assert line.predict(5000 * astropy.units.m) == approx(5.8) and line.band(
        5000 * astropy.units.m
    ) == line.band(5)
    with pytest.raises(sl.LinesError, match="must be unitless"):
        sl.fit_lines(X, Y)["y_on_x"].predict(5000 * astropy.units.m)
    with quantity_support():
        ax.scatter(X * astropy.units.km, Y)
    assert ax.threelines(1000 * X * astropy.units.m, Y).fit["y_on_x"].slope == approx(1.2)
    assert ax.threelines().fit["y_on_x"].predict(5000 * astropy.units.m) == approx(5.8)


def test_offset_temperature_units_are_converted():
    quantity = pint.UnitRegistry().Quantity
    assert sl.agreement(quantity(X, "degC"), quantity(Y + 273.15, "K")).bias == approx(0.4)
    york_line = sl.fit_lines(X, quantity(Y, "degC"), methods="york", yerr=quantity(500, "mK"))[
        "york"
    ]
    assert york_line.mswd == approx(6.8 / 0.25 / 3)


def test_magnitude_errors_are_converted_from_millimagnitudes():
    york_line = sl.fit_lines(
        X, Y * astropy.units.ABmag, methods="york", yerr=np.full(5, 500) * astropy.units.mmag
    )["york"]
    assert york_line.mswd == approx(6.8 / 0.25 / 3)
