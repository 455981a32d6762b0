"""Line wrapping and font size of labels in small Axes."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import (
    MASS_COLUMNS,
    assert_nothing_overlaps,
    find_legends,
    get_texts,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl


def test_labels_wrap_in_narrow_axes():
    ax = plt.figure(figsize=(3, 4)).subplots()
    ax.threelines(*make_sample(noise=0.2), annot=["r", "r2", "p", "n"], legend=False)
    assert_nothing_overlaps(ax.figure)
    assert "\n" in get_texts(ax)[0] and ax.texts[0].get_fontsize() == 10
    ax.figure.set_size_inches(12, 5)
    render_pixels(ax.figure)
    assert "\n" not in get_texts(ax)[0]


@pytest.mark.parametrize("by_keyword", [True, False])
def test_user_font_size_is_preserved(by_keyword):
    ax = plt.figure(figsize=(3, 3)).subplots()
    points = np.random.default_rng(0).random((2, 3000))
    ax.threelines(*points, annot=True, annot_kws={"size": 11} if by_keyword else None)
    ax.margins(0)
    resized_texts = [*ax.get_legend().get_texts(), *ax.texts]
    for text in resized_texts[: 3 if by_keyword else 4]:
        text.set_fontsize(11)
    render_pixels(ax.figure)
    assert [text.get_fontsize() for text in resized_texts] == [11] * 4


def test_font_size_is_not_reduced_in_small_panels(penguins):
    mpl.rcParams["font.size"] = 7
    figure, axes = plt.subplots(1, 2, figsize=(4.6, 2.2), layout="constrained")
    sl.threelineplot(penguins, **MASS_COLUMNS, ci=95, annot=True, ax=axes[0])
    axes[1].threelines(*np.random.default_rng(0).random((2, 3000)), annot=["r2", "n"])
    axes[1].margins(0)
    legend_texts = [text for legend in find_legends(figure) for text in legend.get_texts()]
    assert {text.get_fontsize() for text in (*legend_texts, *axes[0].texts, *axes[1].texts)} == {7}
