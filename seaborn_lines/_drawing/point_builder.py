"""Build the scatter and the exclusion marks of each group in one panel."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._axes.grids import Grid
from .._axes.scales import to_axis_coordinates
from .._estimators.sample import FloatArray, IndexArray, Sample
from .._inputs.hue import Group
from .._inputs.row_filtering import count_excluded
from .._panels.panel import Panel
from .artists import ExcludedPoints, Points
from .exclusion_marks import create_overlay_marks, is_located_at
from .geometry import compute_data_box
from .layers import Layer
from .points import Scatter
from .style import Theme


class GroupPoints(NamedTuple):
    """The fields of the same names in a `Layer`, and the extent of all their points."""

    points: Points | None = None
    excluded: ExcludedPoints | None = None
    unmarked_points: Points | None = None
    extent: FloatArray | None = None


class PointBuilder:
    def __init__(
        self, panel: Panel, scatter_kws: dict[str, Any], grid: Grid, existing_layers: list[Layer]
    ) -> None:
        self.panel, self.scatter_kws, self.grid = panel, scatter_kws, grid
        self.ax, self.existing_layers = panel.ax, existing_layers

    @cached_property
    def _panel_point_count(self) -> int:
        return self.grid.count_points_per_panel() or sum(len(g.sample.x) for g in self.panel.groups)

    def create_points(self, group: Group) -> GroupPoints:
        """Return the collections for `group`, or none if an existing layer shows its points."""
        sample = self._select_plottable_rows(group.sample)
        if not len(sample.x):
            return GroupPoints()
        xy = to_axis_coordinates(self.panel.axis_maps, sample.x, sample.y)
        exclude = sample.exclude if sample.exclude is not None and sample.exclude.any() else None
        fitted_xy = xy if exclude is None else xy[~exclude]
        for other in (layer.points.get_offsets() for layer in self.existing_layers if layer.points):
            if np.array_equal(other, xy) or np.array_equal(other, fitted_xy):
                return GroupPoints()

        table = self.panel.table
        row_count = len(table.columns["x"]) if table else len(xy)
        keywords = self.scatter_kws
        if group.marker is not None:
            keywords = keywords | {"marker": group.marker}
        scatter = Scatter(self.ax, keywords, row_count, self._panel_point_count)
        row_indices, marks, unmarked_points = sample.source_rows, None, None
        if exclude is not None:
            row_indices, excluded_indices = (
                sample.row_indices[~exclude],
                sample.row_indices[exclude],
            )
            marks = scatter.create_marks(xy[exclude], excluded_indices)
            self._identify_rows(marks, excluded_indices)
            unmarked_points = scatter.create_points(xy[exclude], excluded_indices)
            unmarked_points.set_label("_unmarked")
            unmarked_points.group, unmarked_points.is_withheld = group.name, True
        points = scatter.create_points(fitted_xy, row_indices)
        points.group = group.name
        extent = to_axis_box(self.panel, compute_data_box(sample.x, sample.y))
        return GroupPoints(points, marks, unmarked_points, extent)

    def create_overlay_marks(
        self, group: Group, theme: Theme, zorder: float
    ) -> ExcludedPoints | None:
        """Return marks for the excluded points of `group`, which another artist draws."""
        if group.sample.exclude is None:
            return None
        sample = self._select_plottable_rows(
            group.sample.take_rows(np.flatnonzero(group.sample.exclude))
        )
        if not len(sample.x):
            return None
        xy = to_axis_coordinates(self.panel.axis_maps, sample.x, sample.y)
        mark_count = sum(count_excluded(other.sample) for other in self.panel.groups)
        marks = create_overlay_marks(self.ax, xy, theme, mark_count)
        marks.set_zorder(zorder)
        self._identify_rows(marks, sample.row_indices)
        return marks

    def _identify_rows(self, marks: ExcludedPoints, row_indices: IndexArray) -> None:
        marks.row_indices = row_indices
        # A grid's map fits each hue level in a separate call, so ties with those are unknown here.
        is_tied = is_located_at(np.asarray(marks.get_offsets()), self._included_xy)
        marks.requires_row_match = is_tied | bool(self.grid.list_mapped_hue_levels())

    @cached_property
    def _included_xy(self) -> FloatArray:
        """The coordinates of the panel's points that `exclude` does not select."""
        samples = [self._select_plottable_rows(group.sample) for group in self.panel.groups]
        samples = [
            sample if sample.exclude is None else sample.take_rows(np.flatnonzero(~sample.exclude))
            for sample in samples
        ]
        return np.concatenate(
            [to_axis_coordinates(self.panel.axis_maps, item.x, item.y) for item in samples]
        )

    def _select_plottable_rows(self, sample: Sample) -> Sample:
        """Return the rows of `sample` with plottable x and y, even if a weight is missing."""
        is_plottable = np.isfinite(sample.x) & np.isfinite(sample.y)
        for values, is_log in zip((sample.x, sample.y), self.panel.log_scale, strict=True):
            if is_log:
                is_plottable &= values > 0
        return sample if is_plottable.all() else sample.take_rows(np.flatnonzero(is_plottable))


def to_axis_box(panel: Panel, box: FloatArray) -> FloatArray:
    """Convert `box` from data units to the axis coordinates of `panel`."""
    return np.sort(to_axis_coordinates(panel.axis_maps, *box.T), axis=0)
