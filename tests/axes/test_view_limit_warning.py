"""The warning for lines that lie outside the view limits."""

import matplotlib.pyplot as plt
import pytest
from helpers import X, Y

import seaborn_lines as sl


def test_lines_outside_view_limits_warn(ax):
    ax.scatter(X, Y)
    with pytest.warns(sl.LinesWarning, match="outside the view"):
        ax.threelines(X + 2000, Y)
    with pytest.warns(sl.LinesWarning, match="outside the view"):
        plt.figure().add_subplot(xlim=(50, 60)).threelines(X, Y)
