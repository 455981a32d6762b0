"""The headings, table cells and footnotes of printed fits and lines."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .._estimators.methods import METHODS
from .._estimators.sample import Sample, Variable
from .._utils.exceptions import format_count
from .._utils.formatting import (
    Report,
    format_fraction,
    format_number,
    format_panel_name,
    format_pvalue,
    format_with_interval,
    join_with_and,
    relate_pvalue,
)
from .statistics import format_coefficient_interval

if TYPE_CHECKING:
    from .fit import Fit, Fits
    from .line import Line

INTERVAL_NAMES = {
    "classical": "classical",
    "sandwich": "sandwich (HC3)",
    "serial": "serial",
    "scaled": "MSWD-scaled",
    "jackknife": "jackknife",
    "bootstrap": "percentile bootstrap",
}
_P_DIFFERENCE_REASONS = {
    "sandwich": "Pearson's test assumes even scatter, and the sandwich does not",
    "clustered": "Pearson's test counts each measurement of a subject as independent",
    "serial": "readings close in time are alike, and Pearson's test counts each as independent",
    "robust": "Pearson's test gives outliers their full weight",
    "jackknife": "Pearson's test assumes even, normal scatter, and the jackknife does not",
    "bootstrap": "Pearson's test assumes even, normal scatter, and the bootstrap does not",
}
# Name, length in days, and the maximum span in days for which the unit is selected.
_TIME_UNITS = (
    ("hour", 1 / 24, 3),
    ("day", 1, 730),
    ("year", 365.25, 30 * 365.25),
    ("decade", 3652.5, math.inf),
)


def build_fits_reports(fits: Fits, n_dropped: int, n_excluded: int) -> list[Report]:
    """Return a report for each of `fits`, then their shared notes and unassigned row counts."""
    has_several_panels = len(set(fits.panels)) > 1
    reports = [
        build_fit_report(fit, f"Panel {format_panel_name(panel)}: " if has_several_panels else "")
        for panel, fit in zip(fits.panels, fits, strict=True)
    ]
    if len(reports) > 1:  # notes common to all the tables are printed once, after the last
        shared_notes = [
            note for note in reports[0].notes[1:] if all(note in report.notes for report in reports)
        ]
        for report in reports:
            report.notes[:] = [note for note in report.notes if note not in shared_notes]
        if shared_notes:
            reports.append(Report(["For all the fits:", *shared_notes], [], []))
    for verb, count in ("Left out", n_dropped), ("Excluded", n_excluded):
        if count:
            reports.append(
                Report([f"{verb} {format_count(count, 'row')} in no fitted group."], [], [])
            )
    return reports or [Report(["No fits"], [], [])]


def build_fit_report(fit: Fit, prefix: str = "") -> Report:
    heading = [prefix + _format_heading(fit), *_format_correlation_rows(fit)]
    if not fit.lines:
        interval_name = format_interval_name(fit._correlation.ci_method, fit._cluster_count)
        interval_note = f"Interval of r: {interval_name}."
        return Report(
            heading, [], [interval_note, *_list_fit_notes(fit), *fit._skipped_series_messages]
        )
    notes = [
        _format_interval_note(fit.lines, fit),
        *_list_method_notes(fit.lines),
        *_list_fit_notes(fit),
        *fit._skipped_series_messages,
    ]
    return Report(heading, _build_table(fit.lines), notes)


def build_line_report(line: Line) -> Report:
    return Report(
        [], _build_table([line]), [_format_interval_note([line], None), *_list_method_notes([line])]
    )


def format_fitted_variable(variable: Variable) -> str:
    """Return the name of `variable`, with its log or date transformation."""
    if variable.is_log:
        return f"log10({variable.name})"
    return f"{variable.name} (days since 1970)" if variable.is_date else variable.name


def format_test_name(fit: Fit) -> str:
    """Return the name of the test behind `fit.pvalue`, as a prefix for "p"."""
    if fit._p_test == "pearson":
        return "Pearson's"
    has_other_lines = not all(METHODS[method].formula for method in fit)
    return f"{fit._p_test} OLS" if has_other_lines else fit._p_test


def format_conflicting_p(fit: Fit) -> str:
    """Return a suffix with the other test's p-value if only one test is significant, else ""."""
    if (pearson_p := fit._conflicting_pearson_p) is not None:
        return f" (Pearson's p {format_pvalue(pearson_p)})"
    return "" if (p := fit._conflicting_sandwich_p) is None else f" (sandwich p {format_pvalue(p)})"


def format_p_cell(fit: Fit) -> str:
    """Return the p-value of `fit`, with its test's name unless Pearson's, and any conflicting p."""
    test_name = "" if fit._p_test == "pearson" else f" ({format_test_name(fit)})"
    return relate_pvalue(fit.pvalue).cell + test_name + format_conflicting_p(fit)


def is_log_scale_applicable(fit: Fit, samples: Sequence[Sample]) -> bool:
    """Return whether `fit` is linear, and log_scale=True would keep every point of `samples`."""
    if any(variable.is_log or variable.is_date for variable in fit._variables):
        return False
    if not all("log_scale" in METHODS[method].supported_options for method in fit):
        return False
    return not any((sample.x <= 0).any() or (sample.y <= 0).any() for sample in samples)


def format_interval_name(ci_method: str, cluster_count: int | None) -> str:
    """Return the display name of `ci_method`, with `cluster_count` if the data are clustered."""
    return INTERVAL_NAMES[ci_method] + (f", by {cluster_count:,} units" if cluster_count else "")


def select_time_unit(line: Line) -> tuple[str, float]:
    """Return the name and the length in days of the time unit for the date range of `line`."""
    span = line._moments.sx * math.sqrt(12)  # the range of a uniform distribution with this SD
    return next((unit, day_count) for unit, day_count, max_span in _TIME_UNITS if span < max_span)


def format_line_cells(line: Line, x_step: float = 1.0) -> list[str]:
    """Return the estimate, SE and interval of the slope per `x_step`, then of the intercept."""
    cells = []
    for value, se, limits in (
        (
            x_step * line.slope,
            x_step * line.slope_se,
            (x_step * line.slope_ci[0], x_step * line.slope_ci[1]),
        ),
        (line.intercept, line.intercept_se, line.intercept_ci),
    ):
        formatted_value, interval = format_with_interval(
            value, limits, max(line._significant_digits, 4)
        )
        cells += [formatted_value, format_number(se), interval]
    return cells


def format_df_cell(line: Line) -> str:
    """Return the degrees of freedom of `line`, or "" if its interval does not use Student's t."""
    return format_degrees_of_freedom(line.df) if math.isfinite(line.df) else ""


def list_line_notes(line: Line) -> list[str]:
    """Return the notes on `line` that both the printed table and `summary` include."""
    notes = []
    if line._coincident_method:
        notes.append(f"nearly equals {METHODS[line._coincident_method].title}")
    if line._is_sign_unknown:
        magnitude_interval = (
            line._abs_slope_ci
            and format_with_interval(
                line.slope, line._abs_slope_ci, max(line._significant_digits, 4)
            )[1]
        )
        notes.append(
            "the slope's sign is unknown, so its interval spans both signs"
            + (f"; its size is {magnitude_interval}" if magnitude_interval else "")
        )
    if math.isinf(line.slope):
        notes.append(f"vertical, at x = {format_number(line._point[0], 4)}")
    if line.note:
        status = "undefined" if math.isnan(line.slope) else "no band"
        notes.append(f"{'classical interval' if line._band_shape else status}, because {line.note}")
    if line.method == "passing_bablok" and line.slope_p > 1 - line._confidence_level / 100:
        notes.append("unreliable, because the method needs a clear correlation and there is none")
    if line.mswd is not None and line.mswd_p is not None:
        notes.append(f"MSWD = {format_number(line.mswd)}, p {format_pvalue(line.mswd_p)}")
    return notes


def format_degrees_of_freedom(df: float) -> str:
    return f"{df:.0f}" if df >= 100 or df % 1 == 0 else f"{df:.3g}"


def _format_heading(fit: Fit) -> str:
    x, y = map(format_fitted_variable, fit._variables)
    parts = [f"{role} = {name}" for role, name in (("y", y), ("x", x)) if name != role]
    counts = {"excluded": fit.n_excluded, "dropped": fit.n_dropped}
    count_text = ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)
    parts.append(f"n = {fit.n:,}" + (f" ({count_text})" if count_text else ""))
    return ("" if fit._display_name is None else f"{fit._display_name}: ") + ", ".join(parts)


def _format_correlation_rows(fit: Fit) -> list[str]:
    if math.isnan(fit.r):
        return ["r is undefined"]
    r_text = f"{fit._r_prefix}r {format_fraction(fit.r, 3)}"
    if not math.isnan(fit.r_ci[0]):
        r_text += f" ({fit.ci:g}% CI {format_coefficient_interval(fit.r_ci)})"
    rows = [
        f"{r_text}, R² {format_fraction(fit.r2, 3)}, adjusted R² {format_fraction(fit.r2_adj, 3)}"
    ]
    t, p = fit._classical_correlation.test_rho()
    pearson_text = f"p {format_pvalue(p)}"
    if fit._p_test != "pearson":
        rows.append(
            f"{format_test_name(fit)} p {format_pvalue(fit.pvalue)} (Pearson's {pearson_text})"
        )
    elif df := fit._correlation.moments.df:
        rows.append(
            f"F(1, {df}) = {format_number(t * t, 4)}, {pearson_text}{format_conflicting_p(fit)}"
        )
    return rows


def _build_table(lines: Sequence[Line]) -> list[list[str]]:
    x, y = lines[0]._variables
    ci_header = f"{lines[0]._confidence_level:g}% CI"
    slope_header = "slope per day" if x.is_date and not y.is_date else "slope"
    table = [["method", slope_header, "SE", "df", ci_header, "intercept", "SE", ci_header]]
    for line in lines:
        cells = format_line_cells(line)
        table.append([line.method, *cells[:2], format_df_cell(line) or "n/a", *cells[2:]])
    return table


def _format_interval_note(lines: Sequence[Line], fit: Fit | None) -> str:
    """Return the footnote that names the interval method of each of `lines`."""
    methods_by_ci_method: dict[str, list[str]] = {}
    for line in lines:
        methods_by_ci_method.setdefault(line.ci_method, []).append(line.method)
    cluster_count = fit._cluster_count if fit else None
    descriptions = []
    for ci_method, methods in methods_by_ci_method.items():
        text = format_interval_name(ci_method, cluster_count)
        if len(methods_by_ci_method) > 1:
            text += f" for {join_with_and(methods)}"
        if (
            ci_method == "sandwich"
            and fit
            and not (fit._ci_rule == ci_method or cluster_count or fit._is_robust)
        ):
            text += ", because the scatter is uneven"
        descriptions.append(text)
    note = f"Intervals: {'; '.join(descriptions)}."
    # There is no classical interval for clustered data.
    if methods_by_ci_method.keys() & {"sandwich", "serial", "scaled"} and not cluster_count:
        note += ' ci_method="classical" gives the textbook\'s.'
    return note


def _list_method_notes(lines: Sequence[Line]) -> list[str]:
    """Return the footnotes on individual `lines`, each prefixed with its method."""
    notes = ["The slopes are those common to the groups."] if lines[0]._separate_line else []
    for line in lines:
        line_notes = []
        if line.method == "x_on_y":
            line_notes.append(
                "written as y = a + b*x like every line, so a regression of x on y gives 1/b"
            )
        if line.standardized:
            line_notes.append("standardized, with distances in standard deviations")
        if line._error_ratio is not None:
            line_notes.append(f"error ratio yerr/xerr = {line._error_ratio:.4g}")
        if line.slope_ci[0] > line.slope_ci[1]:
            line_notes.append(
                "the interval passes through vertical, so the slope's sign is unknown"
            )
        if abs(line.intercept_df - line.df) > 0.05 and line.ci_method != "classical":
            line_notes.append(
                f"the intercept's interval has {format_degrees_of_freedom(line.intercept_df)} df"
            )
        notes += [f"{line.method}: {note}." for note in line_notes + list_line_notes(line)]
    return notes


def _list_fit_notes(fit: Fit) -> list[str]:
    """Return the footnotes that apply to `fit` as a whole."""
    notes = []
    if fit._is_x_years:
        notes.append(
            "x was taken for calendar years, so the residuals were tested for autocorrelation. "
            'ci_method="auto" skips that test.'
        )
    if fit._would_plot_standardize:
        notes.append(
            "This orthogonal line depends on the units. x and y differ over threefold in spread, "
            "so a plot would standardize it, as standardize=True does here."
        )
    if fit._conflicting_sandwich_p is not None:
        notes.append(
            "The two p values differ because the scatter about y on x is uneven, and Pearson's "
            "test takes it to be even."
        )
    elif fit._p_test != "pearson" and format_pvalue(fit.pvalue) != format_pvalue(
        fit._classical_correlation.test_rho()[1]
    ):
        notes.append(f"The two p values differ because {_P_DIFFERENCE_REASONS[fit._p_test]}.")
    alpha = 1 - fit.ci / 100
    conflicting_methods = [
        line.method
        for line in fit.lines
        if METHODS[line.method].formula and (line.slope_p - alpha) * (fit.pvalue - alpha) < 0
    ]
    if conflicting_methods and fit._ci_rule != "classical":
        comparison = "surer" if fit.pvalue > alpha else "less sure"
        notes.append(
            f"Each line is judged by the scatter about it, which leaves "
            f"{join_with_and(conflicting_methods)} {comparison} of a trend than p is."
        )
    if fit._cluster_count and not fit._has_common_slope:
        notes.append(
            "r and the lines are those of all the points. For the trend within subjects, pass "
            "the subjects as hue, with common_slope=True."
        )
    has_influential_points = any(line._is_variance_concentrated for line in fit.lines)
    if has_influential_points and fit.n >= 8 and not fit._cluster_count:
        notes.append(
            "Some intervals are wide because one or two points decide them. diagnosticplot "
            f"names those{_format_outlier_advice(fit)}."
        )
    return notes


def _format_outlier_advice(fit: Fit) -> str:
    """Return a clause that suggests the options that `fit` supports and does not use yet."""
    options = []
    if fit._sample is not None and is_log_scale_applicable(fit, [fit._sample]):
        options.append("log_scale")
    supports_robust = not fit._moments.through_origin and all(
        "robust" in METHODS[line.method].supported_options and not line._is_weighted
        for line in fit.lines
    )
    if supports_robust and not fit._is_robust:
        options.append("robust=True")
    return f"; {' or '.join(options)} may suit such data" if options else ""
