"""Ticks for a package-populated Axes. matplotlib's default labels overlap in a small panel.

It assumes that x labels are three font sizes wide. Over less than two decades, it labels the minor
ticks of a log axis as "2 × 10¹".
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import (
    AutoLocator,
    LogFormatterSciNotation,
    LogLocator,
    MaxNLocator,
    NullFormatter,
)

from .._estimators.sample import FloatArray
from .markup import apply_decimal_mark

_MAX_DECADES = 2.5
"""A wider view has enough powers of ten, and keeps matplotlib's own ticks."""
_MANTISSAS = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3), (1,))
"""Candidate tick positions within a decade, densest first."""
_MAX_TICK_COUNT = 8
_MAX_LABEL_LENGTH = 7
"""matplotlib shortens longer labels with an offset or a power of ten."""
_PLAIN_RANGE = 1e-4, 1e6
"""Ticks outside this range are too long as plain decimals."""


def set_log_ticks(axis: Axis) -> None:
    axis.set_major_locator(NarrowLogLocator())
    axis.set_major_formatter(NarrowLogFormatter(minor_thresholds=(np.inf, np.inf)))
    axis.set_minor_formatter(NullFormatter())


class SpacedLocator(AutoLocator):
    """matplotlib's default ticks, or fewer if their labels would overlap."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        ticks = super().tick_values(vmin, vmax)
        if not (self.axis and self._is_automatic and 0 < max(abs(vmin), abs(vmax)) < 1e6):
            return ticks
        for bin_count in range(len(ticks) - 2, 1, -1) if vmin != vmax else ():
            if _can_fit_labels(
                self.axis, np.array(ticks), (ticks[1] - ticks[0]) / abs(vmax - vmin)
            ):
                break
            ticks = MaxNLocator(bin_count, steps=[1, 2, 2.5, 5, 10]).tick_values(vmin, vmax)
        return ticks

    def set_params(self, **kwargs: Any) -> None:
        """Set the locator's parameters. User-set values (``locator_params``) are not adjusted."""
        self._is_automatic = not hasattr(self, "_is_automatic")  # the constructor calls this too
        super().set_params(**kwargs)


class NarrowLogLocator(LogLocator):
    """Adds round values between the powers of ten, as many as the axis has space for."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        low, high = sorted((vmin, vmax))
        if not (self.axis and _is_narrow(low, high)):
            return super().tick_values(vmin, vmax)
        best = np.empty(0)
        for candidate in _iterate_candidates(low, high):
            ticks = candidate[(candidate >= low) & (candidate <= high)]
            if len(ticks) < 2 <= len(best):  # crowded ticks are better than one
                break
            best = ticks
            if len(ticks) <= _MAX_TICK_COUNT and self._has_space_for(ticks, low, high):
                break
        return best  # type: ignore[return-value]  # matplotlib's locators return an ndarray

    def _has_space_for(self, ticks: FloatArray, low: float, high: float) -> bool:
        smallest_gap = np.diff(np.log(ticks)).min(initial=np.inf) / math.log(high / low)
        return _can_fit_labels(self.axis, ticks, smallest_gap)


class NarrowLogFormatter(LogFormatterSciNotation):
    """Writes plain decimals where `NarrowLogLocator` adds ticks."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        low, high = sorted(self.axis.get_view_interval()) if self.axis else (0, 0)
        if _is_narrow(low, high) and _PLAIN_RANGE[0] <= low <= high <= _PLAIN_RANGE[1]:
            return self.fix_minus(apply_decimal_mark(f"{x:.10g}"))
        return super().__call__(x, pos)


def _can_fit_labels(axis: Any, ticks: FloatArray, gap: float) -> bool:
    """Return whether the labels of `ticks` fit, if they are `gap` apart as a fraction of `axis`."""
    # get_tick_space counts slots of 3 font sizes along x, and of 2 along y.
    required_slots = 0.9
    if axis.axis_name == "x":
        label_length = max((len(f"{tick:.10g}") for tick in ticks.tolist()), default=0)
        required_slots = (0.64 * min(label_length, _MAX_LABEL_LENGTH) + 0.5) / 3
    return bool(gap * (axis.get_tick_space() + 0.5) >= required_slots)


def _iterate_candidates(low: float, high: float) -> Iterator[FloatArray]:
    """Yield sets of round values from `low` to `high`, densest first."""
    if high / low < 4:  # the scale is nearly linear
        for bin_count in range(_MAX_TICK_COUNT, 1, -1):
            yield np.array(MaxNLocator(bin_count, steps=[1, 2, 5, 10]).tick_values(low, high))
        return
    decades = 10.0 ** np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for mantissas in _MANTISSAS:
        yield np.outer(decades, mantissas).ravel()


def _is_narrow(low: float, high: float) -> bool:
    return 0 < low < high < math.inf and math.log10(high) - math.log10(low) < _MAX_DECADES
