"""Sample moments (means, standard deviations and correlation), computed in one blocked pass."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._utils.exceptions import LinesError, TooFewPointsError, format_count
from .sample import FloatArray, FloatPair

# Small enough to fit in the CPU cache, and for BLAS to remain single-threaded.
BLOCK_SIZE = 10_000
ROUNDING_TOLERANCE = 1e-14
"""A correlation or a relative difference below this is treated as 0."""
ONES = np.ones(BLOCK_SIZE)


class Moments(NamedTuple):
    """The sufficient statistics of the closed-form lines, written `m` in formulas.

    With W = `total_weight`, Sxx = W·sx², Syy = W·sy² and Sxy = W·r·sx·sy, about (x, y). Standard
    deviations and r are stored instead of the sums because their products cannot overflow. For a
    batch of samples, the fields are arrays.

    It is a NamedTuple only for construction speed: build it by keyword and read it by name.
    """

    n: int
    df: int
    total_weight: float
    centroid: FloatPair
    x: Any
    y: Any
    """(x, y) is the centroid, or the origin if the lines must pass through it."""
    sx: Any
    sy: Any
    r: Any
    """0 if a variable is constant."""
    unexplained_fraction: float
    """1 − r², computed without cancellation."""
    scale: FloatPair
    """The divisors that standardize x and y: the SDs, or the magnitude of a constant variable."""

    @property
    def through_origin(self) -> bool:
        return self.df == self.n - 1

    @property
    def se(self) -> float:
        """√((1 − r²)/df): the standard error of the y-on-x slope, in standard units."""
        return (np.float64(self.unexplained_fraction) / self.df) ** 0.5

    @property
    def z_se(self) -> float:
        """The standard error of Fisher's z."""
        return 1 / math.sqrt(self.df - 1) if self.df > 1 else math.nan

    def standardize(self, x: FloatArray, y: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return `x` and `y`, centered and divided by `scale`."""
        return (x - self.x) / self.scale[0], (y - self.y) / self.scale[1]

    def center_points(self, x: FloatArray, y: FloatArray) -> FloatArray:
        """Return the centered `x` and `y` as a 2 × n array."""
        centered = np.empty((2, len(x)))
        np.subtract(x, self.x, out=centered[0])
        np.subtract(y, self.y, out=centered[1])
        return centered

    @property
    def whitening_matrix(self) -> FloatArray:
        """The map from centered points to uncorrelated unit-variance rows: x, and y's residual."""
        s = math.sqrt(self.unexplained_fraction)
        return np.array([[1 / self.sx, 0], [-self.r / s / self.sx, 1 / s / self.sy]])

    def whiten_points(self, x: FloatArray, y: FloatArray) -> FloatArray:
        """Return `x` and `y`, centered and multiplied by `whitening_matrix`, as a 2 × n array."""
        return self.whitening_matrix @ self.center_points(x, y)

    def whiten_coefficients(self, a: float, b: float) -> FloatPair:
        """Return the coefficients of `a`·x + `b`·y on the two rows of `whiten_points`."""
        return a * self.sx + b * self.sy * self.r, b * self.sy * self.unexplained_fraction**0.5

    def swap_axes(self) -> "Moments":
        """Return the moments with x and y exchanged."""
        return Moments(
            n=self.n,
            df=self.df,
            total_weight=self.total_weight,
            centroid=self.centroid[::-1],
            x=self.y,
            y=self.x,
            sx=self.sy,
            sy=self.sx,
            r=self.r,
            unexplained_fraction=self.unexplained_fraction,
            scale=self.scale[::-1],
        )


def compute_moments(
    x: FloatArray, y: FloatArray, weights: FloatArray | None = None, through_origin: bool = False
) -> Moments:
    """Return the moments of the rows without NaN. Raise FloatingPointError on an infinite value."""
    max_weight = 1.0 if weights is None else float(weights.max(initial=0))
    relative_weights = None if weights is None else weights / max_weight
    n, weight_sum, mean, (vx, vy, cov) = _compute_central_moments(x, y, relative_weights)
    if not (1e-200 < vx < 1e200 and 1e-200 < vy < 1e200):
        # Squares may have overflowed or underflowed. Rescaling by powers of two is exact.
        x_exponent, y_exponent = (math.frexp(np.nanmax(np.abs(v)) or 1.0)[1] - 1 for v in (x, y))
        if x_exponent or y_exponent:
            scaled_moments = compute_moments(
                np.ldexp(x, -x_exponent), np.ldexp(y, -y_exponent), weights, through_origin
            )
            return _rescale_moments(scaled_moments, 2.0**x_exponent, 2.0**y_exponent)
    if vx == vy == 0:
        raise TooFewPointsError(f"A line needs two distinct points, but all {n} are the same.")

    x0, y0 = (0.0, 0.0) if through_origin else mean
    if through_origin:
        vx, vy, cov = vx + mean[0] ** 2, vy + mean[1] ** 2, cov + mean[0] * mean[1]
    sx, sy = math.sqrt(vx), math.sqrt(vy)
    r = cov / sx / sy if sx and sy else 0.0
    unexplained_fraction = 1 - r * r if sx and sy else 0.0
    if abs(r) < ROUNDING_TOLERANCE:
        r = 0.0
    elif unexplained_fraction < 1e-3:
        # 1 − r² has lost precision to cancellation, so recompute it from the residuals.
        rss = _sum_squared_residuals(x, y, relative_weights, (x0, y0), cov / vx, through_origin)
        residual_variance = rss / weight_sum
        rounding_error = 4e-16 * (abs(y0) + sy + abs(cov / vx) * (abs(x0) + sx))
        is_resolvable = residual_variance > rounding_error**2
        unexplained_fraction = residual_variance / vy if is_resolvable else 0.0
        r = math.copysign(math.sqrt(1 - unexplained_fraction), r)
    return Moments(
        n=n,
        df=n - 1 if through_origin else n - 2,
        total_weight=weight_sum * max_weight,
        centroid=mean,
        x=x0,
        y=y0,
        # With numpy floats, a vertical slope evaluates to inf instead of raising ZeroDivisionError.
        sx=np.float64(sx),
        sy=np.float64(sy),
        r=np.float64(r),
        unexplained_fraction=unexplained_fraction,
        scale=(sx or 1.0, sy or 1.0),
    )


def compute_coincident_moments(
    x: FloatArray, y: FloatArray, weights: FloatArray | None, through_origin: bool
) -> Moments:
    """Return the moments of coincident points, which define a line only if its slope is fixed."""
    n, point = len(x), (float(x[0]), float(y[0]))
    x0, y0 = (0.0, 0.0) if through_origin else point
    dx, dy = np.float64(point[0] - x0), np.float64(point[1] - y0)
    return Moments(
        n=n,
        df=n - 1 if through_origin else n - 2,
        total_weight=float(n if weights is None else weights.sum()),
        centroid=point,
        x=x0,
        y=y0,
        sx=abs(dx),
        sy=abs(dy),
        r=np.sign(dx * dy),
        unexplained_fraction=0.0,
        scale=(float(abs(dx)) or 1.0, float(abs(dy)) or 1.0),
    )


def _compute_central_moments(
    x: FloatArray, y: FloatArray, weights: FloatArray | None
) -> tuple[int, float, FloatPair, tuple[float, float, float]]:
    """Return the row count, the total weight, the means, and (var x, var y, covariance)."""
    origin = _choose_origin(x), _choose_origin(y)
    for _ in range(4):
        n, sum_x, sum_y, sxx, syy, sxy = _accumulate_sums(x, y, weights, origin)
        if n < 2:
            suffix = f" of {len(x)}" if n < len(x) else ""
            raise TooFewPointsError(
                f"A line needs two distinct points, but has {format_count(n, 'usable row')}"
                f"{suffix}."
            )
        weight_sum = float(n if weights is None else weights.sum())
        dx, dy = sum_x / weight_sum, sum_y / weight_sum
        vx, vy = sxx / weight_sum - dx * dx, syy / weight_sum - dy * dy
        cov = sxy / weight_sum - dx * dy
        origin = origin[0] + dx, origin[1] + dy
        # An origin far from the points causes cancellation, so repeat the pass about the mean.
        if not (dx * dx > 1000 * vx or dy * dy > 1000 * vy):
            break
    return n, weight_sum, origin, (max(vx, 0.0), max(vy, 0.0), cov)


def _choose_origin(values: FloatArray) -> float:
    """Return one of `values`, or 0 if that is close enough to them to skip the subtraction."""
    subsample = values[:1] if len(values) <= BLOCK_SIZE else values[:: len(values) // 16]
    finite = [value for value in subsample.tolist() if math.isfinite(value)]
    return finite[0] if finite and abs(finite[0]) > 5 * (max(finite) - min(finite)) else 0.0


def _accumulate_sums(
    x: FloatArray, y: FloatArray, weights: FloatArray | None, origin: FloatPair
) -> tuple[int, float, float, float, float, float]:
    """Return the count of complete rows and the weighted Σx, Σy, Σx², Σy², Σxy about `origin`."""
    n, sum_x, sum_y, sxx, syy, sxy = len(x), 0.0, 0.0, 0.0, 0.0, 0.0
    for start in range(0, len(x), BLOCK_SIZE):
        block = slice(start, start + BLOCK_SIZE)
        dx, dy = x[block], y[block]
        if origin != (0, 0) or not (dx.flags.contiguous and dy.flags.contiguous):
            dx, dy = dx - origin[0], dy - origin[1]
        w = ONES[: len(dx)] if weights is None else weights[block]
        weighted_dx = dx if weights is None else w * dx
        block_sxy = weighted_dx.dot(dy)
        if not math.isfinite(block_sxy):
            missing_indices = np.flatnonzero(np.isnan(dx) | np.isnan(dy))
            dx, dy, n = dx.copy(), dy.copy(), n - len(missing_indices)
            dx[missing_indices] = dy[missing_indices] = 0
            weighted_dx = dx if weights is None else w * dx
            block_sxy = weighted_dx.dot(dy)
            if not math.isfinite(block_sxy) and np.isinf([x[block], y[block]]).any():
                raise FloatingPointError
        sum_x, sxx, sxy = sum_x + w.dot(dx), sxx + weighted_dx.dot(dx), sxy + block_sxy
        sum_y, syy = sum_y + w.dot(dy), syy + (dy if weights is None else w * dy).dot(dy)
    return n, float(sum_x), float(sum_y), float(sxx), float(syy), float(sxy)


def _sum_squared_residuals(
    x: FloatArray,
    y: FloatArray,
    weights: FloatArray | None,
    origin: FloatPair,
    slope: float,
    through_origin: bool,
) -> float:
    """Return the weighted sum of squared vertical residuals from the line through `origin`."""
    weight_sum = residual_sum = rss = 0.0
    for start in range(0, len(x), BLOCK_SIZE):
        block = slice(start, start + BLOCK_SIZE)
        residuals = (y[block] - origin[1]) - slope * (x[block] - origin[0])
        is_missing = np.isnan(residuals)
        residuals[is_missing] = 0
        w = 1.0 - is_missing if weights is None else weights[block]
        weight_sum += w.sum()
        residual_sum += w.dot(residuals)
        rss += (w * residuals).dot(residuals)
    # Rounding error in the centroid gives the residuals a nonzero mean, which is removed.
    return float(rss if through_origin else rss - residual_sum * residual_sum / weight_sum)


def _rescale_moments(moments: Moments, x_factor: float, y_factor: float) -> Moments:
    """Return the moments of `x_factor`·x and `y_factor`·y."""
    sx, sy = moments.sx * x_factor, moments.sy * y_factor
    if sx and sy and not 1e-300 < sy / sx < 1e300:
        raise LinesError(
            "The standard deviations of x and y must differ by a factor below 1e300 for the slope "
            f"to be representable; got {sx:.3g} and {sy:.3g}. Rescale x or y."
        )
    return moments._replace(
        centroid=(moments.centroid[0] * x_factor, moments.centroid[1] * y_factor),
        x=moments.x * x_factor,
        y=moments.y * y_factor,
        sx=sx,
        sy=sy,
        scale=(moments.scale[0] * x_factor, moments.scale[1] * y_factor),
    )


def compute_moment_terms(
    x: FloatArray, y: FloatArray, weights: FloatArray | None, moments: Moments
) -> FloatArray:
    """Return weighted rows of 1, u, v, u², v² and uv, for the standardized points (u, v).

    The sums for any resample are then a single matrix product.
    """
    u, v = moments.standardize(x, y)
    terms = np.array([np.ones(len(u)), u, v, u * u, v * v, u * v])
    return terms if weights is None else terms * (weights / weights.max())


def compute_moments_from_sums(sums: FloatArray, moments: Moments) -> Moments:
    """Return batched moments from `sums` of `compute_moment_terms`, one column per resample."""
    u, v, uu, vv, uv = sums[1:] / sums[0]
    if moments.through_origin:
        u = v = np.zeros_like(u)
    su, sv = (
        np.sqrt(np.where((var := square - mean * mean) > 10 * ROUNDING_TOLERANCE * square, var, 0))
        for mean, square in ((u, uu), (v, vv))
    )
    r = np.where(su * sv > 0, (uv - u * v) / (su * sv), 0)
    x_scale, y_scale = moments.scale
    return moments._replace(
        x=moments.x + u * x_scale, y=moments.y + v * y_scale, sx=su * x_scale, sy=sv * y_scale, r=r
    )
