"""Contrast and background boxes of text over points, images and bands."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import (
    BILL_COLUMNS,
    get_rgb,
    make_high_leverage_sample,
    make_sample,
    render_pixels,
)

import seaborn_lines as sl


def compute_contrast_ratio(first_color, second_color):
    """Return the WCAG contrast ratio of two RGB or RGBA colours."""
    channels = np.array([first_color[:3], second_color[:3]])
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    dark, light = np.sort(linear @ (0.2126, 0.7152, 0.0722)) + 0.05
    return light / dark


def test_label_contrast_ratio_is_at_least_three(penguins):
    ax = sl.threelineplot(penguins, **BILL_COLUMNS, hue="species", palette="pastel", annot=True)
    assert min(compute_contrast_ratio(get_rgb(text), (1, 1, 1)) for text in ax.texts) >= 3
    ax, (x, y) = plt.figure().gca(), make_sample(2000)
    bins = ax.hexbin(x, y, cmap="magma", gridsize=12)
    overlay = ax.threelines(x, y, annot="equation", ci=95)
    image = render_pixels(ax.figure)[::-1] / 255
    for text in ax.texts:
        x0, y0, x1, y1 = text.get_window_extent().extents.astype(int)
        assert (
            compute_contrast_ratio(get_rgb(text), np.median(image[y0:y1, x0:x1], axis=(0, 1))) >= 3
        )
    assert min(band.zorder for band in overlay.bands) > bins.zorder


def test_postscript_output_omits_text_boxes_over_points(ax):
    x, y = np.random.default_rng(0).random((2, 3000))
    ax.scatter(x, y)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    ax.threelines(methods="y_on_x", annot=True)
    for file_format, has_box in ("pdf", True), ("eps", False), ("png", True):
        ax.figure.savefig(io.BytesIO(), format=file_format)
        assert (
            (ax.texts[0].get_bbox_patch() is not None) == ax.get_legend().get_frame_on() == has_box
        )


@pytest.mark.filterwarnings("ignore:The point at")
def test_label_over_band_keeps_contrast(ax):
    # At 99%, the bands overlap behind even the longest label.
    ax.threelines(
        *make_high_leverage_sample(),
        ci=99,
        standardize=True,
        annot="equation",
        annot_kws={"loc": "center"},
    )
    image = render_pixels(ax.figure)[::-1] / 255
    assert len(ax.texts) == 3
    for text in ax.texts:
        x0, y0, x1, y1 = text.get_window_extent().extents.astype(int)
        background_color = np.median(image[y0:y1, x0:x1], axis=(0, 1))
        assert (
            background_color[:3].min() < 0.97
            and compute_contrast_ratio(get_rgb(text), background_color) >= 3
        )
