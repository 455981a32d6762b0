"""Alignment of the weights, errors, units, exclude and hue columns with the plotted points."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.container import ErrorbarContainer

from .._estimators.sample import ERROR_FIELDS, FloatArray, IndexArray, Sample
from .._inputs.columns import to_floats
from .._inputs.quantities import convert_to_unit, resolve_physical_unit
from .._inputs.table import LengthError, Table, get_column_names, read_sample
from .._utils.exceptions import LinesError
from .._utils.type_aliases import Column, TableLike
from .censoring import count_censored_points
from .deduplication import compute_point_ids
from .extraction import ExtractedData
from .matching import match_points

_PASS_COLUMNS_ADVICE = "Pass x and y too, with hue if there are groups."
_PASS_TABLE_ADVICE = "pass the table that was plotted as data=, and name its column."


def align_by_draw_order(
    ax: Axes, extracted: ExtractedData, columns: dict[str, Column]
) -> tuple[Sample, Table]:
    """Return the sample and table of the `extracted` points with `columns`, paired by position.

    This applies when there is no data=, so each column must have one value per plotted point.
    """
    points = extracted.points
    try:
        sample, table = read_sample(None, points.x, points.y, columns, (ax.xaxis, ax.yaxis))
    except LengthError as error:
        raise LinesError(f"{error} If some rows are not plotted, {_PASS_TABLE_ADVICE}") from None
    vector_roles = table.columns.keys() - {"x", "y"}
    parameter_names = ", ".join(sorted(vector_roles))
    excludes_limits = vector_roles == {"exclude"} and count_censored_points(ax, extracted.artists)
    if vector_roles and len(extracted.artists) > 1 and not excludes_limits:
        raise LinesError(
            f"{parameter_names} cannot be aligned by position with the points of several artists; "
            f"got {len(extracted.artists)} artists. Instead, {_PASS_TABLE_ADVICE}"
        )
    if table.index is not None and not _are_proportional_to_error_bars(ax, sample, vector_roles):
        raise LinesError(
            f"Got a Series for {parameter_names}, but the plotted points have no index to align "
            "it by. Pass its table as data=, or .to_numpy() if it is in draw order."
        )
    return sample._replace(variables=points.variables), table


def align_by_coordinates(
    ax: Axes,
    extracted: ExtractedData,
    data: TableLike,
    candidate_rows: IndexArray | None,
    columns: dict[str, Column],
) -> tuple[Sample, Table, IndexArray]:
    """Return the sample and table of all of `data`, and the row of each `extracted` point.

    The row is −1 for a point that is in no group. `candidate_rows` are the rows of `data` that
    `ax` may show, or None for all rows.
    """
    points = extracted.points
    group_indices = np.full(len(points.x), -1)
    for group_index, group in enumerate(extracted.groups):
        group_indices[group.sample.row_indices] = group_index
    xy = np.column_stack([points.x, points.y])
    point_indices = np.flatnonzero((group_indices >= 0) & np.isfinite(xy).all(axis=1))
    xy, group_indices = xy[point_indices], group_indices[point_indices]

    axis_names = tuple(variable.name for variable in points.variables)
    match = _find_coordinate_columns(ax, data, xy, candidate_rows, axis_names)
    full_sample, table = read_sample(data, match.x, match.y, columns, (ax.xaxis, ax.yaxis))
    is_in_row_order = len(extracted.artists) == 1 and (np.diff(match.indices) > 0).all()
    # Coincident points are interchangeable within a group, and a hue column redefines the groups.
    if is_in_row_order or "hue" in columns:
        group_indices = np.zeros_like(group_indices)
    if _is_match_ambiguous(full_sample.take_rows(match.rows), match.indices, group_indices):
        raise LinesError(
            f"Rows of data that differ in {' or '.join(columns)} are the same point in the figure. "
            f"{_PASS_COLUMNS_ADVICE}"
        )
    row_indices = np.full(len(points.x), -1)
    row_indices[point_indices] = match.rows[match.indices]
    return full_sample._replace(variables=points.variables), table, row_indices


class _ColumnMatch(NamedTuple):
    """A pair of columns that contains every plotted point."""

    x: Column
    y: Column
    rows: IndexArray
    """The rows of the table that were searched."""
    indices: IndexArray
    """The index into `rows` of each plotted point."""


def _find_coordinate_columns(
    ax: Axes,
    data: TableLike,
    xy: FloatArray,
    candidate_rows: IndexArray | None,
    axis_names: tuple[object, ...],
) -> _ColumnMatch:
    """Return the columns of `data` that contain `xy`, preferring those named `axis_names`."""
    matches = []
    for (x_name, x), (y_name, y) in itertools.product(
        _iter_candidate_columns(data, xy[:, 0], ax.xaxis),
        list(_iter_candidate_columns(data, xy[:, 1], ax.yaxis)),
    ):
        rows = np.arange(len(x)) if candidate_rows is None else candidate_rows
        indices = match_points(xy, np.column_stack([x, y])[rows])
        if (indices >= 0).all():
            matches.append(_ColumnMatch(x=x_name, y=y_name, rows=rows, indices=indices))
    matches = [match for match in matches if (str(match.x), str(match.y)) == axis_names] or matches
    if not matches or any((match.indices != matches[0].indices).any() for match in matches):
        raise LinesError(
            f"data must have one pair of columns that contains the {len(xy):,} plotted points; "
            f"got {len(matches)} matching pairs. {_PASS_COLUMNS_ADVICE}"
        )
    return matches[0]


def _iter_candidate_columns(
    data: TableLike, values: FloatArray, axis: Axis
) -> Iterator[tuple[Column, FloatArray]]:
    """Yield the name and values of each column of `data` containing both extremes of `values`."""
    for name in get_column_names(data) if len(values) else ():
        try:
            column = data[name]
            column = convert_to_unit(column, resolve_physical_unit(column, axis), "")
            column = to_floats(column, "")[0]
        except LinesError:
            continue
        extremes = values.min(), values.max()
        if all(np.isclose(column, extreme, rtol=1e-6, atol=0).any() for extreme in extremes):
            yield name, column


def _is_match_ambiguous(sample: Sample, row_indices: IndexArray, group_indices: IndexArray) -> bool:
    """Return whether coincident rows of `sample` differ both in group and in another column.

    `row_indices` and `group_indices` give the row and the group of each plotted point.
    """
    import pandas as pd

    point_ids = compute_point_ids(np.column_stack([sample.x, sample.y]))
    group_by_row = np.full(len(point_ids), -1)
    group_by_row[row_indices] = group_indices
    other_columns = {
        name: column for name, column in sample.get_columns().items() if name not in ("x", "y")
    }
    frame = pd.DataFrame({"group": group_by_row, **other_columns})
    distinct_counts = frame.groupby(point_ids).nunique(dropna=False)
    return bool(((distinct_counts.pop("group") > 1) & (distinct_counts > 1).any(axis=1)).any())


def _are_proportional_to_error_bars(ax: Axes, sample: Sample, roles: set[str]) -> bool:
    """Return whether the `roles` columns of `sample` are errors proportional to the error bars.

    Proportionality shows that the columns are in draw order.
    """
    bar_lengths = [
        np.array([np.ptp(bar, axis=0) if len(bar) else (np.nan, np.nan) for bar in segments])
        for container in ax.containers
        if isinstance(container, ErrorbarContainer)
        for bars in container.lines[2]
        if len(segments := bars.get_segments()) == len(sample.x)
    ]

    def is_proportional(errors: FloatArray, axis_index: int) -> bool:
        with np.errstate(all="ignore"):
            ratios = [lengths[:, axis_index] / errors for lengths in bar_lengths]
        return any(
            len(ratio) and ratio[0] and np.allclose(ratio, ratio[0], rtol=1e-5, atol=0)
            for ratio in (ratio[np.isfinite(ratio)] for ratio in ratios)
        )

    error_columns = [
        (getattr(sample, role), axis_index)
        for axis_index, role in enumerate(ERROR_FIELDS[:2])
        if role in roles
    ]
    return (
        bool(error_columns)
        and roles <= set(ERROR_FIELDS)
        and all(is_proportional(errors, axis_index) for errors, axis_index in error_columns)
    )
