"""Slopes, bands, degenerate inputs and invariances of the closed-form lines."""

import math
import tracemalloc

import numpy as np
import pytest
from helpers import CLASSICAL, METHOD_OPTIONS, SLOPES, X, Y, fit_line, get_slopes, make_sample
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx
samples = st.builds(make_sample, st.integers(8, 60), st.integers(0, 10**6), st.floats(0.05, 1))
SWAPPED_METHODS = {"y_on_x": "x_on_y", "x_on_y": "y_on_x"} | {
    method: method for method in ("orthogonal", "geometric_mean", "bisector")
}


def test_estimates_match_hand_calculation():
    fit = sl.fit_lines(X, Y)
    assert get_slopes(fit) == approx(SLOPES)
    assert (fit["y_on_x"].intercept, fit.r2, fit.centroid) == (
        approx(-0.2),
        approx(144 / 212),
        (3, 3.4),
    )
    assert fit_line("geometric_mean", X, Y).slope == approx(1.456022)
    assert fit_line("geometric_mean", X, 100 * Y).slope == approx(145.6022)
    assert fit_line("y_on_x", X, Y, through_origin=True).slope == approx(63 / 55)


@pytest.mark.parametrize(
    "x, y",
    [
        (X + 1e8, Y),
        *((X * scale, Y * scale) for scale in (1e150, 1e-150, 1e300, 1e-300)),
        ((18 * X).astype(np.int8), (18 * Y).astype(np.int8)),
        (X.astype(np.float32), Y.astype(np.float32)),
    ],
)
def test_extreme_magnitudes_and_narrow_dtypes_preserve_slopes(x, y):
    fit = sl.fit_lines(x, y)
    assert get_slopes(fit) == approx(SLOPES)
    assert fit["y_on_x"].slope_ci == approx(sl.fit_lines(X, Y)["y_on_x"].slope_ci)


@pytest.mark.parametrize("method", METHOD_OPTIONS)
@pytest.mark.parametrize("scale", [1e-160, 1e160])
def test_no_method_overflows(method, scale):
    x, y = make_sample()
    errors = {name: scale * value for name, value in METHOD_OPTIONS[method].items()}
    scaled, unscaled = fit_line(method, scale * x, scale * y, **errors), fit_line(method, x, y)
    assert scaled.slope_ci == approx(unscaled.slope_ci)
    assert np.divide(scaled.band(x=12 * scale), scale) == approx(unscaled.band(x=12))


@given(samples, st.sampled_from([1, -1, 0.2]))
def test_slopes_match_textbook_formulas(points, scale):
    x, y = points[0], scale * points[1]
    (sxx, sxy), (_, syy) = np.cov(x, y)
    expected = [sxy / sxx, syy / sxy, math.tan(math.atan2(2 * sxy, sxx - syy) / 2)]
    assert get_slopes(sl.fit_lines(x, y)) == approx(expected)


def test_standardized_orthogonal_line_is_scale_equivariant():
    x, y = make_sample()
    standardized_slope = fit_line("orthogonal", stats.zscore(x), stats.zscore(y)).slope
    for scale in 1, 1000:
        line = fit_line("orthogonal", x, scale * y, standardize=True)
        assert line.slope == approx(
            standardized_slope * scale * y.std() / x.std()
        ) and "standardized" in str(line)


def test_vertical_line_has_infinite_slope_and_predicts_from_y():
    fit = sl.fit_lines([-1, 0, 1, 0], [0, 2, 0, -2])
    assert get_slopes(fit) == [0, math.inf, math.inf]
    line = fit["x_on_y"]
    assert (line.angle, line.predict(y=5)) == (90, 0)
    assert math.isnan(line.predict(x=1)) and math.isnan(line.intercept)
    half_width = stats.t.ppf(0.975, 2) * 0.5
    assert line.band(y=0) == approx((-half_width, half_width))
    assert "vertical" in str(fit)


def test_isotropic_sample_has_undefined_orthogonal_line():
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    for x, y in ([-1, 0, 1, 0], [0, 1, 0, -1]), (np.cos(angles), np.sin(angles)):
        with pytest.warns(sl.LinesWarning, match="orthogonal line is undefined"):
            assert get_slopes(sl.fit_lines(x, y)) == approx([0, math.inf, math.nan], nan_ok=True)


def test_constant_predictor_warns_of_undefined_line():
    with pytest.warns(sl.LinesWarning, match="y_on_x.*x is constant"):
        fit = sl.fit_lines([0.1] * 5, Y)
    assert get_slopes(fit)[1:] == [math.inf] * 2 and fit["x_on_y"].predict(y=9) == 0.1
    with pytest.warns(sl.LinesWarning, match="x_on_y.*y is constant"):
        fit = sl.fit_lines(X, [0.1] * 5)
    assert get_slopes(fit)[::2] == [0, 0] and math.isnan(fit.r)


def test_two_points_have_no_interval_and_exact_fit_has_no_residual():
    fit = sl.fit_lines([0, 1], [1, 3])
    assert get_slopes(fit) == approx([2] * 3)
    assert np.isnan([[*line.slope_ci, *line.band(x=0)] for line in fit.lines]).all()
    fit = sl.fit_lines(X / 10, 0.3 * X)
    assert (fit.r2, fit["y_on_x"].residual_sd, fit["y_on_x"].intercept) == (1, 0, 0)


@pytest.mark.parametrize("x, y", [([], []), ([1], [2]), ([1, 1], [2, 2]), ([1, np.nan], [1, 2])])
def test_fewer_than_two_distinct_points_raise(x, y):
    with pytest.raises(sl.LinesError, match="two distinct points"):
        sl.fit_lines(x, y)


def test_weights_are_equivalent_to_repeated_rows():
    fit = sl.fit_lines(X, Y, weights=[1, 1, 1, 1, 0])
    assert (fit["y_on_x"].slope, fit["y_on_x"].intercept, fit.n) == approx((0.6, 1, 4))
    counts = [1, 3, 2, 1, 4]
    repeated = sl.fit_lines(np.repeat(X, counts), np.repeat(Y, counts))
    assert get_slopes(sl.fit_lines(X, Y, weights=np.multiply(counts, 1e-9))) == approx(
        get_slopes(repeated)
    )


def test_weighted_prediction_band_requires_weight():
    line = fit_line("y_on_x", X, Y, weights=np.full(5, 4.0))
    assert line.prediction_band(x=2, weight=4) == approx(
        fit_line("y_on_x", X, Y).prediction_band(x=2)
    )
    with pytest.raises(sl.LinesError, match="weight="):
        line.prediction_band(x=2)


def test_blocked_sums_are_accurate_with_nan_and_leading_outlier():
    x, y = make_sample(45_000)
    x[0], y[7::11] = 1e6, np.nan
    is_complete = ~np.isnan(y)
    fit, expected = (
        sl.fit_lines(x, y, **CLASSICAL),
        stats.linregress(x[is_complete], y[is_complete]),
    )
    assert (fit["y_on_x"].slope, fit["y_on_x"].slope_se) == approx(
        (expected.slope, expected.stderr), rel=1e-10
    )
    assert fit.n_dropped == (~is_complete).sum()


def test_memory_mapped_input_is_not_copied(tmp_path):
    x, y = (np.memmap(tmp_path / name, float, "w+", shape=10**6) for name in "xy")
    x[:], y[:] = make_sample(10**6)
    y[::100] = np.nan
    sl.fit_lines(X, Y)
    tracemalloc.start()
    sl.fit_lines(x, y)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 4 * 2**20  # the columns occupy 15 MiB


def test_log_fit_predicts_in_data_units():
    x = np.array([1, 10, 100, 1000.0])
    line = fit_line("orthogonal", x, 2 * x**0.75, log_scale=True)
    assert (line.slope, line.predict(x=16), line.predict(y=16)) == approx((0.75, 16, 16))
    with pytest.warns(sl.LinesWarning, match="2 rows with a value ≤ 0"):
        assert sl.fit_lines([*X, 0, 1], [*Y, 1, -1], log_scale=True).n_dropped == 2


def test_orthogonal_band_is_the_documented_hyperbola():
    x, y = make_sample()
    line, n, t = fit_line("orthogonal", x, y, **CLASSICAL), len(x), stats.t.ppf(0.975, len(x) - 2)

    def compute_distances(u, v):
        return [
            (v - y.mean()) * np.cos(a) - (u - x.mean()) * np.sin(a)
            for a in np.arctan(line.slope_ci)
        ]

    low, high = compute_distances(x, y)
    c = t * t / (n * (n - 2)) * (low @ high + np.sqrt((low @ low) * (high @ high))) / 2
    for y_limit in line.band(x=X * 5):
        assert np.prod(compute_distances(X * 5, y_limit), axis=0) == approx(c)


@given(samples, st.sampled_from(list(SWAPPED_METHODS)))
def test_swapping_axes_inverts_slope(points, method):
    x, y = points
    line, swapped = fit_line(method, x, y), fit_line(SWAPPED_METHODS[method], y, x)
    assert line.slope * swapped.slope == approx(1)
    if line.slope_ci[0] > 0:
        assert line.band(x=14.0) == approx(swapped.band(y=14.0))


@given(samples, st.sampled_from(list(METHOD_OPTIONS)), st.floats(0.01, 100), st.floats(0, 1e4))
def test_fit_is_equivariant_under_shift_scale_and_permutation(points, method, scale, shift):
    x, y = points
    shift *= method != "weighted_deming"  # its weights depend on the magnitude of x and y
    order = np.random.default_rng(0).permutation(len(x))
    errors = {name: scale * value for name, value in METHOD_OPTIONS[method].items()}
    line = fit_line(method, x, y)
    transformed = fit_line(method, scale * x[order] + shift, scale * y[order] + shift, **errors)
    assert [transformed.slope, *transformed.slope_ci] == approx(
        [line.slope, *line.slope_ci], rel=1e-5
    )
    assert transformed.predict(x=15 * scale + shift) == approx(scale * line.predict(x=15) + shift)


@given(samples, st.floats(1e-3, 1e3))
def test_orthogonal_slope_lies_between_ols_slopes(points, scale):
    fit = sl.fit_lines(points[0], scale * points[1])
    y_on_x, x_on_y, orthogonal = np.abs(get_slopes(fit))
    assert y_on_x * (1 - 1e-12) <= orthogonal <= x_on_y * (1 + 1e-12)
    assert fit.r2 == approx(y_on_x / x_on_y)
    assert [line.predict(x=fit.centroid[0]) for line in fit.lines] == approx([fit.centroid[1]] * 3)
