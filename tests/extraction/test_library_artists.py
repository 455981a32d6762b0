"""seaborn's and plotnine's artists are identified regardless of the user's styling."""

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.ticker import FixedFormatter

import seaborn_lines as sl

pytestmark = pytest.mark.filterwarnings("ignore:seaborn's y-on-x line is solid")

# In a balanced design the means have the same least-squares line as the rows.
TABLE = pd.DataFrame({"x": np.repeat([0.5, 1, 2], 10), "group": list("ab") * 15})
TABLE["y"] = 10 * TABLE.x + np.random.default_rng(0).normal(size=30)
COLUMNS = {"data": TABLE, "x": "x", "y": "y"}
MEANS = {"x_estimator": np.mean, "x_ci": None, "n_boot": 20}
X = np.arange(1.0, 9)
Y = np.array([52.0, 110, 95, 180, 150, 245, 335, 264])
PlotnineFormatter = type("MyFixedFormatter", (FixedFormatter,), {"__module__": "plotnine._mpl"})


@pytest.mark.parametrize(
    "function, keywords",
    [
        (sns.regplot, MEANS),
        (sns.regplot, MEANS | {"line_kws": {"lw": 3}}),
        (sns.regplot, MEANS | {"line_kws": {"lw": 3}, "ci": None}),
        (sns.regplot, MEANS | {"line_kws": {"lw": 3, "color": "k"}}),
        (sns.regplot, MEANS | {"scatter_kws": {"s": 9}, "marker": "x"}),
        (sns.stripplot, {"linewidth": 0.5}),
        (sns.stripplot, {"linewidth": 0.5, "jitter": 0.3, "zorder": 1}),
        (sns.stripplot, {"linewidth": 1, "edgecolor": "k"}),
        (sns.stripplot, {"linewidth": 1, "marker": "x"}),
        (sns.stripplot, {"linewidth": 1, "hue": "group", "dodge": True}),
        (sns.lineplot, {"marker": "o", "ls": "", "mew": 2, "n_boot": 20}),
        (sns.pointplot, {"ls": "none", "ms": 4, "mew": 2, "capsize": 0.1, "n_boot": 20}),
    ],
)
def test_restyled_means_and_jitter_raise(ax, function, keywords):
    np.random.seed(0)  # noqa: NPY002  # stripplot's jitter uses the global generator
    if function in (sns.stripplot, sns.pointplot):
        keywords = keywords | {"native_scale": True}
    function(**COLUMNS, **keywords, ax=ax)
    with pytest.raises(sl.LinesError, match="jittered or averaged"):
        ax.threelines()


def test_data_under_regplot_means_are_fitted(ax):
    sns.scatterplot(**COLUMNS, ax=ax)
    sns.regplot(**COLUMNS, **MEANS, ax=ax)
    assert ax.threelines().fit.n == 30


@pytest.mark.parametrize(
    "scatter_keywords, line_keywords, has_band",
    [
        ({"s": 50}, {"lw": 3}, True),
        ({"color": "#1f77b4"}, {"color": "#1f77b4"}, False),
        ({"color": "#1f77b4", "s": 50}, {"color": "#1f77b4", "label": "fit"}, False),
        ({"color": "C1", "s": 50}, {"color": "C1"}, False),
    ],
)
def test_user_scatter_with_model_line_is_fitted(ax, scatter_keywords, line_keywords, has_band):
    grid = np.linspace(1, 8, 100)
    fitted = np.polyval(np.polyfit(X, Y, 1), grid)
    ax.scatter(X, Y, **scatter_keywords)
    ax.plot(grid, fitted, **line_keywords)
    if has_band:
        ax.fill_between(grid, fitted - 9, fitted + 9, alpha=0.15)
    assert ax.threelines().fit.n == 8


@pytest.mark.parametrize(
    "keywords", [{"edgecolor": "k", "zorder": 3}, {"color": "C0", "edgecolor": ".3"}]
)
def test_user_clusters_are_fitted(ax, keywords):
    for offset in (0, 50, 100):
        ax.scatter(X + offset, Y + offset**2 / 99, **keywords)
    assert sum(fit.n for fit in ax.threelines().fits) == 24


def draw_plotnine_axes(ax, role, transform, breaks, labels=None):
    """As plotnine does, plot transformed values and label the ticks with the original ones."""
    ax.scatter(**{role: transform(Y), "xy".replace(role, ""): X})
    axis = getattr(ax, f"{role}axis")
    axis.set_ticks(transform(np.array(breaks, float)))
    axis.set_major_formatter(PlotnineFormatter(labels or [str(value) for value in breaks]))


@pytest.mark.parametrize("role", "xy")
@pytest.mark.parametrize(
    "transform, breaks, labels, advice",
    [
        (np.negative, [100, 200, 300], None, "ax.invert_{}axis"),
        (np.log10, [50, 100, 300], None, "{}='np.log10"),
        (np.log10, [10, 100, 1000], None, "{}='np.log10"),
        (np.log10, [100, 1000], ["$10^{2}$", "$10^{3}$"], "{}='np.log10"),
        (np.sqrt, [100, 200, 300], None, "{}='np.sqrt"),
        (np.reciprocal, [60, 110, 300], None, "transformed column as aes.{}"),
    ],
)
def test_transformed_plotnine_scale_raises(ax, role, transform, breaks, labels, advice):
    draw_plotnine_axes(ax, role, transform, breaks, labels)
    with pytest.raises(sl.LinesError, match=advice.format(role)):
        ax.threelines()


def test_explicit_columns_must_be_plotnine_coordinates(ax):
    draw_plotnine_axes(ax, "y", np.log10, [50, 100, 300])
    with pytest.raises(sl.LinesError, match="plotnine log10 scale"):
        ax.threelines(X, Y)
    assert ax.threelines(X, np.log10(Y)).fit.r == pytest.approx(np.corrcoef(X, np.log10(Y))[0, 1])


@pytest.mark.parametrize(
    "labels", [None, ["0.1k", "0.2k", "0.3k"], ["low", "mid", "high"], ["1990", "2000", "2010"]]
)
def test_linear_plotnine_scale_is_fitted(ax, labels):
    draw_plotnine_axes(ax, "y", np.positive, [100, 200, 300], labels)
    assert ax.threelines().fit.r == pytest.approx(np.corrcoef(X, Y)[0, 1])


def test_relabelled_matplotlib_ticks_are_fitted(ax):
    ax.scatter(X, np.log10(Y))
    ax.set_yticks(np.log10([50, 100, 300]), ["50", "100", "300"])
    assert ax.threelines().fit.r == pytest.approx(np.corrcoef(X, np.log10(Y))[0, 1])
