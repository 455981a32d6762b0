"""The three least-squares lines, and their relatives, on any matplotlib or seaborn figure."""

import importlib
from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes as _Axes

from ._api.analysis import agreement, compare_slopes, diagnose, fit_lines, partial_correlation
from ._api.datasets import load_example
from ._api.diagnostic_plot import diagnosticplot
from ._api.difference_plot import differenceplot
from ._api.plot import get_caption, get_fits, threelineplot, threelines
from ._drawing.overlay import Overlay
from ._fitting.slope_comparison import SlopeComparison
from ._results.fit import Fit, Fits
from ._results.line import Line
from ._results.statistics import Agreement, PartialCorrelation, TestResult
from ._utils.exceptions import LinesError, LinesWarning

__version__ = "0.5.0"

__all__ = [
    "Agreement",
    "Fit",
    "Fits",
    "Line",
    "LinesError",
    "LinesWarning",
    "Overlay",
    "PartialCorrelation",
    "SlopeComparison",
    "TestResult",
    "agreement",
    "compare_slopes",
    "diagnose",
    "diagnosticplot",
    "differenceplot",
    "fit_lines",
    "get_caption",
    "get_fits",
    "load_example",
    "partial_correlation",
    "threelineplot",
    "threelines",
]

_Axes.threelines = threelines  # type: ignore[attr-defined]

if TYPE_CHECKING:  # a type checker that saw __getattr__ would accept any misspelt name
    from . import objects as objects
else:

    def __getattr__(name: str) -> Any:
        if name == "objects":  # imported lazily, because seaborn is slow to import
            return importlib.import_module(".objects", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
