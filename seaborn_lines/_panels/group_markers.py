"""Assign a marker to each hue level, consistently across panels."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import chain

from .._inputs.columns import to_series
from .._inputs.hue import list_observed_levels
from .._inputs.markers import MarkerList, map_levels_to_markers
from .panel import Panel, PlotCall


def assign_group_markers(call: PlotCall, panels: list[Panel], markers: MarkerList) -> list[Panel]:
    """Return `panels` with one of `markers` set on each group, according to its name."""
    names_by_panel = [_list_group_names(panel) for panel in panels]
    levels = [*map(str, _list_hue_levels(call, panels[0])), *chain.from_iterable(names_by_panel)]
    marker_by_level = map_levels_to_markers(markers, list(dict.fromkeys(levels)))
    updated_panels = []
    for panel, names in zip(panels, names_by_panel, strict=True):
        groups = [
            group._replace(marker=marker_by_level[name])
            for group, name in zip(panel.groups, names, strict=True)
        ]
        updated_panels.append(replace(panel, groups=groups))
    return updated_panels


def _list_group_names(panel: Panel) -> list[str]:
    """Return the name of each group of `panel` as a string, numbering unnamed groups from 1."""
    return [
        f"group {number}" if group.name is None else str(group.name)
        for number, group in enumerate(panel.groups, 1)
    ]


def _list_hue_levels(call: PlotCall, panel: Panel) -> list[Hashable]:
    """Return the hue levels of the full table, because the facet `panel` may lack some."""
    if panel.table and "hue" in panel.table.columns:
        name = panel.table.get_column_name("hue")
        column = call.grid.get_full_column(name, to_series(panel.table.columns["hue"], name))
        return list_observed_levels(column, call.fit.hue_order)
    return call.grid.list_mapped_hue_levels()
