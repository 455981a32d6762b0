"""Predict all the panels of a grid's ``map`` from its first call."""

import numpy as np

from .._axes.grids import wrap_grid
from .._utils.exceptions import LinesError
from .from_columns import build_panels_from_columns
from .from_figure import build_panels_from_figure
from .panel import Panel, PlotCall


def predict_mapped_panels(call: PlotCall, first_panel: Panel) -> list[Panel]:
    """Return the panels that the running ``map`` will draw, starting from `first_panel`.

    Return only `first_panel` if the mapped function passes values that are not in the grid's data.
    """
    try:
        panels = _build_all_panels(call, first_panel)
    except LinesError:
        return [first_panel]
    samples = [
        group.sample for panel in panels if panel.ax is first_panel.ax for group in panel.groups
    ]
    predicted_x = np.concatenate([[], *(sample.x for sample in samples)])
    predicted_y = np.concatenate([[], *(sample.y for sample in samples)])
    for group in first_panel.groups:
        x, y = group.sample.x[:20], group.sample.y[:20]
        if not ((np.isin(x, predicted_x) & np.isin(y, predicted_y)) | np.isnan(x + y)).all():
            return [first_panel]
    return panels


def _build_all_panels(call: PlotCall, first_panel: Panel) -> list[Panel]:
    """Return every off-diagonal panel of the grid, with the columns that `first_panel` uses."""
    grid = wrap_grid(call.grid.grid)
    style = call.plot.style._replace(label=None)  # map sets label to the current hue level
    call = call._replace(data=None, grid=grid, plot=call.plot._replace(style=style))
    context_by_axes = {ax: "" for ax in grid.get_axes() if not grid.is_on_diagonal(ax)}
    if first_panel.table is None:
        return build_panels_from_figure(call, context_by_axes)
    column_names = first_panel.table.names
    columns = {role: column_names.get(role, column) for role, column in call.fit.columns.items()}
    call = call._replace(fit=call.fit._replace(columns=columns))
    if not grid.get_variable_names(first_panel.ax):
        return build_panels_from_columns(
            call._replace(x=column_names.get("x"), y=column_names.get("y")), context_by_axes
        )
    return [
        panel
        for ax in context_by_axes
        for x, y in filter(None, [grid.get_variable_names(ax)])
        for panel in build_panels_from_columns(call._replace(x=x, y=y), {ax: ""})
    ]
