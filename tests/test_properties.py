"""Property-based tests: valid input gives correct results; only invalid input raises LinesError."""

import contextlib
import inspect
import math
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from helpers import METHOD_OPTIONS
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import seaborn_lines as sl

TYPICAL_VALUES = st.one_of(st.integers(-3, 9).map(float), st.integers(1, 999).map(lambda k: k / 10))
EDGE_VALUES = st.sampled_from([math.nan, math.inf, -math.inf, 0.0, 1e-12, 1e12, 0.1 + 0.2])
CONTAINER_FACTORIES = st.sampled_from(
    [list, np.array, pd.Series, np.ma.masked_invalid, lambda v: pd.array(v, "Float64")]
)
ARBITRARY_VALUES = [
    None,
    True,
    -1,
    0.5,
    1e9,
    math.nan,
    "",
    "a",
    [],
    [1, 2],
    {},
    {"a": 1},
    np.ones(3),
    object(),
]


@st.composite
def draw_call(draw, scales=(1, 1, 1e-9, 1e9, 1e-120, 1e120)):
    row_count = draw(st.integers(0, 14))

    def draw_column(values=TYPICAL_VALUES | TYPICAL_VALUES | TYPICAL_VALUES | EDGE_VALUES):
        return np.array(draw(st.lists(values, min_size=row_count, max_size=row_count)))

    x, y = (draw_column() * draw(st.sampled_from(scales)) for _ in "xy")
    methods = draw(st.lists(st.sampled_from(list(METHOD_OPTIONS)), min_size=1, max_size=2))
    options = {"methods": methods}
    for method in methods:
        options |= METHOD_OPTIONS[method]
    option_sets = [
        {"weights": abs(draw_column())},
        {"through_origin": True},
        {"log_scale": True},
        {"log_scale": (False, True)},
        {"ci_method": "jackknife"},
        {"ci_method": "classical"},
        {"ci_method": "serial"},
        {"units": np.arange(row_count) // 2},
        {"robust": True},
        {"ci_method": "bootstrap", "n_boot": 20},
        {
            "methods": ["york"],
            "xerr": abs(draw_column()),
            "yerr": abs(draw_column()),
            "err_corr": draw(st.sampled_from([0, 0.5, 1])),
        },
    ]
    for option_set in draw(st.lists(st.sampled_from(option_sets), max_size=2)):
        options |= option_set
    return x, y, options


MOMENT_METHODS = {"y_on_x", "x_on_y", "orthogonal", "deming", "geometric_mean", "bisector"}


def get_fitted_row_mask(x, y, options):
    """Return the mask of the rows of `x` and `y` that the manual says are fitted."""
    columns = [x, y, *(value for value in options.values() if isinstance(value, np.ndarray))]
    row_mask = np.isfinite(columns).all(axis=0) & (options.get("weights", 1) > 0)
    for values, is_log in zip((x, y), np.broadcast_to(options.get("log_scale", 0), 2), strict=True):
        row_mask &= (values > 0) | (not is_log)
    return row_mask


def are_options_valid(options):
    methods, ci_method = set(options["methods"]), options.get("ci_method")
    if ci_method in ("jackknife", "bootstrap"):
        cluster_methods = set(METHOD_OPTIONS)
    else:
        cluster_methods = set() if ci_method else MOMENT_METHODS | {"weighted_deming"}
    supporting_methods = {
        "weights": MOMENT_METHODS,
        "through_origin": MOMENT_METHODS | {"york"},
        "log_scale": set(METHOD_OPTIONS) - {"weighted_deming"},
        "robust": set() if options.keys() & {"weights", "through_origin"} else MOMENT_METHODS,
        "units": cluster_methods,
        "serial": MOMENT_METHODS | {"theil_sen"},
        "jackknife": set() if "robust" in options else MOMENT_METHODS | {"york", "weighted_deming"},
    }
    are_supported = all(
        methods <= supporting_methods[name]
        for name in supporting_methods
        if name in options or name == ci_method
    )
    return are_supported and (ci_method == "bootstrap" or "n_boot" not in options)


def is_valid_call(x, y, options, rows=True):
    row_mask = get_fitted_row_mask(x, y, options) & rows
    errors = np.broadcast_to(options.get("xerr", 1) + options.get("yerr", 1), len(x))
    return (
        are_options_valid(options)
        and len(set(zip(x[row_mask], y[row_mask], strict=True))) > 1
        and len(set(options.get("units", np.arange(len(x) + 3))[: len(x)][row_mask]))
        >= (3 if "units" in options else 0)
        and (errors[row_mask] > 0).all()
        and ("weighted_deming" not in options["methods"] or min(*x[row_mask], *y[row_mask]) > 0)
    )


@contextlib.contextmanager
def expect_success_if(is_valid):
    """Allow LinesError only if `is_valid` is false, and no warning except LinesWarning."""
    with warnings.catch_warnings(), contextlib.suppress(*() if is_valid else [sl.LinesError]):
        warnings.simplefilter("ignore", sl.LinesWarning)
        yield


@given(draw_call(), CONTAINER_FACTORIES)
def test_fit_results_satisfy_invariants(call, make_container):
    x, y, options = call
    with expect_success_if(is_valid := is_valid_call(x, y, options)):
        fit = sl.fit_lines(make_container(x), make_container(y), **options)
        assert is_valid
        assert (
            fit.n == get_fitted_row_mask(x, y, options).sum() == len(x) - fit.n_dropped
            and not abs(fit.r) > 1
        )
        assert len(fit.to_frame()) == len(fit.summary()) == len(fit.lines)
        assert str(fit) and fit._repr_html_() and not fit.test_r(0.5).pvalue > 1
        for line in fit.lines:
            low, high = line.slope_ci
            tolerance = 1e-9 * abs(line.slope)
            assert not (
                low < high
                and (line.slope < low - tolerance or line.slope > high + tolerance)
                and math.isfinite(line.slope)
            )
            assert not line.test_slope(1).pvalue > 1 and not line.slope_p > 1
            for coordinate in ({"x": 2.0}, {"y": 2.0}):
                (low, high), prediction = line.band(**coordinate), line.predict(**coordinate)
                assert not low > high and isinstance(prediction, float)


@given(draw_call())
def test_y_on_x_slope_matches_exact_arithmetic(call):
    x, y, _ = call
    with expect_success_if(is_valid_call(x, y, {"methods": ["y_on_x"]})):
        line = sl.fit_lines(x, y)["y_on_x"]
        x, y = (column[np.isfinite(x) & np.isfinite(y)] for column in (x, y))
        if np.ptp(x):
            exact_columns = (np.array([*map(Fraction, column)]) for column in (x, y))
            dx, dy = (column - column.mean() for column in exact_columns)
            assert line.slope == pytest.approx(
                float(dx @ dy / (dx @ dx)), abs=1e-12 * np.ptp(y) / np.ptp(x)
            )
        else:
            assert math.isnan(line.slope)


def compute_rank(*columns):
    """Return the matrix rank of the scaled and centred `columns`, with a tolerance of 1e-6."""
    if not len(columns[0]):
        return 0
    matrix = np.array([column / (np.abs(column).max() or 1) for column in columns]).T
    return np.linalg.matrix_rank(matrix - matrix.mean(axis=0), 1e-6)


@given(draw_call())
def test_analysis_results_satisfy_invariants(call):
    x, y, options = call
    diagnose_options = {name: options[name] for name in ("weights", "log_scale") if name in options}
    with expect_success_if(compute_rank(x[get_fitted_row_mask(x, y, diagnose_options)]) == 1):
        assert sl.diagnose(x, y, **diagnose_options)["leverage"].sum() == pytest.approx(2, rel=1e-3)
    z, row_mask = np.arange(len(x)) % 3.0, get_fitted_row_mask(x, y, {})
    with expect_success_if(compute_rank(x[row_mask], y[row_mask], z[row_mask]) == 3):
        assert abs(sl.partial_correlation(x, y, z).r) <= 1
    with expect_success_if(row_mask.sum() > 2 and compute_rank(x[row_mask], y[row_mask])):
        assert sl.agreement(x, y).bias == pytest.approx(np.mean(y[row_mask] - x[row_mask]))
    pairs = [(x, column) for column in (y, y[::-1])]
    with expect_success_if(
        all(
            compute_rank(*(column[get_fitted_row_mask(*pair, {})] for column in pair)) == 2
            for pair in pairs
        )
    ):
        fits = [sl.fit_lines(*pair, methods="y_on_x") for pair in pairs]
        assert 0 <= sl.compare_slopes(fits).pvalue <= 1
    with expect_success_if(False):
        fits = [sl.fit_lines(*pair, **options) for pair in pairs]
        result = sl.compare_slopes(fits, options["methods"][0])
        assert str(result) and not result.pvalue > 1 and not result.elevation.pvalue > 1


@given(draw_call(scales=(1, 1, 1e-9, 1e9)), st.data())
def test_overlay_is_finite_and_removable(call, data):
    x, y, options = call
    levels = st.sampled_from(["a", "_b", "$c$", 1, None])
    plot_options = data.draw(
        st.fixed_dictionaries(
            {},
            optional={
                "hue": st.lists(levels, min_size=len(x), max_size=len(x)),
                "ci": st.just(95),
                "annot": st.sampled_from([["equation", "r", "p"], "{slope} {r2_adj}", ["slope"]]),
                "residuals": st.just(options["methods"][0]),
                "truncate": st.just(False),
                "identity": st.just(True),
                "pool": st.just(True),
            },
        )
    )
    hue = np.array(plot_options.get("hue", [0] * len(x)), object)
    group_masks = [hue == level for level in set(hue) - {None}]
    group_masks = (
        [np.any(group_masks, axis=0)] if "pool" in plot_options and group_masks else group_masks
    )
    is_valid = group_masks and all(is_valid_call(x, y, options, rows) for rows in group_masks)
    # A pyplot figure would stay open whenever hypothesis aborts an example.
    ax = FigureCanvasAgg(Figure((6, 4), dpi=30)).figure.add_subplot(xticks=[], yticks=[])
    if data.draw(st.booleans()):
        ax.plot([0, 1, 0])
    children = ax.get_children()
    with expect_success_if(is_valid):
        overlay = ax.threelines(x, y, **options, **plot_options)
        assert len(overlay.fits) == len(group_masks) or not is_valid
        assert all(np.isfinite(line.get_xydata()).all() for line in overlay.lines)
        ax.minorticks_off()
        ax.figure.canvas.draw()
        assert ("n = " in overlay.caption()) == bool(overlay.fits)
        overlay.remove()
    assert ax.get_children() == children


@pytest.mark.parametrize("name", list(inspect.signature(sl.threelines).parameters)[4:])
def test_arbitrary_option_value_draws_or_raises_lines_error(name, ax):
    x, default = np.arange(8.0), inspect.signature(sl.threelines).parameters[name].default
    for value in [default, *ARBITRARY_VALUES]:
        base_options = {
            "annot": True,
            "ci": 95,
            "hue": x % 2 if name in ("hue_order", "palette") else None,
        }
        with expect_success_if(value is default):
            overlay = ax.threelines(x, x**2, **base_options | {name: value})
            ax.figure.canvas.draw()
            assert overlay.lines or value is not default
            overlay.remove()
        assert not ax.has_data()
