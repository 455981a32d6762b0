"""Reversible changes that layers make to the data limits of an Axes."""

from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes

from .._axes.artist_queries import has_user_data
from .._estimators.sample import FloatArray
from .axes_setup import AxesSetup
from .geometry import compute_data_box
from .layers import Layer

MAX_LINE_OVERHANG = 0.25
"""The maximum limit extension for a single line and its band, as a fraction of the data range."""


class ViewLimits:
    """Tracks the user's data limits, so that they can be restored."""

    def __init__(self) -> None:
        self.axes_setup: AxesSetup | None = None
        """Set while all data on the Axes was plotted by the package."""
        self.headroom_cache: dict[Hashable, float | None] = {}
        self._headroom: float | None = None
        """The y that the limits include to leave space for text."""
        self._user_limits: FloatArray | None = None
        self._last_limits: FloatArray | None = None
        """The data limits that the package last set."""

    def detect_user_data(self, ax: Axes, layers: list[Layer]) -> None:
        """Stop managing the limits once the user has plotted on a package-populated Axes."""
        if self.axes_setup and layers and has_user_data(ax):
            self.axes_setup = self._headroom = self._user_limits = self._last_limits = None

    def update(self, ax: Axes, layers: list[Layer]) -> None:
        """Set the data limits to the user's, widened for `layers`. Automatic view limits follow."""
        extents = self._list_extents(ax, layers)
        if not extents and self._user_limits is None:
            return
        if self._last_limits is None or not np.array_equal(ax.dataLim, self._last_limits):
            self._user_limits = ax.dataLim.get_points().copy()  # the user has added something
        assert self._user_limits is not None
        ax.dataLim.set_points(self._user_limits.copy())
        if extents:
            ax.update_datalim(np.concatenate(extents))
        self._last_limits = ax.dataLim.get_points().copy()
        ax.autoscale(None)  # type: ignore[arg-type]  # lazy, unlike autoscale_view

    def restore(self, ax: Axes, remaining_layers: list[Layer]) -> None:
        """Undo what removed layers did to the limits, scales and axis labels."""
        self._headroom = None
        self.update(ax, remaining_layers)
        if self.axes_setup:
            self.axes_setup.restore(ax, remaining_layers)

    def set_headroom(self, ax: Axes, layers: list[Layer], y: float | None) -> None:
        if y != self._headroom:
            self._headroom = y
            self.update(ax, layers)

    def _list_extents(self, ax: Axes, layers: list[Layer]) -> list[FloatArray]:
        """Return the points that the view must include. Among the user's data, only ellipses."""
        if not self.axes_setup:
            return [layer.ellipse.get_xy() for layer in layers if layer.ellipse]
        extents = [
            layer.description.extent for layer in layers if layer.description.extent is not None
        ]
        if not extents or any(layer.identity_line for layer in layers):  # it needs equal limits
            return extents
        box = compute_data_box(*np.concatenate(extents).T)
        if self._headroom is not None:
            extents.append(np.array([[box[0, 0], self._headroom]]))
        return [*extents, *_compute_line_extents(ax, layers, box)]


def _compute_line_extents(ax: Axes, layers: list[Layer], box: FloatArray) -> list[FloatArray]:
    """Return the extent of each layer's only line and its confidence band, clipped near `box`."""
    vertices = []
    for layer in layers:
        if layer.description.fit and len(layer.lines) == 1:
            bands = [band for band in layer.bands if not band.is_prediction]
            vertices += [artist.initial_vertices for artist in (*layer.lines, *bands)]
    if not vertices:
        return []
    with np.errstate(all="ignore"):
        low, high = ax.transScale.transform(box)
        overhang = MAX_LINE_OVERHANG * (high - low)
        scaled = ax.transScale.transform(np.concatenate(vertices))
        scaled = scaled[np.isfinite(scaled).all(axis=1)]
        extent = compute_data_box(
            *np.vstack([low, high, scaled]).clip(low - overhang, high + overhang).T
        )
        # Rounding in the scale's inverse must not give a constant column a range.
        is_extended = np.abs(extent - [low, high]) > 1e-9 * (high - low)
        return [np.where(is_extended, ax.transScale.inverted().transform(extent), box)]
