"""Decide whether the labels, or a legend, name a panel's groups. One of them is enough."""

import re

from matplotlib.axes import Axes
from matplotlib.legend import Legend

from ..._axes.artist_queries import get_twin_axes
from ..._axes.legends import get_root_figure
from ..layers import Layer
from ..properties import is_default
from ..styling import get_group_prefix, style_labels
from ..typesetting import list_spellings

_BARE_VALUE = re.compile(r"[-+]?\d*\.?\d+(e[-+]?\d+)?|True|False")


def update_group_prefixes(ax: Axes, layers: list[Layer]) -> None:
    """Omit the name of a panel's only group from its labels, if a title or legend shows it."""
    for layer in layers:
        if not (layer.labels and layer.description.fit and layer.description.is_always_named):
            continue
        is_omitted = not layer.style.is_one_of_several and _is_named_elsewhere(ax, layer)
        if any(label.omits_group_name != is_omitted for label in layer.labels):
            for label in layer.labels:
                label.omits_group_name = is_omitted
            style_labels(layer)


def select_unlabelled_groups(layers: list[Layer]) -> list[Layer]:
    """Return those of a panel's `layers` whose labels do not show all that a legend row would."""
    groups = [layer for layer in layers if layer.is_listed]
    markers = {layer.description.marker_name for layer in groups if layer.description.symbol}
    if len(markers) > 1:
        return layers
    labelled = {layer.description.text for layer in groups if _is_named_by_label(layer)}
    return [layer for layer in layers if layer.description.text not in labelled]


def _is_named_by_label(layer: Layer) -> bool:
    # A numeric name needs the legend's title, and a colour rank needs the legend's handle.
    if layer.style.rank or _BARE_VALUE.fullmatch(str(layer.description.name)):
        return False
    return layer.style.uses_group_color and any(
        (label.row.has_group_field or get_group_prefix(layer, label)) and is_default(label, "color")
        for label in layer.visible_labels
    )


def _is_named_elsewhere(ax: Axes, layer: Layer) -> bool:
    name = re.escape(str(layer.description.name))
    titles = (ax.get_title(loc) for loc in ("center", "left", "right"))  # type: ignore[arg-type]
    if any(re.search(rf"(?<![\w.-]){name}(?![\w.-])", title) for title in titles):
        return True
    legends = [
        a
        for panel in (ax, *get_twin_axes(ax))
        for a in panel.get_children()
        if isinstance(a, Legend)
    ]
    if layer.style.uses_group_color:  # only its colour links it to a legend of several panels
        legends += [*get_root_figure(ax).legends, *ax.figure.legends]
    spellings = list_spellings(layer.description.text)
    return any(
        text.get_text() in spellings
        for legend in legends
        if legend.get_visible()
        for text in legend.get_texts()
    )
