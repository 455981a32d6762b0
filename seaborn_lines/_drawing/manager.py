"""An invisible artist that owns the layers of one Axes."""

import math
from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase

from .._axes.artist_queries import PackageArtist, get_twin_axes
from .artists import Label, Points, ViewDependentArtist, remove_artist
from .dependents import deduplicate_labels, follow_lines
from .labels.placement import TextPositioner
from .layers import Layer
from .legend.axes_legend import AxesLegend
from .limits import ViewLimits
from .properties import record_default
from .styling import style_labels


class AxesManager(PackageArtist, Artist):
    """The owner of the layers. It is pickled, copied, cleared and collected with its Axes."""

    zorder = -math.inf  # drawn first, while the other artists are still marked as stale

    def __init__(self, ax: Axes, on_change: Callable[[Axes], None]) -> None:
        """Register `on_change`, which is called when the user changes a fit line or clears `ax`."""
        super().__init__()
        self.layers: list[Layer] = []
        self.limits = ViewLimits()
        self.legend = AxesLegend(ax)
        self.text_positioner = TextPositioner()
        self._on_change = on_change
        self.set_in_layout(False)

    @property
    def axes(self) -> Any:
        return Artist.axes.fget(self)  # type: ignore[attr-defined]

    @axes.setter
    def axes(self, ax: Any) -> None:
        """Set the Axes. Axes.clear passes None, and removes artists but not a figure legend."""
        cleared_axes = self.axes if ax is None and self.layers else None
        Artist.axes.fset(self, ax)  # type: ignore[attr-defined]
        if cleared_axes:
            self.legend.remove()
            self._on_change(cleared_axes)

    def add_layers(self, layers: list[Layer]) -> None:
        ax = self.axes
        self.limits.detect_user_data(ax, self.layers)
        self.layers += layers
        for layer in layers:
            for artist in layer.list_artists():
                record_default(artist, "visible")
                if isinstance(artist, Label):  # deduplicate_labels attaches it
                    continue
                if isinstance(artist, Points) and artist.is_withheld:
                    continue
                # Only add_artist leaves the limits and the colour cycle as they are.
                ax.add_artist(artist)
                if isinstance(artist, ViewDependentArtist):
                    artist.initialize_vertices(ax)
            for line in layer.lines:
                line.on_change = self._handle_line_change
        deduplicate_labels(ax, self.layers)
        follow_lines(ax, layers)
        self.limits.update(ax, self.layers)

    def remove_layers(self, layers: list[Layer]) -> None:
        ax = self.axes
        self.limits.detect_user_data(ax, self.layers)
        children = set(ax.get_children())
        self.layers = [layer for layer in self.layers if layer not in layers]
        for line in (line for layer in layers for line in layer.lines):
            line.on_change = None
        for artist in (artist for layer in layers for artist in layer.list_artists()):
            if artist in children:
                remove_artist(ax, artist)
        deduplicate_labels(ax, self.layers)
        self.limits.restore(ax, self.layers)
        if not self.layers:
            self.legend.remove()
            remove_artist(ax, self)

    def draw(self, renderer: RendererBase) -> None:
        self.position_text(renderer)
        self.text_positioner.finish_draw()
        self.stale = False

    def position_text(self, renderer: RendererBase) -> None:
        """Position the automatic labels and legend, unless they are up to date."""
        ax = self.axes
        # A twin that is drawn later will avoid this Axes' text.
        deferred: list[Artist | None] = []
        for twin in get_twin_axes(ax):
            is_later = ax.figure.axes.index(twin) > ax.figure.axes.index(ax)
            if is_later and (other := find_manager(twin)):
                labels = (label for layer in other.layers for label in layer.labels)
                deferred += [label for label in labels if label.is_automatic]
                deferred += [other.legend.artist] * other.legend.is_automatic(renderer)
        self.text_positioner.update(ax, self.layers, self.legend, deferred, renderer)

    def _handle_line_change(self) -> None:
        if self.axes is None or self.axes.figure is None:
            return
        follow_lines(self.axes, self.layers)
        deduplicate_labels(self.axes, self.layers)
        for layer in self.layers:
            style_labels(layer)
        self._on_change(self.axes)


def find_manager(ax: Axes) -> AxesManager | None:
    return next((artist for artist in ax.artists if isinstance(artist, AxesManager)), None)


def get_active_layers(ax: Axes) -> list[Layer]:
    """Return the layers of `ax`, without those whose lines the user has removed."""
    layers = manager.layers if (manager := find_manager(ax)) else []
    return [layer for layer in layers if layer.is_active]
