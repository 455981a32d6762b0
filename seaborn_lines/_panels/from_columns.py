"""Build panels from the caller's x and y columns, matching the plotted groups and colours."""

import reprlib

import numpy as np
from matplotlib.axes import Axes

from .._axes.legends import collect_legend_entries
from .._axes.markers import NO_COLOR, decode_color
from .._axes.scales import to_axis_coordinates
from .._estimators.sample import FloatArray, IndexArray, Sample
from .._extraction.matching import infer_hue_from_legend, match_plotted_groups
from .._inputs import hue
from .._inputs.columns import to_series
from .._inputs.hue import Group
from .._inputs.markers import MarkerSymbol
from .._inputs.palette import read_color
from .._inputs.table import Table, read_sample
from .._utils.exceptions import LinesError, warn
from .panel import (
    Panel,
    PlotCall,
    apply_hue_order_and_palette,
    apply_label_and_color,
    pool_groups,
    resolve_fitted_space,
)


def build_panels_from_columns(call: PlotCall, context_by_axes: dict[Axes, str]) -> list[Panel]:
    """Return a panel from the columns of `call` for each Axes that has rows.

    `context_by_axes` maps each target Axes to its message prefix.
    """
    if call.plot.points is not None:
        raise LinesError(
            "points selects plotted artists, so omit x and y; "
            f"got points={reprlib.repr(call.plot.points)}."
        )
    first_ax, grid = next(iter(context_by_axes)), call.grid
    rows_by_panel = grid.get_rows_by_panel() if len(context_by_axes) > 1 else {first_ax: None}
    if rows_by_panel is None:
        raise LinesError(
            "x and y require a target with one Axes; "
            f"got {len(context_by_axes)}. Pass a single Axes."
        )
    if call.data is None or grid.is_mapping:
        grid.check_data()
    if call.data is None and not grid.is_mapping:
        call = call._replace(data=grid.get_data())
    call = _add_inferred_hue(call, first_ax)
    xy_axes = first_ax.xaxis, first_ax.yaxis
    sample, table = read_sample(call.data, call.x, call.y, call.fit.columns, xy_axes)
    if len(context_by_axes) > 1 and (grid_data := grid.get_data()) is not None:
        has_other_index = table.index is not None and not table.index.equals(grid_data.index)
        if len(sample.x) != len(grid_data) or has_other_index:
            raise LinesError(
                f"x and y must match the {len(grid_data)} rows of the grid's data in length "
                f"and index; got {len(sample.x)} values. Pass column names as x and y."
            )
    return [
        build_table_panel(call, ax, sample, table, row_indices, context_by_axes[ax])
        for ax, row_indices in rows_by_panel.items()
        if row_indices is None or len(row_indices)
    ]


def build_table_panel(
    call: PlotCall,
    ax: Axes,
    full_sample: Sample,
    table: Table,
    row_indices: IndexArray | None,
    context: str,
) -> Panel:
    """Return the panel of `ax` for `row_indices` of `full_sample`, or for all rows if None."""
    sample = full_sample if row_indices is None else full_sample.take_rows(row_indices)
    log_scale, axis_maps = resolve_fitted_space(call, ax, sample, table)
    has_hue, spans_groups = "hue" in table.columns, False
    groups = _split_by_hue(call, sample, table, row_indices) if has_hue else [Group(sample)]
    if not groups:
        warn("No lines were drawn, because no row has a hue level.", context)
    elif has_hue and _should_color_override_hue(call):
        groups = [group._replace(color=read_color(call.plot.style.color)) for group in groups]
    elif ax.has_data() and not (has_hue and call.plot.palette is not None):
        with np.errstate(all="ignore"):
            xy = to_axis_coordinates(axis_maps, sample.x, sample.y)
        if has_hue:
            groups = _apply_plotted_colors(call, ax, groups, sample, xy)
        else:
            groups, spans_groups = _split_by_plotted_groups(call, ax, sample, xy)
    elif not has_hue:
        groups = apply_label_and_color(call.plot.style, call.grid, groups)
    pooled_group = groups[0] if spans_groups else None
    if call.plot.pool and len(groups) > 1:
        pooled_group = pool_groups(call, full_sample, groups)
    ungrouped_count = len(sample.x) - sum(len(group.sample.x) for group in groups)
    return Panel(
        ax=ax,
        groups=groups,
        pooled_group=pooled_group,
        ungrouped_count=ungrouped_count,
        log_scale=log_scale,
        axis_maps=axis_maps,
        table=table,
        context=context,
    )


def _should_color_override_hue(call: PlotCall) -> bool:
    """Return whether color applies despite hue, which requires markers to distinguish levels.

    Otherwise hue overrides color, as in seaborn.
    """
    color, plot = call.plot.style.color, call.plot
    is_user_color = color is not None and not call.grid.is_default_color(color)
    return is_user_color and plot.markers is not None and plot.palette is None


def _should_infer_groups(call: PlotCall) -> bool:
    """Return whether the plotted groups are fitted separately, which pool and label disable."""
    return not call.plot.pool and call.plot.style.label is None


def _add_inferred_hue(call: PlotCall, ax: Axes) -> PlotCall:
    """Return `call` with the hue column named by the legend title of `ax` or by the grid."""
    if "hue" in call.fit.columns or not _should_infer_groups(call):
        return call
    column, hue_order = infer_hue_from_legend(ax, call.grid.get_legend(), call.data) or (None, None)
    if any(isinstance(name, str) and name == column for name in (call.x, call.y)):
        return call
    if column is None and call.data is call.grid.get_data():
        column = call.grid.get_hue_column()
    if column is None:
        return call
    columns, hue_order = call.fit.columns | {"hue": column}, call.fit.hue_order or hue_order
    return call._replace(fit=call.fit._replace(columns=columns, hue_order=hue_order))


def _split_by_hue(
    call: PlotCall, sample: Sample, table: Table, row_indices: IndexArray | None
) -> list[Group]:
    """Return one coloured group of `sample` per hue level. `row_indices` index into `table`."""
    name, hue_order = table.get_column_name("hue"), call.fit.hue_order
    column = to_series(table.columns["hue"], name)
    full_column = call.grid.get_full_column(name, column)
    hue.check_hue_order(full_column, name, hue_order)
    groups = hue.split_by_hue(
        sample, column if row_indices is None else column.iloc[row_indices], name, hue_order
    )
    groups = [group._replace(hue_name=table.names.get("hue")) for group in groups]
    return hue.assign_hue_colors(groups, full_column, hue_order, call.plot.palette)


def _apply_plotted_colors(
    call: PlotCall, ax: Axes, groups: list[Group], sample: Sample, xy: FloatArray
) -> list[Group]:
    """Return `groups` with the colours of their plotted points, or else of their legend entries.

    `xy` holds the axis coordinates of `sample`.
    """
    legends = collect_legend_entries(ax, call.grid.get_legend(), include_lines=True)
    code_by_label = {
        entry.text: entry.appearance.color for legend in legends[::-1] for entry in legend
    }
    codes = [code_by_label.get(str(group.name), NO_COLOR) for group in groups]
    colors = [None if code == NO_COLOR else decode_color(code) for code in codes]
    symbols: list[MarkerSymbol | None] = [None] * len(groups)
    match = match_plotted_groups(ax, call.grid.get_legend(), xy)
    for index, group in enumerate(groups if match.has_multiple_groups else ()):
        group_indices = match.group_indices[
            sample.row_indices.searchsorted(group.sample.row_indices)
        ]
        match_counts = np.bincount(group_indices[group_indices >= 0], minlength=1)
        if match_counts.max() > 0.9 * match_counts.sum():
            matched_group = match.groups[match_counts.argmax()]
            colors[index], symbols[index] = matched_group.color, matched_group.symbol
    appearances = [
        (color, symbol and symbol.name)
        for color, symbol in zip(colors, symbols, strict=True)
        if color
    ]
    # Levels with equal appearance imply that the plot is grouped by a variable other than hue.
    if len(set(appearances)) < len(appearances):
        return groups
    return [
        group._replace(color=color or group.color, symbol=symbol)
        for group, color, symbol in zip(groups, colors, symbols, strict=True)
    ]


def _split_by_plotted_groups(
    call: PlotCall, ax: Axes, sample: Sample, xy: FloatArray
) -> tuple[list[Group], bool]:
    """Return `sample` split into the groups plotted on `ax`, matched by its coordinates `xy`.

    The second value is True if `sample` spans several plotted groups but was not split.
    """
    style, grid = call.plot.style, call.grid
    match = match_plotted_groups(ax, grid.get_legend(), xy)
    match_counts = np.bincount(match.group_indices + 1, minlength=1)[1:]
    matched_indices = np.flatnonzero(match_counts).tolist()
    finite_count = np.isfinite(xy).all(axis=1).sum()
    plotted_count = sum(len(match.groups[index].sample.x) for index in matched_indices)
    # Either the plot or the table may be a subset of the other. Less overlap means unrelated data.
    if not matched_indices or match_counts.sum() < 0.9 * min(finite_count, plotted_count):
        return apply_label_and_color(style, grid, [Group(sample)]), False
    if len(matched_indices) == 1:
        group = match.groups[matched_indices[0]]._replace(
            sample=sample, is_name_from_artist=style.label is None
        )
        if match_counts.sum() != finite_count:
            group = group._replace(name=None)
        return apply_label_and_color(style, grid, [group]), False
    if not _should_infer_groups(call):
        return apply_label_and_color(style, grid, [Group(sample)]), True
    subsamples = (
        sample.take_rows(np.flatnonzero(match.group_indices == index)) for index in matched_indices
    )
    groups = [
        match.groups[index]._replace(sample=subsample)
        for index, subsample in zip(matched_indices, subsamples, strict=True)
    ]
    return apply_hue_order_and_palette(call, groups), False
