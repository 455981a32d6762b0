"""The plotting pipeline: read options, build panels, fit, build layers, and attach them."""

import math
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes

from .._axes.grids import Grid, find_mapping_grid, wrap_grid
from .._axes.panel_names import format_panel_context
from .._axes.target_resolution import resolve_named_axes
from .._drawing.builder import POOLED_GROUP_NAME, PanelBuilder
from .._drawing.descriptions import LegendRequest
from .._drawing.fit_layers import FittedGroup, add_fit_layer, add_identity_layer
from .._drawing.labels.templates import check_annot_needs_no_line, is_template
from .._drawing.layers import Layer
from .._drawing.manager import get_active_layers
from .._drawing.overlay import Overlay, attach_layers, warn_if_out_of_view
from .._drawing.updates import update_figure
from .._fitting.group_fits import (
    PreparedGroup,
    can_auto_standardize,
    check_common_slope,
    fit_groups,
    format_group_context,
    has_large_sd_ratio,
    prepare_groups,
)
from .._fitting.single_fit import compute_residual_endpoints
from .._inputs.fit_options import read_fit_options
from .._inputs.plot_options import is_outside, read_plot_options
from .._panels.from_columns import build_panels_from_columns
from .._panels.from_figure import build_panels_from_figure
from .._panels.from_grid import predict_mapped_panels
from .._panels.group_markers import assign_group_markers
from .._panels.panel import Panel, PlotCall, warn_if_palette_unused
from .._utils.exceptions import LinesError
from .influence_warnings import warn_of_influential_points
from .regplot_warning import warn_if_regplot_line_is_ambiguous


def draw_lines(target: object, arguments: Mapping[str, Any]) -> Overlay:
    """Draw on `target` with the public function's `arguments`, and return the overlay.

    All layers are built before any is attached, so an error leaves the figure unchanged.
    """
    fit_options = read_fit_options(arguments, requires_method=False)
    plot_options = read_plot_options(arguments, fit_options)
    if not fit_options.methods:
        check_annot_needs_no_line(plot_options.style.annot)
    panel_names = resolve_named_axes(target)
    grid = find_mapping_grid(target) if isinstance(target, Axes) else wrap_grid(target)
    call = PlotCall(
        arguments["x"], arguments["y"], arguments["data"], fit_options, plot_options, grid
    )

    panels = _build_panels(call, panel_names)
    prepared_by_panel = [_prepare_panel(call, panel) for panel in panels]
    if can_auto_standardize(call.fit):
        standardize = _should_standardize(call, panels, prepared_by_panel)
        call = call._replace(fit=call.fit._replace(standardize=standardize))
    legend_request = _build_legend_request(call, len(panels))
    layers_by_panel = [
        (panel, _build_layers(call, panel, _fit_panel(call, panel, groups), legend_request))
        for panel, groups in zip(panels, prepared_by_panel, strict=True)
    ]

    overlay = Overlay(
        [(panel.ax, panel_names[panel.ax], layers) for panel, layers in layers_by_panel]
    )
    for panel, layers in layers_by_panel:
        attach_layers(panel, layers, label_axes=not grid.is_mapping)
    try:
        if panels:
            update_figure(*(panel.ax for panel in panels))
    except LinesError:  # an oversized legend is detected only after it is built
        overlay.remove()
        raise
    for panel, layers in layers_by_panel:  # dash patterns are assigned by update_figure
        warn_if_regplot_line_is_ambiguous(panel, layers)
    return overlay


def _build_panels(call: PlotCall, panel_names: dict[Axes, Hashable]) -> list[Panel]:
    """Return the panels of `call`, from its columns or else from the plotted points."""
    if not panel_names:
        raise LinesError(
            "target has no rectilinear Axes to draw on. Create one with "
            "ax = figure.add_subplot(), and call sl.threelines(ax, x, y)."
        )
    grid = call.grid
    if grid.is_mapping and any(map(grid.is_on_diagonal, panel_names)):
        return []  # a diagonal panel plots a variable against itself
    context_by_axes = {
        ax: _format_context(grid, name, len(panel_names) > 1) for ax, name in panel_names.items()
    }
    build_panels = (
        build_panels_from_figure if call.x is None and call.y is None else build_panels_from_columns
    )
    panels = build_panels(call, context_by_axes)
    warn_if_palette_unused(call, panels)
    may_have_one_level = grid.is_mapping and "hue" in call.fit.columns
    if panels and not may_have_one_level:
        check_common_slope(call.fit, max(len(panel.groups) for panel in panels))
    if panels and call.plot.markers is not None:
        return assign_group_markers(call, panels, call.plot.markers)
    return panels


def _format_context(grid: Grid, name: Hashable, has_other_panels: bool) -> str:
    """Return the message prefix for the panel `name`, or "" for a call on a single Axes."""
    is_facet = grid.is_mapping and len(grid.get_axes()) > 1
    return format_panel_context(name) if has_other_panels or is_facet else ""


def _prepare_panel(call: PlotCall, panel: Panel) -> list[PreparedGroup]:
    return prepare_groups(panel.groups_to_fit, call.fit, panel.log_scale, panel.context)


def _should_standardize(
    call: PlotCall, panels: list[Panel], prepared_by_panel: list[list[PreparedGroup]]
) -> bool:
    """Return one `standardize` value for all the panels of `call`, or of a grid's ``map``."""
    axes = [panel.ax for panel in panels]
    if call.grid.is_mapping and panels:
        for ax in *axes, *call.grid.get_axes():
            if (existing_choice := _get_existing_standardization(ax)) is not None:
                return existing_choice
        with warnings.catch_warnings(action="ignore"):  # the call for each panel warns later
            panels = predict_mapped_panels(call, panels[0])
            prepared_by_panel = [_prepare_panel(call, panel) for panel in panels]
    existing_choices = [_get_existing_standardization(panel.ax) for panel in panels]
    return any(
        has_large_sd_ratio([group.moments for group in groups if group.moments])
        if choice is None
        else choice
        for choice, groups in zip(existing_choices, prepared_by_panel, strict=True)
    )


def _get_existing_standardization(ax: Axes) -> bool | None:
    """Return the `standardize` value that the lines on `ax` imply, or None if they imply none."""
    fits = filter(None, (layer.description.fit for layer in get_active_layers(ax)))
    lines = [line for fit in fits for line in fit.lines]
    if orthogonal_lines := [line for line in lines if line.method == "orthogonal"]:
        return orthogonal_lines[-1].standardized
    return False if any(line.method == "geometric_mean" for line in lines) else None


def _build_legend_request(call: PlotCall, panel_count: int) -> LegendRequest:
    grid, loc = call.grid, call.plot.legend_loc
    request = LegendRequest(
        loc=loc,
        grid_names_groups=grid.is_mapping or grid.get_hue_column() is not None,
        in_grid=grid.has_panels,
    )
    # With methods=[], a legend is needed only for points passed as x and y, without labels.
    needs_legend = call.fit.methods or not (call.plot.style.annot or call.x is None)
    if not (call.plot.legend and needs_legend):
        return request
    line_kws_dicts = call.plot.style.line_kws, *call.plot.method_kws.values()
    has_template_label = any(is_template(str(kws.get("label", ""))) for kws in line_kws_dicts)
    is_shared = is_outside(loc) or ((grid.has_panels or panel_count > 1) and not has_template_label)
    return request._replace(scope="figure" if is_shared else "axes")


def _build_layers(
    call: PlotCall,
    panel: Panel,
    fitted_groups: list[FittedGroup | None],
    legend_request: LegendRequest,
) -> list[Layer]:
    builder = PanelBuilder(panel, call.plot.style, legend_request, call.grid)
    if panel.pooled_group and builder.draws_points:  # points are still drawn per group
        for group in panel.groups:
            builder.add_layer(builder.assign_color(group))
    last_fitted = next(filter(None, reversed(fitted_groups)), None)
    for group, fitted in zip(panel.groups_to_fit, fitted_groups, strict=True):
        if fitted:
            add_fit_layer(builder, call.plot, group, fitted, is_last=fitted is last_fitted)
        else:
            builder.add_layer(builder.assign_color(group), has_points=not panel.pooled_group)
    if call.plot.identity:
        add_identity_layer(builder)
    warn_if_out_of_view(panel, builder.layers)
    warn_of_influential_points(list(filter(None, fitted_groups)), builder.layers, panel.context)
    return builder.layers


def _fit_panel(
    call: PlotCall, panel: Panel, groups: list[PreparedGroup]
) -> list[FittedGroup | None]:
    """Return the fit of each of `groups`, or None for a group with too few points."""
    fits = fit_groups(
        groups, 0 if panel.pooled_group else panel.ungrouped_count, call.fit, panel.context
    )
    fitted_groups: list[FittedGroup | None] = []
    for group, fit in zip(groups, fits, strict=True):
        if fit is None:
            fitted_groups.append(None)
            continue
        if panel.pooled_group:
            fit = replace(
                fit, n_dropped=fit.n_dropped + panel.ungrouped_count, _description=POOLED_GROUP_NAME
            )
        if panel.skipped_series_messages:
            fit = replace(fit, _skipped_series_messages=panel.skipped_series_messages)
        residual_ends = None
        if (method := call.plot.residuals) and not math.isnan(fit[method].slope):
            residual_ends = compute_residual_endpoints(group.usable_sample, fit, method)
        context = format_group_context(fit.group, panel.context)
        fitted_groups.append(
            FittedGroup(
                fit=fit, points=group.usable_sample, residual_ends=residual_ends, context=context
            )
        )
    return fitted_groups
