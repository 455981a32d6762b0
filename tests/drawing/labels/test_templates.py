"""Annotation templates: field substitution, mathtext braces and qualifiers."""

import numpy as np
import pytest
from helpers import BILL_COLUMNS, X, Y, get_texts, render_pixels

import seaborn_lines as sl

# For X and Y, r = 12 / √212 = 0.82, and y on x is y = 1.2x − 0.2.


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (r"$\it{r}$ = {r}", r"$\it{r}$ = 0.82"),
        ("$R^{2}$ = {r2}", "$R^{2}$ = 0.68"),
        ("$R^{{2}}$ = {r2}", "$R^{2}$ = 0.68"),
        ("$r = {r}$", "$r = 0.82$"),
        (r"$\mathbf{r = {r}}$", r"$\mathbf{r = 0.82}$"),
        (r"$\frac{a}{b_{n}}$ = {n}", r"$\frac{a}{b_{n}}$ = 5"),
        ("$x^{{{slope:.1f}}}$", "$x^{1.2}$"),
        ("n_{n}", "n_5"),
        ("W = {slope}L + {intercept}", "W = 1.20L − 0.200"),
        ("W = {intercept:.1f} + {slope:.1f}L", "W = −0.2 + 1.2L"),
        ("$y={slope:.1f}x+{y_on_x.intercept:.1f}$", "$y=1.2x-0.2$"),
        ("CD4+ {intercept:.1f}", "CD4+ −0.2"),
    ],
)
def test_template_is_filled_as_typed(ax, template, expected):
    ax.threelines(X, Y, methods="y_on_x", annot=template)
    render_pixels(ax.figure)
    assert get_texts(ax) == [expected]


def test_p_qualifiers_share_one_pair_of_parentheses(ax):
    rng = np.random.default_rng(0)
    x, y = np.arange(1900, 1960), rng.normal(size=60).cumsum()
    fit = ax.threelines(x, y, methods="y_on_x", annot="p = {p}").fit
    assert fit.pvalue > 0.05 and get_texts(ax)[0].endswith("(serial; Pearson's p < 0.001)")


def test_uncentred_r2_keeps_its_qualifier(ax):
    overlay = ax.threelines(X, Y, methods="y_on_x", through_origin=True, annot="R² = {r2:.3f}")
    assert get_texts(ax) == [f"R² = {(X @ Y) ** 2 / (X @ X) / (Y @ Y):.3f} (uncentred)"]
    assert "The R² value is uncentred" in overlay.caption()


def test_qualifier_in_the_template_is_not_repeated(ax):
    ax.threelines(X, Y, through_origin=True, annot="Uncentred R² = {r2:.1f}")
    assert get_texts(ax) == ["Uncentred R² = 0.9"]


def test_within_group_r2_keeps_its_qualifier_in_the_legend(ax, penguins):
    options = {"methods": "y_on_x", "line_kws": {"label": "{group}: {r2:.3f}"}}
    sl.threelineplot(penguins, **BILL_COLUMNS, hue="species", common_slope=True, **options, ax=ax)
    columns = penguins[list(BILL_COLUMNS.values())]
    centred = (columns - columns.groupby(penguins["species"]).transform("mean")).dropna()
    expected = np.corrcoef(centred.to_numpy().T)[0, 1] ** 2
    assert get_texts(ax.get_legend())[0] == f"Adelie: {expected:.3f} (within-group)"
    assert "The R² value is within-group" in sl.get_caption(ax)
