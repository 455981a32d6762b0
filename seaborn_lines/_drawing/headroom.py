"""Compute how far to extend the y axis of a package-populated Axes so that text fits.

This runs at call time, before any layout engine, so sizes are estimated.
"""

from collections.abc import Hashable
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.transforms import Bbox

from .._axes.legends import get_root_figure
from .._estimators.sample import FloatArray
from .._inputs.plot_options import is_outside
from .artists import Label
from .descriptions import LayerDescription
from .labels.layout import LOWER_RIGHT, UPPER_LEFT, BoxRequest, choose_layout
from .labels.obstacles import Obstacles
from .labels.placement import (
    collect_label_texts,
    get_label_spacing,
    group_into_blocks,
    list_wrapped_texts,
)
from .labels.text_metrics import estimate_text_size
from .layers import Layer
from .legend.axes_legend import AxesLegend
from .legend.columns import Arrangement

MIN_DATA_FRACTION = 0.605
"""The minimum fraction of the Axes' height that the data occupy."""
MAX_LAYERS = 20
"""The text of more layers cannot fit, and the search would slow a long loop of calls."""
_STRETCH_STEP = 0.09
_OVERLAP_COST = 30
_SIZE_TOLERANCE = np.array([1.02, 1.02])


def compute_headroom(
    ax: Axes,
    layers: list[Layer],
    legend: AxesLegend,
    shared_descriptions: list[LayerDescription],
    cache: dict[Hashable, float | None],
) -> float | None:
    """Return the y that the data limits must include, or None if the text needs no more space.

    `shared_descriptions` are those on every Axes that shares the y axis. `cache` lets `remove`
    restore earlier limits exactly, even if the layout has changed since.
    """
    if len(layers) > MAX_LAYERS or any(layer.identity_line for layer in layers):
        return None
    texts = collect_label_texts(ax, layers, legend)
    has_legend = legend.is_inside_axes
    extents = [d.extent for d in shared_descriptions if d.extent is not None]
    if not (extents and (texts or has_legend)) or any(t.line_y is not None for t in texts):
        return None
    points = np.concatenate(extents)
    y_range = points[:, 1].min(), points[:, 1].max()
    key = (
        *(layer.description for layer in layers),
        *texts.values(),
        *(row.title for row in legend.rows),
        *y_range,
        *ax.viewLim.extents,
    )
    if key not in cache:
        cache[key] = _search_headroom(ax, layers, texts, legend if has_legend else None, y_range)
    return cache[key]


def _search_headroom(
    ax: Axes,
    layers: list[Layer],
    texts: dict[Label, str],
    legend: AxesLegend | None,
    y_range: tuple[float, float],
) -> float | None:
    is_legend_outside = any(is_outside(layer.description.legend.loc) for layer in layers)
    frame = Bbox.from_bounds(0, 0, *_estimate_frame_size(ax, is_legend_outside))
    scale = ax.yaxis.get_transform()
    _, margin = ax.margins() or (0, 0)
    bottom, top = scale.transform(np.array(ax.get_ylim()))
    view_fraction = 1 + 2 * margin
    data_fraction = np.ptp(scale.transform(np.array(y_range))) / abs(top - bottom)
    max_stretch = data_fraction / MIN_DATA_FRACTION
    if not (max_stretch > 1 and min(frame.size) > 0):
        return None

    wrapped_texts = list_wrapped_texts(texts, frame.width * 72 / ax.figure.dpi)
    label_options = [_estimate_label_boxes(ax, option) for option in wrapped_texts]
    # Wrapping into many short rows is a fallback, so it does not prevent extending the limits.
    fitting = [o for o in label_options if all(r.size[0] < 0.96 * frame.width for r in o)]
    label_options = fitting[:2] or label_options[-1:]
    arrangements = legend.list_arrangements() if legend else []
    legend_options = [partial(_estimate_legend_box, legend, a) for a in arrangements]

    moving = {*texts, legend.artist if legend else None}
    obstacles = Obstacles.collect(ax, None, moving, [])
    fractions = (obstacles.points - ax.bbox.p0) / ax.bbox.size
    best_stretch, best_cost = 1.0, np.inf
    for stretch in (*np.arange(1, max_stretch - _STRETCH_STEP / 2, _STRETCH_STEP), max_stretch):
        # Autoscaling keeps its margins in proportion, so the lower one grows too.
        heights = (margin + (fractions[:, 1] * view_fraction - margin) / stretch) / view_fraction
        points = np.column_stack([fractions[:, 0], heights]) * frame.size
        stretched = obstacles.with_frame(frame, points)
        layout = choose_layout(stretched, [o.copy for o in label_options], legend_options)
        cost = sum(map(stretched.compute_coverage, layout.boxes))
        cost += _OVERLAP_COST * bool(layout.overlap_cost)
        if cost < 0.85 * best_cost:  # a small gain is not worth compressing the data
            best_stretch, best_cost = stretch, cost
        if not cost:
            break
    if best_stretch == 1:
        return None
    data_bottom = bottom + (top - bottom) * margin / view_fraction
    data_top = data_bottom + best_stretch * (top - bottom) / view_fraction
    y = float(scale.inverted().transform(np.array([data_top]))[0])
    return y if np.isfinite(y) else None


def _estimate_label_boxes(ax: Axes, texts: dict[Label, str]) -> list[BoxRequest]:
    requests = []
    for loc, labels in group_into_blocks(texts, beside_lines=False).items():
        sizes = np.array([estimate_text_size(texts[label], label) for label in labels])
        spacing = sum(get_label_spacing(t, texts[t]) * float(t.get_fontsize()) for t in labels[:-1])
        size = np.array([sizes[:, 0].max(), sizes[:, 1].sum() + spacing]) * ax.figure.dpi / 72
        requests.append(BoxRequest(size * _SIZE_TOLERANCE, loc, UPPER_LEFT))
    return requests


def _estimate_legend_box(legend: Any, arrangement: Arrangement) -> BoxRequest:
    size = legend.estimate_size(arrangement) * _SIZE_TOLERANCE
    return BoxRequest(size, legend.loc, LOWER_RIGHT)


def _estimate_tick_label_length(ax: Axes) -> int:
    """Return the characters in a y tick label, allowing for longer ones in the same column."""
    low, high = sorted(ax.get_ylim())
    digit_count = len(f"{max(abs(low), abs(high)):.0f}") + (low < 0)
    return min(max(digit_count + 1, 4), 7)


def _estimate_frame_size(ax: Axes, is_legend_outside: bool) -> FloatArray:
    """Return the size in pixels that `ax` will have once it has tick labels and a title."""
    spec = ax.get_subplotspec()
    if spec is None or spec.get_topmost_subplotspec() != spec:
        return np.array(ax.bbox.size)
    grid: Any = spec.get_gridspec()
    cell_fraction = np.array(
        [
            sum(ratios[index] for index in span) / sum(ratios)
            for ratios, span in (
                (grid.get_width_ratios(), spec.colspan),
                (grid.get_height_ratios(), spec.rowspan),
            )
        ]
    )
    font_size, point = mpl.rcParams["font.size"], ax.figure.dpi / 72
    legend_size = np.array([0, 1.5 * font_size + 8]) * is_legend_outside
    decorations = np.array(
        [(1.2 + 0.64 * _estimate_tick_label_length(ax)) * font_size + 17, 3.6 * font_size + 23]
    )
    size = (ax.figure.bbox.size - legend_size * point) * cell_fraction - decorations * point
    engine = get_root_figure(ax).get_layout_engine()
    # Without an engine the size stays as it is, unless the user calls tight_layout.
    max_growth = 1.25 if isinstance(engine, ConstrainedLayoutEngine | TightLayoutEngine) else 1
    current_size = np.array(ax.bbox.size)
    return np.clip(size, 0.75 * current_size, max_growth * current_size)
