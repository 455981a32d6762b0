"""Build the artists and layers of one panel. Nothing is attached, so an error changes nothing."""

import itertools
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import matplotlib as mpl
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke
from matplotlib.transforms import ScaledTranslation

from .._axes.artist_queries import (
    get_colormapped_areas,
    get_twin_axes,
    get_user_artists,
    has_user_data,
)
from .._axes.grids import Grid
from .._estimators.sample import FloatArray
from .._inputs.hue import Group
from .._inputs.palette import get_color_cycle
from .._inputs.plot_options import Style
from .._panels.panel import Panel
from .._results.fit import Fit
from .._results.statistics import Agreement
from .artists import FitBand, FitLine, Label, LegendProxy
from .descriptions import LayerDescription, LegendRequest, LineDescription
from .geometry import HasOutline, LinePath, merge_boxes
from .labels.label_rows import LabelRow
from .labels.templates import Template, is_template
from .layers import Layer
from .manager import get_active_layers
from .markup import check_mathtext, mark_up_numbers, quote_name
from .point_builder import PointBuilder
from .properties import (
    apply_user_keywords,
    is_default,
    normalize_keywords,
    record_default,
    set_default,
)
from .style import FAINT_ALPHA, get_theme
from .typesetting import typeset

POOLED_GROUP_NAME = "All"


class PanelBuilder:
    def __init__(self, panel: Panel, style: Style, legend: LegendRequest, grid: Grid) -> None:
        self.panel, self.style, self.legend, self.grid = panel, style, legend, grid
        self.ax = ax = panel.ax
        self.theme = get_theme(ax)
        self.existing_layers = get_active_layers(ax)
        self.layers: list[Layer] = []
        self.has_data = has_user_data(ax)
        self.density_artists = get_colormapped_areas(ax)
        self.draws_points = panel.table is not None and not self.has_data
        if style.scatter is not None:
            self.draws_points = style.scatter

        self.band_zorder, self.line_zorder = self._compute_zorders()
        self._point_builder = PointBuilder(panel, style.scatter_kws, grid, self.existing_layers)

        self._twins = get_twin_axes(ax)
        self._twin_layers = [layer for twin in self._twins for layer in get_active_layers(twin)]
        used_colors = {group.color for group in panel.groups}
        used_colors |= {
            layer.description.color for layer in (*self.existing_layers, *self._twin_layers)
        }
        self._unused_colors = itertools.cycle(
            [c for c in get_color_cycle() if c not in used_colors] or get_color_cycle()
        )
        self._label_line_count = 0

    def assign_color(self, group: Group, signature: Hashable = None) -> Group:
        """Return `group` with its final colour. `signature` identifies the points of its fit."""
        if group is self.panel.pooled_group:  # a cycle colour would be mistaken for a group colour
            name = POOLED_GROUP_NAME if group.name is None else group.name
            color = group.color or self.theme.text_color
            return group._replace(name=name, color=color, use_group_color=True)
        color = group.color or next(self._unused_colors)
        if group.color and self._twins and not group.use_group_color:
            # Colour identifies the y axis, but each twin restarts the colour cycle.
            is_color_used = any(layer.description.color == color for layer in self._twin_layers)
            return group._replace(
                color=next(self._unused_colors) if is_color_used else color, use_group_color=True
            )
        if signature and not group.use_group_color:
            descriptions = [layer.description for layer in self.existing_layers]
            if refits := [other for other in descriptions if other.signature == signature]:
                color = refits[0].color
            elif any(other.color == color for other in descriptions):
                color = next(self._unused_colors)
        return group._replace(color=color)

    def is_named_in_legend(self, group: Group) -> bool:
        """Return whether the managed legend lists `group`. A user's only artist is omitted."""
        is_name_from_call = self.panel.table is not None and not group.is_name_from_artist
        return group.name is not None and (group.use_group_color or is_name_from_call)

    def add_layer(
        self,
        group: Group,
        extent: FloatArray | None = None,
        *,
        has_points: bool = True,
        fit: Fit | None = None,
        agreement: Agreement | None = None,
        signature: Hashable = None,
        shaded_points: FloatArray | None = None,
        **artists: Any,
    ) -> Layer:
        """Add and return the layer of `group`, which has its colour. `artists` are its fields."""
        assert group.color
        text = "" if group.name is None else quote_name(group.name)
        points = excluded = unmarked_points = points_extent = None
        if has_points and self.draws_points:
            points, excluded, unmarked_points, points_extent = self._point_builder.create_points(
                group
            )
        if not points and (self.has_data or any(layer.points for layer in self.existing_layers)):
            excluded = self._point_builder.create_overlay_marks(
                group, self.theme, self.line_zorder - 0.02
            )
        if points and self.is_named_in_legend(group):
            set_default(points, "label", typeset(text))
        extents = [box for box in (extent, points_extent) if box is not None]
        description = LayerDescription(
            name=group.name,
            text=text,
            hue_name=group.hue_name,
            color=group.color,
            symbol=points.symbol if points else group.symbol,
            always_uses_color=group.use_group_color,
            is_always_named=self.is_named_in_legend(group),
            is_pooled=fit is not None and self.panel.pooled_group is not None,
            theme=self.theme,
            legend=self.legend,
            extent=merge_boxes(extents) if extents else None,
            lines=tuple(line.description for line in artists.get("lines", ())),
            fit=fit,
            agreement=agreement,
            signature=signature,
            shaded_points=shaded_points,
        )
        proxy = (
            LegendProxy([], []) if self.grid.is_mapping and self.is_named_in_legend(group) else None
        )
        layer = Layer(
            description=description,
            points=points,
            excluded=excluded,
            unmarked_points=unmarked_points,
            proxy=proxy,
            **artists,
        )
        self.layers.append(layer)
        return layer

    def create_line(
        self, path: LinePath, description: LineDescription, keywords: dict[str, Any]
    ) -> FitLine:
        """Return a line along `path`, styled by line_kws and then by its method's `keywords`."""
        keywords = normalize_keywords(keywords, FitLine, "line_kws")
        keywords = normalize_keywords(self.style.line_kws, FitLine, "line_kws") | keywords
        line = FitLine(
            path, description, zorder=self.line_zorder, solid_capstyle="butt", dash_capstyle="butt"
        )
        if (label := keywords.pop("label", None)) is not None:
            line.user_label = str(label)
            if is_template(line.user_label):
                line.template = Template(line.user_label, "line_kws' label")
            else:
                check_mathtext(line.user_label, "line_kws' label")
        apply_user_keywords(line, keywords, "line_kws")
        line.description = replace(
            description,
            user_dash_name=None if is_default(line, "linestyle") else line.dash_name,
            has_user_color="color" in keywords,
        )
        has_translucent_color = "color" in keywords and to_rgba(line.get_color())[3] < 1
        if description.is_direction_unknown and not has_translucent_color:
            set_default(line, "alpha", FAINT_ALPHA)
        return line

    def create_reference_line(self, path: LinePath, description: LineDescription) -> FitLine:
        """Return a thin reference line, such as y = x, along `path`."""
        background, text_color, line_width = self.theme
        line = FitLine(
            path, description, color=text_color, alpha=0.55, linewidth=0.5 * line_width,
            linestyle=(0, (6, 4)), zorder=max(0.95, self.band_zorder),
        )  # fmt: skip
        if self.density_artists:  # a colour map may contain the line's colour
            outline = withStroke(linewidth=1.5 * line_width, foreground=background)
            line.set(alpha=1, linewidth=0.7 * line_width, path_effects=[outline])
        return line

    def create_band(self, line: FitLine, shape: HasOutline, title: str, alpha: float) -> FitBand:
        band = FitBand(
            line, shape, title=mark_up_numbers(title), alpha=alpha, background=self.theme.background
        )
        band.set_zorder(self.band_zorder)
        keywords = normalize_keywords(self.style.band_kws, FitBand, "band_kws")
        if "edgecolor" in keywords:
            keywords.setdefault("linewidth", mpl.rcParams["patch.linewidth"])
        set_default(band, "label", "_nolegend_")  # so that ax.legend(["a", "b"]) skips it
        return apply_user_keywords(band, keywords, "band_kws")

    def create_label(self, row: LabelRow, line: FitLine | None = None) -> Label:
        """Return a label for `row`, which describes `line`, or the whole fit if that is None."""
        keywords = normalize_keywords(self.style.annot_kws, Label, "annot_kws")
        label = Label(
            row, line=line, loc=self.style.annot_loc, can_wrap=not callable(self.style.annot),
            transform=self.ax.transAxes, va="top", clip_on=False, parse_math=True,
            fontsize=mpl.rcParams["legend.fontsize"], zorder=max(5, self.line_zorder + 1),
        )  # fmt: skip
        text = label.unwrapped_text
        for name in "horizontalalignment", "bbox":
            record_default(label, name)
        apply_user_keywords(label, keywords, "annot_kws")
        is_user_text = callable(self.style.annot) or "$" in str(self.style.annot)
        if is_user_text and label.get_parse_math() and not label.get_usetex():
            check_mathtext(text, "annot")
        if not keywords.keys() & {"x", "y", "position", "transform"}:
            label.automatic_position = label.get_position()
        elif self._label_line_count:  # stack the labels below the user's position
            offset_inches = self._label_line_count * 1.25 * float(label.get_fontsize()) / 72
            offset = ScaledTranslation(0, -offset_inches, self.ax.figure.dpi_scale_trans)
            label.set_transform(label.get_transform() + offset)
        self._label_line_count += text.count("\n") + 1
        return label

    def _compute_zorders(self) -> tuple[float, float]:
        """Return the zorder of bands, and that of lines.

        Bands are below the points, but above densities, boxes and bars. Lines are above all data.
        """
        user_artists = get_user_artists(self.ax)
        areas = self.density_artists + [
            artist
            for artist in user_artists
            if isinstance(artist, Patch) and artist.get_data_transform() is self.ax.transData
        ]
        data_artists = [a for a in user_artists if isinstance(a, PathCollection | Line2D)]
        scatters = [layer.points for layer in self.existing_layers if layer.points]
        zorders = [artist.zorder for artist in (*data_artists, *scatters, *self.density_artists)]
        return (
            max((artist.zorder + 0.01 for artist in areas), default=0.9),
            max([2.0, self.style.scatter_kws.get("zorder", 0), *zorders]) + 0.1,
        )
