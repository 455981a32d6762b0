"""Estimate the size of text without a renderer, which is ten times as fast as measuring it."""

import re
from functools import lru_cache

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

LINE_HEIGHT = 1.2
"""The line height, in units of the font size."""
_REFERENCE_SIZE = 100
_TEX_MARKUP = re.compile(r"\\math[a-z]+|(?<=\\)[A-Za-z]+|[${}^_]")


def estimate_text_size(text: str, artist: Text) -> tuple[float, float]:
    """Return the width and height, in points, of `text` in the font of `artist`."""
    # TeX's fonts are not files that matplotlib can look up.
    properties = FontProperties(["DejaVu Sans"]) if artist.get_usetex() else None
    font_path = findfont(properties or artist.get_fontproperties())
    rows = (_TEX_MARKUP.sub("", text) if "$" in text else text).split("\n")
    width = max(sum(_get_advance(font_path, character) for character in row) for row in rows)
    font_size = float(artist.get_fontsize())
    return width * font_size, len(rows) * LINE_HEIGHT * font_size


@lru_cache(maxsize=2048)
def _get_advance(font_path: str, character: str) -> float:
    """Return the horizontal advance of `character`, in units of the font size."""
    font = get_font(font_path)
    if not font.get_char_index(ord(character)):  # a fallback font will supply it
        return 1.0
    font.set_size(_REFERENCE_SIZE, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / _REFERENCE_SIZE
