"""The `Panel` record, and the application of hue_order, palette, label and color to its groups."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from .._axes.grids import Grid
from .._axes.scales import AxisMaps, build_axis_map, get_log_scale_flags
from .._estimators.sample import LogScaleFlags, Sample
from .._extraction.extraction import NoPointsError
from .._inputs.fit_options import FitOptions
from .._inputs.hue import Group, check_group_count
from .._inputs.palette import read_color, resolve_palette_colors
from .._inputs.plot_options import PlotOptions, Style
from .._inputs.table import Table
from .._utils.exceptions import warn
from .._utils.type_aliases import Column, TableLike


class PlotCall(NamedTuple):
    """The validated arguments of one call to a plotting function."""

    x: Column
    y: Column
    data: TableLike | None
    fit: FitOptions
    plot: PlotOptions
    grid: Grid


@dataclass(frozen=True, kw_only=True)
class Panel:
    """The groups to fit on one Axes, and the mapping of their values to its coordinates."""

    ax: Axes
    groups: list[Group]
    pooled_group: Group | None
    """The union of `groups`, if it is fitted instead of each group."""
    ungrouped_count: int
    """The number of rows that belong to no group."""
    log_scale: LogScaleFlags
    axis_maps: AxisMaps
    table: Table | None
    """The caller's columns, or None if the points were extracted from the Axes."""
    context: str
    """The prefix that identifies the panel in warnings and errors."""
    skipped_series_messages: tuple[str, ...] = ()
    """One message for each labelled series that is plotted but not fitted."""

    @property
    def groups_to_fit(self) -> list[Group]:
        return [self.pooled_group] if self.pooled_group else self.groups


def resolve_fitted_space(
    call: PlotCall, ax: Axes, sample: Sample, table: Table | None
) -> tuple[LogScaleFlags, AxisMaps]:
    """Return which variables of `sample` are fitted as logarithms, and their maps to `ax`."""
    log_scale = call.fit.log_scale or get_log_scale_flags(ax)
    x_map, y_map = (
        build_axis_map(
            ax, axis, values, variable._replace(is_log=is_log), table and table.columns[role]
        )
        for role, axis, values, variable, is_log in zip(
            "xy",
            (ax.xaxis, ax.yaxis),
            (sample.x, sample.y),
            sample.variables,
            log_scale,
            strict=True,
        )
    )
    return log_scale, (x_map, y_map)


def pool_groups(call: PlotCall, sample: Sample, groups: list[Group]) -> Group:
    """Return one group with the rows of all `groups`, which are subsets of `sample`."""
    row_indices = np.sort(np.concatenate([group.sample.row_indices for group in groups]))
    return apply_label_and_color(
        call.plot.style, call.grid, [Group(sample.take_rows(row_indices))]
    )[0]


def apply_hue_order_and_palette(call: PlotCall, groups: list[Group]) -> list[Group]:
    """Return the plotted `groups`, selected and ordered by hue_order and coloured by palette."""
    groups_by_name = {str(group.name): group for group in groups}
    hue_order = call.fit.hue_order
    mapped_level = call.grid.get_mapped_hue_level(call.plot.style.label)
    if mapped_level is not None and groups[0].name is not None:
        hue_order = [mapped_level]
    if hue_order is not None:
        groups = [groups_by_name[str(name)] for name in hue_order if str(name) in groups_by_name]
        if not groups:
            raise NoPointsError(
                f"hue_order must include one of the plotted groups {list(groups_by_name)}; "
                f"got {list(hue_order)}."
            )
    if not call.plot.pool:
        check_group_count(len(groups))
    if (palette := call.plot.palette) is None or not groups[0].use_group_color:
        return apply_label_and_color(call.plot.style, call.grid, groups)
    if isinstance(palette, Mapping):  # group names from a legend are strings
        palette = {str(level): color for level, color in palette.items()}
    colors = resolve_palette_colors([str(group.name) for group in groups], palette, None)
    return [group._replace(color=color) for group, color in zip(groups, colors, strict=True)]


def warn_if_palette_unused(call: PlotCall, panels: list[Panel]) -> None:
    """Warn if the user passed a palette but none of `panels` has hue levels."""
    if call.plot.palette is None or "hue" in call.fit.columns:
        return
    if call.grid.is_mapping and call.grid.always_passes_palette:
        return
    # A panel's only group can be a hue level. color= also sets use_group_color.
    has_levels = any(
        len(panel.groups) > 1
        or panel.pooled_group is not None
        or group.hue_name is not None
        or (group.use_group_color and call.plot.style.color is None)
        for panel in panels
        for group in panel.groups
    )
    if panels and not has_levels:
        warn("Ignoring palette, because there are no groups. Pass hue=, or color= for one colour.")


def apply_label_and_color(style: Style, grid: Grid, groups: list[Group]) -> list[Group]:
    """Return `groups` with the color of `style`, and with its label if there is only one group."""
    label, color = style.label, style.color
    if label is not None and len(groups) == 1:
        name = label.item() if isinstance(label, np.number | np.bool_) else label
        groups = [groups[0]._replace(name=name if isinstance(name, Hashable) else str(name))]
    if color is None or grid.is_default_color(color):
        return groups
    return [group._replace(color=read_color(color), use_group_color=True) for group in groups]
