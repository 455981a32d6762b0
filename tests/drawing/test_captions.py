"""Captions and tables describe the drawn artists and identify each group."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    DEFAULT_ROWS,
    X,
    Y,
    find_legends,
    get_rgb,
    get_texts,
    make_sample,
)
from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea, VPacker
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx

SPECIES = ["Adelie", "Gentoo", "Chinstrap"]


def infer_confidence_level(band, x, y):
    """Return the level, in percent, at which the classical y-on-x band matches `band`."""
    vertices = band.get_paths()[0].vertices
    fit = stats.linregress(x, y)
    residuals = y - fit.intercept - fit.slope * x
    leverage = 1 / len(x) + (vertices[:, 0] - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    standard_errors = np.sqrt(residuals @ residuals / (len(x) - 2) * leverage)
    t = np.median(
        abs(vertices[:, 1] - fit.intercept - fit.slope * vertices[:, 0]) / standard_errors
    )
    return round(100 - 200 * stats.t.sf(t, len(x) - 2))


def test_get_caption_covers_every_overlay(penguins):
    figure, axes = plt.subplots(1, 2)
    assert sl.get_caption(figure) == ""
    sl.threelineplot(x=X, y=Y, methods="y_on_x", ax=axes[0])
    axes[0].threelines(methods="theil_sen")
    sl.differenceplot(x=X, y=Y, ax=axes[1])
    text = sl.get_caption(figure)
    assert "y on x" in text and "Theil-Sen" in text and "Panel 2: solid line, mean diff" in text
    grid = sns.FacetGrid(penguins, col="sex").map(sl.threelineplot, *BILL_COLUMNS.values())
    assert sl.get_caption(grid).endswith("n = 168 for sex = male and 165 for sex = female.")


def test_unnamed_groups_are_numbered_with_color_names(ax, penguins):
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="species", legend=False)
    overlay = ax.threelines(methods="y_on_x")
    names = ["group 1 (blue)", "group 2 (orange)", "group 3 (green)"]
    assert overlay.fits.summary()["Group"].tolist() == names
    assert f"151 for {names[0]}, 123 for {names[1]}" in overlay.caption() and names[2] in str(
        overlay
    )
    ax = plt.figure().gca()
    ax.plot(X, Y, "ko", X, -Y, "k^")
    assert "group 2 (black triangles)" in str(ax.threelines())


def test_caption_deduplicates_repeated_counts(penguins):
    table = penguins.dropna(subset=list(BILL_COLUMNS.values()))
    figure, axes = plt.subplots(2, 3)
    for ax in axes.flat:
        sl.threelineplot(table, **BILL_COLUMNS, hue="species", methods="y_on_x", ax=ax)
    assert sl.get_caption(figure) == (
        "Solid lines, least-squares regression of y on x. "
        "n = 151 for Adelie, 123 for Gentoo and 68 for Chinstrap, in each panel."
    )
    grid = sns.relplot(penguins, **BILL_COLUMNS, hue="species", col="sex")
    overlay = sl.threelines(grid, methods="y_on_x")
    assert overlay.caption().endswith(
        "For Adelie, Gentoo and Chinstrap, n = 73, 61 and 34 in sex = male; "
        "73, 58 and 34 in sex = female."
    )


@pytest.mark.parametrize("is_single_call", [True, False])
def test_group_names_are_inferred_from_sibling_axes(penguins, is_single_call):
    figure, axes = plt.subplots(1, 3, figsize=(9, 3))
    for ax in axes:
        sns.scatterplot(penguins, **BILL_COLUMNS, hue="species", legend=ax is axes[1], ax=ax)
    axes[1].get_legend().remove()
    for target in [figure] if is_single_call else axes:
        sl.threelines(target, legend="outside lower center", standardize=True)
    assert [fit.group for fit in sl.get_fits(figure)] == SPECIES * 3
    assert get_texts(find_legends(figure)[0])[:5] == SPECIES + DEFAULT_ROWS[:2]


def test_conflicting_sibling_legends_leave_groups_unnamed(penguins):
    figure, axes = plt.subplots(1, 3)
    for ax, hue, legend in zip(axes, ("species", "island", "island"), (1, 1, 0), strict=True):
        sns.scatterplot(penguins, **BILL_COLUMNS, hue=hue, legend=bool(legend), ax=ax)
    assert [fit.group for fit in sl.threelines(figure).fits[-3:]] == [None] * 3


def test_offsetbox_legend_provides_group_names(ax):
    """plotnine builds its legend from offset boxes instead of a Legend."""
    rows = []
    for name, color in ("up", "r"), ("down", "b"):
        area = DrawingArea(10, 10)
        area.add_artist(plt.Line2D([5], [5], marker="o", color=color, linestyle="none"))
        rows.append(HPacker(children=[area, TextArea(name)]))
    ax.figure.add_artist(AnchoredOffsetbox("right", child=VPacker(children=rows)))
    ax.scatter([*X, *X], [*-Y, *Y], c=list("bbbbbrrrrr"))
    assert ax.threelines().fits["up"]["y_on_x"].slope == pytest.approx(1.2)


def test_caption_distinguishes_weights_from_weighted_deming(ax):
    weights_caption = ax.threelines(
        *make_sample(), methods="deming", weights=np.arange(1, 41)
    ).caption()
    constant_cv_caption = ax.threelines(*make_sample(), methods="weighted_deming").caption()
    assert "relative weights" in weights_caption and "constant-CV" in constant_cv_caption


def test_caption_and_summary_describe_lines_bands_and_groups(ax):
    x, y = make_sample()
    overlay = ax.threelines(x, y, ci=90)
    assert overlay.caption() == (
        "Dashed green line, least-squares regression of y on x; dotted blue line, least-squares "
        "regression of x on y; solid red line, orthogonal regression. Each band is the pointwise "
        "90% confidence interval of its own line: classical. n = 40."
    )
    overlay = plt.figure().gca().threelines(x, y, hue=["$5 & up"] * 30 + ["<b>_x"] * 10)
    assert overlay.caption().endswith("n = 30 for $5 & up and 10 for <b>_x.")
    table = overlay.fits.summary()
    assert table["Group"].tolist() == ["$5 & up"] * 3 + ["<b>_x"] * 3
    assert table["Line"].tolist() == DEFAULT_ROWS * 2 and set(table.map(type).stack()) == {str}
    assert float(table["Slope"][0]) == approx(np.polyfit(x[:30], y[:30], 1)[0], rel=1e-3)


def test_caption_omits_removed_artists(ax):
    overlay = ax.threelines(*make_sample(), ci=95)
    for artist in (*overlay.bands, overlay.lines[1]):
        artist.remove()
    assert "y on x" in overlay.caption() and not re.search("x on y|band", overlay.caption())


def test_caption_gives_reason_for_missing_band(ax):
    x, y = np.random.default_rng(0).normal(size=(2, 20))
    overlay = ax.threelines(x, y, ci=95)
    assert "line is faint and has no band, because the data rule out no dir" in overlay.caption()
    assert "no band" not in plt.figure().gca().threelines(x, y).caption()


@pytest.mark.parametrize("annot", [["p"], "p = {p}", True])
@pytest.mark.parametrize("ci_method", ["sandwich", "jackknife", "bootstrap"])
def test_caption_explains_qualified_p_value(ax, annot, ci_method):
    caption = ax.threelines(*make_sample(), annot=annot, ci_method=ci_method).caption()
    assert (f"The {ci_method} p allows for uneven scatter." in caption) == (annot is not True)


def test_every_caption_sentence_matches_artists_on_mixed_panels():
    figure, axes = plt.subplot_mosaic("ABC", figsize=(12, 4))
    for name, ax in axes.items():
        ax.set_title(name)
    data = {
        "M": make_sample(30, 1),
        "F": make_sample(20, 2),
        "B": make_sample(25, 3),
        "C": make_sample(35, 4),
    }
    for sex in "MF":
        axes["A"].scatter(*data[sex], label=sex)
    axes["A"].legend()
    axes["B"].scatter(*data["B"])
    axes["C"].loglog(*data["C"], "o")
    options = {"methods": "y_on_x", "ci_method": "classical"}
    overlay_a, overlay_b, overlay_c = (
        axes[n].threelines(ci=ci, **options) for n, ci in zip("ABC", (95, 68, 95), strict=True)
    )

    sentences = re.split(r"(?<=\.) ", sl.get_caption(figure))
    assert sentences.pop(0) == "Solid lines, least-squares regression of y on x."
    assert not any(
        line.is_dashed() for overlay in (overlay_a, overlay_b, overlay_c) for line in overlay.lines
    )
    for line, (x, y) in zip(
        [*overlay_a.lines, *overlay_b.lines], list(data.values())[:3], strict=True
    ):
        assert np.allclose(line.get_ydata(), np.polyval(np.polyfit(x, y, 1), line.get_xdata()))

    assert sentences.pop() == (
        "Panel C: fit to the logarithms of both variables; 95% bands; n = 35."
    )
    drawn_x, drawn_y = np.log10(overlay_c.lines[0].get_xydata()).T
    assert np.allclose(drawn_y, np.polyval(np.polyfit(*np.log10(data["C"]), 1), drawn_x))

    assert sentences.pop(0) == (
        "Each band is the pointwise confidence interval of its own line: classical."
    )
    assert sentences.pop(0) == "Panel A: 95% bands; n = 30 for M and 20 for F."
    assert [
        infer_confidence_level(band, *data[sex])
        for band, sex in zip(overlay_a.bands, "MF", strict=True)
    ] == [95, 95]
    [log_band] = overlay_c.bands
    log_band.get_paths()[0].vertices = np.log10(log_band.get_paths()[0].vertices)
    assert infer_confidence_level(log_band, *np.log10(data["C"])) == 95
    assert sentences.pop(0) == "Panel B: 68% bands; n = 25."
    assert infer_confidence_level(overlay_b.bands[0], *data["B"]) == 68

    scatters = [*axes["A"].collections[:2], axes["B"].collections[0]]
    assert [len(points.get_offsets()) for points in scatters] == [30, 20, 25]
    assert len(axes["C"].lines[0].get_xdata()) == 35
    assert sentences == []


def test_caption_gives_confidence_level_of_each_line(ax):
    ax.threelines(*make_sample(), methods="y_on_x", ci=95)
    ax.threelines(methods="orthogonal", ci=68)
    caption = sl.get_caption(ax)
    assert "For the y on x line, each band is the pointwise 95%" in caption
    assert "For the orthogonal line, each band is the pointwise 68%" in caption


@pytest.mark.parametrize(
    ("scale", "expected_variables"),
    [
        (True, "both variables"),
        ((True, False), "x"),
        ((False, True), "y"),
    ],
)
def test_caption_distinguishes_log_and_raw_fits_on_linear_axes(ax, scale, expected_variables):
    ax.threelines(*make_sample(), methods="y_on_x")
    ax.threelines(methods="x_on_y", log_scale=scale)
    caption = sl.get_caption(ax)
    assert "For the y on x line, the fit is to the raw values." in caption
    assert f"For the x on y line, the fit is to the logarithms of {expected_variables}." in caption
    assert "axes" not in caption and "axis" not in caption


def test_caption_names_only_the_interval_methods_used(ax):
    x, y = make_sample(200)
    homoscedastic_caption = ax.threelines(x, y, methods="y_on_x", ci=95).caption()
    heteroscedastic_y = x + (x - 9) ** 2 * np.random.default_rng(1).normal(size=200) / 20
    heteroscedastic_caption = (
        plt.figure().gca().threelines(x, heteroscedastic_y, methods="y_on_x", ci=95).caption()
    )
    assert "classical" in homoscedastic_caption and "sandwich" not in homoscedastic_caption
    assert "sandwich" in heteroscedastic_caption and "classical" not in heteroscedastic_caption


def test_caption_lists_colors_only_without_legend(ax, penguins):
    options = {"hue": "species", "palette": "Dark2", "methods": "y_on_x"}
    assert "Colours" not in sl.get_caption(sl.threelineplot(penguins, **BILL_COLUMNS, **options))
    ax = sl.threelineplot(penguins, **BILL_COLUMNS, legend=False, ax=plt.figure().gca(), **options)
    assert get_rgb(ax.lines[0]) == sns.color_palette("Dark2")[0]
    assert "Colours: Adelie, teal; Gentoo, orange; Chinstrap, " in sl.get_caption(ax)


def test_caption_describes_current_line_style(ax):
    overlay = ax.threelines(X, Y, methods="y_on_x")
    overlay.lines[0].set(linestyle=":", color="purple")
    assert overlay.caption().startswith("Dotted purple line, least-squares")


def test_caption_names_group_of_n_when_other_groups_are_skipped(ax):
    with pytest.warns(sl.LinesWarning, match="group 'b'.*has 1 usable row\\."):
        sl.threelineplot(x=X, y=Y, hue=list("aaaab"))
    assert sl.get_caption(ax).endswith("n = 4 for a.")


@pytest.mark.parametrize(
    "has_user_scatter, marker_name", [(False, "Hollow points"), (True, "Crosses")]
)
def test_caption_names_exclusion_marker_and_counts_excluded_points(
    ax, has_user_scatter, marker_name
):
    x, y = make_sample(20)
    y[0] = np.nan
    if has_user_scatter:
        ax.scatter(x, y)
    caption = ax.threelines(x, y, exclude=np.arange(20) >= 17).caption()
    assert caption.endswith(f"{marker_name} were excluded from the fit. n = 16 (3 more excluded).")


def test_caption_counts_clusters_and_points_separately(ax):
    caption = ax.threelines(*make_sample(20), units=np.arange(20) // 4).caption()
    assert caption.endswith("n = 20 from 5 units.")


def test_caption_explains_serial_p_value(ax):
    random_walk = np.random.default_rng(0).normal(size=60).cumsum()
    caption = ax.threelines(np.arange(60), random_walk, ci_method="serial", annot="p").caption()
    assert "The serial p allows for autocorrelation." in caption
