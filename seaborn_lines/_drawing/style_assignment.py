"""A pure function from the descriptions that share a legend to their styles.

Dashes encode the method, and colour encodes the group.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .._inputs.palette import Color
from .color_collisions import ColorRank, rank_same_color_groups
from .descriptions import LayerDescription, LineDescription, LineVariant, has_several_groups
from .style import (
    ALL_STYLES,
    EXTRA_STYLES,
    METHOD_STYLES,
    LineStyle,
    blend_colors,
    get_method_style,
    make_solid,
)


class StyleKey(NamedTuple):
    """Lines with equal keys share a dash pattern and a legend row."""

    method: str
    settings: frozenset[str]
    """The members of `LineVariant.settings` that distinguish two lines within some panel."""


class LayerStyle(NamedTuple):
    """How one layer is drawn, given all the layers that share its legend."""

    line_color: Color
    """The colour of its lines, if they are coloured by group."""
    uses_group_color: bool = False
    is_one_of_several: bool = False
    """Whether the panel also has fits of other groups."""
    has_several_methods: bool = False
    """Whether the panel has lines of more than one `StyleKey`."""
    rank: ColorRank | None = None
    """Set if other groups have its colour."""
    is_shaded: bool = False
    """Whether `rank` is encoded as a shade, because dashes encode another variable."""
    lines: tuple[tuple[StyleKey, LineStyle] | None, ...] = ()
    """The style key and style of each line, or None for a line that was not fitted."""


def assign_styles(panels: list[list[LayerDescription]]) -> dict[LayerDescription, LayerStyle]:
    """Return the style of each layer in `panels`, which share a legend.

    Twin Axes are one panel.
    """
    keys = _assign_style_keys(panels)
    lines = [line for layers in panels for layer in layers for line in layer.lines]
    line_styles = _avoid_user_dashes(_assign_line_styles(keys.values()), keys, lines)
    dashes_encode_methods = len(line_styles) > 1
    if not dashes_encode_methods:
        line_styles = {key: make_solid(style) for key, style in line_styles.items()}
    by_variant = {variant: (key, line_styles[key]) for variant, key in keys.items()}

    is_grouped = [has_several_groups(layers) for layers in panels]
    ranks = rank_same_color_groups(
        [
            [layer for layer in layers if has_groups or layer.always_uses_color]
            for layers, has_groups in zip(panels, is_grouped, strict=True)
        ]
    )
    styles = {}
    for layers, has_groups in zip(panels, is_grouped, strict=True):
        panel_keys = {keys[variant] for variant in _list_variants(layers)}
        for layer in layers:
            rank = ranks.get(layer)
            is_shaded = rank is not None and (
                dashes_encode_methods
                or any(line.user_dash_name is not None for line in layer.lines)
            )
            styles[layer] = LayerStyle(
                line_color=_compute_shade(layer, rank) if rank and is_shaded else layer.color,
                uses_group_color=has_groups or layer.always_uses_color,
                is_one_of_several=has_groups,
                has_several_methods=len(panel_keys) > 1,
                rank=rank,
                is_shaded=is_shaded,
                lines=tuple(
                    by_variant[line.variant] if line.variant else None for line in layer.lines
                ),
            )
    return styles


def _list_variants(layers: list[LayerDescription]) -> list[LineVariant]:
    variants = (line.variant for layer in layers for line in layer.lines if line.variant)
    return list(dict.fromkeys(variants))


def _assign_style_keys(panels: list[list[LayerDescription]]) -> dict[LineVariant, StyleKey]:
    """Return a key for each variant. A setting counts only if it differs within some panel."""
    variants_by_panel = [_list_variants(layers) for layers in panels]
    distinguishing: dict[str, frozenset[str]] = defaultdict(frozenset)
    for variants in variants_by_panel:
        first_settings: dict[str, frozenset[str]] = {}
        for variant in variants:
            reference = first_settings.setdefault(variant.method, variant.settings)
            distinguishing[variant.method] |= variant.settings ^ reference
    return {
        variant: StyleKey(variant.method, variant.settings & distinguishing[variant.method])
        for variants in variants_by_panel
        for variant in variants
    }


def _assign_line_styles(keys: Iterable[StyleKey]) -> dict[StyleKey, LineStyle]:
    """Return a distinct style for each key. The three default methods have priority."""
    styles: dict[StyleKey, LineStyle] = {}
    for key in sorted(dict.fromkeys(keys), key=lambda key: key.method not in METHOD_STYLES):
        preferred = get_method_style(key.method)
        candidates = preferred, *EXTRA_STYLES, *METHOD_STYLES.values()
        styles[key] = next((s for s in candidates if s not in styles.values()), preferred)
    return styles


def _avoid_user_dashes(
    styles: dict[StyleKey, LineStyle],
    keys: dict[LineVariant, StyleKey],
    lines: list[LineDescription],
) -> dict[StyleKey, LineStyle]:
    """Return `styles`, with unused dashes for a key whose dashes the user gave to another."""
    user_dashes = {(keys[line.variant], line.user_dash_name) for line in lines if line.variant}
    default_keys = [key for key in styles if (key, None) in user_dashes]
    styles = dict(styles)
    for key in default_keys:
        style = styles[key]
        if any(other != key and name == style.dash_name for other, name in user_dashes):
            used = {name for _, name in user_dashes} | {styles[k].dash_name for k in default_keys}
            unused = next((s for s in ALL_STYLES if s.dash_name not in used), style)
            styles[key] = style._replace(dashes=unused.dashes, dash_name=unused.dash_name)
    return styles


def _compute_shade(layer: LayerDescription, rank: ColorRank) -> Color:
    max_fraction = 0.55 if rank.total == 2 else 0.7
    fraction = max_fraction * rank.number / (rank.total - 1)
    return blend_colors(layer.color, layer.theme.background, fraction)
