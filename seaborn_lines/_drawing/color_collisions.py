"""Rank the groups that have one colour, so that dashes or shades can distinguish them."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from .descriptions import LayerDescription
from .style import GROUP_DASHES


class ColorRank(NamedTuple):
    """A group's index among the groups that have its colour."""

    number: int
    """The zero-based rank."""
    total: int
    markers_differ: bool


def rank_same_color_groups(
    panels: list[list[LayerDescription]],
) -> dict[LayerDescription, ColorRank]:
    """Return a rank for each layer whose colour collides with another group's in some panel.

    `panels` has the layers that are coloured by group. A group has one rank in all the panels.
    """
    first_index: dict[Hashable, int] = {}
    group_keys_by_color: dict[Hashable, dict[LayerDescription, Hashable]] = defaultdict(dict)
    colliding_colors = set()
    for layers in panels:
        for color, members in _group_by_color(layers).items():
            group_keys = _assign_group_keys(members)
            group_keys_by_color[color] |= group_keys
            for key in group_keys.values():
                first_index.setdefault(key, len(first_index))
            if len(set(group_keys.values())) > 1:
                colliding_colors.add(color)

    ranks = {}
    for group_keys in (group_keys_by_color[color] for color in colliding_colors):
        ordered_keys = sorted(set(group_keys.values()), key=first_index.__getitem__)
        if len(ordered_keys) > len(GROUP_DASHES):  # more ranks would be indistinguishable
            continue
        markers = {key: layer.marker_name for layer, key in group_keys.items()}
        markers_differ = len(set(markers.values()) - {""}) == len(ordered_keys)
        for layer, key in group_keys.items():
            ranks[layer] = ColorRank(ordered_keys.index(key), len(ordered_keys), markers_differ)
    return ranks


def _group_by_color(layers: list[LayerDescription]) -> dict[Hashable, list[LayerDescription]]:
    """Return the fitted `layers` by colour and user-set dashes, which already separate groups."""
    layers_by_color: dict[Hashable, list[LayerDescription]] = defaultdict(list)
    for layer in layers:
        if layer.fit and not all(line.has_user_color for line in layer.lines):
            dash_names = frozenset(line.user_dash_name for line in layer.lines) - {None}
            layers_by_color[layer.color, dash_names].append(layer)
    return layers_by_color


def _assign_group_keys(layers: list[LayerDescription]) -> dict[LayerDescription, Hashable]:
    """Return the key that identifies each layer's group across panels: its name, or its marker."""
    group_keys: dict[LayerDescription, Hashable] = {}
    key_by_signature: dict[Hashable, Hashable] = {}
    counts: dict[str, int] = defaultdict(int)
    for layer in layers:
        name = layer.text or layer.marker_name
        counts[name] += 1
        key = name, layer.text or counts[name]
        group_keys[layer] = key_by_signature.setdefault(layer.signature, key)
    return group_keys
