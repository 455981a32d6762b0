"""Validation of the drawing options: styles, bands, and legend and label locations."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from matplotlib.legend import Legend
from matplotlib.typing import ColorType

from .._estimators.methods import METHODS, format_supporting_methods, validate_method_name
from .._utils.exceptions import LinesError
from .._utils.type_aliases import Annot, Palette
from .fit_options import FitOptions, read_confidence_level, read_flag, select_supporting_methods
from .markers import MarkerList, read_markers
from .palette import read_color

_INSIDE_LOCS = [loc for loc in Legend.codes if loc != "best"]
_SIDE_LOCS = [f"{side} {end}" for side in ("left", "right") for end in ("upper", "center", "lower")]
_OUTSIDE_LOCS = [f"outside {loc}" for loc in (*_INSIDE_LOCS, *_SIDE_LOCS) if loc != "center"]

BoxLocation = str | tuple[float, float] | None
"""The `loc` of a legend or a label. None selects automatic placement."""


class Style(NamedTuple):
    """The style options that all plots share. The dicts are copies of the arguments."""

    color: ColorType | None
    label: Hashable
    scatter: bool | None
    annot: Annot | None
    annot_loc: BoxLocation
    line_kws: dict[str, Any]
    band_kws: dict[str, Any]
    annot_kws: dict[str, Any]
    scatter_kws: dict[str, Any]


class PlotOptions(NamedTuple):
    """The validated drawing options of `threelineplot` or `threelines`."""

    style: Style
    palette: Palette
    markers: MarkerList | None
    pool: bool
    points: object
    bands: tuple[str, ...]
    """The methods whose confidence bands are drawn."""
    prediction: tuple[str, ...]
    """The methods whose prediction bands are drawn."""
    ellipse: float | None
    truncate: bool
    identity: bool
    residuals: str | None
    legend: bool
    legend_loc: BoxLocation
    method_kws: dict[str, dict[str, Any]]
    """The per-method entries of `line_kws`, by method name."""


def read_style(arguments: Mapping[str, Any]) -> Style:
    """Return the validated style options in an entry point's `arguments`."""
    if arguments["color"] is not None:
        read_color(arguments["color"])
    scatter = arguments["scatter"]
    annot_kws = read_keywords("annot_kws", arguments["annot_kws"])
    return Style(
        color=arguments["color"],
        label=arguments["label"],
        scatter=None if scatter is None else read_flag("scatter", scatter),
        annot=arguments["annot"],
        annot_loc=_read_loc("annot_kws['loc']", annot_kws.pop("loc", None)),
        line_kws=read_keywords("line_kws", arguments["line_kws"]),
        band_kws=read_keywords("band_kws", arguments["band_kws"]),
        annot_kws=annot_kws,
        scatter_kws={
            "marker": arguments["marker"],
            **read_keywords("scatter_kws", arguments["scatter_kws"]),
        },
    )


def read_plot_options(arguments: Mapping[str, Any], fit_options: FitOptions) -> PlotOptions:
    """Return the drawing options in `arguments`, validated against `fit_options`."""
    methods, style = fit_options.methods, read_style(arguments)
    if not methods:
        _check_options_without_lines(arguments)
    pool = read_flag("pool", arguments["pool"])
    if pool and fit_options.common_slope:
        raise LinesError(
            "common_slope=True requires two or more groups; got pool=True, which merges them."
        )
    if isinstance(residuals := arguments["residuals"], bool):
        raise LinesError(
            f"residuals must be the name of a method, such as 'y_on_x'; got {residuals}."
        )
    if residuals is not None:
        _check_method_is_drawn("residuals", validate_method_name(residuals), methods)
    method_kws = {}
    for method in [method for method in METHODS if method in style.line_kws]:
        method_kws[method] = read_keywords(f"line_kws[{method!r}]", style.line_kws.pop(method))
        _check_method_is_drawn("line_kws", method, methods)
    legend, legend_loc = arguments["legend"], None
    if isinstance(legend, str | tuple):
        legend_loc = str(legend) if legend in _OUTSIDE_LOCS else _read_loc("legend", legend)
        legend = True
    bands = _read_band_methods(arguments["bands"], arguments["ci"] is not None, methods)
    return PlotOptions(
        style=style,
        palette=arguments["palette"],
        markers=read_markers(style.scatter_kws["marker"]),
        pool=pool,
        points=arguments["points"],
        bands=bands,
        prediction=_read_prediction_methods(arguments["prediction"], bands, fit_options),
        ellipse=_read_ellipse_coverage(arguments["ellipse"]),
        truncate=read_flag("truncate", arguments["truncate"]),
        identity=read_flag("identity", arguments["identity"]),
        residuals=residuals,
        legend=read_flag("legend", legend),
        legend_loc=legend_loc,
        method_kws=method_kws,
    )


def _check_method_is_drawn(option: str, method: str, methods: tuple[str, ...]) -> None:
    if method not in methods:
        raise LinesError(
            f"{option} refers to {method!r}, which is not drawn; got methods={list(methods)}. "
            "Add it to methods."
        )


def _check_options_without_lines(arguments: Mapping[str, Any]) -> None:
    """Raise if `arguments`, with ``methods=[]``, draws nothing or has an option for a line."""
    for name in ("bands", "prediction", "residuals"):
        if _is_enabled(value := arguments[name]):
            raise LinesError(
                f"{name}={value!r} requires a line; got methods=[]. Remove {name}, or pass a "
                "method, such as methods='y_on_x'."
            )
    if not (_is_enabled(arguments["annot"]) or _is_enabled(arguments["ellipse"])):
        raise LinesError(
            "methods=[] draws no line, so it requires annot or ellipse; got neither. "
            "Pass annot=['r', 'p', 'n'], or a method, such as methods='y_on_x'."
        )


def _is_enabled(value: object) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return len(value) > 0 if isinstance(value, Sized) else value is not None


def is_outside(loc: BoxLocation) -> bool:
    """Return whether `loc` is one of the "outside" locations of a figure legend."""
    return isinstance(loc, str) and loc.startswith("outside")


def _read_band_methods(bands: object, has_ci: bool, methods: tuple[str, ...]) -> tuple[str, ...]:
    """Return the members of `methods` for which `bands` requests a confidence band."""
    if bands is None:
        return methods if has_ci else ()
    if isinstance(bands, bool | np.bool_):
        return methods if bands else ()
    if not isinstance(bands, Iterable):
        raise LinesError(
            f"bands must be True, False, a method or a list of methods; got {bands!r}."
        )
    band_methods = [bands] if isinstance(bands, str) else list(bands)
    for method in band_methods:
        try:
            validate_method_name(method)
        except LinesError as error:
            raise LinesError(f"In bands: {error}") from None
        _check_method_is_drawn("bands", method, methods)
    return tuple(band_methods)


def _read_prediction_methods(
    prediction: object, band_methods: tuple[str, ...], fit_options: FitOptions
) -> tuple[str, ...]:
    """Return the methods whose prediction bands are drawn, preferring those in `band_methods`."""
    if not read_flag("prediction", prediction):
        return ()
    if not (methods := select_supporting_methods(fit_options.methods, "prediction")):
        raise LinesError(
            f"prediction=True does not apply to methods={list(fit_options.methods)}. "
            f"It is supported by {format_supporting_methods('prediction')}."
        )
    if "weights" in fit_options.columns:
        raise LinesError(
            "prediction=True does not support weights, because the band depends on the new "
            "point's weight. Use Line.prediction_band(x, weight=...)."
        )
    return tuple([method for method in methods if method in band_methods] or methods)


def _read_ellipse_coverage(ellipse: object) -> float | None:
    """Return the coverage percentage that `ellipse` requests, or None for no ellipse."""
    if ellipse is None or isinstance(ellipse, bool | np.bool_):
        return 95.0 if ellipse else None
    return read_confidence_level(ellipse, "ellipse")


def read_keywords(name: str, value: object) -> dict[str, Any]:
    """Return a copy of `value`, the argument of the ``*_kws`` parameter `name`."""
    if not (value is None or isinstance(value, Mapping)):
        raise LinesError(f"{name} must be a dict of properties; got {value!r}.")
    keywords = dict(value or {})
    for key in keywords:
        if not isinstance(key, str):
            method_hint = ", or method names, as in {'y_on_x': {'alpha': 0.5}}"
            raise LinesError(
                f"The keys of {name} must be property names, as in {{'alpha': 0.5}}"
                f"{method_hint if name == 'line_kws' else ''}; got the key {key!r}. "
                "To colour the groups of threelines or threelineplot, pass palette={level: colour}."
            )
    return keywords


def _read_loc(name: str, loc: object) -> BoxLocation:
    """Return `loc`, the argument of `name`, as a location name, (x, y), or None if automatic."""
    if isinstance(loc, str | int | None):
        if loc in (None, "best", "auto", 0):
            return None
        for loc_name in _INSIDE_LOCS:
            if loc in (loc_name, Legend.codes[loc_name]):
                return loc_name
    elif isinstance(loc, Iterable) and [isinstance(item, Real) for item in loc] == [True, True]:
        x, y = map(float, loc)
        return x, y
    outside_hint = ", an outside loc such as 'outside lower center'" if name == "legend" else ""
    raise LinesError(
        f"{name} must be one of {', '.join(_INSIDE_LOCS)}{outside_hint}, or (x, y); got {loc!r}."
    )
