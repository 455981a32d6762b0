"""Change the columns of an existing legend, which ``Legend.set_ncols`` does not repack."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.legend import Legend
from matplotlib.offsetbox import HPacker, TextArea, VPacker

from ..._estimators.sample import FloatArray
from ..labels.text_metrics import estimate_text_size


class Arrangement(NamedTuple):
    column_count: int
    is_wrapped: bool


def pack_columns(legend: Legend, column_count: int) -> None:
    """Arrange the entries of `legend` in `column_count` columns, top-aligned in each row."""
    table: Any = legend.findobj(HPacker)[-1]  # findobj lists a parent after its children
    entries = [entry for column in table.get_children() for entry in column.get_children()]
    line_counts = [text.get_text().count("\n") + 1 for text in legend.get_texts()]
    columns = _split_into_columns(len(entries), column_count)
    spacing = legend.labelspacing * legend.prop.get_size_in_points()
    packers = []
    for column in columns:
        for row, index in enumerate(column):
            row_line_count = max(line_counts[other[row]] for other in columns if row < len(other))
            _pad_entry(legend, entries[index], row_line_count, line_counts[index])
        children = [entries[index] for index in column]
        packers.append(VPacker(pad=0, sep=spacing, align="baseline", children=children))
    table.get_children()[:] = packers
    table.align = "top" if max(line_counts) > 1 else "baseline"
    for packer in packers:
        packer.set_figure(legend.figure)  # type: ignore[arg-type]
    legend.set_ncols(len(columns))


def estimate_legend_size(
    legend: Legend, title: str, texts: list[str], column_count: int
) -> FloatArray:
    """Return the size in pixels that `legend` would have with this `title`, `texts` and columns."""
    font_size = legend.prop.get_size_in_points()
    pairs = zip(texts, legend.get_texts(), strict=True)
    sizes = np.array([estimate_text_size(text, artist) for text, artist in pairs])
    # A single line is as tall as its font, without the spacing between lines.
    row_padding = (legend.labelspacing - 0.1) * font_size
    columns = [sizes[list(indices)] for indices in _split_into_columns(len(texts), column_count)]
    column_padding = (legend.handlelength + legend.handletextpad + legend.columnspacing) * font_size
    width = sum(column[:, 0].max() + column_padding for column in columns)
    width -= legend.columnspacing * font_size
    height = max((column[:, 1] + row_padding).sum() for column in columns) - row_padding
    if title:
        title_width, title_height = estimate_text_size(title, legend.get_title())
        width, height = max(width, title_width), height + title_height + row_padding
    assert legend.figure
    return (np.array([width, height]) + 2 * legend.borderpad * font_size) * legend.figure.dpi / 72


def _pad_entry(legend: Legend, entry: Any, row_line_count: int, line_count: int) -> None:
    """Make `entry`, which has `line_count` lines, as tall as the others in its row."""
    # A handle belongs beside the first line of its text, where the name is.
    entry.align = "top" if row_line_count > 1 else "baseline"
    strut = "\n" * (row_line_count - 1)
    struts = [TextArea(strut, textprops={"fontproperties": legend.prop})] if strut else []
    entry.get_children()[2:] = struts if line_count < row_line_count else []


def _split_into_columns(entry_count: int, column_count: int) -> list[list[int]]:
    """Return the entry indices of each column, in matplotlib's own order."""
    columns = np.array_split(np.arange(entry_count), min(column_count, entry_count))
    return [column.tolist() for column in columns]
