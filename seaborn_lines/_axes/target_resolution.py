"""Resolve a target (an Axes, a Figure or a seaborn grid) to its Axes."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from .._utils.exceptions import LinesError
from .._utils.formatting import format_panel_name
from .grids import find_mapping_grid, wrap_grid
from .panel_names import is_colorbar, name_panels, register_facet_levels


def check_axes(ax: object) -> Axes:
    """Return `ax`, or raise if it is not a rectilinear Axes."""
    if not isinstance(ax, Axes):
        raise LinesError(f"ax must be a matplotlib Axes; got {type(ax).__name__}.")
    if ax.name != "rectilinear":
        raise LinesError(f"ax must have the 'rectilinear' projection; got {ax.name!r}.")
    return ax


@contextmanager
def use_axes_or_current(ax: Axes | None) -> Iterator[Axes]:
    """Yield `ax`, or else pyplot's current Axes. On an exception, close a figure created here."""
    if ax is not None:
        yield check_axes(ax)
        return
    import matplotlib.pyplot as plt

    had_figure = bool(plt.get_fignums())
    ax = check_axes(plt.gca())
    try:
        yield ax
    except Exception:
        if not had_figure:
            plt.close()
        raise


def resolve_named_axes(target: object) -> dict[Axes, Hashable]:
    """Return each Axes of `target` with the name of its panel, as `name_panels` defines it."""
    axes = _list_axes(target)
    register_facet_levels(
        find_mapping_grid(target) if isinstance(target, Axes) else wrap_grid(target)
    )
    return name_panels(axes)


def get_panel_names(target: object) -> dict[Axes, str]:
    """Return the names of `resolve_named_axes` as short text, such as "a", "2" or "Adelie"."""
    return {ax: format_panel_name(name) for ax, name in resolve_named_axes(target).items()}


def _list_axes(target: object) -> list[Axes]:
    """Return every Axes of `target` that could hold a scatter."""
    if isinstance(target, Axes):
        return [check_axes(target)]
    if (grid := wrap_grid(target)).grid is not None:
        return grid.get_axes()
    if isinstance(target, FigureBase):
        panels: Any = target.axes
        axes = [ax for panel in panels for ax in (panel, *panel.child_axes) if isinstance(ax, Axes)]
        return [ax for ax in axes if ax.name == "rectilinear" and not is_colorbar(ax)]
    if isinstance(target, np.ndarray | list | tuple):
        return [check_axes(ax) for ax in np.ravel(np.array(target, dtype=object))]
    hint = ""
    if type(target).__name__ in ("Plot", "Plotter"):
        hint = " Draw it with .on(figure).plot(), and pass that figure."
    elif hasattr(target, "columns"):
        hint = " To plot a table, use threelineplot."
    type_name = type(target).__name__
    raise LinesError(f"target must be an Axes, a Figure or a seaborn grid; got {type_name}.{hint}")
