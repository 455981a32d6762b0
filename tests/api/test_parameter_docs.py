"""Every parameter in help() has the description of its intended source."""

import ast
import inspect
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import pytest

import seaborn_lines as sl
from seaborn_lines._utils.parameter_docs import INFLUENCE_PARAMETERS

PUBLIC_CALLABLES = {
    name: getattr(sl, name) for name in sl.__all__ if inspect.isfunction(getattr(sl, name))
} | {"LineFit": sl.objects.LineFit}
# In order of precedence, after the callable's own docstring.
SOURCE_NAMES = {
    "threelineplot": ["fit_lines"],
    "threelines": ["threelineplot", "fit_lines"],
    "LineFit": ["fit_lines"],
    "diagnose": ["INFLUENCE_PARAMETERS"],
    "diagnosticplot": ["INFLUENCE_PARAMETERS"],
}


def read_source_docstring(name):
    """Read from the source file, since decorators modify `__doc__`."""
    if name == "INFLUENCE_PARAMETERS":
        return INFLUENCE_PARAMETERS
    path = Path(sys.modules[PUBLIC_CALLABLES[name].__module__].__file__)
    nodes = ast.parse(path.read_text(encoding="utf-8")).body
    return ast.get_docstring([node for node in nodes if getattr(node, "name", "") == name][-1])


def find_descriptions(text, parameter):
    pattern = rf"(?m)^( *)(?:\w+, )*{parameter}(?:, \w+)* : .*\n((?:\1    .*\S.*\n)*)"
    return [" ".join(body.split()) for _, body in re.findall(pattern, text + "\n")]


def render_help(target):
    return re.sub(r"(?m)^ \|", "", pydoc.render_doc(target, renderer=pydoc.plaintext))


@pytest.mark.parametrize("name", PUBLIC_CALLABLES)
def test_help_matches_source_for_every_parameter(name):
    help_text = render_help(PUBLIC_CALLABLES[name])
    docstrings = [read_source_docstring(source) for source in (name, *SOURCE_NAMES.get(name, []))]
    for parameter in inspect.signature(PUBLIC_CALLABLES[name]).parameters:
        expected = [text for doc in docstrings for text in find_descriptions(doc, parameter)][:1]
        assert expected and expected[0], f"{parameter} has no description"
        assert find_descriptions(help_text, parameter) == expected, parameter


@pytest.mark.parametrize(
    "parameter, expected",
    [
        ("annot", "True gives R²"),
        ("color", "hue overrides it"),
        ("label", "in the legend, labels and results"),
        ("marker", "one for each group"),
        ("line_kws", "Under a method's name"),
    ],
)
def test_axes_method_has_threelineplot_descriptions(ax, parameter, expected):
    [description] = find_descriptions(render_help(ax.threelines), parameter)
    assert expected in description


def test_import_succeeds_with_stripped_docstrings():
    subprocess.run([sys.executable, "-OO", "-c", "import seaborn_lines"], check=True)
