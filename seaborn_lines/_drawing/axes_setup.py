"""Set the axis labels, scales, ticks and units of an Axes that has none of the user's data."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib import dates as mdates
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import AutoLocator

from .._axes.artist_queries import get_shared_siblings, has_user_data
from .._axes.scales import get_scale_type, is_date_axis
from .._inputs.columns import get_time_zone
from .._inputs.quantities import initialize_axis_units
from .._panels.panel import Panel
from .layers import Layer
from .markup import quote_name
from .ticks import SpacedLocator, set_log_ticks
from .typesetting import clear_source_text, set_source_text

# Each locator and formatter, with the flag that lets a later plot replace it.
_TICKERS = {
    "major_locator": "isDefault_majloc",
    "minor_locator": "isDefault_minloc",
    "major_formatter": "isDefault_majfmt",
    "minor_formatter": "isDefault_minfmt",
}


class AxesSetup:
    """The initial view of an Axes, and the callbacks that undo the package's changes to it."""

    def __init__(self, ax: Axes) -> None:
        self._initial_limits = {
            role: getattr(ax, f"get_{role}lim")() for role in "xy" if _is_unused(ax, role)
        }
        self._undo_callbacks: list[Callable[[], object]] = []

    def configure_axes(self, panel: Panel, label_axes: bool) -> None:
        ax, table = panel.ax, panel.table
        if table is None or not panel.groups:
            return
        variables = panel.groups[0].sample.variables
        for axis, role, is_log, variable in zip(
            (ax.xaxis, ax.yaxis), "xy", panel.log_scale, variables, strict=True
        ):
            shares_user_data = any(map(has_user_data, get_shared_siblings(ax, role)))
            needs_log_scale = is_log and get_scale_type(axis) == "linear" and not shares_user_data
            needs_date_units = variable.is_date and not is_date_axis(axis)
            has_default_ticks = (
                type(axis.get_major_locator()) is AutoLocator and not shares_user_data
            )
            needs_spaced_ticks = (
                role == "x" and has_default_ticks and not (needs_log_scale or needs_date_units)
            )
            if needs_log_scale or needs_date_units or needs_spaced_ticks:
                for ticker, flag in _TICKERS.items():
                    previous = getattr(axis, f"get_{ticker}")(), getattr(axis, flag)
                    self._undo_callbacks.append(partial(_restore_ticker, axis, ticker, *previous))
            if needs_log_scale:
                getattr(ax, f"set_{role}scale")("log")
                set_log_ticks(axis)
                self._undo_callbacks.append(partial(_make_linear, ax, role))
            elif needs_date_units:
                axis.axis_date(zone := get_time_zone(table.columns[role]))
                self._undo_callbacks.append(partial(_reset_converter, axis))
                axis.set_major_locator(mdates.AutoDateLocator(zone))
                axis.set_major_formatter(
                    mdates.ConciseDateFormatter(axis.get_major_locator(), zone)
                )
            elif needs_spaced_ticks and _has_default_parameters(axis):
                axis.set_major_locator(SpacedLocator())
                axis.isDefault_majloc = True  # so that a later unit converter can still replace it
            is_unlabelled = not axis.get_label_text()
            initialize_axis_units(axis, table.columns[role])
            if label_axes and is_unlabelled and role in table.names:
                unit = f" ({axis.get_label_text()})" if axis.get_label_text() else ""
                label = quote_name(table.names[role]) + unit
                clear_source_text(axis.label)  # Axes.clear keeps the same Text
                axis.set_label_text(label)  # which stops units from replacing it
                set_source_text(axis.label, label)
            if is_unlabelled:
                self._undo_callbacks.append(partial(clear_source_text, axis.label))

    def restore(self, ax: Axes, remaining_layers: list[Layer]) -> None:
        if not remaining_layers:
            for undo in reversed(self._undo_callbacks):
                undo()
        for role, limits in self._initial_limits.items():
            if getattr(ax, f"get_autoscale{role}_on")() and _is_unused(ax, role):
                getattr(ax, f"set_{role}lim")(*limits, auto=None)


def _has_default_parameters(axis: Axis) -> bool:
    """Return whether the AutoLocator of `axis` has its default parameters."""
    parameters, defaults = vars(axis.get_major_locator()), vars(AutoLocator())
    return all(np.array_equal(parameters[name], value) for name, value in defaults.items())


def _restore_ticker(axis: Axis, ticker: str, value: object, is_default: bool) -> None:
    getattr(axis, f"set_{ticker}")(value)
    setattr(axis, _TICKERS[ticker], is_default)


def _make_linear(ax: Axes, role: str) -> None:
    getattr(ax, f"set_{role}scale")("linear")


def _reset_converter(axis: Axis) -> None:
    # No public call does this: set_converter(None) makes None explicit, so that later dates and
    # categories fail. The attribute is private from matplotlib 3.10, which adds set_converter.
    setattr(axis, "_converter" if hasattr(axis, "set_converter") else "converter", None)
    axis.set_units(None)


def _is_unused(ax: Axes, role: str) -> bool:
    """Return whether no data sets the limits of the `role` axis, "x" or "y", of `ax`."""
    spans = [
        getattr(sibling.dataLim, f"interval{role}") for sibling in get_shared_siblings(ax, role)
    ]
    return not np.isfinite(spans).any()
