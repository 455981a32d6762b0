"""Assign layers to legends, and set the artist labels that a user's own legend will find."""

from collections import defaultdict
from dataclasses import dataclass, field

from matplotlib.axes import Axes

from ..._inputs.plot_options import BoxLocation, is_outside
from ..labels.group_prefixes import select_unlabelled_groups
from ..layers import Layer
from ..properties import set_default
from ..typesetting import typeset_label
from .rows import build_line_rows

Panel = dict[Axes, list[Layer]]
"""The layers of an Axes and of its twins."""
FIGURE = None
"""The key of the legend that belongs to the figure."""


@dataclass
class LegendContents:
    group_layers: list[Layer] = field(default_factory=list)
    line_layers: list[Layer] = field(default_factory=list)
    axes: list[Axes] = field(default_factory=list)
    """The Axes that the legend applies to."""

    @property
    def loc(self) -> BoxLocation:
        """The location that the latest call requested."""
        locs = [layer.description.legend.loc for layer in self.line_layers]
        return next(filter(None, reversed(locs)), None)


def assign_to_legends(panels: list[Panel]) -> dict[Axes | None, LegendContents]:
    """Return the contents of the figure's legend, and of the legend of each Axes in `panels`."""
    contents: dict[Axes | None, LegendContents] = {FIGURE: LegendContents()}
    shared: dict[Axes, list[Layer]] = defaultdict(list)
    unrequested: list[Layer] = []
    for panel in panels:
        first_twin = None
        for ax, layers in panel.items():
            contents[ax] = LegendContents(axes=list(panel))
            if local := _select_scope(layers, "axes"):
                # Twins share a legend, unless a later one asks for a location of its own.
                first_twin = first_twin or ax
                has_loc = any(layer.description.legend.loc for layer in local)
                target = contents[ax if has_loc else first_twin]
                target.group_layers += local
                target.line_layers += local
        layers = [layer for layers in panel.values() for layer in layers]
        if figure_layers := _select_scope(layers, "figure"):
            shared[next(iter(panel))] = figure_layers
        elif first_twin is None:
            unrequested += layers
    if shared:
        _assign_shared_layers(shared, unrequested, contents)
    return contents


def label_artists(panels: list[Panel]) -> None:
    """Label the lines and bands of `panels` as one legend of them all would."""
    layers = [layer for panel in panels for layers in panel.values() for layer in layers]
    for row in build_line_rows(layers):
        has_one_title = len({line.title for line in row.lines}) == 1
        for line, layer in zip(row.lines, row.layers, strict=True):
            title = row.title if has_one_title else line.title
            line.set_default_label(title if row.is_group_specific else _format_label(title, layer))
    for layer in layers:
        for line in layer.lines:
            if not line.title:
                line.set_default_label("_nolegend_")
        for band in {band.title: band for band in layer.bands if band.has_legend_row}.values():
            set_default(band, "label", typeset_label(_format_label(band.title, layer)))


def _select_scope(layers: list[Layer], scope: str) -> list[Layer]:
    return [layer for layer in layers if layer.description.legend.scope == scope]


def _assign_shared_layers(
    shared: dict[Axes, list[Layer]],
    unrequested: list[Layer],
    contents: dict[Axes | None, LegendContents],
) -> None:
    """Add the `shared` layers of each panel to `contents`, with the `unrequested` ones' lines."""
    layers = [layer for panel_layers in shared.values() for layer in panel_layers]
    locs = [layer.description.legend.loc for layer in layers]
    is_legend_outside = any(map(is_outside, locs))
    # A location such as "upper left" is within the first panel.
    target = contents[next(iter(shared)) if any(locs) and not is_legend_outside else FIGURE]
    target.line_layers += layers + [layer for layer in unrequested if layer.description.fit]
    target.axes = [ax for first in shared for ax in contents[first].axes]
    is_separate = is_legend_outside or layers[0].description.legend.in_grid
    lists_all_groups = _have_consistent_groups(list(shared.values()), is_separate)
    if lists_all_groups:
        target.group_layers += layers
        return
    unlabelled = {ax: select_unlabelled_groups(panel_layers) for ax, panel_layers in shared.items()}
    remaining = [layer for panel_layers in unlabelled.values() for layer in panel_layers]
    if is_legend_outside and _have_unique_colors(remaining, layers + unrequested):
        target.group_layers += remaining
        return
    for ax, panel_layers in unlabelled.items():
        contents[ax].group_layers += panel_layers


def _have_unique_colors(layers: list[Layer], all_layers: list[Layer]) -> bool:
    """Return whether `layers` are levels of one variable, in colours that encode nothing else."""
    groups = [layer.description for layer in layers if layer.is_listed]
    meanings = {(group.color, group.hue_name, group.text) for group in groups}
    colors = {group.color for group in groups}
    colored = (
        layer.description
        for layer in all_layers
        if layer.style.uses_group_color or not layer.points
    )
    return (
        len({group.hue_name for group in groups}) == 1
        and len(meanings) == len(colors) == len({group.text for group in groups})
        and all((d.color, d.hue_name, d.text) in meanings for d in colored if d.color in colors)
    )


def _have_consistent_groups(panels: list[list[Layer]], is_separate: bool) -> bool:
    """Return whether one list of groups is true of all the `panels`.

    If the legend `is_separate` from them all, it is enough that each name has one colour.
    """
    groups_by_panel = {
        frozenset(
            (layer.description.text, layer.description.color) for layer in layers if layer.is_listed
        )
        for layers in panels
    }
    pairs = frozenset().union(*groups_by_panel)
    is_one_to_one = len(pairs) == len(dict(pairs)) == len({color for _, color in pairs})
    return len(groups_by_panel) == 1 or (is_separate and is_one_to_one and all(groups_by_panel))


def _format_label(title: str, layer: Layer) -> str:
    description = layer.description
    is_named_by_grid = layer.is_listed and description.legend.grid_names_groups
    if not (description.fit and (layer.style.is_one_of_several or is_named_by_grid)):
        return title
    label = f"{description.text}: {title}" if description.text else title
    # The underscore keeps a later ax.legend() from listing every line of every group.
    return f"_{label}" if description.legend.scope else label
