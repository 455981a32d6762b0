"""Choose positions for boxes of text in one panel. This is geometry alone, in pixels.

Each box goes where it covers least. If the text still covers something, its wrapped forms are
tried in turn.
"""

import itertools
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.transforms import Bbox

from ..._estimators.sample import FloatArray, FloatPair
from ..._inputs.plot_options import BoxLocation
from .obstacles import OVERLAP, Obstacles

UPPER_LEFT, LOWER_RIGHT = (0.0, 1.0), (1.0, 0.0)
_STEPS = np.linspace(0, 1, 21)
_SIDES = {"left": 0.0, "lower": 0.0, "right": 1.0, "upper": 1.0}
# Costs below 1 only break ties: a corner is preferred to an edge, and an edge to the middle.
_EDGE_DISTANCE = np.minimum(_STEPS, 1 - _STEPS)
_EDGE_COST = 0.2 * _EDGE_DISTANCE + 0.15 * (_EDGE_DISTANCE > 0)
_CORNER_COST = _EDGE_COST[:, None] + _EDGE_COST
_OVERFLOW_COST = 1e5 * OVERLAP
"""The cost per pixel outside the frame. Overflow into another panel outweighs any overlap."""
_PREFERRED_OPTION_COUNT = 2
"""Later options are less legible, so they are tried only if the text covers something."""


class BoxRequest(NamedTuple):
    size: FloatArray
    loc: BoxLocation | float
    """None for automatic, a legend `loc`, or the pixel y of the line to position the box beside."""
    preferred_corner: FloatPair


class Layout(NamedTuple):
    cost: float
    boxes: list[Bbox]
    """One for each block of labels, and then one for the legend."""
    label_option: int = 0
    legend_option: int = 0

    @property
    def overlap_cost(self) -> float:
        """The cost, if text overlaps other text or the frame. Otherwise 0."""
        return self.cost if self.cost >= OVERLAP else 0.0


def choose_layout(
    obstacles: Obstacles,
    label_options: Sequence[Callable[[], list[BoxRequest]]],
    legend_options: Sequence[Callable[[], BoxRequest]],
) -> Layout:
    """Return the best layout. Options are in order of legibility, and are measured on demand."""
    get_label_requests = cache(lambda index: label_options[index]())
    get_legend_request = cache(lambda index: legend_options[index]())
    best = Layout(np.inf, [])
    for indices in itertools.product(range(len(label_options)), range(len(legend_options) or 1)):
        if best.cost <= (0.1 if max(indices) < _PREFERRED_OPTION_COUNT else 1):
            continue
        legend_request = get_legend_request(indices[1]) if legend_options else None
        cost, boxes = _position_labels_and_legend(
            obstacles, get_label_requests(indices[0]), legend_request
        )
        # The cost reduction must outweigh the loss in legibility.
        if cost < (best.cost if best.overlap_cost else 0.8 * best.cost - 0.05):
            best = Layout(cost, boxes, *indices)
    return best


def position_boxes(obstacles: Obstacles, requests: list[BoxRequest]) -> tuple[float, list[Bbox]]:
    """Return the total cost, and a minimum-cost box per request that avoids earlier boxes."""
    boxes: list[Bbox] = []
    total_cost = 0.0
    for request in requests:
        xs, ys, costs = _list_candidates(obstacles, request, boxes)
        i, j = np.unravel_index(costs.argmin(), costs.shape)
        boxes.append(Bbox.from_bounds(xs[i], ys[j], *request.size))
        total_cost += costs[i, j]
    return total_cost, boxes


def _position_labels_and_legend(
    obstacles: Obstacles, label_requests: list[BoxRequest], legend_request: BoxRequest | None
) -> tuple[float, list[Bbox]]:
    if legend_request is None:
        return position_boxes(obstacles, label_requests)
    cost, boxes = position_boxes(obstacles, [*label_requests, legend_request])
    # Greedy placement depends on order, so retry with the legend first.
    if cost > 0.1 and label_requests:
        other_cost, (legend_box, *label_boxes) = position_boxes(
            obstacles, [legend_request, *label_requests]
        )
        if other_cost < cost - 0.05:
            return other_cost, [*label_boxes, legend_box]
    return cost, boxes


def _list_candidates(
    obstacles: Obstacles, request: BoxRequest, occupied: list[Bbox]
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the x and y that the lower left corner may take, and the cost of each pair."""
    (size, loc, corner), frame, gap = request, obstacles.frame, obstacles.gap
    if isinstance(loc, tuple):
        x, y = frame.p0 + np.multiply(frame.size, loc)
        return np.array([x]), np.array([y]), np.zeros((1, 1))
    slack = frame.size - size - 2.4 * gap
    xs, ys = (frame.p0 + 1.2 * gap)[:, None] + slack[:, None] * _STEPS
    # A box that fits only without the default gap is centred, and so stays inside the frame.
    for axis, positions in enumerate((xs, ys)):
        if slack[axis] < 0:
            positions[:] = positions.mean()
    overflow = max(0.0, np.max(-slack - 1.6 * gap))
    overflow_cost = OVERLAP + _OVERFLOW_COST * overflow if overflow else 0

    if isinstance(loc, str):  # stay on that side, and move only for other text
        words = loc.split()
        x = next((_SIDES[word] for word in words if word in ("left", "right")), 0.5)
        y = next((_SIDES[word] for word in words if word in ("lower", "upper")), 0.5)
        distance = 0.6 * abs(_STEPS - x)[:, None] + 0.2 * abs(_STEPS - y)
        return xs, ys, distance + overflow_cost + obstacles.compute_overlap(xs, ys, size, occupied)
    if loc is None:
        distance = 0.01 * abs(_STEPS - corner[0])[:, None] + 0.02 * abs(_STEPS - corner[1])
        preference = _CORNER_COST + distance
    else:  # above the line or else below it, and at the right or else the left
        ys = np.array([loc + 1.01 * gap, loc - 1.01 * gap - size[1]])
        is_outside = (ys < frame.y0) | (ys + size[1] > frame.y1)
        preference = (_EDGE_COST + 0.01 * (1 - _STEPS))[:, None] + [0, 0.2] + 1e3 * is_outside
    return xs, ys, preference + overflow_cost + obstacles.compute_cost(xs, ys, size, occupied)
