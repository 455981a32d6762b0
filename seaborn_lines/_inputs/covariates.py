"""Split the `z` argument of `partial_correlation` into covariates."""

from collections.abc import Hashable, Sized
from typing import Any

import numpy as np

from .._utils.exceptions import LinesError
from .._utils.type_aliases import Column, TableLike
from .table import get_column_names, read_table


def split_covariates(z: Any, data: TableLike | None, x: Column) -> dict[str, Column]:
    """Return each covariate by its role: "z" for a single column, else "z[0]", "z[1]" and so on."""
    if z is None or (isinstance(z, list | tuple) and not z):
        raise LinesError(f"z must have at least one covariate; got z={z!r}. Pass z=['a', 'b'].")
    if hasattr(z, "columns"):
        covariates = [z[name] for name in get_column_names(z)]
    elif isinstance(z, np.ndarray) and z.ndim == 2 and min(z.shape) > 1:
        covariates = list(z.T)
    elif _is_covariate_list(z, data, x):
        covariates = list(z)
    else:
        return {"z": z}
    roles = {f"z[{index}]": covariate for index, covariate in enumerate(covariates)}
    for role, covariate in roles.items():
        if covariate is None:
            raise LinesError(f"{role} must be a column name or a vector; got None.")
    return roles


def _is_covariate_list(z: Any, data: TableLike | None, x: Column) -> bool:
    """Return whether `z` is a sequence of names or vectors instead of one covariate's values."""
    if not _is_vector(z) or hasattr(z, "iloc") or len(z) == 0:
        return False
    if data is not None:
        # read_table also validates `data`, which column_names requires.
        x_values = read_table(data, {"x": x}).columns.get("x")
        valid_names = set(get_column_names(data))
        is_hashable = isinstance(z, tuple) and all(isinstance(part, Hashable) for part in z)
        if is_hashable and z in valid_names:  # the key of a MultiIndex column
            return False
        # Column names may be integers, so one number per row is read as values.
        has_row_count = isinstance(x_values, Sized) and len(z) == len(x_values)
        if not has_row_count and all(isinstance(key, Hashable) and key in valid_names for key in z):
            return True
    if not isinstance(z, list | tuple):
        return False
    # A list of one-element rows is a column vector.
    has_vector = any(_is_vector(item) and len(item) > 1 for item in z)
    return has_vector or all(isinstance(item, str | tuple) and _has_string(item) for item in z)


def _is_vector(value: object) -> bool:
    is_sequence = isinstance(value, Sized) and not isinstance(value, str)
    return is_sequence and getattr(value, "ndim", 1) > 0


def _has_string(key: str | tuple[object, ...]) -> bool:
    return isinstance(key, str) or any(isinstance(part, str) for part in key)
