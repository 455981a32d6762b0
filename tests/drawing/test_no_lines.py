"""``methods=[]`` annotates an existing plot and draws no line."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from helpers import BILL_COLUMNS, X, Y
from scipy import stats

import seaborn_lines as sl

TEMPLATE = "{r:.3f} {p:.2g} {n}"


def make_sample():
    x, noise = np.random.default_rng(1).normal(size=(2, 30))
    return x, 0.4 * x + noise


def test_regplot_is_annotated_without_adding_a_line(ax):
    x, y = make_sample()
    sns.regplot(x=x, y=y, ax=ax)
    user_lines = list(ax.lines)
    ax.threelines(methods=[], annot=TEMPLATE)
    r, p = stats.pearsonr(x, y)
    assert [text.get_text() for text in ax.texts] == [f"{r:.3f} {p:.2g} 30"]
    assert list(ax.lines) == user_lines


def test_lmplot_gets_statistics_of_each_facet_and_group(penguins):
    table = penguins.dropna()
    grid = sns.lmplot(table, **BILL_COLUMNS, hue="species", col="sex", ci=None)
    fits = sl.threelines(grid, methods=[], annot=["r", "n"]).fits
    assert len(fits) == 6
    for sex, ax in grid.axes_dict.items():
        assert len(ax.lines) == len(ax.texts) == 3
        for species, rows in table[table["sex"] == sex].groupby("species"):
            r = stats.pearsonr(rows[BILL_COLUMNS["x"]], rows[BILL_COLUMNS["y"]]).statistic
            assert sl.get_fits(ax)[species].r == pytest.approx(r)


def test_tables_give_r_p_and_n(ax):
    x, y = make_sample()
    fit = ax.threelines(x, y, methods=[], annot=True).fit
    expected = stats.pearsonr(x, y)
    low, high = expected.confidence_interval()
    [record] = fit.to_frame().to_dict("records")
    assert [record[name] for name in ("r", "pvalue", "n")] == pytest.approx([*expected, 30])
    [cells] = fit.summary().to_dict("records")
    assert (cells["r"], cells["n"]) == (f"{expected.statistic:.3f}", "30")
    assert cells["r 95% CI"] == f"{low:.3f} to {high:.3f}"
    assert "slope" not in record and "Slope" not in cells
    assert f"r = {expected.statistic:.3f}" in repr(fit) and "<table>" not in fit._repr_html_()


def test_tables_mix_fits_with_and_without_lines():
    figure, axes = plt.subplots(1, 2)
    axes[0].threelines(X, Y, methods=[], annot=True)
    axes[1].threelines(X, Y, methods="y_on_x")
    fits = sl.get_fits(figure)
    expected = np.polyfit(X, Y, 1)[0]
    assert list(fits.to_frame()["slope"]) == pytest.approx([np.nan, expected], nan_ok=True)
    assert list(fits.summary()["Line"]) == ["", "y on x"]


def test_common_slope_gives_within_group_r(ax, penguins):
    table = penguins.dropna()
    options = {"hue": "species", "common_slope": True, "ci_method": "classical"}
    fits = ax.threelines(**BILL_COLUMNS, data=table, methods=[], annot="r", **options).fits
    columns = table[list(BILL_COLUMNS.values())]
    centered = columns - columns.groupby(table["species"]).transform("mean")
    expected = centered.corr().iloc[0, 1]
    assert list(fits.to_frame()["r"]) == pytest.approx([expected] * 3)
    assert list(fits.summary()["within-group r"]) == [f"{expected:.3f}"] * 3
    assert f"within-group r = {expected:.3f}" in repr(fits)
    with pytest.raises(sl.LinesError, match=r"methods=\[\]"):
        sl.compare_slopes(fits)


def test_ellipse_needs_no_annot(ax):
    overlay = ax.threelines(*make_sample(), methods=[], ellipse=True)
    assert len(overlay.ellipses) == 1 and not ax.lines


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"annot": False}, "requires annot or ellipse"),
        ({"annot": []}, "requires annot or ellipse"),
        ({"bands": True}, "bands=True requires a line"),
        ({"prediction": True}, "prediction=True requires a line"),
        ({"residuals": "y_on_x"}, "residuals='y_on_x' requires a line"),
        ({"annot": "equation"}, "requires a line for 'equation'"),
        ({"annot": ["r", "slope"]}, "requires a line for 'slope'"),
        ({"annot": "{r} {slope_p}"}, "requires a line for 'slope_p'"),
        ({"annot": "{orthogonal.slope}"}, "requires a line for 'orthogonal.slope'"),
        ({"yerr": 1}, r"yerr does not apply to methods=\[\]"),
    ],
)
def test_option_that_needs_a_line_raises(ax, options, message):
    with pytest.raises(sl.LinesError, match=message):
        ax.threelines(X, Y, methods=[], **{"annot": True, **options})


@pytest.mark.parametrize("options", [{"robust": True}, {"ci_method": "bootstrap"}])
def test_correlation_does_not_depend_on_methods(ax, options):
    x, y = make_sample()
    fit = ax.threelines(x, y, methods=[], annot="p", **options).fit
    expected = sl.fit_lines(x, y, methods="y_on_x", **options)
    assert (fit.r, fit.pvalue) == pytest.approx((expected.r, expected.pvalue))


def test_fit_lines_requires_a_method():
    with pytest.raises(sl.LinesError, match="methods is empty"):
        sl.fit_lines(X, Y, methods=[])
