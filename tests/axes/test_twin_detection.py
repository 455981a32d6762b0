"""Which Axes at one position are twins."""

import matplotlib.pyplot as plt
import pytest
from helpers import DEFAULT_ROWS, find_legends, get_texts, make_sample, render_pixels
from numpy.testing import assert_array_equal

import seaborn_lines as sl
from seaborn_lines._axes.artist_queries import get_first_twin, get_frame_key, get_twin_axes

INITIAL_POSITION = 0.1, 0.1, 0.35, 0.8
FINAL_POSITIONS = INITIAL_POSITION, (0.6, 0.1, 0.35, 0.8)


def draw_two_panels(initial_positions):
    figure = plt.figure(figsize=(9, 4))
    for seed, position in enumerate(initial_positions):
        figure.add_axes(position).threelines(*make_sample(seed=seed), annot=True)
    for ax, position in zip(figure.axes, FINAL_POSITIONS, strict=True):
        ax.set_position(position)
    return figure


def test_axes_moved_after_the_call_are_separate_panels():
    figure = draw_two_panels([INITIAL_POSITION] * 2)
    assert [get_texts(legend) for legend in find_legends(figure)] == [DEFAULT_ROWS, DEFAULT_ROWS]
    assert len(set(sl.get_fits(figure).panels)) == 2
    assert_array_equal(render_pixels(figure), render_pixels(draw_two_panels(FINAL_POSITIONS)))


@pytest.mark.parametrize(
    "make_transparent",
    [
        lambda ax: ax.set_frame_on(False),
        lambda ax: ax.set_facecolor("none"),
        lambda ax: ax.set_axis_off(),
        lambda ax: ax.patch.set_alpha(0.3),
        lambda ax: ax.patch.set_visible(False),
    ],
)
def test_transparent_axes_is_a_twin_of_the_preceding_axes(make_transparent):
    figure = plt.figure()
    first, second, overlaid, last = (figure.add_axes(INITIAL_POSITION) for _ in range(4))
    make_transparent(overlaid)
    assert [get_twin_axes(ax) for ax in (first, second, overlaid, last)] == [
        [],
        [overlaid],
        [second],
        [],
    ]
    assert get_first_twin(overlaid) is second


@pytest.mark.parametrize("method_name", ["twinx", "twiny"])
def test_twin_belongs_to_the_axes_that_created_it(method_name):
    figure = plt.figure()
    first, second = (figure.add_axes(INITIAL_POSITION) for _ in range(2))
    twin = getattr(first, method_name)()
    assert get_frame_key(twin) == get_frame_key(first) != get_frame_key(second)


@pytest.mark.parametrize("is_twin_opaque", [False, True])
def test_axes_raised_above_its_twin_remains_a_twin(ax, is_twin_opaque):
    twin = ax.twinx()
    ax.set_zorder(twin.get_zorder() + 1)
    ax.patch.set_visible(False)
    twin.patch.set_visible(is_twin_opaque)
    assert get_twin_axes(ax) == [twin] and get_twin_axes(twin) == [ax]
