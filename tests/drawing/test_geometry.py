"""Coordinates and styles of the drawn lines, bands and residuals."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import (
    METHOD_OPTIONS,
    X,
    Y,
    get_texts,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl

approx = pytest.approx


def is_point_drawn(ax, x, y):
    """Return whether any non-white pixel lies at (`x`, `y`), in data coordinates."""
    image = render_pixels(ax.figure)
    column, row = ax.transData.transform((x, y)).astype(int)
    return (image[-row - 2 : -row + 1, column - 1 : column + 2, :3] < 250).any()


@pytest.mark.parametrize("method", METHOD_OPTIONS)
@pytest.mark.parametrize("is_log", [False, True])
def test_drawn_artists_match_fit_for_every_method(ax, method, is_log):
    is_log &= method != "weighted_deming"
    x, y = make_sample()
    overlay = ax.threelines(
        x,
        y,
        methods=method,
        ci=90,
        log_scale=is_log,
        residuals=method,
        annot="equation",
        **METHOD_OPTIONS[method],
    )
    line = overlay.fit[method]
    u, v = overlay.lines[0].get_xydata().T
    assert v == approx(line.predict(x=u))
    u, v = overlay.bands[0].get_paths()[0].vertices.T
    low, high = line.band(x=u)
    assert np.minimum(abs(v - low), abs(v - high)).max() < 1e-9
    starts, projections = np.swapaxes(ax.collections[-1].get_segments(), 0, 1)
    assert starts == approx(np.c_[x, y]) and projections[:, 1] == approx(
        line.predict(x=projections[:, 0])
    )
    assert f"{line.slope:.3g}" in get_texts(ax)[0]


@pytest.mark.parametrize(
    "method, direction", [("y_on_x", (0, 1)), ("x_on_y", (1, 0)), ("orthogonal", (-1.570196, 1))]
)
def test_residual_direction_matches_method(ax, method, direction):
    ax.threelines(X, Y, methods=method, residuals=method)
    dx, dy = np.diff(ax.collections[-1].get_segments(), axis=1)[:, 0].T
    assert dx * direction[1] == approx(dy * direction[0], abs=1e-5) and np.hypot(dx, dy).min() > 0


@pytest.mark.parametrize("options", [{}, {"standardize": True}])
def test_standardized_residuals_are_perpendicular_in_z_scores(ax, options):
    points = np.column_stack([X, 100 * Y])
    ax.threelines(*points.T, methods="orthogonal", residuals="orthogonal", **options)
    projections = np.array(ax.collections[-1].get_segments())[:, 1]
    means, sds = points.mean(axis=0), points.std(axis=0)
    # In z-scores the line is y = x, so both projected coordinates are the mean of the two z-scores.
    projected_z_scores = ((points - means) / sds).mean(axis=1, keepdims=True)
    assert projections == approx(means + sds * projected_z_scores)


def test_residual_overflow_leaves_line_finite(ax):
    options = {"methods": "theil_sen", "residuals": "theil_sen", "log_scale": (False, True)}
    overlay = ax.threelines([1, 1.1, 1.2, 1.3, 1e12], [8, 4, 2, 1, 1], **options)
    assert np.isfinite(overlay.lines[0].get_xydata()).all()


def test_zero_length_residuals_do_not_affect_log_limits(ax):
    ax.threelines([1, 2], [5, 5], methods="y_on_x", residuals="y_on_x", log_scale=True)
    reference_ax = plt.figure().add_subplot(xscale="log", yscale="log")
    reference_ax.scatter([1, 2], [5, 5])
    assert ax.axis() == approx(reference_ax.axis())


def test_steep_line_is_truncated_to_data_range(ax):
    ax.scatter(X, [2, 5, 1, 4, 3])
    limits = ax.axis()
    assert ax.threelines().lines[1].get_xydata() == approx(np.array([[2.8, 1], [3.2, 5]]))
    assert ax.axis() == limits


def test_vertical_lines_and_bands_have_expected_coordinates(ax):
    overlay = ax.threelines([-1, 0, 1, 0], [0, 2, 0, -2], ci=95)
    assert len(overlay.bands) == 2
    assert [line.get_xydata().tolist() for line in overlay.lines] == [
        [[-1, 0], [1, 0]],
        *[[[0, -2], [0, 2]]] * 2,
    ]
    overlay = ax.threelines([-1, 0, 1, 0], [0, 2, 0, -2], ci=95, methods="x_on_y")
    u, v = overlay.bands[0].get_paths()[0].vertices.T
    assert abs(u) == approx(overlay.fit["x_on_y"].band(y=v)[1]) and (v.min(), v.max()) == approx(
        (-2, 2)
    )
    assert ax.get_xlim() == approx(
        (-1.65, 1.65)
    )  # the band adds a quarter of the range on each side


def test_undefined_line_is_omitted(ax):
    with pytest.warns(sl.LinesWarning, match="orthogonal line is undefined"):
        assert len(ax.threelines([-1, 0, 1, 0], [0, 1, 0, -1]).lines) == 2
    assert get_texts(ax.get_legend()) == ["y on x", "x on y"]


def test_band_is_omitted_without_interval(ax):
    with pytest.warns(sl.LinesWarning, match="too few points"):
        assert not ax.threelines([0, 1], [1, 3], ci=95).bands
    overlay = ax.threelines(X, 2 * X, ci=95)
    assert len(overlay.lines) == 3 and not overlay.bands


def test_prediction_band_vertices_match_fit(ax):
    overlay = ax.threelines(*make_sample(), prediction=True)
    u, v = overlay.bands[1].get_paths()[0].vertices.T
    low, high = overlay.fit["x_on_y"].prediction_band(y=v)
    assert len(overlay.bands) == 2 and np.minimum(abs(u - low), abs(u - high)).max() < 1e-9
    assert "95% prediction" in get_texts(ax.get_legend())


def test_untruncated_lines_follow_shared_limits():
    _, (ax, sibling) = plt.subplots(1, 2, sharex=True, sharey=True)
    ax.threelines(X, Y, methods="y_on_x", truncate=False, legend=False, line_kws={"ls": "-"})
    sibling.set(xlim=(100, 0), ylim=(0, 150))
    assert is_point_drawn(ax, 90, 107.8) and not is_point_drawn(ax, 90, 80)


def test_identity_is_in_data_coordinates(ax):
    ax.threelines(X, 2 * X, identity=True, legend=False)
    ax.lines[-1].set_linestyle("-")
    assert is_point_drawn(ax, 4, 4) and not is_point_drawn(ax, 4, 6)


def test_power_law_is_straight_on_log_axes(ax):
    x = np.array([1, 10, 100, 1000.0])
    ax.loglog(x, 2 * x**0.75, "o")
    overlay = ax.threelines(methods="orthogonal", annot="equation")
    assert overlay.lines[0].get_xydata() == approx(np.c_[x, 2 * x**0.75][::3])
    assert get_texts(ax) == [r"y = 2.00·x$\mathdefault{^{0.750}}$"]


@pytest.mark.parametrize("scale", ["log", "symlog", "asinh"])
def test_raw_fit_is_curved_after_scale_change(ax, scale):
    x = np.array([1.0, 3000, 9000])
    ax.threelines(x, x + 50, methods="orthogonal", legend=False)
    ax.set(xscale=scale, yscale=scale, xlim=(1, 1e4), ylim=(10, 1e4))
    assert is_point_drawn(ax, 10, 60) and is_point_drawn(ax, 100, 150)


def test_empty_axes_gets_labels_scales_and_date_units(ax):
    table = {"day": pd.date_range("2024-01-01", periods=5), "cost $ in $": Y}
    sl.threelineplot(table, x="day", y="cost $ in $", log_scale=(False, True))
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_yscale()) == ("day", r"cost \$ in \$", "log")
    assert ax.get_xlim() == approx((19722.8, 19727.2)) and "2024" in ax.format_xdata(19724)


def test_each_regression_spans_its_predictor_range(ax):
    x, y = np.array([1, 2, 3, 4, 20.0]), np.array([1, 9, 10, 11, 12.0])
    ax.scatter(x, y)
    limits, lines = ax.axis(), ax.threelines().lines
    assert lines[0].get_xdata() == approx([1, 20]) and lines[1].get_ydata() == approx([1, 12])
    assert lines[0].get_ydata().max() > 12 and ax.axis() == limits


def test_identity_sets_equal_limits_on_empty_axes(ax):
    ax.threelines(X, 3 * Y, identity=True)
    assert ax.get_xlim() == ax.get_ylim() == approx((0, 22))
