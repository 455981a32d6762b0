"""Select a mark for excluded points that no other point in the figure resembles."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D

from .._axes.artist_queries import ExcludedArtist
from .._axes.markers import encode_outline, get_marker_appearance, has_marker
from .._inputs.markers import MarkerSymbol


class MarkStyle(NamedTuple):
    name: str
    """The plural noun that a caption uses."""
    marker: str | None
    """None keeps the marker of the fitted points."""
    overlay_scale: float
    """The width of the mark divided by that of a point that it is drawn over."""
    similar_markers: tuple[Hashable, ...] = ()
    """Markers that `name` also describes, whether filled or not."""
    similar_open_markers: tuple[Hashable, ...] = ()
    """Markers that `name` also describes if they have no fill."""


HOLLOW = MarkStyle("hollow points", None, 1.0)
# In order of preference. The tuples are seaborn's `style` markers.
MARK_STYLES = (
    MarkStyle("crosses", "x", 1.35, ("x", "X")),
    MarkStyle("plus signs", "+", 1.8, ("+", "P")),
    MarkStyle("circled points", "o", 1.9, (), ("o", ".")),
    MarkStyle("boxed points", "s", 1.7, (), ("s", (4, 0, 45))),
    MarkStyle("Y-shaped marks", "1", 2.2),
)
# Without a point inside it, a circle or a box is only an open marker.
_STANDALONE_NAMES = {"o": "open circles", "s": "open squares"}


def select_mark_style(
    symbols: list[MarkerSymbol], is_overlay: bool, can_be_hollow: bool
) -> MarkStyle:
    """Return the first style that describes none of the figure's `symbols`."""
    if can_be_hollow and not any(symbol.is_open for symbol in symbols):
        return HOLLOW
    style = next(
        style for style in MARK_STYLES if not any(_is_similar(style, symbol) for symbol in symbols)
    )
    if is_overlay:
        return style
    return style._replace(name=_STANDALONE_NAMES.get(style.marker or "", style.name))


def list_symbols(axes: Iterable[Axes]) -> list[MarkerSymbol]:
    """Return the markers of the visible points on `axes`, other than exclusion marks."""
    return [
        symbol
        for ax in axes
        for artist in (*ax.collections, *ax.lines)
        if artist.get_visible() and not isinstance(artist, ExcludedArtist)
        if isinstance(artist, PathCollection) or (isinstance(artist, Line2D) and has_marker(artist))
        for symbol in _generate_symbols(artist)
    ]


def _generate_symbols(artist: PathCollection | Line2D) -> Iterator[MarkerSymbol]:
    appearance, color_codes = get_marker_appearance(artist)
    outlines = {appearance.outline}
    if isinstance(artist, PathCollection):
        outlines = set(
            map(encode_outline, {id(path): path for path in artist.get_paths()}.values())
        )
    for outline in outlines:
        # The largest code is that of a white-filled point, if there is one.
        if symbol := appearance._replace(outline=outline, color=int(color_codes.max())).symbol:
            yield symbol


def _is_similar(style: MarkStyle, symbol: MarkerSymbol) -> bool:
    open_markers = style.similar_open_markers if symbol.is_open else ()
    return symbol.marker in (*style.similar_markers, *open_markers)
