"""The managed legend of several panels. It belongs to the figure, and never covers a point."""

import math
from collections.abc import Hashable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, Transform

from ..._estimators.sample import FloatArray, FloatPair
from ..._utils.exceptions import LinesError, warn
from ..style import guess_page_color
from .columns import Arrangement
from .managed_legend import ManagedLegend
from .margins import get_figure_box, get_layout_renderer, reserve_margin, run_layout_engine
from .sharing import LegendContents

FALLBACK_LOC = "outside lower center"
"""The legend's `loc` if no panel or empty grid cell has space."""
_NOT_DRAWN = "not drawn"
_FLOATING = "_seaborn_lines_floating"


class FigureLegend(ManagedLegend):
    def __init__(self, figure: Any) -> None:
        super().__init__()
        self.figure = figure
        self._outside_state: Hashable = None
        """What its margin was computed from, while it is outside the panels."""

    @property
    def is_attached(self) -> bool:
        return self.artist in self.figure.legends

    def needs_position(self, renderer: RendererBase) -> bool:
        """Return whether the legend must look for free space in this draw.

        One that is outside stays there, until the figure's layout or the legend's text changes.
        """
        if not (self.artist and self.is_attached):
            return False
        if self._outside_state is None:
            is_automatic = self.is_automatic(renderer)
            vars(self.artist)[_FLOATING] = is_automatic
            return is_automatic
        if self._outside_state == self._get_layout_state():
            return False
        if not self._is_at_outside_loc(renderer):  # the user has moved it
            self._outside_state, vars(self.artist)[_FLOATING] = None, False
            return False
        if self.loc:
            self.move_outside(renderer)
            return False
        self._leave_margin()
        self._use_automatic_position()
        run_layout_engine(self.figure)
        return self.artist.get_visible()

    def move_to(self, box: Bbox) -> None:
        self._move_corner_to(box.p0)

    def move_outside(self, renderer: RendererBase) -> None:
        """Move into a margin of the figure, while it is being drawn."""
        previous_box = self._measure_box(renderer)
        try:
            self._enter_margin(renderer)
        except LinesError as error:  # the figure has been made smaller since the call
            warn(str(error))
        has_changed = not np.allclose(previous_box, self._measure_box(renderer))
        if has_changed or not isinstance(self.figure.get_layout_engine(), ConstrainedLayoutEngine):
            run_layout_engine(self.figure)
        self._outside_state = self._get_layout_state()

    @property
    def _anchor_transform(self) -> Transform:
        return self.figure.transFigure

    @property
    def _outside_loc(self) -> str:
        return str(self.loc or FALLBACK_LOC)

    def _measure_box(self, renderer: RendererBase | None) -> Bbox:
        assert self.artist
        return self.artist.get_window_extent(renderer or get_layout_renderer(self.figure))

    def _has_user_position(self) -> bool:
        return self._outside_state is None and super()._has_user_position()

    def _can_rename(self) -> bool:
        return self._outside_state is None

    def _build(
        self, contents: LegendContents, previous: Legend | None, corner: FloatPair | None
    ) -> None:
        face = self.figure.get_facecolor()
        color = to_rgb(face) if to_rgba(face)[3] else guess_page_color()
        has_groups = any(row.names_group for row in self.rows)
        keywords = {
            "loc": corner or self.loc or "lower left",
            # Within a panel, the groups' markers would look like data without a frame.
            "frameon": has_groups and not self.loc and mpl.rcParams["legend.frameon"],
            "framealpha": 1,
        }
        self._create_artist(self.figure.legend, keywords, color, previous)
        if self.loc:
            self._enter_margin(None)
            self._outside_state = _NOT_DRAWN
        elif not corner:
            self._fit_columns(None)  # so that a figure that is too small fails at the call
            self._use_automatic_position()

    def _detach(self) -> None:
        if self.is_attached:
            self.figure.legends.remove(self.artist)
        self._outside_state = None

    def _use_automatic_position(self) -> None:
        self._set_anchor((0.5, 0.5))
        vars(self.artist)[_FLOATING] = True

    def _enter_margin(self, renderer: RendererBase | None) -> None:
        assert self.artist
        self._leave_margin()
        self._release_anchor()
        vars(self.artist)[_FLOATING] = True
        self.artist.set_bbox_to_anchor(None)
        self.artist.set_loc(self._outside_loc)  # type: ignore[arg-type]
        self._fit_columns(renderer)
        # At call time, preserve the existing margin for labels that may be added later.
        is_minimal = self._has_user_margin or not self.loc
        self._release_margin = reserve_margin(
            self.figure, self.artist, self._outside_loc, renderer, is_minimal
        )
        if self._release_margin is None:
            raise self._make_size_error()

    def _leave_margin(self) -> None:
        self._undo_margin()
        self._outside_state = None

    def _fit_columns(self, renderer: RendererBase | None) -> None:
        """Arrange the rows in as many columns as fit the margin. A single column may wrap."""
        is_horizontal = self._outside_loc.split()[1] in ("upper", "lower")
        figure_size = get_figure_box(self.figure).size
        width, height = np.multiply(figure_size, (0.98, 0.5) if is_horizontal else (0.3, 1))
        count = len(self.rows)
        row_counts = range(1, count + 1) if is_horizontal else [count]
        column_counts = dict.fromkeys(math.ceil(count / row_count) for row_count in row_counts)
        arrangements = [Arrangement(n, False) for n in column_counts] + [Arrangement(1, True)]
        sizes = (self.measure(arrangement, renderer) for arrangement in arrangements)
        size: FloatArray
        for size in sizes:
            if size[0] <= width:
                break
        if size[0] > max(width, figure_size[0] / 2) or size[1] > height:
            raise self._make_size_error()

    def _make_size_error(self) -> LinesError:
        width, height = self.figure.get_size_inches()
        alternative = (
            "choose another side, or pass legend=True" if self.loc else "or pass legend=False"
        )
        return LinesError(
            f"legend={self.loc or True!r} would leave too little of the {width:.3g} by "
            f"{height:.3g} inch figure for the plot. Enlarge the figure, {alternative}."
        )

    def _is_at_outside_loc(self, renderer: RendererBase) -> bool:
        assert self.artist
        box, bounds = self._measure_box(renderer), self.figure.bbox
        padding = self.artist.borderaxespad * self.artist.prop.get_size() * self.figure.dpi / 72
        distances = np.abs(np.abs(box.extents - bounds.extents) - padding)
        words = self._outside_loc.split()
        sides = [i for i, side in enumerate(("left", "lower", "right", "upper")) if side in words]
        return bool((distances[sides] < 0.5).all())

    def _get_layout_state(self) -> Hashable:
        """Return what the legend's arrangement and its margin depend on."""
        assert self.artist
        figure, texts = self.figure, self.artist.get_texts()
        inches = tuple((get_figure_box(figure).size / figure.dpi).round(3).tolist())
        contents = tuple((text.get_text(), text.get_fontsize()) for text in texts)
        margins = tuple(value for value in vars(figure.subplotpars).values() if np.isscalar(value))
        return inches, contents, margins, len(figure.legends), self.artist.get_visible()


def is_floating(legend: Legend) -> bool:
    """Return whether `legend` is a managed legend whose own placement avoids the labels."""
    return vars(legend).get(_FLOATING, False)
