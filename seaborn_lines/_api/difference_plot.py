"""The Bland-Altman plot: each pair's difference against its mean, with the limits of agreement."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from .._axes.grids import find_mapping_grid
from .._axes.scales import AxisMap
from .._axes.target_resolution import use_axes_or_current
from .._drawing.builder import PanelBuilder
from .._drawing.descriptions import LegendRequest, LineDescription
from .._drawing.geometry import LinePath, compute_data_box, merge_boxes
from .._drawing.labels.items import format_estimate
from .._drawing.labels.label_rows import LabelRow
from .._drawing.markup import mark_up_numbers, quote_name
from .._drawing.overlay import attach_layers
from .._drawing.properties import set_default
from .._drawing.style import get_method_color, get_method_style
from .._drawing.typesetting import typeset
from .._drawing.updates import update_figure
from .._estimators.sample import FloatArray
from .._fitting.agreement import compute_agreement
from .._inputs.hue import Group
from .._inputs.plot_options import read_style
from .._inputs.table import Table
from .._panels.panel import Panel, apply_label_and_color
from .._results.statistics import Agreement
from .._utils.exceptions import LinesError, warn
from .._utils.formatting import MINUS, format_number
from .._utils.signatures import check_call_signature
from .._utils.type_aliases import Column, Keywords, Marker, TableLike

_LINEAR_AXIS_MAPS = AxisMap(), AxisMap()


class HorizontalBand(NamedTuple):
    """A band between the constant y values `low` and `high`."""

    low: float
    high: float

    def compute_polygon(self, points: FloatArray, cut: str | None) -> FloatArray:
        left, right = points[:, 0].min(), points[:, 0].max()
        return np.column_stack([[left, right, right, left], np.repeat(self, 2)])


@check_call_signature
def differenceplot(
    data: TableLike | None = None,
    *,
    x: Column,
    y: Column,
    percent: bool = False,
    ci: float | None = None,
    annot: bool | Callable[[Agreement], str] = True,
    ax: Axes | None = None,
    scatter: bool | None = None,
    color: ColorType | None = None,
    label: Hashable = None,
    marker: Marker = "o",
    line_kws: Keywords = None,
    band_kws: Keywords = None,
    annot_kws: Keywords = None,
    scatter_kws: Keywords = None,
) -> Axes:
    """Draw a Bland-Altman plot of y − x against each pair's mean.

    Horizontal lines mark the bias and the limits of agreement, as computed by `agreement`.

    Parameters
    ----------
    data : DataFrame, dict or structured array, optional
        The table that contains the named columns: a pandas, polars or Arrow table, a dict of
        columns, or a record array.
    x, y : str or array-like
        The measurements by the reference method (x) and the new method (y), as column names in
        `data` or as vectors.
    percent : bool
        Express each difference as a percentage of its pair's mean.
    ci : float, optional
        The confidence level of a band around each line, in percent. By default, there are no bands.
    annot : bool or callable
        Label each line with its value. A function receives the `Agreement` and returns the text of
        a single label.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. The default is the current Axes.
    scatter : bool, optional
        Draw the points. By default, they are drawn only if the Axes has no other data.
    color : color, optional
        The colour of the points and lines.
    label : str, optional
        The name of these points. Labelled points and their lines get a separate colour.
    marker : marker
        The marker of the points.
    line_kws : dict, optional
        Line2D properties for the lines of the bias and the two limits.
    band_kws : dict, optional
        PolyCollection properties for the confidence bands.
    annot_kws : dict, optional
        Text properties for the labels.
    scatter_kws : dict, optional
        Keyword arguments of Axes.scatter, for the points.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the plot.

    Examples
    --------
    >>> ax = sl.differenceplot(x=[10, 20, 30, 40], y=[11, 23, 31, 43])
    >>> [text.get_text() for text in ax.texts]
    ['+1.96 SD = 4.26', 'bias = 2.00', '−1.96 SD = −0.263']
    """
    arguments = dict(locals())
    with use_axes_or_current(ax) as ax:
        grid = find_mapping_grid(ax)
        style = read_style(arguments)
        if not (isinstance(annot, bool) or callable(annot)):
            raise LinesError(
                f"annot must be True, False or a function of the Agreement; got {annot!r}."
            )
        result, sample = compute_agreement(data, x, y, percent, ci)
        x_name, y_name = map(quote_name, result._variable_names)
        axis_labels = {
            "x": f"Mean of {x_name} and {y_name}",
            "y": f"{y_name} {mark_up_numbers(MINUS)} {x_name}"
            + (" (%)" if result._is_percent else ""),
        }
        table = Table({"x": sample.x, "y": sample.y}, axis_labels, None)
        [group] = apply_label_and_color(style, grid, [Group(sample)])
        group = group._replace(use_group_color=group.use_group_color or label is not None)
        panel = Panel(
            ax=ax,
            groups=[group],
            pooled_group=None,
            ungrouped_count=0,
            log_scale=(False, False),
            axis_maps=_LINEAR_AXIS_MAPS,
            table=table,
            context="",
        )
        builder = PanelBuilder(panel, style, LegendRequest(), grid)
        _add_agreement_layer(builder, builder.assign_color(group), result, has_bands=ci is not None)
        attach_layers(panel, builder.layers, label_axes=not grid.is_mapping)
        update_figure(ax)
        grid.label_axes_after_map(typeset(axis_labels["x"]), typeset(axis_labels["y"]))
    return ax


def _add_agreement_layer(
    builder: PanelBuilder, group: Group, result: Agreement, has_bands: bool
) -> None:
    annot, theme = builder.style.annot, builder.theme
    is_finite = np.isfinite(group.sample.x + group.sample.y)
    box = compute_data_box(group.sample.x[is_finite], group.sample.y[is_finite])
    color = (
        group.color
        if group.use_group_color
        else get_method_color(get_method_style("orthogonal"), theme.background)
    )
    prefix = f"{quote_name(group.name)}: " if builder.is_named_in_legend(group) else ""
    unit = "%" if result._is_percent else ""

    def create_path(y_value: float) -> LinePath:
        return LinePath(
            point=(box[0, 0], y_value),
            slope=0.0,
            scale=(1.0, 1.0),
            box=box,
            predictor="x",
            maps=_LINEAR_AXIS_MAPS,
            truncate=False,
        )

    zero_line = builder.create_reference_line(
        create_path(0.0), LineDescription(title="no difference")
    )
    zero_line.set_linestyle("-")
    lines, bands, labels = [zero_line], [], []
    for name, y_value, limits, linestyle in (
        ("+1.96 SD", result.limits[1], result.limits_ci[1], "--"),
        ("bias", result.bias, result.bias_ci, "-"),
        (f"{MINUS}1.96 SD", result.limits[0], result.limits_ci[0], "--"),
    ):
        line = builder.create_line(
            create_path(y_value), LineDescription(title=mark_up_numbers(name)), {}
        )
        if line.template:
            raise LinesError(
                "line_kws['label'] must have no template fields in differenceplot; "
                f"got {builder.style.line_kws.get('label')!r}. Pass a function as annot instead."
            )
        set_default(line, "color", color)
        set_default(line, "linestyle", linestyle)
        set_default(line, "linewidth", 0.9 * theme.line_width)
        lines.append(line)
        text = f"{name} = {format_number(y_value)}{unit}"
        if has_bands:
            bands.append(
                builder.create_band(
                    line, HorizontalBand(*limits), f"{result._confidence_level:g}% confidence", 0.14
                )
            )
            text = format_estimate(name, y_value, limits, result._confidence_level, unit)
        if annot is True:
            text = prefix + mark_up_numbers(text)
            labels.append(builder.create_label(LabelRow(text), line))
            labels[-1].line_y = y_value
    if callable(annot) and (text := annot(result)):
        labels.append(builder.create_label(LabelRow(str(text))))

    low, high = result.limits
    bottom, top = sorted(builder.ax.get_ylim())
    if builder.has_data and not bottom <= low <= high <= top:
        limits_text = f"{format_number(low)} and {format_number(high)}"
        warn(
            f"The limits of agreement, {limits_text}, are not both in view. "
            "Widen the y-axis limits."
        )
    # The data limits include zero, the limits of agreement, their bands, and a margin for labels.
    label_margin = 0.35 * result.sd if annot is True else 0
    y_values = [
        0,
        low - label_margin,
        high + label_margin,
        *(np.ravel(result.limits_ci) if has_bands else ()),
    ]
    extent = merge_boxes([box, np.column_stack([box[:, 0], [min(y_values), max(y_values)]])])
    builder.add_layer(group, extent, agreement=result, lines=lines, bands=bands, labels=labels)
