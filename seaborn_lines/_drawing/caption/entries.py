"""The visible lines and line-less fits of a figure, each with the names that a caption uses."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..._results.fit import Fit
from ..._results.line import Line
from ..._utils.formatting import format_panel_name
from ..artists import FitLine
from ..descriptions import LayerDescription, LineDescription
from ..group_names import name_unnamed_groups
from ..layers import Layer, PanelLayers

Key = TypeVar("Key", bound=Hashable)


class Address(NamedTuple):
    """The names that identify a line. An empty name is unknown, or acts as a wildcard."""

    panel: str = ""
    group: str = ""
    line: str = ""


class Entry(NamedTuple):
    """One visible line, one fit that has no line, or one difference plot."""

    address: Address
    ax: Axes
    layer: Layer
    optional_artist: FitLine | None

    @property
    def description(self) -> LayerDescription:
        return self.layer.description

    @property
    def fit(self) -> Fit:
        assert self.description.fit
        return self.description.fit

    @property
    def artist(self) -> FitLine:
        assert self.optional_artist
        return self.optional_artist

    @property
    def line_description(self) -> LineDescription:
        return self.artist.description

    @property
    def line(self) -> Line:
        assert self.line_description.method
        return self.fit[self.line_description.method]


class Contents:
    """The input from which one caption is generated."""

    def __init__(self, drawn: list[PanelLayers]) -> None:
        panels: dict[str, dict[Layer, Axes]] = defaultdict(dict)  # twin Axes share a name
        for ax, panel_name, layers in drawn:
            for layer in layers:
                panels[format_panel_name(panel_name)][layer] = ax
        self.has_several_panels = len(panels) > 1
        self.layers_by_panel = {
            name if self.has_several_panels else "": list(layers) for name, layers in panels.items()
        }
        self.layers = [layer for layers in panels.values() for layer in layers]
        generated_names = name_unnamed_groups(list(self.layers_by_panel.values()))
        self.entries = [
            entry
            for name, axes_by_layer in zip(self.layers_by_panel, panels.values(), strict=True)
            for entry in _build_entries(name, axes_by_layer, generated_names)
        ]
        self.fits = [entry for entry in self.entries if entry.description.fit]
        self.lines = [entry for entry in self.fits if entry.optional_artist]
        self.difference_plots = [entry for entry in self.entries if entry.description.agreement]

    def select_panels(self, entries: Iterable[Entry]) -> list[Entry]:
        """Return every entry of the panels that hold one of `entries`."""
        panels = {entry.address.panel for entry in entries}
        return [entry for entry in self.entries if entry.address.panel in panels]


def group_by(
    entries: Iterable[Entry], get_key: Callable[[Entry], Key | None]
) -> dict[Key, list[Entry]]:
    """Group `entries` by key, in order, and omit those whose key is None."""
    groups = defaultdict(list)
    for entry in entries:
        if (key := get_key(entry)) is not None:
            groups[key].append(entry)
    return dict(groups)


def is_visible(artist: Artist | None) -> bool:
    return artist is not None and artist.axes is not None and artist.get_visible()


def _build_entries(
    panel: str, axes_by_layer: dict[Layer, Axes], generated_names: dict[Layer, str]
) -> list[Entry]:
    variants_by_name = defaultdict(set)
    for line in (line for layer in axes_by_layer for line in layer.attached_lines):
        variants_by_name[line.name].add(line.description.variant)
    entries = []
    for layer, ax in axes_by_layer.items():
        description = layer.description
        group = generated_names.get(layer) or _format_group_name(description.name)
        if description.agreement or (description.fit and not layer.lines):
            entries.append(Entry(Address(panel, group), ax, layer, None))
        for line in layer.visible_lines if description.fit else ():
            is_ambiguous = len(variants_by_name[line.name]) > 1
            name = f"{line.dash_name} {line.name}" if is_ambiguous else line.name
            entries.append(Entry(Address(panel, group, name), ax, layer, line))
    return entries


def _format_group_name(name: Hashable) -> str:
    """Return `name` as text, with a prefix if it is numeric: "30 for 4" would be ambiguous."""
    if name is None:
        return ""
    return f"group {name}" if str(name)[:1].isdigit() else str(name)
