"""Fits as DataFrames with one row per line: numeric for `to_frame`, text for `summary`."""

import math
import re
from collections.abc import Hashable
from typing import TYPE_CHECKING

from .._utils.formatting import ASCII_FALLBACKS, format_panel_name, relate_fraction, relate_pvalue
from .qualifiers import format_qualified_title
from .reports import (
    format_conflicting_p,
    format_df_cell,
    format_fitted_variable,
    format_interval_name,
    format_line_cells,
    format_p_cell,
    format_test_name,
    list_line_notes,
    select_time_unit,
)
from .statistics import format_coefficient_interval

if TYPE_CHECKING:
    from pandas import DataFrame

    from .fit import Fit
    from .line import Line

TableRows = list[tuple[Hashable, "Fit", "Line | None"]]
"""A panel, a fit and one of its lines. A fit without lines has one row, whose line is None."""
_COUNT_HEADERS = "Dropped", "Excluded", "Dropped in no group", "Excluded in no group"


def build_numeric_frame(rows: TableRows) -> "DataFrame":
    import pandas as pd

    records = [
        {
            "panel": panel,
            "group": fit.group,
            **_get_fields(line, "method slope slope_se slope_ci"),
            **_get_fields(line, "intercept intercept_se intercept_ci residual_sd mswd mswd_p"),
            **_get_fields(fit, "n n_dropped r r_ci r2 r2_adj pvalue ci"),
            "ci_method": (line or fit._correlation).ci_method,
            **dict(zip("xy", map(format_fitted_variable, fit._variables), strict=True)),
            **_get_fields(line, "df intercept_df"),
            "n_excluded": fit.n_excluded,
            **_get_fields(line, "standardized"),
        }
        for panel, fit, line in rows
    ]
    # A record with a line has every column, so it determines their order.
    columns = max(map(list, records), key=len, default=["panel", "group", "method", "slope"])
    table = pd.DataFrame(records, columns=columns)
    optional_columns = table.columns.intersection(["residual_sd", "mswd", "mswd_p"])
    unused_columns = [
        name for name in optional_columns if all(record.get(name) is None for record in records)
    ]
    return table.astype(dict.fromkeys(optional_columns, float)).drop(columns=unused_columns)


def build_text_frame(rows: TableRows) -> "DataFrame":
    """Return `rows` as formatted text, without empty columns or constant panel, x and y names."""
    import pandas as pd

    has_single_test = len({format_test_name(fit) for _, fit, _ in rows}) == 1
    records = [_format_record(*row, has_single_test) for row in rows]
    records_by_length = sorted(records, key=len, reverse=True)
    columns = list(dict.fromkeys(name for record in records_by_length for name in record))
    table = pd.DataFrame(records, columns=columns, dtype=object).dropna(axis="columns", how="all")
    constant_columns = [
        name for name in ("Panel", "x", "y") if name in table and table[name].nunique() < 2
    ]
    table = table.drop(columns=constant_columns)
    zero_counts = [name for name in _COUNT_HEADERS if name in table and not table[name].any()]
    table = table.drop(columns=zero_counts)
    return table.where(table.notna(), "").map(str)


def _escape_formula(name: object) -> str | None:
    """Return `name` as text, with a leading space if a spreadsheet would evaluate it."""
    if name is None:
        return None
    is_number = re.fullmatch(r"[+-]?\d*\.?\d+(e[+-]?\d+)?", text := str(name))
    return f" {text}" if re.match(r"[=+@\t\r-]|\{=", text) and not is_number else text


def _format_record(
    panel: Hashable, fit: "Fit", line: "Line | None", has_single_test: bool
) -> dict[str, object]:
    x, y = map(format_fitted_variable, fit._variables)
    cells = (_format_line_cells(line) if line else {}) | _format_correlation_cells(fit)
    cells[f"{fit._r_prefix}R²"] = relate_fraction(fit.r2, 3).cell
    if has_single_test:
        cells[f"{format_test_name(fit)} p"] = relate_pvalue(fit.pvalue).cell + format_conflicting_p(
            fit
        )
    else:
        cells["p"] = format_p_cell(fit)
    counts = fit.n_dropped, fit.n_excluded, *fit._unassigned_row_counts
    panel_name = None if panel is None else format_panel_name(panel)
    names = {"Panel": panel_name, "Group": fit._display_name, "x": x, "y": y}
    return {
        **{header: _escape_formula(name) for header, name in names.items()},
        "Line": format_qualified_title(line) if line else None,
        "n": fit.n,
        **dict(zip(_COUNT_HEADERS, counts, strict=True)),
        **{header: _encode_for_latex(cell) for header, cell in cells.items()},
        "Interval": format_interval_name((line or fit._correlation).ci_method, fit._cluster_count),
        "df": (line and format_df_cell(line)) or None,
        "Note": (line and _encode_for_latex("; ".join(list_line_notes(line)))) or None,
    }


def _format_line_cells(line: "Line") -> dict[str, str]:
    x, y = line._variables
    is_trend = x.is_date and not y.is_date
    unit, day_count = select_time_unit(line) if is_trend else ("", 1.0)
    suffixes = "", " SE", f" {line._confidence_level:g}% CI"
    headers = [name + suffix for name in ("Slope", "Intercept") for suffix in suffixes]
    cells = dict(zip(headers, format_line_cells(line, day_count), strict=True))
    if is_trend and math.isfinite(line.slope):  # not in the header: units may differ by row
        cells["Slope"] += f" per {unit}"
        cells["Intercept"] += " in 1970"
    return {**cells, "Slope p": relate_pvalue(line.slope_p).cell}


def _format_correlation_cells(fit: "Fit") -> dict[str, str]:
    return {
        f"{fit._r_prefix}r": relate_fraction(fit.r, 3).cell,
        f"r {fit.ci:g}% CI": format_coefficient_interval(fit.r_ci),
    }


def _get_fields(result: object, names: str) -> dict[str, object]:
    """Return the attributes `names` of `result`, unless it is None. An interval gives two keys."""
    fields: dict[str, object] = {}
    for name in names.split() if result is not None else ():
        if isinstance(value := getattr(result, name), tuple):
            fields[f"{name}_low"], fields[f"{name}_high"] = value
        else:
            fields[name] = value
    return fields


def _encode_for_latex(text: str) -> str:
    """Return the text with the characters that pdflatex does not support replaced."""
    return text.translate(str.maketrans(ASCII_FALLBACKS | {"≈": "about"}))
