"""Validation of the fitting options, individually and against the selected methods."""

import math
from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from .._estimators.methods import METHODS, format_supporting_methods, validate_method_name
from .._estimators.sample import PER_POINT_FIELDS, LogScaleFlags
from .._utils.exceptions import LinesError
from .._utils.signatures import N_BOOT, SEED
from .._utils.type_aliases import CI_METHODS, Column, Seed
from .quantities import get_magnitude


class FitOptions(NamedTuple):
    """The validated fitting options of one call."""

    methods: tuple[str, ...]
    confidence_level: float
    requested_ci_method: str | None
    """The `ci_method` argument. A result's `ci_method` is the interval type that was selected."""
    n_boot: int
    seed: Seed
    log_scale: LogScaleFlags | None
    through_origin: bool
    standardize: bool | None
    robust: bool
    common_slope: bool
    columns: dict[str, Column]
    """The unconverted arguments for `hue` and `PER_POINT_FIELDS` that are not None."""
    hue_order: list[Hashable] | None


def read_fit_options(arguments: Mapping[str, Any], *, requires_method: bool = True) -> FitOptions:
    """Return the validated options in an entry point's `arguments`. Absent options are disabled."""
    methods, ci_method = _read_methods(arguments["methods"]), arguments.get("ci_method")
    if requires_method and not methods:
        raise LinesError(
            "methods is empty, which only threelineplot and threelines support. "
            f"Choose from {', '.join(METHODS)}."
        )
    if not (ci_method is None or (isinstance(ci_method, str) and ci_method in CI_METHODS)):
        raise LinesError(f"ci_method must be one of {', '.join(CI_METHODS)}; got {ci_method!r}.")
    columns = {
        role: arguments[role]
        for role in (*PER_POINT_FIELDS, "hue")
        if arguments.get(role) is not None
    }
    if isinstance(exclude := columns.get("exclude"), bool | np.bool_):
        raise LinesError(
            f"exclude must be a column with True or False for each row; got the scalar {exclude}."
        )
    flags = {
        name: read_flag(name, arguments.get(name, False))
        for name in ("through_origin", "robust", "common_slope")
    }
    for name, is_enabled in flags.items():
        if is_enabled:
            _check_support(methods, name, f"{name}=True")
    if "weights" in columns:
        _check_support(methods, "weights", "weights")
    if ci_method in ("jackknife", "serial"):
        _check_support(methods, ci_method, f"ci_method={ci_method!r}")
    if "units" in columns:
        _check_cluster_support(methods, ci_method)
    if flags["robust"]:
        _check_robust_options("weights" in columns, flags["through_origin"], ci_method)
    _check_measurement_errors(
        methods, arguments.get("xerr"), arguments.get("yerr"), arguments.get("err_corr")
    )

    if (standardize := arguments.get("standardize")) is not None:
        standardize = read_flag("standardize", standardize)
    hue_order = _read_hue_order(arguments.get("hue_order"))
    n_boot = arguments.get("n_boot", N_BOOT)
    return FitOptions(
        methods=methods,
        confidence_level=read_confidence_level(arguments.get("ci")),
        requested_ci_method=ci_method,
        n_boot=n_boot,
        seed=_read_bootstrap_seed(ci_method, n_boot, arguments.get("seed")),
        log_scale=_read_log_scale(arguments.get("log_scale")),
        standardize=standardize,
        columns=columns,
        hue_order=hue_order,
        **flags,
    )


def _check_support(
    methods: tuple[str, ...], option: str, option_text: str, advice: str = ""
) -> None:
    """Raise unless all `methods` support `option`, which the message shows as `option_text`."""
    for method in methods:
        if option not in METHODS[method].supported_options:
            raise LinesError(
                f"{method} does not support {option_text}, which is supported by "
                f"{format_supporting_methods(option)}.{advice}"
            )


def _check_cluster_support(methods: tuple[str, ...], ci_method: str | None) -> None:
    if ci_method == "classical":
        raise LinesError(
            f"ci_method={ci_method!r} does not support units. Omit ci_method: the default "
            "interval is cluster-robust, so it allows any dependence within a unit."
        )
    if ci_method not in ("jackknife", "bootstrap"):
        advice = " With ci_method='bootstrap', every method resamples entire units."
        _check_support(methods, "units", "units", advice)


def _check_robust_options(has_weights: bool, through_origin: bool, ci_method: str | None) -> None:
    if has_weights:
        raise LinesError(
            "robust=True does not support weights, because it weights the points by their distance."
        )
    if through_origin:
        raise LinesError(
            "robust=True does not support through_origin=True, because it measures distances "
            "from the centroid."
        )
    if ci_method == "jackknife":
        raise LinesError(
            "robust=True does not support ci_method='jackknife'. Omit ci_method: the default "
            "interval is similar."
        )


def read_confidence_level(value: object, name: str = "ci") -> float:
    """Return `value`, the argument of the parameter `name`, as a percentage. None is 95."""
    if value is None:
        return 95.0
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < 100:
        raise LinesError(
            f"{name} must be a percentage between 0 and 100, such as 95; got {value!r}."
        )
    if (confidence_level := float(value)) <= 1:
        suggested_level = min(100 * confidence_level, 99.9)
        raise LinesError(
            f"{name} must be a percentage; got {confidence_level:.4g}. "
            f"For that proportion, write {name}={suggested_level:.4g}."
        )
    return confidence_level


def read_flag(name: str, value: object) -> bool:
    """Return `value`, the argument of the parameter `name`, as a bool. 0 and 1 are accepted."""
    if not isinstance(value, (int, np.bool_)) or value not in (0, 1):
        raise LinesError(f"{name} must be True or False; got {value!r}.")
    return bool(value)


def _read_log_scale(value: object) -> LogScaleFlags | None:
    if value is None:
        return None
    pair = value if isinstance(value, tuple | list) and len(value) == 2 else (value, value)
    name = "log_scale (one value, or an (x, y) pair)"
    return read_flag(name, pair[0]), read_flag(name, pair[1])


def _read_methods(methods: object) -> tuple[str, ...]:
    """Return the validated, deduplicated names in `methods`, which is one name or an iterable."""
    if isinstance(methods, str) or not isinstance(methods, Iterable):
        methods = [methods]
    elif isinstance(methods, set | frozenset):
        methods = sorted(methods, key=str)  # set iteration order differs between processes
    return tuple(dict.fromkeys(map(validate_method_name, methods)))


def _read_hue_order(value: object) -> list[Hashable] | None:
    if value is None:
        return None
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise LinesError(f"hue_order must be a list of levels; got {value!r}.")
    hue_order = list(value)
    # A PairGrid without hue passes this placeholder.
    return None if hue_order == ["_nolegend_"] else hue_order


def _read_bootstrap_seed(ci_method: str | None, n_boot: object, seed: Any) -> Any:
    """Return `seed` or its default, after validating it and `n_boot` against `ci_method`."""
    seed = SEED if seed is None else seed
    if ci_method != "bootstrap":
        for name, value, default in ("n_boot", n_boot, N_BOOT), ("seed", seed, SEED):
            if not (isinstance(value, int) and value == default):
                raise LinesError(
                    f"{name}={value!r} requires ci_method='bootstrap'; got ci_method={ci_method!r}."
                )
    elif not (isinstance(n_boot, Integral) and 20 <= int(n_boot) <= 10**6):
        raise LinesError(f"n_boot must be an integer from 20 to 1,000,000; got {n_boot!r}.")
    elif not (
        isinstance(seed, np.random.Generator) or (isinstance(seed, Integral) and int(seed) >= 0)
    ):
        raise LinesError(f"seed must be a non-negative integer or a numpy Generator; got {seed!r}.")
    return seed


def _check_measurement_errors(
    methods: tuple[str, ...], xerr: object, yerr: object, err_corr: object
) -> None:
    """Raise if `xerr`, `yerr` or `err_corr` is missing, invalid or unused for `methods`."""
    error_bar_methods = select_supporting_methods(methods, "error_bars")
    if err_corr is not None and not (error_bar_methods and xerr is not None and yerr is not None):
        raise LinesError(
            f"err_corr requires {format_supporting_methods('error_bars')}, xerr and yerr; got "
            f"methods={list(methods)}, {_format_error_arguments(xerr, yerr)}."
        )
    if xerr is None and yerr is None:
        if error_bar_methods:
            raise LinesError(
                f"{error_bar_methods[0]} requires measurement errors; got xerr=None and "
                "yerr=None. Pass yerr, or xerr and yerr."
            )
    elif error_ratio_methods := select_supporting_methods(methods, "error_ratio"):
        magnitudes = map(get_magnitude, (xerr, yerr))
        if not all(_is_number(error) and 0 < float(error) < math.inf for error in magnitudes):
            raise LinesError(
                f"{error_ratio_methods[0]} requires xerr and yerr together, as two positive "
                f"numbers; got {_format_error_arguments(xerr, yerr)}. "
                f"For per-point errors, use {format_supporting_methods('error_bars')}."
            )
    elif not error_bar_methods:
        raise LinesError(
            f"{'yerr' if xerr is None else 'xerr'} does not apply to methods={list(methods)}. "
            f"It is supported by {format_supporting_methods('error_ratio')} and "
            f"{format_supporting_methods('error_bars')}."
        )


def select_supporting_methods(methods: tuple[str, ...], option: str) -> list[str]:
    """Return the members of `methods` that support `option`."""
    return [method for method in methods if option in METHODS[method].supported_options]


def _format_error_arguments(xerr: object, yerr: object) -> str:
    """Return "xerr=... and yerr=...", with the type name in place of a vector's values."""
    xerr_text, yerr_text = (
        repr(value) if isinstance(value, str | Real | None) else f"<{type(value).__name__}>"
        for value in (xerr, yerr)
    )
    return f"xerr={xerr_text} and yerr={yerr_text}"


def _is_number(value: object) -> bool:
    return isinstance(value, Real) or (isinstance(value, np.ndarray) and not value.ndim)
