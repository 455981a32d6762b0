"""Categorical axes, as in box, strip and bar plots: tick labels, positions and values."""

import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryConverter
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.ticker import FixedLocator

from .._estimators.sample import FloatArray, Variable
from .._inputs.columns import to_floats
from .._utils.exceptions import LinesError
from .artist_queries import get_user_artists


def get_axis_converter(axis: Any) -> Any:
    """Return the unit converter of `axis`. matplotlib 3.10 added ``get_converter``."""
    return axis.get_converter() if hasattr(axis, "get_converter") else axis.converter


def is_categorical(axis: Axis) -> bool:
    return isinstance(get_axis_converter(axis), StrCategoryConverter)


def get_category_labels(axis: Axis) -> dict[float, str]:
    """Return the category label at each tick position of `axis`, or {} if it is numeric.

    A numeric axis counts as categorical if its integer ticks are relabelled.
    """
    converter = get_axis_converter(axis)
    if is_categorical(axis):
        # Query the converter, because the user may have replaced the ticks or their labels.
        axis_info = converter.axisinfo(axis.get_units(), axis)
        positions = list(axis_info.majloc())
        return dict(zip(positions, axis_info.majfmt.format_ticks(positions), strict=True))
    # Box plots and pandas use labelled ticks at consecutive integers, without a converter.
    if not isinstance(locator := axis.get_major_locator(), FixedLocator) or converter:
        return {}
    if len(positions := [position for position in locator() if position % 1 == 0]) < 2:
        return {}
    texts = map(str, axis.get_major_formatter().format_ticks(positions))
    labels = {position: text for position, text in zip(positions, texts, strict=True) if text}
    custom_labels = [
        text for position, text in labels.items() if parse_label_number(text) != position
    ]
    # A minority of non-numeric labels, such as "baseline", does not make an axis categorical.
    is_renumbered = any(np.isfinite(parse_label_number(text)) for text in custom_labels)
    return labels if is_renumbered or 2 * len(custom_labels) > len(labels) else {}


def parse_label_number(text: str) -> float:
    """Return the number in `text`, such as 4 for "4 mg", or NaN unless there is exactly one."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.replace("−", "-"))
    matches = re.findall(r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", text)
    return float(matches[0]) if len(matches) == 1 else np.nan


def match_category_positions(
    ax: Axes, axis: Any, values: FloatArray, variable: Variable
) -> tuple[FloatArray, FloatArray] | None:
    """Return the categories of `axis` as values in the fitted space, and their tick positions.

    Return None for a numeric axis. Raise if the categories are unsorted or do not cover `values`.
    """
    if not (labels := get_category_labels(axis)):
        return None
    import pandas as pd

    positions = np.array(list(labels), float)
    if variable.is_date:
        dates = pd.to_datetime(list(labels.values()), errors="coerce", format="mixed", utc=True)
        label_values = to_floats(dates, "dates")[0]
    else:
        label_values = np.array([parse_label_number(text) for text in labels.values()])
    unique_values, is_valid = pd.unique(values[np.isfinite(values)]), np.isfinite(label_values)
    if variable.is_log:
        unique_values, is_valid = unique_values[unique_values > 0], is_valid & (label_values > 0)
    label_values = label_values[is_valid]
    if (
        len(unique_values) <= len(label_values) > 1
        and np.isclose(unique_values[:, None], label_values, 1e-7, 0).any(axis=1).all()
    ):
        if abs(np.sign(np.diff(label_values)).sum()) < len(label_values) - 1:
            raise LinesError(
                f"The categories of the {axis.axis_name} axis must be in ascending or descending "
                f"order; got {list(labels.values())}. Sort them, for example with order=."
            )
        return variable.to_fitted(label_values), positions[is_valid]
    # An axis whose ticks were only relabelled is still numeric.
    has_categorical_layout = (np.diff(positions) == 1).all() and has_boxes_or_bars(ax)
    if not is_categorical(axis) and (
        np.isin(unique_values, positions).all() or not has_categorical_layout
    ):
        return None
    raise LinesError(
        f"The categories of the {axis.axis_name} axis must match the values of {variable.name!r}; "
        f"got {list(labels.values())[:8]}. Plot on a numeric axis, for example with "
        "native_scale=True."
    )


def has_boxes_or_bars(ax: Axes) -> bool:
    """Return whether `ax` contains a box plot or a bar plot."""
    for artist in get_user_artists(ax):
        if isinstance(artist, PathPatch) or (
            isinstance(artist, Line2D) and _is_box_outline(artist)
        ):
            return True
    return any(isinstance(container, BarContainer) for container in ax.containers)


def _is_box_outline(line: Line2D) -> bool:
    """Return whether `line` is a closed quadrilateral, as in an unfilled box plot."""
    xy = np.asarray(line.get_xydata())
    return len(xy) == 5 and np.array_equal(xy[0], xy[-1])
