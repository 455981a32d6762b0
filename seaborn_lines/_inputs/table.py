"""Column lookup in a table, index alignment, and construction of a validated sample."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axis import Axis

from .._estimators.sample import ERROR_FIELDS, PER_POINT_FIELDS, FloatArray, Sample, Variable
from .._utils.exceptions import LinesError, warn
from .._utils.type_aliases import Column, TableLike
from .columns import to_codes, to_floats, to_mask
from .quantities import (
    convert_error_to_unit,
    convert_to_unit,
    get_magnitude,
    is_quantity,
    resolve_physical_unit,
)

if TYPE_CHECKING:
    from pandas import Index


class LengthError(LinesError):
    """A column's length differs from the length of x."""


@dataclass(frozen=True)
class Table:
    """Columns by role (x, y, hue and so on), with their rows aligned."""

    columns: dict[str, Any]
    names: dict[str, str]
    """Column names by role. Unnamed columns have no entry."""
    index: "Index | None"
    """The shared pandas index, or None if no column is a Series."""

    def get_column_name(self, role: str) -> str:
        """Return the name of the column for `role`, or `role` if the column is unnamed."""
        return self.names.get(role, role)


def read_table(data: TableLike | None, arguments: Mapping[str, Column]) -> Table:
    """Return the aligned columns for `arguments`, which maps roles to vectors or keys of `data`."""
    if hasattr(type(data), "collect"):
        raise LinesError(
            f"data must be a materialized table; got a {type(data).__name__}. Pass data.collect()."
        )
    if data is not None and not _is_table(data):
        raise LinesError(
            f"data must be a table of named columns; got type {type(data).__name__}. "
            "Pass vectors by keyword, as x= and y=."
        )
    columns, names = {}, {}
    for role, value in arguments.items():
        if value is None:
            continue
        if isinstance(value, str) or (data is not None and _is_key(value)):
            columns[role], names[role] = _get_column(data, role, value), _format_key(value)
        else:
            columns[role] = value
            if (name := getattr(value, "name", None)) is not None and _is_key(name) and name != "":
                names[role] = _format_key(name)
    return Table(columns=columns, names=names, index=_align_series(columns, names))


def read_sample(
    data: TableLike | None,
    x: Column,
    y: Column,
    columns: Mapping[str, Column],
    axes: tuple[Axis | None, Axis | None] = (None, None),
) -> tuple[Sample, Table]:
    """Return the sample of `x`, `y` and the per-point `columns`, and the table of aligned columns.

    Roles outside `PER_POINT_FIELDS` are only aligned. Physical quantities are converted to the
    units of `axes`, if those have units.
    """
    if x is None or y is None:
        raise LinesError(f"x and y are both required; got {'x' if x is None else 'y'}=None.")
    scalar_errors: dict[str, Any] = {
        role: value
        for role, value in columns.items()
        if role in ERROR_FIELDS and is_scalar_number(value)
    }
    vector_arguments = {role: value for role, value in columns.items() if role not in scalar_errors}
    table = read_table(data, {"x": x, "y": y, **vector_arguments})
    vectors, fields = table.columns, {}
    physical_units = {
        role: resolve_physical_unit(vectors[role], axis)
        for role, axis in zip("xy", axes, strict=True)
    }
    for role, unit in physical_units.items():
        for values_by_role in scalar_errors, vectors:
            if (error_role := f"{role}err") in values_by_role:
                values_by_role[error_role] = convert_error_to_unit(
                    values_by_role[error_role], vectors[role], unit, error_role
                )
    x_values, x_variable = _read_variable(table, "x", physical_units["x"])
    y_values, y_variable = _read_variable(table, "y", physical_units["y"])
    row_count = len(x_values)
    check_length(table, "y", len(y_values), row_count)
    for role in PER_POINT_FIELDS:
        if role in scalar_errors:
            fields[role] = _validate_range(role, float(scalar_errors[role]))
        elif role == "exclude" and role in vectors:
            fields[role] = to_mask(vectors[role], table.get_column_name(role))
            check_length(table, role, len(fields[role]), row_count)
        elif role in vectors:
            fields[role] = _validate_range(role, read_numeric_column(table, role, row_count))
    has_total_row = _has_trailing_total(x_values) and _has_trailing_total(y_values)
    if has_total_row and not fields.get("exclude", [False])[-1]:
        warn(
            f"The last row is the sum of the other rows (x={x_values[-1]:g}, y={y_values[-1]:g}), "
            "and is included in the fit. If it is a total, drop it."
        )
    return Sample(x=x_values, y=y_values, variables=(x_variable, y_variable), **fields), table


def _read_variable(table: Table, role: str, unit: str | None) -> tuple[FloatArray, Variable]:
    """Return the column of `table` for `role` as floats in `unit`, and its metadata."""
    name = table.get_column_name(role)
    values, is_date = to_floats(convert_to_unit(table.columns[role], unit, role), name)
    return values, Variable(name, is_date=is_date, physical_unit=unit)


def is_scalar_number(value: object) -> bool:
    """Return whether `value` is a real number or a zero-dimensional quantity."""
    return isinstance(value, Real) or (is_quantity(value) and np.ndim(get_magnitude(value)) == 0)


def read_numeric_column(table: Table, role: str, row_count: int) -> FloatArray:
    """Return the column for `role` as `row_count` floats. Cluster labels become their codes."""
    name = table.get_column_name(role)
    if role == "units":
        codes = to_codes(table.columns[role], name)[0]
        values, is_date = np.where(codes < 0, np.nan, codes), False
    else:
        values, is_date = to_floats(table.columns[role], name)
    if is_date and role in PER_POINT_FIELDS:
        raise LinesError(f"{role} must be numeric; got dates in {name!r}.")
    check_length(table, role, len(values), row_count)
    return values


def check_length(table: Table, role: str, length: int, expected_length: int) -> None:
    """Raise `LengthError` if the `length` of the column for `role` is not `expected_length`."""
    if length != expected_length:
        raise LengthError(
            f"{table.get_column_name('x')!r} has {expected_length} values, but "
            f"{table.get_column_name(role)!r} has {length}. Pass one value per point."
        )


def _has_trailing_total(values: FloatArray) -> bool:
    """Return whether the last of `values` is the sum of the others, as in a spreadsheet."""
    if len(values) < 5 or not 0 < abs(last_value := float(values[-1])) < 1e300:
        return False
    # A comparison with two values rejects most columns without computing the sum.
    if abs(last_value) < abs(float(values[0]) + float(values[-2])):
        return False
    with np.errstate(all="ignore"):
        return math.isclose(np.nansum(values[:-1]), last_value, rel_tol=1e-5)


def check_not_empty(sample: Sample) -> None:
    """Raise if all the x values or all the y values of `sample` are missing."""
    for values, variable in zip((sample.x, sample.y), sample.variables, strict=True):
        if len(values) and math.isnan(values[0]) and np.isnan(values).all():
            raise LinesError(
                f"{variable.name!r} is empty: all {len(values)} of its values are missing."
            )


def _validate_range(role: str, values: Any) -> Any:
    """Return `values` after checking the range for `role`. A scalar must also be finite."""
    is_invalid = np.abs(values) > 1 if role == "err_corr" else np.less(values, 0)
    if np.ndim(values) == 0:
        is_invalid |= ~np.isfinite(values)
    if is_invalid.any():
        requirement = "between −1 and 1" if role == "err_corr" else "finite and non-negative"
        invalid_value = np.extract(is_invalid, values)[0]
        raise LinesError(f"{role} must be {requirement}; got {invalid_value:g}.")
    return values


def get_column_names(data: Any) -> Any:
    """Return the column names of `data`, which must be a supported table type."""
    if hasattr(data, "iloc"):  # a failed attribute lookup on a DataFrame is slow
        return data.keys()
    names = _get_record_fields(data) or getattr(data, "column_names", None)
    return names or (data.columns if hasattr(data, "columns") else data.keys())


def _is_table(data: object) -> bool:
    return hasattr(data, "keys") or hasattr(data, "columns") or bool(_get_record_fields(data))


def _get_record_fields(data: object) -> tuple[str, ...] | None:
    return getattr(getattr(data, "dtype", None), "names", None)


def _is_key(value: object) -> bool:
    """Return whether `value` can be a column key. A tuple (MultiIndex key) must contain a str."""
    if isinstance(value, tuple):
        return any(isinstance(part, str) for part in value)
    return isinstance(value, str | Real | date)


def _format_key(key: object) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def _get_column(data: Any, role: str, key: object) -> Any:
    """Return the column or index level of `data` named `key`, the argument for `role`."""
    if data is None:
        raise LinesError(
            f"{role}={key!r} is a column name, which requires a table; got data=None. Pass data=."
        )
    valid_names = get_column_names(data)
    if key in valid_names:
        column = data[key]
        if hasattr(column, "columns"):
            raise LinesError(f"data has more than one column named {key!r}. Rename or drop one.")
        return column
    if key in getattr(getattr(data, "index", None), "names", ()):
        return data.index.get_level_values(key).to_series(index=data.index)
    raise LinesError(_format_unknown_column_error(role, key, valid_names))


def _format_unknown_column_error(role: str, key: object, valid_names: Any) -> str:
    """Return an error message that lists `valid_names` and suggests a correction for `key`."""
    name_by_lowercase = {str(name).lower(): name for name in valid_names}
    close_matches = difflib.get_close_matches(str(key).lower(), name_by_lowercase, n=1)
    names_text = ", ".join(repr(name) for name in list(name_by_lowercase.values())[:12])
    hint = f" Did you mean {name_by_lowercase[close_matches[0]]!r}?" if close_matches else ""
    if len(name_by_lowercase) == 1 and str(key) in names_text:
        hint = " The delimiter may be wrong: read the file with the correct sep=."
    elif not close_matches and "unnamed: 1" in name_by_lowercase:
        hint = " The header may not be the first row: read the file with skiprows= or header=."
    if len(name_by_lowercase) > 12:
        names_text += ", …"
    return f"{role}={key!r} is not a column of data, which has {names_text}.{hint}"


def _align_series(columns: dict[str, Any], names: dict[str, str]) -> "Index | None":
    """Reindex the Series in `columns` to a common index, in place, and return that index."""
    series = {role: column for role, column in columns.items() if hasattr(column, "iloc")}
    if not series:
        return None
    first_index, *other_indexes = (column.index for column in series.values())
    if all(first_index.equals(index) for index in other_indexes):
        return first_index
    names_text = " and ".join(repr(names.get(role, role)) for role in series)
    advice = "To align them by position, pass .to_numpy()."
    if not all(index.is_unique for index in (first_index, *other_indexes)):
        raise LinesError(f"{names_text} have different indexes with duplicate labels. {advice}")
    if not all(first_index.isin(index).any() for index in other_indexes):
        raise LinesError(f"{names_text} are aligned by index, but share no labels. {advice}")
    # Only x and y define rows: a label that occurs only in another column has no point.
    common_index = first_index
    if "y" in series:
        common_index = common_index.union(series["y"].index, sort=False)
    columns.update({role: column.reindex(common_index) for role, column in series.items()})
    return common_index
