"""Import order, public modules, and the signatures that static analysis reads."""

import ast
import graphlib
import importlib.util
import inspect
import pkgutil
from importlib.metadata import version
from pathlib import Path

import pytest

import seaborn_lines as sl
from seaborn_lines._utils.type_aliases import FitKeywords

PACKAGE = Path(sl.__file__).parent
# Each package may import only itself and those before it.
PACKAGE_ORDER = [
    "_utils", "_estimators", "_inputs", "_results", "_fitting", "_axes", "_extraction", "_panels",
    "_drawing", "_api", "objects",
]  # fmt: skip


def iterate_imports():
    """Yield (importer, imported) module names, including imports under TYPE_CHECKING."""
    for path in PACKAGE.rglob("[!_]*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        tree = ast.parse(path.read_text(encoding="utf-8"))
        if path.parent.name == "_results":  # its classes name each other in type hints
            blocks = [node for node in tree.body if isinstance(node, ast.If)]
            for block in (b for b in blocks if ast.unparse(b.test) == "TYPE_CHECKING"):
                block.body = [node for node in block.body if getattr(node, "level", 0) != 1]
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                relative_name = "." * node.level + (node.module or "")
                name = importlib.util.resolve_name(relative_name, module.rpartition(".")[0])
                is_package = PACKAGE.parent.joinpath(*name.split(".")).is_dir()
                for imported in [f"{name}.{a.name}" for a in node.names] if is_package else [name]:
                    yield module, imported


def test_imports_follow_the_package_order_without_cycles():
    graph = graphlib.TopologicalSorter()
    for module, imported in iterate_imports():
        graph.add(module, imported)
        indices = [PACKAGE_ORDER.index(name.split(".")[1]) for name in (module, imported)]
        assert indices[0] >= indices[1], (module, imported)
    assert "seaborn_lines._api.plot" in list(graph.static_order())  # raises CycleError on a cycle


def test_objects_is_the_only_public_module():
    names = {module.name for module in pkgutil.iter_modules([str(PACKAGE)])}
    assert {name for name in names if not name.startswith("_")} == {"objects"}


@pytest.mark.parametrize("function", [sl.threelineplot, sl.threelines, sl.objects.LineFit.__init__])
def test_signatures_are_explicit_and_consistent(function):
    parameters = inspect.signature(function).parameters
    assert all(p.kind != p.VAR_KEYWORD for p in parameters.values())
    reference_parameters = {
        **inspect.signature(sl.threelineplot).parameters,
        **inspect.signature(sl.fit_lines).parameters,
    }
    for name in (parameters.keys() & reference_parameters.keys()) - {"x", "y", "ci"}:
        assert (parameters[name].default, parameters[name].annotation) == (
            reference_parameters[name].default,
            reference_parameters[name].annotation,
        )
    assert {"units", "robust", "ci_method"} <= parameters.keys()


def test_version_matches_package_metadata():
    assert sl.__version__ == version("seaborn-lines")


def test_fit_lines_overloads_declare_every_option():
    options = inspect.signature(sl.fit_lines).parameters.keys() - {"x", "y", "data", "hue"}
    assert FitKeywords.__annotations__.keys() == options
