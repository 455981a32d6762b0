"""Attach layers to their Axes, and expose them as an `Overlay`."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from .._axes.artist_queries import has_user_data
from .._axes.panel_names import name_panels
from .._panels.panel import Panel
from .._results.fit import Fit, Fits
from .._results.overview import format_brief_html, format_brief_text
from .._utils.exceptions import LinesError, warn
from .axes_setup import AxesSetup
from .group_names import name_unnamed_groups
from .layers import Layer, PanelLayers
from .manager import AxesManager, find_manager
from .updates import handle_user_change, update_figure


@dataclass(frozen=True, repr=False, eq=False)
class Overlay:
    """The fits and artists that one call of `threelines` added to a figure.

    Attributes
    ----------
    fits : Fits
        Every fit, by panel and then by group.
    fit : Fit
        The only fit. It raises `LinesError` if there are several.
    lines : list of matplotlib.lines.Line2D
        The fitted lines, in the order of the fits and their methods.
    bands : list of matplotlib.collections.PolyCollection
        The confidence and prediction bands.
    ellipses : list of matplotlib.patches.Polygon
        The data ellipses.

    Examples
    --------
    >>> fig, ax = plt.subplots()
    >>> points = ax.scatter([1, 2, 3, 4, 5], [2, 3, 4, 6, 7])
    >>> overlay = ax.threelines(ci=95)
    >>> overlay.fit.n, len(overlay.lines), len(overlay.bands)
    (5, 3, 3)
    >>> overlay.remove()
    """

    _panels: list[PanelLayers]

    @property
    def fits(self) -> Fits:
        """Every fit, by panel and then by group."""
        return collect_fits(self._refresh_panel_names())

    @property
    def fit(self) -> Fit:
        """The fit, when there is only one."""
        if len(fits := self.fits) != 1:
            raise LinesError(
                f"Overlay.fit requires exactly one fit; got {len(fits)} fits. Use .fits."
            )
        return fits._fits[0]

    @property
    def lines(self) -> list[Line2D]:
        """The fitted lines, in the order of the fits and their methods."""
        return [line for layer in self._list_fitted_layers() for line in layer.lines]

    @property
    def bands(self) -> list[PolyCollection]:
        """The confidence and prediction bands."""
        return [band for layer in self._list_fitted_layers() for band in layer.bands]

    @property
    def ellipses(self) -> list[Polygon]:
        """The data ellipses."""
        return [layer.ellipse for layer in self._list_fitted_layers() if layer.ellipse]

    def caption(self) -> str:
        """Return a plain-text caption that describes the lines, the bands and the sample sizes.

        Returns
        -------
        str
            The caption.
        """
        return format_caption(self._refresh_panel_names())

    def remove(self) -> None:
        """Remove the artists, and restore the figure to its state before the call."""
        changed_axes = []
        for ax, _, layers in self._panels:
            if ax.figure is not None and (manager := find_manager(ax)):
                manager.remove_layers(layers)
                changed_axes.append(ax)
        if changed_axes:
            update_figure(*changed_axes)

    def _refresh_panel_names(self) -> list[PanelLayers]:
        """Return `_panels` with their current names, since titles are often set after a call."""
        names = name_panels(ax for ax, _, _ in self._panels if ax.figure is not None)
        return [(ax, names.get(ax, name), layers) for ax, name, layers in self._panels]

    def _list_fitted_layers(self) -> list[Layer]:
        return [layer for _, _, layers in self._panels for layer in layers if layer.description.fit]

    def __repr__(self) -> str:
        return format_brief_text(self.fits)

    def _repr_html_(self) -> str:
        return format_brief_html(self.fits)


def attach_layers(panel: Panel, layers: list[Layer], label_axes: bool) -> None:
    """Attach `layers` to the Axes of `panel`. An empty Axes also gets limits and scales."""
    ax = panel.ax
    if (manager := find_manager(ax)) is None:
        manager = AxesManager(ax, handle_user_change)
        ax.add_artist(manager)
    if not (manager.layers or has_user_data(ax)):
        manager.limits.axes_setup = AxesSetup(ax)
        manager.limits.axes_setup.configure_axes(panel, label_axes)
    manager.add_layers(layers)


def warn_if_out_of_view(panel: Panel, layers: list[Layer]) -> None:
    ax, fitted_layers = (
        panel.ax,
        [layer for layer in layers if layer.description.fit and layer.lines],
    )
    is_empty = not has_user_data(ax)
    if not fitted_layers or (is_empty and ax.get_autoscale_on()):
        return
    # An axis that is about to be autoscaled will include every point.
    is_autoscaled = [
        is_empty and is_on for is_on in (ax.get_autoscalex_on(), ax.get_autoscaley_on())
    ]
    view = np.sort(ax.viewLim.get_points(), axis=0)
    for layer in fitted_layers:
        extent, name = layer.description.extent, layer.description.name
        assert extent is not None
        is_outside = ((extent[0] > view[1]) | (extent[1] < view[0])) & ~np.array(is_autoscaled)
        if is_outside.any() and layer.lines[0].path.truncate:
            subject = "The lines" if name is None else f"The lines of {name!r}"
            warn(
                f"{subject} lie outside the view, because their points do. Check that x and y are "
                "what the Axes shows, or widen its limits.",
                panel.context,
            )


def format_caption(panel_layers: list[PanelLayers]) -> str:
    """Return the caption of `panel_layers`."""
    from .caption.sentences import build_caption  # most scripts never need these modules

    return build_caption(panel_layers)


def collect_fits(panel_layers: list[PanelLayers]) -> Fits:
    generated_names = name_unnamed_groups([layers for _, _, layers in panel_layers])
    fits, panels = [], []
    for _, panel, layers in panel_layers:
        for layer in layers:
            if fit := layer.description.fit:
                fits.append(
                    replace(fit, _description=generated_names[layer])
                    if layer in generated_names
                    else fit
                )
                panels.append(panel)
    return Fits(fits, panels)
