"""Method agreement: Bland-Altman limits of agreement and Lin's concordance correlation."""

import math
from typing import NamedTuple

import numpy as np

from .._estimators.correlation import compute_concordance
from .._estimators.distributions import compute_t_quantile
from .._estimators.moments import compute_moments
from .._estimators.sample import FloatArray, FloatPair, Sample
from .._inputs.fit_options import read_confidence_level, read_flag
from .._inputs.quantities import convert_to_unit, resolve_physical_unit
from .._inputs.row_filtering import select_valid_rows
from .._inputs.table import check_not_empty, read_sample, read_table
from .._results.point_statistics import compute_rmse
from .._results.statistics import Agreement
from .._utils.exceptions import LinesError, format_count
from .._utils.type_aliases import Column, TableLike

AGREEMENT_SD_MULTIPLIER = 1.96
"""The limits of agreement lie this many standard deviations from the mean difference."""


class LimitsOfAgreement(NamedTuple):
    """The Bland-Altman statistics, as documented in `Agreement`."""

    bias: float
    bias_ci: FloatPair
    sd: float
    limits: FloatPair
    limits_ci: tuple[FloatPair, FloatPair]


def compute_means_and_differences(
    x: FloatArray, y: FloatArray, percent: bool
) -> tuple[FloatArray, FloatArray]:
    """Return each pair's mean and y − x, the latter as a percentage of the mean if `percent`."""
    means = x / 2 + y / 2
    return means, 100 * (y - x) / means if percent else y - x


def compute_limits_of_agreement(
    differences: FloatArray, confidence_level: float
) -> LimitsOfAgreement:
    """Return the bias and limits of `differences`, with exact (noncentral t) limit intervals."""
    from scipy.stats import nct

    n, bias, sd = len(differences), float(differences.mean()), float(differences.std(ddof=1))
    se, tail_probability = sd / math.sqrt(n), (100 - confidence_level) / 200
    half_width = compute_t_quantile(confidence_level, n - 1) * se
    noncentrality = AGREEMENT_SD_MULTIPLIER * math.sqrt(n)
    quantiles = nct.ppf([tail_probability, 1 - tail_probability], n - 1, noncentrality)
    inner_offset, outer_offset = (se * quantiles).tolist()
    return LimitsOfAgreement(
        bias=bias,
        bias_ci=(bias - half_width, bias + half_width),
        sd=sd,
        limits=(bias - AGREEMENT_SD_MULTIPLIER * sd, bias + AGREEMENT_SD_MULTIPLIER * sd),
        limits_ci=(
            (bias - outer_offset, bias - inner_offset),
            (bias + inner_offset, bias + outer_offset),
        ),
    )


def compute_agreement(
    data: TableLike | None, x: Column, y: Column, percent: object, ci: object
) -> tuple[Agreement, Sample]:
    """Return the agreement of `y` with `x`, and every row's (mean, difference) for plotting."""
    confidence_level, percent = read_confidence_level(ci), read_flag("percent", percent)
    table = read_table(data, {"x": x, "y": y})
    x, y = table.columns.get("x"), table.columns.get("y")
    physical_unit = resolve_physical_unit(x) or resolve_physical_unit(y)
    raw_sample, _ = read_sample(None, x, convert_to_unit(y, physical_unit, "y"), {})
    check_not_empty(raw_sample)
    for parameter, variable in zip("xy", raw_sample.variables, strict=True):
        if variable.is_date:
            raise LinesError(
                f"x and y must be numeric measurements of one quantity; got dates for {parameter}."
            )
    sample = select_valid_rows(raw_sample)
    if (n := len(sample.x)) < 3:
        raise LinesError(f"x and y must have at least three complete pairs; got {n}.")
    if percent and (zero_mean_count := int(np.count_nonzero(sample.x + sample.y == 0))):
        raise LinesError(
            "percent=True divides by each pair's mean, which is zero in "
            f"{format_count(zero_mean_count, 'row')}. Drop those rows, or pass percent=False."
        )
    with np.errstate(all="ignore"):
        means, differences = compute_means_and_differences(raw_sample.x, raw_sample.y, percent)
        valid_differences = (
            differences if sample.source_rows is None else differences[sample.source_rows]
        )
        limits = compute_limits_of_agreement(valid_differences, confidence_level)
        ccc, ccc_ci = compute_concordance(compute_moments(sample.x, sample.y), confidence_level)
    result = Agreement(
        n=n,
        n_dropped=len(differences) - n,
        **limits._asdict(),
        rmse=compute_rmse(valid_differences),
        ccc=ccc,
        ccc_ci=ccc_ci,
        _confidence_level=confidence_level,
        _is_percent=percent,
        _variable_names=(table.get_column_name("x"), table.get_column_name("y")),
    )
    return result, Sample(means, differences)
