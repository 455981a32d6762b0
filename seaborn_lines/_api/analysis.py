"""The public functions that compute results without plotting."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np

from .._estimators.correlation import Correlation
from .._estimators.partial_correlation import compute_partial_moments
from .._fitting.agreement import compute_agreement
from .._fitting.group_fits import can_auto_standardize, fit_by_hue, has_large_sd_ratio
from .._fitting.influence import compute_influence_diagnostics
from .._fitting.single_fit import fit_raw_sample
from .._fitting.slope_comparison import SlopeComparison, compute_slope_comparison
from .._inputs.covariates import split_covariates
from .._inputs.fit_options import read_confidence_level, read_fit_options
from .._inputs.row_filtering import select_valid_rows
from .._inputs.table import check_not_empty, read_numeric_column, read_sample
from .._results.fit import Fit, Fits
from .._results.statistics import Agreement, PartialCorrelation
from .._utils.exceptions import LinesError
from .._utils.parameter_docs import INFLUENCE_PARAMETERS, inherit_parameter_docs
from .._utils.signatures import (
    N_BOOT,
    SEED,
    THREE_LINES,
    accept_positional_data,
    check_call_signature,
)
from .._utils.type_aliases import (
    CiMethod,
    Column,
    Covariates,
    FitKeywords,
    InfluenceKeywords,
    LogScale,
    Methods,
    RequiredColumn,
    Seed,
    TableLike,
)

if TYPE_CHECKING:
    from pandas import DataFrame


@overload
def fit_lines(
    x: Column,
    y: Column,
    *,
    data: TableLike | None = ...,
    hue: None = ...,
    **options: Unpack[FitKeywords],
) -> Fit: ...
@overload
def fit_lines(
    data: TableLike, /, *, x: Column, y: Column, hue: None = ..., **options: Unpack[FitKeywords]
) -> Fit: ...
@overload
def fit_lines(
    x: Column,
    y: Column,
    *,
    data: TableLike | None = ...,
    hue: RequiredColumn,
    **options: Unpack[FitKeywords],
) -> Fits: ...
@overload
def fit_lines(
    data: TableLike, /, *, x: Column, y: Column, hue: RequiredColumn, **options: Unpack[FitKeywords]
) -> Fits: ...
@accept_positional_data
@check_call_signature
def fit_lines(
    x: Column,
    y: Column,
    *,
    data: TableLike | None = None,
    methods: Methods = THREE_LINES,
    ci: float | None = 95,
    ci_method: CiMethod = None,
    units: Column = None,
    hue: Column = None,
    hue_order: Iterable[Hashable] | None = None,
    common_slope: bool = False,
    log_scale: LogScale = None,
    standardize: bool | None = None,
    robust: bool = False,
    through_origin: bool = False,
    weights: Column = None,
    xerr: Column = None,
    yerr: Column = None,
    err_corr: Column = None,
    exclude: Column = None,
    n_boot: int = N_BOOT,
    seed: Seed = SEED,
) -> Fit | Fits:
    """Fit lines to x and y, without plotting.

    The table may also be the first argument, as in ``fit_lines(table, x="a", y="b")``.

    Parameters
    ----------
    x, y : str or array-like
        Column names in `data`, or vectors of numbers or dates. Series are aligned by index, and
        rows with missing values are dropped.
    data : DataFrame, dict or structured array, optional
        The table that contains the named columns: a pandas, polars or Arrow table, a dict of
        columns, or a record array.
    methods : str or list of str
        The lines to fit: any of y_on_x, x_on_y, orthogonal, deming, geometric_mean, bisector,
        york, theil_sen, passing_bablok and weighted_deming. On a plot, [] draws no line, and
        requires `annot` or `ellipse`.
    ci : float or None
        The confidence level, in percent. With None, intervals are at 95% and a plot draws no
        bands by default.
    ci_method : str, optional
        The method of the confidence intervals. 'auto', the default, uses each line's classical
        interval, or its sandwich interval if the residuals are clearly heteroscedastic. 'serial'
        also allows for autocorrelation in the order of x. It is the default if x holds dates or
        calendar years; pass 'auto' to opt out. 'classical' always uses the published interval.
        'sandwich' uses the sandwich interval for each line that has one. 'jackknife' and
        'bootstrap' resample the data.
    units : str or array-like, optional
        The subject of each point, for repeated measures. The intervals are then cluster-robust.
    hue : str or array-like, optional
        The grouping variable. Each level is fitted separately.
    hue_order : list, optional
        The levels of `hue` to fit, in order.
    common_slope : bool
        Fit one slope to all the groups. Each group's line passes through that group's centroid.
        r, R² and p then describe the correlation within groups.
    log_scale : bool or (bool, bool), optional
        Fit the log10 of both variables, or of those selected by an (x, y) pair. On a plot, None
        uses the scales of the axes.
    standardize : bool, optional
        Measure the orthogonal line's distances in standard deviations, so that the line does not
        depend on the units. With None, a plot standardizes if the standard deviations of x and y
        differ more than threefold, and `fit_lines` does not standardize.
    robust : bool
        Use Huber's estimates of location and scatter, which limit the influence of outliers on
        the lines and on r.
    through_origin : bool
        Fit no intercept. R² is then uncentred.
    weights : str or array-like, optional
        Relative weights, for the lines computed from moments. A point of weight 0 is dropped.
    xerr, yerr : float, str or array-like, optional
        The standard deviations of the measurement errors. The Deming lines take two numbers, and
        use only their ratio. york takes numbers or columns; with yerr alone, it is the weighted
        regression of y on x.
    err_corr : float, str or array-like, optional
        The correlation between the errors in x and y, for york.
    exclude : str or array-like, optional
        A boolean mask that is True for the rows to exclude from the fit. A plot draws these points
        with hollow markers, or marks them with crosses if they were already drawn.
    n_boot : int
        The number of bootstrap resamples, from 20 to a million.
    seed : int or numpy.random.Generator
        The seed of the bootstrap. The default is fixed, so that results are reproducible.

    Returns
    -------
    Fit or Fits
        A `Fit`, or with `hue`, a `Fits` that has one `Fit` for each level.

    Examples
    --------
    >>> fit = sl.fit_lines([1, 2, 3, 4, 5], [2, 1, 4, 3, 7])
    >>> [round(line.slope, 3) for line in fit.lines]
    [1.2, 1.767, 1.57]
    """
    options = read_fit_options(locals())
    sample, table = read_sample(data, x, y, options.columns)
    check_not_empty(sample)
    if hue is None and (common_slope or hue_order is not None):
        argument = f"common_slope={common_slope!r}" if common_slope else f"hue_order={hue_order!r}"
        raise LinesError(f"{argument} requires groups; got hue=None. Pass hue=.")
    fits = [fit_raw_sample(sample, options)] if hue is None else fit_by_hue(sample, table, options)
    if can_auto_standardize(options) and has_large_sd_ratio(
        [fit._nonrobust_moments for fit in fits]
    ):
        fits = [replace(fit, _would_plot_standardize=True) for fit in fits]
    return fits[0] if hue is None else Fits(fits)


def compare_slopes(
    fits: Iterable[Fit] | Mapping[Any, Fit], method: str | None = None
) -> SlopeComparison:
    """Test whether independent groups differ in slope, elevation or position along the line.

    The tests match the interval method of the fits: Welch's F by default, and the tests of ANCOVA
    or smatr for classical fits.

    Parameters
    ----------
    fits : Fits, list of Fit, or dict of Fit
        The fits of two or more groups. The keys of a dict become the group names.
    method : str, optional
        The line to compare: y_on_x, x_on_y, orthogonal, deming or geometric_mean. Required if
        several methods were fitted.

    Returns
    -------
    SlopeComparison
        `slope` and `slope_ci` estimate the common slope. `statistic` and `pvalue` test for equal
        slopes. It also has the tests `elevation` and `shift`, the `intercepts` of the groups, and
        the pairwise tests in `pairs`.

    Examples
    --------
    >>> penguins = sl.load_example("penguins")
    >>> fits = sl.fit_lines("bill_length_mm", "bill_depth_mm", data=penguins, hue="species")
    >>> result = sl.compare_slopes(fits, "y_on_x")
    >>> round(result.slope, 2), result.pvalue > 0.05, result.elevation.pvalue < 0.001
    (0.2, True, True)
    """
    return compute_slope_comparison(
        Fits([fits] if isinstance(fits, Fit) or not isinstance(fits, Iterable) else fits), method
    )


@overload
def agreement(
    x: Column, y: Column, *, data: TableLike | None = ..., percent: bool = ..., ci: float = ...
) -> Agreement: ...
@overload
def agreement(
    data: TableLike, /, *, x: Column, y: Column, percent: bool = ..., ci: float = ...
) -> Agreement: ...
@accept_positional_data
@check_call_signature
def agreement(
    x: Column, y: Column, *, data: TableLike | None = None, percent: bool = False, ci: float = 95
) -> Agreement:
    """Compute the Bland-Altman bias and limits of agreement, and Lin's concordance.

    Parameters
    ----------
    x, y : str or array-like
        The measurements by the reference method (x) and the new method (y), as column names in
        `data` or as vectors. Differences are y − x.
    data : DataFrame, dict or structured array, optional
        The table that contains the named columns: a pandas, polars or Arrow table, a dict of
        columns, or a record array.
    percent : bool
        Express each difference as a percentage of its pair's mean.
    ci : float
        The confidence level of the intervals, in percent. The limits of agreement are always
        bias ± 1.96 SD.

    Returns
    -------
    Agreement
        Has `n`, `bias`, `bias_ci`, `sd`, `limits`, `limits_ci`, `rmse`, `ccc` and `ccc_ci`.

    Examples
    --------
    >>> result = sl.agreement([10, 20, 30, 40], [11, 23, 31, 43])
    >>> result.bias, round(result.limits[1], 2)
    (2.0, 4.26)
    """
    return compute_agreement(data, x, y, percent, ci)[0]


@overload
def partial_correlation(
    x: Column, y: Column, z: Covariates, *, data: TableLike | None = ..., ci: float = ...
) -> PartialCorrelation: ...
@overload
def partial_correlation(
    data: TableLike, /, *, x: Column, y: Column, z: Covariates, ci: float = ...
) -> PartialCorrelation: ...
@accept_positional_data
@check_call_signature
def partial_correlation(
    x: Column, y: Column, z: Covariates, *, data: TableLike | None = None, ci: float = 95
) -> PartialCorrelation:
    """Compute the correlation of x and y, controlling for the covariates z.

    The table may also be the first argument, as in
    ``partial_correlation(table, x="a", y="b", z=["c"])``.

    Parameters
    ----------
    x, y : str or array-like
        The variables to correlate, as column names in `data` or as vectors. Rows with a missing
        x, y or covariate are dropped.
    z : str, array-like, or list of str or array-like
        The covariates. Each column of a DataFrame or 2-D array is one covariate. A list with one
        number for each row is a single covariate.
    data : DataFrame, dict or structured array, optional
        The table that contains the named columns: a pandas, polars or Arrow table, a dict of
        columns, or a record array.
    ci : float
        The confidence level of the interval, in percent.

    Returns
    -------
    PartialCorrelation
        Has `r`, `r_ci`, `pvalue` (on n − 2 − k degrees of freedom, for k covariates) and `n`.

    Examples
    --------
    >>> penguins = sl.load_example("penguins")
    >>> result = sl.partial_correlation(
    ...     penguins, x="bill_length_mm", y="flipper_length_mm", z=["body_mass_g", "bill_depth_mm"]
    ... )
    >>> round(result.r, 2)
    0.41
    """
    confidence_level = read_confidence_level(ci)
    columns = split_covariates(z, data, x)
    sample, table = read_sample(data, x, y, columns)
    covariates = [read_numeric_column(table, role, len(sample.x)) for role in columns]
    # Copy non-finite covariate values to x, so that `select_valid_rows` drops those rows.
    for covariate in covariates:
        sample = sample._replace(x=np.where(np.isfinite(covariate), sample.x, covariate))
    sample = select_valid_rows(sample)
    names = tuple(table.get_column_name(role) for role in ("x", "y", *columns))
    moments = compute_partial_moments(
        sample.x, sample.y, [covariate[sample.row_indices] for covariate in covariates], names
    )
    correlation = Correlation(moments, moments.df)
    return PartialCorrelation(
        r=correlation.r,
        r_ci=correlation.compute_interval(confidence_level),
        pvalue=correlation.test_rho()[1],
        n=moments.n,
        _confidence_level=confidence_level,
        _variable_names=names,
    )


@overload
def diagnose(
    x: Column,
    y: Column,
    *,
    data: TableLike | None = ...,
    method: str = ...,
    **options: Unpack[InfluenceKeywords],
) -> "DataFrame": ...
@overload
def diagnose(
    data: TableLike,
    /,
    *,
    x: Column,
    y: Column,
    method: str = ...,
    **options: Unpack[InfluenceKeywords],
) -> "DataFrame": ...
@accept_positional_data
@check_call_signature
@inherit_parameter_docs(INFLUENCE_PARAMETERS)
def diagnose(
    x: Column,
    y: Column,
    *,
    data: TableLike | None = None,
    method: str = "y_on_x",
    log_scale: LogScale = None,
    weights: Column = None,
    xerr: Column = None,
    yerr: Column = None,
    err_corr: Column = None,
) -> "DataFrame":
    """Compute the residual and the influence of each point for one fitted line.

    Returns
    -------
    pandas.DataFrame
        One row for each point used, with the index of the input. The columns are `fitted`,
        `residual`, `leverage`, `studentized` (the externally studentized residual),
        `cooks_distance`, and `position` along the line. On a log scale, they refer to the log10
        values.

    Examples
    --------
    >>> cows = sl.load_example("cows").set_index("cow")
    >>> int(sl.diagnose("log_ratio", "cell_count", data=cows)["cooks_distance"].idxmax())
    5
    """
    return compute_influence_diagnostics(locals()).table
