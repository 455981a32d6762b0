"""Line styles and colours, and the contrast that they need on any background."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba

from .._inputs.palette import Color

FAINT_ALPHA = 0.3
"""The opacity of a line whose direction is unknown."""
BACKGROUND_ALPHA, BACKGROUND_ALPHA_ON_POINTS = 0.85, 0.55
"""The opacity of the box behind text: over a density, and over points that must stay visible."""


class Theme(NamedTuple):
    """The colours and line width from the Axes and rcParams, at the time of the call."""

    background: Color
    text_color: Color
    line_width: float

    @property
    def grey(self) -> Color:
        return blend_colors(self.text_color, self.background, 0.3)


def get_theme(ax: Axes) -> Theme:
    return Theme(get_background_color(ax), get_text_color(ax), mpl.rcParams["lines.linewidth"])


class LineStyle(NamedTuple):
    """A line style. Sparser dashes are wider and on top, so coincident lines stay visible."""

    dashes: str | tuple[float, ...]
    """A named pattern where possible, since matplotlib's figure editor supports no others."""
    width: float
    color: str
    dash_name: str
    color_name: str


DASH_NAMES = {"-": "solid", "--": "dashed", ":": "dotted", "-.": "dash-dotted"}
# The first three are the green, blue and red of Huang et al., in colour-blind-safe shades.
METHOD_STYLES = {
    "y_on_x": LineStyle("--", 1.2, "#009E73", "dashed", "green"),
    "x_on_y": LineStyle(":", 1.5, "#0072B2", "dotted", "blue"),
    "orthogonal": LineStyle("-", 0.95, "#CC3311", "solid", "red"),
}
EXTRA_STYLES = (
    LineStyle("-.", 1.15, "#882288", "dash-dotted", "purple"),
    LineStyle((9, 2), 1.05, "#D98E04", "long-dashed", "orange"),
    LineStyle((4, 1.2, 1, 1.2, 1, 1.2), 1.2, "#444444", "dash-double-dotted", "grey"),
    LineStyle((2, 2), 1.3, "#33AADD", "short-dashed", "light blue"),
    LineStyle((8, 1.5, 2.5, 1.5), 1.1, "#888822", "long-and-short-dashed", "olive"),
    LineStyle((0.8, 2.6), 1.6, "#DD5599", "sparsely dotted", "pink"),
    LineStyle((3, 1, 3, 4), 1.25, "#7A4A21", "double-dashed", "brown"),
)
ALL_STYLES = (*METHOD_STYLES.values(), *EXTRA_STYLES)
GROUP_DASHES = (
    *map(METHOD_STYLES.__getitem__, ("orthogonal", "y_on_x", "x_on_y")),
    *EXTRA_STYLES[:3],
)
"""The dash patterns that distinguish groups with one colour and one method."""


def get_method_style(method: str) -> LineStyle:
    """Return the preferred style of `method`."""
    return METHOD_STYLES.get(method, METHOD_STYLES["orthogonal"])


def make_solid(style: LineStyle) -> LineStyle:
    """Return `style` as a solid line, for a method that is the only one in its legend."""
    return style._replace(dashes="-", width=1.1, dash_name="solid")


def get_background_color(ax: Axes) -> Color:
    red, green, blue, alpha = to_rgba(ax.get_facecolor())
    return (red, green, blue) if alpha else guess_page_color()


def guess_page_color() -> Color:
    """Return the colour behind a transparent figure, inferred from the style's text colour."""
    red, green, blue = (1 - channel for channel in to_rgb(mpl.rcParams["text.color"]))
    return red, green, blue


def has_transparency(artist: Artist) -> bool:
    """Return whether the canvas of `artist` supports alpha. PostScript does not."""
    canvas = artist.figure and artist.figure.canvas
    return type(canvas).__module__ != "matplotlib.backends.backend_ps"


def is_dark(color: Color) -> bool:
    return compute_luminance(color) < 0.15


def is_pale(color: Color, background_color: Color) -> bool:
    """Return whether `color` needs a darker edge to be visible on `background_color`."""
    return compute_contrast(color, background_color) < 1.8


def get_text_color(ax: Axes) -> Color:
    return choose_text_color(get_background_color(ax))


def choose_text_color(background_color: Color) -> Color:
    """Return the style's text colour, or a legible one if it would vanish on `background_color`."""
    color = to_rgb(mpl.rcParams["text.color"])
    if compute_contrast(color, background_color) < 3:
        return (0.95, 0.95, 0.95) if is_dark(background_color) else (0.1, 0.1, 0.1)
    return color


def get_method_color(style: LineStyle, background_color: Color) -> Color:
    return blend_colors(to_rgb(style.color), (1, 1, 1), 0.35 if is_dark(background_color) else 0)


@lru_cache(maxsize=256)
def ensure_contrast(color: Color, background_color: Color, is_tinted: bool = False) -> Color:
    """Return the shade of `color` nearest to it with a 3:1 contrast on `background_color`.

    `is_tinted` allows for a band or a density that darkens the background.
    """
    extreme_color = (1.0, 1.0, 1.0) if is_dark(background_color) else (0.0, 0.0, 0.0)
    background_color = blend_colors(background_color, extreme_color, 0.2 if is_tinted else 0)
    shades = (blend_colors(color, extreme_color, step / 20) for step in range(21))
    return next(
        (shade for shade in shades if compute_contrast(shade, background_color) >= 3), extreme_color
    )


def blend_colors(color: Sequence[float], other: Sequence[float], fraction: float) -> Color:
    red, green, blue = (
        float(a + (b - a) * fraction) for a, b in zip(color[:3], other[:3], strict=True)
    )
    return red, green, blue


def compute_contrast(a: Color, b: Color) -> float:
    """Return the contrast ratio of `a` and `b`, by the Web Content Accessibility Guidelines."""
    dark, light = sorted((compute_luminance(a), compute_luminance(b)))
    return (light + 0.05) / (dark + 0.05)


def compute_luminance(color: Color) -> float:
    red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in color)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
