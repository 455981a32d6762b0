"""`SlopeComparison`: the common slope of groups, and tests of slope, elevation and shift."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .._estimators.comparison.common_slope import ParallelLines, has_estimable_slope
from .._estimators.comparison.elevation import (
    apply_holm_adjustment,
    compute_elevation_test,
    compute_shift_test,
)
from .._estimators.comparison.equal_slopes import (
    NO_TEST,
    GroupLine,
    GroupTest,
    ScaledGroups,
    build_scaled_groups,
    compute_equal_slopes_test,
)
from .._estimators.comparison.slope_sign import UnsignedGroups, find_unsigned_groups
from .._estimators.estimate import Estimate
from .._estimators.intervals import build_estimate
from .._estimators.methods import format_supporting_methods, get_method, validate_method_name
from .._estimators.moments import Moments, compute_moments
from .._estimators.sample import FloatPair, Sample
from .._estimators.three_lines import MomentLine
from .._results.base import Result
from .._results.fit import Fit, Fits
from .._results.reports import INTERVAL_NAMES, format_degrees_of_freedom, format_fitted_variable
from .._results.statistics import TestResult
from .._utils.exceptions import LinesError, format_count
from .._utils.formatting import Report, format_number, format_with_interval, relate_pvalue
from .._utils.progress import track_progress
from .single_fit import MAX_COPIED_POINTS

if TYPE_CHECKING:
    from pandas import DataFrame

_MAX_REPORTED_GROUPS = 6
"""With more groups, the report omits intercepts and pairs, so `pairs` is not evaluated."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SlopeComparison(Result):
    """The result of `compare_slopes`.

    Attributes
    ----------
    slope : float
        The common slope of the groups.
    slope_ci : tuple of (float, float)
        The confidence interval of `slope`.
    statistic : float
        The F or χ² statistic of the test of equal slopes. By default, geometric-mean and
        standardized lines have no test (NaN) if neither the common line nor any group's line
        has a known sign.
    pvalue : float
        The p-value of the test of equal slopes.
    df : tuple of float
        The degrees of freedom of `statistic`: two values for F, and one for χ².
    elevation : TestResult
        The test of equal intercepts at the common slope, with `statistic`, `pvalue` and `df`.
    shift : TestResult
        The test that the groups' centroids have equal positions along the common slope, with
        `statistic`, `pvalue` and `df`.
    intercepts : dict of {hashable: float}
        The intercept at the common slope, by group name.
    pairs : pandas.DataFrame
        The p-values of slope and elevation for each pair of groups, unadjusted and with Holm's
        adjustment. The columns are `group_a`, `group_b`, `slope_p`, `elevation_p`,
        `slope_p_holm` and `elevation_p_holm`.
    """

    slope: float
    slope_ci: FloatPair
    statistic: float
    pvalue: float
    df: tuple[float, ...]
    elevation: TestResult
    shift: TestResult
    intercepts: dict[Hashable, float]
    _title: str
    _confidence_level: float
    _ci_method: str
    _is_clustered: bool
    _variables_description: str
    """The fitted variables, as in "log10(mass) against log10(length)"."""
    _groups: ScaledGroups = field(compare=False)
    _unsigned_groups: UnsignedGroups = field(compare=False)
    _is_sign_uncertain: bool
    _is_raw_orthogonal: bool
    _would_plot_standardize: bool = field(compare=False)

    @cached_property
    def pairs(self) -> "DataFrame":
        """The pairwise p-values of slope and elevation, computed on first access."""
        import pandas as pd

        names, rows = list(self.intercepts), []
        index_pairs = itertools.combinations(range(len(names)), 2)
        with np.errstate(all="ignore"):
            for i, j in track_progress(index_pairs, "Pairs", math.comb(len(names), 2)):
                pair_groups = self._groups.take_groups([i, j])
                equal_slopes = compute_equal_slopes_test(pair_groups, self._confidence_level)
                slope_test = (
                    equal_slopes.test if self._unsigned_groups.has_known_sign([i, j]) else NO_TEST
                )
                elevation_test = compute_elevation_test(
                    pair_groups, equal_slopes, self._confidence_level
                )
                rows.append((names[i], names[j], slope_test.pvalue, elevation_test.pvalue))
        table = pd.DataFrame(rows, columns=["group_a", "group_b", "slope_p", "elevation_p"])
        for column in ("slope_p", "elevation_p"):
            table[f"{column}_holm"] = apply_holm_adjustment(table[column].to_numpy())
        return table

    def _build_reports(self) -> list[Report]:
        slope, limits = format_with_interval(self.slope, self.slope_ci, 4)
        heading = [
            f"{self._title}: common slope {slope} ({self._confidence_level:g}% CI {limits})",
            self._variables_description,
        ]
        tests = [
            TestResult(self.statistic, self.pvalue, "equal slopes", self.df),
            self.elevation,
            self.shift,
        ]
        table = [["hypothesis", "statistic", "df", "p"]]
        for test in tests:
            hypothesis, statistic, pvalue = test._format_cells()
            table.append(
                [hypothesis, statistic, ", ".join(map(format_degrees_of_freedom, test.df)), pvalue]
            )
        test_name = "Welch's F"
        if self._groups.is_classical:
            test_name = "ANCOVA's F" if self._groups.kind == "ols" else "χ², as in smatr"
        interval_name = INTERVAL_NAMES[self._ci_method] + (
            ", by units" if self._is_clustered else ""
        )
        notes = [
            f"Tests: {test_name}.",
            f"The common slope's interval: {interval_name}.",
            *self._format_caveats(),
        ]
        if not (self._groups.is_classical or self._is_clustered):
            notes[0] = (
                "Tests: Welch's F, on each group's own standard error. "
                'For the textbook\'s tests, fit with ci_method="classical".'
            )
        if self._is_raw_orthogonal:
            notes.insert(0, self._describe_raw_line())
        if len(self.intercepts) <= _MAX_REPORTED_GROUPS:
            heading.append(
                "Intercepts at that slope: "
                + ", ".join(
                    f"{name} {format_number(intercept, 4)}"
                    for name, intercept in self.intercepts.items()
                )
            )
        if 2 < len(self.intercepts) <= _MAX_REPORTED_GROUPS:
            for quantity, pair in itertools.product(
                ("slope", "elevation"), self.pairs.to_dict("records")
            ):
                hypothesis = f"equal {quantity}s: {pair['group_a']} and {pair['group_b']}"
                table.append([hypothesis, "", "", relate_pvalue(pair[f"{quantity}_p_holm"]).cell])
            notes.append("The p of a pair is adjusted by Holm's method.")
            if self.pairs["slope_p"].isna().any():
                notes.append(
                    "A pair's slopes have no p if neither of its lines, nor their common line, "
                    "has a known sign."
                )
        return [Report(heading, table, notes)]

    def _describe_raw_line(self) -> str:
        """Return the footnote that identifies the tested line as the raw orthogonal line."""
        description = (
            "Tested line: the raw orthogonal line (major axis), which depends on the units."
        )
        if self._would_plot_standardize:
            description += (
                " x and y differ over threefold in spread, so a plot would standardize it. "
                "To test that line, fit with standardize=True."
            )
        return description

    def _format_caveats(self) -> list[str]:
        """Return the footnotes that explain missing p-values and violated assumptions."""
        caveats = []
        if math.isnan(self.pvalue) and self._unsigned_groups.members:
            caveats.append(
                "The slopes have no p, because neither the common line nor any group's line has "
                "a known sign. The test would compare only the ratios of standard deviations."
            )
        if np.all(self._groups.moments.through_origin):
            return [*caveats, "Lines through the origin have no elevation or shift to test."]
        if self.pvalue < 1 - self._confidence_level / 100:
            caveats.append(
                "The slopes differ, so elevation and shift, which assume one, say little."
            )
        if self._is_sign_uncertain:
            caveats.append("Shift has no p, because the common slope's sign is in doubt.")
        elif math.isnan(self.shift.pvalue):
            caveats.append("Shift has no p, because every unit has the same mean x.")
        return caveats


def compute_slope_comparison(fits: Fits, method: str | None) -> SlopeComparison:
    """Return the comparison of the `method` lines of `fits`. None selects their only method."""
    method = _resolve_method(fits, method)
    names, first_fit = _resolve_group_names(fits), fits._fits[0]
    confidence_level = first_fit.ci
    for name, fit in zip(names, fits, strict=True):
        _check_sample_unchanged(name, fit)
    with np.errstate(all="ignore"):
        model = fit_parallel_lines(list(fits), method)
        for name, member in zip(names, model.members, strict=True):
            if member.moments.df < 1:
                raise LinesError(
                    f"Group {name!r} must have at least 1 residual degree of freedom to be "
                    f"compared; got {format_count(member.moments.n, 'point')}."
                )
            if not has_estimable_slope(member):
                reason = member.line.note or "its residual variance is zero"
                raise LinesError(f"Group {name!r} has no {method} line to compare: {reason}.")
        groups = build_scaled_groups(model.pooled_line, model.members, model.is_classical)
        equal_slopes = compute_equal_slopes_test(
            groups, confidence_level, model.scaled_likelihood_slope
        )
        line = model.line
        unsigned_groups = find_unsigned_groups(model)
        if not unsigned_groups.has_known_sign(range(len(names)), line):
            equal_slopes = equal_slopes._replace(test=NO_TEST, is_sign_uncertain=True)
        elevation_test = compute_elevation_test(groups, equal_slopes, confidence_level)
        shift_test = compute_shift_test(groups, equal_slopes)
        is_raw_orthogonal = method == "orthogonal" and not first_fit[method].standardized
        title = (first_fit[method]._separate_line or first_fit[method])._title
        intercepts = [fit._moments.y - line.slope * fit._moments.x for fit in fits]
        return SlopeComparison(
            slope=line.slope,
            slope_ci=line.slope_ci,
            statistic=equal_slopes.test.statistic,
            pvalue=equal_slopes.test.pvalue,
            df=equal_slopes.test.df,
            elevation=_build_test_result(elevation_test, "equal elevations"),
            shift=_build_test_result(shift_test, "no shift along the line"),
            intercepts=dict(zip(names, intercepts, strict=True)),
            _title=f"{title} (raw)" if is_raw_orthogonal else title,
            _confidence_level=confidence_level,
            _ci_method=line.ci_method,
            _is_clustered=any(fit._cluster_count for fit in fits),
            _variables_description=" against ".join(
                format_fitted_variable(variable) for variable in reversed(first_fit._variables)
            ),
            _groups=groups,
            _unsigned_groups=unsigned_groups,
            _is_sign_uncertain=equal_slopes.is_sign_uncertain,
            _is_raw_orthogonal=is_raw_orthogonal,
            _would_plot_standardize=any(fit._would_plot_standardize for fit in fits),
        )


def _check_sample_unchanged(group_name: Hashable, fit: Fit) -> None:
    """Raise if the caller has mutated the input arrays, which a large `fit` does not copy."""
    sample = fit._sample
    if sample is None or len(sample.x) <= MAX_COPIED_POINTS:
        return
    moments = compute_moments(sample.x, sample.y, sample.weights, fit._moments.through_origin)
    actual, expected = ((m.x, m.y, m.sx, m.sy, m.r) for m in (moments, fit._moments))
    if not np.allclose(actual, expected, rtol=1e-9, atol=0):
        raise LinesError(
            f"The input arrays of group {group_name!r} have changed since its fit. Refit the group."
        )


def _build_test_result(test: GroupTest, hypothesis: str) -> TestResult:
    return TestResult(test.statistic, test.pvalue, hypothesis, test.df)


def fit_parallel_lines(fits: list[Fit], method: str) -> ParallelLines:
    """Return the common-slope model of `method`. `fits` need not contain a "y_on_x" line."""
    first_line = next((line for line in fits[0].lines if line.method == method), None)
    estimator = get_method(method, bool(first_line and first_line.standardized))
    if "common_slope" not in estimator.supported_options:
        raise LinesError(
            f"method must support a common slope; got {method!r}. "
            f"Use {format_supporting_methods('common_slope')}."
        )
    _check_fits_comparable(fits, method)
    error_sample = Sample(
        np.empty(0), np.empty(0), xerr=1.0, yerr=(first_line and first_line._error_ratio) or 1.0
    )
    confidence_level = fits[0].ci

    def build_line(moments: Moments) -> MomentLine:
        assert estimator.formula
        return estimator.formula(error_sample, moments, confidence_level)

    members = []
    for fit in fits:
        if first_line:
            line: Estimate = fit[method]._separate_line or fit[method]
        else:
            line = build_estimate(build_line(fit._moments), fit._variance.y_on_x, confidence_level)
        points = None if line.ci_method == "serial" else fit._sample
        members.append(
            GroupLine(moments=fit._moments, line=line, variance=fit._variance, points=points)
        )
    return ParallelLines(
        build_line, members, fits[0]._ci_rule, fits[0]._is_robust, confidence_level
    )


def _resolve_method(fits: Fits, method: str | None) -> str:
    """Return `method`, validated against `fits`, or their only method if it is None."""
    if len(fits) < 2:
        raise LinesError(
            f"fits must contain two or more groups with a line; got {len(fits)}. "
            "Fit with hue=, or pass a list of fits."
        )
    if method is None:
        if len(fitted_methods := list(dict.fromkeys(name for fit in fits for name in fit))) > 1:
            raise LinesError(
                f"method=None requires fits with a single method; got {', '.join(fitted_methods)}. "
                "Choose one with method=."
            )
        if not fitted_methods:
            raise LinesError(
                "compare_slopes requires fits with a line; got fits from methods=[]. "
                "Pass a method, such as methods='y_on_x', to the call that fits them."
            )
        return fitted_methods[0]
    if not all(validate_method_name(method) in fit for fit in fits):
        raise LinesError(f"Not every fit has a line for method={method!r}. Add it to methods=.")
    return method


def _check_fits_comparable(fits: list[Fit], method: str) -> None:
    """Raise unless `fits` are independent and have the same options for `method`."""
    if any(fit._has_shared_clusters for fit in fits):
        raise LinesError(
            "units has levels that occur in more than one group, but compare_slopes and "
            "common_slope=True require independent groups. Use a mixed model for this design."
        )
    lines = [fit[method] for fit in fits if method in fit]
    ci_rules: set[Hashable] = {fit._ci_rule for fit in fits}
    if any(fit._is_x_years for fit in fits):  # a series too short for the detection gets "auto"
        ci_rules.discard("auto")
    values_by_option: dict[str, set[Hashable]] = {
        "log_scale": {fit.log_scale for fit in fits},
        "whether (x, y) are dates": {
            tuple(variable.is_date for variable in fit._variables) for fit in fits
        },
        "through_origin": {fit._moments.through_origin for fit in fits},
        "robust": {fit._is_robust for fit in fits},
        "standardize": {line.standardized for line in lines},
        "yerr/xerr": {line._error_ratio for line in lines},
        "ci": {fit.ci for fit in fits},
        "ci_method": ci_rules,
    }
    for option, values in values_by_option.items():
        if len(values) > 1:
            raise LinesError(
                f"fits differ in {option}; got {', '.join(sorted(map(repr, values)))}. "
                "Refit them with the same options."
            )


def _resolve_group_names(fits: Fits) -> list[Hashable]:
    """Return unique names for `fits`: their groups, panels, both, or else their indices."""
    fit_counts = Counter((fit.group, fit.n, fit.centroid) for fit in fits if fit.group is not None)
    if duplicate_groups := [group for (group, *_), count in fit_counts.items() if count > 1]:
        raise LinesError(
            f"fits contains group {duplicate_groups[0]!r} more than once, as after two calls on "
            "one Axes. Pass the fits of one call: overlay.fits."
        )
    group_names = [fit.group for fit in fits]
    qualified_names: list[Hashable] = [
        f"{panel}: {group}" for panel, group in zip(fits.panels, group_names, strict=True)
    ]
    for names in group_names, list(fits.panels), qualified_names:
        if None not in names and len(set(names)) == len(fits):
            return names
    return list(range(len(fits)))
