"""Share numpydoc parameter descriptions between entry points."""

import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar

Documented = TypeVar("Documented", bound=Callable[..., Any])

_SECTION_PATTERN = re.compile(r"(?m)^(?:Other )?Parameters\n-+\n((?:.+\n)+)")
_ENTRY_PATTERN = re.compile(r"(?m)^((\w+(?:, \w+)*)(?: : .*)?\n(?:    .*\n)+)")

# A constant, because `_api.diagnostic_plot` may not import `_api.analysis.diagnose`.
INFLUENCE_PARAMETERS = """
Parameters
----------
x, y : str or array-like
    Column names in `data`, or vectors of numbers or dates. Series are aligned by index, and
    rows with missing values are dropped.
data : DataFrame, dict or structured array, optional
    A pandas, polars or Arrow table, a dict of columns or a record array.
method : str
    The line: one of the methods of `fit_lines`.
log_scale : bool or (bool, bool), optional
    Fit on log10 of both variables, or of those selected by an (x, y) pair.
weights : str or array-like, optional
    Relative weights, for the lines computed from moments. A point of weight 0 is dropped.
xerr, yerr : float, str or array-like, optional
    The standard deviations of the errors, for the Deming lines and york, as in `fit_lines`.
err_corr : float, str or array-like, optional
    For york, the correlation of the errors in x and y.
"""


def parse_parameter_docs(source: object) -> dict[str, str]:
    """Return the numpydoc entry of each parameter of `source`, a callable or a docstring."""
    docstring = source if isinstance(source, str) else inspect.getdoc(source) or ""
    sections = "".join(_SECTION_PATTERN.findall(docstring + "\n"))
    return {
        name: entry
        for entry, names in _ENTRY_PATTERN.findall(sections)
        for name in names.split(", ")
    }


def inherit_parameter_docs(source: object) -> Callable[[Documented], Documented]:
    """Return a decorator that copies from `source` the parameter entries that its target omits."""

    def update_docstring(target: Documented) -> Documented:
        if not target.__doc__:  # python -OO strips docstrings
            return target
        docstring, source_entries = inspect.cleandoc(target.__doc__), parse_parameter_docs(source)
        target_entries = parse_parameter_docs(docstring)
        inherited_entries = dict.fromkeys(
            source_entries[name]
            for name in inspect.signature(target).parameters
            if name not in target_entries
        )
        title = "Other Parameters" if target_entries else "Parameters"
        section = f"{title}\n{'-' * len(title)}\n{''.join(inherited_entries)}\n"
        target.__doc__ = re.sub(
            r"(?m)^(?=(Returns|Examples)\n)", lambda _: section, docstring, count=1
        )
        return target

    return update_docstring
