"""The axis labels of a FacetGrid on which `differenceplot` is mapped."""

import pandas as pd
import pytest
import seaborn as sns
from helpers import X, Y

import seaborn_lines as sl


@pytest.fixture
def grid():
    return sns.FacetGrid(pd.DataFrame({"old": X, "new": Y}))


@pytest.fixture
def failed_grid(grid):
    def draw_and_raise(data, **_):
        sl.differenceplot(data, x="old", y="new")
        raise RuntimeError("mapped function failed")

    with pytest.raises(RuntimeError, match="mapped function failed"):
        grid.map_dataframe(draw_and_raise)
    return grid


def get_axis_labels(grid):
    return grid.ax.get_xlabel(), grid.ax.get_ylabel()


def test_set_axis_labels_applies_after_a_failed_map(failed_grid):
    assert failed_grid.set_axis_labels("mean", y_var="difference", size=7) is failed_grid
    assert get_axis_labels(failed_grid) == ("mean", "difference")
    assert failed_grid.ax.xaxis.label.get_size() == 7
    assert "set_axis_labels" not in vars(failed_grid)


def test_later_map_sets_its_labels_after_a_failed_map(failed_grid):
    failed_grid.map(sns.scatterplot, "old", "new")
    assert get_axis_labels(failed_grid) == ("old", "new")


def test_set_axis_labels_inside_the_mapped_function_keeps_the_override(grid):
    def draw_and_label(data, x, y, **_):
        sl.differenceplot(data, x=x, y=y)
        grid.set_axis_labels("temporary", "labels")
        assert get_axis_labels(grid) == ("temporary", "labels")

    grid.map_dataframe(draw_and_label, x="old", y="new")
    assert get_axis_labels(grid) == ("Mean of old and new", "new − old")
    assert "set_axis_labels" not in vars(grid)
