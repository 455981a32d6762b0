"""Selecting artists and legend labels with ``points=``."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from helpers import (
    BILL_COLUMNS,
    SLOPES,
    X,
    Y,
    assert_fits_match,
    get_slopes,
    make_sample,
)

import seaborn_lines as sl


def test_points_selects_an_artist_on_each_panel():
    figure, axes = plt.subplots(1, 2)
    selected_artists = [
        (ax.scatter(*make_sample()), ax.scatter(X, factor * Y))[1]
        for factor, ax in enumerate(axes, 1)
    ]
    fits = sl.threelines(figure, points=selected_artists).fits
    assert [fit["y_on_x"].slope for fit in fits] == pytest.approx([1.2, 2.4])


def test_points_selects_hue_levels_artists_and_connected_lines(ax, penguins):
    sns.scatterplot(penguins, **BILL_COLUMNS, hue="species")
    expected_rows = penguins.query("species != 'Adelie'")
    assert_fits_match(ax.threelines(points=["Gentoo", "Chinstrap"]).fits, expected_rows, "species")
    with pytest.raises(sl.LinesError, match=r"'Emperor'.*'Adelie'"):
        ax.threelines(points="Emperor")
    ax = pd.DataFrame({"a": Y, "b": -Y}, X).plot()
    with pytest.raises(sl.LinesError, match="points= names it"):
        ax.threelines()
    assert get_slopes(ax.threelines(points="a").fit) == pytest.approx(SLOPES)
    assert ax.threelines(points=ax.lines[1], weights=X).fit["y_on_x"].slope == pytest.approx(
        np.polyfit(X, -Y, 1, w=X**0.5)[0]
    )
    ax = sns.lineplot(x=[*X, *X], y=[*Y, *-Y], hue=list("aaaaabbbbb"), ax=plt.figure().gca())
    assert ax.threelines(points="b").fit["y_on_x"].slope == pytest.approx(-1.2)
