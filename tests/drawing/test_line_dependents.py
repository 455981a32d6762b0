"""Bands, labels and legend rows follow the line that the user removes, hides or renames."""

import pytest
from helpers import BILL_COLUMNS, DEFAULT_ROWS, find_legends, get_texts, make_sample, render_pixels

import seaborn_lines as sl


@pytest.mark.parametrize("hue", [None, "species"])
def test_all_lines_can_be_removed_in_a_loop(ax, penguins, hue):
    ax.threelines(data=penguins, **BILL_COLUMNS, hue=hue, ci=95, annot=True)
    for line in list(ax.lines):
        line.remove()
    render_pixels(ax.figure)
    assert not (ax.lines or ax.texts or sl.get_fits(ax))


def test_lines_and_then_bands_can_be_removed_in_a_loop(ax):
    overlay = ax.threelines(*make_sample(), ci=95, scatter=False)
    for artist in overlay.lines + overlay.bands:
        artist.remove()
    assert not (ax.lines or ax.collections or find_legends(ax.figure))


def test_hidden_line_hides_its_band_label_and_row(ax):
    overlay = ax.threelines(*make_sample(), ci=95, annot=["equation", "r2"])
    before = render_pixels(ax.figure)
    overlay.lines[1].set_visible(False)
    assert [band.get_visible() for band in overlay.bands] == [True, False, True]
    assert [text.get_visible() for text in ax.texts] == [True, False, True, True]
    assert get_texts(find_legends(ax.figure)[0]) == [DEFAULT_ROWS[0], DEFAULT_ROWS[2]]
    overlay.lines[1].set_visible(True)
    assert (render_pixels(ax.figure) == before).all()


def test_band_hidden_by_the_user_stays_hidden(ax):
    overlay = ax.threelines(*make_sample(), ci=95)
    overlay.bands[0].set_visible(False)
    for is_visible in False, True:
        overlay.lines[0].set_visible(is_visible)
    assert not overlay.bands[0].get_visible()


def test_removing_the_only_line_removes_the_group_label(ax):
    ax.threelines(*make_sample(), methods="y_on_x", annot=True).lines[0].remove()
    assert not ax.texts
    ax.threelines(methods="orthogonal", annot=True)
    assert len(ax.texts) == 1


def test_repeated_label_appears_when_the_first_line_is_removed(ax):
    first, _ = (
        ax.threelines(*make_sample(), methods=m, annot=True) for m in ("y_on_x", "bisector")
    )
    expected = get_texts(ax)
    first.lines[0].remove()
    assert get_texts(ax) == expected and len(expected) == 1


def test_set_label_rejects_invalid_mathtext(ax):
    line = ax.threelines(*make_sample()).lines[0]
    with pytest.raises(sl.LinesError, match="not valid mathtext"):
        line.set_label("$x^$")
    assert line.get_label() == "y on x" and get_texts(find_legends(ax.figure)[0]) == DEFAULT_ROWS
