"""A layer: the artists of one group on one Axes."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .._axes.scales import AxisMaps, to_axis_coordinates
from .._estimators.methods import METHODS
from .._estimators.sample import FloatArray, IndexArray, Sample
from .artists import (
    Ellipse,
    ExcludedPoints,
    FitBand,
    FitLine,
    Label,
    LegendProxy,
    Points,
    Residuals,
)
from .descriptions import LayerDescription
from .outlines import Outlines
from .style_assignment import LayerStyle

UNSTYLED = LayerStyle(line_color=(0.0, 0.0, 0.0))
"""The style of a layer that is not attached yet."""


class FittedRows(NamedTuple):
    """The rows of a layer's fit. They are converted only if some layer has excluded points."""

    sample: Sample
    maps: AxisMaps

    @property
    def row_indices(self) -> IndexArray:
        return self.sample.row_indices

    def compute_coordinates(self) -> FloatArray:
        return to_axis_coordinates(self.maps, self.sample.x, self.sample.y)


@dataclass(eq=False, kw_only=True)
class Layer:
    """The artists that show one `description`, and the `style` last applied to them."""

    description: LayerDescription
    style: LayerStyle = UNSTYLED
    points: Points | None = None
    excluded: ExcludedPoints | None = None
    unmarked_points: Points | None = None
    """Ordinary markers for hollow points that another layer fits but does not draw."""
    fitted_rows: FittedRows | None = None
    lines: list[FitLine] = field(default_factory=list)
    bands: list[FitBand] = field(default_factory=list)
    outlines: Outlines | None = None
    ellipse: Ellipse | None = None
    residuals: Residuals | None = None
    labels: list[Label] = field(default_factory=list)
    proxy: LegendProxy | None = None
    """For a grid's ``add_legend``, which looks for an artist that is labelled as each level."""

    def list_artists(self) -> list[Artist]:
        single = self.ellipse, self.residuals, self.outlines
        points = self.points, self.excluded, self.unmarked_points
        artists = *self.bands, *points, *single, *self.lines, *self.labels, self.proxy
        return [artist for artist in artists if artist]

    @property
    def attached_lines(self) -> list[FitLine]:
        return [line for line in self.lines if line.axes]

    @property
    def visible_lines(self) -> list[FitLine]:
        return [line for line in self.lines if line.axes and line.get_visible()]

    @property
    def visible_labels(self) -> list[Label]:
        return [label for label in self.labels if label.axes and label.get_visible()]

    @property
    def is_active(self) -> bool:
        """Whether the layer is in use: False once the user has removed all its lines."""
        return not self.lines or any(line.axes for line in self.lines)

    @property
    def identity_line(self) -> FitLine | None:
        return next((line for line in self.lines if line.description.is_identity), None)

    @property
    def is_listed(self) -> bool:
        """Whether the managed legend names the group, unless another legend does."""
        description = self.description
        has_name = description.name is not None
        return description.is_always_named or (self.style.is_one_of_several and has_name)

    @property
    def short_name(self) -> str:
        """The group name in a legend or label. It is generated if the colour is ambiguous."""
        text, rank = self.description.text, self.style.rank
        if text or not rank:
            return text
        return self.description.marker_name if rank.markers_differ else f"group {rank.number + 1}"

    @property
    def displayed_fields(self) -> set[str]:
        """The items and template fields that its labels and legend rows show."""
        templates = (line.template for line in self.lines if line.template)
        fields = {name for label in self.labels for name in label.row.fields}
        return fields | {name for template in templates for name in template.fields}

    @property
    def displays_p_value(self) -> bool:
        return bool(self.displayed_fields & {"p", "pvalue"})

    def get_line_name(self, method: str) -> str:
        """Return the display name of the line of `method`."""
        names = (line.name for line in self.lines if line.description.method == method)
        return next(names, METHODS[method].title)


PanelLayers = tuple[Axes, Hashable, list[Layer]]
"""An Axes, its name as a panel, and layers on it."""
