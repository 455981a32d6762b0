"""Find an empty region for a shared legend, so that the panels need not shrink."""

import itertools
from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox

from ..._axes.artist_queries import get_colormapped_areas
from ..._axes.legends import get_figure_legends, get_root_figure
from ..._estimators.sample import FloatArray
from ..labels.layout import LOWER_RIGHT, BoxRequest, position_boxes
from ..labels.obstacles import Obstacles, covers_any_point
from .columns import Arrangement
from .figure_legend import is_floating
from .margins import get_figure_box

_MAX_POSITION_COST = 0.4
"""The maximum position cost. A legend far from every edge could be mistaken for data."""


def find_space_outside_panels(ax: Axes, size: FloatArray, renderer: RendererBase) -> Bbox | None:
    """Return a box of `size` under the user's figure legend, or in an empty cell of the grid."""
    figure = get_root_figure(ax)
    legends = [g.get_window_extent(renderer) for g in get_figure_legends(ax) if g.get_visible()]
    used_axes = [
        a for a in figure.axes if a.get_visible() and (a.axison or a.has_data() or a.texts)
    ]
    frames = [other.bbox for other in used_axes]
    bounds = get_figure_box(figure)
    candidates = [
        box
        for box in (*_list_boxes_under(legends, size, figure.dpi), *_list_cell_boxes(ax, size))
        if bounds.count_contains(box.get_points()) == 2 and not box.count_overlaps(frames + legends)
    ]
    if not candidates:
        return None
    # Tick labels and titles are slow to measure, so test only the remaining boxes against them.
    decorations = [other.get_tightbbox(renderer) for other in used_axes]
    decorations += [text.get_window_extent(renderer) for text in figure.texts]
    occupied = [box for box in decorations if box]
    return next((box for box in candidates if not box.count_overlaps(occupied)), None)


def find_space_in_panel(
    ax: Axes, sizes: dict[Arrangement, FloatArray], renderer: RendererBase
) -> tuple[Arrangement, Bbox] | None:
    """Return the first of `sizes` that fits in `ax` and covers nothing, with its box."""
    if get_colormapped_areas(ax) or not (ax.get_visible() and ax.bbox.width and ax.bbox.height):
        return None
    moving = set(filter(is_floating, get_root_figure(ax).legends))
    obstacles = Obstacles.collect(ax, renderer, moving, [])
    for arrangement, size in sizes.items():
        cost, [box] = position_boxes(obstacles, [BoxRequest(size, None, LOWER_RIGHT)])
        is_free = cost < _MAX_POSITION_COST and not obstacles.compute_coverage(box)
        if is_free and not covers_any_point(ax, box):
            return arrangement, box
    return None


def _list_boxes_under(legends: list[Bbox], size: FloatArray, dpi: float) -> Iterator[Bbox]:
    gap = 6 * dpi / 72
    for legend in legends:
        # No further right than that legend, or bbox_inches="tight" would crop it.
        left = min(legend.x0 + gap / 2, legend.x1 + gap / 2 - size[0])
        yield Bbox.from_bounds(left, legend.y0 - gap - size[1], *size)


def _list_cell_boxes(ax: Axes, size: FloatArray) -> Iterator[Bbox]:
    figure: Any = ax.figure
    if not (grid := ax.get_gridspec()):
        return
    tick_label_height = 3 * mpl.rcParams["font.size"] * figure.dpi / 72
    for row, column in itertools.product(range(grid.nrows), range(grid.ncols)[::-1]):
        cell = grid[row, column].get_position(figure).transformed(figure.transSubfigure)
        if cell.width > 0.8 * size[0] and cell.height > size[1] - tick_label_height:
            for anchor in "C", "S":
                yield Bbox.from_bounds(0, 0, *size).anchored(anchor, cell)
