"""Residuals and fitted points: the projection of a sample onto a line under an error model."""

from typing import Any

import numpy as np

from .band import compute_direction_cosines
from .moments import Moments
from .sample import FloatArray, FloatPair, Sample

ErrorModel = tuple[Any, Any, Any]
"""The error SDs of x and y, up to a common factor, and the correlation of the errors."""


def project_onto_line(
    sample: Sample, moments: Moments, point: FloatPair, slope: float, error_model: ErrorModel
) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """Return each point's maximum-likelihood true x and y, residual, and 1 / residual variance.

    Residuals are perpendicular, in standard units, to the line through `point` with `slope`.
    """
    (x_scale, y_scale), (cos, sin) = moments.scale, compute_direction_cosines(slope, moments.scale)
    xerr, yerr, error_correlation = error_model
    xerr, yerr = np.divide(xerr, x_scale), np.divide(yerr, y_scale)
    max_error = max(np.max(xerr), np.max(yerr))  # Normalize so that squares cannot overflow.
    xerr, yerr = xerr / max_error, yerr / max_error
    error_covariance = error_correlation * xerr * yerr
    # The covariances of the x error and the y error with the residual.
    x_covariance = cos * error_covariance - sin * xerr * xerr
    y_covariance = cos * yerr * yerr - sin * error_covariance
    residuals = (sample.y - point[1]) / y_scale * cos - (sample.x - point[0]) / x_scale * sin
    precisions = np.ones(len(residuals)) / (cos * y_covariance - sin * x_covariance)
    weighted_residuals = residuals * precisions
    fitted_x = sample.x - x_scale * weighted_residuals * x_covariance
    fitted_y = sample.y - y_scale * weighted_residuals * y_covariance
    return fitted_x, fitted_y, residuals, precisions
