"""One table with a row for each fit, for results whose full tables would be too long."""

import math
from collections.abc import Hashable

from .._utils.formatting import (
    Report,
    format_number,
    format_panel_name,
    relate_fraction,
)
from .fit import Fit, Fits
from .line import Line
from .qualifiers import format_qualified_title
from .reports import format_p_cell, select_time_unit

MAX_FULL_TABLES = 4
MAX_OVERVIEW_ROWS = 40


def format_brief_text(fits: Fits) -> str:
    """Return the full tables of up to `MAX_FULL_TABLES` fits, or else their overview."""
    return repr(fits) if len(fits) <= MAX_FULL_TABLES else _build_overview(fits).to_text()


def format_brief_html(fits: Fits) -> str:
    """Return `format_brief_text` as HTML."""
    return fits._repr_html_() if len(fits) <= MAX_FULL_TABLES else _build_overview(fits).to_html()


def _build_overview(fits: Fits) -> Report:
    listed_fits = fits[:MAX_OVERVIEW_ROWS]
    has_several_panels = len(set(fits.panels)) > 1
    rows = [
        _format_row(panel if has_several_panels else None, fit)
        for panel, fit in zip(listed_fits.panels, listed_fits, strict=True)
    ]
    headers = dict.fromkeys(header for row in rows for header in row)
    columns = [header for header in headers if any(row.get(header) for row in rows)]
    table = [columns, *([row.get(header, "") for header in columns] for row in rows)]
    lines = [line for fit in listed_fits for line in fit.lines]
    heading = f"{len(fits):,} fits" + (", with the slope of each line" if lines else "")
    footnotes = []
    if any(line._is_direction_unknown for line in lines):
        footnotes.append("* The line's direction is unknown.")
    if len(fits) > len(rows):
        footnotes.append(f"Only the first {len(rows)} fits are listed.")
    footnotes.append("Print .fits for the full tables, with intervals and intercepts.")
    return Report([heading], table, footnotes)


def _format_row(panel: Hashable, fit: Fit) -> dict[str, str]:
    return {
        "panel": "" if panel is None else format_panel_name(panel),
        "group": "" if fit._display_name is None else str(fit._display_name),
        "n": f"{fit.n:,}",
        f"{fit._r_prefix}r": relate_fraction(fit.r, 3).cell,
        "p": format_p_cell(fit),
        **{format_qualified_title(line): _format_slope(line) for line in fit.lines},
    }


def _format_slope(line: Line) -> str:
    x, y = line._variables
    text = format_number(line.slope)
    if x.is_date and not y.is_date and math.isfinite(line.slope):
        unit, day_count = select_time_unit(line)
        text = f"{format_number(line.slope * day_count)} per {unit}"
    return f"{text}*" if line._is_direction_unknown else text
