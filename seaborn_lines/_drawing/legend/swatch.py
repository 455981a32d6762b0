"""The legend handler for bands: a filled box, or in PostScript the band's two edges."""

from typing import Any

from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.legend_handler import HandlerPolyCollection
from matplotlib.patches import Rectangle

from ..artists import FitBand


class Swatch(Rectangle):
    def __init__(self, band: FitBand, xy: tuple[float, float], width: float, height: float) -> None:
        super().__init__(xy, width, height)
        self.band = band

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if self.band.is_filled_on(self):
            super().draw(renderer)
        else:
            # Edges at the box's top and bottom would seem to pair with those of adjacent rows.
            sides = [self.get_transform().transform([(0, y), (1, y)]) for y in (0.25, 0.75)]
            self.band.draw_edges(renderer, sides, None)


class BandHandler(HandlerPolyCollection):
    def create_artists(self, legend: Legend, band: Any, *box: Any) -> list[Artist]:  # type: ignore[override]
        left, bottom, width, height, _, transform = box
        swatch = Swatch(band, (-left, -bottom), width, height)
        self.update_prop(swatch, band, legend)
        swatch.set_transform(transform)
        return [swatch]


def copy_band(band: FitBand, color: Any) -> FitBand:
    """Return a copy of `band` in `color`, as the legend handle of all bands with its title."""
    copy = FitBand(
        band.line,
        band.shape,
        title=band.title,
        alpha=band.get_alpha() or 1,
        background=band.background,
    )
    copy.is_prediction = band.is_prediction
    copy.set_facecolor(color)
    return copy


Legend.update_default_handler_map({FitBand: BandHandler()})
