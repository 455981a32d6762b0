"""The package's scatter: one collection per group, smaller and paler as the point count grows."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, is_color_like
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import IdentityTransform

from .._axes.markers import get_marker_path
from .._estimators.sample import FloatArray, IndexArray
from .._inputs.markers import MarkerSymbol
from .._utils.exceptions import LinesError
from .artists import ExcludedPoints, Points
from .properties import apply_user_keywords, normalize_keywords, set_default
from .style import get_background_color, is_dark

PointsT = TypeVar("PointsT", bound=Points)
MAX_VECTOR_POINTS = 5_000
"""The point count above which a vector file is slow to write and to open."""
# The maximum point count of a panel, the fraction of the default marker area, and the alpha.
_DENSITY_STEPS = ((500, 0.65, 0.7), (5_000, 0.3, 0.5), (50_000, 0.15, 0.6), (np.inf, 0.03, 0.3))
_PER_POINT_KEYWORDS = ("s", "c", "color", "facecolor", "edgecolor", "linewidth", "alpha")
_MIN_HOLLOW_WIDTH = 3.0
"""The minimum width in points of unfilled markers, so that the empty interior is visible."""
_MAX_EDGE_FRACTION = 0.2
"""The maximum edge width, as a fraction of an unfilled marker's width. More would fill it."""


class Scatter(NamedTuple):
    """A factory for collections of points, configured by the user's `scatter_kws`."""

    ax: Axes
    keywords: Mapping[str, Any]
    row_count: int
    """The length of the user's table, and so of any keyword that has a value per point."""
    panel_point_count: int

    def create_points(self, xy: FloatArray, row_indices: IndexArray | None) -> Points:
        """Return a collection at `xy`, for the table rows `row_indices` (None for all rows)."""
        return self._create_collection(Points, xy, row_indices)

    def create_marks(self, xy: FloatArray, row_indices: IndexArray) -> ExcludedPoints:
        """Return unfilled markers, in the colour and size that these rows would have if fitted."""
        marks = self._create_collection(ExcludedPoints, xy, row_indices)
        marks.update_scalarmappable()
        face_colors = np.array(marks.get_facecolor())
        has_fill = bool((face_colors[:, :3] < 1).any())  # a white face counts as none
        marks.can_be_hollow = has_fill and MarkerStyle(marks.symbol.marker).is_filled()
        max_sparse_count, _, sparse_alpha = _DENSITY_STEPS[0]
        if len(xy) <= max_sparse_count and not marks.is_sparse:
            marks.set_sizes(np.maximum(marks.get_sizes(), _MIN_HOLLOW_WIDTH**2))
            set_default(marks, "alpha", sparse_alpha)
        median_width = float(np.median(marks.get_sizes())) ** 0.5
        marks.set(
            array=None,
            facecolor="none",
            edgecolor=face_colors if has_fill else marks.get_edgecolor(),
            linewidth=min(_get_edge_width(), _MAX_EDGE_FRACTION * median_width),
            label="_excluded",
        )
        return marks

    def _create_collection(
        self, collection_type: type[PointsT], xy: FloatArray, row_indices: IndexArray | None
    ) -> PointsT:
        keywords = self._select_keywords(row_indices)
        point_count = self.panel_point_count
        _, area_fraction, alpha = next(step for step in _DENSITY_STEPS if point_count <= step[0])
        try:
            marker = MarkerStyle(keywords.pop("marker"))
            size = keywords.pop("s", area_fraction * mpl.rcParams["lines.markersize"] ** 2)
            sizes = np.atleast_1d(np.asarray(size, float))
        except (TypeError, ValueError) as error:
            raise LinesError(f"marker or scatter_kws was not understood: {error}") from None
        if len(sizes) not in (1, len(xy)):
            raise LinesError(
                f"scatter_kws has {len(sizes)} sizes for {self.row_count} points. "
                "Pass one value of 's', or one per point."
            )
        if (c := keywords.pop("c", None)) is not None:
            keywords["array" if _is_color_mapped(c, len(xy)) else "facecolor"] = c
        if "vmin" in keywords or "vmax" in keywords:
            keywords["clim"] = keywords.pop("vmin", None), keywords.pop("vmax", None)

        shape: Any = marker.get_marker()
        if marker.get_fillstyle() == "none" and MarkerStyle(shape).is_filled():
            keywords.setdefault("facecolor", "none")
        face_color = keywords.get("facecolor")
        is_hollow = isinstance(face_color, str) and face_color == "none"
        has_edge = is_hollow or not marker.is_filled() or "edgecolor" in keywords
        points = collection_type(
            (get_marker_path(marker),),
            sizes,
            offsets=xy,
            offset_transform=self.ax.transData,
            transform=IdentityTransform(),
            edgecolors="face",
            linewidths=_get_edge_width() if has_edge else 0,
            alpha=alpha,
            rasterized=point_count > MAX_VECTOR_POINTS,
            symbol=MarkerSymbol(self.keywords["marker"], is_hollow),
        )
        points.is_sparse = point_count <= _DENSITY_STEPS[0][0]
        points.color_property = "edgecolor" if is_hollow else "facecolor"
        if not keywords.keys() & {"color", "array", points.color_property}:
            # A dense scatter must be pale, or the lines have too little contrast with it.
            grey = (
                0.68
                if point_count > MAX_VECTOR_POINTS or is_dark(get_background_color(self.ax))
                else 0.45
            )
            points.single_group_color = grey, grey, grey
        if is_hollow and "color" in keywords:
            keywords.setdefault("edgecolor", keywords.pop("color"))
        return apply_user_keywords(points, keywords, "scatter_kws")

    def _select_keywords(self, row_indices: IndexArray | None) -> dict[str, Any]:
        """Return the keywords, with each per-point value indexed by `row_indices`."""
        keywords = normalize_keywords(self.keywords, Points, "scatter_kws")
        if _is_color_mapped(keywords.get("c"), self.row_count):  # all groups share one norm
            values = np.ma.masked_invalid(np.asarray(keywords["c"], float))
            if isinstance(keywords.get("norm"), Normalize):
                keywords["norm"].autoscale_None(values)
            else:
                keywords = {"vmin": values.min(), "vmax": values.max()} | keywords
        for name in keywords.keys() & set(_PER_POINT_KEYWORDS):
            value = keywords[name]
            if np.ndim(value) and len(value) == self.row_count and not is_color_like(value):
                keywords[name] = np.asarray(value)[... if row_indices is None else row_indices]
        return keywords


def _get_edge_width() -> float:
    return 0.6 * mpl.rcParams["lines.linewidth"]


def _is_color_mapped(c: Any, point_count: int) -> bool:
    return np.ndim(c) == 1 and len(c) == point_count and np.asarray(c).dtype.kind in "biuf"
