"""`compare_slopes` for each method, and the fits that it rejects."""

import numpy as np
import pytest
from helpers import METHOD_OPTIONS, X, Y, make_sample

import seaborn_lines as sl


def test_common_slope_is_equivariant_under_axis_swap_and_scaling():
    groups = [make_sample(seed=seed) for seed in range(3)]

    def compare_groups(method, transform=lambda x, y: (x, y)):
        fits = [
            sl.fit_lines(*transform(*group), methods=method, **METHOD_OPTIONS[method])
            for group in groups
        ]
        return sl.compare_slopes(fits, method)

    actual, reference = compare_groups("x_on_y"), compare_groups("y_on_x", lambda x, y: (y, x))
    assert (actual.slope, actual.pvalue) == pytest.approx((1 / reference.slope, reference.pvalue))
    actual, reference = (
        compare_groups("deming"),
        compare_groups("orthogonal", lambda x, y: (x, y / 2)),
    )
    assert (actual.slope, actual.pvalue) == pytest.approx((2 * reference.slope, reference.pvalue))
    with pytest.raises(sl.LinesError, match="must support a common slope"):
        compare_groups("theil_sen")


@pytest.mark.parametrize("method", ["orthogonal", "geometric_mean"])
def test_opposite_slopes_differ_significantly(method):
    x, y = make_sample()
    fits = [sl.fit_lines(x, sign * y, methods=method) for sign in (1, -1)]
    assert sl.compare_slopes(fits, method).pvalue < 1e-6


@pytest.mark.parametrize(
    "other_fit_options, message",
    [
        ([], "two or more"),
        ([{"methods": "bisector"}], "Not every fit"),
        ([{"log_scale": True}], "differ in"),
    ],
)
def test_incompatible_fits_raise(other_fit_options, message):
    with pytest.raises(sl.LinesError, match=message):
        sl.compare_slopes(
            [sl.fit_lines(X, Y, **options) for options in ({}, *other_fit_options)], "y_on_x"
        )


def test_duplicate_group_raises(ax):
    for _ in range(2):
        ax.threelines(*make_sample(), hue=np.arange(40) % 2)
    with pytest.raises(sl.LinesError, match="more than once"):
        sl.compare_slopes(sl.get_fits(ax), "y_on_x")
