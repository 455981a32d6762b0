"""Resolution of colours and palettes to RGB at call time, by seaborn's rules."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
from matplotlib.colors import Colormap, Normalize, to_rgb

from .._utils.exceptions import LinesError

Color = tuple[float, float, float]


def read_color(color: Any, option: str = "color") -> Color:
    """Return `color`, a value of the parameter `option`, as RGB."""
    try:
        return to_rgb(color)
    except (ValueError, TypeError):
        raise LinesError(f"{option} got {color!r}, which is not a matplotlib colour.") from None


def get_color_cycle() -> list[Color]:
    """Return the colours of ``rcParams["axes.prop_cycle"]``, without advancing any Axes' cycle."""
    colors = mpl.rcParams["axes.prop_cycle"].by_key().get("color", [".15"])
    return [to_rgb(color) for color in colors]


def resolve_palette_colors(
    levels: list[Any], palette: Any, numeric_levels: list[Any] | None
) -> list[Color]:
    """Return the colour in `palette` of each of `levels`.

    `numeric_levels` contains all the values of a numeric hue, and sets the colormap's norm.
    """
    if not levels:
        return []
    if isinstance(palette, Mapping):
        if missing_levels := [level for level in levels if level not in palette]:
            raise LinesError(f"palette has no colour for {', '.join(map(repr, missing_levels))}.")
        return [read_color(palette[level], "palette") for level in levels]
    if palette is None and not numeric_levels:
        cycle_colors = get_color_cycle()
        if len(levels) <= len(cycle_colors):
            return cycle_colors[: len(levels)]

    import seaborn as sns

    try:
        is_colormap_name = isinstance(palette, str) and palette not in sns.palettes.QUAL_PALETTES
        is_continuous = numeric_levels and (is_colormap_name or palette is None)
        if is_continuous or isinstance(palette, Colormap):
            if not isinstance(palette, Colormap):
                palette = sns.color_palette(palette or "ch:", as_cmap=True)
            values = levels if numeric_levels else list(range(len(levels)))
            norm = Normalize(min(numeric_levels or values), max(numeric_levels or values))
            return [to_rgb(palette(norm(value))) for value in values]
        return list(sns.color_palette("husl" if palette is None else palette, len(levels)))
    except (ValueError, TypeError, StopIteration):
        raise LinesError(
            f"palette={palette!r} is not valid for the hue levels. Pass a palette name, a list of "
            "colours, or a dict from level to colour."
        ) from None
