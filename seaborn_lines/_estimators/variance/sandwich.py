"""Leave-one-out changes per point or cluster: the terms of the sandwich (HC3) covariance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import huber
from ..moments import BLOCK_SIZE, Moments
from ..sample import FloatArray, Sample
from .projection import (
    compute_projection,
    compute_rotations,
    compute_row_dots,
    iterate_centered_blocks,
)


class ChangeSums(NamedTuple):
    """Sums of products of the leave-one-out changes in a line's height (h) and slope (b)."""

    hh: float
    bb: float
    hb: float
    h4: float
    b4: float
    min_leverage_complement: float
    """The minimum of 1 − leverage. If it is 0, one point or cluster determines the slope."""


class _Changes(NamedTuple):
    """The changes in one block, with a row per line and a column per point or cluster."""

    height: FloatArray
    slope: FloatArray
    leverage_complement: FloatArray
    """n·(1 − leverage)."""
    centroid: FloatArray | None
    """None if the centroid's covariance equals the classical one."""


def sum_leave_one_out_changes(
    samples: list[Sample], m: Moments, slopes: list[float], robust: bool
) -> tuple[list[ChangeSums], FloatArray]:
    """Return the `ChangeSums` for each of `slopes`, and the covariance matrix of the centroid.

    `samples` are one or two clusterings of the same points. Their sums are added.
    """
    hh, bb, hb, h4, b4 = np.zeros((5, len(slopes)))
    min_complement = np.ones(len(slopes))
    covariance = np.zeros((2, 2))
    for sample in samples:
        if robust:
            iterate_changes = _iterate_robust_changes
        elif sample.units is None:
            iterate_changes = _iterate_point_changes
        else:
            iterate_changes = _iterate_cluster_changes
        for changes in iterate_changes(sample, m, slopes):
            height, slope = changes.height, changes.slope
            hb += compute_row_dots(height, slope)
            hh += compute_row_dots(height, height)
            bb += compute_row_dots(slope, slope)
            height *= height
            slope *= slope
            h4 += compute_row_dots(height, height)
            b4 += compute_row_dots(slope, slope)
            block_minimum = changes.leverage_complement.min(axis=1) / m.n
            min_complement = np.minimum(min_complement, block_minimum)
            if changes.centroid is None:
                covariance = np.eye(2)
            else:
                covariance = covariance + m.n * changes.centroid @ changes.centroid.T
    rows = np.array([hh, bb, hb, h4, b4, min_complement]).T.tolist()
    return [
        ChangeSums(hh=hh, bb=bb, hb=hb, h4=h4, b4=b4, min_leverage_complement=complement)
        for hh, bb, hb, h4, b4, complement in rows
    ], covariance


def _iterate_point_changes(sample: Sample, m: Moments, slopes: list[float]) -> Iterator[_Changes]:
    """Yield the changes from omitting each point of `sample`, one block at a time."""
    projection = compute_projection(m, slopes)
    for intercept_column, centered in iterate_centered_blocks(sample, m):
        e, f = (projection @ centered).reshape(2, -1, centered.shape[1])
        intercept_complement = m.n - intercept_column * intercept_column
        complement = intercept_complement - f * f
        # In place, because allocation would cost as much as the arithmetic.
        e /= complement
        f *= e
        centroid_delta = None
        if sample.weights is not None or m.through_origin:
            e *= intercept_column
            whitened = m.whitening_matrix @ centered
            centroid_delta = whitened * (intercept_column / intercept_complement)
        yield _Changes(height=e, slope=f, leverage_complement=complement, centroid=centroid_delta)


def _iterate_cluster_changes(sample: Sample, m: Moments, slopes: list[float]) -> Iterator[_Changes]:
    """Yield the changes in the regression of e on f from omitting each cluster of `sample`.

    a is the intercept column, and (u, v) a whitened point. A name such as `af` is Σa·f over the
    cluster. The line has e = q·u + p·v and f = p·u − q·v.
    """
    totals = np.zeros((6, sample.cluster_count))
    for block_index, (a, centered) in enumerate(iterate_centered_blocks(sample, m)):
        u, v = m.whitening_matrix @ centered
        cluster_ids = sample.units[block_index * BLOCK_SIZE : (block_index + 1) * BLOCK_SIZE]
        for total, term in zip(totals, (a * a, a * u, a * v, u * u, u * v, v * v), strict=True):
            np.add.at(total, cluster_ids, term)
    to_e, to_f = compute_rotations(m, slopes)
    q, p = to_e.T[..., None]
    for start in range(0, totals.shape[1], BLOCK_SIZE):
        block = totals[:, start : start + BLOCK_SIZE]
        aa, _, _, uu, uv, vv = block
        a_uv = block[1:3]
        ae, af = to_e @ a_uv, to_f @ a_uv
        remaining_aa = m.n - aa
        remaining_ff = m.n - (p * p * uu - 2 * p * q * uv + q * q * vv)
        fe = p * q * (uu - vv) + (p * p - q * q) * uv
        determinant = remaining_aa * remaining_ff - af * af
        yield _Changes(
            height=(remaining_ff * ae + af * fe) / determinant,
            slope=(af * ae + remaining_aa * fe) / determinant,
            leverage_complement=determinant / m.n,
            centroid=a_uv / remaining_aa,
        )


def _iterate_robust_changes(sample: Sample, m: Moments, slopes: list[float]) -> Iterator[_Changes]:
    """Yield the first-order changes in the Huber estimates, with the HC3 leverage correction."""
    points = m.whiten_points(sample.x, sample.y)
    influence = sample.sum_by_cluster(huber.compute_huber_influence(points)) / m.n
    winsorized = points * huber.compute_huber_weights(points)
    to_e, to_f = compute_rotations(m, slopes)
    q, p = to_e.T[..., None]
    centroid_delta, (uu, uv, vv) = influence[:2], influence[2:]
    complement = m.n - sample.sum_by_cluster(1 + (to_f @ winsorized) ** 2)
    squared_norms = (winsorized**2).sum(axis=0, keepdims=True)
    centroid_complement = m.n - sample.sum_by_cluster(1 + squared_norms / 2)
    yield _Changes(
        height=to_e @ centroid_delta * (m.n / complement),
        slope=(p * q * (uu - vv) + (p * p - q * q) * uv) * (m.n / complement),
        leverage_complement=complement,
        centroid=centroid_delta * (m.n / centroid_complement),
    )


def compute_slope_changes(sample: Sample, m: Moments, pooled: Moments, slope: float) -> FloatArray:
    """Return the absolute change in `slope` from omitting each point of `sample`.

    `pooled` holds the pooled moments of all groups for a common slope, and is otherwise `m`.
    """
    projection = compute_projection(pooled, [slope])
    changes = []
    for intercept_column, centered in iterate_centered_blocks(sample, m):
        e, f = projection @ centered
        changes.append(e * f / (pooled.n * (1 - intercept_column**2 / m.n) - f * f))
    return np.nan_to_num(np.abs(np.concatenate(changes)), posinf=0)
