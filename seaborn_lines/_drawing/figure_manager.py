"""An invisible artist that owns the legend that several panels share."""

import math
from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase

from .._axes.artist_queries import PackageArtist
from .legend.figure_legend import FigureLegend
from .legend.free_space import find_space_in_panel, find_space_outside_panels
from .manager import find_manager


class FigureManager(PackageArtist, Artist):
    """The owner of the shared legend. As a child of the Figure, it outlives any one Axes."""

    zorder = -math.inf  # drawn before every Axes, so it can still change their layout

    def __init__(self, figure: Any, on_axes_removal: Callable[[Any], None]) -> None:
        """`on_axes_removal` is called with `figure` after one of `shared_axes` is removed."""
        super().__init__()
        self.legend = FigureLegend(figure)
        self.shared_axes: list[Axes] = []
        self.on_axes_removal = on_axes_removal
        self.set_in_layout(False)
        figure.add_axobserver(_check_shared_axes)

    def detach(self) -> None:
        self.legend.remove()
        self.legend.figure.artists.remove(self)

    def draw(self, renderer: RendererBase) -> None:
        legend = self.legend
        legend.update_for_draw()
        if legend.needs_position(renderer) and not self._move_to_free_space(renderer):
            legend.move_outside(renderer)
        self.stale = False

    def _move_to_free_space(self, renderer: RendererBase) -> bool:
        """Move the legend to an empty region that needs no margin. Return True on success."""
        legend = self.legend
        # A copied or unpickled figure has lost its observer, and may list a removed Axes.
        managers = [find_manager(ax) for ax in self.shared_axes if ax.figure]
        sizes = {}
        for arrangement in legend.list_arrangements():
            sizes[arrangement] = size = legend.measure(arrangement, renderer)
            for manager in filter(None, managers[:1]):
                if box := find_space_outside_panels(manager.axes, size, renderer):
                    legend.move_to(box)
                    return True
        for manager in filter(None, managers):
            # labels are confined to their panel, so position them first
            manager.position_text(renderer)
            if space := find_space_in_panel(manager.axes, sizes, renderer):
                legend.arrange(space[0])
                legend.move_to(space[1])
                return True
        return False


def find_figure_manager(figure: Any) -> FigureManager | None:
    return next((a for a in figure.artists if isinstance(a, FigureManager)), None)


def _check_shared_axes(figure: Any) -> None:
    manager = find_figure_manager(figure)
    if manager and not {ax for ax in manager.shared_axes if ax.figure} <= _list_axes(figure):
        manager.on_axes_removal(figure)


def _list_axes(figure: Any) -> set[Axes]:
    return {ax for parent in figure.axes for ax in (parent, *parent.child_axes)}
