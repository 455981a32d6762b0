"""Synchronize bands, residuals and labels with the lines that they depend on."""

from collections.abc import Hashable

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .artists import FitLine, remove_artist
from .layers import Layer
from .properties import set_default


def follow_lines(ax: Axes, layers: list[Layer]) -> None:
    """Remove, hide or show each dependent artist of `layers` to match the state of its lines."""
    fitted_lines = [line for layer in layers if layer.description.fit for line in layer.lines]
    for layer in layers:
        for artist, lines in _list_dependencies(layer, fitted_lines):
            attached = [line for line in lines if line.axes]
            if attached:
                set_default(artist, "visible", any(line.get_visible() for line in attached))
            elif lines and artist.axes:
                remove_artist(ax, artist)


def deduplicate_labels(ax: Axes, layers: list[Layer]) -> None:
    """Withhold each label that an earlier fit of the same points shows, and attach the rest."""
    displayed: set[Hashable] = set()
    for layer in (layer for layer in layers if layer.labels and layer.is_active):
        keys = [(layer.description.signature, label.row) for label in layer.labels]
        for label, key in zip(layer.labels, keys, strict=True):
            can_repeat = label.row.is_panel_wide or not label.line
            is_duplicate = can_repeat and layer.description.fit and key in displayed
            if label.is_withheld and not is_duplicate:
                label.is_withheld = False
                ax.add_artist(label)
        displayed.update(keys)


def _list_dependencies(
    layer: Layer, fitted_lines: list[FitLine]
) -> list[tuple[Artist, list[FitLine]]]:
    """Return each dependent artist of `layer`, with the lines of which it needs at least one."""
    parts = *layer.bands, layer.residuals
    dependencies: list[tuple[Artist, list[FitLine]]] = [(p, [p.line]) for p in parts if p]
    for label in layer.labels:
        lines = fitted_lines if label.row.is_panel_wide and layer.lines else layer.lines
        dependencies.append((label, [label.line] if label.line else lines))
    return dependencies
