"""Partial correlation: the moments of x and y after regression on covariates."""

from collections.abc import Sequence

import numpy as np

from .._utils.exceptions import LinesError
from .moments import Moments, compute_moments
from .sample import FloatArray

# The minimum ratio of residual SD to original SD, as in R's lm. Rounding error accumulates over
# several projections, so exact collinearity does not give exactly 0.
_RANK_TOLERANCE = 1e-7


def compute_partial_moments(
    x: FloatArray, y: FloatArray, covariates: Sequence[FloatArray], names: Sequence[str]
) -> Moments:
    """Return the moments of `x` and `y` after removing `covariates` by modified Gram-Schmidt.

    `names` labels x, y and each covariate, in that order, in error messages.
    """
    covariate_count = len(covariates)
    if len(x) < covariate_count + 3:
        raise LinesError(
            f"A partial correlation with z={list(names[2:])} requires {covariate_count + 3} "
            f"complete rows; got {len(x)}. Pass more rows"
            f"{' or fewer covariates' if covariate_count > 1 else ''}."
        )
    columns, column_names = [*covariates, x, y], [*names[2:], *names[:2]]
    for index, (column, name) in enumerate(zip(columns, column_names, strict=True)):
        if column.min() == column.max():
            advice = " Remove it from z." if index < covariate_count else ""
            raise LinesError(
                f"{name!r} is constant: it has no variation in the {len(x)} complete rows.{advice}"
            )

    residuals, unexplained_fractions = list(columns), np.ones(len(columns))
    with np.errstate(all="ignore"):
        for pivot in range(covariate_count):
            for index in range(pivot + 1, len(columns)):
                moments = compute_moments(residuals[pivot], residuals[index])
                unexplained_fractions[index] *= moments.unexplained_fraction
                if unexplained_fractions[index] <= (_RANK_TOLERANCE**2 if pivot else 0):
                    predictors = _find_predictors(columns[index], columns[: pivot + 1])
                    raise LinesError(
                        _format_collinearity_error(
                            column_names[index],
                            [column_names[predictor] for predictor in predictors],
                            is_covariate=index < covariate_count,
                        )
                    )
                u, v = moments.standardize(residuals[pivot], residuals[index])
                residuals[index] = v - moments.r * u
        moments = compute_moments(residuals[-2], residuals[-1])
    return moments._replace(df=moments.df - covariate_count)


def _find_predictors(response: FloatArray, candidates: list[FloatArray]) -> list[int]:
    """Return the indices of the `candidates` of which `response` is a linear function."""
    pairs = [
        compute_moments(column, response).standardize(column, response) for column in candidates
    ]
    design = np.column_stack([predictor for predictor, _ in pairs])
    coefficients = np.abs(np.linalg.lstsq(design, pairs[0][1], rcond=None)[0])
    return np.flatnonzero(coefficients > _RANK_TOLERANCE * coefficients.max()).tolist()


def _format_collinearity_error(name: str, predictor_names: list[str], is_covariate: bool) -> str:
    dependency = f"{name!r} is a linear function of {', '.join(map(repr, predictor_names))}"
    if is_covariate:
        return f"The covariates in z are collinear: {dependency}. Remove {name!r} from z."
    return (
        f"{dependency}, so it has no variation left to correlate. "
        f"Remove {predictor_names[-1]!r} from z."
    )
