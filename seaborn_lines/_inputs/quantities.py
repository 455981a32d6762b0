"""Unit conversion of pint and astropy quantities, through the ``to`` method that both have."""

from datetime import tzinfo
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.category import UnitData
from matplotlib.units import registry

from .._utils.exceptions import LinesError


def is_quantity(values: object) -> bool:
    """Return whether `values` has a physical unit and a ``to`` method."""
    return hasattr(type(values), "to") and _get_unit(values) is not None


def get_magnitude(values: Any) -> Any:
    """Return `values` without its unit if it is a quantity, and otherwise unchanged."""
    if not is_quantity(values):
        return values
    values = _as_quantity(values)
    return np.asarray(values)[()] if isinstance(values, np.ndarray) else values.magnitude


def resolve_physical_unit(values: object, axis: Axis | None = None) -> str | None:
    """Return the unit in which `values` is fitted: the unit of `axis`, or else of `values`."""
    axis_unit = axis.get_units() if axis else None
    # Axis.get_units also returns the time zone of a date axis and the categories of a string axis.
    if not isinstance(axis_unit, tzinfo | UnitData | None):
        return str(axis_unit)
    return str(_get_unit(values)) if is_quantity(values) else None


def convert_to_unit(values: Any, unit: str | None, name: str) -> Any:
    """Return the magnitude of the quantity `values` in `unit`. Other values are unchanged."""
    if not is_quantity(values):
        return values
    if unit is None:
        raise LinesError(
            f"{name} must be unitless, as the line was fitted to unitless values; "
            f"got the physical unit '{_get_unit(values)}'."
        )
    try:
        return get_magnitude(_as_quantity(values).to(unit))
    except (TypeError, ValueError) as cause:
        raise LinesError(
            f"{name} cannot be converted to {unit}, the unit of the fit or its axis: {cause}"
        ) from None


def convert_error_to_unit(error: Any, values: object, unit: str | None, name: str) -> Any:
    """Return the magnitude of `error` in `unit`. A unitless `error` has the unit of `values`."""
    source = error if is_quantity(error) else values
    if not is_quantity(source):
        return error
    if unit is None:
        raise LinesError(
            f"{name} must be unitless, as {name[0]} is; "
            f"got the physical unit '{_get_unit(source)}'."
        )
    try:
        target = values if is_quantity(values) else source
        ratio = _make_unit_delta(source, _get_unit(source)) / _make_unit_delta(target, unit)
        factor = float(get_magnitude(ratio.to("")))
    except (TypeError, ValueError) as cause:
        raise LinesError(f"{name} cannot be converted to the unit of {name[0]}: {cause}") from None
    return get_magnitude(error) if factor == 1 else np.multiply(get_magnitude(error), factor)


def _make_unit_delta(prototype: object, unit: object) -> Any:
    """Return a difference of one `unit`, in the quantity class of `prototype`."""
    quantity_class = type(_as_quantity(prototype))
    # Subtraction cancels the offset of a scale such as °C or ABmag.
    return quantity_class(1.0, unit) - quantity_class(0.0, unit)


def initialize_axis_units(axis: Axis, values: object) -> None:
    """Set the unit of a unitless `axis` from `values`, so that later plots are converted to it."""
    is_registered = is_quantity(values) and registry.get_converter(_as_quantity(values))
    if is_registered and axis.get_units() is None:
        axis.update_units(_as_quantity(values))


def _get_unit(values: object) -> object:
    return getattr(values, "units", getattr(values, "unit", None))


def _as_quantity(values: Any) -> Any:
    """Return `values`, which may be a table column, as a quantity with NaN for masked values."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        values = values.astype(float).filled(np.nan)  # type: ignore[attr-defined]
    return getattr(values, "quantity", values)
