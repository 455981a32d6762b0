"""Format strings, such as "R² = {r2}", in ``annot`` and in a line's label."""

import re
import string
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from ..._estimators.methods import METHODS
from ..._results.line import Line
from ..._results.reports import format_test_name
from ..._utils.exceptions import LinesError
from ..._utils.formatting import (
    MINUS,
    Relation,
    format_number,
    format_with_interval,
    relate_fraction,
    relate_pvalue,
)
from ..markup import mark_up_numbers
from .items import FIT_ITEMS, LINE_ITEMS, RANK_ITEMS, FitItems, format_equation
from .tex_braces import replace_tex_braces

LINE_FIELDS = (
    *LINE_ITEMS, "method", "slope_se", "intercept_se", "slope_ci", "intercept_ci", "slope_p",
    "mswd",
)  # fmt: skip
_CORRELATION_FIELDS = ("r", "r2", "r2_adj")
_PLUS_OPERATOR = re.compile(r"(?<= )\+(?= $)|^\+(?= $)|\+$")
"""At the end of the text before a field. The sign in "CD4+ {r}" is part of a name."""


def is_template(label: str) -> bool:
    """Return whether `label` has a field. The braces of $\\mathrm{SMA}$ are not one."""
    return bool(re.search(r"\{[A-Za-z_]", replace_tex_braces(label, "", "")))


def check_annot_needs_no_line(annot: object) -> None:
    """Raise an error if `annot` has an item or field of a line, since ``methods=[]`` fits none."""
    if isinstance(annot, str) and "{" in annot:
        names = sorted(Template(annot, "annot").fields)
    elif isinstance(annot, str):
        names = [annot]
    else:
        names = list(map(str, annot)) if isinstance(annot, Collection) else []
    for name in names:
        if name.partition(".")[0] in (*LINE_FIELDS, *METHODS):
            raise LinesError(
                f"annot={annot!r} requires a line for {name!r}; got methods=[]. Remove {name!r} "
                "from annot, or pass a method, such as methods='y_on_x'."
            )


class Template:
    def __init__(self, text: str, parameter_name: str) -> None:
        """`parameter_name` identifies the argument in error messages."""
        self.text, self.parameter_name = text, parameter_name
        try:
            self.pieces = _bind_p_to_rank(
                list(string.Formatter().parse(replace_tex_braces(text, "{{", "}}")))
            )
        except ValueError as error:
            raise self.make_error(str(error)) from None
        self.fields = {field for _, field, _, _ in self.pieces if field is not None}

    def make_error(self, reason: str) -> LinesError:
        return LinesError(
            f"{self.parameter_name} {self.text!r} cannot be filled in ({reason}). Valid fields are "
            f"{', '.join((*FIT_ITEMS, 'r_ci', 'group', *LINE_FIELDS))}, and dotted names "
            "such as orthogonal.equation. Write a literal brace twice."
        )


class FieldValues(NamedTuple):
    """The values of one group's fields."""

    items: FitItems
    group_name: str
    """The name of the group, as source text."""
    line_names: Mapping[str, str]
    """The name of each method's line."""

    def fill_template(self, template: Template, line: Line | None) -> str:
        items, fields = self.items, template.fields
        has_interval = any(field.endswith(("slope_ci", "slope_se")) for field in fields)
        # Beside a rank coefficient, an unnamed p would be read as that coefficient's.
        test_name = (
            format_test_name(items.fit)
            if fields & set(RANK_ITEMS)
            else items.get_test_name(has_interval)
        )
        text = deferred_suffix = ""
        is_in_mathtext = False
        for literal, field, spec, _ in template.pieces:
            is_in_mathtext ^= bool((literal.count("$") - literal.count(r"\$")) % 2)
            if field is None:
                text += literal
                continue
            try:
                value = self._format_field(field, spec, line)
            except LinesError:
                raise
            except (KeyError, AttributeError, IndexError):
                raise template.make_error(f"there is no field {field!r}") from None
            except (TypeError, ValueError) as error:
                raise template.make_error(f"{field}: {error}") from None
            if field == "group" or field.endswith("method"):
                text += literal + value.cell
                continue
            if value.is_inexact:  # "p = {p}" reads "p < 0.001"
                literal = literal.removesuffix("= ").removesuffix("=")
            if _PLUS_OPERATOR.search(literal) and self._is_negative(field, line):
                literal = _PLUS_OPERATOR.sub(
                    "-" if is_in_mathtext else mark_up_numbers(MINUS), literal
                )
                value = Relation("=", value.cell.removeprefix(MINUS))
            suffix = f" ({test_name})" if field in ("p", "pvalue") and test_name else ""
            suffix += self._format_qualifier(field, template) + items.format_p_suffix(field)
            suffix = suffix.replace(") (", "; ")  # one pair of parentheses holds all the remarks
            if is_in_mathtext:  # which accepts only ASCII
                text += literal + value.cell.replace(MINUS, "-")
                deferred_suffix += suffix
            else:
                text += literal + mark_up_numbers(value.cell + suffix)
        return text + mark_up_numbers(deferred_suffix)

    def _format_qualifier(self, field: str, template: Template) -> str:
        """Return a suffix such as " (within-group)", if `field` is not the default statistic."""
        fit = self.items.fit
        qualified = [name for name in _CORRELATION_FIELDS if name in template.fields]
        if not qualified:
            qualified = ["r_ci", "p", "pvalue"] if fit._has_common_slope else ["r_ci"]
        words = [word for word in fit._r_prefix.split() if word not in template.text.lower()]
        return f" ({', '.join(words)})" if words and field in qualified else ""

    def _is_negative(self, field: str, line: Line | None) -> bool:
        method, dot, name = field.partition(".")
        if dot:
            value = getattr(self.items.fit[method], name, None)
        else:
            value = (
                self.items.compute_value(field)
                if field in FIT_ITEMS
                else getattr(line, field, None)
            )
        return isinstance(value, float) and value < 0

    def _format_field(self, field: str, spec: str, line: Line | None) -> Relation:
        fit = self.items.fit
        method, dot, name = field.partition(".")
        if dot and name in LINE_FIELDS:
            field, line = name, fit[method]
        if field == "group":
            return Relation("=", self.group_name)
        if line and field == "method":
            return Relation("=", format(self.line_names.get(line.method, line._title), spec))
        if line and field in LINE_FIELDS:
            return _format_line_field(field, spec, line)
        if field in (*FIT_ITEMS, "pvalue") and not spec:
            return self.items.get_relation(field)
        if field in (*FIT_ITEMS, "pvalue", "r_ci", "n_dropped"):
            relate = relate_fraction if field == "r_ci" else _relate_number
            return _format_value(self.items.compute_value(field), spec, relate)
        lines = {method: fit[method] for method in fit}
        return _format_value(
            string.Formatter().get_field(field, (), lines)[0], spec, _relate_number
        )


def _bind_p_to_rank(pieces: list[Any]) -> list[Any]:
    """Return `pieces` with each p bound to the preceding rank coefficient, if there is no r."""
    fields = [field for _, field, _, _ in pieces]
    ranks = [field for field in fields if field in RANK_ITEMS]
    if not ranks or {"r", "r2", "r2_adj", "r_ci"} & set(fields):
        return pieces
    bound_pieces, rank = [], ranks[0]
    for literal, field, *format_arguments in pieces:
        rank = field if field in RANK_ITEMS else rank
        bound_pieces.append((literal, f"{rank}_p" if field == "p" else field, *format_arguments))
    return bound_pieces


def _format_line_field(field: str, spec: str, line: Line) -> Relation:
    if field == "equation":
        return Relation("=", format(format_equation(line), spec))
    if field in ("slope", "slope_ci", "intercept", "intercept_ci") and not spec:
        name = field.removesuffix("_ci")
        value, interval = format_with_interval(getattr(line, name), getattr(line, f"{name}_ci"))
        return Relation("=", value if field == name else interval)
    relate = relate_pvalue if field == "slope_p" else _relate_number
    return _format_value(getattr(line, field), spec, relate)


def _relate_number(value: float) -> Relation:
    return Relation("=", format_number(value))


def _format_value(value: Any, spec: str, relate: Callable[[float], Relation]) -> Relation:
    """Return `value` formatted with the user's `spec`, or else rounded by `relate` if a float."""
    if isinstance(value, tuple):
        limits = (_format_value(limit, spec, relate).cell for limit in value)
        return Relation("=", " to ".join(limits))
    if spec:
        text = format(value, spec)
        return Relation("=", text if isinstance(value, str) else re.sub("^-", MINUS, text))
    if isinstance(value, float):
        return relate(value)
    return Relation("=", "n/a" if value is None else str(value))
