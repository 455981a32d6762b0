"""Confidence and prediction bands: geometry, line selection and style."""

import io

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import (
    X,
    Y,
    get_rgb,
    get_texts,
    make_high_leverage_sample,
    make_sample,
    render_pixels,
)
from matplotlib.path import Path
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx


@pytest.mark.filterwarnings("ignore:The orthogonal line has no band")
@pytest.mark.parametrize("seed", range(30))
def test_band_contains_its_line_and_is_not_clipped(ax, seed):
    x, y = make_sample(12, seed, noise=2)
    overlay = ax.threelines(x, y, ci=95, standardize=False)
    lines_with_band = [
        artist
        for artist, line in zip(overlay.lines, overlay.fit.lines, strict=True)
        if line.slope_ci != (-np.inf, np.inf)
    ]
    for line, band in zip(lines_with_band, overlay.bands, strict=True):
        start, stop = line.get_xydata()
        line_points = start + np.linspace(0.001, 0.999, 50)[:, None] * (stop - start)
        assert Path(band.get_paths()[0].vertices).contains_points(line_points).all()
    x_range = np.array([x.min(), x.max()])
    vertices = overlay.bands[0].get_paths()[0].vertices
    limits = np.array(overlay.fit["y_on_x"].band(x_range))
    assert (vertices[:, 1].min(), vertices[:, 1].max()) == approx((limits.min(), limits.max()))


@pytest.mark.parametrize(
    "options, line_indices, confidence_level",
    [
        ({"bands": True}, [0, 1, 2], 95),
        ({"bands": True, "ci": 80}, [0, 1, 2], 80),
        ({"bands": "x_on_y"}, [1], 95),
        ({"bands": ["y_on_x", "orthogonal"], "ci": 90}, [0, 2], 90),
        ({"bands": False, "ci": 90}, [], 90),
        ({}, [], 95),
    ],
)
def test_bands_option_selects_lines(ax, options, line_indices, confidence_level):
    overlay = ax.threelines(*make_sample(), **options)
    colors = [tuple(band.get_facecolor()[0, :3]) for band in overlay.bands]
    assert (
        colors == [get_rgb(overlay.lines[i]) for i in line_indices]
        and overlay.fit.ci == confidence_level
    )
    assert ("of its own line" in overlay.caption()) == (len(line_indices) == 3)
    assert ("Each band" in overlay.caption()) == bool(line_indices)


def test_prediction_band_alpha_is_below_confidence_band_alpha(ax):
    options = {"methods": "y_on_x", "prediction": True, "band_kws": {"alpha": 0.3}}
    prediction, confidence = ax.threelines(*make_sample(), ci=95, **options).bands
    assert prediction.get_alpha() < 0.15 and confidence.get_alpha() == 0.3
    assert ax.threelines(*make_sample(), **options).bands[0].get_alpha() == 0.3


@pytest.mark.parametrize(
    "options", [{"methods": "geometric_mean"}, {"methods": "bisector"}, {"standardize": True}]
)
def test_unknown_slope_sign_omits_band_and_reports_reason(ax, options):
    x, y = [1, 2, 3, 4, 5, 6], [3, 1, 4, 1, 5, 3]
    assert stats.pearsonr(x, y).pvalue > 0.05
    overlay = ax.threelines(x, y, ci=95, **options)
    assert len(overlay.bands) == len(overlay.lines) - 1
    assert get_texts(ax.get_legend())[-1] == "direction unknown"
    assert "has no band, because the sign of its slope is unknown" in overlay.caption()


def test_only_the_group_without_a_band_is_faint(ax):
    (x, y), hue = make_sample(12, noise=0.2), ["sure"] * 12 + ["weak"] * 6
    points = [*x, 1, 2, 3, 4, 5, 6], [*y, 3, 1, 4, 1, 5, 3]
    overlay = ax.threelines(*points, hue=hue, methods="geometric_mean", ci=95)
    assert len(overlay.bands) == 1 and [line.get_alpha() for line in overlay.lines] == [None, 0.3]
    assert get_texts(ax.get_legend()) == ["sure", "weak", "geometric mean", "direction unknown"]


def test_prediction_is_independent_of_bands_selection(ax):
    overlay = ax.threelines(
        *make_sample(), methods=["y_on_x", "orthogonal"], bands="orthogonal", prediction=True
    )
    assert [tuple(b.get_facecolor()[0, :3]) for b in overlay.bands] == list(
        map(get_rgb, overlay.lines)
    )
    assert {"95% confidence", "95% prediction"} < set(get_texts(ax.get_legend()))


@pytest.mark.parametrize("has_user_legend", [False, True])
def test_postscript_band_is_stroked_instead_of_filled(has_user_legend):
    def count_operators(**options):
        ax = plt.figure().gca()
        ax.threelines(*make_sample(), methods="y_on_x", scatter=False, **options)
        if has_user_legend:
            ax.legend(frameon=False)
        ax.figure.savefig(file := io.StringIO(), format="eps")
        tokens = file.getvalue().split("%%EndProlog")[1].split()
        return np.array([tokens.count("fill"), tokens.count("stroke")])

    # Two bands, each drawn on the Axes and as a legend handle.
    assert (count_operators(ci=95, prediction=True) - count_operators()).tolist() == [0, 4]
    assert (count_operators(ci=95, band_kws={"alpha": 1}) - count_operators()).tolist() == [1, 0]


@pytest.mark.parametrize("confidence_level", [50, 80, 99])
def test_prediction_band_matches_classical_formula(ax, confidence_level):
    overlay = ax.threelines(
        X, Y, methods="y_on_x", ci=confidence_level, bands=False, prediction=True
    )
    x, y = overlay.bands[0].get_paths()[0].vertices.T
    # The residual variance is 6.8 / 3, and the line is y = 1.2x − 0.2.
    half_width = stats.t.ppf(0.5 + confidence_level / 200, 3) * np.sqrt(
        6.8 / 3 * (1 + 1 / 5 + (x - 3) ** 2 / 10)
    )
    assert abs(y - (1.2 * x - 0.2)) == pytest.approx(half_width)
    assert f"{confidence_level}% prediction" in overlay.caption()


@pytest.mark.filterwarnings("ignore:The point at")
def test_wide_band_has_lower_alpha_and_visible_edge(ax):
    x, y = make_high_leverage_sample()
    overlay = ax.threelines(x, y, ci=95, standardize=True, scatter=False, legend=False)
    default_alpha = plt.figure().gca().threelines(*make_sample(), ci=95).bands[0].get_alpha()
    assert overlay.bands[0].get_alpha() < 0.7 * default_alpha
    for band in overlay.bands[1:]:
        band.set_visible(False)
    for line in overlay.lines:
        line.set_alpha(0)
    image = render_pixels(ax.figure)[::-1, :, 0]
    column, row = ax.transData.transform((x.mean(), overlay.fit["y_on_x"].band(x.mean())[1]))
    intensity_profile = image[int(row) - 8 : int(row) + 9, int(column)].astype(int)
    assert (
        intensity_profile.min() < intensity_profile[0] - 20
        and intensity_profile[0] < intensity_profile[-1] == 255
    )


@pytest.mark.filterwarnings("ignore:The point at")
def test_wide_band_keeps_user_alpha(ax):
    overlay = ax.threelines(
        *make_high_leverage_sample(), ci=95, standardize=True, band_kws={"alpha": 0.3}
    )
    assert {band.get_alpha() for band in overlay.bands} == {0.3}


def test_postscript_default_format_does_not_affect_raster_bands():
    images = []
    for default_format in "png", "ps":
        mpl.rcParams["savefig.format"] = default_format
        images.append(
            render_pixels(sl.threelineplot(x=X, y=2 * X + Y, ci=95, ax=plt.figure().gca()).figure)
        )
    assert (images[0] == images[1]).all()
