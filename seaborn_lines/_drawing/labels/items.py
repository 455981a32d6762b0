"""Format the items of a label: "R² = 0.43", an equation, a slope with its interval."""

import math
from typing import Any, NamedTuple

from ..._estimators.methods import METHODS
from ..._estimators.sample import FloatPair, Sample
from ..._results.fit import Fit
from ..._results.line import Line
from ..._results.point_statistics import POINT_STATISTICS, compute_point_statistic
from ..._results.reports import format_conflicting_p, format_test_name, select_time_unit
from ..._utils.formatting import (
    MINUS,
    Relation,
    compute_required_digits,
    format_number,
    format_with_interval,
    is_scientific,
    relate_fraction,
    relate_pvalue,
)

LINE_ITEMS = ("equation", "slope", "intercept")
CORRELATION_ITEMS = ("r", "r2", "r2_adj", "p")
FIT_ITEMS = (*CORRELATION_ITEMS, "n", *POINT_STATISTICS)
RANK_ITEMS = ("spearman", "kendall")
_P_VALUES = ("p", "pvalue", "spearman_p", "kendall_p")


class FitItems(NamedTuple):
    """Formats the items that describe a whole fit, as opposed to one line."""

    fit: Fit
    points: Sample
    has_identity: bool

    def format_item(self, item: str, items: list[str]) -> str:
        if not self.fit._correlation.moments.df and _is_coefficient(item):
            return ""  # two points always lie on a line
        if item in POINT_STATISTICS:
            follows_coefficient = f"{items[items.index(item) - 1]}_p" == item and item != items[0]
            title = "p" if follows_coefficient else POINT_STATISTICS[item].title
        elif item == "p":
            title = f"{self.get_test_name('slope' in items)} p".lstrip()
        elif item == "n":
            title = "n"
        else:
            title = self.fit._r_prefix + {"r": "r", "r2": "R²", "r2_adj": "adj. R²"}[item]
            statistics = [POINT_STATISTICS[name] for name in items if name in POINT_STATISTICS]
            if item != "r" and (
                self.has_identity or any(s.is_agreement_metric for s in statistics)
            ):
                title += " of the fit"  # to distinguish it from the agreement metrics
        return f"{title} {self.get_relation(item).text}{self.format_p_suffix(item)}"

    def format_p_suffix(self, item: str) -> str:
        """Return the conflicting p, or the independence caveat, that must follow `item`."""
        if item in ("p", "pvalue"):
            return format_conflicting_p(self.fit)
        are_dependent = self.fit._cluster_count or self.fit._p_test == "serial"
        return " (if points are independent)" if item in _P_VALUES and are_dependent else ""

    def get_test_name(self, has_interval: bool) -> str:
        """Return the prefix of p. Pearson's is named only if it could be read as another test."""
        fit = self.fit
        are_moment_lines = all(METHODS[method].formula for method in fit)
        are_classical = all(line.ci_method == "classical" for line in fit.lines)
        is_unambiguous = are_moment_lines and (are_classical or "y_on_x" in fit or not has_interval)
        return "" if fit._p_test == "pearson" and is_unambiguous else format_test_name(fit)

    def compute_value(self, item: str) -> Any:
        if item in POINT_STATISTICS:
            return compute_point_statistic(item, self.points)
        return getattr(self.fit, "pvalue" if item == "p" else item)

    def get_relation(self, item: str) -> Relation:
        value = self.compute_value(item)
        if item == "n":
            return Relation("=", f"{value:,}" if value > 9999 else str(value))
        if not _is_coefficient(item):
            return Relation("=", format_number(value))
        if not self.fit._correlation.moments.df:
            return Relation("=", "n/a")
        return relate_pvalue(value) if item in _P_VALUES else relate_fraction(value)


def _is_coefficient(item: str) -> bool:
    return POINT_STATISTICS[item].is_coefficient if item in POINT_STATISTICS else item != "n"


def format_line_item(item: str, line: Line) -> str:
    if item == "equation":
        return format_equation(line)
    if item == "intercept":
        name = "intercept in 1970" if line._variables[0].is_date else "intercept"
        return format_estimate(name, line.intercept, line.intercept_ci, line._confidence_level)
    name, factor, unit = _get_slope_units(line)
    low, high = line.slope_ci
    limits, remark = (low * factor, high * factor), "sign unknown" if line._is_sign_unknown else ""
    return format_estimate(name, line.slope * factor, limits, line._confidence_level, unit, remark)


def format_estimate(
    name: str,
    value: float,
    limits: FloatPair,
    confidence_level: float,
    unit: str = "",
    remark: str = "",
) -> str:
    """Format as "slope = 1.20 (95% CI 0.980 to 1.42)", with any `remark` after the interval."""
    formatted_value, interval = format_with_interval(value, limits)
    text = f"{name} = {formatted_value}{unit}"
    if math.isnan(limits[0]):
        return text
    return f"{text} ({confidence_level:g}% CI {interval}{', ' if remark else ''}{remark})"


def _get_slope_units(line: Line) -> tuple[str, float, str]:
    """Return the name, the scale factor and the unit of the slope of `line`."""
    x, y = line._variables
    if not (x.is_date or y.is_date):
        return "slope", 1.0, ""
    name = "slope of log_{10}(y)" if y.is_log else "slope"
    if y.is_date:
        return name, 1.0, f" days per {'day' if x.is_date else 'tenfold x' if x.is_log else 'unit'}"
    unit, days = select_time_unit(line)
    return name, days, f" per {unit}"


def format_equation(line: Line) -> str:
    m, (x, y), digits = line._moments, line._variables, line._significant_digits
    if math.isinf(line.slope):
        return "vertical" if x.is_date else f"x = {format_number(line.predict(y=1.0), digits)}"
    if x.is_date or y.is_date:  # the intercept would refer to 1970
        name, factor, unit = _get_slope_units(line)
        return f"{name} = {format_number(line.slope * factor)}{unit}"

    a, b = line.intercept, format_number(line.slope, digits)
    has_exponent = is_scientific(line.slope, digits)
    if y.is_log and abs(a) < (100 if x.is_log else 6) and not has_exponent:
        power = f"x^{{{b}}}" if x.is_log else f"10^{{{b}x}}"
        # The smaller the SD of y, the more digits the coefficient needs.
        digits = min(max(3, math.ceil(math.log10(30 / (m.sy or 1)))), 15)
        return f"y = {format_number(10**a, digits)}" + (f"·{power}" if line.slope else "")
    left, term = (
        "log_{10}(y)" if y.is_log else "y",
        "·log_{10}(x)" if x.is_log else "·x" if has_exponent else "x",
    )
    if not line.slope:
        return f"{left} = {format_number(a, digits)}"
    if abs(a) < 1e-12 * m.sy:
        return f"{left} = {b}{term}"
    # The intercept gets only the precision that the rounded slope supports.
    magnitude = format_number(abs(a), compute_required_digits(a, m.sy, 3))
    return f"{left} = {b}{term} {'+' if a > 0 else MINUS} {magnitude}"
