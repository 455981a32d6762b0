"""The sample of one group: x, y and the per-point columns (weights, errors and cluster ids)."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IndexArray = NDArray[np.signedinteger]
FloatOrArray = float | FloatArray
"""A scalar, or one value for each sample of a batch."""
BoolArray = NDArray[np.bool_]
FloatPair = tuple[float, float]
LogScaleFlags = tuple[bool, bool]

ERROR_FIELDS = ("xerr", "yerr", "err_corr")
PER_POINT_FIELDS = ("weights", *ERROR_FIELDS, "units", "exclude")


class Variable(NamedTuple):
    """The name and the numeric encoding of x or y."""

    name: str
    is_log: bool = False
    """Whether the values are log10 of the data."""
    is_date: bool = False
    """Whether the values are days since 1970."""
    period: str | None = None
    """The pandas frequency, if the dates were read from an axis that stores only periods."""
    physical_unit: str | None = None
    """The unit of a pint or astropy quantity."""

    def to_fitted(self, values: FloatArray) -> FloatArray:
        """Return `values` converted from data units to the fitted space."""
        return np.log10(values) if self.is_log else values

    def to_data(self, values: FloatArray) -> FloatArray:
        """Return `values` converted from the fitted space to data units."""
        return np.power(10.0, values) if self.is_log else values


class Sample(NamedTuple):
    """Points, with NaN for missing values. Each of `ERROR_FIELDS` is an array, scalar or None.

    `PER_POINT_FIELDS` are spelled as the public keywords, and are accessed by those names.
    """

    x: FloatArray
    y: FloatArray
    weights: FloatArray | None = None
    xerr: Any = None
    yerr: Any = None
    err_corr: Any = None
    units: Any = None
    """The cluster id of each point. Estimators require consecutive integers from 0."""
    exclude: BoolArray | None = None
    """True for a point that is plotted but not fitted."""
    source_rows: IndexArray | None = None
    """The row indices in the caller's table; None if the sample has all its rows."""
    variables: tuple[Variable, Variable] = (Variable("x"), Variable("y"))

    def get_columns(self) -> dict[str, FloatArray]:
        """Return the fields that have one value per point, by name."""
        fields = ((name, getattr(self, name)) for name in ("x", "y", *PER_POINT_FIELDS))
        return {name: value for name, value in fields if isinstance(value, np.ndarray)}

    @property
    def row_indices(self) -> IndexArray:
        """The row index of each point in the caller's table."""
        return np.arange(len(self.x)) if self.source_rows is None else self.source_rows

    def take_rows(self, indices: IndexArray) -> "Sample":
        """Return the sample of the points at `indices`."""
        columns = {name: column[indices] for name, column in self.get_columns().items()}
        source_rows = indices if self.source_rows is None else self.source_rows[indices]
        return self._replace(**columns, source_rows=source_rows)  # type: ignore[arg-type]

    def apply_log_scale(self, log_scale: LogScaleFlags) -> "Sample":
        """Return the sample with log10 applied to the variables that `log_scale` selects."""
        if not any(log_scale):
            return self
        x, y = (
            variable._replace(is_log=is_log)
            for variable, is_log in zip(self.variables, log_scale, strict=True)
        )
        return self._replace(x=x.to_fitted(self.x), y=y.to_fitted(self.y), variables=(x, y))

    @property
    def error_ratio(self) -> float:
        """yerr / xerr, for the Deming lines."""
        return 1.0 if self.xerr is None else self.yerr / self.xerr

    def transform_error_bars(self) -> tuple[Any, Any, Any]:
        """Return xerr, yerr and their correlation, propagated to the fitted space."""
        xerr, yerr = (
            0.0
            if error is None
            else error / (10**values * math.log(10))
            if variable.is_log
            else error
            for error, values, variable in zip(
                (self.xerr, self.yerr), (self.x, self.y), self.variables, strict=True
            )
        )
        return xerr, yerr, 0.0 if self.err_corr is None else self.err_corr

    @property
    def cluster_count(self) -> int:
        """The number of independent clusters. Without `units`, each point is a cluster."""
        return len(self.x) if self.units is None else int(self.units.max()) + 1

    def sum_by_cluster(self, terms: FloatArray) -> FloatArray:
        """Return `terms`, which has one column per point, summed within each cluster."""
        if self.units is None:
            return terms
        return np.array([np.bincount(self.units, row) for row in terms])
