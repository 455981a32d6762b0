"""Randomized slope selection: order statistics of pairwise slopes without enumerating the pairs.

With the points sorted by x, sorting them by y − b·x inverts exactly the pairs whose slope is
below b. The inversion count is therefore the rank of b, and the pairs on which two such orders
disagree have the slopes between two pivots. Sampling those pairs narrows the pivots until few
enough remain to enumerate. The seed affects only the running time, never the result.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..._utils.progress import create_progress_bar
from ..sample import BoolArray, FloatArray, IndexArray
from .inversions import count_inversions, select_inversions

MAX_BRUTE_FORCE_POINTS = 1200
"""Up to this many points, enumerating all pairs is faster than randomized selection."""
_MAX_ENUMERATED_SLOPES = 100_000
"""Up to this many slopes plus 3n, enumerating an interval is faster than partitioning it."""


class _Pivot(NamedTuple):
    slope: float
    order: IndexArray
    """The permutation that sorts the points by y − slope·x."""
    rank: int
    """The number of pairwise slopes below `slope`."""


class PairSlopes:
    """The slopes of the `count` pairs of points with different x."""

    def __init__(self, x: FloatArray, y: FloatArray, seed: int = 0) -> None:
        order = compute_sort_order(x, y)
        x, y = _scale_to_integers(x[order], y[order])
        self.n = len(x)
        is_new_x = x[1:] != x[:-1]
        x_tie_count = count_tied_pairs(is_new_x)
        self.count = self.n * (self.n - 1) // 2 - x_tie_count
        self.vertical_count = 0
        if x_tie_count:
            self.vertical_count = x_tie_count - count_tied_pairs(is_new_x | (y[1:] != y[:-1]))
        self._all_slopes: FloatArray | None = None
        if self.n <= MAX_BRUTE_FORCE_POINTS:
            self._all_slopes = _compute_all_slopes(x, y, has_ties=x_tie_count > 0)
            return
        # Scaling by powers of two is exact, and keeps the products from overflowing.
        x_exponent, y_exponent = (math.frexp(np.abs(v).max())[1] for v in (x, y))
        self._x, self._y = np.ldexp(x, -x_exponent), np.ldexp(y, -y_exponent)
        self._exponent = y_exponent - x_exponent
        self._rng = np.random.default_rng(seed)

    def count_below(self, slope: float) -> int:
        """Return the number of pairwise slopes less than `slope`."""
        if self._all_slopes is not None:
            return int(np.count_nonzero(self._all_slopes < slope))
        if abs(slope := float(np.ldexp(slope, -self._exponent))) > 1e200:
            return self.count * (slope > 0)
        return self._make_pivot(slope).rank

    def find_rank_range(self, slope: float) -> tuple[int, int]:
        """Return the numbers of pairwise slopes < `slope` and ≤ `slope`, within rounding error."""
        margin = 4 * _estimate_rounding_error(slope) if math.isfinite(slope) else 0
        return self.count_below(slope - margin), self.count_below(slope + margin)

    def select_slopes(self, ranks: Sequence[int]) -> list[float]:
        """Return the slopes at the zero-based `ranks`."""
        if self._all_slopes is not None:
            return _select_order_statistics(self._all_slopes, ranks)
        low = _Pivot(slope=-math.inf, order=np.arange(self.n, dtype=np.int32), rank=0)
        high = _Pivot(slope=math.inf, order=compute_sort_order(-self._x, self._y), rank=self.count)
        with create_progress_bar("Sorting slopes") as self._progress:
            slope_by_rank = dict(self._select_between(sorted(set(ranks)), low, high))
        return [float(np.ldexp(slope_by_rank[rank], self._exponent)) for rank in ranks]

    def _select_between(
        self, ranks: list[int], low: _Pivot, high: _Pivot
    ) -> Iterator[tuple[int, float]]:
        """Yield (rank, slope) for the sorted `ranks`, all of which are in [low.rank, high.rank)."""
        if not ranks:
            return
        self._progress.update()
        slope_count = high.rank - low.rank
        if slope_count <= 3 * self.n + _MAX_ENUMERATED_SLOPES:
            slopes = np.sort(self._compute_slopes_between(low, high, np.arange(slope_count)))
            yield from ((rank, slopes[rank - low.rank]) for rank in ranks)
            return

        slopes = np.sort(self._draw_slopes(low, high))
        sample_ranks = [(rank - low.rank) * len(slopes) // slope_count for rank in ranks]
        pivots = [low]
        for slope in _choose_pivot_slopes(slopes, sample_ranks, low.slope, high.slope):
            self._progress.update()
            pivots.append(self._make_pivot(slope))
        pivots.append(high)
        if len(pivots) == 2:  # no float lies between the pivots, so these slopes are equal
            yield from zip(ranks, slopes[sample_ranks], strict=True)
            return
        for left, right in pairwise(pivots):
            inner_ranks = [rank for rank in ranks if left.rank <= rank < right.rank]
            yield from self._select_between(inner_ranks, left, right)

    def _draw_slopes(self, low: _Pivot, high: _Pivot) -> FloatArray:
        """Return a random sample of the slopes between `low` and `high`."""
        size, slope_count = 2 * self.n + _MAX_ENUMERATED_SLOPES // 20, high.rank - low.rank
        if slope_count == self.count > self.n**2 // 8:  # rejection sampling is efficient here
            i, j = self._rng.integers(self.n, size=(2, size + _MAX_ENUMERATED_SLOPES // 4))
            dx = self._x[i] - self._x[j]
            return (self._y[i] - self._y[j])[dx != 0] / dx[dx != 0]
        stratified = (np.arange(size) + self._rng.random(size)) * (slope_count / size)
        indices = np.minimum(stratified.astype(np.int64), slope_count - 1)
        return self._compute_slopes_between(low, high, indices)

    def _make_pivot(self, slope: float) -> _Pivot:
        order = compute_sort_order(*_compute_exact_residuals(self._x, self._y, slope))
        return _Pivot(slope=slope, order=order, rank=count_inversions(order))

    def _compute_slopes_between(self, low: _Pivot, high: _Pivot, indices: IndexArray) -> FloatArray:
        """Return the slopes at `indices` in the enumeration of those between `low` and `high`."""
        inverse_order = np.empty(self.n, np.int32)
        inverse_order[high.order] = np.arange(self.n, dtype=np.int32)
        x, y = self._x[high.order], self._y[high.order]
        pairs = select_inversions(inverse_order[low.order], indices)
        return np.concatenate([(y[i] - y[j]) / (x[i] - x[j]) for i, j in pairs])


def _scale_to_integers(x: FloatArray, y: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return `x` and `y` times the power of ten that makes them integers, or else unchanged.

    Slopes that are equal in decimal arithmetic are then equal as floats.
    """
    decimal_counts = [_count_decimals(values) for values in (x, y)]
    factor = 10.0 ** max(decimal_counts)
    if min(decimal_counts) < 0 or factor * max(np.abs(x).max(), np.abs(y).max()) > 1e14:
        return x, y
    integer_x, integer_y = (
        np.rint(values * 10.0**count) * (factor / 10.0**count)
        for values, count in zip((x, y), decimal_counts, strict=True)
    )
    return integer_x, integer_y


def _count_decimals(values: FloatArray) -> int:
    """Return the minimum number of decimal digits for `values`, or −1 if too many are needed."""
    max_abs, probe = max(values.max(), -values.min()), float(values[-1])
    # Values converted from float32 retain its rounding error.
    may_be_float32 = max_abs < 1e30 and probe == float(np.float32(probe))
    is_float32 = may_be_float32 and (values == values.astype(np.float32)).all()
    precision = 2.0**-24 if is_float32 else 2.0**-51
    if probe % 1 == 0 and not (values % 1).any():
        return 0
    for decimal_count in range(1, 13):
        factor = 10.0**decimal_count
        if max_abs * factor * precision > 0.01:
            break
        scaled_probe = probe * factor
        if abs(scaled_probe - round(scaled_probe)) <= precision * abs(scaled_probe):
            scaled = values * factor
            if (np.abs(scaled - np.rint(scaled)) <= precision * np.abs(scaled)).all():
                return decimal_count
    return -1


def count_tied_pairs(is_boundary: BoolArray) -> int:
    """Return the number of tied pairs in a sorted array whose value changes at `is_boundary`."""
    run_lengths = compute_run_lengths(is_boundary)
    return int(run_lengths @ (run_lengths - 1)) // 2


def compute_run_lengths(is_boundary: BoolArray) -> IndexArray:
    """Return the lengths of the runs that `is_boundary` delimits; empty if there are no ties."""
    if is_boundary.all():
        return np.zeros(0, np.int64)
    return np.diff(np.flatnonzero(is_boundary), prepend=-1, append=len(is_boundary))


def _choose_pivot_slopes(
    slopes: FloatArray, ranks: list[int], low: float, high: float
) -> list[float]:
    """Return pivots in (low, high), 2.6 standard errors around `ranks` in the sorted `slopes`."""
    margin = int(1.3 * math.sqrt(len(slopes))) + 1
    # Nearby ranks share one pair of pivots.
    starts = [
        rank for previous, rank in pairwise([-math.inf, *ranks]) if rank - previous > 4 * margin
    ]
    stops = [
        rank for rank, following in pairwise([*ranks, math.inf]) if following - rank > 4 * margin
    ]
    lower = slopes[np.maximum(np.array(starts) - margin, 0)]
    upper = slopes[np.minimum(np.array(stops) + margin, len(slopes) - 1)]
    # A computed slope has an error of a few ulps, so widen each bound by that amount.
    widened = np.concatenate(
        [lower - _estimate_rounding_error(lower), upper + _estimate_rounding_error(upper)]
    )
    pivots = sorted({float(slope) for slope in widened if low < slope < high})
    if pivots:
        return pivots
    # Every sampled slope is tied with one of the two bounds. Bisect, unless those are equal.
    midpoint = (lower[0] + upper[-1]) / 2
    if low < midpoint < high and upper[-1] - lower[0] > _estimate_rounding_error(midpoint):
        return [float(midpoint)]
    return []


def _estimate_rounding_error(slope: Any) -> Any:
    return 5e-16 * np.abs(slope) + 1e-290


def compute_sort_order(primary: FloatArray, secondary: FloatArray) -> IndexArray:
    """Return the indices that stably sort by `primary`, then by `secondary`."""
    order = np.argsort(primary)
    sorted_keys = primary[order]
    if (is_tied := sorted_keys[1:] == sorted_keys[:-1]).any():
        tied_indices = np.flatnonzero(np.append(is_tied, False) | np.append(False, is_tied))
        rows = np.sort(order[tied_indices])
        order[tied_indices] = rows[np.lexsort((secondary[rows], primary[rows]))]
    return order.astype(np.int32)


def _compute_exact_residuals(
    x: FloatArray, y: FloatArray, slope: float
) -> tuple[FloatArray, FloatArray]:
    """Return y − slope·x as a float and its rounding error (Dekker's product, Knuth's sum).

    Rounded data have many nearly equal slopes. In double precision alone, these would fall on
    arbitrary sides of a pivot, and the counts would be inconsistent.
    """

    def split_mantissa(value: Any) -> tuple[Any, Any]:
        scaled = value * (2.0**27 + 1)
        high = scaled - (scaled - value)
        return high, value - high

    def add_with_error(a: FloatArray, b: FloatArray) -> tuple[FloatArray, FloatArray]:
        total = a + b
        rounded_b = total - a
        return total, (a - (total - rounded_b)) + (b - rounded_b)

    (xh, xl), (bh, bl), product = split_mantissa(x), split_mantissa(-slope), -slope * x
    product_error = ((bh * xh - product) + bh * xl + bl * xh) + bl * xl
    total, sum_error = add_with_error(y, product)
    return add_with_error(total, sum_error + product_error)


def _compute_all_slopes(x: FloatArray, y: FloatArray, has_ties: bool) -> FloatArray:
    """Return the slopes of all pairs with different `x`, unsorted.

    Pairing each point with its cyclic shifts by 1 to n // 2 avoids index arrays.
    """
    n = len(x)
    tiled = np.array([[x, x], [y, y]]).reshape(2, -1)
    # Row k of each view holds the values cyclically shifted by k + 1.
    strides = (*tiled.strides, tiled.itemsize)
    shifted_x, shifted_y = as_strided(tiled[:, 1:], (2, n // 2, n), strides)
    slopes = shifted_y - y
    for k in range(0, n // 2, 64):  # in blocks, since a second large array is slow to allocate
        dx = shifted_x[k : k + 64] - x
        slopes[k : k + 64] /= np.where(dx == 0, np.nan, dx) if has_ties else dx
    # For even n, the second half of the last row duplicates its first half.
    slopes = slopes.ravel()[: n * (n - 1) // 2]
    return slopes[~np.isnan(slopes)] if has_ties else slopes


def _select_order_statistics(slopes: FloatArray, ranks: Sequence[int]) -> list[float]:
    """Return the `slopes` at `ranks`, sorting in place only between the extreme ranks."""
    if not ranks:
        return []
    low, high = min(ranks), max(ranks)
    slopes.partition(low)
    slopes[low:].partition(high - low)
    slopes[low:high].sort()
    return [float(slopes[rank]) + 0.0 for rank in ranks]  # adding 0 converts −0 to 0
