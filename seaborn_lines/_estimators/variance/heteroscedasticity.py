"""Breusch-Pagan-type score tests for heteroscedasticity, which invalidates a classical interval.

With h a point's leverage and s the residual standard deviation, w = (e/s)² / (1 − h) has mean 1
under homoscedasticity. The two tests detect a dependence of w on f² and on f, where e is the
residual and f the position along the line, as defined in `projection`.
"""

import math

import numpy as np

from ..moments import Moments
from ..sample import FloatArray, Sample
from .projection import compute_row_dots, iterate_projected_blocks

# Critical values of the standard normal distribution.
ONE_SIDED_10_PERCENT = 1.28
TWO_SIDED_5_PERCENT = 1.96


def select_heteroscedastic_slopes(sample: Sample, m: Moments, slopes: list[float]) -> list[float]:
    """Return the `slopes` whose lines have heteroscedastic residuals in `sample`."""
    sums = np.zeros((4, len(slopes)))
    for intercept_column, e, f in iterate_projected_blocks(sample, m, slopes):
        intercept_complement = m.n - intercept_column * intercept_column
        sums += compute_score_sums(e, f, intercept_column, intercept_complement)
    return [
        slope
        for slope, line_sums in zip(slopes, sums.T.tolist(), strict=True)
        if is_heteroscedastic(line_sums, m)
    ]


def compute_score_sums(
    e: FloatArray,
    f: FloatArray,
    intercept_column: FloatArray | float,
    intercept_complement: FloatArray | float,
) -> FloatArray:
    """Return Σw·f², Σw·f, Σf⁴ and Σ(intercept_column·f)² for each line, with w divided by df.

    `intercept_complement` is n·(1 − the intercept's part of the leverage).
    """
    ff = f * f
    w = intercept_complement - ff
    # In place, because allocation would cost as much as the arithmetic.
    np.divide(e, w, out=w)
    w *= e
    if isinstance(intercept_column, np.ndarray):
        f = f * intercept_column
        weighted_ff = compute_row_dots(f, f)
    else:  # without weights the column is all 1, or all 0 for a line through the origin
        weighted_ff = compute_row_dots(f, f) * intercept_column
    return np.array(
        [compute_row_dots(w, ff), compute_row_dots(w, f), compute_row_dots(ff, ff), weighted_ff]
    )


def is_heteroscedastic(sums: list[float], m: Moments) -> bool:
    """Return whether either score test rejects, from one line's `compute_score_sums` totals."""
    wff, wf, f4, weighted_ff = sums
    # For two equal-sized groups both sides are 0; the tolerance keeps rounding from rejecting.
    excess = wff * m.df - m.n * (1 + 1e-9)
    has_excess_slope_variance = excess > ONE_SIDED_10_PERCENT * math.sqrt(2 * max(f4 - m.n, 0))
    has_variance_trend = weighted_ff > 0 and (
        abs(wf * m.df) > TWO_SIDED_5_PERCENT * math.sqrt(2 * weighted_ff)
    )
    return has_excess_slope_variance or has_variance_trend
