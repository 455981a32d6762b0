"""Detecting categorical and duration coordinates."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import (
    SLOPES,
    X,
    Y,
    get_slopes,
    make_sample,
)

import seaborn_lines as sl


@pytest.mark.parametrize("has_bars", [True, False])
def test_jittered_categorical_panel_is_skipped(has_bars):
    figure, (left, right) = plt.subplots(1, 2)
    left.scatter(X, Y)
    if has_bars:
        right.bar([0, 1], [20, 25])
    right.scatter(np.arange(40) % 2 + np.linspace(-0.2, 0.2, 40), make_sample()[1])
    right.set_xticks([0, 1], ["control", "treated"])
    with pytest.warns(sl.LinesWarning, match="categories"):
        assert sl.threelines(figure).fit.n == 5


def test_single_text_tick_label_is_not_categorical(ax):
    ax.plot(X - 1, Y, "o")
    ax.set_xticks(X - 1, ["baseline", 1, 2, 3, 4])
    assert get_slopes(ax.threelines().fit) == pytest.approx(SLOPES)


@pytest.mark.skipif(sns.__version__ == "0.13.0", reason="seaborn 0.13.0 cannot plot durations")
@pytest.mark.parametrize("resolution", ["us", "ns"])
@pytest.mark.parametrize(
    "name, steps, unit",
    [("x", [1, 2, 3, 5, 8], "D"), ("x", range(1, 9), "min"), ("run time", [7, 9, 12, 15], "s")],
)
def test_durations_converted_by_seaborn_raise(ax, name, steps, unit, resolution):
    durations = pd.to_timedelta(steps, unit).as_unit(resolution)
    table = pd.DataFrame({name: durations, "y": make_sample(len(steps))[1]})
    with pytest.raises(sl.LinesError, match=f"{name!r} must .* got durations"):
        sns.scatterplot(table, x=name, y="y").threelines()


@pytest.mark.parametrize("step", [1e6, 3e8, 1e9, 3e11])
def test_large_round_numbers_are_not_durations(ax, step):
    assert sns.scatterplot(x=step * np.arange(1, 11), y=make_sample(10)[1]).threelines().fit.n == 10
