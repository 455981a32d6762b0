"""Subclasses of matplotlib's artists, with the state that each needs.

Lines and bands store vertices that span the data's range, and switch to the view's only while being
drawn. Storing the view's would let ``relim`` grow the limits on each call, and callbacks on the
limits do not survive pickling.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from .._axes.artist_queries import ExcludedArtist, PackageArtist
from .._estimators.sample import BoolArray, FloatArray, IndexArray
from .._inputs.markers import MarkerSymbol
from .._inputs.palette import Color
from .._inputs.plot_options import BoxLocation
from .descriptions import LineDescription
from .geometry import HasOutline, LinePath
from .labels.label_rows import LabelRow
from .labels.templates import Template
from .mark_styles import HOLLOW
from .markup import check_mathtext
from .properties import is_default
from .style import DASH_NAMES, LineStyle, blend_colors, get_background_color, has_transparency
from .style_assignment import StyleKey
from .typesetting import set_source_text, typeset_label

_CIRCLE = MarkerSymbol("o", is_open=False)


class RemovableArtist(PackageArtist):
    """An artist that may be removed with its line before the user calls `remove` on it."""

    axes: Any

    def remove(self) -> None:
        if self.axes is not None:
            super().remove()  # type: ignore[misc]


class ViewDependentArtist(RemovableArtist, Artist):
    """Base class of lines and bands, whose vertices depend on the scales and the view."""

    axes: Any
    path: LinePath
    _was_straight = False
    _initial_bytes = b""

    def initialize_vertices(self, ax: Axes) -> None:
        """Set the vertices to span the data's range on `ax`."""
        self._set_vertices(self._compute_vertices(ax, in_view=False))
        self._was_straight = self.path.is_straight(ax)
        self._initial_bytes = self._get_vertices().tobytes()

    @property
    def initial_vertices(self) -> FloatArray:
        return np.frombuffer(self._initial_bytes).reshape(-1, 2)

    def compute_view_vertices(self) -> FloatArray:
        return (
            self._get_vertices()
            if self._is_fixed()
            else self._compute_vertices(self.axes, in_view=True)
        )

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if self._is_fixed():
            return super().draw(renderer)
        stored_vertices = self._get_vertices()
        self._set_vertices(self.compute_view_vertices())
        super().draw(renderer)
        self._set_vertices(stored_vertices)
        self.stale = False

    def _is_fixed(self) -> bool:
        if self._get_vertices().tobytes() != self._initial_bytes:
            return True  # the user has changed the vertices
        return self._was_straight and self.path.truncate and self.path.is_straight(self.axes)

    @abstractmethod
    def _compute_vertices(self, ax: Axes, in_view: bool) -> FloatArray: ...
    @abstractmethod
    def _get_vertices(self) -> FloatArray: ...
    @abstractmethod
    def _set_vertices(self, vertices: FloatArray) -> None: ...


class FitLine(ViewDependentArtist, Line2D):
    style_key: StyleKey | None = None
    line_style: LineStyle | None = None
    """The style assigned to `style_key`."""
    dash_name: str
    """The name of its dash pattern in a caption."""
    user_label: str | None = None
    """The user's label, with any fields filled in."""
    template: Template | None = None
    """The source of its label, if that had fields. It then has a legend row of its own."""
    low_contrast_segments: FloatArray | None = None
    """The segments that need an outline, as of the last draw."""
    on_change: Callable[[], None] | None = None
    """Called after the user renames, hides, shows or removes it, or changes its alpha."""
    _label_was_set = False

    def __init__(self, path: LinePath, description: LineDescription, **properties: Any) -> None:
        super().__init__([], [], marker="None", **properties)
        self.path, self.description = path, description

    @property
    def title(self) -> str:
        """The legend text of the line, or "" if it has no legend row."""
        if self.user_label is None:
            return self.description.title
        return "" if self.user_label.startswith("_") else self.user_label

    @property
    def name(self) -> str:
        """The name of the line in labels and captions."""
        return self.title if self.title and not self.template else self.description.title

    @property
    def is_faint(self) -> bool:
        """Whether the line still has the reduced alpha that indicates an unknown direction."""
        is_marked = self.description.is_direction_unknown and self.get_alpha() is not None
        return is_marked and is_default(self, "alpha")

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if not self.is_faint or has_transparency(self):
            return super().draw(renderer)
        # PostScript does not support alpha, so blend the colour with the background instead.
        opaque = Line2D(*self.compute_view_vertices().T)
        opaque.update_from(self)
        color = blend_colors(
            get_background_color(self.axes), to_rgb(self.get_color()), self.get_alpha() or 1
        )
        opaque.set(color=color, alpha=None)
        opaque.draw(renderer)
        self.stale = False

    def set_linestyle(self, ls: Any) -> None:
        super().set_linestyle(ls)
        self.dash_name = DASH_NAMES.get(str(self.get_linestyle()), "")

    def set_label(self, s: object) -> None:
        """Rename the line, including in the managed legend, the labels and the caption."""
        if s == self.get_label():  # a figure editor sets every label again
            return
        label = "" if s is None else str(s)
        check_mathtext(label, "set_label")
        super().set_label(s)
        self.user_label, self.template, self._label_was_set = label, None, True
        self._notify()

    def set_default_label(self, label: str) -> None:
        if not self._label_was_set and (label := typeset_label(label)) != self.get_label():
            super().set_label(label)

    def set_visible(self, b: bool) -> None:
        """Show or hide the line, with its bands, residuals, labels and managed legend row."""
        if b != self.get_visible():
            super().set_visible(b)
            self._notify()

    def set_alpha(self, alpha: float | None) -> None:
        was_faint = self.on_change is not None and self.is_faint
        super().set_alpha(alpha)
        if was_faint:
            self._notify()

    def remove(self) -> None:
        """Remove the line, with its bands, residuals, labels and managed legend row."""
        super().remove()
        self._notify()

    def _notify(self) -> None:
        if self.on_change:
            self.on_change()

    def _compute_vertices(self, ax: Axes, in_view: bool) -> FloatArray:
        return self.path.compute_line_vertices(ax, in_view)

    def _get_vertices(self) -> FloatArray:
        return np.array(self.get_data(), float).T

    def _set_vertices(self, vertices: FloatArray) -> None:
        self.set_data(*vertices.T)


class FitBand(ViewDependentArtist, PolyCollection):
    cut_axis: str | None = "x"
    is_prediction = False
    has_legend_row = False
    is_wide = False
    has_edges = False
    """Whether thin lines mark its limits, because its fill has too little contrast."""

    def __init__(
        self, line: FitLine, shape: HasOutline, *, title: str, alpha: float, background: Color
    ) -> None:
        super().__init__([], alpha=alpha, linewidths=0, edgecolors="none", facecolors="none")
        self.line, self.path, self.shape, self.title = line, line.path, shape, title
        self.background = background

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        is_filled = self.is_filled_on(self.axes)
        if is_filled:
            super().draw(renderer)
        if not is_filled or (self.has_edges and not np.any(self.get_linewidth())):
            pixels = self.get_transform().transform(self.compute_view_vertices())
            clip = self.get_clip_box() if self.get_clip_on() else None
            self.draw_edges(renderer, np.split(pixels, 2), clip)  # the polygon's two sides
        self.stale = False

    def is_filled_on(self, artist: Artist) -> bool:
        """Return whether to fill the band on the canvas of `artist`. Opaque fills hide data."""
        is_translucent = (np.asarray(self.get_facecolor())[:, 3] < 1).any()
        return has_transparency(artist) or not is_translucent

    def draw_edges(
        self, renderer: RendererBase, sides: list[FloatArray], clip: Bbox | None
    ) -> None:
        """Draw each of `sides`, which are in pixels, as a thin line clipped to `clip`."""
        path = Path.make_compound_path(*map(Path, sides))
        for color in np.asarray(self.get_facecolor())[:1]:
            gc = renderer.new_gc()
            gc.set_foreground(
                blend_colors(self.background, color, 0.45 if self.is_prediction else 0.75)
            )
            gc.set_linewidth(max(0.35 * self.line.get_linewidth(), 0.25))
            gc.set_clip_rectangle(clip)
            renderer.draw_path(gc, path, IdentityTransform())
            gc.restore()

    def _compute_vertices(self, ax: Axes, in_view: bool) -> FloatArray:
        return self.path.compute_band_vertices(ax, self.shape, self.cut_axis, in_view)

    def _get_vertices(self) -> FloatArray:
        return np.asarray(self.get_paths()[0].vertices)[:-1]

    def _set_vertices(self, vertices: FloatArray) -> None:
        self.set_verts([vertices])


class Ellipse(PackageArtist, Polygon):
    def __init__(
        self, xy: FloatArray, *, coverage_percent: float, title: str, **properties: Any
    ) -> None:
        """Initialize the artist with `title` as its legend text."""
        super().__init__(xy, **properties)
        self.coverage_percent, self.title = coverage_percent, title


class Points(PackageArtist, PathCollection):
    color_property = "facecolor"
    single_group_color: Color | None = None
    """The colour to use while there is one group. None if the user set the colour."""
    is_sparse = True
    """Whether the panel has few enough points for marker edges."""
    is_withheld = False
    """Whether adding the points to the Axes is deferred until `update_mark_masks` needs one."""

    # matplotlib's legend handler instantiates this class too, so `symbol` needs a default.
    def __init__(self, *args: Any, symbol: MarkerSymbol = _CIRCLE, **properties: Any) -> None:
        super().__init__(*args, **properties)
        self.symbol = symbol


class ExcludedPoints(ExcludedArtist, Points):
    """The marks on one layer's excluded points."""

    row_indices: IndexArray
    requires_row_match: BoolArray
    """True where another row has the same coordinates, which then do not identify the point."""
    mark_style = HOLLOW
    can_be_hollow = False
    point_widths: FloatArray | None = None
    """The widths in points of the underlying markers, or None if these replace them."""
    max_linewidth: float

    @property
    def is_overlay(self) -> bool:
        return self.point_widths is not None

    @property
    def mark_name(self) -> str:
        """The name of the marker in a caption, such as "crosses"."""
        return self.mark_style.name


class Residuals(RemovableArtist, LineCollection):
    def __init__(self, segments: Any, *, line: FitLine, **properties: Any) -> None:
        super().__init__(segments, **properties)
        self.line = line


class Label(RemovableArtist, Text):
    colors: tuple[Color, Color] = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
    """Its colour before any adjustment for contrast, and the background colour."""
    line_y: float | None = None
    """The y, in data units, of a horizontal line that it stays beside."""
    automatic_position: tuple[float, float] | None = None
    """The last automatic position, or None if the user has set the position."""
    is_withheld = True
    """Whether the label is unattached, or duplicates that of an earlier fit of the same points."""
    omits_group_name = False
    """Whether to omit the name of the panel's only group, which a title or legend shows."""

    def __init__(
        self,
        row: LabelRow,
        *,
        line: FitLine | None,
        loc: BoxLocation,
        can_wrap: bool,
        **properties: Any,
    ) -> None:
        """`line` is the line that `row` describes, if it describes only one."""
        self.unwrapped_text = row.format_text(line.name if line else "")
        super().__init__(0.03, 0.97, self.unwrapped_text, **properties)
        self.row, self.line, self.loc, self.can_wrap = row, line, loc, can_wrap

    def move_to(self, x: float, y: float) -> None:
        """Move the top edge to `x`, `y` in Axes coordinates, keeping automatic placement."""
        self.automatic_position = x, y
        self.set_position(self.automatic_position)
        self.set_verticalalignment("top")

    def set_source(self, text: str) -> None:
        set_source_text(self, text)

    @property
    def is_in_view(self) -> bool:
        low, high = sorted(self.axes.get_ylim())
        return self.line_y is None or low <= self.line_y <= high

    @property
    def is_automatic(self) -> bool:
        return self.get_position() == self.automatic_position

    def get_tightbbox(self, renderer: RendererBase | None = None) -> Bbox | None:
        """Return a null box if the label is positioned inside the Axes, so it takes no margin."""
        is_inside = self.is_automatic and not isinstance(self.loc, tuple)
        return Bbox.null() if is_inside else super().get_tightbbox(renderer)


class LegendProxy(RemovableArtist, Line2D):
    """An empty line that carries a label for a legend."""


def remove_artist(ax: Axes, artist: Artist) -> None:
    try:
        artist.remove()
    except ValueError:
        # In a deep copy, remove looks in the original figure. Adding the artist again repairs that.
        ax.add_artist(artist).remove()
        artist.remove()
