"""Build panels from the points extracted from a figure's artists."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from .._axes.legends import get_root_figure
from .._estimators.sample import IndexArray, Sample
from .._extraction.censoring import count_censored_points
from .._extraction.column_alignment import align_by_coordinates, align_by_draw_order
from .._extraction.extraction import (
    PASS_DATA_ADVICE,
    ExtractedData,
    ExtractionError,
    NoPointsError,
    extract_axes_data,
)
from .._extraction.point_selection import extract_selected_points
from .._inputs.plot_options import is_outside
from .._inputs.table import Table, is_scalar_number
from .._utils.exceptions import LinesError, format_count, prefix_context, warn
from .from_columns import build_panels_from_columns, build_table_panel
from .panel import Panel, PlotCall, apply_hue_order_and_palette, pool_groups, resolve_fitted_space


def build_panels_from_figure(call: PlotCall, context_by_axes: dict[Axes, str]) -> list[Panel]:
    """Return a panel for each Axes with plotted points, falling back to a JointGrid's columns.

    `context_by_axes` maps each target Axes to its message prefix.
    """
    if len(context_by_axes) != 1:
        return _extract_multiple_panels(call, context_by_axes)
    [(ax, context)] = context_by_axes.items()
    # With an "outside" `loc`, look up group names in the legends of every Axes.
    legend_axes = get_root_figure(ax).axes if is_outside(call.plot.legend_loc) else []
    try:
        return [_extract_panel(call, ax, context, legend_axes)]
    except ExtractionError as error:
        if call.grid.is_mapping and isinstance(error, NoPointsError):
            return []
        if call.plot.points is not None or not (grid_columns := call.grid.get_plotted_columns()):
            raise
    x, y, hue = grid_columns
    columns = call.fit.columns if hue is None else {"hue": hue} | call.fit.columns
    return build_panels_from_columns(
        call._replace(x=x, y=y, fit=call.fit._replace(columns=columns)), context_by_axes
    )


def _extract_multiple_panels(call: PlotCall, context_by_axes: dict[Axes, str]) -> list[Panel]:
    """Return the panels of `context_by_axes`, skipping empty, unreadable and diagonal ones."""
    panels = []
    no_points_message = f"No panel of target has points to fit. {PASS_DATA_ADVICE}"
    for ax, context in context_by_axes.items():
        try:
            panel = _extract_panel(call, ax, context, list(context_by_axes))
        except NoPointsError as error:
            no_points_message = no_points_message if call.plot.points is None else str(error)
            continue
        except ExtractionError as error:
            warn(f"No lines were drawn. {error}", context)
            continue
        except LinesError as error:
            raise LinesError(prefix_context(str(error), context)) from None
        if panel.groups and not _is_diagonal_panel(call, panel):
            panels.append(panel)
    if not panels:
        raise LinesError(no_points_message)
    # If the figure has several hue levels, a panel with only one still uses its group colour.
    groups = [group for panel in panels for group in panel.groups]
    levels = {group.name for group in groups if group.use_group_color or call.grid.has_panels} - {
        None
    }
    for panel in panels:
        if len(levels) > 1 and panel.groups[0].name in levels:
            panel.groups[0] = panel.groups[0]._replace(use_group_color=True)
    return panels


def _extract_panel(call: PlotCall, ax: Axes, context: str, legend_axes: list[Axes]) -> Panel:
    """Return the panel of the points on `ax`. Legends of `legend_axes` may name its groups."""
    legend, options, columns = call.grid.get_legend(), call.plot, call.fit.columns
    if options.points is None:
        extracted = extract_axes_data(ax, legend, options.pool or "hue" in columns, legend_axes)
    else:
        extracted = extract_selected_points(
            ax, legend, options.points, options.pool, is_multi_panel=bool(context)
        )
    if "exclude" not in columns and (
        censored_count := count_censored_points(ax, extracted.artists)
    ):
        raise LinesError(
            f"errorbar marks {format_count(censored_count, 'point')} as upper or lower limits, "
            "which are censored values. Pass exclude=, with True for each limit, in the order "
            "drawn."
        )
    if names := call.grid.get_variable_names(ax):
        x, y = extracted.points.variables
        variables = x._replace(name=names[0]), y._replace(name=names[1])
        extracted = extracted.replace_points(extracted.points._replace(variables=variables))
    if columns:
        aligned_sample, table, row_indices = _align_columns(call, ax, extracted)
        if "hue" in columns:
            row_indices = np.sort(
                np.concatenate(
                    [row_indices[group.sample.row_indices] for group in extracted.groups]
                )
            )
            panel = build_table_panel(
                call, ax, aligned_sample, table, row_indices[row_indices >= 0], context
            )
            return replace(
                panel, table=None, skipped_series_messages=extracted.skipped_series_messages
            )
        plotted_points = extracted.points
        extracted = extracted.replace_points(
            aligned_sample.take_rows(row_indices)._replace(
                x=plotted_points.x, y=plotted_points.y, source_rows=None
            )
        )
    elif call.data is not None and not call.grid.is_mapping:
        raise LinesError("data requires x and y; got neither. Name the columns to fit.")

    groups = apply_hue_order_and_palette(call, extracted.groups)
    if extracted.ungrouped_black_count:
        formatted_count = format_count(extracted.ungrouped_black_count, "black point")
        warn(f"Skipped {formatted_count} without a legend entry.", context)
    pooled_group = (
        pool_groups(call, extracted.points, groups) if options.pool and len(groups) > 1 else None
    )
    log_scale, axis_maps = resolve_fitted_space(call, ax, extracted.points, None)
    return Panel(
        ax=ax,
        groups=groups,
        pooled_group=pooled_group,
        ungrouped_count=extracted.ungrouped_count,
        log_scale=log_scale,
        axis_maps=axis_maps,
        table=None,
        context=context,
        skipped_series_messages=extracted.skipped_series_messages,
    )


def _align_columns(
    call: PlotCall, ax: Axes, extracted: ExtractedData
) -> tuple[Sample, Table, IndexArray]:
    """Return a sample with the columns of `call`, its table, and each point's row index."""
    columns, grid_data = call.fit.columns, call.grid.get_data()
    data = grid_data if call.data is None else call.data
    if data is None or all(map(is_scalar_number, columns.values())):
        return *align_by_draw_order(ax, extracted, columns), np.arange(len(extracted.points.x))
    has_grid_index = grid_data is not None and grid_data.index.equals(getattr(data, "index", None))
    row_indices = (call.grid.get_rows_by_panel() or {}).get(ax) if has_grid_index else None
    if grid_data is not None and call.data is None:  # lmplot keeps only the columns that it plots
        call.grid.check_data()
        for role, name in columns.items():
            if isinstance(name, str) and name not in (*grid_data.columns, *grid_data.index.names):
                raise LinesError(
                    f"{role}={name!r} is not a column of data stored by the grid, whose columns "
                    f"are {list(grid_data.columns)[:12]}. Pass the full table as data=."
                )
    return align_by_coordinates(ax, extracted, data, row_indices, columns)


def _is_diagonal_panel(call: PlotCall, panel: Panel) -> bool:
    """Return whether `panel` plots a variable against itself, as in a pair plot."""
    x, y = panel.groups[0].sample.variables
    is_identity_by_group = (
        np.array_equal(group.sample.x, group.sample.y, equal_nan=True) for group in panel.groups
    )
    return (call.grid.is_on_diagonal(panel.ax) or x.name == y.name) and all(is_identity_by_group)
