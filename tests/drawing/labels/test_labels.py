"""Annotation labels: text, number formatting, escaping and style."""

import io
import locale
import re
import shutil

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import (
    CLASSICAL,
    DEFAULT_ROWS,
    X,
    Y,
    assert_nothing_overlaps,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)
from scipy import stats

import seaborn_lines as sl

approx = pytest.approx

SPECIAL_CHARACTER_NAMES = ["$5 & up", "_ctrl", "95%", "$1-$2"]
Y_ON_X_EQUATION = {"methods": "y_on_x", "annot": "equation"}


@pytest.mark.parametrize(
    "x, y, options, expected",
    [
        (X, Y, {"annot": True}, ["R² = 0.68"]),
        (X, Y, {"annot": "p", "methods": "theil_sen"}, ["Pearson's p = 0.086"]),
        (X, Y, {"annot": "{y_on_x.slope_ci}", **CLASSICAL}, ["−0.315 to 2.72"]),
        (X, Y, {"annot": True, "label": "$a_$", "legend": False}, [r"\$a_\$: R² = 0.68"]),
        (
            X,
            101.5 * X**0.002,
            Y_ON_X_EQUATION | {"log_scale": True},
            [r"y = 101.50·x$\mathdefault{^{0.00200000}}$"],
        ),
        (
            X,
            -Y,
            {"annot": ["r", "r2_adj", "p", "n"]},
            ["r = −0.82, adj. R² = 0.57, p = 0.086, n = 5"],
        ),
        (
            X,
            Y,
            {"annot": "equation"},
            [
                "y on x: y = 1.20x − 0.200",
                "x on y: y = 1.77x − 1.90",
                "orthogonal: y = 1.57x − 1.31",
            ],
        ),
        (X, X + Y / 100, {"annot": ["r2", "p"]}, ["R² = 0.9999, p < 0.001"]),
        (X, X + Y / 1e9, {"annot": True}, ["R² > 0.999999"]),
        (X, Y, {"annot": True, "through_origin": True}, ["uncentred R² = 0.91"]),
        (X / 10, 0.3 * X, Y_ON_X_EQUATION, ["y = 3.00x"]),
        (X + 2000, Y, Y_ON_X_EQUATION, ["y = 1.2000x − 2400.2"]),
        (
            X,
            Y / 1e9,
            Y_ON_X_EQUATION,
            [r"y = 1.20×10$\mathdefault{^{-9}}$·x − 2.00×10$\mathdefault{^{-10}}$"],
        ),
        (
            X,
            3 * 10 ** (X / 2),
            Y_ON_X_EQUATION | {"log_scale": (False, True)},
            [r"y = 3.00·10$\mathdefault{^{0.500x}}$"],
        ),
        (
            10**X,
            Y,
            Y_ON_X_EQUATION | {"log_scale": (True, False)},
            [r"y = 1.20·log$\mathdefault{_{10}}$(x) − 0.200"],
        ),
        (pd.date_range("2024", periods=5), Y, Y_ON_X_EQUATION, ["slope = 1.20 per day"]),
        ([-1, 0, 1, 0], [0, 2, 0, -2], Y_ON_X_EQUATION | {"methods": "x_on_y"}, ["x = 0"]),
        (X, -Y, {"annot": "{r:.1f} {orthogonal.slope} {n}"}, ["−0.8 −1.57 5"]),
        (X, X + Y / 100, {"annot": "$R^2$ = {r2}, p = {p}"}, ["$R^2$ = 0.9999, p < 0.001"]),
        (X, Y, {"annot": "{method} {slope:.1f}"}, ["y on x 1.2", "x on y 1.8", "orthogonal 1.6"]),
        (X, Y, {"annot": lambda fit: f"{fit.n} cows"}, ["5 cows"]),
    ],
)
def test_annot_produces_expected_text(ax, x, y, options, expected):
    ax.threelines(x, y, **options)
    assert get_texts(ax) == expected
    assert_nothing_overlaps(ax.figure)


def test_r2_label_is_deduplicated_within_group(ax):
    ax.threelines(X, Y, annot=True)
    ax.threelines(X, Y, annot=True, methods="bisector")
    assert get_texts(ax) == ["R² = 0.68"]


def test_ascii_minus_follows_unicode_minus_setting(ax):
    mpl.rcParams["axes.unicode_minus"] = False
    ax.threelines(X, Y, **Y_ON_X_EQUATION)
    assert get_texts(ax) == ["y = 1.20x - 0.200"]


def plot_named_groups():
    x, y = make_sample(60)
    return sl.threelineplot(x=x, y=y, hue=np.repeat(SPECIAL_CHARACTER_NAMES, 15), annot=["r2", "p"])


def test_svg_keeps_group_names_as_literal_text():
    mpl.rcParams["svg.fonttype"] = "none"
    plot_named_groups().figure.savefig(svg := io.StringIO(), format="svg")
    svg_texts = re.findall(r">([^<>]*)</text>", svg.getvalue().replace("&amp;", "&"))
    for name in SPECIAL_CHARACTER_NAMES:
        assert name in svg_texts and any(text.startswith(f"{name}: R² = ") for text in svg_texts)


def test_mathtext_in_label_is_preserved(ax):
    ax.threelines(X, Y, label=r"$\alpha$ cells", annot=True, legend=False)
    assert get_texts(ax) == [r"$\alpha$ cells: R² = 0.68"]


@pytest.mark.skipif(not (shutil.which("latex") and shutil.which("dvipng")), reason="needs LaTeX")
def test_usetex_escapes_labels_and_legend():
    mpl.rcParams["text.usetex"] = True
    ax = plot_named_groups()
    ax.threelines(
        *make_sample(), log_scale=True, methods="y_on_x", annot="equation", prediction=True
    )
    ax.figure.set_size_inches(9, 7)
    assert_nothing_overlaps(ax.figure)
    assert get_texts(ax.get_legend())[:3] == [r"\$5 \& up", r"\_ctrl", r"95\%"]
    assert "R$^2$" in get_texts(ax)[0] and "p $<$ 0.001" in " ".join(get_texts(ax))


def test_sizes_scale_with_plotting_context():
    def measure_sizes(context):
        with sns.plotting_context(context):
            ax = plt.figure(figsize=(9, 7)).subplots()
            line = ax.threelines(X, Y, annot=True).lines[0]
        render_pixels(ax.figure)
        legend = ax.get_legend().get_texts()[0]
        return np.array([line.get_linewidth(), ax.texts[0].get_fontsize(), legend.get_fontsize()])

    assert measure_sizes("talk") == pytest.approx(1.5 * measure_sizes("notebook"))


def test_dark_background_gets_light_text_and_lines(ax):
    ax.set_facecolor("black")
    overlay = ax.threelines(*make_sample(), annot=True)
    assert min(get_rgb(ax.texts[0]) + get_rgb(ax.get_legend().get_texts()[0])) > 0.8
    assert (
        all(sum(get_rgb(line)) > 1.5 for line in overlay.lines)
        and get_texts(ax.get_legend()) == DEFAULT_ROWS
    )


def test_large_scatter_is_rasterized_in_svg():
    mpl.rcParams["svg.fonttype"] = "none"
    x, y = make_sample(100_000)
    sl.threelineplot(x=x, y=y, annot=True).figure.savefig(svg := io.StringIO(), format="svg")
    svg = svg.getvalue()
    assert len(svg) < 500_000 and svg.count("<image") == 1 and "R² = " in svg and "#cc3311" in svg


def test_trend_interval_uses_slope_time_unit(ax):
    days, y = 200 * np.arange(20), np.arange(20) + np.random.default_rng(0).normal(size=20)
    dates = np.datetime64("2000-01-01") + days.astype("timedelta64[D]")
    ax.threelines(dates, y, methods="y_on_x", ci_method="classical", annot=["slope"])
    fit = stats.linregress(days / 365.25, y)
    low, high = fit.slope + stats.t.ppf([0.025, 0.975], 18) * fit.stderr
    assert get_texts(ax) == [f"slope = {fit.slope:.2f} per year (95% CI {low:.2f} to {high:.2f})"]


def test_second_call_adds_method_prefix_to_both_labels(ax):
    first = ax.threelines(X, Y, methods="y_on_x", annot="equation")
    assert get_texts(ax) == ["y = 1.20x − 0.200"] and first.lines[0].get_linestyle() == "-"
    second = ax.threelines(X, Y, methods="orthogonal", annot="b = {slope}")
    assert get_texts(ax) == ["y on x: y = 1.20x − 0.200", "orthogonal: b = 1.57"]
    assert first.lines[0].get_linestyle() != second.lines[0].get_linestyle()


def test_decimal_separator_follows_tick_locale(ax, monkeypatch):
    conventions = locale.localeconv() | {"decimal_point": ","}
    monkeypatch.setattr(locale, "localeconv", lambda: conventions)
    mpl.rcParams["axes.formatter.use_locale"] = True
    ax.threelines(X, Y, methods="y_on_x", annot=["equation", "r2_adj", "n"])
    assert get_texts(ax) == ["y = 1,20x − 0,200", "adj. R² = 0,57; n = 5"]


def test_slope_rank_correlation_and_error_statistics_match_references(ax):
    x, y = make_sample()
    options = {"methods": "y_on_x", "ci_method": "classical"}
    ax.threelines(x, y, annot=["slope", "spearman", "kendall", "rmse", "bias", "ccc"], **options)
    ols, t = stats.linregress(x, y), stats.t.ppf(0.975, 38)
    ccc = 2 * np.cov(x, y, bias=True)[0, 1] / (x.var() + y.var() + (x.mean() - y.mean()) ** 2)
    low, high = ols.slope - t * ols.stderr, ols.slope + t * ols.stderr
    assert get_texts(ax) == [
        f"slope = {ols.slope:.2f} (95% CI {low:.2f} to {high:.2f})",
        f"Spearman's ρ = {stats.spearmanr(x, y)[0]:.2f}, "
        f"Kendall's τ = {stats.kendalltau(x, y)[0]:.2f}, "
        f"RMSE = {np.mean((y - x) ** 2) ** 0.5:.1f}, bias (y − x) = {np.mean(y - x):.1f}, "
        f"CCC = {ccc:.2f}",
    ]
    ax = plt.figure().gca()
    ax.threelines(x, y, annot="{slope_ci:.1f}, p = {slope_p}, {bias:.0f}", **options)
    assert get_texts(ax) == [f"{low:.1f} to {high:.1f}, p < 0.001, {np.mean(y - x):.0f}"]


@pytest.mark.parametrize(
    "step, text",
    [
        ("1h", "1.20 per hour"),
        ("10D", "0.120 per day"),
        ("1461D", "0.300 per year"),
        ("7305D", "0.600 per decade"),
    ],
)
def test_trend_time_unit_depends_on_date_range(ax, step, text):
    dates = pd.date_range("1950", periods=5, freq=step)
    line = ax.threelines(dates, Y, methods="y_on_x", annot="slope").fit["y_on_x"]
    assert get_texts(ax)[0].startswith(f"slope = {text} (95% CI")
    assert line.slope == approx(1.2 / (pd.Timedelta(step) / pd.Timedelta("1D")))


def test_p_label_names_its_test_and_two_point_group_omits_r2(ax):
    ax.threelines(X, Y, methods="theil_sen", annot="slope = {slope}, p = {p}")
    assert get_texts(ax)[0].endswith("p = 0.086 (Pearson's)")
    ax = sl.threelineplot(x=X, y=Y, hue=list("aaabb"), annot=True, ax=plt.figure().gca())
    assert get_texts(ax) == ["a: R² = 0.43"]
    ax = sl.threelineplot(x=X, y=Y, units=X, annot="p", ax=plt.figure().gca())
    assert get_texts(ax)[0].startswith("clustered p")


def test_pearson_p_is_qualified_beside_theil_sen_interval(ax):
    fit = ax.threelines(X, Y, methods="theil_sen", annot=["slope", "p"]).fit
    assert get_texts(ax)[1] == "Pearson's p = 0.086" and fit.summary()["Pearson's p"][0] == "0.086"


def test_trend_slope_appears_once_in_label(ax):
    ax.threelines(
        pd.date_range("2000", periods=5), Y, methods="y_on_x", annot=["equation", "slope"]
    )
    assert get_texts(ax)[0].count("slope") == 1


def test_hue_levels_keep_mathtext_and_escape_currency(ax):
    ax.threelines(*make_sample(), hue=["$T=1$", "$5-$10"] * 20, annot="n", methods="y_on_x")
    assert get_texts(ax) == ["$T=1$: n = 20", r"\$5-\$10: n = 20"]


def test_prediction_metrics_are_qualified_in_label(ax):
    x, y = X, 1.5 * X + [0.1, -0.1, 0, 0.1, -0.1]
    ax.threelines(x, y, methods="y_on_x", annot=["r2", "r2_identity", "mae", "bias"])
    identity_r2 = 1 - np.sum((y - x) ** 2) / 10
    assert get_texts(ax) == [
        f"R² of the fit = 0.998, R² (about y = x) = −{-identity_r2:.2f}, MAE = 1.50, "
        "bias (y − x) = 1.50"
    ]


def test_label_omits_method_name_if_only_another_panel_has_other_methods():
    figure, axes = plt.subplots(1, 2, figsize=(10, 4))
    x, y = make_sample()
    for ax, methods in zip(axes, (["y_on_x"], ["y_on_x", "x_on_y"]), strict=True):
        ax.threelines(x, y, methods=methods, annot="slope", legend="outside lower center")
    render_pixels(figure)
    slope_text = f"slope = {np.polyfit(x, y, 1)[0]:.3g}"
    assert get_texts(axes[0])[0].startswith(slope_text)
    assert get_texts(axes[1])[0].startswith(f"y on x: {slope_text}")
