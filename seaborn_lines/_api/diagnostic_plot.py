"""Regression diagnostic plots: residuals, leverage, Cook's distance and normal Q-Q."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from matplotlib.typing import ColorType

from .._drawing.labels.obstacles import Obstacles
from .._drawing.markup import mark_up_numbers, quote_name
from .._drawing.points import Scatter
from .._drawing.style import get_text_color
from .._drawing.typesetting import set_source_text
from .._estimators.distributions import compute_normal_quantiles
from .._estimators.methods import METHODS
from .._estimators.sample import FloatArray
from .._fitting.influence import InfluenceDiagnostics, compute_influence_diagnostics
from .._inputs.columns import to_dates
from .._inputs.palette import Color, read_color
from .._inputs.plot_options import read_keywords
from .._utils.exceptions import LinesError
from .._utils.parameter_docs import INFLUENCE_PARAMETERS, inherit_parameter_docs
from .._utils.signatures import check_call_signature
from .._utils.type_aliases import Column, Keywords, LogScale, TableLike

MAX_LABELED_POINTS = 3
_HIGHLIGHT_COLOR = "#CC3311"


class DiagnosticFigure(Figure):
    def _ipython_display_(self) -> None:
        """Display the figure once. A notebook would show both the cell value and open figures."""
        import matplotlib.pyplot as plt
        from IPython.display import display

        vars(self)["_ipython_display_"] = None  # fall back to the default Figure display
        try:
            display(self)
        finally:
            del vars(self)["_ipython_display_"]
        if "inline" in plt.get_backend():
            plt.close(self)


@check_call_signature
@inherit_parameter_docs(INFLUENCE_PARAMETERS)
def diagnosticplot(
    data: TableLike | None = None,
    *,
    x: Column,
    y: Column,
    method: str = "y_on_x",
    log_scale: LogScale = None,
    weights: Column = None,
    xerr: Column = None,
    yerr: Column = None,
    err_corr: Column = None,
    color: ColorType = "C0",
    scatter_kws: Keywords = None,
    figsize: tuple[float, float] = (9.5, 5.8),
) -> Figure:
    """Plot six regression diagnostics for one line.

    The panels show residuals against position along the line, residuals against fitted values,
    absolute residuals, leverage, Cook's distance and a normal Q-Q plot. The values are those of
    `diagnose`. Up to three influential points are labelled with their index in the input.

    Parameters
    ----------
    color : color
        The colour of the points.
    scatter_kws : dict, optional
        Keyword arguments of Axes.scatter, for the points of every panel.
    figsize : (float, float)
        The width and height of the figure, in inches.

    Returns
    -------
    matplotlib.figure.Figure
        A new figure with six Axes.

    Examples
    --------
    >>> cows = sl.load_example("cows").set_index("cow")
    >>> len(sl.diagnosticplot(cows, x="log_ratio", y="cell_count").axes)
    6
    """
    diagnostics = compute_influence_diagnostics(locals())
    rgb = read_color(color)
    scatter_kws = read_keywords("scatter_kws", scatter_kws)
    import matplotlib.pyplot as plt

    figure = plt.figure(figsize=figsize, layout="constrained", FigureClass=DiagnosticFigure)
    try:
        _draw_panels(figure, diagnostics, rgb, {"marker": "o", **scatter_kws})
    except LinesError:
        plt.close(figure)
        raise
    return figure


def _draw_panels(
    figure: Figure, diagnostics: InfluenceDiagnostics, color: Color, scatter_kws: dict[str, Any]
) -> None:
    table, sample, method = diagnostics.table, diagnostics.sample, diagnostics.method
    weights, row_count = diagnostics.weights, diagnostics.input_row_count
    n = len(table)
    fitted, residual, leverage, studentized, cooks, position = table.to_numpy().T
    variables = sample.variables[::-1] if METHODS[method].predictor == "y" else sample.variables
    x_name, y_name = (
        mark_up_numbers("log_{10} ") + quote_name(variable.name)
        if variable.is_log
        else quote_name(variable.name)
        for variable in variables
    )
    if METHODS[method].predictor is None:
        x_name = f"{x_name}, on the {METHODS[method].title} line"
    # With unequal weights, unweighted residuals would appear heteroscedastic.
    residual_label = "Residual" if np.allclose(weights, 1) else "Weighted residual"
    residual = residual * np.sqrt(weights)
    valid_rows, quantiles = np.flatnonzero(~np.isnan(studentized)), np.full(n, np.nan)
    quantiles[valid_rows[np.argsort(studentized[valid_rows])]] = compute_normal_quantiles(
        (np.arange(len(valid_rows)) + 0.625) / (len(valid_rows) + 0.25)
    )
    row_numbers = 1.0 + (np.arange(n) if sample.source_rows is None else sample.source_rows)
    x = mpl.dates.date2num(to_dates(position)) if variables[0].is_date else position

    panels = [
        (x, residual, x_name, residual_label, 0.0, ""),
        (fitted, residual, f"Fitted {y_name}", residual_label, 0.0, ""),
        (fitted, abs(residual), f"Fitted {y_name}", f"Absolute {residual_label.lower()}", None, ""),
        (row_numbers, leverage, "Row number", "Leverage", 4 / n, "2p/n"),
        (row_numbers, cooks, "Row number", "Cook's distance", 4 / n, "4/n"),
        (quantiles, studentized, "Normal quantile", "Studentized residual", None, ""),
    ]
    influential_rows = _select_influential_rows(cooks, studentized, leverage)
    point_labels = [quote_name(table.index[index]) for index in influential_rows]
    axes = figure.subplots(2, 3).ravel()
    reference_style = {
        "color": get_text_color(axes[0]),
        "alpha": 0.5,
        "linewidth": 0.8,
        "linestyle": "--",
        "zorder": 0.9,
    }
    points_by_panel = []
    for ax, (panel_x, panel_y, x_label, y_label, reference_y, reference_label) in zip(
        axes, panels, strict=True
    ):
        xy = np.column_stack([panel_x, panel_y])
        points = Scatter(ax, scatter_kws, row_count, n).create_points(xy, sample.source_rows)
        if points.single_group_color:
            points.set_color(color)
        ax.add_artist(points)
        ax.update_datalim(xy[np.isfinite(xy).all(axis=1)])
        ax.plot(
            *xy[influential_rows].T,
            "o",
            mfc="none",
            mec=_HIGHLIGHT_COLOR,
            ms=1.3 * mpl.rcParams["lines.markersize"],
        )
        if reference_y is not None:
            ax.axhline(reference_y, **reference_style)
        if reference_label:
            ax.text(
                1.02,
                reference_y,
                reference_label,
                transform=ax.get_yaxis_transform(),
                va="center",
                size="small",
            )
            ax.xaxis.get_major_locator().set_params(integer=True)
        for axis, label in (ax.xaxis, x_label), (ax.yaxis, y_label):
            set_source_text(axis.set_label_text(label), label)
        ax.margins(0.12)
        points_by_panel.append(xy)
    axes[5].axline((0, 0), slope=1, **reference_style)
    if variables[0].is_date:
        axes[0].xaxis_date()
        axes[0].xaxis.set_major_formatter(
            mpl.dates.ConciseDateFormatter(axes[0].xaxis.get_major_locator())
        )
    # Label placement requires the final size of each Axes.
    figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
    for ax, xy in zip(axes, points_by_panel, strict=True):
        _label_points(ax, xy, influential_rows, point_labels)


def _select_influential_rows(
    cooks: FloatArray, studentized: FloatArray, leverage: FloatArray
) -> list[int]:
    """Return the rows of largest Cook's distance among those above a conventional threshold."""
    n = len(cooks)
    candidates = np.flatnonzero((cooks > 4 / n) | (abs(studentized) > 2) | (leverage > 4 / n))
    order = np.argsort(-np.nan_to_num(cooks[candidates], nan=np.inf))
    return candidates[order[:MAX_LABELED_POINTS]].tolist()


def _label_points(
    ax: Axes, xy: FloatArray, influential_rows: list[int], point_labels: list[str]
) -> None:
    """Annotate `influential_rows` of `xy` with minimal overlap. Distant labels get a leader."""
    ax.autoscale_view()
    renderer = RendererAgg(1, 1, ax.figure.dpi)
    obstacles = Obstacles.collect(ax, renderer, (), [])
    occupied_boxes: list[Bbox] = []
    pixels_per_point = ax.figure.dpi / 72
    offsets = pixels_per_point * np.array([0, 6, 18, 32, -6, -18, -32])
    for row, label in zip(influential_rows, point_labels, strict=True):
        if not np.isfinite(xy[row]).all():
            continue
        leader_style = {
            "arrowstyle": "-",
            "color": _HIGHLIGHT_COLOR,
            "lw": 0.5,
            "shrinkA": 0,
            "shrinkB": 4,
        }
        annotation = ax.annotate(
            label, xy[row], (0, 0), textcoords="offset points", arrowprops=leader_style,
            color=_HIGHLIGHT_COLOR, size="small", va="bottom", in_layout=False,
        )  # fmt: skip
        set_source_text(annotation, label)
        size = np.array(Text.get_window_extent(annotation, renderer).size)
        anchor = ax.transData.transform(xy[row])
        # Lower left corners of the candidate boxes. An offset of 0 centres the box on the point.
        xs, ys = anchor[:, None] + offsets + size[:, None] * (np.sign(offsets) - 1) / 2
        distance = np.maximum.outer(abs(offsets), abs(offsets)) / pixels_per_point
        is_outside = np.logical_or.outer(
            (xs < ax.bbox.x0) | (xs + size[0] > ax.bbox.x1),
            (ys < ax.bbox.y0) | (ys + size[1] > ax.bbox.y1),
        )
        cost = (
            obstacles.compute_cost(xs, ys, size, occupied_boxes) + distance / 10 + 1e4 * is_outside
        )
        # Prefer horizontal and vertical offsets to diagonal ones.
        cost += 0.1 * np.outer(offsets != 0, offsets != 0)
        i, j = np.unravel_index(cost.argmin(), cost.shape)
        annotation.set_position(
            ((xs[i] - anchor[0]) / pixels_per_point, (ys[j] - anchor[1]) / pixels_per_point)
        )
        annotation.arrow_patch.set_visible(distance[i, j] > 7)  # type: ignore[union-attr]
        occupied_boxes.append(Bbox.from_bounds(xs[i], ys[j], *size))
