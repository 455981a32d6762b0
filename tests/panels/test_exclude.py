"""The `exclude` parameter: excluded points are drawn and counted, but not fitted."""

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    METHOD_OPTIONS,
    X,
    Y,
    assert_fits_match,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl

EXCLUDE_MASK = np.arange(40) < 2


@pytest.mark.parametrize("method", METHOD_OPTIONS)
def test_exclude_equals_fitting_the_remaining_rows(ax, method):
    (x, y), options = make_sample(), {"methods": method, **METHOD_OPTIONS[method]}
    expected = sl.fit_lines(x[2:], y[2:], **options).lines
    ax.scatter(x, y)
    for fit in (
        sl.fit_lines(x, y, exclude=EXCLUDE_MASK, **options),
        ax.threelines(exclude=EXCLUDE_MASK, **options).fit,
    ):
        assert (fit.lines, fit.n, fit.n_excluded, fit.n_dropped) == (expected, 38, 2, 0)


def test_excluded_points_are_hollow_and_counted_separately(ax):
    x, y = make_sample()
    y[0], y[5] = 90, np.nan
    initial_pixels = render_pixels(ax.figure)
    overlay = ax.threelines(x, y, exclude=EXCLUDE_MASK)
    filled, hollow = ax.collections
    assert len(filled.get_offsets()) == 37 and hollow.get_offsets()[0, 1] == 90 < ax.get_ylim()[1]
    assert not len(hollow.get_facecolor())
    assert (hollow.get_edgecolor()[0] == filled.get_facecolor()[0]).all()
    assert "n = 37 (2 excluded, 1 dropped)" in str(overlay)
    assert overlay.fit.summary()["Excluded"][0] == "2" and "weight" not in overlay.caption()
    assert "Hollow points were excluded from the fit. n = 37 (2 more excluded)" in overlay.caption()
    second_overlay = ax.threelines()
    assert second_overlay.fit.n == 37
    second_overlay.remove()
    overlay.remove()
    assert (render_pixels(ax.figure) == initial_pixels).all()


def test_excluded_points_are_crosses_when_markers_are_hollow(ax):
    overlay = ax.threelines(*make_sample(), exclude=EXCLUDE_MASK, scatter_kws={"facecolor": "none"})
    assert "Crosses were excluded" in overlay.caption()


def test_missing_mask_value_does_not_exclude():
    for missing_value in None, np.nan, pd.NA:
        assert (
            sl.fit_lines(
                X, Y, exclude=pd.Series([True, missing_value, missing_value, False, missing_value])
            ).n
            == 4
        )


@pytest.mark.parametrize(
    "mask, message",
    [
        ([True, False], "'exclude' has 2"),
        ([0, 1, 0, 0, 0], "exclude must be True or False.*value 0"),
        (list("ynnnn"), "exclude must be True or False.*'y'"),
        (True, "exclude must be a column"),
        (X > 1, "exclude leaves 1 point"),
        (X > 0, "exclude leaves 0 points"),
    ],
)
def test_invalid_mask_error_names_exclude(ax, mask, message):
    ax.scatter(X, Y)
    for call in lambda: sl.fit_lines(X, Y, exclude=mask), lambda: ax.threelines(exclude=mask):
        with pytest.raises(sl.LinesError, match=message):
            call()
    assert not ax.lines


def test_fully_excluded_group_is_skipped_on_a_mapped_grid(penguins):
    table = penguins.assign(is_excluded=penguins["species"] == "Gentoo")
    with pytest.warns(sl.LinesWarning, match="'Gentoo'.*exclude leaves 0 points"):
        grid = sns.FacetGrid(table).map_dataframe(
            sl.threelineplot, **BILL_COLUMNS, hue="species", exclude="is_excluded"
        )
    assert_fits_match(sl.get_fits(grid), table[~table["is_excluded"]], "species")


@pytest.mark.parametrize("passes_xy", [False, True])
def test_excluded_points_are_crossed_on_the_users_scatter(ax, passes_xy):
    x, y = make_sample()
    ax.scatter(x, y)
    initial_pixels = render_pixels(ax.figure)
    overlay = ax.threelines(*((x, y) if passes_xy else ()), exclude=EXCLUDE_MASK)
    _, crosses = ax.collections
    assert np.array_equal(crosses.get_offsets(), np.c_[x, y][EXCLUDE_MASK])
    assert "Crosses were excluded" in overlay.caption()
    second_overlay = ax.threelines(exclude=EXCLUDE_MASK, methods="bisector")
    assert len(ax.collections) == 2 and second_overlay.fit.n == 38
    second_overlay.remove()
    overlay.remove()
    assert (render_pixels(ax.figure) == initial_pixels).all()


def test_excluded_points_are_crossed_in_each_facet(penguins):
    table = penguins.dropna().assign(heavy=lambda table: table["body_mass_g"] % 500 == 0)
    grid = sns.relplot(table, **BILL_COLUMNS, col="sex", hue="species")
    sl.threelines(grid, exclude="heavy")
    for sex, ax in grid.axes_dict.items():
        cross_offsets = np.concatenate([crosses.get_offsets() for crosses in ax.collections[1:]])
        expected = table[table["heavy"] & (table["sex"] == sex)][list(BILL_COLUMNS.values())]
        assert sorted(cross_offsets.tolist()) == sorted(expected.to_numpy().tolist())


@pytest.mark.parametrize("remaining_count", [0, 1])
def test_group_with_too_few_included_rows_is_skipped_and_counted(ax, remaining_count):
    x, y = make_sample()
    y[0] = y[-1] = np.nan
    options = {"hue": np.repeat(["a", "b"], 20), "exclude": np.arange(40) >= 20 + remaining_count}
    for call in sl.fit_lines, lambda *xy, **options: ax.threelines(*xy, **options).fits:
        with pytest.warns(
            sl.LinesWarning, match=f"'b': No lines.*exclude leaves {remaining_count} point"
        ):
            fits = call(x, y, **options)
        assert (len(fits), fits[0].n, fits.n_dropped, fits.n_excluded) == (1, 19, 2, 19)
        assert "Excluded 19 rows" in str(fits)


def test_missing_rows_are_dropped_even_if_excluded():
    x, y = make_sample()
    y[[0, 9]] = np.nan
    fit = sl.fit_lines(x, y, exclude=EXCLUDE_MASK)
    assert (fit.n, fit.n_excluded, fit.n_dropped) == (37, 1, 2)


def test_exclude_preserves_per_point_sizes_and_colors(ax):
    x = np.arange(1.0, 9)
    colors = np.column_stack([x / 10, 0 * x, 0 * x])
    options = {"exclude": np.isin(x, (1, 4)), "scatter_kws": {"s": 10 * x, "c": colors}}
    sl.threelineplot(x=x, y=x**2, **options)
    hollow, filled = sorted(ax.collections, key=lambda points: len(points.get_offsets()))
    for points, point_colors in (hollow, hollow.get_edgecolor()), (filled, filled.get_facecolor()):
        point_x = np.asarray(points.get_offsets())[:, 0]
        assert points.get_sizes() == pytest.approx(10 * point_x)
        assert point_colors[:, 0] == pytest.approx(point_x / 10)
