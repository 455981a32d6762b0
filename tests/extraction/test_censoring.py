"""Detecting points that errorbar draws as upper or lower limits."""

import numpy as np
import pytest
from helpers import X, Y, make_sample

import seaborn_lines as sl


def test_censored_points_raise_unless_excluded(ax):
    (x, y), is_censored = make_sample(), np.arange(40) < 3
    ax.errorbar(x, y, 1, fmt="none", uplims=is_censored)
    ax.scatter(x, y)
    with pytest.raises(sl.LinesError, match=r"3 points as upper or lower limits.*exclude="):
        ax.threelines()
    assert ax.threelines(exclude=is_censored).fit.n == 37


def test_limits_at_other_coordinates_are_ignored(ax):
    ax.errorbar(X, Y, 1, fmt="none", uplims=True)
    ax.scatter(*make_sample())
    assert ax.threelines().fit.n == 40
