"""Type aliases for the signatures of the entry points."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import date
from typing import Any, Literal, Protocol, TypedDict, get_args

import numpy as np
from matplotlib.colors import Colormap
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.typing import ColorType


class TableLike(Protocol):
    """A pandas, polars or Arrow table, a dict of columns or a record array."""

    def __getitem__(self, name: Any, /) -> object: ...


RequiredColumn = str | float | date | Iterable[object]
"""A name in ``data``, or a vector of values."""
Column = RequiredColumn | None
Covariates = Column | TableLike
"""One column, a list of columns, or a table or 2-D array with a column for each covariate."""
Seed = int | np.random.Generator | None
Marker = str | Path | MarkerStyle | tuple[int, int, float]
Markers = Marker | Sequence[Marker] | Mapping[Any, Marker]
Palette = str | Sequence[ColorType] | Mapping[Any, ColorType] | Colormap | None
Keywords = Mapping[str, Any] | None
Methods = str | Sequence[str]
CiMethodName = Literal["auto", "sandwich", "serial", "classical", "jackknife", "bootstrap"]
CI_METHODS: tuple[str, ...] = get_args(CiMethodName)
CiMethod = CiMethodName | None
Bands = bool | str | Sequence[str] | None
LogScale = bool | tuple[bool, bool] | None
Annot = bool | str | Sequence[str] | Callable[[Any], str]
LegendOption = bool | str | tuple[float, float]


class InfluenceKeywords(TypedDict, total=False):
    """The options that `diagnose` and `fit_lines` share, for their overloads."""

    log_scale: LogScale
    weights: Column
    xerr: Column
    yerr: Column
    err_corr: Column


class FitKeywords(InfluenceKeywords, total=False):
    """The options of `fit_lines` that do not affect its return type."""

    methods: Methods
    ci: float | None
    ci_method: CiMethod
    units: Column
    hue_order: Iterable[Hashable] | None
    common_slope: bool
    standardize: bool | None
    robust: bool
    through_origin: bool
    exclude: Column
    n_boot: int
    seed: Seed
