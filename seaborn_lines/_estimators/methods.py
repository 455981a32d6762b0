"""The registry of regression methods. A new method needs one estimator and one `METHODS` entry."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from .._utils.exceptions import LinesError
from . import weighted_deming, york
from .bisector import Bisector
from .estimate import Estimate
from .geometric_mean import GeometricMean
from .moments import Moments
from .rank import lines as rank_lines
from .residuals import ErrorModel
from .sample import FloatArray, FloatPair, Sample
from .three_lines import MomentLine, Orthogonal, XOnY, YOnX


def _get_isotropic_errors(*_: object) -> ErrorModel:
    return 1.0, 1.0, 0.0


@dataclass(frozen=True, kw_only=True)
class Method:
    """The names, options and estimator of a method. Exactly one of `formula` and `fit` is set."""

    title: str
    """The name used in legends and labels."""
    description: str
    """The name used in captions."""
    supported_options: tuple[str, ...]
    """The options that it supports in addition to those common to all methods."""
    formula: Callable[[Sample, Moments, float], MomentLine] | None = None
    """The closed-form estimator, called with (sample, moments, confidence_level)."""
    fit: Callable[[Sample, Moments, float, str], Estimate] | None = None
    """Any other estimator, called with (sample, moments, confidence_level, ci_method)."""
    refit: Callable[[Sample, Moments, FloatArray, Estimate | None], tuple[Any, ...]] | None = None
    """Fits a batch of resamples faster than one call of `fit` per resample."""
    get_error_model: Callable[[Sample, Moments, FloatPair, float], ErrorModel] = (
        _get_isotropic_errors
    )
    """Maps (sample, moments, point, slope) to the errors that determine the residual direction."""
    predictor: Literal["x", "y", None] = None
    """The independent variable; None if the method is symmetric in x and y."""
    interval_axis: Literal["x", "y", None] = None
    """Set to "x" if the slope interval never crosses the vertical, "y" if never the horizontal."""
    is_signed_by_r: bool = False
    """Whether the sign of the slope comes from r, separately from its magnitude."""
    default_ci_method: str | None = None
    """The `ci_method` to use if the method has no analytic interval."""


_MOMENT_OPTIONS = (
    "weights", "through_origin", "log_scale", "jackknife", "units", "serial", "robust",
)  # fmt: skip
_COMMON_SLOPE_OPTIONS = (*_MOMENT_OPTIONS, "common_slope")

METHODS = {
    "y_on_x": Method(
        title="y on x",
        description="least-squares regression of y on x",
        supported_options=(*_COMMON_SLOPE_OPTIONS, "prediction"),
        formula=lambda sample, moments, _: YOnX(moments),
        get_error_model=lambda *_: (0.0, 1.0, 0.0),
        predictor="x",
        interval_axis="x",
    ),
    "x_on_y": Method(
        title="x on y",
        description="least-squares regression of x on y",
        supported_options=(*_COMMON_SLOPE_OPTIONS, "prediction"),
        formula=lambda sample, moments, _: XOnY(moments),
        get_error_model=lambda *_: (1.0, 0.0, 0.0),
        predictor="y",
        interval_axis="y",
    ),
    "orthogonal": Method(
        title="orthogonal",
        description="orthogonal regression",
        supported_options=(*_COMMON_SLOPE_OPTIONS, "standardize"),
        formula=lambda sample, moments, _: Orthogonal(moments),
    ),
    "deming": Method(
        title="Deming",
        description="Deming regression",
        supported_options=(*_COMMON_SLOPE_OPTIONS, "error_ratio"),
        formula=lambda sample, moments, _: Orthogonal(moments, sample.error_ratio),
        get_error_model=lambda sample, *_: (1.0, sample.error_ratio, 0.0),
    ),
    "geometric_mean": Method(
        title="geometric mean",
        description="geometric-mean (standardized major axis) regression",
        supported_options=_COMMON_SLOPE_OPTIONS,
        formula=lambda sample, moments, _: GeometricMean(moments),
        get_error_model=lambda sample, moments, *_: (*moments.scale, 0.0),
        interval_axis="x",
        is_signed_by_r=True,
    ),
    "bisector": Method(
        title="bisector",
        description="bisector of the two least-squares lines",
        supported_options=_MOMENT_OPTIONS,
        formula=lambda sample, moments, confidence_level: Bisector(moments, confidence_level),
        interval_axis="x",
        is_signed_by_r=True,
    ),
    "york": Method(
        title="York",
        description="York regression",
        supported_options=("error_bars", "through_origin", "log_scale", "jackknife"),
        fit=york.fit_york,
        get_error_model=lambda sample, *_: sample.transform_error_bars(),
    ),
    "theil_sen": Method(
        title="Theil-Sen",
        description="Theil-Sen regression",
        supported_options=("log_scale", "serial"),
        fit=rank_lines.fit_theil_sen,
        get_error_model=lambda *_: (0.0, 1.0, 0.0),
        predictor="x",
        interval_axis="x",
    ),
    "passing_bablok": Method(
        title="Passing-Bablok",
        description="Passing-Bablok regression",
        supported_options=("log_scale",),
        fit=rank_lines.fit_passing_bablok,
    ),
    "weighted_deming": Method(
        title="weighted Deming",
        description="weighted (constant-CV) Deming regression",
        supported_options=("error_ratio", "jackknife", "units"),
        fit=weighted_deming.fit_weighted_deming,
        refit=weighted_deming.refit_resamples,
        get_error_model=weighted_deming.compute_errors,
        default_ci_method="jackknife",
    ),
}

# Perpendicular distances in standard deviations give the geometric mean's slope.
_STANDARDIZED_ORTHOGONAL = replace(METHODS["geometric_mean"], title="orthogonal (standardized)")


def get_method(name: str, standardize: bool | None) -> Method:
    """Return the method `name`, or its standardized variant if `standardize` applies to it."""
    return _STANDARDIZED_ORTHOGONAL if standardize and name == "orthogonal" else METHODS[name]


def format_supporting_methods(option: str) -> str:
    """Return the comma-separated names of the methods that support `option`."""
    return ", ".join(name for name, method in METHODS.items() if option in method.supported_options)


_ALIASES_BY_SUGGESTION = {
    "'y_on_x'": ("ols", "lm", "linear", "linreg", "model_i", "wls"),
    "'x_on_y'": ("reverse", "reversed", "inverse"),
    "'orthogonal'": ("ma", "major_axis", "tls", "total_least_squares", "odr", "pca"),
    "'geometric_mean'": (
        "sma", "gm", "gmr", "standardised_major_axis", "standardized_major_axis",
        "reduced_major_axis",
    ),
    "'geometric_mean' for the reduced major axis, or 'deming' with the two ranges as xerr "
    "and yerr for lmodel2's ranged major axis": ("rma",),
    "'theil_sen'": ("sen", "ts"),
    "'passing_bablok'": ("paba", "pb"),
    "'weighted_deming'": ("wdeming",),
}  # fmt: skip


def validate_method_name(name: object) -> str:
    """Return `name` if it is in `METHODS`; otherwise raise LinesError with a suggestion."""
    if isinstance(name, str) and name in METHODS:
        return name
    normalized_name = str(name).lower().replace("-", "_").replace(" ", "_")
    suggestions = [
        suggestion
        for suggestion, aliases in _ALIASES_BY_SUGGESTION.items()
        if normalized_name in aliases
    ]
    suggestions += map(repr, difflib.get_close_matches(normalized_name, METHODS, n=1))
    advice = f"Use {suggestions[0]}." if suggestions else f"Choose from {', '.join(METHODS)}."
    raise LinesError(f"method must be the name of a supported method; got {name!r}. {advice}")
