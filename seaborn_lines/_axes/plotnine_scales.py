"""Detect plotnine's transformed scales.

plotnine transforms the data itself, plots the result on a linear matplotlib axis, and labels the
ticks with the original values. The artists' coordinates are then not the data.
"""

import re

import numpy as np
from matplotlib.axis import Axis

from .._estimators.sample import FloatArray
from .._utils.exceptions import LinesError
from .categories import parse_label_number

_TRANSFORMS = {
    "reverse": np.negative,
    "log10": np.log10,
    "log2": np.log2,
    "log": np.log,
    "sqrt": np.sqrt,
}
# Labels may be in percent, thousands, millions or billions.
_LABEL_FACTORS = (1, 1e-2, 1e3, 1e6, 1e9)
_POWER_PATTERN = re.compile(r"\$?(?:\\mathdefault\{)?(\d+)\^\{?(-?\d+)\}*\$?")


def check_untransformed(axis: Axis, values: FloatArray | None = None) -> None:
    """Raise if plotnine transformed `axis`, unless the caller's `values` are axis coordinates."""
    if (transform_name := _detect_transform(axis)) is None:
        return
    if values is not None:
        low, high = sorted(axis.get_view_interval())
        finite_values = values[np.isfinite(values)]
        if not finite_values.size or low <= np.median(finite_values) <= high:
            return
    role = axis.axis_name  # type: ignore[attr-defined]
    if transform_name == "reverse":
        advice = f"call ax.invert_{role}axis() on the drawn figure"
    elif transform_name in _TRANSFORMS:
        advice = f"pass the transformed column, as in aes({role}='np.{transform_name}(column)')"
    else:
        advice = f"pass the transformed column as aes({role}=...)"
    raise LinesError(
        f"The {role} axis has a plotnine {transform_name} scale, so its coordinates are not the "
        f"values on its ticks. Use plotnine's default {role} scale, and {advice}. For the "
        "statistics alone, pass the table to fit_lines(table, x=..., y=...)."
    )


def _detect_transform(axis: Axis) -> str | None:
    """Return the name of the function from tick labels to tick positions, or None if linear."""
    formatter = axis.get_major_formatter()
    # Users relabel matplotlib's ticks over values that they transformed deliberately.
    if type(formatter).__module__.partition(".")[0] != "plotnine":
        return None
    positions = np.asarray(axis.get_majorticklocs(), float)
    values = np.array([_parse_label(str(text)) for text in formatter.format_ticks(list(positions))])
    is_numeric = np.isfinite(values)
    positions, values = positions[is_numeric], values[is_numeric]
    if any(np.allclose(values * factor, positions, 1e-3, 0) for factor in _LABEL_FACTORS):
        return None
    with np.errstate(all="ignore"):
        for factor in _LABEL_FACTORS:
            for name, transform in _TRANSFORMS.items():
                if np.allclose(transform(values * factor), positions, 1e-3, 1e-12):
                    return name
    # Any other transform puts round labels at positions that are not round. The reverse holds
    # for dates and for codes with custom labels.
    has_round_positions = all(np.isclose(float(f"{p:.6g}"), p, 1e-12, 1e-12) for p in positions)
    if len(positions) < 3 or has_round_positions or not np.diff(values).all():
        return None
    slopes = np.diff(positions) / np.diff(values)
    is_monotonic = (slopes > 0).all() or (slopes < 0).all()
    return "nonlinear" if is_monotonic and abs(slopes).max() > 1.5 * abs(slopes).min() else None


def _parse_label(text: str) -> float:
    """Return the value of the tick label `text`, which may be a mathtext power, or NaN."""
    if match := _POWER_PATTERN.fullmatch(text):
        return float(match[1]) ** int(match[2])
    return parse_label_number(text)
