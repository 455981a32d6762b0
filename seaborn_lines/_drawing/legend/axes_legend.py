"""The managed legend of one Axes."""

from functools import partial
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, Transform

from ..._axes.legends import get_axes_legends, get_root_figure
from ..._estimators.sample import FloatPair
from ..artists import remove_artist
from ..properties import set_default
from ..style import BACKGROUND_ALPHA, get_background_color, has_transparency
from ..typesetting import typeset
from .managed_legend import ManagedLegend
from .margins import get_layout_renderer, reserve_margin_beside
from .rows import FaintRow, LineRow
from .sharing import LegendContents

MAX_GROUPS_INSIDE = 8
"""The maximum group count of a legend inside its Axes. Larger legends go outside."""


class AxesLegend(ManagedLegend):
    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self._has_frame = False
        self._is_beside = False
        self._proxies: list[Artist] = []

    @property
    def is_attached(self) -> bool:
        legend = self.artist
        return legend is not None and (legend is self.ax.get_legend() or legend in self.ax.artists)

    @property
    def is_inside_axes(self) -> bool:
        """Whether the legend is inside the Axes, at a named or an automatic location."""
        return self.is_visible and (isinstance(self.loc, str) or self._anchor is not None)

    def list_arrangements(self) -> list[Any]:
        return [self._arrangement] if self.loc else super().list_arrangements()

    def move_to(self, box: Bbox, background_alpha: float) -> None:
        """Move to `box`, where the text needs a background of opacity `background_alpha`."""
        assert self.artist
        self._move_corner_to(box.p0)
        frame = self.artist.get_frame()
        if self._has_frame:  # without transparency, its face would hide whatever it covers
            set_default(frame, "fill", has_transparency(self.ax) or bool(background_alpha))
        else:
            set_default(self.artist, "frame_on", bool(background_alpha))
        set_default(frame, "alpha", background_alpha or BACKGROUND_ALPHA)

    @property
    def _anchor_transform(self) -> Transform:
        return self.ax.transAxes

    def _measure_box(self, renderer: RendererBase | None) -> Bbox:
        assert self.artist
        return self.artist.get_window_extent(
            renderer or get_layout_renderer(get_root_figure(self.ax))
        )

    def _has_user_position(self) -> bool:
        return not self._is_beside and super()._has_user_position()

    def _can_rename(self) -> bool:
        return not (self._proxies or self._is_beside)

    def _count_default_columns(self) -> int:
        font_size = FontProperties(size=mpl.rcParams["legend.fontsize"]).get_size()
        height = self.ax.bbox.height * 72 / self.ax.figure.dpi
        return -(-len(self.rows) // max(int(height / (1.45 * font_size)), 8))

    def _build(
        self, contents: LegendContents, previous: Legend | None, corner: FloatPair | None
    ) -> None:
        ax, loc = self.ax, corner or self.loc
        group_count = len({row.layers[0] for row in self.rows if row.names_group})
        if user_legends := get_axes_legends(ax):
            self._has_frame = any(legend.get_frame_on() for legend in user_legends)
        else:  # without a frame, the groups' markers would look like data
            self._has_frame = bool(group_count and mpl.rcParams["legend.frameon"])
        self._is_beside = not loc and group_count > MAX_GROUPS_INSIDE

        keywords: dict[str, Any] = {"loc": loc or "lower left", "frameon": self._has_frame}
        face = get_background_color(ax)
        if not self._has_frame:  # the frame is then only a background, for when it covers points
            keywords.update(edgecolor="none", framealpha=BACKGROUND_ALPHA)
        elif (style_face := mpl.rcParams["legend.facecolor"]) != "inherit":
            keywords["facecolor"] = style_face
            face = to_rgb(style_face) if to_rgba(style_face)[3] else face
        if self._is_beside:
            keywords.update(loc="upper left", bbox_to_anchor=(1, 1))

        layers = contents.group_layers + contents.line_layers
        # A grid deletes the Axes' own legend.
        if ax.get_legend() or any(layer.description.legend.in_grid for layer in layers):
            handles = self._create_artist(partial(Legend, ax), keywords, face, previous)
            assert self.artist
            ax.add_artist(self.artist).set_clip_on(False)
        else:
            handles = self._create_artist(ax.legend, keywords, face, previous)
        self._add_proxies(handles)
        if self._is_beside:
            self._release_margin = reserve_margin_beside(ax, self._measure_box(None))
        elif not loc:
            self._set_anchor((0.5, 0.05))

    def _detach(self) -> None:
        if self.artist and self.is_attached:
            remove_artist(self.ax, self.artist)
        for proxy in self._proxies:
            if proxy.axes:
                remove_artist(self.ax, proxy)
        self._proxies = []

    def _add_proxies(self, handles: list[Artist]) -> None:
        """Add a proxy artist for each row, for a later ``ax.legend()`` call to collect."""
        is_replaceable = self.artist is self.ax.get_legend()
        for handle, row in zip(handles, self.rows, strict=True):
            label = str(row.lines[0].get_label()) if isinstance(row, LineRow) else ""
            if isinstance(row, FaintRow) or (is_replaceable and label.startswith("_")):
                handle.set_label(typeset(row.title))
                self._proxies.append(self.ax.add_artist(handle))
