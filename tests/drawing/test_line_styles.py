"""Default and user-supplied colours and dash patterns of the fitted lines."""

import numpy as np
from helpers import (
    METHOD_OPTIONS,
    X,
    Y,
    get_rgb,
    get_texts,
    make_sample,
    render_pixels,
)


def test_default_linestyle_avoids_user_linestyle_of_another_line(ax):
    lines = ax.threelines(*make_sample(), color="k", line_kws={"y_on_x": {"ls": "-"}}).lines
    assert [line.get_linestyle() for line in lines] == ["-", ":", "--"]


def test_linestyle_round_trip_preserves_pixels(ax):
    """Qt's figure options dialog calls set_linestyle(get_linestyle()) on every line."""
    lines = ax.threelines(*make_sample()).lines
    before = render_pixels(ax.figure)
    for line in lines:
        line.set_linestyle(line.get_linestyle())
    assert (render_pixels(ax.figure) == before).all()


def test_samples_with_permuted_ranks_get_distinct_colors(ax):
    first = ax.threelines(X, [1, 3, 2, 5, 4], label="a", methods="y_on_x")
    second = ax.threelines(X, [2, 1, 3, 5, 4], label="b", methods="y_on_x")
    assert get_rgb(first.lines[0]) != get_rgb(second.lines[0])


def test_coincident_lines_are_both_visible(ax):
    overlay = ax.threelines(X, 100 * Y, scatter=False, legend=False, line_kws={"alpha": 1})
    image = render_pixels(ax.figure)[..., :3] / 255
    for line in overlay.lines:
        assert (abs(image - get_rgb(line)).max(axis=-1) < 0.1).sum() > 50
    assert [np.argmax(get_rgb(line)) for line in overlay.lines] == [1, 2, 0]


def test_every_method_has_distinct_dash_pattern(ax):
    methods = [m for m in METHOD_OPTIONS if m != "york"]
    lines = (
        ax.threelines(*make_sample(), methods=methods).lines
        + ax.threelines(methods="york", yerr=1).lines
    )
    assert len({str(line._unscaled_dash_pattern) for line in lines}) == 10


def test_style_keywords_are_forwarded_to_artists(ax):
    x, y = make_sample()
    y[0], sizes = np.nan, np.arange(40.0)
    overlay = ax.threelines(
        x, y, ci=95, annot=True, marker="s",
        line_kws={"lw": 3, "x_on_y": {"c": "k", "linewidth": 1, "label": "reverse"}},
        band_kws={"alpha": 0.5}, annot_kws={"size": 20}, scatter_kws={"s": sizes, "c": sizes},
    )  # fmt: skip
    render_pixels(ax.figure)
    assert [line.get_linewidth() for line in overlay.lines] == [3, 1, 3]
    assert get_rgb(overlay.lines[1]) == tuple(overlay.bands[1].get_facecolor()[0, :3]) == (0, 0, 0)
    assert overlay.bands[0].get_alpha() == 0.5 and ax.texts[0].get_fontsize() == 20
    assert (
        ax.collections[-1].get_sizes().tolist()
        == ax.collections[-1].get_array().tolist()
        == sizes[1:].tolist()
    )
    assert "reverse" in get_texts(ax.get_legend())


def test_second_group_switches_color_encoding_from_method_to_group(ax):
    first = ax.threelines(X, Y, label="a")
    before = render_pixels(ax.figure)
    second = ax.threelines(X + 9, Y, label="b")
    assert len({get_rgb(line) for line in first.lines}) == 1 and get_rgb(first.lines[0]) != get_rgb(
        second.lines[0]
    )
    second.remove()
    assert (render_pixels(ax.figure) == before).all()
