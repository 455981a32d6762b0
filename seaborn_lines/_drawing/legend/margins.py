"""Reserve a margin for a legend outside the Axes, as a constrained layout would."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, BboxTransform

from ..._axes.legends import get_root_figure

_SIDES = ("left", "bottom", "right", "top")
_MIN_REMAINING_FRACTION = 0.25
"""The minimum fraction of the panels' width or height that a margin must leave."""
ReleaseMargin = Callable[[], bool]
"""Undoes a reservation. If the user has changed the margin since, it only returns False."""


def get_figure_box(figure: Any) -> Bbox:
    """Return the box of `figure` in pixels. Unlike its bbox, bbox_inches does not crop this."""
    return Bbox(figure.transFigure.transform([(0, 0), (1, 1)]))


def get_layout_renderer(figure: Any) -> RendererBase:
    """Return a renderer to measure text with, outside a draw."""
    # Text keeps its last renderer, and a bare Figure allocates a full-size one for each request.
    get_renderer = getattr(figure.canvas, "get_renderer", None)
    return get_renderer() if get_renderer else _make_small_renderer(figure.dpi)


def run_layout_engine(figure: Any) -> None:
    """Repeat the automatic layout, after a legend has entered or left a margin during a draw."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)


def reserve_margin_beside(ax: Axes, legend_box: Bbox) -> ReleaseMargin | None:
    """Narrow `ax` for a legend at its right, and return the function that undoes this."""
    figure = get_root_figure(ax)
    if isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine):
        return None
    width = legend_box.padded(4).transformed(figure.transFigure.inverted()).width
    position = ax.get_position(original=True)
    return _move_axes({ax: position.shrunk(max(1 - width / position.width, 0.5), 1)})


def reserve_margin(
    figure: Any, legend: Legend, loc: str, renderer: RendererBase | None, is_minimal: bool
) -> ReleaseMargin | None:
    """Reserve a margin for `legend` at the outside `loc`, and return the function that undoes it.

    The margin grows by the legend's size, unless it `is_minimal`. During a draw, which passes its
    `renderer`, it also grows until the legend clears the labels of the Axes.
    Return None, and change nothing, if the figure is too small.
    """
    engine = figure.get_layout_engine()
    if isinstance(engine, ConstrainedLayoutEngine):
        return _release_engine_margin
    to_figure = figure.transFigure.inverted()
    box = legend.get_window_extent(renderer or get_layout_renderer(figure))
    box = box.padded(4 * figure.dpi / 100).transformed(to_figure)
    words = loc.split()
    side = {"upper": "top", "lower": "bottom", "center": words[-1]}.get(words[1], words[1])
    index = _SIDES.index(side)
    inwards, depth = (1 if index < 2 else -1), box.size[index % 2]
    if isinstance(engine, TightLayoutEngine):
        rect = list(previous := engine.get()["rect"])
        rect[index] += inwards * depth
        engine.set(rect=tuple(rect))
        return partial(_restore_rect, engine, tuple(rect), previous)

    positions = {ax: ax.get_position(original=True) for ax in figure.axes}
    panels = Bbox.union(list(positions.values()))
    depth = 0 if is_minimal else depth
    if renderer:
        edge = panels.extents[index]
        bordering = [ax for ax in positions if abs(positions[ax].extents[index] - edge) < 0.1]
        used = _measure_decorations(bordering, side, renderer).transformed(to_figure)
        depth = max(depth, inwards * (box.extents[(index + 2) % 4] - used.extents[index]))
    margins = [getattr(figure.subplotpars, name) for name in _SIDES]
    available = min(panels.size[index % 2], margins[index % 2 + 2] - margins[index % 2])
    if depth > (1 - _MIN_REMAINING_FRACTION) * available:
        return None
    if engine is None or engine.adjust_compatible:
        margin = margins[index] + inwards * depth
        figure.subplots_adjust(**{side: margin})
        return partial(_restore_margin, figure, side, margin, margins[index])

    # subplots_adjust cannot move a constrained layout that has been frozen.
    extents = list(panels.extents)
    extents[index] += inwards * depth
    transform = BboxTransform(panels, Bbox.from_extents(*extents))
    return _move_axes({ax: position.transformed(transform) for ax, position in positions.items()})


def _measure_decorations(axes: list[Axes], side: str, renderer: RendererBase) -> Bbox:
    """Return a box that reaches as far towards `side` as `axes` and their labels do."""
    # Ticks are slow to measure, and only the x axis is below an Axes.
    artists = [ax.xaxis if side == "bottom" and ax.axison else ax for ax in axes]
    boxes = (artist.get_tightbbox(renderer) for artist in artists)
    return Bbox.union([*(ax.bbox for ax in axes), *(box for box in boxes if box)])


@lru_cache(maxsize=8)
def _make_small_renderer(dpi: float) -> RendererBase:
    from matplotlib.backends.backend_agg import RendererAgg

    return RendererAgg(1, 1, dpi)


def _release_engine_margin() -> bool:
    """Release a margin that the layout engine manages."""
    return True


def _restore_rect(engine: Any, reserved: tuple[float, ...], previous: object) -> bool:
    if is_unchanged := tuple(engine.get()["rect"]) == reserved:
        engine.set(rect=previous)
    return is_unchanged


def _restore_margin(figure: Any, side: str, reserved: float, previous: float) -> bool:
    if is_unchanged := getattr(figure.subplotpars, side) == reserved:
        figure.subplots_adjust(**{side: previous})
    return is_unchanged


def _restore_positions(reserved: dict[Axes, Bbox], previous: dict[Axes, Bbox]) -> bool:
    axes = [ax for ax in reserved if ax.figure]
    is_unchanged = all(np.array_equal(ax.get_position(original=True), reserved[ax]) for ax in axes)
    for ax in axes if is_unchanged else ():
        _set_position(ax, previous[ax])
    return is_unchanged


def _move_axes(positions: dict[Axes, Bbox]) -> ReleaseMargin:
    previous = {ax: ax.get_position(original=True) for ax in positions}
    for ax, position in positions.items():
        _set_position(ax, position)
    return partial(_restore_positions, positions, previous)


def _set_position(ax: Axes, position: Bbox) -> None:
    in_layout = ax.get_in_layout()
    ax.set_position(position)
    ax.set_in_layout(in_layout)  # which set_position turns off
