"""Project points onto residual and position, so that any moment line is an OLS regression.

A line computed from moments has a residual e that is uncorrelated with a position f along the
line, so one calculation on e and f gives the variances of every such line. Both e and f have
mean 0 and variance 1.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..band import compute_direction_cosines
from ..moments import BLOCK_SIZE, Moments
from ..sample import FloatArray, Sample


def compute_rotations(m: Moments, slopes: list[float]) -> FloatArray:
    """Return the two matrices that map whitened points to e and to f, with a row per slope."""
    to_e, to_f = [], []
    r, s = float(m.r), math.sqrt(m.unexplained_fraction)
    for slope in slopes:
        cos, sin = compute_direction_cosines(slope, m.scale)
        p, q = s * cos, r * cos - sin
        norm = math.hypot(p, q)
        to_e.append((q / norm, p / norm))
        to_f.append((p / norm, -q / norm))
    return np.array([to_e, to_f])


def compute_projection(m: Moments, slopes: list[float]) -> FloatArray:
    """Return the matrix that maps centered points to e for each of `slopes`, then f for each."""
    return compute_rotations(m, slopes).reshape(-1, 2) @ m.whitening_matrix


def iterate_centered_blocks(
    sample: Sample, m: Moments
) -> Iterator[tuple[FloatArray | float, FloatArray]]:
    """Yield each block's intercept column and centered points, times √(weight / mean weight)."""
    for start in range(0, len(sample.x), BLOCK_SIZE):
        rows = slice(start, start + BLOCK_SIZE)
        centered = m.center_points(sample.x[rows], sample.y[rows])
        if m.n < len(sample.x):  # set missing rows to the centroid, where their terms are 0
            centered[:, np.flatnonzero(np.isnan(centered).any(axis=0))] = 0
        intercept_column: FloatArray | float = 1.0
        if sample.weights is not None:
            intercept_column = np.sqrt(sample.weights[rows] / m.total_weight * m.n)
            centered *= intercept_column
        yield 0.0 if m.through_origin else intercept_column, centered


def iterate_projected_blocks(
    sample: Sample, m: Moments, slopes: list[float]
) -> Iterator[tuple[FloatArray | float, FloatArray, FloatArray]]:
    """Yield each block's intercept column, e and f. e and f have a row for each of `slopes`."""
    projection = compute_projection(m, slopes)
    for intercept_column, centered in iterate_centered_blocks(sample, m):
        projected = projection @ centered
        yield intercept_column, projected[: len(slopes)], projected[len(slopes) :]


def compute_row_dots(a: FloatArray, b: FloatArray) -> FloatArray:
    """Return the row-wise dot products of `a` and `b`. A batched matrix product runs in BLAS."""
    return (a[:, None] @ b[:, :, None]).ravel()
