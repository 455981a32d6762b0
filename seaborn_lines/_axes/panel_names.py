"""The name of each panel of a figure, for captions, legends, tables and messages."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from weakref import WeakKeyDictionary

from matplotlib.axes import Axes

from .._utils.formatting import format_panel_name
from .artist_queries import get_frame_key
from .grids import Grid
from .legends import get_root_figure

MAX_PREFIXED_LENGTH = 3
"""A name this short, such as "a" or "(b)", needs the word "panel" in a sentence."""

# A Figure has no reference to its seaborn grid, yet both must give a panel the same name.
_facet_levels: WeakKeyDictionary[Axes, Hashable] = WeakKeyDictionary()


def register_facet_levels(grid: Grid) -> None:
    """Record the facet level of each Axes of `grid`, for later calls that get only the Figure."""
    if grid.has_panels:
        for ax in grid.get_axes():
            if ax not in _facet_levels:
                _facet_levels[ax] = grid.get_panel_name(ax)


def name_panels(axes: Iterable[Axes]) -> dict[Axes, Hashable]:
    """Return each panel's title, else its facet level, mosaic key or number from 1.

    A name depends on the whole figure and not on `axes`, so that all calls agree. It is unique in
    its figure, except that twin Axes share one.
    """
    axes = list(axes)
    names: dict[Axes, Hashable] = {}
    for ax in axes:
        if ax not in names:
            names |= _name_figure_panels(ax)
    if len({get_root_figure(ax) for ax in axes if ax.figure}) > 1:
        return _name_frames(_group_by_frame(axes))  # every figure has a panel 1
    return {ax: names[ax] for ax in axes}


def format_panel_reference(name: Hashable) -> str:
    """Return the noun phrase for a sentence, such as "panel a" or "species = Adelie"."""
    text = format_panel_name(name)
    return f"panel {text}" if len(text) <= MAX_PREFIXED_LENGTH else text


def format_panel_context(name: Hashable) -> str:
    """Return the prefix of a warning or error, such as "panel 'a'" or "panel 2"."""
    text = format_panel_name(name)
    return f"panel {text!r}" if isinstance(name, str | tuple) else f"panel {text}"


def is_colorbar(ax: Axes) -> bool:
    """Return whether `ax` is a colorbar. A ``cax`` keeps its label, so check ``_colorbar`` too."""
    return ax.get_label() == "<colorbar>" or hasattr(ax, "_colorbar")


def _name_figure_panels(ax: Axes) -> dict[Axes, Hashable]:
    """Return the names of `ax` and of every other panel of its figure."""
    if ax.figure is None:  # removed from its figure
        return _name_frames([[ax]])
    panels = [other for other in get_root_figure(ax).axes if not is_colorbar(other)]
    # Insets come last, so that adding one does not renumber the subplots.
    insets = [inset for panel in panels for inset in panel.child_axes if isinstance(inset, Axes)]
    return _name_frames(_group_by_frame(dict.fromkeys([*panels, *insets, ax])))


def _group_by_frame(axes: Iterable[Axes]) -> list[list[Axes]]:
    """Return `axes` partitioned into lists of twin Axes."""
    frames = defaultdict(list)
    for ax in axes:
        frames[get_frame_key(ax)].append(ax)
    return list(frames.values())


def _name_frames(frames: list[list[Axes]]) -> dict[Axes, Hashable]:
    """Return for each Axes in `frames` the first candidate name that is unique to its frame."""
    candidates = [_list_candidates(frame, number) for number, frame in enumerate(frames, 1)]
    names: dict[int, Hashable] = {}
    used_texts: set[str] = set()
    for column in zip(*candidates, strict=True):
        texts = {
            index: format_panel_name(name)
            for index, name in enumerate(column)
            if name is not None and index not in names
        }
        counts = Counter(texts.values())
        for index, text in texts.items():
            if counts[text] == 1 and text not in used_texts:
                names[index] = column[index]
        used_texts.update(texts.values())
    return {ax: names.get(index, index + 1) for index, frame in enumerate(frames) for ax in frame}


def _list_candidates(frame: list[Axes], number: int) -> list[Hashable]:
    """Return the possible names in order of preference, with None for each that is absent."""
    levels = (_facet_levels.get(ax) for ax in frame)
    level = next((level for level in levels if level is not None), None)
    titles = [
        next(filter(None, (ax.get_title(loc).strip() for ax in frame)), None)
        for loc in ("center", "left", "right")
    ]
    if isinstance(level, tuple) and _is_column_title(frame[0]):
        titles[0] = None
    # subplot_mosaic stores its key as the label. An inset has a label too, but no SubplotSpec.
    keys = (str(ax.get_label()) for ax in frame if ax.get_subplotspec() is not None)
    mosaic_key = next(filter(None, keys), None)
    # The last candidate is for a number that is already another panel's title or level.
    return [*titles, level, mosaic_key, number, f"#{number}"]


def _is_column_title(ax: Axes) -> bool:
    """Return whether the title of `ax` names its entire column.

    With ``margin_titles=True``, only the top row has titles.
    """
    spec = ax.get_subplotspec()
    if spec is None or not spec.is_first_row() or spec.is_last_row():
        return False
    row_count, column_count = spec.get_geometry()[:2]
    lower_panels = ax.figure.axes[column_count : row_count * column_count]
    return not any(panel.get_title() for panel in lower_panels)
