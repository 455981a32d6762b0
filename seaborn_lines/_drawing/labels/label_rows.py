"""Build the rows of text that ``annot`` requests."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..._results.fit import Fit
from ..._results.line import Line
from ..._utils.exceptions import LinesError
from ..._utils.type_aliases import Annot
from ..markup import mark_up_numbers
from .items import CORRELATION_ITEMS, FIT_ITEMS, LINE_ITEMS, RANK_ITEMS, format_line_item
from .templates import LINE_FIELDS, FieldValues, Template

_LINE_NAME = "\N{OBJECT REPLACEMENT CHARACTER}"
"""A placeholder for the name of a row's line, which the user can change later."""


class LabelRow(NamedTuple):
    """The text of one label, before the names of its group and its line are added."""

    text: str
    method: str | None = None
    """The line that it describes, if only one."""
    needs_line_name: bool = False
    """Whether the row must start with its line's name if the panel has several methods."""
    prefix: str = ""
    """Its first word when it does not start with its line's name."""
    is_panel_wide: bool = False
    """Whether the row describes all groups, and so is shown once, in the text colour."""
    group_name: str = ""
    """The prefix if the panel has other groups, or if `is_always_named`."""
    is_always_named: bool = False
    has_group_field: bool = False
    """Whether the user's template includes the group's name in `text`."""
    relies_on_color: bool = False
    """Whether only colour identifies the group, because `text` does not."""
    fields: frozenset[str] = frozenset()
    """The items or template fields of the fit that it displays."""

    def format_text(
        self, line_name: str, has_several_methods: bool = False, group_name: str = ""
    ) -> str:
        names = [group_name] if group_name else []
        text = self.prefix + self.text
        if self.needs_line_name and has_several_methods:
            names, text = [*names, _LINE_NAME], self.text
        if names:
            text = f"{', '.join(names)}: {text}".rstrip()
        return text.replace(_LINE_NAME, line_name)


class RowBuilder(NamedTuple):
    fields: FieldValues

    @property
    def fit(self) -> Fit:
        return self.fields.items.fit

    def build_rows(self, annot: Annot | None, is_named: bool) -> list[LabelRow]:
        if annot is None or annot is False:
            return []
        if callable(annot):
            text = annot(self.fit)
            return [] if text is None or text == "" else [LabelRow(str(text))]
        if isinstance(annot, str) and "{" in annot:
            return self._build_template_rows(Template(annot, "annot"))
        item_names = ["r2"] if annot is True else [annot] if isinstance(annot, str) else annot
        if not isinstance(item_names, Iterable) or any(
            name not in (*LINE_ITEMS, *FIT_ITEMS) for name in item_names
        ):
            raise LinesError(
                f"annot must be True, a list from {', '.join((*LINE_ITEMS, *FIT_ITEMS))}, a "
                f"format string such as 'R² = {{r2}}', or a function of the Fit; got {annot!r}."
            )
        return self._build_item_rows(_insert_p_items(list(item_names)), is_named)

    def _build_item_rows(self, item_names: list[str], is_named: bool) -> list[LabelRow]:
        """Return the rows for the items `item_names`. If `is_named`, the first names the group."""
        if "slope" in item_names and any(variable.is_date for variable in self.fit._variables):
            item_names = [
                item_name for item_name in item_names if item_name != "equation"
            ]  # over dates it repeats the slope
        if self.fit._has_common_slope and (panel_rows := self._build_panel_rows(item_names)):
            group_item_names = [
                item_name
                for item_name in item_names
                if item_name not in ("slope", *CORRELATION_ITEMS)
            ]
            return [*self._build_item_rows(group_item_names, is_named), *panel_rows]
        fit_items = self._format_items(item_names, FIT_ITEMS)
        line_item_names = [item_name for item_name in item_names if item_name in LINE_ITEMS]
        lines = self._list_defined_lines() if line_item_names else []
        items_by_line = [
            [format_line_item(item_name, line) for item_name in line_item_names] for line in lines
        ]
        line_rows = [
            _make_line_row(line, mark_up_numbers(", ".join(items)))
            for line, items in zip(lines, items_by_line, strict=True)
        ]
        fit_row = LabelRow(
            mark_up_numbers(", ".join(fit_items)), fields=frozenset(item_names) & {*FIT_ITEMS}
        )
        name = self.fields.group_name
        if not is_named:
            rows = line_rows + [fit_row] * bool(fit_items)
            return [row._replace(group_name=name, relies_on_color=True) for row in rows]
        fit_row = fit_row._replace(group_name=name, is_always_named=True)
        if len(lines) == 1:  # one row for the group
            text = mark_up_numbers(", ".join(items_by_line[0] + fit_items))
            return [fit_row._replace(text=text, method=lines[0].method, needs_line_name=True)]
        return [fit_row, *line_rows] if fit_items or line_rows else []

    def _build_panel_rows(self, item_names: list[str]) -> list[LabelRow]:
        """Return rows for the common slope and the correlation, which all the groups share."""
        rows = []
        for line in self._list_defined_lines() if "slope" in item_names else ():
            row = _make_line_row(line, mark_up_numbers(format_line_item("slope", line)))
            rows.append(row._replace(prefix="common ", is_panel_wide=True))
        if text := mark_up_numbers(", ".join(self._format_items(item_names, CORRELATION_ITEMS))):
            rows.append(
                LabelRow(
                    text, is_panel_wide=True, fields=frozenset(item_names) & {*CORRELATION_ITEMS}
                )
            )
        return rows

    def _format_items(self, item_names: list[str], allowed_names: tuple[str, ...]) -> list[str]:
        items = (
            self.fields.items.format_item(item_name, item_names)
            for item_name in item_names
            if item_name in allowed_names
        )
        return list(filter(None, items))

    def _list_defined_lines(self) -> list[Line]:
        return [line for line in self.fit.lines if not math.isnan(line.slope)]

    def _build_template_rows(self, template: Template) -> list[LabelRow]:
        """Return one row for the fit, or one for each line if `template` has a line's field."""
        fields, rows = template.fields, []
        if fields & set(LINE_FIELDS):
            for line in self._list_defined_lines():
                text = self._fill_template(template, line, line.method)
                rows.append(LabelRow(text, line.method, needs_line_name="method" not in fields))
        else:
            methods = {field.partition(".")[0] for field in fields if "." in field}
            method = methods.pop() if len(methods) == 1 else None
            text = self._fill_template(template, None, method)
            if self.fit._has_common_slope and fields <= {*CORRELATION_ITEMS, "pvalue", "r_ci"}:
                return [LabelRow(text, is_panel_wide=True, fields=frozenset(fields))]
            rows.append(LabelRow(text, method))
        return [
            row._replace(
                has_group_field="group" in fields,
                relies_on_color="group" not in fields,
                fields=frozenset(fields),
            )
            for row in rows
        ]

    def _fill_template(self, template: Template, line: Line | None, method: str | None) -> str:
        """Return `template` filled for `line`, with a placeholder for the name of `method`."""
        names = {**self.fields.line_names, method or "": _LINE_NAME}
        return self.fields._replace(line_names=names).fill_template(template, line)


def _make_line_row(line: Line, text: str) -> LabelRow:
    return LabelRow(text, line.method, needs_line_name=True)


def _insert_p_items(item_names: list[str]) -> list[str]:
    """Return `item_names` with p after r or R², or if both are absent, after each rank item."""
    ranks = [item_name for item_name in item_names if item_name in RANK_ITEMS]
    pearson_items = [
        item_name for item_name in item_names if item_name in CORRELATION_ITEMS and item_name != "p"
    ]
    if not ("p" in item_names and ranks):
        return list(dict.fromkeys(item_names))
    p_after = {pearson_items[-1]: "p"} if pearson_items else {rank: f"{rank}_p" for rank in ranks}
    ordered = (
        name
        for item_name in item_names
        if item_name != "p"
        for name in (item_name, p_after.get(item_name))
    )
    return list(dict.fromkeys(filter(None, ordered)))
