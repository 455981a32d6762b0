"""Count or select the inversions of a permutation, with a bottom-up merge sort.

When two runs are merged, an element of the right run moves left past exactly the larger elements
of the left run. Each merge pass is one row-wise ``np.sort``.
"""

from collections.abc import Iterator

import numpy as np

from ..sample import IndexArray


def count_inversions(values: IndexArray) -> int:
    """Return the inversion count of `values`: the total displacement of right-run elements."""
    net_departures = np.zeros(2 * len(values), np.int32)
    for _, runs, merged in _iterate_merge_passes(values):
        net_departures[: len(runs)] += (runs & 1) - (merged & 1)
    return int(net_departures @ np.arange(len(net_departures), dtype=np.int64))


def select_inversions(
    values: IndexArray, inversion_indices: IndexArray
) -> Iterator[tuple[IndexArray, IndexArray]]:
    """Yield, per merge pass, both values of the inversions at the sorted `inversion_indices`."""
    start = 0
    for width, runs, merged in _iterate_merge_passes(values):
        destinations = np.flatnonzero((merged & 1).astype(bool))
        ordinals = np.arange(len(destinations), dtype=np.int64)
        run_starts = 2 * (ordinals & -width) + width
        sources = run_starts + (ordinals & (width - 1))
        stops = np.cumsum(sources - destinations) + start
        selected = inversion_indices[
            inversion_indices.searchsorted(start) : inversion_indices.searchsorted(stops[-1])
        ]
        elements = stops.searchsorted(selected, side="right")
        # An element is inverted with a suffix of the left run, which ends at its own run's start.
        yield runs[(run_starts - stops)[elements] + selected] >> 1, runs[sources[elements]] >> 1
        start = stops[-1]


def _iterate_merge_passes(values: IndexArray) -> Iterator[tuple[int, IndexArray, IndexArray]]:
    """Yield the run length, the runs and the pairwise merged runs of each pass over `values`.

    An element is encoded as twice its value, plus 1 if it comes from a right run.
    """
    n = len(values)
    indices = np.arange(1 << (n - 1).bit_length(), dtype=np.int32)
    keys = 2 * indices  # the padding is sorted, so it adds no inversions
    keys[:n] = 2 * values
    for bit in range((n - 1).bit_length()):
        width = 1 << bit
        size = -(-n // (2 * width)) * 2 * width
        runs = (keys[:size] & -2) | ((indices[:size] >> bit) & 1)
        keys[:size] = runs
        keys[:size].reshape(-1, 2 * width).sort()
        yield width, runs, keys[:size]
