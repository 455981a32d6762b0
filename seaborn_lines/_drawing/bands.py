"""The confidence and prediction bands of one group's lines."""

import math

from .._estimators.band import Band
from .._estimators.methods import get_method
from .._inputs.plot_options import PlotOptions
from .._results.line import Line
from .._utils.exceptions import warn
from .artists import FitBand, FitLine
from .builder import PanelBuilder
from .geometry import choose_cut_axis, compute_covered_fraction
from .properties import is_default
from .style import is_dark

_WIDE_BAND_FRACTION = 0.3
"""An overlapping band is made paler if it covers more than this fraction of the data's box."""
_CONFIDENCE_ALPHA, _PREDICTION_ALPHA = 0.24, 0.1


def build_bands(
    builder: PanelBuilder,
    options: PlotOptions,
    lines: list[Line],
    artists: list[FitLine],
    is_hue_level: bool,
    context: str,
) -> list[FitBand]:
    """Return the bands that `options` request for `lines`, which `artists` draw."""
    requested_lines = [
        (line, artist)
        for line, artist in zip(lines, artists, strict=True)
        if line.method in (*options.bands, *options.prediction)
    ]
    overlap_count = max(len(requested_lines), 2 if is_hue_level else 1)
    alpha_factor = (1.5 if is_dark(builder.theme.background) else 1) / math.sqrt(overlap_count)

    def create_band(line: Line, artist: FitLine, shape: Band, kind: str, alpha: float) -> FitBand:
        band = builder.create_band(
            artist, shape, f"{line._confidence_level:g}% {kind}", alpha * alpha_factor
        )
        band.cut_axis = choose_cut_axis(
            shape, get_method(line.method, line.standardized).interval_axis
        )
        band.has_legend_row = bool(options.prediction)  # to distinguish the two kinds of band
        return band

    bands = []
    for line, artist in requested_lines:
        if line._no_band_reason:
            if not artist.description.is_direction_unknown:  # which the faint line shows
                warn(f"The {line.method} line has no band, because {line.note}.", context)
            continue
        # The band of an exact fit has zero width.
        if not line._band_shape or line._band_shape.opening_sine < 1e-14:
            continue
        if line.method in options.prediction and (shape := line._compute_prediction_shape()):
            band = create_band(line, artist, shape, "prediction", _PREDICTION_ALPHA)
            band.is_prediction = True
            if options.bands and (alpha := options.style.band_kws.get("alpha")):
                band.set_alpha(alpha * _PREDICTION_ALPHA / _CONFIDENCE_ALPHA)
            bands.append(band)
        if line.method in options.bands:
            bands.append(
                create_band(line, artist, line._band_shape, "confidence", _CONFIDENCE_ALPHA)
            )
    if len(bands) > 1 and not options.prediction:
        _fade_wide_bands(bands)
    return bands


def _fade_wide_bands(bands: list[FitBand]) -> None:
    """Lower the alpha of each of `bands` that is so wide that it would obscure the others."""
    for band in bands:
        assert isinstance(band.shape, Band)
        fraction = compute_covered_fraction(band.shape, band.path.box)
        band.is_wide = fraction > _WIDE_BAND_FRACTION
        if band.is_wide and is_default(band, "alpha"):
            band.set_alpha(
                (band.get_alpha() or 1) * max(1 - 2 * (fraction - _WIDE_BAND_FRACTION), 0.25)
            )
