"""Names of colours and of unnamed groups, for captions and tables."""

import colorsys
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from matplotlib.colors import to_hex

from .._inputs.palette import Color
from .descriptions import has_several_groups
from .layers import Layer
from .style import compute_luminance

# Each name, with the hue in degrees at which the next one starts.
_HUE_RANGES = (
    ("red", 14), ("orange", 45), ("yellow", 70), ("green", 150), ("teal", 195), ("blue", 255),
    ("purple", 305), ("pink", 345), ("red", 361),
)  # fmt: skip


def name_colors(colors: Iterable[Color]) -> dict[Color, str]:
    """Return a distinct name for each of `colors`."""
    names = {color: name_color(color) for color in colors}
    for name, count in Counter(names.values()).items():
        members = sorted((color for color in names if names[color] == name), key=compute_luminance)
        if count in (2, 3):
            shades = ("dark", "light") if count == 2 else ("dark", "medium", "light")
            names |= {c: f"{shade} {name}" for c, shade in zip(members, shades, strict=True)}
        elif count > 3:
            names |= {color: f"{name} {to_hex(color)}" for color in members}
    return names


def name_color(color: Color) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*color)
    if value < 0.2:
        return "black"
    if saturation < 0.12:
        return "white" if value > 0.95 else "grey"
    name = next(name for name, end in _HUE_RANGES if 360 * hue < end)
    if name in ("red", "orange") and value < 0.65 and 360 * hue < 45:
        return "brown"
    if name == "teal" and hue > 0.5 and value > 0.8:
        return "cyan"
    return "olive" if name == "yellow" and value < 0.8 else name


def name_unnamed_groups(panels: list[list[Layer]]) -> dict[Layer, str]:
    """Return a name such as "group 1 (blue)" for each unnamed group that shares its panel."""
    identities: dict[Layer, tuple[Color, str, int]] = {}
    for layers in panels:
        if not has_several_groups([layer.description for layer in layers]):
            continue
        signatures_by_appearance: dict[Hashable, list[Hashable]] = defaultdict(list)
        for layer in layers:
            description = layer.description
            if description.fit and description.name is None:
                appearance = description.color, description.marker_name
                signatures = signatures_by_appearance[appearance]
                if description.signature not in signatures:
                    signatures.append(description.signature)
                identities[layer] = *appearance, signatures.index(description.signature)
    distinct = list(dict.fromkeys(identities.values()))
    color_names = name_colors(color for color, _, _ in distinct)
    needs_markers = len(color_names) < len(distinct)
    names = {}
    for layer, identity in identities.items():
        color, marker_name, _ = identity
        words = f"{color_names[color]} {marker_name if needs_markers else ''}".strip()
        names[layer] = f"group {distinct.index(identity) + 1} ({words})"
    return names
