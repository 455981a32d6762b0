"""Find the user's legends, and read the label and marker appearance of each entry."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.offsetbox import DrawingArea, OffsetBox, TextArea
from matplotlib.patches import Patch

from .artist_queries import get_user_artists
from .markers import MarkerAppearance, get_marker_appearance, has_marker

PACKAGE_LEGEND_LABEL = "_seaborn_lines_legend"
"""The artist label that distinguishes the package's legend from user legends."""


class UserLegendEntry(NamedTuple):
    """The label text and the handle's appearance of one entry in a user legend."""

    text: str
    appearance: MarkerAppearance


def get_axes_legends(ax: Axes) -> list[Legend]:
    """Return the user legends that are children of `ax`."""
    legends = dict.fromkeys(child for child in ax.get_children() if isinstance(child, Legend))
    return [legend for legend in legends if legend.get_label() != PACKAGE_LEGEND_LABEL]


def get_figure_legends(ax: Axes) -> list[Legend]:
    """Return the user legends of the SubFigure of `ax` and of its root Figure."""
    figures = dict.fromkeys((ax.figure, get_root_figure(ax)))
    return [
        legend
        for figure in figures
        for legend in figure.legends
        if legend.get_label() != PACKAGE_LEGEND_LABEL
    ]


def get_root_figure(ax: Any) -> Any:
    """Return the top-level Figure of `ax`, even if `ax` is in a SubFigure."""
    return ax.figure.canvas.figure


def get_applicable_legends(ax: Axes, grid_legend: Legend | None) -> list[Legend]:
    """Return the legends that apply to `ax`: those of the Axes, the figure, then `grid_legend`.

    Legends of other panels are omitted, because default colours would match unrelated series.
    """
    legends = *get_axes_legends(ax), *get_figure_legends(ax), grid_legend
    return [legend for legend in legends if legend is not None]


def collect_legend_entries(
    ax: Axes, grid_legend: Legend | None, include_lines: bool = False
) -> list[list[UserLegendEntry]]:
    """Return a list of entries for each legend that applies to `ax`, in order of precedence.

    Offset-box legends and proxy artists come last. See `read_legend_entries` for `include_lines`.
    """
    # seaborn's proxy artists (empty labelled lines) retain the names after its legend is removed.
    proxy_entries = [
        _build_entry(str(line.get_label()), line)
        for line in get_user_artists(ax)
        if isinstance(line, Line2D) and not np.size(line.get_xdata()) and has_marker(line)
    ]
    boxes = [box for box in get_root_figure(ax).artists if isinstance(box, OffsetBox)]
    return [
        *(
            read_legend_entries(legend, include_lines)
            for legend in get_applicable_legends(ax, grid_legend)
        ),
        *(list(_iter_offset_box_entries(box)) for box in boxes),
        proxy_entries,
    ]


def _iter_offset_box_entries(box: Artist) -> Iterator[UserLegendEntry]:
    """Yield the entries of `box`, a legend built from offset boxes, as in plotnine."""
    children = box.get_children()
    text_areas = [child for child in children if isinstance(child, TextArea)]
    drawing_areas = [child for child in children if isinstance(child, DrawingArea)]
    if len(children) == 2 and len(text_areas) == len(drawing_areas) == 1:
        for handle in drawing_areas[0].get_children():
            if isinstance(handle, Line2D) and has_marker(handle):
                yield _build_entry(text_areas[0].get_text(), handle)
    else:
        for child in children:
            yield from _iter_offset_box_entries(child)


def read_legend_entries(legend: Legend, include_lines: bool = False) -> list[UserLegendEntry]:
    """Return the marker entries of `legend`, then the patch entries whose colour no marker has.

    A line handle without a marker represents a curve, and is skipped unless `include_lines`.
    """
    marker_entries: list[UserLegendEntry] = []
    patch_entries: list[UserLegendEntry] = []
    for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=False):
        is_curve = isinstance(handle, Line2D) and not (include_lines or has_marker(handle))
        if (
            isinstance(handle, Line2D | Collection | Patch)
            and handle.get_visible()
            and not is_curve
        ):
            entries = patch_entries if isinstance(handle, Patch) else marker_entries
            entries.append(_build_entry(text.get_text(), handle))
    marker_colors = {entry.appearance.color for entry in marker_entries}
    return list(
        dict.fromkeys(
            marker_entries
            + [entry for entry in patch_entries if entry.appearance.color not in marker_colors]
        )
    )


def _build_entry(text: str, handle: Line2D | Collection | Patch) -> UserLegendEntry:
    """Return the entry for the label `text` and its legend `handle`."""
    appearance, color_codes = get_marker_appearance(handle)
    # PathCollection.legend_elements formats numbers as mathtext.
    text = re.sub(r"^\$\\mathdefault\{([^{}]*)\}\$$", r"\1", text)
    # A handle may differ from its points in marker size and artist type, so discard both.
    return UserLegendEntry(
        text, appearance._replace(color=int(color_codes[0]), size=None, is_scatter=False)
    )
