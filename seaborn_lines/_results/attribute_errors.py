"""Errors for an attribute that is read from a `Fit` or `Fits`, but belongs to its elements.

They are raised by descriptors. A `__getattr__` would make every attribute access over twice as
slow on Python 3.11, and would make type checkers accept any name.
"""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from .fit import Fit, Fits


@dataclass(frozen=True)
class _ErrorDescriptor:
    name: str
    format_error: Callable[[Any, str], str]

    def __get__(self, instance: object, owner: type) -> NoReturn:
        if instance is None:
            raise AttributeError(f"type object {owner.__name__!r} has no attribute {self.name!r}")
        raise AttributeError(self.format_error(instance, self.name))


def _omit_error_descriptors(cls: type, names: Iterable[str]) -> list[str]:
    return [name for name in names if not isinstance(vars(cls).get(name), _ErrorDescriptor)]


class _ContainerMeta(ABCMeta):
    def __dir__(cls) -> list[str]:
        return _omit_error_descriptors(cls, super().__dir__())


class ResultContainer(metaclass=_ContainerMeta):
    """Hides the error descriptors from `dir`, and so from `help` and tab completion."""

    def __dir__(self) -> list[str]:
        return _omit_error_descriptors(type(self), super().__dir__())


def add_attribute_errors(
    container_type: type, element_type: type, format_error: Callable[[Any, str], str]
) -> None:
    """Add a descriptor for each public name of `element_type` that `container_type` lacks."""
    for name in _list_public_names(element_type) - _list_public_names(container_type):
        if name not in vars(container_type):  # an earlier descriptor takes precedence
            setattr(container_type, name, _ErrorDescriptor(name, format_error))


def _list_public_names(result_type: Any) -> set[str]:
    """Return the public names of `result_type`.

    `dir` alone omits the dataclass fields that have no default.
    """
    names = *dir(result_type), *(field.name for field in fields(result_type))
    return {name for name in names if not name.startswith("_")}


def format_line_error_for_fit(fit: Fit, name: str) -> str:
    return _format_line_error("Fit", name, [fit], f"fit[{next(iter(fit), None)!r}].{name}")


def format_line_error_for_fits(fits: Fits, name: str) -> str:
    method = next((method for fit in fits for method in fit), None)
    condition = "" if all(method in list(fit) for fit in fits) else f" if {method!r} in fit"
    expression = f"[fit[{method!r}].{name} for fit in fits{condition}]"
    return _format_line_error("Fits", name, fits, expression)


def format_fit_error_for_fits(fits: Fits, name: str) -> str:
    return (
        f"Fits has no attribute {name!r}; it is an attribute of each Fit. "
        f"Write [fit.{name} for fit in fits]."
    )


def _format_line_error(type_name: str, name: str, fits: Sequence[Fit], expression: str) -> str:
    message = f"{type_name} has no attribute {name!r}; it is an attribute of each Line."
    if methods := dict.fromkeys(method for fit in fits for method in fit):
        return f"{message} Write {expression}. The fitted methods are {', '.join(methods)}."
    return f"{message} No line was fitted; pass a method, such as methods='y_on_x'."
