"""Imports, signatures, example data and progress output of the package."""

import inspect
import subprocess
import sys

import pytest
from helpers import make_sample
from matplotlib.axes import Axes

import seaborn_lines as sl
from seaborn_lines._utils import progress


@pytest.mark.parametrize(
    "function", [sl.fit_lines, sl.threelineplot, sl.threelines, Axes.threelines]
)
def test_signature_and_docstring_include_fit_options(function):
    parameters = inspect.signature(function).parameters
    assert parameters["ci"].default == (95 if function is sl.fit_lines else None)
    assert "through_origin" in parameters and "Fit no intercept" in function.__doc__


def test_import_does_not_load_slow_dependencies():
    slow_modules = "{'matplotlib.pyplot', 'seaborn', 'pandas', 'scipy.stats'}"
    code = f"import sys, seaborn_lines; print({slow_modules} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_unknown_example_error_lists_valid_names():
    with pytest.raises(sl.LinesError, match="galton"):
        sl.load_example("iris")


def test_progress_bar_appears_only_after_delay(capsys, monkeypatch):
    options = {"methods": "theil_sen", "ci_method": "bootstrap", "n_boot": 20}
    sl.fit_lines(*make_sample(), **options)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    sl.fit_lines(*make_sample(), **options)
    assert "Bootstrap" in capsys.readouterr().err
