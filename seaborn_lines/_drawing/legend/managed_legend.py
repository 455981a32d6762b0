"""A standard matplotlib legend that the package builds, updates and positions.

It lists the rows that the user's legends lack, and preserves the user's changes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, Transform

from ..._axes.legends import PACKAGE_LEGEND_LABEL, get_axes_legends, get_figure_legends
from ..._estimators.sample import FloatArray, FloatPair
from ..._inputs.palette import Color
from ..._inputs.plot_options import BoxLocation
from ..markup import quote_name
from ..properties import record_default
from ..style import choose_text_color
from ..typesetting import has_user_text, list_spellings, set_source_text
from ..wrapping import wrap_legend_text, wrap_name
from .columns import Arrangement, estimate_legend_size, pack_columns
from .rows import FaintRow, GroupRow, LegendRow, LineRow, build_rows
from .sharing import LegendContents


class ManagedLegend(ABC):
    """Base class of the legend of one Axes and the legend of a figure."""

    def __init__(self) -> None:
        self.artist: Legend | None = None
        self.rows: list[LegendRow] = []
        self.loc: BoxLocation = None
        """The location that the user requested."""
        self._explained_axes: list[Axes] = []
        self._anchor: FloatPair | None = None
        """The last automatic position of the lower left corner."""
        self._arrangement = Arrangement(1, False)
        self._packed_as: object = None
        self._is_redundant = False
        self._groups_named_elsewhere: set[str] = set()
        self._user_texts: dict[str, str] = {}
        """The text that the user has given to a row, by the row's name."""
        self._release_margin: Callable[[], bool] | None = None
        self._has_user_margin = False
        """Whether the user has changed the margin since it was reserved."""

    @property
    @abstractmethod
    def is_attached(self) -> bool: ...

    @property
    @abstractmethod
    def _anchor_transform(self) -> Transform: ...

    @abstractmethod
    def _build(
        self, contents: LegendContents, previous: Legend | None, corner: FloatPair | None
    ) -> None:
        """Create `artist`. `corner` is where the user has moved the `previous` one."""

    @abstractmethod
    def _detach(self) -> None: ...

    @property
    def is_visible(self) -> bool:
        return self.is_attached and not self._is_redundant

    @property
    def was_removed(self) -> bool:
        return self.artist is not None and not self.is_attached

    def update(self, contents: LegendContents) -> None:
        """Rebuild the legend if its rows or its location have changed."""
        self._record_user_texts()
        self._explained_axes = contents.axes
        rows = self._select_rows(contents)
        if contents.loc == self.loc and self._can_reuse(rows):
            self.rows = rows
            if self.is_attached:
                self.arrange(self._arrangement)
            return
        previous = self.artist if self.is_attached else None
        has_user_position = (
            previous and previous.get_visible() and not contents.loc and self._has_user_position()
        )
        corner = self._get_corner(None) if has_user_position else None
        self.remove()
        self.rows, self.loc = rows, contents.loc
        if rows:
            self._build(contents, previous, corner)

    def remove(self) -> None:
        self._detach()
        self._undo_margin()
        self.artist = self._anchor = None
        self.rows, self._is_redundant = [], False

    def update_for_draw(self) -> None:
        """Hide the legend if a later one lists the same rows, and refresh its text."""
        if not (self.artist and self.is_attached):
            return
        user_texts = self._collect_user_legend_texts()
        for row in (row for row in self.rows if row.is_group_specific):
            user_texts -= list_spellings(row.layers[0].description.text)
        main_rows = [row for row in self.rows if not isinstance(row, FaintRow)] or self.rows
        is_redundant = bool(user_texts) and all(
            user_texts & (list_spellings(row.title) | list_spellings(row.name)) for row in main_rows
        )
        if is_redundant != self._is_redundant:
            self.artist.set_visible(not is_redundant)
            self._is_redundant = is_redundant
        self.arrange(self._arrangement)

    def is_automatic(self, renderer: RendererBase | None) -> bool:
        """Return whether the legend is visible, and still at its last automatic position."""
        legend, transform = self.artist, self._anchor_transform
        if not (legend and self._anchor and self.is_attached and legend.get_visible()):
            return False
        anchor = transform.transform(self._anchor)
        has_auto_anchor = np.allclose(legend.get_bbox_to_anchor().get_points(), anchor, 0, 1e-3)
        if has_auto_anchor and np.allclose(self._measure_box(renderer).p0, anchor, 0, 1e-3):
            return True
        if has_auto_anchor:  # the user has called set_loc, which expects the default anchor
            legend.set_bbox_to_anchor(None)
        self._release_anchor()
        return False

    def list_arrangements(self) -> list[Arrangement]:
        """Return the ways to lay the rows out within a panel, the most legible first."""
        can_wrap = self._format_texts(True) != self._format_texts(False) or (
            self._format_title(True) != self._format_title(False)
        )
        wrappings = (False, True) if can_wrap else (False,)
        row_count, default_count = len(self.rows), self._count_default_columns()
        column_counts = [default_count, default_count + 1] if row_count > 2 else [default_count]
        if row_count <= 6 and all(row.names_group for row in self.rows):
            column_counts.append(row_count)
        return [Arrangement(n, flag) for n in dict.fromkeys(column_counts) for flag in wrappings]

    def arrange(self, arrangement: Arrangement) -> None:
        assert self.artist
        self._arrangement = arrangement
        artists = self.artist.get_texts()
        for artist, text in zip(artists, self._format_texts(arrangement.is_wrapped), strict=True):
            set_source_text(artist, text)
        title = self.artist.get_title()
        set_source_text(title, self._format_title(arrangement.is_wrapped))
        packing = arrangement.column_count, [a.get_text().count("\n") for a in artists]
        if packing != self._packed_as:
            pack_columns(self.artist, arrangement.column_count)
            self._packed_as = packing

    def measure(self, arrangement: Arrangement, renderer: RendererBase | None) -> FloatArray:
        """Apply `arrangement`, and return the legend's size in pixels."""
        self.arrange(arrangement)
        return np.array(self._measure_box(renderer).size)

    def estimate_size(self, arrangement: Arrangement) -> FloatArray:
        assert self.artist
        texts = self._format_texts(arrangement.is_wrapped)
        title = self._format_title(arrangement.is_wrapped)
        return estimate_legend_size(self.artist, title, texts, arrangement.column_count)

    def _set_anchor(self, anchor: FloatPair) -> None:
        """Set the lower left corner to `anchor`. Exporters need a named loc with an anchor."""
        assert self.artist
        if self._anchor is None:
            self.artist.borderaxespad = 0
            self.artist.set_loc("lower left")
            self.artist.set_in_layout(False)  # it goes where there is space already
        if anchor != self._anchor:
            self._anchor = anchor
            self.artist.set_bbox_to_anchor(anchor, self._anchor_transform)

    def _move_corner_to(self, pixels: FloatArray) -> None:
        x, y = self._anchor_transform.inverted().transform(pixels).tolist()
        self._set_anchor((x, y))

    def _release_anchor(self) -> None:
        assert self.artist
        self._anchor = None
        self.artist.borderaxespad = mpl.rcParams["legend.borderaxespad"]
        self.artist.set_in_layout(True)

    def _undo_margin(self) -> None:
        if self._release_margin and not self._release_margin():
            self._has_user_margin = True
        self._release_margin = None

    def _count_default_columns(self) -> int:
        return 1

    def _has_user_position(self) -> bool:
        return not (self.loc or self._release_margin or self.is_automatic(None))

    @abstractmethod
    def _measure_box(self, renderer: RendererBase | None) -> Bbox: ...

    def _get_corner(self, renderer: RendererBase | None) -> FloatPair:
        x, y = self._anchor_transform.inverted().transform(self._measure_box(renderer).p0).tolist()
        return x, y

    def _can_reuse(self, rows: list[LegendRow]) -> bool:
        """Return whether the existing artist can show `rows`, with at most a line renamed."""
        if [row.appearance for row in rows] != [row.appearance for row in self.rows]:
            return False
        if [row.title for row in rows] == [row.title for row in self.rows]:
            return True
        has_same_rows = [row.identity for row in rows] == [row.identity for row in self.rows]
        return has_same_rows and self.is_attached and self._can_rename()

    def _can_rename(self) -> bool:
        return True

    def _select_rows(self, contents: LegendContents) -> list[LegendRow]:
        """Return the rows for `contents` that the user's legends lack."""
        user_texts = self._collect_user_legend_texts()
        # A group once named in a user's legend stays unlisted, even if it is renamed there.
        for text in {layer.description.text for layer in contents.group_layers}:
            self._groups_named_elsewhere |= user_texts & list_spellings(text)
        user_texts |= self._groups_named_elsewhere
        rows = build_rows(contents.group_layers, contents.line_layers)
        return [
            row
            for row in rows
            if row.is_group_specific or not user_texts & list_spellings(row.title)
        ]

    def _record_user_texts(self) -> None:
        artists = self.artist.get_texts() if self.artist else ()
        for artist, row in zip(artists, self.rows, strict=False):
            if has_user_text(artist):
                self._user_texts[row.name] = artist.get_text()

    def _collect_user_legend_texts(self) -> set[str]:
        axes = [ax for ax in self._explained_axes if ax.figure]
        legends = [legend for ax in axes for legend in get_axes_legends(ax)]
        legends += get_figure_legends(axes[0]) if axes else []
        return {text.get_text() for legend in legends for text in legend.get_texts()}

    def _format_texts(self, is_wrapped: bool) -> list[str]:
        texts = []
        for row in self.rows:
            text = row.format_text()
            if is_wrapped and isinstance(row, LineRow):
                text = wrap_legend_text(text)
            texts.append(self._user_texts.get(row.name, text))
        return texts

    def _format_title(self, is_wrapped: bool) -> str:
        """Return the name of the hue variable, if all the listed groups are levels of one."""
        names = {row.layers[0].description.hue_name for row in self.rows if row.names_group}
        title = quote_name(names.pop() or "") if len(names) == 1 else ""
        return wrap_name(title) if is_wrapped else title

    def _create_artist(
        self,
        factory: Callable[..., Legend],
        keywords: dict[str, Any],
        background: Color,
        previous: Legend | None,
    ) -> list[Artist]:
        """Set `artist`, with the font and the user's title of `previous`. Return the handles."""
        text_color = choose_text_color(background)
        keywords = {
            "numpoints": 1, "handlelength": 2.0, "handletextpad": 0.5, "labelspacing": 0.3,
            "columnspacing": 1.2, "alignment": "left", "facecolor": background,
            "borderpad": 0.4 if keywords["frameon"] else 0.15,
        } | keywords  # fmt: skip
        if mpl.rcParams["legend.labelcolor"] in (None, "None"):
            keywords["labelcolor"] = text_color
        if any(row.is_group_specific and row.layers[0].style.rank for row in self.rows):
            keywords["handlelength"] = 3.2  # dashes must show on both sides of a marker
        elif all(isinstance(row, GroupRow) and row.is_marker for row in self.rows):
            keywords.update(handlelength=0.7, columnspacing=0.9)
        keywords["title"] = self._format_title(False)
        if previous:
            keywords["prop"] = previous.get_texts()[0].get_fontproperties()
            if previous.get_title().get_text():
                keywords["title_fontproperties"] = previous.get_title().get_fontproperties()

        handles = [row.make_handle(row.color or text_color, background) for row in self.rows]
        # Placeholders, because a legend drops a label that starts with an underscore.
        self.artist = legend = factory(handles, ["entry"] * len(handles), **keywords)
        self._packed_as = 1, [0] * len(handles)
        self.arrange(Arrangement(self._count_default_columns(), False))
        title = legend.get_title()
        title.set_color(text_color)
        if previous and has_user_text(previous.get_title()):
            legend.set_title(previous.get_title().get_text())
        record_default(legend, "frame_on")
        legend.set_label(PACKAGE_LEGEND_LABEL)
        legend.set_clip_on(False)
        lines = (line for row in self.rows for layer in row.layers for line in layer.lines)
        legend.set_zorder(max([5, *(line.zorder + 1 for line in lines)]))
        return handles
