"""Which artists, and which of their points, count as data."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from extraction.support import (
    DEPTH,
    LENGTH,
)
from helpers import (
    BILL_COLUMNS,
    SLOPES,
    X,
    Y,
    get_slopes,
    make_sample,
)

import seaborn_lines as sl


def test_masked_and_zero_size_points_are_ignored(ax):
    ax.scatter([*X, 6, 7], np.ma.masked_equal([*Y, -999, 50], -999), s=[9] * 6 + [0])
    assert get_slopes(ax.threelines().fit) == pytest.approx(SLOPES)


def test_transparent_colormapped_points_are_ignored(ax):
    x, y = make_sample()
    ax.scatter(x, y, c=y, alpha=np.repeat([1.0, 0.0], [30, 10]))
    assert ax.threelines().fit.n == 30


def test_threelineplot_points_are_extracted(ax):
    sl.threelineplot(x=X, y=Y)
    assert get_slopes(ax.threelines().fit) == pytest.approx(SLOPES)
    ax.scatter(X, 2 * Y)
    assert [fit["y_on_x"].slope for fit in ax.threelines().fits] == pytest.approx([1.2, 2.4])


def test_reference_line_is_ignored(ax, penguins):
    ax.plot([0, 1], [0, 1], "k:")
    sl.threelineplot(penguins, **BILL_COLUMNS)
    assert len(ax.collections[0].get_offsets()) == 342 and ax.get_xlim()[1] > 59.6


@pytest.mark.parametrize(
    "draw",
    [
        lambda table: plt.hexbin(table[LENGTH], table[DEPTH]),
        lambda table: sns.histplot(table, **BILL_COLUMNS),
        lambda table: sns.kdeplot(table, **BILL_COLUMNS),
        lambda table: sns.lineplot(table, **BILL_COLUMNS, errorbar=None),
        lambda table: sns.stripplot(table, x="species", y=DEPTH),
        lambda table: plt.boxplot([[1, 2, 2, 2, 3, 9], [0, 5, 5, 5, 6, 20]]),
        lambda table: pd.Series(Y, ["1", "2", "5", "10", "50"]).plot(style="o"),
        lambda table: pd.Series(Y, pd.to_timedelta(X, "h")).plot(style="o"),
        lambda table: plt.gca(),
    ],
)
def test_plot_without_numeric_scatter_raises(draw, penguins):
    draw(penguins.dropna())
    with pytest.raises(sl.LinesError, match="as x and y"):
        plt.gca().threelines()
