"""The warning for a regplot line that has the dash pattern of another method."""

import numpy as np
import pytest
import seaborn as sns
from helpers import X, Y

import seaborn_lines as sl


@pytest.mark.parametrize("options", [{}, {"ci": None}, {"line_kws": {"lw": 1}}])
def test_solid_regplot_line_warns(ax, options):
    sns.regplot(x=X, y=Y, ax=ax, **options)
    with pytest.warns(sl.LinesWarning, match="mistake it for the orthogonal line.*fit_reg=False"):
        ax.threelines()


@pytest.mark.parametrize(
    ("regplot_options", "options"),
    [
        ({"fit_reg": False}, {}),
        ({"line_kws": {"linestyle": "-."}}, {}),
        ({"line_kws": {"label": "least squares"}}, {}),
        ({}, {"methods": "y_on_x"}),
        ({}, {"methods": [], "annot": "r"}),
    ],
)
def test_unambiguous_regplot_does_not_warn(ax, recwarn, regplot_options, options):
    sns.regplot(x=X, y=Y, ax=ax, **regplot_options)
    ax.threelines(**options)
    assert not [item for item in recwarn if item.category is sl.LinesWarning]


def test_user_model_line_does_not_warn(ax, recwarn):
    ax.scatter(X, Y)
    grid = np.linspace(min(X), max(X), 100)
    ax.plot(grid, grid)
    ax.threelines()
    assert not [item for item in recwarn if item.category is sl.LinesWarning]
