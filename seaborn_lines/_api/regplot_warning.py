"""The warning for a regplot line that the legend and caption would attribute to another method."""

from .._drawing.layers import Layer
from .._extraction.jitter_detection import has_solid_regplot_line
from .._panels.panel import Panel
from .._utils.exceptions import warn


def warn_if_regplot_line_is_ambiguous(panel: Panel, layers: list[Layer]) -> None:
    """Warn if `panel` has regplot's solid y-on-x line, and `layers` draw another method solid."""
    titles = [
        line.description.title
        for layer in layers
        for line in layer.lines
        if line.description.method not in (None, "y_on_x") and line.dash_name == "solid"
    ]
    if titles and has_solid_regplot_line(panel.ax):
        # No panel context, so that Python shows the warning once for a whole lmplot.
        warn(
            f"seaborn's y-on-x line is solid, so readers will mistake it for the {titles[0]} line. "
            "Pass fit_reg=False to regplot or lmplot, or methods=[] to add only a label."
        )
