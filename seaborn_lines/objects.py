"""The lines as a statistical transform for ``seaborn.objects``."""

import math
import re
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from seaborn.objects import Scale, Stat

from ._api.analysis import fit_lines
from ._drawing.geometry import compute_data_box, compute_line_ends
from ._estimators.methods import METHODS
from ._estimators.sample import FloatArray, Sample, Variable
from ._fitting.group_fits import fit_groups, format_group_context, prepare_groups
from ._inputs.fit_options import read_fit_options
from ._inputs.hue import Group
from ._inputs.table import read_sample
from ._results.line import Line
from ._utils.exceptions import LinesError, warn
from ._utils.parameter_docs import inherit_parameter_docs
from ._utils.signatures import N_BOOT, SEED, check_call_signature
from ._utils.type_aliases import CiMethod, Column, Seed

_LINE_FRACTIONS = np.linspace(0, 1, 100)


@inherit_parameter_docs(fit_lines)
class LineFit(Stat):
    """Fit one line to each group. Draw it with ``so.Line`` and its band with ``so.Band``.

    A variable with a log scale is fitted as log10. The layer's ``weight`` variable, if any, gives
    the weights. A Series passed as a parameter is aligned with the plot's data by index.

    Parameters
    ----------
    method : str
        One of the methods of `fit_lines`. Add a layer for each line.
    ci : float, optional
        The confidence level of the band, in percent. For a steep line, pass ``orient="y"`` to the
        layer to get the band in x.
    standardize : bool, optional
        Measure the orthogonal line's distances in standard deviations. None means False.
    units : pandas.Series, optional
        The subject of each point, for repeated measures. The intervals are then cluster-robust.
    weights : pandas.Series, optional
        Relative weights, for the lines computed from moments. A point of weight 0 is dropped.
    xerr, yerr : float or pandas.Series, optional
        The standard deviations of the measurement errors, for the Deming lines and york, as in
        `fit_lines`.
    err_corr : float or pandas.Series, optional
        The correlation between the errors in x and y, for york.
    exclude : pandas.Series, optional
        A boolean mask that is True for the rows to exclude from the fit. These points are not
        marked on the plot.

    Examples
    --------
    >>> import seaborn.objects as so
    >>> plot = (
    ...     so.Plot(sl.load_example("galton"), x="midparent_height_in", y="child_height_in")
    ...     .add(so.Dots())
    ...     .add(so.Line(), sl.objects.LineFit("y_on_x"))
    ...     .add(so.Band(), sl.objects.LineFit("y_on_x", ci=95))
    ...     .plot()
    ... )
    """

    @check_call_signature
    def __init__(
        self,
        method: str = "orthogonal",
        ci: float | None = None,
        *,
        ci_method: CiMethod = None,
        units: Column = None,
        standardize: bool | None = None,
        robust: bool = False,
        through_origin: bool = False,
        weights: Column = None,
        xerr: Column = None,
        yerr: Column = None,
        err_corr: Column = None,
        exclude: Column = None,
        n_boot: int = N_BOOT,
        seed: Seed = SEED,
    ) -> None:
        if not isinstance(method, str):
            raise LinesError(
                f"method must be one method name; got {method!r}. Add a layer for each line."
            )
        self._arguments = {name: value for name, value in locals().items() if name != "self"}
        self.method, self.ci = method, ci
        self._arguments["methods"] = method
        read_fit_options(self._arguments)

    def __repr__(self) -> str:
        return f"LineFit(method={self.method!r}, ci={self.ci!r})"

    def __call__(
        self, data: pd.DataFrame, groupby: Any, orient: str, scales: dict[str, Scale]
    ) -> pd.DataFrame:
        if missing_names := [name for name in "xy" if name not in data]:
            raise LinesError(f"LineFit requires both x and y; the plot has no {missing_names[0]}.")
        if "weight" in data and self._arguments["weights"] is not None:
            raise LinesError("Pass either the layer's weight= or LineFit's weights=; got both.")
        xy_scales = [scales.get(name) for name in "xy"]
        for name, scale in zip("xy", xy_scales, strict=True):
            if type(scale).__name__ == "Nominal":
                raise LinesError(f"LineFit requires a numeric {name}; got a nominal scale.")
        result = groupby.apply(data, self._fit_group, orient, xy_scales, list(groupby.order))
        # Restore the names of paired variables (x0, x1), or the mark infers the wrong orientation.
        paired_names = (name for name in scales if re.fullmatch(r"[xy]\d+", name))
        return result.rename(
            columns={name[0]: name for name in paired_names if scales[name] is scales.get(name[0])}
        )

    def _fit_group(
        self, data: pd.DataFrame, orient: str, scales: list[Scale | None], grouping_names: list[str]
    ) -> pd.DataFrame:
        levels = (
            data[name].iloc[:1].tolist() for name in grouping_names if name in data and len(data)
        )
        context = ", ".join(format_group_context(level, "") for [level] in levels)
        limit_columns = [f"{'x' if orient == 'y' else 'y'}{end}" for end in ("min", "max")]
        arguments = self._arguments | ({"weights": data["weight"]} if "weight" in data else {})
        options, bases = read_fit_options(arguments), [_get_log_base(scale) for scale in scales]
        log_scale = bases[0] is not None, bases[1] is not None
        sample = _read_unscaled_sample(
            data, options.columns, bases, type(scales[0]).__name__ == "Temporal"
        )
        [prepared] = prepare_groups([Group(sample)], options, log_scale, context)
        [fit] = fit_groups([prepared], 0, options, context)
        if fit is None or math.isnan((line := fit.lines[0]).slope):
            return pd.DataFrame(columns=["x", "y", *limit_columns], dtype=float)

        box = compute_data_box(prepared.transformed_sample.x, prepared.transformed_sample.y)
        predictor = METHODS[line.method].predictor
        start, stop = compute_line_ends(line._point, line.slope, fit._moments.scale, box, predictor)
        points = start + (stop - start) * _LINE_FRACTIONS[:, None]
        columns = {"x": points[:, 0], "y": points[:, 1]}
        if self.ci is not None:
            columns |= dict(
                zip(
                    limit_columns,
                    _compute_band_limits(line, points, int(orient == "y"), context),
                    strict=True,
                )
            )
        log10_bases = {"xy"[axis]: math.log10(base or 10) for axis, base in enumerate(bases)}
        return pd.DataFrame(
            {name: values / log10_bases[name[0]] for name, values in columns.items()}
        )


def _read_unscaled_sample(
    data: pd.DataFrame, columns: dict[str, Column], bases: list[float | None], is_x_date: bool
) -> Sample:
    """Return the sample of `data` in data units.

    seaborn passes a Stat scaled values, but the fitting functions expect unscaled ones.
    """
    x, y = (
        data[name] if base is None else base ** data[name]
        for name, base in zip("xy", bases, strict=True)
    )
    aligned_columns = {
        role: _align_to_index(role, values, data.index) for role, values in columns.items()
    }
    sample = read_sample(None, x, y, aligned_columns)[0]
    return sample._replace(variables=(Variable("x", is_date=is_x_date), Variable("y")))


def _align_to_index(role: str, values: Column, index: pd.Index) -> Column:
    """Return the `values` of the parameter `role` for the rows in `index`."""
    if isinstance(values, Real) or getattr(values, "index", None) is index:
        return values
    if not (isinstance(values, pd.Series) and values.index.is_unique):
        received = (
            "duplicate index labels" if isinstance(values, pd.Series) else type(values).__name__
        )
        raise LinesError(
            f"{role} must be a number or a Series with a unique index in LineFit; got {received}."
        )
    return values.reindex(index)


def _compute_band_limits(
    line: Line, points: FloatArray, axis: int, context: str
) -> tuple[FloatArray, FloatArray]:
    """Return the band's limits at the x (`axis` 0) or y (`axis` 1) of `points`.

    If `line` has no finite band, warn, and return the line itself as both limits.
    """
    reason = line._no_band_reason
    if (band := line._band_shape) and not reason:
        low, high = (band.swap_axes() if axis else band).compute_y_limits(points[:, axis])
        if np.isfinite(high - low).all():
            return low, high
        reason = f"it is unbounded with orient={'xy'[axis]!r}. Try orient={'xy'[1 - axis]!r}"
    warn(f"The {line.method} line has no band, because {reason}.", context)
    return points[:, 1 - axis], points[:, 1 - axis]


def _get_log_base(scale: Scale | None) -> float | None:
    """Return the base of `scale`, or None if it is not logarithmic.

    seaborn names its log transforms 'ln', 'log', 'log2' and so on.
    """
    name = getattr(scale, "trans", None)
    if name == "ln":
        return math.e
    match = re.fullmatch(r"log(\d*)", name) if isinstance(name, str) else None
    return float(match[1] or 10) if match else None
