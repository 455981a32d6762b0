"""Validation of the fitting and drawing options, and of call signatures."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import X, Y, render_pixels

import seaborn_lines as sl


@pytest.mark.parametrize(
    "options, message",
    [
        ({"methods": "sma"}, "Use 'geometric_mean'"),
        ({"methods": "RMA"}, "'geometric_mean'.*'deming'"),
        ({"methods": "tls"}, "Use 'orthogonal'"),
        ({"methods": ["ols"]}, "Use 'y_on_x'"),
        ({"methods": "Theil-Sen"}, "Use 'theil_sen'"),
        ({"methods": []}, "requires annot or ellipse"),
        ({"ci": 0.95}, "write ci=95"),
        ({"ci": True}, "percentage"),
        ({"ci": 100}, "percentage"),
        ({"ci_method": "bca"}, "ci_method"),
        ({"n_boot": 50}, "n_boot=50 requires ci_method='bootstrap'"),
        ({"seed": 1}, "seed=1 requires ci_method='bootstrap'"),
        ({"ci_method": "bootstrap", "n_boot": 10**9}, "n_boot"),
        ({"ci_method": "jackknife", "methods": "theil_sen"}, "theil_sen does not support"),
        (
            {"weights": X, "methods": ["y_on_x", "passing_bablok"]},
            "passing_bablok does not support weights",
        ),
        ({"through_origin": True, "methods": "theil_sen"}, "through_origin"),
        ({"weights": -X}, "weights must.*non-negative"),
        ({"weights": X[:3]}, "'weights' has 3"),
        ({"xerr": 1, "yerr": 1}, "xerr does not apply"),
        ({"methods": "deming", "xerr": 1}, "together"),
        ({"methods": "deming", "xerr": X, "yerr": X}, "use york"),
        ({"methods": "york"}, "requires measurement errors"),
        ({"methods": "york", "yerr": -1}, "yerr must"),
        ({"methods": "york", "xerr": 1, "yerr": 1, "err_corr": X}, "err_corr must be between"),
        ({"methods": "weighted_deming", "log_scale": True}, "cannot be fitted on logs"),
        ({"log_scale": "x"}, "log_scale"),
        ({"prediction": True, "methods": "orthogonal"}, "prediction=True does not apply"),
        ({"prediction": True, "weights": X}, "weight"),
        ({"residuals": "deming"}, "Add it to methods"),
        ({"annot": ["r2", "mape"]}, "annot must be True"),
        ({"annot": "{mape}"}, "cannot be filled in"),
        ({"annot": True, "annot_kws": {"loc": "top"}}, "loc.* must be one of"),
        ({"color": "blurple"}, "not a matplotlib colour"),
        ({"line_kws": {"thickness": 2}}, "line_kws"),
        ({"line_kws": {"york": {"lw": 2}}}, "not drawn"),
        ({"ci": 95, "methods": "y_on_x", "band_kws": {"alpha": 7}}, "band_kws"),
        ({"scatter": True, "marker": "blob"}, "marker"),
        ({"hue": list("aabbb"), "palette": {"a": "r"}}, "no colour for 'b'"),
        ({"hue": list("aabbb"), "hue_order": ["c"]}, "none of the levels"),
        ({"hue_order": 3}, "list of levels"),
        ({"residuals": True}, "name of a method"),
        ({"units": list("aabbb")}, "three or more levels.*got 2"),
        ({"units": X, "methods": "theil_sen"}, "theil_sen does not support units.*bootstrap"),
        ({"units": X, "methods": "york", "yerr": 1}, "york does not support units"),
        ({"units": X, "ci_method": "classical"}, "does not support units"),
        (
            {"ci_method": "serial", "methods": "passing_bablok"},
            "does not support ci_method='serial'",
        ),
        ({"robust": True, "methods": "theil_sen"}, "does not support robust"),
        ({"robust": True, "weights": X}, "robust=True does not support weights"),
        ({"bands": "ols"}, "bands.*'ols'.*'y_on_x'"),
        ({"bands": ["y_on_x", "york"]}, "bands refers to 'york'"),
        ({"bands": 95}, "bands must be True"),
        ({"ellipse": 100}, "ellipse must be a percentage.*got 100"),
        ({"ellipse": -5}, "ellipse must be a percentage.*got -5"),
        ({"ellipse": 0.95}, "write ellipse=95"),
        ({"common_slope": True}, "two or more groups"),
        ({"common_slope": True, "methods": "bisector"}, "bisector does not support common_slope"),
        ({"points": "data"}, "omit x and y"),
        ({"legend": "outside"}, "outside lower center"),
        ({"hue": list("ab")}, "hue has 2"),
    ],
)
def test_invalid_option_raises_and_preserves_axes_state(ax, options, message):
    ax.scatter(X, Y)
    initial_pixels, children = render_pixels(ax.figure), ax.get_children()
    with pytest.raises(sl.LinesError, match=message):
        ax.threelines(X, Y, **options)
    assert ax.get_children() == children
    assert (render_pixels(ax.figure) == initial_pixels).all()


def test_misspelled_keyword_suggests_closest_match():
    with pytest.raises(TypeError, match="Did you mean 'methods'"):
        sl.fit_lines(X, Y, method="y_on_x")


def test_invalid_data_creates_no_figure():
    with pytest.raises(sl.LinesError):
        sl.threelineplot(x=X, y=Y[:2])
    assert not plt.get_fignums()


@pytest.mark.parametrize("projection", ["polar", "3d"])
def test_non_rectilinear_projection_raises(projection):
    ax = plt.figure().add_subplot(projection=projection)
    for call in (lambda: ax.threelines(X, Y), lambda: sl.threelineplot(x=X, y=Y, ax=ax)):
        with pytest.raises(sl.LinesError, match=projection):
            call()


def test_group_count_above_limit_raises():
    x = np.arange(300.0)
    with pytest.raises(sl.LinesError, match=r"limit of 100.*continuous"):
        sl.threelineplot(x=x, y=x, hue=x)


@pytest.mark.parametrize(
    ("keyword", "advice"),
    [
        ({"order": 2}, "Only straight lines"),
        ({"lowess": True}, "Only straight lines"),
        ({"logx": True}, r"log_scale=\(True, False\)"),
        ({"errorbar": "ci"}, "ci=95"),
        ({"markers": ["o"]}, "marker="),
        ({"col": "site"}, "sns.relplot"),
    ],
)
def test_regplot_or_lmplot_keyword_suggests_alternative(keyword, advice):
    with pytest.raises(TypeError, match=advice):
        sl.threelineplot(x=X, y=Y, **keyword)


def test_positional_columns_suggest_keyword_call(penguins):
    with pytest.raises(TypeError, match=r"fit_lines\(data=table, x='a', y='b'\)"):
        sl.fit_lines(penguins, "a", "b")


@pytest.mark.parametrize(
    "function, parameter",
    [
        (function, parameter)
        for function in (sl.threelineplot, sl.differenceplot)
        for parameter in ("line_kws", "band_kws", "annot_kws", "scatter_kws")
    ]
    + [(sl.diagnosticplot, "scatter_kws")],
)
def test_non_string_keyword_raises(function, parameter):
    with pytest.raises(sl.LinesError, match=f"keys of {parameter} must be .* got the key 4"):
        function(x=X, y=Y, **{parameter: {4: {"color": "k"}}})


def test_non_string_method_keyword_raises(ax):
    with pytest.raises(sl.LinesError, match=r"keys of line_kws\['y_on_x'\]"):
        ax.threelines(X, Y, line_kws={"y_on_x": {4: "k"}})


@pytest.mark.parametrize("columns", [(X, Y), ()])
def test_figure_without_axes_raises(columns):
    with pytest.raises(sl.LinesError, match="add_subplot"):
        sl.threelines(plt.figure(), *columns)
