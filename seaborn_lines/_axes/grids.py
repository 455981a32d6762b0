"""Adapters for seaborn's FacetGrid, PairGrid and JointGrid."""

import copy
import math
import sys
import traceback
from collections.abc import Hashable
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from .._estimators.sample import IndexArray
from .._inputs.palette import get_color_cycle
from .._utils.exceptions import LinesError

if TYPE_CHECKING:
    from pandas import Categorical, DataFrame, Series


class Grid:
    """Base adapter for a seaborn grid, and the null object for a target that is not a grid."""

    has_panels = False
    """Whether the grid has multiple panels, whose legends it replaces with a shared one."""

    always_passes_palette = False
    """Whether ``map`` passes `palette` even if the grid has no hue."""

    def __init__(self, grid: Any = None, is_mapping: bool = False) -> None:
        self.grid = grid
        self.is_mapping = is_mapping
        """Whether the caller is the grid's ``map``, which labels the axes and the groups."""

    def get_axes(self) -> list[Axes]:
        """Return the Axes of the grid on which lines can be drawn."""
        return [ax for ax in self.grid.axes.flat if ax is not None]

    def get_legend(self) -> Legend | None:
        """Return the legend that the panels share, or None."""
        return self.grid.legend if self.has_panels else None

    def get_data(self) -> "DataFrame | None":
        """Return the grid's DataFrame, in which column names are looked up, or None."""
        return None

    def check_data(self) -> None:
        """Raise if the rows of the grid's DataFrame differ from the plotted rows."""

    def get_plotted_columns(self) -> tuple["Series", "Series", "Series | None"] | None:
        """Return the x, y and hue columns that were passed to the grid's constructor, or None."""
        return None

    def get_variable_names(self, ax: Axes) -> tuple[str, str] | None:
        """Return the x and y names of `ax`, or None if its axis labels provide them."""
        return None

    def get_panel_name(self, ax: Axes) -> Hashable:
        """Return the facet level or the variable pair of `ax`, or None."""
        return None

    def is_on_diagonal(self, ax: Axes) -> bool:
        """Return whether `ax` is a PairGrid panel that plots a variable against itself."""
        return False

    def get_rows_by_panel(self) -> dict[Axes, IndexArray] | None:
        """Return each facet's row indices into the grid's DataFrame, or None without facets."""
        return None

    def get_hue_column(self) -> "Categorical | None":
        """Return the hue level of each row of the grid's DataFrame, or None without a hue."""
        return None

    def get_full_column(self, name: str, facet_column: "Series") -> "Series":
        """Return the grid's column `name` if `facet_column` is a subset, else `facet_column`.

        A single facet may lack some hue levels.
        """
        return facet_column

    def get_mapped_hue_level(self, label: Hashable) -> Hashable:
        """Return the hue level for which ``map`` passed `label`, or None."""
        return None

    def list_mapped_hue_levels(self) -> list[Hashable]:
        """Return all the hue levels over which the running ``map`` iterates."""
        names = self.grid.hue_names if self.is_mapping else None
        return [] if names is None else [name for name in names if name != "_nolegend_"]

    def is_default_color(self, color: object) -> bool:
        """Return whether `color` is the default that ``map`` passes if the user sets none."""
        return False

    def label_axes_after_map(self, x: str, y: str) -> None:
        """Make the running ``map`` label the axes `x` and `y` instead of the column names."""

    def count_points_per_panel(self) -> int:
        """Return the mean row count per panel, or 0 if ``map`` is not running.

        All the calls of one ``map`` derive the same marker size from it.
        """
        return len(self.grid.data) if self.is_mapping else 0


class FacetGrid(Grid):
    has_panels = True

    def get_data(self) -> "DataFrame":
        return self.grid.data

    def check_data(self) -> None:
        if _is_self_joined(self.grid.data):
            raise LinesError(
                "The index of data has duplicate labels, so seaborn repeated rows in the grid's "
                f"data ({len(self.grid.data)} rows). Reset the index before plotting, with "
                ".reset_index(drop=True)."
            )

    def get_panel_name(self, ax: Axes) -> Hashable:
        return next((key for key, other in self.grid.axes_dict.items() if other is ax), None)

    def get_rows_by_panel(self) -> dict[Axes, IndexArray]:
        axes = self.grid.axes
        subsets_by_axes: dict[Axes, list[IndexArray]] = {}
        for (row, column, _), row_indices in self._list_facet_rows():
            ax = axes[row, column] if axes.ndim == 2 else axes[column]
            subsets_by_axes.setdefault(ax, []).append(row_indices)
        return {ax: np.sort(np.concatenate(subsets)) for ax, subsets in subsets_by_axes.items()}

    def get_hue_column(self) -> "Categorical | None":
        import pandas as pd

        if self.is_mapping or self.grid.hue_names is None:
            return None
        codes = np.full(len(self.grid.data), -1)
        for (_, _, hue_index), row_indices in self._list_facet_rows():
            codes[row_indices] = hue_index
        return pd.Categorical.from_codes(codes, self.grid.hue_names)

    def get_full_column(self, name: str, facet_column: "Series") -> "Series":
        data = self.grid.data
        if (
            name in data
            and hasattr(facet_column, "isin")
            and facet_column.isin(data[name].unique()).all()
        ):
            return data[name]
        return facet_column

    def get_mapped_hue_level(self, label: Hashable) -> Hashable:
        return label if self.is_mapping else None

    def is_default_color(self, color: object) -> bool:
        is_first_cycle_color = isinstance(color, tuple) and color == get_color_cycle()[0]
        return self.is_mapping and self.grid.hue_names is None and is_first_cycle_color

    def count_points_per_panel(self) -> int:
        return super().count_points_per_panel() // self.grid.axes.size

    def label_axes_after_map(self, x: str, y: str) -> None:
        grid, map_frame = self.grid, _find_map_frame()

        def set_axis_labels(*args: Any, **kwargs: Any) -> Any:
            # If the mapped function raises, this override outlives map_frame, and must then be
            # transparent to the user's calls and to those of a later map.
            is_map_running = _find_map_frame() is map_frame
            is_called_by_map = is_map_running and _is_grid_frame(sys._getframe(1))
            if is_called_by_map or not is_map_running:
                vars(grid).pop("set_axis_labels", None)
            labels = (x, y) if is_called_by_map else args
            return type(grid).set_axis_labels(grid, *labels, **kwargs)

        if map_frame is not None:
            grid.set_axis_labels = set_axis_labels  # map calls it after the last facet

    def _list_facet_rows(self) -> list[tuple[tuple[int, int, int], IndexArray]]:
        """Return the (row, column, hue) key and the row indices of each subset of the data."""
        self.check_data()
        indexed_grid = copy.copy(self.grid)
        indexed_grid.data = self.grid.data.assign(_seaborn_lines_row=np.arange(len(self.grid.data)))
        return [
            (facet_key, facet["_seaborn_lines_row"].to_numpy())
            for facet_key, facet in indexed_grid.facet_data()
        ]


class PairGrid(Grid):
    has_panels = True
    always_passes_palette = True

    def get_data(self) -> "DataFrame":
        return self.grid.data

    def get_variable_names(self, ax: Axes) -> tuple[str, str] | None:
        for row, column in np.argwhere(self.grid.axes == ax):
            return str(self.grid.x_vars[column]), str(self.grid.y_vars[row])
        return None

    def get_panel_name(self, ax: Axes) -> Hashable:
        return "{1} against {0}".format(*self.get_variable_names(ax) or ())

    def is_on_diagonal(self, ax: Axes) -> bool:
        diagonal_axes = () if self.grid.diag_axes is None else self.grid.diag_axes
        return ax in diagonal_axes or len(set(self.get_variable_names(ax) or ())) == 1


class JointGrid(Grid):
    def get_axes(self) -> list[Axes]:
        return [self.grid.ax_joint]

    def get_plotted_columns(self) -> tuple["Series", "Series", "Series | None"] | None:
        grid = self.grid
        return None if grid.x is None or grid.y is None else (grid.x, grid.y, grid.hue)


def _is_self_joined(table: "DataFrame") -> bool:
    """Return whether `table` results from a self-join on an index with duplicate labels.

    relplot performs this join, which turns k rows with one label into k * k rows.
    """
    if table.index.is_unique:
        return False
    codes = table.index.factorize(use_na_sentinel=False)[0]
    if (np.sqrt(counts := np.bincount(codes)) % 1).any():
        return False
    for code in np.flatnonzero(counts > 1)[:20]:
        rows, k = table[codes == code], math.isqrt(counts[code])
        for block in (cells.reshape(k, k) for cells in rows.astype(str).to_numpy(str).T):
            if not ((block == block[:, :1]).all() or (block == block[:1]).all()):
                return False
    return True


def wrap_grid(target: object, is_mapping: bool = False) -> Grid:
    """Return the adapter for `target`, or a null `Grid` if it is not a seaborn grid."""
    adapters = ("facet_data", FacetGrid), ("x_vars", PairGrid), ("ax_joint", JointGrid)
    for attribute_name, adapter_class in adapters:
        if hasattr(target, attribute_name):
            return adapter_class(target, is_mapping)
    return Grid()


def find_mapping_grid(ax: Axes) -> Grid:
    """Return the FacetGrid or PairGrid whose ``map`` is drawing on `ax`, or a null `Grid`.

    ``map`` does not pass the grid to the function, so search the call stack. The grid is needed
    because it deletes each Axes' legend, always passes a colour, and has one shared legend.
    """
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if _is_grid_frame(frame):
            grid = wrap_grid(frame.f_locals.get("self"), is_mapping=True)
            if grid.has_panels and (ax in grid.get_axes() or grid.is_on_diagonal(ax)):
                return grid
    return Grid()


def _is_grid_frame(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") == "seaborn.axisgrid"


def _find_map_frame() -> FrameType | None:
    """Return the stack frame of the innermost running ``map`` or ``map_dataframe``."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if _is_grid_frame(frame) and frame.f_code.co_name in ("map", "map_dataframe"):
            return frame
    return None
