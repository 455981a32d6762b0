"""Data ellipses: geometry, coverage, colour and axis limits."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import (
    BILL_COLUMNS,
    X,
    Y,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)
from matplotlib.path import Path
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx


def test_lines_pass_through_ellipse_tangent_points_and_major_axis(ax):
    overlay = ax.threelines(*make_sample(noise=2), ellipse=True)
    outline, fit = overlay.ellipses[0].get_xy(), overlay.fit
    distance = np.hypot(*(outline - fit.centroid).T)
    for method, coordinate in (
        ("y_on_x", outline[:, 0]),
        ("x_on_y", outline[:, 1]),
        ("orthogonal", distance),
    ):
        for x, y in outline[
            [coordinate.argmax(), coordinate.argmin()][: 1 if coordinate is distance else 2]
        ]:
            slope = (y - fit.centroid[1]) / (x - fit.centroid[0])
            assert slope == approx(fit[method].slope, rel=0.01)
    assert (
        "95% data ellipse" in get_texts(ax.get_legend())
        and "ellipse holds 95%" in overlay.caption()
    )
    assert ax.get_ylim()[1] > outline[:, 1].max()


@pytest.mark.parametrize(
    "options", [{}, {"log_scale": True}, {"weights": np.arange(1, 41)}, {"through_origin": True}]
)
def test_ellipse_is_contour_of_normal_distribution(ax, options):
    to_fitted_space = np.log10 if "log_scale" in options else np.asarray
    outline = to_fitted_space(
        ax.threelines(*make_sample(), ellipse=80, **options).ellipses[0].get_xy()
    )
    points, weights = to_fitted_space(make_sample()), options.get("weights")
    centred = outline - np.average(points, 1, weights)
    inverse = np.linalg.inv(np.cov(points, aweights=weights, bias=True) * 40 / 39)
    assert np.sum(centred @ inverse * centred, 1) == approx(
        2 * 41 * 39 / (40 * 38) * stats.f.ppf(0.8, 2, 38)
    )


def test_small_sample_ellipse_has_nominal_coverage():
    coverages = []
    for points in np.random.default_rng(0).normal(size=(500, 2, 45)):
        outline = sl.fit_lines(*points[:, :5])._compute_ellipse(80)
        coverages.append(Path(outline).contains_points(points[:, 5:].T).mean())
    assert np.mean(coverages) == approx(0.8, abs=0.03)


def test_robust_ellipse_ignores_outliers(ax):
    x, y = make_sample(100)
    y[:2] = 300
    nonrobust, robust = (ax.threelines(x, y, ellipse=True, robust=flag) for flag in (False, True))
    assert robust.ellipses[0].get_xy()[:, 1].max() < 45 < nonrobust.ellipses[0].get_xy()[:, 1].max()


def test_ellipse_uses_group_color_and_is_removable(ax, penguins):
    for _, rows in penguins.groupby("species"):
        ax.scatter(*(rows[name] for name in BILL_COLUMNS.values()))
    before = render_pixels(ax.figure)
    overlay = ax.threelines(ellipse=99, methods="y_on_x")
    assert [e.get_edgecolor()[:3] for e in overlay.ellipses] == list(map(get_rgb, overlay.lines))
    overlay.remove()
    assert (render_pixels(ax.figure) == before).all()
    with pytest.warns(sl.LinesWarning, match="ellipse=95 is not drawn"):
        assert not plt.figure().gca().threelines(X, 2 * X, ellipse=True).ellipses


def test_limits_include_ellipse_unless_set_by_user(ax):
    ax.scatter(X, Y)
    ax.set_xlim(0, 6)
    before = render_pixels(ax.figure)
    overlay = ax.threelines(ellipse=True)
    y, (bottom, top) = overlay.ellipses[0].get_xy()[:, 1], ax.get_ylim()
    assert bottom < y.min() < 0 and y.max() < top and ax.get_xlim() == (0, 6)
    overlay.remove()
    assert (render_pixels(ax.figure) == before).all()
