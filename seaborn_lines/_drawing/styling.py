"""Apply a `LayerStyle` to a layer's artists. Properties that the user has set are kept."""

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.markers import MarkerStyle

from .artists import FitLine, Label, LegendProxy, Points
from .layers import Layer
from .properties import is_default, set_default
from .style import GROUP_DASHES, LineStyle, ensure_contrast, get_method_color, is_pale
from .style_assignment import LayerStyle


def apply_style(layer: Layer, style: LayerStyle) -> None:
    """Record `style` on `layer`, and set its artists' colours, dashes and label texts."""
    description = layer.description
    layer.style = style
    for line, assignment in zip(layer.lines, style.lines, strict=True):
        if assignment:
            line.style_key, line.line_style = assignment
            _style_line(layer, line, line.line_style)
    has_wide_band = any(band.is_wide for band in layer.bands)
    for band in layer.bands:
        set_default(band, "facecolor", to_rgb(band.line.get_color()))
        # many overlapping edges would be illegible
        band.has_edges = has_wide_band and not style.is_one_of_several
    if layer.ellipse:
        color = description.color if style.uses_group_color else description.theme.grey
        set_default(layer.ellipse, "edgecolor", color)
    if layer.residuals:
        set_default(layer.residuals, "color", to_rgb(layer.residuals.line.get_color()))
    for points in filter(None, (layer.points, layer.unmarked_points)):
        _style_points(layer, points)
    if layer.proxy:
        style_group_handle(layer, layer.proxy).set_label(str(description.name))
    style_labels(layer)


def style_labels(layer: Layer) -> None:
    """Set the colour and the text of each label of `layer`."""
    style, theme = layer.style, layer.description.theme
    for label in layer.labels:
        row, line = label.row, label.line
        color = style.line_color if style.uses_group_color else theme.text_color
        if line and style.has_several_methods:
            color = to_rgb(line.get_color())
        label.colors = theme.text_color if row.is_panel_wide else color, theme.background
        is_on_shading = layer.description.shaded_points is not None
        set_default(label, "color", ensure_contrast(*label.colors, is_on_shading))
        group_name = "" if label.omits_group_name else get_group_prefix(layer, label)
        label.unwrapped_text = row.format_text(
            line.name if line else "", style.has_several_methods, group_name
        )
        label.set_source(label.unwrapped_text)


def get_group_prefix(layer: Layer, label: Label) -> str:
    """Return the group name that starts `label`, or an empty string if it needs none."""
    row = label.row
    if row.relies_on_color and layer.style.rank:
        return layer.short_name
    return row.group_name if row.is_always_named or layer.style.is_one_of_several else ""


def style_marker_handle(layer: Layer, handle: LegendProxy) -> LegendProxy:
    """Set the marker of `handle` to that of the package's points, and return `handle`.

    For the user's points, the marker is a square in their colour.
    """
    color, symbol, points = layer.description.color, layer.description.symbol, layer.points
    size = mpl.rcParams["lines.markersize"]
    handle.set(marker="s", markersize=size, mfc=color, mec=color)
    if symbol and (points or layer.style.rank):
        face = "none" if symbol.is_open else color
        handle.set(marker=MarkerStyle(symbol.marker), markersize=0.85 * size, mfc=face)
    if points and points.get_array() is None:  # unless they follow a colour map
        colors = points.get_facecolor(), points.get_edgecolor()
        face, edge = (rgba[0][:3] if len(rgba) else "none" for rgba in map(np.asarray, colors))
        handle.set(mfc=face, mec=edge)
    return handle


def style_group_handle(layer: Layer, handle: LegendProxy) -> LegendProxy:
    """Style a legend `handle` to represent the group of `layer`, and return it."""
    # the layer has no points, and a thin line would denote a method
    if layer.description.is_pooled:
        width = 2.5 * layer.description.theme.line_width
        handle.set(color=layer.style.line_color, linestyle="-", lw=width, solid_capstyle="butt")
        return handle
    handle.set(color=layer.style.line_color, linestyle="-" if layer.style.is_shaded else "None")
    return style_marker_handle(layer, handle)


def _style_line(layer: Layer, line: FitLine, line_style: LineStyle) -> None:
    style, theme = layer.style, layer.description.theme
    method_color = get_method_color(line_style, theme.background)
    set_default(line, "color", style.line_color if style.uses_group_color else method_color)
    set_default(line, "linewidth", line_style.width * theme.line_width)
    if style.rank and not style.is_shaded:
        line_style = GROUP_DASHES[style.rank.number]
    dashes = line_style.dashes
    set_default(line, "linestyle", dashes if isinstance(dashes, str) else (0, dashes))
    if is_default(line, "linestyle"):  # matplotlib reports every custom pattern as "--"
        line.dash_name = line_style.dash_name


def _style_points(layer: Layer, points: Points) -> None:
    if not points.single_group_color:
        return
    theme = layer.description.theme
    color = layer.description.color if layer.style.uses_group_color else points.single_group_color
    set_default(points, points.color_property, color)
    if points.is_sparse and is_pale(color, theme.background):
        color = ensure_contrast(color, theme.background)
        set_default(points, "edgecolor", color)
        if not np.any(points.get_linewidth()):
            set_default(points, "linewidth", 0.4 * theme.line_width)
    if layer.excluded:
        set_default(layer.excluded, "edgecolor", color)
